use chalkline_spec::{
    Aggregate, Among, Calculation, Catalog, Clause, Condition, Dataset, Dimension, Figure, Form, Grain, Having, Kind,
    Layout, Measure, NumberFormat, Order, Positions, Relation, RowValue, Sorted, Test, Threshold, TimeUnit, Top,
    Transform, Widget,
};
use serde_json::json;

fn orders() -> Dataset {
    let column = |name: &str, kind: &str, role: &str, distinct: u64| {
        let [min, max] = match kind {
            "date" => [json!({"date": "2024-01-05"}), json!({"date": "2024-11-20"})],
            _ => [json!("null"), json!("null")],
        };
        let profile = json!({"nulls": 0, "distinct": distinct, "min": min, "max": max, "common": []});
        let format = if name == "Sales" { json!({"currency": "€"}) } else { json!("plain") };
        json!({"name": name, "type": kind, "role": role, "format": format, "profile": profile})
    };
    let columns = [
        column("Order", "text", "identifier", 900),
        column("Customer ID", "text", "identifier", 200),
        column("Region", "text", "dimension", 4),
        column("Product", "text", "dimension", 40),
        column("Placed", "date", "time", 300),
        column("Sent", "date", "time", 300),
        column("Sales", "float", "measure", 800),
    ];
    let dataset = json!({
        "id": "orders", "name": "orders", "file": "orders.csv", "version": "1", "rows": 1000, "columns": columns, "notes": []
    });
    serde_json::from_value(dataset).unwrap()
}

fn sales() -> Measure {
    Measure::summarising(Aggregate::Sum, orders().column("Sales").unwrap())
}

/// Of total sales.
fn form(kind: Kind, dimensions: &[Dimension]) -> Form {
    let mut form = Form { kind, ..Form::blank(&orders()) };
    (form.query.dimensions, form.query.measures) = (dimensions.to_vec(), vec![sales()]);
    form
}

fn by_region_and_product(kind: Kind) -> Form {
    form(kind, &["Region", "Product"].map(Dimension::of))
}

fn show_as(form: &mut Form, at: usize, transform: Transform) {
    form.work_out_measure(at, Measure { transform: Some(transform), ..sales() }, &orders(), &Catalog::default());
}

fn saved(form: &Form) -> Widget {
    form.widget("w".into(), Layout { x: 0, y: 0, w: 6, h: 5 }, None, &orders())
}

fn heading(form: &Form) -> (&str, NumberFormat) {
    (&form.query.measures[0].name, form.query.measures[0].format.clone())
}

fn over(of: usize, than: Threshold) -> Having {
    Having { of: Figure::Shown(of), is: Relation::Greater, than }
}

fn cohorts(is_triangle: bool, grain: Grain) -> Form {
    let mut form = Form::blank(&orders());
    let mut cohorts = form.likely_cohorts(&orders()).unwrap();
    (cohorts.is_triangle, cohorts.grain) = (is_triangle, grain);
    form.set_cohorts(&cohorts, &orders());
    form
}

fn days_to_send(unit: TimeUnit) -> RowValue {
    let [from, to] = ["Placed", "Sent"].map(|name| Box::new(RowValue::Column(name.into())));
    RowValue::Between { from, to, unit }
}

#[test]
fn only_the_transforms_that_fit_are_offered() {
    let words = |form: Form, function| {
        let offered = form.transforms(&Calculation::of(function, "Sales"));
        offered.into_iter().map(|(_, words)| words).collect::<Vec<_>>().join("; ")
    };
    let by = |grain| form(Kind::Line, &[Dimension::period("Placed", grain)]);
    assert_eq!(words(form(Kind::Kpi, &[]), Aggregate::Sum), "");
    assert_eq!(words(by_region_and_product(Kind::Bar), Aggregate::Mean), "Rank");
    assert_eq!(
        words(by(Grain::Year), Aggregate::Mean),
        "Change on the year before; % change on the year before; Moving average; Rank"
    );
    assert!(words(by(Grain::Month), Aggregate::Sum).ends_with("Year to date; Quarter to date; Rank; Cumulative share"));
}

#[test]
fn a_moving_average_is_renamed_with_its_period_and_goes_with_it() {
    let mut form = form(Kind::Line, &[Dimension::period("Placed", Grain::Month)]);
    show_as(&mut form, 0, Transform::Moving { periods: 3, summed: false, from_start: false });
    form.set_grouping(0, Dimension::period("Placed", Grain::Week), &orders());
    assert_eq!(heading(&form), ("3-week moving average of sales", sales().format));
    form.set_grouping(0, Dimension::of("Region"), &orders());
    assert_eq!(form.query.measures, [sales()]);
}

