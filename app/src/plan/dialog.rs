use chalkline_spec::{Plan, PlanHash, Status, document, wording};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::document::Document;
use super::tree::StepTree;
use crate::controls::Dialog;
use crate::state::Session;

/// A button, and the dialog that it opens.
#[component]
pub fn FullPlan(hash: PlanHash, plan: StoredValue<Plan>, label: &'static str) -> impl IntoView {
    let (open, hash) = (RwSignal::new(false), StoredValue::new(hash));
    let title = plan.with_value(|plan| {
        format!("Full plan · version {} · {}", plan.version, wording::counted(plan.steps.len(), "step"))
    });
    view! {
        <button class="link view-plan" aria-haspopup="dialog" on:click=move |_| open.set(true)>{label}</button>
        <Dialog open title class="full-plan"><PlanInFull hash=hash.get_value() plan /></Dialog>
    }
}

#[component]
fn PlanInFull(hash: PlanHash, plan: StoredValue<Plan>) -> impl IntoView {
    let (pointed, plan_state) = (RwSignal::default(), Session::current().plan_state(hash));
    let copied = RwSignal::new(String::new());
    let copy = move |_| {
        let Some(plan_state) = plan_state.get_untracked() else { return };
        let written = window().navigator().clipboard().write_text(&document::markdown(&plan.read_value(), &plan_state));
        spawn_local(async move {
            let refusal =
                format!("The browser refused. It is in the data folder, as {}.", document::file_name(&plan_state));
            copied.try_set(JsFuture::from(written).await.map_or(refusal, |_| "Copied".to_owned()));
        });
    };
    view! {
        <div class="full-plan-body">
            <div class="full-plan-part" tabindex="0">
                {move || plan_state.get().map(|plan_state| view! { <Document plan plan_state pointed /> })}
            </div>
            <div class="full-plan-part">
                <div class="actions">
                    {move || plan_state.get().map(|plan_state| status_badge(plan_state.status))}
                    <span class="muted" role="status">{copied}</span>
                    <button class="button" on:click=copy>"Copy as Markdown"</button>
                </div>
                <h3>"Steps"</h3>
                <StepTree plan pointed expanded=true />
            </div>
        </div>
    }
}

pub fn status_badge(status: Status) -> impl IntoView {
    let class = match status {
        Status::Drafting => "badge warn",
        Status::Reviewing => "badge measure",
        Status::Approved => "badge good",
        Status::Archived => "badge",
    };
    view! { <span class=class>{status.name()}</span> }
}
