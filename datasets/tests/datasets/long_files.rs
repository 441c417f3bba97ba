//! Polars splits the middle of a long file. Lines that end in a lone carriage return never go that way, so the same
//! table written with them gives the plain splitter's answer.

use chalkline_spec::{DataType, Dataset};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::{Folder, csv};

const ROWS: usize = 1500;
const HEADER: &str = "town,day,units,cost";

fn lines() -> Vec<String> {
    let line = |row: usize| format!("T{},2024-03-{:02},{},{}.25", row % 7, 1 + row % 28, row % 10, row % 4);
    (0..ROWS).map(line).collect()
}

#[track_caller]
fn read_both_ways(lines: &[String], separator: &str, ending: &str) -> Result<Dataset, String> {
    let read = |ending: &str| {
        let text = format!("Report{ending}{HEADER}{ending}{}{ending}", lines.join(ending)).replace(',', separator);
        Folder::new().import("a.csv", text).map(|mut all| all.remove(0)).map_err(|error| error.to_string())
    };
    let fast = read(ending);
    assert_eq!(fast, read("\r"));
    fast
}

#[test]
fn one_odd_cell_decides_its_column_wherever_it_is() {
    for at in [700, ROWS] {
        let with = |line: &str| {
            let mut lines = lines();
            lines.insert(at, line.to_owned());
            read_both_ways(&lines, ",", "\n").unwrap()
        };
        assert_eq!(with("T1,2024-03-01,0.5,1").columns[2].profile.sum, Some(6750.5));
        assert_eq!(with("T1,2024-03-01,\"1,000\",inf").columns[2].profile.sum, Some(7750.0));
        assert_eq!(with("T1,2024-03-01,007,1").columns[2].data_type, DataType::Text);
        let notes = with("T1,soon,1,1").notes.concat();
        assert!(notes.contains(&format!("“soon” in line {} is not a date", at + 3)), "{notes}");
    }
}

#[test]
fn a_long_file_loses_its_total_and_footnote() {
    let lines = [lines(), vec!["Total,,6750,2625".to_owned(), String::new(), "Source: tills".to_owned()]].concat();
    let dataset = read_both_ways(&lines, ";", "\r\n").unwrap();
    assert_eq!((dataset.rows, dataset.columns[3].profile.sum), (1500, Some(2625.0)));
}

#[test]
fn lines_are_counted_through_values_that_span_them() {
    let mut lines = lines();
    lines[500] = "\"a\r\n\"\"b\"\"\",2024-03-01,1,1".to_owned();
    lines[1400] = "T1,2024-03-01,many,1".to_owned();
    let data = csv(format!("{HEADER}\r\n{}\r\n", lines.join("\r\n")));
    assert_eq!(data.values("town").last().unwrap(), "a\r\n\"b\"");
    data.assert_note("“many” in line 1403");
}

#[test]
fn one_accent_at_the_end_decides_the_encoding() {
    let text = format!("{HEADER}\n{}\nÉvora,2024-03-01,1,1\n", lines().join("\n"));
    assert_eq!(csv(encoding_rs::WINDOWS_1252.encode(&text).0).values("town").last().unwrap(), "Évora");
}

const ODD_LINES: [&str; 22] = [
    "",
    ",,,",
    HEADER,
    "T1,2024-03-01,1",
    "T1,2024-03-01,1,2,3",
    "Lee, Bo,2024-03-01,1,2",
    " T1 , 2024-03-01 , 1 , 2 ",
    "\"T1\",\"\",\"1\",\"2\"",
    "\"a,\"\"b\",2024-03-01,1,\"\"",
    "5\" pipe,2024-03-01,1,2",
    "\"a\"b,2024-03-01,1,2",
    "\"open,2024-03-01,1,2",
    "\"=\"\"007\"\"\",2024-03-01,-0,-0.0",
    "Leo\u{301}n\u{a0}x,2024-03-01,１２,2",
    "\u{feff}T1,2024-03-01,1,2",
    "NULL,NA,NaN,-",
    "x^,2024-03-01 10:00,(1),$2",
    ",2024-03-01,1,",
    "# remark,,,",
    "Total,,9,9",
    "All Stars,2024-03-01,1234567890123456,1e-3",
    "\\,2024-03-01,+1,.5",
];

proptest! {
    #![proptest_config(Config { cases: 30, rng_seed: RngSeed::Fixed(3), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    #[test]
    fn both_splitters_give_the_same_dataset(
        odd in vec((prop_oneof![96..102_usize, 1150..=ROWS], select(&ODD_LINES)), 1..5),
        separator in select(&[",", "\t", ";"]),
        ending in select(&["\n", "\r\n"]),
    ) {
        let mut lines = lines();
        odd.into_iter().for_each(|(at, line)| lines.insert(at, line.to_owned()));
        let _ = read_both_ways(&lines, separator, ending);
    }
}
