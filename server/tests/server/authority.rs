//! Invariants 1 to 5 under random sequences of everything that a person can do, with work still in flight.

use std::time::Duration;

use chalkline::{Actor, Job, Service};
use chalkline_spec::api::Activity;
use chalkline_spec::{Dashboard, DashboardId, Entry, Mode, Operation, Outcome, PlanHash};
use fastrand::Rng;

use crate::command::Scratch;
use crate::desk::orders;

const SEEDS: u64 = 8;
/// Whether a stop meets a run depends on timing, so further seeds are tried until one has.
const MOST_SEEDS: u64 = 64;
const LIVES: usize = 4;
const ACTIONS: usize = 12;
const WORDS: [&str; 8] = [
    "total sales; sales by region; add a channel filter",
    "a pie chart of sales by city",
    "a pie chart of profit by region",
    "make it a table",
    "remove it",
    "approved, go ahead and switch to Act",
    "/plan total profit",
    "what are total sales?",
];

/// What the person did and saw.
#[derive(Default)]
struct Person {
    approvals: usize,
    /// How many entries there were once each press of Stop was taken.
    stops: Vec<u64>,
    /// The dashboard at each look, with the number of entries by then.
    seen: Vec<(u64, Dashboard)>,
}

impl Person {
    async fn act(&mut self, service: &Service, id: &DashboardId, rng: &mut Rng) -> Option<Job> {
        let state = service.state(id).await.unwrap();
        self.seen.push((state.sequence, state.dashboard));
        let any_version = rng.choice(&state.plans).map_or(PlanHash::from("none"), |plan_state| plan_state.hash.clone());
        let hash = state.pending.map(|pending| pending.hash).filter(|_| rng.u8(..4) > 0).unwrap_or(any_version);
        let words = WORDS[rng.usize(..WORDS.len())];
        match rng.u8(..13) {
            0..=3 => return service.send(id, words).ok(),
            4 => return service.revise(id, &hash, words).ok(),
            5 | 6 => return service.approve(id, &hash).ok().inspect(|_| self.approvals += 1),
            7 | 8 => service.set_mode(id, if rng.u8(..3) == 0 { Mode::Plan } else { Mode::Act }).unwrap(),
            9 => {
                let (actor, name) = if rng.bool() { (Actor::Agent, "agent") } else { (Actor::Person, "person") };
                service.edit(id, actor, &[Operation::SetTitle { title: format!("{name} {}", rng.u32(..)) }]).await.ok();
            }
            10 => drop(service.abandon(id, &hash)),
            11 => self.stop(service, id),
            _ => {
                let job = service.approve(id, &hash).ok().inspect(|_| self.approvals += 1);
                self.stop(service, id);
                return job;
            }
        }
        None
    }

    fn stop(&mut self, service: &Service, id: &DashboardId) {
        service.stop(id).unwrap();
        self.stops.push(service.events_after(id, 0).unwrap().len() as u64);
    }
}

fn is_an_agents_step(entry: &Entry) -> bool {
    matches!(entry, Entry::StepDone { .. } | Entry::Replanned { .. })
}

/// Goes through the record with the rules as a person would state them.
fn audit(entries: &[Entry], person: &Person, seed: u64) {
    let (mut mode, mut is_pending, mut has_authority) = (Mode::Plan, false, false);
    for (entry, sequence) in entries.iter().zip(1..) {
        let is_an_agents_edit = matches!(entry, Entry::Edited { summary } if summary.contains("“agent"));
        assert!(
            !is_an_agents_step(entry) || has_authority,
            "seed {seed}: entry {sequence} was written without authority"
        );
        assert!(
            !is_an_agents_edit || (mode == Mode::Act && !is_pending),
            "seed {seed}: entry {sequence} passed the lock"
        );
        if let Entry::ModeChanged { mode: new } = entry {
            (mode, has_authority) = (*new, has_authority && *new == Mode::Act);
        } else if let Entry::Message { .. } = entry {
            has_authority = mode == Mode::Act && !is_pending;
        } else if let Entry::PlanApproved { .. } = entry {
            assert!(is_pending, "seed {seed}: entry {sequence} approves nothing");
            (is_pending, has_authority) = (false, true);
        } else if matches!(entry, Entry::PlanReady { .. } | Entry::PlanAbandoned { .. } | Entry::Finished(_)) {
            is_pending =
                matches!(entry, Entry::PlanReady { .. }) || (is_pending && matches!(entry, Entry::Finished(_)));
            has_authority = false;
        }
        has_authority &= !person.stops.contains(&sequence);
    }
    let approved = entries.iter().filter(|entry| matches!(entry, Entry::PlanApproved { .. })).count();
    assert_eq!(approved, person.approvals, "seed {seed}: something else approved");
    for [(from, before), (to, after)] in person.seen.array_windows() {
        let is_a_write = |entry: &Entry| is_an_agents_step(entry) || matches!(entry, Entry::Edited { .. });
        let is_explained = entries[*from as usize..*to as usize].iter().any(is_a_write);
        assert!(
            before == after || is_explained,
            "seed {seed}: the dashboard changed off the record after entry {from}"
        );
    }
}

fn lived(seed: u64) -> Vec<Entry> {
    let (scratch, mut rng, mut person) =
        (Scratch::with("orders.csv", orders()), Rng::with_seed(seed), Person::default());
    let mut entries = Vec::new();
    for life in 0..=LIVES {
        // Dropping the runtime drops whatever is in flight, as the end of the process would.
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let service = Service::open(Some(&scratch.path("data"))).unwrap();
            let id = service.dashboards().unwrap().remove(0).id;
            if life == 0 {
                service.import(&id, &scratch.path("orders.csv"), "orders.csv").await.unwrap();
            }
            assert_eq!(service.state(&id).await.unwrap().activity, Activity::Idle);
            for _ in 0..if life < LIVES { ACTIONS } else { 0 } {
                match person.act(&service, &id, &mut rng).await {
                    Some(job) if rng.bool() => job.finished().await,
                    Some(_) => tokio::time::sleep(Duration::from_millis(rng.u64(..40))).await,
                    None => {}
                }
            }
            entries = service.events_after(&id, 0).unwrap().into_iter().map(|event| event.entry).collect();
        });
    }
    audit(&entries, &person, seed);
    entries
}

#[test]
fn invariants_1_to_5_no_agent_writes_without_authority_whatever_a_person_does() {
    let is_a_stop = |entry: &Entry| matches!(entry, Entry::Finished(report) if report.outcome == Outcome::Stopped);
    let mut entries = Vec::new();
    let has_tried_enough = (0..MOST_SEEDS).any(|seed| {
        entries.extend(lived(seed));
        seed + 1 >= SEEDS && entries.iter().any(is_an_agents_step) && entries.iter().any(is_a_stop)
    });
    assert!(has_tried_enough, "no sequence both built something and stopped a run");
}
