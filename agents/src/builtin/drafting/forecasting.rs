//! Follows "forecast sales for the next 6 months".

use chalkline_spec::{Dimension, Grain, Kind, Query, Selection, Widget};
use chrono::Datelike;

use super::Setback;
use super::drafter::Drafter;
use super::sketching::{is_bare, is_in_data, named_headline, sketch, without};
use crate::PortError;
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::words::singular;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::tables::Tables;
use crate::builtin::schema::{columns, scales};
use crate::builtin::widget::chart;
use crate::builtin::widget::outline::Look;
use crate::viewing::forecast;

const WORDS: [&str; 8] =
    ["forecast", "forecasts", "forecasted", "predict", "prediction", "projection", "projected", "extrapolate"];
const AHEAD: [&str; 7] = ["next", "coming", "following", "ahead", "future", "out", "forward"];

pub fn is_asked(message: &Message, drafter: &Drafter) -> bool {
    let is_verb = |index: usize| index == message.opening() && message.says(index, &["forecast", "predict", "project"]);
    let looks_ahead = message.text.to_lowercase().split(' ').any(|word| word == "next");
    let is_a_value = |piece: &Piece| {
        let mut values = drafter.datasets.iter().flat_map(|it| &it.columns).flat_map(|it| &it.profile.common);
        values.any(|common| common.value.to_string().eq_ignore_ascii_case(&piece.words))
    };
    let is_free = |piece: &Piece| WORDS.contains(&&*piece.words) && !is_in_data(drafter, piece) && !is_a_value(piece);
    message.pieces.iter().any(is_free)
        || looks_ahead && (is_verb(message.opening()) || message.pieces.iter().any(|it| it.words == "will"))
}

/// How far ahead it asks, and the words that say so.
fn horizon(message: &Message) -> Option<(u32, Grain, std::ops::Range<usize>)> {
    (0..message.pieces.len()).rev().find_map(|index| {
        let words: Vec<&str> = message.pieces[index].words.split(' ').collect();
        let grain =
            Grain::ALL.into_iter().find(|grain| words.last().is_some_and(|last| singular(last) == grain.noun()))?;
        let count = index
            .checked_sub(1)
            .and_then(|before| message.pieces[before].number)
            .filter(|count| (1.0..1e4).contains(count));
        let start = index - usize::from(count.is_some());
        let is_ahead =
            AHEAD.contains(&words[0]) || message.says(start.wrapping_sub(1), &AHEAD) || message.says(index + 1, &AHEAD);
        let is_past = start > 0
            && ["last", "past", "previous"].iter().any(|word| message.pieces[start - 1].words.ends_with(word));
        (is_ahead || count.is_some() && !is_past).then_some((count.unwrap_or(1.0) as u32, grain, start..index + 1))
    })
}

pub async fn follow<'a>(
    drafter: &mut Drafter<'a>,
    message: &Message<'_>,
    glossaries: &[Glossary<'a>],
    tables: &Tables,
) -> Result<Result<(), Setback>, PortError> {
    let (old, new) = match drafted(drafter, message, glossaries) {
        Ok(found) => found,
        Err(setback) => return Ok(Err(setback)),
    };
    let table = tables.query(&new.drawn_query(&Selection::default())).await?;
    if let Err(why) = forecast::of(&new, &table, new.style.forecast.unwrap_or(1)) {
        return Ok(Err(format!(
            "There is no forecast, because {why}. Ask for it by week or by day, or for a shorter reach, or add more history"
        )
        .into()));
    }
    drafter.assume([
        "The forecast carries on the trend and the seasons of the whole periods so far. It knows nothing else."
            .to_owned(),
    ]);
    drafter.explain("The forecast is drawn apart from the facts, with its range and how far off it was when tried on the latest periods.");
    let reason = format!("You asked: “{}”.", message.text);
    drafter.focus = Some(match old {
        Some(old) => {
            drafter.change(&old, new, reason);
            old.id
        }
        None => drafter.add(new, reason),
    });
    Ok(Ok(()))
}

