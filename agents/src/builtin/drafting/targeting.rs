//! Follows "set the win rate target to 65%" and "red below 50%", on the figures and tables that are there.

use chalkline_spec::{Aim, Goal, Kind, Measure, NumberFormat, Polarity, Widget};

use super::drafter::Drafter;
use super::reference;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::schema::{Refusal, measures};
use crate::builtin::widget::comparison::polarity;

const AIMS: [&str; 3] = ["target", "goal", "green"];
const WORDS: &str = "target targets goal green amber yellow red set add give put mark colour color rag status traffic light lights table \
    lower higher less more better good should be at least most above below over under within than is % percent if when else otherwise kpi";
const LOWER: [&str; 4] = ["lower is better", "less is better", "at most", "no more than"];
const HIGHER: [&str; 3] = ["higher is better", "more is better", "at least"];

fn has(piece: &Piece, words: &[&str]) -> bool {
    piece.words.split(' ').any(|word| words.contains(&word))
}

pub fn is_asked(message: &Message) -> bool {
    let has_word = message.pieces.iter().any(|piece| has(piece, &AIMS) || has(piece, &["red", "amber"]));
    has_word && message.pieces.iter().any(|piece| piece.number.is_some()) && !message.has(Cue::By)
}

/// Nothing, unless the words give a target to a measure that is shown.
pub fn follow(drafter: &mut Drafter, message: &Message) -> Option<Result<(), Refusal>> {
    let own_words: Vec<&str> = WORDS.split_whitespace().collect();
    let is_own = |piece: &&Piece| {
        piece.number.is_some()
            || piece.is_glue()
            || piece.is_joint()
            || piece.is(Cue::It)
            || piece.words.split(' ').all(|it| own_words.contains(&it) || it == "a" || it == "of")
    };
    let naming: Vec<&Piece> = message.pieces.iter().filter(|piece| !is_own(piece)).collect();
    let is_named = |measure: &&Measure| naming.iter().all(|piece| reference::is_in(piece, &measure.name));
    let is_for_table = message.has(Cue::Kind(Kind::Table));
    let dashboard = &drafter.draft.dashboard;
    let takes_one = |widget: &&Widget| {
        (widget.kind == Kind::Kpi && !is_for_table || widget.kind == Kind::Table && !widget.lists_rows())
            && is_asked(message)
    };
    let mut widgets: Vec<&Widget> = dashboard.widgets.iter().filter(takes_one).collect();
    if naming.is_empty() && (widgets.len() > 1 || dashboard.widgets.len() > 1 && !is_for_table) {
        widgets.retain(|widget| drafter.focus.as_ref() == Some(&widget.id));
    }
    let named = widgets.iter().filter_map(|widget| {
        widget.query.measures.iter().filter(is_named).min_by_key(|it| if naming.is_empty() { 0 } else { it.name.len() })
    });
    let measure = named.min_by_key(|measure| measure.name.len())?.clone();
    widgets.retain(|widget| {
        widget.query.measures.contains(&measure) && (widget.kind == Kind::Table || widget.query.measures[0] == measure)
    });
    // What the whole should come to is no target for each of its parts.
    if measures::has_shares(&measure) && widgets.iter().any(|widget| widget.kind == Kind::Kpi) {
        widgets.retain(|widget| widget.kind == Kind::Kpi);
    }
    let widgets: Vec<Widget> = Some(widgets.into_iter().cloned().collect::<Vec<_>>()).filter(|all| !all.is_empty())?;
    let goal = match goal(message, &measure) {
        Ok(goal) => goal,
        Err(refusal) => return Some(Err(refusal)),
    };
    let Aim::Number(target) = goal.target else { return None };
    let (bound, edge) = if goal.lower_is_better { ("at most", 1.0) } else { ("at least", -1.0) };
    let [green, amber] =
        [target, target + edge * goal.margin * target.abs()].map(|it| measure.format.exact((it * 1e9).round() / 1e9));
    drafter.assume([format!(
        "{} is green when {bound} {green}, amber as far as {amber}, and otherwise red.",
        measure.name
    )]);
    for old in widgets {
        let Some(widget) = drafter.draft.dashboard.widget_mut(&old.id) else { continue };
        widget.style.references.clear();
        widget.style.goals.retain(|other| other.measure != goal.measure);
        widget.style.goals.push(goal.clone());
        drafter.draft.reasons.insert(old.id.clone(), format!("You asked: “{}”.", message.text));
        drafter.focus = Some(old.id);
    }
    Some(Ok(()))
}

fn goal(message: &Message, measure: &Measure) -> Result<Goal, Refusal> {
    let (text, is_share) = (message.text.to_lowercase(), measure.format == NumberFormat::Percent);
    // The first number after one of these words, whether it is a percentage, and the words between.
    let after = |words: &[&str]| {
        let start = message.pieces.iter().position(|piece| has(piece, words))?;
        let at = (start..message.pieces.len()).find(|index| message.pieces[*index].number.is_some())?;
        Some((at, message.part(start..at).typed().to_lowercase()))
    };
    let number = |at: usize| {
        let piece = &message.pieces[at];
        let is_percent =
            message.text[piece.span.end..].trim_start().starts_with('%') || message.says(at + 1, &["percent"]);
        let scale = [("thousand", 1e3), ("million", 1e6), ("billion", 1e9)]
            .into_iter()
            .find(|(word, _)| message.says(at + 1, &[word]));
        (piece.number.unwrap_or_default() * scale.map_or(1.0, |(_, scale)| scale), is_percent)
    };
    let value = |at: usize| match number(at) {
        (number, true) if is_share => Ok(number / 100.0),
        (number, false) if is_share => Ok(if number > 1.0 { number / 100.0 } else { number }),
        (number, false) => Ok(number),
        (_, true) => Err(format!("{} is no percentage. Give its target as a plain number", measure.name)),
    };
    let (green, amber, red) = (after(&AIMS), after(&["amber", "yellow"]), after(&["red"]));
    let first = message.pieces.iter().position(|piece| piece.number.is_some()).unwrap_or_default();
    let margin = amber.as_ref().filter(|(_, words)| words.contains("within")).map(|(at, _)| *at);
    let at = green.as_ref().or(amber.as_ref().filter(|_| margin.is_none())).map_or(first, |(at, _)| *at);
    let at = if Some(at) == margin { first } else { at };
    let is_under = |words: &String| ["below", "under", "less"].iter().any(|word| words.contains(word));
    let is_over = |words: &String| ["above", "over", "more"].iter().any(|word| words.contains(word));
    let lower_is_better = match (&green, &red) {
        _ if LOWER.iter().any(|words| text.contains(words)) => true,
        _ if HIGHER.iter().any(|words| text.contains(words)) => false,
        (_, Some((_, words))) if is_under(words) || is_over(words) => is_over(words),
        (Some((_, words)), _) if is_under(words) || is_over(words) => is_under(words),
        _ => polarity(measure) == Polarity::RiseIsBad,
    };
    let (target, mut goal) = (value(at)?, Goal::new(&measure.name, Aim::Number(value(at)?), lower_is_better));
    match (margin, red.or(amber.filter(|(own, _)| *own != at))) {
        (Some(at), _) => goal.margin = if number(at).1 { number(at).0 / 100.0 } else { (value(at)? / target).abs() },
        (None, Some((edge, _))) if target != 0.0 => goal.margin = ((value(edge)? - target) / target).abs(),
        (None, _) => {}
    }
    Ok(goal)
}
