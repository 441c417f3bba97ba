//! Follows a part of a message that asks for a chart, or for a change to one.

use chalkline_spec::{Ask, Calculation, Kind, Need, Widget, WidgetId, wording};

use super::amend::{Amendment, Mode};
use super::bench::Bench;
use super::creation::create;
use super::cue::{Cue, Link, Verb};
use super::reading::{Look, Reading, Refusal, read};
use super::sentence::{Sentence, Term};
use super::{chart, reference, tables};

pub fn follow(bench: &mut Bench, sentence: &Sentence, words: &str) -> Result<(), Refusal> {
    let is_empty = bench.draft.dashboard.widgets.is_empty();
    if let Some(range) = reference::find(bench, sentence).filter(|_| !sentence.has(Cue::Verb(Verb::Replace))) {
        let targets = reference::resolve(bench, &sentence.part(range.clone()))?;
        let change = sentence.without(range);
        let (incoming, outgoing) = sides(&change).unwrap_or((change.clone(), change.part(0..0)));
        return apply(bench, &targets, &incoming, &read(&outgoing)?, words);
    }
    if let Some((incoming, outgoing)) = sides(sentence) {
        return if is_empty { create(bench, &incoming, words) } else { replace(bench, &incoming, &outgoing, words) };
    }
    let reading = read(sentence)?;
    let is_led = |index: usize| sentence.links(index.wrapping_sub(1), &[Link::By, Link::Per, Link::Split, Link::And]);
    let names_subject = sentence.pieces.iter().enumerate().any(|(index, piece)| {
        let is_noun = matches!(piece.term, Term::Column(_) | Term::Measure(_))
            || piece.term == Term::Rows && !reading.measures.is_empty();
        is_noun && !is_led(index)
    });
    let adds_grouping = sentence.cue(0) == Some(Cue::Verb(Verb::Add))
        && bench.focus.is_some()
        && reading.measures.is_empty()
        && reading.look.kind.is_none()
        && sentence.has(Cue::Link(Link::To));
    let only_names_rows = !reading.states_calculation
        && reading.measures.iter().all(|measure| measure.calculation == Calculation::rows())
        && (reading.groupings.is_empty() || sentence.links(0, &[Link::Split]));
    let is_styling = adds_grouping
        || sentence.has(Cue::Sort) && reading.groupings.is_empty()
        || sentence.has(Cue::Link(Link::Split)) && reading.measures.is_empty()
        || sentence.links(0, &[Link::Split, Link::Only]) && only_names_rows;
    let points_back =
        sentence.has(Cue::It) || sentence.has(Cue::Instead) || sentence.cue(0) == Some(Cue::Verb(Verb::Change));
    let is_using = sentence.pieces.first().is_some_and(|piece| matches!(&*piece.words, "use" | "switch"))
        && (reading.measures.is_empty() || reading.groupings.is_empty());
    let is_new_noun = sentence.has(Cue::Verb(Verb::Add))
        && !sentence.has(Cue::It)
        && sentence.pieces.iter().any(|piece| piece.article == Some(Cue::A))
        && !sentence.has(Cue::Link(Link::Split))
        && !sentence.has(Cue::TrendLine)
        && !super::extras::is_named(sentence);
    if is_empty || is_new_noun || (names_subject && !points_back && !is_styling && !is_using) {
        return create(bench, sentence, words);
    }
    let targets = implied(bench, sentence, &reading)?;
    apply(bench, &targets, sentence, &Reading::default(), words)
}

/// What comes in and what goes out: "replace A with B", "B instead of A", "B, not A", "change A to B".
fn sides<'a>(sentence: &Sentence<'a>) -> Option<(Sentence<'a>, Sentence<'a>)> {
    let count = sentence.pieces.len();
    let is_field = |index: usize| {
        matches!(
            sentence.term(index),
            Some(
                Term::Column(_)
                    | Term::Measure(_)
                    | Term::Cue(
                        Cue::Kind(_) | Cue::Period(_) | Cue::Every(_) | Cue::Aggregate(_) | Cue::Link(Link::By)
                    )
            )
        )
    };
    let not =
        (1..count).find(|index| matches!(&*sentence.pieces[*index].words, "not" | "but not") && is_field(index + 1));
    if let Some(index) = sentence.find(Cue::InsteadOf).or(not) {
        // "instead of A, B".
        let end =
            (index..count).find(|end| sentence.links(*end, &[Link::Comma, Link::Stop, Link::And])).unwrap_or(count);
        return Some((sentence.without(index..end), sentence.part(index + 1..end)));
    }
    let is_replace = sentence.cue(0) == Some(Cue::Verb(Verb::Replace));
    if !is_replace && !matches!(sentence.cue(0), Some(Cue::Verb(Verb::Change | Verb::Make))) {
        return None;
    }
    let pivot = (2..count)
        .find(|index| sentence.links(*index, &[Link::To]) || is_replace && sentence.pieces[*index].words == "with");
    let pivot = pivot
        .or_else(|| (2..count).rfind(|index| is_replace && matches!(&*sentence.pieces[*index].words, "for" | "by")))?;
    let start = sentence.find(Cue::Link(Link::From)).filter(|from| *from < pivot).unwrap_or(0) + 1;
    let outgoing = sentence.part(start..pivot);
    (is_replace || !outgoing.has(Cue::It)).then(|| (sentence.from(pivot + 1), outgoing))
}

