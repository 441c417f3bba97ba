//! Approved plans, run on other files.

use chalkline::{recipe_from_yaml, recipe_to_yaml};
use chalkline_spec::api::BindRequest;
use chalkline_spec::{BlockKind, SavedPlan};
use serde_json::json;

use crate::command::Scratch;
use crate::desk::{Desk, orders};

const JUNE: &str = "Region,Sales,Note\nEast,5,a\nWest,7,b\nEast,4,c\n";

async fn saved(desk: &Desk, request: &str) -> SavedPlan {
    let hash = desk.plan(request).await.hash;
    assert!(desk.service.save_recipe(&desk.id, &hash, "Early").is_err(), "it is not approved yet");
    desk.approve().await;
    let recipe = desk.service.save_recipe(&desk.id, &hash, "Monthly").unwrap().recipe;
    assert_eq!(recipe_from_yaml(&recipe_to_yaml(&recipe).unwrap()).unwrap(), recipe);
    recipe
}

async fn planned(recipe: &SavedPlan, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files).await;
    desk.service.run_recipe(&desk.id, recipe.clone(), Default::default()).unwrap().finished().await;
    desk
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipe_waits_for_approval_and_lists_what_the_new_file_cannot_give() {
    let source = Desk::new().await;
    let recipe = saved(&source, "total sales; sales by region; sales by channel").await;
    assert_eq!(source.restarted().service.recipes().unwrap()[0].recipe, recipe);

    let desk = planned(&recipe, &[("june.csv", JUNE)]).await;
    assert_eq!(desk.titles().len(), 0);
    assert!(desk.pending().plan.unmet[0].starts_with("“Sales by channel” cannot be built"));
    desk.approve().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[1]).await, "East 9; West 7");
    assert_eq!(desk.report().unresolved, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipe_follows_look_ups_into_files_of_other_names() {
    let lines = "product_id,Sales\n1,10\n2,20\n1,5\n3,1\n";
    let source =
        Desk::with(&[("lines.csv", lines), ("products.csv", "product_id,Family\n1,Tea\n2,Ink\n3,Tea\n")]).await;
    let recipe = saved(&source, "total sales; sales by family").await;

    let desk = planned(&recipe, &[("july.csv", "product_id,Sales\n7,1\n8,2\n8,4\n")]).await;
    let pending = desk.pending();
    assert_eq!((pending.blocks[0].kind, pending.preview.widgets.len()), (BlockKind::Unbound, 1));

    desk.scratch.write("range.csv", "product_id,Family\n7,Jam\n8,Oil\n");
    let dataset =
        desk.service.import(&desk.id, &desk.scratch.path("range.csv"), "range.csv").await.unwrap().remove(0).id;
    desk.service
        .bind(&desk.id, &pending.hash, BindRequest { slot: "products".into(), dataset })
        .unwrap()
        .finished()
        .await;
    desk.approve().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[1]).await, "Oil 6; Jam 1");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipe_reshapes_another_file_beside_the_one_that_it_came_from() {
    let desk = Desk::with(&[("spending.csv", "Office,2021,2022,2023\nNorth,1,2,3\nSouth,10,20,30\n")]).await;
    let recipe = saved(&desk, "spending by year").await;
    desk.scratch.write("later.csv", "Office,2022,2023,2024\nNorth,2,4,6\nSouth,20,40,60\n");
    desk.service.import(&desk.id, &desk.scratch.path("later.csv"), "later.csv").await.unwrap();
    desk.service.run_recipe(&desk.id, recipe, Default::default()).unwrap().finished().await;
    desk.approve().await;

    let widgets = desk.state().dashboard.widgets;
    assert_eq!(desk.shown(&widgets[0]).await, "2021 11; 2022 22; 2023 33");
    assert_eq!(desk.shown(&widgets[1]).await, "2022 22; 2023 44; 2024 66");
}

#[test]
fn the_command_line_saves_a_recipe_and_runs_it_or_says_what_to_bind() {
    let scratch = Scratch::with("orders.csv", orders());
    scratch.write("june.csv", JUNE);
    scratch.write("staff.csv", "Name,Age\nA,30\nB,41\n");
    assert_eq!(scratch.run(&["build", "orders.csv", "--ask", "sales by region", "--save-recipe", "r.yaml"]).status, 0);

    let run = scratch.run(&["run", "r.yaml", "june.csv", "orders.csv", "--bind", "orders=june.csv", "--json"]);
    assert_eq!((run.status, &run.json()["widgets"][0]["rows"]), (0, &json!([["East", 9], ["West", 7]])));
    let misfit = scratch.run(&["run", "r.yaml", "staff.csv"]);
    assert!(misfit.status == 2 && misfit.stderr.contains("needs Region and Sales"), "{}", misfit.stderr);
    let accepted = scratch.run(&["run", "r.yaml", "staff.csv", "--accept-unbound", "--json"]);
    assert_eq!((accepted.status, accepted.json()["unmet"].as_array().unwrap().len()), (1, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipe_that_reshapes_makes_nothing_twice() {
    let wide = [("plan.csv", "Team,Jan 2024,Feb 2024,Mar 2024\nRed,1,2,3\nBlue,4,5,6\n")];
    let desk = Desk::with(&wide).await;
    let recipe = saved(&desk, "make me a dashboard").await;
    assert_eq!(recipe.dashboard.model.derived().count(), 1);
    desk.service.run_recipe(&desk.id, recipe, Default::default()).unwrap().finished().await;
    let pending = desk.pending();
    assert_eq!((pending.preview, pending.blocks[0].kind), (desk.state().dashboard, BlockKind::Empty));
}
