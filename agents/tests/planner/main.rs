//! The built-in planner, against a fake port. Nothing here links polars.

mod changes;
mod offers;
mod phases;
mod port;
mod readings;
mod sentences;
