use chalkline_charts::Sheet;
use chalkline_spec::{Kind, Layout, Table, Widget};

use crate::fixtures::*;

fn placed(widget: Widget, [x, y, w, h]: [u32; 4], table: Table) -> (Widget, Table) {
    (Widget { layout: Layout { x, y, w, h }, ..widget }, table)
}

#[test]
fn a_sheet_holds_every_card_with_its_words_and_tooltips() {
    let widgets = [
        placed(widget(Kind::Kpi, vec![]), [0, 0, 3, 2], table([vec![cell(1234.5)]])),
        placed(split(by_shop(Kind::Bar), true), [6, 2, 6, 5], crossed(&[("A", "Front", 3.0), ("A", "Back", 4.0)])),
    ];
    let svg = sheet_svg("Q1 <review>", "shops.csv", &widgets);
    let drawing = Drawing::read(&svg);
    for text in ["Q1 <review>", "shops.csv", "1,234.50", "Sum of Takings by Shop and Till", "Front", "Back", "7"] {
        assert!(drawing.texts().contains(&text), "{text} is missing");
    }
    assert_eq!(drawing.all("title")[1].text, "A: Back 4, Front 3");
    // Six columns of 82⅔ within a margin of 24, and two rows of 62 beneath a banner of 76.
    assert!(svg.contains("translate(24 200)") && svg.contains("translate(496 0)") && !svg.contains("var("));
}

#[test]
fn a_table_grows_where_it_can_and_otherwise_says_what_it_leaves_out() {
    let list = placed(by_shop(Kind::Table), [0, 0, 6, 5], numbered(30));
    let alone = Drawing::read(&sheet_svg("", "", std::slice::from_ref(&list)));
    assert!(alone.texts().contains(&"Corner shop 29"));

    let beside = placed(by_shop(Kind::Bar), [6, 0, 6, 5], named(&[("A", 1.0)]));
    let hemmed = Drawing::read(&sheet_svg("", "", &[list, beside]));
    assert_eq!(hemmed.texts().iter().filter(|text| text.starts_with("Corner")).count(), 10);
    assert!(hemmed.texts().contains(&"Showing 10 of 30 rows"));
}

#[test]
fn pages_hold_every_row_and_every_column_of_a_table() {
    let mut wide = by_shop(Kind::Table);
    wide.query.measures = (0..30).map(|column| sum(&format!("Till {column}"))).collect();
    let row = |row: u32| {
        let figures = (0..30).map(move |column| cell(f64::from(1000 * (row + 1) + column)));
        [format!("Shop {row}").as_str().into()].into_iter().chain(figures).collect()
    };
    let chart = placed(by_shop(Kind::Bar), [6, 0, 6, 5], named(&[("A", 1.0)]));
    let pages = Sheet::default().pages(&[placed(wide, [0, 0, 6, 5], table((0..70).map(row))), chart], 0.707);
    let drawings: Vec<Drawing> = pages.iter().map(|page| Drawing::read(page)).collect();
    let texts: Vec<&str> = drawings.iter().flat_map(Drawing::texts).collect();
    for (row, column) in (1..=70).flat_map(|row| (0..30).map(move |column| (row, column))) {
        assert!(texts.contains(&format!("{row},{column:03}").as_str()), "row {row}, column {column} is missing");
    }
    assert!(texts.contains(&format!("Page {0} of {0}", pages.len()).as_str()));
}
