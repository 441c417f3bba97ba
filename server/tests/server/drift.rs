//! Later files with other currencies, names and sheets.

use chalkline::{Actor, Arrival};
use chalkline_spec::api::{Mend, Restoring};
use chalkline_spec::{Correction, Definition, NumberFormat, Operation, Repeats, WidgetPatch};

use crate::desk::Desk;

const DOLLARS: &str = "Region,Sales,Units\nNorth,$10,1\nSouth,$30,3\n";
const EUROS: &str = "Region,Sales,Units\nNorth,€20,1\nSouth,€60,3\n";
const MARCH: &str = "Date,Sales,Cost\n2024-03-01,1000,40\n2024-03-20,1200,60\n";
/// Both are renamed, and have changed places.
const APRIL: &str = "Date,COGS,Turnover\n2024-04-02,50,1100\n2024-04-21,70,1300\n";

impl Desk {
    async fn all_shown(&self) -> Vec<String> {
        let mut shown = Vec::new();
        for widget in &self.state().dashboard.widgets {
            shown.push(self.shown(widget).await);
        }
        shown
    }

    fn repairs(&self) -> Vec<String> {
        self.state().mends.into_iter().map(|mend| mend.action).collect()
    }

    async fn set_format(&self, column: &str, format: NumberFormat) {
        let plain = Correction::of(self.state().datasets[0].id.clone(), column);
        self.define(Definition::Correction(Correction { format: Some(format), ..plain })).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn widgets_follow_the_currency_through_a_replacement_an_undo_and_a_restore() {
    let desk = Desk::with(&[("shop.csv", DOLLARS)]).await;
    desk.act("total sales; sales divided by units; number of rows").await;
    desk.update(EUROS, None).await.unwrap();
    assert_eq!(desk.all_shown().await, ["€80", "€20", "2"]);
    desk.service.restore(&desk.id, 2, Restoring::default()).await.unwrap();
    assert_eq!(desk.all_shown().await, ["€80", "€20", "2"]);
    desk.service.restore(&desk.id, 2, Restoring { data: true }).await.unwrap();
    assert_eq!(desk.all_shown().await, ["$40", "$10", "2"]);
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(desk.all_shown().await, ["€80", "€20", "2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn widgets_follow_a_corrected_format_unless_someone_chose_theirs() {
    let desk = Desk::with(&[("shop.csv", &DOLLARS.replace('$', ""))]).await;
    desk.act("total sales; average sales").await;
    let mut chosen = desk.state().dashboard.widgets.remove(1);
    chosen.query.measures[0].format = NumberFormat::Currency("£".into());
    let patch = Box::new(WidgetPatch { query: Some(chosen.query), ..WidgetPatch::default() });
    desk.service.edit(&desk.id, Actor::Person, &[Operation::UpdateWidget { id: chosen.id, patch }]).await.unwrap();

    desk.set_format("Sales", NumberFormat::Currency("£".into())).await;
    assert_eq!(desk.all_shown().await, ["£40", "£20"]);
    desk.set_format("Sales", NumberFormat::Percent).await;
    assert_eq!(desk.all_shown().await, ["4,000.0%", "£20"]);
}

#[test]
fn a_recipe_and_a_dashboard_file_take_the_currency_of_their_data() {
    let scratch = crate::command::Scratch::with("shop.csv", DOLLARS);
    scratch.run(&["build", "shop.csv", "--ask", "total sales", "--out", "board.yaml", "--save-recipe", "recipe.yaml"]);
    scratch.write("shop.csv", EUROS);
    for arguments in [&["review", "board.yaml"][..], &["run", "recipe.yaml", "shop.csv"]] {
        let printed = scratch.run(arguments).stdout;
        assert!(printed.contains("€80") && !printed.contains('$'), "{printed}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn renamed_columns_are_paired_by_their_values_and_each_repair_leaves_the_other() {
    for (append, totals) in [(None, [2400.0, 120.0]), (Some(Repeats::Refuse), [4600.0, 220.0])] {
        let desk = Desk::with(&[("march.csv", MARCH)]).await;
        desk.update(APRIL, append).await.unwrap();
        assert_eq!(desk.repairs(), ["Read “Turnover” as “Sales”", "Read “COGS” as “Cost”"]);
        let Mend { reading, others, is_likely, .. } = desk.state().mends.remove(0);
        let others: Vec<_> = others.iter().map(|other| &*other.action).collect();
        assert_eq!((is_likely, others), (true, vec!["Read “COGS” as “Sales”", "“Sales” is gone"]));

        desk.read_as(reading).await;
        assert_eq!(desk.repairs(), ["Read “COGS” as “Cost”"]);
        desk.read_as(desk.state().mends.remove(0).reading).await;
        desk.act("total sales; total cost").await;
        assert_eq!((desk.repairs(), desk.figures().await), (Vec::new(), totals.map(Some).to_vec()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unlike_column_is_not_recommended_and_the_question_can_be_closed() {
    let desk = Desk::with(&[("march.csv", MARCH)]).await;
    desk.act("total sales").await;
    desk.update("Date,Returns,Cost\n2024-04-02,1,50\n2024-04-21,3,70\n", Some(Repeats::Refuse)).await.unwrap();
    let mut mend = desk.state().mends.remove(0);
    assert_eq!((mend.is_likely, desk.figures().await), (false, vec![None]));
    desk.read_as(mend.others.pop().unwrap().reading).await;
    assert_eq!((desk.repairs(), desk.figures().await), (Vec::new(), vec![Some(2200.0)]));
}

async fn load_months(desk: &Desk, months: &[(&str, f64)], replaces: bool) {
    let (mut book, path) = (rust_xlsxwriter::Workbook::new(), desk.scratch.path("book.xlsx"));
    for (name, sales) in months {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        sheet.write_row(0, 0, ["Shop", "Sales"]).unwrap().write_column(1, 0, ["Quay", "Mill"]).unwrap();
        sheet.write_column(1, 1, [*sales, 2.0 * sales]).unwrap();
    }
    book.save(&path).unwrap();
    if replaces {
        let (first, file) = (desk.state().sources.remove(0).dataset, Arrival { path: &path, name: "book.xlsx" });
        desk.service.replace(&desk.id, &first, file).await.unwrap().finished().await;
    } else {
        desk.service.import(&desk.id, &path, "book.xlsx").await.unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sheet_that_a_workbook_has_gained_is_stacked_with_the_others_or_named() {
    let months = [("Jan 2024", 1.0), ("Feb 2024", 10.0), ("Mar 2024", 100.0)];
    for (known, total, corrected, words) in
        [(2, 333.0, 633.0, "was stacked into"), (1, 3.0, 3.0, "no widget counts it yet")]
    {
        let desk = Desk::with(&[("notes.csv", "Word,Uses\nx,1\n")]).await;
        let desk = Desk { id: desk.service.create_dashboard().unwrap().id, ..desk };
        load_months(&desk, &months[..known], false).await;
        desk.act("total sales").await;
        load_months(&desk, &months, true).await;
        let told = desk.service.history(&desk.id).unwrap().pop().unwrap().summary;
        assert!(told.contains("new sheet “Mar 2024”") && told.contains(words), "{told}");
        assert_eq!((desk.figures().await, desk.state().sources.len()), (vec![Some(total)], 3));

        desk.service.undo(&desk.id).await.unwrap();
        load_months(&desk, &[months[0], months[1], ("Mar 2024", 200.0)], true).await;
        assert_eq!((desk.figures().await, desk.state().sources.len()), (vec![Some(corrected)], 3));
    }
}
