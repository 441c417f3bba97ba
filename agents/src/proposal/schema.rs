//! The schemas that outside agents are given.

use std::collections::VecDeque;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value as Json;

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
