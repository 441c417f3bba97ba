//! What a name suggests about a quantity. This is the only place that reads names for that, and values outrank it.

use crate::wording::{name_parts, singular};

const CUMULATIVE: &str = "cumulative cumul cum cumsum ytd mtd qtd accumulated odometer kumuliert acumulado";
const CUMULATIVE_PHRASES: [&str; 4] = ["to date", "running total", "running sum", "so far"];
/// These make a rate wherever they stand.
const AVERAGES: &str = "average avg mean median percent pct percentage perc ratio probability";
const RATES: &str = "rate index score rating satisfaction age temperature temp celsius fahrenheit humidity pressure \
    level rank ranking speed turnout utilisation utilization occupancy efficiency accuracy density ph gpa bmi mpg nps \
    csat ctr cpc cpm cpa roi roas latitude longitude lat lon lng wind adr expectancy coefficient percentile";
const PRICES: &str = "price msrp rrp tariff preis prix precio";
const LEVELS: &str = "population pop stock inventory balance headcount subscriber employee staff capacity asset \
    liability arr mrr backlog outstanding hand fte follower member membership enrolment enrollment resident debt \
    limit equity aum saldo bestand";
const PROPERTIES: &str = "salary wage pay compensation income margin share discount growth change min max minimum \
    maximum time duration tenure experience mass height width length depth size elevation altitude grade star quality yield";
const MONEY: &str = "sale revenue turnover gmv amount amt profit spend spent expenditure outlay expense cost budget \
    payment donation fee tax freight postage charge paid earning refund commission funding subtotal tip fare gross bill \
    billed premium debit credit deposit withdrawal taking umsatz betrag ventas importe montant";
const COUNTS: &str = "quantity qty unit count total vote visit visitor view pageview click impression session download \
    order signup conversion lead call ticket case death birth passenger trip ride booking goal sold volume transaction \
    incident injury attendance emission kwh consumption production rainfall precipitation hour mile km tonne ton output \
    usage export import";
/// Income from these is a business's, and no person's.
const SOURCES: &str = "rental rent interest fee dividend operating trading investment grant other";
/// These turn a level into what flows in or out of it.
const MOVEMENTS: &str = "new added lost in out sold received issued hired joined left gained churned movement purchase";
const STATES: &str =
    "employed unemployed enrolled registered subscribed occupied invested installed stored owned vaccinated";
/// After the word that says what it is.
const QUALIFIERS: &str =
    "c f deg degree usd eur gbp value actual target year last this prior previous current high low min max";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Cumulative,
    Rate,
    Price,
    Level,
    Property,
    Money,
    Count,
    /// An unknown word in the plural, which usually counts something.
    Plural,
    Unknown,
}

fn is_listed(word: &str, list: &str) -> bool {
    // The search rules out most words, and is much the quicker.
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

impl Hint {
    pub fn of(name: &str) -> Self {
        let typed: Vec<String> = name_parts(name).iter().map(|word| word.to_lowercase()).collect();
        let words: Vec<String> = typed.iter().map(|word| singular(word)).collect();
        let has = |list: &str| words.iter().any(|word| is_listed(word, list));
        let opens = |list: &str| words.len() > 1 && is_listed(&words[0], list);
        let is_telling = |word: &&String| !is_listed(word, QUALIFIERS) && word.parse::<u32>().is_err();
        // In "rate of return" and "speed (km/h)", what it is comes first.
        let main = name_parts(name.split(['(', '[']).next().unwrap_or(name)).len();
        let main =
            typed[..main].iter().skip(1).position(|word| is_listed(word, "of in at for")).map_or(main, |at| at + 1);
        let head = words[..main].iter().rfind(is_telling).map_or("", String::as_str);
        let is_tally = opens("number num no n nb count") || is_listed(head, "count total");
        let is_level =
            has(LEVELS) && !has(MOVEMENTS) && !is_listed(head, MONEY) || typed.join(" ").ends_with("in stock");
        // "Meals served" happened in its period.
        let is_done = typed.len() > 1 && head.len() > 4 && head.ends_with("ed") && !is_listed(head, STATES);
        let is_in_years = typed.iter().any(|word| word == "years") && !has(MONEY);
        let is_takings = opens("total net gross") || head == "income" && opens(SOURCES);
        let is_for_one = opens("unit") && has(MONEY) || has("per each") && has(MONEY) || opens("hourly nightly");
        if has(CUMULATIVE) || CUMULATIVE_PHRASES.iter().any(|phrase| typed.join(" ").contains(phrase)) {
            Self::Cumulative
        } else if has(AVERAGES) || name.contains('%') || has("capita") {
            Self::Rate
        } else if is_for_one || (has(PRICES) && !has("total extended line")) {
            Self::Price
        } else if has("per") || (is_listed(head, RATES) && !is_tally && !(head == "level" && is_level)) {
            Self::Rate
        } else if is_listed(head, PROPERTIES) && !is_tally && !is_takings || opens("min max") || is_in_years {
            Self::Property
        } else if is_level {
            Self::Level
        } else if has(MONEY)
            || has(PRICES)
            || words.len() > 1 && has("value") && has("line order deal close net stock")
            || has("salary wage pay income margin discount")
        {
            Self::Money
        } else if has(COUNTS) || is_tally || is_done || super::units::Unit::named(name).is_some() && name.len() > 1 {
            Self::Count
        } else if typed.iter().zip(&words).any(|(typed, word)| typed != word && word.len() > 2) {
            Self::Plural
        } else {
            Self::Unknown
        }
    }

    /// Whether it names something that happens in a period.
    pub fn is_flow(self) -> bool {
        matches!(self, Self::Money | Self::Count)
    }

    pub fn is_averaged(self) -> bool {
        matches!(self, Self::Rate | Self::Price | Self::Property)
    }

    pub fn is_silent(self) -> bool {
        matches!(self, Self::Plural | Self::Unknown)
    }
}
