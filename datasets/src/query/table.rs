//! Makes the result from the groups' summaries: folds, fills gaps, transforms, keeps, sorts and limits.

use std::collections::{BTreeSet, HashMap, HashSet};

use chalkline_spec::{Dimension, Lag, Query, Sort, Table, Transform, Value};
use chrono::NaiveDate;

use super::earlier::{self, Earlier};
use super::figure::{self, alone};
use super::leading::{self, Lead};
use super::overalls::Overalls;
use super::ranking::{self, Contest, Rows};
use super::resolve::{ResolvedMeasure, ResolvedQuery};
use super::scan::{Grouping, Step};
use super::summary::{self, Groups, Summariser};
use super::trailing::{self, Trailing};
use super::{arrange, load};
use crate::partial::Dates;
use crate::{QueryError, partial};

pub fn table(summariser: Summariser, query: &Query, resolved: &ResolvedQuery) -> Result<Table, QueryError> {
    let (scans, keys) = (&resolved.scans, query.dimensions.len());
    let mut dates = Vec::new();
    for scan in scans {
        let periods = scan.keys[..keys].first().filter(|key| matches!(key.step, Step::Period(..)));
        dates.push(periods.map(|key| load::dates(summariser.shared, scan, key.input)).transpose()?.flatten());
    }
    let groupings = folded(summariser, query, resolved)?;
    let (mut rows, mut passing, mut with_rows) = (Rows::new(), None, None::<HashSet<Vec<Value>>>);
    if leading::suits(query, resolved) {
        let (keeps, count) = (|row: &[Value]| ranking::passes(row, query), passing.insert(0));
        (rows, *count) = leading::rows(summariser, (resolved, &resolved.measures), &groupings, keeps, Lead::of(query))?;
    } else {
        let mut groups = summariser.groups(scans, &groupings)?;
        // A key that went into Other is not a gap.
        let is_whole = groupings.first().is_some_and(|first| first.fold.is_none());
        let is_dated = matches!(query.dimensions.first(), Some(Dimension::Period { .. }));
        with_rows = is_dated.then(|| groups.keys().cloned().collect());
        if is_whole && matches!(query.sort, Sort::KeysAscending | Sort::KeysDescending) {
            arrange::fill_gaps(&mut groups, &scans[0].keys, &summary::of_nothing(scans));
        }
        rows.extend(Figures { summariser, resolved, groupings: &groupings, dates: &dates }.of(groups)?);
    }

    ranking::keep(&mut rows, query);
    arrange::sort(&mut rows, keys, query.sort);
    arrange::order(&mut rows, keys, &ranking::order(query));
    let groups = passing.filter(|_| query.top.is_none()).unwrap_or(rows.len() as u64);
    rows.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
    rows.iter_mut().for_each(|row| row.truncate(keys + query.measures.len()));
    let is_filled = |place: &usize| with_rows.as_ref().is_some_and(|found| !found.contains(&rows[*place][..keys]));
    let filled = (0..rows.len()).filter(is_filled).collect();
    arrange::name_bins(&mut rows, &scans[0].keys);
    Ok(Table {
        partial: partial::periods(query, dates.iter().flatten(), &rows),
        rows,
        groups,
        filled,
        ..Table::default()
    })
}

fn folded(summariser: Summariser, query: &Query, resolved: &ResolvedQuery) -> Result<Vec<Grouping>, QueryError> {
    let mut groupings: Vec<_> = (0..query.dimensions.len()).map(Grouping::whole).collect();
    for fold in &query.folds {
        let (first, by) = (&resolved.measures[0], [Grouping::whole(fold.dimension)]);
        let sort = if query.sort == Sort::Smallest { Sort::Smallest } else { Sort::Largest };
        let summariser = Summariser { shared: &summariser.shared.for_part(), ..summariser };
        let (mut ranked, count) = if leading::suits(query, resolved) {
            let lead = Lead { column: 1, is_descending: sort == Sort::Largest, wanted: fold.keep as usize };
            leading::rows(summariser, (resolved, &resolved.measures[..1]), &by, |_| true, Some(lead))?
        } else {
            let overalls = Overalls::of(summariser, resolved, &by)?;
            let ranking = |(keys, summaries): (Vec<Value>, Vec<Vec<Value>>)| {
                let figure = overalls.plain(first, &keys, &summaries);
                let is_share = first.transform == Some(Transform::ShareOfTotal);
                let figure = if is_share { overalls.share(first, &keys, &figure) } else { figure };
                [keys, vec![figure]].concat()
            };
            let groups = summariser.groups(&resolved.scans, &by)?;
            let count = groups.len() as u64;
            (groups.into_iter().map(ranking).collect(), count)
        };
        arrange::sort(&mut ranked, 1, sort);
        let folded = count.saturating_sub(fold.keep.into());
        if folded >= 2 {
            let kept = ranked.into_iter().take(fold.keep as usize).filter_map(|row| row.into_iter().next());
            groupings[fold.dimension].fold = Some((kept.collect(), folded));
        }
    }
    Ok(groupings)
}

