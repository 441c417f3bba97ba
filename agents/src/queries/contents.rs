//! Everything that a query is made of, however deeply it is wrapped.

use chalkline_spec::{Calculation, Catalog, Clause, Condition, DatasetId, Dimension, Query, RowValue};

/// With the name of its dataset, unless that is the query's own.
type Placed<'a, T> = (Option<&'a str>, &'a T);

/// Each whole comes before its parts. A worked-out column that nothing uses is left out.
#[derive(Default)]
pub(crate) struct Contents<'a> {
    pub calculations: Vec<Placed<'a, Calculation>>,
    pub conditions: Vec<Placed<'a, Condition>>,
    pub values: Vec<Placed<'a, RowValue>>,
    /// The columns that group or pick rows.
    pub keys: Vec<Placed<'a, str>>,
    /// Those that give values.
    amounts: Vec<Placed<'a, str>>,
}

impl<'a> Contents<'a> {
    pub fn of(query: &'a Query) -> Self {
        let mut all = Self::default();
        let deciding = query.among.iter().flat_map(|among| &among.dimensions);
        all.keys.extend(query.dimensions.iter().chain(deciding).map(|by| (None, by.column())));
        query.filters.iter().for_each(|condition| all.condition(None, condition));
        query.every_measure().for_each(|measure| all.calculation(None, &measure.calculation));
        for own in query.columns.iter().rev() {
            if all.columns().any(|(_, name)| name.to_lowercase() == own.name.to_lowercase()) {
                all.value(None, &own.value);
            }
        }
        all
    }

    /// With repeats.
    pub fn columns(&self) -> impl Iterator<Item = Placed<'a, str>> {
        self.keys.iter().chain(&self.amounts).copied()
    }

    pub fn clauses(&self) -> impl Iterator<Item = Placed<'a, Clause>> {
        self.conditions.iter().filter_map(|(at, condition)| Some((*at, condition.clause()?)))
    }

    fn condition(&mut self, at: Option<&'a str>, condition: &'a Condition) {
        self.conditions.push((at, condition));
        match condition {
            Condition::Any(parts) | Condition::All(parts) => parts.iter().for_each(|part| self.condition(at, part)),
            Condition::Not(inner) => self.condition(at, inner),
            Condition::Compare { left, right, .. } => {
                self.keys.extend(condition.columns().into_iter().map(|name| (at, name)));
                [left, right].into_iter().for_each(|side| self.value(at, side));
            }
            Condition::HasRows { dataset, filters } => filters.iter().for_each(|it| self.condition(Some(dataset), it)),
            Condition::Clause(clause) => self.keys.push((at, clause.field.column())),
        }
    }

    fn calculation(&mut self, at: Option<&'a str>, calculation: &'a Calculation) {
        self.calculations.push((at, calculation));
        let only = match calculation {
            Calculation::Number { .. } => return,
            Calculation::Rows { only } => only,
            Calculation::Aggregate { of, only, .. } => {
                self.value(at, of);
                only
            }
            Calculation::Last { of, by, only } => {
                self.amounts.push((at, by));
                self.value(at, of);
                only
            }
            Calculation::Across { each, of, only, .. } => {
                self.keys.extend(each.iter().map(|by| (at, by.column())));
                self.calculation(at, of);
                only
            }
            Calculation::Overall { of, .. } => return self.calculation(at, of),
            Calculation::Elsewhere { dataset, calculation } => return self.calculation(Some(dataset), calculation),
            Calculation::Formula { .. } | Calculation::If { .. } => {
                return calculation.operands().into_iter().for_each(|side| self.calculation(at, side));
            }
        };
        only.iter().for_each(|condition| self.condition(at, condition));
    }

    fn value(&mut self, at: Option<&'a str>, value: &'a RowValue) {
        self.values.push((at, value));
        if let RowValue::Per { each, of } = value {
            self.keys.extend(each.iter().map(|name| (at, name.as_str())));
            self.calculation(at, of);
        } else if let RowValue::Cases { cases, .. } = value {
            cases.iter().for_each(|case| self.condition(at, &case.when));
        } else {
            self.amounts.extend(value.all_columns().into_iter().map(|name| (at, name)));
        }
        value.operands().into_iter().for_each(|operand| self.value(at, operand));
    }
}

/// What a query reads in the datasets that it works figures out on or looks for matches in, and the keys that lead there.
pub(crate) fn columns_elsewhere<'a>(query: &'a Query, catalog: &'a Catalog) -> Vec<(&'a DatasetId, &'a str)> {
    let (contents, mut read) = (Contents::of(query), Vec::new());
    for other in query.other_datasets().iter().filter_map(|name| catalog.dataset_named(name)) {
        let is_it = |name: &str| catalog.dataset_named(name).is_some_and(|found| found.id == other.id);
        let named = contents.columns().filter(|(at, _)| at.is_some_and(is_it));
        read.extend(named.map(|(_, name)| (&other.id, name)));
        for hop in other.path_to(&query.dataset).unwrap_or_default() {
            read.extend(hop.pairs().flat_map(|(from, to)| [(&hop.from, from), (&hop.to, to)]));
        }
        if contents.calculations.iter().any(|(at, _)| at.is_some_and(is_it)) {
            let chosen =
                query.counterparts.iter().filter(|(name, _)| is_it(name)).flat_map(|(_, pairs)| pairs.values());
            let own = query.dimensions.iter().map(Dimension::column);
            let alike = own.chain(query.filters.iter().flat_map(Condition::columns));
            // Its only column of dates stands for the query's, under any name.
            let dates = other.columns.iter().filter(|it| it.data_type.is_date()).map(|it| it.name.as_str());
            let matched = chosen.map(String::as_str).chain(alike).chain(dates);
            read.extend(matched.filter(|name| other.column(name).is_some()).map(|name| (&other.id, name)));
        }
    }
    read
}
