use chalkline_spec::Plan;
use chalkline_spec::api::{EarlyPlan, EarlyStep};
use leptos::prelude::*;

use super::sketch::Sketch;

/// What the plan is likely to be, while `file` is still being read.
#[component]
pub fn Early(file: String, plan: EarlyPlan) -> impl IntoView {
    let sketched = StoredValue::new(Plan { sketch: plan.sketch, ..Plan::default() });
    view! {
        <section class="early-plan" aria-label="Early plan">
            <h1>"Early plan"</h1>
            <p class="lead">"From the first rows of "{file}", so it may change. The full plan and its numbers follow once every row is read."</p>
            <div><h2>"Steps"</h2>{steps(plan.steps)}</div>
            <div><h2>"Layout"</h2><Sketch plan=sketched pointed=RwSignal::default() /></div>
        </section>
    }
}

fn steps(all: Vec<EarlyStep>) -> AnyView {
    let item =
        |step: EarlyStep| view! { <li>{step.title}{(!step.children.is_empty()).then(|| steps(step.children))}</li> };
    view! { <ol>{all.into_iter().map(item).collect_view()}</ol> }.into_any()
}
