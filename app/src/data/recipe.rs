//! Derived datasets: the buttons that lead to a recipe, and its editor.

mod editor;
mod step;

use chalkline_spec::{Dataset, DatasetId, Definition, Derived, Operation};
use leptos::prelude::*;

use crate::controls::Dialog;
use crate::server::Command;
use crate::session::Session;

/// Every dataset can be reshaped into a new one, and a derived one can be edited or deleted.
#[component]
pub fn RecipeActions(dataset: Memo<Dataset>, recipe: Memo<Option<Derived>>) -> impl IntoView {
    let session = Session::current();
    let (making, editing) = (RwSignal::new(false), RwSignal::new(false));
    let blank = move || {
        let Dataset { id: input, name, .. } = dataset.get();
        let id = DatasetId(format!("derived-{:x}", js_sys::Date::now() as u64));
        Derived { id, name: format!("{name} reshaped"), input, steps: Vec::new() }
    };
    let delete = move |_| {
        if let Some(recipe) = recipe.get_untracked() {
            session.send(Command::Edit(Operation::Undefine { key: Definition::Derived(recipe).key() }));
        }
    };
    view! {
        <Show when=move || recipe.read().is_some()>
            <button class="button" on:click=move |_| editing.set(true)>"Edit recipe"</button>
            <button class="button" on:click=delete>"Delete"</button>
        </Show>
        <button class="button" on:click=move |_| making.set(true)>"Reshape"</button>
        <Dialog open=making title="Reshape into a new dataset" class="wide"><editor::Editor open=making recipe=blank() /></Dialog>
        <Dialog open=editing title="Edit recipe" class="wide">
            {recipe.get().map(|recipe| view! { <editor::Editor open=editing recipe /> })}
        </Dialog>
    }
}

/// Recipes that the data seems to need, and those that it has broken, which have no dataset to reach them from.
#[component]
pub fn Suggestions() -> impl IntoView {
    let session = Session::current();
    let recipes = session.watch(|state| {
        let broken =
            state.dashboard.model.derived().filter(|recipe| state.datasets.iter().all(|made| made.id != recipe.id));
        let broken = broken.map(|recipe| (recipe.clone(), "Not working: ", "Edit recipe"));
        broken
            .chain(state.suggestions.iter().map(|recipe| (recipe.clone(), "Suggested: ", "Preview")))
            .collect::<Vec<_>>()
    });
    let (open, chosen) = (RwSignal::new(false), RwSignal::new(None::<Derived>));
    let notice = move |(recipe, lead, action): (Derived, &'static str, &'static str)| {
        let words = Definition::Derived(recipe.clone()).describe(&|id| session.name_of(id));
        let show = move |_| {
            chosen.set(Some(recipe.clone()));
            open.set(true);
        };
        view! { <div class="notice refusal"><p><strong>{lead}</strong>{words}"."</p><button class="button" on:click=show>{action}</button></div> }
    };
    view! {
        {move || recipes.get().into_iter().map(notice).collect_view()}
        <Dialog open title="Recipe" class="wide">{chosen.get().map(|recipe| view! { <editor::Editor open recipe /> })}</Dialog>
    }
}
