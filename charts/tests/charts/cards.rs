use chalkline_charts::{Colour, Size, Tone, footnote, grid, headline, legend, plot_size};
use chalkline_spec::{Comparison, Fold, Kind, NumberFormat, Polarity, Sort, Table, Value};
use chrono::NaiveDate;

use crate::fixtures::*;

#[test]
fn a_plot_has_its_card_less_the_frame_header_and_legend() {
    // Six of twelve columns are (980 − 12) ÷ 2 = 484 wide, and five rows are 5 × 50 + 4 × 12 = 298 high.
    let mut widget = by_shop(Kind::Bar);
    widget.layout.w = 6;
    assert_eq!(plot_size(&widget, &numbered(2)), Size { width: 454.0, height: 226.0 });
    assert_eq!(plot_size(&split(widget, false), &crossed(&[("A", "x", 1.0), ("A", "y", 1.0)])).height, 204.0);
}

#[test]
fn series_past_the_palette_share_one_grey_item() {
    let table = table((1..=11).map(|till| vec!["A".into(), Value::Int(till), Value::Int(till)]));
    let items = legend(&split(by_shop(Kind::Bar), true), &table);
    assert_eq!(
        items.iter().map(|item| item.label.as_str()).collect::<Vec<_>>(),
        ["11", "10", "9", "8", "7", "6", "5", "4", "3 more"]
    );
    assert_eq!(items[8].colour, Colour::Other);
    assert_eq!(legend(&by_shop(Kind::Bar), &numbered(3)), []);
    assert_eq!(legend(&by_shop(Kind::Pie), &with_shares(numbered(3))), []);
}

#[test]
fn a_footnote_tells_what_is_folded_or_cut() {
    let mut widget = by_shop(Kind::Bar);
    assert_eq!(footnote(&widget, &numbered(3)), None);
    assert_eq!(footnote(&widget, &Table { groups: 12_000, ..numbered(5_000) }).unwrap(), "First 5,000 of 12,000 rows");

    widget.query.limit = Some(10);
    assert_eq!(footnote(&widget, &Table { groups: 17, ..numbered(10) }).unwrap(), "Top 10 of 17");

    widget.style.folds = vec![Fold { dimension: 0, keep: 7 }];
    let folded = table(numbered(7).rows.into_iter().chain([vec![Value::Other(605), cell(1.0)]]));
    assert_eq!(footnote(&widget, &folded).unwrap(), "Top 7 of 612, the rest as Other");
    widget.query.sort = Sort::Smallest;
    assert_eq!(footnote(&widget, &folded).unwrap(), "Bottom 7 of 612, the rest as Other");
}

#[test]
fn a_headline_is_in_full_until_it_is_too_long() {
    let figure = |value| {
        let headline = headline(&widget(Kind::Kpi, vec![]), &table([vec![value]]));
        [headline.text, headline.full]
    };
    assert_eq!(figure(cell(243_960.061)), ["243,960.06", "243,960.06"]);
    assert_eq!(figure(cell(123_456_789.5)), ["123M", "123,456,789.50"]);
    assert_eq!(figure(Value::Int(9_007_199_254_740_993))[1], "9,007,199,254,740,993");
    assert_eq!(figure(date("2024-03-01"))[0], "1 Mar 2024");
    assert_eq!(figure(Value::Null), ["—", "—"]);
}

#[test]
fn a_change_needs_a_positive_base_and_takes_its_tone_from_the_polarity() {
    let change = |format, polarity, recent, earlier| {
        let mut widget = widget(Kind::Kpi, vec![]);
        let days = [NaiveDate::MIN; 2];
        widget.query.measures[0].format = format;
        widget.comparison = Some(Comparison {
            period: None,
            absolute: false,
            column: "Day".to_owned(),
            recent: days,
            earlier: days,
            label: "vs 2024".to_owned(),
            polarity,
        });
        let change = headline(&widget, &table([vec![cell(1.0), cell(recent), cell(earlier)]])).change;
        change.map(|change| (change.text, change.tone))
    };
    let plain = |recent, earlier| change(NumberFormat::Plain, Polarity::RiseIsGood, recent, earlier);
    assert_eq!(plain(246.2, 200.0), Some(("▲ 23.1%".to_owned(), Tone::Good)));
    assert_eq!(plain(-50.0, 100.0), Some(("▼ 150.0%".to_owned(), Tone::Bad)));
    assert_eq!(plain(100.0, 100.0), Some(("0.0%".to_owned(), Tone::Neutral)));
    assert_eq!(
        [plain(5.0, 0.0), plain(5.0, -1.0), plain(5.0, f64::NAN), plain(f64::NAN, 5.0)],
        [None, None, None, None]
    );
    assert_eq!(
        change(NumberFormat::Percent, Polarity::RiseIsBad, 0.139, 0.15),
        Some(("▼ 1.1 pt".to_owned(), Tone::Good))
    );
}

#[test]
fn an_absolute_change_is_in_the_measures_units_and_may_cross_zero() {
    let mut widget = widget(Kind::Kpi, vec![]);
    widget.query.measures[0].format = NumberFormat::Unit("°C".to_owned());
    let (days, label, polarity) = ([NaiveDate::MIN; 2], String::new(), Polarity::Neutral);
    widget.comparison = Some(Comparison {
        period: None,
        column: "Day".to_owned(),
        recent: days,
        earlier: days,
        label,
        polarity,
        absolute: true,
    });
    let change = headline(&widget, &table([vec![cell(1.0), cell(1.5), cell(-2.0)]])).change.unwrap();
    assert_eq!(change.text, format!("▲ {}", widget.query.measures[0].format.full(3.5)));
}

#[test]
fn a_column_keeps_the_same_decimals_all_the_way_down() {
    let column = |format, numbers: &[f64]| {
        let mut widget = by_shop(Kind::Table);
        widget.query.measures[0].format = format;
        let grid = grid(&widget, &table(numbers.iter().map(|number| vec!["A".into(), cell(*number)])));
        assert_eq!((grid.headings, grid.key_columns), (vec!["Shop".to_owned(), "Takings".to_owned()], 1));
        grid.rows.into_iter().map(|mut row| row.remove(1)).collect::<Vec<_>>()
    };
    assert_eq!(
        column(NumberFormat::Plain, &[1200.0, 2.675, -0.05, -1e-13, f64::NAN]),
        ["1,200.00", "2.68", "−0.05", "0.00", "—"]
    );
    assert_eq!(column(NumberFormat::Plain, &[1_234_567.0, 3.0]), ["1,234,567", "3"]);
    assert_eq!(column(NumberFormat::Plain, &[0.0042, 0.001]), ["0.00420", "0.00100"]);
    assert_eq!(column(NumberFormat::Percent, &[1.0, 0.1474]), ["100.0%", "14.7%"]);
    assert_eq!(column(NumberFormat::Currency("CHF".to_owned()), &[-2.5, 3.0]), ["−CHF 2.50", "CHF 3.00"]);
}
