use chalkline_charts::footnote;
use chalkline_spec::api::{ResultsRequest, WidgetResult};
use chalkline_spec::{GRID_GAP_PX, GRID_ROW_PX, Layout, PlanHash, Widget};
use leptos::prelude::*;

use super::drawing::drawing;
use crate::controls::Dialog;
use crate::state::Session;

/// A link to widgets as they were and as a repair leaves them, side by side on the current data.
#[component]
pub fn BeforeAndAfter(pairs: Vec<[Widget; 2]>, #[prop(optional)] plan: Option<PlanHash>) -> impl IntoView {
    let (session, open) = (Session::current(), RwSignal::new(false));
    let request = StoredValue::new(ResultsRequest { plan, trying: pairs.concat(), ..ResultsRequest::default() });
    let contents = move || {
        let results =
            LocalResource::new(move || async move { session.client().results(&request.get_value(), None).await });
        move || {
            results.get().map(|results| match results {
                Ok(results) => results
                    .widgets
                    .into_iter()
                    .zip(["Before", "After"].into_iter().cycle())
                    .map(side)
                    .collect_view()
                    .into_any(),
                Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
            })
        }
    };
    view! {
        <button class="link" aria-haspopup="dialog" on:click=move |_| open.set(true)>"Before and after"</button>
        <Dialog open title="Before and after" class="before-and-after"><div class="sides" tabindex="0">{contents()}</div></Dialog>
    }
}

fn side((WidgetResult { widget, table, .. }, when): (WidgetResult, &'static str)) -> impl IntoView {
    let (Layout { x, y, w, h }, title) = (widget.layout, widget.title.clone());
    let note = table.as_ref().ok().and_then(|table| footnote(&widget, table));
    let caption = note.into_iter().chain([widget.caption()]).collect::<Vec<_>>().join(" · ");
    let body = match table {
        Ok(table) => drawing(widget.kind, Memo::new(move |_| Some((widget.clone(), table.clone())))),
        Err(message) => view! { <p class="card-note problem">{message}</p> }.into_any(),
    };
    view! {
        <section aria-label=when>
            <h3>{when}" "<span class="muted">{format!("{w} by {h}, at column {}, row {}", x + 1, y + 1)}</span></h3>
            <figure class="card" style:height=format!("{}px", h.max(3) * (GRID_ROW_PX + GRID_GAP_PX) - GRID_GAP_PX)>
                <figcaption><h2 class="clipped">{title}</h2><p class="caption clipped">{caption}</p></figcaption>
                {body}
            </figure>
        </section>
    }
}
