//! Every kind on each sort of awkward data. `UPDATE_EXPECT=1` rewrites the pictures: look at them before committing.

use chalkline_spec::{Dimension, Grain, Kind, Layout, NumberFormat, Table, Value, Widget, box_measures};

use crate::fixtures::*;

const BLANK: f64 = f64::NAN;

fn card(kind: Kind, rows: &[(&str, f64)]) -> (Widget, Table) {
    let numbers = || rows.iter().map(|(_, number)| *number);
    let each =
        |cells: &dyn Fn(f64) -> Vec<f64>| {
            table(rows.iter().map(|(name, number)| {
                [(*name).into()].into_iter().chain(cells(*number).into_iter().map(cell)).collect()
            }))
        };
    let mut shown = by_shop(kind);
    let result = match kind {
        Kind::Kpi | Kind::Text => {
            shown.query.dimensions.clear();
            shown.style.text = format!("**{}** took {{Takings}}.", rows.first().map_or("Nobody", |row| row.0));
            table([vec![cell(numbers().next().unwrap_or(BLANK))]])
        }
        Kind::Bar | Kind::Funnel | Kind::Treemap | Kind::Table => named(rows),
        Kind::Map => {
            let countries = ["Spain", "FR"].into_iter().chain(rows.iter().skip(2).map(|row| row.0));
            named(&countries.zip(numbers()).collect::<Vec<_>>())
        }
        Kind::Waterfall => {
            let total = numbers().filter(|number| !number.is_nan()).reduce(|a, b| a + b).unwrap_or(BLANK);
            Table { also: vec![table([vec![cell(total)]])], ..named(rows) }
        }
        Kind::Pie => with_shares(named(rows)),
        Kind::Line | Kind::Area => {
            shown = by_period(kind, Grain::Month);
            periods(Grain::Month, "2024-11-01", numbers())
        }
        Kind::Histogram => {
            shown = widget(kind, vec![Dimension::Bins { column: "Size".into(), width: 10.0 }]);
            table((0..).zip(numbers()).map(|(bin, number)| vec![Value::Int(bin * 10), cell(number)]))
        }
        Kind::Combo | Kind::Scatter => {
            shown.query.measures.push(sum("Costs"));
            each(&|number| vec![number, number.abs() * 0.6])
        }
        Kind::Box => {
            shown.query.measures = box_measures("Takings", &NumberFormat::Plain);
            each(&|number| [-0.4, -0.15, 0.0, 0.2, 0.5].map(|spread| number + number.abs() * spread).to_vec())
        }
        Kind::Heatmap | Kind::Pivot => {
            shown = split(shown, false);
            crossed(
                &rows
                    .iter()
                    .flat_map(|(name, number)| [(*name, "Front", *number), (*name, "Back", number / 2.0)])
                    .collect::<Vec<_>>(),
            )
        }
    };
    (Widget { title: kind.noun().to_owned(), ..shown }, result)
}

#[test]
fn every_kind_is_drawn_as_it_was_last_seen() {
    let long = "The Old Curiosity Shop and Tea Rooms by the Northern Harbour Wall";
    let cases: [(&str, &[(&str, f64)]); 6] = [
        ("no-rows", &[]),
        ("one-row", &[("Hull", 42.0)]),
        ("blanks-and-negatives", &[("Hull", 120.0), ("York", BLANK), ("Bath", 30.0), ("Ely", -45.0)]),
        ("huge", &[("Hull", 8.4e14), ("York", 3.1e13), ("Bath", 12.0)]),
        ("tiny", &[("Hull", 0.000_084), ("York", 0.000_031), ("Bath", 0.000_002)]),
        (
            "long-and-non-latin",
            &[(long, 90.0), ("東京都千代田区本店", 70.0), ("Магазин на Невском", 40.0), ("متجر القاهرة", 20.0)],
        ),
    ];
    for (name, rows) in cases {
        let place = |(at, kind): (u32, Kind)| {
            let (widget, table) = card(kind, rows);
            (Widget { layout: Layout { x: at % 3 * 4, y: at / 3 * 4, w: 4, h: 4 }, ..widget }, table)
        };
        let cards: Vec<_> = (0..).zip(Kind::ALL).map(place).collect();
        for (widget, table) in &cards {
            assert_eq!(in_card(widget, table).colliding_labels(), 0, "{name}: {}", widget.title);
        }
        let path = std::env::current_dir().unwrap().join(format!("tests/snapshots/{name}.svg"));
        expect_test::expect_file![path]
            .assert_eq(&sheet_svg(name, "", &cards).replace("<text", "\n<text").replace("<g", "\n<g"));
    }
}
