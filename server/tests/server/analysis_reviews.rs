//! The reviewers pass a sound widget however it is wrapped, and no wrapping hides a wrong number from them.

use chalkline::Actor;
use chalkline_spec::{
    Clause, Dimension, Entry, Fault, Fold, Kind, Operation, Provider, Query, Style, Test, WidgetPatch,
};
use serde_json::{Value as Json, json};

use crate::analysis::*;
use crate::desk::Desk;
use crate::meaning::{WITH_A_TOTAL, tallies};
use crate::provider::{Script, calls, submit};

/// The daily totals are 1,500, 1,520, 1,490 and 1,530.
const BALANCES: &str = "Date,Account,Balance\n2024-01-01,A,1000\n2024-01-01,B,500\n2024-01-02,A,1010\n2024-01-02,B,510\n\
    2024-01-03,A,990\n2024-01-03,B,500\n2024-01-04,A,1005\n2024-01-04,B,525\n";
const CURRENCIES: &str =
    "Client,Currency,Amount\nAsh,EUR,10\nAsh,EUR,25\nBox,JPY,3000\nBox,JPY,4500\nCedar,EUR,70\nDale,JPY,800\n";

fn on(groupings: &[&str], measure: Json, more: Json) -> Json {
    with(json!({"measures": [measure], "group_by": by(groupings)}), more)
}

/// Of a table that someone made by hand, with no filter but those in `numbers`.
async fn reviewed(rows: &str, numbers: Json, change: impl FnOnce(&mut Query)) -> Desk {
    let desk = Desk::with(&[("table.csv", rows)]).await;
    let mut query = desk.worded(numbers);
    change(&mut query);
    desk.add(Kind::Table, "Mine", query).await;
    desk.service.review(&desk.id, &[]).unwrap().finished().await;
    desk
}

