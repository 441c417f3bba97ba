//! Turns a message into an answer or a plan version, by looking only. Start at `master`.

pub(crate) mod answer;
pub(crate) mod fetching;
pub(crate) mod intent;
pub(crate) mod master;
pub(crate) mod plan_questions;
pub(crate) mod replay;
pub(crate) mod saved;
pub(crate) mod slots;
pub(crate) mod ticking;
