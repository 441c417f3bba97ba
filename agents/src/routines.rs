//! Plans deliveries, alerts and refreshes from words. No planner reads those words, so no model is sent an address.
//!
//! ```text
//! message → orders (apart from what is to be built) → terms, condition → agenda → the plan's last steps
//! ```

mod agenda;
mod condition;
mod figure;
mod orders;
mod terms;
mod watching;
mod zones;

use chalkline_spec::api::Viewpoint;
use chalkline_spec::{Plan, Routine, RoutineId, RoutineStep, Step, WriteKind};
use serde::{Deserialize, Serialize};

use self::agenda::Agenda;
pub(crate) use self::orders::has_orders;
pub use self::watching::{Observation, observe};
pub use self::zones::zone_named;
use crate::{Master, PortError, Situation, preview};

/// Begins the line for an order that was not followed.
const REFUSED: &str = "Nothing is set up for";

const NO_MAIL: &str = "No mail server is set up, so no email can go until an admin adds one under Settings.";

/// What the words “me”, “this” and “at 8” stand for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sender {
    pub address: Option<String>,
    pub viewpoint: Viewpoint,
    pub zone: String,
    /// Whether the server has a mail server.
    pub can_mail: bool,
}

pub type Routines = Vec<(RoutineId, Routine)>;

/// The plan without its routines, or the words that asked for them.
pub(crate) fn building_part(plan: &Plan) -> Plan {
    let (mut plan, has_routines) = (plan.clone(), plan.routines().next().is_some());
    plan.steps.retain(|step| step.routine.is_none());
    plan.offer.iter_mut().for_each(|offer| offer.steps.retain(|step| step.routine.is_none()));
    for words in plan.feedback.iter_mut().chain([&mut plan.request]) {
        let is_amendment = has_routines && agenda::could_amend(words);
        *words = if is_amendment { String::new() } else { orders::split(words, has_routines).0 };
    }
    plan
}

pub(crate) fn steps_of(plan: &Plan) -> Vec<Step> {
    plan.steps.iter().filter(|step| step.routine.is_some()).map(|step| Step { change: None, ..step.clone() }).collect()
}

/// Those that a run has not carried out.
pub(crate) fn steps_left(plan: &Plan, Situation { routines, .. }: &Situation) -> Vec<Step> {
    let is_left = |step: &Step| match step.routine.as_deref() {
        Some(RoutineStep::Start(new)) => routines.iter().all(|(_, routine)| routine != new),
        Some(RoutineStep::End(gone)) => routines.iter().any(|(id, _)| id == gone),
        None => false,
    };
    steps_of(plan).into_iter().filter(is_left).collect()
}

pub(crate) fn with_steps(mut plan: Plan, steps: Vec<Step>) -> Plan {
    plan.offer.iter_mut().for_each(|offer| offer.steps.extend(steps.clone()));
    plan.steps.extend(steps);
    let writes = |step: &RoutineStep| match step {
        RoutineStep::Start(routine) => routine.channel().map(|_| WriteKind::Send),
        RoutineStep::End(_) => Some(WriteKind::Delete),
    };
    plan.writes.extend(plan.routines().filter_map(writes).collect::<Vec<_>>());
    plan.writes.sort();
    plan.writes.dedup();
    plan
}

/// A message, with what it says of routines taken out.
pub(crate) struct Parted<'a> {
    /// What is left for a planner.
    pub rest: String,
    orders: Vec<orders::Order>,
    agenda: Agenda<'a>,
}

impl<'a> Parted<'a> {
    /// `planned` are the routines' steps of `earlier`.
    pub fn of(message: &str, earlier: Option<&Plan>, planned: Vec<Step>, situation: &'a Situation) -> Self {
        let has_routines = !planned.is_empty() || !situation.routines.is_empty();
        let mut agenda = Agenda::new(planned, earlier, situation);
        let (rest, orders) =
            if agenda.amend(message) { Default::default() } else { orders::split(message, has_routines) };
        Self { rest, orders, agenda }
    }
}

impl Master<'_> {
    /// Completes the plan that was made for the rest of a message.
    pub(crate) async fn with_routines(&self, mut plan: Plan, parted: Parted<'_>) -> Result<Plan, PortError> {
        let Parted { orders, mut agenda, .. } = parted;
        if plan.fetches().next().is_some() {
            plan.deferred.extend(orders.into_iter().map(|order| order.text));
            plan.dropped.extend(agenda.titles());
            return Ok(plan);
        } else if orders.is_empty() && agenda.is_untouched() {
            return Ok(plan);
        }
        plan.unmet.retain(|line| orders.is_empty() || !line.starts_with(REFUSED));
        // Each of these is sent in place of the whole message.
        let phrases = plan.read_as.iter_mut().flat_map(|reading| &mut reading.phrases);
        for other in phrases.flat_map(|phrase| &mut phrase.alternatives).chain(&mut plan.offers) {
            other.ask.extend(orders.iter().map(|order| format!("; {}", order.text)));
        }
        for order in &orders {
            if let Err(why) = self.take_order(order, &mut plan, &mut agenda).await? {
                plan.unmet.push(format!("{REFUSED} “{}”. {why}", order.text));
            }
        }
        let shown = preview(&plan, &agenda.situation.dashboard, self.inspector.sources()).dashboard;
        let can_mail = agenda.situation.sender.can_mail;
        let (steps, dropped) = agenda.steps(&shown, self.inspector.datasets(), &mut plan.unmet);
        plan.dropped.extend(dropped);
        if plan.rationale.is_empty() {
            plan.rationale = "Nothing is sent or changed until you approve this.".to_owned();
        }
        let mut plan = with_steps(plan, steps);
        plan.assumptions.retain(|line| line != NO_MAIL);
        let lacks_mail = !can_mail && plan.recipients().iter().any(|recipient| recipient.contains('@'));
        plan.assumptions.extend(lacks_mail.then(|| NO_MAIL.to_owned()));
        Ok(plan)
    }
}
