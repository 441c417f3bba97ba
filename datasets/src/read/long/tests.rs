//! Reading in blocks gives what the general reader gives, or declines.

use std::sync::Arc;

use polars::prelude::DataFrame;

use super::*;
use crate::memory::Memory;
use crate::read::delimited::{Delimited, Separated};
use crate::read::format::Format;
use crate::read::json::{JsonLines, Objects};
use crate::read::opening::Contents;

const SIZES: Sizes = Sizes { end: 6000, block: 30_000, at_once: 2 };
const ROWS: usize = 2600;
/// Beneath the head, and above the tail.
const MIDDLE: usize = 2000;
const HEADER: &str = "Name,Units,Price,Day,Seen,Paid,Spare,Due";
const USUAL: [&str; 8] = ["Al", "5", "$2.50", "03/14/2024", "2024-01-02 10:00", "true", "", "2024-02-29"];

/// With the sum of the units.
fn lines() -> (Vec<String>, i32) {
    let (mut random, mut sum) = (fastrand::Rng::with_seed(4), 0);
    let mut row = |number: usize| {
        let name = ["Ann", " Bo ", "\"Lee, \"\"J\"\"\"", "\"two\nlines\"", "Zoe\u{308}", "NULL", ""][random.usize(..7)];
        let units = Some(random.i32(-40..900)).filter(|_| !number.is_multiple_of(9)).inspect(|units| sum += units);
        let units = units.map_or("NA".to_owned(), |units| units.to_string());
        let (cents, day, hour) = (random.u32(..90_000), random.u32(1..29), random.u32(..24));
        let price = format!("\"$1,{:03}.{:02}\"", cents / 100, cents % 100);
        format!(
            "{name},{units},{price},03/{day:02}/2024,2024-01-{day:02} {hour:02}:00,{},,2023-12-{day:02}",
            random.bool()
        )
    };
    let lines = ["Sales report", "", HEADER].map(str::to_owned).into_iter().chain((0..ROWS).map(&mut row)).collect();
    (lines, sum)
}

/// The number of passes and what the general reader saw, unless it declined.
#[track_caller]
fn agreed<R: Records>(format: &dyn Format, bytes: &[u8], reading: &Reading) -> Option<(usize, Sheet)> {
    let (mut parts, mut passes) = (Vec::new(), 0);
    let sample = read_stream::<R>(&|| Some(Box::new(bytes)), reading, SIZES, &mut |part| {
        match part {
            Part::Start => (parts, passes) = (Vec::new(), passes + 1),
            Part::Rows(rows) => {
                parts.push(DataFrame::new_infer_height(rows.iter().map(|it| it.cells().unwrap()).collect()).unwrap())
            }
        }
        Ok(())
    });
    let sample = sample.unwrap()?;
    let contents = Contents { bytes: bytes.into(), memory: &Memory::new(u64::MAX, Arc::default()) };
    let whole = format.one(contents, reading, None).unwrap();
    assert!(parts.len() > 2 && sample.columns[0].values.len() < whole.columns[0].values.len());
    let frame = parts.into_iter().reduce(|above, below| above.vstack(&below).unwrap()).unwrap();
    assert_eq!((&sample.notes, &sample.doubts, frame.width()), (&whole.notes, &whole.doubts, whole.columns.len()));
    for ((read, seen), expected) in frame.columns().iter().zip(&sample.columns).zip(&whole.columns) {
        assert_eq!((read.field(), &seen.format), (expected.values.field(), &expected.format));
        assert_eq!((seen.notation, &seen.doubts), (expected.notation, &expected.doubts));
        let [stated, wanted] =
            [seen, expected].map(|it| it.stated.map(|it| format!("{} {:.6}", it.total, it.rounding)));
        assert_eq!(stated, wanted);
        assert!(read.equals_missing(&expected.values), "{}", read.name());
    }
    Some((passes, sample))
}

