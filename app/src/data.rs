//! Getting data in, and showing how it was read.

mod summary;
mod upload;
mod welcome;

pub use summary::{DataSummary, Examples, dataset_label, dataset_size};
pub use upload::{DropAnywhere, FilePicker, Uploads};
pub use welcome::Welcome;
