//! The editor's inputs, and the boxes that hold them.

use std::rc::Rc;

use chalkline_spec::{NumberFormat, Relation};
use chrono::{Datelike, NaiveDate};
use leptos::prelude::*;

use super::binding::Binding;
use crate::controls::{Choices, Glyph, Icon, choices};

/// A year that is still being typed is a whole date to the browser.
const EARLIEST_TYPED_YEAR: i32 = 1000;

/// One line of a menu: its words, an example, and what it does.
pub struct Offer(pub String, pub &'static str, pub Rc<dyn Fn()>);

impl<T: Clone + 'static> Binding<T> {
    pub fn select(&self, label: &str, options: Choices<T>) -> AnyView
    where
        T: PartialEq,
    {
        let position = options.iter().position(|(option, _)| *option == self.value);
        let (own, (values, words)): (_, (Vec<T>, _)) = (self.clone(), options.into_iter().unzip());
        list(
            label,
            words,
            position,
            Box::new(move |index| values.get(index).into_iter().for_each(|it| own.set(it.clone()))),
        )
    }

    pub fn adder(&self, label: &str, new: T) -> AnyView {
        let own = self.clone();
        adder(label, Box::new(move || own.set(new.clone())))
    }

    pub fn remover(&self, what: &str, rest: T) -> AnyView {
        let own = self.clone();
        remover(what, Box::new(move || own.set(rest.clone())))
    }

    pub fn offer(&self, words: impl Into<String>, example: &'static str, new: T) -> Offer {
        let (own, unfolded) = (self.clone(), self.draft.unfolded);
        let take = move || {
            unfolded.set(None);
            own.set(new.clone());
        };
        Offer(words.into(), example, Rc::new(take))
    }

    /// Unfolds what lies beneath it, or folds it away.
    pub fn toggle(&self) -> impl Fn() + use<T> {
        let (unfolded, next) = (self.draft.unfolded, (!self.is_unfolded()).then(|| self.path.clone()));
        move || unfolded.set(next.clone())
    }
}

impl Binding<Option<f64>> {
    pub fn optional_number(&self, label: &str) -> AnyView {
        let own = self.clone();
        let typed = move |event| own.set(event_target_value(&event).parse::<f64>().ok().filter(|it| it.is_finite()));
        let text = self.value.map(|number| number.to_string()).unwrap_or_default();
        view! { <label class="field">{label.to_owned()}<input type="number" step="any" placeholder="None" prop:value=text on:change=typed /></label> }.into_any()
    }
}

impl Binding<f64> {
    /// An emptied box gets its number back.
    pub fn number(&self, label: &str) -> AnyView {
        let old = self.value;
        self.map(Some(old), move |new| new.unwrap_or(old)).optional_number(label)
    }

    /// In the units that it is written in.
    pub fn amount(&self, label: &str, format: &NumberFormat) -> AnyView {
        match format {
            NumberFormat::Percent => {
                self.map((self.value * 1e11).round() / 1e9, |new| new / 100.0).number(&format!("{label}, in %"))
            }
            NumberFormat::Duration(unit) => self.number(&format!("{label}, in {}s", unit.noun())),
            NumberFormat::Plain | NumberFormat::Currency(_) | NumberFormat::Unit(_) => self.number(label),
        }
    }
}

impl Binding<bool> {
    pub fn check(&self, label: &str) -> AnyView {
        let own = self.clone();
        view! { <label><input type="checkbox" prop:checked=self.value on:change=move |event| own.set(event_target_checked(&event)) />{label.to_owned()}</label> }.into_any()
    }
}

impl Binding<String> {
    /// Follows each key.
    pub fn text(&self, label: &str, hint: &'static str) -> AnyView {
        let own = self.clone();
        view! { <label class="field">{label.to_owned()}<input placeholder=hint prop:value=self.value.clone() on:input=move |event| own.set(event_target_value(&event)) /></label> }.into_any()
    }

    /// Waits until the whole name is typed, since half of one may be taken. A blank one is refused.
    pub fn name(&self, label: &str) -> AnyView {
        let own = self.clone();
        let typed = move |event| {
            let name = event_target_value(&event);
            own.set(if name.trim().is_empty() { own.value.clone() } else { name.trim().to_owned() });
        };
        view! { <label class="field wide">{label.to_owned()}<input prop:value=self.value.clone() on:change=typed /></label> }.into_any()
    }
}