/// Works out each measure for each group, and fetches whatever else its transform needs.
struct Figures<'a> {
    summariser: Summariser<'a>,
    resolved: &'a ResolvedQuery<'a>,
    groupings: &'a [Grouping],
    /// Of each scan.
    dates: &'a [Option<Dates>],
}

impl Figures<'_> {
    fn of(&self, mut groups: Groups) -> Result<Rows, QueryError> {
        let (ResolvedQuery { scans, measures, .. }, keys) = (self.resolved, self.groupings.len());
        let has = |test: fn(Transform) -> bool| measures.iter().filter_map(|measure| measure.transform).any(test);
        let starts = groups.keys().filter_map(|keys| keys.first()?.as_date());
        let periods: BTreeSet<NaiveDate> = if has(Transform::looks_back) { starts.collect() } else { BTreeSet::new() };
        let earlier = self.earlier(&periods, &mut groups)?;
        let so_far =
            if has(|it| it == Transform::RunningTotal) { figure::accumulated(&groups) } else { Groups::default() };
        let mut histories: HashMap<BTreeSet<usize>, Groups> = HashMap::new();
        let overalls = Overalls::of(self.summariser, self.resolved, self.groupings)?;

        let line = |(mut row, summaries): (Vec<Value>, Vec<Vec<Value>>)| {
            row.reserve_exact(measures.len());
            measures.iter().for_each(|measure| row.push(overalls.plain(measure, &row[..keys], &summaries)));
            row
        };
        let mut rows: Rows = groups.into_iter().map(line).collect();
        for (column, measure) in (keys..).zip(measures) {
            let each = |figure: &dyn Fn(&[Value], &Value) -> Value| -> Vec<Value> {
                rows.iter().map(|row| figure(&row[..keys], &row[column])).collect()
            };
            let Some(transform) = measure.transform else { continue };
            let contest = Contest { keys, column, within: transform.within().unwrap_or_default() };
            let figures = match transform {
                Transform::ShareOfTotal | Transform::ShareWithin { .. } => {
                    each(&|keys, own| overalls.share(measure, keys, own))
                }
                Transform::RunningTotal => {
                    each(&|keys, _| so_far.get(keys).map_or(Value::Null, |so_far| alone(&measure.term, so_far)))
                }
                Transform::Change { against, relative } => each(&|keys, own| {
                    let scans = earlier.iter().filter(|(lag, _)| *lag == against).flat_map(|(_, scans)| scans);
                    let before: Vec<Vec<Value>> = scans.map(|earlier| earlier.summaries(keys)).collect();
                    figure::change(own, &alone(&measure.term, &before), relative)
                }),
                Transform::Moving { .. } | Transform::ToDate { .. } => {
                    let read = trailing::read_by(measure);
                    if !histories.contains_key(&read) {
                        histories
                            .insert(read.clone(), trailing::history(self.summariser, scans, self.groupings, &read)?);
                    }
                    let trailing = Trailing::of(measure, (scans, self.dates), &periods, &histories[&read])?;
                    each(&|keys, own| trailing.figure(keys, own.clone()))
                }
                Transform::Rank { lowest, .. } => contest.ranks(&rows, lowest),
                Transform::CumulativeShare { in_key_order, .. } => {
                    contest.cumulative_shares(&rows, in_key_order, |keys| overalls.total(measure, keys))
                }
            };
            rows.iter_mut().zip(figures).for_each(|(row, figure)| row[column] = figure);
        }
        Ok(rows)
    }

    /// For each lag in use, one for each scan. A member that has gone since then gets a group, to show its fall.
    fn earlier(
        &self,
        periods: &BTreeSet<NaiveDate>,
        groups: &mut Groups,
    ) -> Result<Vec<(Lag, Vec<Earlier>)>, QueryError> {
        let (ResolvedQuery { scans, measures, .. }, mut all) = (self.resolved, Vec::new());
        for lag in [Lag::PreviousPeriod, Lag::PreviousYear] {
            let has_lag = |it: &&ResolvedMeasure| matches!(it.transform, Some(Transform::Change { against, .. }) if against == lag);
            if !measures.iter().any(|measure| has_lag(&measure)) {
                continue;
            }
            let each = scans.iter().zip(self.dates.iter().map(Option::as_ref));
            let each = each.map(|scan| earlier::earlier(self.summariser, scan, periods, self.groupings, lag));
            let each: Vec<Earlier> = each.collect::<Result<_, _>>()?;
            if measures.iter().filter(has_lag).any(|measure| measure.counts_absence) {
                for keys in each.iter().flat_map(Earlier::carried_forward) {
                    groups.entry(keys).or_insert_with(|| summary::of_nothing(scans));
                }
            }
            all.push((lag, each));
        }
        Ok(all)
    }
}
