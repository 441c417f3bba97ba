mod calculation;
mod data;

use async_trait::async_trait;
use chalkline_spec::wording::counted;
use chalkline_spec::{
    Calculation, Column, Dataset, Dimension, Fault, Measure, Query, Reviewer, RowValue, Sort, Widget,
};

use super::{Case, Check, Doubts};
use crate::{Inspector, PortError, doubts_on};

/// Looks for numbers that are worked out correctly and still mislead.
pub(super) struct Meaning;

/// One widget, with the data that it reads.
struct Subject<'a> {
    widget: &'a Widget,
    dataset: &'a Dataset,
    inspector: &'a Inspector,
}

/// A fault with its evidence.
type Flaw = (Fault, String);

#[async_trait]
impl Check for Meaning {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Meaning
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        let mut seen_datasets = Vec::new();
        for widget in &case.built.widgets {
            let is_first_on_its_data = !seen_datasets.contains(&&widget.query.dataset);
            seen_datasets.push(&widget.query.dataset);
            if let Err(error) = check(widget, is_first_on_its_data, case, doubts).await {
                doubts.not_checked(Some(&widget.id), format!("{}: could not be looked into. {error}", widget.title));
            }
        }
        format!("No misleading calculation found in {}", counted(case.built.widgets.len(), "widget"))
    }
}

async fn check(widget: &Widget, looks_at_rows: bool, case: &Case<'_>, doubts: &mut Doubts) -> Result<(), PortError> {
    let subject =
        Subject { widget, dataset: case.inspector.dataset(&widget.query.dataset)?, inspector: case.inspector };
    for (fault, why) in calculation::flaws(&subject).await? {
        doubts.fail(Some(&widget.id), fault, format!("{}: {why}", widget.title));
    }
    for (_, doubt) in doubts_on(widget, case.inspector.catalog(), &case.built.model) {
        doubts.not_checked(Some(&widget.id), format!("{}: {}", widget.title, doubt.message));
    }
    let mut facts = data::facts(&subject).await?;
    if looks_at_rows {
        facts.extend(data::repeated_rows(&subject).await?);
    }
    for (fault, sentence) in facts {
        // A run states such a fact in its report. A review on demand fails one that nothing has stated.
        if !case.is_audit() || case.plan.assumptions.contains(&sentence) || subject.dataset.notes.contains(&sentence) {
            doubts.remark(&widget.id, sentence);
        } else {
            doubts.fail(Some(&widget.id), fault, format!("{}: {sentence}", widget.title));
        }
    }
    Ok(())
}

impl Subject<'_> {
    /// Every aggregate of the widget that is worked out on its own dataset, from inside formulas too.
    fn aggregates(&self) -> Vec<(chalkline_spec::Aggregate, &RowValue)> {
        let mut waiting: Vec<&Calculation> = self.widget.query.measures.iter().map(|one| &one.calculation).collect();
        let mut found = Vec::new();
        while let Some(calculation) = waiting.pop() {
            match calculation {
                Calculation::Aggregate { function, of, .. } if !found.contains(&(*function, of)) => {
                    found.push((*function, of));
                }
                Calculation::Formula { left, right, .. } => waiting.extend([&**left, &**right]),
                Calculation::Aggregate { .. }
                | Calculation::Rows { .. }
                | Calculation::Last { .. }
                | Calculation::Number { .. }
                | Calculation::Elsewhere { .. } => {}
            }
        }
        found
    }

    fn column(&self, value: &RowValue) -> Option<&Column> {
        if let RowValue::Column(name) = value { self.dataset.column(name) } else { None }
    }

    /// Asks something else of the widget's rows.
    fn query(&self, dimensions: Vec<Dimension>, calculations: impl IntoIterator<Item = Calculation>) -> Query {
        let measures = calculations.into_iter().map(|one| Measure::new("", one, Default::default())).collect();
        Query {
            filters: self.widget.query.filters.clone(),
            ..Query::new(self.dataset.id.clone(), dimensions, measures)
        }
    }

    /// The highest value of a calculation in any of the widget's groups.
    async fn most_in_a_group(&self, calculation: Calculation) -> Result<u64, PortError> {
        let query = self.query(self.widget.query.dimensions.clone(), [calculation]);
        let table = self.inspector.query(&Query { sort: Sort::Largest, limit: Some(1), ..query }).await?;
        Ok(table.rows.first().and_then(|row| row.last()?.as_f64()).unwrap_or_default() as u64)
    }
}