fn replace(bench: &mut Bench, incoming: &Sentence, outgoing: &Sentence, words: &str) -> Result<(), Refusal> {
    let is_noun = |term: &Term| {
        matches!(
            term,
            Term::Cue(Cue::Chart | Cue::Widget | Cue::Kind(_) | Cue::OverTime | Cue::Step | Cue::It)
                | Term::Number(_)
                | Term::Unknown
        )
    };
    let old = read(outgoing)
        .ok()
        .filter(|old| !outgoing.has_any(is_noun) && (old.measures.is_empty() || old.groupings.is_empty()));
    let Some(old) = old else {
        let targets = match incoming.has(Cue::It) {
            true => reference::resolve(bench, &incoming.part(0..0))?,
            false => reference::resolve(bench, outgoing)?,
        };
        return apply(bench, &targets, incoming, &Reading::default(), words);
    };
    let new = read(incoming)?;
    let amendment =
        Amendment { dataset: incoming.catalogue.dataset, incoming: &new, outgoing: &old, mode: Mode::Replace };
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
        return Err(format!(
            "No chart shows “{}”, so there is nothing to replace. Ask for the new chart alone",
            outgoing.typed(0..outgoing.pieces.len())
        ));
    }
    let is_everywhere = incoming.has(Cue::All) || outgoing.has(Cue::All);
    let is_focused = bench.focus.as_ref().is_some_and(|focus| found.contains(focus));
    let targets = if is_everywhere || !(is_whole || is_focused || incoming.has(Cue::It)) {
        found
    } else {
        reference::the_one(bench, found)?
    };
    apply(bench, &targets, incoming, &old, words)
}

/// The widgets that a change is for when it names none.
fn implied(bench: &Bench, sentence: &Sentence, reading: &Reading) -> Result<Vec<WidgetId>, Refusal> {
    let dataset = sentence.catalogue.dataset;
    let those = |test: &dyn Fn(&Widget) -> bool| -> Vec<WidgetId> {
        bench.draft.dashboard.widgets.iter().filter(|widget| test(widget)).map(|widget| widget.id.clone()).collect()
    };
    let only_narrows = !reading.filters.is_empty()
        && reading.groupings.is_empty()
        && reading.measures.is_empty()
        && reading.look == Look::default();
    let is_everywhere = sentence.has(Cue::All) || sentence.has(Cue::Dashboard);
    if only_narrows && (is_everywhere || bench.focus.is_none()) {
        return Ok(those(&|widget| widget.query.dataset == dataset.id));
    }
    let is_time = |dimension| chart::is_time(dataset, dimension);
    let likely = match () {
        () if reading.groupings.iter().any(is_time) => {
            those(&|widget| widget.query.dimensions.iter().any(|by| chart::is_time(dataset, by)))
        }
        () if reading.look.limit.is_some() && bench.focus.is_none() => those(&|Widget { query, .. }| {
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

fn apply(
    bench: &mut Bench,
    targets: &[WidgetId],
    change: &Sentence,
    outgoing: &Reading,
    words: &str,
) -> Result<(), Refusal> {
    let mut incoming = read(change)?;
    // In "just the people who smoke", the people are not something new to count.
    let only_describes = !incoming.filters.is_empty() || change.has(Cue::It) || change.has(Cue::Link(Link::Split));
    incoming
        .measures
        .retain(|measure| incoming.states_calculation || !only_describes || measure.calculation != Calculation::rows());
    let dataset = change.catalogue.dataset;
    let mode = match () {
        () if change.has(Cue::Instead) => Mode::Replace,
        () if change.has(Cue::Link(Link::Split))
            || change.has(Cue::Verb(Verb::Add))
            || change.has(Cue::Stacked)
            || change.has(Cue::Link(Link::Compare)) =>
        {
            Mode::Add
        }
        () => Mode::Either,
    };
    let names_sheet = change.has_any(|term| *term == Term::Rows);
    if incoming.columns().is_empty()
        && incoming.measures.is_empty()
        && incoming.look == Look::default()
        && incoming.aggregate.is_none()
        && !incoming.skips_blanks
        && !names_sheet
    {
        return Err(
            "It does not say what to change. Name a kind of chart, a measure, a grouping or a filter".to_owned()
        );
    }
    let amendment = Amendment { dataset, incoming: &incoming, outgoing, mode };
    let mut changed = Vec::new();
    for id in targets {
        let Some(old) = bench.draft.dashboard.widget(id).cloned() else { continue };
        if old.kind == Kind::Text {
            bench.assume([format!("“{}” is a text box, so it stays as it is. Its menu has an editor.", old.title)]);
            continue;
        }
        let (new, doubts) = amendment.apply(&tables::moved(bench.datasets, &old, dataset)?)?;
        let is_twin = |other: &&Widget| other.id != *id && other.kind == new.kind && other.query == new.query;
        if let Some(twin) = bench.draft.dashboard.widgets.iter().find(is_twin).filter(|_| targets.len() > 1) {
            bench.assume([format!("“{}” stays as it is, because “{}” is already there.", old.title, twin.title)]);
            continue;
        }
        bench.assume(doubts);
        bench.asks.insert(id.clone(), ask(words, &incoming, &new));
        bench.change(&old, new, format!("You asked: “{words}”."));
        changed.push(format!("“{}”", old.title));
    }
    bench.assume(incoming.guesses.clone());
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

pub fn ask(words: &str, reading: &Reading, widget: &Widget) -> Ask {
    // A histogram of categories is drawn as bars, and the plan says so.
    let kind = reading.look.kind.filter(|kind| *kind != Kind::Histogram || widget.kind == Kind::Histogram);
    Ask { words: words.to_owned(), need: Need::Widget { columns: reading.columns(), kind } }
}
