//! The routines' steps of a plan, as orders and feedback change them.

mod amending;
mod ordering;

use chalkline_spec::wording::lowered;
use chalkline_spec::{Change, Dashboard, Dataset, Plan, Routine, RoutineStep, Step, StepId, Trigger};

pub use self::amending::could_amend;
use crate::Situation;

pub struct Agenda<'a> {
    pub situation: &'a Situation,
    /// Each with its place in `before`, unless it is new.
    items: Vec<(Option<usize>, RoutineStep)>,
    /// As the version before had them.
    before: Vec<Step>,
    /// How many other steps stood ahead of those. There is none for a first version.
    others: Option<usize>,
    refusals: Vec<String>,
}

impl<'a> Agenda<'a> {
    pub fn new(before: Vec<Step>, earlier: Option<&Plan>, situation: &'a Situation) -> Self {
        let items =
            before.iter().enumerate().filter_map(|(at, step)| Some((Some(at), *step.routine.clone()?))).collect();
        let others = earlier.map(|plan| plan.steps.iter().filter(|step| step.routine.is_none()).count());
        Self { situation, items, before, others, refusals: Vec::new() }
    }

    pub fn is_untouched(&self) -> bool {
        self.items.is_empty() && self.before.is_empty() && self.refusals.is_empty()
    }

    pub fn titles(self) -> impl Iterator<Item = String> {
        self.before.into_iter().map(|step| step.title)
    }

    fn add(&mut self, item: RoutineStep) -> Result<(), String> {
        let is_running = self.situation.routines.iter().any(|(_, routine)| item == RoutineStep::Start(routine.clone()));
        if is_running || self.items.iter().any(|(_, other)| *other == item) {
            return Err("It is there already.".to_owned());
        }
        self.items.push((None, item));
        Ok(())
    }

    /// The steps for the dashboard as the plan leaves it, and the titles of those that have gone.
    pub fn steps(
        mut self,
        shown: &Dashboard,
        datasets: &[Dataset],
        unmet: &mut Vec<String>,
    ) -> (Vec<Step>, Vec<String>) {
        unmet.append(&mut self.refusals);
        self.items.retain(|(_, item)| match item {
            RoutineStep::Start(Routine::Alert(alert)) => {
                alert.trigger.widget().is_none_or(|id| shown.widget(id).is_some())
            }
            RoutineStep::Start(Routine::Follow { .. } | Routine::Delivery(_)) | RoutineStep::End(_) => true,
        });
        let mut last = self.before.iter().filter_map(|step| step.id.0.get(1..)?.parse::<u32>().ok()).max().unwrap_or(0);
        let step = |(place, item): &(Option<usize>, RoutineStep)| {
            let old = place.map(|at| &self.before[at]);
            let (title, detail) = self.words(item, shown, datasets);
            last += u32::from(old.is_none());
            let change = match old {
                None => self.others.map(|_| Change::Added),
                Some(old) => (old.title != title).then(|| Change::Changed { was: Some(old.title.clone()) }),
            };
            let id = old.map_or_else(|| StepId(format!("r{last}")), |old| old.id.clone());
            let (reason, routine) = (String::new(), Some(Box::new(item.clone())));
            Step { id, title, detail, reason, change, operation: None, fetch: None, routine, children: Vec::new() }
        };
        let steps = self.items.iter().map(step).collect();
        let is_gone = |(at, _): &(usize, &Step)| self.items.iter().all(|(place, _)| *place != Some(*at));
        (steps, self.before.iter().enumerate().filter(is_gone).map(|(_, step)| step.title.clone()).collect())
    }

    /// Its title and its detail.
    fn words(&self, item: &RoutineStep, shown: &Dashboard, datasets: &[Dataset]) -> (String, String) {
        let routine = match item {
            RoutineStep::Start(routine) => routine,
            RoutineStep::End(gone) => {
                let ended = self.situation.routines.iter().find(|(id, _)| id == gone);
                let what = ended.map(|(_, routine)| lowered(&routine.describe(shown, datasets))).unwrap_or_default();
                return (format!("No longer {what}"), "What it has sent stays in the log.".to_owned());
            }
        };
        let how = match routine {
            Routine::Follow { .. } => "The reviewers run after each refresh. If one fails, the last good data stays.",
            Routine::Delivery(_) => "It is held, and you are told, if a check fails at that time.",
            Routine::Alert(alert) if matches!(alert.trigger, Trigger::Stale { .. }) => {
                "It fires once when that happens, and once when new data comes."
            }
            Routine::Alert(_) => {
                "It fires once when that becomes true, and once when it no longer is. It is worked out on each change of the data."
            }
        };
        let is_unaddressed = matches!(routine, Routine::Alert(alert) if alert.channel.is_none());
        let lack = if is_unaddressed { " No address is known for you. To be emailed too, give one." } else { "" };
        (routine.describe(shown, datasets), format!("{how}{lack}"))
    }
}
