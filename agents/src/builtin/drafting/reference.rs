//! Finds the widgets that some words mean: "it", "the trend", "the sales by region chart", "step 4.2".

use std::ops::Range;

use chalkline_spec::{Dimension, Kind, Plan, Step, Widget, WidgetId, wording};

use super::drafter::Drafter;
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::likeness::{Likeness, Said, Word};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::words::{name_words, squashed, tokenise};
use crate::builtin::schema::Refusal;
use crate::builtin::widget::chart;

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
pub fn position<'m>(words: &'m Message) -> Option<&'m str> {
    let index = words.opening() + usize::from(words.opens_with(Cue::Step));
    words
        .pieces
        .get(index)
        .filter(|piece| piece.number.is_some() && !piece.is_glue() && words.pieces.len() == index + 1)
        .map(|piece| &*piece.words)
}

/// Whether each word of a piece is like one in some text.
pub fn is_in(piece: &Piece, text: &str) -> bool {
    let words: Vec<Word> = name_words(text).into_iter().map(|word| Word::new(word, true)).collect();
    piece.words.split(' ').all(|typed| {
        let said = Said::new(Word::new(typed.to_owned(), true), false);
        words.iter().any(|word| said.likeness(word).is_some_and(|likeness| likeness <= Likeness::Synonym))
    })
}

fn fits(drafter: &Drafter, widget: &Widget, piece: &Piece) -> bool {
    let query = &widget.query;
    let is_time = |dimension| drafter.dataset(&query.dataset).is_some_and(|dataset| chart::is_time(dataset, dimension));
    let suits = |cue: &Cue| match cue {
        Cue::Kind(kind) => widget.kind == *kind,
        Cue::ColumnChart => widget.kind == Kind::Bar,
        Cue::Chart => !matches!(widget.kind, Kind::Kpi | Kind::Table),
        Cue::OverTime => query.dimensions.iter().any(is_time),
        Cue::Period(grain) | Cue::Every(grain) => {
            query.dimensions.iter().any(|by| matches!(by, Dimension::Period { grain: own, .. } if own == grain))
        }
        Cue::Compare => matches!(widget.kind, Kind::Bar | Kind::Pie),
        cue => cue.is_joint() || matches!(cue, Cue::Widget | Cue::Dashboard),
    };
    let names =
        query.fields().into_iter().chain(query.measures.iter().map(|measure| &*measure.name)).chain([&*widget.title]);
    piece.is_glue() || piece.cues.iter().any(suits) || is_in(piece, &names.collect::<Vec<_>>().join(" "))
}

