//! Markup, quotes and formulas in a file's name, its headers, its cells and the titles stay text in every export.

use std::io::{Cursor, Read};

use chalkline::{Actor, DashboardFile};
use chalkline_spec::Operation;
use chalkline_spec::api::{ExportRequest, FileFormat};
use resvg::usvg::roxmltree::Document;

use crate::desk::Desk;

const FILE: &str = "<q>'f\".csv";
const HEADER: &str = "=<q h='1'>";
const CELL: &str = "=1&\"]]><q>";
const TITLE: &str = "@</text></title><q t=\"2\">";

#[tokio::test(flavor = "multi_thread")]
async fn hostile_text_stays_text_in_every_export() {
    let cell = format!("\"{}\"", CELL.replace('"', "\"\""));
    let desk = Desk::with(&[(FILE, &format!("{HEADER},Sales\n{cell},5\nPlain,2\n{cell},1\nPlain,1\n"))]).await;
    desk.act("make me a dashboard").await;
    let chart = desk.state().dashboard.widgets.into_iter().find(|widget| !widget.query.dimensions.is_empty()).unwrap();
    desk.rename(&chart.id, TITLE).await;
    desk.service.edit(&desk.id, Actor::Person, &[Operation::SetTitle { title: TITLE.to_owned() }]).await.unwrap();
    let export = async |format, source_rows: Option<_>| {
        let widget = (format == FileFormat::Csv).then(|| chart.id.clone());
        let request =
            ExportRequest { format, widget, viewpoint: Default::default(), source_rows, paper: Default::default() };
        let download = desk.service.export(&desk.id, &request).await.unwrap();
        assert!(download.name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-.".contains(letter)));
        download.bytes
    };
    let text = async |format, source_rows| String::from_utf8(export(format, source_rows).await).unwrap();
    let words = |xml: &str| {
        let document = Document::parse(xml).unwrap();
        assert!(!document.descendants().any(|node| ["q", "f"].contains(&node.tag_name().name())));
        document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect::<String>()
    };

    let drawn = words(&text(FileFormat::Svg, None).await);
    assert_eq!([FILE, CELL, TITLE].map(|part| drawn.contains(part)), [true; 3], "{drawn}");
    let html = text(FileFormat::Html, None).await;
    assert!(!html.contains("<q") && html.contains("=&lt;q h="));
    assert!(
        export(FileFormat::Png, None).await.starts_with(b"\x89PNG")
            && export(FileFormat::Pdf, None).await.starts_with(b"%PDF")
    );

    for source_rows in [None, Some(Vec::new())] {
        let csv = text(FileFormat::Csv, source_rows).await;
        let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).into_records();
        assert_eq!(
            [(); 2].map(|()| rows.next().unwrap().unwrap()[0].to_owned()),
            [format!("'{HEADER}"), format!("'{CELL}")]
        );
    }
    let (mut workbook, mut held) =
        (zip::ZipArchive::new(Cursor::new(export(FileFormat::Xlsx, None).await)).unwrap(), String::new());
    for index in 0..workbook.len() {
        let mut xml = String::new();
        workbook.by_index(index).unwrap().read_to_string(&mut xml).unwrap();
        held += &words(&xml);
    }
    assert_eq!([FILE, HEADER, CELL].map(|part| held.contains(part)), [true; 3], "{held}");

    let file = desk.service.dashboard_file(&desk.id, &[]).unwrap();
    assert_eq!(DashboardFile::from_yaml(&file.to_yaml().unwrap()).unwrap(), file);
}
