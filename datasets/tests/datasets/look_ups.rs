//! Queries across related tables, with answers worked out by hand.

use chalkline_spec::Aggregate::{Count, Mean, Sum};
use chalkline_spec::{
    Calculation, Clause, Correction, Definition, Dimension, Fold, Grain, Measure, Model, Operator, Query, RowValue,
    Sort, Transform, Value, Within,
};

use crate::folder::{measure, of, period};
use crate::tables::{Tables, ask};

const LINKS: [(&str, &str); 3] =
    [("lines.order", "orders.id"), ("lines.item", "items.id"), ("orders.buyer", "buyers.id")];

/// Orders 1 and 2 cost the same to send. Order 4 has no lines, and there is no order 9.
fn shop() -> Tables {
    Tables::of(&[
        ("lines", "order,item,units\n1,a,2\n1,b,1\n1,a,4\n2,b,3\n3,c,5\n9,a,7\n,b,6\n"),
        ("orders", "id,buyer,freight\n1,x,10\n2,x,10\n3,y,7\n4,y,100\n"),
        ("items", "id,kind,price\na,tea,2\nb,jam,5\nc,oil,1\n"),
        ("buyers", "id,town,credit\nx,Ayr,50\ny,Bath,30\n,Cork,9\n"),
    ])
    .related(&LINKS)
}

fn is(column: &str, value: &str) -> Clause {
    Clause::one_of(Dimension::of(column), vec![value.into()])
}

fn sum_of_product(left: &str, right: &str) -> Measure {
    let [left, right] = [left, right].map(|name| Box::new(RowValue::Column(name.into())));
    let of = RowValue::Formula { operator: Operator::Multiply, left, right };
    measure(Calculation::Aggregate { function: Sum, of, only: Vec::new() })
}

#[test]
fn columns_group_and_filter_over_several_hops_and_unmatched_rows_stay() {
    let query = ask("lines", [Dimension::of("buyers.town")], [of(Sum, "units")]);
    assert_eq!(shop().lines(&query), ["Ayr | 10", "Bath | 5", "(blank) | 13"]);
    assert_eq!(
        shop().lines(&Query { filters: vec![is("items.kind", "tea").into()], ..query }),
        ["Ayr | 6", "(blank) | 7"]
    );
}

#[test]
fn a_looked_up_row_counts_once_in_a_group() {
    let shop = shop();
    let freight = [Sum, Mean, Count].map(|function| of(function, "orders.freight"));
    assert_eq!(shop.lines(&ask("lines", [], freight)), ["27 | 9 | 3"]);
    let measures = [of(Sum, "units"), of(Sum, "orders.freight"), of(Sum, "buyers.credit")];
    let query = ask("lines", [Dimension::of("items.kind")], measures);
    assert_eq!(shop.lines(&query), ["jam | 10 | 20 | 50", "oil | 5 | 7 | 30", "tea | 13 | 10 | 50"]);
    let folded = Query { sort: Sort::Smallest, folds: vec![Fold { dimension: 0, keep: 1 }], ..query };
    assert_eq!(shop.lines(&folded), ["oil | 5 | 7 | 30", "Other (2) | 23 | 20 | 50"]);
    let jam = measure(Calculation::of(Sum, "orders.freight").only(&is("item", "b")));
    assert_eq!(shop.lines(&ask("lines", [], [jam])), ["20"]);
}

#[test]
fn a_formula_is_worked_out_where_its_columns_meet() {
    let products = [("units", "items.price"), ("orders.freight", "buyers.credit"), ("orders.freight", "items.price")];
    let query = ask("lines", [], products.map(|(left, right)| sum_of_product(left, right)));
    assert_eq!(shop().lines(&query), ["81 | 1210 | 147"]);
}

#[test]
fn a_filter_runs_against_a_relationship() {
    let within = vec![Within { dataset: "lines".into(), filters: vec![is("items.kind", "jam").into()] }];
    let query = |dataset, column| Query { within: within.clone(), ..ask(dataset, [], [of(Sum, column)]) };
    assert_eq!(shop().lines(&query("orders", "freight")), ["20"]);
    assert_eq!(shop().lines(&query("buyers", "credit")), ["50"]);
    shop().related(&LINKS[1..]).assert_refused(&query("orders", "freight"), "“lines” does not look up “orders”");
}

#[test]
fn a_slice_cuts_only_the_query_s_own_rows() {
    let query = ask("lines", [], [Measure::row_count(), sum_of_product("units", "items.price")]);
    assert_eq!(shop().lines(&Query { slice: Some(2), ..query.clone() }), ["2 | 9"]);
    assert_eq!(shop().lines(&Query { slice: Some(99), ..query }), ["7 | 81"]);
}

#[test]
fn renamed_columns_and_keys_answer_to_their_earlier_names() {
    let rename = |column, name: &str| {
        Definition::Correction(Correction { name: Some(name.into()), ..Correction::of("orders".into(), column) })
    };
    let shop = shop().modelled(&LINKS, &Model(vec![rename("id", "Number"), rename("freight", "Postage")]));
    assert_eq!(shop.lines(&ask("lines", [], [of(Sum, "orders.freight"), of(Sum, "orders.postage")])), ["27 | 27"]);
}

#[test]
fn a_link_reports_its_unmatched_rows() {
    let link = shop().catalog.links[0].clone();
    assert_eq!((link.unmatched_rows, link.unmatched_keys, link.broken), (2, vec![Value::Int(9), Value::Null], None));
}

