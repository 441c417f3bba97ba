//! Gzip, JSON, older workbooks and pasted text.

use std::io::Write;

use chalkline_spec::DataType;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::folder::{Folder, csv, file};
use crate::refused_files::assert_refused;

pub fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_gzipped_file_reads_as_what_it_holds() {
    let clean = csv("town,units\nAyr,1\nBath,2\n").dataset;
    let in_two_parts = [gzipped("town\tunits\nAyr\t1\n"), gzipped("Bath\t2\n")].concat();
    for (name, bytes) in [
        ("q1.2024.csv.gz", gzipped("town,units\nAyr,1\nBath,2\n")),
        ("q1.2024.TSV.GZ", in_two_parts),
        ("q1.2024.csv.gz", b"town,units\nAyr,1\nBath,2\n".to_vec()),
        ("q1.2024.jsonl.gz", gzipped("{\"town\":\"Ayr\",\"units\":1}\n{\"town\":\"Bath\",\"units\":2}")),
    ] {
        let dataset = file(name, bytes).dataset;
        assert_eq!((dataset.name.as_str(), &dataset.columns), ("q1.2024", &clean.columns));
    }
    assert_refused("a.csv.gz", &gzipped("town,units\nAyr,1\n")[..20], "cut short");
}

#[test]
fn every_layout_of_json_reads_the_same() {
    let clean = csv("town,units\nAyr,1\nBath,2\n").dataset;
    let (ayr, bath) = (r#"{"town": "Ayr", "units": 1}"#, r#"{"units": 2, "town": "B\u0061th"}"#);
    for (name, text) in [
        ("a.json", format!("\u{feff} [{ayr},\n{bath}]")),
        ("a.json", format!(r#"{{"ok": true, "links": [{{"to": 1}}], "result": {{"rows": [{ayr}, null, {bath}]}}}}"#)),
        ("a.json", format!("{ayr}\n{bath}\n")),
        ("a.ndjson", format!("{ayr}\r\n\r\n{bath}")),
        ("a.json", r#"{"values": [["town", "units"], ["Ayr", 1], ["Bath", 2]]}"#.to_owned()),
        ("a.json", r#"{"town": ["Ayr", "Bath"], "units": [1, 2]}"#.to_owned()),
        ("a.json", r#"{"town": {"0": "Ayr", "1": "Bath"}, "units": {"0": 1, "1": 2}}"#.to_owned()),
        ("a.json", r#"{"columns": ["town", "units"], "index": [0, 1], "data": [["Ayr", 1], ["Bath", 2]]}"#.to_owned()),
    ] {
        assert_eq!(file(name, &text).dataset.columns, clean.columns, "{text}");
    }
    file("a.json", format!(r#"{{"rows": [{ayr}, {bath}], "more": [{ayr}]}}"#)).assert_note("left out “more” (1 item)");
    let keyed = file("a.json", format!(r#"{{"k1": {ayr}, "k2": {bath}}}"#));
    assert_eq!((keyed.names(), keyed.sum("units")), (vec!["key", "town", "units"], 3.0));
}

#[test]
fn json_is_flattened_and_typed_without_losing_digits() {
    let data = file(
        "a.jsonl",
        r#"{"id": 123456789012345678901, "at": "2024-03-01T01:30:00+09:00", "who": null, "cost": 1.250, "tags": ["a"]}
           {"id": 123456789012345678902, "who": {"zip": "02139", "born": {"on": "1990-02-03"}}, "cost": 12E2, "ok": true}"#,
    );
    assert_eq!(data.names(), ["id", "at", "cost", "tags", "who.zip", "who.born.on", "ok"]);
    let types: Vec<_> = data.dataset.columns.iter().map(|column| column.data_type).collect();
    use DataType::{Boolean, Date, DateTime, Float, Text};
    assert_eq!(types, [Text, DateTime, Float, Text, Text, Date, Boolean]);
    assert_eq!(data.values("id"), ["123456789012345678901", "123456789012345678902"]);
    assert_eq!(data.sum("cost"), 1201.25);
    data.assert_note("“tags”: kept lists as JSON text");
    assert_eq!(file("a.json", r#"[{"a": 1, "a": 2}]"#).names(), ["a", "a 2"]);
    let deep = format!("[{}1{}]", "{\"a\":".repeat(5000), "}".repeat(5000));
    assert_eq!(file("a.json", deep).dataset.columns.len(), 1);
}

#[test]
fn json_that_is_no_table_is_refused() {
    assert_refused("a.jsonl", "{\"a\": 1}\n{\"a\": }\n", "line 2");
    assert_refused("a.json", "[{\"a\": 1}, {\"a\"", "not valid JSON");
    assert_refused("a.json", "[{\"a\": 1}, 5]", "item 2 is not a row");
    for empty in ["[]", "{\"rows\": []}", "[{}]", " "] {
        assert_refused("a.json", empty, "empty");
    }
    let fields: Vec<String> = (0..2001).map(|number| format!("{{\"f{number}\": 1}}")).collect();
    assert_refused("a.jsonl", fields.join("\n"), "2,000 columns");
}

#[test]
fn xls_and_ods_read_like_xlsx() {
    let (xls, ods) = (include_bytes!("../fixtures/shops.xls"), include_bytes!("../fixtures/shops.ods"));
    for (name, bytes) in [("shops.xls", &xls[..]), ("shops.ods", &ods[..])] {
        let data = file(name, bytes);
        assert_eq!((data.dataset.rows, data.sum("Sales"), data.sum("Margin")), (3, 1480.25, 0.84), "{name}");
        assert_eq!(data.values("Zip"), ["00901", "02139", "60614"]);
        assert_eq!(data.values("Opened"), ["5 Mar 2024", "16 Mar 2024", "1 Apr 2024"]);
        assert_eq!(data.column("Open").data_type, DataType::Boolean);
        assert_eq!(Folder::new().import(name, bytes).unwrap()[1].sheet.as_deref(), Some("Staff"));
    }
    assert_eq!(file("shops.xls", xls).values("Area"), ["Nörd", "South"]);
}

#[test]
fn a_pasted_table_reads_like_a_file_wherever_it_was_copied_from() {
    let clean = csv("town,units,cost\nLa Paz,1200,5.5\nBath,,2\nCork,3,1\n").dataset;
    for text in [
        "town\tunits\tcost\r\nLa Paz\t1,200\t5.5\r\nBath\t\t2\r\nCork\t3\t1",
        "\n\ttown \tunits \tcost\n\tLa Paz \t1,200 \t5.5\n\tBath \t \t2\n\tCork \t3 \t1\n\n",
        "town\tcost\tunits\nLa Paz\t5.5\t1200\nCork\t1\t3\nBath\t2",
        "town,units,cost\nLa Paz,1200,5.5\nBath,,2\nCork,3,1",
        "| town | units | cost |\n|:--|--:|---|\n| La Paz | 1,200 | 5.5 |\n| Bath | | 2 |\n| Cork | 3 | 1 |",
        " town   | units | cost\n--------+-------+-----\n La Paz |  1200 |  5.5\n Bath   |       |    2\n Cork   |     3 |    1\n(3 rows)\n",
        "+--------+-------+------+\n| town   | units | cost |\n+--------+-------+------+\n| La Paz |  1200 |  5.5 |\n\
         | Bath   |  NULL |    2 |\n| Cork   |     3 |    1 |\n+--------+-------+------+\n",
    ] {
        let data = file("Pasted table.tsv", text);
        assert_eq!((data.dataset.name.as_str(), data.dataset.columns.len()), ("Pasted table", 3), "{text}");
        clean.columns.iter().for_each(|column| assert_eq!(data.column(&column.name), column, "{text}"));
    }
}