#[track_caller]
fn passes(text: impl AsRef<[u8]>) -> Option<usize> {
    agreed::<Separated>(&Delimited, text.as_ref(), &Reading::default()).map(|(passes, _)| passes)
}

fn with_rows(rows: &[(usize, &str)]) -> String {
    let (mut lines, _) = lines();
    rows.iter().rev().for_each(|(place, row)| lines.insert(*place, (*row).to_owned()));
    lines.join("\n") + "\n"
}

fn with_cell(position: usize, cell: &str) -> String {
    let mut cells = USUAL;
    cells[position] = cell;
    with_rows(&[(MIDDLE, &cells.join(","))])
}

#[test]
fn a_regular_file_takes_one_pass_whatever_its_line_ends() {
    for (start, between, end) in [("", "\n", "\n"), ("\u{feff}", "\r\n", ""), ("", "\n", "\n\n\n")] {
        assert_eq!(passes(format!("{start}{}{end}", lines().0.join(between))), Some(1));
    }
}

#[test]
fn a_total_is_held_against_the_rows_that_were_not_seen() {
    let sum = lines().1;
    for (label, total, is_stale) in [("Total", sum, false), ("", sum, false), ("Total", sum * 2, true)] {
        let text = with_rows(&[(ROWS + 3, &format!("{label},{total},,,,,,\n\nSource: tills"))]);
        let (passes, sheet) = agreed::<Separated>(&Delimited, text.as_bytes(), &Reading::default()).unwrap();
        assert_eq!((passes, sheet.columns[1].stated.map(|it| it.total)), (1, Some(total.into())));
        assert_eq!(sheet.notes.concat().contains("is not the sum"), is_stale, "{:?}", sheet.notes);
    }
    assert!(passes(with_rows(&[(3, &format!("Total,{sum},,,,,,"))])).is_some());
}

#[test]
fn rows_that_are_not_data_are_left_out_wherever_they_are() {
    for row in ["", HEADER, "# checked", "---,---,---", "Al,5,,,,,,,9", "Al,5", "All Stars,5,,,,,,"] {
        assert!(passes(with_rows(&[(500, row), (MIDDLE, row), (MIDDLE + 300, row)])).is_some(), "{row}");
    }
    let group = |number: u32| format!("Shop {number},{0}\n{1}", number + 7, "Till,3\n".repeat(600));
    let groups: String = (0..20).map(|number| format!("{}Subtotal,{}\n", group(number), number + 1807)).collect();
    assert_eq!(passes(format!("Shop,Sales\n{groups}")), Some(1));
    let pipes = format!("Item,Sales\n{0}5\" pipe,2\n{0}", "Till,3\n".repeat(9000));
    assert_eq!(passes(pipes), Some(1));
}

#[test]
fn a_cell_that_is_written_in_a_new_way_takes_a_second_pass() {
    let cells = [
        (0, "Total"),
        (0, "#N/A"),
        (1, "2.5"),
        (1, "007"),
        (1, "n/a"),
        (1, "(4)"),
        (1, "-999"),
        (2, "€2.50"),
        (3, "14/03/2024"),
        (3, "03/14/24"),
        (3, "03/14/2024 09:30"),
        (4, "2024-01-02T10:00+02:00"),
        (5, "maybe"),
        (6, "7"),
        (7, "2023-02-29"),
        (7, "2024-02-29 09:30:00"),
    ];
    for (position, cell) in cells {
        assert_eq!(passes(with_cell(position, cell)), Some(2), "{cell}");
    }
    assert_eq!(passes(with_cell(0, "Al")), Some(1));
}

#[test]
fn ids_that_end_in_a_point_and_a_zero_are_streamed_until_one_shows_that_they_are_codes() {
    let with_id = |id: &str| {
        let row = |number: usize| match number {
            MIDDLE => format!("{id},a note that is long enough to fill several blocks,7\n"),
            _ => format!("{}.0,a note that is long enough to fill several blocks,{}\n", 12_000 + number, number % 50),
        };
        format!("CustomerID,Note,Units\n{}", (0..ROWS).map(row).collect::<String>())
    };
    assert_eq!(["7.0", "7.10", "1.2E+11"].map(|id| passes(with_id(id))), [Some(1), Some(2), Some(2)]);
}

