use chalkline_spec::api::{StepRequest, TextRequest};
use chalkline_spec::{Change, Definition, Operation, Plan, PlanHash, Step, WidgetId};
use leptos::prelude::*;

use crate::controls::{Disclosure, Glyph, Icon, on_enter};
use crate::server::Command;
use crate::state::Session;

/// What every step of a tree shares.
#[derive(Clone, Copy)]
struct Manner {
    plan: StoredValue<Plan>,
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
    let manner = Manner { plan, pointed, expanded, editing: editing.map(StoredValue::new) };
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
            {steps(&plan.steps, plan.offered_steps(), "", manner)}
            {(!plan.dropped.is_empty()).then(|| view! { <ul class="dropped">{dropped.collect_view()}</ul> })}
        </div>
    }
}

/// The steps that will run, numbered, with each unticked one in its place among them.
fn steps(ticked: &[Step], offered: &[Step], parent: &str, manner: Manner) -> AnyView {
    let mut all: Vec<(&Step, Option<String>)> =
        ticked.iter().zip(1..).map(|(step, number)| (step, Some(format!("{parent}{number}")))).collect();
    let mut place = 0;
    for step in offered {
        if let Some(own) = all.iter().position(|(listed, _)| listed.id == step.id) {
            place = own + 1;
        } else if manner.plan.read_value().offer.as_ref().is_some_and(|offer| offer.is_unticked(step)) {
            all.insert(place, (step, None));
            place += 1;
        }
    }
    let item = |(step, position): (&Step, Option<String>)| view! { <StepItem step=step.clone() position manner /> };
    view! { <ol class="steps">{all.into_iter().map(item).collect_view()}</ol> }.into_any()
}

/// Without a position it is unticked.
#[component]
fn StepItem(step: Step, position: Option<String>, manner: Manner) -> impl IntoView {
    let Manner { plan, pointed, expanded, editing } = manner;
    let tools = editing.map(|hash| tools(&step, position.clone(), hash));
    let (is_ticked, position) = (position.is_some(), position.unwrap_or_default());
    let offered = plan.read_value().step(&step.id).map(|offered| offered.children.clone()).unwrap_or_default();
    let has_unticked = is_ticked && offered.len() > step.children.len();
    let widgets = StoredValue::new(step.widgets());
    let point = move |event: &web_sys::Event| {
        event.stop_propagation();
        if *pointed.read_untracked() != *widgets.read_value() {
            pointed.set(widgets.get_value());
        }
    };
    let (mark, was) = match &step.change {
        _ if !is_ticked => (Some(("left out", "badge")), None),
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
    let open = RwSignal::new(expanded || has_unticked || (is_ticked && step.change.is_some()));
    let line =
        |class: &'static str, text: &str| (!text.is_empty()).then(|| view! { <p class=class>{text.to_owned()}</p> });
    view! {
        <li class="step" class:unticked=!is_ticked class:editable=editing.is_some() on:pointerover=move |event| point(&event) on:focusin=move |event| point(&event)>
            <Disclosure summary open>
                {was.as_ref().map(|was| line("step-was", &format!("Was “{was}”")))}
                {line("step-detail", &step.detail)}
                {line("step-reason", &step.reason)}
                {(!step.children.is_empty()).then(|| steps(if is_ticked { &step.children } else { &[] }, &offered, &format!("{position}."), manner))}
            </Disclosure>
            {tools}
        </li>
    }
}

/// Unticking and editing are feedback like any other, so each makes a new version.
fn tools(step: &Step, position: Option<String>, hash: StoredValue<PlanHash>) -> impl IntoView + use<> {
    let session = Session::current();
    let revise = move |request: TextRequest| session.send(Command::Revise(hash.get_value(), request));
    // Moves and reshaping follow from the other steps, and go when those do.
    let follows = |operation: &Operation| match operation {
        Operation::Define { definition } => matches!(**definition, Definition::Derived(_)),
        other => matches!(other, Operation::Arrange { .. }),
    };
    let is_fixed = step.operations().any(follows);
    let is_removal = step.operations().any(|operation| matches!(operation, Operation::RemoveWidget { .. }));
    let widget = StoredValue::new(
        step.widgets().pop().filter(|_| step.children.is_empty() && !is_removal && position.is_some()),
    );
    let (is_ticked, id) = (position.is_some(), step.id.clone());
    let subject =
        StoredValue::new(position.map_or_else(|| format!("“{}”", step.title), |number| format!("step {number}")));
    let (is_open, words) = (RwSignal::new(false), RwSignal::new(String::new()));
    let name = move |verb: &str| format!("{verb} {}", subject.read_value().as_str());
    let tick = move |event: web_sys::MouseEvent| {
        // The box shows what the server has stored. The second click of a double one may land on the next version.
        event.prevent_default();
        if event.detail() < 2 {
            session.send(Command::Tick(hash.get_value(), StepRequest { step: id.clone(), included: !is_ticked }));
        }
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
            <input type="checkbox" checked=is_ticked aria-label=name("Include") disabled=move || is_fixed || !session.is_ready() on:click=tick />
        </span>
        <Show when=move || is_open.get()>
            <input class="step-edit" aria-label=name("Change to") placeholder="Say what should change, then Enter" node_ref=input bind:value=words on:keydown=on_enter(edit) />
        </Show>
    }
}
