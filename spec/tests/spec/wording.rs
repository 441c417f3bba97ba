use chalkline_spec::wording::{counted, listed, phrase};

#[test]
fn column_names_read_as_words() {
    let names = ["NetPay", "unit_cost", "customerID", "KPI", "Lead-Time (Days)", "%"];
    assert_eq!(names.map(phrase), ["net pay", "unit cost", "customer ID", "KPI", "lead-time (days)", "%"]);
}

#[test]
fn counts_and_lists_are_plain_english() {
    assert_eq!([counted(1, "row"), counted(12_000, "row")], ["1 row", "12,000 rows"]);
    assert_eq!([listed(["a"], "or"), listed(["a", "b", "c"], "or")], ["a", "a, b or c"]);
}
