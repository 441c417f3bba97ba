//! What tells rows apart, and how their labels and dates hang together.

use chalkline_spec::meaning::{Known, Series, ShortPeriods};
use chalkline_spec::{DataType, Grain, Role, Value};

use polars::prelude::PlHashSet;

use super::sample::Sample;

const MOST_KEY_COLUMNS: usize = 4;
const MOST_CANDIDATES: usize = 8;
/// In a panel, each member is listed on at least this share of the dates from its first to its last.
const LEAST_DENSITY: f64 = 0.7;
const LATE_BY: usize = 2;
const MOST_PAIRS: usize = 12;

/// The same members, listed date after date.
pub struct Panel {
    pub time: usize,
    pub members: Vec<usize>,
    /// Each member's rows, in order of time.
    pub series: Vec<Vec<usize>>,
}

impl Panel {
    pub fn told(&self, sample: &Sample) -> Series {
        let days = &sample.cells[self.time].numbers;
        let lasts: Vec<f64> = self.series.iter().filter_map(|rows| Some(days[*rows.last()?])).collect();
        let end = lasts.iter().copied().fold(f64::MIN, f64::max);
        let mut dates: Vec<f64> = sample.cells[self.time].filled().collect();
        dates.sort_by(|a, b| b.total_cmp(a));
        dates.dedup();
        // A member that was last listed long ago has gone, and one that was listed lately is only late.
        let lately = dates[dates.len().min(LATE_BY + 1) - 1];
        let is_ragged =
            sample.is_whole() && lasts.iter().any(|last| *last < end) && lasts.iter().all(|last| *last >= lately);
        let name = |position: &usize| sample.name(*position).to_owned();
        Series { time: name(&self.time), members: self.members.iter().map(name).collect(), is_ragged }
    }
    pub fn columns(&self) -> Vec<usize> {
        self.members.iter().copied().chain([self.time]).collect()
    }
}

/// Every choice of `size` of the items, in their order.
fn choices(items: &[usize], size: usize) -> Vec<Vec<usize>> {
    let Some(smaller) = size.checked_sub(1) else { return vec![Vec::new()] };
    let led_by =
        |at: usize| choices(&items[at + 1..], smaller).into_iter().map(move |rest| [&[items[at]], &rest[..]].concat());
    (0..items.len()).flat_map(led_by).collect()
}

/// Whether no more than `allowed` rows repeat an earlier one in these columns.
fn tells_apart(sample: &Sample, by: &[usize], allowed: usize) -> bool {
    let room =
        by.iter().fold(1_u64, |room, position| room.saturating_mul(sample.column(*position).profile.distinct + 1));
    let mut seen = PlHashSet::default();
    room + allowed as u64 >= sample.dataset.rows
        && (0..sample.rows).filter(|row| !seen.insert(sample.code(by, *row))).nth(allowed).is_none()
}

/// Text comes before numbers, which may only be small counts.
fn candidates(sample: &Sample) -> Vec<usize> {
    let mut labels = sample.labels();
    labels.retain(|position| sample.column(*position).profile.distinct * 10 <= sample.dataset.rows * 7);
    labels.sort_by_key(|position| {
        sample.column(*position).data_type.is_number() && sample.column(*position).role == Role::Dimension
    });
    // Of two columns that name the same things, a name stands for its code.
    let is_name = |position: usize| sample.cells[position].texts().any(|(text, _)| text.contains(char::is_lowercase));
    let mut kept: Vec<usize> = Vec::new();
    for label in labels {
        match kept
            .iter_mut()
            .find(|other| sample.distinct(**other) == sample.distinct(label) && sample.decides(**other, label))
        {
            Some(twin) if is_name(label) && !is_name(*twin) => *twin = label,
            Some(_) => {}
            None => kept.push(label),
        }
    }
    kept.truncate(MOST_CANDIDATES);
    kept
}

pub fn key(sample: &Sample) -> Option<Vec<usize>> {
    let is_unique = |position: &usize| sample.column(*position).profile.distinct == sample.dataset.rows;
    let unique = sample.labels().into_iter().chain(sample.times()).filter(is_unique);
    if let Some(only) = unique.min_by_key(|position| sample.column(*position).role != Role::Identifier) {
        return Some(vec![only]);
    }
    let mut parts = sample.labels();
    parts.retain(|position| sample.column(*position).role == Role::Identifier);
    let others: Vec<usize> =
        sample.times().into_iter().take(1).chain(candidates(sample)).filter(|it| !parts.contains(it)).collect();
    parts.extend(others);
    parts.truncate(MOST_CANDIDATES);
    // With enough columns any rows differ, by chance. A key of several leaves few of its combinations unused.
    let is_designed = |by: &Vec<usize>| {
        let room: f64 = by.iter().map(|position| sample.distinct(*position) as f64).product();
        let rows = sample.rows as f64;
        rows * rows / room > 6.0 || by.len() == 2 && sample.column(by[0]).role == Role::Identifier
    };
    (2..=MOST_KEY_COLUMNS)
        .flat_map(|size| choices(&parts, size))
        .filter(is_designed)
        .find(|by| tells_apart(sample, by, 0))
}

pub fn panel(sample: &Sample) -> Option<Panel> {
    let labels = candidates(sample);
    let sets = (0..MOST_KEY_COLUMNS).flat_map(|size| choices(&labels, size)).collect::<Vec<_>>();
    let of_time = |time: usize| {
        let mut dates: Vec<f64> = sample.cells[time].filled().collect();
        dates.sort_by(f64::total_cmp);
        dates.dedup();
        sets.iter().find_map(|members| as_panel(sample, (time, &dates), members))
    };
    sample.times().into_iter().take(2).find_map(of_time)
}

