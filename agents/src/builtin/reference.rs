//! Finds the widgets that some words mean: "it", "the trend", "the sales by region chart", "step 4.2".

use std::ops::Range;

use chalkline_spec::{Dimension, Kind, Plan, Step, Widget, WidgetId, wording};

use super::bench::Bench;
use super::cue::{Cue, Link, Verb};
use super::reading::Refusal;
use super::sentence::{Piece, Sentence, Term};
use super::words::{squashed, stem, tokenise};
use super::{chart, parts};

/// The step at a position such as "3" or "4.2".
pub fn step<'a>(plan: Option<&'a Plan>, position: &str) -> Result<&'a Step, Refusal> {
    let plan = plan.ok_or("Steps can be named only in feedback on a plan. Name the chart instead")?;
    let (mut steps, mut found) = (&plan.steps, None);
    for number in position.split('.') {
        let step = number.parse::<usize>().ok().and_then(|number| steps.get(number.checked_sub(1)?));
        let step = step.ok_or_else(|| format!("The plan has no step {position}. Use a number from the plan"))?;
        (steps, found) = (&step.children, Some(step));
    }
    found.ok_or_else(|| "Give the step's number".to_owned())
}

/// The position that the words give, if that is all they are.
pub fn position<'s>(words: &'s Sentence) -> Option<&'s str> {
    let index = usize::from(words.cue(0) == Some(Cue::Step));
    words.number(index).filter(|_| words.pieces.len() == index + 1).map(|_| words.pieces[index].words.as_str())
}

fn fits(bench: &Bench, widget: &Widget, piece: &Piece) -> bool {
    let query = &widget.query;
    let is_time = |dimension| bench.dataset(&query.dataset).is_some_and(|dataset| chart::is_time(dataset, dimension));
    let is_in_title = || {
        let title: Vec<String> = tokenise(&widget.title).iter().map(|token| stem(&token.word)).collect();
        piece.words.split(' ').all(|word| title.contains(&stem(word)))
    };
    match &piece.term {
        Term::Cue(Cue::Kind(kind)) => widget.kind == *kind,
        Term::Cue(Cue::ColumnChart) => widget.kind == Kind::Bar,
        Term::Cue(Cue::Chart) => !matches!(widget.kind, Kind::Kpi | Kind::Table),
        Term::Cue(Cue::OverTime) => query.dimensions.iter().any(is_time),
        Term::Cue(Cue::Period(grain) | Cue::Every(grain)) => {
            is_in_title()
                || query.dimensions.iter().any(|by| matches!(by, Dimension::Period { grain: own, .. } if own == grain))
        }
        Term::Cue(Cue::Link(Link::Compare)) => widget.kind == Kind::Bar || widget.kind == Kind::Pie,
        Term::Cue(Cue::Link(Link::Not)) => false,
        Term::Cue(Cue::Link(_) | Cue::Widget | Cue::All | Cue::Dashboard) => true,
        Term::Column(column) => query.fields().contains(&column.name.as_str()) || is_in_title(),
        Term::Columns(columns) => columns.iter().any(|column| query.fields().contains(&column.name.as_str())),
        Term::Measure(measure) => query.measures.iter().any(|own| own.calculation == measure.calculation),
        Term::Condition(clause) => query.clauses().any(|own| own == clause) || is_in_title(),
        _ => is_in_title(),
    }
}

/// Every widget that fits all the words, or just those that the words describe in full.
pub fn matching(bench: &Bench, words: &Sentence) -> Vec<WidgetId> {
    let widgets = &bench.draft.dashboard.widgets;
    let spelt = squashed(&tokenise(words.typed(0..words.pieces.len())));
    let is_titled = |widget: &&Widget| squashed(&tokenise(&widget.title)) == spelt;
    let is_telling =
        |piece: &Piece| !matches!(piece.cue(), Some(Cue::Link(_))) || piece.cue() == Some(Cue::Link(Link::Compare));
    let mut found: Vec<&Widget> = widgets.iter().filter(is_titled).collect();
    if found.is_empty() && words.pieces.iter().any(is_telling) {
        found.extend(widgets.iter().filter(|widget| words.pieces.iter().all(|piece| fits(bench, widget, piece))));
    }
    let is_said = |field: &&str, widget: &Widget| {
        words.has_any(|term| match term {
            Term::Column(column) => column.name == *field,
            Term::Measure(measure) => measure.calculation.columns().contains(field),
            Term::Cue(Cue::OverTime | Cue::Period(_) | Cue::Every(_)) => {
                widget.query.dimensions.first().is_some_and(|by| by.column() == *field)
            }
            _ => false,
        })
    };
    let is_in_full = |widget: &&Widget| {
        !widget.query.fields().is_empty() && widget.query.fields().iter().all(|field| is_said(field, widget))
    };
    if !is_several(words) && found.iter().any(is_in_full) {
        found.retain(is_in_full);
    }
    found.into_iter().map(|widget| widget.id.clone()).collect()
}

fn is_several(words: &Sentence) -> bool {
    words.pieces.iter().any(|piece| match piece.cue() {
        Some(Cue::Kind(_) | Cue::Chart | Cue::Widget | Cue::ColumnChart | Cue::OverTime | Cue::Link(Link::Compare)) => {
            piece.is_plural()
        }
        cue => cue == Some(Cue::All),
    })
}

