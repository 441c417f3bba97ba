//! The Chalkline web app. It speaks only the JSON API and its event stream, and holds no state of its own beyond
//! what one viewer has picked or typed.
//!
//! Start at [`page`] for the layout and [`state`] for what every view reads. The modules are in layers, from the top:
//!
//! 1. [`page`] chooses the screen and provides the state.
//! 2. The views. Each may show those after it: [`header`], [`home`], [`composer`], [`conversation`], [`plan`],
//!    [`editor`], [`canvas`], [`data`], [`routines`], [`settings`], [`team`], [`history`], [`deleting`].
//! 3. [`parts`] are the pieces that several views show.
//! 4. [`state`] holds the contexts, their signals and the actions on them.
//! 5. [`server`] makes the requests.
//! 6. [`controls`], [`address`] and [`clock`] wrap the browser.
//!
//! Imports only go down. Within a folder, a file imports from its siblings and never from its parent.

mod address;
mod canvas;
mod clock;
mod composer;
mod controls;
mod conversation;
mod data;
mod deleting;
mod editor;
mod header;
mod history;
mod home;
mod page;
mod parts;
mod plan;
mod routines;
mod server;
mod settings;
mod state;
mod team;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(page::App);
}
