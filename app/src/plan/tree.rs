use chalkline_spec::api::TextRequest;
use chalkline_spec::{Change, Definition, Operation, Plan, PlanHash, Step, WidgetId};
use leptos::prelude::*;

use crate::controls::{Disclosure, Glyph, Icon, on_enter};
use crate::server::Command;
use crate::session::Session;

/// What every step of a tree shares.
#[derive(Clone, Copy)]
struct Manner {
    pointed: RwSignal<Vec<WidgetId>>,
    expanded: bool,
    editing: Option<StoredValue<PlanHash>>,
}

/// The steps in running order. Pointing at one, or focusing it, puts its widgets in `pointed`.
#[component]
pub fn StepTree(
    plan: StoredValue<Plan>,
    #[prop(optional)] pointed: RwSignal<Vec<WidgetId>>,
    #[prop(optional)] expanded: bool,
    /// The plan's hash, if its steps can be unticked and edited.
    #[prop(optional, into)]
    editing: Option<PlanHash>,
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
            {steps(&plan.steps, "", Manner { pointed, expanded, editing: editing.map(StoredValue::new) })}
            {(!plan.dropped.is_empty()).then(|| view! { <ul class="dropped">{dropped.collect_view()}</ul> })}
        </div>
    }
}

fn steps(steps: &[Step], parent: &str, manner: Manner) -> AnyView {
    let item = |(step, number): (&Step, u32)| {
        view! { <StepItem step=step.clone() position=format!("{parent}{number}") manner /> }
    };
    view! { <ol class="steps">{steps.iter().zip(1..).map(item).collect_view()}</ol> }.into_any()
}

#[component]
fn StepItem(step: Step, position: String, manner: Manner) -> impl IntoView {
    let Manner { pointed, expanded, editing } = manner;
    let tools = editing.map(|hash| tools(&step, position.clone(), hash));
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
        <li class="step" class:editable=editing.is_some() on:pointerover=move |event| point(&event) on:focusin=move |event| point(&event)>
            <Disclosure summary open>
                {was.as_ref().map(|was| line("step-was", &format!("Was “{was}”")))}
                {line("step-detail", &step.detail)}
                {line("step-reason", &step.reason)}
                {(!step.children.is_empty()).then(|| steps(&step.children, &format!("{position}."), manner))}
            </Disclosure>
            {tools}
        </li>
    }
}

/// Unticking and editing are feedback like any other, so each makes a new version.
fn tools(step: &Step, position: String, hash: StoredValue<PlanHash>) -> impl IntoView + use<> {
    let session = Session::current();
    let revise = move |request: TextRequest| session.send(Command::Revise(hash.get_value(), request));
    // Moves and reshaping follow from the other steps, and go when those do.
    let follows = |operation: &Operation| match operation {
        Operation::Define { definition } => matches!(**definition, Definition::Derived(_)),
        other => matches!(other, Operation::Arrange { .. }),
    };
    let is_fixed = step.operations().any(follows);
    let is_removal = step.operations().any(|operation| matches!(operation, Operation::RemoveWidget { .. }));
    let widget = StoredValue::new(step.widgets().pop().filter(|_| step.children.is_empty() && !is_removal));
    let (position, is_open, words) = (StoredValue::new(position), RwSignal::new(false), RwSignal::new(String::new()));
    let name = move |verb: &str| format!("{verb} step {}", position.read_value().as_str());
    let untick = move |event| {
        event_target::<web_sys::HtmlInputElement>(&event).set_checked(true);
        revise(name("drop").as_str().into());
    };
    let edit = move || {
        if !words.read_untracked().trim().is_empty() {
            revise(TextRequest { widget: widget.get_value(), ..words.read_untracked().trim().into() });
        }
    };
    let input = NodeRef::<leptos::html::Input>::new();
    Effect::new(move || drop(input.get().map(|input| input.focus())));
    view! {
        <span class="step-tools">
            {widget.read_value().is_some().then(|| view! {
                <button type="button" class="icon-button" aria-label=name("Edit") on:click=move |_| is_open.update(|open| *open = !*open)>
                    <Icon glyph=Glyph::Pencil />
                </button>
            })}
            <input type="checkbox" checked aria-label=name("Include") disabled=move || is_fixed || !session.is_ready() on:change=untick />
        </span>
        <Show when=move || is_open.get()>
            <input class="step-edit" aria-label=name("Change to") placeholder="Say what should change, then Enter" node_ref=input bind:value=words on:keydown=on_enter(edit) />
        </Show>
    }
}
