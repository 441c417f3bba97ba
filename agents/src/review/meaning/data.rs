//! Facts about the rows that may mislead, and that only a person can settle. Each is a sentence that stands alone.

use chalkline_spec::wording::{capitalised, counted, number};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Condition, DatePart, Dimension, Fault, Link, Measure, Query, Role,
    RowValue, Sort, Test, Value,
};

use super::{Subject, calculation};
use crate::PortError;
use crate::queries::cautions;
use crate::queries::contents::Contents;
use crate::review::Fact;

const MANY_BLANKS: f64 = 0.25;
/// Grouping by every column is too slow to wait for past this many cells.
const MOST_CELLS: u64 = 2_000_000;
pub(super) async fn facts(subject: &Subject<'_>) -> Result<Vec<Fact>, PortError> {
    let query = &subject.widget.query;
    let contents = Contents::of(query);
    let searches = |key: &str| {
        contents.clauses().filter(|(_, clause)| clause.field.column() == key && clause.test.text().is_some()).count()
    };
    // A search within text names no category.
    let is_category = |key: &str| contents.keys.iter().filter(|(_, other)| *other == key).count() > searches(key);
    let keys = contents.keys.iter().filter(|(at, key)| at.is_none() && is_category(key));
    let mut facts: Vec<Fact> = keys.filter_map(|(_, key)| rival_spellings(subject.dataset.column(key)?)).collect();
    for part in subject.parts() {
        let (Calculation::Aggregate { function, of, .. }, Some(column)) = (part, subject.column(part)) else {
            continue;
        };
        match function {
            Aggregate::DistinctCount => facts.extend(rival_spellings(column)),
            Aggregate::Sum if matches!(of, RowValue::Once { .. }) => {
                facts.extend(overlap(subject, part, column).await?)
            }
            Aggregate::Sum | Aggregate::Median | Aggregate::StandardDeviation => facts.extend(blanks(subject, column)),
            Aggregate::Mean => {
                let unweighted = calculation::unweighted(subject, part, column).await?;
                let fact = |(fault, why): (Fault, String)| Fact {
                    fault,
                    subject: column.name.clone(),
                    sentence: capitalised(&why) + ".",
                };
                facts.extend(blanks(subject, column).into_iter().chain(unweighted.map(fact)));
            }
            Aggregate::Percentile(_)
            | Aggregate::Min
            | Aggregate::Max
            | Aggregate::Count
            | Aggregate::Correlation
            | Aggregate::WeightedMean => {}
        }
    }
    for link in cautions::links(subject.dataset, query, subject.inspector.catalog()) {
        facts.extend(blank_keys(subject, link).await?);
    }
    Ok(facts)
}

fn rival_spellings(column: &Column) -> Option<Fact> {
    let (rarer, usual) = column.meaning.spellings.first_key_value()?;
    let sentence = format!("“{}”: “{usual}” and “{rarer}” are counted as different values.", column.name);
    Some(Fact { fault: Fault::RivalSpellings, subject: column.name.clone(), sentence })
}

/// Whether the groups of a total that counts each parent once come to more than the whole.
async fn overlap(subject: &Subject<'_>, part: &Calculation, column: &Column) -> Result<Option<Fact>, PortError> {
    let (dimensions, keys) =
        (&subject.widget.query.dimensions, part.row_value().map(RowValue::guides).unwrap_or_default());
    let (Some(by), Some(key)) = (dimensions.last(), keys.first()) else { return Ok(None) };
    let parents = Calculation::of(Aggregate::DistinctCount, *key);
    let groups = subject.inspector.query(&subject.query(part, dimensions.clone(), [parents.clone()])).await?.rows;
    let [all] = subject.figures(part, [parents]).await?;
    let sentence = format!(
        "One {key} can fall under several values of {}, so the groups' {} comes to more than the total.",
        by.column(),
        column.name
    );
    let counted: f64 = groups.iter().filter_map(|row| row.last()?.as_f64()).sum();
    Ok((counted > all).then(|| Fact { fault: Fault::OverlappingGroups, subject: column.name.clone(), sentence }))
}

