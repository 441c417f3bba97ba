use chalkline_spec::{Change, Plan, Step, WidgetId};
use leptos::prelude::*;

use crate::controls::Disclosure;

/// The steps in running order. Pointing at one, or focusing it, puts its widgets in `pointed`.
#[component]
pub fn StepTree(
    plan: StoredValue<Plan>,
    #[prop(optional)] pointed: RwSignal<Vec<WidgetId>>,
    #[prop(optional)] expanded: bool,
) -> impl IntoView {
    // An element that is removed under the pointer never reports that the pointer left.
    on_cleanup(move || drop(pointed.try_set(Vec::new())));
    let plan = plan.read_value();
    let dropped = plan.dropped.iter().map(|title| {
        view! { <li><s>{title.clone()}</s><span class="badge bad">"removed"</span></li> }
    });
    view! {
        <div
            class="step-tree"
            on:pointerleave=move |_| pointed.set(Vec::new())
            on:focusout=move |_| pointed.set(Vec::new())
        >
            {steps(&plan.steps, "", pointed, expanded)}
            {(!plan.dropped.is_empty()).then(|| view! { <ul class="dropped">{dropped.collect_view()}</ul> })}
        </div>
    }
}

fn steps(steps: &[Step], parent: &str, pointed: RwSignal<Vec<WidgetId>>, expanded: bool) -> AnyView {
    let item = |(step, number): (&Step, u32)| {
        view! { <StepItem step=step.clone() position=format!("{parent}{number}") pointed expanded /> }
    };
    view! { <ol class="steps">{steps.iter().zip(1..).map(item).collect_view()}</ol> }.into_any()
}

#[component]
fn StepItem(step: Step, position: String, pointed: RwSignal<Vec<WidgetId>>, expanded: bool) -> impl IntoView {
    let widgets = StoredValue::new(step.widgets());
    let point = move |event: &web_sys::Event| {
        event.stop_propagation();
        if *pointed.read_untracked() != *widgets.read_value() {
            pointed.set(widgets.get_value());
        }
    };
    let (mark, was) = match &step.change {
        None => (None, None),
        Some(Change::Added) => (Some(("added", "badge good")), None),
        Some(Change::Changed { was }) => (Some(("changed", "badge warn")), was.clone()),
    };
    let (number, title) = (position.clone(), step.title.clone());
    let summary = move || {
        view! {
            <span class="step-number">{number}</span>
            " "
            <span class="step-title">{title}</span>
            {mark.map(|(word, class)| view! { " " <span class=class>{word}</span> })}
        }
    };
    // What a revision touched starts open, so that the difference is in plain view.
    let open = RwSignal::new(expanded || step.change.is_some());
    let line =
        |class: &'static str, text: &str| (!text.is_empty()).then(|| view! { <p class=class>{text.to_owned()}</p> });
    view! {
        <li class="step" on:pointerover=move |event| point(&event) on:focusin=move |event| point(&event)>
            <Disclosure summary open>
                {was.as_ref().map(|was| line("step-was", &format!("Was “{was}”")))}
                {line("step-detail", &step.detail)}
                {line("step-reason", &step.reason)}
                {(!step.children.is_empty()).then(|| steps(&step.children, &format!("{position}."), pointed, expanded))}
            </Disclosure>
        </li>
    }
}
