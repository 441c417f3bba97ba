//! The dashboard as code, and `chalkline review`.

use chalkline::{Arrival, DashboardFile};
use chalkline_spec::{Aggregate, Calculation, DateOrder, Kind, Reading, Repeats};
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::{Desk, orders};

const FILE: &str = "boards/main.yaml";
const RATINGS: &str = "Shop,Rating\nQuay,4\nQuay,5\nMill,2\nMill,3\n";

fn built(data: &str, request: &str) -> Scratch {
    let scratch = Scratch::with("data.csv", data);
    std::fs::create_dir(scratch.path("boards")).unwrap();
    scratch.run(&["build", "data.csv", "--ask", request, "--out", FILE]);
    scratch
}

fn text(scratch: &Scratch) -> String {
    std::fs::read_to_string(scratch.path(FILE)).unwrap()
}

fn edit(scratch: &Scratch, change: impl FnOnce(&mut DashboardFile)) {
    let mut file = DashboardFile::from_yaml(&text(scratch)).unwrap();
    change(&mut file);
    scratch.write(FILE, file.to_yaml().unwrap());
}

#[test]
fn a_built_file_finds_its_data_and_passes_with_the_same_numbers() {
    let scratch = built(&orders(), "sales by region");
    let written = text(&scratch);
    assert!(written.contains("id: data\n") && written.contains("file: ../data.csv\n"), "{written}");
    let run = scratch.run(&["review", FILE, "--fix", "--json"]);
    assert_eq!((run.status, &run.json()["widgets"][0]["rows"]), (0, &json!([["South", 2400], ["North", 2250]])));
    assert_eq!(text(&scratch), written);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_round_trips_with_its_model_readings_appended_files_and_awkward_text() {
    let desk = Desk::with(&[("days.csv", "Day,Note,Sales,Cost\n01/02/2024,no,10,4\n03/02/2024,007,30,6\n")]).await;
    let dataset = desk.state().datasets[0].id.clone();
    let reading = Reading { date_order: Some(DateOrder::MonthDayYear), ..Reading::default() };
    desk.service.read_again(&desk.id, &dataset, reading).await.unwrap().finished().await;
    desk.scratch.write("later.csv", "Day,Note,Sales,Cost\n03/05/2024,~,5,1\n");
    let later = Arrival { path: &desk.scratch.path("later.csv"), name: "later.csv" };
    desk.service.append(&desk.id, &dataset, later, Repeats::Refuse).await.unwrap().finished().await;
    desk.act("sales by month").await;

    let mut file = desk.service.dashboard_file(&desk.id, &[]).unwrap();
    let measure =
        json!({"type": "measure", "dataset": "days", "name": "2024", "formula": "SUM([Sales]) - SUM([Cost])"});
    file.dashboard.model.define(serde_json::from_value(measure).unwrap());
    for title in
        ["null", "no", "007", "1e3", "2024-01-01", " a: b # c\n\n- \"d\" ", "~", "*x", &"long words  ".repeat(30)]
    {
        file.dashboard.widgets[0].title = title.to_owned();
        assert_eq!(DashboardFile::from_yaml(&file.to_yaml().unwrap()).unwrap(), file);
    }
    let id = desk.service.open_file(&file, &desk.scratch.path("")).await.unwrap();
    assert_eq!(desk.service.dashboard_file(&id, &[]).unwrap(), file);
    let reopened = Desk { id, ..desk };
    assert_eq!(reopened.shown(&file.dashboard.widgets[0]).await, "January 2024 10; February 2024 -; March 2024 35");
}

#[test]
fn a_file_that_is_no_dashboard_is_refused_with_the_cause() {
    let scratch = built(&orders(), "sales by region");
    let good = text(&scratch);
    for (from, to, cause) in [
        ("  title:", "  titel:", "`dashboard.titel` is unknown"),
        ("function:", "funtion:", "`dashboard.widgets[0].query.measures[0].calculation.funtion` is unknown"),
        ("kind: bar", "kind: bars", "bars"),
        ("kind: bar", "kind: kpi", "needs one number"),
        ("format: 2", "format: 3", "format 3"),
        ("dataset: data", "dataset: other", "No dataset has the id “other”"),
        ("../data.csv", "gone.csv", "gone.csv"),
        ("datasets:", "datasets: [", "not valid YAML"),
        (good.as_str(), "", "no `format` key"),
    ] {
        scratch.write(FILE, good.replacen(from, to, 1));
        let run = scratch.run(&["review", FILE, "--fix"]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{to}: {} {}", run.status, run.stderr);
    }
}

#[test]
fn only_fix_writes_and_a_hand_written_text_is_kept_beside_it() {
    let scratch = built(&orders(), "sales by month; sales by region");
    let good = text(&scratch);
    edit(&scratch, |file| {
        let bars = &mut file.dashboard.widgets[1];
        (bars.kind, bars.layout.x) = (Kind::Line, 5);
    });
    let spoiled = format!("# Ask Ines before changing this.\n{}", text(&scratch));
    scratch.write(FILE, &spoiled);
    let run = scratch.run(&["review", FILE, "--json"]);
    assert_eq!(
        (run.status, run.json()["unresolved"].as_array().unwrap().len(), text(&scratch)),
        (1, 2, spoiled.clone())
    );

    let run = scratch.run(&["review", FILE, "--fix", "--json"]);
    assert_eq!((run.status, text(&scratch)), (0, good));
    let beside = std::fs::read_dir(scratch.path("boards")).unwrap().map(|entry| entry.unwrap().path());
    let copies: Vec<String> =
        beside.filter(|path| !path.ends_with(FILE)).map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert_eq!(copies, [spoiled]);
}

#[test]
fn a_column_that_has_gone_is_a_finding() {
    let scratch = built(&orders(), "sales by region");
    scratch.write("data.csv", orders().replace("Sales", "Takings"));
    let run = scratch.run(&["review", FILE, "--fix", "--json"]);
    assert!(run.status == 1 && run.json()["unresolved"][0].as_str().unwrap().contains("Sales"), "{}", run.stdout);
    assert_eq!(scratch.run(&["review", FILE]).status, 1);
}

#[test]
fn a_total_that_was_asked_for_is_never_swapped_without_the_person() {
    let scratch = built(RATINGS, "total of the ratings");
    let build = ["build", "data.csv", "--json", "--ask", "total of the ratings"];
    let renamed = [&build[..], &["--ask", "rename it to Stars"]].concat();
    for arguments in [&build[..], &renamed, &["review", FILE, "--fix", "--json"]] {
        let run = scratch.run(arguments);
        assert_eq!((run.status, &run.json()["widgets"][0]["rows"]), (1, &json!([[14]])), "{arguments:?}");
        assert!(run.json()["unresolved"][0].as_str().unwrap().contains("Rating is a rate, a score or a reading"));
    }
}

#[test]
fn a_running_total_that_is_averaged_over_its_dates_is_kept_failed_and_offered_its_last_value() {
    let tallies = crate::meaning::tallies();
    let scratch = built(&tallies, "average zork for Ash");
    let run = scratch.run(&["review", FILE, "--fix", "--json"]);
    // Its eight values come to 856.
    assert_eq!((run.status, run.json()["widgets"][0]["rows"][0][0].as_f64()), (1, Some(107.0)));
    assert!(run.json()["unresolved"][0].as_str().unwrap().contains("its average over 8 dates means nothing"));
    let said = scratch.run(&["review", FILE, "--fix"]).stdout;
    assert!(said.contains("show the zork at the last month of each site"), "{said}");

    for sound in ["average zork by quarter", "average zork in August 2024", "average gain by site"] {
        assert_eq!(built(&tallies, sound).run(&["review", FILE]).status, 0, "{sound}");
    }
}

#[test]
fn fix_restores_the_average_that_a_title_asks_for() {
    let scratch = built(RATINGS, "average rating");
    edit(&scratch, |file| {
        file.dashboard.widgets[0].query.measures[0].calculation = Calculation::of(Aggregate::Sum, "Rating")
    });
    let run = scratch.run(&["review", FILE, "--fix", "--json"]);
    assert_eq!((run.status, &run.json()["widgets"][0]["rows"]), (0, &json!([[3.5]])));
}

#[test]
fn a_fact_about_the_data_is_stated_by_a_build_and_fails_a_review_only_once_it_changes() {
    let repeat = orders().lines().nth(1).unwrap().to_owned() + "\n";
    let scratch = built(&(orders() + &repeat), "total sales");
    let run = scratch.run(&["build", "data.csv", "--ask", "total sales", "--json"]);
    assert!(run.status == 0 && run.json()["assumptions"].to_string().contains("1 row equal to an earlier one"));
    assert_eq!(scratch.run(&["review", FILE]).status, 0);
    scratch.write("data.csv", orders() + &repeat + &repeat);
    let run = scratch.run(&["review", FILE]);
    assert!(run.status == 1 && run.stdout.contains("2 rows equal to an earlier one"), "{}", run.stdout);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_review_of_hand_made_work_marks_what_passes_and_changes_nothing_until_approval() {
    let desk = Desk::new().await;
    desk.act("total sales; sales by region").await;
    let ids: Vec<_> = desk.state().dashboard.widgets.into_iter().map(|widget| widget.id).collect();
    desk.rename(&ids[0], "Takings").await;
    desk.rename(&ids[1], "North leads").await;
    desk.switch_to(chalkline_spec::Mode::Plan);
    let before = desk.state().dashboard;

    desk.service.review(&desk.id, &[]).unwrap().finished().await;
    assert_eq!(desk.report().unresolved, ["North leads: its title singles out North, at 2,250, but South is at 2,400"]);
    assert_eq!((desk.state().dashboard, desk.state().checked), (before, ids[..1].to_vec()));
    desk.approve().await;
    assert_eq!((&*desk.state().dashboard.widgets[1].title, desk.state().checked), ("Sales by region", ids));
}

#[test]
fn the_published_schema_is_the_generated_one() {
    let published = std::fs::read("../docs/dashboard.schema.json").unwrap();
    let published: Json = serde_json::from_slice(&published).unwrap();
    let generated = Scratch::empty().run(&["schema"]).json();
    assert!(published == generated, "run `chalkline schema > docs/dashboard.schema.json`");
    assert_eq!(generated["$defs"]["Widget"]["additionalProperties"], false);
}
