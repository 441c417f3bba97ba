//! For a model that calls tools badly: the whole plan as one answer, whose schema lists the real columns.

use chalkline_spec::wording::clipped;
use chalkline_spec::{Dashboard, LookUp, Widget};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::dialogue::{DATA_IS_DATA, Dialogue};
use super::{Prompt, Turn};
use crate::proposal::{Proposal, Workbench, as_asked, describe_dashboard, flat_schema};
use crate::{Brief, Draft, PortError};

const ATTEMPTS: usize = 3;
/// A longer list of names would cost more than it saves.
const MOST_NAMES: usize = 200;
/// Keeps a small model from listing things for ever.
const MOST_ITEMS: usize = 6;
/// The parts of a widget that are offered. The rest refer to names of the model's own making, which no schema can list.
const PLAIN_PARTS: &str = "step kind stacked title dataset measures group_by only sort limit show_as";
const PLAIN_FIELDS: &str = "aggregate column equals times divided_by period test values";
/// Each needs a field that is not offered.
const WITHHELD_CHOICES: &str = "percentile correlation weighted_mean has_rows has_no_rows";
const WEIGHING: &str = "Say whether the widgets in `draft` show what the request asks for. Answer with JSON only: {\"draft_is_right\": true} or {\"draft_is_right\": false}.";
const PLANNING: &str = "You plan dashboard widgets. Answer with JSON only, like {\"use_draft\": false, \"widgets\": [{\"measures\": [{\"aggregate\": \"sum\", \"column\": \"…\"}], \"group_by\": [{\"column\": \"…\"}]}]}.
Set use_draft to keep the widgets of `draft` too. If the data cannot answer, say why in not_done. Never state a figure.";

#[derive(Deserialize, JsonSchema)]
struct Weighing {
    draft_is_right: bool,
}

/// The JSON in a reply, which some endpoints wrap in words or a code fence.
pub(super) fn parsed<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let start = text.find('{').ok_or("The answer holds no JSON object.")?;
    T::deserialize(&mut serde_json::Deserializer::from_str(&text[start..]))
        .map_err(|error| format!("The answer does not fit the schema: {error}."))
}

