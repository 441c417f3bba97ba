//! The calculations and filters that follow from the semantic model.

use super::{Nature, Quotient, UnitKind, Units};
use crate::{
    Aggregate, Calculation, Clause, Column, Condition, Dataset, Dimension, NumberFormat, Operator, Pick, Query,
    RowValue, Test, Value,
};

impl Column {
    /// Its value in a row: in one unit, and counted as often as it should be.
    pub fn row_value(&self) -> RowValue {
        let cell = match self.meaning.units() {
            Some(Units { by, kind: UnitKind::Convertible { unit, factors }, .. }) => {
                let (column, by, factors, unit) = (self.name.clone(), by.clone(), factors.clone(), unit.clone());
                RowValue::Converted { column, by, factors, unit }
            }
            _ => RowValue::Column(self.name.clone()),
        };
        match self.meaning.nature() {
            Some(Nature::Parent { key }) => {
                RowValue::Once { of: cell.into(), keys: vec![key.clone()], pick: Pick::Lowest }
            }
            _ if self.meaning.every_row.as_ref().is_some_and(|every_row| every_row.fact) => {
                RowValue::EveryRow(cell.into())
            }
            _ => cell,
        }
    }

    /// How its summaries are written.
    pub fn summary_format(&self) -> NumberFormat {
        match self.meaning.units() {
            Some(Units { kind: UnitKind::Convertible { unit, .. }, .. }) => NumberFormat::Unit(unit.clone()),
            _ => self.format.clone(),
        }
    }

    /// That very function, of [`Self::row_value`].
    pub fn summary(&self, function: Aggregate) -> Calculation {
        let of = match (function, self.row_value()) {
            (Aggregate::Count | Aggregate::DistinctCount, _) => RowValue::Column(self.name.clone()),
            (Aggregate::Min | Aggregate::Max, RowValue::Once { of, .. } | RowValue::EveryRow(of)) => *of,
            (_, of) => of,
        };
        Calculation::Aggregate { function, of, only: Vec::new() }
    }

    /// Its sum or, if it does not add up over time, its total at the last date.
    pub fn total(&self) -> Calculation {
        let last = |of, by: &String| Calculation::Last { of, by: by.clone(), only: Vec::new() };
        match self.meaning.nature() {
            Some(Nature::Level { time, members }) if !members.is_empty() => {
                last(RowValue::Once { of: self.row_value().into(), keys: members.clone(), pick: Pick::Lowest }, time)
            }
            Some(Nature::RunningTotal { time, members, pick, .. }) if !members.is_empty() || *pick != Pick::Lowest => {
                last(RowValue::Once { of: self.row_value().into(), keys: members.clone(), pick: *pick }, time)
            }
            Some(Nature::Level { time, .. } | Nature::RunningTotal { time, .. }) => last(self.row_value(), time),
            _ => self.summary(Aggregate::Sum),
        }
    }

    /// Whether its plain sum is its usual summary.
    pub fn adds_up(&self) -> bool {
        matches!(self.meaning.nature(), Some(Nature::Flow | Nature::Parent { .. }))
    }

    /// Whether it is a part of a whole in each row, so that even its "average" means the ratio of the totals.
    pub fn is_proportion(&self) -> bool {
        let is_fraction = self.format == NumberFormat::Percent || self.profile.max.as_f64() <= Some(1.0);
        matches!(self.meaning.nature(), Some(Nature::Ratio { factor, part, .. }) if is_fraction || *factor != 1.0 || part.is_none())
    }

    /// The filter that leaves out the rows which total other rows.
    pub fn without_totals(&self) -> Option<Clause> {
        let members = self.meaning.totals()?.members.iter().map(|member| member.as_str().into());
        Some(Clause { field: Dimension::of(&self.name), test: Test::NoneOf(members.collect()) })
    }
}

