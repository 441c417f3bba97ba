//! Inputs that each make one change to the form. They hold no state, so they are simply drawn again from it.

use chalkline_spec::{Dataset, Form};
use leptos::prelude::*;

use crate::controls::{Choices, Glyph, Icon};

#[derive(Clone, Copy)]
pub struct Draft {
    pub form: RwSignal<Form>,
    pub dataset: Memo<Option<Dataset>>,
}

impl Draft {
    pub fn change(self, change: impl FnOnce(&mut Form, &Dataset)) {
        if let Some(dataset) = self.dataset.get_untracked() {
            self.form.update(|form| change(form, &dataset));
        }
    }

    pub fn select<T: Clone + PartialEq + 'static>(
        self,
        label: &str,
        options: Choices<T>,
        current: &T,
        apply: impl Fn(&mut Form, &Dataset, T) + 'static,
    ) -> AnyView {
        let position = options.iter().position(|(option, _)| option == current);
        let option = |(index, (_, words)): (usize, &(T, String))| view! { <option value=index prop:selected=position == Some(index)>{words.clone()}</option> };
        let listed = options.iter().enumerate().map(option).collect_view();
        let chosen = move |event| {
            if let Some((option, _)) =
                event_target_value(&event).parse::<usize>().ok().and_then(|index| options.get(index))
            {
                self.change(|form, dataset| apply(form, dataset, option.clone()));
            }
        };
        view! {
            <label class="field">
                {label.to_owned()}
                <select aria-label=label.to_owned() on:change=chosen>
                    <option hidden disabled prop:selected=position.is_none()>"Choose…"</option>
                    {listed}
                </select>
            </label>
        }
        .into_any()
    }

    pub fn number(
        self,
        label: &'static str,
        current: Option<f64>,
        apply: impl Fn(&mut Form, Option<f64>) + 'static,
    ) -> AnyView {
        let typed = move |event| {
            self.change(|form, _| {
                apply(form, event_target_value(&event).parse::<f64>().ok().filter(|number| number.is_finite()))
            })
        };
        let text = current.map(|number| number.to_string()).unwrap_or_default();
        view! { <label class="field">{label}<input type="number" step="any" placeholder="None" prop:value=text on:change=typed /></label> }.into_any()
    }

    pub fn check(
        self,
        label: &'static str,
        is_on: bool,
        apply: impl Fn(&mut Form, &Dataset, bool) + 'static,
    ) -> AnyView {
        let toggled = move |event| self.change(|form, dataset| apply(form, dataset, event_target_checked(&event)));
        view! { <label><input type="checkbox" prop:checked=is_on on:change=toggled />{label}</label> }.into_any()
    }

    pub fn adder(self, label: &'static str, apply: impl Fn(&mut Form, &Dataset) + 'static) -> AnyView {
        view! { <button class="link adder" on:click=move |_| self.change(&apply)><Icon glyph=Glyph::Plus />{label}</button> }.into_any()
    }

    pub fn remover(self, what: &str, apply: impl Fn(&mut Form, &Dataset) + 'static) -> AnyView {
        view! { <button class="icon-button" aria-label=format!("Remove {what}") on:click=move |_| self.change(&apply)><Icon glyph=Glyph::Cross /></button> }.into_any()
    }
}
