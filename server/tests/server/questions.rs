//! The examples of `docs/questions.md`, and what selections do to them.

use chalkline::Actor;
use chalkline_spec::api::{ExportRequest, FileFormat, Page, ResultsRequest, SourceRowsRequest, Viewpoint};
use chalkline_spec::{
    Clause, Dimension, Grain, Kind, Layout, Operation, Query, Selected, Selection, Source, Style, Value, Widget,
};
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::Desk;
use crate::served::Served;

const MANUAL: &str = include_str!("../../../docs/questions.md");
const SALES: &str = "{type: aggregate, function: sum, of: {column: Amount}}";
const AMOUNT: usize = 7;

struct Example {
    /// The words before it.
    about: &'static str,
    query: Json,
    rows: Vec<Vec<String>>,
}

/// Each with the words before it and the words after it.
fn blocks(language: &str) -> Vec<[&'static str; 3]> {
    let parts: Vec<&str> = MANUAL.split("```").collect();
    let blocks = parts.windows(3).step_by(2);
    blocks.filter_map(|it| Some([it[0], it[1].strip_prefix(language)?, it[2]])).collect()
}

fn files() -> Vec<(&'static str, &'static str)> {
    blocks("csv ").into_iter().map(|[_, text, _]| text.split_once('\n').unwrap()).collect()
}

fn parsed(yaml: &str) -> Json {
    serde_saphyr::from_str(&yaml.replace("SALES", SALES).replace("ROWS", "{type: rows}")).unwrap()
}

fn examples() -> Vec<Example> {
    let example = |[about, yaml, after]: [&'static str; 3]| {
        let lines = after.trim_start().lines().take_while(|line| line.starts_with('|')).skip(2);
        let cells = |line: &str| line[1..line.len() - 1].split('|').map(|cell| cell.trim().to_owned()).collect();
        Example { about, query: parsed(yaml), rows: lines.map(cells).collect() }
    };
    blocks("yaml").into_iter().map(example).collect()
}

