//! Runs an approved plan, then has it reviewed and repaired in rounds. Start at `executor`.

pub(crate) mod executor;
pub(crate) mod highlights;
pub(crate) mod replanning;
