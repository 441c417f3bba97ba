//! Controls and browser behaviour that know nothing of dashboards.

mod disclosure;
mod icon;
mod keys;
mod popover;
mod size;

pub use disclosure::Disclosure;
pub use icon::{Glyph, Icon};
pub use keys::{arrow_target, on_enter};
pub use popover::Popover;
pub use size::on_resize;
