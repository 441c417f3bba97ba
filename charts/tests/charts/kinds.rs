//! Full stacks, reference lines, combos, boxes, funnels, waterfalls and treemaps.

use chalkline_charts::{footnote, legend};
use chalkline_spec::{
    Aggregate, Calculation, Dimension, Kind, Measure, NumberFormat, Reference, Table, Value, Widget, box_measures,
};

use crate::fixtures::*;

fn combo() -> Widget {
    let mut widget = by_shop(Kind::Combo);
    widget.query.measures.push(Measure { format: NumberFormat::Percent, ..sum("Margin") });
    widget
}

fn boxes() -> Widget {
    let mut widget = widget(Kind::Box, vec![Dimension::of("Shop")]);
    widget.query.measures = box_measures("Takings", &NumberFormat::Plain);
    widget
}

fn row(name: &str, numbers: &[f64]) -> Vec<Value> {
    [name.into()].into_iter().chain(numbers.iter().copied().map(cell)).collect()
}

#[test]
fn full_stacks_stretch_only_the_parts_of_a_whole() {
    let mut widget = split(by_shop(Kind::Bar), false);
    widget.style.full_stacks = true;
    let parts = crossed(&[("Hull", "A", 300.0), ("Hull", "B", 100.0), ("York", "A", 2.0)]);
    let drawing = Drawing::new(&widget, &parts);
    assert_near(drawing.bars()[0].number("width"), drawing.bars()[2].number("width") * 0.75);
    assert_eq!(in_card(&widget, &parts).hits[0].lines[1].value, "100 (25.0%)");
    assert_eq!(footnote(&widget, &parts), None);
    let loss = crossed(&[("Hull", "A", 3.0), ("Hull", "B", -1.0)]);
    assert_eq!(footnote(&widget, &loss).unwrap(), "Not stretched to 100%, because some values are negative");
    widget.query.measures[0].calculation = Calculation::of(Aggregate::Mean, "Takings");
    assert!(footnote(&widget, &parts).unwrap().ends_with("not the parts of a whole"));
    assert_eq!(in_card(&widget, &parts).hits[0].lines[1].value, "100");
}

#[test]
fn a_reference_line_beyond_the_values_is_still_in_view() {
    let mut widget = by_shop(Kind::Bar);
    widget.style.references = vec![Reference { label: "Target".to_owned(), value: 2_000.0 }];
    let table = named(&[("Hull", 500.0)]);
    let drawing = Drawing::new(&widget, &table);
    let (bar, line) = (drawing.bars()[0], drawing.all("polyline")[0].points());
    assert_near((line[0].0 - bar.number("x")) / 4.0, bar.number("width"));
    assert_eq!(legend(&widget, &table)[0].label, "Target 2,000");
}

#[test]
fn a_combo_reads_its_line_on_a_second_axis_with_the_same_zero() {
    let table = table([row("Hull", &[400.0, 0.2]), row("York", &[100.0, 0.0]), row("Ely", &[50.0, -0.1])]);
    let drawing = Drawing::new(&combo(), &table);
    let height = |text: &str| drawing.all("text").iter().find(|one| one.text == text).unwrap().number("y") - 4.14;
    let line = drawing.all("polyline").last().unwrap().points();
    for (point, tick) in line.iter().zip(["20%", "0%", "−10%"]) {
        assert_near(point.1, height(tick));
    }
    assert_near(height("0%"), height("0"));
    assert_eq!(legend(&combo(), &table)[1].label, "Margin (right axis)");
}

#[test]
fn a_box_spans_its_quartiles() {
    let table = table([row("Hull", &[-10.0, 0.0, 10.0, 30.0, 70.0])]);
    let drawing = Drawing::new(&boxes(), &table);
    let (own, lines) = (drawing.bars()[0], drawing.all("polyline"));
    let value = |line: usize| (lines[line].points()[1].0 - own.number("x")) / own.number("width") * 30.0;
    [(0, -10.0), (2, 70.0), (4, 10.0)].into_iter().for_each(|(line, expected)| assert_near(value(line), expected));
    assert_eq!(boxes().caption(), "Median, quartiles and range of Takings by Shop");
    assert_eq!(in_card(&boxes(), &table).hits[0].lines[2].label, "Median");
}

