//! "Why did it change?"

use chalkline_spec::Value;
use chalkline_spec::api::{ChangeRequest, Viewpoint};

use crate::built::{Built, DRAFT, csv, day};
use crate::desk::Desk;

const COLUMNS: [&[&str]; 3] = [
    &["North", "South", "East", "West", "Isles"],
    &["Shop", "Web", "Phone"],
    &["Tea", "Ink", "Rope", "Salt", "Wax", "Oil", "Rice", "Soap"],
];

/// What is named on March and April of random sales, where one member's may be made 60% larger or smaller in April.
async fn named(seed: u64, planted: Option<&str>) -> Vec<Value> {
    let mut random = fastrand::Rng::with_seed(seed);
    let factor = if random.bool() { 1.6 } else { 0.4 };
    let rows = csv("Date,Region,Channel,Product,Sales", 0..6000, |_| {
        let (offset, members) = (random.usize(59..120), COLUMNS.map(|members| members[random.usize(..members.len())]));
        let is_moved = offset >= 90 && planted.is_some_and(|planted| members.contains(&planted));
        let sales = (3.0 + 2.0 * random.f64()).exp() * if is_moved { factor } else { 1.0 };
        format!("{},{},{sales:.2}", day(offset), members.join(","))
    });
    let desk = Desk::with(&[("sales.csv", &rows)]).await;
    desk.act("sales by month").await;
    let widget = desk.state().dashboard.widgets[0].id.clone();
    let request = ChangeRequest { widget, viewpoint: Viewpoint::default(), day: Some(day(90)), by: None };
    desk.service.change(&desk.id, &request).await.unwrap().named
}

#[tokio::test(flavor = "multi_thread")]
async fn a_planted_change_is_named_first_nine_times_in_ten() {
    let mut missed = Vec::new();
    for (seed, member) in (0..20).zip(COLUMNS.concat().into_iter().cycle()) {
        let named = named(seed, Some(member)).await;
        missed.extend((named.first() != Some(&member.into())).then_some((member, named)));
    }
    assert!(missed.len() <= 2, "{missed:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_named_in_pure_noise() {
    for seed in 100..120 {
        assert_eq!(named(seed, None).await, [], "seed {seed}");
    }
}

fn steps(built: &Built) -> Vec<(&str, f64)> {
    let rows = built.last()["rows"].as_array().unwrap();
    rows.iter().map(|row| (row[0].as_str().unwrap(), (row[1].as_f64().unwrap() * 1e6).round() / 1e6)).collect()
}

#[test]
fn a_question_gives_a_waterfall_that_adds_up_and_corrects_a_wrong_way() {
    // Each region sells once a day in July and August. North goes from 10 to 4, and South from 10 to 11.
    let rows = csv("Date,Region,Sales", 0..124, |n| {
        format!("{},{},{}", day(181 + n / 2), ["North", "South"][n % 2], if n < 62 { 10 } else { [4, 11][n % 2] })
    });
    let built = Built::of("sales.csv", &rows, &["why did sales rise in August 2022?"]);
    assert_eq!(steps(&built), [("North", -186.0), ("South", 31.0)]);
    for words in ["It did not rise then", "fell by 155 (25.0%), from 620 in July 2022 to 465", "not what caused it"] {
        assert!(built.said().contains(words), "{}", built.said());
    }
    let early = Built::of("sales.csv", &rows, &["why did sales fall in July 2022?"]);
    assert!(early.widgets().is_empty() && early.said().contains("does not cover both"), "{}", early.said());
}

#[test]
fn an_average_that_moves_by_mix_alone_says_so() {
    // Web is always 10 and Shop 30. Web goes from one row in four to three in four, so the average from 25 to 15.
    let rows = csv("Date,Channel,Price", 0..248, |n| {
        let is_web = (n % 4 == 0) == (n < 124);
        format!("{},{}", day(181 + n / 4), if is_web { "Web,10" } else { "Shop,30" })
    });
    let built = Built::of("sales.csv", &rows, &["why did the average price fall in August 2022?"]);
    let moved: Vec<_> = steps(&built).into_iter().filter(|(_, step)| *step != 0.0).collect();
    assert!(matches!(moved[..], [(name, -10.0)] if name.to_lowercase().contains("mix")), "{moved:?}");
}

#[test]
fn one_order_that_makes_the_change_is_named() {
    let rows = csv("Order ID,Date,Region,Sales", 0..248, |n| {
        format!("A{},{},{},{}", n / 2, day(181 + n / 4), ["North", "South"][n % 2], if n / 2 == 100 { 510 } else { 10 })
    });
    let said = Built::of("sales.csv", &rows, &["why did sales rise in August 2022?"]).said();
    assert!(said.contains("rose by 1,000") && said.contains("A single order, A100, of 1,020 in August 2022"), "{said}");
}

#[test]
fn a_question_may_name_a_headline_that_is_in_no_column() {
    let rows = csv("Date,Type,Account,Amount", 0..186, |n| {
        let rent = if n < 93 { 20 } else { 30 };
        let (side, account, amount) =
            [("Revenue", "Fees", 90), ("Expense", "Rent", rent), ("Expense", "Wages", 45)][n % 3];
        format!("{},{side},{account},{amount}", day(181 + n / 3))
    });
    let said = Built::of("entries.csv", &rows, &[DRAFT, "why did expenses rise in August 2022?"]).said();
    assert!(said.contains("Expenses rose by 310") && said.contains("Rent (+310)"), "{said}");
}

#[test]
fn a_member_that_is_all_but_absent_is_weighed_like_any_other() {
    // A rare product gives tests of few degrees of freedom at every distance.
    let mut random = fastrand::Rng::with_seed(3);
    let rows = csv("Date,Product,Sales", 0..400, |_| {
        format!("{},P{},{:.2}", day(random.usize(0..181)), random.usize(..40), (8.0 * random.f64()).exp())
    });
    let questions =
        ["February", "March", "April", "May", "June"].map(|month| format!("why did sales change in {month} 2022?"));
    assert_eq!(Built::of("sales.csv", &rows, &questions.each_ref().map(String::as_str)).widgets().len(), 5);
}
