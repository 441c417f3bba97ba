//! Pieces that several views show. Unlike controls, they know of dashboards and of the state.

mod brand;
mod form;
mod new_dashboard;
mod reading;
mod refusal;
mod rows;
mod schedule;
mod verdict;

pub use brand::Brand;
pub use form::Form;
pub use new_dashboard::NewDashboard;
pub use reading::{Offers, Said, guessed};
pub use refusal::Refusal;
pub use rows::{Rows, grid_area};
pub use schedule::ScheduleChoice;
pub use verdict::{KeepButton, verdict_icon};
