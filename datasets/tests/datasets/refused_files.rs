use chalkline_datasets::ReadFault;
use polars::prelude::Column;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::folder::Folder;
use crate::{formats, parquet, workbooks};

#[track_caller]
pub fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let folder = Folder::new();
    let message = folder.import(name, bytes).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(words), "{message}");
    assert!(folder.stored_names().is_empty());
}

#[test]
fn a_file_without_rows_is_refused() {
    assert_refused("a.csv", "", "empty");
    assert_refused("a.csv", "\u{feff} \n,,\n", "empty");
    assert_refused("a.csv", "town,units\n", "no rows");
    assert_refused("a.csv", "Report,,\n\ntown,units,cost\n", "no rows");
    assert_refused("a.parquet", parquet::written(vec![Column::new("a".into(), [0_i64; 0])]), "no rows");
}

#[test]
fn a_file_of_another_kind_is_refused() {
    assert_refused("a.docx", "text", "“.docx” files are not supported");
    assert_refused("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary");
    assert_refused("a.csv", workbooks::several_sheets(), "end in .xlsx");
    assert_refused("a.xlsx", "town,units\nAyr,1\n", "end in .csv");
    assert_refused("a.csv", "[{\"a\": 1},\n{\"a\": 2}]", "end in .json");
    assert_refused("a.xls", "<html><table></table></html>", "web page");
}

#[test]
fn a_file_that_was_cut_short_is_refused() {
    let (workbook, columns) = (workbooks::several_sheets(), parquet::written(vec![Column::new("a".into(), [1_i64])]));
    assert_refused("a.xlsx", &workbook[..workbook.len() / 2], "cut short");
    assert_refused("a.parquet", &columns[..columns.len() / 2], "cut short");
    assert_refused("a.csv", "town,units,cost\nAyr,1,2\nBath,3", "ends on line 3 after 2 of 3 values");
    assert_refused("a.csv", "town,units\nAyr,1\n\"Bath,2\nCork,3\n", "line 3 is never closed");
}

#[test]
fn values_that_cannot_be_matched_to_columns_are_refused() {
    assert_refused("a.csv", "town,cost\nAyr,900\nBath,1,250\nCork,5\n", "line 3 has 3 values but the header has 2");
    assert_refused("a.csv", "town,cost\nAyr,9,5\nBath,1,25\n", "line 2 has 3 values");
}

fn whole_files() -> Vec<(&'static str, Vec<u8>)> {
    let columns = vec![Column::new("town".into(), ["Ayr", "Bath"]), Column::new("units".into(), [1_i64, 2])];
    let text = "town;day;cost\nAyr;1.2.2024;1,5\nBath;13.2.2024;2\n";
    vec![
        ("a.csv", text.into()),
        ("a.csv.gz", formats::gzipped(text)),
        ("a.json", br#"[{"town": "Ayr", "at": {"x": 1.5}, "tags": [1]}, {"town": null}]"#.into()),
        ("a.parquet", parquet::written(columns)),
        ("a.xlsx", workbooks::several_sheets()),
        ("a.xls", include_bytes!("../fixtures/shops.xls").into()),
        ("a.ods", include_bytes!("../fixtures/shops.ods").into()),
    ]
}

const SCRAPS: [&str; 26] = [
    ",", ",", ",", ";", "\n", "\n", "\n", "\r", "\"", " ", "1", "2024", "-", ".", ":", "%", "€", "é", "(", "e9",
    "Total", "NA", "Mar", "1/2/03", "T10:00+", "name",
];

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_or_refused_for_a_cause(scraps in vec(select(&SCRAPS), 0..60)) {
        match Folder::new().import("a.csv", scraps.concat()) {
            Ok(datasets) => prop_assert!(datasets[0].rows > 0 && !datasets[0].columns.is_empty()),
            Err(error) => prop_assert!(!matches!(error.fault, ReadFault::Failed(_)), "{error}"),
        }
    }

    #[test]
    fn any_damage_to_a_file_is_read_or_refused_and_leaves_nothing(
        (name, mut bytes) in select(whole_files()),
        damage in vec((any::<Index>(), any::<u8>()), 1..6),
    ) {
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        let folder = Folder::new();
        match folder.import(name, bytes) {
            Ok(datasets) => prop_assert!(datasets[0].rows > 0 && !datasets[0].columns.is_empty()),
            Err(error) => prop_assert!(error.to_string().contains(name) && folder.stored_names().is_empty(), "{error}"),
        }
    }
}
