use chalkline_spec::team::Identity;
use leptos::prelude::*;

/// The page is loaded again when this changes.
pub fn identity() -> Identity {
    expect_context()
}