/// The widget that it changes, if any, and the one with the forecast.
fn drafted<'a>(
    drafter: &mut Drafter<'a>,
    message: &Message,
    glossaries: &[Glossary<'a>],
) -> Result<(Option<Widget>, Widget), Setback> {
    let reach = horizon(message);
    let is_year = |piece: &Piece| piece.number.filter(|year| (1900.0..2200.0).contains(year) && reach.is_none());
    let year = message.pieces.iter().rev().find_map(is_year);
    let is_out = |index: usize, piece: &Piece| {
        let is_said = WORDS.contains(&&*piece.words)
            || AHEAD.contains(&&*piece.words)
            || matches!(&*piece.words, "will" | "be" | "add" | "trend");
        let is_verb = index == message.opening() && piece.words == "project";
        is_said
            || is_verb
            || reach.as_ref().is_some_and(|(.., words)| words.contains(&index))
            || is_year(piece).is_some()
    };
    let rest = without(message, is_out);
    let rest = Message::new(&rest);
    let end = rest
        .pieces
        .iter()
        .rposition(|piece| {
            !piece.is_glue() && !piece.is_joint() && !matches!(&*piece.words, "over" | "through" | "until")
        })
        .map_or(0, |last| last + 1);
    let rest = rest.part(0..end).typed();
    let widgets = &drafter.draft.dashboard.widgets;
    let is_trend = |widget: &&Widget| matches!(widget.query.dimensions[..], [Dimension::Period { .. }]);
    let focus = drafter.focus.as_ref().and_then(|id| drafter.draft.dashboard.widget(id));
    let old =
        focus.filter(is_trend).or(widgets.iter().find(is_trend)).or(focus).filter(|_| is_bare(drafter, rest)).cloned();
    let named = named_headline(drafter, rest).filter(|(_, rest)| is_bare(drafter, rest)).map(|(widget, _)| widget);
    let source = match old.as_ref().or(named.as_ref()) {
        Some(old) => old.clone(),
        None if is_bare(drafter, rest) => return Err("Name what to forecast, such as “forecast sales by month”".into()),
        None => {
            let ahead = reach.as_ref().map(|(count, grain, _)| format!(" for the next {count} {}s", grain.noun()));
            sketch(drafter, rest, &format!("forecast {{}}{}", ahead.unwrap_or_default()), glossaries)?
        }
    };
    let dataset = drafter.dataset(&source.query.dataset).ok_or("Its data is no longer loaded. Add the file again")?;
    let (time, grain) =
        match &source.query.dimensions[..] {
            [Dimension::Period { column, grain, .. }] => (dataset.column(column), Some(*grain)),
            [] => (columns::main_time(dataset), None),
            _ => return Err(
                "A forecast is of one line over time. Name one member, such as one region, in place of the grouping"
                    .into(),
            ),
        };
    let (time, [first, last]) = time
        .and_then(|time| Some((time, columns::days(time)?)))
        .ok_or("A forecast needs a column of dates. Where there are only years, make one with a formula such as DATE([Year], 1, 1)")?;
    let cadence = time.profile.cadence.unwrap_or(Grain::Day);
    let usual = match (reach.as_ref().map(|(_, grain, _)| *grain), scales::over_time(time, &[])) {
        (Some(Grain::Week), _) if (last - first).num_days() < 27 * 7 => Grain::Day,
        (Some(asked), _) => asked.min(Grain::Month),
        _ if (last - first).num_days() >= 730 => Grain::Month,
        (None, Dimension::Period { grain, .. }) => grain,
        (None, _) => Grain::Month,
    };
    let grain = grain.unwrap_or(usual.max(cadence));
    let days = Grain::average_days;
    let ahead = match (reach, year) {
        (Some((count, unit, _)), _) => (f64::from(count) * days(unit) / days(grain)).round().max(1.0),
        (None, Some(year)) if year >= f64::from(last.year()) => {
            let left = (year - f64::from(last.year()) + 1.0) * 365.25 - f64::from(last.ordinal());
            (left / days(grain) - 0.1).ceil().max(1.0)
        }
        (None, Some(_)) => {
            return Err(format!("The data runs to {}, so that year has happened. Name a later one", last.year()).into());
        }
        (None, None) => [14.0, 8.0, 6.0, 4.0, 3.0][grain as usize],
    };
    let measures = source.query.measures[..1].to_vec();
    let query = Query {
        rolling: source.query.rolling.clone(),
        ..source.query.asking(vec![Dimension::period(&time.name, grain)], measures)
    };
    let (mut new, _) = chart::shape(dataset, query, Look { kind: Some(Kind::Line), ..Look::default() })?;
    new.style.forecast = Some(ahead.min(f64::from(u16::MAX)) as u16);
    let is_same =
        |old: &&Widget| is_trend(old) && old.query.measures.len() == 1 && old.query.meaning() == new.query.meaning();
    Ok((drafter.draft.dashboard.widgets.iter().find(is_same).cloned(), new))
}
