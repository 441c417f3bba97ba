//! What a widget's query is made of, and what its numbers rest on. Nothing here runs one.

pub(crate) mod cautions;
pub(crate) mod contents;
pub(crate) mod doubts;
pub(crate) mod lineage;
pub(crate) mod own_sql;
pub(crate) mod positions;
