//! The master, the planner, the executor and the reviewers.

mod inspector;
mod planner;
mod ports;

pub use inspector::Inspector;
pub use planner::{Brief, Draft, Ids, Planner};
pub use ports::{Conversation, Data, PortError, WriteError, Writer};
