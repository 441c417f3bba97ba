//! The turns of a conversation that build nothing: questions in either direction, and "undo that".

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use chalkline_agents::{Answered, Conversation, Master, PortError, completions};
use chalkline_spec::api::{Activity, Asking, Word};
use chalkline_spec::{Answers, Choice, DashboardId, DataType, Dimension, Entry, Measure, Query, Role, Sort};

use super::Service;
use super::requests::situation;
use crate::ServiceError;
use crate::history::Direction;
use crate::ports::Authority;
use crate::session::{Change, Session, Snapshot};
use crate::turn::Effect;

const WORDS_PER_COLUMN: u32 = 2_000;
const MOST_WORDS: usize = 20_000;
const MOST_COMPLETIONS: usize = 5;
/// Past this, a message is no longer one request that could be completed.
const MOST_TYPED_LETTERS: usize = 200;

/// A session's conversation, in which the master can also wait for answers.
pub(super) struct Dialogue {
    pub session: Arc<Session>,
    pub answer_window: Duration,
}

#[async_trait]
impl Conversation for Dialogue {
    async fn say(&self, entry: Entry) -> Result<(), PortError> {
        self.session.say(entry).await
    }

    async fn ask(&self, choices: Vec<Choice>) -> Result<Answers, PortError> {
        if self.answer_window.is_zero() {
            return Ok(Answers::new());
        }
        let closes_at = (chrono::Utc::now() + self.answer_window).timestamp_millis();
        let mut changes = self.session.watch();
        self.session.change(|change| {
            change.next.asking = Some(Asking { choices: choices.clone(), closes_at });
            Ok(())
        })?;
        let closed = async { changes.wait_for(|snapshot| snapshot.asking.is_none()).await.map(drop) };
        tokio::time::timeout(self.answer_window, closed).await.ok();
        Ok(self.session.change(|change| {
            if change.next.asking.take().is_some() {
                let text = "No answer came, so the recommendations stand.".to_owned();
                change.say(Entry::reply(text))?;
            }
            let given = &change.next.record.answers;
            Ok(choices
                .iter()
                .filter_map(|choice| given.get_key_value(&choice.subject))
                .map(|(a, b)| (a.clone(), b.clone()))
                .collect())
        })?)
    }
}

/// Refuses an answer that is not among the options.
pub(super) fn check_answers(answers: &Answers, choices: &[Choice]) -> Result<(), ServiceError> {
    let is_offered = |(subject, option): &(&String, &String)| {
        choices.iter().any(|choice| choice.subject == **subject && choice.taken_by(option).is_some())
    };
    answers.iter().find(|answer| !is_offered(answer)).map_or(Ok(()), |(subject, option)| {
        Err(ServiceError::Invalid(format!("“{option}” is not an option for “{subject}”. Choose one that is listed.")))
    })
}

