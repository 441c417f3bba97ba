use chalkline_spec::{Change, Kind, Plan, Step};

use crate::desk::Desk;

fn marked(plan: &Plan) -> Vec<&Step> {
    plan.leaves().into_iter().filter(|leaf| leaf.change.is_some()).collect()
}

fn ids(steps: Vec<&Step>) -> Vec<String> {
    steps.into_iter().map(|step| step.id.to_string()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_chart_keeps_its_step_id_and_is_the_only_one_marked() {
    let desk = Desk::new().await;
    let first = desk.plan("sales by region; profit by channel; sales by month").await.plan;
    assert!(marked(&first).is_empty());
    let second = desk.revise("make sales by region a table").await.plan;

    assert_eq!(ids(second.leaves()), ids(first.leaves()));
    let [changed] = marked(&second)[..] else { panic!("{:?}", marked(&second)) };
    assert_eq!(changed.title, "Table: sum of Sales by Region");
    assert_eq!(changed.change, Some(Change::Changed { was: Some("Bar chart: sum of Sales by Region".into()) }));
}

#[tokio::test(flavor = "multi_thread")]
async fn steps_keep_their_ids_when_an_earlier_one_is_dropped_or_inserted() {
    let desk = Desk::new().await;
    let first = desk.plan("sales by month; sales by region; profit by channel").await.plan;
    assert_eq!(ids(first.leaves()), ["s1", "s2.1", "s2.2"]);

    let second = desk.revise("remove sales by region").await.plan;
    assert_eq!(ids(second.leaves()), ["s1", "s2.2"]);
    assert_eq!(second.dropped, ["Bar chart: sum of Sales by Region"]);

    let third = desk.revise("add total profit").await;
    assert_eq!(ids(third.plan.leaves()), ["s3", "s1", "s2.2"]);
    assert_eq!(ids(marked(&third.plan)), ["s3"]);
    assert_eq!(third.preview.widgets[0].kind, Kind::Kpi);
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_9_feedback_that_cannot_be_followed_is_listed_through_to_the_end() {
    let desk = Desk::new().await;
    let first = desk.plan("sales by region").await;
    let second = desk.revise("add a warehouse filter, and add a channel filter").await;
    assert_eq!(second.preview.widgets, first.preview.widgets);
    assert_eq!(second.preview.filters.iter().map(|filter| &filter.column).collect::<Vec<_>>(), ["Channel"]);

    desk.revise("add total sales").await;
    desk.approve().await;
    let [unmet] = &desk.report().unmet[..] else { panic!("{:?}", desk.report()) };
    assert!(unmet.contains("warehouse"), "{unmet}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plan_revised_to_nothing_cannot_be_approved() {
    let desk = Desk::new().await;
    desk.plan("sales by region").await;
    let empty = desk.revise("remove it").await;
    assert_eq!(desk.service.approve(&desk.id, &empty.hash).err().unwrap().code(), "plan_empty");
}
