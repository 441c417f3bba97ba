//! The values that a condition lists, to search and tick.

use std::collections::{HashMap, HashSet};

use chalkline_spec::api::ValuesRequest;
use chalkline_spec::{Column, Dataset, Dimension, RowValue, Value, wording};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::binding::Binding;
use super::controls::{checks, remark};
use crate::controls::{Glyph, Icon};
use crate::session::Session;

/// A list this short is taken in at a glance.
const FEW: u64 = 8;

/// A dataset, a column and what is searched for.
type Question = [String; 3];
/// Some values, and how many more match.
type Found = Result<(Vec<Value>, u64), String>;

/// Outlasts the inputs, which are drawn again at every tick.
#[derive(Clone, Copy)]
pub struct Lists {
    session: Session,
    asked: StoredValue<HashSet<Question>>,
    found: RwSignal<HashMap<Question, Found>>,
    /// By the path of a list and its column.
    searches: RwSignal<HashMap<[String; 2], String>>,
}

impl Lists {
    pub fn new(session: Session) -> Self {
        Self { session, asked: StoredValue::default(), found: RwSignal::default(), searches: RwSignal::default() }
    }

    /// None until the server has answered.
    fn find(self, dataset: &Dataset, column: &Column, search: &str) -> Option<Found> {
        if let Some(mut known) = known(dataset, column) {
            known.retain(|value| value.to_string().to_lowercase().contains(&search.to_lowercase()));
            return Some(Ok((known, 0)));
        }
        let question = [dataset.id.to_string(), column.name.clone(), search.to_owned()];
        if self.asked.write_value().insert(question.clone()) {
            let (dataset, column, search) = (dataset.id.clone(), column.name.clone(), search.to_owned());
            let (client, question) = (self.session.client(), question.clone());
            spawn_local(async move {
                let answer = client.values(&ValuesRequest { dataset, column, search, plan: None }).await;
                let found = answer.map_err(|error| error.message).map(|found| {
                    let more = found.matching.saturating_sub(found.values.len() as u64);
                    (found.values.into_iter().map(|it| it.value).collect(), more)
                });
                self.found.try_update(|all| all.insert(question, found));
            });
        }
        self.found.read().get(&question).cloned()
    }
}

/// All of a column's values, where the server need not or cannot be asked.
fn known(dataset: &Dataset, column: &Column) -> Option<Vec<Value>> {
    let profile = &column.profile;
    let mut values: Vec<Value> = match dataset.worked(&column.name) {
        Some(worked) => worked.value.operands().into_iter().filter_map(RowValue::text).map(Value::from).collect(),
        None if profile.distinct > profile.common.len() as u64 => return None,
        None => {
            profile.common.iter().map(|it| it.value.clone()).chain((profile.nulls > 0).then_some(Value::Null)).collect()
        }
    };
    values.sort();
    values.dedup();
    Some(values)
}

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