impl Service {
    /// Closes the open card of questions. Those left out take their recommendation.
    pub fn reply(&self, id: &DashboardId, answers: Answers) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| {
            let closed = || {
                ServiceError::Invalid(
                    "These questions have closed. Change the assumption on the plan instead.".to_owned(),
                )
            };
            let choices = change.next.asking.take().ok_or_else(closed)?.choices;
            check_answers(&answers, &choices)?;
            for Choice { subject, question, chosen, .. } in choices {
                let option = answers.get(&subject).unwrap_or(&chosen).clone();
                change.say(Entry::Chose { question, option: option.clone() })?;
                change.next.record.answers.insert(subject, option);
            }
            Ok(())
        })
    }

    pub(super) async fn answer(
        &self,
        session: &Arc<Session>,
        question: &str,
        earlier: Option<Box<Answered>>,
        start: &Snapshot,
    ) -> Result<(), ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let master = Master { planner: &*self.planner(session), inspector: &inspector };
        let (answer, own) = master.answer(question, earlier.as_deref(), &situation(start, None)).await?;
        session.change(|change| {
            change.next.record.activity = Activity::Idle;
            let (own, revisions) = (own.map(Box::new), start.revisions);
            change.next.record.turn.effect = Effect::Answered { earlier, own, revisions };
            change.say(Entry::Answer(answer))
        })
    }

    /// Takes back the pending plan's last feedback or, with no plan pending and in Act mode, the caller's last change.
    pub(super) async fn take_back(&self, session: &Arc<Session>, start: &Snapshot) -> Result<(), ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let master = Master { planner: &*self.planner(session), inspector: &inspector };
        let earlier = match &start.pending {
            Some(plan) => master.take_back(plan, &situation(start, None)).await?,
            None => None,
        };
        let admit = |change: &mut Change| {
            change.next.record.activity = Activity::Idle;
            Authority::of(start)?.check(&change.next)
        };
        let text = match earlier {
            Some(plan) => return session.change(|change| change.offer(plan)),
            None if start.pending.is_some() => {
                "This plan has no feedback to take back. Abandon it, or say what should change.".to_owned()
            }
            None => match self.reverse(session, Direction::Undo, admit).await {
                Err(ServiceError::PlanReadOnly) => {
                    "Plan mode is on, so nothing was changed. Press Undo, or switch to Act and say it again.".to_owned()
                }
                Err(why @ ServiceError::NothingToUndo) => why.to_string(),
                // Passing the step over has ended the request already.
                Err(ServiceError::UndoConflict(text)) => {
                    return session.change(|change| change.say(Entry::reply(text)));
                }
                outcome => return outcome,
            },
        };
        session.change(|change| {
            change.next.record.activity = Activity::Idle;
            change.say(Entry::reply(text))
        })
    }

    /// Whole requests that go on from what is typed, for the dashboard on show.
    pub async fn completions(&self, id: &DashboardId, typed: &str) -> Result<Vec<String>, ServiceError> {
        let (session, typed) = (self.session(id)?, typed.trim_start().to_owned());
        if typed.is_empty() || typed.chars().count() > MOST_TYPED_LETTERS {
            return Ok(Vec::new());
        }
        let snapshot = session.snapshot();
        let (shown, inspector) = self.view(&session, &snapshot, snapshot.record.pending.as_ref()).await?;
        let catalog = inspector.catalog().clone();
        let found = tokio::task::spawn_blocking(move || completions(&typed, &catalog.datasets, &shown));
        Ok(found.await.map_err(std::io::Error::other)?.into_iter().take(MOST_COMPLETIONS).collect())
    }

    /// The names and values that a request can use, for suggestions while typing. Names come first.
    pub async fn words(&self, id: &DashboardId) -> Result<Vec<Word>, ServiceError> {
        let inspector = self.inspector(&self.session(id)?).await;
        let word = |text: &str, note: &str| Word { text: text.to_owned(), note: note.to_owned() };
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for dataset in inspector.datasets() {
            names.extend(dataset.measures.iter().map(|measure| word(&measure.name, "measure")));
            for column in &dataset.columns {
                names.push(word(&column.name, "column"));
                if column.data_type != DataType::Text || column.role != Role::Dimension || values.len() >= MOST_WORDS {
                    continue;
                }
                let mut keys: Vec<_> = column.profile.common.iter().map(|common| common.value.clone()).collect();
                if column.profile.distinct > keys.len() as u64 {
                    let all =
                        Query::new(dataset.id.clone(), vec![Dimension::of(&column.name)], vec![Measure::row_count()]);
                    let table =
                        inspector.query(&Query { sort: Sort::Largest, limit: Some(WORDS_PER_COLUMN), ..all }).await?;
                    keys = table
                        .rows
                        .into_iter()
                        .filter_map(|row| row.into_iter().next())
                        .filter(|key| !key.is_null())
                        .collect();
                }
                values.extend(keys.iter().map(|key| word(&key.to_string(), &column.name)));
            }
        }
        Ok([names, values].concat())
    }
}
