//! The JSON Schema of a dashboard file. It is also what decides that a key is unknown.

use anyhow::bail;
use chalkline_spec::wording::listed;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, schema_for};
use serde_json::Value as Json;

use super::DashboardFile;

pub fn schema() -> Json {
    closed::<DashboardFile>()
}

fn closed<T: JsonSchema>() -> Json {
    let mut schema = schema_for!(T);
    let open = schema.clone().to_value();
    RecursiveTransform(|part: &mut Schema| close(part, &open)).transform(&mut schema);
    schema.to_value()
}

/// Forbids other keys. A tagged variant first takes in the keys of the type that it wraps, which lacks the tag.
fn close(part: &mut Schema, root: &Json) {
    let Some(part) = part.as_object_mut().filter(|part| part.contains_key("properties")) else { return };
    if let Some(wrapped) = part.shift_remove("$ref").and_then(|reference| target(&reference, root)) {
        if let (Some(Json::Object(own)), Some(more)) = (part.get_mut("properties"), wrapped["properties"].as_object()) {
            own.extend(more.clone());
        }
        if let (Some(Json::Array(own)), Some(more)) = (part.get_mut("required"), wrapped["required"].as_array()) {
            own.extend(more.clone());
        }
    }
    part.insert("additionalProperties".to_owned(), false.into());
}

fn target<'a>(reference: &Json, root: &'a Json) -> Option<&'a Json> {
    root.pointer(reference.as_str()?.strip_prefix('#')?)
}

pub(super) fn refuse_unknown_keys<T: JsonSchema>(file: &Json) -> anyhow::Result<()> {
    let root = closed::<T>();
    visit(file, &root, &root, "")
}

fn visit(value: &Json, part: &Json, root: &Json, path: &str) -> anyhow::Result<()> {
    if let Some(named) = target(&part["$ref"], root) {
        return visit(value, named, root, path);
    }
    if let Some(variants) = part["oneOf"].as_array().or(part["anyOf"].as_array()) {
        // With no variant to hold it against, reading the value itself says what is wrong.
        let variant = variants.iter().find(|variant| is_variant(value, variant));
        return variant.map_or(Ok(()), |variant| visit(value, variant, root, path));
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        visit(item, &part["items"], root, &format!("{path}[{index}]"))?;
    }
    let Some((entries, known)) = value.as_object().zip(part["properties"].as_object()) else { return Ok(()) };
    for (key, entry) in entries {
        let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        let Some(part) = known.get(key) else {
            bail!("The key `{path}` is unknown. Remove it, or use one of {}.", listed(known.keys(), "or"));
        };
        visit(entry, part, root, &path)?;
    }
    Ok(())
}

/// By its tag or, where it has none, by its one key. An optional value has just one variant that is not null.
fn is_variant(value: &Json, variant: &Json) -> bool {
    let Some(keys) = variant["properties"].as_object() else { return variant.get("$ref").is_some() };
    match keys.iter().find_map(|(key, part)| Some((key, part.get("const")?))) {
        Some((key, tag)) => value.get(key) == Some(tag),
        None => keys.keys().any(|key| value.get(key).is_some()),
    }
}
