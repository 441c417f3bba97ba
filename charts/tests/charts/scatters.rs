use chalkline_charts::{footnote, legend};
use chalkline_spec::{Dimension, Grain, Kind, Measure, Table, Value, Widget};

use crate::fixtures::*;

fn raw(columns: &[&str]) -> Widget {
    let mut widget = widget(Kind::Scatter, columns.iter().copied().map(Dimension::of).collect());
    widget.query.measures = vec![Measure::row_count()];
    widget
}

fn counted(points: impl IntoIterator<Item = (f64, f64, i64)>) -> Table {
    table(points.into_iter().map(|(x, y, count)| vec![cell(x), cell(y), Value::Int(count)]))
}

fn dots(drawing: &Drawing) -> Vec<&Element> {
    drawing.all("circle").into_iter().filter(|circle| !circle.get("fill").is_empty()).collect()
}

#[test]
fn each_shape_has_its_own_caption_and_fields() {
    let rows = raw(&["Height", "Weight", "Team"]);
    assert_eq!(
        (rows.caption().as_str(), rows.fields()),
        ("Weight against Height, by Team", vec!["Height", "Weight", "Team"])
    );
    let mut groups = by_shop(Kind::Scatter);
    groups.query.measures.push(sum("Visits"));
    assert_eq!(groups.caption(), "Sum of Visits against sum of Takings, for each Shop");
    assert_eq!(groups.fields(), ["Takings", "Visits"]);
    assert_eq!(by_period(Kind::Scatter, Grain::Month).caption(), "Sum of Takings against month of Day");
    assert!(Kind::Scatter.misfit(&widget(Kind::Scatter, vec![]).query).is_some());
}

#[test]
fn points_stand_in_proportion_and_blanks_are_counted() {
    let widget = raw(&["Height", "Weight"]);
    let table = counted([(-10.0, 1.0, 1), (0.0, 5.0, 3), (30.0, 3.0, 1), (4.0, f64::NAN, 2)]);
    let drawing = Drawing::new(&widget, &table);
    let [a, b, c] = dots(&drawing)[..] else { panic!("three dots") };
    assert_near(b.number("cx"), a.number("cx") + (c.number("cx") - a.number("cx")) / 4.0);
    assert_near(c.number("cy"), a.number("cy").midpoint(b.number("cy")));
    assert!(b.number("cy") < a.number("cy"));
    assert_eq!(footnote(&widget, &table).unwrap(), "Not drawn: 2 rows with a blank");
    let hit = &in_card(&widget, &table).hits[1];
    let lines: Vec<_> = hit.lines.iter().map(|line| format!("{} {}", line.label, line.value)).collect();
    assert_eq!((hit.title.as_str(), &hit.key, lines.join(", ")), ("3 rows", &None, "Height 0, Weight 5".to_owned()));
}

#[test]
fn the_trend_line_counts_every_row_that_shares_a_point() {
    let mut widget = raw(&["Height", "Weight"]);
    widget.style.trend_line = true;
    // At x = 0 the mean of 0, 0, 0 and 4 is 1. At x = 2 it is 4.
    let drawing = Drawing::new(&widget, &counted([(0.0, 0.0, 3), (0.0, 4.0, 1), (2.0, 4.0, 1)]));
    let (dots, line) = (dots(&drawing), drawing.all("polyline")[0].points());
    let (zero, four) = (dots[0].number("cy"), dots[1].number("cy"));
    assert_near(line[0].1, zero + (four - zero) / 4.0);
    assert_near(line[1].1, four);
    assert!(Drawing::new(&widget, &counted([(1.0, 0.0, 1), (1.0, 4.0, 1)])).all("polyline").is_empty());
}

#[test]
fn a_sample_reaches_both_ends_and_every_cut_is_told() {
    let widget = raw(&["Height", "Weight"]);
    let mut table = counted((0..20_000).map(|index| (f64::from(index), f64::from(index % 2), 1)));
    let drawing = Drawing::new(&widget, &table);
    let dots = dots(&drawing);
    assert_eq!(dots.len(), 10_000);
    for (axis, middle) in [("cx", 212.0), ("cy", 100.0)] {
        assert!((4_700..5_300).contains(&dots.iter().filter(|dot| dot.number(axis) < middle).count()), "{axis}");
    }
    table.groups += 7;
    assert_eq!(
        footnote(&widget, &table).unwrap(),
        "Not drawn: the 7 points with the highest Height · An even sample of 10,000 of 20,000 points"
    );
}

#[test]
fn a_bubble_has_the_area_of_its_size_and_picks_its_group() {
    let mut widget = split(by_shop(Kind::Scatter), false);
    widget.query.measures.extend([sum("Visits"), sum("Staff")]);
    let row = |name: &str, till: &str, x, size| vec![name.into(), till.into(), cell(x), cell(x), cell(size)];
    let table = table([row("東京", "A", 1.0, 16.0), row("Leeds", "B", 5.0, 4.0), row("York", "B", 9.0, -1.0)]);
    let drawing = Drawing::new(&widget, &table);
    assert_near(dots(&drawing)[0].number("r"), 2.0 * dots(&drawing)[1].number("r"));
    assert!(drawing.texts().contains(&"東京"));
    assert_eq!(in_card(&widget, &table).hits[1].key, Some("Leeds".into()));
    assert_eq!(legend(&widget, &table).len(), 2);
    assert_eq!(footnote(&widget, &table).unwrap(), "Hollow: 1 point with a blank or negative size");
}

#[test]
fn no_rows_one_row_and_extreme_values_draw_cleanly() {
    let widget = raw(&["Height", "Weight"]);
    assert_eq!(Drawing::new(&widget, &counted([])).texts(), ["No rows to show"]);
    for scale in [0.0, 1e-12, -7.0, 3e18] {
        for table in [counted([(scale, scale, 1)]), counted([(scale, scale, 1), (2.0 * scale, 3.0 * scale, 1)])] {
            let scene = in_card(&widget, &table);
            assert_eq!(
                (scene.hits.len(), scene.colliding_labels(), scene.unlabelled_marks()),
                (table.rows.len(), 0, 0)
            );
            assert!(Drawing::of(&scene).texts().len() >= 4, "both axes have a title and a tick at {scale}");
        }
    }
}
