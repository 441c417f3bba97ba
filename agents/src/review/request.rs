mod trace;

use async_trait::async_trait;
use chalkline_spec::wording::{capitalised, counted};
use chalkline_spec::{Fault, Reviewer};

pub(crate) use self::trace::untraced;
use super::{Case, Check, Doubts};

/// Holds the built dashboard against the approved one, and against what was asked for in so many words.
pub(super) struct Request;

#[async_trait]
impl Check for Request {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Request
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        let Case { plan, approved, built, .. } = case;
        for widget in &approved.widgets {
            let problem = match built.widget(&widget.id) {
                None => "it was approved, but is not there",
                Some(found) if !found.means_the_same(widget) => "it does not show what was approved",
                Some(_) => continue,
            };
            doubts.fail(Some(&widget.id), Fault::NotAsApproved, format!("{}: {problem}", widget.title));
        }
        for widget in built.widgets.iter().filter(|widget| approved.widget(&widget.id).is_none()) {
            doubts.fail(Some(&widget.id), Fault::NotAsApproved, format!("{}: it was never approved", widget.title));
        }
        for filter in approved.filters.iter().filter(|filter| !built.filters.contains(filter)) {
            let message = format!("The {} filter was approved, but is not there", filter.column);
            doubts.fail(None, Fault::FilterMissing(filter.id.clone()), message);
        }
        for filter in built.filters.iter().filter(|filter| approved.filter(&filter.id).is_none()) {
            let message = format!("The {} filter was never approved", filter.column);
            doubts.fail(None, Fault::FilterUnapproved(filter.id.clone()), message);
        }
        let differing = [(approved, built), (built, approved)]
            .into_iter()
            .find_map(|(one, other)| one.model.0.iter().find(|definition| !other.model.0.contains(definition)));
        let retitled = (built.title != approved.title).then(|| "the dashboard's title".to_owned());
        for part in differing.map(|definition| definition.noun()).into_iter().chain(retitled) {
            doubts.fail(None, Fault::NotAsApproved, format!("{} is not as approved", capitalised(&part)));
        }
        for ask in plan.asks.iter().filter(|ask| !ask.need.is_met_by(built)) {
            doubts.fail(None, Fault::NotBuilt, format!("“{}” was asked for, but is not there", ask.words));
        }
        for (widget, fault, why) in trace::of_plan(case) {
            doubts.fail(Some(&widget.id), fault, format!("{}: {why}", widget.title));
        }
        match plan.unmet.len() {
            0 if case.is_audit() => "There is no request to hold it against".to_owned(),
            0 => "Everything asked for is there".to_owned(),
            unmet => format!("Everything planned is there; the plan lists {} as not done", counted(unmet, "part")),
        }
    }
}
