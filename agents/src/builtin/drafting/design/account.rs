//! Says why a design is as it is.

use chalkline_spec::{Column, Dashboard, Dataset, wording};

use super::Design;
use crate::builtin::drafting::drafter::Drafter;
use crate::builtin::ranking::doubts;
use crate::builtin::schema::{columns, measures};

impl Design<'_> {
    /// Writes the rationale and the assumptions.
    pub(super) fn account(&self, drafter: &mut Drafter, before: &Dashboard, by: &[&Column], passed_over: &[String]) {
        let (dataset, lead, time) = (self.probe.dataset, &self.story.headlines[0].measure, self.story.time);
        if drafter.draft.dashboard == *before {
            return drafter.assume(["The dashboard already holds everything that this design would add.".to_owned()]);
        }
        let rows = wording::counted(dataset.rows, "row");
        let over = time.map_or_else(String::new, |time| format!(" follows it over {},", time.name));
        let by: Vec<&String> = by.iter().map(|column| &column.name).collect();
        let by = if by.is_empty() {
            if self.story.is_told { "shows each question" } else { "has no category to break it down by" }.to_owned()
        } else {
            format!(
                "breaks the figures down by {}, which the trial queries showed to be the most telling",
                wording::listed(by, "and")
            )
        };
        drafter.explain(&format!(
            "{} has {rows}. The dashboard leads with {} ({}),{over} and {by}.",
            dataset.name,
            measures::noun(lead),
            lead.describe()
        ));
        passed_over.iter().take(2).for_each(|sentence| drafter.explain(sentence));
        if !before.widgets.is_empty() {
            drafter.explain("What is already there stays.");
        }
        drafter.assume(self.story.assumptions.clone());
        let is_used = |other: &Dataset| {
            dataset.path_to(&other.id).is_some()
                || self.story.counterparts.contains_key(&other.name)
                || drafter.draft.choices.iter().any(|choice| choice.options.contains(&other.name))
                || drafter.reshapings.iter().any(|derived| {
                    derived.id == other.id || derived.id == dataset.id && derived.inputs().contains(&&other.id)
                })
        };
        let others: Vec<&String> = drafter
            .datasets
            .iter()
            .filter(|other| other.id != dataset.id && !is_used(other))
            .map(|other| &other.name)
            .collect();
        if !others.is_empty() {
            drafter.assume([format!(
                "The dashboard draws on {}. Name {} to use that instead.",
                dataset.name,
                wording::listed(others.iter().take(5), "or")
            )]);
        }
        if let Some((time, assumption)) = time.and_then(|time| Some((time, columns::which_time(dataset, time)?))) {
            drafter.assume([assumption.clone()]);
            drafter.draft.choices.push(doubts::time_choice(dataset, time, assumption));
        }
        if time.is_none() && dataset.columns.iter().any(columns::is_headed_by_year) {
            drafter
                .assume(["Each year has a column of its own, so the latest is used and there is no trend.".to_owned()]);
        }
    }
}
