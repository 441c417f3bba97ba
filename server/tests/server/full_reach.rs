//! A model and a program can do what the editor can. Each answer is worked out from the nine rows of `SALES`.

use chalkline_spec::{Fold, Heading, Kind, Layout, Orientation, Outcome, Palette, Provider, Theme, Widget};
use serde_json::{Value as Json, json};

use crate::analysis::*;
use crate::desk::Desk;
use crate::provider::{Script, calls, submit};

impl Desk {
    /// Gives what was refused.
    async fn proposed(&self, request: &str, proposal: Json) -> String {
        let proposal = chalkline_agents::read_arguments(&proposal).unwrap();
        self.service.propose(&self.id, request, proposal).unwrap().finished().await;
        self.state().pending.map_or_else(|| self.report().unmet, |pending| pending.plan.unmet).join(" ")
    }

    async fn built(&self, request: &str, proposal: Json) -> Vec<Widget> {
        assert_eq!(self.proposed(request, proposal).await, "");
        self.approve().await;
        assert_eq!((self.faults_found(), self.report().outcome), (vec![], Outcome::Done));
        let mut widgets = self.state().dashboard.widgets;
        widgets.sort_by_key(|widget| widget.id.0[1..].parse::<u32>().unwrap());
        widgets
    }

    async fn answers(&self, define: Json, numbers: Json) -> String {
        let (numbers, define) = (serde_json::from_value(numbers).unwrap(), serde_json::from_value(define).unwrap());
        let queried = self.service.query_as_worded(&self.id, &numbers, Some(&define), 200).await;
        let row = |row: &Vec<_>| row.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        queried
            .map_or_else(|error| error.to_string(), |it| it.table.rows.iter().map(row).collect::<Vec<_>>().join("; "))
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn formulas_reach_what_the_flat_parts_do_not() {
    let desk = Desk::with(&FILES).await;
    let formula = |text: &str| asking(&[], json!({"measures": [{"formula": text}]}));
    let last_month = json!({"column": "Placed", "dates": {"span": "previous", "unit": "month"}});
    for (numbers, expected) in [
        (formula("100 * (SUM([Sales]) - SUM([Cost])) / 5"), "10100"),
        (formula("LAST([Units], [Shipped]) * MAX([Units] * [Cost])"), "1500"),
        (formula(r#"SUM([Sales]) - FROM("budget", SUM([Allowance], [Area] = "North"))"#), "500"),
        (
            asking(
                &[],
                json!({"only": [{"formula": r#"OR(AND([Region] = "North", [Units] > 1), [Cost] * 3 < [Sales])"#}]}),
            ),
            "590",
        ),
        (
            asking(
                &["Size"],
                json!({"columns": [{"name": "Size", "formula": r#"IF([Sales] / [Units] >= 100, "Dear", "Cheap")"#}]}),
            ),
            "Cheap 400; Dear 900",
        ),
        (asking(&[], json!({"during": last_month})), "300"),
        (
            asking(&[], json!({"group_by": [{"column": "Cost", "exact": true}], "sort": "by_key", "limit": 2})),
            "10 70; 15 20",
        ),
    ] {
        assert_eq!(desk.answers(json!({}), numbers).await, expected);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_runs_along_a_column_of_years() {
    let desk = Desk::with(&[("crops.csv", "Year,Tonnes\n2021,40\n2021,60\n2022,150\n2023,75\n")]).await;
    let tonnes = json!({"aggregate": "sum", "column": "Tonnes"});
    let own = json!({"aggregate": "sum", "column": "Tonnes", "show_as": "change_on_previous_year"});
    let by = json!([{"column": "Year"}]);
    for numbers in [
        json!({"measures": [tonnes], "group_by": by, "show_as": "change_on_previous_period"}),
        json!({"measures": [own], "group_by": by}),
    ] {
        let rows = desk.answers(json!({}), numbers).await;
        assert_eq!(rows, "1 Jan 2021 (blank); 1 Jan 2022 0.5; 1 Jan 2023 -0.5");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_kind_of_definition_changes_the_numbers_as_it_should() {
    let wide = ("wide.csv", "Team,Spring,Autumn,Tags\nRed,1,2,a;b\nred ,3,4,b\nRed,1,2,a;b\n");
    let parts = ("parts.csv", "Y,M,Amount\n2024,2,7\n");
    let desk = Desk::with(&[
        FILES[0],
        FILES[1],
        FILES[2],
        wide,
        parts,
        ("more.csv", "Y,M,Amount\n2023,1,5\n2023,2,6\n"),
        ("heads.csv", "Patch,Head\nNorth,Kim\nSouth,Lou\n"),
    ])
    .await;
    let made = |from: &str, steps: Json| json!({"datasets": [{"name": "made", "from": from, "steps": steps}]});
    let of_made = |by: &[&str], measure: Json| {
        asking(by, json!({"dataset": "made", "measures": [measure], "sort": (!by.is_empty()).then_some("by_key")}))
    };
    let rows = json!({"aggregate": "rows"});
    let totals = json!({"step": "aggregate", "group_by": [{"column": "Customer"}], "measures": [{"name": "Spend", "formula": "SUM([Sales])"}]});
    let look_up = json!({"step": "look_up", "datasets": ["heads"], "column": "Region", "other_column": "Patch", "columns": ["Head"]});
    for (define, numbers, expected) in [
        (
            json!({"columns": [{"dataset": "sales", "name": "Initial", "formula": "LEFT([Region], 1)"}]}),
            asking(&["Initial"], json!({})),
            "N 720; S 580",
        ),
        (
            json!({"measures": [{"dataset": "sales", "name": "Gain", "formula": "SUM([Sales]) - SUM([Cost])"}]}),
            asking(&[], json!({"measures": [{"formula": "[Gain] * 2"}]})),
            "1010",
        ),
        (json!({"corrections": [{"column": "Sales", "scale": 1000}]}), asking(&[], json!({})), "1300000"),
        (
            json!({"corrections": [{"column": "Units", "adds_up_as": "property"}]}),
            asking(
                &[],
                json!({"measures": [{"aggregate": "usual", "column": "Units"}], "only": [{"column": "Customer", "test": "is", "values": ["Cy"]}]}),
            ),
            "2.5",
        ),
        (
            json!({"relationships": [{"from": "sales", "from_columns": ["Region"], "to": "heads", "to_columns": ["Patch"]}]}),
            asking(&["heads.Head"], json!({})),
            "Kim 720; Lou 580",
        ),
        (
            json!({"calendar": {"year_start": "March"}}),
            asking(&["Placed/year"], json!({})),
            "1 Mar 2023 750; 1 Mar 2024 550",
        ),
        (
            made("sales", json!([totals, {"step": "filter", "formula": "[Spend] > 150"}])),
            of_made(&[], sum("Spend", json!({}))),
            "1060",
        ),
        (
            made("sales", json!([look_up, {"step": "calculate", "name": "Twice", "formula": "[Units] * 2"}])),
            of_made(&["Head"], sum("Twice", json!({}))),
            "Kim 20; Lou 20",
        ),
        (
            made(
                "wide",
                json!([{"step": "remove_duplicates"}, {"step": "unpivot", "columns": ["Spring", "Autumn"], "name": "Season", "value": "Wins"}]),
            ),
            of_made(&["Season"], sum("Wins", json!({}))),
            "Autumn 6; Spring 4",
        ),
        (
            made("wide", json!([{"step": "split", "column": "Tags", "separator": ";"}])),
            of_made(&["Tags"], rows.clone()),
            "a 2; b 3",
        ),
        (
            made("wide", json!([{"step": "merge_spellings", "column": "Team"}])),
            of_made(&["Team"], rows.clone()),
            "Red 3",
        ),
        (
            made("parts", json!([{"step": "stack", "datasets": ["more"]}])),
            of_made(&["Source"], rows),
            "more 2; parts 1",
        ),
        (
            made("parts", json!([{"step": "make_date", "name": "When", "columns": ["Y", "M"]}])),
            of_made(&[], json!({"aggregate": "max", "column": "When"})),
            "1 Feb 2024",
        ),
    ] {
        assert_eq!(desk.answers(define, numbers).await, expected);
    }
    assert!(desk.state().dashboard.model.0.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_is_built_and_passes_its_checks() {
    let places = ("places.csv", "Country,Visits\nFrance,3\nPeru,2\nKenya,1\n");
    let desk = Desk::with(&[FILES[0], places]).await;
    let widget = |kind: Kind| {
        let (by, more): (&[&str], Json) = match kind {
            Kind::Kpi => (&[], json!({})),
            Kind::Line | Kind::Area => (&["Placed/month"], json!({})),
            Kind::Combo => (&["Placed/month"], json!({"measures": [sales(json!({})), sum("Units", json!({}))]})),
            Kind::Scatter => (&["Cost", "Sales"], json!({"measures": []})),
            Kind::Histogram => (&["Sales"], json!({"measures": []})),
            Kind::Box => (&["Region"], json!({"measures": [{"aggregate": "median", "column": "Sales"}]})),
            Kind::Heatmap | Kind::Pivot => (&["Region", "Placed/month"], json!({})),
            Kind::Map => (&["Country"], json!({"dataset": "places", "measures": [sum("Visits", json!({}))]})),
            Kind::Text => (
                &[],
                json!({"measures": [sales(json!({"heading": "Takings"}))], "style": {"text": "We took {Takings}."}}),
            ),
            Kind::Bar | Kind::Pie | Kind::Funnel | Kind::Waterfall | Kind::Treemap | Kind::Table => {
                (&["Region"], json!({}))
            }
        };
        with(asking(by, more), json!({"kind": kind}))
    };
    let widgets = desk.built("un peu de tout", json!({"widgets": Kind::ALL.map(widget)})).await;
    assert_eq!(widgets.iter().map(|it| it.kind).collect::<Vec<_>>(), Kind::ALL);
    assert!(desk.shown(&widgets[6]).await.starts_with("10 30 1; 10 40 1; 15 20 1"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_styles_places_and_filters_a_dashboard() {
    let desk = Desk::with(&FILES[..1]).await;
    let styled =
        |by: &[&str], kind: &str, style: Json| ("set_widget", asking(by, json!({"kind": kind, "style": style})));
    let margin =
        json!({"measures": [{"name": "Margin", "formula": "1 - SUM([Cost]) / SUM([Sales])", "format": "percent"}]});
    let figure = json!({"measures": [{"aggregate": "named", "column": "Margin"}], "style": {"goals": [{"target": "0.4"}], "sparkline": true}, "place": {"x": 0, "y": 0, "w": 4, "h": 2}});
    let steps = calls([
        ("define", margin),
        ("set_widget", figure),
        styled(
            &["Customer"],
            "bar",
            json!({"orientation": "vertical", "colour": "#2f5fd0", "most_groups": 3, "references": [{"label": "Goal", "value": 250}]}),
        ),
        styled(&["Placed/month", "Region"], "bar", json!({"full_stacks": true})),
        ("set_widget", json!({"group_by": by(&["Customer", "Shipped", "Sales"]), "style": {"lists_rows": true}})),
        ("set_widget", json!({"title": "Details", "style": {"heading": "page"}})),
        ("set_widget", json!({"step": "w2", "style": {"axis_from": 0, "all_dates": true}})),
        (
            "add_filter",
            json!({"column": "Placed", "period": {"span": "latest", "unit": "month"}, "against": "previous"}),
        ),
        ("set_widget", json!({"style": {"summary": true}})),
        ("add_filter", json!({"column": "Units", "kind": "number_range"})),
        (
            "set_page",
            json!({"title": "Shop", "theme": "dark", "palette": "plum", "places": [{"widget": "w2", "place": {"x": 4, "y": 0, "w": 8, "h": 5}}]}),
        ),
    ]);
    let script = Script::serving(&desk, Provider::OpenAi, |_| (), vec![steps, submit()]).await;
    desk.plan("une marge de 40 % et un objectif de 250").await;
    let results = script.heard()[1].body["messages"].as_array().unwrap()[3..].to_vec();
    assert!(!json!(results).to_string().contains("error"), "{results:#?}");
    desk.approve().await;
    let dashboard = desk.state().dashboard;
    let widget = |id: &str| dashboard.widget(&id.into()).unwrap();
    assert_eq!((&*dashboard.title, dashboard.theme, dashboard.colouring.palette), ("Shop", Theme::Dark, Palette::Plum));
    assert_eq!(
        dashboard.period_filter().unwrap().period.unwrap().describe(),
        "the latest month, against the period before"
    );
    assert_eq!((&*desk.shown(widget("w1")).await, widget("w1").style.goals.len()), ("38.8%", 1));
    let bars = widget("w2");
    assert_eq!(
        (bars.style.orientation, &bars.style.folds[..]),
        (Orientation::Vertical, &[Fold { dimension: 0, keep: 3 }][..])
    );
    assert_eq!(
        (bars.layout, bars.style.references[0].value, bars.query.all_dates),
        (Layout { x: 4, y: 0, w: 8, h: 5 }, 250.0, true)
    );
    assert!(widget("w3").style.full_stacks && widget("w4").lists_rows() && !widget("w6").style.summary.is_empty());
    assert_eq!((widget("w5").style.heading, &*widget("w5").title), (Some(Heading::Page), "Details"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_step_that_would_be_passed_over_or_break_something_is_refused() {
    let desk = Desk::with(&FILES).await;
    let gain = json!({"columns": [{"dataset": "sales", "name": "Gain", "formula": "[Sales] - [Cost]"}]});
    desk.built(
        "gain",
        json!({"define": gain, "widgets": [asking(&[], json!({"measures": [sum("Gain", json!({}))]}))]}),
    )
    .await;
    let key = desk.state().dashboard.model.0[0].key();
    let styled = |style: Json| json!({"widgets": [asking(&["Region"], json!({"style": style}))]});
    let twice = json!([{"dataset": "sales", "name": "Good", "formula": "1"}, {"dataset": "sales", "name": "Bad", "formula": "[Nope] + 1"}]);
    for (proposal, refusal) in [
        (styled(json!({"trend_line": true})), "`trend_line` needs a scatter plot"),
        (styled(json!({"references": [{"label": "Average", "value": 650}]})), "does not give the number 650"),
        (json!({"widgets": [{"style": {"text": "Sales rose 12%."}}]}), "Leave the figure 12 out"),
        (json!({"widgets": [{"style": {"text": "We took {Takings}."}}]}), "No measure is headed"),
        (json!({"widgets": [asking(&["Placed/month"], json!({"style": {"forecast": 6}}))]}), "There is no forecast"),
        (
            json!({"widgets": [asking(&["Region"], json!({"place": {"x": 10, "y": 0, "w": 4, "h": 5}}))]}),
            "does not fit on the grid",
        ),
        (json!({"define": {"columns": twice}}), "Nothing was defined"),
        (
            json!({"define": {"relationships": [{"from": "sales", "from_columns": ["Region"], "to": "budget", "to_columns": ["Area"]}]}}),
            "Nothing was defined",
        ),
        (json!({"controls": [{"column": "Region", "period": {"span": "latest", "unit": "year"}}]}), "column of dates"),
        (json!({"remove": [key]}), "would not work"),
    ] {
        let told = desk.proposed("encore", proposal).await;
        assert!(told.contains(refusal) && desk.state().pending.is_none(), "{told}");
    }
    desk.built("rien", json!({"remove": [key, "w1"]})).await;
    assert!(desk.state().dashboard.model.0.is_empty());
}