impl Dataset {
    /// What a quantity comes to when nobody says how.
    pub fn usual_summary(&self, column: &Column) -> Calculation {
        match column.meaning.nature() {
            Some(Nature::Ratio { part: None, whole, .. }) => self.weighted(column, None, whole),
            Some(Nature::Ratio { part: Some(part), whole, factor, form }) => {
                let (quotient, one) = (self.weighted(column, Some(part), whole), Calculation::Number { value: 1.0 });
                let ratio = match form {
                    Quotient::Plain => quotient,
                    Quotient::Remainder => one.combined(Operator::Subtract, quotient),
                    Quotient::Excess => quotient.combined(Operator::Subtract, one),
                };
                if *factor == 1.0 {
                    ratio
                } else {
                    ratio.combined(Operator::Multiply, Calculation::Number { value: *factor })
                }
            }
            Some(nature) if !nature.is_averaged() => column.total(),
            Some(_) | None => column.summary(Aggregate::Mean),
        }
    }

    /// Over the rows that have both, so that a blank does not tilt it.
    fn weighted(&self, column: &Column, part: Option<&str>, whole: &str) -> Calculation {
        let [own, weight] = [&column.name, whole].map(|name| Box::new(RowValue::Column(name.to_owned())));
        let product = RowValue::Formula { operator: Operator::Multiply, left: own, right: weight };
        let of = part.map_or(product, |part| RowValue::Column(part.to_owned()));
        let sum = Calculation::Aggregate { function: Aggregate::Sum, of, only: Vec::new() };
        let mut ratio = match part.and_then(|part| self.column(part)?.meaning.nature()) {
            // So many in all for each head is the last count over the last heads.
            Some(Nature::RunningTotal { time, members, pick, .. }) => {
                let [above, below] = [part.unwrap_or_default(), whole].map(|name| {
                    let of = RowValue::Once {
                        of: RowValue::Column(name.to_owned()).into(),
                        keys: members.clone(),
                        pick: *pick,
                    };
                    Calculation::Last { of, by: time.clone(), only: Vec::new() }
                });
                above.divided_by(below)
            }
            _ => sum.divided_by(Calculation::of(Aggregate::Sum, whole)),
        };
        for name in [part.unwrap_or(&column.name), whole] {
            if self.column(name).is_some_and(|used| used.profile.nulls > 0) {
                ratio = ratio.only(&Clause { field: Dimension::of(name), test: Test::NoneOf(vec![Value::Null]) });
            }
        }
        ratio
    }

    /// Leaves out the rows that total other rows, unless the query asks for members by name.
    pub fn leave_out_totals(&self, query: &mut Query) {
        for column in &self.columns {
            let Some((totals, exclusion)) = column.meaning.totals().zip(column.without_totals()) else { continue };
            query.filters.retain(|condition| *condition != exclusion);
            let names = |clause: &Clause| {
                let on = self.column(clause.field.column()).map(|on| &on.name);
                matches!(clause.test, Test::OneOf(_))
                    && on.is_some_and(|on| *on == column.name || totals.twins.contains(on))
            };
            let is_compared = query.measures.iter().flat_map(|measure| measure.calculation.clauses()).any(|clause| {
                names(clause) && matches!(&clause.test, Test::OneOf(keys) if keys.iter().any(|key| totals.members.contains(&key.to_string())))
            });
            if !query.clauses().any(names) && !is_compared {
                query.filters.push(exclusion.into());
            }
        }
    }

    /// Whether a filter only leaves out totals, and so narrows nothing that a title should mention.
    pub fn only_leaves_out_totals(&self, clause: &Clause) -> bool {
        self.column(clause.field.column()).and_then(Column::without_totals).is_some_and(|own| own.test == clause.test)
    }

    /// Whether each of the query's groups holds one value of the column that names the units.
    pub fn keeps_apart(&self, query: &Query, only: &[Condition], units: &Units) -> bool {
        let decides = |field: &Dimension| {
            let is_it = |name: &String| self.column(name) == self.column(field.column());
            matches!(field, Dimension::Column { .. }) && units.decided_by.iter().chain([&units.by]).any(is_it)
        };
        let pins =
            |clause: &Clause| decides(&clause.field) && matches!(&clause.test, Test::OneOf(keys) if keys.len() == 1);
        query.dimensions.iter().any(decides)
            || query.clauses().chain(only.iter().filter_map(Condition::clause)).any(pins)
    }
}
