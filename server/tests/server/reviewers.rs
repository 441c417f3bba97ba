//! Invariants 6 to 9, and each reviewer catching a fault that the test injects.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use chalkline_agents::{
    Brief, BuiltInPlanner, Conversation, Data, Draft, Ending, Failure, Inspector, Master, Planner, PortError, Repair,
    Situation, Standards, WriteError, Writer, dry_run, finish_check, next_pending,
};
use chalkline_datasets::Engine;
use chalkline_spec::api::ResultsRequest;
use chalkline_spec::{
    Ask, CalculatedColumn, Catalog, Clause, Dashboard, Dataset, Dimension, Entry, Fault, Fold, Kind, Model, Need,
    Operation, Outcome, Query, ROUND_LIMIT, Review, Reviewer, Table, Value, Verdict,
};

use crate::desk::Desk;

const CROWDED_PIE: &str = "a pie chart of sales by city";

fn failures(review: &Review) -> Vec<(Reviewer, Fault)> {
    review.failures().map(|finding| (finding.reviewer, finding.fault.clone().unwrap())).collect()
}

/// The built-in planner with a fault in its drafts or its repairs.
struct Wayward {
    spoil: fn(&mut Draft),
    mend: fn(&mut Dashboard),
}

#[async_trait]
impl Planner for Wayward {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        let mut draft = BuiltInPlanner.draft(brief, inspector).await?;
        (self.spoil)(&mut draft);
        Ok(draft)
    }

    async fn repair(&self, failure: Failure<'_>, _: &Inspector) -> Result<Option<Repair>, PortError> {
        let mut dashboard = failure.built.clone();
        (self.mend)(&mut dashboard);
        Ok(Some(Repair { dashboard, explanation: "Trust me.".into() }))
    }
}

