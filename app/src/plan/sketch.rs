use chalkline_spec::{Plan, SketchItem, WidgetId};
use leptos::prelude::*;

use crate::parts::{Rows, grid_area};

#[component]
pub fn Sketch(plan: StoredValue<Plan>, pointed: RwSignal<Vec<WidgetId>>) -> impl IntoView {
    let plan = plan.read_value();
    let rows = Rows::of(plan.sketch.iter().map(|item| item.layout));
    let tile = |item: &SketchItem| {
        let id = item.id.clone();
        view! {
            <li style:grid-area=grid_area(rows.close_up(item.layout)) class:pointed=move || pointed.read().contains(&id)>
                <span class="sketch-title" title=item.title.clone()>{item.title.clone()}</span>
                <span class="sketch-kind">
                    {plan.position_of(&item.id).map(|position| format!("{position} · "))}
                    {item.kind.noun()}
                </span>
            </li>
        }
    };
    view! { <ul class="sketch" aria-label="Layout sketch">{plan.sketch.iter().map(tile).collect_view()}</ul> }
}
