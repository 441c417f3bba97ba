//! Measures the reviewers: each fault is injected into a good dashboard on each generated dataset.
//! `cargo test --test server catch_rate -- --nocapture` prints the figures in docs/reviewers.md.

mod faults;
mod hidden;
mod tables;
mod world;

use std::sync::Arc;

use chalkline_agents::{BuiltInPlanner, Inspector, Master, Situation, dry_run};
use chalkline_spec::{Dashboard, Layout, Model, Outcome, Plan, ROUND_LIMIT, Review, Step, Widget};

use self::faults::{Injection, Trial, trials};
use self::world::{THEMES, Theme, World};

/// How many of how many.
#[derive(Debug, Default)]
struct Rate(usize, usize);

impl Rate {
    fn count(&mut self, is_hit: bool) {
        (self.0, self.1) = (self.0 + usize::from(is_hit), self.1 + 1);
    }

    fn share(&self) -> f64 {
        self.0 as f64 / self.1 as f64
    }
}

#[derive(Debug, Default)]
struct Tally {
    caught: Rate,
    mended: Rate,
    false_alarms: Rate,
}

impl Tally {
    fn count_alarms<'a>(&mut self, good: impl Iterator<Item = &'a Widget>, review: &Review) {
        for widget in good {
            let alarm = review.failures().find(|finding| finding.widget.as_ref() == Some(&widget.id));
            if let Some(finding) = alarm {
                println!("false alarm: {}", finding.message);
            }
            self.false_alarms.count(alarm.is_some());
        }
    }
}

/// Plans a request on clean data, and holds the result up for false alarms.
async fn good(theme: &Theme, request: &str, tally: &mut Tally) -> (Plan, Dashboard) {
    let world = Arc::new(World::of(theme, &theme.dealings()).await);
    let inspector = Inspector::open(&Model::default(), world.clone(), world.clone()).await;
    let master = Master { planner: &BuiltInPlanner, inspector: &inspector };
    let situation = Situation { today: "2025-01-01".parse().unwrap(), ..Situation::default() };
    let plan = master.plan(request, &situation).await.unwrap();
    assert_eq!(plan.unmet, [""; 0]);
    let dashboard = dry_run(&Dashboard::default(), plan.steps.iter().flat_map(Step::operations)).unwrap();
    master.audit(&dashboard, &Default::default(), false, &*world).await.unwrap();
    tally.count_alarms(dashboard.widgets.iter(), &world.reviews.lock().unwrap()[0]);
    (plan, dashboard)
}

async fn attempt(theme: &Theme, trial: &Trial, plan: &Plan, good: &Dashboard, tally: &mut Tally) {
    let (mut rows, mut spoiled) = (theme.dealings(), good.clone());
    if let Injection::Data(spoil) = trial.injection {
        spoil(&mut rows);
    }
    let mut world = World::of(theme, &rows).await;
    match trial.injection {
        Injection::Edit(place, spoil) => spoil(&mut spoiled.widgets[place], theme),
        Injection::Rework(spoil) => spoil(&mut spoiled, theme),
        Injection::Engine(fault) => world.in_engine = fault,
        Injection::Shared(fault) => world.in_both = fault,
        Injection::DroppedFilters => world.drops_filters = true,
        Injection::Mishap(spoil) => {
            spoil(&mut spoiled);
            world.mishap = Some(spoil).into();
        }
        Injection::Data(_) => {}
    }
    let world = Arc::new(world);
    let inspector = Inspector::open(&spoiled.model, world.clone(), world.clone()).await;
    let master = Master { planner: &BuiltInPlanner, inspector: &inspector };
    let mut ending = if let Injection::Mishap(_) = trial.injection {
        master.execute(plan, &*world, &*world).await
    } else {
        world.dashboard.lock().unwrap().clone_from(&spoiled);
        master.audit(&spoiled, &Default::default(), true, &*world).await.unwrap()
    };
    let rounds = || world.reviews.lock().unwrap().len() as u32;
    while let Some(amendment) = ending.amendment.take().filter(|_| rounds() < ROUND_LIMIT) {
        ending = master.execute(&amendment, &*world, &*world).await;
    }

    let first = world.reviews.lock().unwrap()[0].clone();
    let is_caught = first.failures().filter_map(|finding| finding.fault.as_ref()).any(trial.is_it);
    tally.caught.count(is_caught);
    let untouched = || spoiled.widgets.iter().filter(|widget| good.widgets.contains(widget));
    if spoiled != *good {
        tally.count_alarms(untouched(), &first);
    }
    let mended = world.dashboard.lock().unwrap().clone();
    let is_blamed = |widget: &Widget| first.failures().any(|finding| finding.widget.as_ref() == Some(&widget.id));
    let only_made_room = |old: &Widget| {
        let new = mended.widget(&old.id);
        new.is_some_and(|new| Widget { layout: Layout { y: old.layout.y, ..new.layout }, ..new.clone() } == *old)
    };
    let is_mended = is_caught
        && ending.report.outcome == Outcome::Done
        && rounds() <= ROUND_LIMIT
        && untouched().all(|widget| only_made_room(widget) || (spoiled == *good && is_blamed(widget)));
    if trial.is_repairable {
        tally.mended.count(is_mended);
    }
    if !is_caught || (trial.is_repairable && !is_mended) {
        println!("{} (seed {}): caught {is_caught}, left {:?}", trial.name, theme.seed, ending.report.unresolved);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_reviewers_catch_and_mend_injected_faults_with_few_false_alarms() {
    let mut tally = Tally::default();
    for theme in &THEMES {
        let Theme { amount, group, place, level, .. } = theme;
        good(theme, "make me a dashboard", &mut tally).await;
        let request = format!(
            "total {amount}; {amount} by month; {amount} by {group}; a table of average {level} by owner; add a {place} filter"
        );
        let (plan, dashboard) = good(theme, &request, &mut tally).await;
        for trial in trials() {
            attempt(theme, &trial, &plan, &dashboard, &mut tally).await;
        }
    }
    println!("{tally:?}");
    assert!(tally.caught.share() >= 0.95 && tally.mended.share() >= 0.9, "{tally:?}");
    assert!(tally.false_alarms.share() <= 0.02, "{tally:?}");
}
