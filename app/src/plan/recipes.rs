use chalkline_spec::api::StoredRecipe;
use chalkline_spec::{PlanHash, wording};
use leptos::prelude::*;

use crate::address;
use crate::controls::{Dialog, TextField};
use crate::parts::Form;
use crate::server::{self, Client, Command};
use crate::state::{Attempt, Session};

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

/// Outside a dashboard, running one starts a new dashboard.
#[component]
pub fn Recipes(#[prop(optional)] changed: Trigger, attempt: Attempt) -> impl IntoView {
    let session = use_context::<Session>();
    let run = move |id: PlanHash| match session {
        Some(session) => session.send(Command::RunRecipe(id)),
        None => {
            let start = async move {
                let created = server::create_dashboard().await?.id;
                Client::new(&created).command(Command::RunRecipe(id)).await.map(|()| created)
            };
            attempt.start(start, |created| drop(location().assign(&address::of(&created))));
        }
    };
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
                attempt.start(Client::default().command(Command::DeleteRecipe(id.get_value())), move |()| {
                    changed.notify()
                });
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
                <button class="button" disabled=move || session.map_or(attempt.running.get(), |it| !it.is_ready()) on:click=move |_| run(id.get_value())>
                    {if session.is_some() { "Run" } else { "Run on new data" }}
                </button>
            </li>
        }
    };
    let list = move || {
        recipes.get().map(|recipes| match recipes {
            Ok(recipes) if recipes.is_empty() => {
                view! { <p class="muted none">"None yet. Save an approved plan from a dashboard's Plans view."</p> }
                    .into_any()
            }
            Ok(recipes) => view! { <ul>{recipes.into_iter().map(row).collect_view()}</ul> }.into_any(),
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        })
    };
    view! {
        <section class="dataset plans" aria-label="Recipes">
            <div class="dataset-head">
                <h2>"Recipes"</h2>
                <p class="muted">"Approved plans that were saved, to run on "{if session.is_some() { "this dashboard's data." } else { "other data." }}</p>
            </div>
            {list}
        </section>
    }
}
