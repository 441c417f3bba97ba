use async_trait::async_trait;
use chalkline_spec::wording::{counted, number};
use chalkline_spec::{Fault, Reviewer, Selection, Value, Widget};

use super::{Case, Check, Doubts, MAX_RECOMPUTED_ROWS, agreement};
use crate::{Inspector, PortError};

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
    if inspector.dataset(&drawn.dataset)?.rows > MAX_RECOMPUTED_ROWS {
        doubts.not_checked(
            id,
            format!("{title}: not recomputed, as its data has over {} rows", number(MAX_RECOMPUTED_ROWS)),
        );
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
