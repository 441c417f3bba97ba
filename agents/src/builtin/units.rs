//! Numbers whose unit is in another column, and numbers that are asked for in another unit.

use chalkline_spec::meaning::units::Unit;
use chalkline_spec::meaning::{Hint, UnitKind, Units};
use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Dataset, Dimension, Measure, NumberFormat, Operator, Query, RowValue, Test,
    Value,
};

use super::cue::{Cue, Link};
use super::measures;
use super::sentence::{Reduction, Sentence, Term};

fn unit_of(format: &NumberFormat) -> Option<Unit> {
    match format {
        NumberFormat::Unit(symbol) => Unit::named(symbol),
        NumberFormat::Duration(unit) => Unit::named(unit.noun()),
        NumberFormat::Plain | NumberFormat::Percent | NumberFormat::Currency(_) => None,
    }
}

/// "in minutes", beside a column whose unit converts to that.
pub fn wanted<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let unit = Unit::named(&sentence.pieces.get(index + 1).filter(|_| sentence.pieces[index].words == "in")?.words)?;
    let converts = |column: &Column| unit_of(&column.summary_format()).and_then(|own| own.in_terms_of(unit)).is_some();
    let is_named = |term: &Term| match term {
        Term::Column(column) => converts(column),
        Term::Columns(columns) => columns.iter().any(|column| converts(column)),
        _ => false,
    };
    let start = index - usize::from(sentence.links(index.wrapping_sub(1), &[Link::Comma]));
    sentence
        .without(index..index + 2)
        .has_any(is_named)
        .then(|| Reduction::new(start..index + 2, Term::Cue(Cue::InUnit(unit.symbol))))
}

pub fn convert(measure: &mut Measure, symbol: &str) {
    let factor = unit_of(&measure.format).zip(Unit::named(symbol)).and_then(|(own, wanted)| own.in_terms_of(wanted));
    let (Some(factor), Calculation::Aggregate { of, .. } | Calculation::Last { of, .. }) =
        (factor.filter(|it| *it != 1.0), &mut measure.calculation)
    else {
        return;
    };
    let of = if let RowValue::Once { of, .. } | RowValue::EveryRow(of) = of { &mut **of } else { of };
    if let RowValue::Converted { factors, unit, .. } = of {
        factors.values_mut().for_each(|own| *own *= factor);
        symbol.clone_into(unit);
    } else {
        *of = RowValue::Formula {
            operator: Operator::Multiply,
            left: of.clone().into(),
            right: RowValue::Number(factor).into(),
        };
    }
    (measure.format, measure.format_chosen) = (NumberFormat::Unit(symbol.to_owned()), true);
}

/// What says the unit of a column's numbers, unless they can all be put into one.
pub fn kept_apart(column: &Column) -> Option<&Units> {
    column.meaning.units().filter(|units| !matches!(units.kind, UnitKind::Convertible { .. }))
}

/// The first column that a query would add up across its units, and those units.
pub fn mixed<'a>(dataset: &'a Dataset, query: &Query) -> Option<(&'a Column, &'a Units)> {
    query
        .measures
        .iter()
        .filter(|measure| measure.named.is_none())
        .flat_map(|measure| measure.calculation.parts())
        .find_map(|part| {
            let is_count =
                matches!(part, Calculation::Aggregate { function: Aggregate::Count | Aggregate::DistinctCount, .. });
            let of =
                part.row_value().filter(|of| !is_count && !matches!(of.in_each_row(), RowValue::Converted { .. }))?;
            let only: Vec<_> = part.conditions().into_iter().cloned().collect();
            let mut used = of.columns().into_iter().filter_map(|name| dataset.column(name));
            used.find_map(|column| {
                Some((column, kept_apart(column).filter(|units| !dataset.keeps_apart(query, &only, units))?))
            })
        })
}

/// The one indicator of a column that some conditions pick.
pub fn picked<'a>(column: &Column, conditions: impl IntoIterator<Item = &'a Clause>) -> Option<&'a Value> {
    let units = kept_apart(column).filter(|units| units.kind != UnitKind::Currency)?;
    conditions.into_iter().find_map(|clause| match &clause.test {
        Test::OneOf(keys) if keys.len() == 1 && clause.field.column() == units.by => keys.first(),
        _ => None,
    })
}

/// An indicator's label says how it adds up, as a column's name would.
pub fn of_indicator(dataset: &Dataset, column: &Column, label: &Value) -> Measure {
    let hint = Some(Hint::of(&label.to_string())).filter(|_| !column.meaning.is_chosen());
    let by_label = match hint {
        Some(hint) if hint.is_averaged() => Some(measures::aggregate(dataset, Aggregate::Mean, column)),
        Some(Hint::Level | Hint::Cumulative) => measures::last(dataset, column),
        _ => None,
    };
    by_label.unwrap_or_else(|| measures::usual(dataset, column))
}

/// Whether some of a column's indicators are named as things that do not add up over its rows.
pub fn has_readings(dataset: &Dataset, column: &Column) -> bool {
    let by = kept_apart(column)
        .filter(|units| units.kind == UnitKind::Indicator)
        .and_then(|units| dataset.column(&units.by));
    by.into_iter().flat_map(|by| &by.profile.common).any(|common| Hint::of(&common.value.to_string()) == Hint::Rate)
}

/// One measure for each of a column's commonest units or indicators.
pub fn each(dataset: &Dataset, column: &Column) -> Option<Vec<Measure>> {
    let units = kept_apart(column)?;
    let of = |label: &Value| {
        let measure = of_indicator(dataset, column, label);
        let name = match units.kind {
            UnitKind::Currency => format!("{} in {label}", measure.name),
            _ if measures::function(&measure) == Some(Aggregate::Mean) => format!("Average {label}"),
            _ => capitalised(&label.to_string()),
        };
        let calculation =
            measure.calculation.clone().only(&Clause::one_of(Dimension::of(&units.by), vec![label.clone()]));
        Measure { name, calculation, ..measure }
    };
    Some(dataset.column(&units.by)?.profile.common.iter().take(4).map(|common| of(&common.value)).collect())
}