#[test]
fn a_funnel_sets_each_stage_against_the_first_and_the_one_before() {
    let (widget, table) = (by_shop(Kind::Funnel), named(&[("Saw", 200.0), ("Tried", 50.0), ("Paid", 10.0)]));
    let drawing = Drawing::new(&widget, &table);
    assert_near(drawing.bars()[1].number("width"), drawing.bars()[0].number("width") / 4.0);
    let scene = in_card(&widget, &table);
    let lines: Vec<_> = scene.hits[2].lines.iter().map(|line| format!("{} {}", line.label, line.value)).collect();
    assert_eq!(lines, ["Takings 10", "Against Saw 5.0%", "Against Tried 20.0%"]);
}

#[test]
fn a_waterfall_steps_from_level_to_level_and_ends_on_the_queried_total() {
    let steps = named(&[("Hull", 80.0), ("York", -30.0)]);
    let table = Table { also: vec![table([vec![cell(60.0)]])], groups: 3, ..steps };
    let drawing = Drawing::new(&by_shop(Kind::Waterfall), &table);
    let [gain, loss, total] = drawing.bars()[..] else { panic!("three bars") };
    assert_near(loss.number("y"), gain.number("y"));
    assert_near(loss.number("height"), gain.number("height") * 3.0 / 8.0);
    assert_near(total.number("height"), gain.number("height") * 6.0 / 8.0);
    assert_eq!((loss.get("fill"), &in_card(&by_shop(Kind::Waterfall), &table).hits[2].key), (RED, &None));
}

#[test]
fn a_waterfall_lies_on_its_side_where_its_names_need_that() {
    let table = Table { also: vec![table([vec![cell(55.0)]])], ..numbered(10) };
    let scene = in_card(&by_shop(Kind::Waterfall), &table);
    assert_eq!((scene.unlabelled_marks(), scene.colliding_labels()), (0, 0));
    let drawing = Drawing::of(&scene);
    let bars = drawing.bars();
    assert_near(bars[1].number("x"), bars[0].number("x") + bars[0].number("width"));
    assert_near(bars[10].number("width") / 5.5, bars[0].number("width"));
}

#[test]
fn a_treemap_gives_each_value_its_share_of_the_area() {
    let (widget, table) = (by_shop(Kind::Treemap), named(&[("A", 1.0), ("B", 6.0), ("C", 3.0), ("D", -2.0)]));
    let drawing = Drawing::new(&widget, &table);
    let percent = |tile: &&Element| (100.0 * tile.number("width") * tile.number("height") / 400.0 / 228.0).round();
    assert_eq!(drawing.bars().iter().map(percent).collect::<Vec<_>>(), [60.0, 30.0, 10.0]);
    assert_eq!(footnote(&widget, &table).unwrap(), "No tile for 1 negative value");
}

#[test]
fn each_kind_copes_with_awkward_results() {
    let names = ["東京都渋谷区の店", "A very long name for a shop on the corner of the high street", "Ελλάδα"];
    let kinds = [Kind::Funnel, Kind::Waterfall, Kind::Treemap].map(by_shop).into_iter().chain([combo(), boxes()]);
    for widget in kinds {
        let result = |numbers: &[f64]| {
            table(names.iter().zip(numbers).map(|(name, one)| row(name, &vec![*one; widget.query.measures.len()])))
        };
        assert_eq!(Drawing::new(&widget, &result(&[])).texts(), ["No rows to show"]);
        assert_eq!(Drawing::new(&widget, &result(&[f64::NAN])).texts(), ["Every value is blank"]);
        for numbers in [&[3.0][..], &[5.0, f64::NAN, -2.0], &[4e18, 1e18, 1.0], &[3e-9, 1e-9, 0.0]] {
            let scene = in_card(&widget, &result(numbers));
            assert_eq!((scene.colliding_labels(), scene.unlabelled_marks()), (0, 0), "{:?} {numbers:?}", widget.kind);
            assert_eq!(scene.hits[0].title, names[0]);
        }
    }
}