/// The widgets meant: one, unless the words are plural.
pub fn resolve(bench: &Bench, words: &Sentence) -> Result<Vec<WidgetId>, Refusal> {
    let widgets = &bench.draft.dashboard.widgets;
    if let Some(position) = position(words) {
        let mut built = step(bench.revising, position)?.widgets();
        built.retain(|id| bench.draft.dashboard.widget(id).is_some());
        return if built.is_empty() { Err(format!("Step {position} builds no chart")) } else { Ok(built) };
    }
    if words.pieces.iter().all(|piece| {
        matches!(piece.cue(), Some(Cue::It | Cue::Widget) | Some(Cue::Link(Link::Of | Link::From) | Cue::Dashboard))
    }) && !is_several(words)
    {
        return the_one(bench, widgets.iter().map(|widget| widget.id.clone()).collect());
    }
    if let [Piece { term: Term::Cue(Cue::Relative(_)), .. }, noun] = &words.pieces[..] {
        let last = widgets.iter().rfind(|widget| fits(bench, widget, noun));
        return last.map(|widget| vec![widget.id.clone()]).ok_or_else(|| "There is no such chart".to_owned());
    }
    match matching(bench, words) {
        found if found.is_empty() && !widgets.is_empty() => {
            let all: Vec<WidgetId> = widgets.iter().map(|widget| widget.id.clone()).collect();
            Err(format!(
                "Nothing on the dashboard fits “{}”. It has {}",
                words.typed(0..words.pieces.len()),
                titles(bench, &all, "and")
            ))
        }
        found if is_several(words) && !found.is_empty() => Ok(found),
        found => the_one(bench, found),
    }
}

/// The focus if it is a candidate, or else the only candidate.
pub fn the_one(bench: &Bench, candidates: Vec<WidgetId>) -> Result<Vec<WidgetId>, Refusal> {
    match (candidates.len(), bench.focus.clone().filter(|focus| candidates.contains(focus))) {
        (0, _) => Err("There is no chart to change yet. Ask for one first".to_owned()),
        (1, _) => Ok(candidates),
        (_, Some(focus)) => Ok(vec![focus]),
        (_, None) => {
            Err(format!("It is not clear which chart is meant: {}. Name one", titles(bench, &candidates, "or")))
        }
    }
}

pub fn titles(bench: &Bench, ids: &[WidgetId], conjunction: &str) -> String {
    let widgets = ids.iter().filter_map(|id| bench.draft.dashboard.widget(id));
    wording::listed(widgets.map(|widget| format!("“{}”", widget.title)), conjunction)
}

/// Where a sentence names an existing widget, so that the rest of it is a change to that widget.
pub fn find(bench: &Bench, sentence: &Sentence) -> Option<Range<usize>> {
    let count = sentence.pieces.len();
    if let Some(index) = sentence.find(Cue::Step).filter(|index| sentence.number(index + 1).is_some()) {
        return Some(index..index + 2);
    }
    let is_noun = |piece: &Piece| {
        matches!(
            piece.cue(),
            Some(Cue::Kind(_) | Cue::Chart | Cue::Widget | Cue::OverTime | Cue::ColumnChart | Cue::Link(Link::Compare))
        )
    };
    let has_verb = matches!(sentence.cue(0), Some(Cue::Verb(verb)) if verb != Verb::Add)
        || matches!(sentence.cue(0), Some(Cue::Sort | Cue::Link(Link::Split | Link::Only)));
    if has_verb
        && bench.revising.is_some()
        && sentence.number(1).is_some()
        && sentence.links(2, &[Link::To, Link::As]) | sentence.pieces.get(2).is_some_and(is_noun)
        && sentence.pieces[1].words.contains('.')
    {
        return Some(1..2);
    }
    (0..count).find_map(|start| {
        let piece = &sentence.pieces[start];
        let is_object = start == 1 && has_verb;
        let is_definite = piece.article == Some(Cue::The) || piece.cue() == Some(Cue::All);
        let is_placed = start == 0 || is_object || sentence.links(start - 1, &[Link::Of, Link::To, Link::From]);
        if !(is_placed && (is_definite || is_object && piece.article.is_none())) {
            return None;
        }
        (start + 1..=count).rev().map(|end| start..end).find(|range| {
            let (words, rest) = (sentence.part(range.clone()), sentence.without(range.clone()));
            let has_noun = words.pieces.iter().any(is_noun);
            let is_named = has_noun && (is_definite || words.pieces.iter().any(Piece::is_plural))
                || is_object && (parts::has_grouping(&words) && words.pieces.len() > 1 || is_definite);
            let ends_well =
                !matches!(words.pieces.last().and_then(Piece::cue), Some(Cue::Link(link)) if link != Link::Compare);
            let says_more =
                rest.pieces.iter().any(|piece| !matches!(piece.cue(), Some(Cue::Verb(_) | Cue::Link(_) | Cue::Chart)))
                    || rest.has(Cue::Sort);
            // "the trend of profit" asks for a chart, and "the trend by quarter" changes one.
            let describes_new = start == 0
                && (sentence.links(range.end, &[Link::Of])
                    || rest.has_any(|term| matches!(term, Term::Measure(_))) && !has_noun);
            let crosses = words.has(Cue::Link(Link::To))
                || words.has(Cue::Link(Link::As))
                || words.pieces.iter().skip(1).any(|piece| piece.article == Some(Cue::A));
            is_named && ends_well && says_more && !describes_new && !crosses && !matching(bench, &words).is_empty()
        })
    })
}
