//! The routes of the API.

mod client;
mod command;
mod http;
mod login;
mod routines;
mod team;
mod transfer;

pub use client::{Client, Destination, create_dashboard, dashboards, database_tables, recipe_url, recipes, settings};
pub use command::Command;
pub use login::{is_logged_out, set_logged_out};
pub use routines::RoutineCommand;
pub use team::{TeamCommand, accounts, add_token, grantees, identity, server_settings, site, tokens};
