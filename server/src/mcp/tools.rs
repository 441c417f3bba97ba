//! The tools: what each takes, and what it answers.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chalkline_agents::{
    Definitions, Numbers, Proposal, Queried, describe_dashboard, describe_dataset, describe_links, flat_schema,
    read_arguments,
};
use chalkline_spec::api::{ExportRequest, FileFormat, PendingPlan, State, Viewpoint};
use chalkline_spec::team::Rank;
use chalkline_spec::{Catalog, DashboardId, Entry, PlanHash, ReadAs, Sharing, WidgetId};
use rmcp::model::{ContentBlock, JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::Mcp;
use super::replies::{numbers, status};
use crate::ServiceError;
use crate::cli::fields;

const MOST_ROWS: u32 = 200;
const PREVIEWED_ROWS: u32 = 10;

#[derive(Deserialize, JsonSchema)]
struct On<T> {
    /// A dashboard's id. Without it, the one that was changed last.
    dashboard: Option<String>,
    #[serde(flatten)]
    rest: T,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
struct Querying {
    #[serde(flatten)]
    numbers: Numbers,
    /// Holds for this query alone.
    define: Option<Definitions>,
}

#[derive(Deserialize, JsonSchema)]
struct Proposing {
    /// What the person asked for, in English. With no step beside it, the built-in planner plans it. To decline it, give `not_done` and set `use_draft` to false.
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
        tool::<Nothing>(
            "inspect",
            true,
            "Lists the dashboards, and gives one's datasets with what their columns mean, their relationships, and what is built or planned. Where a column has `values_not_shown`, group by it in `query` to see them.",
        ),
        tool::<Querying>("query", true, "Runs a query, and gives its first 200 rows. It changes nothing."),
        tool::<Proposing>(
            "propose_plan",
            false,
            "Proposes a plan, or the next version of the waiting one, and gives each widget's first rows. Nothing is built until a person approves it at the address in the reply.",
        ),
        tool::<Nothing>(
            "read_findings",
            true,
            "Gives the status of the latest plan, each built widget's numbers, and what the reviewers found.",
        ),
        tool::<Rendering>("render", true, "Draws the dashboard, or one widget, as a PNG."),
    ]
}

fn parsed<T: DeserializeOwned + JsonSchema>(arguments: &Json) -> Result<T, ServiceError> {
    read_arguments::<On<T>>(arguments).map(|on| on.rest).map_err(ServiceError::Invalid)
}

fn catalog(state: &State) -> Catalog {
    let planned = state.pending.iter().flat_map(|pending| &pending.derived);
    let datasets = state.datasets.iter().chain(planned).cloned().collect();
    Catalog { datasets, links: state.links.clone(), problems: state.problems.clone(), ..Catalog::default() }
}

impl Mcp {
    pub(super) async fn call(&self, tool: &str, arguments: JsonObject) -> Result<ContentBlock, ServiceError> {
        let (dashboards, arguments) = (self.service.dashboards()?, Json::Object(arguments));
        let named = On::<Nothing>::deserialize(&arguments).ok().and_then(|on| on.dashboard).map(DashboardId);
        let id = named.or_else(|| Some(dashboards.first()?.id.clone())).ok_or(ServiceError::NotFound("dashboard"))?;
        let here = Self::new(self.service.enter(&id)?, self.address.clone());
        let service = &here.service;
        // These two give only what the dashboard draws.
        service.require(if ["render", "read_findings"].contains(&tool) { Rank::Viewer } else { Rank::Editor })?;
        let state = service.state(&id).await?;
        let mut answer = match tool {
            "inspect" => {
                parsed::<Nothing>(&arguments)?;
                let mut told = inspection(&state);
                told["dashboards"] = dashboards.iter().map(|one| json!({"id": one.id, "title": one.title})).collect();
                told
            }
            "query" => here.query(&id, parsed(&arguments)?).await?,
            "propose_plan" => here.propose(&state, parsed(&arguments)?).await?,
            "read_findings" => {
                parsed::<Nothing>(&arguments)?;
                here.findings(&state).await?
            }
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
        if let Some(rows) = &state.held_to {
            answer["only_rows_where"] = rows.clone().into();
        }
        (answer["dashboard"], answer["address"]) = (json!(id), format!("{}/?d={id}", self.address).into());
        Ok(ContentBlock::text(answer.to_string()))
    }

    async fn query(&self, id: &DashboardId, asked: Querying) -> Result<Json, ServiceError> {
        let Queried { query, table, notes, objections } =
            self.service.query_as_worded(id, &asked.numbers, asked.define.as_ref(), MOST_ROWS).await?;
        let mut told = numbers(&query, &table, MOST_ROWS);
        for (name, sentences) in
            [("notes", notes), ("misleading", objections)].into_iter().filter(|it| !it.1.is_empty())
        {
            told[name] = sentences.into();
        }
        Ok(told)
    }

    async fn propose(&self, before: &State, asked: Proposing) -> Result<Json, ServiceError> {
        let Proposing { request, mut proposal } = asked;
        let only_declines = proposal.use_draft == Some(false) && proposal.is_empty() && !proposal.not_done.is_empty();
        // A client may write out every default, so a false alone does not turn the built-in planner down.
        if proposal.is_empty() && !only_declines {
            proposal.use_draft = Some(true);
        }
        self.service.propose(&before.id, &request, proposal)?.finished().await;
        match self.service.events_after(&before.id, before.sequence)?.pop().map(|event| event.entry) {
            Some(Entry::PlanReady { plan, hash }) => {
                let state = self.service.state(&before.id).await?;
                let steps: Vec<Json> =
                    plan.leaves().into_iter().map(|step| json!({"id": step.id, "title": step.title})).collect();
                Ok(json!({
                    "status": status(&state), "version": plan.version, "steps": steps, "assumptions": plan.assumptions,
                    "unmet": plan.unmet, "read_as": plan.read_as.iter().map(ReadAs::line).collect::<Vec<_>>(),
                    "widgets": self.widgets(&state, Some(&hash), PREVIEWED_ROWS).await?,
                }))
            }
            Some(Entry::Finished(report)) if only_declines => Ok(
                json!({"status": status(before), "unmet": report.unmet, "note": "The person is told this, and there is nothing to approve."}),
            ),
            Some(Entry::Finished(report)) => {
                let offers: Vec<&String> = report.offers.iter().map(|offer| &offer.ask).collect();
                let offered =
                    (!offers.is_empty()).then(|| format!("The built-in planner would follow any of {offers:?}."));
                let sentences: Vec<String> =
                    [report.summary.clone()].into_iter().chain(report.unmet.clone()).chain(offered).collect();
                Err(ServiceError::Invalid(sentences.join(" ")))
            }
            _ => Err(ServiceError::Busy),
        }
    }

    /// With the numbers that a person sees on opening them, in the dashboard's period.
    async fn widgets(&self, state: &State, plan: Option<&PlanHash>, most_rows: u32) -> Result<Vec<Json>, ServiceError> {
        let (results, catalog) = (self.service.whole_results(&state.id, plan).await?, catalog(state));
        let widgets = results.into_iter().map(|(widget, table)| {
            let numbers = table.map_or_else(|error| json!({"error": error.to_string()}), |it| numbers(&widget.query, &it, most_rows));
            let mut told = json!({"id": widget.id, "title": widget.title, "kind": widget.kind, "fields": fields(&widget, &catalog), "numbers": numbers});
            if plan.is_none() {
                told["checked"] = state.checked.contains(&widget.id).into();
            }
            told
        });
        Ok(widgets.collect())
    }

    async fn findings(&self, state: &State) -> Result<Json, ServiceError> {
        let widgets = self.widgets(state, None, MOST_ROWS).await?;
        Ok(
            json!({"status": status(state), "activity": state.activity, "plan": state.plans.last(), "widgets": widgets, "review": state.review}),
        )
    }
}

fn inspection(state: &State) -> Json {
    let catalog = catalog(state);
    let mut told = json!({
        "status": status(state),
        "datasets": state.datasets.iter().map(|dataset| describe_dataset(dataset, Sharing::Samples)).collect::<Vec<_>>(),
        "relationships": describe_links(&catalog, Sharing::Samples),
        "problems": state.problems.iter().map(|problem| &problem.message).collect::<Vec<_>>(),
        "built": describe_dashboard(&state.dashboard, &catalog, None),
    });
    if let Some(PendingPlan { plan, preview, .. }) = &state.pending {
        told["planned"] = describe_dashboard(preview, &catalog, Some(plan));
    }
    told
}
