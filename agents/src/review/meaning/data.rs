//! Facts about the rows that may mislead, and that only a person can settle. Each is a sentence that stands alone.

use std::collections::HashMap;

use chalkline_spec::wording::{counted, number};
use chalkline_spec::{
    Aggregate, Calculation, Column, DataType, Dimension, Fault, Measure, Operator, Query, Role, RowValue, Sort, Value,
};

use super::{Flaw, Subject};
use crate::PortError;
use crate::builtin::adds_up;

const MANY_BLANKS: f64 = 0.25;
/// Grouping by every column is too slow to wait for past this many cells.
const MOST_CELLS: u64 = 2_000_000;
const MOST_TERMS: usize = 6;
const FIRST_ROWS: u64 = 1000;
/// A stored ratio is often rounded to two decimals.
const ROUNDING: f64 = 0.0051;

pub(super) async fn facts(subject: &Subject<'_>) -> Result<Vec<Flaw>, PortError> {
    let query = &subject.widget.query;
    let keys = query.dimensions.iter().chain(query.filters.iter().map(|clause| &clause.field));
    let mut facts: Vec<Flaw> = keys.filter_map(|key| rival_spellings(subject.dataset.column(key.column())?)).collect();
    for (function, value) in subject.aggregates() {
        let Some(column) = subject.column(value) else { continue };
        match function {
            Aggregate::DistinctCount => facts.extend(rival_spellings(column)),
            Aggregate::Sum | Aggregate::Median => facts.extend(blanks(subject, column)),
            Aggregate::Mean => {
                facts.extend(blanks(subject, column).into_iter().chain(stored_ratio(subject, column).await?))
            }
            Aggregate::Percentile(_) | Aggregate::Min | Aggregate::Max | Aggregate::Count => {}
        }
    }
    Ok(facts)
}

fn rival_spellings(column: &Column) -> Option<Flaw> {
    let mut seen = HashMap::new();
    let is_category = column.role == Role::Dimension && column.data_type == DataType::Text;
    column.profile.common.iter().filter(|_| is_category).find_map(|common| {
        let text = common.value.to_string();
        let plain = deunicode::deunicode(&text).to_lowercase();
        // Marks can carry meaning beside digits and at the end: 1.5 and 15, A and A-.
        let is_mark = |letter: char| matches!(letter, '-' | '.' | '_' | '\'') && !plain.contains(char::is_numeric);
        let mut essence: String = plain.chars().filter(|letter| !letter.is_whitespace() && !is_mark(*letter)).collect();
        essence.extend(plain.ends_with('-').then_some('-'));
        // Other scripts lose too much when they are written in Latin letters.
        let is_latin = text.chars().all(|letter| letter < '\u{370}');
        let rival = seen.insert(if is_latin { essence } else { text.to_lowercase() }, text.clone())?;
        Some((
            Fault::RivalSpellings,
            format!("“{}”: “{rival}” and “{text}” are counted as different values.", column.name),
        ))
    })
}

fn blanks(subject: &Subject<'_>, column: &Column) -> Option<Flaw> {
    let (nulls, rows) = (column.profile.nulls, subject.dataset.rows);
    let is_said = subject.widget.query.filters.iter().any(|clause| clause.field.column() == column.name);
    let is_own = subject.dataset.look_up(&column.name).is_none();
    let sentence = format!(
        "{} is blank in {} of {}, which its totals and averages leave out.",
        column.name,
        number(nulls),
        counted(rows, "row")
    );
    (is_own && !is_said && nulls > 0 && nulls as f64 >= MANY_BLANKS * rows as f64)
        .then_some((Fault::ManyBlanks, sentence))
}

