//! One walk through a query, for whatever must change wherever in it it stands.

use std::mem::take;

use chrono::{NaiveDate, TimeDelta};

use crate::{Calculation, Calendar, Condition, Dimension, Query, RowValue};

pub(crate) enum Visit<'a> {
    /// With the name of its dataset, unless that is the query's own.
    Column(&'a mut String, Option<&'a str>),
    Dataset(&'a mut String),
    /// That of a grouping. A filter keeps the calendar that its dates were picked in.
    Calendar(&'a mut Calendar),
    Today(&'a mut RowValue),
    /// A dataset in which the query's own rows are looked for, and which of its rows count.
    Match(&'a str, &'a mut Vec<Condition>),
}

type Visitor<'v> = dyn FnMut(Visit<'_>) + 'v;

impl Query {
    /// It leaves out `within`, whose datasets go by their ids.
    pub(crate) fn visit(&mut self, visitor: &mut Visitor) {
        self.columns.iter_mut().for_each(|column| column.value.visit(None, visitor));
        let deciding = self.among.iter_mut().flat_map(|among| &mut among.dimensions);
        self.dimensions
            .iter_mut()
            .chain(deciding)
            .chain(self.also_by.iter_mut().flatten())
            .for_each(|by| by.visit(None, visitor));
        self.filters.iter_mut().for_each(|condition| condition.visit(None, visitor));
        self.rolling.iter_mut().for_each(|rolling| rolling.clause.field.visit(None, visitor));
        self.every_measure_mut().for_each(|measure| measure.calculation.visit(None, visitor));
        for (mut dataset, pairs) in take(&mut self.counterparts) {
            let pairs = pairs.into_iter().map(|(mut own, mut other)| {
                visitor(Visit::Column(&mut own, None));
                visitor(Visit::Column(&mut other, Some(&dataset)));
                (own, other)
            });
            let pairs = pairs.collect();
            visitor(Visit::Dataset(&mut dataset));
            self.counterparts.insert(dataset, pairs);
        }
    }

    /// Writes the date in the place of each value that counts from today.
    pub fn pin_to(&mut self, today: NaiveDate) {
        self.visit(&mut |visit| {
            if let Visit::Today(value) = visit
                && let RowValue::Today(days) = *value
            {
                *value = RowValue::Date(today + TimeDelta::days(days.into()));
            }
        });
    }

    /// The names of the datasets that it works figures out on, or looks for matches in.
    pub fn other_datasets(&self) -> Vec<String> {
        let mut names = Vec::new();
        Self { counterparts: Default::default(), ..self.clone() }.visit(&mut |visit| {
            if let Visit::Dataset(name) = visit {
                names.push(name.clone());
            }
        });
        names
    }
}

impl Dimension {
    fn visit(&mut self, dataset: Option<&str>, visitor: &mut Visitor) {
        visitor(Visit::Column(self.column_mut(), dataset));
        if let Self::Period { calendar, .. } = self {
            visitor(Visit::Calendar(calendar));
        }
    }
}

impl Condition {
    /// Visits the name of each column of its own dataset.
    pub fn change_columns(&mut self, change: &mut dyn FnMut(&mut String)) {
        self.visit(None, &mut |visit| {
            if let Visit::Column(name, None) = visit {
                change(name);
            }
        });
    }

    pub(crate) fn visit(&mut self, at: Option<&str>, visitor: &mut Visitor) {
        match self {
            Self::Any(parts) | Self::All(parts) => parts.iter_mut().for_each(|part| part.visit(at, visitor)),
            Self::Not(inner) => inner.visit(at, visitor),
            Self::Compare { left, right, .. } => [left, right].into_iter().for_each(|side| side.visit(at, visitor)),
            Self::HasRows { dataset, filters } => {
                filters.iter_mut().for_each(|filter| filter.visit(Some(dataset), visitor));
                if at.is_none() {
                    visitor(Visit::Match(dataset, filters));
                }
                visitor(Visit::Dataset(dataset));
            }
            Self::Clause(clause) => visitor(Visit::Column(clause.field.column_mut(), at)),
        }
    }
}

impl Calculation {
    fn visit(&mut self, at: Option<&str>, visitor: &mut Visitor) {
        let only = match self {
            Self::Number { .. } => return,
            Self::Rows { only } => only,
            Self::Aggregate { of, only, .. } => {
                of.visit(at, visitor);
                only
            }
            Self::Last { of, by, only } => {
                of.visit(at, visitor);
                visitor(Visit::Column(by, at));
                only
            }
            Self::Across { each, of, only, .. } => {
                each.iter_mut().for_each(|by| by.visit(at, visitor));
                of.visit(at, visitor);
                only
            }
            Self::Overall { of, within, ignoring } => {
                within.iter_mut().chain(ignoring).for_each(|name| visitor(Visit::Column(name, at)));
                return of.visit(at, visitor);
            }
            Self::Elsewhere { dataset, calculation } => {
                calculation.visit(Some(dataset), visitor);
                return visitor(Visit::Dataset(dataset));
            }
            Self::Formula { .. } | Self::If { .. } => {
                return self.operands_mut().into_iter().for_each(|side| side.visit(at, visitor));
            }
        };
        only.iter_mut().for_each(|condition| condition.visit(at, visitor));
    }
}

impl RowValue {
    fn visit(&mut self, at: Option<&str>, visitor: &mut Visitor) {
        match self {
            Self::Number(_) | Self::Text(_) | Self::Date(_) => {}
            Self::Today(_) => visitor(Visit::Today(self)),
            Self::Column(name) | Self::OrZero(name) => visitor(Visit::Column(name, at)),
            Self::Converted { column, by, .. } => {
                [column, by].into_iter().for_each(|it| visitor(Visit::Column(it, at)))
            }
            Self::Formula { left, right, .. }
            | Self::Between { from: left, to: right, .. }
            | Self::Pair(left, right) => [left, right].into_iter().for_each(|side| side.visit(at, visitor)),
            Self::Start { of, calendar, .. } => {
                of.visit(at, visitor);
                visitor(Visit::Calendar(calendar));
            }
            Self::Per { each, of } => {
                each.iter_mut().for_each(|name| visitor(Visit::Column(name, at)));
                // No selection narrows it.
                of.visit(at, &mut |visit| {
                    if !matches!(visit, Visit::Match(..)) {
                        visitor(visit);
                    }
                });
            }
            Self::Cases { cases, otherwise } => {
                for case in cases {
                    case.when.visit(at, visitor);
                    case.then.visit(at, visitor);
                }
                otherwise.iter_mut().for_each(|rest| rest.visit(at, visitor));
            }
            Self::Once { of, keys, .. } => {
                of.visit(at, visitor);
                keys.iter_mut().for_each(|key| visitor(Visit::Column(key, at)));
            }
            Self::EveryRow(of) => of.visit(at, visitor),
        }
    }
}
