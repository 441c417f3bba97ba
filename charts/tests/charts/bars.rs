use chalkline_charts::draw;
use chalkline_spec::{Aggregate, Calculation, Dimension, Grain, Kind, Value};

use crate::fixtures::*;

#[test]
fn bars_start_from_zero_and_losses_run_the_other_way_in_red() {
    let drawing = Drawing::new(&by_shop(Kind::Bar), &named(&[("A", 120.0), ("B", 90.0), ("C", -30.0)]));
    let [a, b, c] = drawing.bars()[..] else { panic!("expected three bars") };
    assert_near(b.number("width"), a.number("width") * 0.75);
    assert_near(c.number("width"), a.number("width") * 0.25);
    assert_near(b.number("x"), a.number("x"));
    assert_near(c.number("x") + c.number("width"), a.number("x"));
    assert_eq!([a, b, c].map(|bar| bar.get("fill")), [BLUE, BLUE, RED]);
    assert_eq!(drawing.texts(), ["A", "B", "C", "120", "90", "−30"]);
}

#[test]
fn columns_reach_the_height_that_the_axis_says() {
    // The axis runs from 0 at y = 208 (228 less a foot of 20) to 100 at y = 16 (under a value label's room).
    let drawing = Drawing::new(&upright(by_shop(Kind::Bar)), &named(&[("A", 100.0), ("B", 25.0)]));
    let [a, b] = drawing.bars()[..] else { panic!("expected two bars") };
    assert_eq!(drawing.left_labels(), ["0", "20", "40", "60", "80", "100"]);
    assert_eq!([a.number("y"), a.number("height"), b.number("y"), b.number("height")], [16.0, 192.0, 160.0, 48.0]);
}

#[test]
fn a_blank_has_no_bar_and_is_not_called_zero() {
    let drawing = Drawing::new(&by_shop(Kind::Bar), &named(&[("A", 2.0), ("B", f64::NAN)]));
    assert_eq!(drawing.bars().len(), 1);
    assert_eq!(drawing.texts(), ["A", "B", "2", "—"]);
}

#[test]
fn only_the_folded_other_is_grey_and_cannot_be_picked() {
    let table =
        table([vec!["Other".into(), cell(5.0)], vec![Value::Null, cell(4.0)], vec![Value::Other(3), cell(9.0)]]);
    let scene = draw(&by_shop(Kind::Bar), &table, SIZE, &[]);
    assert_eq!(
        scene.hits.iter().map(|hit| hit.key.clone()).collect::<Vec<_>>(),
        [Some("Other".into()), Some(Value::Null), None]
    );
    assert_eq!(Drawing::of(&scene).bars().iter().map(|bar| bar.get("fill")).collect::<Vec<_>>(), [BLUE, BLUE, GREY]);
}

#[test]
fn an_other_that_would_dwarf_the_named_bars_is_broken_off_and_keeps_its_figure() {
    let with_other = |rest: f64| {
        let rows = [vec!["A".into(), cell(20.0)], vec!["B".into(), cell(10.0)], vec![Value::Other(900), cell(rest)]];
        Drawing::new(&by_shop(Kind::Bar), &table(rows))
    };
    let drawing = with_other(950.0);
    let [a, b, _, _, last] = drawing.bars()[..] else { panic!("expected two bars and three pieces") };
    assert_near(b.number("width"), a.number("width") * 0.5);
    assert_near(last.number("x") + last.number("width"), a.number("x") + a.number("width") * 1.25);
    assert!(drawing.texts().ends_with(&["20", "10", "950"]));

    let drawing = with_other(80.0);
    let [a, _, other] = drawing.bars()[..] else { panic!("expected three bars") };
    assert_near(a.number("width"), other.number("width") * 0.25);
}

#[test]
fn a_selection_fades_the_rest() {
    let drawing = Drawing::of(&draw(&by_shop(Kind::Bar), &named(&[("A", 2.0), ("B", 1.0)]), SIZE, &["B".into()]));
    assert_eq!(drawing.bars().iter().map(|bar| bar.get("opacity")).collect::<Vec<_>>(), ["0.28", ""]);
}

