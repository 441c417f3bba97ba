//! Invented retail orders, for trying Chalkline without a file of one's own.

use std::collections::BTreeSet;

use chalkline_spec::wording;
use chrono::{Datelike, NaiveDate};
use fastrand::Rng;

pub const SAMPLE_FILE_NAME: &str = "Sample orders.csv";

const HEADER: &str = "Order ID,Order Date,Segment,Region,City,Category,Product,Quantity,Discount,Sales,Profit\n";
const SEED: u64 = 20_251_216;
const FIRST_DAY: NaiveDate = NaiveDate::from_ymd_opt(2024, 1, 1).expect("a real date");
/// To 16 December 2025, so that the last month is a partial one.
const DAYS: usize = 716;
const CITIES: usize = 250;

const SEGMENTS: [(&str, f64); 3] = [("Consumer", 52.0), ("Corporate", 30.0), ("Small Business", 18.0)];
const REGIONS: [(&str, f64); 5] = [("West", 29.0), ("East", 25.0), ("Central", 19.0), ("South", 16.0), ("North", 11.0)];
/// How busy each month is, from January, and each weekday, from Monday.
const SEASON: [f64; 12] = [0.76, 0.72, 0.9, 0.88, 0.95, 0.97, 0.9, 0.98, 1.15, 1.08, 1.42, 1.5];
const WEEK: [f64; 7] = [1.1, 1.15, 1.1, 1.05, 1.1, 0.8, 0.7];

/// Percentages off, and how often each is given.
type Discounts = [(u32, f64); 4];
const LIGHT: Discounts = [(0, 58.0), (5, 18.0), (10, 16.0), (20, 8.0)];
const DEEP: Discounts = [(0, 14.0), (15, 26.0), (25, 36.0), (40, 24.0)];

struct Category {
    name: &'static str,
    /// Before any discount.
    margin: f64,
    discounts: Discounts,
    /// Name, price in dollars, and popularity.
    products: &'static [(&'static str, f64, f64)],
}

const CATEGORIES: [Category; 6] = [
    Category {
        name: "Electronics",
        margin: 0.24,
        discounts: LIGHT,
        products: &[
            ("Laptop", 749.0, 1.6),
            ("Monitor", 229.0, 3.2),
            ("Headphones", 89.5, 5.5),
            ("Keyboard", 54.99, 5.0),
            ("Webcam", 64.0, 3.0),
        ],
    },
    Category {
        name: "Furniture",
        margin: 0.16,
        discounts: DEEP,
        products: &[
            ("Standing Desk", 429.0, 2.2),
            ("Office Chair", 239.0, 4.0),
            ("Bookcase", 149.0, 2.8),
            ("Side Table", 84.5, 2.6),
        ],
    },
    Category {
        name: "Kitchen",
        margin: 0.31,
        discounts: LIGHT,
        products: &[
            ("Coffee Machine", 189.0, 3.6),
            ("Blender", 74.99, 3.8),
            ("Knife Set", 96.0, 3.0),
            ("Kettle", 38.5, 4.8),
        ],
    },
    Category {
        name: "Outdoor",
        margin: 0.28,
        discounts: LIGHT,
        products: &[
            ("Tent", 215.0, 2.0),
            ("Backpack", 78.0, 4.0),
            ("Camping Stove", 59.95, 2.6),
            ("Water Bottle", 21.5, 5.4),
        ],
    },
    Category {
        name: "Clothing",
        margin: 0.42,
        discounts: LIGHT,
        products: &[
            ("Rain Jacket", 98.0, 3.4),
            ("Running Shoes", 84.99, 4.0),
            ("Wool Jumper", 62.0, 3.2),
            ("T-Shirt", 18.5, 6.0),
        ],
    },
    Category {
        name: "Stationery",
        margin: 0.46,
        discounts: LIGHT,
        products: &[
            ("Printer Paper", 27.9, 7.0),
            ("Notebook", 12.5, 6.5),
            ("Pen Set", 16.75, 5.5),
            ("Desk Organiser", 32.0, 3.6),
        ],
    },
];

/// About 6,000 order lines over two years. The bytes are the same every time.
pub fn sample_csv() -> String {
    let mut rng = Rng::with_seed(SEED);
    let cities = cities(&mut rng);
    let products: Vec<_> = CATEGORIES
        .iter()
        .flat_map(|category| {
            category.products.iter().map(move |&(name, price, weight)| ((category, name, price), weight))
        })
        .collect();
    let mut csv = HEADER.to_owned();
    let mut order = 10_000;
    for (elapsed, day) in FIRST_DAY.iter_days().take(DAYS).enumerate() {
        let growth = 1.0 + 0.42 * elapsed as f64 / DAYS as f64;
        let demand = 3.5 * growth * SEASON[day.month0() as usize] * WEEK[day.weekday().num_days_from_monday() as usize];
        for _ in 0..(demand * (0.6 + 0.8 * rng.f64())).round() as u32 {
            order += 1;
            let segment = pick(&mut rng, &SEGMENTS);
            let (city, region) = pick(&mut rng, &cities);
            for _ in 0..*pick(&mut rng, &[(1, 42.0), (2, 30.0), (3, 17.0), (4, 8.0), (5, 3.0)]) {
                let (category, product, price) = pick(&mut rng, &products);
                let most = if *price > 200.0 { 2 } else { 5 } + if *segment == "Consumer" { 0 } else { 2 };
                let quantity = rng.u32(1..=most).min(rng.u32(1..=most + 1));
                let discount = pick(&mut rng, &category.discounts);
                let full_price = price * f64::from(quantity);
                let sales = full_price * f64::from(100 - discount) / 100.0;
                let cost = full_price * (1.0 - category.margin) * (0.95 + 0.1 * rng.f64());
                let (category, profit, sales) = (category.name, dollars(sales - cost), dollars(sales));
                csv += &format!(
                    "SO-{order},{day},{segment},{region},{city},{category},{product},{quantity},{discount}%,{sales},{profit}\n"
                );
            }
        }
    }
    csv
}

/// Each with its region, and with a weight that falls away by rank.
fn cities(rng: &mut Rng) -> Vec<((String, &'static str), f64)> {
    let starts: Vec<_> = "al bel bran cal cor dun el fen gal hal is kel lor mar nor or pen quen ros sel tor ul ver wil"
        .split(' ')
        .collect();
    let middles = ["", "", "a", "en", "i", "o"];
    let ends: Vec<_> =
        "bridge brook by dale field ford haven holt mere mont port stead ton vale wick worth".split(' ').collect();
    let mut seen = BTreeSet::new();
    let mut cities = Vec::new();
    while cities.len() < CITIES {
        // Drawn as `u32`, because draws of `usize` differ between platforms.
        let name = [&starts[..], &middles, &ends].map(|parts| parts[rng.u32(..parts.len() as u32) as usize]).concat();
        if seen.insert(name.clone()) {
            let region = REGIONS.get(cities.len()).map_or_else(|| *pick(rng, &REGIONS), |(region, _)| region);
            cities.push(((wording::capitalised(&name), region), 1.0 / (cities.len() as f64 + 4.0)));
        }
    }
    cities
}

fn pick<'a, T>(rng: &mut Rng, weighted: &'a [(T, f64)]) -> &'a T {
    let mut left = rng.f64() * weighted.iter().map(|(_, weight)| weight).sum::<f64>();
    let chosen = weighted.iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    &chosen.unwrap_or(&weighted[0]).0
}

fn dollars(amount: f64) -> String {
    format!("{}${:.2}", if amount <= -0.005 { "-" } else { "" }, amount.abs())
}
