//! Turns quantities into measures, under the headings that a reader would give them.

use chalkline_spec::meaning::Nature;
use chalkline_spec::wording::{capitalised, phrase, plural};
use chalkline_spec::{
    Aggregate, Calculation, Column, Condition, Dataset, Dimension, Kind, Measure, NumberFormat, Operator, Role,
    RowValue, wording,
};

use super::{Reading, View};
use crate::builtin::grammar::tree::{Operand, Quantity};
use crate::builtin::schema::units::{self, Scale};
use crate::builtin::schema::{Refusal, columns, formulas, measures};
use crate::builtin::widget::outline::Outline;

pub struct Figures<'r, 'a> {
    pub reading: &'r Reading<'a>,
    pub guesses: Vec<String>,
}

impl<'a> Figures<'_, 'a> {
    fn dataset(&self) -> &'a Dataset {
        self.reading.dataset
    }

    /// In the unit that was asked for.
    pub fn shown(&mut self, quantity: &Quantity<'a>) -> Result<Measure, Refusal> {
        let mut measure = self.measure(quantity)?;
        let first = measure
            .calculation
            .parts()
            .first()
            .and_then(|part| part.row_value()?.column())
            .and_then(|name| self.dataset().column(name));
        if let (Some((wanted, stated)), Some(column)) =
            (self.reading.unit, first.filter(|column| columns::is_quantity(column)))
        {
            let (own, size) = stated.map_or_else(|| units::assumed_scale(column, wanted), |stated| (stated, 1.0));
            if units::scale_of(column).is_none() && stated.is_none() {
                self.guesses.push(format!("{} is taken to be in {}.", column.name, own.word()));
            }
            units::convert(&mut measure, own.in_terms_of(wanted).map_or(1.0, |factor| factor * size), wanted);
        }
        Ok(measure)
    }

    fn measure(&mut self, quantity: &Quantity<'a>) -> Result<Measure, Refusal> {
        let dataset = self.dataset();
        let missing = || "The data does not hold that. Name a column".to_owned();
        Ok(match quantity {
            Quantity::Rows => measures::rows(dataset),
            Quantity::Things(column) => measures::how_many(dataset, column),
            Quantity::Different(column) if column.role == Role::Identifier => measures::how_many(dataset, column),
            Quantity::Different(column) => measures::aggregate(dataset, Aggregate::DistinctCount, column),
            Quantity::Periods(each) => {
                let each = self.reading.dimension(each, &mut Outline::default())?;
                Measure::new(capitalised(&plural(&each.noun())), Calculation::count_of(&each), NumberFormat::Plain)
            }
            Quantity::Bare(Operand::Column(column)) => self.bare(column),
            Quantity::Bare(operand) => {
                self.worked(if operand.adds_up() { Aggregate::Sum } else { Aggregate::Mean }, operand)?
            }
            Quantity::Summary(function, Operand::Column(column)) => measures::aggregate(dataset, *function, column),
            Quantity::Summary(function, operand) => self.worked(*function, operand)?,
            Quantity::Pair(function, first, second) => {
                let (a, b) = (phrase(&first.name), phrase(&second.name));
                let (name, format) = match function {
                    Aggregate::WeightedMean => (format!("Average {a} weighted by {b}"), first.summary_format()),
                    _ => (format!("Correlation of {a} and {b}"), NumberFormat::Plain),
                };
                Measure::new(name, Calculation::of_pair(*function, [first, second]), format)
            }
            Quantity::Closing(column) => measures::last(dataset, column).ok_or_else(missing)?,
            Quantity::Net(column) => formulas::net(dataset, column.map(|column| column.0)).ok_or_else(missing)?,
            Quantity::Named(measure) => (*measure).clone(),
            Quantity::Foreign(table, column) => {
                let own = measures::usual(table.0, column);
                Measure {
                    calculation: Calculation::Elsewhere {
                        dataset: table.0.name.clone(),
                        calculation: own.calculation.clone().into(),
                    },
                    ..own
                }
            }
            Quantity::Number(value) => Measure::new(
                NumberFormat::Plain.full(*value),
                Calculation::Number { value: *value },
                NumberFormat::Plain,
            ),
            Quantity::Formula(left, Operator::Divide, right)
                if let (Some(Operand::Column(column)), true) =
                    (left.operand(), self.measure(right)?.calculation == Calculation::rows())
                    && !matches!(**left, Quantity::Only(..)) =>
            {
                measures::aggregate(dataset, Aggregate::Mean, column)
            }
            Quantity::Formula(left, operator, right) => self.combined(left, *operator, right, false)?,
            Quantity::Percent(part, whole) => self.combined(part, Operator::Divide, whole, true)?,
            Quantity::Only(inner, condition) => {
                let whole = self.measure(inner)?;
                let name = format!("{} where {}", whole.name, condition.describe());
                Measure { name, calculation: whole.calculation.only_where(condition), named: None, ..whole }
            }
            Quantity::Share(whole, part) => self.share(whole, part)?,
            Quantity::Rate(Condition::Clause(clause)) => measures::outcome_rate(dataset, clause),
            Quantity::Rate(part) => self.share(&Quantity::Rows, part)?,
            Quantity::Across(function, inner, each) => {
                let (inner, each) = (self.total(inner)?, self.reading.dimension(each, &mut Outline::default())?);
                let name = format!("{} {} per {}", function.title(), measures::noun(&inner), each.key_noun());
                if let Dimension::Period { grain, .. } = each {
                    self.guesses.push(format!("Only the {}s that have rows count.", grain.noun()));
                }
                let across = Calculation::Across {
                    function: *function,
                    each: vec![each],
                    of: inner.calculation.into(),
                    keep: Vec::new(),
                    only: Vec::new(),
                };
                Measure::new(name, across, inner.format)
            }
            Quantity::Called(name, inner) => {
                let measure = self.measure(inner)?;
                let function = measures::function(&measure).filter(|function| {
                    !matches!(function, Aggregate::Sum | Aggregate::DistinctCount)
                        && !name.starts_with(&function.title())
                });
                Measure {
                    name: function.map_or_else(
                        || name.clone(),
                        |function| format!("{} {}", function.title(), name.to_lowercase()),
                    ),
                    ..measure
                }
            }
        })
    }

    /// A column of numbers that came with no aggregate beside it.
    fn bare(&mut self, column: &Column) -> Measure {
        let (dataset, kind) = (self.dataset(), self.reading.look.kind);
        let is_whole = matches!(self.reading.view, Some(View::Share { .. }))
            || kind == Some(Kind::Pie)
                && !matches!(column.meaning.nature(), Some(Nature::Rate | Nature::Price | Nature::Ratio { .. }));
        let measure = match units::picked(column, self.reading.clauses()) {
            _ if is_whole => return measures::aggregate(dataset, Aggregate::Sum, column),
            _ if kind == Some(Kind::Box) => return measures::literal(dataset, Aggregate::Median, column),
            Some(label) => units::of_indicator(dataset, column, label),
            None if units::has_readings(dataset, column) => measures::aggregate(dataset, Aggregate::Mean, column),
            None => measures::usual(dataset, column),
        };
        let is_guess = columns::is_nature_guessed(column);
        self.guesses.extend(match measures::function(&measure) {
            Some(Aggregate::Mean) if column.meaning.nature() == Some(&Nature::Rate) => {
                Some(format!("{} is averaged.", column.name))
            }
            Some(Aggregate::Mean) => Some(format!("{} is averaged. Say “total” to add it up.", column.name)),
            Some(Aggregate::Sum) if is_guess => {
                Some(format!("{} is added up. Say “average” if it has no total.", column.name))
            }
            _ => None,
        });
        measure
    }

    /// In a formula or a share, a bare column is its total.
    fn total(&mut self, quantity: &Quantity<'a>) -> Result<Measure, Refusal> {
        match quantity {
            Quantity::Bare(operand) => self.measure(&Quantity::Summary(Aggregate::Sum, operand.clone())),
            Quantity::Only(inner, condition) if matches!(**inner, Quantity::Bare(_)) => self.measure(&Quantity::Only(
                inner.summarised(Aggregate::Sum).unwrap_or(Quantity::Rows).into(),
                condition.clone(),
            )),
            _ => self.measure(quantity),
        }
    }

    /// A summary of something that is worked out in each row.
    fn worked(&mut self, function: Aggregate, operand: &Operand<'a>) -> Result<Measure, Refusal> {
        let dataset = self.dataset();
        if let (Aggregate::Sum, Operand::Formula(left, operator @ (Operator::Add | Operator::Subtract), right)) =
            (function, operand)
        {
            let sides = left.column().zip(right.column()).filter(|_| *operator == Operator::Subtract);
            if let Some(net) = sides.and_then(|(first, second)| formulas::difference_of_sides(dataset, &first, &second))
            {
                return Ok(net);
            }
            // Each total has its own rule: a level is taken at its last date, and a blank loses no other cell.
            if !(*operator == Operator::Subtract && matches!(**left, Operand::Formula(_, Operator::Multiply, _))) {
                return self.combined(
                    &Quantity::Bare((**left).clone()),
                    *operator,
                    &Quantity::Bare((**right).clone()),
                    false,
                );
            }
        }
        let unit = self.reading.unit.and_then(|(unit, _)| if let Scale::Time(unit) = unit { Some(unit) } else { None });
        let of = operand.value(dataset, unit)?;
        let columns: Vec<&Column> = of.columns().into_iter().filter_map(|name| dataset.column(name)).collect();
        let (noun, format) = match (operand, &of) {
            (Operand::Revenue { is_net }, _) => (
                formulas::revenue(dataset, *is_net).map(|measure| measure.name.to_lowercase()).unwrap_or_default(),
                formulas::money(&columns),
            ),
            (Operand::Between { from, to, .. }, RowValue::Between { unit, .. }) => (
                format!("{}s from {} to {}", unit.noun(), phrase(&from.name), phrase(&to.name)),
                NumberFormat::Duration(*unit),
            ),
            _ => (noun(operand), formulas::money(&columns)),
        };
        let name = if function == Aggregate::Sum && matches!(operand, Operand::Revenue { .. }) {
            capitalised(&noun)
        } else {
            format!("{} {noun}", function.title())
        };
        Ok(Measure::new(name, Calculation::Aggregate { function, of, only: Vec::new() }, format))
    }

    fn combined(
        &mut self,
        left: &Quantity<'a>,
        operator: Operator,
        right: &Quantity<'a>,
        is_percent: bool,
    ) -> Result<Measure, Refusal> {
        let is_per = right.is_count();
        // Two totals that are asked for by name, and an amount for each of some things, take every row.
        let is_total = |side: &Quantity| matches!(side, Quantity::Summary(Aggregate::Sum, _));
        let takes_all = is_total(left) && is_total(right)
            || matches!(right, Quantity::Things(_) | Quantity::Different(_))
                && right
                    .columns()
                    .iter()
                    .all(|name| self.dataset().column(name).is_some_and(|column| column.profile.nulls == 0));
        let (left, right) = (self.total(left)?, self.total(right)?);
        let (first, second) = (capitalised(&measures::noun(&left)), measures::noun(&right));
        let name = match operator {
            Operator::Divide if is_percent => format!("{first} as a share of {second}"),
            Operator::Divide if is_per => format!("{first} per {}", wording::singular(&second)),
            Operator::Divide => format!("{first} ÷ {second}"),
            Operator::Add => format!("{first} plus {second}"),
            Operator::Subtract => format!("{first} minus {second}"),
            Operator::Multiply => format!("{first} × {second}"),
        };
        if operator != Operator::Divide {
            return Ok(Measure::new(name, left.calculation.combined(operator, right.calculation), left.format));
        }
        let format = match (is_percent, left.format == right.format) {
            (true, _) => NumberFormat::Percent,
            (false, true) => NumberFormat::Plain,
            (false, false) => left.format.clone(),
        };
        let ratio = if takes_all {
            left.calculation.divided_by(right.calculation)
        } else {
            measures::ratio(self.dataset(), &left, &right)
        };
        Ok(Measure::new(name, ratio, format))
    }

    fn share(&mut self, whole: &Quantity<'a>, part: &Condition) -> Result<Measure, Refusal> {
        let (dataset, whole) = (self.dataset(), self.total(whole)?);
        if let (Some(clause), true) = (part.clause(), whole.calculation == Calculation::rows()) {
            return Ok(measures::rate(dataset, clause));
        }
        if !measures::has_shares(&whole) {
            return Err(format!(
                "{} has no shares, because it does not add up. Ask for a share of a total",
                whole.name
            ));
        }
        // A row that lacks one side of a comparison is neither for nor against.
        let compared = if matches!(part, Condition::Compare { .. }) { part.columns() } else { Vec::new() };
        let gappy =
            compared.into_iter().filter(|name| dataset.column(name).is_some_and(|column| column.profile.nulls > 0));
        let base = gappy.fold(whole.calculation.clone(), |base, name| base.only(&measures::not_blank(name)));
        let name = format!("Share of {} where {}", measures::noun(&whole), part.describe());
        Ok(Measure::new(name, whole.calculation.only_where(part).divided_by(base), NumberFormat::Percent))
    }
}

fn noun(operand: &Operand) -> String {
    match operand {
        Operand::Column(column) => phrase(&column.name),
        Operand::Number(number) => number.to_string(),
        Operand::Revenue { .. } => "revenue".to_owned(),
        Operand::Between { from, to, .. } => format!("time from {} to {}", phrase(&from.name), phrase(&to.name)),
        Operand::Discounted(value, by) => format!("{} less {}", noun(value), phrase(&by.name)),
        Operand::Formula(left, operator, right) => {
            let sign = match operator {
                Operator::Add => "plus",
                Operator::Subtract => "minus",
                Operator::Multiply => "×",
                Operator::Divide => "÷",
            };
            format!("{} {sign} {}", noun(left), noun(right))
        }
    }
}
