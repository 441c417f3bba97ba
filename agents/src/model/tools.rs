//! The master's tools. Those that are not for looking change only the draft.

use chalkline_spec::{Choice, Operation, Sharing, apply};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::dialogue::Dialogue;
use super::looking::{self, Delegation};
use super::{Call, Tool, briefing};
use crate::proposal::{
    Control, Definitions, DraftBuilder, Page, WidgetStep, describe_widget, flat_schema, read_arguments,
};
use crate::{Draft, PortError};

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
    /// The id of a step, a widget, a filter or a definition.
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
            "Has the built-in planner add to the draft or change it. It designs a whole dashboard, and explains why a figure changed.",
        ),
        tool::<WidgetStep>("set_widget", "Adds a widget to the draft or, with `step`, changes one."),
        tool::<Control>(
            "add_filter",
            "Adds a filter control to the draft or changes one, or sets the dashboard's period.",
        ),
        tool::<Definitions>(
            "define",
            "Adds to what the data means: reshaped datasets, calculated columns, corrections, relationships, named measures.",
        ),
        tool::<Page>("set_page", "Sets the dashboard's title, theme and colours, or moves and resizes widgets."),
        tool::<Removal>("remove_step", "Takes a widget, a filter or a definition out of the draft."),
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
        "define" => "proposed definitions",
        "set_page" => "proposed a look or an arrangement",
        "remove_step" => "proposed a removal",
        "ask_user" => "asked you",
        "delegate" => "consulted a specialist",
        SUBMIT => "submitted the plan",
        _ => "called a tool that it does not have",
    }
}

pub(super) fn arguments<T: DeserializeOwned + JsonSchema>(call: &Call) -> Result<T, String> {
    read_arguments(&if call.arguments.is_null() || call.arguments == "" { json!({}) } else { call.arguments.clone() })
}

impl Dialogue<'_> {
    /// The outer error ends the request.
    pub(super) async fn run(&mut self, call: &Call, builder: &mut DraftBuilder<'_>) -> Result<Outcome, PortError> {
        let call = &Call { arguments: builder.veil.hear(&call.arguments), ..call.clone() };
        let outcome = match (call.name.as_str(), arguments(call)) {
            ("delegate", Ok(delegation)) => Ok(self.delegate(delegation, builder).await?),
            ("delegate", Err(error)) => Err(error),
            _ => self.edit(call, builder).await,
        };
        Ok(outcome.map_err(|error| builder.veil.over_text(&error)))
    }

    async fn edit(&self, call: &Call, builder: &mut DraftBuilder<'_>) -> Outcome {
        match call.name.as_str() {
            "draft_with_rules" => by_rules(&arguments::<Words>(call)?.request, builder).await,
            "set_widget" => {
                let id = builder.set_widget(&arguments(call)?).await?;
                let told =
                    builder.draft.dashboard.widget(&id).map(|it| describe_widget(it, builder.inspector.catalog()));
                Ok(builder.veil.drawn_over(told.unwrap_or_default()))
            }
            "add_filter" => builder.add_filter(&arguments(call)?).await.map(|()| json!("Added.")),
            "define" => {
                let before = briefing::data(builder, self.sharing);
                builder.define(&arguments(call)?).await?;
                let after = briefing::data(builder, self.sharing);
                let is_new = |dataset: &&Json| before.as_array().is_some_and(|all| !all.contains(dataset));
                Ok(json!({"changed_data": after.as_array().into_iter().flatten().filter(is_new).collect::<Vec<_>>()}))
            }
            "set_page" => builder.set_page(&arguments(call)?).await.map(|()| json!("Set.")),
            "remove_step" => builder.remove(&arguments::<Removal>(call)?.step).await.map(|()| json!("Removed.")),
            "ask_user" => self.ask(arguments(call)?, builder).await,
            SUBMIT => submit(arguments(call)?, builder),
            _ => self.look(call, builder).await,
        }
    }

    async fn ask(&self, Question { question, options }: Question, builder: &mut DraftBuilder<'_>) -> Outcome {
        if !(2..=5).contains(&options.len()) {
            return Err("Give two to five options.".to_owned());
        }
        let (subject, chosen) = (question.clone(), options[0].clone());
        let earlier = builder.brief.answers.get(&subject).filter(|answer| options.contains(answer)).cloned();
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
        builder.draft.assumptions.push(format!("{question} Taken as: {answer}."));
        Ok(json!({"answer": answer}))
    }
}

async fn by_rules(request: &str, builder: &mut DraftBuilder<'_>) -> Outcome {
    let before = builder.draft.dashboard.clone();
    let Draft { unmet, offers, .. } = builder.draft_by_rules(request).await?;
    let reasons: Vec<String> = unmet.iter().map(|why| builder.told(why)).collect();
    let offers: Vec<String> = offers.iter().map(|offer| builder.told(&offer.ask)).collect();
    if builder.draft.dashboard == before && !reasons.is_empty() {
        let offered = if offers.is_empty() { String::new() } else { format!(" It would follow any of {offers:?}.") };
        return Err(format!(
            "The built-in planner changed nothing. {}{offered} You can also use set_widget.",
            reasons.join(" ")
        ));
    }
    Ok(json!({"draft": briefing::draft(builder), "not_followed": reasons, "it_would_follow": offers}))
}

fn submit(
    Submission { rationale, assumptions, not_done, dashboard_title }: Submission,
    builder: &mut DraftBuilder<'_>,
) -> Outcome {
    assumptions
        .iter()
        .chain(&not_done)
        .chain([&rationale, &dashboard_title])
        .try_for_each(|text| builder.check_words(text))?;
    let draft = &mut builder.draft;
    if let Ok(titled) = apply(&draft.dashboard, &Operation::SetTitle { title: dashboard_title }) {
        draft.dashboard = titled;
    }
    draft.rationale = format!("{rationale} {}", draft.rationale).trim().to_owned();
    draft.assumptions.extend(assumptions);
    draft.unmet.extend(not_done);
    Ok(Json::Null)
}