#[test]
fn a_share_does_not_keep_a_currency_that_was_chosen_nor_leave_its_percent_behind() {
    let mut form = by_region_and_product(Kind::Bar);
    form.query.measures[0].format_chosen = true;
    show_as(&mut form, 0, Transform::ShareWithin { within: Positions::of([0]) });
    assert_eq!(heading(&form), ("Share of total sales in each region", NumberFormat::Percent));
    let pie = form.turned(Kind::Pie, &orders());
    assert_eq!(pie.query.measures, [sales()]);
}

#[test]
fn positions_follow_a_grouping_that_is_removed() {
    let mut form = form(Kind::Table, &["Order", "Region", "Product"].map(Dimension::of));
    show_as(&mut form, 0, Transform::Rank { within: Positions::of([1]), lowest: false });
    form.query.top = Some(Top { keep: 3, within: Positions::of([1]), lowest: false });
    form.query.order = [0, 2].map(|at| Order { by: Sorted::Key(at), descending: true }).to_vec();
    form.remove_grouping(0, &orders());
    assert_eq!(
        form.query.describe(),
        "rank by highest sum of Sales in each Region by Region and Product, top 3 in each Region"
    );
    assert_eq!(form.query.order, [Order { by: Sorted::Key(1), descending: true }]);
    form.remove_grouping(1, &orders());
    assert_eq!(form.query.describe(), "rank by highest sum of Sales by Region, top 3");
    assert_eq!(heading(&form).0, "Rank by total sales");
}

#[test]
fn tests_and_orders_follow_a_measure_that_is_removed() {
    let mut form = form(Kind::Table, &[Dimension::of("Region")]);
    form.query.measures.insert(0, Measure::row_count());
    form.query.having = vec![over(0, Threshold::Number(5.0)), over(1, Threshold::Number(100.0))];
    form.query.order = vec![Order { by: Sorted::Measure(Figure::Shown(1)), descending: false }];
    form.remove_measure(0);
    assert_eq!(
        form.query.explain_groups(),
        [
            "Once the rows are summarised, a group stays only if the sum of Sales is over €100.",
            "It is sorted by the sum of Sales (lowest first)."
        ]
    );
    let figure = form.turned(Kind::Kpi, &orders());
    assert_eq!(figure.query.explain_groups(), [""; 0]);
}

#[test]
fn an_average_that_groups_are_held_against_follows_their_measure_and_groupings() {
    let against_average = |mut form: Form| {
        let average = form.query.average(&Figure::Shown(0), Positions::of([0])).unwrap();
        form.query.having = vec![over(0, Threshold::Measure(average))];
        form
    };
    let mut changed = against_average(by_region_and_product(Kind::Table));
    changed.set_measure(0, Measure::row_count());
    changed.set_grouping(0, Dimension::of("Customer ID"), &orders());
    assert_eq!(
        changed.query.having[0].describe(&changed.query.dimensions, &changed.query.measures),
        "the count of rows is over the average of the count of rows for each Product in the whole Customer ID"
    );
}

#[test]
fn what_is_judged_after_aggregating_is_not_folded_first() {
    let mut form = form(Kind::Bar, &["Product", "Region"].map(Dimension::of));
    assert_eq!(saved(&form).style.folds.len(), 1);
    form.query.top = Some(Top { keep: 3, within: Positions::of([1]), lowest: false });
    assert_eq!(saved(&form).style.folds, []);
}

#[test]
fn what_is_only_begun_is_not_saved() {
    let mut form = by_region_and_product(Kind::Bar);
    let on = |test| Condition::from(Clause { field: Dimension::of("Product"), test });
    let (begun, done) = (on(Test::OneOf(Vec::new())), on(Test::Contains("tea".into())));
    form.query.filters =
        vec![on(Test::StartsWith(String::new())).negated(), Condition::Any(vec![begun.clone(), done.clone()])];
    form.query.measures[0].calculation = sales().calculation.only_where(&begun);
    form.add_column(days_to_send(TimeUnit::Day), &orders());
    let widget = saved(&form);
    assert_eq!(widget.title, "Total sales by region and product, where Product contains “tea”");
    assert_eq!(widget.query.filters, [Condition::Any(vec![done])]);
    assert_eq!((widget.query.measures, widget.query.columns), (vec![sales()], Vec::new()));
}

