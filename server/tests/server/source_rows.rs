use chalkline_spec::api::{Actor, ExportRequest, FileFormat, Page, ResultsRequest, SourceRowsRequest, Viewpoint};
use chalkline_spec::{
    Clause, Dimension, Kind, Operation, Selected, Selection, Sort, Source, Value, Widget, WidgetPatch,
};

use crate::desk::Desk;

const LEDGER: &str = "Day,Team,Memo,Sales\n2023-12-31,Red,=1+1,5\n2024-01-01,Red,@home,-2.5\n2024-01-31,Blue,\"a, b\",40\n2024-02-01,,plain,300\n";

async fn desk(request: &str) -> (Desk, Widget) {
    let desk = Desk::with(&[("ledger.csv", LEDGER)]).await;
    desk.act(request).await;
    let widget = desk.state().dashboard.widgets.remove(0);
    (desk, widget)
}

fn picking(widget: &Widget, column: &str, key: Value) -> Viewpoint {
    let clause = Clause::one_of(Dimension::of(column), vec![key]);
    let selected = Selected { source: Source::Filter("f1".into()), dataset: widget.query.dataset.clone(), clause };
    Viewpoint { selection: Selection(vec![selected]), ..Viewpoint::default() }
}

async fn sales(desk: &Desk, widget: &Widget, viewpoint: Viewpoint, mark: Vec<Clause>) -> Vec<f64> {
    let page = Page { sort: Some("Sales".into()), descending: true, ..Page::default() };
    let found = desk
        .service
        .source_rows(&desk.id, &SourceRowsRequest { widget: widget.id.clone(), viewpoint, mark, page })
        .await
        .unwrap();
    assert_eq!(found.matching, found.page.rows.len() as u64);
    found.page.rows.iter().map(|row| row[3].as_f64().unwrap()).collect()
}

async fn file(
    desk: &Desk,
    widget: &Widget,
    format: FileFormat,
    viewpoint: Viewpoint,
    source_rows: Option<Vec<Clause>>,
) -> Vec<u8> {
    desk.service
        .export(
            &desk.id,
            &ExportRequest {
                format,
                widget: Some(widget.id.clone()),
                viewpoint,
                source_rows,
                paper: Default::default(),
            },
        )
        .await
        .unwrap()
        .bytes
}