impl Dialogue<'_> {
    pub(super) async fn by_schema(&mut self, brief: Brief<'_>, mut situation: Json) -> Result<Draft, PortError> {
        let mut by_rules = Workbench::new(brief.clone(), self.inspector);
        let unmet = by_rules.draft_by_rules(brief.text).await.unwrap_or_else(|error| vec![error]);
        situation["draft"] = describe_dashboard(&by_rules.draft.dashboard, by_rules.inspector.catalog(), None);
        situation["draft"]["not_followed"] = self.may_be_told(unmet.clone()).into();

        let asking = |instructions: &str, told: &Json, schema| Prompt {
            instructions: format!("{instructions}\n{DATA_IS_DATA}"),
            turns: vec![Turn::User(told.to_string())],
            tools: Vec::new(),
            schema: Some(schema),
        };
        // A yes or a no is within reach of a model that cannot write a plan.
        if unmet.is_empty() && situation.get("finding").is_none() {
            let shown = |dashboard: &Dashboard| -> Vec<String> {
                let catalog = by_rules.inspector.catalog();
                let asked = |widget: &Widget| Widget { query: as_asked(&widget.query, catalog), ..widget.clone() };
                dashboard
                    .widgets
                    .iter()
                    .map(|widget| format!("{}: {}", widget.title, asked(widget).describe()))
                    .collect()
            };
            let comparison = json!({"before": shown(brief.dashboard), "request": brief.text, "draft": shown(&by_rules.draft.dashboard)});
            let reply = self.next(&mut asking(WEIGHING, &comparison, flat_schema::<Weighing>())).await?;
            if parsed::<Weighing>(&reply.text).is_ok_and(|weighing| weighing.draft_is_right) {
                let title = "The model accepted the built-in planner's draft".to_owned();
                self.inspector.report(LookUp { title, reasoning: String::new(), result: vec![reply.text] }).await?;
                return Ok(by_rules.draft);
            }
        }
        let mut prompt = asking(PLANNING, &situation, self.schema(&by_rules.draft.dashboard));
        let mut errors = Vec::new();
        for _ in 0..ATTEMPTS {
            let reply = self.next(&mut prompt).await?;
            let mut bench = Workbench::new(brief.clone(), self.inspector);
            errors = match parsed::<Proposal>(&reply.text) {
                Ok(proposal) => bench.follow(&proposal).await,
                Err(error) => vec![error],
            };
            // What the built-in planner could not follow is for the person to read, and no fault of the answer.
            bench.draft.unmet.extend(errors.extract_if(.., |error| unmet.contains(error)));
            let title =
                format!("The model proposed a plan{}", if errors.is_empty() { "" } else { ", and was refused" });
            self.inspector
                .report(LookUp {
                    title,
                    reasoning: format!("Its own words, unchecked: {}", reply.text),
                    result: errors.clone(),
                })
                .await?;
            if errors.is_empty() {
                return Ok(bench.draft);
            }
            prompt.turns.extend([
                Turn::Model(reply),
                Turn::User(json!({"errors": errors, "now": "Answer again in full."}).to_string()),
            ]);
        }
        Err(PortError(format!(
            "The model gave no plan that can run in {ATTEMPTS} tries. {} Choose a stronger model.",
            clipped(&errors.join(" "), 300)
        )))
    }

    /// It leaves as little free text as it can.
    fn schema(&self, dashboard: &Dashboard) -> Json {
        let (mut schema, datasets) = (flat_schema::<Proposal>(), self.inspector.datasets());
        let columns = datasets
            .iter()
            .flat_map(|data| data.all_columns().map(|it| &it.name).chain(data.measures.iter().map(|it| &it.name)));
        let columns = Some(columns.collect::<Vec<_>>())
            .filter(|columns| columns.len() <= MOST_NAMES)
            .map(|columns| json!(columns));
        narrow(&mut schema, &json!(datasets.iter().map(|data| &data.name).collect::<Vec<_>>()), columns.as_ref());
        let ids = dashboard
            .widgets
            .iter()
            .map(|widget| &widget.id.0)
            .chain(dashboard.filters.iter().map(|filter| &filter.id.0));
        let ids = json!(ids.map(String::as_str).chain([""]).collect::<Vec<_>>());
        let parts = &mut schema["properties"];
        parts["remove"]["items"]["enum"] = ids.clone();
        parts["widgets"]["items"]["properties"]["step"]["enum"] = ids;
        keep_plain(&mut parts["widgets"]["items"], PLAIN_PARTS);
        let step = &mut parts["widgets"]["items"]["properties"];
        step["only"]["items"]["required"] = json!(["column", "test"]);
        step["measures"]["items"]["properties"]["divided_by"]["description"] =
            "Another column whose total this is divided by.".into();
        if let Some(columns) = columns {
            parts["filters"]["items"]["enum"] = columns;
        }
        schema["required"] = json!(["use_draft", "widgets"]);
        schema
    }
}

fn keep_plain(schema: &mut Json, offered: &str) {
    let is_among = |list: &str, name: &str| list.split(' ').any(|listed| listed == name);
    let Some(properties) = schema.get_mut("properties").and_then(Json::as_object_mut) else { return };
    properties.retain(|name, _| is_among(offered, name));
    for (name, property) in properties {
        if let Some(items) = property.get_mut("items") {
            keep_plain(items, PLAIN_FIELDS);
        } else if let ("aggregate" | "test", Some(Json::Array(choices))) = (name.as_str(), property.get_mut("enum")) {
            choices.retain(|choice| !choice.as_str().is_some_and(|choice| is_among(WITHHELD_CHOICES, choice)));
        }
    }
}

fn narrow(schema: &mut Json, datasets: &Json, columns: Option<&Json>) {
    if let Some(items) = schema.get_mut("items") {
        narrow(items, datasets, columns);
        schema["maxItems"] = MOST_ITEMS.into();
    }
    let Some(properties) = schema.get_mut("properties").and_then(Json::as_object_mut) else { return };
    for (name, property) in properties {
        match (name.as_str(), columns) {
            ("dataset", _) => property["enum"] = datasets.clone(),
            ("column" | "times" | "divided_by", Some(columns)) => property["enum"] = columns.clone(),
            _ => narrow(property, datasets, columns),
        }
    }
    schema["additionalProperties"] = false.into();
}
