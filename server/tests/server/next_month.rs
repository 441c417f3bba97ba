use chalkline::{Actor, Arrival, ServiceError};
use chalkline_spec::api::ResultsRequest;
use chalkline_spec::{CalculatedColumn, Correction, DateOrder, Definition, Operation, Outcome, Reading, Repeats};
use serde_json::json;

use crate::desk::Desk;

const MARCH: &str = "Date,Region,Sales,Cost\n2024-03-01,North,10,1\n2024-03-20,South,20,2\n";
const APRIL: &str = "Date,Region,Sales,Cost\n2024-04-02,North,300,3\n2024-04-21,South,400,4\n";

async fn built() -> Desk {
    let desk = Desk::with(&[("march.csv", MARCH)]).await;
    desk.act("total sales; total cost").await;
    desk
}

impl Desk {
    /// Replaces the first dataset's rows or, given what to do with repeats, adds to them.
    pub async fn update(&self, contents: &str, append: Option<Repeats>) -> Result<(), ServiceError> {
        self.scratch.write("later.csv", contents);
        let (path, dataset) = (self.scratch.path("later.csv"), self.state().datasets[0].id.clone());
        let file = Arrival { path: &path, name: "later.csv" };
        let job = match append {
            Some(repeats) => self.service.append(&self.id, &dataset, file, repeats).await?,
            None => self.service.replace(&self.id, &dataset, file).await?,
        };
        job.finished().await;
        Ok(())
    }

    pub async fn read_as(&self, reading: Reading) {
        let dataset = self.state().datasets[0].id.clone();
        self.service.read_again(&self.id, &dataset, reading).await.unwrap().finished().await;
    }

