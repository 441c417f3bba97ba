//! Balances, running totals, changes and fiscal periods, with answers worked out by hand.

use chalkline_spec::Aggregate::{Mean, Percentile, Sum};
use chalkline_spec::{
    Calculation, Calendar, Clause, DatePart, Dimension, Fold, Grain, Lag, Measure, Query, RowValue, Sort, Transform,
    Value,
};
use chrono::{Month, NaiveDate, Weekday};

use crate::folder::{day, measure, of, period};
use crate::tables::{Tables, ask};

const RUNNING: Transform = Transform::RunningTotal;
const ON_PERIOD: Transform = Transform::Change { against: Lag::PreviousPeriod, relative: false };
const ON_YEAR: Transform = Transform::Change { against: Lag::PreviousYear, relative: false };

fn table(text: &str) -> Tables {
    Tables::of(&[("t", text)])
}

fn each_day(first: &str, last: &str) -> String {
    let [first, last] = [first, last].map(|day| day.parse::<NaiveDate>().unwrap());
    first.iter_days().take_while(|day| *day <= last).fold("day,units\n".into(), |text, day| format!("{text}{day},1\n"))
}

fn with(transform: Transform, measure: Measure) -> Measure {
    Measure { transform: Some(transform), ..measure }
}

fn units_by(grain: Grain, transform: Transform) -> Query {
    ask("t", [period("day", grain)], [with(transform, of(Sum, "units"))])
}

/// The last cell of each row, with a dash for a blank.
#[track_caller]
fn figures(tables: &Tables, query: &Query) -> String {
    let figure = |row: &Vec<Value>| row[row.len() - 1].to_string().replace("(blank)", "-");
    tables.answer(query).rows.iter().map(figure).collect::<Vec<_>>().join(" ")
}

#[test]
fn percentiles_interpolate_as_a_spreadsheet_does() {
    let data = table("name,units\na,40\nb,10\nc,\nd,20\ne,100\nf,30\n");
    let ranks = [0, 25, 50, 75, 100].map(|rank| of(Percentile(rank), "units"));
    assert_eq!(data.lines(&ask("t", [], ranks)), ["10 | 20 | 30 | 40 | 100"]);
    let ninetieth = data.answer(&ask("t", [], [of(Percentile(90), "units")])).figure().unwrap();
    assert!((ninetieth - 76.0).abs() < 1e-9);
    data.assert_refused(&ask("t", [], [of(Percentile(101), "units")]), "from 0 to 100");
}

#[test]
fn a_balance_is_the_sum_on_the_latest_day_that_has_a_value() {
    let data =
        table("day,till,cash\n2024-01-05,a,9\n2024-01-31,a,5\n2024-01-31,b,2\n2024-02-10,a,4\n2024-02-20,b,\n,b,70\n");
    let last =
        |by: &str| measure(Calculation::Last { of: RowValue::Column("cash".into()), by: by.into(), only: vec![] });
    assert_eq!(figures(&data, &ask("t", [period("day", Grain::Month)], [last("day")])), "7 4 -");
    assert_eq!(figures(&data, &ask("t", [Dimension::of("till")], [last("day")])), "4 2");
    assert_eq!(figures(&data, &ask("t", [], [last("day")])), "4");
    data.assert_refused(&ask("t", [], [last("till")]), "has no latest");
}

#[test]
fn a_constant_is_the_same_in_every_group() {
    let (data, four) = (table("till,cash\na,6\nb,2\n"), Calculation::Number { value: 4.0 });
    let quarter = measure(Calculation::of(Sum, "cash").divided_by(four.clone()));
    assert_eq!(
        data.lines(&ask("t", [Dimension::of("till")], [measure(four.clone()), quarter])),
        ["a | 4 | 1.5", "b | 4 | 0.5"]
    );
    assert_eq!(data.lines(&ask("t", [], [measure(four)])), ["4"]);
}

#[test]
fn a_running_total_carries_over_gaps_whatever_the_sort_and_limit() {
    let data = table("day,till,units\n2024-01-09,a,1\n2024-03-02,a,2\n2024-03-05,b,4\n2024-04-01,b,-4\n,a,50\n");
    let query = units_by(Grain::Month, RUNNING);
    assert_eq!(figures(&data, &query), "1 1 7 3 -");
    assert_eq!(figures(&data, &Query { sort: Sort::KeysDescending, limit: Some(2), ..query.clone() }), "3 7");
    let dimensions = vec![period("day", Grain::Month), Dimension::of("till")];
    assert_eq!(figures(&data, &Query { dimensions, ..query }), "1 - 1 - 3 4 3 0 -");
}

