//! What a request for a whole dashboard is about.

use chalkline_spec::Calculation;
use chalkline_spec::wording::{capitalised, phrase};

use super::{Design, headlines};
use crate::builtin::bench::Bench;
use crate::builtin::cue::{Cue, Link};
use crate::builtin::reading::{Refusal, account_for};
use crate::builtin::sentence::{Sentence, Term};
use crate::builtin::vocabulary::Trait;
use crate::builtin::{columns, measures, titles};

impl<'a> Design<'a> {
    /// Reads the subject, and takes out of it the words that only say whom the dashboard is for.
    pub(super) fn about(bench: &mut Bench, subject: &mut Sentence<'a>) -> Result<Self, Refusal> {
        let dataset = subject.catalogue.dataset;
        if dataset.rows == 0 {
            return Err(format!("{} has no rows to chart. Add a file that has some", dataset.name));
        }
        subject.pieces.retain(|piece| {
            !(matches!(piece.term, Term::Unknown | Term::Values(_)) && columns::is(&piece.words, Trait::Audience))
        });
        let has_money = dataset.columns.iter().any(|column| {
            columns::is(columns::subject(dataset, column), Trait::Money)
                || columns::stems(&column.name).iter().any(|stem| stem == "price" || stem == "total")
        });
        let is_detail = |index: usize| {
            subject
                .part(0..index)
                .has_any(|term| matches!(term, Term::Cue(Cue::Link(Link::By | Link::Who | Link::Only | Link::Not))))
                || subject
                    .pieces
                    .get(index.wrapping_sub(1))
                    .is_some_and(|before| matches!(&*before.words, "for" | "in"))
        };
        let is_topic = |index: &usize| {
            let words = &subject.pieces[*index].words;
            let is_measure = columns::is(words, Trait::Outcome)
                || columns::is(words, Trait::Notable)
                || columns::is(words, Trait::Money) && !has_money;
            subject.term(*index) == Some(&Term::Unknown) && !is_detail(*index) && !is_measure
        };
        let topics: Vec<usize> = (0..subject.pieces.len()).filter(is_topic).collect();
        let topic = topics.iter().map(|index| subject.typed(*index..index + 1)).collect::<Vec<_>>().join(" ");
        for index in topics.into_iter().rev() {
            subject.pieces.remove(index);
        }
        let (mut wanted, mut favoured, mut scope) = (Vec::new(), Vec::new(), Vec::new());
        for (index, piece) in subject.pieces.iter().enumerate() {
            let named = match &piece.term {
                Term::Column(column) => vec![*column],
                Term::Columns(columns) => columns.clone(),
                _ => Vec::new(),
            };
            let is_grouping = subject.links(index.wrapping_sub(1), &[Link::By]);
            for column in named {
                match measures::says_yes(column) {
                    Some(yes) if !is_grouping => wanted.push(measures::rate(dataset, &yes)),
                    None if columns::is_quantity(column) && !is_grouping => {
                        wanted.push(headlines::measure(dataset, column))
                    }
                    None if columns::entity(column).is_some() && !is_grouping && column.profile.distinct > 12 => {
                        wanted.push(measures::how_many(dataset, column))
                    }
                    Some(_) | None => favoured.push(column),
                }
            }
            match &piece.term {
                Term::Measure(measure) => wanted.push(measure.clone()),
                Term::Condition(clause) => scope.push(clause.clone()),
                _ => {}
            }
        }
        let mut certain = subject.clone();
        certain.pieces.retain(|piece| !matches!(piece.term, Term::Columns(_)));
        account_for(&certain)
            .map_err(|reason| format!("{reason}. For an overview of what is there, say “make me a dashboard”"))?;

        let mut headlines = headlines(subject.catalogue, &wanted);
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
        bench.assume(subject.pieces.iter().flat_map(|piece| piece.guesses.clone()));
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
        Ok(Self {
            dataset,
            headlines,
            scope,
            favoured,
            breakdowns: Vec::new(),
            passed_over: Vec::new(),
            title: title.join(", "),
        })
    }
}
