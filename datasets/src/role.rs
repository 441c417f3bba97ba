//! Tells what a column is for, from common naming habits and from its values.

mod name;

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Column, DataType, NumberFormat, Profile, Role, Value};

use self::name::{CALENDAR_PARTS, CODES, LEVELS, Name, PLACES, ROW_COUNTERS, YEAR_EVENTS, YEARS};

const MAX_LEVELS: u64 = 10;
/// Up to so many different values suit a chart's categories.
const MAX_CATEGORIES: u64 = 50;

/// Whether the name alone says that the values are labels, however much they look like numbers or dates.
pub fn is_named_code(name: &str) -> bool {
    let name = Name::of(name);
    name.is_key() || (name.ends_with("code version") && !name.is_quantity()) || name.0 == ["part"] || name.0 == ["lot"]
}

/// Whether the name points at one thing, such as a key, a room or a phone.
pub fn is_named_label(name: &str) -> bool {
    let name = Name::of(name);
    name.is_key()
        || name.is_contact()
        || name.is_reference()
        || (name.ends_with(CODES) || name.ends_with(LEVELS)) && !name.is_quantity()
}

pub fn is_named_quantity(name: &str) -> bool {
    let name = Name::of(name);
    name.is_quantity() || name.is_plural()
}

/// `column` has everything but its role.
pub fn infer(column: &Column, position: usize, rows: u64, are_whole: bool) -> Role {
    let (name, profile) = (Name::of(&column.name), &column.profile);
    let filled = rows - profile.nulls;
    match column.data_type {
        DataType::Date | DataType::DateTime => Role::Time,
        DataType::Boolean => Role::Dimension,
        DataType::Text => of_text(&name, profile, filled),
        DataType::Integer | DataType::Float if column.format != NumberFormat::Plain => Role::Measure,
        DataType::Integer => of_whole_numbers(&name, column, position, profile, filled),
        DataType::Float if are_whole => of_whole_numbers(&name, column, position, profile, filled),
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
    let is_varied = profile.distinct > MAX_CATEGORIES;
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
            && !name.is_plural()
            && filled >= 5
            && within(1900.0, 2040.0)
            && name.0.iter().all(|word| word.parse::<u32>().is_err()));
    // "custid" and "empno" have no break before their last word.
    let is_run_together = name.0.last().is_some_and(|word| {
        (["id", "no", "nummer", "code", "key"].iter().any(|end| word.ends_with(end))
            || (word.len() > 4 && word.ends_with("nr")))
            && ![
                "paid", "bid", "aid", "valid", "grid", "void", "quid", "acid", "fluid", "solid", "brid", "covid",
                "ino", "turkey", "onkey", "ockey", "whiskey", "turnkey",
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
    let is_unnamed = !is_quantity && Hint::of(&column.name) == Hint::Unknown;
    let has_fixed_length =
        is_unnamed && !name.is_plural() && filled >= 20 && min >= 1e8 && min.log10().floor() == max.log10().floor();
    let is_calendar_part =
        name.ends_with(CALENDAR_PARTS) && !is_quantity && (within(0.0, 53.0) || within(190_001.0, 210_012.0));
    let recurs = profile.distinct * 2 <= filled;
    let has_one_length = min >= 1.0 && min.log10().floor() == max.log10().floor();
    let is_dense = max - min < profile.distinct as f64 * 2.0;
    let is_reference = name.is_reference() && min >= 0.0 && (recurs || is_dense || (has_one_length && min >= 1000.0));
    // Keys are handed out in turn from a high start, which no quantity does.
    let is_handed_out = !is_quantity && profile.distinct >= 10 && min >= 1e4 && max / min < 1.2 && is_dense;

    if name.is_key() || name.is_contact() || is_run_together {
        Role::Identifier
    } else if is_year && (is_named_year || !name.is_reference()) {
        Role::Time
    } else if is_calendar_part || (is_reference && recurs && profile.distinct <= MAX_CATEGORIES) {
        Role::Dimension
    } else if is_named_code
        || is_reference
        || is_handed_out
        || is_row_index
        || (has_fixed_length && is_unique && max / min < 1.5)
    {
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
    // Doors and stars start at one. What may not happen at all is counted.
    let is_tally = name.is_plural() && profile.min == Value::Int(0) && !is_flag;
    if name.is_quantity() || is_tally {
        name.ends_with(LEVELS) && recurs
    } else {
        name.ends_with(LEVELS) || (column.data_type == DataType::Integer && (is_flag || recurs))
    }
}
