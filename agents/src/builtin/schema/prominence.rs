//! Which of a table's numbers and categories matter most.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Aggregate, Column, DataType, Dataset, Measure, NumberFormat, Role};

use super::{columns, formulas, measures, names};
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{name_words, stem};

const MOST_GROUPS: u64 = 300;
/// In a table this short, each row may be a category of its own.
const FEW_ROWS: u64 = 20;

/// What a search asks of one table again and again, worked out once.
pub struct Highlights<'a> {
    pub amounts: Vec<&'a Column>,
    pub main_amount: Option<&'a Column>,
    pub categories: Vec<&'a Column>,
    /// Those whose values look like the names of people.
    pub people: Vec<&'a Column>,
    pub time: Option<&'a Column>,
    /// How many things each row stands for.
    pub units: Option<&'a Column>,
    /// Whether revenue is price times quantity, and whether any discount can be taken off that.
    pub has_gross_revenue: bool,
    pub has_net_revenue: bool,
}

impl<'a> Highlights<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        let is_units = |column: &&Column| {
            columns::is_quantity(column)
                && column.adds_up()
                && !columns::is_money(column)
                && columns::is(&column.name, Trait::Units)
                && !columns::is(&column.name, Trait::Unwelcome)
        };
        Self {
            units: columns::own(dataset).iter().find(is_units),
            amounts: ranked(dataset),
            main_amount: main_amount(dataset),
            categories: categories(dataset),
            people: dataset.columns.iter().filter(|column| holds_people(column)).collect(),
            time: columns::main_time(dataset),
            has_gross_revenue: formulas::revenue(dataset, false).is_some(),
            has_net_revenue: formulas::revenue(dataset, true).is_some(),
        }
    }
}

/// The thing that is observed again at every date, such as a station or a country.
pub fn observed(dataset: &Dataset) -> Option<&Column> {
    let time = columns::main_time(dataset)?;
    columns::own(dataset).iter().find(|column| {
        let even = time.profile.distinct as f64;
        let is_even = column.profile.common.iter().all(|common| (common.count as f64 - even).abs() <= even * 0.05);
        column.data_type == DataType::Text && column.profile.distinct > 1 && is_even
    })
}

/// How a dashboard shows the column. Readings taken in several places do not add up to anything.
pub fn measure(dataset: &Dataset, column: &Column) -> Measure {
    if is_reading(dataset, column) {
        measures::aggregate(dataset, Aggregate::Mean, column)
    } else {
        measures::usual(dataset, column)
    }
}

fn is_reading(dataset: &Dataset, column: &Column) -> bool {
    let is_guess = columns::is_nature_guessed(column);
    let is_bare = column.hint(&dataset.name) == Hint::Unknown && column.meaning.units().is_none();
    column.data_type == DataType::Float
        && (is_guess && is_bare || columns::is(&column.name, Trait::Depth))
        && observed(dataset).is_some()
}

pub fn is_money(dataset: &Dataset, column: &Column) -> bool {
    columns::is(columns::subject(dataset, column), Trait::Money) || is_money_by_sign(column)
}

/// The columns worth measuring, the most important first: money, then counts, then well-known averages.
pub fn ranked(dataset: &Dataset) -> Vec<&Column> {
    let is_candidate = |column: &&Column| {
        let is_measure =
            column.role == Role::Measure || (columns::is_quantity(column) && columns::is(&column.name, Trait::Graded));
        let varies = column.profile.distinct > 1 || (dataset.rows < 3 && column.profile.distinct > 0);
        is_measure
            && column.data_type.is_number()
            && varies
            && columns::yes(column).is_none()
            && column.meaning.place.is_none()
    };
    let mut found: Vec<&Column> = columns::own(dataset).iter().filter(is_candidate).collect();
    found.sort_by_cached_key(|column| {
        let stems = columns::stems(columns::subject(dataset, column));
        let place = |list: Trait| stems.iter().filter_map(|stem| list.position(stem)).min();
        let adds_up = !columns::is_averaged(column) && !is_reading(dataset, column);
        let is_guess = columns::is_nature_guessed(column);
        // A total that lacks a tenth of its rows misleads more than an average does.
        let is_sparse = column.profile.nulls > dataset.rows / if adds_up { 10 } else { 2 };
        let tier = match (adds_up, place(Trait::Money), place(Trait::Notable)) {
            (true, Some(place), _) => (0, place),
            (true, None, _) if is_guess && column.hint(&dataset.name) == Hint::Unknown => (3, 99),
            (true, None, _) => (usize::from(!is_money(dataset, column)), 99),
            (false, _, Some(place)) => {
                // A name's last word says what it holds: a salary rise is no salary.
                let is_qualifier = stems.last().is_some_and(|last| !Trait::Notable.has(last));
                (if column.role == Role::Measure { 2 } else { 3 }, place + 50 * usize::from(is_qualifier))
            }
            (false, _, None) => (4, 0),
        };
        let year = columns::year_in(&column.name);
        // A population is the ground that other counts stand on, and seldom the subject.
        let is_ground = column.hint(&dataset.name) == Hint::Level;
        (is_sparse, tier, is_ground, year.map(|year| -year))
    });
    found
}

