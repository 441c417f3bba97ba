use chalkline_spec::api::StoredRecipe;
use chalkline_spec::{PlanHash, wording};
use leptos::prelude::*;

use crate::controls::{Dialog, TextField};
use crate::data::Form;
use crate::server::{self, Command};
use crate::session::Session;

#[component]
pub fn SaveRecipe(hash: PlanHash, name: String, changed: Trigger) -> impl IntoView {
    let (open, name, hash) = (RwSignal::new(false), RwSignal::new(name), StoredValue::new(hash));
    Effect::watch(move || open.get(), move |_, _, _| changed.notify(), false);
    view! {
        <button class="link" aria-haspopup="dialog" on:click=move |_| open.set(true)>"Save as recipe"</button>
        <Dialog open title="Save as a recipe">
            <Form open save=move || Ok(vec![Command::SaveRecipe(hash.get_value(), name.get())])>
                <TextField label="Name" value=name />
                <p class="muted">"A recipe runs this plan on another file, from the Plans view of any dashboard."</p>
            </Form>
        </Dialog>
    }
}

#[component]
pub fn Recipes(changed: Trigger) -> impl IntoView {
    let session = Session::current();
    let recipes = LocalResource::new(move || {
        changed.track();
        server::recipes()
    });
    let row = move |StoredRecipe { id, recipe }: StoredRecipe| {
        let (address, id, is_sure) = (server::recipe_url(&id), StoredValue::new(id), RwSignal::new(false));
        let inputs = wording::listed(recipe.inputs.iter().map(|input| &input.name), "and");
        let about = format!("{}, from data like {inputs}", wording::counted(recipe.dashboard.widgets.len(), "widget"));
        let delete = move |_| {
            if std::mem::replace(&mut *is_sure.write(), true) {
                session
                    .page_attempt
                    .start(session.client().command(Command::DeleteRecipe(id.get_value())), move |()| changed.notify());
            }
        };
        view! {
            <li>
                <div><strong class="clipped">{recipe.name.clone()}</strong><p class="muted">{about}</p></div>
                <div class="links">
                    <button class="link" class:bad=is_sure on:click=delete on:blur=move |_| is_sure.try_set(false).map_or((), drop)>
                        {move || if is_sure.get() { "Delete for good?" } else { "Delete" }}
                    </button>
                    <a class="link" href=address download=format!("{}.yaml", wording::slug(&recipe.name, "recipe"))>"Download"</a>
                </div>
                <button class="button" disabled=move || !session.is_ready() on:click=move |_| session.send(Command::RunRecipe(id.get_value()))>
                    "Run"
                </button>
            </li>
        }
    };
    let list = move || {
        recipes.get().map(|recipes| match recipes {
            Ok(recipes) => view! { <ul>{recipes.into_iter().map(row).collect_view()}</ul> }.into_any(),
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        })
    };
    view! {
        <section class="dataset plans" aria-label="Recipes">
            <div class="dataset-head">
                <h2>"Recipes"</h2>
                <p class="muted">"Approved plans that you saved, to run on this dashboard's data."</p>
            </div>
            {list}
        </section>
    }
}
