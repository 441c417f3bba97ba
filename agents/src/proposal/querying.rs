//! Runs an outside agent's query as a widget with those numbers would be run, and keeps nothing.

use chalkline_spec::{Dashboard, Kind, Measure, Query, Style, Table};

use super::{Definitions, DraftBuilder, Numbers};
use crate::builtin::unplaced;
use crate::drafts::{adapting, gate};
use crate::{Brief, Draft, Ids, Inspector, objections};

pub struct Queried {
    pub query: Query,
    pub table: Table,
    /// What was done to suit the data, and what the reader of the result should know.
    pub notes: Vec<String>,
    /// What the Meaning reviewer has against it.
    pub objections: Vec<String>,
}

/// `definitions` hold for this query alone.
pub async fn run_query(
    numbers: &Numbers,
    definitions: Option<&Definitions>,
    most_rows: u32,
    dashboard: &Dashboard,
    inspector: &Inspector,
) -> Result<Queried, String> {
    let (answers, ids, today) = (&Default::default(), Ids::default(), inspector.today());
    let dashboard = &Dashboard { model: dashboard.model.clone(), ..Dashboard::default() };
    let brief = Brief { text: "", dashboard, revising: None, focus: None, today, ids, answers, scope: &[] };
    let mut builder = DraftBuilder::new(brief, &inspector.under(&dashboard.model).await);
    if let Some(definitions) = definitions {
        builder.define(definitions).await?;
    }
    let query = builder.query(numbers).await?;
    builder.check_searches(&query).await?;
    builder.run(query, most_rows).await
}

impl DraftBuilder<'_> {
    pub async fn query(&mut self, numbers: &Numbers) -> Result<Query, String> {
        self.spelt(|context| numbers.query(context)).await
    }

    pub async fn run(&self, query: Query, most_rows: u32) -> Result<Queried, String> {
        let told = |error: crate::PortError| self.told(&error.0);
        let start = Dashboard { model: self.draft.dashboard.model.clone(), ..Dashboard::default() };
        let widgets = vec![unplaced(Kind::Table, query, Style::default())];
        let mut draft = Draft { dashboard: Dashboard { widgets, ..start.clone() }, ..Draft::default() };
        adapting::adapt(&mut draft, &start, &self.inspector).await;
        let query = draft.dashboard.widgets.pop().ok_or_else(|| self.told(&draft.unmet.join(" ")))?.query;
        let inspector = self.inspector.under(&draft.dashboard.model).await;
        gate::refuse_invented(&query, &inspector).await.map_err(told)?;
        let limit = Some(query.limit.unwrap_or(most_rows).min(most_rows));
        let table = inspector.query(&Query { limit, ..query.clone() }).await.map_err(told)?;
        // A query has no steps.
        let mut notes: Vec<String> = draft.assumptions.iter().map(|it| it.replace(adapting::UNTICKING, "")).collect();
        if !query.filters.is_empty() {
            let count = inspector.query(&query.asking(Vec::new(), vec![Measure::row_count()])).await;
            notes.extend(
                count.is_ok_and(|it| it.figure() == Some(0.0)).then(|| "No row passes the conditions.".to_owned()),
            );
        }
        Ok(Queried { objections: objections(&query, &inspector).await.map_err(told)?, query, table, notes })
    }
}
