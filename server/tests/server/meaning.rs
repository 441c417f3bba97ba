//! Each kind of hidden meaning, from the request to the right figure. The figures are worked out in the comments.

use chalkline_spec::meaning::{Certainty, Nature, RowGrain};
use chalkline_spec::{Correction, Definition};

use crate::desk::Desk;

/// Two sites over eight months. A adds 10, 30, 20, 40… and ends at 200; B adds half that, from 1,000, and ends at 1,100.
pub fn tallies() -> String {
    let (mut csv, mut so_far) = ("month,site,zork,gain\n".to_owned(), 0);
    for (month, gain) in (1..).zip([10, 30, 20, 40, 10, 50, 16, 24]) {
        so_far += gain;
        csv +=
            &format!("2024-{month:02},Ash,{so_far},{gain}\n2024-{month:02},Box,{},{}\n", 1000 + so_far / 2, gain / 2);
    }
    csv
}

/// Six orders of two lines each. Their fees are 7, 11, 13, 17, 19 and 23: North has the odd orders (39), South 51.
pub fn order_lines() -> String {
    let line = |n: usize| {
        let (fee, area) = ([7, 11, 13, 17, 19, 23][n / 2], ["North", "South"][n / 2 % 2]);
        let item = ["Cup", "Jug", "Pan"][n % 3];
        format!("Z{},2024-05-{:02},{area},{item},{fee}.00,{}\n", 40 + n / 2, 1 + n / 2, 3 + n * n)
    };
    let more = (12..16).map(|n| {
        format!(
            "Z{},2024-05-0{},{},Lid,{}.00,{}\n",
            [40, 41, 42, 43][n - 12],
            n - 11,
            ["North", "South"][n % 2],
            [7, 11, 13, 17][n - 12],
            300 + n
        )
    });
    "slip,day,area,item,blip,weight\n".to_owned() + &(0..12).map(line).chain(more).collect::<String>()
}

/// Per year Ash has 110 or 120, Box 235 or 245 and Cedar 370 or 380: 2,175 over the three years. Omni is their sum.
pub const WITH_A_TOTAL: &str = "year,place,crates\n2021,Ash,110\n2021,Omni,715\n2021,Box,235\n2021,Cedar,370\n\
    2022,Ash,120\n2022,Omni,745\n2022,Box,245\n2022,Cedar,380\n2023,Ash,110\n2023,Omni,715\n2023,Box,235\n2023,Cedar,370\n";

/// Line A passes 1,019 of 1,130 and B 555 of 700. Their rows' plain averages are 68.3% and 65.0%.
pub const YIELDS: &str = "line,good,made,frob\nA,950,1000,0.95\nA,9,30,0.3\nA,60,100,0.6\nA,0,0,\n\
    B,425,500,0.85\nB,10,50,0.2\nB,120,150,0.8\n";

pub const TOOLS: &str = "Reply ID,Team,Hours,Tools\nr1,X,1,Saw\nr2,X,2,Saw;Axe\nr3,Y,4,Axe;Drill\nr4,Y,8,Drill\nr5,X,16,Saw;Drill\n\
    r6,Y,32,Axe\nr7,X,64,Saw;Axe;Drill\nr8,Y,128,\n";

