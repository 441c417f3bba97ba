//! Choosing the rows that someone is held to.

use chalkline_spec::access::RowRule;
use chalkline_spec::api::ValuesRequest;
use chalkline_spec::{Column, DataType, DatasetId, Role, Value};
use leptos::prelude::*;

use crate::controls::{Checks, Select, TextField, choices};
use crate::state::Session;

/// A longer list gets a search box.
const VALUES_AT_A_GLANCE: u64 = 20;

#[derive(Clone, Copy, Default)]
pub struct RowChoice {
    /// The rules before the one that is being chosen.
    earlier: RwSignal<Vec<RowRule>>,
    column: RwSignal<Option<(DatasetId, String)>>,
    values: RwSignal<Vec<Value>>,
}

pub fn in_words(rules: &[RowRule]) -> String {
    if rules.is_empty() { "All rows".to_owned() } else { format!("Only where {}", RowRule::describe(rules)) }
}

impl RowChoice {
    pub fn rules(self) -> Result<Vec<RowRule>, String> {
        let own = self.column.get_untracked().map(|(dataset, column)| match self.values.get_untracked() {
            values if values.is_empty() => Err(format!("Tick at least one value of {column}.")),
            values => Ok(RowRule { dataset, column, values }),
        });
        Ok(self.earlier.get_untracked().into_iter().chain(own.transpose()?).collect())
    }

    pub fn start_from(self, rules: Vec<RowRule>) {
        self.earlier.try_set(rules);
        self.column.try_set(None);
    }

    pub fn column_field(self, label: &'static str) -> impl IntoView {
        let session = Session::current();
        let options = Signal::derive(move || {
            let (datasets, none) =
                (session.datasets.read(), if self.earlier.read().is_empty() { "All rows" } else { "No further limit" });
            let can_limit = |column: &&Column| {
                column.role != Role::Measure && !column.data_type.is_date() && column.data_type != DataType::Float
            };
            let columns = datasets
                .iter()
                .flat_map(|dataset| dataset.columns.iter().filter(can_limit).map(move |column| (dataset, column)));
            let columns = columns.map(|(dataset, column)| {
                let place = if datasets.len() > 1 { format!(" ({})", dataset.name) } else { String::new() };
                (Some((dataset.id.clone(), column.name.clone())), format!("Only some of {}{place}", column.name))
            });
            choices([(None, none.to_owned())].into_iter().chain(columns))
        });
        view! { <Select label value=self.column options /> }
    }

    pub fn value_fields(self) -> impl IntoView {
        let (session, search) = (Session::current(), RwSignal::new(String::new()));
        Effect::watch(
            move || self.column.get(),
            move |_, _, _| {
                self.values.set(Vec::new());
                search.set(String::new());
            },
            false,
        );
        let found = LocalResource::new(move || {
            let request = self.column.get().map(|(dataset, column)| ValuesRequest {
                plan: None,
                dataset,
                column,
                search: search.get(),
            });
            async move { session.client().values(&request?).await.ok() }
        });
        let options = Signal::derive(move || {
            let listed = found
                .get()
                .flatten()
                .into_iter()
                .flat_map(|found| found.values)
                .map(|it| it.value)
                .filter(|it| !it.is_null());
            let mut all: Vec<Value> = listed.chain(self.values.get_untracked()).collect();
            all.sort();
            all.dedup();
            choices(all.into_iter().map(|value| (value.clone(), value)))
        });
        let is_long = move || {
            !search.read().is_empty() || found.get().flatten().is_some_and(|it| it.matching > VALUES_AT_A_GLANCE)
        };
        view! {
            <Show when=move || !self.earlier.read().is_empty()>
                <p>{move || in_words(&self.earlier.read())}" "<button type="button" class="link" on:click=move |_| self.earlier.set(Vec::new())>"Clear"</button></p>
            </Show>
            <Show when=move || self.column.read().is_some()>
                <Show when=is_long><TextField label="Search the values" value=search /></Show>
                <Checks label="Values" values=self.values options />
                <div class="actions">
                    <button type="button" class="link" disabled=move || self.values.read().is_empty() on:click=move |_| self.rules().into_iter().for_each(|rules| self.start_from(rules))>
                        "Limit another column too"
                    </button>
                </div>
            </Show>
        }
    }
}
