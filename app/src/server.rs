//! Everything that crosses the network.

mod attempt;
mod client;
mod stream;

pub use attempt::{Attempt, Refusal};
pub use client::{Client, Command, create_dashboard, dashboards};
pub use stream::follow;
