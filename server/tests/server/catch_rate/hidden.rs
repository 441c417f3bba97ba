//! Measures the semantic model and the Meaning reviewer on tables with a hidden meaning.
//! `cargo test --test server published_rates -- --ignored --nocapture` prints the figures in docs/reviewers.md.

use std::ops::Range;
use std::sync::Arc;

use chalkline_agents::{BuiltInPlanner, Inspector, Master, Situation, dry_run, objections};
use chalkline_spec::{
    Aggregate, Calculation, Dashboard, Dimension, Kind, Layout, Measure, Model, Query, Reviewer, Verdict, Widget,
};
use fastrand::Rng;

use super::Rate;
use super::tables::{CONTROLS, Hidden, TRAPS};
use super::world::World;

#[derive(Debug, Default)]
struct Rates {
    /// Tables whose plain sum, made by hand, the Meaning reviewer failed or marked, or whose totals the reader left out.
    flagged: Rate,
    /// Tables for which the planner, asked for the bare column, gave the true figure.
    right: Rate,
}

async fn attempt(hidden: &Hidden, rates: &mut Rates) {
    let world = Arc::new(World::of_one(&hidden.csv).await);
    let inspector = Inspector::open(&Model::default(), world.clone(), world.clone()).await;
    let master = Master { planner: &BuiltInPlanner, inspector: &inspector };
    let sum = Measure::new("Sum", Calculation::of(Aggregate::Sum, &hidden.amount), Default::default());
    let widget = Widget {
        id: "w1".into(),
        title: "By hand".into(),
        kind: Kind::Table,
        query: Query::new("t-1".into(), hidden.by.iter().map(Dimension::of).collect(), vec![sum]),
        comparison: None,
        style: Default::default(),
        layout: Layout { x: 0, y: 0, w: 12, h: 5 },
    };
    master
        .audit(&Dashboard { widgets: vec![widget], ..Dashboard::default() }, &Default::default(), false, &*world)
        .await
        .unwrap();
    let findings = world.reviews.lock().unwrap().remove(0).findings;
    let is_about_duplicates = |fault| fault == Some(chalkline_spec::Fault::RepeatedRows);
    let mut doubts = findings
        .into_iter()
        .filter(|finding| finding.reviewer == Reviewer::Meaning && finding.verdict != Verdict::Pass);
    let has_lost_rows = inspector.datasets()[0].rows + 1 < hidden.csv.lines().count() as u64;
    rates.flagged.count(has_lost_rows || doubts.any(|finding| !is_about_duplicates(finding.fault)));

    let Some(truth) = hidden.truth.filter(|_| hidden.by.is_none()) else { return };
    let plan = master.plan(&hidden.amount, &Situation::default()).await.unwrap();
    let planned = dry_run(&Dashboard::default(), plan.operations()).unwrap();
    let figure = match &planned.widgets[..] {
        [widget] => inspector.query(&widget.query).await.unwrap().figure(),
        _ => None,
    };
    rates.right.count(figure.is_some_and(|figure| (figure - truth).abs() <= truth.abs() * 1e-6));
}

/// Of the traps, then of the controls.
async fn measure(seeds: Range<u64>) -> [Rates; 2] {
    let mut totals = [Rates::default(), Rates::default()];
    for (kinds, total) in [&TRAPS[..], &CONTROLS[..]].into_iter().zip(&mut totals) {
        for (name, make) in kinds {
            let mut rates = Rates::default();
            for seed in seeds.clone() {
                attempt(&make(&mut Rng::with_seed(seed)), &mut rates).await;
            }
            println!("{name}: {rates:?}");
            for (sum, part) in [(&mut total.flagged, rates.flagged), (&mut total.right, rates.right)] {
                (sum.0, sum.1) = (sum.0 + part.0, sum.1 + part.1);
            }
        }
    }
    println!("{totals:?}");
    totals
}

fn assert_good([traps, controls]: [Rates; 2]) {
    assert!(traps.flagged.share() >= 0.9 && traps.right.share() >= 0.9, "{traps:?}");
    // A tenth of the controls are steady flows, which no values can tell from levels.
    assert!(controls.flagged.share() <= 0.12 && controls.right.share() >= 0.85, "{controls:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn hidden_meanings_are_found_with_few_false_alarms() {
    assert_good(measure(0..10).await);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes, and its seeds are kept for the published figures"]
async fn published_rates() {
    assert_good(measure(1000..1050).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_query_that_is_in_no_widget_is_objected_to_as_well() {
    let world = Arc::new(World::of_one(&crate::meaning::tallies()).await);
    let inspector = Inspector::open(&Model::default(), world.clone(), world).await;
    let sum = |column: &str| {
        Query::new(
            "t-1".into(),
            vec![],
            vec![Measure::new("", Calculation::of(Aggregate::Sum, column), Default::default())],
        )
    };
    let said = "Zork is a running total, and adding up its rows gives 9,284 where its last values give 1,300.";
    assert_eq!(objections(&sum("zork"), &inspector).await.unwrap(), [said]);
    assert_eq!(objections(&sum("gain"), &inspector).await.unwrap(), [""; 0]);
}