#[test]
fn dates_in_order_settle_their_order_late() {
    let row = |number: usize| format!("{:02}/03/2024,{}\n", 1 + number / 400, number % 7);
    assert!(passes(format!("Day,Units\n{}", (0..8000).map(row).collect::<String>())).is_some());
    assert_eq!(passes(format!("Day,Units\n{}", (0..4400).map(row).collect::<String>())), None);
}

#[test]
fn another_encoding_is_decoded_from_wherever_it_shows() {
    let towns = |from: usize| {
        let row =
            |number| format!("{},{number}\n", if number < from { "Leeds" } else { "Besançon, côté" }.replace(',', ""));
        format!("Town,Units\n{}", (0..9000).map(row).collect::<String>())
    };
    for (from, expected) in [(0, 1), (5000, 2)] {
        assert_eq!(passes(encoding_rs::WINDOWS_1252.encode(&towns(from)).0), Some(expected));
    }
    let wide: Vec<u8> = ['\u{feff}'.to_string(), towns(0)].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(passes(wide), Some(1));
}

#[test]
fn a_persons_choices_are_kept() {
    let renames = [("Units".to_owned(), "Pieces".to_owned())].into();
    let reading = Reading { renames, header_row: Some(3), ..Reading::default() };
    let (_, sheet) = agreed::<Separated>(&Delimited, with_rows(&[]).as_bytes(), &reading).unwrap();
    assert_eq!(sheet.columns[1].values.name().as_str(), "Pieces");
}

#[test]
fn what_only_all_the_rows_can_show_is_left_to_the_general_reader() {
    let group = |number: u32| {
        let parts = [number * 7 + 100, number * 3 + 11, 25];
        let lines =
            [parts.iter().sum()].into_iter().chain(parts).map(|amount: u32| format!("Shop {number},{amount}\n"));
        lines.collect::<String>()
    };
    assert_eq!(passes(format!("Shop,Sales\n{}", (0..4000).map(group).collect::<String>())), None);
    for row in ["\"open,5,,,,,,", "\"a\"b,5,,,,,,", "Al,#REF!,,,,,,", "\nWho,How many,Cost,When,Seen,Paid,Spare,Due"] {
        assert_eq!(passes(with_rows(&[(MIDDLE, row)])), None, "{row}");
    }
}

#[test]
fn json_lines_are_read_whether_or_not_they_are_written_alike() {
    let usual = |number: usize| {
        let town = ["Ayr", "Zoe\u{308} ", "say \\\"hi\\\""][number % 3];
        format!(r#"{{"town": "{town}", "units": {number}, "at": {{"day": "2024-03-01", "paid": true}}, "cost": 1.5}}"#)
    };
    let odd_lines = [
        (r#"{"units":2,"town":null}"#, Some(1)),
        (r#"{"town": "Ayr", "units": 3, "at": {"day": null, "paid": false}, "cost": 1e-3}"#, Some(1)),
        (r#"{"town": ["a", "b"]}"#, Some(1)),
        (r#"{"town": "Ayr", "tip": 2}"#, Some(2)),
        (r#"{"units": "many"}"#, Some(2)),
        (r#"{"at": null}"#, Some(2)),
        (r#"{"town": "Ayr", "units": 03, "at": {"day": null, "paid": false}, "cost": 1.5}"#, None),
        ("null", None),
    ];
    for (odd, expected) in odd_lines {
        let mut lines: Vec<String> = (0..ROWS).map(usual).collect();
        lines.insert(MIDDLE, odd.to_owned());
        let read = agreed::<Objects>(&JsonLines, lines.join("\n").as_bytes(), &Reading::default());
        assert_eq!(read.map(|(passes, _)| passes), expected, "{odd}");
    }
}
