//! How an outside agent, whether a model or a program, words a plan: flat steps that name columns, and hold no code
//! and no results. Each is checked at once, so that its author hears exactly what is wrong.

mod numbers;
mod profile;
mod workbench;

use std::collections::VecDeque;

use async_trait::async_trait;
use chalkline_spec::Kind;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde_json::Value as Json;

pub use self::numbers::Numbers;
pub(crate) use self::numbers::{column, dataset};
pub use self::profile::describe_dataset;
pub(crate) use self::profile::{as_asked, describe_column, describe_dashboard, describe_widget};
pub(crate) use self::workbench::Workbench;
use crate::{Brief, Draft, Inspector, Planner, PortError};

/// Adds a widget or, with `step`, changes one. What a change leaves out stays as it is.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WidgetStep {
    /// The id of the step or the widget to change. Leave it out to add a widget.
    pub step: Option<String>,
    /// Leave it out for the usual kind.
    pub kind: Option<Kind>,
    #[serde(flatten)]
    pub numbers: Numbers,
    pub stacked: Option<bool>,
    /// Only if the person asked for this title.
    pub title: Option<String>,
    /// Why the widget is there, in a sentence with no figures.
    pub reason: Option<String>,
}

/// A whole plan at once.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Proposal {
    /// Whether to start from the built-in planner's draft for the request.
    pub use_draft: bool,
    pub widgets: Vec<WidgetStep>,
    /// Columns to offer as filters above the widgets.
    pub filters: Vec<String>,
    /// The ids of steps, widgets or filters to take out.
    pub remove: Vec<String>,
    /// Each part of the request that the data cannot answer, and why.
    pub not_done: Vec<String>,
}

/// Plans what a program proposed. A step that cannot run is listed as unmet, with the reason.
pub struct ProposedPlanner(pub Proposal);

#[async_trait]
impl Planner for ProposedPlanner {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        let mut bench = Workbench::new(brief, inspector);
        let errors = bench.follow(&self.0).await;
        let mut draft = bench.draft;
        draft.unmet.extend(errors);
        Ok(draft)
    }
}

/// A type's schema with no references, unions or nulls, which every provider takes and a small model can follow.
pub fn flat_schema<T: JsonSchema>() -> Json {
    let settings =
        SchemaSettings::draft07().with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    flatten(&mut schema);
    describe_once(&mut schema);
    if let Some(root) = schema.as_object_mut() {
        root.retain(|key, _| key != "title" && key != "description");
        root.entry("properties").or_insert_with(|| Json::Object(Default::default()));
    }
    schema
}

/// A part that recurs, as conditions do, is explained only where it stands nearest the top.
fn describe_once(root: &mut Json) {
    let (mut seen, mut waiting) = (Vec::<Json>::new(), VecDeque::from([root]));
    while let Some(node) = waiting.pop_front() {
        let node = if node.get("items").is_some() { &mut node["items"] } else { node };
        let Some(properties) = node.get_mut("properties") else { continue };
        let is_repeat = seen.contains(properties);
        seen.push(properties.clone());
        for property in properties.as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
            if let Some(property) = property.as_object_mut().filter(|_| is_repeat) {
                property.remove("description");
            }
            waiting.push_back(property);
        }
    }
}

fn flatten(schema: &mut Json) {
    let Some(node) = schema.as_object_mut() else { return };
    let is_real = |option: &Json| !option.is_null() && option != "null" && option["type"] != "null";
    if let Some(Json::Array(options)) = node.remove("anyOf") {
        let inner = options.into_iter().find(is_real).unwrap_or_default();
        let own = std::mem::take(node);
        node.extend(
            inner
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| (key.clone(), value.clone()))
                .filter(|(key, _)| key != "description"),
        );
        node.extend(own);
    }
    if let Some(Json::Array(options)) = node.remove("oneOf") {
        let names = options
            .iter()
            .flat_map(|option| option["enum"].as_array().cloned().unwrap_or_else(|| vec![option["const"].clone()]));
        node.extend([("type".to_owned(), "string".into()), ("enum".to_owned(), names.collect())]);
    }
    if let Some(only) =
        node.get("type").and_then(Json::as_array).and_then(|types| types.iter().find(|one| is_real(one))).cloned()
    {
        node.insert("type".to_owned(), only);
    }
    node.get_mut("enum").and_then(Json::as_array_mut).into_iter().for_each(|names| names.retain(is_real));
    node.retain(|key, _| {
        !matches!(key.as_str(), "default" | "format" | "minimum" | "maximum" | "additionalProperties")
    });
    node.get_mut("items").into_iter().for_each(flatten);
    node.get_mut("properties")
        .and_then(Json::as_object_mut)
        .into_iter()
        .flat_map(|all| all.values_mut())
        .for_each(flatten);
}
