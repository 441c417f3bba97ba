//! A recipe as a file.

use anyhow::ensure;
use chalkline_spec::{DatasetId, SavedPlan};

use super::{definition, yaml};

pub fn recipe_to_yaml(recipe: &SavedPlan) -> anyhow::Result<String> {
    yaml::write(recipe)
}

pub fn recipe_from_yaml(text: &str) -> anyhow::Result<SavedPlan> {
    let recipe: SavedPlan = yaml::read(text, "recipe", "--save-recipe")?;
    let inputs: Vec<(DatasetId, String)> =
        recipe.inputs.iter().map(|input| (input.id.clone(), input.name.clone())).collect();
    definition::validate(&recipe.dashboard, &inputs, &recipe.relationships)?;
    let stray = recipe.dashboard.widgets.iter().find(|widget| !widget.layout.is_on_grid());
    ensure!(stray.is_none(), "A widget does not fit on the grid. Give it a width and a height, within 12 columns.");
    Ok(recipe)
}
