//! Calculations that make no sense on their columns. Each needs positive evidence: an unknown name is no fault.

use chalkline_spec::wording::{counted, name_parts};
use chalkline_spec::{
    Aggregate, Calculation, Column, DataType, Dimension, Fault, Grain, Kind, NumberFormat, Operator, Role, RowValue,
    Transform, Value,
};
use chrono::NaiveDate;

use super::{Flaw, Subject};
use crate::PortError;
use crate::builtin::{adds_up, is_standing, snapshot_time};

const LEVELS: [(&str, &str); 4] = [
    ("rate ratio percent pct percentage probability", "a rate"),
    ("rating ratings satisfaction", "a rating"),
    ("temperature temp celsius fahrenheit", "a temperature"),
    ("latitude longitude", "a position"),
];
const QUALIFIERS: &str = "c f deg min max high low";
const TALLIES: &str = "count total number num n no sum share weight allocation";
const TOTAL_LABELS: [&str; 6] = ["total", "totals", "grand total", "all", "overall", "world"];
const CURRENCY_NAMES: &str = "currency ccy";
const CONVERTED: &str = "usd eur gbp jpy chf cad aud cny inr base converted reporting";
/// Calendar months differ in length by less than this share, and so does a year whose first week has no rows.
const UNEVEN_SHARE: f64 = 0.125;

pub(super) async fn flaws(subject: &Subject<'_>) -> Result<Vec<Flaw>, PortError> {
    let mut flaws = Vec::from_iter(uneven_comparison(subject));
    for (function, value) in subject.aggregates() {
        let Some(column) = subject.column(value) else {
            flaws.extend(mean_of_ratios(function, value));
            continue;
        };
        let mut flaw = None;
        if matches!(function, Aggregate::Sum | Aggregate::Mean) {
            flaw = meaningless(subject, function, column).await?;
            if flaw.is_none() {
                flaw = mixed_currencies(subject, column).await?;
            }
        }
        if flaw.is_none() && function == Aggregate::Sum {
            flaw = match summed_balance(subject, column).await? {
                None => total_row(subject, column).await?,
                found => found,
            };
        }
        flaws.extend(flaw.filter(|(fault, _)| flaws.iter().all(|(known, _)| known != fault)));
    }
    Ok(flaws)
}

fn words(column: &Column) -> Vec<String> {
    name_parts(&column.name).iter().map(|word| word.to_lowercase()).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// What the column holds, if it is a level that has an average and no total.
fn level(column: &Column) -> Option<&'static str> {
    let words = words(column);
    let is_whole = column.profile.sum.is_some_and(|sum| (sum - 1.0).abs() < 0.02 || (sum - 100.0).abs() < 2.0);
    if words.iter().any(|word| is_among(word, TALLIES)) {
        return None;
    }
    let head = words.iter().rfind(|word| !is_among(word, QUALIFIERS) && word.parse::<u32>().is_err())?;
    let is_tally = head == "ratings" && column.profile.max.as_f64().is_some_and(|max| max > 10.0);
    let named = LEVELS.iter().find(|(names, _)| is_among(head, names) && !is_tally).map(|(_, what)| *what);
    named.or((column.format == NumberFormat::Percent).then_some("a rate")).filter(|what| *what != "a rate" || !is_whole)
}

async fn meaningless(subject: &Subject<'_>, function: Aggregate, column: &Column) -> Result<Option<Flaw>, PortError> {
    let what = match (column.role, function == Aggregate::Sum) {
        (Role::Identifier, _) => Some("an identifier"),
        (Role::Time, true) => Some("a year"),
        (Role::Measure | Role::Dimension, true) => level(column).filter(|_| !adds_up(subject.dataset, column)),
        (Role::Time | Role::Measure | Role::Dimension, false) => None,
    };
    // A total divided by something is an average of the person's own making.
    let is_shown = subject.widget.query.measures.iter().any(|measure| {
        matches!(&measure.calculation, Calculation::Aggregate { function: own, of, .. }
            if *own == function && subject.column(of) == Some(column))
    });
    let Some(what) = what.filter(|_| is_shown) else { return Ok(None) };
    let most = subject.most_in_a_group(Calculation::of(Aggregate::Count, &column.name)).await?;
    let result = if function == Aggregate::Sum { "total" } else { "average" };
    let why =
        format!("{} is {what}, so its {result} over as many as {} means nothing", column.name, counted(most, "row"));
    Ok((most > 1).then(|| (Fault::Meaningless(column.name.clone()), why)))
}

