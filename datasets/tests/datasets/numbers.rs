use chalkline_spec::{DataType, NumberFormat};

use crate::folder::{column_of, csv};

#[test]
fn numbers_are_read_however_they_are_written() {
    let cases: [(&[&str], &[&str]); 12] = [
        (&["１２．５", "inf"], &["12.5", "(blank)"]),
        (&["1,234.5", "-7", "+2", ".5"], &["-7", "0.5", "2", "1234.5"]),
        (&["1.234,5", "-0,25", "2.000.000"], &["-0.25", "1234.5", "2000000"]),
        (&["1 234,5", "12\u{a0}000", "3\u{202f}500"], &["1234.5", "3500", "12000"]),
        (&["1'234.5", "12’000"], &["1234.5", "12000"]),
        (&["12,34,567", "1,000"], &["1000", "1234567"]),
        (&["(45.20)", "$(1,500.00)", "($3)", "8-", "−2"], &["-1500", "-45.2", "-8", "-3", "-2"]),
        (&["1.5E+3", "2e-2"], &["0.02", "1500"]),
        (&["21.5%", "0.3 %", "0"], &["0", "0.003", "0.215"]),
        (&["12,50 €", "-3,00 €"], &["-3", "12.5"]),
        (&["USD 4", "USD 5.5"], &["4", "5.5"]),
        (&["3", "NA", "-", "n/a", "#DIV/0!", "$ -"], &["3", "(blank)"]),
    ];
    for (cells, expected) in cases {
        let data = column_of("amount", cells);
        assert!(data.column("amount").data_type.is_number(), "{cells:?}");
        assert_eq!(data.values("amount"), expected);
    }
}

#[test]
fn a_format_comes_only_from_the_file() {
    let data = csv("price,rate,paid,Cost (€),Sales ($m)\n1.5,5%,£2,3,4\n2.5,6%,£3,4,5\n");
    let formats: Vec<_> = data.dataset.columns.iter().map(|column| column.format.clone()).collect();
    let money = |symbol: &str| NumberFormat::Currency(symbol.to_owned());
    assert_eq!(formats, [NumberFormat::Plain, NumberFormat::Percent, money("£"), money("€"), NumberFormat::Plain]);
}

#[test]
fn what_only_looks_like_a_number_stays_text_with_the_reason() {
    let cases: [(&[&str], &str); 6] = [
        (&["02139", "60614"], "leading zeros"),
        (&["12345678901234567", "12345678901234568"], "too many digits"),
        (&["$5", "€6"], "mixed currencies"),
        (&["5%", "6"], "only some"),
        (&["1.5", "2.25", "3,75"], "is not a number"),
        (&["1", "2", "3", "ask"], "“ask” in line 5"),
    ];
    for (cells, reason) in cases {
        let data = column_of("amount", cells);
        assert_eq!(data.values("amount"), cells);
        assert_eq!(data.column("amount").data_type, DataType::Text);
        data.assert_note(reason);
    }
    for codes in [["2E3", "5E1"], ["+441632960123", "+441632960124"], ["CAD-101", "CAD-102"], ["1,2,3", "4,5,6"]] {
        assert_eq!(column_of("code", &codes).column("code").data_type, DataType::Text, "{codes:?}");
    }
}

#[test]
fn the_whole_column_decides_its_type() {
    let mut cells = vec!["1"; 3000];
    assert_eq!(column_of("amount", &cells).column("amount").data_type, DataType::Integer);
    cells.push("0.5");
    assert_eq!(column_of("amount", &cells).sum("amount"), 3000.5);
    cells.push("B2");
    assert_eq!(column_of("amount", &cells).column("amount").data_type, DataType::Text);
}

#[test]
fn a_mark_that_reads_either_way_follows_the_other_columns_or_is_named() {
    assert_eq!(csv("a;b\n1.250;0,5\n3.000;1,25\n").sum("a"), 4250.0);
    assert_eq!(csv("a;b\n1.250;0.5\n3.000;1.25\n").sum("a"), 4.25);
    let data = column_of("amount", &["1,250", "3,000"]);
    assert_eq!(data.sum("amount"), 4250.0);
    data.assert_note("“1,250” was read as thousands, but could be decimals");
}

#[test]
fn na_is_missing_among_numbers_and_a_value_among_text() {
    let data = csv("country,open,units\nNA,TRUE,NA\nKE,false,4\nNULL,NA,5\nnull,TRUE,6\n");
    assert_eq!(data.values("country"), ["KE", "NA", "(blank)"]);
    assert_eq!(data.values("open"), ["No", "Yes", "(blank)"]);
    assert_eq!(data.column("units").profile.nulls, 1);
    data.assert_note("“open” and “units”: read “NA” as blank");
}

#[test]
fn numbers_that_may_mislead_are_pointed_out() {
    column_of("rain", &["5", "-999", "7"]).assert_note("kept -999 as a number");
    column_of("mass", &["12 kg", "7.5 kg", "1.2t"]).assert_note("letters after them");
}
