//! Shows a dataset's rows, and tries definitions without storing them.

use chalkline_agents::Inspector;
use chalkline_spec::api::{FormulaRequest, FormulaResponse, Page, RowsRequest, RowsResponse};
use chalkline_spec::formula::{self, FormulaError};
use chalkline_spec::{CalculatedColumn, Dashboard, DashboardId, Definition, NamedMeasure, NumberFormat, Query, Value};

use super::Service;
use crate::ServiceError;

const VALUES_SHOWN: u32 = 5;

impl Service {
    pub async fn rows(&self, id: &DashboardId, request: &RowsRequest) -> Result<RowsResponse, ServiceError> {
        let session = self.session(id)?;
        let (dashboard, mut inspector) = self.view(&session, &session.snapshot(), request.plan.as_ref()).await?;
        if let Some(definition) = &request.trying {
            inspector = tried(definition, &dashboard, &inspector).await.map_err(ServiceError::Invalid)?;
        }
        let dataset = inspector.dataset(&request.dataset)?.clone();
        let rows = self
            .engine
            .page(&dataset, &request.page)
            .await
            .map_err(|error| ServiceError::Invalid(error.to_string()))?;
        Ok(RowsResponse { dataset, rows })
    }

    pub async fn try_formula(
        &self,
        id: &DashboardId,
        request: &FormulaRequest,
    ) -> Result<FormulaResponse, ServiceError> {
        let session = self.session(id)?;
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), None).await?;
        let result = match &request.definition {
            Definition::Column(column) => self.try_column(column, &dashboard, &inspector).await,
            Definition::Measure(measure) => try_measure(measure, &dashboard, &inspector).await,
            Definition::Derived(_)
            | Definition::Correction(_)
            | Definition::Relationship { .. }
            | Definition::Rows { .. }
            | Definition::Calendar(_) => {
                return Err(ServiceError::Invalid("Only a column or a measure has a formula to try.".to_owned()));
            }
        };
        Ok(FormulaResponse { result })
    }

    async fn try_column(
        &self,
        column: &CalculatedColumn,
        dashboard: &Dashboard,
        inspector: &Inspector,
    ) -> Result<Vec<String>, FormulaError> {
        let fault = |message: String| whole(&column.formula, message);
        formula::row_formula(
            &column.formula,
            &inspector.dataset(&column.dataset).map_err(|error| fault(error.0))?.columns,
        )?;
        let inspector = tried(&Definition::Column(column.clone()), dashboard, inspector).await.map_err(fault)?;
        let dataset = inspector.dataset(&column.dataset).map_err(|error| fault(error.0))?;
        let rows = self
            .engine
            .page(dataset, &Page { limit: VALUES_SHOWN, ..Page::default() })
            .await
            .map_err(|error| fault(error.to_string()))?;
        let made = dataset.columns.iter().enumerate().find(|(_, made)| made.original_name() == column.name);
        Ok(made
            .iter()
            .flat_map(|(index, made)| rows.iter().filter_map(|row| Some(written(row.get(*index)?, &made.format))))
            .collect())
    }
}

async fn try_measure(
    named: &NamedMeasure,
    dashboard: &Dashboard,
    inspector: &Inspector,
) -> Result<Vec<String>, FormulaError> {
    let mut model = dashboard.model.clone();
    model.define(Definition::Measure(named.clone()));
    let query = Query::new(
        named.dataset.clone(),
        Vec::new(),
        vec![formula::measure(named, &model, Some(inspector.catalog()))?],
    );
    let table = inspector.query(&query).await.map_err(|error| whole(&named.formula, error.0))?;
    Ok(table.rows.iter().flatten().map(|value| written(value, &named.format)).collect())
}

/// An inspector with the definition in force, or what is wrong with the definition.
async fn tried(definition: &Definition, dashboard: &Dashboard, inspector: &Inspector) -> Result<Inspector, String> {
    let mut model = dashboard.model.clone();
    model.define(definition.clone());
    let inspector = inspector.under(&model).await;
    let problem = inspector.catalog().problems.iter().find(|problem| problem.definition == definition.key());
    problem.map(|problem| problem.message.clone()).map_or(Ok(inspector), Err)
}

fn whole(formula: &str, message: String) -> FormulaError {
    FormulaError { span: 0..formula.chars().count(), message }
}

fn written(value: &Value, format: &NumberFormat) -> String {
    value.as_f64().map_or_else(|| value.to_string(), |number| format.full(number))
}
