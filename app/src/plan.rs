//! A plan as a person reads and answers it.

mod dialog;
mod panel;
mod tree;
mod version;

pub use panel::PlanPanel;
pub use tree::Caveats;
pub use version::PlanVersion;
