//! General English: tokens, cues and word knowledge. Nothing here knows of any data.

pub mod cue;
pub mod likeness;
pub mod message;
pub mod nearness;
pub mod vocabulary;
pub mod words;
