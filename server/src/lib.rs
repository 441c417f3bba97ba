//! The application service, its store, and its thin adapters.
//!
//! Start at [`Service`]. [`http`], [`mcp`] and [`cli`] only translate to and from it.

mod accounts;
mod backup;
mod blocks;
pub mod cli;
mod error;
mod examples;
mod export;
mod feeds;
mod fetch;
mod history;
pub mod http;
mod interruption;
mod ledger;
mod llm;
pub mod mcp;
mod merge;
mod outbox;
mod ports;
mod routines;
mod secrets;
mod service;
mod session;
mod stock;
mod store;
mod turn;
mod work;

pub use accounts::Accounts;
pub use error::ServiceError;
pub use export::{AppendedFile, DashboardFile, DataFile, recipe_from_yaml, recipe_to_yaml};
pub use service::{Actor, Arrival, Download, Job, Service};