impl Binding<NaiveDate> {
    pub fn date(&self, label: &str) -> AnyView {
        let own = self.clone();
        let typed = move |event| {
            let day = event_target_value(&event).parse::<NaiveDate>().ok();
            day.filter(|day| day.year() >= EARLIEST_TYPED_YEAR).into_iter().for_each(|day| own.set(day));
        };
        view! { <label class="field">{label.to_owned()}<input type="date" max="9999-12-31" prop:value=self.value.to_string() on:change=typed /></label> }.into_any()
    }
}

impl Binding<Relation> {
    pub fn relation(&self, label: &str, are_dates: bool) -> AnyView {
        let words = |is: Relation| (is, if are_dates { is.words_for_dates() } else { is.words() });
        self.select(label, choices(Relation::ALL.map(words)))
    }
}

fn list(label: &str, words: Vec<String>, position: Option<usize>, choose: Box<dyn Fn(usize)>) -> AnyView {
    let title = position.and_then(|position| words.get(position).cloned());
    let option = |(index, words): (usize, String)| view! { <option value=index prop:selected=position == Some(index)>{words}</option> };
    view! {
        <label class="field">
            <span class="clipped">{label.to_owned()}</span>
            <select aria-label=label.to_owned() title=title on:change=move |event| event_target_value(&event).parse().into_iter().for_each(&choose)>
                <option hidden disabled prop:selected=position.is_none()>"Choose…"</option>
                {words.into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

pub fn adder(label: &str, add: Box<dyn Fn()>) -> AnyView {
    view! { <button class="link adder" on:click=move |_| add()><Icon glyph=Glyph::Plus />{label.to_owned()}</button> }
        .into_any()
}

pub fn remover(what: &str, remove: Box<dyn Fn()>) -> AnyView {
    view! { <button class="icon-button" aria-label=format!("Remove {what}") on:click=move |_| remove()><Icon glyph=Glyph::Cross /></button> }.into_any()
}

pub fn menu(offers: Vec<Offer>) -> AnyView {
    let line = |Offer(words, example, take)| {
        view! { <button class="option" on:click=move |_| take()><span>{words}</span><span class="muted clipped">{example}</span></button> }
    };
    view! { <div class="offers">{offers.into_iter().map(line).collect_view()}</div> }.into_any()
}

pub fn row(fields: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <div class="split">{Vec::from_iter(fields)}</div> }.into_any()
}

/// Parts that belong together, and take no box of their own.
pub fn all(parts: impl IntoIterator<Item = AnyView>) -> AnyView {
    Vec::from_iter(parts).into_any()
}

/// Set in from the line that they belong to.
pub fn nested(name: &str, parts: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <div class="nested" role="group" aria-label=name.to_owned()>{Vec::from_iter(parts)}</div> }.into_any()
}

/// One of a list's items, which may take several lines.
pub fn item(name: &str, parts: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <div class="item" role="group" aria-label=name.to_owned()>{Vec::from_iter(parts)}</div> }.into_any()
}

/// Left out while it is empty.
pub fn section(heading: &'static str, parts: impl IntoIterator<Item = AnyView>) -> AnyView {
    let parts = Vec::from_iter(parts);
    (!parts.is_empty())
        .then(|| view! { <section class="editor-section"><h3>{heading}</h3>{parts}</section> })
        .into_any()
}

/// For what the form has no fields for.
pub fn in_words(words: String, remover: AnyView) -> AnyView {
    view! { <p class="split in-words"><span>{words}</span>{remover}</p> }.into_any()
}

pub fn remark(words: impl Into<String>) -> AnyView {
    view! { <p class="muted remark">{words.into()}</p> }.into_any()
}

pub fn checks(boxes: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <div class="checks">{Vec::from_iter(boxes)}</div> }.into_any()
}

pub fn numbered(label: &str, at: usize) -> String {
    if at == 0 { label.to_owned() } else { format!("{label} {}", at + 1) }
}
