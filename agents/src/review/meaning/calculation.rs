//! Calculations that make no sense on their columns.

use chalkline_spec::meaning::{Hint, Nature, UnitKind, Units};
use chalkline_spec::wording::{counted, name_parts, number};
use chalkline_spec::{Aggregate, Calculation, Clause, Column, Dimension, Fault, Grain, Operator, Role, RowValue, Test};
use chrono::NaiveDate;

use super::{Concern, Flaw, Subject, repeats, totals};
use crate::PortError;

/// Calendar months differ in length by less than this share, and so does a year whose first week has no rows.
const UNEVEN_SHARE: f64 = 0.125;
/// A weighted and a plain average that differ by less than this share read alike.
pub(super) const ALIKE: f64 = 0.002;
const LEAST_FRACTIONS: f64 = 6.0;

pub(super) async fn flaws(subject: &Subject<'_>) -> Result<Vec<Flaw>, PortError> {
    let mut flaws = Vec::from_iter(uneven_comparison(subject).into_iter().chain(unsplit_answers(subject)));
    flaws.retain(|_| !subject.is_apart);
    for part in subject.parts() {
        let flaw = match gravest(subject, part).await? {
            None => totals::counted_twice(subject, part).await?,
            found => found,
        };
        flaws.extend(flaw.filter(|(fault, _)| flaws.iter().all(|(known, _)| known != fault)));
    }
    Ok(flaws)
}

async fn gravest(subject: &Subject<'_>, part: &Calculation) -> Result<Option<Flaw>, PortError> {
    let (function, of) = match part {
        _ if subject.concern == Concern::Totals => return Ok(None),
        Calculation::Aggregate { function: function @ (Aggregate::Sum | Aggregate::Mean), of, .. } => {
            (Some(*function).filter(|_| subject.concern == Concern::Everything), of)
        }
        Calculation::Aggregate { function: Aggregate::StandardDeviation | Aggregate::WeightedMean, of, .. }
        | Calculation::Last { of, .. } => (None, of),
        Calculation::Aggregate { function, of, .. }
            if subject.concern == Concern::Units && !function.is_count() && !function.takes_pair() =>
        {
            (None, of)
        }
        _ => return Ok(None),
    };
    let mut flaw = None;
    match (function, subject.column(part)) {
        (Some(function), Some(column)) => {
            flaw = meaningless(subject, part, function, column).await?;
            if flaw.is_none() && function == Aggregate::Mean && column.is_proportion() && subject.shows(part) {
                flaw = unweighted(subject, part, column).await?;
            }
            if flaw.is_none() {
                flaw = repeats::flaw(subject, part, function, column).await?;
            }
        }
        (Some(function), None) => flaw = mean_of_ratios(function, of),
        (None, _) => {}
    }
    for column in of.columns().into_iter().filter_map(|name| subject.dataset.column(name)) {
        if flaw.is_none() {
            flaw = mixed_units(subject, part, column).await?;
        }
    }
    Ok(flaw)
}

async fn meaningless(
    subject: &Subject<'_>,
    part: &Calculation,
    function: Aggregate,
    column: &Column,
) -> Result<Option<Flaw>, PortError> {
    if !subject.shows(part) {
        return Ok(None);
    }
    let what = match (column.role, function == Aggregate::Sum, column.meaning.nature()) {
        (Role::Identifier, ..) => Some("an identifier".to_owned()),
        (Role::Time, true, _) => Some("a year".to_owned()),
        (_, true, Some(rate @ (Nature::Rate | Nature::Ratio { .. }))) => Some(rate.noun()),
        (_, true, Some(Nature::Price)) if subject.dataset.look_up(&column.name).is_none() => {
            let quantity = subject.dataset.columns.iter().find(|other| is_a_quantity(other));
            quantity.map(|quantity| format!("the price of one, and each row has its own {}", quantity.name))
        }
        (_, true, Some(Nature::Flow)) if !column.meaning.is_chosen() => {
            rate_in_these_rows(subject, part, column).await?
        }
        _ => None,
    };
    let Some(what) = what else { return Ok(None) };
    let most = subject.most_in_a_group(part, Calculation::of(Aggregate::Count, &column.name)).await? as u64;
    let result = if function == Aggregate::Sum { "total" } else { "average" };
    let why =
        format!("{} is {what}, so its {result} over as many as {} means nothing", column.name, counted(most, "row"));
    Ok((most > 1).then(|| (Fault::Meaningless(column.name.clone()), why)))
}

/// Where each row is one item, its prices add up to the takings. Beside a number of items they do not.
fn is_a_quantity(column: &Column) -> bool {
    let is_named =
        name_parts(&column.name).iter().any(|word| matches!(&*word.to_lowercase(), "quantity" | "qty" | "units"));
    is_named && column.profile.max.as_f64() > Some(1.0)
}

