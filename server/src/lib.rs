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
mod store;

pub use error::ServiceError;
pub use service::{Actor, Job, Service};
