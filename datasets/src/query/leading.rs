//! Makes rows of only those groups that could be among a result's first. Of a million, a chart shows a few.

use std::cmp::Ordering;

use chalkline_spec::{Query, Sort, Transform, Value};

use super::arrange::compare_figures;
use super::overalls::Overalls;
use super::ranking::{self, Rows};
use super::resolve::{ResolvedMeasure, ResolvedQuery};
use super::scan::{Grouping, Step};
use super::summary::{Summarised, Summariser};
use crate::QueryError;
use crate::fetching::KEYS_AT_ONCE;

/// The column that decides a result's order before any other, and how many rows are wanted.
#[derive(Clone, Copy)]
pub struct Lead {
    pub column: usize,
    pub is_descending: bool,
    pub wanted: usize,
}

impl Lead {
    /// Nothing, if the first rows of several sets are wanted.
    pub fn of(query: &Query) -> Option<Self> {
        let keys = query.dimensions.len();
        let by_sort = match query.sort {
            Sort::KeysAscending | Sort::KeysDescending => (0, query.sort == Sort::KeysDescending),
            Sort::Largest | Sort::Smallest => (keys, query.sort == Sort::Largest),
        };
        let ((column, is_descending), wanted) = match query.top {
            Some(top) => top.within.iter().next().is_none().then_some(((keys, !top.lowest), top.keep))?,
            None => (ranking::order(query).first().copied().unwrap_or(by_sort), query.limit.unwrap_or(u32::MAX)),
        };
        Some(Self { column, is_descending, wanted: wanted as usize })
    }

    /// Blanks come last either way.
    fn compare(self, keys: usize, a: &Value, b: &Value) -> Ordering {
        let order = if self.column < keys { a.cmp(b) } else { compare_figures(a, b) };
        a.is_null().cmp(&b.is_null()).then(if self.is_descending { order.reverse() } else { order })
    }
}

/// Whether each group's figures need no other group, and no gap is to be filled.
pub fn suits(query: &Query, ResolvedQuery { scans, overalls, measures }: &ResolvedQuery) -> bool {
    let ([scan], false) = (&scans[..], query.dimensions.is_empty()) else { return false };
    let has_gaps = matches!(scan.keys[0].step, Step::Period(..) | Step::Bins(_))
        && matches!(query.sort, Sort::KeysAscending | Sort::KeysDescending);
    !has_gaps
        && overalls.iter().all(|overall| overall.keys.is_empty())
        && measures.iter().all(|measure| matches!(measure.transform, None | Some(Transform::ShareOfTotal)))
}

/// The rows that pass `keeps` and, under a `lead`, are among the first or tie with the last of them, in no order.
/// With them comes the number that pass in all.
pub fn rows(
    summariser: Summariser,
    (resolved, measures): (&ResolvedQuery, &[ResolvedMeasure]),
    groupings: &[Grouping],
    keeps: impl Fn(&[Value]) -> bool,
    lead: Option<Lead>,
) -> Result<(Rows, u64), QueryError> {
    let (scan, keys) = (&resolved.scans[0], groupings.len());
    let overalls = Overalls::of(summariser, resolved, groupings)?;
    let working = summariser.shared.for_part();
    let mut groups =
        Summariser { shared: &working, ..summariser }.summarise(scan, &Vec::from_iter(&scan.filters), groupings)?;
    let (mut summaries, mut row) = ([Vec::new()], vec![Value::Null; keys + measures.len()]);
    let mut write_figures = |groups: &Summarised, group: usize, row: &mut [Value]| {
        groups.write_summaries(group, &mut summaries[0]);
        for (slot, measure) in row[keys..].iter_mut().zip(measures) {
            let figure = overalls.plain(measure, &[], &summaries);
            *slot = if measure.transform.is_some() { overalls.share(measure, &[], &figure) } else { figure };
        }
    };
    let by_figure = lead.filter(|lead| lead.column >= keys);
    // Other goes last whatever its figure.
    let lead = lead.filter(|lead| lead.wanted < groups.len() && groupings.iter().all(|by| by.fold.is_none()));
    let (mut shortlist, mut passing) = (Shortlist { lead, by_figure, keys, groups: Vec::new(), bar: None, room: 0 }, 0);
    for group in 0..groups.len() {
        write_figures(&groups, group, &mut row);
        if keeps(&row) {
            passing += 1;
            shortlist
                .offer(group, |column| if column < keys { groups.key(group, column) } else { row[column].clone() });
        }
    }
    shortlist.cut();
    summariser.hold_rows(shortlist.groups.len(), row.len())?;
    // Rows that are made in about their order lie side by side, and are far quicker to sort, write and free.
    let place = |(own, group): (Value, usize)| {
        let figure = by_figure.zip(own.as_f64()).map(|(lead, own)| if lead.is_descending { -own } else { own });
        (figure.unwrap_or(f64::INFINITY), group)
    };
    let mut placed: Vec<(f64, usize)> = shortlist.groups.into_iter().map(place).collect();
    placed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut rows = Rows::with_capacity(placed.len());
    for some in placed.chunks(KEYS_AT_ONCE) {
        if let Summarised::Many(many) = &groups {
            many.fetch(some.iter().map(|(_, group)| *group));
        }
        for &(_, group) in some {
            let mut row = vec![Value::Null; keys + measures.len()];
            write_figures(&groups, group, &mut row);
            (0..keys).for_each(|place| row[place] = groups.take_key(group, place));
            rows.push(row);
        }
    }
    Ok((rows, passing))
}

struct Shortlist {
    /// Nothing, if all are kept.
    lead: Option<Lead>,
    by_figure: Option<Lead>,
    keys: usize,
    /// Each with its value in the leading column, where that is needed.
    groups: Vec<(Value, usize)>,
    /// What the last that is wanted had at the latest cut.
    bar: Option<Value>,
    /// It is cut again at this length.
    room: usize,
}

impl Shortlist {
    fn offer(&mut self, group: usize, cell: impl Fn(usize) -> Value) {
        let Some(lead) = self.lead else {
            return self.groups.push((self.by_figure.map_or(Value::Null, |lead| cell(lead.column)), group));
        };
        let own = cell(lead.column);
        if self.bar.as_ref().is_none_or(|bar| lead.compare(self.keys, &own, bar).is_le()) {
            self.groups.push((own, group));
        }
        if self.groups.len() > self.room {
            self.cut();
        }
    }

    fn cut(&mut self) {
        let Some(lead) = self.lead else { return };
        let (keys, last) = (self.keys, lead.wanted.saturating_sub(1));
        if last < self.groups.len() {
            let bar = self.groups.select_nth_unstable_by(last, |a, b| lead.compare(keys, &a.0, &b.0)).1.0.clone();
            self.groups.retain(|(own, _)| lead.compare(keys, own, &bar).is_le());
            self.bar = Some(bar);
        }
        self.room = 2 * self.groups.len().max(lead.wanted);
    }
}
