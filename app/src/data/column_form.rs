use chalkline_spec::api::{Edited, SourceSummary};
use chalkline_spec::{Column, Correction, DataType, Dataset, Definition, Role, wording};
use leptos::prelude::*;

use super::form::{FormatChoice, define};
use super::meaning_fields::MeaningFields;
use crate::controls::{Select, TextField, choices};
use crate::parts::Form;
use crate::server::Command;
use crate::state::Session;

const TYPES: [DataType; 6] =
    [DataType::Text, DataType::Integer, DataType::Float, DataType::Date, DataType::DateTime, DataType::Boolean];
const ROLES: [(Role, &str); 4] = [
    (Role::Measure, "Measure: added up or averaged"),
    (Role::Dimension, "Dimension: grouped and filtered by"),
    (Role::Time, "Time: a date or a year"),
    (Role::Identifier, "Identifier: counted, never added up"),
];
const SCALES: [(Option<f64>, &str); 5] = [
    (None, "As written"),
    (Some(1e3), "In thousands"),
    (Some(1e6), "In millions"),
    (Some(1e9), "In billions"),
    (Some(0.01), "In hundredths (cents, or per cent)"),
];

/// Overrules what a column was taken to be. Its type belongs to the reading of the file, and the rest to the model.
#[component]
pub fn ColumnForm(
    open: RwSignal<bool>,
    dataset: Dataset,
    column: Column,
    source: Option<SourceSummary>,
) -> impl IntoView {
    let model = Session::current().state.read_untracked().dashboard.model.clone();
    let original = column.original_name().to_owned();
    let earlier = model.correction(&dataset.id, &column);
    let meaning = MeaningFields::new(&dataset, &column, &earlier);
    let meaning_fields = meaning.view(&dataset, &column);
    let (whole, own, dataset) = (dataset.clone(), column.clone(), dataset.id);
    let is_calculated = model.columns().any(|made| made.dataset == dataset && made.name == original);
    let reading = source.filter(|_| !is_calculated).map(|source| source.reading);
    let forced = reading.as_ref().and_then(|reading| reading.types.get(&original).copied());
    let can_retype = reading.is_some();

    let (name, data_type) = (RwSignal::new(column.name.clone()), RwSignal::new(forced));
    let (role, scale) = (RwSignal::new(earlier.role), RwSignal::new(earlier.scale));
    let (format, synonyms) = (FormatChoice::new(earlier.format.clone()), RwSignal::new(earlier.synonyms.join(", ")));
    let is_number = move || data_type.get().unwrap_or(column.data_type).is_number();
    let automatic = |is_overruled: bool, now: &str| {
        if is_overruled { "Automatic".to_owned() } else { format!("Automatic ({now})") }
    };
    let mut types = vec![(None, automatic(forced.is_some(), column.data_type.name()))];
    types.extend(TYPES.map(|data_type| (Some(data_type), wording::capitalised(data_type.name()))));
    let mut roles = vec![(None, automatic(earlier.role.is_some(), column.role.name()))];
    roles.extend(choices(ROLES.map(|(role, words)| (Some(role), words))));

    let hint = original.clone();
    let save = move || {
        let words = synonyms.get();
        let correction = Correction {
            name: Some(name.read().trim().to_owned()).filter(|name| !name.is_empty() && *name != original),
            role: role.get(),
            format: format.format()?.filter(|_| is_number()),
            scale: scale.get().filter(|_| is_number()),
            synonyms: words.split(',').map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned).collect(),
            ..meaning.over(&whole, &own, earlier.clone())?
        };
        let retype = reading.clone().filter(|_| data_type.get() != forced).map(|seen| {
            let mut wanted = seen.clone();
            wanted.types.remove(&original);
            wanted.types.extend(data_type.get().map(|data_type| (original.clone(), data_type)));
            Command::ReadAgain(dataset.clone(), Box::new(Edited { seen, wanted }))
        });
        Ok(retype
            .into_iter()
            .chain((correction != earlier).then(|| define(Definition::Correction(correction))))
            .collect())
    };
    view! {
        <Form open save>
            <TextField label="Name" value=name hint />
            <div class="split">
                {can_retype.then(|| view! { <Select label="Type" value=data_type options=types /> })}
                <Select label="Role" value=role options=roles />
            </div>
            <Show when=is_number>
                {format.fields(true)}
                <Select label="Scale" value=scale options=choices(SCALES) />
            </Show>
            {meaning_fields}
            <TextField label="Also called" value=synonyms hint="Other words for it in requests, with commas between" />
            <p class="muted">"Corrections are remembered, and apply to later files too."</p>
        </Form>
    }
}
