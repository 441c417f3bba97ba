//! Reads, profiles and queries data. Everything goes through [`Engine`], and no polars type leaves the crate.
//!
//! ```text
//! import     file → read → profile, role → store
//! query      Query → check → query::resolve → query::cube, query::plain (polars) or query::sql → Table
//! recompute  Query → check → evaluator (a row loop) → Table
//! ```

mod append;
mod cache;
mod caller;
mod catalog;
mod check;
mod checksum;
mod codes;
mod draft;
mod engine;
mod error;
mod evaluator;
mod evidence;
mod fetching;
mod formula;
mod import;
mod look_up;
mod memory;
mod page;
mod partial;
mod passing;
mod piece;
mod plain_json;
mod profile;
mod query;
mod query_error;
mod read;
mod relate;
mod remote;
mod reshaping;
mod role;
mod row_groups;
mod sample;
mod store;
mod stored;
mod values;

pub use append::Appended;
pub use check::check;
pub use checksum::{checksum_name, is_intact};
pub use engine::{Engine, Shortcuts};
pub use error::{AppendError, ReadError, ReadFault};
pub use import::rename_columns;
pub use page::MAX_PAGE_ROWS;
pub use passing::Passing;
pub use plain_json::{json_cell, json_rows};
pub use query_error::QueryError;
pub use read::{file_endings, format_names, is_data_file, is_in_lines, readable_start};
pub use remote::{Address, DatabaseError, Login, install_tls};
pub use sample::{SAMPLE_FILE_NAME, sample_csv};
pub use store::{Seal, UNFINISHED, stored_name};

/// The system's allocator takes seconds to free the rows of a large result, and hands large blocks back too eagerly.
/// Its wrappers are compiled where it is declared, and this crate is optimised.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Gaps are left unfilled where the filled result would have more rows than this.
const MAX_FILLED_ROWS: usize = 100_000;
