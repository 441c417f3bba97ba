use std::ops::Bound;

use chalkline_spec::{Clause, Dimension, Filter, Selected, Source, Test, Value};
use leptos::prelude::*;

use crate::state::{Picks, Session};

/// A least and a greatest value, both included, in the column's own units.
#[component]
pub fn NumberRange(filter: Filter) -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let extent = session.dataset(&filter.dataset).and_then(|dataset| {
        let profile = &dataset.column(&filter.column)?.profile;
        Some(format!("The data runs from {} to {}.", profile.min, profile.max))
    });
    let filter = StoredValue::new(filter);
    let source = move || Source::Filter(filter.read_value().id.clone());
    let applied = Memo::new(move |_| ends_of(picks.clause(&source())));
    let typed = RwSignal::new(applied.get_untracked());
    Effect::new(move || typed.set(applied.get()));
    let is_backwards = move || matches!(typed.get(), [Some(least), Some(most)] if least > most);
    let end_box = move |label: &'static str, end: usize| {
        let changed = move |event| {
            typed.write()[end] = event_target_value(&event).parse::<f64>().ok().filter(|number| number.is_finite());
            let Filter { dataset, column, .. } = filter.get_value();
            match typed.get_untracked().map(|end| end.map(Value::Float)) {
                [None, None] => picks.clear(&source()),
                _ if untrack(is_backwards) => {}
                [least, most] => picks.set(Selected {
                    source: source(),
                    dataset,
                    clause: Clause::between(Dimension::of(column), least, most),
                }),
            }
        };
        let text = Memo::new(move |_| typed.get()[end].map(|number| number.to_string()).unwrap_or_default());
        view! { <label class="field">{label}<input type="number" step="any" prop:value=text on:change=changed /></label> }
    };
    view! {
        <div class="date-range">
            <div class="split">{end_box("At least", 0)}{end_box("At most", 1)}</div>
            <Show when=is_backwards>
                <p class="problem" role="alert">"“At least” is above “At most”, so this range is not applied. Change one of them."</p>
            </Show>
            <p class="muted">{extent}</p>
        </div>
    }
}

fn ends_of(clause: Option<Clause>) -> [Option<f64>; 2] {
    let Some(Clause { test: Test::Range { from, to }, .. }) = clause else { return [None, None] };
    [from, to].map(|bound| if let Bound::Included(end) = bound { end.as_f64() } else { None })
}
