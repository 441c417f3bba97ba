//! The standard repair for each fault that a reviewer finds, and how far a repair may go without asking.

pub(crate) mod remedy;
pub(crate) mod scope;
