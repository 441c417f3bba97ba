//! Tries each model with requests of the real kind, on invented data: the real tools, a second turn, and a schema.

use chalkline_spec::LlmSettings;
use serde_json::{Value as Json, json};

use super::constrained::{self, parsed};
use super::{Llm, Prompt, Task, Turn, briefing, judge, tools};
use crate::PortError;

const TICK_SMALL: &str = "Choose another model, or say that it calls tools badly (--constrained).";
const COLUMNS: [&str; 2] = ["Colour", "Weight"];
const DATASET: &str = "marbles";

pub async fn rehearse(llm: &dyn Llm, settings: &LlmSettings) -> Result<(), PortError> {
    let columns = json!([{COLUMNS[0]: "text dimension"}, {COLUMNS[1]: "float measure"}]);
    let data = json!([{"dataset": DATASET, "columns": columns}]);
    let acts_apart = !settings.acting_model.is_empty() && settings.acting_model != settings.model;
    let planners = [(Task::Planning, &settings.model)]
        .into_iter()
        .chain(acts_apart.then_some((Task::Acting, &settings.acting_model)));
    for (task, model) in planners.collect::<Vec<_>>() {
        if !settings.constrained {
            by_tools(llm, task, model, settings, &data).await?;
        }
        let told = json!({"data": data, "request": "total weight by colour"});
        let prompt = constrained::planning(&told, constrained::schema(&[DATASET], &COLUMNS, &[]), settings.sharing);
        let reply = llm.reply(task, &prompt).await?;
        // With tools, a schema is only what a model falls back on, and it is enough that one is taken.
        if settings.constrained {
            fits(model, &reply.text)?;
        }
    }
    if !settings.reviewing_model.is_empty() {
        let told =
            json!({"request": "total weight", "dashboard": {"widgets": [{"id": "w1", "shows": "sum of Weight"}]}});
        fits(&settings.reviewing_model, &llm.reply(Task::Reviewing, &judge::prompt(&told)).await?.text)?;
    }
    Ok(())
}

async fn by_tools(
    llm: &dyn Llm,
    task: Task,
    model: &str,
    settings: &LlmSettings,
    data: &Json,
) -> Result<(), PortError> {
    let told = json!({"request": "Call list_data. Then submit, with no change."});
    let (instructions, tools) = (briefing::instructions(settings.sharing), tools::of_master(settings.sharing));
    let mut prompt = Prompt { instructions, turns: vec![Turn::User(told.to_string())], tools, schema: None };
    let reply = llm.reply(task, &prompt).await.map_err(|failure| match failure.is_from_tools {
        true => PortError(format!("“{model}” does not take the tools. {} {TICK_SMALL}", failure.why)),
        false => failure.into(),
    })?;
    if reply.calls.is_empty() {
        return Err(PortError(format!(
            "“{model}” answered, but did not call the tool that it was asked to. {TICK_SMALL}"
        )));
    }
    let results = reply.calls.iter().map(|call| (call.clone(), data.to_string())).collect();
    prompt.turns.extend([Turn::Model(reply), Turn::Results(results)]);
    let second = llm.reply(task, &prompt).await;
    second
        .map(drop)
        .map_err(|failure| PortError(format!("“{model}” called a tool, but its next turn failed. {}", failure.why)))
}

fn fits(model: &str, answer: &str) -> Result<(), PortError> {
    let refusal = |_| {
        PortError(format!("“{model}” answered, but not with the JSON that it was asked for. Choose another model."))
    };
    parsed::<Json>(answer).map(drop).map_err(refusal)
}
