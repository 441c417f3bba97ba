//! "Make me a dashboard" on each kind of table.

use crate::built::{Built, DRAFT, csv, daily_sales, day, month};

#[test]
fn deals_lead_with_what_was_won_and_the_rate_among_those_decided() {
    // Of each ten: three won at 100, two lost at 70, and five open at 40.
    let deals = csv("Deal ID,Owner,Stage,Created,Amount", 0..200, |n| {
        let (stage, amount) = [("Won", 100), ("Lost", 70), ("Proposal", 40)][[0, 0, 0, 1, 1, 2, 2, 2, 2, 2][n % 10]];
        format!("D{n},{},{stage},{},{amount}", ["Ana", "Bo", "Cy"][n % 3], day(n))
    });
    let headlines = Built::of("deals.csv", &deals, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Won revenue 6000; Win rate 0.6; Open pipeline 4000"), "{headlines}");
}

#[test]
fn a_ledger_keeps_its_two_sides_apart() {
    let entries = csv("Date,Type,Account,Amount", 0..120, |n| {
        let (side, account, amount) =
            [("Revenue", "Fees", 90), ("Expense", "Rent", 20), ("Expense", "Wages", 45)][n % 3];
        format!("{},{side},{account},{amount}", day(n))
    });
    let headlines = Built::of("entries.csv", &entries, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Revenue 3600; Expenses 2600; Profit 1000"), "{headlines}");
}

#[test]
fn a_list_of_people_or_accounts_counts_those_who_are_here_and_has_no_period() {
    let staff = csv("Employee ID,Department,Hire Date,Termination Date,Salary", 0..80, |n| {
        let (left, salary) = if n % 4 == 0 { (day(900 + n).to_string(), 99_000) } else { (String::new(), 30_000 + n) };
        format!("E{n},{},{},{left},{salary}", ["Shop", "Yard", "Shop"][n % 3], day(n * 10))
    });
    let built = Built::of("staff.csv", &staff, &[DRAFT]);
    assert_eq!(
        built.headlines(),
        "Active headcount 60; Share of hires since 2022 who left 0.25; Average salary (active) 30040"
    );
    assert!(built.0["period"].is_null());

    let accounts = csv("Account ID,Branch,Open Date,Current Balance", 0..400, |n| {
        format!("K{n},{},{},{}.5", ["Hull", "York", "Hull"][n % 3], day(n * 2), 100 + n * 37 % 400)
    });
    let headlines = Built::of("accounts.csv", &accounts, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Total current balance 120000; Accounts 400"), "{headlines}");
}

#[test]
fn stock_is_valued_and_a_cost_alone_gives_no_return_on_spend() {
    let stock = csv("SKU,Category,Stock Quantity,Reorder Level,Unit Cost", 0..60, |n| {
        let (category, quantity, cost) = [("Nails", 5, 2.5), ("Paint", 40, 10.0), ("Nails", 30, 1.0)][n % 3];
        format!("S{n},{category},{quantity},10,{cost}")
    });
    let built = Built::of("stock.csv", &stock, &[DRAFT]);
    assert!(
        built.headlines().starts_with("Stock value 8850; Items to reorder 20; Units in stock 1500"),
        "{}",
        built.headlines()
    );

    let sales = csv("Date,Shop,Revenue,Cost", 0..90, |n| format!("{},{},50,30", day(n / 3), ["A1", "B2", "C3"][n % 3]));
    let built = Built::of("sales.csv", &sales, &[DRAFT]);
    assert!(
        built.headlines().starts_with("Total revenue 4500; Profit 1800; Profit margin 0.4"),
        "{}",
        built.headlines()
    );
    assert!(!built.titles().concat().contains("Return"));
}

#[test]
fn stages_in_columns_make_a_funnel() {
    let ads = csv("Date,Campaign,Impressions,Clicks,Orders,Spend", 0..60, |n| {
        format!(
            "{},{},{},{},{},30",
            day(n / 2),
            ["Spring", "Brand"][n % 2],
            100 + n * 7 % 30,
            51 + n * 7 % 10 * 2,
            [0, 6, 1, 5, 2, 4][n % 6]
        )
    });
    let built = Built::of("ads.csv", &ads, &[DRAFT]);
    let funnel = built.widgets().iter().find(|widget| widget["kind"] == "funnel").unwrap();
    let stages: Vec<f64> = funnel["rows"].as_array().unwrap().iter().map(|row| row[1].as_f64().unwrap()).collect();
    assert_eq!(stages, [6870.0, 3600.0, 180.0]);
    assert!(built.headlines().contains("Cost per order 10"), "{}", built.headlines());
}

#[test]
fn a_rate_is_not_shown_by_what_decides_it_and_a_long_tail_gets_a_median() {
    let bookings = csv("Booking ID,Date,Cancelled,Final State,Channel,Wait Minutes", 0..600, |n| {
        let is_cancelled = n % 10 < if n % 3 == 0 { 6 } else { 1 };
        let [flag, state] = if is_cancelled { ["Yes", "Dropped"] } else { ["No", ["Stayed", "Extended"][n % 2]] };
        let wait = if n % 50 == 49 { 9000 } else { n % 25 + 1 };
        format!("B{n},{},{flag},{state},{},{wait}", day(n / 3), ["Agent", "Web", "Phone"][n % 3])
    });
    let built = Built::of("bookings.csv", &bookings, &[DRAFT]);
    assert_eq!(built.headlines(), "Bookings 600; Cancellation rate 0.267; Median wait minutes 13");
    assert_eq!(built.titled("Cancellation rate by channel")["rows"][0][1], 0.6);
    assert!(!built.titles().contains(&"Cancellation rate by final state"));
}

#[test]
fn names_are_written_as_words() {
    let rows = csv("MONTH_START,LOAN_TYPE,LOAN_AMT", 0..48, |n| {
        format!("{},{},{}", month(n / 4), ["Car", "Home", "Home"][n % 3], 500 + n * 37 % 100)
    });
    let built = Built::of("lending.csv", &rows, &[DRAFT]);
    assert!(built.titles().contains(&"Loan amount by loan type"), "{:?}", built.titles());
}

#[test]
fn a_summary_gives_the_figures_of_the_period() {
    let built = Built::of("sales.csv", &daily_sales(0..730), &[DRAFT]);
    let summary = built.titled("Summary")["text"].to_string();
    assert!(
        summary.contains("In 2023, sales came to 4,380, up 20.0% from 3,650 in 2022") && summary.contains("8,030"),
        "{summary}"
    );

    let asked = Built::of("sales.csv", &daily_sales(0..5), &["sales by region", "write a summary"]);
    let summary = asked.titled("Summary")["text"].to_string();
    assert!(summary.contains("North") && summary.contains("30, or 60.0% of the total"), "{summary}");
}

#[test]
fn a_member_whose_rows_stop_is_kept_apart_and_a_lasting_fall_is_told() {
    // The harbour shop shuts at the end of April.
    let rows = csv("Visit ID,Date,Shop", 0..485, |n| match n.checked_sub(365) {
        None => format!("V{n},{},Town", day(n)),
        Some(offset) => format!("V{n},{},Harbour", day(offset)),
    });
    let built = Built::of("visits.csv", &rows, &[DRAFT]);
    assert!(built.titles().contains(&"Visits by month and shop"), "{:?}", built.titles());
    let summary = built.titled("Summary")["text"].to_string();
    assert!(summary.contains("Harbour has no rows after April 2022"), "{summary}");

    let rows = csv("Month,Sales", 0..12, |n| format!("{},{}", month(n), if n < 8 { 499 } else { 299 } + n % 2 * 2));
    let summary = Built::of("sales.csv", &rows, &[DRAFT]).titled("Summary")["text"].to_string();
    assert!(summary.contains("fell from an average of 500 a month to 300 from September 2020 on"), "{summary}");
}

#[test]
fn what_is_withdrawn_is_not_to_be_reordered() {
    let stock = csv("SKU,Status,Stock Quantity,Reorder Level,Unit Cost", 0..60, |n| {
        format!("S{n},{},{},10,2", ["Active", "Discontinued", "Backordered"][n % 3], [4, 25][n % 2])
    });
    let headlines = Built::of("stock.csv", &stock, &[DRAFT]).headlines();
    assert!(headlines.contains("Active items to reorder 10"), "{headlines}");
}

#[test]
fn returns_are_of_goods_and_are_no_orders() {
    let lines = csv("Invoice No,Date,Description,Quantity,Unit Price,Customer ID", 0..404, |n| match n {
        400 | 401 => format!("C{n},{},Vase 1,-1,10,", day(n / 2)),
        402 | 403 => format!("C{n},{},Bank fee,-1,300,", day(n / 2)),
        _ => format!("S{},{},Vase {},{},10,K{}", n / 2, day(n / 2), n % 60, 1 + n % 2, n / 2 % 20),
    });
    let headlines = Built::of("invoices.csv", &lines, &[DRAFT]).headlines();
    for figure in
        ["Net revenue 5380", "Invoices 200", "Average invoice before credits 30", "Returns, fees and credits -620"]
    {
        assert!(headlines.contains(figure), "{headlines}");
    }
}

#[test]
fn the_verb_of_the_request_names_no_column() {
    let jobs = csv("Job ID,Date,Make,Make Minutes,Amount", 0..90, |n| {
        format!("J{n},{},{},{},{}.5", day(n), ["Ford", "Kia", "Fiat"][n % 3], 10 + n % 17, 20 + n % 30)
    });
    let headlines = Built::of("jobs.csv", &jobs, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Total amount 3150; Jobs 90"), "{headlines}");
}

#[test]
fn the_last_whole_year_has_its_own_rate_of_leaving() {
    // 100 join in 2020. In 2022, 20 of them leave and 40 more join: 20 of an average of 110.
    let lines = csv("Line ID,Plan,Activated,Cut Off,Line Status", 0..141, |n| {
        let (from, to) = match n {
            0..20 => ("2020-03-01", "2022-06-15"),
            20..100 => ("2020-05-01", ""),
            100..140 => ("2022-12-31", ""),
            _ => ("2023-02-01", ""),
        };
        let status = if to.is_empty() { "Active" } else { "Dropped" };
        format!("L{n},{},{from},{to},{status}", ["Basic", "Plus"][n % 2])
    });
    let headlines = Built::of("lines.csv", &lines, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Active lines 121; Churn in 2022 0.182;"), "{headlines}");
    assert!(headlines.contains("New lines in 2022 40"), "{headlines}");
}

#[test]
fn rows_that_are_no_members_are_not_counted_as_members() {
    let shifts = csv("Shift Ref,Shift Date,Emp #,Employee Name,Department,Hired On,Gross Pay", 0..300, |n| {
        let who = n % 20;
        format!("S{n},{},{who},Name {who},{},{},{}.25", day(400 + n / 2), ["Shop", "Yard"][who % 2], day(who), 100 + n)
    });
    let headlines = Built::of("rota.csv", &shifts, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Total gross pay 74925") && !headlines.contains("eadcount"), "{headlines}");

    let projects = csv("Project ID,Start Date,Status,Fees", 0..90, |n| {
        format!("P{n},{},{},10.5", day(n), ["Completed", "Running", "Cancelled"][n % 3])
    });
    assert!(!Built::of("projects.csv", &projects, &[DRAFT]).headlines().contains("Active"));

    let leases = csv("Lease ID,Status,Has Termination Option", 0..90, |n| {
        format!("L{n},{},{}", ["Active", "Expired", "Terminated"][n % 3], ["Yes", "No"][n % 2])
    });
    let headlines = Built::of("leases.csv", &leases, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Active leases 30"), "{headlines}");
}

#[test]
fn the_money_is_no_mark_and_no_estimate() {
    let reviews = csv("Review ID,Date,Value for Money (1-5)", 0..100, |n| format!("R{n},{},{}", day(n), 1 + n % 5));
    let headlines = Built::of("reviews.csv", &reviews, &[DRAFT]).headlines();
    assert_eq!(headlines, "Reviews 100; Average value for money (1-5) 3");

    let repairs = csv("REPAIR_NO,FIX_DT,EST_COST,FINAL_COST_USD", 0..100, |n| {
        format!("R{n},{},{}.5,{}.5", day(n), 200 + n, 100 + n)
    });
    let headlines = Built::of("repairs.csv", &repairs, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Total final cost 15000; Repairs 100"), "{headlines}");
}

#[test]
fn a_rate_is_shown_in_bands_of_what_it_moves_with_and_not_of_noise() {
    // Of each hundred at one distance, 5 are late for each step of it.
    let parcels = |is_related: bool| {
        csv("Parcel ID,Date,Depot,Distance,Late", 0..1000, |n| {
            let (step, turn) = (n % 10, n / 10);
            let is_late = turn < if is_related { 5 * step + 5 } else { 25 };
            format!(
                "P{n},{},{},{}.5,{}",
                day(n * 7 % 90),
                ["Hull", "York", "Bath"][n % 3],
                step,
                ["No", "Yes"][usize::from(is_late)]
            )
        })
    };
    let built = Built::of("parcels.csv", &parcels(true), &[DRAFT]);
    let bands = built.titled("Late rate by distance")["rows"].as_array().unwrap();
    let rate = |band: &str| bands.iter().find(|row| row[0] == band).and_then(|row| row[1].as_f64());
    assert_eq!((rate("Under 1.5"), rate("9.5 or more")), (Some(0.05), Some(0.5)), "{bands:?}");
    assert!(!Built::of("parcels.csv", &parcels(false), &[DRAFT]).titles().contains(&"Late rate by distance"));
}

#[test]
fn a_flag_gives_the_outcome_where_no_status_does() {
    let tickets = csv("Ticket ID,Opened,made_sla,Is First Purchase", 0..200, |n| {
        format!("T{n},{},{},{}", day(n), n % 5 > 0, n % 2 == 0)
    });
    assert_eq!(Built::of("tickets.csv", &tickets, &[DRAFT]).headlines(), "Tickets 200; SLA met 0.8");

    let picks = csv("Task ID,Date,Mispick Flag", 0..400, |n| {
        format!("T{n},{},{}", day(n / 4), ["Y", "N"][usize::from(n % 10 > 0)])
    });
    assert_eq!(Built::of("tasks.csv", &picks, &[DRAFT]).headlines(), "Tasks 400; Mispick rate 0.1");
}

#[test]
fn time_is_the_date_that_the_file_was_cut_by_and_the_price_of_one_thing_is_its_money() {
    // One car is sold on each day of 2022 and 2023, for 100 and then for 120. Each was bought up to 90 days before.
    let cars = csv("Deal ID,Acquired,Sold On,Odometer,Sale Price", 0..730, |n| {
        let bought = day(n) - chrono::Days::new(90 - n as u64 * 7 % 80);
        format!("D{n},{bought},{},{},{}", day(n), 9000 + n * 13, [100, 120][n / 365])
    });
    let headlines = Built::of("deals.csv", &cars, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Sales 43800; Deals 365") && !headlines.contains("Total odometer"), "{headlines}");
}

#[test]
fn what_is_overdue_is_not_on_time_and_what_is_not_yet_due_is_not_judged() {
    // Each is due in 30 days. The even ones are paid in 10, and the odd ones never. The last payment is on day 108.
    let invoices = csv("Invoice No,Invoice Date,Due Date,Paid Date,Amount", 0..100, |n| {
        let paid = if n % 2 == 0 { day(n + 10).to_string() } else { String::new() };
        format!("I{n},{},{},{paid},{}.5", day(n), day(n + 30), 9 + n % 2 * 10)
    });
    let headlines = Built::of("invoices.csv", &invoices, &[DRAFT]).headlines();
    // 79 are due by then, of which 40 are paid. The other 39 are overdue, among 50 unpaid.
    for figure in ["On-time rate 0.506", "Unpaid amount 975", "Overdue amount 760.5"] {
        assert!(headlines.contains(figure), "{headlines}");
    }
}

#[test]
fn a_plan_of_something_else_is_no_target() {
    let visits = csv("Visit ID,Date,Planned Minutes,Charge", 0..90, |n| {
        format!("V{n},{},{},{}.5", day(n), 30 + n % 20, 25 + n % 30)
    });
    assert!(!Built::of("visits.csv", &visits, &[DRAFT]).titles().concat().contains("target"));
}

#[test]
fn the_summary_names_the_group_that_accounts_for_a_change() {
    // Three sales of 10 a day. In 2023, those of the West are of 25.
    let sales = csv("Order ID,Date,Region,Sales", 0..2190, |n| {
        let amount = if n % 3 == 2 && n / 3 >= 365 { 25 } else { 10 };
        format!("A{n},{},{},{amount}", day(n / 3), ["North", "South", "West"][n % 3])
    });
    let summary = Built::of("orders.csv", &sales, &[DRAFT]).titled("Summary").to_string();
    assert!(
        summary.contains("West, accounts for 100.0% of the rise in sales: it went from 3,650 to 9,125"),
        "{summary}"
    );
}

#[test]
fn the_largest_takings_lead_and_every_way_of_cancelling_counts() {
    // A cancelled journey has no time of arrival.
    let journeys = csv("Journey ID,Scheduled Start,Actual Arrival,Status,Ticket Sales,Snack Sales", 0..200, |n| {
        let status = ["rider_cancelled", "driver_cancelled", "completed"][(n % 10).min(2)];
        let arrival = if n % 10 < 2 { String::new() } else { day(n).to_string() };
        format!("J{n},{},{arrival},{status},{}.5,{}.25", day(n), 20 + n % 2, n % 3)
    });
    let built = Built::of("journeys.csv", &journeys, &[DRAFT]);
    let headlines = built.headlines();
    assert!(
        headlines.starts_with("Ticket sales excl. cancelled 3360; Journeys 200; Cancellation rate 0.2"),
        "{headlines}"
    );
    assert!(built.said().contains("Time means Scheduled Start"), "{}", built.said());
}

#[test]
fn what_is_still_running_gives_no_rate_of_completion() {
    let contracts = csv("Contract ID,Award Date,Status,Amount", 0..200, |n| {
        format!("C{n},{},{},{}.5", day(n), if n < 120 { "Completed" } else { "Active" }, 10 + n % 30)
    });
    let headlines = Built::of("contracts.csv", &contracts, &[DRAFT]).headlines();
    assert!(headlines.starts_with("Total amount") && !headlines.contains("Completion"), "{headlines}");
}

#[test]
fn the_summary_says_where_a_budget_was_missed() {
    // Each department has 30 rows with a budget of 100. Two spend 120 and 105 on each, and one spends 95.
    let costs = csv("Date,Department,Spend,Budget", 0..90, |n| {
        let (department, spend) = [("Yard", 105), ("Shop", 120), ("Office", 95)][n % 3];
        format!("{},{department},{spend},100", day(n))
    });
    let summary = Built::of("costs.csv", &costs, &[DRAFT]).titled("Summary").to_string();
    assert!(
        summary.contains("600 (6.7%) over the budget of 9,000; furthest over: Shop (600) and Yard (150)"),
        "{summary}"
    );
}

#[test]
fn a_year_that_lacks_only_its_last_day_has_ended_where_many_days_are_empty() {
    // Every other day from 1 January 2022, which takes in 31 December 2022 and ends on 30 December 2023.
    let sales = |step: usize| csv("Order ID,Date,Sales", 0..728 / step + 1, |n| format!("A{n},{},10", day(n * step)));
    let summary = |step| Built::of("orders.csv", &sales(step), &[DRAFT]).titled("Summary").to_string();
    assert!(summary(2).contains("In 2023, sales came to 1,820, down 0.55% from 1,830 in 2022"), "{}", summary(2));
    assert!(summary(1).contains("From 1 Jan to 30 Dec 2023, sales came to 3,640"), "{}", summary(1));
}
