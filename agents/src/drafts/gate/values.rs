//! A category that no row has would silently match nothing, and give a plausible wrong number.

use chalkline_spec::{
    Calculation, Clause, Condition, Dataset, DatasetId, Dimension, Measure, Query, QueryColumn, Relation, RowValue,
    Test, Value,
};

use crate::queries::contents::Contents;
use crate::{Inspector, PortError};

/// A value that a query names and no row has.
pub(crate) struct Invented {
    pub dataset: DatasetId,
    pub column: String,
    pub key: Value,
}

pub(crate) async fn refuse_invented(query: &Query, inspector: &Inspector) -> Result<(), PortError> {
    let Some(Invented { column, key, .. }) = invented(query, inspector).await? else { return Ok(()) };
    let doubted = if matches!(key, Value::Text(_)) { "the spelling" } else { "it" };
    Err(PortError(format!("No row has “{key}” in {column}. Check {doubted} against the data.")))
}

pub(crate) async fn invented(query: &Query, inspector: &Inspector) -> Result<Option<Invented>, PortError> {
    let mut query = query.clone();
    // A named measure is the person's own, and may wait for a value that a later file brings.
    query.every_measure_mut().filter(|it| it.named.is_some()).for_each(|it| it.calculation = Calculation::rows());
    let own = inspector.dataset(&query.dataset)?.extended(&query.columns);
    let mut asked = Vec::new();
    for (at, condition) in Contents::of(&query).conditions {
        let Some((column, keys)) = picked(condition) else { continue };
        let other = at.and_then(|name| inspector.catalog().dataset_named(name));
        let dataset = other.filter(|other| other.column(column).is_some()).unwrap_or(&own);
        if !asked.contains(&(&dataset.id, condition))
            && let Some(key) = missing(dataset, column, &keys, inspector).await?
        {
            return Ok(Some(Invented { dataset: dataset.id.clone(), column: column.to_owned(), key }));
        }
        asked.push((&dataset.id, condition));
    }
    Ok(None)
}

/// A column, and the values of it that a condition names.
fn picked(condition: &Condition) -> Option<(&str, Vec<Value>)> {
    match condition {
        Condition::Clause(Clause {
            field: Dimension::Column { column },
            test: Test::OneOf(keys) | Test::NoneOf(keys),
        }) => Some((column, keys.iter().filter(|key| !key.is_null()).cloned().collect())),
        Condition::Compare { left, is: Relation::Equal | Relation::NotEqual, right } => match (left, right) {
            (RowValue::Column(column), RowValue::Text(text)) | (RowValue::Text(text), RowValue::Column(column)) => {
                Some((column, vec![text.as_str().into()]))
            }
            _ => None,
        },
        Condition::Clause(_)
        | Condition::Compare { .. }
        | Condition::Any(_)
        | Condition::All(_)
        | Condition::Not(_)
        | Condition::HasRows { .. } => None,
    }
}

async fn missing(
    dataset: &Dataset,
    column: &str,
    keys: &[Value],
    inspector: &Inspector,
) -> Result<Option<Value>, PortError> {
    let mut present = Query::new(dataset.id.clone(), vec![Dimension::of(column)], vec![Measure::row_count()]);
    // An answer need never stand alone in a cell.
    let answers = dataset.column(column).and_then(|column| column.meaning.list()).map(|list| &list.answers);
    let mut labels: Vec<Value> = answers.into_iter().flatten().map(|answer| answer.as_str().into()).collect();
    if let Some(worked) = dataset.worked(column) {
        // That no row gets a label, or comes to a number, is an answer.
        if worked.column.data_type.is_number() {
            return Ok(None);
        }
        labels.extend(worked.value.operands().into_iter().filter_map(RowValue::text).map(Value::from));
        let columns =
            dataset.worked.iter().map(|it| QueryColumn { name: it.column.name.clone(), value: it.value.clone() });
        present.columns.extend(columns);
    }
    if keys.iter().all(|key| labels.contains(key)) {
        return Ok(None);
    }
    present.filters.push(Clause::one_of(Dimension::of(column), keys.to_vec()).into());
    let found = inspector.query(&present).await?;
    let is_known = |key: &&Value| labels.contains(key) || found.rows.iter().any(|row| row.first() == Some(key));
    Ok(keys.iter().find(|key| !is_known(key)).cloned())
}
