//! Looks at the data: the read-only access that planners and reviewers get, and the look-ups before planning.

pub(crate) mod inspector;
pub(crate) mod overview;