fn mean_of_ratios(function: Aggregate, value: &RowValue) -> Option<Flaw> {
    let (Aggregate::Mean, RowValue::Formula { operator: Operator::Divide, left, right }) = (function, value) else {
        return None;
    };
    let (RowValue::Column(part), RowValue::Column(whole)) = (&**left, &**right) else { return None };
    let why = format!("it averages {part} ÷ {whole} row by row, so a small row weighs as much as a large one");
    Some((Fault::UnweightedRatio { part: part.clone(), whole: whole.clone() }, why))
}

async fn mixed_currencies(subject: &Subject<'_>, column: &Column) -> Result<Option<Flaw>, PortError> {
    let is_currency = |other: &&Column| {
        let is_named =
            words(other).iter().rfind(|word| *word != "code").is_some_and(|word| is_among(word, CURRENCY_NAMES));
        is_named && other.data_type == DataType::Text && other.profile.distinct > 1
    };
    let is_converted = words(column).iter().any(|word| is_among(word, CONVERTED))
        || matches!(column.format, NumberFormat::Currency(_));
    let currency = subject.dataset.columns.iter().find(is_currency);
    let Some(currency) = currency.filter(|_| crate::builtin::is_money(column) && !is_converted) else {
        return Ok(None);
    };
    let most = subject.most_in_a_group(Calculation::of(Aggregate::DistinctCount, &currency.name)).await?;
    let why = format!("it mixes {} in {most} currencies, going by the column {}", column.name, currency.name);
    Ok((most > 1).then(|| (Fault::MixedCurrencies(currency.name.clone()), why)))
}

async fn summed_balance(subject: &Subject<'_>, column: &Column) -> Result<Option<Flaw>, PortError> {
    let is_balance = is_standing(column) && !adds_up(subject.dataset, column);
    let Some(time) = snapshot_time(subject.dataset, column).filter(|_| is_balance) else { return Ok(None) };
    let is_shown =
        |measure: &chalkline_spec::Measure| measure.calculation == Calculation::of(Aggregate::Sum, &column.name);
    if !subject.widget.query.measures.iter().any(is_shown) {
        return Ok(None);
    }
    let most = subject.most_in_a_group(Calculation::of(Aggregate::DistinctCount, &time.name)).await?;
    let why = format!("{} is a level at each {}, and is added up over {most} of them", column.name, time.name);
    Ok((most > 1).then(|| (Fault::SummedBalance { column: column.name.clone(), time: time.name.clone() }, why)))
}

/// Rows that are labelled as a total, and whose amounts are those of all the other rows together.
async fn total_row(subject: &Subject<'_>, amount: &Column) -> Result<Option<Flaw>, PortError> {
    let widget = subject.widget;
    let makes_a_whole = widget.kind == Kind::Pie
        || widget.query.measures.iter().any(|measure| measure.transform == Some(Transform::ShareOfTotal));
    for column in &subject.dataset.columns {
        let by = Dimension::of(&column.name);
        let is_stacked = widget.style.stacked && widget.query.dimensions.get(1) == Some(&by);
        let is_total = |value: &&Value| TOTAL_LABELS.contains(&value.to_string().to_lowercase().as_str());
        let label = column.profile.common.iter().map(|common| &common.value).find(is_total);
        let Some(label) = label.filter(|_| makes_a_whole || is_stacked || !widget.query.dimensions.contains(&by))
        else {
            continue;
        };
        let query = subject.query(vec![by], [Calculation::of(Aggregate::Sum, &amount.name)]);
        let rows = subject.inspector.query(&query).await?.rows;
        let sum = |is_label: bool| -> f64 {
            rows.iter()
                .filter(|row| (row.first() == Some(label)) == is_label)
                .filter_map(|row| row.last()?.as_f64())
                .sum()
        };
        let (total, rest) = (sum(true), sum(false));
        if rows.len() > 2 && total != 0.0 && (total - rest).abs() <= 1e-3 * total.abs() {
            let (name, total) = (&column.name, amount.format.full(total));
            let why = format!("the rows where {name} is “{label}” total the others ({total}), so all is counted twice");
            return Ok(Some((Fault::TotalRow { column: name.clone(), label: label.to_string() }, why)));
        }
    }
    Ok(None)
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
