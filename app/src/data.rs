//! Getting data in, showing how it was read, and saying what it means.

mod calendar;
mod column_form;
mod columns;
mod database;
mod doubts;
mod examples;
mod following;
mod form;
mod formulas;
mod grain;
mod intake;
mod labels;
mod links;
mod meaning_fields;
mod reading;
mod reshaping;
mod rows;
mod select;
mod troubles;
mod upload;
mod view;
mod welcome;

pub use doubts::{Settle, WidgetDoubts};
pub use examples::{Examples, FirstRequest};
pub use intake::{FilePicker, IntakeAnywhere};
pub use labels::dataset_label;
pub use rows::{PagedRows, PlannedDatasets, first_page};
pub use troubles::Troubles;
pub use upload::UploadNotices;
pub use view::DataView;
pub use welcome::Welcome;
