//! A value that is counted too often, date after date or row after row, or too seldom.

use chalkline_spec::meaning::Nature;
use chalkline_spec::wording::number;
use chalkline_spec::{Aggregate, Calculation, Column, Dimension, Fault, Query, RowValue, Value};

use super::{Flaw, Subject};
use crate::PortError;

const ROUNDING: f64 = 1e-9;
const MOST_POINTS: u32 = 2000;
/// So many rises in a row, from next to nothing, are no chance.
const LEAST_RISES: usize = 12;

pub(super) async fn flaw(
    subject: &Subject<'_>,
    part: &Calculation,
    function: Aggregate,
    column: &Column,
) -> Result<Option<Flaw>, PortError> {
    let name = column.name.clone();
    let is_plain = !matches!(part.row_value(), Some(RowValue::Once { .. } | RowValue::EveryRow(_)));
    let is_total = function == Aggregate::Sum && subject.shows(part);
    let told = |figures: [f64; 2]| figures.map(|figure| column.format.full(figure));
    let is_price = column.meaning.every_row.as_ref().is_some_and(|every_row| every_row.fact);
    Ok(match column.meaning.nature() {
        _ if is_price && is_plain && is_total => {
            subject.would_differ(part, column.summary(function), ROUNDING).await?.map(told).map(|[once, each]| {
                let why = format!(
                    "it counts each {name} once, which gives {once}. Once for each row of {} gives {each}",
                    subject.dataset.name
                );
                (Fault::PriceCountedOnce(name), why)
            })
        }
        Some(Nature::Parent { key })
            if is_plain && subject.dataset.look_up(&name).is_none() && !is_a_base(subject, part, key) =>
        {
            subject.would_differ(part, column.summary(function), ROUNDING).await?.map(told).map(|[each, once]| {
                let why = format!(
                    "{name} is repeated on each row of its {key}, which gives {each}. Once for each gives {once}"
                );
                (Fault::RepeatedAmount { column: name, key: key.clone() }, why)
            })
        }
        Some(Nature::Level { time, .. }) if is_total => {
            let most = subject.most_different(part, time).await?;
            let why = format!("{name} is a level at each {time}, and is added up over {} of them", number(most));
            (most > 1).then(|| (Fault::SummedBalance { column: name, time: time.clone() }, why))
        }
        Some(Nature::RunningTotal { time, members, .. }) if is_total => {
            subject.would_differ(part, column.total(), ROUNDING).await?.map(told).map(|[sum, last]| {
                let why = format!(
                    "{name} is a running total, and adding up its rows gives {sum} where its last values give {last}"
                );
                (Fault::SummedRunningTotal { column: name, time: time.clone(), members: members.clone() }, why)
            })
        }
        Some(Nature::RunningTotal { time, members, .. })
            if is_averaged_over(subject, part, function, time) && column.meaning.rival.is_none() =>
        {
            let most = subject.most_different(part, time).await?;
            let why = format!("{name} is a running total, so its average over {} dates means nothing", number(most));
            let fault = Fault::SummedRunningTotal { column: name, time: time.clone(), members: members.clone() };
            (most > 1).then_some((fault, why))
        }
        Some(Nature::Flow) if is_total && !column.meaning.is_chosen() && subject.may_suspect() => {
            only_rises(subject, part, column).await?
        }
        _ => None,
    })
}

/// An average in each period still follows the curve, so it is let pass.
fn is_averaged_over(subject: &Subject<'_>, part: &Calculation, function: Aggregate, time: &str) -> bool {
    function == Aggregate::Mean
        && subject.shows(part)
        && subject.widget.query.dimensions.iter().all(|by| !subject.is_on(by, time))
}

/// Beds that are there every night are rightly counted every night, beneath the beds that were taken.
fn is_a_base(subject: &Subject<'_>, part: &Calculation, key: &String) -> bool {
    let dataset = subject.dataset;
    let is_member = dataset.meaning.series.as_ref().is_some_and(|series| series.members.contains(key));
    let is_usual = || {
        subject
            .widget
            .query
            .measures
            .iter()
            .any(|measure| measure.summary().is_none() && measure.subject(dataset).is_some())
    };
    !subject.shows(part) && (is_member || is_usual())
}

/// These very rows may be a running total though the column as a whole is none, as in one indicator of a long table.
async fn only_rises(subject: &Subject<'_>, part: &Calculation, column: &Column) -> Result<Option<Flaw>, PortError> {
    let Some(series) =
        subject.dataset.meaning.series.as_ref().filter(|_| subject.dataset.look_up(&column.name).is_none())
    else {
        return Ok(None);
    };
    let by = series.members.iter().chain([&series.time]).map(Dimension::of).collect();
    let query = subject.query(part, by, [Calculation::of(Aggregate::Sum, &column.name)]);
    let rows = subject.inspector.query(&Query { limit: Some(MOST_POINTS), ..query }).await?.rows;
    let mut rises = 0;
    for member in rows.chunk_by(|a, b| a[..series.members.len()] == b[..series.members.len()]) {
        let values: Vec<f64> = member.iter().filter_map(|row| row.last().and_then(Value::as_f64)).collect();
        let [first, .., last] = values[..] else { continue };
        if !values.is_sorted() || first * (values.len() - 1) as f64 > 2.0 * (last - first) {
            return Ok(None);
        }
        // Equal steps are a plan or a count, and no tally of what happened.
        let is_counter = values.windows(3).all(|run| run[2] - run[1] == run[1] - run[0]);
        rises += values.windows(2).filter(|pair| pair[1] > pair[0] && !is_counter).count();
    }
    if rises < LEAST_RISES || subject.most_different(part, &series.time).await? < 2 {
        return Ok(None);
    }
    let why = format!(
        "in these rows {} starts from next to nothing and never falls, in {rises} steps, so it is a running total",
        column.name
    );
    Ok(Some((
        Fault::SummedRunningTotal {
            column: column.name.clone(),
            time: series.time.clone(),
            members: series.members.clone(),
        },
        why,
    )))
}
