use async_trait::async_trait;
use chalkline_spec::wording::{counted, number};
use chalkline_spec::{Fault, Measure, Query, Reviewer, Selection, Value, Widget};

use super::{Case, Check, Doubts, MAX_RECOMPUTED_ROWS, agreement};
use crate::{Inspector, PortError};

const SLICE_ROWS: u64 = 100_000;

/// Works every widget out again with the plain row loop, both as drawn and before folding.
pub(super) struct Numbers;

#[async_trait]
impl Check for Numbers {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Numbers
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        for widget in &case.built.widgets {
            if let Err(error) = check(widget, case.inspector, doubts).await {
                doubts.fail(Some(&widget.id), Fault::WrongNumbers, format!("{}: {error}", widget.title));
            }
        }
        format!("{} recomputed from the rows", counted(case.built.widgets.len(), "widget"))
    }
}

async fn check(widget: &Widget, inspector: &Inspector, doubts: &mut Doubts) -> Result<(), PortError> {
    let (id, title) = (Some(&widget.id), &widget.title);
    let drawn = widget.drawn_query(&Selection::default());
    let shown = inspector.query(&drawn).await?;
    if shown.rows.iter().all(|row| row.iter().skip(drawn.dimensions.len()).all(Value::is_null)) {
        doubts.fail(id, Fault::NoNumbers, format!("{title}: no row gives it a value, so it would be empty"));
        return Ok(());
    }
    let rows = inspector.dataset(&drawn.dataset)?.rows;
    if rows > MAX_RECOMPUTED_ROWS {
        match difference_in_part(widget, inspector).await? {
            Some(difference) => doubts.fail(id, Fault::WrongNumbers, format!("{title}: {difference}")),
            None => {
                let (slice, rows) = (number(SLICE_ROWS), number(rows));
                doubts.not_checked(
                    id,
                    format!("{title}: right on the first {slice} of {rows} rows; the rest were not recomputed"),
                );
            }
        }
        return Ok(());
    }
    let mut results = vec![(&drawn, shown)];
    if !widget.style.folds.is_empty() {
        results.push((&widget.query, inspector.query(&widget.query).await?));
    }
    for (query, shown) in results {
        match inspector.recompute(query).await.map(|recomputed| agreement::difference(query, &shown, &recomputed)) {
            Ok(None) => continue,
            Ok(Some(difference)) => doubts.fail(id, Fault::WrongNumbers, format!("{title}: {difference}")),
            Err(error) => doubts.not_checked(id, format!("{title}: could not be recomputed. {error}")),
        }
        break;
    }
    Ok(())
}

/// For data too large to recompute: a slice of it, and whether the groups of the whole add up to its total.
async fn difference_in_part(widget: &Widget, inspector: &Inspector) -> Result<Option<String>, PortError> {
    let slice = Query { slice: Some(SLICE_ROWS), ..widget.drawn_query(&Selection::default()) };
    if let Some(difference) =
        agreement::difference(&slice, &inspector.query(&slice).await?, &inspector.recompute(&slice).await?)
    {
        return Ok(Some(format!("in the first {} rows, {difference}", number(SLICE_ROWS))));
    }
    let query = &widget.query;
    let dataset = inspector.dataset(&query.dataset)?;
    let adds_up = |measure: &&Measure| {
        let calculation = &measure.calculation;
        let is_own = calculation.columns().iter().all(|column| dataset.look_up(column).is_none());
        measure.transform.is_none() && calculation.is_additive() && is_own
    };
    let Some(measure) = query.measures.iter().find(adds_up) else { return Ok(None) };
    let parts = Query { measures: vec![measure.clone()], limit: None, ..query.clone() };
    let total = Query { dimensions: Vec::new(), folds: Vec::new(), ..parts.clone() };
    let amounts: Vec<f64> = inspector.query(&parts).await?.rows.iter().filter_map(|row| row.last()?.as_f64()).collect();
    let (sum, size) = (amounts.iter().sum::<f64>(), amounts.iter().map(|amount| amount.abs()).sum::<f64>());
    let total = inspector.query(&total).await?.figure().unwrap_or_default();
    Ok(((sum - total).abs() > 1e-9 * size).then(|| format!("its groups add up to {sum}, but its total is {total}")))
}
