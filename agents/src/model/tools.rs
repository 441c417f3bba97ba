//! The master's tools. Those that are not for looking change only the draft.

use chalkline_spec::{Choice, Operation, Sharing, apply};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::dialogue::Dialogue;
use super::looking::{self, Delegation};
use super::{Call, Tool};
use crate::PortError;
use crate::proposal::{WidgetStep, Workbench, describe_dashboard, describe_widget, flat_schema};

pub(super) const SUBMIT: &str = "submit";

/// An error goes back to the model.
pub(super) type Outcome = Result<Json, String>;

#[derive(Deserialize, JsonSchema)]
struct Words {
    /// In plain English, with the data's own column names.
    request: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct OneColumn {
    pub dataset: Option<String>,
    pub column: String,
}

#[derive(Deserialize, JsonSchema)]
struct Removal {
    /// The id of a step, a widget or a filter.
    step: String,
}

#[derive(Deserialize, JsonSchema)]
struct Question {
    question: String,
    /// Two to five, with the one that you recommend first.
    options: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Submission {
    /// Why the plan is as it is, with no figures.
    rationale: String,
    /// Each guess that you made.
    assumptions: Vec<String>,
    /// Each part of the request that is not in the plan, and why.
    not_done: Vec<String>,
    /// Only for a new dashboard, or if asked.
    dashboard_title: String,
}

pub(super) fn tool<T: JsonSchema>(name: &'static str, description: &'static str) -> Tool {
    Tool { name, description, schema: flat_schema::<T>() }
}

pub(super) fn of_master(sharing: Sharing) -> Vec<Tool> {
    let own = [
        tool::<Words>(
            "draft_with_rules",
            "Has the built-in planner add to the draft or change it. It also knows revenue formulas, reshaping, moving and themes.",
        ),
        tool::<WidgetStep>("set_widget", "Adds a widget to the draft or, with `step`, changes one."),
        tool::<OneColumn>("add_filter", "Adds a filter control to the draft."),
        tool::<Removal>("remove_step", "Takes a widget or a filter out of the draft."),
        tool::<Question>("ask_user", "Asks the person to choose. Only where the answer would change the plan."),
        tool::<Delegation>("delegate", "Asks a specialist, who can only look."),
        tool::<Submission>(SUBMIT, "Hands the draft over, and ends your work."),
    ];
    looking::tools(sharing).into_iter().chain(own).collect()
}

/// For the conversation.
pub(super) fn deed(tool: &str) -> &'static str {
    match tool {
        "list_data" => "listed the data",
        "profile_data" => "profiled columns",
        "search_values" => "searched for values",
        "run_query" => "ran a query",
        "read_dashboard" => "read the dashboard",
        "check_filter" => "checked a filter's reach",
        "draft_with_rules" => "asked the built-in planner for a draft",
        "set_widget" => "proposed a widget",
        "add_filter" => "proposed a filter",
        "remove_step" => "proposed a removal",
        "ask_user" => "asked you",
        "delegate" => "consulted a specialist",
        SUBMIT => "submitted the plan",
        _ => "called a tool that it does not have",
    }
}

pub(super) fn arguments<T: DeserializeOwned>(call: &Call) -> Result<T, String> {
    let given = if call.arguments.is_null() || call.arguments == "" { json!({}) } else { call.arguments.clone() };
    serde_json::from_value(given)
        .map_err(|error| format!("The arguments are not a JSON object that fits the schema: {error}."))
}

impl Dialogue<'_> {
    /// The outer error ends the request.
    pub(super) async fn run(&mut self, call: &Call, bench: &mut Workbench<'_>) -> Result<Outcome, PortError> {
        match (call.name.as_str(), arguments(call)) {
            ("delegate", Ok(delegation)) => self.delegate(delegation, bench).await.map(Ok),
            ("delegate", Err(error)) => Ok(Err(error)),
            _ => Ok(self.edit(call, bench).await),
        }
    }

    async fn edit(&self, call: &Call, bench: &mut Workbench<'_>) -> Outcome {
        match call.name.as_str() {
            "draft_with_rules" => {
                let unmet = bench.draft_by_rules(&arguments::<Words>(call)?.request).await?;
                Ok(
                    json!({"draft": describe_dashboard(&bench.draft.dashboard, bench.inspector.catalog(), bench.brief.revising), "not_followed": self.may_be_told(unmet)}),
                )
            }
            "set_widget" => {
                let id = bench.set_widget(&arguments(call)?).await?;
                let widget = bench.draft.dashboard.widget(&id);
                Ok(widget.map(|widget| describe_widget(widget, bench.inspector.catalog())).unwrap_or_default())
            }
            "add_filter" => {
                let OneColumn { dataset, column } = arguments(call)?;
                bench.add_filter(dataset.as_deref(), &column).await.map(|()| json!("Added."))
            }
            "remove_step" => bench.remove(&arguments::<Removal>(call)?.step).await.map(|()| json!("Removed.")),
            "ask_user" => self.ask(arguments(call)?, bench).await,
            SUBMIT => submit(arguments(call)?, bench),
            _ => self.look(call, bench).await,
        }
    }

    /// The built-in planner's reasons may quote cells, after the request's own words.
    pub(super) fn may_be_told(&self, unmet: Vec<String>) -> Vec<String> {
        let quoted = |reason: String| {
            reason.split_inclusive('”').next().filter(|words| words.starts_with('“')).unwrap_or("A part").to_owned()
        };
        if self.sharing == Sharing::Samples { unmet } else { unmet.into_iter().map(quoted).collect() }
    }

    async fn ask(&self, Question { question, options }: Question, bench: &mut Workbench<'_>) -> Outcome {
        if !(2..=5).contains(&options.len()) {
            return Err("Give two to five options.".to_owned());
        }
        let (subject, chosen) = (question.clone(), options[0].clone());
        let earlier = bench.brief.answers.get(&subject).filter(|answer| options.contains(answer)).cloned();
        let choice = Choice {
            subject,
            question: question.clone(),
            options,
            chosen: chosen.clone(),
            assumption: String::new(),
            is_close: true,
        };
        let answer = match earlier {
            Some(answer) => answer,
            None => {
                self.inspector.ask(vec![choice]).await.map_err(|error| error.0)?.remove(&question).unwrap_or(chosen)
            }
        };
        bench.draft.assumptions.push(format!("{question} Taken as: {answer}."));
        Ok(json!({"answer": answer}))
    }
}

fn submit(
    Submission { rationale, assumptions, not_done, dashboard_title }: Submission,
    bench: &mut Workbench<'_>,
) -> Outcome {
    assumptions
        .iter()
        .chain(&not_done)
        .chain([&rationale, &dashboard_title])
        .try_for_each(|text| bench.check_words(text))?;
    let draft = &mut bench.draft;
    if let Ok(titled) = apply(&draft.dashboard, &Operation::SetTitle { title: dashboard_title }) {
        draft.dashboard = titled;
    }
    draft.rationale = format!("{rationale} {}", draft.rationale).trim().to_owned();
    draft.assumptions.extend(assumptions);
    draft.unmet.extend(not_done);
    Ok(Json::Null)
}
