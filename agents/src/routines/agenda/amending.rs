//! Words that change part of a routine: "make it Tuesday", "at 9 instead", "also send it to bo@example.com".

use chalkline_spec::{Channel, Routine, RoutineStep, Timing, Trigger};

use super::Agenda;
use crate::planning::fetching::dropped_step;
use crate::routines::condition::Amount;
use crate::routines::orders::{OF_ALERTS, OF_DELIVERIES, SENDING};
use crate::routines::terms::{Terms, is_in};
use crate::routines::{REFUSED, Sender};

const CHANGING: &str = "instead also too well add change move reschedule make set rather switch use";
const IDLE: &str = "no actually sorry that should be threshold limit";
const CYCLES: &str = "daily weekly monthly quarterly hourly day week month quarter hour weekday";

struct Amendment {
    words: Vec<String>,
    terms: Terms,
    amount: Option<Amount>,
    /// The number that it has now, in "change the 80k alert to 90k".
    was: Option<Amount>,
}

pub fn could_amend(message: &str) -> bool {
    Amendment::read(message).is_some()
}

impl Amendment {
    /// There is none if any word says something else, or if the words are a whole order.
    fn read(message: &str) -> Option<Self> {
        let (words, mut terms) = (Timing::words(message), Terms::read(message).ok()?);
        terms.left.retain(|word| ![CHANGING, IDLE, OF_ALERTS, OF_DELIVERIES].iter().any(|list| is_in(list, word)));
        let was = Amount::starting(&terms.left).filter(|(_, length)| *length < terms.left.len());
        terms.left.drain(..was.map_or(0, |(_, length)| length));
        let was = was.map(|(amount, _)| amount);
        let amount = Amount::starting(&terms.left).filter(|(_, length)| *length == terms.left.len()).map(|(it, _)| it);
        let amendment = Self { words, terms, amount, was };
        let Terms { timing, zone, attachment, last, left, .. } = &amendment.terms;
        let is_whole = amendment.names_someone() && timing.says_how_often() && !amendment.says("instead");
        let says_something =
            *timing != Timing::default() || zone.is_some() || attachment.is_some() || amendment.names_someone();
        (last.is_none() && !is_whole && (left.is_empty() && says_something || amount.is_some())).then_some(amendment)
    }

    fn says(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_in(list, word))
    }

    fn names_someone(&self) -> bool {
        !self.terms.addresses.is_empty() || self.terms.webhook.is_some() && self.says(SENDING)
    }

    fn names_a_routine(&self) -> bool {
        self.names_someone() || self.says(OF_ALERTS) || self.says(OF_DELIVERIES)
    }

    /// Whether it could as well be about a chart: "make it monthly", "make it 5".
    fn is_ambiguous(&self) -> bool {
        let is_of_a_cycle = self.says(CYCLES) && !self.terms.timing.says_what_time();
        !self.names_a_routine()
            && (is_of_a_cycle || self.amount.is_some_and(|it| !it.is_percentage) && !self.says("threshold limit"))
    }

    fn fits(&self, routine: &Routine) -> bool {
        let is_of_time =
            self.terms.timing != Timing::default() || self.terms.zone.is_some() || self.terms.attachment.is_some();
        match routine {
            Routine::Delivery(_) => self.amount.is_none() && !self.says(OF_ALERTS),
            Routine::Alert(alert) => match alert.trigger {
                Trigger::Threshold { value, .. } | Trigger::Change { by: value, .. } => {
                    !is_of_time && self.was.is_none_or(|was| was.value == value)
                }
                Trigger::Stale { .. } => !is_of_time && self.amount.is_none(),
            },
            Routine::Follow { .. } => is_of_time && !self.names_a_routine(),
        }
    }

    fn channel(&self, earlier: Option<&Channel>, sender: &Sender) -> Option<Channel> {
        match (earlier, self.terms.channel(sender).filter(|_| self.names_someone())) {
            (Some(Channel::Email { to }), Some(Channel::Email { to: more }))
                if self.says("also too well add cc and") =>
            {
                Some(Channel::Email { to: crate::drafts::joined(to.clone(), more) })
            }
            (Some(Channel::Email { to }), Some(Channel::Email { to: named }))
                if let Some(at) = self.words.iter().position(|word| word == "of") =>
            {
                let kept = crate::drafts::joined(to.clone(), named)
                    .into_iter()
                    .filter(|it| !self.words[at..].contains(&it.to_lowercase()));
                Some(Channel::Email { to: kept.collect() })
            }
            (_, named) => named.or(earlier.cloned()),
        }
    }

    fn apply(&self, mut routine: Routine, is_on_a_percentage: bool, sender: &Sender) -> Result<Routine, String> {
        match &mut routine {
            Routine::Follow { feed, .. } => feed.schedule = Some(self.terms.schedule(feed.schedule.as_ref(), sender)?),
            Routine::Delivery(delivery) => {
                delivery.schedule = self.terms.schedule(Some(&delivery.schedule), sender)?;
                delivery.channel = self.channel(Some(&delivery.channel), sender).unwrap_or(delivery.channel.clone());
                delivery.attachment =
                    self.terms.attachment.or(delivery.attachment).filter(|_| delivery.channel.url().is_none());
            }
            Routine::Alert(alert) => {
                alert.channel = self.channel(alert.channel.as_ref(), sender);
                match (&mut alert.trigger, self.amount) {
                    (Trigger::Threshold { value, .. }, Some(it)) if it.is_percentage == is_on_a_percentage => {
                        *value = it.value
                    }
                    (Trigger::Change { by, .. }, Some(it)) if it.is_percentage => *by = it.value,
                    (_, Some(_)) => {
                        return Err("The number is not in the alert's own terms. Say the whole alert again.".to_owned());
                    }
                    (_, None) => {}
                }
            }
        }
        Ok(routine)
    }
}

