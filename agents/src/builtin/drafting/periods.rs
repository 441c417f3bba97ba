//! Follows requests about the dashboard's period.

use chalkline_spec::{Against, Column, Dataset, Dimension, Grain, Period, Span, Test, Timeline, Value};

use super::drafter::Drafter;
use super::sketching::{is_bare, is_in_data, without};
use super::topic::Topic;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::Message;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::{Refusal, columns};

const ALL: [&str; 4] = ["all dates", "all time", "all-time", "all years"];
const A_YEAR: [&str; 7] = [
    "same period last year",
    "the year before",
    "a year before",
    "a year ago",
    "previous year",
    "prior year",
    "last year",
];
const JUST_BEFORE: [&str; 3] = ["previous period", "prior period", "the period before"];
const COMPARING: [&str; 7] =
    ["compared with", "compared to", "compare it with", "compare with", "compare to", "compare against", "against"];

fn taken(text: &str, phrases: &[&str]) -> Option<String> {
    let (at, phrase) = phrases.iter().find_map(|phrase| Some((text.to_ascii_lowercase().find(phrase)?, phrase)))?;
    Some(format!("{}{}", &text[..at], &text[at + phrase.len()..]))
}

/// The request without its "for all dates", if that is how it ends on a dashboard that has a period.
pub fn for_all_dates(text: &str, drafter: &Drafter) -> Option<String> {
    let rest = taken(text, &ALL).filter(|_| drafter.draft.dashboard.period_filter().is_some())?;
    Some(
        ["for", "over", "across", "of", ","]
            .iter()
            .fold(rest.trim(), |rest, word| {
                rest.strip_suffix(word)
                    .filter(|it| it.is_empty() || it.ends_with(' ') || *word == ",")
                    .unwrap_or(rest)
                    .trim()
            })
            .to_owned(),
    )
}

/// Nothing, unless the words set the period or its comparison, and name no more than that.
pub fn follow<'a>(
    drafter: &mut Drafter<'a>,
    message: &Message,
    glossaries: &[Glossary<'a>],
) -> Option<Result<(), Refusal>> {
    let own = drafter.draft.dashboard.period_filter().and_then(|filter| filter.period);
    let at = COMPARING.iter().find_map(|words| Some((message.text.to_ascii_lowercase().find(words)?, words.len())));
    let (subject, against) = match at.map(|(at, length)| (&message.text[..at], &message.text[at + length..])) {
        Some((subject, other)) if taken(other, &A_YEAR).is_some_and(|rest| is_bare(drafter, &rest)) => {
            (subject, Some(Against::YearBefore))
        }
        Some((subject, other)) if taken(other, &JUST_BEFORE).is_some_and(|rest| is_bare(drafter, &rest)) => {
            (subject, Some(Against::Previous))
        }
        Some(_) => return None,
        None => (message.text, None),
    };
    let subject = Message::new(subject);
    let is_named = subject
        .pieces
        .iter()
        .any(|piece| piece.words == "period" && (!is_in_data(drafter, piece) || subject.says(0, &["set"])));
    let rest = without(&subject, |_, piece| {
        matches!(
            &*piece.words,
            "period"
                | "set"
                | "use"
                | "change"
                | "switch"
                | "make"
                | "dashboard"
                | "reporting"
                | "default"
                | "to"
                | "as"
                | "the"
        )
    });
    let is_only_about_dates = own.is_some() && !subject.has(Cue::It);
    // Of a chart over time, "compare with last year" asks for a second line.
    let focus = drafter.focus.as_ref().and_then(|id| drafter.draft.dashboard.widget(id));
    let is_on_a_trend = focus.is_some_and(|it| matches!(it.query.dimensions.first(), Some(Dimension::Period { .. })));
    let (span, named) = if taken(&rest, &ALL).is_some_and(|rest| is_bare(drafter, &rest))
        && (is_named || is_only_about_dates)
    {
        (Span::All, None)
    } else if is_bare(drafter, &rest)
        && against.is_some()
        && is_only_about_dates
        && (against == Some(Against::Previous) || !is_on_a_trend)
    {
        (own?.span, None)
    } else {
        let topic = Topic::of(&rest, drafter, glossaries)
            .ok()
            .filter(|it| is_named && it.measures.is_empty() && it.columns.is_empty() && it.strange.is_empty())?;
        let [condition] = &topic.conditions[..] else { return None };
        let clause = condition.clause()?;
        let day = |bound: &std::ops::Bound<Value>| {
            if let std::ops::Bound::Included(key) = bound { key.as_date() } else { None }
        };
        let span = match (topic.rolling.first(), &clause.field, &clause.test) {
            (Some(rolling), ..) => rolling.span,
            (None, Dimension::Period { grain, calendar, .. }, Test::OneOf(keys)) => {
                Span::Days { first: keys.first()?.as_date(), last: Some(calendar.end(*grain, keys.last()?.as_date()?)) }
            }
            (None, Dimension::Period { grain: Grain::Day, .. }, Test::Range { from, to }) => {
                Span::Days { first: day(from), last: day(to) }
            }
            _ => return Some(Err("A period is one stretch of days. Name its year too".to_owned())),
        };
        (span, Some((topic.dataset, topic.dataset.column(clause.field.column())?)))
    };
    let Some((dataset, time)) = dated(drafter).or(named) else {
        return Some(Err("A period needs a column of dates. Add a chart of data that has one".to_owned()));
    };
    let span = if span == Span::All && against.is_some() { Span::Latest { grain: Grain::Year } } else { span };
    let period = Period { span, against: against.or(own.map(|own| own.against)).unwrap_or_default() };
    let timeline = Timeline::of(time, drafter.today, drafter.draft.dashboard.model.calendar())?;
    if let Some(stretch) = timeline.stretch(span) {
        let earlier = timeline.earlier(period).map_or_else(
            || "The data does not cover the days to compare it with".to_owned(),
            |it| format!("It is compared with {}", it.label),
        );
        drafter.assume([format!("The period is now {}, by {}. {earlier}.", stretch.label, time.name)]);
    }
    drafter.assume((span == Span::All).then(|| "The dashboard now covers all dates.".to_owned()));
    drafter.drop_targets_unless(span);
    drafter.set_period(dataset, time, period);
    Some(Ok(()))
}

/// The column that the period is on, or would be.
fn dated<'a>(drafter: &Drafter<'a>) -> Option<(&'a Dataset, &'a Column)> {
    let dashboard = &drafter.draft.dashboard;
    let (dataset, name) = match dashboard.period_filter() {
        Some(filter) => (drafter.dataset(&filter.dataset)?, Some(&filter.column)),
        None => (drafter.dataset(&dashboard.widgets.first()?.query.dataset)?, None),
    };
    let time = name.map_or_else(|| columns::main_time(dataset), |name| dataset.column(name));
    Some((dataset, time.filter(|time| time.data_type.is_date())?))
}
