//! Everything that crosses the network.

mod attempt;
mod client;
mod stream;
mod team;
mod transfer;

pub use attempt::{Attempt, Refusal};
pub use client::{Client, Command, Destination, create_dashboard, dashboards, database_tables, recipe_url, recipes};
pub use stream::follow;
pub use team::{TeamCommand, accounts, add_token, identity, tokens};
