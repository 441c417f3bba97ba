//! The values that a condition lists, to search and tick.

use chalkline_spec::{Column, Dataset, Dimension, Value, wording};
use leptos::prelude::*;

use super::binding::Binding;
use super::controls::{checks, remark};
use crate::controls::{Glyph, Icon};

/// A list this short is taken in at a glance.
const FEW: u64 = 8;

pub fn values(keys: &Binding<Vec<Value>>, field: &Dimension, dataset: &Dataset, column: &Column) -> AnyView {
    let tick = |value: Value| {
        let (unfolded, path, words) = (keys.draft.unfolded, keys.path.clone(), field.label(&value));
        let ticked = keys.part(keys.value.contains(&value), move |keys, is_on| {
            keys.retain(|key| *key != value);
            keys.extend(is_on.then(|| value.clone()));
            keys.sort();
            unfolded.set(Some(path.clone()));
        });
        ticked.check(&words)
    };
    if let Dimension::Part { part, .. } = field {
        return checks((0..24).filter(|key| part.name(*key).is_some()).map(Value::Int).map(tick));
    }
    let (lists, is_open, toggle) = (keys.draft.lists, keys.value.is_empty() || keys.is_unfolded(), keys.toggle());
    let place = [keys.path.clone(), column.name.clone()];
    let search = lists.searches.read().get(&place).cloned().unwrap_or_default();
    let list = is_open.then(|| {
        let listed = match lists.find(dataset, column, &search) {
            None => vec![remark("Loading…")],
            Some(Err(message)) => vec![view! { <p class="problem" role="alert">{message}</p> }.into_any()],
            Some(Ok((mut values, more))) => {
                // What is ticked can always be unticked, even if the data no longer has it.
                let unlisted = keys.value.iter().filter(|key| search.is_empty() && !values.contains(key));
                values.extend(unlisted.cloned().collect::<Vec<_>>());
                let note = match more {
                    0 => values.is_empty().then(|| "No value matches.".to_owned()),
                    more => Some(format!("{} more. Search to find them.", wording::number(more))),
                };
                values.into_iter().map(tick).chain(note.map(remark)).collect()
            }
        };
        let typed = move |event| _ = lists.searches.write().insert(place.clone(), event_target_value(&event));
        let search = (column.profile.distinct > FEW).then(|| {
            view! { <input type="search" placeholder="Search" aria-label=format!("Search {}", column.name) prop:value=search on:input=typed /> }
        });
        view! { <div class="value-list">{search}<div class="checks">{listed}</div></div> }
    });
    let ticked = wording::listed(keys.value.iter().map(|key| field.label(key)), "or");
    view! {
        <button class="button picked" aria-expanded=is_open.to_string() title=ticked.clone() on:click=move |_| toggle()>
            <span class="clipped" class:muted=ticked.is_empty()>{if ticked.is_empty() { "Tick the values".to_owned() } else { ticked.clone() }}</span>
            <Icon glyph=Glyph::Chevron />
        </button>
        {list}
    }
    .into_any()
}
