//! What a column's name and profile say about how to use it.

use chalkline_spec::meaning::{Certainty, Hint, Nature};
use chalkline_spec::{Column, DataType, Dataset, DatasetId, NumberFormat, Profile, Related, Role, Value, wording};
use chrono::NaiveDate;

use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::{name_words, stem};

/// The subject of the choice between date columns. As a synonym, it makes a column the one that time means.
pub const TIME: &str = "time";
/// Whole numbers with no more values than this can be categories.
const MOST_LEVELS: u64 = 12;

pub fn stems(name: &str) -> Vec<String> {
    name_words(name).iter().map(|word| stem(word)).collect()
}

pub fn is(name: &str, quality: Trait) -> bool {
    stems(name).iter().any(|stem| quality.has(stem))
}

/// A number that it makes sense to add up or average.
pub fn is_quantity(column: &Column) -> bool {
    column.data_type.is_number() && matches!(column.role, Role::Measure | Role::Dimension)
}

/// Why a column of figures has no summary.
pub fn read_as_text(column: &Column) -> String {
    format!(
        "{} was read as text, because some of its cells are not numbers. Give it the type float in the Data view, which makes those blank",
        column.name
    )
}

/// A number with few enough values to group by.
pub fn is_level(column: &Column) -> bool {
    is_quantity(column) && (column.role == Role::Dimension || column.profile.distinct <= MOST_LEVELS)
}

pub fn is_time(column: &Column) -> bool {
    column.data_type.is_date() || column.role == Role::Time
}

/// Whether the column is headed by a bare year, as in a wide sheet.
pub fn is_headed_by_year(column: &Column) -> bool {
    column.name.trim().parse::<u16>().is_ok_and(|year| (1800..2200).contains(&year))
}

pub fn is_about_people(dataset: &Dataset) -> bool {
    is(&dataset.name, Trait::People) || own(dataset).iter().any(|column| is(&column.name, Trait::Person))
}

/// The column that "time" means: a date before a year, and a date of the event before one such as a due date.
pub fn main_time(dataset: &Dataset) -> Option<&Column> {
    let is_chosen = |column: &&Column| is_time(column) && column.synonyms.iter().any(|word| word == TIME);
    if let Some(chosen) = dataset.columns.iter().find(is_chosen) {
        return Some(chosen);
    }
    // The day on which a customer joined does not date their orders. An order's day does date its lines.
    let dates_the_row = |column: &&Column| {
        look_up(dataset, column).is_none_or(|related| {
            related.path.len() == 1 && !is(&column.name, Trait::SideDate) && !is(&column.name, Trait::Start)
        })
    };
    let times =
        dataset.columns.iter().filter(|column| is_time(column) && column.profile.distinct > 0).filter(dates_the_row);
    let is_year = |column: &Column| {
        is_time(column)
            && !column.data_type.is_date()
            && !is(&column.name, Trait::Start)
            && !is(&column.name, Trait::SideDate)
    };
    let has_years = own(dataset).iter().any(is_year);
    times.min_by_key(|column| {
        let is_sparse = column.profile.nulls > dataset.rows / 2;
        let noun = dataset.meaning.noun().unwrap_or(&dataset.name);
        let is_of_rows =
            [noun, &dataset.name].map(|name| stems(name).last().is_some_and(|noun| stems(&column.name).contains(noun)));
        // Where a thing has a row for each year, the day on which it began does not date those rows.
        let is_start = has_years && is(&column.name, Trait::Start);
        (
            hops(dataset, column),
            column.profile.distinct < 2,
            is_sparse,
            is_start,
            !column.data_type.is_date(),
            is(&column.name, Trait::SideDate),
            is_of_rows.map(|is| !is),
            column.profile.nulls > 0,
        )
    })
}

/// The first and the last day.
pub fn days(column: &Column) -> Option<[NaiveDate; 2]> {
    Some([column.profile.min.as_date()?, column.profile.max.as_date()?])
}

/// How many groups it makes, counting blanks as one.
pub fn groups(column: &Column) -> u64 {
    column.profile.distinct + u64::from(column.profile.nulls > 0)
}

/// What the column names or numbers: "customer", for both "Customer Name" and "customer_id".
pub fn entity(column: &Column) -> Option<String> {
    let name = column.synonyms.last().filter(|_| is_only_suffix(&column.name)).unwrap_or(&column.name);
    let phrase = wording::phrase(name);
    let (thing, last) = phrase.rsplit_once(' ')?;
    let last = stem(last.to_lowercase().trim_end_matches('.'));
    (Trait::Label.has(&last) || Trait::Key.has(&last))
        .then(|| thing.to_owned())
        .filter(|_| column.role != Role::Measure)
}

