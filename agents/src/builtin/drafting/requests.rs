//! Follows a part of a message that asks for a widget, or for a change to one.

use chalkline_spec::{Ask, Condition, Dataset, Kind, Need, Query, Widget, WidgetId, wording};

use super::bench::Bench;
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
use crate::builtin::widget::outline::{Look, Outline};
use crate::builtin::widget::{chart, moving};

pub fn follow<'a>(bench: &mut Bench<'a>, message: &Message, glossaries: &[Glossary<'a>]) -> Result<(), Setback> {
    let is_titled = |index: &usize| {
        *index > 0
            && message.is(*index, Cue::Verb(Verb::Named))
            && (message.pieces[..*index].iter().any(Piece::is_chart_noun) && message.part(0..*index).has(Cue::By)
                || message.is(index - 1, Cue::Comma)
                || message.pieces[index - 1].is_chart_noun())
    };
    if let Some(index) = (0..message.pieces.len()).find(is_titled) {
        follow(bench, &Message::new(message.part(0..index).typed()), glossaries)?;
        return Ok(commands::rename(bench, message, index)?);
    }
    let named = reference::find(bench, message);
    let targets = named.clone().map(|range| reference::resolve(bench, &message.part(range))).transpose()?;
    let text = match named.clone() {
        Some(range) => message.replacing(range, "it"),
        None => swapped(message).unwrap_or_else(|| message.text.to_owned()),
    };
    let widgets = &bench.draft.dashboard.widgets;
    let likeliest = targets.iter().flatten().chain(&bench.focus).find_map(|id| bench.draft.dashboard.widget(id));
    let widget = likeliest
        .or(widgets.iter().rfind(|widget| widget.kind != Kind::Kpi))
        .or(widgets.last())
        .filter(|_| targets.is_some() || !adds_a_widget(message));
    let setting = Setting {
        purpose: if targets.is_some() { Purpose::Change } else { purpose(message) },
        widget,
        today: bench.today,
    };
    let scene = bench.scene(glossaries);
    let ranking = scene.rank(&text, setting);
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
        let mut offers = if bench.shows_readings { ranking.offers(&scene, setting) } else { Vec::new() };
        offers.iter_mut().for_each(|offer| rename(&mut offer.ask));
        return Err(Setback { reason: ranking.refusal(), offers });
    };
    let mut read_as = bench.shows_readings.then(|| ranking.read_as(best, &scene));
    read_as
        .iter_mut()
        .flat_map(|read| &mut read.phrases)
        .flat_map(|phrase| &mut phrase.alternatives)
        .for_each(|alternative| rename(&mut alternative.ask));
    let (assumptions, choices) = ranking.doubts(best);
    let (reading, outline) = (&best.derivation.reading, &best.outline);
    keeps_versions_apart(bench, best)?;
    bench.assume(assumptions.into_iter().chain(outline.guesses.iter().cloned()));
    bench.draft.choices.extend(choices);
    bench.draft.read_as.extend(read_as);
    let Some(change) = &reading.change else {
        for (widget, doubts) in best.widgets.clone() {
            bench.assume(doubts);
            let own = if best.widgets.len() > 1 {
                Outline { measures: widget.query.measures.clone(), ..outline.clone() }
            } else {
                outline.clone()
            };
            let asked = ask(message.text, &own, &widget);
            let id = put(bench, message, reading.dataset, &own, widget, message.text);
            bench.asks.insert(id.clone(), asked);
            bench.focus = Some(id);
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
        None if outgoing.is_empty() => implied(bench, message, reading.dataset, outline)?,
        None => concerned(bench, message, &amendment)?,
    };
    Ok(apply(bench, &targets, &amendment, message.text)?)
}

fn is_for_all(message: &Message) -> bool {
    let is_all = |index: usize| {
        message.says(index, &["everything", "everywhere", "every chart", "each chart"])
            || message.says(index, &["all"])
                && message
                    .from(index + 1)
                    .pieces
                    .iter()
                    .take(3)
                    .all(|piece| piece.is_chart_noun() || piece.is_glue() || piece.is_joint())
    };
    (0..message.pieces.len()).any(is_all)
}

/// "add a pie of…".
fn adds_a_widget(message: &Message) -> bool {
    let opening = message.opening();
    let is_part = message
        .pieces
        .iter()
        .flat_map(|piece| piece.cues)
        .any(|cue| matches!(cue, Cue::It | Cue::Split | Cue::TrendLine | Cue::Extra(_) | Cue::Window(_)));
    message.opens_with(Cue::Verb(Verb::Add)) && message.says(opening + 1, &["a", "an", "another"]) && !is_part
}

