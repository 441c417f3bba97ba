//! Rows that total other rows, and are counted with them.

use chalkline_spec::meaning::Certainty;
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, Dimension, Fault, Kind, Role, Test, Transform, Value,
};

use super::{Flaw, Subject};
use crate::PortError;

const TOTAL_LABELS: [&str; 6] = ["total", "totals", "grand total", "all", "overall", "world"];
const MOST_MEMBERS: u64 = 50;
const MOST_COLUMNS: usize = 6;
/// Among smaller whole numbers, one group equals the rest by chance.
const LEAST_UNLABELLED: f64 = 5000.0;

pub(super) async fn counted_twice(subject: &Subject<'_>, part: &Calculation) -> Result<Option<Flaw>, PortError> {
    let is_exposed = |column: &&Column| mixes_members(subject, part, column);
    let is_summed = matches!(
        part,
        Calculation::Aggregate {
            function: Aggregate::Sum
                | Aggregate::Mean
                | Aggregate::StandardDeviation
                | Aggregate::WeightedMean
                | Aggregate::Correlation,
            ..
        } | Calculation::Last { .. }
    );
    for column in subject.dataset.columns.iter().filter(is_exposed).filter(|_| is_summed) {
        let Some(totals) = column.meaning.totals() else { continue };
        let listed = Clause::one_of(
            Dimension::of(&column.name),
            totals.members.iter().map(|member| member.as_str().into()).collect(),
        );
        let members = Calculation::of(Aggregate::DistinctCount, &column.name);
        let [all, are_totals] = subject.figures(part, [members.clone(), members.only(&listed)]).await?;
        if are_totals > 0.0 && all > 1.0 {
            let label = totals.whole.as_ref().or(totals.members.first()).cloned().unwrap_or_default();
            let why = format!(
                "in {}, the rows of {} total other rows, and are counted with them",
                column.name,
                totals.named()
            );
            return Ok(Some((Fault::TotalRow { column: column.name.clone(), label }, why)));
        }
    }
    let amount =
        subject.column(part).filter(|_| matches!(part, Calculation::Aggregate { function: Aggregate::Sum, .. }));
    let Some(amount) = amount.filter(|_| !subject.is_apart) else { return Ok(None) };
    let is_suspect = |column: &&Column| {
        let is_chosen = column.meaning.totals.as_ref().is_some_and(|totals| totals.certainty == Certainty::Chosen);
        let is_short = column.role == Role::Dimension
            && (4..=MOST_MEMBERS).contains(&column.profile.distinct)
            && subject.may_suspect();
        column.data_type == DataType::Text && !is_chosen && (is_short || is_any_labelled(column))
    };
    let mut suspects: Vec<&Column> = subject.dataset.columns.iter().filter(is_suspect).filter(is_exposed).collect();
    suspects.sort_by_key(|column| !is_any_labelled(column));
    suspects.truncate(MOST_COLUMNS);
    let sums = |column: &&Column| {
        subject.query(part, vec![Dimension::of(&column.name)], [Calculation::of(Aggregate::Sum, &amount.name)])
    };
    for (column, table) in
        suspects.iter().zip(subject.inspector.query_all(&Vec::from_iter(suspects.iter().map(sums))).await)
    {
        if let Some((label, total)) = equal_to_the_rest(&table?.rows) {
            let (name, total) = (&column.name, amount.format.full(total));
            let why = format!("the rows where {name} is “{label}” total the others ({total}), so all is counted twice");
            return Ok(Some((Fault::TotalRow { column: name.clone(), label }, why)));
        }
    }
    Ok(None)
}

fn is_labelled(value: &Value) -> bool {
    TOTAL_LABELS.contains(&value.to_string().to_lowercase().as_str())
}

fn is_any_labelled(column: &Column) -> bool {
    column.profile.common.iter().any(|common| is_labelled(&common.value))
}

/// A total may stand beside its parts, but not be added to them, share a whole with them or be ranked among them.
fn mixes_members(subject: &Subject<'_>, part: &Calculation, column: &Column) -> bool {
    let (widget, query) = (subject.widget, &subject.widget.query);
    let twins = column.meaning.totals().map_or(&[][..], |totals| &totals.twins);
    let is_it = |by: &Dimension| twins.iter().chain([&column.name]).any(|name| subject.is_on(by, name));
    let makes_a_whole = widget.kind == Kind::Pie
        || query.measures.iter().any(|measure| measure.transform == Some(Transform::ShareOfTotal));
    let is_stacked = widget.style.stacked && query.dimensions.get(1).is_some_and(is_it);
    let is_named = query
        .clauses()
        .chain(part.clauses())
        .any(|clause| is_it(&clause.field) && matches!(clause.test, Test::OneOf(_)));
    let is_ranked = (query.limit.is_some() || !widget.style.folds.is_empty()) && !is_named;
    makes_a_whole || is_stacked || is_ranked || widget.style.totals || !query.dimensions.iter().any(is_it)
}

fn equal_to_the_rest(rows: &[Vec<Value>]) -> Option<(String, f64)> {
    let groups: Vec<(&Value, f64)> =
        rows.iter().filter_map(|row| Some((row.first()?, row.last()?.as_f64()?))).collect();
    let all: f64 = groups.iter().map(|(_, sum)| sum).sum();
    let is_it = |(label, sum): &&(&Value, f64)| {
        let gap = (all - 2.0 * sum).abs() / sum.abs();
        let is_exact = groups.len() > 3 && gap <= 1e-7 && (sum.abs() >= LEAST_UNLABELLED || sum.fract() != 0.0);
        !label.is_null() && (is_exact || is_labelled(label) && groups.len() > 2 && gap <= 1e-3)
    };
    groups.iter().find(is_it).map(|(label, sum)| (label.to_string(), *sum))
}
