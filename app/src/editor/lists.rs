//! The values of columns, as the server has found them.

use std::collections::{HashMap, HashSet};

use chalkline_spec::api::ValuesRequest;
use chalkline_spec::{Column, Dataset, RowValue, Value};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::Session;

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
    pub searches: RwSignal<HashMap<[String; 2], String>>,
}

impl Lists {
    pub fn new(session: Session) -> Self {
        Self { session, asked: StoredValue::default(), found: RwSignal::default(), searches: RwSignal::default() }
    }

    /// None until the server has answered.
    pub fn find(self, dataset: &Dataset, column: &Column, search: &str) -> Option<Found> {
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
