//! The planner that needs no model. It is a small compiler, and it would rather refuse than answer another question.
//!
//! ```text
//! text → words → link → senses → conditions, dates → calculations → parts
//!                                                                    ├ a chart:     reading, fields → chart or amend
//!                                                                    ├ a command:   reference → commands
//!                                                                    └ a dashboard: design
//! ```
//!
//! Each part works on a copy of the draft, so a part that is refused changes nothing.

mod amend;
mod arithmetic;
mod bench;
mod calculations;
mod catalogue;
mod change;
mod chart;
mod choices;
mod columns;
mod commands;
mod conditions;
mod controls;
mod counts;
mod creation;
mod cue;
mod dates;
mod defining;
mod design;
mod dropping;
mod examples;
mod extras;
mod fields;
mod fit;
mod formulas;
mod grid;
mod idle;
mod link;
mod measures;
mod netting;
mod noting;
mod ordering;
mod parts;
mod periods;
mod points;
mod preserving;
mod ranges;
mod reading;
mod recipes;
mod reference;
mod requests;
mod scales;
mod senses;
mod sentence;
mod source;
mod tables;
mod titles;
mod units;
mod vocabulary;
mod words;

use async_trait::async_trait;
use chalkline_spec::{Clause, Dashboard, DatasetId, Definition, Measure, Operation, Step, Target, wording};

pub(crate) use self::bench::Bench;
pub(crate) use self::chart::{is_time, plain_measures, shape};
pub(crate) use self::columns::is_ordered;
use self::cue::{Cue, Link, Verb};
pub use self::design::refresh_comparisons;
pub(crate) use self::dropping::drop_step;
pub use self::examples::{completions, example_requests};
pub(crate) use self::grid::{place as place_on_grid, remove as remove_from_grid};
pub(crate) use self::measures::{aggregate, literal, rate, rows, usual};
use self::parts::Part;
pub(crate) use self::preserving::{has_own_transforms, is_intricate, is_wrapped};
pub(crate) use self::reading::Look;
use self::reading::Refusal;
pub use self::recipes::suggested_recipes;
use self::sentence::{Sentence, Term};
use self::tables::Tables;
pub(crate) use self::titles::title as usual_title;
pub(crate) use self::units::mixed as mixed_units;
pub(crate) use self::vocabulary::is_structural;
use crate::{Brief, Draft, Inspector, Planner, PortError};

/// Longer messages are refused, which bounds the time that linking takes.
const MOST_WORDS: usize = 400;

pub struct BuiltInPlanner;

#[async_trait]
impl Planner for BuiltInPlanner {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        if let Some(draft) = defining::follow(brief.text, brief.dashboard, inspector.catalog()) {
            return Ok(draft);
        }
        let tables = Tables::open(inspector, &brief.dashboard.model, brief.answers).await;
        let dashboard = tables.plain(brief.dashboard);
        let bench = Bench::new(
            &Brief { dashboard: &dashboard, focus: brief.focus.clone(), ..brief },
            tables.datasets(),
            tables.reshapings(),
        );
        let derived = |operation: &Operation| match operation.target() {
            Target::Definition(key) => {
                if let Definition::Derived(derived) = brief.dashboard.model.get(&key)? {
                    Some(derived.id.clone())
                } else {
                    None
                }
            }
            Target::Title | Target::Theme | Target::Arrangement | Target::Widget(_) | Target::Filter(_) => None,
        };
        let steps = brief.revising.iter().flat_map(|plan| &plan.steps);
        let planned: Vec<DatasetId> = steps.flat_map(Step::operations).filter_map(derived).collect();
        let mut draft = work_through(&brief, bench, &tables).await?;
        draft.choices = tables.choices.behind(&draft.assumptions, tables.datasets());
        Ok(tables.real(draft, brief.dashboard, &planned))
    }
}