fn written(rows: &[Vec<Value>]) -> Vec<Vec<String>> {
    let cell = |value: &Value| match value {
        Value::Float(number) => ((number * 1e4).round() / 1e4).to_string(),
        Value::Date(date) => date.to_string(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    rows.iter().map(|row| row.iter().map(cell).collect()).collect()
}

fn table(number: usize, query: Query) -> Widget {
    let (id, title) = (format!("w{number}").as_str().into(), format!("Example {number}"));
    let layout = Layout { x: 0, y: number as u32 * 6, w: 12, h: 6 };
    Widget { id, title, kind: Kind::Table, query, comparison: None, style: Style::default(), layout }
}

#[test]
fn every_example_gives_its_table_over_http_and_again_from_a_dashboard_file() {
    let scratch = Scratch::with("orders.csv", files()[0].1);
    let served = Served::start(&scratch, &[]);
    let (client, examples) = (&served.client, examples());
    let id = client.new_dashboard();
    for (name, text) in files() {
        scratch.write(name, text);
        client.upload(&id, name, text);
    }
    let datasets = client.state(&id).datasets;
    assert!(examples.len() > 15);
    for (number, Example { about, query, rows }) in examples.iter().enumerate() {
        let mut query = query.clone();
        let answer = client.ok(&format!("POST /dashboards/{id}/query"), query.clone());
        query["dataset"] = json!(datasets.iter().find(|dataset| dataset.name == query["dataset"]).unwrap().id);
        assert_eq!(written(&serde_json::from_value::<Vec<_>>(answer["rows"].clone()).unwrap()), *rows, "{about}");
        let widget = Box::new(table(number, serde_json::from_value(query).unwrap()));
        client.ok(&format!("POST /dashboards/{id}/edits"), json!({"operations": [Operation::AddWidget { widget }]}));
    }
    let file = client.call(&format!("GET /dashboards/{id}/dashboard.yaml"), Json::Null);
    scratch.write("all.yaml", &file.body);
    let run = scratch.run(&["review", "all.yaml", "--json"]);
    assert_eq!(run.status, 0, "{} {}", run.stderr, run.json()["unresolved"]);
    let widgets = run.json()["widgets"].as_array().unwrap().clone();
    let lengths = widgets.iter().map(|widget| widget["rows"].as_array().unwrap().len());
    assert!(lengths.eq(examples.iter().map(|example| example.rows.len())));
}

struct Board {
    desk: Desk,
}

impl Board {
    async fn open() -> Self {
        Self { desk: Desk::with(&files()).await }
    }

    async fn edit(&self, operation: Operation) {
        self.desk.service.edit(&self.desk.id, Actor::Person, &[operation]).await.unwrap();
    }

    fn query(&self, mut query: Json) -> Query {
        let datasets = self.desk.state().datasets;
        query["dataset"] = json!(datasets.iter().find(|dataset| dataset.name == query["dataset"]).unwrap().id);
        serde_json::from_value(query).unwrap()
    }

    fn example(&self, words: &str) -> Widget {
        table(0, self.query(examples().into_iter().find(|it| it.about.contains(words)).unwrap().query))
    }

    fn picking(&self, clause: Clause) -> Selection {
        let dataset = self.desk.state().datasets[0].id.clone();
        Selection(vec![Selected { source: Source::Filter("f1".into()), dataset, clause }])
    }

    async fn shown(&self, widget: &Widget, clause: Clause) -> Vec<String> {
        let request =
            ResultsRequest { trying: vec![widget.clone()], selection: self.picking(clause), ..Default::default() };
        let table = self.desk.service.results(&self.desk.id, &request).await.unwrap().widgets.remove(0).table.unwrap();
        let rows = table.rows.iter().chain(table.also.iter().flat_map(|totals| &totals.rows));
        written(&Vec::from_iter(rows.cloned())).iter().map(|row| row.join(" ")).collect()
    }

    async fn amount_behind(&self, widget: &Widget, selection: Selection, mark: Vec<Clause>) -> f64 {
        self.edit(Operation::AddWidget { widget: Box::new(widget.clone()) }).await;
        let viewpoint = Viewpoint { selection, ..Viewpoint::default() };
        let request = SourceRowsRequest { widget: widget.id.clone(), viewpoint, mark, page: Page::default() };
        let rows = self.desk.service.source_rows(&self.desk.id, &request).await.unwrap().page.rows;
        self.edit(Operation::RemoveWidget { id: widget.id.clone() }).await;
        rows.iter().map(|row| row[AMOUNT].as_f64().unwrap()).sum()
    }
}

fn is(column: &str, keys: &[&str]) -> Clause {
    Clause::one_of(Dimension::of(column), keys.iter().copied().map(Value::from).collect())
}

fn since(day: &str) -> Clause {
    Clause::days("Ordered", day.parse().ok(), None)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_selection_narrows_a_shares_denominator_and_ranks_anew() {
    let board = Board::open().await;
    let shown = board.shown(&board.example("Share and rank"), is("Product", &["Jam", "Tea"])).await;
    let expected = ["South Jam 0.8889 1 0.8889", "South Tea 0.1111 2 1", "North Tea 0.6 1 0.6", "North Jam 0.4 2 1"];
    assert_eq!(shown, expected);
    assert_eq!(
        board.shown(&board.example("top product"), since("2024-02-01")).await,
        ["North Oats 30", "South Oats 40"]
    );
    assert_eq!(board.shown(&board.example("two best"), is("Region", &["North"])).await, ["Jam 30", "Tea 45"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_windows_first_periods_keep_their_values_under_a_date_filter() {
    let board = Board::open().await;
    let widget = board.example("3-day average");
    assert_eq!(board.shown(&widget, since("2024-01-04")).await[..2], ["2024-01-04 25 25 105", "2024-01-05 15 15 105"]);
    assert_eq!(board.shown(&widget, is("Region", &["South"])).await[0], "2024-01-04 15 15 45");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_customers_first_order_is_the_same_under_any_selection() {
    let board = Board::open().await;
    let shown = board.shown(&board.example("New against"), since("2024-02-01")).await;
    assert_eq!(shown[..2], ["2024-02-01 New 1", "2024-02-01 Returning 1"]);
    assert_eq!(board.shown(&board.example("New against"), is("Product", &["Oats"])).await, shown[..2]);
    let retained = board.shown(&board.example("Retention"), since("2024-02-01")).await;
    assert_eq!(retained, ["2024-01-01 1 0.3333", "2024-01-01 2 0.3333", "2024-02-01 0 1"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pick_says_which_rows_count_as_a_match() {
    let board = Board::open().await;
    assert_eq!(
        board.shown(&board.example("never ordered"), is("Customer", &["Bob"])).await,
        ["Cocoa 1", "Jam 1", "Oats 1"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn totals_and_other_hold_only_the_groups_that_are_kept() {
    let board = Board::open().await;
    let mut widget = board.example("Customers who spent");
    widget.query.measures.push(widget.query.measures[0].share());
    widget.style = Style { totals: true, folds: vec![chalkline_spec::Fold { dimension: 0, keep: 1 }], ..widget.style };
    let shown = board.shown(&widget, since("2024-01-01")).await;
    assert_eq!(shown, ["Ann 80 0.4211", "Other (2) 75 0.3947", "155 0.8158"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_total_of_shares_within_groups_is_what_the_kept_groups_make_up() {
    let board = Board::open().await;
    let mut widget = board.example("Share and rank");
    (widget.query.top, widget.style.totals) = (board.example("top product").query.top, true);
    widget.query.measures.truncate(1);
    widget.query.order.clear();
    let kept = ["North Tea 0.4286", "South Jam 0.4706", "South Oats 0.4706"];
    assert_eq!(board.shown(&widget, since("2024-01-01")).await, [&kept[..], &["0.6579"]].concat());
    widget.kind = chalkline_spec::Kind::Pivot;
    widget.style.totals = false;
    assert_eq!(board.shown(&widget, since("2024-01-01")).await[3..5], ["North 0.4286", "South 0.9412"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn source_rows_add_up_to_the_figure() {
    let board = Board::open().await;
    let (all, day) = (Selection::default, |day: &str| {
        vec![Clause::one_of(Dimension::period("Ordered", Grain::Day), vec![Value::Date(day.parse().unwrap())])]
    });
    assert_eq!(board.amount_behind(&board.example("Customers who spent"), all(), vec![]).await, 155.0);
    assert_eq!(board.amount_behind(&board.example("top product"), all(), vec![]).await, 125.0);
    assert_eq!(board.amount_behind(&board.example("top product"), all(), vec![is("Region", &["South"])]).await, 80.0);
    // Among the buyers of tea, the two best would be others.
    assert_eq!(board.amount_behind(&board.example("two best"), all(), vec![is("Product", &["Tea"])]).await, 10.0);
    assert_eq!(board.amount_behind(&board.example("New against"), all(), vec![is("Kind", &["Returning"])]).await, 55.0);

    let only = |words, position| {
        let mut widget = board.example(words);
        widget.query.measures = vec![widget.query.measures.remove(position)];
        widget
    };
    assert_eq!(board.amount_behind(&only("Average daily", 1), all(), vec![]).await, 155.0);
    let from_the_fourth = || board.picking(since("2024-01-04"));
    assert_eq!(board.amount_behind(&only("3-day", 0), from_the_fourth(), day("2024-01-04")).await, 3.0 * 25.0);
    assert_eq!(board.amount_behind(&only("3-day", 2), from_the_fourth(), day("2024-01-04")).await, 105.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn formulas_ask_the_same_questions() {
    let board = Board::open().await;
    let state = board.desk.state();
    for (dataset, by, formula, expected) in [
        (0, "", "COUNTROWS(OR(STARTSWITH(Note, 'late'), CONTAINS(Note, 'damaged')))", "3"),
        (0, "", "COUNTROWS(NOT(OR(ENDSWITH(Note, 'late'), Amount > 20)))", "1"),
        (0, "", "COUNTROWS(AND(HOUR(Ordered) < 12, Units * 10 < Amount))", "3"),
        (0, "", "AVERAGE(DATEDIFF(Ordered, Shipped, 'hours'), Region = 'North')", "52.8"),
        (0, "", "SUM(DAYS(Shipped, Ordered))", "17"),
        (0, "", "SUM(IF(Region = 'North', Amount, -Amount))", "20"),
        (0, "", "AVERAGE(EACH(SUM(Amount), PERIOD(Ordered, 'day')))", "31.6667"),
        (0, "", "COUNT(EACH(SUM(Amount) > 30, Customer))", "3"),
        (0, "", "SUM(Amount, Ordered > FIXED(MIN(Ordered), Customer))", "85"),
        (0, "", "AVERAGE(FIXED(SUM(Amount), Customer))", "46.25"),
        (0, "", "STDEV(Amount) + CORREL(Amount, Units) + WEIGHTEDAVERAGE(Amount, Units)", "42.6665"),
        (1, "", "COUNTROWS(NOT(HASROWS('orders', Amount >= 30)))", "2"),
        (0, "Region", "SUM(Amount) / OVERALL(SUM(Amount))", "North 0.5526, South 0.4474"),
        (0, "Region", "RANK(AVERAGE(Amount))", "North 2, South 1"),
        (0, "Region", "CUMULATIVESHARE(SUM(Amount))", "North 0.5526, South 1"),
        (0, "month", "MOVINGSUM(SUM(Amount), 2)", "2024-01-01 , 2024-02-01 175, 2024-03-01 85"),
        (0, "month", "MOVINGAVERAGE(COUNTROWS(), 2, TRUE)", "2024-01-01 5, 2024-02-01 3.5, 2024-03-01 1.5"),
        (0, "month", "TODATE(SUM(Amount), 'year')", "2024-01-01 105, 2024-02-01 175, 2024-03-01 190"),
    ] {
        let named = json!({"type": "measure", "dataset": state.datasets[dataset].id, "name": "It", "formula": formula});
        board.desk.define(serde_json::from_value(named).unwrap()).await;
        let dataset = board.desk.state().datasets.remove(dataset);
        let by = match by {
            "" => Vec::new(),
            "month" => vec![Dimension::period("Ordered", Grain::Month)],
            column => vec![Dimension::of(column)],
        };
        let answer = board.desk.service.query(&board.desk.id, &Query::new(dataset.id, by, dataset.measures)).await;
        let rows = written(&answer.unwrap_or_else(|error| panic!("{formula}: {error}")).rows);
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.join(" "))).join(", "), expected, "{formula}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_query_that_means_nothing_is_refused_with_its_cause() {
    let board = Board::open().await;
    let (region, month) = ("{by: column, column: Region}", "{by: period, column: Ordered, grain: month}");
    let mean = "{type: aggregate, function: mean, of: {column: Amount}}";
    let measured = |by: &str, rest: &str| format!("dimensions: [{by}], measures: [{{name: It, calculation: {rest}}}]");
    let filtered = |condition: &str| format!("{}, filters: [{condition}]", measured("", "ROWS"));
    let with = |by: &str, rest: &str| format!("{}, {rest}", measured(by, "SALES"));
    for (parts, cause) in [
        (measured(region, "SALES, transform: {moving: {periods: 7}}"), "needs periods"),
        (measured(month, "SALES, transform: {moving: {periods: 1}}"), "from 2 to 1000"),
        (measured(month, &format!("{mean}, transform: {{to_date: {{grain: year}}}}")), "do not add up"),
        (measured(month, "SALES, transform: {to_date: {grain: week}}"), "months do not fit within a week"),
        (measured(region, "SALES, transform: {rank: {within: [0]}}"), "against only itself"),
        (measured(region, "SALES, transform: {share_within: {within: [3]}}"), "does not have"),
        (measured("", "{type: overall, within: [Region], of: SALES}"), "Group by that column too"),
        (measured("", "{type: across, function: mean, each: [], of: SALES}"), "Give `each` a grouping"),
        (measured("", "{type: aggregate, function: correlation, of: {column: Amount}}"), "Give it a `pair`"),
        (
            measured(
                "",
                "{type: aggregate, function: mean, of: {between: {from: {column: Note}, to: {column: Shipped}, unit: day}}}",
            ),
            "“Note” holds text",
        ),
        (filtered("{any: []}"), "holds no condition"),
        (filtered("{field: {by: column, column: Amount}, test: {contains: '1'}}"), "cannot be searched"),
        (filtered("{compare: {left: {column: Amount}, is: less, right: {column: Ordered}}}"), "two of one kind"),
        (filtered("{has_rows: {dataset: products}}"), "“products” does not look up “orders”"),
        (with("", "having: [{of: 0, is: greater, than: {number: 1}}]"), "no groups to choose from"),
        (with(region, "having: [{of: 1, is: greater, than: {number: 1}}]"), "a measure that the query does not have"),
        (with(region, "having: [{of: 0, is: greater, than: {date: 2024-01-01}}]"), "set against dates"),
        (with(region, "top: {keep: 0}"), "at least one"),
        (with(region, "order: [{by: {key: 1}}]"), "sorted by a grouping"),
        (with(region, "columns: [{name: region, value: {number: 1}}]"), "that of another column"),
        (with(region, "columns: [{name: Loop, value: {column: Loop}}]"), "does not come before it"),
    ] {
        let query = board.query(parsed(&format!("{{dataset: orders, {parts}}}")));
        let refusal = board.desk.service.query(&board.desk.id, &query).await.expect_err(&parts).to_string();
        assert!(refusal.contains(cause), "{parts}: {refusal}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_kind_of_question_is_explained_in_a_sentence() {
    let board = Board::open().await;
    let datasets = board.desk.state().datasets;
    for (example, sentence) in [
        ("Late or damaged", "Note starts with “late” or Note contains “damaged”"),
        ("never ordered", "it has no row in orders"),
        ("By hour", "Hours to ship is the average of hours from Ordered to Shipped."),
        ("Customers who spent", "Once the rows are summarised, a group stays only if the sum of Amount is over 30."),
        (
            "top product",
            "It shows the top 1 in each Region, by the sum of Amount, with any that tie for the last place.",
        ),
        (
            "two best",
            "It takes only the rows of the top 2 of Customer by the sum of Amount, judged on the filtered rows.",
        ),
        ("Average daily", "A figure is first worked out for each day of Ordered that has rows."),
        ("Average daily", "Large customers is the count of Customer values whose sum of Amount is over 30."),
        ("region's average", "is that of all the filtered rows with the same Region."),
        ("Retention", "First order is the earliest Ordered among the rows with the same Customer."),
        ("Retention", "A filter on Ordered hides cells, and leaves each cohort its size."),
        ("New against", "Kind is “Returning” where First order is before the month of Ordered; otherwise it is “New”."),
        ("Share and rank", "Share is the sum of Amount as a share of the total in each Region."),
        ("Share and rank", "It is sorted by Region in reverse, then by the rank"),
        ("3-day", "Each figure covers its own day and the 2 days before, and one with no rows counts as zero."),
        ("3-day", "It starts again with each month."),
        ("February's change", "A Product with no rows in one of the two counts as zero there."),
        ("against target", "Its Month stands for Ordered. Its Area stands for Region."),
    ] {
        let query = board.example(example).query;
        let dataset = datasets.iter().find(|it| it.id == query.dataset).map(|dataset| dataset.extended(&query.columns));
        let filters = query.filters.iter().map(|filter| filter.explain(dataset.as_deref())).collect();
        let told = [query.explain_figures(dataset.as_deref()), query.explain_groups(), filters].concat().join(" ");
        assert!(told.contains(sentence), "{told}");
    }
}

/// Nobody is new after February, and the last order is on 5 April.
#[tokio::test(flavor = "multi_thread")]
async fn a_triangles_partial_period_is_where_the_orders_stop_and_not_where_the_cohorts_do() {
    let days = chrono::NaiveDate::from_ymd_opt(2024, 1, 1).unwrap().iter_days().take(96);
    let orders: String = days.map(|day| format!("Ann,{day}\n")).collect();
    let orders = format!("Customer,Ordered\n{orders}Bob,2024-01-02\nCy,2024-01-03\nDee,2024-02-02\n");
    let board = Board { desk: Desk::with(&[("orders.csv", &orders)]).await };
    let table = board.desk.service.query_by_name(&board.desk.id, board.example("Retention").query).await.unwrap();
    assert_eq!(table.partial, [Value::Date("2024-04-01".parse().unwrap())]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_says_which_rows_found_no_match() {
    let [(name, orders), products, _] = files()[..] else { panic!("the manual has three files") };
    let board =
        Board { desk: Desk::with(&[(name, &orders.replace("7,Dee,North,Oats", "7,Dee,North,Rye")), products]).await };
    let mut widget = board.example("Customers who spent");
    widget.query.dimensions = vec![Dimension::of("products.Aisle")];
    board.edit(Operation::AddWidget { widget: Box::new(widget) }).await;
    let request = ExportRequest {
        format: FileFormat::Svg,
        widget: None,
        viewpoint: Viewpoint::default(),
        source_rows: None,
        paper: Default::default(),
    };
    let picture = board.desk.service.export(&board.desk.id, &request).await.unwrap().bytes;
    assert!(String::from_utf8(picture).unwrap().contains("“Rye”"));
}
