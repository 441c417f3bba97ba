//! What one row of a dataset is, and the way to overrule that.

use chalkline_spec::meaning::{Certainty, RowGrain};
use chalkline_spec::wording::listed;
use chalkline_spec::{Dataset, Definition};
use leptos::prelude::*;

use super::form::define;
use crate::controls::{Checks, Dialog, TextField, choices};
use crate::parts::Form;

const PAIRS_NAMED: usize = 3;

#[component]
pub fn RowMeaning(dataset: Memo<Dataset>) -> impl IntoView {
    let open = RwSignal::new(false);
    let told = move || {
        let meaning = dataset.get().meaning;
        let (what, why) = match &meaning.grain {
            Some(grain) => (format!("Each row is {}.", grain.fact.describe()), grain.evidence.clone()),
            None => ("Each row is one record.".to_owned(), "No few columns tell the rows apart.".to_owned()),
        };
        let pairs = |pairs: &[[String; 2]], join: &str| {
            let told = pairs.iter().take(PAIRS_NAMED).map(|[first, second]| format!("{first} {join} {second}"));
            (!pairs.is_empty()).then(|| format!(" {}.", listed(told, "and")))
        };
        let (nested, spans) = (pairs(&meaning.hierarchies, "lies within"), pairs(&meaning.spans, "is never after"));
        view! { <strong>{what}</strong>" "<span class="muted">{why}{nested}{spans}</span> }
    };
    view! {
        <p class="dataset-origin">
            {told}" "
            <button class="link" aria-label="Change what a row is" on:click=move |_| open.set(true)>"Change"</button>
        </p>
        <Dialog open title="What one row is"><GrainForm open dataset=dataset.get() /></Dialog>
    }
}

#[component]
fn GrainForm(open: RwSignal<bool>, dataset: Dataset) -> impl IntoView {
    let chosen =
        dataset.meaning.grain.clone().filter(|grain| grain.certainty == Certainty::Chosen).map(|grain| grain.fact);
    let noun = RwSignal::new(chosen.and_then(|grain| grain.noun).unwrap_or_default());
    let key = RwSignal::new(dataset.meaning.key().to_vec());
    let hint = dataset.meaning.noun().unwrap_or("order").to_owned();
    let columns = choices(dataset.columns.iter().map(|column| (column.name.clone(), &column.name)));
    let save = move || {
        let noun = Some(noun.read().trim().to_lowercase()).filter(|noun| !noun.is_empty());
        Ok(vec![define(Definition::Rows { dataset: dataset.id.clone(), grain: RowGrain { key: key.get(), noun } })])
    };
    view! {
        <Form open save>
            <TextField label="One row is one" value=noun hint />
            <Checks label="The columns that tell the rows apart" values=key options=columns />
            <p class="muted">"A request can then count the rows by that word. This applies to later files too."</p>
        </Form>
    }
}