impl Agenda<'_> {
    /// Says whether the message was such a change, and so is dealt with.
    pub fn amend(&mut self, message: &str) -> bool {
        if let Some(place) = dropped_step(message).and_then(|number| number.checked_sub(self.others? + 1)) {
            return self.items.extract_if(.., |(own, _)| *own == Some(place)).count() > 0;
        }
        let Some(amendment) = Amendment::read(message) else { return false };
        let planned = self.items.iter().enumerate().filter_map(|(at, (_, item))| match item {
            RoutineStep::Start(routine) => amendment.fits(routine).then_some((at, routine)),
            RoutineStep::End(_) => None,
        });
        // The last, and "send it to Bo too" is about a delivery if there is one.
        let planned = planned.max_by_key(|(_, routine)| matches!(routine, Routine::Delivery(_)));
        let mut running: Vec<_> =
            self.situation.routines.iter().filter(|(_, routine)| amendment.fits(routine)).collect();
        if running.iter().any(|(_, routine)| matches!(routine, Routine::Delivery(_))) {
            running.retain(|(_, routine)| matches!(routine, Routine::Delivery(_)));
        }
        let is_of_a_day =
            amendment.terms.timing != Timing::default() && !amendment.is_ambiguous() && self.others.is_none();
        let outcome = match (planned, &running[..]) {
            (Some(_), _) if amendment.is_ambiguous() && self.others != Some(0) => return false,
            (Some((at, routine)), _) => self.amended(&amendment, routine).map(|new| self.items[at].1 = new),
            (None, _) if !(amendment.names_a_routine() || is_of_a_day) || !amendment.says(CHANGING) => return false,
            (None, []) => return false,
            (None, [(id, routine)]) => {
                let new = self.amended(&amendment, routine);
                new.and_then(|new| self.add(new)).and_then(|()| self.add(RoutineStep::End(id.clone())))
            }
            (None, _) => Err("More than one could be meant. Change it under Schedule.".to_owned()),
        };
        self.refusals.extend(outcome.err().map(|why| format!("{REFUSED} “{message}”. {why}")));
        true
    }

    fn amended(&self, amendment: &Amendment, routine: &Routine) -> Result<RoutineStep, String> {
        let watched = if let Routine::Alert(alert) = routine { alert.trigger.widget() } else { None };
        let built = watched.and_then(|id| self.situation.dashboard.widget(id));
        let is_on_a_percentage =
            built.map_or_else(|| self.before.iter().any(|step| step.title.contains('%')), |it| it.is_percentage());
        amendment.apply(routine.clone(), is_on_a_percentage, &self.situation.sender).map(RoutineStep::Start)
    }
}
