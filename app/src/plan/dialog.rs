use chalkline_spec::{Plan, SketchItem, WidgetId, wording};
use leptos::prelude::*;

use super::Caveats;
use super::tree::StepTree;
use crate::canvas::{Rows, grid_area};
use crate::controls::Dialog;

/// The "View full plan" button and the dialog that it opens.
#[component]
pub fn FullPlan(plan: StoredValue<Plan>) -> impl IntoView {
    let open = RwSignal::new(false);
    let title = plan.with_value(|plan| {
        format!("Full plan · version {} · {}", plan.version, wording::counted(plan.steps.len(), "step"))
    });
    view! {
        <button class="link view-plan" aria-haspopup="dialog" on:click=move |_| open.set(true)>"View full plan"</button>
        <Dialog open title class="full-plan"><PlanInFull plan /></Dialog>
    }
}

#[component]
fn PlanInFull(plan: StoredValue<Plan>) -> impl IntoView {
    let pointed = RwSignal::default();
    let Plan { request, feedback, rationale, assumptions, unmet, .. } = plan.get_value();
    let paragraphs = rationale.split("\n\n").map(|paragraph| view! { <p>{paragraph.to_owned()}</p> }).collect_view();
    let asked = [request].into_iter().chain(feedback).filter(|words| !words.is_empty());
    view! {
        <div class="full-plan-body">
            <div class="full-plan-part" tabindex="0">
                <h3>"You asked"</h3>
                {asked.map(|words| view! { <blockquote>{words}</blockquote> }).collect_view()}
                <h3>"Rationale"</h3>
                {paragraphs}
                <Caveats unmet_heading="Not in this plan" unmet assumptions />
                <h3>"Layout sketch"</h3>
                <Sketch plan pointed />
            </div>
            <div class="full-plan-part">
                <h3>"Steps"</h3>
                <StepTree plan pointed expanded=true />
            </div>
        </div>
    }
}

#[component]
fn Sketch(plan: StoredValue<Plan>, pointed: RwSignal<Vec<WidgetId>>) -> impl IntoView {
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
