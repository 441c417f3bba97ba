//! Everything that crosses the network.

mod attempt;
mod client;
mod login;
mod routines;
mod stream;
mod team;
mod transfer;

pub use attempt::{Attempt, Refusal};
pub use client::{
    Client, Command, Destination, create_dashboard, dashboards, database_tables, recipe_url, recipes, settings,
};
pub use login::{is_logged_out, set_logged_out};
pub use routines::RoutineCommand;
pub use stream::follow;
pub use team::{TeamCommand, accounts, add_token, grantees, identity, server_settings, site, tokens};
