//! The plainest measure: something to measure, and how its rows are summarised.

use chalkline_spec::meaning::Nature;
use chalkline_spec::{Aggregate, Calculation, Column, Dataset, Measure, NumberFormat, Role, RowValue, wording};
use leptos::prelude::*;

use super::binding::Binding;
use super::controls::{remark, row};
use super::place::{Place, Purpose, unnamed};
use crate::controls::choices;

/// The fields for its own line, and what goes beneath that.
pub fn summary(measure: &Binding<Measure>, place: Place) -> (Vec<AnyView>, AnyView) {
    let (own, dataset) = (&measure.value, place.dataset);
    let subject = subject(own, dataset);
    let is_box = place.purpose == Purpose::Box;
    let mut columns: Vec<&Column> = dataset.all_columns().filter(|it| !is_box || it.data_type.is_number()).collect();
    columns.sort_by_key(|column| column.role != Role::Measure);
    let of_column = |column: &Column| {
        let start = match () {
            () if subject.is_some_and(|(_, own)| own == column) => own.clone(),
            () if is_box => Measure::summarising(Aggregate::Median, column),
            () if place.purpose == Purpose::Column && column.data_type.is_date() => {
                Measure::summarising(Aggregate::Min, column)
            }
            () => Measure::usual(dataset, column),
        };
        (start, column.name.clone())
    };
    let is_shown = place.purpose == Purpose::Shown;
    let defined = dataset.measures.iter().filter(|defined| is_shown || defined.transform.is_none()).cloned();
    let number = Measure::new("A number", Calculation::Number { value: 1.0 }, NumberFormat::Plain);
    let whole = defined.chain([Measure::row_count()]).chain((place.purpose == Purpose::Operand).then_some(number));
    let whole = whole.filter(|_| !is_box).map(|it| {
        let is_own = it.named == own.named
            && (it.named.is_some()
                || it.calculation == own.calculation
                || [&it, own].iter().all(|one| matches!(one.calculation, Calculation::Number { .. })));
        (if is_own { own.clone() } else { it.clone() }, it.name)
    });
    let mut options: Vec<_> = whole.chain(columns.into_iter().map(of_column)).collect();
    let is_other = options.iter().all(|(option, _)| option != own);
    if is_other {
        let words = wording::capitalised(&own.calculation.describe());
        options.insert(0, (own.clone(), if own.name.is_empty() { words } else { own.name.clone() }));
    }
    let mut fields = vec![measure.select(&place.label("Measure"), options)];
    let calculation = measure.map(own.calculation.clone(), unnamed);
    let mut beneath = is_other.then(|| remark(format!("The {}.", own.calculation.describe())));
    if let Calculation::Number { value } = own.calculation {
        fields.push(calculation.map(value, |value| Calculation::Number { value }).number(&place.label("Number")));
    }
    if let Some((function, column)) = subject.filter(|_| !is_box) {
        fields.push(aggregate(&calculation, function, column, place));
        beneath = setting(&calculation, column, place);
    }
    (fields, beneath.into_any())
}

/// Its function, unless it is a usual summary that is none of them, and its column.
fn subject<'a>(measure: &Measure, dataset: &'a Dataset) -> Option<(Option<Aggregate>, &'a Column)> {
    if let Calculation::Aggregate { function, of: RowValue::Pair(first, second), .. } = &measure.calculation {
        let column = dataset.column(first.column()?).filter(|_| measure.named.is_none() && second.column().is_some());
        return Some((Some(*function), column?));
    }
    Some((measure.summary().map(|(function, _)| function), measure.subject(dataset)?))
}

fn partners<'a>(column: &'a Column, dataset: &'a Dataset) -> impl Iterator<Item = &'a Column> {
    let mut others: Vec<&Column> =
        dataset.all_columns().filter(|it| is_quantity(it) && it.name != column.name).collect();
    others.sort_by_key(|other| other.role != Role::Measure);
    others.into_iter()
}

fn is_quantity(column: &Column) -> bool {
    column.data_type.is_number() && column.role != Role::Identifier
}

fn aggregate(calculation: &Binding<Calculation>, own: Option<Aggregate>, column: &Column, place: Place) -> AnyView {
    let percentile = own.filter(|own| matches!(own, Aggregate::Percentile(_))).unwrap_or(Aggregate::Percentile(90));
    let partner = partners(column, place.dataset).next();
    let arithmetic = [
        (Aggregate::Sum, "Sum"),
        (Aggregate::Mean, "Average"),
        (Aggregate::Median, "Median"),
        (Aggregate::Min, "Lowest"),
        (Aggregate::Max, "Highest"),
    ];
    let statistics = [
        (percentile, "Percentile"),
        (Aggregate::StandardDeviation, "Standard deviation"),
        (Aggregate::WeightedMean, "Weighted average"),
        (Aggregate::Correlation, "Correlation"),
    ];
    let takes_dates = place.purpose == Purpose::Column || matches!(own, Some(Aggregate::Min | Aggregate::Max));
    let ends = [(Aggregate::Min, "First"), (Aggregate::Max, "Last")];
    let functions = (arithmetic.into_iter().filter(|_| is_quantity(column)))
        .chain(ends.into_iter().filter(|_| takes_dates && column.data_type.is_date()))
        .chain([(Aggregate::Count, "Count"), (Aggregate::DistinctCount, "Distinct count")])
        .chain(statistics.into_iter().filter(|_| is_quantity(column)));
    let option = |(function, name): (Aggregate, &str)| {
        let new = match () {
            () if Some(function) == own => calculation.value.clone(),
            () if function.takes_pair() => Calculation::of_pair(function, [column, partner?]),
            () => column.summary(function),
        };
        Some((new, name.to_owned()))
    };
    // A last value or a ratio of totals is none of the plain functions.
    let usual = Some(Measure::usual(place.dataset, column)).filter(|usual| usual.summary().is_none());
    let usual = usual.map(|usual| usual.calculation).zip(column.meaning.nature().map(Nature::summary));
    calculation.select(&place.label("Aggregate"), usual.into_iter().chain(functions.filter_map(option)).collect())
}

/// What a function needs besides its column.
fn setting(calculation: &Binding<Calculation>, column: &Column, place: Place) -> Option<AnyView> {
    let Calculation::Aggregate { function, of, .. } = calculation.value.clone() else { return None };
    if let Aggregate::Percentile(rank) = function {
        let rank = calculation.map(f64::from(rank), move |rank| {
            let function = Aggregate::Percentile(rank.round().clamp(0.0, 100.0) as u8);
            Calculation::Aggregate { function, of: of.clone(), only: Vec::new() }
        });
        return Some(row([rank.number("Percentile, from 0 to 100")]));
    }
    let RowValue::Pair(_, second) = of else { return None };
    let option = |other: &Column| {
        let is_own = second.column().and_then(|name| place.dataset.column(name)) == Some(other);
        (
            if is_own { calculation.value.clone() } else { Calculation::of_pair(function, [column, other]) },
            other.name.clone(),
        )
    };
    let label = if function == Aggregate::Correlation { "Correlated with" } else { "Weighted by" };
    Some(row([calculation.select(label, choices(partners(column, place.dataset).map(option)))]))
}
