use chalkline_charts::footnote;
use chalkline_spec::{Aggregate, Calculation, Kind, Table};

use crate::fixtures::*;

fn area(element: &Element) -> f32 {
    let points = element.points();
    points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a.0 * b.1 - b.0 * a.1).sum::<f32>().abs() / 2.0
}

fn parts(drawing: &Drawing) -> Vec<f32> {
    let areas: Vec<f32> = drawing.all("polygon").into_iter().map(area).collect();
    areas.iter().map(|area| (area / areas.iter().sum::<f32>() * 100.0).round()).collect()
}

#[test]
fn slices_fill_their_share_of_the_ring() {
    let drawing = Drawing::new(&by_shop(Kind::Pie), &with_shares(named(&[("A", 6.0), ("B", 3.0), ("C", 1.0)])));
    assert_eq!(parts(&drawing), [60.0, 30.0, 10.0]);
    assert_eq!(drawing.texts(), ["A", "60.0%", "B", "30.0%", "C", "10.0%"]);
}

#[test]
fn what_a_limit_leaves_out_stays_an_empty_part_of_the_ring() {
    let rows = vec![vec!["A".into(), cell(5.0), cell(0.5)], vec!["B".into(), cell(2.0), cell(0.2)]];
    let drawing = Drawing::new(&by_shop(Kind::Pie), &Table { groups: 9, ..table(rows) });
    assert_eq!(parts(&drawing), [30.0, 50.0, 20.0]);
    assert_eq!(drawing.texts(), ["A", "50.0%", "B", "20.0%"]);
}

#[test]
fn eight_slices_are_all_named_however_thin() {
    let mut table = numbered(8);
    table.rows[0][1] = cell(1e9);
    let scene = in_card(&by_shop(Kind::Pie), &with_shares(table));
    assert_eq!((scene.slice_count(), scene.unlabelled_marks(), scene.colliding_labels()), (8, 0, 0));
    assert!(Drawing::of(&scene).texts().ends_with(&["Corner shop 7", "<0.1%"]));
}

#[test]
fn hundreds_of_slices_are_all_drawn_and_reported() {
    let scene = in_card(&by_shop(Kind::Pie), &with_shares(numbered(300)));
    assert_eq!((scene.slice_count(), scene.unlabelled_marks(), scene.colliding_labels()), (300, 292, 0));
    assert!(Drawing::of(&scene).texts().contains(&"292 more"));
}

#[test]
fn losses_are_given_as_values_and_never_as_shares() {
    let (widget, table) = (by_shop(Kind::Pie), with_shares(named(&[("A", 9.0), ("B", 3.0), ("C", -2.0)])));
    let drawing = Drawing::new(&widget, &table);
    assert_eq!(parts(&drawing), [75.0, 25.0]);
    assert_eq!(drawing.texts(), ["A", "9", "B", "3", "C", "−2"]);
    assert_eq!(footnote(&widget, &table).unwrap(), "No slice for 1 negative value");
}

#[test]
fn distinct_counts_are_given_as_shares_only_where_they_make_a_whole() {
    let mut widget = by_shop(Kind::Pie);
    for measure in &mut widget.query.measures {
        measure.calculation = Calculation::of(Aggregate::DistinctCount, "Customer");
    }
    let among = |customers: f64| {
        let rows =
            [("A", 9.0), ("B", 3.0)].map(|(name, count)| vec![name.into(), cell(count), cell(count / customers)]);
        Drawing::new(&widget, &table(rows)).texts().join(" ")
    };
    assert_eq!([among(12.0), among(10.0)], ["A 75.0% B 25.0%", "A 9 B 3"]);
}
