//! The application service, its store, and its two thin adapters.
//!
//! Start at [`Service`]. [`http`] and [`cli`] only translate to and from it.

pub mod cli;
mod error;
mod export;
pub mod http;
mod ports;
mod service;
mod session;
mod stock;
mod store;
mod work;

pub use error::ServiceError;
pub use export::{AppendedFile, DashboardFile, DataFile};
pub use service::{Actor, Arrival, Job, Service};
