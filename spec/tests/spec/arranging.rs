use chalkline_spec::{Dashboard, Layout, Operation, apply};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::bars;

/// Two halves above a whole row.
fn board() -> Dashboard {
    Dashboard {
        widgets: vec![bars("a", [0, 0, 6, 4]), bars("b", [6, 0, 6, 4]), bars("c", [0, 4, 12, 5])],
        ..Dashboard::default()
    }
}

fn put(dashboard: &Dashboard, id: &str, [x, y, w, h]: [u32; 4]) -> Dashboard {
    apply(dashboard, &Operation::Arrange { placements: dashboard.rearranged(&id.into(), Layout { x, y, w, h }) })
        .unwrap()
}

fn places(dashboard: &Dashboard) -> Vec<[u32; 4]> {
    dashboard.widgets.iter().map(|widget| widget.layout).map(|Layout { x, y, w, h }| [x, y, w, h]).collect()
}

#[test]
fn widgets_swap_pass_and_make_room() {
    for (id, wanted, expected) in [
        ("a", [5, 1, 6, 4], [[6, 0, 6, 4], [0, 0, 6, 4], [0, 4, 12, 5]]),
        ("c", [0, 1, 12, 5], [[0, 5, 6, 4], [6, 5, 6, 4], [0, 0, 12, 5]]),
        ("a", [0, 4, 6, 4], [[0, 4, 4, 5], [0, 0, 12, 4], [4, 4, 8, 5]]),
        ("a", [6, 4, 6, 4], [[8, 4, 4, 5], [0, 0, 12, 4], [0, 4, 8, 5]]),
        ("a", [0, 8, 6, 4], [[0, 9, 12, 4], [0, 0, 12, 4], [0, 4, 12, 5]]),
        ("a", [0, 1, 6, 4], [[0, 0, 6, 4], [6, 0, 6, 4], [0, 4, 12, 5]]),
        ("a", [0, 0, 8, 6], [[0, 0, 8, 6], [8, 0, 4, 4], [0, 6, 12, 5]]),
        ("a", [0, 0, 12, 4], [[0, 0, 12, 4], [6, 4, 6, 4], [0, 8, 12, 5]]),
        ("c", [0, 4, 1, 1], [[0, 0, 6, 4], [6, 0, 6, 4], [0, 4, 3, 3]]),
    ] {
        assert_eq!(places(&put(&board(), id, wanted)), expected, "{id} to {wanted:?}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_move_leaves_no_hole_and_other_rows_whole(moves in prop::collection::vec((0..7_usize, 0..12_u32, 0..25_u32), 1..8)) {
        let mut dashboard = board();
        dashboard.widgets.extend([("d", 0, 3), ("e", 3, 5), ("f", 8, 4)].map(|(id, x, w)| bars(id, [x, 9, w, 3])));
        dashboard.widgets.push(bars("g", [0, 12, 12, 6]));
        for (which, x, y) in moves {
            let (id, from) = (dashboard.widgets[which].id.clone(), dashboard.widgets[which].layout);
            let (before, after) = (places(&dashboard), put(&dashboard, &id.0, [x, y, from.w, from.h]));
            dashboard = after;
            let after = places(&dashboard);
            prop_assert_eq!(after.iter().map(|[.., w, h]| w * h).sum::<u32>(), 12 * dashboard.bottom());
            let is_apart = |(old, new): &(&[u32; 4], &[u32; 4])| old[1] != from.y && new[1] != after[which][1];
            prop_assert!(before.iter().zip(&after).filter(is_apart).all(|(old, new)| (old[0], &old[2..]) == (new[0], &new[2..])));
        }
    }

    #[test]
    fn what_is_shown_while_dragging_is_what_is_saved(moves in prop::collection::vec((0..3_usize, prop::array::uniform4(0..15_u32)), 1..8)) {
        let mut dashboard = board();
        for (which, [x, y, w, h]) in moves {
            let mut shown = dashboard.clone();
            let id = shown.widgets[which].id.clone();
            for place in dashboard.rearranged(&id, Layout { x, y, w, h }) {
                shown.widget_mut(&place.id).unwrap().layout = place.layout;
            }
            dashboard = put(&dashboard, &id.0, [x, y, w, h]);
            prop_assert_eq!(places(&dashboard), places(&shown));
        }
    }
}
