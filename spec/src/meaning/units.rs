//! Units and currencies that a column's cells may name.

/// What it measures, how many of that quantity's base unit it makes, and its spellings. The first is its symbol.
const UNITS: [(&str, f64, &str); 28] = [
    ("mass", 1e-6, "mg milligram"),
    ("mass", 1e-3, "g gram gramme gr"),
    ("mass", 1.0, "kg kilogram kilo"),
    ("mass", 1e3, "t tonne"),
    ("mass", 0.453_592_37, "lb pound"),
    ("mass", 0.028_349_523_125, "oz ounce"),
    ("volume", 1e-3, "ml millilitre milliliter"),
    ("volume", 1e-2, "cl centilitre"),
    ("volume", 1.0, "l litre liter ltr"),
    ("volume", 1e2, "hl hectolitre"),
    ("volume", 1e3, "m3 m³"),
    ("length", 1e-3, "mm millimetre millimeter"),
    ("length", 1e-2, "cm centimetre centimeter"),
    ("length", 1.0, "m metre meter"),
    ("length", 1e3, "km kilometre kilometer"),
    ("length", 0.3048, "ft foot feet"),
    ("length", 1_609.344, "mi mile"),
    ("time", 1.0, "s sec second"),
    ("time", 60.0, "min minute"),
    ("time", 3_600.0, "h hr hour"),
    ("energy", 1e-3, "Wh"),
    ("energy", 1.0, "kWh"),
    ("energy", 1e3, "MWh"),
    ("energy", 1e6, "GWh"),
    ("data", 1e3, "KB kilobyte"),
    ("data", 1e6, "MB megabyte"),
    ("data", 1e9, "GB gigabyte"),
    ("data", 1e12, "TB terabyte"),
];
/// Units whose size is not fixed.
const LOOSE: &str = "% pc pcs piece each ea unit box case pack pallet bag bottle carton dozen roll day week ton gallon \
    gal percent number person index m2 m²";
const CURRENCIES: &str = "usd eur gbp jpy chf cad aud nzd cny rmb hkd sgd inr krw sek nok dkk isk pln czk huf ron bgn \
    try rub uah brl mxn ars clp cop pen zar ngn kes egp mad ghs aed sar qar ils thb idr myr php vnd twd pkr bdt lkr \
    $ € £ ¥ ₹ ₩ us$ euro dollar yen";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub symbol: &'static str,
    measures: &'static str,
    size: f64,
}

fn is_among(text: &str, list: &str) -> bool {
    let text = text.trim().trim_end_matches('.').to_lowercase();
    let is_plural_of = |word: &str| word.len() > 1 && text.strip_suffix('s') == Some(word);
    list.split_whitespace().map(str::to_lowercase).any(|word| word == text || is_plural_of(&word))
}

impl Unit {
    pub fn named(text: &str) -> Option<Self> {
        let (measures, size, spellings) = UNITS.into_iter().find(|(.., spellings)| is_among(text, spellings))?;
        Some(Self { symbol: spellings.split(' ').next()?, measures, size })
    }

    /// How many of `other` it makes, if they measure the same thing.
    pub fn in_terms_of(self, other: Self) -> Option<f64> {
        (self.measures == other.measures).then(|| self.size / other.size)
    }
}

pub fn is_unit(text: &str) -> bool {
    Unit::named(text).is_some() || is_among(text, LOOSE)
}

pub fn is_currency(text: &str) -> bool {
    is_among(text, CURRENCIES)
}
