use crate::port::{built, draft};

#[test]
fn a_follow_up_keeps_whatever_it_does_not_name() {
    let cases: [(&[&str], &str); 7] = [
        (&["revenue by region", "only ovens"], "revenue by region for ovens"),
        (&["revenue by region", "parts cost instead"], "parts cost by region"),
        (&["revenue by region for ovens", "by technician instead"], "revenue by technician for ovens"),
        (&["monthly revenue", "make it quarterly"], "quarterly revenue"),
        (&["average rating by technician", "use the median"], "median rating by technician"),
        (&["revenue by customer", "just the top 5"], "top 5 customers by revenue"),
        (&["revenue in 2024", "what about the north?", "and last year?"], "revenue for the north in 2023"),
    ];
    cases.iter().for_each(|(messages, whole)| assert_eq!(built(messages), built(&[whole]), "{messages:?}"));
}

#[test]
fn another_value_of_a_column_replaces_the_first() {
    assert_eq!(built(&["revenue for ovens", "what about fridges?"]), built(&["revenue for fridges"]));
}

#[test]
fn a_whole_request_makes_a_new_widget() {
    assert_eq!(draft(&["revenue by region", "average rating by technician"]).dashboard.widgets.len(), 2);
}

#[test]
fn a_change_that_is_not_understood_changes_nothing() {
    let (before, after) = (draft(&["revenue by region"]), draft(&["revenue by region", "only for Atlantis"]));
    assert_eq!(after.dashboard, before.dashboard);
    assert!(after.unmet[0].contains("“Atlantis”"), "{:?}", after.unmet);
}

#[test]
fn a_ranking_of_things_after_a_single_figure_is_a_new_widget() {
    let draft = draft(&["average rating", "top 3 technicians"]);
    assert_eq!((draft.unmet.len(), draft.dashboard.widgets.len()), (0, 2), "{:?}", draft.offers);
}