fn is_money_by_sign(column: &Column) -> bool {
    matches!(column.format, NumberFormat::Currency(_))
}

/// Whether it holds whole numbers on a short scale that its name gives: "Value for money (1-5)".
pub fn is_mark(column: &Column) -> bool {
    let is_short = column.profile.max.as_f64() <= Some(10.0) && column.profile.min.as_f64() >= Some(0.0);
    let says_its_scale = column.name.contains(&format!("{}-{}", column.profile.min, column.profile.max));
    column.data_type == DataType::Integer && is_short && says_its_scale
}

/// The table's own sum of money that comes to the most.
pub fn main_amount(dataset: &Dataset) -> Option<&Column> {
    let is_amount = |column: &&Column| {
        columns::is_quantity(column)
            && column.role == Role::Measure
            && !is_mark(column)
            && !columns::stems(&column.name)
                .last()
                .is_some_and(|last| Trait::Duration.has(last) && !is_money_by_sign(column))
            && (columns::is_money(column)
                || columns::is(&column.name, Trait::Worth)
                    && !columns::stems(&column.name).iter().any(|stem| matches!(&**stem, "size" | "volum"))
                || columns::stems(&column.name)
                    .last()
                    .is_some_and(|last| matches!(&**last, "total" | "tot" | "amnt" | "net")))
    };
    let is_stated = |it: &Column| is_money_by_sign(it) && it.adds_up();
    let has_currencies = columns::own(dataset).iter().any(|it| is_stated(it) && it.profile.nulls == 0);
    let size = |column: &&Column| {
        (
            column.adds_up() || column.meaning.nature().is_some_and(|nature| nature.time().is_some()),
            !columns::is(&names::in_words(&column.name), Trait::Yardstick),
            // Beside stated money, whole numbers with no sign are points or the like.
            !has_currencies || is_stated(column) || column.data_type == DataType::Float,
            column.profile.sum.unwrap_or_default().abs(),
        )
    };
    columns::own(dataset)
        .iter()
        .filter(is_amount)
        .max_by(|a, b| size(a).partial_cmp(&size(b)).unwrap_or(std::cmp::Ordering::Equal))
}

/// The columns worth grouping or filtering by, the likeliest first.
pub fn categories(dataset: &Dataset) -> Vec<&Column> {
    let is_category = |column: &&Column| {
        let (profile, is_tiny) = (&column.profile, dataset.rows <= FEW_ROWS);
        let repeats = profile.distinct * 2 <= dataset.rows || (is_tiny && !column.data_type.is_number());
        let is_label = column.role == Role::Dimension
            || (is_tiny && column.data_type == DataType::Text && !columns::is(&column.name, Trait::Key));
        let is_wordy = profile.common.iter().any(|common| common.value.to_string().len() > 120);
        is_label
            && (profile.distinct > 1 || dataset.rows == 1)
            && profile.distinct <= MOST_GROUPS
            && repeats
            && profile.nulls * 2 < dataset.rows
            // Another table's numbers are mostly codes, which tell a reader nothing.
            && (columns::hops(dataset, column) == 0 || !columns::is_mostly_blank(column) && !column.data_type.is_number())
            && !is_wordy
            && column.meaning.list().is_none()
    };
    let mut found: Vec<&Column> = dataset.columns.iter().filter(is_category).collect();
    found.sort_by_cached_key(|column| (-1e6 * appeal(dataset, column)).round() as i64);
    found
}

/// What the name and the number of values promise, before any query.
pub fn appeal(dataset: &Dataset, column: &Column) -> f64 {
    let size = match column.profile.distinct {
        3..=11 => 0.5,
        0..=2 => 0.3,
        12..=30 => 0.15,
        _ => 0.0,
    };
    let familiar = columns::stems(&column.name).iter().filter_map(|stem| Trait::Familiar.position(stem)).min();
    let familiar = familiar.map_or(0.0, |place| 0.5 - place as f64 * 0.01);
    let is_cryptic = column.data_type.is_number() && columns::yes(column).is_none();
    size + familiar
        - 0.1 * columns::hops(dataset, column) as f64
        - 0.15 * f64::from(is_cryptic)
        - 0.6
            * f64::from(
                column.name.len() > 60
                    || columns::is(&column.name, Trait::Key)
                    || columns::is(&column.name, Trait::Prose),
            )
        - 0.3 * f64::from(column.profile.nulls * 5 > columns::filled(column))
}

/// Whether most values are two or three words that are no terms of business.
fn holds_people(column: &Column) -> bool {
    let names: Vec<Vec<String>> =
        column.profile.common.iter().take(12).map(|common| name_words(&common.value.to_string())).collect();
    let is_name = |words: &&Vec<String>| {
        let is_term = |word: &String| word.len() > 1 && vocabulary::is_term(&stem(word));
        (2..=3).contains(&words.len())
            && words.iter().all(|word| word.chars().all(char::is_alphabetic))
            && !words.iter().any(is_term)
    };
    column.data_type == DataType::Text
        && names.len() >= 4
        && 3 * names.iter().filter(is_name).count() >= 2 * names.len()
}