#[tokio::test(flavor = "multi_thread")]
async fn a_drill_narrows_the_numbers_and_the_rows_alike() {
    let (desk, widget) = desk("sales by year").await;
    let drills = [(widget.id.clone(), vec!["2024-01-01".parse().unwrap()])].into();
    let request = ResultsRequest { drills, ..ResultsRequest::default() };
    let result = desk.service.results(&desk.id, &request).await.unwrap().widgets.remove(0);
    let table = result.table.unwrap();
    assert_eq!(
        (table.rows.iter().map(|row| row[1].as_f64().unwrap()).collect::<Vec<_>>(), result.narrowed),
        (vec![37.5, 300.0], true)
    );

    let january = result.widget.behind(&[(0, table.rows[0][0].clone())], &table);
    let drilled = Viewpoint { drills: request.drills, ..Viewpoint::default() };
    assert_eq!(sales(&desk, &widget, drilled.clone(), Vec::new()).await, [300.0, 40.0, -2.5]);
    assert_eq!(sales(&desk, &widget, drilled, january).await, [40.0, -2.5]);
    assert_eq!(sales(&desk, &widget, picking(&widget, "Team", Value::Null), Vec::new()).await, [300.0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rows_of_other_are_those_of_no_named_mark() {
    let (desk, mut widget) = desk("sales by team").await;
    widget.style.folds = vec![chalkline_spec::Fold { dimension: 0, keep: 1 }];
    let table = desk.service.query(&desk.id, &widget.drawn_query(&Selection::default())).await.unwrap();
    let other = widget.behind(&[(0, Value::Other(2))], &table);
    assert_eq!(sales(&desk, &widget, Viewpoint::default(), other).await, [40.0, 5.0, -2.5]);
}

#[tokio::test(flavor = "multi_thread")]
async fn text_in_a_spreadsheet_stays_text_and_numbers_stay_numbers() {
    let (desk, widget) = desk("sales by team").await;
    let red = || picking(&widget, "Team", "Red".into());
    let csv = String::from_utf8(file(&desk, &widget, FileFormat::Csv, red(), Some(Vec::new())).await).unwrap();
    assert_eq!(csv, "\u{feff}Day,Team,Memo,Sales\n2023-12-31,Red,'=1+1,5\n2024-01-01,Red,'@home,-2.5\n");
    assert_eq!(
        file(&desk, &widget, FileFormat::Csv, red(), None).await,
        "\u{feff}Team,Total sales\nRed,2.5\n".as_bytes()
    );

    desk.scratch.write("rows.xlsx", file(&desk, &widget, FileFormat::Xlsx, red(), Some(Vec::new())).await);
    let read = desk.scratch.run(&["inspect", "rows.xlsx", "--json"]).json();
    let columns = &read["datasets"][0]["columns"];
    let facts = serde_json::json!([columns[0]["type"], columns[0]["min"], columns[2]["min"], columns[3]["sum"]]);
    assert_eq!(facts, serde_json::json!(["date", "2023-12-31", "=1+1", 2.5]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_picture_is_stamped_and_a_page_holds_no_source_rows() {
    let (desk, widget) = desk("sales by year").await;
    let html =
        String::from_utf8(file(&desk, &widget, FileFormat::Html, picking(&widget, "Team", "Blue".into()), None).await)
            .unwrap();
    for stamped in ["ledger.csv · 1 of 4 rows · Day from 31 Dec 2023 to 1 Feb 2024", "Filters: Team is Blue · Exported"]
    {
        assert!(html.contains(stamped), "{stamped} is missing");
    }
    assert!(!html.contains("a, b"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rows_are_those_that_a_limit_or_a_measure_keeps_and_come_to_its_figure() {
    let (desk, mut widget) = desk("sales by team").await;
    let red = Clause::one_of(Dimension::of("Team"), vec!["Red".into()]);
    let (plain, mut limited) = (widget.query.clone(), widget.query.clone());
    let mut narrowed = plain.asking(Vec::new(), plain.measures.clone());
    narrowed.measures[0].calculation = narrowed.measures[0].calculation.clone().only(&red);
    (limited.limit, limited.sort) = (Some(2), Sort::Smallest);
    let mut pairs = limited.clone();
    pairs.dimensions.push(Dimension::of("Memo"));
    for (query, expected) in [(limited, vec![40.0, 5.0, -2.5]), (pairs, vec![5.0, -2.5]), (narrowed, vec![5.0, -2.5])] {
        let patch = Box::new(WidgetPatch::between(&widget, &Widget { kind: Kind::Table, query, ..widget.clone() }));
        desk.service.edit(&desk.id, Actor::Person, &[Operation::UpdateWidget { id: widget.id, patch }]).await.unwrap();
        widget = desk.state().dashboard.widgets.remove(0);
        assert_eq!(sales(&desk, &widget, Viewpoint::default(), Vec::new()).await, expected);
        let (viewpoint, mark, page) = Default::default();
        let request = SourceRowsRequest { widget: widget.id.clone(), viewpoint, mark, page };
        let totals = desk.service.source_rows(&desk.id, &request).await.unwrap().totals;
        assert_eq!(totals[0].value.as_f64(), Some(expected.iter().sum()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ratio_gives_its_terms_and_an_average_its_count() {
    let ledger = "Team,Sales,Profit\nRed,10,1\nRed,30,\nBlue,60,4\n";
    // The sale whose profit is unknown is on neither side of the margin.
    for (request, expected) in [("profit margin", vec![5.0 / 70.0, 5.0, 70.0]), ("average profit", vec![2.5, 2.0])] {
        let desk = Desk::with(&[("ledger.csv", ledger)]).await;
        desk.act(request).await;
        let (widget, (viewpoint, mark, page)) = (desk.state().dashboard.widgets.remove(0).id, Default::default());
        let found = desk.service.source_rows(&desk.id, &SourceRowsRequest { widget, viewpoint, mark, page }).await;
        let totals: Vec<f64> = found.unwrap().totals.iter().filter_map(|total| total.value.as_f64()).collect();
        assert_eq!(totals, expected, "{request}");
    }
}
