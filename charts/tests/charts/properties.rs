use chalkline_charts::{Colours, Size, draw, footnote, grid, headline};
use chalkline_spec::{DatePart, Dimension, Grain, Kind, Layout, NumberFormat, Orientation, Sort, Table, Value, Widget};
use chrono::{DateTime, NaiveDate};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::fixtures::*;

const CHARTS: [Kind; 10] = [
    Kind::Bar,
    Kind::Line,
    Kind::Area,
    Kind::Pie,
    Kind::Histogram,
    Kind::Scatter,
    Kind::Heatmap,
    Kind::Funnel,
    Kind::Waterfall,
    Kind::Treemap,
];

fn any_number() -> BoxedStrategy<Value> {
    let extremes =
        vec![0.0, f64::MAX, f64::MIN, f64::MIN_POSITIVE, 5e-324, 1e15, 1e15 + 0.25, 0.1 + 0.2, 0.3, f64::INFINITY];
    prop_oneof![
        (-3..4_i64).prop_map(Value::Int),
        any::<i64>().prop_map(Value::Int),
        any::<f64>().prop_map(Value::Float),
        select(extremes).prop_map(Value::Float),
        Just(Value::Null),
    ]
    .boxed()
}

fn any_date() -> BoxedStrategy<Value> {
    prop_oneof![
        select(vec![NaiveDate::MIN, NaiveDate::MAX, NaiveDate::default()]).prop_map(Value::Date),
        (-99_999..99_999_i64)
            .prop_map(|second| Value::DateTime(DateTime::from_timestamp(second, 7).unwrap().naive_utc())),
    ]
    .boxed()
}

fn any_value() -> BoxedStrategy<Value> {
    let text = vec(any::<char>(), 0..40).prop_map(|letters| Value::Text(letters.into_iter().collect()));
    prop_oneof![
        any_number(),
        any_date(),
        text,
        any::<u64>().prop_map(Value::Other),
        any::<bool>().prop_map(Value::Bool)
    ]
    .boxed()
}

fn any_dimension() -> impl Strategy<Value = Dimension> {
    let column = || "Key".to_owned();
    prop_oneof![
        Just(Dimension::of("Key")),
        select(Grain::ALL.to_vec()).prop_map(move |grain| Dimension::period(column(), grain)),
        Just(Dimension::Part { column: column(), part: DatePart::Weekday }),
        select(vec![1.0, 0.0, -1.0, 1e-300, 1e200, f64::NAN])
            .prop_map(move |width| Dimension::Bins { column: column(), width }),
    ]
}

prop_compose! {
    fn styled(kinds: Vec<Kind>)(
        kind in select(kinds),
        stacked: bool,
        multiples: bool,
        extras: bool,
        orientation in select(vec![Orientation::Horizontal, Orientation::Vertical]),
        sort in select(vec![Sort::KeysAscending, Sort::KeysDescending, Sort::Largest]),
        format in select(vec![NumberFormat::Plain, NumberFormat::Percent, NumberFormat::Currency("<€".to_owned())]),
    ) -> Widget {
        let mut widget = widget(kind, vec![]);
        (widget.style.stacked, widget.style.orientation, widget.query.sort) = (stacked, orientation, sort);
        (widget.style.multiples, widget.style.trend_line) = (multiples, stacked);
        (widget.style.full_stacks, widget.style.cell_bars) = (extras, extras);
        widget.query.measures[0].format = format;
        widget
    }
}

prop_compose! {
    /// Keys of any sort under any dimension, in rows that usually have the right length.
    fn hostile()(
        mut widget in styled([&CHARTS[..], &[Kind::Kpi, Kind::Table, Kind::Pivot, Kind::Combo]].concat()),
        dimensions in prop_oneof![5 => vec(any_dimension(), 1..3), 1 => vec(any_dimension(), 0..4)],
        rows in prop_oneof![Just(any_number()), Just(any_date()), Just(any_value())]
            .prop_flat_map(|key| vec((key, any_value(), vec(any_number(), 4)), 0..14)),
        measures in 1..4_usize,
        lacking in select(vec![0, 0, 0, 0, 0, 1]),
        (w, h, groups) in (0..13_u32, 0..9_u32, 0..14_u64),
    ) -> (Widget, Table) {
        widget.query.measures.extend([sum("Takings").share(), sum("Visits")]);
        widget.query.measures.truncate(measures);
        let row = |(key, split, numbers): (Value, Value, Vec<Value>)| {
            let keys = [key, split].into_iter().take(dimensions.len());
            keys.chain(numbers).take(dimensions.len() + measures - lacking).collect()
        };
        let mut table = Table { groups, ..table(rows.into_iter().map(row)) };
        table.partial = table.rows.iter().step_by(3).filter_map(|row| row.first().cloned()).collect();
        (widget.query.dimensions, widget.layout) = (dimensions, Layout { x: 0, y: 0, w, h });
        (widget, table)
    }
}

