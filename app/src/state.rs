//! What the views share: contexts, their signals and the actions on them. Nothing here draws.

mod arranger;
mod attempt;
mod draft;
mod identity;
mod ids;
mod inspection;
mod lookahead;
mod panel;
mod picks;
mod results;
mod screen;
mod session;
mod stream;
mod trail;
mod uploads;
mod waiting;

pub use arranger::Arranger;
pub use attempt::Attempt;
pub use draft::Draft;
pub use identity::identity;
pub use ids::fresh_id;
pub use inspection::{Asking, Inspection, View};
pub use lookahead::Lookahead;
pub use panel::Editing;
pub use picks::Picks;
pub use results::{Drawn, Results};
pub use screen::{SendPanel, Tab};
pub use session::Session;
pub use stream::follow_events;
pub use trail::Trail;
pub use uploads::{Held, Uploads};
pub use waiting::Waiting;