/// Every widget that fits all the words, or just those that the words describe in full.
pub fn matching(drafter: &Drafter, words: &Message) -> Vec<WidgetId> {
    let widgets = &drafter.draft.dashboard.widgets;
    let spelt = squashed(&tokenise(words.from(words.opening()).typed()));
    let mut found: Vec<&Widget> = widgets.iter().filter(|widget| squashed(&tokenise(&widget.title)) == spelt).collect();
    if found.is_empty()
        && words.pieces.iter().any(|piece| !piece.is_glue() && !piece.is_joint() || piece.is_chart_noun())
    {
        found.extend(widgets.iter().filter(|widget| words.pieces.iter().all(|piece| fits(drafter, widget, piece))));
    }
    let is_timely =
        |piece: &Piece| piece.cues.iter().any(|cue| matches!(cue, Cue::OverTime | Cue::Period(_) | Cue::Every(_)));
    let is_said = |field: &str, widget: &Widget| {
        words.pieces.iter().any(|piece| {
            is_in(piece, field)
                || is_timely(piece) && widget.query.dimensions.first().is_some_and(|by| by.column() == field)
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

fn is_several(words: &Message) -> bool {
    words.pieces.iter().any(|piece| piece.is_chart_noun() && piece.is_plural() || piece.is(Cue::All))
}

/// The widgets meant: one, unless the words are plural.
pub fn resolve(drafter: &Drafter, words: &Message) -> Result<Vec<WidgetId>, Refusal> {
    let widgets = &drafter.draft.dashboard.widgets;
    let all: Vec<WidgetId> = widgets.iter().map(|widget| widget.id.clone()).collect();
    if let Some(position) = position(words) {
        let mut built = step(drafter.revising, position)?.widgets();
        built.retain(|id| drafter.draft.dashboard.widget(id).is_some());
        return if built.is_empty() { Err(format!("Step {position} builds no chart")) } else { Ok(built) };
    }
    let is_pronoun = |piece: &Piece| {
        piece.is_glue() || [Cue::It, Cue::Widget, Cue::Of, Cue::From, Cue::Dashboard].iter().any(|cue| piece.is(*cue))
    };
    if words.pieces.iter().all(is_pronoun) && !is_several(words) {
        return the_one(drafter, all);
    }
    if let ([_, noun], true) = (&words.pieces[words.opening()..], words.opens_with(Cue::Last)) {
        let last = widgets.iter().rfind(|widget| fits(drafter, widget, noun));
        return last.map(|widget| vec![widget.id.clone()]).ok_or_else(|| "There is no such chart".to_owned());
    }
    match matching(drafter, words) {
        found if found.is_empty() && !widgets.is_empty() => Err(format!(
            "Nothing on the dashboard fits “{}”. It has {}",
            words.from(words.opening()).typed(),
            titles(drafter, &all, "and")
        )),
        found if is_several(words) && !found.is_empty() => Ok(found),
        found => the_one(drafter, found),
    }
}

/// The focus if it is a candidate, or else the only candidate.
pub fn the_one(drafter: &Drafter, candidates: Vec<WidgetId>) -> Result<Vec<WidgetId>, Refusal> {
    match (candidates.len(), drafter.focus.clone().filter(|focus| candidates.contains(focus))) {
        (0, _) => Err("There is no chart to change yet. Ask for one first".to_owned()),
        (1, _) => Ok(candidates),
        (_, Some(focus)) => Ok(vec![focus]),
        (_, None) => {
            Err(format!("It is not clear which chart is meant: {}. Name one", titles(drafter, &candidates, "or")))
        }
    }
}

pub fn titles(drafter: &Drafter, ids: &[WidgetId], conjunction: &str) -> String {
    let widgets = ids.iter().filter_map(|id| drafter.draft.dashboard.widget(id));
    wording::listed(widgets.map(|widget| format!("“{}”", widget.title)), conjunction)
}

/// Where a message names an existing widget, so that the rest of it is a change to that widget.
pub fn find(drafter: &Drafter, message: &Message) -> Option<Range<usize>> {
    let (count, opening) = (message.pieces.len(), message.opening());
    let is_number = |index: usize| message.pieces.get(index).is_some_and(|piece| piece.number.is_some());
    if let Some(index) = message.find(Cue::Step).filter(|index| is_number(index + 1) && drafter.revising.is_some()) {
        return Some(index..index + 2);
    }
    let is_verb = |cue: &Cue| {
        matches!(cue, Cue::Verb(verb) if *verb != Verb::Add) || matches!(cue, Cue::Sort | Cue::Split | Cue::Only)
    };
    let has_verb =
        message.pieces.get(opening).is_some_and(|piece| piece.cues.iter().any(is_verb) || piece.words == "group");
    if has_verb
        && drafter.revising.is_some()
        && is_number(opening + 1)
        && message.pieces[opening + 1].words.contains('.')
    {
        return Some(opening + 1..opening + 2);
    }
    (0..count).find_map(|start| {
        let is_object = start == opening + 1 && has_verb;
        let is_definite = message.says(start, &["the", "all", "both"]);
        let is_placed = start <= opening
            || is_object
            || [Cue::Of, Cue::In, Cue::To, Cue::From].iter().any(|cue| message.is(start - 1, *cue));
        if !(is_placed
            && (is_definite || is_object && !message.pieces[start].is_glue() && !message.pieces[start].is_joint()))
        {
            return None;
        }
        (start + 1..=count).rev().map(|end| start..end).find(|range| {
            let (words, after) = (message.part(range.clone()), message.from(range.end));
            let has_noun = words.pieces.iter().any(Piece::is_chart_noun);
            let is_named = has_noun && (is_definite || is_several(&words))
                || is_object && words.has(Cue::By) && words.pieces.len() > 2;
            let ends_well =
                words.pieces.last().is_some_and(|last| !last.is_joint() && !last.is_glue() || last.is_chart_noun());
            let rest = message.pieces[..start].iter().chain(&after.pieces);
            let says_more = rest.clone().any(|piece| {
                piece.is(Cue::Sort)
                    || !piece.is_glue()
                        && !piece.is_joint()
                        && !piece.is(Cue::Chart)
                        && piece.class().is_none_or(|_| piece.cues.is_empty() && !piece.words.starts_with("show"))
                        && !piece.cues.iter().any(|cue| matches!(cue, Cue::Verb(_)))
            });
            // "the trend of profit" asks for a chart, and "the trend by quarter" changes one.
            let describes_new = !has_verb && after.is(0, Cue::Of);
            let crosses = words.pieces.iter().any(|piece| {
                piece.is(Cue::To) || piece.is(Cue::As) || piece.is(Cue::With) || matches!(&*piece.words, "a" | "an")
            });
            is_named && ends_well && says_more && !describes_new && !crosses && !matching(drafter, &words).is_empty()
        })
    })
}