#[test]
fn stacks_pile_end_to_end_and_are_ranked_by_their_totals() {
    let table = crossed(&[("A", "x", 50.0), ("B", "y", 40.0), ("B", "x", 20.0), ("A", "y", -10.0)]);
    let drawing = Drawing::new(&split(by_shop(Kind::Bar), true), &table);
    let [bx, by, ax, ay] = drawing.bars()[..] else { panic!("expected four segments") };
    assert_eq!(drawing.left_labels(), ["B", "A"]);
    assert_near(by.number("x"), bx.number("x") + bx.number("width"));
    assert_near(by.number("width"), bx.number("width") * 2.0);
    assert_near(ay.number("x") + ay.number("width"), ax.number("x"));
    assert!(drawing.texts().ends_with(&["60", "40"]));
}

#[test]
fn averages_and_cut_results_are_never_added_into_a_total() {
    let whole = crossed(&[("A", "x", 51.0), ("A", "y", 12.0)]);
    let sums = split(by_shop(Kind::Bar), true);
    assert!(Drawing::new(&sums, &whole).texts().contains(&"63"));

    let mut averages = sums.clone();
    averages.query.measures[0].calculation = Calculation::of(Aggregate::Mean, "Takings");
    assert!(!Drawing::new(&averages, &whole).texts().contains(&"63"));
    let cut = chalkline_spec::Table { groups: 3, ..whole };
    assert!(!Drawing::new(&sums, &cut).texts().contains(&"63"));
}

#[test]
fn a_share_is_told_in_the_tooltip_and_is_no_series() {
    let mut widget = by_shop(Kind::Bar);
    widget.query.measures.push(sum("Takings").share());
    let scene = draw(&widget, &with_shares(named(&[("A", 1234.567), ("B", 3703.701)])), SIZE, &[]);
    let lines: Vec<_> = scene.hits[0].lines.iter().map(|line| (line.label.as_str(), line.value.as_str())).collect();
    assert_eq!(lines, [("Takings", "1,234.57"), ("Share", "25.0%")]);
    assert_eq!(scene.series_count(), 1);
}

#[test]
fn eleven_bars_are_all_named_in_a_small_card_and_two_hundred_are_not() {
    let few = in_card(&by_shop(Kind::Bar), &numbered(11));
    assert_eq!((few.unlabelled_marks(), few.colliding_labels()), (0, 0));

    for widget in [by_shop(Kind::Bar), upright(by_shop(Kind::Bar))] {
        let many = in_card(&widget, &numbered(200));
        let drawing = Drawing::of(&many);
        let named = drawing.texts().iter().filter(|text| text.starts_with("Corner")).count();
        assert_eq!((drawing.bars().len(), many.unlabelled_marks(), many.colliding_labels()), (200, 200 - named, 0));
        assert!(named < 20);
    }
}

#[test]
fn long_names_are_shortened_but_stay_distinct() {
    let names: Vec<String> =
        (1..=9).map(|model| format!("An adjustable standing desk in oak, model {model}")).collect();
    let table = named(&names.iter().map(|name| (name.as_str(), 1.0)).collect::<Vec<_>>());
    let scene = in_card(&by_shop(Kind::Bar), &table);
    for (label, model) in Drawing::of(&scene).left_labels().into_iter().zip(1..) {
        assert!(
            label.starts_with("An") && label.contains('…') && label.ends_with(&format!("model {model}")),
            "{label}"
        );
    }
    assert_eq!(scene.hits[0].title, names[0]);
}

#[test]
fn a_partial_period_is_paler_and_says_so() {
    let mut table = periods(Grain::Month, "2024-01-01", [30.0, 10.0]);
    table.partial = vec![date("2024-02-01")];
    for widget in [by_period(Kind::Bar, Grain::Month), upright(by_period(Kind::Bar, Grain::Month))] {
        let drawing = Drawing::new(&widget, &table);
        assert_eq!(drawing.bars().iter().map(|bar| bar.get("opacity")).collect::<Vec<_>>(), ["", "0.5"]);
        assert!(drawing.texts().iter().any(|text| text.ends_with("partial")));
    }
}

#[test]
fn a_bin_lies_between_its_two_edges() {
    let widget = widget(Kind::Histogram, vec![Dimension::Bins { column: "Age".to_owned(), width: 10.0 }]);
    let table = table([(20, 1), (30, 4), (40, 2)].map(|(edge, count)| vec![Value::Int(edge), Value::Int(count)]));
    let drawing = Drawing::new(&widget, &table);
    let tick = |label: &str| drawing.all("text").iter().find(|text| text.text == label).unwrap().number("x");
    let middle = drawing.bars()[1];
    assert_eq!(drawing.foot_labels(), ["20", "30", "40", "50"]);
    assert_near(middle.number("x"), tick("30") + 0.5);
    assert_near(middle.number("x") + middle.number("width"), tick("40") - 0.5);
}
