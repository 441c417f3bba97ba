//! Makes one row of each group, through the query engine, so that its numbers are those of a widget.

use chalkline_spec::{self as spec, Catalog, Dimension, Measure, NumberFormat, Query, Role, Sort, Value, wording};
use polars::prelude::{
    BooleanChunked, Column, DataType, Float64Chunked, Int32Chunked, Int64Chunked, IntoColumn, StringChunked,
};

use super::{named, rows_of};
use crate::draft::{self, Draft, Fault, unfit};
use crate::engine::Shared;
use crate::{query, values};

pub fn run(shared: &Shared, draft: &mut Draft, by: &[Dimension], measures: &[Measure]) -> Result<(), Fault> {
    if by.is_empty() && measures.is_empty() {
        return unfit("It has nothing to group by or to work out. Add a measure.");
    }
    let input = draft.store(shared)?;
    // An order by size fills no gaps, and needs a measure.
    let asked = measures.iter().cloned().chain([Measure::row_count()]).collect();
    let query = Query { sort: Sort::Largest, ..Query::new(input.id.clone(), by.to_vec(), asked) };
    let catalog = Catalog { datasets: vec![input.clone()], ..Catalog::default() };
    let mut table = query::answer(shared, &catalog, &query)?;
    table.rows.sort_by(|a, b| a[..by.len()].cmp(&b[..by.len()]));
    let values = |index: usize| table.rows.iter().map(move |row| &row[index]);

    let stored_types: Vec<DataType> = draft.cells.iter().map(|cells| cells.dtype().clone()).collect();
    draft.clear(table.rows.len());
    for (index, dimension) in by.iter().enumerate() {
        let position = draft::position(&input, dimension.column())?;
        let old = &input.columns[position];
        let (data_type, role, format) = match dimension {
            Dimension::Column { .. } => (stored_types[position].clone(), old.role, old.format.clone()),
            Dimension::Period { .. } => (DataType::Date, Role::Time, NumberFormat::Plain),
            Dimension::Part { .. } => (DataType::Int64, Role::Dimension, NumberFormat::Plain),
            Dimension::Bins { .. } => (DataType::Float64, Role::Dimension, old.format.clone()),
        };
        let cells = column(values(index), &data_type)?;
        let role = if role == Role::Measure { Role::Dimension } else { role };
        let is_only_use =
            by.iter().filter(|other| draft::position(&input, other.column()).ok() == Some(position)).count() == 1;
        let keeps_name = matches!(dimension, Dimension::Column { .. })
            || (is_only_use && matches!(dimension, Dimension::Period { .. }));
        let column = if keeps_name {
            let (aliases, synonyms) = (old.aliases.clone(), old.synonyms.clone());
            spec::Column { aliases, synonyms, ..draft::describe(&old.name, &cells, format, Some(role))? }
        } else {
            draft::describe(&wording::capitalised(&dimension.describe()), &cells, format, Some(role))?
        };
        draft.add(column, cells)?;
    }
    for (index, measure) in (by.len()..).zip(measures) {
        let are_whole = values(index).all(|value| matches!(value, Value::Int(_) | Value::Null));
        let own = input.type_of_figure(&measure.calculation);
        let (data_type, role) = match () {
            () if own.is_date() => (values::stored_type(own), Role::Time),
            () if !own.is_number() => (values::stored_type(own), Role::Dimension),
            () => (if are_whole { DataType::Int64 } else { DataType::Float64 }, Role::Measure),
        };
        let cells = column(values(index), &data_type)?;
        draft.add(draft::describe(&measure.name, &cells, measure.format.clone(), Some(role))?, cells)?;
    }

    let groups = if by.is_empty() {
        String::new()
    } else {
        format!(", one for each {}", wording::listed(by.iter().map(Dimension::describe), "and"))
    };
    draft.note(format!(
        "Aggregated {} into {}{groups}. No other column is kept.",
        rows_of(input.rows as usize),
        wording::number(draft.dataset.rows)
    ));
    let is_additive = |measure: &&Measure| measure.calculation.is_additive() && measure.transform.is_none();
    let others: Vec<&String> = measures.iter().filter(|one| !is_additive(one)).map(|measure| &measure.name).collect();
    if !others.is_empty() && !by.is_empty() {
        draft
            .note(format!("Adding or averaging the rows of {} does not give the figure for the whole.", named(others)));
    }
    Ok(())
}

fn column<'a>(cells: impl Iterator<Item = &'a Value>, data_type: &DataType) -> Result<Column, Fault> {
    let whole = |value: &Value| if let Value::Int(number) = value { Some(*number) } else { None };
    let flag = |value: &Value| if let Value::Bool(flag) = value { Some(*flag) } else { None };
    let micros =
        |value: &Value| if let Value::DateTime(at) = value { Some(at.and_utc().timestamp_micros()) } else { None };
    let column = match data_type {
        DataType::Int64 => cells.map(whole).collect::<Int64Chunked>().into_column(),
        DataType::Float64 => cells.map(Value::as_f64).collect::<Float64Chunked>().into_column(),
        DataType::Boolean => cells.map(flag).collect::<BooleanChunked>().into_column(),
        DataType::Date => cells.map(|value| value.as_date().map(values::days)).collect::<Int32Chunked>().into_column(),
        DataType::Datetime(..) => cells.map(micros).collect::<Int64Chunked>().into_column(),
        _ => cells.map(|value| (!value.is_null()).then(|| value.to_string())).collect::<StringChunked>().into_column(),
    };
    Ok(column.cast(data_type)?)
}
