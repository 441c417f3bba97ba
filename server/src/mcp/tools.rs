use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chalkline_agents::{Numbers, Proposal, describe_dataset, flat_schema};
use chalkline_spec::api::{ExportRequest, FileFormat, State, Viewpoint};
use chalkline_spec::{Catalog, DashboardId, Dimension, Entry, Query, Sharing, Table, Widget, WidgetId};
use rmcp::model::{ContentBlock, JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::Mcp;
use crate::ServiceError;
use crate::cli::cell;

const MOST_ROWS: u32 = 200;

#[derive(Deserialize, JsonSchema)]
struct On<T> {
    /// A dashboard's id. Without it, the one that was changed last.
    dashboard: Option<String>,
    #[serde(flatten)]
    _rest: T,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
struct Proposing {
    /// What the plan is for, in English. With no widgets, filters or removals, the built-in planner plans it.
    request: String,
    #[serde(flatten)]
    proposal: Proposal,
}

#[derive(Deserialize, JsonSchema)]
struct Rendering {
    /// A widget's id. Without it, the whole dashboard.
    widget: Option<String>,
}

pub(super) fn all() -> Vec<Tool> {
    fn tool<T: JsonSchema>(name: &'static str, only_looks: bool, description: &'static str) -> Tool {
        let schema = flat_schema::<On<T>>().as_object().cloned().unwrap_or_default();
        Tool::new(name, description, schema).annotate(ToolAnnotations::new().read_only(only_looks).destructive(false))
    }
    vec![
        tool::<Nothing>("inspect", true, "Lists the dashboards, and one's datasets with their columns."),
        tool::<Numbers>("query", true, "Runs a query, and gives its first 200 rows."),
        tool::<Proposing>(
            "propose_plan",
            false,
            "Proposes a plan, or the next version of the waiting one. Nothing is built until a person approves it at the address in the reply.",
        ),
        tool::<Nothing>(
            "read_findings",
            true,
            "Gives the state of the latest plan, each widget's numbers, and what the reviewers found.",
        ),
        tool::<Rendering>("render", true, "Draws the dashboard, or one widget, as a PNG."),
    ]
}

fn parsed<T: DeserializeOwned>(arguments: &JsonObject) -> Result<T, ServiceError> {
    serde_json::from_value(Json::Object(arguments.clone()))
        .map_err(|error| ServiceError::Invalid(format!("The arguments do not fit the tool's schema: {error}.")))
}

impl Mcp {
    pub(super) async fn call(&self, tool: &str, mut arguments: JsonObject) -> Result<ContentBlock, ServiceError> {
        let (service, dashboards) = (&self.service, self.service.dashboards()?);
        let named = parsed::<On<Nothing>>(&arguments)?.dashboard.map(DashboardId);
        let id = named.or_else(|| Some(dashboards.first()?.id.clone())).ok_or(ServiceError::NotFound("dashboard"))?;
        let state = service.state(&id).await?;
        let mut answer = match tool {
            "inspect" => json!({
                "dashboards": dashboards.iter().map(|one| json!({"id": one.id, "title": one.title})).collect::<Vec<_>>(),
                "datasets": state.datasets.iter().map(|dataset| describe_dataset(dataset, Sharing::Samples, usize::MAX)).collect::<Vec<_>>(),
            }),
            "query" => {
                let catalog = Catalog { datasets: state.datasets, links: state.links, problems: state.problems };
                arguments.remove("dashboard");
                let query = parsed::<Numbers>(&arguments)?.query(&catalog, &state.dashboard.model);
                let query = query.map_err(ServiceError::Invalid)?;
                let mut numbers = self.numbers(&id, &query).await?;
                if let all @ [_, ..] = &service.objections(&id, &query).await?[..] {
                    numbers["misleading"] = all.into();
                }
                numbers
            }
            "propose_plan" => self.propose(&state, parsed(&arguments)?).await?,
            "read_findings" => self.findings(&state).await,
            "render" => {
                let widget = parsed::<Rendering>(&arguments)?.widget.map(WidgetId);
                let request = ExportRequest {
                    format: FileFormat::Png,
                    widget,
                    viewpoint: Viewpoint::default(),
                    source_rows: None,
                    paper: Default::default(),
                };
                return Ok(ContentBlock::image(
                    STANDARD.encode(service.export(&id, &request).await?.bytes),
                    "image/png",
                ));
            }
            _ => {
                return Err(ServiceError::Invalid(format!(
                    "There is no tool “{tool}”. Only a person approves a plan, in the app."
                )));
            }
        };
        (answer["dashboard"], answer["address"]) = (json!(id), format!("{}/?d={id}", self.address).into());
        Ok(ContentBlock::text(answer.to_string()))
    }

    async fn numbers(&self, id: &DashboardId, query: &Query) -> Result<Json, ServiceError> {
        let limit = Some(query.limit.unwrap_or(MOST_ROWS).min(MOST_ROWS));
        let Table { rows, groups, partial, .. } = self.service.query(id, &Query { limit, ..query.clone() }).await?;
        let columns = query
            .dimensions
            .iter()
            .map(Dimension::describe)
            .chain(query.measures.iter().map(|measure| measure.name.clone()));
        let rows: Vec<Vec<Json>> = rows
            .iter()
            .map(|row| row.iter().enumerate().map(|(place, value)| cell(query, place, value)).collect())
            .collect();
        let partial: Vec<Json> = partial.iter().map(|period| cell(query, 0, period)).collect();
        let method = [query.explain_figures(None), query.explain_groups()].concat();
        Ok(
            json!({"shows": query.describe(), "method": method, "columns": columns.collect::<Vec<_>>(), "rows": rows, "groups": groups, "partial_periods": partial}),
        )
    }

    async fn propose(
        &self,
        before: &State,
        Proposing { request, mut proposal }: Proposing,
    ) -> Result<Json, ServiceError> {
        proposal.use_draft |= proposal.widgets.is_empty() && proposal.filters.is_empty() && proposal.remove.is_empty();
        self.service.propose(&before.id, &request, proposal)?.finished().await;
        match self.service.events_after(&before.id, before.sequence)?.pop().map(|event| event.entry) {
            Some(Entry::PlanReady { plan, .. }) => {
                let steps: Vec<Json> =
                    plan.leaves().into_iter().map(|step| json!({"id": step.id, "title": step.title})).collect();
                Ok(
                    json!({"status": "waiting_for_a_person", "version": plan.version, "steps": steps, "assumptions": plan.assumptions, "unmet": plan.unmet}),
                )
            }
            Some(Entry::Finished(report)) => {
                Err(ServiceError::Invalid([vec![report.summary], report.unmet].concat().join(" ")))
            }
            _ => Err(ServiceError::Busy),
        }
    }

    async fn findings(&self, state: &State) -> Json {
        let mut widgets = Vec::new();
        for Widget { id, title, kind, query, .. } in &state.dashboard.widgets {
            let numbers =
                self.numbers(&state.id, query).await.unwrap_or_else(|error| json!({"error": error.to_string()}));
            widgets.push(json!({"id": id, "title": title, "kind": kind, "checked": state.checked.contains(id), "numbers": numbers}));
        }
        json!({"activity": state.activity, "plan": state.plans.last(), "widgets": widgets, "review": state.review})
    }
}
