//! Heatmaps and small multiples.

use chalkline_charts::legend;
use chalkline_spec::{Dimension, Kind, Value};

use crate::fixtures::*;

#[test]
fn a_heatmap_shades_by_value_and_leaves_blanks_empty() {
    let widget = widget(Kind::Heatmap, vec![Dimension::of("Shop"), Dimension::of("Till")]);
    let table = crossed(&[("Hull", "A", 10.0), ("Hull", "B", -5.0), ("York", "A", 5.0), ("York", "B", f64::NAN)]);
    let scene = in_card(&widget, &table);
    let drawing = Drawing::of(&scene);
    let cells: Vec<_> = drawing.bars().into_iter().filter(|cell| cell.number("height") > 8.0).collect();
    let paints: Vec<_> = cells.iter().map(|cell| (cell.get("fill"), cell.get("opacity"))).collect();
    assert_eq!(paints, [(BLUE, ""), (RED, "0.54"), (BLUE, "0.54")]);
    assert_eq!((cells[0].get("x"), cells[0].get("y")), (cells[1].get("x"), cells[2].get("y")));
    assert_eq!((scene.hits[1].title.as_str(), scene.hits[1].lines[0].value.as_str()), ("Hull · B", "−5"));
    assert_eq!((scene.colliding_labels(), scene.unlabelled_marks(), legend(&widget, &table).len()), (0, 0, 0));
}

#[test]
fn a_heatmap_turns_when_only_then_every_name_fits() {
    let widget = widget(Kind::Heatmap, vec![Dimension::of("Shop"), Dimension::of("Till")]);
    let rows = numbered(11).rows.into_iter().map(|row| vec![row[0].clone(), "A".into(), row[1].clone()]);
    let scene = in_card(&widget, &table(rows));
    assert_eq!(scene.unlabelled_marks(), 0);
    assert!(Drawing::of(&scene).left_labels().contains(&"Corner shop 10"));
}

#[test]
fn panels_share_their_scale_and_their_keys() {
    let table = crossed(&[("Hull", "A", 1_000.0), ("York", "A", 500.0), ("York", "B", 250.0)]);
    for (mut widget, length) in [(by_shop(Kind::Bar), "width"), (upright(by_shop(Kind::Bar)), "height")] {
        widget = split(widget, false);
        widget.style.multiples = true;
        let scene = in_card(&widget, &table);
        let drawing = Drawing::of(&scene);
        assert_near(drawing.bars()[2].number(length), drawing.bars()[0].number(length) / 4.0);
        assert_eq!(drawing.texts().iter().filter(|text| **text == "Hull").count(), 2);
        let titles: Vec<_> = scene.hits.iter().map(|hit| hit.title.as_str()).collect();
        assert_eq!(titles, ["A · Hull", "A · York", "B · York"]);
        assert_eq!((scene.series_count(), scene.colliding_labels(), legend(&widget, &table).len()), (1, 0, 0));
    }
}

#[test]
fn too_many_panels_are_reported() {
    let mut widget = split(by_shop(Kind::Bar), false);
    widget.style.multiples = true;
    let scene = in_card(&widget, &table((0..40).map(|till| vec!["Hull".into(), Value::Int(till), cell(1.0)])));
    assert_eq!((scene.unlabelled_marks(), Drawing::of(&scene).texts()), (40, vec!["No room for 40 panels"]));
}

#[test]
fn a_histogram_stacks_its_second_dimension() {
    let widget = split(widget(Kind::Histogram, vec![Dimension::Bins { column: "Age".to_owned(), width: 5.0 }]), false);
    let drawing = Drawing::new(&widget, &table(["A", "B"].map(|till| vec![Value::Int(0), till.into(), cell(2.0)])));
    let [lower, upper] = drawing.bars()[..] else { panic!("two bars") };
    assert_near(upper.number("y") + upper.number("height"), lower.number("y"));
}
