//! A plan as a person reads and answers it.

mod caveats;
mod compare;
mod dialog;
mod document;
mod early;
mod graph;
mod list;
mod panel;
mod recipes;
mod sketch;
mod slots;
mod tree;
mod version;

pub use caveats::Caveats;
pub use early::Early;
pub use list::PlansView;
pub use panel::PlanPanel;
pub use recipes::Recipes;
pub use version::PlanVersion;
