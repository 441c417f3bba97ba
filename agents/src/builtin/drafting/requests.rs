//! Follows a part of a message that asks for a widget, or for a change to one.

use chalkline_spec::{Condition, Dataset, Kind, Query, Widget, WidgetId, wording};

use super::changes::{apply, ask, concerned, implied};
use super::drafter::Drafter;
use super::purpose::{adds_a_histogram, adds_a_widget, purpose, swapped};
use super::{Setback, commands, reference};
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::ranking::{Candidate, refusal};
use crate::builtin::reading::{Purpose, Setting};
use crate::builtin::schema::tables::source_column;
use crate::builtin::schema::{Refusal, columns};
use crate::builtin::widget::amend::{Amendment, Mode};
use crate::builtin::widget::chart;
use crate::builtin::widget::outline::{Look, Outline};

pub fn follow<'a>(drafter: &mut Drafter<'a>, message: &Message, glossaries: &[Glossary<'a>]) -> Result<(), Setback> {
    let is_titled = |index: &usize| {
        *index > 0
            && message.is(*index, Cue::Verb(Verb::Named))
            && (message.pieces[..*index].iter().any(Piece::is_chart_noun) && message.part(0..*index).has(Cue::By)
                || message.is(index - 1, Cue::Comma)
                || message.pieces[index - 1].is_chart_noun())
    };
    if let Some(index) = (0..message.pieces.len()).find(is_titled) {
        follow(drafter, &Message::new(message.part(0..index).typed()), glossaries)?;
        return Ok(commands::rename(drafter, message, index)?);
    }
    let named = reference::find(drafter, message);
    let targets = named.clone().map(|range| reference::resolve(drafter, &message.part(range))).transpose()?;
    let text = match named.clone() {
        Some(range) => message.replacing(range, "it"),
        None => swapped(message).unwrap_or_else(|| message.text.to_owned()),
    };
    let widgets = &drafter.draft.dashboard.widgets;
    let likeliest = targets.iter().flatten().chain(&drafter.focus).find_map(|id| drafter.draft.dashboard.widget(id));
    let widget = likeliest
        .or(widgets.iter().rfind(|widget| widget.kind != Kind::Kpi))
        .or(widgets.last())
        .filter(|widget| targets.is_some() || !(adds_a_widget(message) || adds_a_histogram(message, widget)));
    let mut setting = Setting {
        purpose: if targets.is_some() { Purpose::Change } else { purpose(message) },
        widget,
        today: drafter.today,
    };
    let scene = drafter.scene(glossaries);
    let mut ranking = scene.rank(&text, setting);
    if ranking.winner().is_some_and(|best| overrules_own_message(message, setting, best)) {
        let apart = Setting { widget: None, ..setting };
        let alone = scene.rank(&text, apart);
        if alone.winner().is_some() {
            (ranking, setting) = (alone, apart);
        }
    }
    // A sentence says "it", which would lose the widget that was named.
    let rename = |ask: &mut String| {
        let Some(name) = named.clone().map(|range| message.part(range).typed()) else { return };
        *ask = ask
            .strip_prefix("make it ")
            .map_or_else(|| ask.replace(" to it", &format!(" to {name}")), |rest| format!("change {name} to {rest}"));
    };
    let Some(best) = ranking.winner().filter(|best| {
        refusal::figures_as_text(&ranking.grammars[best.table]).is_none()
            || !best.derivation.reading.measures.iter().all(|measure| measure.is_count())
    }) else {
        let mut offers = if drafter.shows_readings { ranking.offers(&scene, setting) } else { Vec::new() };
        offers.iter_mut().for_each(|offer| rename(&mut offer.ask));
        return Err(Setback { reason: ranking.refusal(), offers });
    };
    let mut read_as = drafter.shows_readings.then(|| ranking.read_as(best, &scene));
    read_as
        .iter_mut()
        .flat_map(|read| &mut read.phrases)
        .flat_map(|phrase| &mut phrase.alternatives)
        .for_each(|alternative| rename(&mut alternative.ask));
    let (assumptions, choices) = ranking.doubts(best);
    let (reading, outline) = (&best.derivation.reading, &best.outline);
    keeps_versions_apart(drafter, best)?;
    drafter.assume(assumptions.into_iter().chain(outline.guesses.iter().cloned()));
    drafter.draft.choices.extend(choices);
    drafter.draft.confidences.push(best.derivation.is_plain().then(|| ranking.confidence()));
    drafter.draft.read_as.extend(read_as);
    let Some(change) = &reading.change else {
        for (widget, doubts) in best.widgets.clone() {
            drafter.assume(doubts);
            let own = if best.widgets.len() > 1 {
                Outline { measures: widget.query.measures.clone(), ..outline.clone() }
            } else {
                outline.clone()
            };
            let asked = ask(message.text, &own, &widget);
            let id = put(drafter, message, reading.dataset, &own, widget, message.text);
            drafter.asks.insert(id.clone(), asked);
            drafter.focus = Some(id);
        }
        return Ok(());
    };
    let outgoing = change.outgoing.outline()?;
    let mode = match (change.replaces, change.adds) {
        (true, _) => Mode::Replace,
        (false, true) => Mode::Add,
        (false, false) => Mode::Either,
    };
    let amendment = Amendment { dataset: reading.dataset, incoming: outline, outgoing: &outgoing, mode };
    let targets = match targets {
        Some(targets) => targets,
        None if outgoing.is_empty() => implied(drafter, message, reading.dataset, outline)?,
        None => concerned(drafter, message, &amendment)?,
    };
    Ok(apply(drafter, &targets, &amendment, message.text)?)
}

