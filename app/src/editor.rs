//! The side panel that adds or edits a widget by hand. It saves through the same operations as the agent.

mod binding;
mod calculation;
mod check;
mod cohorts;
mod columns;
mod comparison;
mod conditions;
mod controls;
mod counterparts;
mod fields;
mod goals;
mod groupings;
mod keeping;
mod lists;
mod measures;
mod options;
mod order;
mod place;
mod summary;
mod values;

use chalkline_charts::footnote;
use chalkline_spec::api::{EditRequest, ResultsRequest};
use chalkline_spec::{Catalog, Form, Kind, Layout, Operation, Widget, WidgetId, WidgetPatch};
use leptos::html;
use leptos::prelude::*;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use self::binding::Draft;
use self::lists::Lists;
use crate::canvas::drawing;
use crate::controls::{Glyph, Icon, Unsaved, after_a_pause, hold_page_while};
use crate::parts::Refusal;
use crate::server::Command;
use crate::state::{Attempt, Editing, Session, fresh_id};

const USUAL_SIZE: (u32, u32) = (6, 5);

fn usual_size(widget @ Widget { kind, query, .. }: &Widget) -> (u32, u32) {
    match kind {
        _ if widget.is_heading() => (12, 1),
        Kind::Kpi => (3, 2),
        Kind::Text => (6, 3),
        Kind::Heatmap if query.cohorts().is_some() => (12, 7),
        _ if query.listed_under(*kind).is_some() => (6, 7),
        _ => USUAL_SIZE,
    }
}

