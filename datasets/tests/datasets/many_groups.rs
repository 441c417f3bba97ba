//! Results of more groups than a pre-aggregate would keep, of which only the first are made into rows.

use chalkline_spec::{
    Aggregate, Clause, Dimension, Figure, Fold, Having, Measure, Order, Positions, Query, Relation, Sort, Sorted,
    Threshold, Top, Transform,
};

use crate::folder::{Data, csv, of};

/// Member n has n % 40 in one row, and a tenth of that in another. So 150 members tie for each total.
fn members() -> Data {
    let row = |number: u32| {
        let (member, share) = (number % 6000, if number < 6000 { 1.0 } else { 0.1 });
        format!("M{member:04},S{},{:.1}\n", number % 7, f64::from(member % 40) * share)
    };
    csv(format!("Member,Shop,Sales\n{},S1,2.5\nM9999,S2,\n", (0..12_000).map(row).collect::<String>()))
}

#[test]
fn the_leaders_are_found_among_ties_and_the_rest_are_counted() {
    let data = members();
    let all = Query { sort: Sort::Largest, ..data.query([Dimension::of("Member")], [of(Aggregate::Sum, "Sales")]) };
    let leaders = data.answer(&Query { limit: Some(2), ..all.clone() });
    assert_eq!((leaders.groups, &leaders.rows[0][0], &leaders.rows[1][0]), (6002, &"M0039".into(), &"M0079".into()));

    let folded = data.answer(&Query { folds: vec![Fold { dimension: 0, keep: 2 }], ..all.clone() });
    // 150 runs of 0 to 39 and their tenths, and the 2.5 with no member, less twice 42.9.
    assert_eq!(folded.rows[2][0].to_string(), "Other (6,000)");
    assert!((folded.rows[2][1].as_f64().unwrap() - (150.0 * 780.0 * 1.1 + 2.5 - 85.8)).abs() < 1e-6);

    let top = Some(Top { keep: 2, within: Positions::default(), lowest: false });
    assert_eq!(data.answer(&Query { top, limit: Some(5), ..all }).groups, 150);
}

#[test]
fn every_order_and_test_gets_the_plain_answer() {
    let data = members();
    let share = Measure { transform: Some(Transform::ShareOfTotal), ..of(Aggregate::Sum, "Sales") };
    let measures = [of(Aggregate::Mean, "Sales"), share, Measure::row_count()];
    let having = vec![Having { of: Figure::Shown(0), is: Relation::Less, than: Threshold::Number(9.0) }];
    let by_share = vec![Order { by: Sorted::Measure(Figure::Shown(1)), descending: false }];
    let filters = vec![Clause::one_of(Dimension::of("Shop"), vec!["S1".into(), "S2".into()]).into()];
    for by in [&["Member"][..], &["Shop", "Member"]] {
        let (last, by) = (by.len() - 1, Vec::from_iter(by.iter().copied().map(Dimension::of)));
        for sort in [Sort::KeysAscending, Sort::KeysDescending, Sort::Largest, Sort::Smallest] {
            let first = Query { sort, limit: Some(7), ..data.query(by.clone(), measures.clone()) };
            for query in [
                Query { having: having.clone(), ..first.clone() },
                Query { order: by_share.clone(), ..first.clone() },
                Query { folds: vec![Fold { dimension: last, keep: 8 }], filters: filters.clone(), ..first.clone() },
                Query { slice: Some(7000), ..first },
            ] {
                assert_eq!(data.answer(&query).rows.len(), 7);
            }
        }
    }
}

#[test]
fn all_the_groups_come_in_order_whatever_was_asked_before() {
    let data = members();
    let by_member =
        |function| Query { sort: Sort::Largest, ..data.query([Dimension::of("Member")], [of(function, "Sales")]) };
    let in_one_shop = vec![Clause::one_of(Dimension::of("Shop"), vec!["S1".into()]).into()];
    // M0239 has its 39 in the shop S1. Of M0039's two rows, neither is there.
    for (query, groups, leader, figure) in [
        (by_member(Aggregate::Sum), 6002, "M0039", 42.9),
        (by_member(Aggregate::Max), 6002, "M0039", 39.0),
        (by_member(Aggregate::Mean), 6002, "M0039", 21.45),
        (Query { filters: in_one_shop, ..by_member(Aggregate::Sum) }, 1716, "M0239", 39.0),
        (Query { slice: Some(6000), ..by_member(Aggregate::Sum) }, 6000, "M0039", 39.0),
        (by_member(Aggregate::Sum), 6002, "M0039", 42.9),
    ] {
        let rows = data.answer(&query).rows;
        assert_eq!((rows.len(), &rows[0][0]), (groups, &leader.into()));
        assert!((rows[0][1].as_f64().unwrap() - figure).abs() < 1e-9);
    }
}