/// A long table's one column of numbers holds amounts in some rows and rates in others.
async fn rate_in_these_rows(
    subject: &Subject<'_>,
    part: &Calculation,
    column: &Column,
) -> Result<Option<String>, PortError> {
    let clauses: Vec<_> = subject.widget.query.clauses().chain(part.clauses()).collect();
    let indicator =
        column.meaning.units().and_then(|units| clauses.iter().find(|clause| clause.field.column() == units.by));
    if let Some(Test::OneOf(labels)) = indicator.map(|clause| &clause.test)
        && labels.iter().all(|label| Hint::of(&label.to_string()) == Hint::Rate)
    {
        return Ok(Some(Nature::Rate.noun() + " in these rows"));
    }
    let by = column.meaning.units().map(|units| &units.by);
    if let Some(by) = by.filter(|by| subject.widget.query.dimensions.iter().any(|key| key.column() == *by)) {
        let labels =
            subject.dataset.column(by).into_iter().flat_map(|by| &by.profile.common).map(|common| &common.value);
        for label in labels.filter(|label| Hint::of(&label.to_string()) == Hint::Rate) {
            let rows = Calculation::rows().only(&Clause::one_of(Dimension::of(by), vec![label.clone()]));
            if subject.most_in_a_group(part, rows).await? > 1.0 {
                return Ok(Some(format!("{} where {by} is “{label}”", Nature::Rate.noun())));
            }
        }
    }
    if clauses.is_empty() || !column.hint(&subject.dataset.name).is_silent() || !subject.may_suspect() {
        return Ok(None);
    }
    let summaries = [Aggregate::Min, Aggregate::Max, Aggregate::DistinctCount, Aggregate::Sum]
        .map(|it| Calculation::of(it, &column.name));
    let [min, max, different, sum] = subject.figures(part, summaries).await?;
    let is_fraction = min >= 0.0 && max <= 1.0 && different >= LEAST_FRACTIONS && sum > 1.02;
    Ok(is_fraction.then(|| "a fraction between 0 and 1 in all these rows".to_owned()))
}

pub(super) async fn unweighted(
    subject: &Subject<'_>,
    part: &Calculation,
    column: &Column,
) -> Result<Option<Flaw>, PortError> {
    let Some(Nature::Ratio { part: above, whole, .. }) = column.meaning.nature() else { return Ok(None) };
    let differing = subject.would_differ(part, subject.dataset.usual_summary(column), ALIKE).await?;
    Ok(differing.map(|figures| {
        let [plain, weighted] = figures.map(|figure| column.format.full(figure));
        let fault = Fault::UnweightedRatio { part: above.as_ref().unwrap_or(&column.name).clone(), whole: whole.clone() };
        (fault, format!("the average of {} weighs every row alike, and gives {plain} where weighing by {whole} gives {weighted}", column.name))
    }))
}

fn mean_of_ratios(function: Aggregate, value: &RowValue) -> Option<Flaw> {
    let (Aggregate::Mean, RowValue::Formula { operator: Operator::Divide, left, right }) = (function, value) else {
        return None;
    };
    let (RowValue::Column(part), RowValue::Column(whole)) = (&**left, &**right) else { return None };
    let why = format!("it averages {part} ÷ {whole} row by row, so a small row weighs as much as a large one");
    Some((Fault::UnweightedRatio { part: part.clone(), whole: whole.clone() }, why))
}

async fn mixed_units(subject: &Subject<'_>, part: &Calculation, column: &Column) -> Result<Option<Flaw>, PortError> {
    let name = &column.name;
    if let Some(converted @ RowValue::Converted { by, .. }) = part.row_value().map(RowValue::in_each_row) {
        let count = |of: RowValue| Calculation::Aggregate { function: Aggregate::Count, of, only: Vec::new() };
        let [all, known] =
            subject.figures(part, [count(RowValue::Column(name.clone())), count(converted.clone())]).await?;
        let why = format!("it leaves out {} whose {by} it does not know", counted((all - known) as u64, "row"));
        return Ok((known < all).then(|| (Fault::MixedUnits(by.clone()), why)));
    }
    // Money in and money out share a scale, though they do not add up.
    let is_comparable =
        |units: &Units| subject.concern < Concern::Everything && matches!(units.kind, UnitKind::Sides { .. });
    let Some(units) = column.meaning.units().filter(|units| !is_comparable(units)) else { return Ok(None) };
    let (by, most) = (units.by.clone(), subject.most_different(part, &units.by).await?);
    Ok((most > 1).then(|| match units.kind {
        UnitKind::Currency => (
            Fault::MixedCurrencies(by.clone()),
            format!("it mixes {name} in {most} currencies, going by the column {by}"),
        ),
        _ => (
            Fault::MixedUnits(by.clone()),
            format!("it mixes {name} across {} values of {by}, which cannot be added together", number(most)),
        ),
    }))
}

fn unsplit_answers(subject: &Subject<'_>) -> Option<Flaw> {
    let mut keys = subject.widget.query.dimensions.iter().filter_map(|by| subject.dataset.column(by.column()));
    let column = keys.find(|column| column.meaning.list().is_some())?;
    let why = format!(
        "a cell of {} may hold several answers, and each combination is counted as an answer of its own",
        column.name
    );
    Some((Fault::UnsplitAnswers(column.name.clone()), why))
}

fn uneven_comparison(subject: &Subject<'_>) -> Option<Flaw> {
    let comparison = subject.widget.comparison.as_ref()?;
    let profile = &subject.dataset.column(&comparison.column)?.profile;
    let cadence = profile.cadence.unwrap_or(Grain::Day);
    let (first, last) = (cadence.start(profile.min.as_date()?), cadence.end(profile.max.as_date()?));
    let covered = |[from, to]: [NaiveDate; 2]| ((to.min(last) - from.max(first)).num_days() + 1).max(0);
    let (recent, earlier) = (covered(comparison.recent), covered(comparison.earlier));
    let why = format!("its comparison sets {} of data against {earlier}", counted(recent, "day"));
    ((recent - earlier).abs() as f64 > UNEVEN_SHARE * recent.max(earlier) as f64).then_some((Fault::UnevenPeriods, why))
}