#[component]
pub fn Editor(editing: Editing) -> impl IntoView {
    let session = Session::current();
    let old = if let Editing::Old(widget) = editing { Some(*widget) } else { None };
    let in_use = session.shown.read_untracked().widgets.first().map(|widget| widget.query.dataset.clone());
    let dataset =
        untrack(|| in_use.and_then(|id| session.dataset(&id)).or_else(|| session.datasets.read().first().cloned()));
    let dated_by = session.shown.read_untracked().period_filter().map(|filter| filter.column.clone());
    let form = RwSignal::new(Form { dated_by, ..old.as_ref().map(Form::of).or(dataset.as_ref().map(Form::blank))? });
    let dataset = Memo::new(move |_| {
        let query = &form.read().query;
        Some(session.dataset(&query.dataset)?.extended(&query.columns).into_owned())
    });
    let catalog = Memo::new(move |_| Catalog { datasets: session.datasets.get(), ..Catalog::default() });
    let (heading, id) =
        old.as_ref().map_or_else(|| ("Add a widget", WidgetId(fresh_id())), |old| ("Edit the widget", old.id.clone()));
    let old = StoredValue::new(old);
    let widget = Memo::new(move |_| {
        let layout = old.read_value().as_ref().map_or(Layout { x: 0, y: 0, w: 6, h: 5 }, |old| old.layout);
        Some(form.read().widget(id.clone(), layout, old.read_value().as_ref(), dataset.read().as_ref()?))
    });
    let misfit = Memo::new(move |_| {
        let widget = widget.get()?;
        widget.kind.misfit(&widget.query).map(|need| format!("Any {} needs {need}.", widget.kind.noun()))
    });

    let (attempt, panel) = (Attempt::default(), NodeRef::<html::Aside>::new());
    Effect::new(move || drop(panel.get().map(|panel| panel.focus())));
    let (editing, untouched) = (session.editing, form.get_untracked());
    Effect::new(move || editing.has_changes.set(*form.read() != untouched));
    hold_page_while(move || editing.has_changes.get_untracked());
    let (close, leave) = (move || editing.replace(None), move || editing.show(None));
    let stay = move || {
        editing.next.set(None);
        panel.get_untracked().map(|panel| panel.focus());
    };
    let fields = move |form: &Form| {
        let calculations = form.query.measures.iter().map(|measure| measure.calculation.clone());
        (form.query.dimensions.clone(), calculations.collect::<Vec<_>>())
    };
    let first_fields = StoredValue::new(fields(&form.read_untracked()));
    // A typed title may have been about the fields that it was typed for.
    let usual_title = Memo::new(move |_| {
        let form = form.read();
        Some(form.title_in(&session.dataset(&form.query.dataset)?)).filter(|usual| {
            form.title.as_ref().is_some_and(|own| own != usual) && fields(&form) != *first_fields.read_value()
        })
    });
    let save = move |overrules: bool| {
        let Some(widget) = widget.get_untracked() else { return };
        let (dashboard, (w, h)) = (session.state.read_untracked().dashboard.clone(), usual_size(&widget));
        let operations = match old.get_value() {
            None => {
                vec![Operation::AddWidget { widget: Box::new(Widget { layout: dashboard.room_for(w, h), ..widget }) }]
            }
            Some(old) => {
                let update = Operation::UpdateWidget {
                    id: old.id.clone(),
                    patch: Box::new(WidgetPatch::between(&old, &widget)),
                };
                // A triangle and lists of leaders cannot be read in the room of a plain chart.
                let shape = |widget: &Widget| (widget.kind, usual_size(widget));
                let least = if h > USUAL_SIZE.1 { (w, h) } else { widget.kind.least_size() };
                let grown = Layout { w: old.layout.w.max(least.0), h, ..old.layout };
                let is_cramped = shape(&old) != shape(&widget) && (old.layout.w < least.0 || old.layout.h < least.1);
                [update]
                    .into_iter()
                    .chain(is_cramped.then(|| Operation::Arrange { placements: dashboard.rearranged(&old.id, grown) }))
                    .collect()
            }
        };
        let seen = Vec::from_iter(old.get_value().filter(|_| !overrules));
        let request = EditRequest { operations, seen, ..EditRequest::default() };
        attempt.start(session.client().command(Command::Edits(request)), move |()| close());
    };
    let draft = Draft { form, dataset, catalog, unfolded: RwSignal::default(), lists: Lists::new(session) };
    // A menu or a new filter may unfold beneath the panel's fold.
    let reveal = move |selector: &'static str| {
        request_animation_frame(move || {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            if let Some(Ok(Some(part))) = panel.try_get_untracked().flatten().map(|it| it.query_selector(selector)) {
                part.scroll_into_view_with_scroll_into_view_options(&options);
            }
        })
    };
    Effect::watch(move || draft.unfolded.track(), move |(), _, _| reveal(".offers"), false);
    let filters = Memo::new(move |_| form.read().query.filters.len());
    Effect::watch(move || filters.get(), move |_, _, _| reveal(".after-filters"), false);
    Some(view! {
        <aside class="sidebar editor" aria-label=heading tabindex="-1" node_ref=panel on:keydown=move |event| if event.key() == "Escape" { leave() }>
            <div class="dialog-head">
                <h2>{heading}</h2>
                <button class="icon-button" aria-label="Close" on:click=move |_| leave()><Icon glyph=Glyph::Cross /></button>
            </div>
            {move || editing.next.get().map(|next| view! { <Unsaved discard=move || editing.replace(next.clone()) stay /> })}
            <Show when=move || session.pending.read().is_some()>
                <p class="notice unsaved" role="status">"A plan is waiting, and the page shows its preview. Save or cancel here to see it."</p>
            </Show>
            <Preview widget misfit />
            <div class="form-fields">
                <label class="field">
                    "Title"
                    <input
                        prop:value=move || widget.read().as_ref().map(|widget| widget.title.clone()).unwrap_or_default()
                        on:input=move |event| form.write().title = Some(event_target_value(&event))
                    />
                </label>
                {move || usual_title.get().map(|usual| view! {
                    <p class="muted">"Your title is kept. "<button class="link" on:click=move |_| form.write().title = Some(usual.clone())>{format!("Use “{usual}”")}</button></p>
                })}
                {move || dataset.get().map(|data| fields::fields(draft, &form.get(), &data, session))}
                {move || dataset.get().map(|data| options::options(draft, &form.get(), &data))}
            </div>
            <div class="form-foot">
                <Refusal of=attempt />
                <div class="actions">
                    <button class="button" on:click=move |_| close()>"Cancel"</button>
                    <Show when=move || attempt.met_conflict()>
                        <button class="button" disabled=move || attempt.running.get() || misfit.read().is_some() on:click=move |_| save(true)>"Save mine over it"</button>
                    </Show>
                    <button class="button primary" disabled=move || attempt.running.get() || misfit.read().is_some() on:click=move |_| save(false)>"Save"</button>
                </div>
            </div>
        </aside>
    })
}

#[component]
fn Preview(widget: Memo<Option<Widget>>, misfit: Memo<Option<String>>) -> impl IntoView {
    let (session, settled) = (Session::current(), after_a_pause(widget));
    let answer = LocalResource::new(move || {
        let request = ResultsRequest { trying: Vec::from_iter(settled.get()), ..ResultsRequest::default() };
        async move { session.client().results(&request, None).await }
    });
    let body = move || {
        let result = match (misfit.get(), answer.get()?) {
            (Some(message), _) => Err(message),
            (None, Err(error)) => Err(error.message),
            (None, Ok(results)) => {
                let result = results.widgets.into_iter().next()?;
                result.table.map(|table| (result.widget, table))
            }
        };
        Some(match result {
            Ok((widget, table)) => {
                let caption =
                    footnote(&widget, &table).into_iter().chain([widget.subtitle()]).collect::<Vec<_>>().join(" · ");
                let caption = (!matches!(widget.kind, Kind::Kpi | Kind::Text))
                    .then(|| view! { <p class="caption clipped">{caption}</p> });
                view! { <div class="card" inert>{caption}{drawing(widget.kind, Memo::new(move |_| Some((widget.clone(), table.clone()))))}</div> }.into_any()
            }
            Err(message) => view! { <p class="card-note problem" role="status">{message}</p> }.into_any(),
        })
    };
    view! { <section class="preview" aria-label="Preview" aria-busy=move || (widget.get() != settled.get()).to_string()>{body}</section> }
}