/// An average of daily totals is high for a group that has no rows on many of the days that others have.
pub(super) async fn empty_periods(subject: &Subject<'_>, measure: &Measure) -> Result<Option<String>, PortError> {
    let (query, own) = (&subject.widget.query, &measure.calculation);
    let Calculation::Across { function: Aggregate::Mean, each, of, keep, .. } = own else { return Ok(None) };
    let [periods @ Dimension::Period { column, grain, .. }] = each.as_slice() else { return Ok(None) };
    let divides_them =
        |by: &Dimension| by.column() == column && !matches!(by, Dimension::Part { part: DatePart::Hour, .. });
    if query.dimensions.is_empty() || query.dimensions.iter().any(divides_them) || !keep.is_empty() || !of.is_additive()
    {
        return Ok(None);
    }
    let counting = |by| query.asking(by, vec![Measure::new("", Calculation::count_of(periods), Default::default())]);
    let groups = subject.inspector.query(&counting(query.dimensions.clone())).await?.rows;
    let all = subject.inspector.query(&counting(Vec::new())).await?.figure().unwrap_or_default();
    let counts: Vec<f64> = groups.iter().filter_map(|row| row.last()?.as_f64()).filter(|count| *count > 0.0).collect();
    let fewest = counts.iter().copied().fold(all, f64::min);
    // Groups that share no period, as weekdays do not, lack none of their own.
    let is_high = counts.iter().sum::<f64>() > all && all - fewest >= MANY_BLANKS * all;
    let sentence = format!(
        "It averages only the {}s in which a group has rows, and one group has rows in just {} of {}. \
         The editor can count the empty ones as zero.",
        grain.noun(),
        number(fewest as u64),
        number(all as u64)
    );
    Ok(is_high.then_some(sentence))
}

/// Rows with no key look nothing up. In a grouping they are on show as a blank, and anywhere else they go unseen.
async fn blank_keys(subject: &Subject<'_>, link: &Link) -> Result<Option<Fact>, PortError> {
    let (dataset, query, hop) = (subject.dataset, &subject.widget.query, &link.relationship);
    let is_beyond = |name: &str| dataset.look_up(name).is_some_and(|related| related.path.contains(hop));
    let measured = query.measures.iter().flat_map(|measure| measure.calculation.columns());
    let is_unseen = measured.chain(query.filters.iter().flat_map(Condition::columns)).any(is_beyond);
    let key =
        dataset.column(&hop.from_column).filter(|key| hop.from == dataset.id && is_unseen && key.profile.nulls > 0);
    let Some(key) = key else { return Ok(None) };
    let mut blank = Query::new(dataset.id.clone(), Vec::new(), vec![Measure::row_count()]);
    blank.columns.clone_from(&query.columns);
    blank.filters.extend(query.filters.iter().filter(|it| !it.columns().into_iter().any(is_beyond)).cloned());
    blank.filters.push(Clause { field: Dimension::of(&key.name), test: Test::OneOf(vec![Value::Null]) }.into());
    let rows = subject.inspector.query(&blank).await?.figure().unwrap_or_default() as u64;
    let sentence = format!(
        "{} is blank in {} of “{}”, which look nothing up.",
        key.name,
        counted(rows, "row"),
        subject.widget.title
    );
    Ok((rows > 0).then(|| Fact {
        fault: Fault::UnmatchedRows(key.name.clone()),
        subject: subject.widget.id.to_string(),
        sentence,
    }))
}

fn blanks(subject: &Subject<'_>, column: &Column) -> Option<Fact> {
    let (nulls, rows) = (column.profile.nulls, subject.dataset.rows);
    let is_side = subject.dataset.meaning.sides.as_ref().is_some_and(|sides| sides.contains(&column.name));
    let is_said = is_side || subject.widget.query.filters.iter().any(|condition| condition.picks_by(&column.name));
    let is_own = subject.dataset.look_up(&column.name).is_none();
    let sentence = format!(
        "{} is blank in {} of {}, which its totals and averages leave out.",
        column.name,
        number(nulls),
        counted(rows, "row")
    );
    (is_own && !is_said && nulls > 0 && nulls as f64 >= MANY_BLANKS * rows as f64).then(|| Fact {
        fault: Fault::ManyBlanks,
        subject: column.name.clone(),
        sentence,
    })
}

/// Only where rows should differ: a table of a few categories repeats itself by nature.
pub(super) async fn repeated_rows(subject: &Subject<'_>) -> Result<Option<Fact>, PortError> {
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
    Ok((repeats > 0 && (is_keyed || is_detailed)).then(|| Fact {
        fault: Fault::RepeatedRows,
        subject: dataset.name.clone(),
        sentence,
    }))
}
