use chalkline_spec::api::Page;

use crate::shaping::{assert_says, desk, line};

const SCORES: &str = "name,score\nann,2\nbob,\ncy,10\ndee,2\ned,-1\nflo,\n";

fn names(offset: u64, limit: u32, sort: Option<&str>, descending: bool) -> Vec<String> {
    let desk = desk(&[("scores", SCORES)]);
    let rows = desk.page(&desk.sources[0], &Page { offset, limit, sort: sort.map(Into::into), descending });
    rows.iter().map(|row| line(&row[..1])).collect()
}

#[test]
fn blanks_are_last_and_ties_stay_in_file_order_both_ways() {
    assert_eq!(names(0, 50, Some("score"), false), ["ed", "ann", "dee", "cy", "bob", "flo"]);
    assert_eq!(names(0, 50, Some("Score"), true), ["cy", "ann", "dee", "ed", "bob", "flo"]);
    assert_eq!(names(2, 3, Some("score"), true), ["dee", "ed", "bob"]);
}

#[test]
fn ties_in_a_column_that_is_already_in_order_stay_in_file_order() {
    let desk = desk(&[("t", "name,score,paid,day\nann,1,no,2024-01-01\nbob,1,no,2024-01-01\ncy,2,yes,2024-01-02\n")]);
    for column in ["score", "paid", "day"] {
        let rows =
            desk.page(&desk.sources[0], &Page { sort: Some(column.into()), descending: true, ..Page::default() });
        assert_eq!(rows.iter().map(|row| line(&row[..1])).collect::<Vec<_>>(), ["cy", "ann", "bob"], "{column}");
    }
}

#[test]
fn a_page_stops_at_the_last_row() {
    assert_eq!(names(4, 50, None, false), ["ed", "flo"]);
    assert!(names(u64::MAX, u32::MAX, None, false).is_empty());
    assert!(names(6, 1, Some("score"), false).is_empty());
}

#[test]
fn a_page_has_at_most_500_rows() {
    let desk = desk(&[("long", &format!("units\n{}", "7\n".repeat(501)))]);
    assert_eq!(desk.page(&desk.sources[0], &Page { limit: 9999, ..Page::default() }).len(), 500);
}

#[test]
fn sorting_by_an_unknown_column_names_the_nearest() {
    let desk = desk(&[("scores", SCORES)]);
    let page = Page { sort: Some("scor".into()), ..Page::default() };
    let error = desk.folder.runtime.block_on(desk.folder.engine.page(&desk.sources[0], &page)).unwrap_err();
    assert_says(&error.to_string(), "The nearest is “score”");
}
