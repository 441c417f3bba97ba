use chalkline_spec::api::{Page, RowsRequest};
use chalkline_spec::{Definition, Derived, Reshape};
use leptos::prelude::*;

use super::step::{StepFields, blank_steps, is_filled_in, title};
use crate::controls::{Glyph, Icon, TextField, after_a_pause};
use crate::data::form::define;
use crate::data::rows::{PREVIEW_ROWS, preview};
use crate::parts::Form;
use crate::state::Session;

/// A key that outlasts the step's position, and the step.
type Steps = RwSignal<Vec<(usize, Reshape)>>;

fn trial(reshaping: Derived) -> RowsRequest {
    let page = Page { limit: PREVIEW_ROWS, ..Page::default() };
    if reshaping.steps.is_empty() {
        return RowsRequest { dataset: reshaping.input, plan: None, trying: None, page };
    }
    RowsRequest { dataset: reshaping.id.clone(), plan: None, trying: Some(Definition::Derived(reshaping)), page }
}

/// A reshaping's steps, above the rows that they give. A step is left out of the preview until it is filled in.
#[component]
pub(super) fn Editor(open: RwSignal<bool>, reshaping: Derived) -> impl IntoView {
    let session = Session::current();
    let name = RwSignal::new(reshaping.name.clone());
    let steps: Steps = RwSignal::new(reshaping.steps.iter().cloned().enumerate().collect());
    let next_key = StoredValue::new(reshaping.steps.len());
    let earlier = StoredValue::new(reshaping);
    let made_before = move |end: Option<usize>| {
        after_a_pause(Memo::new(move |_| {
            let before = steps.get().into_iter().take_while(|(key, step)| Some(*key) != end && is_filled_in(step));
            Derived {
                name: name.read().trim().to_owned(),
                steps: before.map(|(_, step)| step).collect(),
                ..earlier.get_value()
            }
        }))
    };
    let whole = made_before(None);
    let result = LocalResource::new(move || session.client().rows(trial(whole.get())));

    let step_view = move |(key, step): (usize, Reshape)| {
        let before = made_before(Some(key));
        let input = LocalResource::new(move || session.client().rows(trial(before.get())));
        let input = Memo::new(move |_| Some(input.get()?.ok()?.dataset));
        let changed = move |new: Reshape| {
            steps.update(|steps| {
                steps.iter_mut().filter(|(own, _)| *own == key).for_each(|(_, step)| step.clone_from(&new))
            });
        };
        let title = title(&step);
        view! {
            <li aria-label=title>
                <div class="split">
                    <h3>{title}</h3>
                    <button type="button" class="icon-button" aria-label="Remove this step" on:click=move |_| steps.write().retain(|(own, _)| *own != key)>
                        <Icon glyph=Glyph::Cross />
                    </button>
                </div>
                <StepFields step input reshaping=earlier changed />
            </li>
        }
    };
    let add_button = move |blank: Reshape| {
        let title = title(&blank);
        let add = move |_| {
            steps.write().push((next_key.get_value(), blank.clone()));
            *next_key.write_value() += 1;
        };
        view! { <button type="button" class="button" on:click=add><Icon glyph=Glyph::Plus />{title}</button> }
    };
    let save = move || {
        let steps: Vec<Reshape> = steps.get().into_iter().map(|(_, step)| step).collect();
        match steps.iter().find(|step| !is_filled_in(step)) {
            Some(step) => Err(format!("Fill in the step “{}”, or remove it.", title(step))),
            None if steps.is_empty() => Err("Add at least one step.".to_owned()),
            None => Ok(vec![define(Definition::Derived(Derived {
                name: name.read().trim().to_owned(),
                steps,
                ..earlier.get_value()
            }))]),
        }
    };
    let size = move || result.get()?.ok().map(|response| format!(" · {}", response.dataset.size()));
    view! {
        <Form open save>
            <TextField label="Name" value=name />
            <ol class="reshaping-steps"><For each=move || steps.get() key=|(key, _)| *key children=step_view /></ol>
            <div class="actions step-kinds" role="group" aria-label="Add a step">{blank_steps().map(add_button)}</div>
            <section class="reshaping-preview" aria-label="Preview">
                <h3>"Preview"<span class="muted">{size}</span></h3>
                {move || preview(result.get())}
            </section>
        </Form>
    }
}
