//! What a viewer gets of a widget: its period, its forecast, where its change lies, and its result in a sentence.

pub(crate) mod change;
pub(crate) mod facts;
pub(crate) mod forecast;
pub(crate) mod showing;