#[test]
fn a_part_of_a_whole_is_a_percentage_and_says_which_part() {
    let west = Clause::one_of(Dimension::of("Region"), vec!["West".into()]);
    let part = sales().calculation.only(&west).divided_by(sales().calculation);
    let mut form = form(Kind::Kpi, &[]);
    form.work_out_measure(0, Measure { calculation: part, ..sales() }, &orders(), &Catalog::default());
    assert_eq!(heading(&form), ("Total sales where Region is West ÷ total sales", NumberFormat::Percent));
}

#[test]
fn the_measure_of_a_worked_out_column_follows_its_unit_and_goes_with_it() {
    let mut form = form(Kind::Bar, &[Dimension::of("Region")]);
    form.add_column(days_to_send(TimeUnit::Day), &orders());
    let dataset = orders().extended(&form.query.columns).into_owned();
    let column = dataset.column("Days from placed to sent").unwrap();
    form.set_measure(0, Measure::usual(&dataset, column));
    form.query.filters = vec![Condition::usual(column)];
    form.set_column(0, days_to_send(TimeUnit::Week), &dataset);
    assert_eq!(heading(&form), ("Average weeks from placed to sent", NumberFormat::Duration(TimeUnit::Week)));
    form.rename_column(0, "region", &dataset);
    assert_eq!(form.query.describe(), "average of region 2 by Region, where region 2 is at least 0");
    form.remove_column(0, &dataset);
    assert_eq!(form.query.describe(), "average of Sales by Region");
}

#[test]
fn a_triangle_counts_periods_from_each_customers_first() {
    let widget = saved(&cohorts(true, Grain::Month));
    assert_eq!((widget.kind, &*widget.title), (Kind::Heatmap, "Retention of customers by first month"));
    let columns: Vec<_> = widget.query.columns.iter().map(|column| column.value.describe()).collect();
    assert_eq!(
        columns,
        ["lowest Placed of the same Customer ID", "whole months from month of First placed to month of Placed"]
    );
    assert_eq!(widget.query.filters, ["Customer ID", "Placed"].map(Condition::not_blank));
    assert_eq!(Form::of(&widget).cohorts(), cohorts(true, Grain::Month).cohorts());
    assert!(Form::of(&widget).cohorts().is_some_and(|it| it.is_share) && Form::of(&widget).title.is_none());
}

#[test]
fn cohorts_follow_their_period_in_any_kind() {
    for is_triangle in [true, false] {
        let mut table = cohorts(is_triangle, Grain::Month).turned(Kind::Table, &orders());
        let dates = table.query.dimensions[0].column().to_owned();
        table.set_grouping(0, Dimension::period(dates, Grain::Quarter), &orders());
        assert_eq!(table.query, cohorts(is_triangle, Grain::Quarter).query);
    }
}

#[test]
fn filters_outlast_cohorts_but_their_workings_do_not() {
    let west = Condition::from(Clause::one_of(Dimension::of("Region"), vec!["West".into()]));
    let mut form = cohorts(true, Grain::Month);
    form.set_own_filters(vec![west.clone()]);
    let mut other = form.cohorts().unwrap();
    (other.is_triangle, other.member) = (false, "Product".into());
    form.set_cohorts(&other, &orders());
    assert_eq!(saved(&form).title, "New and returning products by month, where Region is West");
    let plain = form.turned(Kind::Bar, &orders()).query;
    assert_eq!((plain.filters, plain.columns), (vec![west], Vec::new()));
}

#[test]
fn a_title_says_which_groups_and_rows_are_kept() {
    let mut form = form(Kind::Bar, &["areas.Name", "Product"].map(Dimension::of));
    form.query.top = Some(Top { keep: 3, within: Positions::of([0]), lowest: false });
    assert_eq!(saved(&form).title, "Top 3 products in each area by total sales");
    form.query.top = None;
    let average = form.query.average(&Figure::Shown(0), Positions::of([0])).unwrap();
    form.query.having = vec![over(0, Threshold::Measure(average))];
    let (dimensions, having) = (vec![Dimension::of("Customer ID")], vec![over(0, Threshold::Number(500.0))]);
    form.query.among = vec![Among { dimensions, measures: vec![sales()], having, top: None }];
    assert_eq!(
        saved(&form).title,
        "Total sales by area and product, for customers with total sales over €500, \
         with total sales over the area’s average"
    );
    assert_eq!(Form::of(&saved(&form)).title, None);
}
