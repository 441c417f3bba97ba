//! Remembers a person's own words for a column.

use std::sync::Arc;

use chalkline_spec::{Correction, Definition, Entry, Model, Synonym};

use super::{Actor, Service};
use crate::ServiceError;
use crate::session::{Session, Snapshot};

const MOST_LETTERS: usize = 80;

/// Without commas, which separate the synonyms in the Data view.
pub(super) fn accepted(synonym: Synonym) -> Result<Synonym, ServiceError> {
    let words = synonym.words.replace(',', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_empty() || words.chars().count() > MOST_LETTERS {
        return Err(ServiceError::Invalid(format!("A synonym has 1 to {MOST_LETTERS} characters. Give other words.")));
    }
    Ok(Synonym { words, ..synonym })
}

impl Service {
    /// Stores any synonym as the caller's own edit. Gives how things then stand, with the authority of `start`.
    pub(super) async fn learn(
        &self,
        session: &Arc<Session>,
        synonym: Option<Synonym>,
        start: &Snapshot,
    ) -> Result<Snapshot, ServiceError> {
        if let Some(synonym) = synonym {
            self.store_synonym(session, synonym).await?;
        }
        let mut now = (*session.snapshot()).clone();
        (now.record.mode, now.lock_count, now.stop_count) = (start.record.mode, start.lock_count, start.stop_count);
        Ok(now)
    }

    async fn store_synonym(&self, session: &Arc<Session>, synonym: Synonym) -> Result<(), ServiceError> {
        let (Synonym { words, dataset, column }, inspector) = (synonym, self.inspector(session).await);
        let catalog = inspector.catalog();
        let origin = catalog.dataset(&dataset).and_then(|dataset| dataset.origin(&column));
        let found = origin.and_then(|(dataset, name)| Some((dataset, catalog.dataset(dataset)?.column(name)?)));
        session.change(|change| {
            let Some((dataset, column)) = found else {
                return change
                    .say(Entry::reply(format!("“{words}” is not remembered, as there is no column {column}.")));
            };
            let before = &change.next.record.work.dashboard.model;
            let after = with_synonym(before, before.correction(dataset, column), &words);
            if after == *before {
                return Ok(());
            }
            let (author, name) = (self.author(Actor::Person), &column.name);
            change.remember(&author, format!("Take “{words}” as {name}"), Vec::new())?;
            change.next.record.work.dashboard.model = after;
            let summary = format!("From now on “{words}” means {name}. You can change that in the Data view.");
            change.say(Entry::Edited { summary: author.signed(summary) })
        })
    }
}

/// The words are taken from any other column of the dataset.
fn with_synonym(model: &Model, mut own: Correction, words: &str) -> Model {
    let is_same = |synonym: &String| synonym.to_lowercase() == words.to_lowercase();
    let mut model = model.clone();
    model.0.retain_mut(|definition| {
        let Definition::Correction(other) = definition else { return true };
        if other.dataset != own.dataset || other.column == own.column || !other.synonyms.iter().any(is_same) {
            return true;
        }
        other.synonyms.retain(|synonym| !is_same(synonym));
        *other != Correction::of(other.dataset.clone(), &other.column)
    });
    if !own.synonyms.iter().any(is_same) {
        own.synonyms.push(words.to_owned());
    }
    model.define(Definition::Correction(own));
    model
}