/// Whether it is the table's own, and every row has a value of its own.
pub fn is_unique(dataset: &Dataset, column: &Column) -> bool {
    column.profile.distinct == dataset.rows && hops(dataset, column) == 0
}

/// Whether nearly every row has a value of its own.
pub fn is_nearly_unique(dataset: &Dataset, column: &Column) -> bool {
    column.profile.distinct as f64 >= dataset.rows as f64 * 0.9
}

/// Whether it is a key of the table's own, whose values rows share.
pub fn is_shared_key(dataset: &Dataset, column: &Column) -> bool {
    let Profile { distinct, nulls, .. } = column.profile;
    let is_own_key =
        column.role == Role::Identifier && hops(dataset, column) == 0 && keyed_table(dataset, column).is_none();
    is_own_key && distinct + nulls < dataset.rows
}

/// At least how many rows have a value. It goes by the profile alone, since a looked-up column's is of its own table.
pub fn filled(column: &Column) -> u64 {
    let common = &column.profile.common;
    common.iter().map(|common| common.count).sum::<u64>() + column.profile.distinct.saturating_sub(common.len() as u64)
}

pub fn is_mostly_blank(column: &Column) -> bool {
    column.profile.nulls >= filled(column)
}

/// The text column that says which thing a row is, if the table leads with one.
pub fn row_label(dataset: &Dataset) -> Option<&Column> {
    let first = own(dataset).iter().find(|column| column.data_type == DataType::Text && !is(&column.name, Trait::Key));
    let leads = |column: &&Column| dataset.columns.iter().take(2).any(|early| early.name == column.name);
    first.filter(leads).filter(|column| column.profile.distinct as f64 >= dataset.rows as f64 * 0.6)
}

/// Whether its values have an order of their own: numbers, or bands such as "18-29".
pub fn is_ordered(column: &Column) -> bool {
    let starts_with_number = |value: &Value| {
        value.to_string().trim_start_matches(['<', '>', ' ', 'Q']).starts_with(|first: char| first.is_ascii_digit())
    };
    match column.data_type {
        DataType::Integer | DataType::Float => column.role != Role::Identifier,
        DataType::Date | DataType::DateTime => true,
        DataType::Boolean => false,
        DataType::Text => column.profile.common.iter().all(|common| starts_with_number(&common.value)),
    }
}

/// Other datasets with much the same columns, such as a workbook's sheet for each region.
pub fn siblings<'a>(datasets: &'a [Dataset], dataset: &Dataset) -> Vec<&'a Dataset> {
    datasets.iter().filter(|other| other.id != dataset.id && are_alike(dataset, other)).collect()
}

pub fn are_alike(one: &Dataset, other: &Dataset) -> bool {
    let (these, those) = (own(one), own(other));
    let shared = these.iter().filter(|column| Column::find(those.iter(), &column.name).is_some()).count();
    shared * 3 >= these.len().min(those.len()) * 2 && shared * 2 > these.len().max(those.len())
}

/// The columns that the dataset stores itself.
pub fn own(dataset: &Dataset) -> &[Column] {
    &dataset.columns[..dataset.columns.iter().take_while(|column| look_up(dataset, column).is_none()).count()]
}

/// Where a column of a flattened dataset comes from, unless it is the dataset's own.
pub fn look_up<'a>(dataset: &'a Dataset, column: &Column) -> Option<&'a Related> {
    dataset.related.iter().find(|related| related.column.name == column.name)
}

/// Whether it is a looked-up key, which only repeats the column that looks it up.
pub fn repeats_key(dataset: &Dataset, column: &Column) -> bool {
    look_up(dataset, column).is_some_and(|related| {
        related.path.last().is_some_and(|hop| hop.also.is_empty() && hop.to_column == related.source)
    })
}

/// Whether the name is only "name", "id" or the like, which says nothing outside its own table.
pub fn is_only_suffix(name: &str) -> bool {
    stems(name)
        .iter()
        .all(|stem| Trait::Label.has(stem) || Trait::Key.has(stem) || matches!(&**stem, "type" | "descript"))
}

/// The table whose rows its values point to.
pub fn keyed_table<'a>(dataset: &'a Dataset, column: &Column) -> Option<&'a DatasetId> {
    let (holder, name) = origin(dataset, column);
    let mut hops = dataset.related.iter().flat_map(|related| &related.path);
    hops.find(|hop| hop.from == *holder && hop.from_column == name).map(|hop| &hop.to)
}

