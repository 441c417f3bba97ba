//! Reads, profiles and queries data. Everything goes through [`Engine`], and no polars type leaves the crate.
//!
//! ```text
//! import     file → read → profile, role → store
//! query      Query → check → query::resolve → query::lower (polars) → query::arrange → Table
//! recompute  Query → check → evaluator (a row loop) → Table
//! ```

mod cache;
mod check;
mod engine;
mod error;
mod evaluator;
mod import;
mod look_up;
mod partial;
mod profile;
mod query;
mod query_error;
mod read;
mod relate;
mod role;
mod sample;
mod store;
mod values;

pub use check::check;
pub use engine::Engine;
pub use error::{ReadError, ReadFault};
pub use query_error::QueryError;
pub use sample::{SAMPLE_FILE_NAME, sample_csv};

/// Gaps are left unfilled where the filled result would have more rows than this.
const MAX_FILLED_ROWS: usize = 100_000;
