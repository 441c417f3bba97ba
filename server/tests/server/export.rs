use resvg::tiny_skia::Pixmap;
use serde_json::{Value as Json, json};

use crate::command::Scratch;

/// North adds up to 1,350.75.
const SALES: &str = "Region,Sales\nNorth,1200.25\n<b>South</b>,40.5\nNorth,150.5\n<b>South</b>,9.25\n";
const ASK: &str = "a bar chart of total sales by region";

fn exported(name: &str) -> Vec<u8> {
    let scratch = Scratch::with("sales.csv", SALES);
    let run = scratch.run(&["build", "sales.csv", "--ask", ASK, "--out", name]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    std::fs::read(scratch.path(name)).unwrap()
}

#[test]
fn an_svg_holds_the_numbers_and_keeps_names_as_text() {
    let svg = String::from_utf8(exported("out.svg")).unwrap();
    let document = resvg::usvg::roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> = document.descendants().filter_map(|node| node.text()).collect();
    for text in ["North: 1,350.75", "<b>South</b>: 49.75", "sales.csv · 4 rows"] {
        assert!(texts.contains(&text), "{text} is missing");
    }
}

#[test]
fn an_html_file_stands_alone_and_lists_its_numbers() {
    let html = String::from_utf8(exported("out.HTML")).unwrap();
    assert!(html.contains(r#"<td>&lt;b&gt;South&lt;/b&gt;</td><td class="number">49.75</td>"#));
    assert_eq!([html.matches("url(").count(), html.matches("url(data:font/otf;base64,").count()], [2, 2]);
    for markup in ["<b>", "<script", "href=", "src="] {
        assert!(!html.contains(markup), "it holds {markup}");
    }
}

#[test]
fn a_png_shows_the_bars_and_their_text() {
    let picture = Pixmap::decode_png(&exported("out.png")).unwrap();
    let count =
        |colour| picture.pixels().iter().filter(|pixel| [pixel.red(), pixel.green(), pixel.blue()] == colour).count();
    // The grid's 980 and two margins of 24, at twice the size.
    assert_eq!(picture.width(), 2_056);
    assert!(count([0x2f, 0x5f, 0xd0]) > 5_000, "the bars are missing");
    assert!(count([0x1f, 0x27, 0x35]) > 500, "the text is missing");
}

#[test]
fn a_pdf_is_drawn_in_vectors_with_the_bundled_font() {
    let pdf = String::from_utf8_lossy(&exported("out.pdf")).into_owned();
    assert!(pdf.starts_with("%PDF-") && pdf.contains("Inter-Regular") && pdf.contains("Inter-SemiBold"));
    assert!(!pdf.replace(' ', "").contains("/Subtype/Image"));
}

#[test]
fn yaml_holds_the_definition_and_names_the_data_file() {
    let yaml: Json = serde_saphyr::from_slice(&exported("out.yaml")).unwrap();
    let dashboard: chalkline_spec::Dashboard = serde_json::from_value(yaml["dashboard"].clone()).unwrap();
    let query = &dashboard.widgets[0].query;
    assert_eq!(yaml["format"], chalkline_spec::FORMAT_VERSION);
    assert_eq!(yaml["datasets"], json!([{"id": query.dataset, "name": "sales", "file": "sales.csv"}]));
    assert_eq!(query.fields(), ["Region", "Sales"]);
}

#[test]
fn an_unknown_extension_is_refused_with_the_ones_that_work() {
    let scratch = Scratch::with("sales.csv", SALES);
    let run = scratch.run(&["build", "sales.csv", "--ask", ASK, "--out", "out.docx"]);
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.contains("out.docx") && run.stderr.contains(".html, .png, .pdf, .svg, .yaml, .xlsx or .csv"),
        "{}",
        run.stderr
    );
    assert!(!scratch.path("out.docx").exists());
}

#[test]
fn one_widget_or_its_rows_can_be_written_but_never_over_the_data() {
    let scratch = Scratch::with("sales.csv", SALES);
    let build = |options: &[&str]| {
        scratch.run(&[&["build", "sales.csv", "--ask", ASK, "--ask", "add total sales"], options].concat())
    };
    let written = || std::fs::read_to_string(scratch.path("out.csv")).unwrap();
    assert!(build(&["--out", "out.csv"]).stderr.contains("A CSV file holds one table"));
    build(&["--out", "out.csv", "--widget", "sales by region"]);
    assert_eq!(written(), "\u{feff}Region,Total sales\nNorth,1350.75\n<b>South</b>,49.75\n");
    build(&["--out", "out.csv", "--widget", "sales by region", "--source-rows"]);
    assert_eq!(written(), format!("\u{feff}{SALES}"));
    assert_eq!(build(&["--out", "./sales.csv", "--widget", "sales by region"]).status, 2);
    assert_eq!(std::fs::read_to_string(scratch.path("sales.csv")).unwrap(), SALES);
}

#[test]
fn a_workbook_keeps_a_pivots_shape_and_its_totals() {
    let scratch = Scratch::with(
        "sales.csv",
        "Region,Channel,Sales\nNorth,Web,$1\nNorth,Shop,$20\nSouth,Web,$300\nSouth,Shop,$4000\n",
    );
    let ask = "a pivot table of sales by region and channel";
    assert_eq!(scratch.run(&["build", "sales.csv", "--ask", ask, "--out", "out.xlsx"]).status, 0);
    let mut workbook = calamine::open_workbook_auto(scratch.path("out.xlsx")).unwrap();
    let sheets = calamine::Reader::worksheets(&mut workbook);
    let line = |row: &[calamine::Data]| row.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = sheets.iter().flat_map(|(_, sheet)| sheet.rows().map(line)).collect();
    for row in ["Region Shop Web Total", "North 20 1 21", "South 4000 300 4300", "Total 4020 301 4321"] {
        assert!(lines.iter().any(|line| line == row), "{row} is not in {lines:?}");
    }
}
