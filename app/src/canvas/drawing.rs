use chalkline_spec::Kind;
use leptos::prelude::*;

use super::figures::{Headline, Prose};
use super::plot::Plot;
use super::table::RowTable;
use crate::state::Drawn;

pub fn drawing(kind: Kind, drawn: Drawn) -> AnyView {
    if kind.is_chart() {
        view! { <Plot drawn /> }.into_any()
    } else if kind == Kind::Kpi {
        view! { <Headline drawn /> }.into_any()
    } else if kind == Kind::Text {
        view! { <Prose drawn /> }.into_any()
    } else {
        view! { <RowTable drawn /> }.into_any()
    }
}
