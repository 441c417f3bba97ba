//! For a model that calls tools badly: the whole plan as one answer, whose schema lists the real columns.

use std::collections::HashSet;

use chalkline_spec::wording::clipped;
use chalkline_spec::{Dashboard, LookUp, Sharing, Widget};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::briefing::{self, DATA_IS_DATA};
use super::dialogue::Dialogue;
use super::{Prompt, Turn};
use crate::proposal::{DraftBuilder, Proposal, flat_schema, read_arguments, widget_as_asked};
use crate::{Draft, PortError};

const ATTEMPTS: usize = 3;
/// A longer list of names would cost more than it saves.
const MOST_NAMES: usize = 200;
/// Keeps a small model from listing things for ever.
const MOST_ITEMS: usize = 6;
const PLAIN_STEPS: &str = "use_draft widgets filters remove not_done";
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

pub(super) fn planning(situation: &Json, schema: Json, sharing: Sharing) -> Prompt {
    let (instructions, turns) = (briefing::with_cautions(PLANNING, sharing), vec![Turn::User(situation.to_string())]);
    Prompt { instructions, turns, tools: Vec::new(), schema: Some(schema) }
}

impl Dialogue<'_> {
    /// `start` has no step yet.
    pub(super) async fn by_schema(
        &mut self,
        mut start: DraftBuilder<'_>,
        mut situation: Json,
    ) -> Result<Draft, PortError> {
        let mut by_rules = start.clone();
        let unmet = by_rules.draft_by_rules(start.brief.text).await.map_or_else(|error| vec![error], |left| left.unmet);
        start.veil = by_rules.veil.clone();
        situation["draft"] = briefing::draft(&by_rules);
        situation["draft"]["not_followed"] = unmet.iter().map(|why| by_rules.told(why)).collect();
        if unmet.is_empty() && situation.get("finding").is_none() && self.accepts(&by_rules).await? {
            return Ok(by_rules.finish().await);
        }
        let mut prompt = planning(&situation, schema_for(&by_rules), self.sharing);
        let mut errors = Vec::new();
        for _ in 0..ATTEMPTS {
            let reply = self.next(&prompt).await?;
            let mut builder = start.clone();
            errors =
                match parsed::<Json>(&reply.text).and_then(|it| read_arguments::<Proposal>(&builder.veil.hear(&it))) {
                    Ok(proposal) => builder.follow(&proposal).await,
                    Err(error) => vec![error],
                };
            // What the built-in planner could not follow is for the person to read, and no fault of the answer.
            builder.draft.unmet.extend(errors.extract_if(.., |error| unmet.contains(error)));
            let title =
                format!("The model proposed a plan{}", if errors.is_empty() { "" } else { ", and was refused" });
            let reasoning = format!("Its own words, unchecked: {}", reply.text);
            self.inspector.report(LookUp { title, reasoning, result: errors.clone() }).await?;
            if errors.is_empty() {
                return Ok(builder.finish().await);
            }
            let told: Vec<String> = errors.iter().map(|error| builder.veil.over_text(error)).collect();
            let again = json!({"errors": told, "now": "Answer again in full."});
            prompt.turns.extend([Turn::Model(reply), Turn::User(again.to_string())]);
            (start.veil, start.matches) = (builder.veil, builder.matches);
        }
        // A value that the person has yet to pick is no fault of the model's.
        let left = start.finish().await;
        if !left.unmet.is_empty() {
            return Ok(left);
        }
        Err(PortError(format!(
            "The model gave no plan that can run in {ATTEMPTS} tries. {} Choose a stronger model.",
            clipped(&errors.join(" "), 300)
        )))
    }

    /// A yes or a no is within reach of a model that cannot write a plan.
    async fn accepts(&mut self, by_rules: &DraftBuilder<'_>) -> Result<bool, PortError> {
        let shown = |dashboard: &Dashboard| -> Vec<String> {
            let asked = |it: &Widget| widget_as_asked(it, by_rules.inspector.catalog());
            let line = |it: &Widget| by_rules.veil.over_text(&format!("{}: {}", it.title, asked(it).describe()));
            dashboard.widgets.iter().map(line).collect()
        };
        let brief = &by_rules.brief;
        let told =
            json!({"before": shown(brief.dashboard), "request": brief.text, "draft": shown(&by_rules.draft.dashboard)});
        let (instructions, turns) = (format!("{WEIGHING}\n{DATA_IS_DATA}"), vec![Turn::User(told.to_string())]);
        let reply = self
            .next(&Prompt { instructions, turns, tools: Vec::new(), schema: Some(flat_schema::<Weighing>()) })
            .await?;
        let is_right = parsed::<Weighing>(&reply.text).is_ok_and(|weighing| weighing.draft_is_right);
        if is_right {
            let title = "The model accepted the built-in planner's draft".to_owned();
            self.inspector.report(LookUp { title, reasoning: String::new(), result: vec![reply.text] }).await?;
        }
        Ok(is_right)
    }
}

fn schema_for(builder: &DraftBuilder) -> Json {
    let (datasets, Dashboard { widgets, filters, .. }) = (builder.inspector.datasets(), &builder.draft.dashboard);
    let columns = datasets
        .iter()
        .flat_map(|it| it.all_columns().map(|it| &*it.name).chain(it.measures.iter().map(|it| &*it.name)));
    let mut columns: Vec<&str> = columns.collect();
    let mut seen = HashSet::new();
    columns.retain(|name| seen.insert(*name));
    let ids: Vec<&str> = widgets.iter().map(|it| &*it.id.0).chain(filters.iter().map(|it| &*it.id.0)).collect();
    schema(&datasets.iter().map(|it| &*it.name).collect::<Vec<_>>(), &columns, &ids)
}

/// It leaves as little free text as it can.
pub(super) fn schema(datasets: &[&str], columns: &[&str], ids: &[&str]) -> Json {
    let mut schema = flat_schema::<Proposal>();
    let columns = (columns.len() <= MOST_NAMES).then(|| json!(columns));
    narrow(&mut schema, &json!(datasets), columns.as_ref());
    let parts = &mut schema["properties"];
    parts["remove"]["items"]["enum"] = json!(ids);
    parts["widgets"]["items"]["properties"]["step"]["enum"] = json!(ids);
    // A list of no choices is no schema.
    let offered = |all: &str| {
        all.split(' ').filter(|it| !ids.is_empty() || !["remove", "step"].contains(it)).collect::<Vec<_>>().join(" ")
    };
    keep_plain(&mut parts["widgets"]["items"], &offered(PLAIN_PARTS));
    let step = &mut parts["widgets"]["items"]["properties"];
    step["only"]["items"]["required"] = json!(["column", "test"]);
    let measure = &mut step["measures"]["items"];
    measure["required"] = json!(["aggregate"]);
    measure["properties"]["divided_by"]["description"] = "Another column whose total this is divided by.".into();
    if let Some(columns) = columns {
        parts["filters"]["items"]["enum"] = columns;
    }
    let steps = offered(PLAIN_STEPS);
    parts.as_object_mut().into_iter().for_each(|all| all.retain(|name, _| steps.split(' ').any(|it| it == name)));
    schema["required"] = json!(["use_draft", "widgets"]);
    schema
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
