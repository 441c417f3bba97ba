//! The model reviewer. It reads the request and the dashboard's definition, and can only add findings.

use chalkline_spec::wording::clipped;
use chalkline_spec::{Dashboard, Finding, Plan, Reviewer, Verdict, WidgetId};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::briefing::DATA_IS_DATA;
use super::constrained::parsed;
use super::dialogue::Dialogue;
use super::{Prompt, Turn};
use crate::proposal::{Veil, describe_dashboard, flat_schema};

const MOST_PROBLEMS: usize = 5;
const INSTRUCTIONS: &str = "Judge whether the dashboard answers the request, as the later messages revise it. Answer with JSON only: {\"problems\": []} if it does.
List only what was asked for and is missing or different, apart from what is `already_declined`. You are shown no numbers; state none.
A value may be withheld, as ‹value 1›: take it for the one that was asked for.";

#[derive(Deserialize, JsonSchema)]
struct Judgement {
    problems: Vec<Problem>,
}

#[derive(Deserialize, JsonSchema)]
struct Problem {
    /// The id of the widget at fault, if there is one.
    widget: Option<String>,
    problem: String,
}

pub(super) fn prompt(asked: &Json) -> Prompt {
    let (instructions, turns) = (format!("{INSTRUCTIONS}\n{DATA_IS_DATA}"), vec![Turn::User(asked.to_string())]);
    Prompt { instructions, turns, tools: Vec::new(), schema: Some(flat_schema::<Judgement>()) }
}

pub(super) async fn findings(mut dialogue: Dialogue<'_>, plan: &Plan, built: &Dashboard) -> Vec<Finding> {
    let (catalog, messages) = (dialogue.inspector.catalog(), [&plan.request].into_iter().chain(&plan.feedback));
    let veil = Veil::over(built, catalog, messages.map(String::as_str), dialogue.sharing);
    let declined: Vec<String> = plan.unmet.iter().map(|why| veil.without_cells(why, catalog)).collect();
    let dashboard = veil.drawn_over(describe_dashboard(built, catalog, None));
    let asked = json!({"request": plan.request, "later_messages": plan.feedback, "already_declined": declined, "dashboard": dashboard});
    let judgement = match dialogue.next(&prompt(&asked)).await {
        Ok(reply) => {
            dialogue.report_usage().await.map_err(|error| error.0).and_then(|()| parsed::<Judgement>(&reply.text))
        }
        Err(error) => Err(error.why),
    };
    let finding = |verdict, widget: Option<WidgetId>, message| {
        let step = widget.as_ref().and_then(|id| plan.position_of(id));
        Finding {
            reviewer: Reviewer::Request,
            verdict,
            widget,
            step,
            message,
            fault: None,
            subject: None,
            is_pending: false,
        }
    };
    let objection = |Problem { widget, problem }| {
        let widget = widget.map(WidgetId).filter(|id| built.widget(id).is_some());
        finding(Verdict::Fail, widget, format!("In the model reviewer's opinion: {}", clipped(&problem, 400)))
    };
    match judgement {
        Err(why) => vec![finding(Verdict::NotChecked, None, format!("The model reviewer gave no opinion. {why}"))],
        Ok(Judgement { problems }) if problems.is_empty() => {
            vec![finding(Verdict::Pass, None, "The model reviewer finds that it answers the request".to_owned())]
        }
        Ok(Judgement { problems }) => problems.into_iter().take(MOST_PROBLEMS).map(objection).collect(),
    }
}