#[tokio::test(flavor = "multi_thread")]
async fn a_level_is_held_to_its_meaning_at_each_grain() {
    let (none, day) = (json!({}), by(&["Date/day"]));
    let again = |per: &Json, then: &str, of: &str| {
        on(&[], json!({"aggregate": of, "column": "Balance", "per": per, "then": then}), none.clone())
    };
    let rows = json!({"aggregate": "rows"});
    let hidden = json!({"measures": [rows, sum("Balance", json!({"name": "b", "hidden": true}))]});
    let tested = json!({"having": [{"measure": "b", "test": "over", "value": 3000}]});
    let worked = |column: Json, aggregate: &str| {
        on(
            &[],
            json!({"aggregate": aggregate, "column": "X"}),
            json!({"columns": [with(column, json!({"name": "X"}))]}),
        )
    };
    let cases = [
        (again(&day, "mean", "sum"), false),
        (again(&by(&["Account"]), "sum", "mean"), false),
        (worked(sum("Balance", json!({"per": ["Date"]})), "max"), false),
        (on(&["Date/day"], sum("Balance", json!({"show_as": "moving_average", "periods": 2})), none.clone()), false),
        (again(&by(&["Account"]), "mean", "sum"), true),
        (again(&day, "sum", "sum"), true),
        (again(&day, "sum", "usual"), true),
        (on(&["Date/day"], sum("Balance", json!({"show_as": "overall"})), none.clone()), true),
        (on(&["Date/day"], sum("Balance", json!({"show_as": "month_to_date"})), none.clone()), true),
        (worked(sum("Balance", json!({"per": ["Account"]})), "max"), true),
        (worked(sum("Balance", json!({"per": ["Date"]})), "sum"), true),
        (worked(json!({"column": "Balance", "operator": "multiply", "other": "2"}), "sum"), true),
        (with(on(&["Account"], rows.clone(), hidden.clone()), tested), true),
        (
            with(
                on(&[], rows.clone(), hidden),
                json!({"among": [{"group_by": by(&["Account"]), "measure": "b", "top": {"keep": 1}}]}),
            ),
            true,
        ),
    ];
    for (numbers, is_wrong) in cases {
        let expected = is_wrong.then(|| Fault::SummedBalance { column: "Balance".into(), time: "Date".into() });
        assert_eq!(
            reviewed(BALANCES, numbers.clone(), |_| ()).await.faults_found(),
            Vec::from_iter(expected),
            "{numbers}"
        );
    }

    let desk = Desk::with(&[FILES[0], ("table.csv", BALANCES)]).await;
    desk.build("this", asking(&[], json!({"measures": [sum("Balance", json!({"dataset": "table"}))]}))).await;
    assert!(matches!(desk.faults_found()[..], [Fault::SummedBalance { .. }]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_repair_reaches_inside_a_wrapping_or_is_not_offered() {
    let each = |per: &str, then: &str| on(&[], sum("zork", json!({"per": by(&[per]), "then": then})), json!({}));
    let desk = reviewed(&tallies(), each("site", "mean"), |_| ()).await;
    assert!(matches!(desk.faults_found()[..], [Fault::SummedRunningTotal { .. }]));
    desk.approve().await;
    // The sites end at 200 and 1,100.
    assert_eq!(desk.shown(&desk.only_widget()).await, "650");

    for then in ["sum", "mean"] {
        let desk = reviewed(&tallies(), each("month/month", then), |_| ()).await;
        assert!(matches!(desk.faults_found()[..], [Fault::SummedRunningTotal { .. }]), "{then}");
        assert!(desk.state().pending.is_none(), "each month's last value would be no better");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn currencies_and_total_rows_are_not_set_against_each_other() {
    let mixed = vec![Fault::MixedCurrencies("Currency".into())];
    let amount = |more: Json| sum("Amount", more);
    let apart = |more: Json| on(&["Client", "Currency"], amount(json!({})), more);
    let best_in_each =
        |query: &mut Query| query.top = serde_json::from_value(json!({"keep": 1, "within": [1]})).unwrap();
    assert_eq!(reviewed(CURRENCIES, apart(json!({})), best_in_each).await.faults_found(), []);
    assert_eq!(reviewed(CURRENCIES, apart(json!({"top": {"keep": 1}})), |_| ()).await.faults_found(), mixed);
    let average = on(&[], amount(json!({"per": by(&["Client"]), "then": "mean"})), json!({}));
    assert_eq!(reviewed(CURRENCIES, average, |query| query.dimensions.clear()).await.faults_found(), mixed);

    let crates = |more: Json| sum("crates", more);
    let cases = [
        (on(&["place"], crates(json!({})), json!({"top": {"keep": 2}})), true),
        (on(&["place"], crates(json!({"show_as": "rank"})), json!({})), true),
        (on(&["place"], crates(json!({"show_as": "cumulative_share"})), json!({})), true),
        (on(&["year", "place"], crates(json!({"show_as": "share", "within": ["year"]})), json!({})), true),
        (on(&[], crates(json!({"per": by(&["place"]), "then": "max"})), json!({})), true),
        (on(&["year", "place"], crates(json!({"show_as": "share", "within": ["place"]})), json!({})), false),
        (on(&["year", "place"], crates(json!({})), json!({"top": {"keep": 1, "within": ["place"]}})), false),
    ];
    for (numbers, is_wrong) in cases {
        let expected = is_wrong.then(|| Fault::TotalRow { column: "place".into(), label: "Omni".into() });
        let desk = reviewed(WITH_A_TOTAL, numbers.clone(), |query| query.filters.clear()).await;
        assert_eq!(desk.faults_found(), Vec::from_iter(expected), "{numbers}");
        if is_wrong {
            desk.approve().await;
            assert_eq!(desk.report().unresolved, [""; 0], "{numbers}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_that_finds_nothing_is_an_answer() {
    let all_ordered = PRODUCTS.replace("4,Tray\n", "");
    for widget in [never_ordered(), asking(&["Customer"], json!({"having": [{"test": "over", "value": 900}]}))] {
        let desk = Desk::with(&[FILES[0], ("products.csv", &all_ordered)]).await;
        desk.build("this", widget).await;
        assert_eq!((desk.faults_found(), desk.shown(&desk.only_widget()).await), (vec![], String::new()));
    }
    let too_long =
        asking(&["Placed/month"], json!({"measures": [sales(json!({"show_as": "moving_total", "periods": 9}))]}));
    assert_eq!(
        reviewed(SALES, with(too_long, json!({"dataset": "table"})), |_| ()).await.faults_found(),
        [Fault::NoNumbers]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_title_may_name_a_window_a_test_or_a_ranking_that_is_there() {
    let moving =
        asking(&["Placed/month"], json!({"measures": [sales(json!({"show_as": "moving_average", "periods": 2}))]}));
    let usual =
        sales(json!({"per": by(&["Customer"]), "then": "mean", "show_as": "overall", "name": "u", "hidden": true}));
    let above = json!({"measures": [sales(json!({})), usual], "having": [{"test": "over", "value": "u"}]});
    let best = asking(&["Placed/month"], json!({"among": [{"group_by": by(&["Customer"]), "top": {"keep": 2}}]}));
    let ranks = asking(&["Customer"], json!({"measures": [sales(json!({"show_as": "rank"}))]}));
    let cases = [
        (moving, "Rolling average", true),
        (asking(&["Customer"], above), "Customers above the average", true),
        (best.clone(), "Our top 2 customers", true),
        (best, "Our top 3 customers", false),
        (top_in_each_region(2), "Top 3 in each region", false),
        (ranks.clone(), "Eve leads", true),
        (ranks, "Fay leads", false),
    ];
    for (numbers, title, is_true) in cases {
        let desk = Desk::with(&FILES[..1]).await;
        desk.add(Kind::Table, title, desk.worded(numbers)).await;
        desk.service.review(&desk.id, &[]).unwrap().finished().await;
        assert_eq!(desk.faults_found(), Vec::from_iter((!is_true).then_some(Fault::WrongTitle)), "{title}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn words_are_traced_into_every_part() {
    let large = |over: u32| {
        let when = json!([{"column": "Sales", "test": "over", "values": [over]}]);
        let columns = json!([{"name": "Size", "cases": [{"label": "Over 150", "when": when}], "otherwise": "Small"}]);
        asking(&["Size"], json!({"columns": columns}))
    };
    let rows = json!({"aggregate": "rows"});
    let spending = json!({"measures": [rows, sales(json!({"name": "s", "hidden": true}))], "having": [{"measure": "s", "test": "over", "value": 150}]});
    let in_the_south = json!({"dataset": "sales", "column": "Region", "test": "is", "values": ["South"]});
    let since = json!({"dataset": "sales", "column": "Placed", "test": "at_least", "values": ["2024-03-01"]});
    let unsold = |narrowed: Json| with(never_ordered(), json!({"only": [never_ordered()["only"][0], narrowed]}));
    let best = json!({"among": [{"group_by": by(&["Customer"]), "top": {"keep": 2}}]});
    let not_tea = json!({"only": [{"column": "products.Item", "test": "contains", "values": ["tea"], "not": true}]});
    let cases = [
        ("the top 2 customers in each region", top_in_each_region(2), None),
        ("monthly sales of the 2 biggest customers", asking(&["Placed/month"], best), None),
        ("customers whose sales are over 150", asking(&["Customer"], spending), None),
        ("products not sold in the South", unsold(in_the_south), None),
        ("products not sold since March", unsold(since), None),
        ("sales without tea", asking(&[], not_tea), None),
        ("sales of orders over 150 and the rest", large(150), None),
        ("sales of orders over 150 and the rest", large(15), Some("150")),
        ("the top 3 customers in each region", top_in_each_region(2), Some("3")),
    ];
    for (request, widget, lost) in cases {
        let desk = Desk::with(&FILES[..2]).await;
        desk.build(request, widget).await;
        assert_eq!(desk.faults_found(), Vec::from_iter(lost.map(|words| Fault::Untraced(words.into()))), "{request}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn crowded_ranks_and_leaders_get_room_and_are_never_folded() {
    let rows: String = (1..=22)
        .map(|n| format!("Metropolitan district number {n},{},{}\n", n * 37 % 101 + 5, n * 53 % 89 + 3))
        .collect();
    let rows = format!("City,Sales,Cost\n{rows}");
    let ranks = on(&["City"], sales(json!({"show_as": "rank"})), json!({}));
    for numbers in [ranks.clone(), on(&["City"], sales(json!({})), json!({"top": {"keep": 20}}))] {
        let desk = Desk::with(&[("table.csv", &rows)]).await;
        desk.add(Kind::Bar, "Mine", desk.worded(numbers)).await;
        desk.service.review(&desk.id, &[]).unwrap().finished().await;
        assert_eq!(desk.faults_found(), [Fault::Crowded]);
        desk.approve().await;
        assert!(desk.only_widget().style.folds.is_empty() && desk.only_widget().layout.h > 5);
    }

    let desk = reviewed(&rows, ranks, |_| ()).await;
    let style = Some(Style { folds: vec![Fold { dimension: 0, keep: 3 }], ..Style::default() });
    let folding =
        Operation::UpdateWidget { id: "w1".into(), patch: WidgetPatch { style, ..WidgetPatch::default() }.into() };
    desk.service.edit(&desk.id, Actor::Person, &[folding]).await.unwrap();
    desk.service.review(&desk.id, &[]).unwrap().finished().await;
    assert_eq!(desk.faults_found(), [Fault::FoldedSequence]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pie_that_becomes_bars_keeps_the_test_on_its_shares() {
    let desk = Desk::with(&[("table.csv", "Team,Gain\nAsh,70\nBox,50\nCedar,-20\nDale,-5\n")]).await;
    let measures = json!([sum("Gain", json!({})), sum("Gain", json!({"show_as": "share", "name": "s"}))]);
    let tested = json!({"measures": measures, "having": [{"measure": "s", "test": "under", "value": 0.6}]});
    desk.add(Kind::Pie, "Mine", desk.worded(on(&["Team"], json!({}), tested))).await;
    desk.service.review(&desk.id, &[]).unwrap().finished().await;
    desk.approve().await;
    assert_eq!(
        (desk.only_widget().kind, &*desk.shown(&desk.only_widget()).await),
        (Kind::Bar, "Box 50; Dale −5; Cedar −20")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_in_words_reads_ranks_windows_and_dates_rightly() {
    let shown_as = |groupings: &[&str], show_as: &str| {
        asking(groupings, json!({"measures": [sales(json!({"show_as": show_as}))]}))
    };
    let cases = [
        (shown_as(&["Customer"], "rank"), "Eve is in place 1."),
        (shown_as(&["Customer"], "cumulative_share"), "6 rows."),
        (shown_as(&["Placed/month"], "year_to_date"), "3 rows."),
        (asking(&["Customer"], json!({"top": {"keep": 2, "lowest": true}})), "Fay is lowest, at 20."),
        (asking(&["Customer"], json!({"order_by": [{"by": "Customer"}], "limit": 2})), "6 rows."),
        (asking(&[], json!({"measures": [{"aggregate": "max", "column": "Shipped"}]})), "2 Apr 2024."),
    ];
    for (widget, ending) in cases {
        let desk = Desk::with(&FILES[..1]).await;
        Script::serving(&desk, Provider::OpenAi, |_| (), vec![calls([("set_widget", widget)]), submit()]).await;
        desk.send("what is the position?").await;
        let answer = desk.entries().into_iter().find_map(|it| if let Entry::Answer(it) = it { Some(it) } else { None });
        let answer = answer.unwrap_or_else(|| panic!("{:?}", desk.entries().last()));
        assert!(answer.facts[0].sentence.ends_with(ending), "{}", answer.facts[0].sentence);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plan_says_what_a_finer_grain_and_a_figure_for_each_key_take_in() {
    let desk = Desk::with(&FILES[..1]).await;
    desk.build("this", asking(&[], json!({"measures": [sales(json!({"per": by(&["Placed/day"]), "then": "mean"}))]})))
        .await;
    assert!(desk.report().assumptions.concat().contains("One with no rows is not counted"));
    desk.build("that", new_and_returning()).await;
    assert!(desk.report().assumptions.concat().contains("from all the data, whatever the filters"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_partial_period_does_not_come_bottom() {
    let desk = Desk::with(&[("sales.csv", &format!("{SALES}2024-04-02 10:00,2024-04-03,North,Ann,1,1,5,1\n"))]).await;
    desk.build("this", asking(&["Placed/month"], json!({"top": {"keep": 1, "lowest": true}}))).await;
    assert_eq!(desk.shown(&desk.only_widget()).await, "February 2024 300");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_daily_average_is_doubted_where_one_group_lacks_days_that_others_have() {
    let rows = "Day,Shop,Half,Units\n2024-01-01,A,x,1\n2024-01-01,B,x,9\n2024-01-02,A,x,2\n2024-01-03,A,y,4\n2024-01-04,A,y,3\n";
    let daily = sum("Units", json!({"per": by(&["Day/day"]), "then": "mean"}));
    for (grouping, is_doubted) in [("Shop", true), ("Half", false), ("Day/weekday", false)] {
        let desk = reviewed(rows, on(&[grouping], daily.clone(), json!({})), |_| ()).await;
        let findings = format!("{:?}", desk.reviews());
        assert_eq!(findings.contains("one group has rows in just 1 of 4"), is_doubted, "{findings}");
        assert_eq!(findings.contains("It averages only"), is_doubted, "{findings}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn rival_spellings_matter_to_a_pick_and_not_to_a_search() {
    let rows = "Topic,Units\nLate fee,1\nLate fee,2\nLate Fee,4\nRefund,8\nRefund,3\n";
    for (test, faults) in
        [(Test::Contains("fee".into()), vec![]), (Test::OneOf(vec!["Late fee".into()]), vec![Fault::RivalSpellings])]
    {
        let filter = |query: &mut Query| query.filters.push(Clause { field: Dimension::of("Topic"), test }.into());
        assert_eq!(reviewed(rows, on(&[], sum("Units", json!({})), json!({})), filter).await.faults_found(), faults);
    }
}