/// `dates` are the different ones of `time`, in order.
fn as_panel(sample: &Sample, (time, dates): (usize, &[f64]), members: &[usize]) -> Option<Panel> {
    let mut panel = Panel { time, members: members.to_vec(), series: Vec::new() };
    if !tells_apart(sample, &panel.columns(), sample.rows / 200) {
        return None;
    }
    let days = &sample.cells[time].numbers;
    panel.series = sample.groups(members);
    (sample.rows * 10 >= panel.series.len() * 18).then_some(())?;
    let mut room = 0;
    for rows in &mut panel.series {
        rows.retain(|row| !days[*row].is_nan());
        rows.sort_by(|a, b| days[*a].total_cmp(&days[*b]));
        let place = |row: &usize| dates.partition_point(|date| *date < days[*row]);
        room += rows.last().zip(rows.first()).map_or(0, |(last, first)| place(last) - place(first) + 1);
    }
    let is_dense = !dates.is_empty() && sample.rows as f64 >= LEAST_DENSITY * room as f64;
    // Invoices may each have a day of their own, and are still no series.
    let lists_things = || {
        let is_thing = |position: usize| {
            sample.column(position).data_type != DataType::Boolean && !sample.column(position).data_type.is_number()
        };
        let is_numbered = |position: usize| {
            sample.column(position).role == Role::Identifier && sample.column(position).data_type == DataType::Text
        };
        let has_cadence = sample.column(time).profile.cadence.is_some_and(|cadence| cadence > Grain::Day)
            || !sample.column(time).data_type.is_date();
        sample.labels().into_iter().any(|label| {
            is_numbered(label) || is_thing(label) && (!has_cadence || sample.distinct(label) * 2 > sample.rows)
        })
    };
    (is_dense && !(members.is_empty() && lists_things())).then_some(panel)
}

/// Things that come up several times, each on dates of its own, in rows that have no number of their own.
pub fn visits(sample: &Sample) -> Option<Series> {
    let time = *sample.times().first()?;
    let labels = candidates(sample);
    let is_numbered =
        sample.labels().into_iter().any(|label| sample.column(label).profile.distinct * 10 > sample.dataset.rows * 9);
    let is_visited = |label: &usize| {
        sample.distinct(*label) * 2 <= sample.rows && tells_apart(sample, &[*label, time], sample.rows / 20)
    };
    let member =
        labels.into_iter().filter(|_| !is_numbered).filter(is_visited).max_by_key(|label| sample.distinct(*label))?;
    Some(Series { time: sample.name(time).to_owned(), members: vec![sample.name(member).to_owned()], is_ragged: true })
}

/// Each label with the nearest coarser one that it decides.
pub fn hierarchies(sample: &Sample) -> Vec<[usize; 2]> {
    let mut labels = sample.labels();
    labels.retain(|position| sample.distinct(*position) * 2 <= sample.rows);
    let parent = |finer: &usize| {
        let is_coarser =
            |other: &usize| sample.distinct(*other) < sample.distinct(*finer) && sample.decides(*finer, *other);
        let is_told = |other: &usize| sample.cells[*other].counts.iter().all(|count| count * 10 < sample.rows * 9);
        Some([
            *finer,
            labels.iter().copied().filter(is_told).filter(is_coarser).max_by_key(|other| sample.distinct(*other))?,
        ])
    };
    labels.iter().filter_map(parent).take(MOST_PAIRS).collect()
}

pub fn spans(sample: &Sample) -> Vec<[usize; 2]> {
    let dates = sample.positions(|column| column.data_type.is_date());
    let is_span = |[start, end]: &[usize; 2]| {
        let lengths =
            sample.cells[*start].numbers.iter().zip(&sample.cells[*end].numbers).map(|(start, end)| end - start);
        let lengths: Vec<f64> = lengths.filter(|length| !length.is_nan()).collect();
        let is_period_start = sample.column(*start).profile.cadence > Some(Grain::Day);
        lengths.len() >= 8
            && !is_period_start
            && lengths.iter().all(|length| *length >= 0.0)
            && lengths.iter().any(|length| *length != lengths[0])
    };
    let dates = &dates[..dates.len().min(MOST_CANDIDATES)];
    dates.iter().flat_map(|start| dates.iter().map(|end| [*start, *end])).filter(is_span).take(MOST_PAIRS).collect()
}

/// A column that holds the length of each row's period, except in a few where it is less.
pub fn short_periods(sample: &Sample, time: usize) -> Option<Known<ShortPeriods>> {
    let cadence = sample.column(time).profile.cadence.filter(|cadence| *cadence > Grain::Day)?;
    let length = |row: usize| {
        let date = sample.cells[time].value(row).as_date()?;
        Some((cadence.end(date) - cadence.start(date)).num_days() as f64 + 1.0)
    };
    sample.quantities().into_iter().find_map(|covered| {
        let shortfalls: Vec<f64> =
            (0..sample.rows).map(|row| length(row).unwrap_or(f64::NAN) - sample.cells[covered].numbers[row]).collect();
        let whole = shortfalls.iter().filter(|shortfall| **shortfall == 0.0).count();
        let short = (0..sample.rows).filter(|row| shortfalls[*row] > 0.0);
        let mut dates: Vec<Value> = short.map(|row| sample.cells[time].value(row).clone()).collect();
        dates.sort();
        dates.dedup();
        let is_coverage =
            whole >= 4 && whole * 10 >= sample.rows * 7 && !shortfalls.iter().any(|shortfall| *shortfall < 0.0);
        let evidence = format!("{} is the length of the {} in the other rows.", sample.name(covered), cadence.noun());
        (is_coverage && !dates.is_empty())
            .then(|| Known::shown(ShortPeriods { time: sample.name(time).to_owned(), dates }, evidence))
    })
}
