//! A plan as a person reads and answers it.

mod caveats;
mod dialog;
mod panel;
mod tree;
mod version;

pub use caveats::Caveats;
pub use panel::PlanPanel;
pub use version::PlanVersion;
