//! Versioned YAML that refuses unknown keys.

use anyhow::{Context, anyhow, bail, ensure};
use chalkline_spec::FORMAT_VERSION;
use chalkline_spec::wording::number;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::schema;
use crate::store::format_1;

const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 250_000;

pub(super) fn write(value: &impl Serialize) -> anyhow::Result<String> {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    serde_saphyr::to_string_with_options(&serde_json::to_value(value)?, options).context("Cannot write it as YAML")
}

/// `noun` is what the file should be, and `flag` is the option of `build` that writes one.
pub(super) fn read<T: DeserializeOwned + Serialize + JsonSchema>(
    text: &str,
    noun: &str,
    flag: &str,
) -> anyhow::Result<T> {
    let budget = || serde_saphyr::budget! { max_depth: MAX_DEPTH, max_nodes: MAX_VALUES };
    let options = || serde_saphyr::options! { strict_booleans: true, with_snippet: false, budget: budget() };
    let untyped: Json = serde_saphyr::from_str_with_options(text, options()).map_err(|error| {
        let values = number(MAX_VALUES as u64);
        match error.budget_breach() {
            Some(_) => {
                anyhow!("It is over the limits of {MAX_DEPTH} levels and {values} values. Split it, or write it again.")
            }
            None => anyhow!("It is not valid YAML: {error}"),
        }
    })?;
    let Some(format) = untyped.get("format") else {
        bail!("It has no `format` key, so it is no {noun} file. `chalkline build {flag} NAME.yaml` writes one.");
    };
    ensure!(
        (1..=FORMAT_VERSION).any(|known| *format == known),
        "It is in format {format}, and this Chalkline reads formats up to {FORMAT_VERSION}. Use the version that wrote it."
    );
    schema::refuse_unknown_keys::<T>(&untyped)?;
    let typed: T = serde_saphyr::from_str_with_options(text, options()).map_err(|error| anyhow!("{error}"))?;
    if *format == FORMAT_VERSION {
        return Ok(typed);
    }
    let mut upgraded = serde_json::to_value(typed)?;
    format_1::upgrade(&mut upgraded);
    upgraded["format"] = FORMAT_VERSION.into();
    Ok(serde_json::from_value(upgraded)?)
}
