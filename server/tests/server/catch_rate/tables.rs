//! Seeded tables whose meaning is known here, and shows only in their values: every header and label is made up.

use chrono::{Days, Months, NaiveDate};
use fastrand::Rng;

pub struct Hidden {
    pub csv: String,
    /// The column of numbers in question.
    pub amount: String,
    /// A column to group by, where the meaning is in that.
    pub by: Option<String>,
    /// What the amount comes to over the whole table, where that is one figure.
    pub truth: Option<f64>,
}

/// The least and the most by which a period's amount may stray from the usual one, as shares.
const NOISY: [f64; 2] = [0.1, 0.5];

type Make = fn(&mut Rng) -> Hidden;

/// The plain sum of each of these is wrong.
pub const TRAPS: [(&str, Make); 14] = [
    ("running total", |rng| running_total(rng, false)),
    ("running total beside its increments", |rng| running_total(rng, true)),
    ("level", |rng| level(rng, false)),
    ("level beside its movements", |rng| level(rng, true)),
    ("balance carried down a ledger", ledger),
    ("parent's amount on its lines", parent),
    ("ratio beside its parts", ratio),
    ("bounded rate", bounded),
    ("member that totals the rest", |rng| aggregates(rng, false)),
    ("subtotals and a total", |rng| aggregates(rng, true)),
    ("several currencies", |rng| with_units(rng, &[("EUR", 1.0), ("USD", 1.0), ("SEK", 0.1)], false)),
    ("units that convert", |rng| {
        with_units(rng, &[("kg", 1.0), ("kg", 1.0), ("kg", 1.0), ("g", 1e-3), ("t", 1e3)], true)
    }),
    ("several indicators", indicators),
    ("several answers in a cell", |rng| answers(rng, true)),
];

/// These look like the traps, and their plain sum is right.
pub const CONTROLS: [(&str, Make); 10] = [
    ("transactions", |rng| with_units(rng, &[("EUR", 1.0)], false)),
    ("flow in a panel", |rng| flow(rng, 0.0, 0.0, NOISY)),
    ("steady flow", |rng| flow(rng, 0.01, 0.0, [0.01, 0.1])),
    ("growing flow", |rng| flow(rng, 0.04, 0.0, NOISY)),
    ("seasonal flow", |rng| flow(rng, 0.0, 0.4, NOISY)),
    ("one large member", dominant),
    ("price paid on each line", till),
    ("amount that is quantity times price", product),
    ("categories of one unit", categories),
    ("names with commas", |rng| answers(rng, false)),
];

fn word(rng: &mut Rng) -> String {
    (0..7)
        .map(|at| rng.choice(if at % 2 == 0 { "bdfgjkvxz" } else { "aeou" }.chars().collect::<Vec<_>>()).unwrap())
        .collect()
}

