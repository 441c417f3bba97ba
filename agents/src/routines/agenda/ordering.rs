//! Turns one order into a step.

use chalkline_spec::api::FileFormat;
use chalkline_spec::wording::listed;
use chalkline_spec::{
    Alert, Channel, Column, Dashboard, Dataset, Delivery, Feed, Grain, Plan, Routine, RoutineStep, Timing, Trigger,
};

use super::Agenda;
use crate::routines::condition::Condition;
use crate::routines::observe;
use crate::routines::orders::{ENDING, FRESH, Kind, OF_ALERTS, OF_DELIVERIES, Order, condition_start};
use crate::routines::terms::{Terms, is_address, is_in, is_url, take_run};
use crate::{Inspector, Master, PortError, preview};

/// Why an order is not followed, and the remedy.
type Refusal = String;

impl Master<'_> {
    pub(in crate::routines) async fn take_order(
        &self,
        Order { kind, text }: &Order,
        plan: &mut Plan,
        agenda: &mut Agenda<'_>,
    ) -> Result<Result<(), Refusal>, PortError> {
        let shown = preview(plan, &agenda.situation.dashboard, self.inspector.sources()).dashboard;
        let inspector = self.inspector.under(&shown.model).await;
        Ok(match kind {
            Kind::Deliver => agenda.deliver(text, &shown, &inspector),
            Kind::Refresh => agenda.refresh(text, inspector.sources()),
            Kind::End => agenda.end(text, &shown, inspector.datasets()),
            Kind::Alert => {
                let mut tried = plan.clone();
                let added = self
                    .alert(text, &mut tried, agenda)
                    .await?
                    .and_then(|alert| agenda.add(RoutineStep::Start(Routine::Alert(alert))));
                added.map(|()| *plan = tried)
            }
        })
    }

    async fn alert(
        &self,
        text: &str,
        plan: &mut Plan,
        agenda: &Agenda<'_>,
    ) -> Result<Result<Alert, Refusal>, PortError> {
        let (situation, mut words) = (agenda.situation, Timing::words(text));
        words.retain(|word| !is_address(word) && !is_url(word));
        let mut condition = words.split_off(condition_start(&words).unwrap_or_default());
        while condition.pop_if(|word| is_in("at to by via on email slack teams please thanks and", word)).is_some() {}
        let places = text.split_whitespace().filter(|word| word.contains('@') || word.contains("://"));
        let addressing = words.iter().map(String::as_str).chain(places).collect::<Vec<_>>().join(" ");
        let (terms, condition) =
            match Terms::read(&addressing).and_then(|terms| Ok((terms, Condition::read(&condition)?))) {
                Ok(both) => both,
                Err(why) => return Ok(Err(why)),
            };
        if terms.timing != Timing::default() {
            return Ok(Err(
                "An alert fires when something happens, and has no schedule. Ask for the delivery by itself."
                    .to_owned(),
            ));
        }
        let is_for_the_sender = terms.addresses.is_empty();
        let channel = Terms { is_for_the_sender, ..terms }.channel(&situation.sender);
        let trigger = match condition {
            Condition::Stale { words, hours } => {
                let dataset = agenda.dataset_named(&mut words.clone(), self.inspector.sources());
                return Ok(dataset.map(|it| Alert {
                    trigger: Trigger::Stale { dataset: it.id.clone(), hours },
                    channel,
                    viewpoint: Default::default(),
                }));
            }
            Condition::Threshold { figure, side, amount, or_equal } => {
                let found = self.figure(&figure, Some(amount.is_percentage), plan, situation).await?;
                found.map(|widget| Trigger::Threshold { widget: widget.id, side, value: amount.value, or_equal })
            }
            Condition::Change { figure, side, by, grain } => self
                .figure(&figure, None, plan, situation)
                .await?
                .map(|widget| Trigger::Change { widget: widget.id, side, by, grain }),
        };
        let viewpoint = chalkline_spec::api::Viewpoint { plan: None, ..situation.sender.viewpoint.clone() };
        let mut alert = match trigger {
            Ok(trigger) => Alert { trigger, channel, viewpoint },
            Err(why) => return Ok(Err(why)),
        };
        let shown = preview(plan, &situation.dashboard, self.inspector.sources()).dashboard;
        let inspector = self.inspector.under(&shown.model).await;
        let mut seen = observe(&alert, &shown, &inspector).await;
        if let (Err(_), Trigger::Change { grain: grain @ None, .. }) = (&seen, &mut alert.trigger) {
            // The card shows no change of its own.
            *grain = Some(Grain::Month);
            seen = observe(&alert, &shown, &inspector).await;
        }
        Ok(seen.map(|seen| {
            let at_once = if seen.is_raised { " So the alert fires at once." } else { "" };
            plan.assumptions.push(format!("At present: {}{at_once}", seen.sentence));
            alert
        }))
    }
}