/// How surely the words are about a widget that is there.
pub fn purpose(message: &Message) -> Purpose {
    let opening = message.opening();
    let is_pronoun = |index: usize| {
        message.says(
            index,
            &["it", "this", "that", "them", "those", "these", "this one", "that one", "this chart", "that chart"],
        )
    };
    let is_object = |index: usize| {
        is_pronoun(index)
            && (index <= opening + 1
                || message.is(index - 1, Cue::To)
                || message.pieces[index - 1].class() == Some(crate::builtin::english::vocabulary::Class::Light)
                    && index + 1 == message.pieces.len())
            && !message.from(index + 1).pieces.first().is_some_and(|next| {
                next.cues.iter().any(|cue| matches!(cue, Cue::Period(_))) || next.words.starts_with("data")
            })
    };
    let changes = message.says(opening, &["change", "switch", "replace", "swap", "same", "the same", "same thing"])
        && !message.is(opening + 1, Cue::In) | message.says(opening, &["same", "the same"])
        && !message.is(opening + 1, Cue::Of);
    let has_object = (0..message.pieces.len()).any(is_object);
    let points = message.pieces.iter().take(opening + 1).any(|piece| {
        piece.is(Cue::It) && !is_pronoun_piece(piece)
            || piece.is(Cue::And)
            || matches!(&*piece.words, "use" | "actually")
    }) || message.opens_with(Cue::Only)
        || message
            .pieces
            .iter()
            .any(|piece| piece.is(Cue::Verb(Verb::Add)) && piece.words.ends_with(" it") || piece.words == "the same");
    match () {
        () if changes
            || has_object
                && message
                    .pieces
                    .get(opening)
                    .is_some_and(|piece| piece.cues.iter().any(|cue| matches!(cue, Cue::Verb(_)))) =>
        {
            Purpose::Change
        }
        () if has_object || points => Purpose::MaybeChange,
        () => Purpose::Request,
    }
}

fn is_pronoun_piece(piece: &Piece) -> bool {
    matches!(&*piece.words, "it" | "this" | "that")
}

/// "replace A with B" and "change A to B" say "B instead of A".
fn swapped(message: &Message) -> Option<String> {
    let opening = message.opening();
    let is_replace = message.opens_with(Cue::Verb(Verb::Replace));
    let is_pivot = |index: &usize| message.says(*index, if is_replace { &["with", "for", "to"] } else { &["to"] });
    let pivot = (opening + 2..message.pieces.len())
        .find(is_pivot)
        .filter(|_| is_replace || message.says(opening, &["change", "switch"]))?;
    let start = message.part(0..pivot).find(Cue::From).unwrap_or(opening) + 1;
    let outgoing = message.part(start..pivot);
    let is_named = !outgoing.pieces.iter().all(|piece| piece.is(Cue::It) || piece.is_glue())
        && !message.is(opening + 1, Cue::In)
        && !outgoing.pieces.iter().any(|piece| piece.number.is_some() && message.has(Cue::From));
    is_named.then(|| format!("{} instead of {}", message.from(pivot + 1).typed(), outgoing.typed()))
}

/// A stack of budget and actual has no total: the words must keep its parts apart.
fn keeps_versions_apart(bench: &Bench, best: &Candidate) -> Result<(), Refusal> {
    let reading = &best.derivation.reading;
    let stack = bench.reshapings.iter().find(|derived| derived.id == reading.dataset.id && reading.change.is_none());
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
    bench: &mut Bench,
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
    let is_another = message.has(Cue::Verb(Verb::Add)) || (bench.revising.is_none() && !message.has(Cue::As));
    let is_twin = |other: &&Widget| {
        let is_other_view = outline.look.kind.is_some_and(|kind| kind != other.kind)
            || (other.query.limit.is_some() && other.query.sort != widget.query.sort);
        numbers(other) == numbers(&widget)
            && !(is_other_view && (is_another && other.layout != chart::UNPLACED || other.query.limit.is_some()))
    };
    let reason = format!("You asked: “{words}”.");
    let Some(twin) = bench.draft.dashboard.widgets.iter().find(is_twin).cloned() else {
        bench.explain(&format!("“{words}” is answered by one {}: {}.", widget.kind.noun(), widget.describe()));
        return bench.add(widget, reason);
    };
    if outline.look != (Look { limit: outline.look.limit, ..Look::default() })
        && !(widget.means_the_same(&twin) && widget.style == twin.style && widget.query.sort == twin.query.sort)
    {
        bench.change(&twin, widget, reason);
    } else if twin.layout != chart::UNPLACED {
        bench.assume([format!("“{}” is already there, so nothing is added for “{words}”.", twin.title)]);
    }
    twin.id
}

