//! How an input reads one part of the form and writes it back. Inputs hold no state, and are simply drawn again.

use std::rc::Rc;

use chalkline_spec::{Catalog, Dataset, Form};
use leptos::prelude::*;

use super::lists::Lists;

#[derive(Clone, Copy)]
pub struct Draft {
    pub form: RwSignal<Form>,
    /// With the form's own columns.
    pub dataset: Memo<Option<Dataset>>,
    pub catalog: Memo<Catalog>,
    /// The path of the one menu or list that is unfolded.
    pub unfolded: RwSignal<Option<String>>,
    pub lists: Lists,
}

impl Draft {
    pub fn change(self, change: impl FnOnce(&mut Form, &Dataset)) {
        if let Some(dataset) = self.dataset.get_untracked() {
            self.form.update(|form| change(form, &dataset));
        }
    }

    pub fn bind<T>(self, value: T, apply: impl Fn(&mut Form, &Dataset, T) + 'static) -> Binding<T> {
        let put = Rc::new(move |new| self.change(|form, dataset| apply(form, dataset, new)));
        Binding { value, draft: self, path: String::new(), put }
    }
}

/// A value as it was drawn, and the way to replace it.
#[derive(Clone)]
pub struct Binding<T> {
    pub value: T,
    pub draft: Draft,
    /// Tells it from the others, where something can unfold beneath it.
    pub path: String,
    put: Rc<dyn Fn(T)>,
}

impl<T: Clone + 'static> Binding<T> {
    pub fn set(&self, new: T) {
        (self.put)(new);
    }

    /// A value that the whole is made from.
    pub fn map<U>(&self, value: U, whole: impl Fn(U) -> T + 'static) -> Binding<U> {
        let put = self.put.clone();
        Binding { value, draft: self.draft, path: self.path.clone(), put: Rc::new(move |new| put(whole(new))) }
    }

    /// A value within the whole.
    pub fn part<U>(&self, value: U, write: impl Fn(&mut T, U) + 'static) -> Binding<U> {
        let old = self.value.clone();
        self.map(value, move |new| {
            let mut whole = old.clone();
            write(&mut whole, new);
            whole
        })
    }

    pub fn at(self, step: impl std::fmt::Display) -> Self {
        Self { path: format!("{}/{step}", self.path), ..self }
    }

    pub fn is_unfolded(&self) -> bool {
        self.draft.unfolded.read().as_ref() == Some(&self.path)
    }
}

impl<T: Clone + 'static> Binding<Vec<T>> {
    /// Each item, with the list that is left without it.
    pub fn items(&self) -> impl Iterator<Item = (Binding<T>, Vec<T>)> {
        self.value.iter().enumerate().map(|(at, item)| {
            let mut rest = self.value.clone();
            rest.remove(at);
            (self.part(item.clone(), move |list, new| list[at] = new).at(at), rest)
        })
    }

    pub fn with(&self, new: T) -> Vec<T> {
        self.value.iter().cloned().chain([new]).collect()
    }
}
