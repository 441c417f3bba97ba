//! Controls and browser behaviour that know nothing of dashboards.

mod dialog;
mod disclosure;
mod fields;
mod focus;
mod icon;
mod keys;
mod pager;
mod pause;
mod popover;
mod redraw;
mod size;
mod unsaved;

pub use dialog::Dialog;
pub use disclosure::Disclosure;
pub use fields::{Checks, Choices, CopyField, OtherOptions, PasswordField, Select, TextField, choices, items};
pub use focus::{focus, is_typing, keep_focus};
pub use icon::{Glyph, Icon};
pub use keys::{move_stop, on_enter, set_stop, step_among};
pub use pager::Pager;
pub use pause::after_a_pause;
pub use popover::Popover;
pub use redraw::redraw;
pub use size::on_resize;
pub use unsaved::{Unsaved, hold_page_while, kept_in_tab};
