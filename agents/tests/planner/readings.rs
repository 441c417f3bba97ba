use crate::port::{built, draft};

/// Each request builds what its plain twin does.
fn are_alike(pairs: &[(&str, &str)]) {
    let query = |text: &str| {
        let draft = draft(&[text]);
        assert_eq!((&draft.unmet[..], draft.dashboard.widgets.len()), (&[][..], 1), "{text}");
        draft.dashboard.widgets[0].query.meaning()
    };
    pairs.iter().for_each(|(loose, plain)| assert_eq!(query(loose), query(plain), "{loose}"));
}

#[test]
fn a_reading_is_told_phrase_by_phrase() {
    let draft = draft(&["revenue by region for ovens"]);
    assert_eq!(draft.read_as[0].line(), "Sum of Revenue · by Region · where Appliance is Oven");
}

#[test]
fn the_noun_for_a_row_counts_rows_and_that_for_a_thing_counts_its_values() {
    assert_eq!(built(&["how many jobs are there?"]), "count of rows");
    assert_eq!(built(&["how many customers do we have"]), "count of different Customer");
}

#[test]
fn names_may_be_misspelt_shortened_or_put_in_other_words() {
    are_alike(&[
        ("revneue by techncian", "Revenue by Technician"),
        ("takings by mechanic", "Revenue by Technician"),
        ("cost by territory", "Parts Cost by Region"),
        ("avg rating by tech", "average Rating by Technician"),
    ]);
}

#[test]
fn chatter_changes_nothing() {
    are_alike(&[
        ("hi, could you please pull up revenue by region for me? thanks", "revenue by region"),
        ("I'd like to see how much revenue each region brought in", "revenue by region"),
        ("revenue by region for all appliances", "revenue by region"),
    ]);
}

#[test]
fn an_open_ended_date_is_kept() {
    are_alike(&[("revenue from 2024 onwards", "revenue since 2024")]);
    assert_ne!(built(&["revenue from 2024 onwards"]), built(&["revenue"]));
}

#[test]
fn a_verb_picks_the_date_and_a_date_left_open_is_shown_as_a_guess() {
    let named = draft(&["how many jobs were finished in March 2024?"]);
    assert_eq!(named.read_as[0].line(), "Number of rows · where Finished Date is March 2024");
    let open = draft(&["revenue in March 2024"]);
    assert_eq!(open.read_as[0].guesses().collect::<Vec<_>>(), ["where Booked Date is March 2024"]);
    let menu = &open.read_as[0].phrases[1].alternatives;
    assert!(menu.iter().any(|other| other.label == "Where Finished Date is March 2024"), "{menu:?}");
}

#[test]
fn a_test_is_on_each_row_or_on_each_group_as_the_words_say() {
    let on_rows = &draft(&["how many jobs had revenue over 500"]).dashboard.widgets[0].query;
    assert_eq!((on_rows.filters.len(), on_rows.having.len()), (1, 0));
    let on_groups = &draft(&["which customers have total revenue over 1000"]).dashboard.widgets[0].query;
    assert_eq!((on_groups.filters.len(), on_groups.having.len()), (0, 1));
}

#[test]
fn an_average_per_period_is_of_each_periods_total() {
    are_alike(&[("average revenue per month", "average of (sum of Revenue per month of Booked Date)")]);
    are_alike(&[("average rating per region", "average Rating by Region")]);
}

#[test]
fn a_share_within_a_group_is_not_one_of_the_total() {
    let line = |text| draft(&[text]).read_as[0].line();
    assert_eq!(line("share of revenue by region"), "Sum of Revenue · by Region · as a share of the total");
    assert_eq!(
        line("within each region, what share of revenue does each technician bring in?"),
        "Sum of Revenue · by Technician · as a share within each Region"
    );
    assert_eq!(
        line("what % of each region's revenue is in each status"),
        "Sum of Revenue · by Status · as a share within each Region"
    );
}

#[test]
fn a_value_beyond_the_profile_is_looked_up() {
    assert_eq!(draft(&["revenue for Firm 57"]).read_as[0].line(), "Sum of Revenue · where Customer is “Firm 57”");
}

#[test]
fn a_group_that_owns_the_share_is_the_part_and_one_that_owns_the_amount_is_the_whole() {
    are_alike(&[
        ("each status's share of revenue within each region", "Revenue by Status, as a share within each Region"),
        ("what % of North's jobs were in each status", "number of rows by Status, only North, as a share of the total"),
    ]);
}

#[test]
fn a_question_or_a_heading_before_the_request_picks_out_no_rows() {
    let asked = crate::port::explained("Are Mondays worse? Number of jobs by weekday", &crate::port::repairs());
    assert_eq!(asked[0].readings[0].sentence, "number of rows by weekday of Booked Date");
    are_alike(&[(
        "regulars: customers with at least 3 jobs",
        "number of rows by Customer, keeping those with at least 3",
    )]);
}

#[test]
fn everyday_words_for_a_state_are_conditions() {
    are_alike(&[
        ("how many jobs were called off", "number of rows where Status is Cancelled"),
        ("revenue for refrigerators", "Revenue where Appliance is Fridge"),
        (
            "revenue by region with ovens and cancelled jobs taken out",
            "revenue by region, excluding Oven and Cancelled",
        ),
    ]);
}

#[test]
fn a_real_word_is_no_slip_for_a_value() {
    let draft = draft(&["revenue by region", "by month is nicer, worth a try"]);
    assert!(draft.dashboard.widgets[0].query.filters.is_empty(), "{:?}", draft.read_as);
}

#[test]
fn a_range_of_days_may_name_its_month_once() {
    are_alike(&[("revenue between 1 and 15 May 2024", "revenue from 2024-05-01 to 2024-05-15")]);
}
