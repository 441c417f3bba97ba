//! The Chalkline web app. It speaks only the JSON API and its event stream, and holds no state of its own beyond
//! what one viewer has picked or typed.
//!
//! Start at [`page`] for the layout and [`session`] for what every part reads.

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
mod plan;
mod routines;
mod server;
mod session;
mod settings;
mod team;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(page::App);
}
