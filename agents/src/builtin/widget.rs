//! Turns an outline into a readable widget, or changes a widget by one.

pub mod amend;
pub mod change;
pub mod chart;
pub mod comparison;
pub mod creation;
pub mod extras;
pub mod grid;
pub mod moving;
pub mod outline;
pub mod places;
pub mod preserving;
pub mod titles;