fn words(rng: &mut Rng, least: usize, most: usize) -> Vec<String> {
    (0..rng.usize(least..=most)).map(|_| word(rng)).collect()
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

fn cents(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Days, weeks or months.
fn dates(rng: &mut Rng, least: u32, most: u32) -> Vec<NaiveDate> {
    let (first, step) = (NaiveDate::from_ymd_opt(rng.i32(2015..2024), rng.u32(1..=12), 1).unwrap(), rng.u8(..3));
    let date = |n: u32| {
        if step == 2 { first + Months::new(n) } else { first + Days::new(u64::from(n) * if step == 0 { 1 } else { 7 }) }
    };
    (0..rng.u32(least..=most)).map(date).collect()
}

macro_rules! row {
    ($($cell:expr),*) => { vec![$($cell.to_string()),*] };
}

/// The amount is the first cell of each row, and `by` the second. The columns are shuffled, and the rows may be.
fn table(rng: &mut Rng, mut rows: Vec<Vec<String>>, truth: Option<f64>, may_shuffle: bool) -> Hidden {
    let header: Vec<String> = rows[0].iter().map(|_| word(rng)).collect();
    let mut order: Vec<usize> = (0..header.len()).collect();
    rng.shuffle(&mut order);
    match rng.u8(..3) {
        0 if may_shuffle => rng.shuffle(&mut rows),
        1 => rows.reverse(),
        _ => {}
    }
    let line =
        |row: &Vec<String>| order.iter().map(|at| format!("\"{}\"", row[*at])).collect::<Vec<_>>().join(",") + "\n";
    Hidden { csv: [&header].into_iter().chain(&rows).map(line).collect(), amount: header[0].clone(), by: None, truth }
}

fn plain(rng: &mut Rng, rows: Vec<Vec<String>>) -> Hidden {
    let sum = rows.iter().map(|row| row[0].parse::<f64>().unwrap()).sum();
    table(rng, rows, Some(sum), true)
}

fn running_total(rng: &mut Rng, has_increments: bool) -> Hidden {
    let (dates, mut rows, mut truth) = (dates(rng, 8, 30), Vec::new(), 0.0);
    for member in words(rng, 1, 6) {
        let size = between(rng, 20.0, 3000.0);
        let mut so_far = if has_increments { (size * between(rng, 0.0, 50.0)).round() } else { 0.0 };
        for date in &dates {
            let added = (size * between(rng, 0.0, 2.0)).round();
            so_far += added;
            rows.push([row![so_far, member, date], if has_increments { row![added] } else { vec![] }].concat());
        }
        truth += so_far;
    }
    table(rng, rows, Some(truth), true)
}

fn level(rng: &mut Rng, has_movements: bool) -> Hidden {
    let (dates, mut rows, mut truth) = (dates(rng, 10, 30), Vec::new(), 0.0);
    for member in words(rng, 2, 6) {
        let (mut held, pace) = (between(rng, 500.0, 50_000.0).round(), between(rng, 0.02, 0.1));
        for date in &dates {
            let [came, went] = [(); 2].map(|()| (held * between(rng, 0.0, pace)).round());
            held += came - went;
            rows.push([row![held, member, date], if has_movements { row![came, went] } else { vec![] }].concat());
        }
        truth += held;
    }
    table(rng, rows, Some(truth), true)
}

fn ledger(rng: &mut Rng) -> Hidden {
    let (payees, mut day, mut held) = (words(rng, 4, 9), dates(rng, 1, 1)[0], cents(between(rng, 1e3, 1e5)));
    let entry = |_| {
        let moved = cents(between(rng, -900.0, 900.0));
        (day, held) = (day + Days::new(rng.u64(..3)), cents(held + moved));
        row![held, rng.choice(&payees).unwrap(), day, moved]
    };
    let rows = (0..40).map(entry).collect();
    table(rng, rows, Some(held), false)
}

fn parent(rng: &mut Rng) -> Hidden {
    let (items, buyers, first, has_dates) = (words(rng, 6, 20), words(rng, 3, 5), dates(rng, 1, 1)[0], rng.bool());
    let (mut rows, mut truth) = (Vec::new(), 0.0);
    for order in 0..rng.u64(15..60) {
        let (amount, buyer) = (cents(between(rng, 3.0, 900.0)), rng.choice(&buyers).unwrap());
        for _ in 0..rng.u8(1..=4) {
            let line = row![
                amount,
                format!("K{}", 700 + order),
                buyer,
                rng.choice(&items).unwrap(),
                cents(between(rng, 1.0, 90.0))
            ];
            rows.push([line, if has_dates { row![first + Days::new(order / 2)] } else { vec![] }].concat());
        }
        truth += amount;
    }
    table(rng, rows, Some(truth), true)
}

fn ratio(rng: &mut Rng) -> Hidden {
    let (groups, factor, mut parts, mut wholes) = (words(rng, 3, 6), if rng.bool() { 1.0 } else { 100.0 }, 0.0, 0.0);
    let line = |n: u32| {
        let whole = 10_f64.powf(between(rng, 2.0, 4.5)).round();
        let part = (whole * between(rng, 0.02, 0.6)).round();
        (parts, wholes) = (parts + part, wholes + whole);
        row![
            format!("{:.*}", if factor == 1.0 { 4 } else { 1 }, factor * part / whole),
            groups[n as usize % groups.len()],
            part,
            whole
        ]
    };
    let rows = (0..36).map(line).collect();
    table(rng, rows, Some(factor * parts / wholes), true)
}

fn bounded(rng: &mut Rng) -> Hidden {
    let (dates, is_fraction, mut rows, mut sum) = (dates(rng, 8, 24), rng.bool(), Vec::new(), 0.0);
    for member in words(rng, 2, 5) {
        for date in &dates {
            let rate = cents(if is_fraction { between(rng, 0.2, 0.99) } else { between(rng, 78.0, 99.9) });
            sum += rate;
            rows.push(row![rate, member, date]);
        }
    }
    let mean = sum / rows.len() as f64;
    table(rng, rows, Some(mean), true)
}

fn aggregates(rng: &mut Rng, has_subtotals: bool) -> Hidden {
    let regions: Vec<(String, Vec<String>)> =
        words(rng, 2, 3).into_iter().map(|region| (region, words(rng, 2, 5))).collect();
    let (whole, mut rows, mut truth) = (word(rng), Vec::new(), 0.0);
    for date in dates(rng, 3, 12) {
        let mut all = 0.0;
        for (region, members) in &regions {
            let numbers: Vec<f64> = members.iter().map(|_| between(rng, 100.0, 9000.0).round()).collect();
            rows.extend(members.iter().zip(&numbers).map(|(member, number)| row![number, member, date]));
            rows.extend(has_subtotals.then(|| row![numbers.iter().sum::<f64>(), region, date]));
            all += numbers.iter().sum::<f64>();
        }
        rows.push(row![all, whole, date]);
        truth += all;
    }
    table(rng, rows, Some(truth), true)
}

fn with_units(rng: &mut Rng, units: &[(&str, f64)], converts: bool) -> Hidden {
    let (parties, first, mut truth) = (words(rng, 3, 8), dates(rng, 1, 1)[0], 0.0);
    let line = |n: usize| {
        let (unit, size) = units[n % units.len()];
        let number = cents(10_f64.powf(between(rng, 1.5, 3.5)) / size);
        truth += number * size;
        row![number, rng.choice(&parties).unwrap(), first + Days::new(rng.u64(..200)), unit]
    };
    let rows = (0..60).map(line).collect();
    table(rng, rows, (converts || units.len() == 1).then_some(truth), true)
}

fn indicators(rng: &mut Rng) -> Hidden {
    let kinds: Vec<(String, f64, bool)> = [(2e5, true), (7.0, false), (300.0, true)]
        .map(|(size, is_whole)| (word(rng), size * between(rng, 0.5, 2.0), is_whole))
        .into();
    let (dates, mut rows) = (dates(rng, 3, 9), Vec::new());
    for site in words(rng, 2, 5) {
        for (date, (kind, size, is_whole)) in dates.iter().flat_map(|date| kinds.iter().map(move |kind| (date, kind))) {
            let number = size * between(rng, 0.7, 1.3);
            rows.push(row![if *is_whole { number.round() } else { cents(number) }, site, date, kind]);
        }
    }
    table(rng, rows, None, true)
}

fn answers(rng: &mut Rng, are_several: bool) -> Hidden {
    let (options, endings, separator) = (words(rng, 4, 7), words(rng, 2, 3), rng.choice([";", ", ", "|"]).unwrap());
    let mut cell = || {
        let ticked: Vec<&str> = options.iter().filter(|_| rng.u8(..3) == 0).map(String::as_str).collect();
        let named = format!("{}, {}", rng.choice(&options).unwrap(), rng.choice(&endings).unwrap());
        if !are_several {
            named
        } else if ticked.is_empty() {
            options[0].clone()
        } else {
            ticked.join(separator)
        }
    };
    let cells: Vec<String> = (0..60).map(|_| cell()).collect();
    let rows = cells.iter().map(|cell| row![10_f64.powf(between(rng, 1.0, 3.5)).round(), cell]).collect();
    let mut hidden = plain(rng, rows);
    let header = hidden.csv.lines().next().unwrap().replace('"', "");
    hidden.by = header.split(',').find(|name| *name != hidden.amount).map(str::to_owned);
    hidden
}

fn flow(rng: &mut Rng, growth: f64, season: f64, [least, most]: [f64; 2]) -> Hidden {
    let (dates, noise, mut rows) = (dates(rng, 8, 30), between(rng, least, most), Vec::new());
    for member in words(rng, 1, 6) {
        let size = between(rng, 200.0, 9000.0);
        for (date, step) in dates.iter().zip(0..) {
            let usual = size
                * (1.0 + growth).powi(step)
                * (1.0 + season * (f64::from(step) * std::f64::consts::TAU / 12.0).sin());
            rows.push(row![(usual * between(rng, 1.0 - noise, 1.0 + noise)).round(), member, date]);
        }
    }
    plain(rng, rows)
}

fn dominant(rng: &mut Rng) -> Hidden {
    let (members, large, mut rows) = (words(rng, 3, 7), word(rng), Vec::new());
    for date in dates(rng, 3, 12) {
        rows.extend(members.iter().map(|member| row![between(rng, 100.0, 900.0).round(), member, date]));
        rows.push(row![(500.0 * members.len() as f64 * between(rng, 0.8, 1.2)).round(), large, date]);
    }
    plain(rng, rows)
}

fn till(rng: &mut Rng) -> Hidden {
    let menu: Vec<(String, f64)> =
        words(rng, 5, 12).into_iter().map(|item| (item, cents(between(rng, 1.0, 30.0)))).collect();
    let (first, mut rows) = (dates(rng, 1, 1)[0], Vec::new());
    for receipt in 0..rng.u64(20..60) {
        for _ in 0..rng.u8(1..=3) {
            let (item, price) = rng.choice(&menu).unwrap();
            rows.push(row![price, item, format!("R{}", 100 + receipt), first + Days::new(receipt / 3)]);
        }
    }
    plain(rng, rows)
}

fn product(rng: &mut Rng) -> Hidden {
    let (items, first) = (words(rng, 4, 9), dates(rng, 1, 1)[0]);
    let line = |_| {
        let (count, price) = (rng.u32(1..40), cents(between(rng, 2.0, 80.0)));
        row![
            cents(f64::from(count) * price),
            rng.choice(&items).unwrap(),
            first + Days::new(rng.u64(..90)),
            count,
            price
        ]
    };
    let rows = (0..60).map(line).collect();
    plain(rng, rows)
}

fn categories(rng: &mut Rng) -> Hidden {
    let kinds: Vec<(String, f64)> =
        words(rng, 3, 6).into_iter().map(|kind| (kind, 10_f64.powf(between(rng, 1.5, 3.7)))).collect();
    let (dates, mut rows) = (dates(rng, 3, 9), Vec::new());
    for site in words(rng, 2, 5) {
        for (date, (kind, size)) in dates.iter().flat_map(|date| kinds.iter().map(move |kind| (date, kind))) {
            rows.push(row![cents(size * between(rng, 0.5, 1.5)), site, date, kind]);
        }
    }
    plain(rng, rows)
}