    /// Each headline figure, or nothing where it is stopped.
    pub async fn figures(&self) -> Vec<Option<f64>> {
        let results = self.service.results(&self.id, &ResultsRequest::default()).await.unwrap();
        results.widgets.into_iter().map(|result| result.table.ok()?.figure()).collect()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_keeps_the_dashboard_reviews_it_again_and_can_be_undone() {
    let desk = built().await;
    let before = desk.state();
    desk.update(APRIL, None).await.unwrap();
    let after = desk.state();
    assert_eq!(desk.figures().await, [Some(700.0), Some(7.0)]);
    assert_eq!((after.dashboard, after.checked.len(), desk.reviews().len()), (before.dashboard, 2, 2));
    assert_ne!(after.data_stamp, before.data_stamp);
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(desk.figures().await, [Some(30.0), Some(3.0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn appending_adds_rows_and_catches_those_that_are_already_there() {
    let desk = built().await;
    desk.update(APRIL, Some(Repeats::Refuse)).await.unwrap();
    let overlapping = format!("{APRIL}2024-05-09,North,5000,5\n");
    assert_eq!(desk.update(&overlapping, Some(Repeats::Refuse)).await.unwrap_err().code(), "repeated_rows");
    assert_eq!(desk.figures().await, [Some(730.0), Some(10.0)]);
    desk.update(&overlapping, Some(Repeats::Skip)).await.unwrap();
    assert_eq!(desk.figures().await, [Some(5730.0), Some(15.0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_renamed_or_retyped_column_stops_only_its_widgets_until_the_proposed_repair() {
    let retyped =
        "Date,Region,Sales,Cost\n2024-04-02,North,700,3\n2024-04-21,South,see note,4\n2024-04-22,South,ask Jo,0\n";
    for (later, action) in
        [(&*APRIL.replace("Sales", "Takings"), "Read “Takings” as “Sales”"), (retyped, "Read “Sales” as numbers")]
    {
        let desk = built().await;
        desk.update(later, None).await.unwrap();
        let state = desk.state();
        assert_eq!((desk.figures().await, desk.report().outcome), (vec![None, Some(7.0)], Outcome::Unresolved));
        let [mend] = &state.mends[..] else { panic!("{:?}", state.mends) };
        let ids: Vec<_> = state.dashboard.widgets.iter().map(|widget| widget.id.clone()).collect();
        assert_eq!((&*mend.action, &mend.widgets[..], &state.checked[..]), (action, &ids[..1], &ids[1..]));

        desk.read_as(mend.reading.clone()).await;
        assert_eq!((desk.figures().await, desk.state().mends), (vec![Some(700.0), Some(7.0)], Vec::new()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_appended_file_with_a_renamed_column_never_shows_the_old_total_as_new() {
    let desk = built().await;
    desk.update(&APRIL.replace("Sales", "Takings"), Some(Repeats::Refuse)).await.unwrap();
    assert_eq!(desk.figures().await, [None, Some(10.0)]);
    desk.read_as(desk.state().mends[0].reading.clone()).await;
    assert_eq!(desk.figures().await, [Some(730.0), Some(10.0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn corrections_hold_through_a_restart_and_for_later_files() {
    let desk = Desk::with(&[("first.csv", "Date,Sales\n03/04/2024,1\n05/04/2024,2\n")]).await;
    desk.read_as(Reading { date_order: Some(DateOrder::DayMonthYear), ..Reading::default() }).await;
    let dataset = desk.state().datasets[0].id.clone();
    desk.define(Definition::Correction(Correction { scale: Some(1000.0), ..Correction::of(dataset, "Sales") })).await;
    desk.act("sales by month").await;

    let desk = desk.restarted();
    desk.update("Date,Sales\n01/05/2024,4\n01/06/2024,8\n", Some(Repeats::Refuse)).await.unwrap();
    assert_eq!(
        desk.shown(&desk.state().dashboard.widgets[0]).await,
        "April 2024 3,000; May 2024 4,000; June 2024 8,000"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reshaping_runs_again_and_takes_in_a_new_year() {
    let desk = Desk::with(&[("spend.csv", "Team,2021,2022,2023\nRed,1,2,3\n")]).await;
    desk.act("spend by year").await;
    desk.update("Team,2021,2022,2023,2024\nRed,1,2,5,8\n", None).await.unwrap();
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "2021 1; 2022 2; 2023 5; 2024 8");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_headline_comparison_moves_on_to_the_latest_days() {
    let year = |year: u32| format!("Date,Sales\n{year}-01-01,1\n{year}-06-15,2\n{year}-12-31,3\n");
    let desk = Desk::with(&[("sales.csv", &(year(2020) + year(2021).trim_start_matches("Date,Sales\n")))]).await;
    desk.act("total sales").await;
    let mut widget = desk.state().dashboard.widgets.remove(0);
    let days = |year: u32| ["01-01", "12-31"].map(|day| format!("{year}-{day}"));
    let comparison = json!({"column": "Date", "recent": days(2021), "earlier": days(2020), "label": "2021 vs 2020",
        "polarity": "neutral"});
    widget.comparison = serde_json::from_value(comparison).unwrap();
    let edits = [Operation::RemoveWidget { id: widget.id.clone() }, Operation::AddWidget { widget: Box::new(widget) }];
    desk.service.edit(&desk.id, Actor::Person, &edits).await.unwrap();
    let label = || desk.state().dashboard.widgets[0].comparison.clone().unwrap().label;
    assert_eq!(label(), "2021 vs 2020");
    desk.update(&year(2022), Some(Repeats::Refuse)).await.unwrap();
    assert_eq!(label(), "2022 vs 2021");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_column_never_stands_in_for_a_formula_of_its_name() {
    let desk = Desk::with(&[("march.csv", MARCH)]).await;
    let dataset = desk.state().datasets[0].id.clone();
    let column =
        CalculatedColumn { dataset, name: "Profit".into(), formula: "[Sales] - [Cost]".into(), whole_days: false };
    let define = Operation::Define { definition: Box::new(Definition::Column(column)) };
    desk.service.edit(&desk.id, Actor::Person, &[define]).await.unwrap();
    desk.act("total profit; total cost").await;
    assert_eq!(desk.figures().await, [Some(27.0), Some(3.0)]);

    desk.update("Date,Region,Sales,Cost,Profit\n2024-04-02,North,300,3,1\n2024-04-21,South,400,4,5\n", None)
        .await
        .unwrap();
    assert_eq!(desk.figures().await, [None, Some(7.0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_later_file_of_ambiguous_dates_takes_the_order_that_the_earlier_showed() {
    for append in [None, Some(Repeats::Refuse)] {
        let desk = Desk::with(&[("march.csv", "Date,Sales\n25/03/2024,1\n28/03/2024,2\n")]).await;
        desk.update("Date,Sales\n09/04/2024,4\n", append).await.unwrap();
        assert_eq!(desk.state().datasets[0].columns[0].profile.max.to_string(), "9 Apr 2024");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_chosen_encoding_is_followed_and_an_unknown_one_is_refused() {
    // The two bytes of é in UTF-8 are Ă and © in Windows-1250.
    let desk = Desk::with(&[("words.csv", "Word,Uses\né,1\né,2\n")]).await;
    desk.read_as(Reading { encoding: Some("windows-1250".into()), ..Reading::default() }).await;
    let dataset = desk.state().datasets.remove(0);
    assert_eq!(dataset.columns[0].profile.max.to_string(), "Ă©");
    let unknown = Reading { encoding: Some("morse".into()), ..Reading::default() };
    assert!(desk.service.read_again(&desk.id, &dataset.id, unknown).await.err().unwrap().to_string().contains("morse"));
}
