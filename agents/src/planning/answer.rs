//! Answers a question in words, by planning it on a dashboard of its own and reading off the results.
//! That dashboard is empty, or holds the answer before, so that the planner can take the words as a change to it.

use chalkline_spec::wording::counted;
use chalkline_spec::{Answer, Dashboard, Definition, Fault, Guess, Widget};
use serde::{Deserialize, Serialize};

use crate::drafts::joined;
use crate::planning::intent::follows_on;
use crate::plans::{guesses, statements};
use crate::review::{agreement, recomputed_rows};
use crate::viewing::facts;
use crate::{Brief, Draft, Ids, Master, PortError, Situation, review};

/// An open question plans a whole dashboard, which is too much to put into words.
const MOST_FACTS: usize = 4;

/// An answer, as the next question needs it to follow on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answered {
    /// With those that it followed on from.
    question: String,
    widgets: Vec<Widget>,
    /// What was defined for it alone.
    definitions: Vec<Definition>,
    guesses: Vec<Guess>,
}

impl Master<'_> {
    /// Also gives what the next question can follow on from, unless nothing was answered.
    pub async fn answer(
        &self,
        question: &str,
        earlier: Option<&Answered>,
        situation: &Situation,
    ) -> Result<(Answer, Option<Answered>), PortError> {
        let none = Answered::default();
        let (mut earlier, mut situation) = (earlier.unwrap_or(&none), situation.clone());
        let (mut draft, mut guesses) = self.draft_answer(question, earlier, &mut situation).await?;
        // A whole question that changes nothing is the same one again, or is best refused on its own terms.
        if !earlier.widgets.is_empty() && earlier.news(&draft).is_empty() && !follows_on(question) {
            earlier = &none;
            let quiet = Master { planner: self.planner, inspector: &self.inspector.quiet() };
            (draft, guesses) = quiet.draft_answer(question, earlier, &mut situation).await?;
        }
        let widgets = earlier.news(&draft);
        let is_change = widgets.iter().any(|widget| earlier.widgets.iter().any(|old| old.id == widget.id));
        let is_follow_on = is_change || !earlier.widgets.is_empty() && follows_on(question);
        guesses.retain(|guess| widgets.iter().any(|widget| widget.id == guess.widget));
        let inspector = self.inspector.under(&draft.dashboard.model).await;
        let Draft { assumptions, unmet, read_as, offers, .. } = draft;
        let mut answer = Answer {
            question: match is_follow_on {
                true => format!("{}; {question}", earlier.question.trim_end_matches(['?', '.', ' '])),
                false => question.to_owned(),
            },
            facts: Vec::new(),
            is_checked: true,
            assumptions,
            unmet,
            read_as,
            offers,
            guesses: joined(Vec::new(), guesses.iter().map(|guess| guess.text.clone()).collect()),
        };
        let mut untraced = review::untraced(question, &Vec::from_iter(&widgets), &answer.unmet, inspector.catalog());
        if is_follow_on {
            // "And 2023, not 2024?" takes a part away, and a follow-on may keep an average that was asked for before.
            let both = Vec::from_iter(widgets.iter().chain(&earlier.widgets));
            let of_both = review::untraced(question, &both, &answer.unmet, inspector.catalog());
            let is_figure = |fault: &Fault| matches!(fault, Fault::Untraced(words) if words.contains(char::is_numeric));
            untraced.retain(|found| is_figure(&found.0) && of_both.contains(found));
        }
        answer.unmet.extend(untraced.iter().map(|(_, why)| format!("No answer is given: {why}. Put it another way.")));
        for widget in widgets.iter().take(MOST_FACTS).filter(|_| untraced.is_empty()) {
            let flaws = review::misleading(widget, &inspector).await?;
            if let Some((_, why)) = flaws.first() {
                answer.unmet.push(format!("“{}” is not given, because {why}.", widget.title));
                continue;
            }
            answer.assumptions =
                joined(answer.assumptions, statements::on(widget, inspector.catalog(), &draft.dashboard.model));
            let query = facts::whole_query(widget);
            let table = inspector.query(&query).await?;
            let dataset = inspector.dataset(&query.dataset)?;
            let is_small = dataset.rows <= recomputed_rows(dataset).0;
            let recomputed = if is_small { inspector.recompute(&query).await.ok() } else { None };
            answer.is_checked &= recomputed.is_some();
            match recomputed.and_then(|recomputed| agreement::difference(&query, &table, &recomputed)) {
                None => answer.facts.push(facts::fact(widget, &table, &inspector)?),
                Some(_) => answer.unmet.push(format!(
                    "“{}” is not given, because working it out again gave another result. This is a fault in Chalkline.",
                    widget.title
                )),
            }
        }
        if widgets.len() > MOST_FACTS {
            let rest = counted(widgets.len() - MOST_FACTS, "more widget");
            answer.assumptions.push(format!("The full answer has {rest}. Add it to see them."));
        } else if answer.facts.is_empty() && answer.unmet.is_empty() {
            answer.unmet.push(format!("“{question}” names nothing to work out. Ask about a column of the data."));
        }
        let mut definitions = draft.dashboard.model.0;
        definitions.retain(|definition| !situation.dashboard.model.0.contains(definition));
        let own = (!answer.facts.is_empty()).then(|| Answered {
            question: answer.question.clone(),
            widgets,
            definitions,
            guesses,
        });
        Ok((answer, own))
    }

    /// Notes in `situation` what the person says meanwhile of its choices.
    async fn draft_answer(
        &self,
        question: &str,
        earlier: &Answered,
        situation: &mut Situation,
    ) -> Result<(Draft, Vec<Guess>), PortError> {
        let mut model = situation.dashboard.model.clone();
        earlier.definitions.iter().for_each(|definition| model.define(definition.clone()));
        let start = Dashboard { model, widgets: earlier.widgets.clone(), ..Dashboard::default() };
        let brief = Brief {
            text: question,
            dashboard: &start,
            revising: None,
            focus: start.widgets.last().map(|widget| widget.id.clone()),
            today: situation.today,
            ids: Ids::after(&[&start]),
            answers: &situation.answers,
            scope: &[],
        };
        let mut slots = Vec::new();
        let (mut draft, answers) = self.follow(brief, &situation.bindings, &mut slots).await?;
        situation.answers = answers;
        draft
            .unmet
            .extend(slots.iter().map(|slot| format!("No file named {} is loaded. Add it, and ask again.", slot.name)));
        let guesses = guesses::after(&draft, &start, &earlier.guesses);
        Ok((draft, guesses))
    }
}

impl Answered {
    /// The widgets that a draft adds to these, or changes.
    fn news(&self, draft: &Draft) -> Vec<Widget> {
        let is_as_before = |new: &Widget| {
            self.widgets.iter().any(|old| (&old.id, old.kind, &old.query) == (&new.id, new.kind, &new.query))
        };
        draft.dashboard.widgets.iter().filter(|widget| !is_as_before(widget)).cloned().collect()
    }
}
