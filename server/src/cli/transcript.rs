use chalkline_spec::{Alternative, Entry, Outcome, Plan, ReadAs, Review, Slot};

/// What a command's requests came to, all together.
#[derive(Clone, Default)]
pub(super) struct Transcript {
    pub assumptions: Vec<String>,
    pub unmet: Vec<String>,
    /// Each with the request that it would replace, counted from 0.
    pub offers: Vec<(usize, Alternative)>,
    /// A line for each thing that was asked for.
    pub read_as: Vec<String>,
    /// The request in hand. Feedback belongs to the request that it revises.
    pub request: usize,
    /// From the last review, which covers the whole dashboard.
    pub unresolved: Vec<String>,
    pub reviews: Vec<Review>,
    /// What each repair changed.
    pub repairs: Vec<String>,
    pub summary: String,
}

impl Transcript {
    pub fn record(&mut self, entry: Entry) {
        if let Entry::Message { .. } = entry {
            self.offers.retain(|(request, _)| *request != self.request);
        } else if let Some((read_as, offers)) = entry.understanding() {
            add_new(&mut self.read_as, read_as.iter().map(ReadAs::line));
            add_new(&mut self.offers, offers.iter().map(|offer| (self.request, offer.clone())));
        }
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
        add_new(&mut self.assumptions, assumptions.iter().cloned());
        add_new(&mut self.unmet, unmet.iter().cloned());
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, additions: impl Iterator<Item = T>) {
    let new: Vec<T> = additions.filter(|item| !list.contains(item)).collect();
    list.extend(new);
}
