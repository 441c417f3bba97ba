//! Tells what a column is for, from common naming habits and from its values.

use chalkline_spec::{DataType, NumberFormat, Profile, Role, Value, wording};
use polars::prelude::Column;

use crate::values;

/// Last words that make a key of any column.
const KEYS: &str = "id ids uuid guid key sku isbn ean upc gtin ssn iban vin barcode pk";
/// Last words that make a key of whole numbers, and of text that seldom repeats.
const CODES: &str = "code cd no nr num number ref reference serial fips";
const CONTACTS: &str = "zip zipcode postcode postalcode postal plz phone telephone tel mobile fax email";
const ROW_COUNTERS: &str = "index idx row rownum rowid unnamed line seq sequence";
const YEARS: &str = "year yr fy yyyy jahr año ano année annee anno jaar vintage";
const YEAR_EVENTS: &str = "years founded built opened established born released season since date period";
const CALENDAR_PARTS: &str = "month quarter qtr week weekday day hour dow";
const PLACES: &str = "lat latitude lon lng longitude";
const LEVELS: &str =
    "level rating grade class tier rank ranking stars type status category group flag stage floor priority";
const QUANTITIES: &str = "quantity qty amount amt count cnt total sum units sales sold revenue price cost costs profit \
    spend income salary pay fee fees budget value volume weight orders items visits clicks views hours minutes seconds \
    days weeks months years times duration age points goals wins losses votes seats stock population distance size";

const MAX_LEVELS: u64 = 10;

struct Name(Vec<String>);

impl Name {
    fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_listed(word, list))
    }

    /// Numbers that tell repeated headers apart are passed over.
    fn ends_with(&self, list: &str) -> bool {
        self.0.iter().rfind(|word| word.parse::<u32>().is_err()).is_some_and(|word| is_listed(word, list))
    }

    fn starts_with(&self, list: &str) -> bool {
        self.0.first().is_some_and(|word| is_listed(word, list))
    }

    /// "Number of rooms", "num_staff" and "calls per day" count something.
    fn is_quantity(&self) -> bool {
        self.has(QUANTITIES) || self.has("per") || (self.0.len() > 1 && self.starts_with("number num no n nb"))
    }

    fn is_key(&self) -> bool {
        self.ends_with(KEYS) || self.starts_with("id")
    }

    fn is_contact(&self) -> bool {
        self.ends_with(CONTACTS) || (self.has(CONTACTS) && self.ends_with(CODES))
    }
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

pub fn infer(column: &Column, position: usize, format: &NumberFormat, profile: &Profile) -> Role {
    let name = Name(wording::name_parts(column.name()).iter().map(|word| word.to_lowercase()).collect());
    let filled = column.len() as u64 - profile.nulls;
    match values::data_type(column) {
        DataType::Date | DataType::DateTime => Role::Time,
        DataType::Boolean => Role::Dimension,
        DataType::Text => of_text(&name, profile, filled),
        DataType::Integer | DataType::Float if *format != NumberFormat::Plain => Role::Measure,
        DataType::Integer => of_whole_numbers(&name, column, position, profile, filled),
        DataType::Float if column.f64().is_ok_and(|all| all.iter().flatten().all(|number| number.fract() == 0.0)) => {
            of_whole_numbers(&name, column, position, profile, filled)
        }
        DataType::Float if name.is_key() => Role::Identifier,
        DataType::Float if name.ends_with(PLACES) => Role::Dimension,
        DataType::Float => Role::Measure,
    }
}

fn of_text(name: &Name, profile: &Profile, filled: u64) -> Role {
    let is_code = |value: &Value| {
        matches!(value, Value::Text(text) if text.contains(|c: char| c.is_ascii_digit())
            && !text.contains([' ', ':'])
            && text.chars().filter(|c| c.is_lowercase()).count() * 2 <= text.len())
    };
    let is_nearly_unique = profile.distinct * 10 >= filled * 9;
    let is_varied = profile.distinct > 50;
    let holds_keys = (is_varied || (is_nearly_unique && filled >= 20))
        && !name.has("name title model month quarter week period season")
        && profile.common.iter().all(|common| is_code(&common.value));
    let is_named_key = name.is_key() || name.is_contact() || (name.ends_with(CODES) && (is_varied || is_nearly_unique));
    if is_named_key || holds_keys { Role::Identifier } else { Role::Dimension }
}

fn of_whole_numbers(name: &Name, column: &Column, position: usize, profile: &Profile, filled: u64) -> Role {
    let (Some(min), Some(max)) = (profile.min.as_f64(), profile.max.as_f64()) else { return Role::Measure };
    let within = |low: f64, high: f64| min >= low && max <= high;
    let is_unique = profile.distinct == filled;
    let is_quantity = name.is_quantity();

    let is_named_year = name.has(YEARS) || (name.0.len() == 1 && name.0.iter().any(|word| word.ends_with("year")));
    let is_short_year = name.ends_with(YEARS) && !is_quantity && name.0.len() <= 2 && !name.has("last this next prior");
    let is_year = (is_named_year && within(1000.0, 2200.0) && (!is_quantity || within(1900.0, 2100.0)))
        || (is_short_year && within(0.0, 99.0))
        || (name.has(YEAR_EVENTS) && within(1500.0, 2100.0))
        || (!is_quantity
            && filled >= 5
            && within(1900.0, 2040.0)
            && name.0.iter().all(|word| word.parse::<u32>().is_err()));
    // "custid" and "empno" have no break before their last word.
    let is_run_together = name.0.last().is_some_and(|word| {
        ["id", "no"].iter().any(|end| word.ends_with(end))
            && ![
                "paid", "bid", "aid", "valid", "grid", "void", "quid", "acid", "fluid", "solid", "brid", "covid", "ino",
            ]
            .iter()
            .any(|end| word.ends_with(end))
    });
    let is_named_code = name.ends_with(CODES) && (!is_quantity || name.ends_with("code")) && name.0 != ["number"];
    let is_counter = is_unique && max - min + 1.0 == filled as f64 && filled > 2;
    let is_row_index = is_unique
        && ((position == 0 && (name.0.is_empty() || name.starts_with("column unnamed")))
            || (is_counter && name.has(ROW_COUNTERS))
            || (is_counter && !is_quantity && (filled >= 30 || (position == 0 && min <= 1.0))));
    let has_fixed_length = !is_quantity && filled >= 20 && min >= 1e8 && min.log10().floor() == max.log10().floor();

    if name.is_key() || name.is_contact() || is_run_together {
        Role::Identifier
    } else if is_year {
        Role::Time
    } else if name.ends_with(CALENDAR_PARTS) && !is_quantity && (within(0.0, 53.0) || within(190_001.0, 210_012.0)) {
        Role::Dimension
    } else if is_named_code || is_row_index || (has_fixed_length && is_unique && max / min < 1.5) {
        Role::Identifier
    } else if is_level(name, column, profile, filled) && within(-5.0, 20.0) {
        Role::Dimension
    } else {
        Role::Measure
    }
}

/// A scale has few values, and they recur.
fn is_level(name: &Name, column: &Column, profile: &Profile, filled: u64) -> bool {
    let is_flag = profile.min == Value::Int(0) && profile.max == Value::Int(1);
    let recurs = profile.distinct <= MAX_LEVELS && filled >= profile.distinct * 3 && filled >= 12;
    if name.is_quantity() {
        name.ends_with(LEVELS) && recurs
    } else {
        name.ends_with(LEVELS) || (column.dtype().is_integer() && (is_flag || recurs))
    }
}
