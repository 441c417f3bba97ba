//! Separators, encodings, line ends and quoting.

use crate::folder::{csv, file};

const CLEAN: &str = "town,units\nAlcalá,2\nLeón,3\nCádiz,4\n";

#[test]
fn every_separator_and_line_end_reads_the_same() {
    let clean = csv(CLEAN).dataset;
    assert_eq!((clean.rows, clean.notes.len()), (3, 0));
    for separator in [",", ";", "\t", "|", ", "] {
        for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = CLEAN.replace(',', separator).replace('\n', ending);
            assert_eq!(csv(&text).dataset, clean, "{text:?}");
        }
    }
    for text in [format!("\u{feff}{CLEAN}"), CLEAN.trim_end().to_owned(), format!("sep=:\n{}", CLEAN.replace(',', ":"))]
    {
        assert_eq!(csv(&text).dataset, clean, "{text:?}");
    }
}

#[test]
fn other_encodings_are_decoded_and_a_guess_is_noted() {
    let clean = csv(CLEAN).dataset;
    let wide: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(csv(&wide).dataset.columns, clean.columns);
    csv(wide).assert_note("UTF-16LE");
    let legacy = csv(encoding_rs::WINDOWS_1252.encode(CLEAN).0);
    assert_eq!(legacy.dataset.columns, clean.columns);
    legacy.assert_note("windows-1252");
}

#[test]
fn commas_within_values_do_not_pass_for_the_separator() {
    assert_eq!(csv("site;cost, net\nA;1,5\nB;2,25\n").sum("cost, net"), 3.75);
    assert_eq!(file("a.TSV", "name\tcost\nLee, Al\t1,5\nWu, Bo\t2\n").sum("cost"), 3.5);
    assert_eq!(csv("cost\n1,5\n2,25\n").sum("cost"), 3.75);
    assert_eq!(csv("tags,units\na;b;c,1\nd;e;f,2\n").sum("units"), 3.0);
}

#[test]
fn quoted_values_keep_their_separators_and_line_breaks() {
    let data = csv("remark,code\n\"a, \"\"b\"\"\nc\",=\"007\"\n5\" pipe,=\"008\"\n");
    assert_eq!(data.values("remark"), ["5\" pipe", "a, \"b\"\nc"]);
    assert_eq!(data.values("code"), ["007", "008"]);
}

#[test]
fn short_rows_are_padded_and_named() {
    let data = csv("a,b,c\r\nx,1,2\r\ny,3\r\nz,4,5\r\n");
    assert_eq!((data.sum("b"), data.sum("c")), (8.0, 7.0));
    data.assert_note("1 row with fewer values than the header (line 3)");
}

#[test]
fn long_rows_never_shift_values_into_other_columns() {
    let mended = csv("name,units\nAl,1\nLee, Bo,2\nCy,3\n");
    assert_eq!(mended.values("name"), ["Al", "Cy", "Lee, Bo"]);
    mended.assert_note("line 3");

    let rare = csv(format!("name,units\n{}Bo,1,250\n", "Al,2\n".repeat(150)));
    assert_eq!((rare.dataset.rows, rare.sum("units")), (150, 300.0));
    rare.assert_note("line 152");
    let [lost] = &rare.dataset.doubts[..] else { panic!("expected one doubt") };
    assert!(lost.column.is_none() && lost.message.contains("line 152") && mended.dataset.doubts.is_empty());

    assert_eq!(csv("name,units\nAl,1,\nBo,2,\n").names(), ["name", "units"]);
}

#[test]
fn labels_that_look_the_same_are_one_and_near_misses_are_named() {
    let data = csv("town,units\nLeón,1\nLeo\u{301}n,2\nLa Paz,3\nLa\u{a0}Paz ,4\nLA PAZ,5\n");
    assert_eq!(data.values("town"), ["LA PAZ", "La Paz", "León"]);
    data.assert_note("“La Paz” and “LA PAZ” are counted as different values");
}

#[test]
fn a_lone_pound_sign_is_western_and_other_alphabets_are_still_recognised() {
    assert_eq!(csv(b"item,price\nA,\xa33.50\nB,\xa34\n").sum("price"), 7.5);
    for (encoding, towns) in [
        (encoding_rs::WINDOWS_1251, ["Казань", "Москва", "Новосибирск", "Самара", "Томск"]),
        (encoding_rs::SHIFT_JIS, ["さいたま", "京都", "大阪", "東京", "横浜"]),
    ] {
        let text = format!("town,units\n{},1\n", towns.join(",1\n"));
        assert_eq!(csv(encoding.encode(&text).0).values("town"), towns);
    }
}

#[test]
fn an_encoding_that_passes_for_western_keeps_its_numbers_and_is_named() {
    let data = csv(encoding_rs::WINDOWS_1250.encode("town,units\nŁódź,2\nGdańsk,3\n").0);
    assert_eq!(data.sum("units"), 5.0);
    data.assert_note("If any letters look wrong, choose the encoding in the Data view");
}