prop_compose! {
    /// What a real query gives, in a card of a usual size.
    fn usual()(
        mut widget in styled(CHARTS.to_vec()),
        points in vec(("[A-Za-z東 ]{1,30}", -0.3..1.0_f64), 1..70),
        grain in proptest::option::of(select(Grain::ALL.to_vec())),
        (w, h, magnitude, tills) in (4..13_u32, 4..8_u32, -3..10_i32, 1..4_i64),
    ) -> (Widget, Table) {
        let numbers = || points.iter().map(|(_, number)| number * 10_f64.powi(magnitude));
        let (dimension, mut table) = match grain {
            _ if widget.kind == Kind::Histogram => {
                let rows = numbers().zip(0..).map(|(number, bin)| vec![Value::Int(bin * 250), cell(number)]);
                (Dimension::Bins { column: "Key".to_owned(), width: 250.0 }, table(rows))
            }
            Some(grain) => (Dimension::period("Key", grain), periods(grain, "2024-01-01", numbers())),
            None => {
                let rows = points.iter().zip(numbers()).enumerate();
                (Dimension::of("Key"), table(rows.map(|(index, ((name, _), number))| vec![Value::Text(format!("{name}{index}")), cell(number)])))
            }
        };
        table.partial = table.rows.last().filter(|_| grain.is_some()).map(|row| row[0].clone()).into_iter().collect();
        (widget.query.dimensions, widget.layout) = (vec![dimension], Layout { x: 0, y: 0, w, h });
        if tills > 1 && !matches!(widget.kind, Kind::Pie | Kind::Histogram | Kind::Funnel | Kind::Waterfall) {
            widget.query.dimensions.push(Dimension::of("Till"));
            let split = |row: &Vec<Value>| (0..tills).map(|till| vec![row[0].clone(), Value::Int(till), row[1].clone()]).collect::<Vec<_>>();
            table.rows = table.rows.iter().flat_map(split).collect();
        }
        (widget, table)
    }
}

fn assert_sound(svg: &str) {
    for element in Drawing::read(svg).0 {
        for name in ["x", "y", "cx", "cy", "width", "height", "font-size"] {
            let number = element.attributes.get(name).map_or(0.0, |_| element.number(name));
            assert!(number.is_finite() && (number >= 0.0 || name.len() <= 2), "{name} is {number} in {svg}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_table_at_any_size_gives_well_formed_svg(
        (widget, table) in hostile(),
        [width, height] in [(); 2].map(|()| prop_oneof![5 => 30.0..500.0_f32, 1 => proptest::num::f32::ANY]),
    ) {
        let scene = draw(&widget, &table, Size { width, height }, &table.partial);
        assert_sound(&scene.to_svg(Colours::Variables));
        prop_assert!(scene.hits.len() <= table.rows.len());
        prop_assert!(!headline(&widget, &table).text.is_empty());
        prop_assert!(footnote(&widget, &table).is_some() || !table.is_cut_short());
        let grid = grid(&widget, &table);
        prop_assert!(grid.rows.iter().all(|row| row.len() == grid.headings.len()));
        assert_sound(&sheet_svg("Title", "", &[(widget, table)]));
    }

    #[test]
    fn labels_never_collide_in_a_card_of_a_usual_size((widget, table) in usual()) {
        let scene = in_card(&widget, &table);
        prop_assert_eq!(scene.colliding_labels(), 0, "{}", scene.to_svg(Colours::Literal(Default::default())));
    }
}