/// Whether a part with a subject of its own would, with no word of change, undo what the same message has just asked
/// for. It is then the next item of a list.
fn overrules_own_message(message: &Message, setting: Setting, best: &Candidate) -> bool {
    let Some(change) = &best.derivation.reading.change else { return false };
    let is_just_asked = setting.widget.is_some_and(|widget| widget.layout == chart::UNPLACED);
    let first = message.pieces.get(message.opening());
    let opens_with_subject = first.is_some_and(|piece| piece.is(Cue::Count) || piece.cues.is_empty());
    let is_whole = message.has(Cue::By) && best.derivation.reading.conditions.is_empty();
    is_just_asked
        && setting.purpose == Purpose::Request
        && !(change.adds || change.replaces)
        && opens_with_subject
        && (is_whole || !best.outline.measures.is_empty())
}

/// A stack of budget and actual has no total: the words must keep its parts apart.
fn keeps_versions_apart(drafter: &Drafter, best: &Candidate) -> Result<(), Refusal> {
    let reading = &best.derivation.reading;
    let stack = drafter.reshapings.iter().find(|derived| derived.id == reading.dataset.id && reading.change.is_none());
    let Some(source) = stack.and_then(source_column).and_then(|name| reading.dataset.column(name)) else {
        return Ok(());
    };
    let names: Vec<String> = source.profile.common.iter().map(|common| common.value.to_string()).collect();
    let version =
        |name: &String| columns::stems(name).into_iter().filter(|stem| Trait::Scenario.has(stem)).collect::<Vec<_>>();
    let are_versions = names.windows(2).any(|pair| version(&pair[0]) != version(&pair[1]));
    let in_measure = best
        .outline
        .measures
        .iter()
        .flat_map(|measure| measure.calculation.conditions())
        .any(|only: &Condition| only.picks_by(&source.name));
    if !are_versions || in_measure || best.outline.columns().contains(&source.name) {
        return Ok(());
    }
    Err(format!(
        "{} are versions of the same figures, and must not be added together. Name one, or add “by {}”",
        wording::listed(&names, "and"),
        source.name.to_lowercase()
    ))
}

/// Adds the widget, unless one with the same numbers is there to keep or restyle.
fn put(
    drafter: &mut Drafter,
    message: &Message,
    dataset: &Dataset,
    outline: &Outline,
    widget: Widget,
    words: &str,
) -> WidgetId {
    let numbers = |widget: &Widget| {
        let figures = chart::plain_measures(dataset, widget).into_iter().map(|it| (it.calculation, it.transform));
        let bare = Query { measures: Vec::new(), sort: Default::default(), ..widget.query.meaning() };
        (bare, figures.collect::<Vec<_>>())
    };
    let is_another = message.has(Cue::Verb(Verb::Add)) || (drafter.revising.is_none() && !message.has(Cue::As));
    let is_twin = |other: &&Widget| {
        let is_other_view = outline.look.kind.is_some_and(|kind| kind != other.kind)
            || (other.query.limit.is_some() && other.query.sort != widget.query.sort);
        numbers(other) == numbers(&widget)
            && !(is_other_view && (is_another && other.layout != chart::UNPLACED || other.query.limit.is_some()))
    };
    let reason = format!("You asked: “{words}”.");
    let Some(twin) = drafter.draft.dashboard.widgets.iter().find(is_twin).cloned() else {
        drafter.explain(&format!("“{words}” is answered by one {}: {}.", widget.kind.noun(), widget.describe()));
        return drafter.add(widget, reason);
    };
    if outline.look != (Look { limit: outline.look.limit, ..Look::default() })
        && !(widget.means_the_same(&twin) && widget.style == twin.style && widget.query.sort == twin.query.sort)
    {
        drafter.change(&twin, widget, reason);
    } else if twin.layout != chart::UNPLACED {
        drafter.assume([format!("“{}” is already there, so nothing is added for “{words}”.", twin.title)]);
    }
    twin.id
}
