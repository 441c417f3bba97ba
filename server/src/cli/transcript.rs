use chalkline_spec::{Entry, Outcome, Plan, Review, Slot};

/// What a command's requests came to, all together.
#[derive(Clone, Default)]
pub(super) struct Transcript {
    pub assumptions: Vec<String>,
    pub unmet: Vec<String>,
    /// From the last review, which covers the whole dashboard.
    pub unresolved: Vec<String>,
    pub reviews: Vec<Review>,
    /// What each repair changed.
    pub repairs: Vec<String>,
    pub summary: String,
}

impl Transcript {
    pub fn record(&mut self, entry: Entry) {
        if let Entry::Review(review) = entry {
            self.reviews.push(review);
        } else if let Entry::Replanned { explanation, .. } = entry {
            self.repairs.push(explanation);
        } else if let Entry::Finished(report) = entry {
            self.note(&report.assumptions, &report.unmet);
            let findings = report.facts.into_iter().map(|fact| fact.sentence);
            self.summary = [report.summary].into_iter().chain(findings).collect::<Vec<_>>().join(" ");
            if report.outcome != Outcome::Declined {
                self.unresolved = report.unresolved;
            }
        }
    }

    /// With what a plan that has not run assumes and leaves unmet.
    pub fn with_plan(&self, plan: Option<&Plan>) -> Self {
        let mut transcript = self.clone();
        if let Some(plan) = plan {
            transcript.note(&plan.assumptions, &plan.unmet);
            transcript.note(&[], &plan.unbound().map(Slot::risk).collect::<Vec<_>>());
        }
        transcript
    }

    pub fn is_complete(&self) -> bool {
        self.unmet.is_empty() && self.unresolved.is_empty()
    }

    fn note(&mut self, assumptions: &[String], unmet: &[String]) {
        for (list, additions) in [(&mut self.assumptions, assumptions), (&mut self.unmet, unmet)] {
            let new: Vec<String> = additions.iter().filter(|sentence| !list.contains(sentence)).cloned().collect();
            list.extend(new);
        }
    }
}
