//! Answers a question in words, by planning it on an empty dashboard and reading off the results.

use chalkline_spec::wording::counted;
use chalkline_spec::{Answer, Dashboard};

use crate::master::joined;
use crate::review::{agreement, recomputed_rows};
use crate::{Brief, Ids, Master, PortError, Situation, facts, review, statements};

/// An open question plans a whole dashboard, which is too much to put into words.
const MOST_FACTS: usize = 4;

impl Master<'_> {
    pub async fn answer(&self, question: &str, situation: &Situation) -> Result<Answer, PortError> {
        let blank = Dashboard { model: situation.dashboard.model.clone(), ..Dashboard::default() };
        let (ids, today, answers) = (Ids::default(), situation.today, &situation.answers);
        let brief =
            Brief { text: question, dashboard: &blank, revising: None, focus: None, today, ids, answers, scope: &[] };
        let mut slots = Vec::new();
        let (mut draft, _) = self.follow(brief, &situation.bindings, &mut slots).await?;
        draft
            .unmet
            .extend(slots.iter().map(|slot| format!("No file named {} is loaded. Add it, and ask again.", slot.name)));
        let inspector = self.inspector.under(&draft.dashboard.model).await;
        let (assumptions, unmet, read_as, offers) = (draft.assumptions, draft.unmet, draft.read_as, draft.offers);
        let mut answer = Answer {
            question: question.to_owned(),
            facts: Vec::new(),
            is_checked: true,
            assumptions,
            unmet,
            read_as,
            offers,
            guesses: Vec::new(),
        };
        let widgets = draft.dashboard.widgets;
        let untraced = review::untraced(question, &Vec::from_iter(&widgets), &answer.unmet, inspector.catalog());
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
        Ok(answer)
    }
}