async fn desk(csv: &str) -> Desk {
    Desk::with(&[("table.csv", csv)]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_running_total_is_its_last_value_for_each_member() {
    // Box stops reporting in July, at 1,088.
    let desk = desk(&tallies().replace("2024-08,Box,1100,12\n", "")).await;
    let by_quarter = "Q1 2024 1,090; Q2 2024 1,240; Q3 2024 1,288";
    desk.assert_answers(&[
        ("total zork", "1,288"),
        ("zork by site", "Box 1,088; Ash 200"),
        ("zork by quarter", by_quarter),
    ])
    .await;
    desk.assert_answers(&[
        ("total gain", "288"),
        ("new zork by quarter for Ash", "Q1 2024 -; Q2 2024 100; Q3 2024 90"),
    ])
    .await;
    let stated = desk.plan("total zork").await.plan.assumptions;
    assert_eq!(
        stated,
        [
            "zork is a running total, so each figure takes the last value of each site. Each value is the one before, plus gain."
        ]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_level_adds_up_across_members_and_never_across_dates() {
    // Each grows by a little a year, and in 2015 Ash has 40,150 and Box 9,075.
    let row = |n: u32| format!("{},Ash,{}\n{},Box,{}\n", 2000 + n, 40_000 + 10 * n, 2000 + n, 9_000 + 5 * n);
    let desk = desk(&("year,land,quux\n".to_owned() + &(0..16).map(row).collect::<String>())).await;
    desk.assert_answers(&[("total quux", "49,225"), ("total quux for Ash", "40,150"), ("quux in 2001", "49,015")])
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_carried_balance_is_the_last_entry_of_the_last_day_in_either_order() {
    let entries = [
        "01,Rent,,40,60",
        "02,Sale,25,,85",
        "02,Fuel,,5,80",
        "04,Sale,70,,150",
        "05,Rent,,40,110",
        "06,Sale,9,,119",
        "06,Fuel,,12,107",
    ];
    let lines = || entries.iter().map(|entry| format!("2024-03-{entry}\n"));
    for rows in [lines().collect::<String>(), lines().rev().collect()] {
        let desk = desk(&format!("Date,What,Paid in,Paid out,Left\n{rows}")).await;
        // 104 came in and 97 went out.
        desk.assert_answers(&[
            ("total Left", "107"),
            ("net cash flow", "7"),
            ("paid in minus paid out by what", "Sale 104; Fuel −17; Rent −80"),
        ])
        .await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_parents_amount_counts_once() {
    let desk = desk(&order_lines()).await;
    desk.assert_answers(&[("total blip", "90"), ("blip by area", "South 51; North 39"), ("average blip", "15")]).await;
    desk.act("blip by item").await;
    assert!(
        desk.report().assumptions.iter().any(|line| line.contains("comes to more than the total")),
        "{:?}",
        desk.report()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_member_that_totals_the_others_is_left_out_unless_it_is_named() {
    let desk = desk(WITH_A_TOTAL).await;
    let cases = [
        ("total crates", "2,175"),
        ("top 2 places by crates", "Cedar 1,120; Box 715"),
        ("crates for Omni in 2022", "745"),
    ];
    desk.assert_answers(&cases).await;
    let plan = desk.plan("crates by year").await.plan;
    assert_eq!(plan.sketch[0].title, "Crates by year");
    assert!(
        plan.assumptions
            .contains(&"In place, “Omni” totals other rows, so it is left out unless asked for by name.".to_owned())
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn groups_of_countries_are_left_out_though_they_overlap_and_sum_no_listed_members() {
    let csv = "Name,Code,Souls\nWorld,WLD,2105\nChad,TCD,17\nUpper middle income,UMC,1430\nChina,CHN,1410\nIDA only,IDX,49\n\
        \"Egypt, Arab Rep.\",EGY,111\nPeru,PER,34\nBrazil,BRA,215\nIndonesia,IDN,276\nGhana,GHA,33\nNorthern Somewhere,NSW,3\nMENA,MEA,480\n";
    // The countries have 2,096, and the unknown territory 3.
    desk(csv).await.assert_answers(&[("total souls", "2,099"), ("top 2 codes by souls", "CHN 1,410; IDN 276")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rate_beside_its_parts_is_the_ratio_of_their_totals() {
    desk(YIELDS).await.assert_answers(&[("frob by line", "A 0.90; B 0.79"), ("average frob", "0.86")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn units_are_converted_and_currencies_and_indicators_are_kept_apart() {
    let weights = desk("who,got,in what\nAsh,500,g\nAsh,2,kg\nBox,0.5,t\nBox,3,kg\nAsh,1,kg\n").await;
    weights.assert_answers(&[("total got by who", "Box 503 kg; Ash 3.50 kg"), ("total got in g", "506,500 g")]).await;
    let money = desk("Client,Billed,In\nAsh,100,EUR\nAsh,9000,JPY\nBox,50,EUR\nBox,1000,JPY\n").await;
    money.assert_answers(&[("total billed", "JPY 10,000; EUR 150"), ("total billed for EUR", "150")]).await;
    money.assert_refusals(&[("top 1 client by billed", "cannot be added up across In")]).await;
    let long = desk("Shop,Month,Metric,Value\nAsh,2024-01,Takings,9000\nAsh,2024-01,Rating,4.5\nAsh,2024-02,Takings,7000\nAsh,2024-02,Rating,3.5\n").await;
    long.assert_answers(&[
        ("takings", "16,000"),
        ("rating by shop", "Ash 4"),
        ("average value", "Takings 8,000; Rating 4"),
    ])
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_value_that_names_money_is_summed_and_its_rows_are_not_counted() {
    let desk = desk("Date,Kind,Amount\n2025-01-05,Revenue,700\n2025-02-05,Expense,200\n2025-03-05,Revenue,55\n2024-03-05,Revenue,1\n").await;
    desk.assert_answers(&[
        ("revenue for 2025", "755"),
        ("net amount", "556"),
        ("total amount", "Revenue 756; Expense 200"),
    ])
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn several_answers_are_split_and_shares_are_of_respondents() {
    let desk = desk(TOOLS).await;
    desk.assert_answers(&[
        ("count by tools", "Axe 4; Drill 4; Saw 4; (blank) 1"),
        ("share of rows by tools", "Axe 50.0%; Drill 50.0%; Saw 50.0%; (blank) 12.5%"),
        // r2, r3, r5, r7 and those with one of the two, each once.
        ("total hours for Saw or Axe", "119"),
        ("count by tools | only team X", "Saw 4; Axe 2; Drill 2"),
    ])
    .await;
    desk.assert_refusals(&[("total hours excluding Saw", "cannot leave an answer out")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn spellings_are_merged_by_a_step_of_the_plan() {
    let desk = desk("Town,Sales\nLyon,1\nlyon,2\nLYON.,4\nLyon,8\nNice,16\n").await;
    desk.assert_answers(&[("sales by town", "Nice 16; Lyon 15"), ("sales for lyon", "15")]).await;
    let desk = self::desk("Town,Sales\nLyon,1\nlyon,2\nLyon,8\n").await;
    let plan = desk.plan("sales by town").await.plan;
    assert!(plan.steps[0].title.contains("Merge the spellings of Town"), "{:?}", plan.steps[0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn short_periods_neither_lower_an_average_nor_win_as_the_lowest() {
    let months = "Month,Open,Sales\n2024-01,31,300\n2024-02,29,310\n2024-03,31,320\n2024-04,30,330\n2024-05,31,340\n2024-06,4,45\n";
    desk(months).await.assert_answers(&[("average sales", "320"), ("total sales", "1,645")]).await;
    // Three whole weeks of 70, 63 and 77, and then one day.
    let days: String = (1..=22).map(|day| format!("2024-01-{day:02},{}\n", [10, 9, 11, 10][(day - 1) / 7])).collect();
    desk(&format!("Day,Sales\n{days}"))
        .await
        .assert_answers(&[("bottom 1 week by sales", "Week of 8 Jan 2024 63")])
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_quantity_is_added_up_and_the_plan_says_so() {
    let desk = desk("Day,Sacks\n2024-01-02,80\n2024-01-09,95\n2024-02-06,70\n").await;
    desk.assert_answers(&[("sacks by month", "January 2024 175; February 2024 70")]).await;
    assert_eq!(desk.plan("sacks").await.plan.assumptions, ["Sacks is added up. Say “average” if it has no total."]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rate_of_a_final_value_is_among_the_rows_that_have_ended() {
    let desk = desk("Bid,Stage\na,Won\nb,Lost\nc,Open\nd,Won\ne,Won\nf,Open\n").await;
    desk.assert_answers(&[("won rate", "75.0%")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_correction_outranks_the_values_and_holds_for_the_next_file() {
    let desk = desk("Month,Site,Held\n2024-01,Ash,5\n2024-01,Box,70\n2024-02,Ash,9\n2024-02,Box,30\n").await;
    let id = desk.state().datasets[0].id.clone();
    desk.assert_answers(&[("total held", "114")]).await;
    let level = Some(Nature::Level { time: "Month".into(), members: Vec::new() }.into());
    desk.define(Definition::Correction(Correction { nature: level, ..Correction::of(id.clone(), "Held") })).await;
    desk.define(Definition::Rows {
        dataset: id.clone(),
        grain: RowGrain { key: Vec::new(), noun: Some("audit".into()) },
    })
    .await;
    desk.assert_answers(&[("total held", "39"), ("how many audits", "4")]).await;

    desk.scratch.write("next.csv", "Month,Site,Held\n2024-02,Ash,9\n2024-02,Box,30\n2024-03,Ash,1\n2024-03,Box,2\n");
    let next = chalkline::Arrival { path: &desk.scratch.path("next.csv"), name: "next.csv" };
    desk.service.replace(&desk.id, &id, next).await.unwrap().finished().await;
    let desk = desk.restarted();
    desk.assert_answers(&[("total held", "3")]).await;
    let dataset = desk.state().datasets.remove(0);
    assert_eq!(dataset.column("Held").unwrap().meaning.nature.as_ref().unwrap().certainty, Certainty::Chosen);
    assert_eq!(dataset.meaning.key(), ["Site", "Month"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn hierarchies_spans_and_places_are_found_from_the_values() {
    let row = |n: usize| {
        let (town, land) = [("Lyon", "France"), ("Nice", "France"), ("Graz", "Austria"), ("Cork", "Ireland")][n % 4];
        format!(
            "{town},{land},2024-01-{:02},2024-02-{:02},{:.5},{:.5}\n",
            n + 1,
            28 - 2 * n,
            45.12345 + n as f64 * 0.31713,
            4.83571 - n as f64 * 0.77131
        )
    };
    let dataset =
        desk(&("p,q,r,s,t,u\n".to_owned() + &(0..12).map(row).collect::<String>())).await.state().datasets.remove(0);
    assert_eq!(dataset.meaning.hierarchies, [["p", "q"]]);
    assert_eq!(dataset.meaning.spans, [["r", "s"]]);
    let places: Vec<_> = dataset
        .columns
        .iter()
        .filter_map(|column| Some(format!("{} {:?}", column.name, column.meaning.place?)))
        .collect();
    assert_eq!(places, ["q Country", "t Latitude", "u Longitude"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_panel_is_understood_from_a_sample() {
    // 60 members and their total over 400 days, sorted by member. Member m gains m + d % 7 on day d.
    let gain = |member: u64, day: u64| member + day % 7;
    let mut csv = "who,day,tally\n".to_owned();
    for member in 1..=61 {
        let (name, mut so_far) = (
            if member == 61 {
                "Omni".to_owned()
            } else {
                format!("Site {}", (b'A' + member as u8 % 26) as char).repeat(member as usize / 26 + 1)
            },
            0,
        );
        for day in 0..400 {
            so_far += if member == 61 { (1..=60).map(|other| gain(other, day)).sum() } else { gain(member, day) };
            csv += &format!(
                "{name},{},{so_far}\n",
                chrono::NaiveDate::from_ymd_opt(2022, 1, 1).unwrap() + chrono::Days::new(day)
            );
        }
    }
    // 400 × 1,830, and 60 × 57 weeks of 21.
    desk(&csv).await.assert_answers(&[("total tally", "803,820")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_running_total_for_each_head_is_the_last_count_over_the_heads() {
    let row = |(month, so_far): (u32, u32)| {
        let [ash, box_] = [so_far, so_far * 3];
        format!(
            "2024-{month:02},Ash,{ash},{:.4},{}\n2024-{month:02},Box,{box_},{:.4},{}\n",
            f64::from(ash) / 7.0,
            700,
            f64::from(box_) / 13.0,
            1300
        )
    };
    let rows: String = (1..).zip([5, 20, 26, 41, 44, 70, 79, 100]).map(row).collect();
    // 400 among 2,000 heads.
    desk(&format!("month,site,cumulative falls,frob,heads\n{rows}")).await.assert_answers(&[("frob", "20")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_statements_income_is_not_added_to_its_costs() {
    let csv = "Line,Amount\nIncome,\n  Rent,700\n  Fees,300\nTotal income,1000\nRunning costs,\n  Heat,250\n  Wages,150\nTotal running costs,400\n";
    desk(csv).await.assert_answers(&[("total amount", "Income 1,000; Running costs 400"), ("net amount", "600")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_column_that_is_named_like_a_chart_can_be_ranked() {
    let desk = desk("Line,Amount\nRent,700\nFees,300\nHeat,450\n").await;
    desk.assert_answers(&[("top 2 lines by amount", "Rent 700; Heat 450")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_duration_is_given_in_the_unit_that_is_asked_for() {
    let desk = desk("Desk,Duration\nA,0:30:00\nA,26:00:00\nB,0:01:30\n").await;
    desk.assert_answers(&[("total duration by desk in minutes", "A 1,590 min; B 1.50 min")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_measure_that_was_read_as_text_is_not_replaced_by_a_count() {
    let cells = ["12", "see below", "40", "7", "in the price", "31", "9", "ask", "18", "22"];
    let desk = desk(
        &cells
            .iter()
            .zip(["Air", "Sea"].iter().cycle())
            .fold("Way,Haulage\n".to_owned(), |csv, (cell, way)| format!("{csv}{way},{cell}\n")),
    )
    .await;
    desk.assert_refusals(&[("haulage by way", "was read as text"), ("total haulage", "was read as text")]).await;
    let desk = Desk::with(&[("wards.csv", "Ward,Fines,Beds\nA,12,4\nB,<5,9\nC,40,7\nD,31,2\n")]).await;
    desk.assert_refusals(&[("total fines", "was read as text")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_margin_and_a_variance_come_from_the_totals() {
    let jobs = [(100, 90), (200, 100), (50, 10), (400, 300), (1000, 950), (250, 50)];
    let row = |(got, used): (i32, i32)| {
        let share = f64::from(used) / f64::from(got);
        format!("{got},{used},{:.3},{:.1}\n", 1.0 - share, 100.0 * (share - 1.0))
    };
    // 1,500 of 2,000 is used. The rows' own figures average 0.42.
    let desk = desk(&("got,used,frob,blip\n".to_owned() + &jobs.map(row).concat())).await;
    desk.assert_answers(&[("frob", "0.25"), ("blip", "−25")]).await;
}

/// 16 people on 30,000 to 105,000, in each of six months. Many of their salaries are the sums of two others.
fn roster(heading: &str) -> String {
    let row = |n: u32| format!("2024-{:02},E{},{}\n", 1 + n / 16, 100 + n % 16, 30_000 + n % 16 * 5000);
    format!("Month,Staff,{heading}\n") + &(0..96).map(row).collect::<String>()
}

#[tokio::test(flavor = "multi_thread")]
async fn round_figures_that_never_change_are_no_totals_and_a_years_amount_counts_once() {
    desk(&roster("Annual salary")).await.assert_answers(&[("total annual salary", "1,080,000")]).await;

    let desk = desk(&roster("Salary")).await;
    desk.act("total salary").await;
    let state = desk.state();
    assert_eq!(desk.shown(&state.dashboard.widgets[0]).await, "6,480,000");
    assert_eq!(state.doubts[0].fixes[0].action, "Do not add it up");
    desk.define(state.doubts[0].fixes[0].definition.clone()).await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "1,080,000");
}

#[tokio::test(flavor = "multi_thread")]
async fn counts_are_added_though_they_look_like_a_scale_or_like_years() {
    let rows: String = (0..15).map(|n| format!("{},{},{}\n", ["Ash", "Box"][n % 2], n % 3, 1950 + n)).collect();
    let desk = desk(&format!("van,knocks,parcels\n{rows}")).await;
    desk.assert_answers(&[("knocks by van", "Ash 8; Box 7"), ("total parcels", "29,355")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_period_can_be_asked_for_as_the_file_writes_it() {
    for labels in [["FY22", "FY23"], ["2022-W07", "2022-W40"], ["Week 2, 2022", "Week 9, 2023"], ["3Q22", "1Q23"]] {
        let desk = desk(&format!("when,crates\n\"{}\",10\n\"{1}\",200\n\"{1}\",3000\n", labels[0], labels[1])).await;
        desk.assert_answers(&[(&format!("total crates in {}", labels[1]), "3,200")]).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_that_a_program_wrote_as_a_list_are_split() {
    let cells = ["['Axe']", "['Axe', 'Saw']", "['Saw', 'Axe']", "['Saw', 'Awl']", "['Awl', 'Axe', 'Saw']", "['Axe']"];
    let rows: String = (1..).zip(cells).map(|(n, cell)| format!("{n},\"{cell}\"\n")).collect();
    desk(&format!("id,kit\n{rows}")).await.assert_answers(&[("count by kit", "Axe 5; Saw 4; Awl 2")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_level_is_each_members_last_where_they_are_not_counted_together() {
    let counts = "Day,Part,Stock\n2024-01-03,Pin,50\n2024-01-09,Nut,7\n2024-02-11,Pin,40\n2024-02-15,Cog,300\n2024-03-02,Nut,9\n2024-03-20,Cog,200\n";
    desk(counts).await.assert_answers(&[("total stock", "249")]).await;
    let late = "Month,Shed,Stock\n2024-01,A,5\n2024-01,B,70\n2024-02,A,6\n2024-02,B,80\n2024-03,A,7\n";
    desk(late).await.assert_answers(&[("total stock", "87")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_running_total_needs_no_dates_and_says_when_it_starts_again() {
    let row = |(month, so_far): (&str, u32)| format!("{month},A,{so_far}\n{month},B,{}\n", so_far * 3);
    let rows: String = ["Jan", "Feb", "Mar", "Apr"].into_iter().zip([10, 25, 31, 50]).map(row).collect();
    desk(&format!("Month,Shop,Sales YTD\n{rows}")).await.assert_answers(&[("total sales ytd", "200")]).await;

    let row = |n: u32| format!("{}-{:02},{}\n", 2023 + n / 12, n % 12 + 1, (n % 12 + 1) * 100 + n % 3 * 10);
    let desk = desk(&("Month,Zork\n".to_owned() + &(0..24).map(row).collect::<String>())).await;
    desk.assert_answers(&[("zork by year", "2023 1,220; 2024 1,220")]).await;
    assert!(
        desk.plan("total zork").await.plan.assumptions.iter().any(|line| line.contains("covers only the last year"))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn mixed_evidence_marks_the_widget_and_the_other_reading_changes_the_plan_and_what_is_built() {
    // Each month has 1% more than the last. Together they have 3 × (12 × 1,000 + 660), and the last has 3 × 1,110.
    let row = |n: u32| format!("2024-{0:02},A,{1}\n2024-{0:02},B,{2}\n", n + 1, 1000 + 10 * n, 2000 + 20 * n);
    let csv = |name: &str| format!("Month,Depot,{name}\n") + &(0..12).map(row).collect::<String>();
    desk(&csv("Orders")).await.assert_answers(&[("total orders", "37,980")]).await;
    for is_built in [false, true] {
        let desk = desk(&csv("Parcels")).await;
        desk.plan("total parcels").await;
        if is_built {
            desk.approve().await;
            assert_eq!(desk.state().checked, []);
        }
        let shown =
            || desk.state().pending.map_or_else(|| desk.state().dashboard, |pending| pending.preview).widgets.remove(0);
        assert_eq!(desk.shown(&shown()).await, "3,330");
        let fix = desk.state().doubts.remove(0).fixes.remove(0);
        assert_eq!(fix.action, "Add it up");
        desk.define(fix.definition).await;
        while desk.state().pending.is_some_and(|pending| pending.plan.version == 1) {
            tokio::task::yield_now().await;
        }
        assert_eq!(
            (desk.shown(&shown()).await, shown().title, desk.state().doubts),
            ("37,980".into(), "Total parcels".into(), vec![])
        );
    }
}
