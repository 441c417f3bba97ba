use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::TimeUnit;

/// How a number is written. It never changes the number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NumberFormat {
    #[default]
    Plain,
    /// A fraction, shown as a percentage.
    Percent,
    /// Money, with the symbol that the file gave. A currency is never guessed.
    Currency(String),
    /// Written after the number, such as "kg".
    Unit(String),
    /// A length of time, counted in this unit.
    Duration(TimeUnit),
}

const MAGNITUDES: [(f64, &str); 5] = [(1.0, ""), (1e3, "K"), (1e6, "M"), (1e9, "B"), (1e12, "T")];

impl NumberFormat {
    /// For how many times one figure goes into another, where 1 breaks even.
    pub fn multiple() -> Self {
        Self::Unit("×".to_owned())
    }

    /// Whether it writes one figure in terms of another.
    pub fn is_rate(&self) -> bool {
        [Self::Percent, Self::multiple()].contains(self)
    }

    /// For figures, tooltips and tables: "243,960.06", "979", "14.7%".
    pub fn full(&self, number: f64) -> String {
        let size = number.abs();
        let digits = match self {
            Self::Duration(unit) => return Self::Plain.dress(number, &unit.write(size)),
            Self::Percent if size > 0.0 && size < 0.01 => significant(size * 100.0, 2),
            Self::Percent => grouped(size * 100.0, 1),
            Self::Plain | Self::Currency(_) | Self::Unit(_) if size.fract() == 0.0 => grouped(size, 0),
            Self::Plain | Self::Currency(_) | Self::Unit(_) if size < 0.1 => significant(size, 3),
            Self::Plain | Self::Currency(_) | Self::Unit(_) => grouped(size, 2),
        };
        self.dress(number, &digits)
    }

    /// For a number that a person typed, which rounding would misquote: "10,000", "0.125", "12.25%".
    pub fn exact(&self, number: f64) -> String {
        let size = number.abs() * if *self == Self::Percent { 100.0 } else { 1.0 };
        let decimals = significant(size, 12).split_once('.').map_or(0, |(_, fraction)| fraction.len());
        self.dress(number, &if size > 0.0 && size < 1e-6 { significant(size, 12) } else { grouped(size, decimals) })
    }

    /// For axes and bar ends, to three significant digits: "244K", "1.59M", "14.7%".
    pub fn compact(&self, number: f64) -> String {
        if *self == Self::Percent {
            return self.full(number);
        }
        // Rounding comes first, so that 999,600 is "1M" and not "1,000K".
        let size: f64 = format!("{:.2e}", nudged(number.abs())).parse().unwrap_or_default();
        let (unit, suffix) = MAGNITUDES.into_iter().rfind(|(unit, _)| size >= *unit).unwrap_or(MAGNITUDES[0]);
        let digits = if size >= 1e15 { format!("{size:e}") } else { significant(size / unit, 3) + suffix };
        self.dress(number, &digits)
    }

    /// As a report quotes it: "2.30M", "286K", "5,009", "459", "14.7%". A count keeps its digits up to a million.
    pub fn rounded(&self, number: f64, is_count: bool) -> String {
        let size = number.abs();
        match self {
            Self::Percent | Self::Duration(_) => self.full(number),
            _ if (if is_count { 1e6 } else { 1e4 }..1e15).contains(&size) => {
                let size: f64 = format!("{:.2e}", nudged(size)).parse().unwrap_or_default();
                let (unit, suffix) = MAGNITUDES.into_iter().rfind(|(unit, _)| size >= *unit).unwrap_or(MAGNITUDES[0]);
                let decimals = 2_usize.saturating_sub((size / unit).log10().floor() as usize);
                self.dress(number, &(grouped(size / unit, decimals) + suffix))
            }
            _ if size >= 100.0 => self.full(number.round()),
            Self::Unit(_) if size >= 10.0 && size.fract() != 0.0 => self.dress(number, &grouped(size, 1)),
            _ => self.full(number),
        }
    }

    fn dress(&self, number: f64, digits: &str) -> String {
        let sign = if number < 0.0 { "−" } else { "" };
        match self {
            Self::Plain => format!("{sign}{digits}"),
            Self::Percent => format!("{sign}{digits}%"),
            Self::Unit(unit) => format!("{sign}{digits} {unit}"),
            Self::Duration(unit) => format!("{sign}{digits} {}", unit.symbol()),
            Self::Currency(code) if code.ends_with(char::is_alphabetic) => format!("{sign}{code} {digits}"),
            Self::Currency(symbol) => format!("{sign}{symbol}{digits}"),
        }
    }
}

/// So that halves round up, as in a spreadsheet; `format!` alone rounds them to even.
fn nudged(size: f64) -> f64 {
    Some(size * (1.0 + 2.0 * f64::EPSILON)).filter(|larger| larger.is_finite()).unwrap_or(size)
}

fn significant(size: f64, digits: usize) -> String {
    let rounded: f64 = format!("{:.*e}", digits - 1, nudged(size)).parse().unwrap_or_default();
    if rounded > 0.0 && rounded < 1e-6 { format!("{rounded:e}") } else { rounded.to_string() }
}

fn grouped(size: f64, decimals: usize) -> String {
    let scale = 10_f64.powi(decimals as i32);
    let rounded = if size < 1e12 { nudged(size * scale).round() / scale } else { size };
    let text = format!("{rounded:.decimals$}");
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let mut written = String::new();
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index).is_multiple_of(3) {
            written.push(',');
        }
        written.push(digit);
    }
    written + fraction
}