/// How many look-ups away the column is.
pub fn hops(dataset: &Dataset, column: &Column) -> usize {
    look_up(dataset, column).map_or(0, |related| related.path.len())
}

/// The dataset that stores the column, and its name there.
pub fn origin<'a>(dataset: &'a Dataset, column: &'a Column) -> (&'a DatasetId, &'a str) {
    look_up(dataset, column).map_or((&dataset.id, &column.name), |related| (&related.dataset, &related.source))
}

/// The year in a name such as "2023 votes".
pub fn year_in(name: &str) -> Option<i32> {
    name_words(name).iter().find_map(|word| word.parse().ok().filter(|year| (1800..2200).contains(year)))
}

/// The value that means yes, in a column of yes and no.
pub fn yes(column: &Column) -> Option<Value> {
    let Profile { min, max, .. } = &column.profile;
    let is_bit = column.data_type == DataType::Integer
        && column.role == Role::Dimension
        && (min, max) == (&Value::Int(0), &Value::Int(1));
    let stated = column.meaning.outcome.as_ref().filter(|outcome| outcome.is_flag).map(|outcome| outcome.yes.clone());
    stated.or(is_bit.then_some(Value::Int(1)))
}

/// The assumption to state where another column of dates could have been meant.
pub fn which_time(dataset: &Dataset, time: &Column) -> Option<String> {
    let others = dataset.columns.iter().filter(|other| other.data_type.is_date() && other.name != time.name);
    let others = wording::listed(others.take(3).map(|other| &other.name), "or");
    (!others.is_empty()).then(|| format!("Time means {}, not {others}.", time.name))
}

/// Whether some number lies among its values.
pub fn spans(column: &Column, number: f64) -> bool {
    column.profile.min.as_f64().zip(column.profile.max.as_f64()).is_some_and(|(min, max)| (min..=max).contains(&number))
}

pub fn is_money(column: &Column) -> bool {
    matches!(column.format, NumberFormat::Currency(_))
        || matches!(Hint::of(&column.name), Hint::Money | Hint::Price)
        || is(&column.name, Trait::Money)
        || name_words(&column.name).last().is_some_and(|last| matches!(&**last, "usd" | "eur" | "gbp"))
}

fn is_part_of_name(column: &Column) -> bool {
    name_words(&column.name).iter().any(|word| matches!(&**word, "first" | "middle" | "fname" | "firstname"))
}

/// The column that best tells a reader which of the table's things a row is.
pub fn name_of_rows(dataset: &Dataset) -> Option<&Column> {
    let is_unique = |column: &&Column| is_nearly_unique(dataset, column);
    let named = own(dataset).iter().filter(is_unique).find(|column| {
        column.data_type == DataType::Text && is(&column.name, Trait::Label) && !is_part_of_name(column)
    });
    let keyed = || own(dataset).iter().filter(is_unique).find(|column| column.role == Role::Identifier);
    named.or_else(|| row_label(dataset).filter(|label| !is_part_of_name(label))).or_else(keyed)
}

/// The name that says what the numbers are. A column headed "2015" holds whatever its file is named for.
pub fn subject<'a>(dataset: &'a Dataset, column: &'a Column) -> &'a str {
    if is_headed_by_year(column) { &dataset.name } else { &column.name }
}

pub fn is_averaged(column: &Column) -> bool {
    column.meaning.nature().is_some_and(Nature::is_averaged)
}

/// Whether neither its values nor its name say how it adds up.
pub fn is_nature_guessed(column: &Column) -> bool {
    column.meaning.nature.as_ref().is_some_and(|nature| nature.certainty == Certainty::Guessed)
}

/// The text column that spells out a column of codes: one with as many values, and a word of its name.
pub fn spelt_out<'a>(dataset: &'a Dataset, code: &Column) -> Option<&'a Column> {
    let counts = |column: &Column| (column.profile.distinct, column.profile.nulls);
    let is_twin = |other: &&Column| {
        other.data_type == DataType::Text
            && counts(other) == counts(code)
            && !is(&other.name, Trait::Key)
            && stems(&other.name).first() == stems(&code.name).first()
    };
    let is_code = is(&code.name, Trait::Key) && !is_nearly_unique(dataset, code);
    own(dataset).iter().filter(|_| is_code).find(is_twin)
}
