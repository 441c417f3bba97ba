//! Which part of the workspace is on show.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Dashboard,
    Data,
    Plans,
}

/// Whether the list of deliveries and alerts is open.
#[derive(Clone, Copy, Default)]
pub struct SendPanel(pub RwSignal<bool>);
