//! What a request for a whole dashboard is about.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Calculation, Clause};

use super::{Design, headlines};
use crate::builtin::drafting::bench::Bench;
use crate::builtin::drafting::reference;
use crate::builtin::drafting::topic::Topic;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::Message;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::{Refusal, columns, measures, prominence};
use crate::builtin::widget::titles;

impl<'a> Design<'a> {
    /// Also gives the subject without the words that only say whom or what the dashboard is for.
    pub(super) fn about(
        bench: &mut Bench<'a>,
        subject: &Message,
        glossaries: &[Glossary<'a>],
    ) -> Result<(Self, String), Refusal> {
        let mut subject_words = subject.typed().to_owned();
        let mut topic = Topic::of(&subject_words, bench, glossaries)?;
        let is_audience = |word: &&str| {
            columns::is(word, Trait::Audience)
                && topic.columns.iter().all(|column| !column.name.to_lowercase().contains(&word.to_lowercase()))
        };
        if subject_words.split(' ').any(|word| is_audience(&word)) {
            subject_words = subject_words.split(' ').filter(|word| !is_audience(word)).collect::<Vec<_>>().join(" ");
            topic = Topic::of(&subject_words, bench, glossaries)?;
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
        let (topic, mut headlines) =
            (themes.join(" "), headlines::headlines(dataset, &wanted, headlines::ratio(&glossaries[table])));
        // The rows of a turned sheet are only its cells.
        headlines.retain(|measure| {
            measure.calculation != Calculation::rows() || bench.turned_periods(&dataset.id).is_none()
        });
        let lead = headlines.first().map(measures::noun).unwrap_or_default();
        if !topic.is_empty() {
            bench.assume([format!(
                "No column in {} is named for “{topic}”, so the dashboard leads with {lead}.",
                dataset.name
            )]);
        }
        bench.assume(guesses);
        bench.assume(
            scope.iter().map(|clause| format!("Every widget is narrowed to the rows where {}.", clause.describe())),
        );
        let named = wanted
            .first()
            .map(|measure| measures::noun(measure).trim_start_matches("average ").trim_end_matches(" rate").to_owned());
        let file = phrase(&dataset.name.replace(['-', '_'], " "));
        let is_plain_file = file.split(' ').count() <= 3
            && !file.contains(char::is_numeric)
            && !["data", "sheet", "export", "book", "untitled"].iter().any(|word| file.contains(word));
        let leads = headlines.first().is_some_and(|measure| {
            measure
                .calculation
                .columns()
                .iter()
                .any(|name| columns::is(name, Trait::Money) || columns::is(name, Trait::Outcome))
                || columns::is(&measure.name, Trait::Money)
        });
        let heading = named.unwrap_or_else(|| {
            if is_plain_file && !leads || lead == "rows" {
                file
            } else {
                lead.trim_start_matches("average ").trim_end_matches(" rate").to_owned()
            }
        });
        let mut title = vec![capitalised(&format!("{heading} overview"))];
        title.extend(scope.iter().map(titles::scope));
        Ok((
            Self {
                dataset,
                headlines,
                scope,
                favoured,
                breakdowns: Vec::new(),
                passed_over: Vec::new(),
                title: title.join(", "),
            },
            rest,
        ))
    }
}
