//! What a request for a whole dashboard is about.

use chalkline_spec::{Choice, Clause, Column, Dataset, Measure, Role};

use super::money::Money;
use crate::builtin::drafting::drafter::Drafter;
use crate::builtin::drafting::reference;
use crate::builtin::drafting::topic::Topic;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::Message;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::{Refusal, columns, measures, prominence};

/// The subject of the choice between tables.
const TABLE: &str = "dashboard table";

pub(super) struct Subject<'a> {
    /// The place of its table's glossary.
    pub table: usize,
    pub scope: Vec<Clause>,
    /// The measures that the request named, and the categories.
    pub wanted: Vec<Measure>,
    pub favoured: Vec<&'a Column>,
    /// Words for what it is about that name nothing in the data.
    pub theme: String,
}

impl<'a> Subject<'a> {
    /// Also gives the subject without the words that only say whom or what the dashboard is for.
    pub(super) fn of(
        drafter: &mut Drafter<'a>,
        subject: &Message,
        glossaries: &[Glossary<'a>],
    ) -> Result<(Self, String), Refusal> {
        let mut subject_words = subject.typed().to_owned();
        let mut topic = Topic::of(&subject_words, drafter, glossaries)?;
        let is_audience = |word: &&str| {
            columns::is(word, Trait::Audience)
                && topic.columns.iter().all(|column| !column.name.to_lowercase().contains(&word.to_lowercase()))
        };
        if subject_words.split(' ').any(|word| is_audience(&word)) {
            subject_words = subject_words.split(' ').filter(|word| !is_audience(word)).collect::<Vec<_>>().join(" ");
            topic = Topic::of(&subject_words, drafter, glossaries)?;
        }
        let is_open = topic.columns.is_empty() && topic.measures.is_empty() && topic.conditions.is_empty();
        let is_named = |dataset: &Dataset| {
            subject.pieces.iter().any(|it| it.class().is_none() && reference::is_in(it, &dataset.name))
        };
        if is_open && !is_named(topic.dataset) {
            topic.table = likeliest_table(drafter, glossaries).unwrap_or(topic.table);
            topic.dataset = glossaries[topic.table].dataset;
        }
        let dataset = topic.dataset;
        if dataset.rows == 0 {
            return Err(format!("{} has no rows to chart. Add a file that has some", dataset.name));
        }
        let has_money = dataset.columns.iter().any(|column| {
            columns::is(columns::subject(dataset, column), Trait::Money)
                || columns::stems(&column.name).iter().any(|stem| stem == "price" || stem == "total")
        });
        let is_theme = |(word, before): &(String, String)| {
            let is_measure = columns::is(word, Trait::Outcome)
                || columns::is(word, Trait::Notable)
                || columns::is(word, Trait::Money) && !has_money;
            !is_measure
                && !matches!(&**before, "for" | "in" | "by" | "with" | "only" | "not" | "excluding" | "where")
                && !word.contains(char::is_numeric)
                && !subject.has(Cue::Not)
        };
        let themes: Vec<String> = topic.strange.extract_if(.., |word| is_theme(word)).map(|(word, _)| word).collect();
        let rest = subject_words
            .split(' ')
            .filter(|word| !themes.iter().any(|theme| theme == word))
            .collect::<Vec<_>>()
            .join(" ");
        let overview = |reason| format!("{reason}. For an overview of what is there, say “make me a dashboard”");
        let Topic { table, columns: named, measures: mut wanted, conditions, guesses, .. } =
            topic.whole().map_err(overview)?;
        let scope: Option<Vec<Clause>> = conditions.iter().map(|condition| condition.clause().cloned()).collect();
        let scope = scope.ok_or(
            "A whole dashboard can be narrowed only by values, ranges and dates. Ask for its charts one by one",
        )?;
        let mut favoured = Vec::new();
        for column in named.into_iter().filter(|column| !column.data_type.is_date()) {
            let is_grouping =
                subject.pieces.windows(2).any(|pair| pair[0].is(Cue::By) && reference::is_in(&pair[1], &column.name));
            match measures::says_yes(column) {
                Some(yes) if !is_grouping => wanted.push(measures::rate(dataset, &yes)),
                None if columns::is_quantity(column) && !is_grouping => {
                    wanted.push(prominence::measure(dataset, column))
                }
                None if columns::entity(column).is_some() && !is_grouping && column.profile.distinct > 12 => {
                    wanted.push(measures::how_many(dataset, column))
                }
                Some(_) | None => favoured.push(column),
            }
        }
        drafter.assume(guesses);
        drafter.assume(
            scope.iter().map(|clause| format!("Every widget is narrowed to the rows where {}.", clause.describe())),
        );
        Ok((Self { table, scope, wanted, favoured, theme: themes.join(" ") }, rest))
    }
}

/// The table of events that has money and dates. Where another is as likely, the person is asked.
fn likeliest_table(drafter: &mut Drafter, glossaries: &[Glossary]) -> Option<usize> {
    let is_source =
        |dataset: &Dataset| drafter.reshapings.iter().any(|derived| derived.inputs().contains(&&dataset.id));
    let is_looked_up = |dataset: &Dataset| {
        glossaries.iter().any(|other| other.dataset.rows > dataset.rows && other.dataset.path_to(&dataset.id).is_some())
    };
    // A short list that many dated rows point to describes them, whatever money it holds.
    let is_a_list = |dataset: &Dataset| {
        let mut others = glossaries.iter().map(|it| it.dataset).filter(|other| other.path_to(&dataset.id).is_some());
        others
            .any(|other| other.rows > 10 * dataset.rows && columns::own(other).iter().any(|it| it.data_type.is_date()))
    };
    let promise = |dataset: &Dataset| {
        let has_numbers = columns::own(dataset).iter().any(|column| column.role == Role::Measure);
        let has_dates = columns::main_time(dataset).is_some();
        let is_second = is_source(dataset) || columns::is(&dataset.name, Trait::Goal) || is_a_list(dataset);
        3 * i32::from(Money::of(dataset).is_some()) + 2 * i32::from(has_dates) + i32::from(has_numbers)
            - 2 * i32::from(is_looked_up(dataset))
            - 5 * i32::from(is_second)
    };
    let mut tables: Vec<(usize, &Dataset)> =
        glossaries.iter().map(|it| it.dataset).enumerate().filter(|(_, it)| it.rows > 0).collect();
    tables.sort_by_key(|(_, dataset)| std::cmp::Reverse((promise(dataset), dataset.rows)));
    let (_, best) = *tables.first()?;
    let is_rival = |other: &Dataset| {
        let is_apart = best.path_to(&other.id).is_none() && !columns::are_alike(best, other);
        other.id == best.id || is_apart && promise(other) == promise(best) && other.rows * 10 >= best.rows
    };
    tables.retain(|(_, dataset)| is_rival(dataset));
    let answered = tables.iter().find(|(_, dataset)| drafter.answers.get(TABLE) == Some(&dataset.name));
    let (place, chosen) = *answered.unwrap_or(&tables[0]);
    if tables.len() > 1 {
        let options: Vec<String> = tables.iter().take(4).map(|(_, dataset)| dataset.name.clone()).collect();
        let others = chalkline_spec::wording::listed(options.iter().filter(|name| **name != chosen.name), "or");
        let assumption = format!("The dashboard is about {}, and not {others}.", chosen.name);
        let (subject, question) = (TABLE.to_owned(), "What should the dashboard be about?".to_owned());
        drafter.assume([assumption.clone()]);
        drafter.draft.choices.push(Choice {
            subject,
            question,
            options,
            chosen: chosen.name.clone(),
            assumption,
            is_close: true,
        });
    }
    Some(place)
}
