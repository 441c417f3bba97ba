//! Reading in blocks gives what the general reader gives, or declines.

use super::*;

const HEAD: usize = 100_000;
const ROWS: usize = 2400;

fn lines() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(4);
    let mut row = |number: usize| {
        let name = ["Ann", " Bo ", "\"Lee, \"\"J\"\"\"", "\"two\nlines\"", "Zoe\u{308}", "NULL", ""][random.usize(..7)];
        let units = if number.is_multiple_of(9) { "NA".to_owned() } else { random.i32(-40..900).to_string() };
        let (cents, day, hour) = (random.u32(..90_000), random.u32(1..29), random.u32(..24));
        let price = format!("\"$1,{:03}.{:02}\"", cents / 100, cents % 100);
        format!(
            "{name},{units},{price},03/{day:02}/2024,2024-01-{day:02} {hour:02}:00,{},,2023-12-{day:02}",
            random.bool()
        )
    };
    let top = ["Sales report", "", "Name,Units,Price,Day,Seen,Paid,Spare,Due"].map(str::to_owned);
    top.into_iter().chain((0..ROWS).map(&mut row)).collect()
}

/// Whether it was read in blocks.
#[track_caller]
fn agrees_or_declines(text: &str) -> bool {
    let mut parts = Vec::new();
    let blocks = Blocks { file: text.as_bytes(), carried: Vec::new() };
    let sample = read_blocks(blocks, [HEAD, 9000], &mut |part| {
        parts.push(part);
        Ok(())
    });
    let Some(sample) = sample.unwrap() else { return false };
    let whole = super::super::single(Format::Delimited, text.into(), &Reading::default(), None).unwrap();
    assert!(parts.len() > 3);
    let frame = parts.into_iter().reduce(|above, below| above.vstack(&below).unwrap()).unwrap();
    assert_eq!((&sample.notes, frame.width()), (&whole.notes, whole.columns.len()));
    for ((read, first), expected) in frame.columns().iter().zip(&sample.columns).zip(&whole.columns) {
        assert_eq!((read.field(), &first.format), (expected.values.field(), &expected.format));
        assert!(read.equals_missing(&expected.values), "{}", read.name());
    }
    true
}

#[test]
fn a_regular_file_is_read_in_blocks_whatever_its_line_ends() {
    for (start, between, end) in [("", "\n", "\n"), ("\u{feff}", "\r\n", ""), ("", "\n", "\n\n\n")] {
        assert!(agrees_or_declines(&format!("{start}{}{end}", lines().join(between))));
    }
}

#[test]
fn a_row_that_would_change_the_reading_is_left_to_the_general_reader() {
    let usual = ["Al", "5", "$2.50", "03/14/2024", "2024-01-02 10:00", "true", "", "2024-02-29"];
    let odd_cells = [
        (0, "Total"),
        (0, "#N/A"),
        (0, "5\" pipe"),
        (1, "2.5"),
        (1, "007"),
        (1, "n/a"),
        (1, "(4)"),
        (1, "-999"),
        (1, "\"1,250\""),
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
    let with_cell = |(position, cell)| {
        let mut cells = usual;
        cells[position] = cell;
        cells.join(",")
    };
    let odd_rows = ["", "Name,Units,Price,Day,Seen,Paid,Spare,Due", "Source: tills,,,,,,,", "Al,5", "Al,5,,,,,,,9"];
    let with_row = |row: &str, place: usize| {
        let mut lines = lines();
        lines.insert(place, row.to_owned());
        agrees_or_declines(&(lines.join("\n") + "\n"))
    };
    assert!(with_row(&usual.join(","), ROWS - 100));
    for row in odd_cells.map(with_cell).into_iter().chain(odd_rows.map(str::to_owned)) {
        assert!(!with_row(&row, ROWS - 400), "{row}");
    }
    assert!(!with_row(",912345,\"$1,000.00\",,,,,", ROWS + 3), "a total with no label");
}

#[test]
fn groups_under_their_unlabelled_sums_are_left_to_the_general_reader() {
    let group = |number: u32| {
        let parts = [number * 7 + 100, number * 3 + 11, 25];
        let lines =
            [parts.iter().sum()].into_iter().chain(parts).map(|amount: u32| format!("Shop {number},{amount}\n"));
        lines.collect::<String>()
    };
    assert!(!agrees_or_declines(&format!("Shop,Sales\n{}", (0..4000).map(group).collect::<String>())));
}
