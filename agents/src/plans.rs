//! The parts of a plan version: its operations and steps, what it builds on, and what a person is told of it.

pub(crate) mod basis;
pub(crate) mod difference;
pub(crate) mod guesses;
pub(crate) mod impact;
pub(crate) mod inputs;
pub(crate) mod statements;
pub(crate) mod steps;

/// Ends the warning of what an amendment gives up.
pub(crate) const IF_APPROVED: &str = ", if you approve this repair.";