#[test]
fn a_key_that_repeats_breaks_the_link_and_the_query_says_so() {
    let tables = Tables::of(&[("sales", "item,units\na,1\n"), ("items", "id,price\na,2\nb,3\na,4\n")]);
    let tables = tables.related(&[("sales.item", "items.id"), ("sales.gone", "items.id"), ("items.id", "items.id")]);
    let causes: Vec<_> = tables.catalog.links.iter().map(|link| link.broken.clone().unwrap()).collect();
    assert!(causes[1].contains("no column “gone”") && causes[2].contains("its own rows"), "{causes:?}");
    tables.assert_refused(&ask("sales", [], [of(Sum, "items.price")]), "“id” of “items” repeats (a)");
}

#[test]
fn whole_numbers_match_keys_that_a_stray_word_made_text() {
    let tables = Tables::of(&[("sales", "buyer,units\n1,2\nguest,3\n2,4\n"), ("buyers", "id,town\n1,Ayr\n2,Bath\n")]);
    let query = ask("sales", [Dimension::of("buyers.town")], [of(Sum, "units")]);
    assert_eq!(tables.related(&[("sales.buyer", "buyers.id")]).lines(&query), ["Ayr | 2", "Bath | 4", "(blank) | 3"]);
}

#[test]
fn two_ways_to_one_table_are_named_for_their_keys() {
    let tables =
        Tables::of(&[("trips", "start,end,km\na,b,5\na,c,7\n"), ("stops", "id,town\na,Ayr\nb,Bath\nc,Cork\n")]);
    let tables = tables.related(&[("trips.start", "stops.id"), ("trips.end", "stops.id")]);
    let by = |column| ask("trips", [Dimension::of(column)], [of(Sum, "km")]);
    assert_eq!(tables.lines(&by("stops (start).town")), ["Ayr | 12"]);
    assert_eq!(tables.lines(&by("stops (end).town")), ["Bath | 5", "Cork | 7"]);
    tables.assert_refused(&by("stops.town"), "no column");
    assert!(!tables.catalog.reaches(&"stops".into(), "town", &"trips".into()));
}

fn accounts() -> Tables {
    Tables::of(&[
        ("actual", "day,team,payee,spent\n2024-01-01,a,Jo,4\n2024-01-20,a,Al,5\n2024-02-29,b,Jo,3\n"),
        ("budget", "day,unit,planned\n2024-01-01,a,10\n2024-02-01,a,20\n2024-03-01,c,40\n"),
        ("teams", "id,name\na,Art\nb,Boats\nc,Cars\n"),
    ])
    .related(&[("actual.team", "teams.id"), ("budget.unit", "teams.id")])
}

fn planned() -> Calculation {
    Calculation::Elsewhere { dataset: "Budget".into(), calculation: Calculation::of(Sum, "planned").into() }
}

#[test]
fn two_fact_tables_are_summarised_apart_and_matched() {
    let used = measure(Calculation::of(Sum, "spent").divided_by(planned()));
    let by = |key| ask("actual", [key], [of(Sum, "spent"), measure(planned()), used.clone()]);
    assert_eq!(
        accounts().lines(&by(Dimension::of("teams.name"))),
        ["Art | 9 | 30 | 0.3", "Boats | 3 | (blank) | (blank)", "Cars | (blank) | 40 | (blank)"]
    );
    let months = Query { filters: vec![is("teams.name", "Art").into()], ..by(period("day", Grain::Month)) };
    assert_eq!(accounts().lines(&months), ["1 Jan 2024 | 9 | 10 | 0.9", "1 Feb 2024 | (blank) | 20 | (blank)"]);
}

#[test]
fn rows_of_one_fact_table_do_not_vouch_for_the_earlier_periods_of_another() {
    let tables = Tables::of(&[
        ("actual", "day,due,spent\n2024-01-01,2024-06-01,4\n2024-02-01,2024-06-01,5\n2024-02-01,2025-06-01,5\n"),
        ("budget", "day,due,planned\n2024-01-01,2025-06-01,10\n2024-02-01,2025-06-01,30\n2024-02-01,2024-06-01,8\n"),
    ]);
    let transform = Some(Transform::Moving { periods: 2, summed: false, from_start: false });
    let by = [period("day", Grain::Month), period("due", Grain::Year)];
    let lines = tables.lines(&ask("actual", by, [Measure { transform, ..measure(planned()) }]));
    assert_eq!(lines[2..], ["1 Feb 2024 | 1 Jan 2024 | (blank)", "1 Feb 2024 | 1 Jan 2025 | 20"]);
}

#[test]
fn what_only_one_fact_table_knows_is_refused() {
    let query = ask("actual", [], [measure(planned())]);
    let by = |key| Query { dimensions: vec![key], ..query.clone() };
    accounts().assert_refused(&by(Dimension::of("payee")), "“budget” has no column that matches “payee”");
    accounts().assert_refused(&by(period("day", Grain::Week)), "one date for each month");
    accounts().assert_refused(&Query { filters: vec![is("payee", "Jo").into()], ..query.clone() }, "matches “payee”");
}

#[test]
fn a_condition_on_the_whole_measure_reaches_the_part_that_is_worked_out_apart() {
    let freight = Calculation::of(Sum, "freight");
    let freight = Calculation::Elsewhere { dataset: "orders".into(), calculation: freight.into() };
    assert_eq!(shop().lines(&ask("lines", [], [measure(freight.only(&is("orders.buyer", "y")))])), ["107"]);
}

#[test]
fn a_selection_in_a_third_table_narrows_both_fact_tables() {
    let units = Calculation::Elsewhere { dataset: "lines".into(), calculation: Calculation::of(Sum, "units").into() };
    let within = vec![Within { dataset: "lines".into(), filters: vec![is("items.kind", "jam").into()] }];
    let query = Query { within, ..ask("orders", [], [of(Sum, "freight"), measure(units)]) };
    assert_eq!(shop().lines(&query), ["20 | 10"]);
}
