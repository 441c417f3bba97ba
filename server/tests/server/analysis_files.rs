//! Widgets that use the whole algebra, on later files and in `--json`.

use chalkline_spec::{Correction, Definition};
use serde_json::json;

use crate::analysis::*;
use crate::desk::Desk;

#[tokio::test(flavor = "multi_thread")]
async fn a_column_that_only_an_inner_part_reads_is_mended() {
    let desk = Desk::with(&FILES[..1]).await;
    let spent = json!([{"name": "Spent", "aggregate": "sum", "column": "Cost", "per": ["Customer"]}]);
    let only = json!([{"column": "Spent", "test": "over", "values": [100]}]);
    desk.build("this", asking(&["Region"], json!({"columns": spent, "only": only}))).await;
    desk.update(&SALES.replace(",Cost", ",Outlay"), None).await.unwrap();
    let mend = desk.state().mends.remove(0);
    assert_eq!((&*mend.action, &mend.widgets[..]), ("Read “Outlay” as “Cost”", &[desk.only_widget().id][..]));
    desk.read_as(mend.reading).await;
    // Cy, Dee and Eve cost over 100.
    assert_eq!(desk.shown(&desk.only_widget()).await, "South 560; North 500");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipe_needs_and_follows_the_columns_that_it_reads_in_another_file() {
    let source = Desk::with(&FILES[..2]).await;
    let only =
        json!([never_ordered()["only"][0], {"dataset": "sales", "column": "Units", "test": "over", "values": [2]}]);
    let proposal = json!({"widgets": [asking(&[], json!({})), with(never_ordered(), json!({"only": only}))]});
    source.service.propose(&source.id, "this", serde_json::from_value(proposal).unwrap()).unwrap().finished().await;
    let hash = source.pending().hash;
    source.approve().await;
    let recipe = source.service.save_recipe(&source.id, &hash, "Monthly").unwrap().recipe;
    assert_eq!(recipe.inputs[0].columns, ["product_id", "Units", "Sales"]);

    let july = "product_id,Units,Sales\n7,3,10\n8,1,20\n8,2,5\n";
    let desk = Desk::with(&[("july.csv", july), ("range.csv", "product_id,Item\n7,Jam\n8,Oil\n")]).await;
    desk.service.run_recipe(&desk.id, recipe, Default::default()).unwrap().finished().await;
    desk.approve().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[1]).await, "Oil 1");
}

#[tokio::test(flavor = "multi_thread")]
async fn json_gives_hours_as_numbers_and_fields_as_their_files_name_them() {
    let desk = Desk::with(&FILES).await;
    let budget = desk.state().datasets[2].id.clone();
    desk.define(Definition::Correction(Correction {
        name: Some("Plan".into()),
        ..Correction::of(budget, "Allowance")
    }))
    .await;
    let margin = json!([{"name": "Margin", "column": "Sales", "operator": "subtract", "other": "Cost"}]);
    desk.build("this", asking(&["Placed/hour"], json!({"columns": margin, "measures": [sum("Margin", json!({}))]})))
        .await;
    desk.build("that", asking(&[], json!({"measures": [sum("Plan", json!({"dataset": "budget"}))]}))).await;
    desk.scratch.write("board.yaml", desk.service.dashboard_file(&desk.id, &[]).unwrap().to_yaml().unwrap());
    let widgets = &desk.scratch.run(&["review", "board.yaml", "--json"]).json()["widgets"];
    let of = |kind: &str| widgets.as_array().unwrap().iter().find(|widget| widget["kind"] == kind).unwrap();
    let hours = of("bar")["rows"].as_array().unwrap().iter().map(|row| (row[0].as_i64(), row[1].as_f64()));
    assert_eq!(Vec::from_iter(hours), [(9, 250.0), (14, 210.0), (18, 45.0)].map(|(hour, sum)| (Some(hour), Some(sum))));
    assert_eq!(
        [&of("bar")["columns"], &of("bar")["fields"]],
        [&json!(["Placed", "Total margin"]), &json!(["Placed", "Sales", "Cost"])]
    );
    assert_eq!(of("kpi")["fields"], json!(["Allowance"]));
}
