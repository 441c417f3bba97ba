//! Recipes on the command line.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use chalkline_spec::wording::listed;
use chalkline_spec::{Dataset, DatasetId, SavedPlan, document};

use super::arguments::RunArguments;
use super::workflow::Workflow;
use super::{Output, open, shown};
use crate::export::{recipe_from_yaml, recipe_to_yaml};

pub(super) async fn save(workflow: &Workflow, path: &Path) -> anyhow::Result<()> {
    let recipe = workflow.recipe(&path.file_stem().unwrap_or_default().to_string_lossy()).await?;
    std::fs::write(path, recipe_to_yaml(&recipe)?)
        .with_context(|| format!("{} cannot be written. Check that its folder exists and is writable", path.display()))
}

pub(super) async fn run(arguments: RunArguments) -> anyhow::Result<Output> {
    let RunArguments { recipe: path, input, bind, accept_unbound, output } = arguments;
    output.format()?;
    let text = std::fs::read_to_string(&path)
        .with_context(|| format!("{} cannot be read. Name a recipe file, saved as UTF-8", path.display()))?;
    let recipe = recipe_from_yaml(&text).with_context(|| path.display().to_string())?;
    let mut workflow = open(&input).await?;
    let datasets = workflow.state().await?.datasets;
    let bindings = bind.iter().map(|pair| binding(pair, &recipe, &datasets)).collect::<anyhow::Result<_>>()?;
    workflow.plan_recipe(recipe, bindings).await?;
    let plan = workflow.state().await?.pending.map(|pending| pending.plan).unwrap_or_default();
    if let Some(slot) = plan.unbound().next().filter(|_| !accept_unbound) {
        bail!(
            "No one file fits the recipe's input “{0}”, which needs {1}. Choose one with --bind \"{0}=FILE\", or leave it out with --accept-unbound.",
            slot.name,
            document::columns(&slot.columns)
        );
    }
    workflow.approve().await?;
    output.write(&workflow, &input.files).await?;
    shown(&workflow, input.json).await
}

fn binding(pair: &str, recipe: &SavedPlan, datasets: &[Dataset]) -> anyhow::Result<(String, DatasetId)> {
    let (slot, data) = pair.split_once('=').with_context(|| format!("“{pair}” has no “=”. Write --bind INPUT=DATA"))?;
    let inputs = || recipe.inputs.iter().map(|input| &input.name);
    ensure!(inputs().any(|name| name == slot), "The recipe has no input “{slot}”. Use {}.", listed(inputs(), "or"));
    let file = Path::new(data).file_name().unwrap_or_default();
    let by_name = datasets.iter().find(|dataset| dataset.name == data);
    let mut by_file = datasets.iter().filter(|dataset| *file == *dataset.file);
    let found = by_name.or_else(|| by_file.next().filter(|_| by_file.next().is_none()));
    let names = || listed(datasets.iter().map(|dataset| &dataset.name), "or");
    Ok((
        slot.to_owned(),
        found.with_context(|| format!("“{data}” is not one loaded table. Use {}", names()))?.id.clone(),
    ))
}