/// A column that is one amount divided by another in every row.
async fn stored_ratio(subject: &Subject<'_>, column: &Column) -> Result<Option<Flaw>, PortError> {
    let dataset = subject.dataset;
    let is_amount =
        |other: &&Column| other.data_type.is_number() && other.role == Role::Measure && adds_up(dataset, other);
    let amounts: Vec<&Column> = dataset.columns.iter().filter(is_amount).take(MOST_TERMS).collect();
    let is_candidate = column.data_type == DataType::Float && column.profile.distinct > 2 && !is_amount(&column);
    let pairs = amounts.iter().flat_map(|part| amounts.iter().map(move |whole| (&part.name, &whole.name)));
    let mut pairs: Vec<_> = pairs.filter(|(part, whole)| part != whole).collect();
    let spread = column.profile.max.as_f64().zip(column.profile.min.as_f64()).map_or(0.0, |(max, min)| max - min);
    if !is_candidate || pairs.is_empty() || dataset.look_up(&column.name).is_some() {
        return Ok(None);
    }
    let is_small = |gap: &Value| gap.as_f64().is_some_and(|gap| gap.abs() <= ROUNDING.min(spread / 10.0));
    // A file's first rows rule out nearly every pair, which spares a pass over all the rows for each.
    let first_rows = (!dataset.live && dataset.rows > FIRST_ROWS).then_some(Some(FIRST_ROWS));
    for slice in first_rows.into_iter().chain([None]) {
        let extremes = pairs.iter().flat_map(|(part, whole)| extreme_gaps(&column.name, part, whole));
        let gaps =
            subject.inspector.query(&Query { slice, ..subject.query(Vec::new(), extremes) }).await?.rows.concat();
        let may_hold = |gaps: &[Value]| gaps.iter().all(|gap| is_small(gap) || (slice.is_some() && gap.is_null()));
        pairs =
            pairs.into_iter().zip(gaps.chunks(2)).filter_map(|(pair, gaps)| may_hold(gaps).then_some(pair)).collect();
        if pairs.is_empty() {
            return Ok(None);
        }
    }
    let (part, whole) = pairs[0];
    let sentence = format!(
        "{} is {part} ÷ {whole} in each row. Its average weighs every row alike, and is not total {part} ÷ total {whole}.",
        column.name
    );
    let is_averaged = subject.most_in_a_group(Calculation::rows()).await? > 1;
    Ok(is_averaged.then(|| (Fault::UnweightedRatio { part: part.clone(), whole: whole.clone() }, sentence)))
}

/// The least and the most by which a column differs from one amount divided by another.
fn extreme_gaps(column: &str, part: &str, whole: &str) -> [Calculation; 2] {
    let formula = |operator, left, right| RowValue::Formula { operator, left: Box::new(left), right: Box::new(right) };
    let named = |name: &str| RowValue::Column(name.to_owned());
    let gap = formula(Operator::Subtract, named(column), formula(Operator::Divide, named(part), named(whole)));
    [Aggregate::Min, Aggregate::Max].map(|function| Calculation::Aggregate {
        function,
        of: gap.clone(),
        only: Vec::new(),
    })
}

/// Only where rows should differ: a table of a few categories repeats itself by nature.
pub(super) async fn repeated_rows(subject: &Subject<'_>) -> Result<Option<Flaw>, PortError> {
    let dataset = subject.dataset;
    let columns = &dataset.columns;
    let has_unique = columns.iter().any(|column| column.profile.distinct == dataset.rows);
    let keys =
        columns.iter().filter(|column| column.role == Role::Identifier).map(|column| column.profile.distinct).max();
    let is_detailed = columns.len() >= 5 && columns.iter().any(|column| column.data_type.is_date());
    if has_unique || (keys.is_none() && !is_detailed) || dataset.rows * columns.len() as u64 > MOST_CELLS {
        return Ok(None);
    }
    let by = columns.iter().map(|column| Dimension::of(&column.name)).collect();
    let query = Query::new(dataset.id.clone(), by, vec![Measure::row_count()]);
    let different = subject.inspector.query(&Query { sort: Sort::Largest, limit: Some(1), ..query }).await?.groups;
    let is_keyed = keys.is_some_and(|keys| keys * 10 >= different * 9);
    let repeats = dataset.rows.saturating_sub(different);
    let sentence = format!(
        "“{}” has {} equal to an earlier one in every column. Each is counted.",
        dataset.name,
        counted(repeats, "row")
    );
    Ok((repeats > 0 && (is_keyed || is_detailed)).then_some((Fault::RepeatedRows, sentence)))
}
