use chalkline_spec::Widget;
use leptos::prelude::*;
use web_sys::Element;

use crate::controls::focus;

#[derive(Clone, PartialEq)]
pub enum Editing {
    New,
    /// As it was when the panel opened.
    Old(Box<Widget>),
}

/// What the side panel edits. Changes that are not saved leave it only when the person says so.
#[derive(Clone, Copy, Default)]
pub struct Panel {
    pub open: RwSignal<Option<Editing>>,
    pub has_changes: RwSignal<bool>,
    /// What is to take its place, while the person is being asked.
    pub next: RwSignal<Option<Option<Editing>>>,
    /// What had the focus when it opened, and gets it back.
    opener: StoredValue<Option<Element>, LocalStorage>,
}

impl Panel {
    pub fn show(self, next: Option<Editing>) {
        if self.has_changes.get_untracked() { self.next.set(Some(next)) } else { self.replace(next) }
    }

    pub fn replace(self, next: Option<Editing>) {
        self.has_changes.set(false);
        self.next.set(None);
        match next {
            Some(_) if document().active_element().is_some_and(|it| it.matches(".editor, .editor *") == Ok(false)) => {
                self.opener.set_value(document().active_element())
            }
            Some(_) => {}
            None => _ = self.opener.write_value().take().inspect(focus),
        }
        self.open.set(next);
    }
}
