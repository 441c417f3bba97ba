use chalkline_spec::{Plan, SketchItem, WidgetId, wording};
use leptos::html;
use leptos::prelude::*;

use super::tree::{Caveats, StepTree};
use crate::canvas::{Rows, grid_area};
use crate::controls::{Glyph, Icon};

/// The "View full plan" button and the dialog that it opens.
#[component]
pub fn FullPlan(plan: StoredValue<Plan>) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button class="link view-plan" aria-haspopup="dialog" on:click=move |_| open.set(true)>"View full plan"</button>
        <Show when=move || open.get()>
            <PlanDialog plan open />
        </Show>
    }
}

#[component]
fn PlanDialog(plan: StoredValue<Plan>, open: RwSignal<bool>) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || drop(dialog.get().map(|dialog| dialog.show_modal())));
    let close = move || dialog.get_untracked().into_iter().for_each(|dialog| dialog.close());
    let close_on_backdrop = move |event: web_sys::MouseEvent| {
        if event.target() == event.current_target() {
            close();
        }
    };
    let pointed = RwSignal::default();
    let Plan { version, request, feedback, rationale, assumptions, unmet, steps, .. } = plan.get_value();
    let paragraphs = rationale.split("\n\n").map(|paragraph| view! { <p>{paragraph.to_owned()}</p> }).collect_view();
    let asked = [request].into_iter().chain(feedback).filter(|words| !words.is_empty());
    view! {
        <dialog
            class="full-plan"
            aria-label="Full plan"
            node_ref=dialog
            on:close=move |_: web_sys::Event| open.set(false)
            on:click=close_on_backdrop
        >
            <div class="full-plan-head">
                <h2>"Full plan"</h2>
                <p class="muted">{format!("Version {version} · {}", wording::counted(steps.len(), "step"))}</p>
                <button class="icon-button" aria-label="Close" on:click=move |_| close()>
                    <Icon glyph=Glyph::Cross />
                </button>
            </div>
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
        </dialog>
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
