//! Reads a tool's arguments. One that went unheeded would leave a plausible answer to another question.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::flat_schema;

/// Below this, two names are alike only by chance.
const ALIKE: f64 = 0.75;
const SAME_WORD: f64 = 0.95;
/// Counts for something, and is not enough by itself.
const SAME_SHAPE: f64 = 0.3;

/// Refuses whatever the schema does not name, and says where it stands and what was probably meant.
pub fn read_arguments<T: JsonSchema + DeserializeOwned>(given: &Json) -> Result<T, String> {
    check(given, &flat_schema::<T>(), "")?;
    T::deserialize(given).map_err(|error| format!("The arguments are not a JSON object that fits the schema: {error}."))
}

fn check(given: &Json, schema: &Json, path: &str) -> Result<(), String> {
    let place = if path.is_empty() { String::new() } else { format!(" in `{}`", &path[1..]) };
    match (given, schema["properties"].as_object(), schema["enum"].as_array()) {
        (Json::Object(arguments), Some(known), _) => {
            arguments.iter().try_for_each(|(name, value)| match known.get(name) {
                Some(inner) => check(value, inner, &format!("{path}.{name}")),
                None => {
                    let hint = nearest(name, value, known).map(|nearest| format!(" The nearest is {nearest:?}."));
                    let names: Vec<&String> = known.keys().collect();
                    Err(format!(
                        "There is no argument {name:?}{place}.{} It takes {names:?}.",
                        hint.unwrap_or_default()
                    ))
                }
            })
        }
        (Json::Array(items), ..) if schema.get("items").is_some() => {
            items.iter().zip(0..).try_for_each(|(item, at)| check(item, &schema["items"], &format!("{path}[{at}]")))
        }
        (Json::String(word), _, Some(choices)) if !choices.contains(given) => {
            Err(format!("{word:?} is no choice{place}. Use one of {}.", Json::from(choices.clone())))
        }
        (Json::Null, ..) => Ok(()),
        _ if matches!(schema["type"].as_str(), Some("array" | "object"))
            && !path.is_empty()
            && !has_shape(given, schema) =>
        {
            Err(format!("`{}` takes an {}. Write it as one.", &path[1..], schema["type"].as_str().unwrap_or_default()))
        }
        _ => Ok(()),
    }
}

/// A name in other words is told by what it was given: a list of conditions can only be meant for one argument.
fn nearest<'a>(name: &str, value: &Json, known: &'a Map<String, Json>) -> Option<&'a String> {
    let inner_names = value.get(0).unwrap_or(value).as_object();
    let likeness = |(own, schema): &(&String, &Json)| {
        let taken = &schema.get("items").unwrap_or(schema)["properties"];
        let shared = inner_names.map_or(0.0, |names| {
            let is_taken = |name: &&String| taken.get(name).or(taken.get(format!("{name}s"))).is_some();
            let count = names.keys().filter(is_taken).count() as f64;
            count / names.len().max(1) as f64 + count / taken.as_object().map_or(1, |all| all.len().max(1)) as f64
        });
        let is_choice = schema["enum"].as_array().is_some_and(|choices| choices.contains(value));
        let opening = schema["description"].as_str().unwrap_or_default().split(['.', ':']).next().unwrap_or_default();
        let is_said =
            opening.split([' ', ',']).any(|word| strsim::jaro_winkler(&word.to_lowercase(), name) > SAME_WORD);
        (1.0 + f64::from(has_shape(value, schema))) * shared
            + f64::from(is_said && (has_shape(value, schema) || value.is_object()))
            + f64::from(is_choice)
            + SAME_SHAPE * f64::from(has_shape(value, schema))
            + Some(strsim::jaro_winkler(own, name)).filter(|it| *it >= ALIKE).unwrap_or_default()
    };
    // Of equals the first, since the commonest arguments lead.
    known
        .iter()
        .rev()
        .filter(|own| likeness(own) > SAME_SHAPE)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .map(|(own, _)| own)
}

fn has_shape(value: &Json, schema: &Json) -> bool {
    match schema["type"].as_str() {
        Some("array") => value.is_array(),
        Some("object") => value.is_object(),
        Some("string") => value.is_string(),
        Some("boolean") => value.is_boolean(),
        Some(_) | None => value.is_number(),
    }
}
