use chalkline_spec::{Dataset, DatasetId, Definition, Repeats};
use leptos::prelude::*;

use super::calendar::CalendarButton;
use super::columns::Columns;
use super::database::DatabaseButton;
use super::doubts::DatasetDoubts;
use super::following::{FollowButton, KeepCurrent, Source, following};
use super::formulas::Formulas;
use super::grain::RowMeaning;
use super::intake::FilePicker;
use super::labels::dataset_label;
use super::links::Links;
use super::reading::ReadingButton;
use super::reshaping::{ReshapingActions, Suggestions};
use super::rows::{Notes, RowPages};
use super::select::{EditSelectButton, NewSelectButton, OwnSql};
use crate::deleting::DeleteDataset;
use crate::server::{Command, Destination};
use crate::state::Session;

/// A form that is being saved is disabled, and the new dataset is then its own.
fn is_typing_in_a_form() -> bool {
    let open = ".dataset dialog[open] .form-foot .primary:enabled";
    document().query_selector(open).is_ok_and(|open| open.is_some())
}

#[derive(Clone, Copy, PartialEq)]
enum Aspect {
    Columns,
    Rows,
    Formulas,
    Relationships,
}

/// One dataset at a time: how it was read, and the controls to overrule that.
#[component]
pub fn DataView() -> impl IntoView {
    let session = Session::current();
    let ids = Memo::new(move |_| session.datasets.read().iter().map(|dataset| dataset.id.clone()).collect::<Vec<_>>());
    let chosen = RwSignal::new(None::<DatasetId>);
    // A dataset that has just been added or made is the one to look at.
    Effect::new(move |before: Option<Vec<DatasetId>>| {
        let ids = ids.get();
        if let Some(new) =
            before.and_then(|before| ids.iter().find(|id| !before.contains(id))).filter(|_| !is_typing_in_a_form())
        {
            chosen.set(Some(new.clone()));
        }
        ids
    });
    let open =
        Memo::new(move |_| chosen.get().filter(|id| ids.read().contains(id)).or_else(|| ids.read().first().cloned()));
    let aspect = RwSignal::new(Aspect::Columns);
    let pill = move |Dataset { id, name, .. }: Dataset| {
        let own = Some(id.clone());
        view! {
            <button class="button" aria-pressed=move || (*open.read() == own).to_string() on:click=move |_| chosen.set(Some(id.clone()))>
                <span class="clipped">{name}</span>
            </button>
        }
    };
    view! {
        <div class="data-view">
            <Suggestions />
            <Show when=move || { ids.read().len() > 1 }>
                <div class="actions" role="group" aria-label="Datasets">
                    {move || session.datasets.get().into_iter().map(pill).collect_view()}
                </div>
            </Show>
            {move || Some(view! { <DatasetCard first={let id = open.get()?; untrack(|| session.dataset(&id))?} aspect /> })}
            <div class="actions"><FollowButton class="button quiet" /><DatabaseButton class="button quiet" /><NewSelectButton /></div>
        </div>
    }
}

#[component]
fn DatasetCard(first: Dataset, aspect: RwSignal<Aspect>) -> impl IntoView {
    let session = Session::current();
    let id = StoredValue::new(first.id.clone());
    // Once it has gone, it stands as it was until the card goes too.
    let dataset = Memo::new(move |_| session.dataset(&id.read_value()).unwrap_or_else(|| first.clone()));
    let source =
        session.watch(move |state| state.sources.iter().find(|source| source.dataset == *id.read_value()).cloned());
    let file = Memo::new(move |_| source.get().filter(|_| !dataset.read().live));
    let followed = following(session, id.get_value());
    let reshaping = session
        .watch(move |state| state.dashboard.model.derived().find(|derived| derived.id == *id.read_value()).cloned());
    let origin = move || {
        let name_of = |id: &DatasetId| session.name_of(id);
        let appended = source
            .get()
            .filter(|source| source.files.len() > 1)
            .map(|source| format!("From {}.", source.files.join(", ")));
        let Dataset { live, file, sheet, sql, .. } = dataset.get();
        let database = sheet.or(sql.map(|_| "This SELECT runs".to_owned())).filter(|_| live).map(|table| {
            format!("{table} in {file}. Widgets read it live; the profiles below are as of the last refresh.")
        });
        reshaping
            .get()
            .map(|reshaping| Definition::Derived(reshaping).describe(&name_of) + ".")
            .or(appended)
            .or(database)
    };
    let tab = move |target: Aspect, name: &'static str| {
        view! {
            <button aria-current=move || (aspect.get() == target).then_some("true") on:click=move |_| aspect.set(target)>
                {name}
            </button>
        }
    };
    view! {
        <section class="dataset" aria-label=move || dataset_label(&dataset.read())>
            <div class="dataset-head">
                <h2>{move || dataset_label(&dataset.read())}</h2>
                <p class="muted">{move || dataset.read().size()}</p>
                <div class="actions">
                    <Show when=move || source.read().is_some() && dataset.read().live>
                        <button class="button" disabled=session.page_attempt.running on:click=move |_| session.send(Command::Refresh(id.get_value()))>
                            "Refresh"
                        </button>
                    </Show>
                    <EditSelectButton dataset />
                    <Show when=move || file.read().is_some() && followed.read().is_none()>
                        <FilePicker class="button" label="Replace file" destination=Destination::Replace(id.get_value()) />
                        <FilePicker class="button" label="Append file" destination=Destination::Append(id.get_value(), Repeats::Refuse) />
                    </Show>
                    <Show when=move || source.read().is_some()><KeepCurrent dataset followed /></Show>
                    <Show when=move || file.read().is_some()><ReadingButton source=file /></Show>
                    <ReshapingActions dataset reshaping />
                    <Show when=move || source.read().is_some()><DeleteDataset dataset /></Show>
                </div>
            </div>
            {move || origin().map(|origin| view! { <p class="dataset-origin muted">{origin}</p> })}
            <Source followed />
            <OwnSql dataset />
            <RowMeaning dataset />
            <DatasetDoubts id=id.get_value() />
            {move || view! { <Notes notes=dataset.get().notes /> }}
            <div class="dataset-tabs">
                <nav class="tabs" aria-label="Parts of the dataset">
                    {tab(Aspect::Columns, "Columns")}
                    {tab(Aspect::Rows, "Rows")}
                    {tab(Aspect::Formulas, "Formulas")}
                    {tab(Aspect::Relationships, "Relationships")}
                </nav>
                <CalendarButton />
            </div>
            {move || match aspect.get() {
                Aspect::Columns => view! { <Columns dataset source=file /> }.into_any(),
                Aspect::Rows => view! { <RowPages dataset /> }.into_any(),
                Aspect::Formulas => view! { <Formulas dataset /> }.into_any(),
                Aspect::Relationships => view! { <Links dataset /> }.into_any(),
            }}
        </section>
    }
}