/// The widgets that hold what is going out.
fn concerned(bench: &Bench, message: &Message, amendment: &Amendment) -> Result<Vec<WidgetId>, Refusal> {
    let (new, old) = (amendment.incoming, amendment.outgoing);
    let mut found: Vec<&Widget> =
        bench.draft.dashboard.widgets.iter().filter(|widget| amendment.concerns(widget)).collect();
    // In "margin by category, not profit", the part that stays says which chart is meant.
    let shares_rest = |widget: &&Widget| match old.measures.is_empty() {
        true => new
            .measures
            .iter()
            .all(|measure| widget.query.measures.first().is_some_and(|own| own.calculation == measure.calculation)),
        false => new.groupings.iter().all(|grouping| widget.query.dimensions.contains(grouping)),
    };
    let is_whole = !new.measures.is_empty() && !new.groupings.is_empty();
    if found.iter().any(shares_rest) {
        found.retain(shares_rest);
    } else if is_whole {
        found.retain(|widget| !matches!(widget.kind, Kind::Kpi | Kind::Table));
    }
    let found: Vec<WidgetId> = found.into_iter().map(|widget| widget.id.clone()).collect();
    if found.is_empty() {
        return Err("No chart shows that, so there is nothing to replace. Ask for the new chart alone".to_owned());
    }
    let is_everywhere = is_for_all(message);
    let is_focused = bench.focus.as_ref().is_some_and(|focus| found.contains(focus));
    let targets = if is_everywhere || !(is_whole || is_focused || message.has(Cue::It)) {
        found
    } else {
        reference::the_one(bench, found)?
    };
    Ok(targets)
}

/// The widgets that a change is for when it names none.
fn implied(bench: &Bench, message: &Message, dataset: &Dataset, outline: &Outline) -> Result<Vec<WidgetId>, Refusal> {
    let those = |test: &dyn Fn(&Widget) -> bool| -> Vec<WidgetId> {
        bench.draft.dashboard.widgets.iter().filter(|widget| test(widget)).map(|widget| widget.id.clone()).collect()
    };
    let only_narrows = !outline.filters.is_empty()
        && outline.groupings.is_empty()
        && outline.measures.is_empty()
        && outline.look == Look::default();
    let is_everywhere = is_for_all(message) || message.has(Cue::Dashboard);
    if only_narrows && (is_everywhere || bench.focus.is_none()) {
        return Ok(those(&|widget| widget.query.dataset == dataset.id));
    }
    let is_time = |dimension| chart::is_time(dataset, dimension);
    let likely = match () {
        () if outline.groupings.iter().any(is_time) => {
            those(&|widget| widget.query.dimensions.iter().any(|by| chart::is_time(dataset, by)))
        }
        () if outline.look.limit.is_some() && bench.focus.is_none() => those(&|Widget { query, .. }| {
            query.limit.is_some() || query.top.is_some() || query.among.iter().any(|among| among.top.is_some())
        }),
        () if bench.focus.is_none() => those(&|widget| widget.kind != Kind::Kpi),
        () => Vec::new(),
    };
    if is_everywhere && !likely.is_empty() {
        return Ok(likely);
    }
    reference::the_one(bench, if likely.is_empty() { those(&|_| true) } else { likely })
}

fn apply(bench: &mut Bench, targets: &[WidgetId], amendment: &Amendment, words: &str) -> Result<(), Refusal> {
    let (dataset, incoming) = (amendment.dataset, amendment.incoming);
    let mut changed = Vec::new();
    for id in targets {
        let Some(old) = bench.draft.dashboard.widget(id).cloned() else { continue };
        if old.kind == Kind::Text {
            bench.assume([format!("“{}” is a text box, so it stays as it is. Its menu has an editor.", old.title)]);
            continue;
        }
        let (new, doubts) = amendment.apply(&moving::moved(bench.datasets, &old, dataset)?)?;
        let is_twin = |other: &&Widget| other.id != *id && other.kind == new.kind && other.query == new.query;
        if let Some(twin) = bench.draft.dashboard.widgets.iter().find(is_twin).filter(|_| targets.len() > 1) {
            bench.assume([format!("“{}” stays as it is, because “{}” is already there.", old.title, twin.title)]);
            continue;
        }
        bench.assume(doubts);
        bench.asks.insert(id.clone(), ask(words, incoming, &new));
        bench.change(&old, new, format!("You asked: “{words}”."));
        changed.push(format!("“{}”", old.title));
    }
    if !changed.is_empty() {
        let changed = wording::listed(changed, "and");
        bench.explain(&format!("“{words}” applies to {changed}."));
        if targets.len() > 1 {
            bench.assume([format!("“{words}” is applied to {changed}.")]);
        }
    }
    bench.focus = targets.first().filter(|_| targets.len() == 1).cloned();
    Ok(())
}

fn ask(words: &str, outline: &Outline, widget: &Widget) -> Ask {
    // A histogram of categories is drawn as bars, and the plan says so.
    let kind = outline.look.kind.filter(|kind| *kind != Kind::Histogram || widget.kind == Kind::Histogram);
    Ask { words: words.to_owned(), need: Need::Widget { columns: outline.columns(), kind } }
}