#[test]
fn a_partial_period_is_set_against_the_same_days() {
    let data = table(&each_day("2024-01-01", "2024-04-10"));
    let query = units_by(Grain::Month, ON_PERIOD);
    assert_eq!(figures(&data, &query), "- -2 2 0");
    assert_eq!(data.answer(&query).partial, [day("2024-04-01")]);
    assert_eq!(figures(&data, &units_by(Grain::Quarter, ON_PERIOD)), "- 0");
    // 1 January to 10 March has a leap day in 2024.
    assert_eq!(figures(&table(&each_day("2023-01-01", "2024-03-10")), &units_by(Grain::Year, ON_YEAR)), "- 1");
}

#[test]
fn there_is_no_change_on_days_that_the_data_lacks() {
    assert_eq!(figures(&table(&each_day("2024-01-10", "2024-03-31")), &units_by(Grain::Month, ON_PERIOD)), "- - 2");
    let leap = Query {
        filters: vec![Clause::days("day", "2024-02-28".parse().ok(), None).into()],
        ..units_by(Grain::Day, ON_YEAR)
    };
    assert_eq!(figures(&table(&each_day("2023-01-01", "2024-03-01")), &leap), "0 - 0");
}

#[test]
fn the_earlier_period_lies_outside_a_date_filter_but_keeps_its_weekdays() {
    let data = table(&each_day("2024-01-01", "2024-04-30"));
    let filtered = |clause| figures(&data, &Query { filters: vec![clause], ..units_by(Grain::Month, ON_PERIOD) });
    assert_eq!(filtered(Clause::days("day", "2024-02-20".parse().ok(), "2024-03-31".parse().ok()).into()), "0 2");
    // The four months have 5, 4, 4 and 5 Mondays.
    let weekday = Dimension::Part { column: "day".into(), part: DatePart::Weekday };
    assert_eq!(filtered(Clause::one_of(weekday, vec![Value::Int(1)]).into()), "- -1 0 1");
}

#[test]
fn a_relative_change_is_over_the_size_of_the_earlier_value() {
    let data = table("day,units\n2024-01-31,-10\n2024-02-29,5\n2024-03-31,0\n2024-04-30,8\n");
    let relative = Transform::Change { against: Lag::PreviousPeriod, relative: true };
    assert_eq!(figures(&data, &units_by(Grain::Month, relative)), "- 1.5 -1 -");
    assert_eq!(figures(&data, &units_by(Grain::Quarter, ON_PERIOD)), "- 18");
}

#[test]
fn a_calendar_table_that_runs_past_the_data_hides_no_partial_period() {
    let (sales, calendar) = (each_day("2024-01-01", "2024-02-10"), each_day("2023-01-01", "2024-12-31"));
    let data = Tables::of(&[("t", &sales), ("dates", &calendar)]).related(&[("t.day", "dates.day")]);
    let query = Query { dimensions: vec![period("dates.day", Grain::Month)], ..units_by(Grain::Month, ON_PERIOD) };
    assert_eq!((figures(&data, &query), data.answer(&query).partial), ("- 0".into(), vec![day("2024-02-01")]));
}

#[test]
fn periods_follow_the_fiscal_year_and_the_start_of_the_week() {
    let calendar = Calendar { year_start: Month::November, week_start: Weekday::Sun };
    let by = |grain| ask("t", [Dimension::Period { column: "day".into(), grain, calendar }], [of(Sum, "units")]);
    let data = table(&each_day("2023-10-30", "2024-04-30"));
    assert_eq!(data.lines(&by(Grain::Year)), ["1 Nov 2022 | 2", "1 Nov 2023 | 182"]);
    assert_eq!(data.lines(&by(Grain::Quarter)), ["1 Aug 2023 | 2", "1 Nov 2023 | 92", "1 Feb 2024 | 90"]);
    assert_eq!(data.answer(&by(Grain::Quarter)).partial, [day("2023-08-01")]);
    assert_eq!(data.lines(&by(Grain::Week))[..2], ["29 Oct 2023 | 6", "5 Nov 2023 | 7"]);
}

#[test]
fn transforms_that_would_mislead_are_refused() {
    let (sales, tills) = ("day,till,units\n2024-01-09,a,1\n2024-02-09,a,1\n", "id,cash\na,5\n");
    let data = Tables::of(&[("t", sales), ("tills", tills)]).related(&[("t.till", "tills.id")]);
    let monthly = |measure| ask("t", [period("day", Grain::Month)], [with(RUNNING, measure)]);
    data.assert_refused(&monthly(of(Mean, "units")), "do not add up");
    data.assert_refused(&monthly(of(Sum, "tills.cash")), "would be added again");
    assert_eq!(figures(&data, &ask("t", [Dimension::of("till")], [with(RUNNING, of(Sum, "tills.cash"))])), "5");
    data.assert_refused(&ask("t", [], [with(RUNNING, of(Sum, "units"))]), "needs an order");
    data.assert_refused(&ask("t", [Dimension::of("till")], [with(ON_YEAR, of(Sum, "units"))]), "needs periods");
    let folds = vec![Fold { dimension: 0, keep: 1 }];
    data.assert_refused(&Query { folds, ..units_by(Grain::Month, ON_YEAR) }, "unfolded");
}
