//! Nine orders, and questions about them that need the whole algebra, in a model's words.

use chalkline::Actor;
use chalkline_agents::Numbers;
use chalkline_spec::{Fault, Kind, Layout, Operation, Query, Widget};
use serde_json::{Value as Json, json};

use crate::desk::Desk;

/// Sales are 450, 300 and 550 by month. North has Ann 140, Bob 80 and Eve 500; South has Cy 360, Dee 200 and Fay 20.
pub const SALES: &str = "Placed,Shipped,Region,Customer,product_id,Units,Sales,Cost
2024-01-01 09:10,2024-01-03,North,Ann,1,1,100,60
2024-01-01 14:00,2024-01-02,North,Bob,2,2,50,70
2024-01-20 09:45,2024-01-25,South,Cy,1,3,300,100
2024-02-03 14:30,2024-02-04,North,Ann,3,1,40,10
2024-02-10 09:00,2024-02-14,South,Dee,2,4,200,210
2024-02-10 18:00,2024-02-12,South,Cy,3,2,60,20
2024-03-01 14:15,2024-03-04,North,Eve,1,5,500,300
2024-03-15 09:30,2024-03-16,North,Bob,2,1,30,10
2024-03-31 18:20,2024-04-02,South,Fay,3,1,20,15
";
/// Nobody has ordered a tray.
pub const PRODUCTS: &str = "product_id,Item\n1,Green tea\n2,Teapot\n3,Mug\n4,Tray\n";
/// North has 800, and South 500.
pub const BUDGET: &str = "Area,Allowance\nNorth,470\nNorth,330\nSouth,110\nSouth,390\n";
pub const FILES: [(&str, &str); 3] = [("sales.csv", SALES), ("products.csv", PRODUCTS), ("budget.csv", BUDGET)];

/// The first object, with the fields of the second.
pub fn with(mut base: Json, more: Json) -> Json {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub fn sum(column: &str, more: Json) -> Json {
    with(json!({"aggregate": "sum", "column": column}), more)
}

pub fn sales(more: Json) -> Json {
    sum("Sales", more)
}

/// Each is a column, or a column and a period: "Placed/month".
pub fn by(groupings: &[&str]) -> Json {
    let one = |name: &&str| match name.split_once('/') {
        Some((column, period)) => json!({"column": column, "period": period}),
        None => json!({"column": name}),
    };
    groupings.iter().map(one).collect()
}

/// Of total sales, unless `more` gives other measures.
pub fn asking(groupings: &[&str], more: Json) -> Json {
    with(json!({"dataset": "sales", "measures": [sales(json!({}))], "group_by": by(groupings)}), more)
}

pub fn top_in_each_region(keep: u32) -> Json {
    asking(&["Region", "Customer"], json!({"top": {"keep": keep, "within": ["Region"]}}))
}

pub fn never_ordered() -> Json {
    json!({"dataset": "products", "measures": [{"aggregate": "rows"}], "group_by": by(&["Item"]),
        "only": [{"test": "has_no_rows", "dataset": "sales"}]})
}

fn first_order() -> Json {
    json!({"name": "First order", "aggregate": "min", "column": "Placed", "per": ["Customer"]})
}

pub fn new_and_returning() -> Json {
    let is_new = json!([{"column": "Placed", "test": "is", "other": "First order", "period": "month"}]);
    let kind = json!({"name": "Tenure", "cases": [{"label": "New", "when": is_new}], "otherwise": "Returning"});
    let customers = json!([{"aggregate": "distinct", "column": "Customer"}]);
    asking(&["Placed/month", "Tenure"], json!({"columns": [first_order(), kind], "measures": customers}))
}

pub fn retention() -> Json {
    let since =
        json!({"name": "Months since", "from": "First order", "to": "Placed", "unit": "month", "period": "month"});
    let measures = json!([
        {"aggregate": "distinct", "column": "Customer", "show_as": "overall", "within": ["First order"], "ignoring": ["Placed"], "name": "cohort", "hidden": true},
        {"aggregate": "distinct", "column": "Customer", "divided_by": "cohort"},
    ]);
    let more = json!({"columns": [first_order(), since], "measures": measures});
    asking(&["First order/month", "Months since"], more)
}

impl Desk {
    /// Builds what a program proposes.
    pub async fn build(&self, request: &str, widget: Json) {
        let proposal = serde_json::from_value(json!({"widgets": [widget]})).unwrap();
        self.service.propose(&self.id, request, proposal).unwrap().finished().await;
        self.approve().await;
    }

    pub fn worded(&self, numbers: Json) -> Query {
        let numbers: Numbers = serde_json::from_value(numbers).unwrap();
        let queried = self.service.query_as_worded(&self.id, &numbers, None, 1);
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(queried)).unwrap().query
    }

    /// Adds a widget as a person would, with no planner and no gate.
    pub async fn add(&self, kind: Kind, title: &str, query: Query) {
        let (style, layout) = (Default::default(), Layout { x: 0, y: 0, w: 12, h: 5 });
        let widget = Widget { id: "w1".into(), title: title.into(), kind, query, comparison: None, style, layout };
        self.service.edit(&self.id, Actor::Person, &[Operation::AddWidget { widget: widget.into() }]).await.unwrap();
    }

    pub fn only_widget(&self) -> Widget {
        let [widget] = self.state().dashboard.widgets.try_into().unwrap();
        widget
    }

    /// Those of the first round of the latest review.
    pub fn faults_found(&self) -> Vec<Fault> {
        let review = self.reviews().into_iter().rfind(|review| review.round == 1).unwrap();
        review.failures().filter_map(|finding| finding.fault.clone()).collect()
    }
}
