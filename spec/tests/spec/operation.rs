use chalkline_spec::{ApplyError, Dashboard, Kind, Layout, Operation, Placement, Widget, WidgetPatch, apply};

use crate::bars;

fn holding(widgets: Vec<Widget>) -> Dashboard {
    Dashboard { widgets, ..Dashboard::default() }
}

fn add(widget: Widget) -> Operation {
    Operation::AddWidget { widget: Box::new(widget) }
}

#[test]
fn a_widget_whose_place_is_taken_goes_beneath() {
    let dashboard = holding(vec![bars("w1", [0, 0, 6, 5]), bars("w2", [4, 5, 8, 2])]);
    let after = apply(&dashboard, &add(bars("w3", [2, 1, 4, 3]))).unwrap();
    assert_eq!(after.widgets[2].layout, Layout { x: 2, y: 7, w: 4, h: 3 });
}

#[test]
fn arranging_pushes_down_only_what_is_in_the_way() {
    let dashboard = holding(vec![bars("w1", [0, 0, 6, 5]), bars("w2", [6, 0, 6, 5]), bars("w3", [0, 5, 6, 5])]);
    let placements = vec![Placement { id: "w3".into(), layout: Layout { x: 0, y: 0, w: 6, h: 3 } }];
    let after = apply(&dashboard, &Operation::Arrange { placements }).unwrap();
    assert_eq!(after.widgets.iter().map(|widget| widget.layout.y).collect::<Vec<_>>(), [3, 0, 0]);
}

#[test]
fn the_patch_between_two_widgets_turns_one_into_the_other() {
    let old = bars("w1", [0, 0, 6, 5]);
    let mut new = Widget { title: "Top regions".into(), kind: Kind::Table, ..old.clone() };
    new.query.limit = Some(3);
    let update = Operation::UpdateWidget { id: old.id.clone(), patch: Box::new(WidgetPatch::between(&old, &new)) };
    assert_eq!(apply(&holding(vec![old]), &update).unwrap().widgets, [new]);
}

#[test]
fn operations_that_would_break_the_dashboard_are_refused() {
    let dashboard = holding(vec![bars("w1", [0, 0, 6, 5])]);
    let refusal = |operation: Operation| apply(&dashboard, &operation).unwrap_err();
    assert_eq!(refusal(add(bars("w1", [6, 0, 6, 5]))), ApplyError::IdTaken("w1".into()));
    assert_eq!(refusal(add(bars("w2", [u32::MAX, 0, 6, 5]))), ApplyError::OffGrid("Sales by region".into()));
    assert_eq!(refusal(Operation::RemoveWidget { id: "w9".into() }), ApplyError::NoWidget("w9".into()));
    assert_eq!(refusal(Operation::SetTitle { title: " ".into() }), ApplyError::EmptyTitle);
    let grouped_figure = refusal(add(Widget { kind: Kind::Kpi, ..bars("w2", [6, 0, 3, 2]) }));
    assert!(grouped_figure.to_string().contains("needs one number, with no grouping"));
}
