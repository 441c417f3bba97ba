use chalkline_spec::{Column, Dataset, Role, Value, wording};
use leptos::prelude::*;

use crate::server::Command;
use crate::session::Session;

const VALUES_SHOWN: usize = 4;

/// "orders.csv", or "sales.xlsx (Returns)" for one sheet of several. A sample always says that it is one.
pub fn dataset_label(dataset: &Dataset) -> String {
    let stem = dataset.file.rsplit_once('.').map_or(&*dataset.file, |(stem, _)| stem);
    let sheet = if stem == dataset.name { String::new() } else { format!(" ({})", dataset.name) };
    format!("{}{sheet}{}", dataset.file, if dataset.synthetic { " (synthetic)" } else { "" })
}

/// "9,994 rows, 18 columns".
pub fn dataset_size(dataset: &Dataset) -> String {
    format!("{}, {}", wording::counted(dataset.rows, "row"), wording::counted(dataset.columns.len(), "column"))
}

/// How each dataset was read, after some requests to start from if `suggest`.
#[component]
pub fn DataSummary(suggest: bool) -> impl IntoView {
    let session = Session::current();
    let opening = if suggest {
        view! {
            <h1>"What would you like to see?"</h1>
            <p class="lead">"Describe it in the message box, or start from one of these."</p>
            <div class="actions examples" role="group" aria-label="Example requests"><Examples /></div>
        }
        .into_any()
    } else {
        view! {
            <h1>"Data"</h1>
            <p class="lead">"How each file was read."</p>
        }
        .into_any()
    };
    view! {
        <div class="data-summary">
            {opening}
            {move || session.datasets.get().into_iter().map(|dataset| view! { <DatasetCard dataset /> }).collect_view()}
        </div>
    }
}

/// A button for each request that suits the data, up to `most`.
#[component]
pub fn Examples(#[prop(default = usize::MAX)] most: usize) -> impl IntoView {
    let session = Session::current();
    let examples = session.watch(|state| state.examples.clone());
    let button = move |example: String| {
        let text = example.clone();
        view! {
            <button
                class="button example"
                disabled=move || !session.is_ready()
                on:click=move |_| session.send(Command::Message(example.clone()))
            >
                {text}
            </button>
        }
    };
    move || examples.get().into_iter().take(most).map(button).collect_view()
}

#[component]
fn DatasetCard(dataset: Dataset) -> impl IntoView {
    let label = dataset_label(&dataset);
    let notes = dataset.notes.iter().map(|note| view! { <li>{note.clone()}</li> }).collect_view();
    let row = |column: &Column| {
        let blanks = column.profile.nulls;
        view! {
            <tr>
                <th scope="row">{column.name.clone()}</th>
                <td>{column.data_type.name()}</td>
                <td><span class=format!("badge {}", column.role.name())>{column.role.name()}</span></td>
                <td class="number">{wording::number(column.profile.distinct)}</td>
                <td class="number" class:muted=blanks == 0>{wording::number(blanks)}</td>
                <td class="values">{typical_values(column)}</td>
            </tr>
        }
    };
    view! {
        <section class="dataset" aria-label=label.clone()>
            <div class="dataset-head"><h2>{label.clone()}</h2><p class="muted">{dataset_size(&dataset)}</p></div>
            {(!dataset.notes.is_empty()).then(|| view! { <ul class="bullets dataset-notes">{notes}</ul> })}
            <div class="table-scroll" tabindex="0">
                <table>
                    <thead>
                        <tr>
                            <th>"Column"</th>
                            <th>"Type"</th>
                            <th>"Role"</th>
                            <th class="number">"Distinct"</th>
                            <th class="number">"Blank"</th>
                            <th>"Values"</th>
                        </tr>
                    </thead>
                    <tbody>{dataset.columns.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    }
}

/// The range of a column of numbers or dates, or else its most frequent values.
fn typical_values(column: &Column) -> String {
    let profile = &column.profile;
    let written = |value: &Value| match value.as_f64() {
        Some(number) if column.role == Role::Measure => column.format.full(number),
        Some(_) | None => value.to_string(),
    };
    if (column.data_type.is_number() || column.data_type.is_date()) && profile.distinct > 1 {
        return format!("{} to {}", written(&profile.min), written(&profile.max));
    }
    let common: Vec<String> = profile.common.iter().take(VALUES_SHOWN).map(|common| written(&common.value)).collect();
    let more = if profile.distinct > common.len() as u64 { ", …" } else { "" };
    common.join(", ") + more
}
