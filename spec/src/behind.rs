//! Which rows a figure is made of, so that they add up to it.

use std::ops::Bound;

use chrono::NaiveDate;

use crate::{
    Among, Calculation, Clause, Condition, DatePart, Dimension, Figure, Having, Measure, NumberFormat, Query,
    QueryColumn, RowValue, Table, Test, Threshold, Transform, Value, Widget, wording,
};

impl Query {
    /// Counts the rows behind its first `shown` measures: those of one mark or, with no `mark`, of all that it keeps.
    /// `in_view` picks out the groups that a limit leaves.
    pub fn rows_behind(&self, mark: &[Clause], shown: usize, in_view: Option<Condition>) -> Self {
        let measures = &self.measures[..shown.min(self.measures.len())];
        // A mark is of a group that was kept, unless it is Other, or lacks a key.
        let is_one_group = self.dimensions.iter().all(|by| mark.iter().any(|it| it.field == *by && key(it).is_some()));
        let mut rows = if is_one_group { self.asking(vec![], vec![]) } else { self.asking_of_kept(vec![], vec![]) };
        rows.measures.push(Measure::row_count());
        let mut mark: Vec<Condition> = mark.iter().cloned().map(Into::into).collect();
        mark.extend(in_view.filter(|_| !is_one_group));
        let narrows_choice = !rows.among.is_empty();
        if let [only] = measures {
            rows.take_in_earlier_periods(self, only, &mut mark);
            rows.among.extend(counted_groups(self, only));
        }
        if !narrows_choice {
            rows.filters.extend(mark);
            if let [Measure { calculation: Calculation::Rows { only } | Calculation::Aggregate { only, .. }, .. }] =
                measures
            {
                rows.filters.extend(only.iter().cloned());
            }
        } else {
            // As a filter, the mark would also narrow the rows on which the groups are chosen.
            rows.among.extend((!mark.is_empty()).then(|| having_rows(&self.dimensions, &mark)));
        }
        rows
    }

    /// A running total, a total to date or a moving figure is of the rows of its period and of some before it.
    fn take_in_earlier_periods(&mut self, whole: &Self, measure: &Measure, mark: &mut [Condition]) -> Option<()> {
        let along = whole.dimensions.first()?;
        let place = mark.iter().position(|condition| condition.clause().is_some_and(|it| it.field == *along))?;
        let own = key(mark[place].clause()?)?.clone();
        let range = |from, to| Condition::from(Clause { field: along.clone(), test: Test::Range { from, to } });
        if measure.transform? == Transform::RunningTotal {
            mark[place] = range(Bound::Unbounded, Bound::Included(own));
            return Some(());
        }
        let first = first_period(measure.transform?, along, own.as_date()?).filter(|_| self.among.is_empty())?;
        let picks_days = |condition: &mut Condition| {
            let part = condition.clause().map(|clause| &clause.field);
            condition.is_on(along.column())
                && !matches!(part, Some(Dimension::Part { part: DatePart::Weekday | DatePart::Hour, .. }))
        };
        let lifted: Vec<Condition> = self.filters.extract_if(.., picks_days).collect();
        let first = Bound::Included(Value::Date(first));
        mark[place] = if lifted.is_empty() {
            range(first, Bound::Included(own))
        } else {
            let shown = Condition::All([vec![mark[place].clone()], lifted].concat());
            Condition::Any(vec![range(first, Bound::Excluded(own)), shown])
        };
        Some(())
    }
}

impl Widget {
    /// What picks out the rows of the groups in its result.
    pub fn in_view(&self, table: &Table) -> Condition {
        let keys = self.query.dimensions.len();
        if let ([only], false) =
            (&self.query.dimensions[..], table.rows.iter().any(|row| matches!(row[0], Value::Other(_))))
        {
            return Clause::one_of(only.clone(), table.rows.iter().map(|row| row[0].clone()).collect()).into();
        }
        let group = |row: &Vec<Value>| {
            let keys: Vec<(usize, Value)> = row[..keys].iter().cloned().enumerate().collect();
            Condition::All(self.behind(&keys, table).into_iter().map(Into::into).collect())
        };
        Condition::Any(table.rows.iter().map(group).collect())
    }

    /// What its measures work out in each row before they summarise it, such as a price times a quantity.
    pub fn row_workings(&self) -> Vec<QueryColumn> {
        let parts = self.query.measures.iter().flat_map(|measure| measure.calculation.parts());
        let mut workings: Vec<QueryColumn> = Vec::new();
        for value in parts.filter_map(Calculation::row_value).map(RowValue::in_each_row) {
            let words = value.describe();
            let name =
                wording::capitalised(words.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(&words));
            let is_plain = matches!(value, RowValue::Column(_) | RowValue::OrZero(_) | RowValue::Pair(..));
            if !is_plain && workings.iter().all(|other| other.name != name) {
                workings.push(QueryColumn { name, value: value.clone() });
            }
        }
        workings
    }
}

/// The one key that it lets through.
fn key(clause: &Clause) -> Option<&Value> {
    clause.test.listed().filter(|keys| keys.len() == 1)?.first()
}

fn first_period(transform: Transform, along: &Dimension, own: NaiveDate) -> Option<NaiveDate> {
    let &Dimension::Period { grain, calendar, .. } = along else { return None };
    match transform {
        Transform::ToDate { grain: outer } => Some(calendar.start(outer, own)),
        Transform::Moving { periods, .. } => {
            (1..periods).try_fold(own, |start, _| Some(calendar.start(grain, start.pred_opt()?)))
        }
        _ => None,
    }
}

/// The finer groups that a figure such as "customers who spent over 10,000" takes in.
fn counted_groups(whole: &Query, measure: &Measure) -> Option<Among> {
    let Calculation::Across { each, of, keep, only, .. } = &measure.calculation else { return None };
    let filled = |by: &Dimension| Clause::between(by.clone(), None, None).into();
    let conditions: Vec<Condition> = only.iter().cloned().chain(each.iter().map(filled)).collect();
    let dimensions = [whole.dimensions.clone(), each.clone()].concat();
    let mut among = having_rows(&dimensions, &conditions);
    let figure = only.iter().fold((**of).clone(), Calculation::only_where);
    among.measures.push(Measure::new(&measure.name, figure, NumberFormat::Plain));
    let test =
        |cutoff: &crate::Cutoff| Having { of: Figure::Shown(1), is: cutoff.is, than: Threshold::Number(cutoff.than) };
    among.having.extend(keep.iter().map(test));
    (!keep.is_empty()).then_some(among)
}

/// The groups that have a row which passes all the conditions.
fn having_rows(dimensions: &[Dimension], conditions: &[Condition]) -> Among {
    let rows = Measure { calculation: Calculation::Rows { only: conditions.to_vec() }, ..Measure::row_count() };
    let some = Having { of: Figure::Shown(0), is: crate::Relation::Greater, than: Threshold::Number(0.0) };
    Among { dimensions: dimensions.to_vec(), measures: vec![rows], having: vec![some], top: None }
}