async fn repaired_by(mend: fn(&mut Dashboard)) -> Desk {
    let desk = Desk::new().await.planned_by(Arc::new(Wayward { spoil: |_| {}, mend }));
    desk.act(CROWDED_PIE).await;
    desk
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_6_a_crowded_pie_is_folded_by_itself_and_nothing_else_moves() {
    let desk = Desk::new().await;
    let approved = desk.plan(&format!("total sales; {CROWDED_PIE}")).await.preview;
    desk.approve().await;

    let rounds: Vec<_> = desk.reviews().iter().map(failures).collect();
    assert_eq!(rounds, [vec![(Reviewer::Readability, Fault::Crowded)], vec![]]);
    let mut expected = approved;
    expected.widgets[1].style.folds = vec![Fold { dimension: 0, keep: 7 }];
    assert_eq!((desk.state().dashboard, desk.report().outcome), (expected, Outcome::Done));

    // The seven largest orders are 240 to 300, which leaves 2,760 of 4,650.
    let results = desk.service.results(&desk.id, &ResultsRequest::default()).await.unwrap();
    let other = results.widgets[1].table.as_ref().unwrap().rows.last().unwrap();
    assert_eq!(other[..2], [Value::Other(23), Value::Int(2760)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_6_a_repair_that_changes_the_chart_family_waits_as_an_amendment() {
    let desk = Desk::new().await;
    desk.act("a pie chart of profit by region").await;
    assert_eq!(failures(&desk.reviews()[0]), [(Reviewer::Readability, Fault::NotPartsOfAWhole)]);
    assert_eq!((desk.report().outcome, desk.state().dashboard.widgets[0].kind), (Outcome::Unresolved, Kind::Pie));
    assert!(desk.pending().plan.amendment);

    desk.approve().await;
    assert_eq!((desk.report().outcome, desk.state().dashboard.widgets[0].kind), (Outcome::Done, Kind::Bar));
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_7_a_repair_cannot_pass_by_removing_or_narrowing_the_widget() {
    let mends: [fn(&mut Dashboard); 2] =
        [|dashboard| dashboard.widgets.clear(), |dashboard| dashboard.widgets[0].query.limit = Some(3)];
    for mend in mends {
        let desk = repaired_by(mend).await;
        let state = desk.state();
        assert_eq!((state.dashboard.widgets.len(), state.dashboard.widgets[0].query.limit), (1, None));
        assert_eq!((desk.report().outcome, state.checked.len()), (Outcome::Unresolved, 0));
        assert!(desk.pending().plan.amendment);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_7_the_loop_stops_on_a_repeated_finding() {
    let desk = repaired_by(|dashboard| dashboard.widgets[0].layout.h += 1).await;
    assert_eq!((desk.reviews().len(), desk.report().outcome), (2, Outcome::Unresolved));
    assert!(desk.report().unresolved[0].contains("30 slices"));
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_7_the_loop_stops_at_its_limit_with_every_check_run_each_round() {
    let desk = repaired_by(|dashboard| {
        let folds = &mut dashboard.widgets[0].style.folds;
        *folds = vec![Fold { dimension: 0, keep: folds.first().map_or(25, |fold| fold.keep - 1) }];
    })
    .await;
    assert_eq!((desk.reviews().len() as u32, desk.report().outcome), (ROUND_LIMIT, Outcome::Unresolved));
    for review in desk.reviews() {
        let reviewers: Vec<_> = review.findings.iter().map(|finding| finding.reviewer).collect();
        assert_eq!(reviewers, Reviewer::ALL);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_8_filters_with_nothing_selected_pass_and_show_every_row() {
    let desk = Desk::new().await;
    desk.act("make me a sales dashboard").await;
    assert!(desk.state().dashboard.filters.len() >= 2);
    let [review] = &desk.reviews()[..] else { panic!("{:?}", desk.reviews()) };
    assert!(review.findings.iter().all(|finding| finding.verdict == Verdict::Pass), "{review:?}");
    assert_eq!(desk.service.results(&desk.id, &ResultsRequest::default()).await.unwrap().rows[0].selected, 30);
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_9_the_gate_lists_whatever_a_planner_invents_or_forgets() {
    type Spoil = fn(&mut Draft);
    let spoils: [(Spoil, &str); 3] = [
        (|draft| draft.dashboard.widgets[0].query.dimensions = vec![Dimension::of("Territory")], "Territory"),
        (
            |draft| {
                draft.dashboard.widgets[0].query.filters =
                    vec![Clause::one_of(Dimension::of("Region"), vec!["East".into()]).into()]
            },
            "“East”",
        ),
        (
            |draft| {
                draft.dashboard.widgets.clear();
                draft.asks =
                    vec![Ask { words: "a channel filter".into(), need: Need::Filter { column: "Channel".into() } }];
            },
            "a channel filter",
        ),
    ];
    for (spoil, named) in spoils {
        let desk = Desk::new().await.planned_by(Arc::new(Wayward { spoil, mend: |_| {} }));
        desk.act("sales by region").await;
        assert_eq!((desk.report().outcome, desk.state().dashboard), (Outcome::Declined, Dashboard::default()));
        assert!(desk.report().unmet[0].contains(named), "{:?}", desk.report().unmet);
    }
}

/// The real engine and an in-memory dashboard, with one fault between them and the agents.
struct Rig {
    engine: Engine,
    sources: Vec<Dataset>,
    fault: Injected,
    dashboard: Mutex<Dashboard>,
    reviews: Mutex<Vec<Review>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Injected {
    ACentTooMuch,
    /// But not in a slice.
    ACentTooMuchInAll,
    IgnoresFilters,
    EvaluatorDown,
    LosesTheFirstStep,
}

#[async_trait]
impl Data for Rig {
    fn today(&self) -> chrono::NaiveDate {
        chrono::NaiveDate::MAX
    }

    fn sources(&self) -> &[Dataset] {
        &self.sources
    }

    async fn catalog(&self, model: &Model) -> Arc<Catalog> {
        Arc::new(self.engine.catalog(&self.sources, &[], model).await)
    }

    async fn query(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError> {
        let mut query = query.clone();
        query.filters.retain(|_| self.fault != Injected::IgnoresFilters || query.dimensions.is_empty());
        let mut table = self.engine.query(catalog, &query).await.unwrap();
        let is_wrong = self.fault == Injected::ACentTooMuch
            || (self.fault == Injected::ACentTooMuchInAll && query.slice.is_none());
        if is_wrong && !query.dimensions.is_empty() {
            table.rows[0][1] = Value::Float(table.rows[0][1].as_f64().unwrap() + 0.01);
        }
        Ok(table)
    }

    async fn recalculate(
        &self,
        catalog: &Arc<Catalog>,
        column: &CalculatedColumn,
        scale: f64,
    ) -> Result<Option<String>, PortError> {
        self.engine.recalculate(catalog, column, scale).await.map_err(|error| PortError(error.to_string()))
    }

    async fn recompute(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError> {
        if self.fault == Injected::EvaluatorDown {
            return Err(PortError("Out of memory.".into()));
        }
        Ok(self.engine.recompute(catalog, query).await.unwrap())
    }
}

#[async_trait]
impl Conversation for Rig {
    async fn say(&self, entry: Entry) -> Result<(), PortError> {
        if let Entry::Review(review) = entry {
            self.reviews.lock().unwrap().push(review);
        }
        Ok(())
    }
}

#[async_trait]
impl Writer for Rig {
    async fn dashboard(&self) -> Result<Dashboard, PortError> {
        Ok(self.dashboard.lock().unwrap().clone())
    }

    async fn commit(&self, operations: &[Operation], entry: Entry) -> Result<(), WriteError> {
        if self.fault != Injected::LosesTheFirstStep || entry != (Entry::StepDone { done: 1 }) {
            let mut dashboard = self.dashboard.lock().unwrap();
            *dashboard = dry_run(&dashboard, operations).unwrap();
        }
        Ok(())
    }
}

async fn run_with(fault: Injected, request: &str) -> (Ending, Vec<Review>) {
    let (ending, rig, _) = run_at(&Desk::new().await, fault, request).await;
    (ending, rig.reviews.lock().unwrap().clone())
}

async fn run_at(desk: &Desk, fault: Injected, request: &str) -> (Ending, Arc<Rig>, Inspector) {
    let engine = Engine::new(desk.scratch.path("data/datasets"));
    let rig = Arc::new(Rig {
        engine,
        sources: desk.state().datasets,
        fault,
        dashboard: Mutex::default(),
        reviews: Mutex::default(),
    });
    let inspector = Inspector::open(&Model::default(), rig.clone(), rig.clone()).await;
    let inspector = inspector.held_to(Standards { defers_long_checks: true, ..Standards::default() });
    let master = Master { planner: &BuiltInPlanner, inspector: &inspector };
    let situation = Situation::default();
    let plan = master.plan(request, &situation).await.unwrap();
    let ending = master.execute(&plan, &*rig, &*rig).await;
    (ending, rig, inspector)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_cent_that_no_slice_shows_is_caught_afterwards() {
    let desk = Desk::with(&[("tills.csv", &format!("Region,Sales\n{}", "Ayr,1\nBath,2.5\n".repeat(500_001)))]).await;
    let (ending, rig, inspector) = run_at(&desk, Injected::ACentTooMuchInAll, "sales by region").await;
    let (review, built) = (ending.review.unwrap().0, rig.dashboard.lock().unwrap().clone());
    assert_eq!((failures(&review), ending.checked), (Vec::new(), Vec::new()));

    let pending = next_pending(&review, &[built.widgets[0].id.clone()]).unwrap();
    let finished = finish_check(&review, pending, &built, &inspector).await;
    let failure = finished.failures().next().unwrap();
    assert!(failure.message.ends_with("Bath shows 1250002.51, but the rows give 1250002.5"), "{}", failure.message);
    assert_eq!(next_pending(&finished, &[built.widgets[0].id.clone()]), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_numbers_reviewer_catches_one_wrong_cent() {
    let (ending, reviews) = run_with(Injected::ACentTooMuch, "sales by region").await;
    assert_eq!(failures(&reviews[0]), [(Reviewer::Numbers, Fault::WrongNumbers)]);
    assert_eq!((ending.report.outcome, ending.checked), (Outcome::Unresolved, Vec::new()));
    assert!(ending.report.unresolved[0].ends_with("South shows 2400.01, but the rows give 2400"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_filters_reviewer_catches_a_filter_that_does_not_reach_a_chart() {
    let (ending, reviews) = run_with(Injected::IgnoresFilters, "sales by region, and add a channel filter").await;
    assert_eq!(failures(&reviews[0]), [(Reviewer::Filters, Fault::FilterBroken("f1".into()))]);
    assert_eq!(ending.report.outcome, Outcome::Unresolved);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_request_reviewer_catches_a_lost_step_and_the_repair_restores_it() {
    let (ending, reviews) = run_with(Injected::LosesTheFirstStep, "sales by region").await;
    assert_eq!(failures(&reviews[0])[0], (Reviewer::Request, Fault::NotAsApproved));
    assert_eq!((reviews.len(), ending.report.outcome, ending.checked.len()), (2, Outcome::Done, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_8_what_could_not_be_checked_is_neither_a_pass_nor_a_failure() {
    let (ending, reviews) = run_with(Injected::EvaluatorDown, "sales by region").await;
    assert_eq!(reviews[0].findings[0].verdict, Verdict::NotChecked);
    assert_eq!((ending.report.unresolved.len(), ending.checked.len()), (0, 0));
    assert!(ending.report.summary.contains("not everything could be checked"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_plain_average_of_a_price_is_given_as_asked_with_the_weighted_one_beside_it() {
    // The prices average 21 ÷ 6, and weighted they come to 228 ÷ 111.
    let rows = "Takings,Sold,Price\n200,100,2\n1.5,1,1.5\n8,2,4\n6.5,1,6.5\n6,6,1\n6,1,6\n";
    let desk = Desk::with(&[("deals.csv", rows)]).await;
    desk.assert_answers(&[("price", "2.05"), ("average price", "3.50")]).await;
    let remarks: Vec<String> = desk.reviews().last().unwrap().remarks().collect();
    assert_eq!(
        remarks,
        ["The average of Price weighs every row alike, and gives 3.50 where weighing by Sold gives 2.05."]
    );
}
