//! The dashboard itself, or the preview of the pending plan.

mod brush;
mod card;
mod change;
mod comparison;
mod dates;
mod details;
mod drawing;
mod dropdown;
mod figures;
mod filters;
mod handle;
mod mark;
mod marks;
mod menu;
mod method;
mod numbers;
mod outlines;
mod pages;
mod period;
mod plot;
mod source_rows;
mod table;
mod title;
mod toolbar;

use chalkline_spec::api::{Activity, RowCount};
use chalkline_spec::{WidgetId, wording};
pub use comparison::BeforeAndAfter;
pub use drawing::drawing;
use leptos::prelude::*;

use crate::data::{PlannedDatasets, dataset_label};
use crate::parts::Rows;
use crate::routines::Currency;
use crate::state::{Arranger, Asking, Inspection, Lookahead, Picks, Results, Session};

#[component]
pub fn Canvas() -> impl IntoView {
    let session = Session::current();
    let lookahead = Lookahead::new(session);
    provide_context(lookahead);
    let results = Results::follow(session, Picks::current(), lookahead);
    let arranger = Arranger::new(session);
    provide_context(arranger);
    provide_context(Inspection::new());
    provide_context(Asking::new());
    // What a step points at, or a follow-up adds, may be far down the page or on another.
    let wanted = RwSignal::new(None);
    let pages = pages::Pages::follow(session, wanted);
    let rows = Memo::new(move |_| Rows::of(pages.on_show.get().iter().filter_map(|id| arranger.place(id))));
    let ids = Memo::new(move |_| {
        let mut widgets = session.shown.read().widgets.clone();
        widgets.sort_by_key(|widget| (widget.layout.y, widget.layout.x));
        widgets.into_iter().map(|widget| widget.id).collect::<Vec<_>>()
    });
    Effect::new(move || wanted.set(session.pointed.read().first().cloned()));
    let is_building = Memo::new(move |_| session.state.read().activity == Activity::Building);
    // Following each widget of a build would end at the foot of the page. So only its first new one is.
    Effect::new(move |before: Option<(Vec<WidgetId>, bool)>| {
        let (ids, is_building) = (ids.get(), is_building.get());
        let (seen, has_followed) = before.unwrap_or_else(|| (ids.clone(), is_building));
        let added = ids.iter().find(|id| !seen.contains(id)).cloned();
        wanted.set(added.clone().filter(|_| !has_followed));
        if is_building { (seen, has_followed || added.is_some()) } else { (ids, false) }
    });
    let count = move |count: &RowCount| {
        let dataset = session.dataset(&count.dataset)?;
        let part = if count.selected == count.total { String::new() } else { wording::number(count.selected) + " of " };
        Some(format!("{} · {part}{}", dataset_label(&dataset), wording::counted(count.total, "row")))
    };
    let status = move || match session.pending.read().as_ref() {
        Some(pending) if pending.plan.amendment => {
            "Preview of the repair. The dashboard stays as built until you approve it.".to_owned()
        }
        Some(pending) => {
            let is_empty = session.state.read().dashboard.widgets.is_empty();
            let rest = if is_empty { "Nothing is built yet" } else { "Its changes are not built yet" };
            format!("Preview of plan version {}. {rest}.", pending.plan.version)
        }
        None => results.row_counts().iter().filter_map(count).collect::<Vec<_>>().join("; "),
    };
    let failure = move |message: String| {
        view! {
            <div class="notice bad refusal">
                <p role="alert">{message}</p>
                <button class="link" on:click=move |_| results.retry()>"Try again"</button>
            </div>
        }
    };
    view! {
        <div class="canvas">
            <div class="canvas-head">
                <title::DashboardTitle />
                <p class="muted row-count" role="status">{status}<Show when=move || session.pending.read().is_none()><Currency /></Show></p>
                {session.state.read_untracked().held_to.clone().map(|rows| view! { <p class="badge held-to">"Only rows where "{rows}</p> })}
                <toolbar::Toolbar />
            </div>
            <PlannedDatasets />
            <filters::FilterBar results />
            <pages::Tabs pages />
            {move || results.failure.get().map(failure)}
            <div class="grid" node_ref=arranger.grid style:min-height=move || arranger.least_height() class:pointing=move || !session.pointed.read().is_empty()>
                <For each=move || pages.on_show.get() key=Clone::clone let(id)>
                    <card::Card id rows results wanted />
                </For>
            </div>
            <p class="unseen" aria-live="polite">{move || arranger.announcement()}</p>
            <details::Details results />
            <change::WhyDialog />
        </div>
    }
}
