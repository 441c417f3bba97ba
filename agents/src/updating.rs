//! Keeps a built dashboard right when its data changes: new rows, new columns or a corrected meaning.

pub(crate) mod following;
pub(crate) mod mend;
pub(crate) mod rolling;