async fn work_through(brief: &Brief<'_>, mut bench: Bench<'_>, tables: &Tables) -> Result<Draft, PortError> {
    if noting::follow(&mut bench, brief.text) {
        return Ok(bench.finish());
    }
    if words::tokenise(brief.text).len() > MOST_WORDS {
        bench.draft.unmet.push(format!("The message has more than {MOST_WORDS} words. Send it in shorter pieces."));
        return Ok(bench.finish());
    }
    let mut catalogues = source::catalogues(brief.text, tables).await?;
    catalogues.retain(|catalogue| tables.is_within(&catalogue.dataset.id, brief.scope));
    catalogues.retain(|catalogue| !crate::adapting::is_split(&catalogue.dataset.id, &brief.dashboard.model));
    let Some((message, _)) = source::understand(brief.text, &catalogues, &bench, brief.today) else {
        bench.draft.unmet.push(format!("“{}”: no data is loaded. Add a file first.", brief.text.trim()));
        return Ok(bench.finish());
    };
    for part in parts::split(&message) {
        let Some((sentence, rivalry)) = source::understand(part.text, &catalogues, &bench, brief.today) else {
            continue;
        };
        let mut trial = bench.clone();
        let Some(sentence) = commands::take_theme(&mut trial, sentence) else {
            bench = trial;
            continue;
        };
        let outcome = match design::request(&sentence, &trial) {
            Some(_) if let Some(reason) = &rivalry => Err(reason.clone()),
            Some(subject) if !part.is_removal => {
                design::follow(&mut trial, &subject, part.text, tables, brief.today).await?
            }
            _ => follow(&mut trial, &sentence, &part, rivalry),
        };
        let outcome = match outcome {
            Ok(()) => check_rows(&bench.draft.dashboard, &trial.draft.dashboard, tables).await?,
            refusal => refusal,
        };
        match outcome {
            Ok(()) => bench = trial,
            Err(reason) => {
                // A later "it" meant what was refused, and must not fall on another chart.
                bench.focus = None;
                bench.draft.unmet.push(format!("“{}”: {reason}.", part.text));
            }
        }
    }
    Ok(bench.finish())
}

fn follow(bench: &mut Bench, sentence: &Sentence, part: &Part, rivalry: Option<Refusal>) -> Result<(), Refusal> {
    let sentence = &sentence.from(sentence.past(0, &[Link::And, Link::Comma, Link::Stop]));
    let verb = |verb| sentence.find(Cue::Verb(verb));
    if verb(Verb::Keep).is_some() && sentence.pieces.len() == 1 {
        return Ok(());
    }
    if part.is_removal {
        return commands::remove(bench, sentence, false);
    }
    if parts::is_a_removal(sentence) {
        let start = sentence.past(0, &[Link::Only]);
        let forbids = sentence.pieces[start].words.starts_with("no") || sentence.links(start, &[Link::Not]);
        return commands::remove(bench, &sentence.from(start + 1), forbids);
    }
    if let Some(index) = verb(Verb::Rename).filter(|index| *index == 0) {
        return commands::rename(bench, sentence, index);
    }
    if let Some(index) = verb(Verb::Named).filter(|index| *index > 0) {
        follow(bench, &sentence.part(0..index), part, rivalry)?;
        return commands::rename(bench, sentence, index);
    }
    if verb(Verb::Move) == Some(0) && (sentence.pieces[0].words == "move" || commands::destination(sentence).is_some())
    {
        return commands::shift(bench, sentence);
    }
    if let Some(index) = verb(Verb::Fewer) {
        reading::account_for(&sentence.without(index..index + 1))?;
        return commands::thin(bench);
    }
    if let Some(reason) = rivalry {
        reading::account_for(sentence)?;
        return Err(reason);
    }
    if sentence.has(Cue::Filter) && !sentence.has_any(|term| matches!(term, Term::Condition(_))) {
        return controls::add_filters(bench, sentence, part.text);
    }
    requests::follow(bench, &sentence.from(usize::from(verb(Verb::Move) == Some(0))), part.text)
}

/// Refuses new fixed filters that leave no rows, since a zero there would read as an answer.
async fn check_rows(before: &Dashboard, after: &Dashboard, tables: &Tables) -> Result<Result<(), Refusal>, PortError> {
    let narrowed = after.widgets.iter().filter(|widget| {
        !widget.query.filters.is_empty()
            && before.widget(&widget.id).is_none_or(|old| old.query.filters != widget.query.filters)
    });
    let counts = narrowed.map(|widget| {
        let mut count = widget.query.asking(Vec::new(), vec![Measure::row_count()]);
        // An answer may never stand alone in a cell.
        let dataset = tables.datasets().iter().find(|dataset| dataset.id == count.dataset);
        let is_on_list =
            |clause: &Clause| dataset.and_then(|it| it.column(clause.field.column())?.meaning.list()).is_some();
        count.filters.retain(|condition| !condition.clause().is_some_and(is_on_list));
        // That no row lacks a match, or that no group passes a test, is an answer.
        count.filters.retain(|condition| condition.leaves().iter().all(|leaf| leaf.clause().is_some()));
        count.among.clear();
        count
    });
    for count in reading::distinct(counts) {
        if tables.query(&count).await?.figure() == Some(0.0) {
            let conditions = wording::listed(count.filters.iter().map(|clause| clause.describe()), "and");
            return Ok(Err(format!("There are no rows where {conditions}. Widen it or check the value")));
        }
    }
    Ok(Ok(()))
}