/// Whether the words name one of its values. A number is likelier to be a time.
fn holds(column: &Column, words: &[String]) -> bool {
    let is_named = |text: &str| take_run(&mut words.to_vec(), &Timing::words(text));
    column
        .profile
        .common
        .iter()
        .map(|it| it.value.to_string())
        .any(|it| it.contains(char::is_alphabetic) && is_named(&it))
}

impl Agenda<'_> {
    fn deliver(&mut self, text: &str, shown: &Dashboard, inspector: &Inspector) -> Result<(), Refusal> {
        let (mut terms, sender) = (Terms::read(text)?, &self.situation.sender);
        let channel = terms
            .channel(sender)
            .ok_or("It gives no address. Say “to name@example.com”, or give the URL of a webhook.")?;
        let (viewpoint, schedule) =
            (terms.viewpoint(sender, shown, inspector.catalog())?, terms.schedule(None, sender)?);
        take_run(
            &mut terms.left,
            &Timing::words(&shown.title).into_iter().filter(|word| word != "dashboard").collect::<Vec<_>>(),
        );
        let columns = || inspector.datasets().iter().flat_map(|dataset| &dataset.columns);
        let unfiltered = columns().find(|column| holds(column, &terms.left));
        // Any word can be the verb, unless it says what to send.
        let first = Timing::words(text).into_iter().find(|word| !is_in("please can could you i", word));
        terms
            .left
            .retain(|word| Some(word) != first.as_ref() || columns().any(|it| it.name.to_lowercase().contains(word)));
        if shown.widgets.is_empty() {
            return Err("There is nothing to send yet. Say what to build first.".to_owned());
        } else if let Some(column) = unfiltered {
            // A chart would go on showing its other values, were this one picked in it.
            return Err(format!("Only a filter can narrow what is sent. Say “add a filter on {}” first.", column.name));
        } else if !terms.left.is_empty() {
            return Err(format!(
                "“{}” is no time, address or value of a filter. Pick what should be sent on the dashboard, and say “send this”.",
                terms.left.join(" ")
            ));
        }
        let attachment = match (&channel, terms.attachment) {
            (Channel::Email { .. }, asked) => Some(asked.unwrap_or(FileFormat::Pdf)),
            (Channel::Slack { .. } | Channel::Teams { .. }, None) => None,
            (Channel::Slack { .. } | Channel::Teams { .. }, Some(_)) => {
                return Err("A webhook takes no file. Email that.".to_owned());
            }
        };
        self.add(RoutineStep::Start(Routine::Delivery(Delivery { schedule, channel, viewpoint, attachment })))
    }

    /// The one whose name is taken out of `words`, or else the only one, or else the only one that is followed.
    fn dataset_named<'d>(&self, words: &mut Vec<String>, sources: &'d [Dataset]) -> Result<&'d Dataset, Refusal> {
        let is_followed = |source: &&Dataset| self.feed_of(source).is_some();
        let only = |all: Vec<&'d Dataset>| all.first().copied().filter(|_| all.len() == 1);
        let named = sources.iter().find(|source| take_run(words, &Timing::words(&source.name)));
        let found = named.or(only(sources.iter().collect())).or(only(sources.iter().filter(is_followed).collect()));
        found.ok_or_else(|| {
            format!("It does not say which data. Name {}.", listed(sources.iter().map(|it| &it.name), "or"))
        })
    }

    fn feed_of(&self, source: &Dataset) -> Option<Feed> {
        self.situation.routines.iter().find_map(|(_, routine)| match routine {
            Routine::Follow { dataset, feed } => (*dataset == source.id).then(|| feed.clone()),
            Routine::Delivery(_) | Routine::Alert(_) => None,
        })
    }

    fn refresh(&mut self, text: &str, sources: &[Dataset]) -> Result<(), Refusal> {
        let mut terms = Terms::read(text)?;
        let source = self.dataset_named(&mut terms.left, sources)?;
        let uploaded = || {
            format!(
                "“{}” was added as a copy. In the Data view, press Keep current and say where its file is.",
                source.name
            )
        };
        let feed = self.feed_of(source).or(source.live.then(Feed::default)).ok_or_else(uploaded)?;
        if terms.timing == Timing::default() {
            return self.add(RoutineStep::Start(Routine::Follow { dataset: source.id.clone(), feed }));
        } else if let Some(word) = terms
            .left
            .iter()
            .find(|word| !is_in("refresh reload keep up data dataset table source", word) && !is_in(FRESH, word))
        {
            return Err(format!("“{word}” is no time or dataset. {}", Timing::EXAMPLES));
        }
        let feed = Feed { schedule: Some(terms.schedule(None, &self.situation.sender)?), ..feed };
        self.add(RoutineStep::Start(Routine::Follow { dataset: source.id.clone(), feed }))
    }

    /// Those that the words fit, be they planned or running.
    fn end(&mut self, text: &str, shown: &Dashboard, datasets: &[Dataset]) -> Result<(), Refusal> {
        let mut words = Timing::words(text);
        let says = |list: &str| words.iter().any(|word| is_in(list, word));
        let (is_of_alerts, means_all) = (says(OF_ALERTS), says("all alerts deliveries emails notifications"));
        let idle = "please all off this it me my to about for from now if when any more dashboard weekly daily monthly";
        words.retain(|word| {
            !Timing::is_filler(word) && ![ENDING, OF_ALERTS, OF_DELIVERIES, idle].iter().any(|list| is_in(list, word))
        });
        let fits = |routine: &Routine| {
            let told = routine.describe(shown, datasets).to_lowercase();
            let is_that_kind =
                matches!((routine, is_of_alerts), (Routine::Alert(_), true) | (Routine::Delivery(_), false));
            is_that_kind && words.iter().all(|word| told.contains(word.trim_end_matches('s')))
        };
        // Those who are not named go on getting it.
        let for_the_rest = |routine: &Routine| {
            let mut rest = routine.clone();
            let Some(Channel::Email { to }) = rest.channel_mut() else { return None };
            let is_named = |address: &mut String| {
                words.iter().any(|word| {
                    word.eq_ignore_ascii_case(address) || address.to_lowercase().starts_with(&format!("{word}@"))
                })
            };
            let named = to.extract_if(.., is_named).count();
            (named > 0 && !to.is_empty()).then_some(RoutineStep::Start(rest))
        };
        let mut planned = 0;
        self.items.retain_mut(|(_, item)| match item {
            RoutineStep::Start(routine) if fits(routine) => {
                planned += 1;
                for_the_rest(routine).map(|rest| *item = rest).is_some()
            }
            RoutineStep::Start(_) | RoutineStep::End(_) => true,
        });
        let running: Vec<_> = self.situation.routines.iter().filter(|(_, routine)| fits(routine)).collect();
        match running.len() {
            _ if planned > 0 && !means_all => Ok(()),
            0 if planned == 0 => {
                Err("None that is set up fits those words. They are listed under Schedule.".to_owned())
            }
            2.. if !means_all => {
                Err("More than one fits. Name its address, its day or its figure, or say “all”.".to_owned())
            }
            _ => {
                let steps = running
                    .into_iter()
                    .flat_map(|(id, routine)| for_the_rest(routine).into_iter().chain([RoutineStep::End(id.clone())]));
                steps.into_iter().try_for_each(|step| self.add(step))
            }
        }
    }
}
