//! Sees which tables need reshaping before they can be charted.

use chalkline_spec::meaning::{Hint, places};
use chalkline_spec::wording::capitalised;
use chalkline_spec::{Catalog, Column, DataType, Dataset, DatasetId, Derived, Model, NumberFormat, Reshape};
use chrono::Month;

use super::columns;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{name_words, stem};

/// Fewer columns than this are as easily named one by one.
const FEWEST_PERIODS: usize = 3;

/// Reshapings that the data seems to need. A table that a reshaping already reads gets none.
pub fn suggested_reshapings(catalog: &Catalog, model: &Model) -> Vec<Derived> {
    let is_free = |dataset: &&Dataset| {
        model.derived().all(|derived| derived.id != dataset.id && !derived.inputs().contains(&&dataset.id))
    };
    let mut waiting: Vec<&Dataset> = catalog.datasets.iter().filter(is_free).collect();
    let mut reshapings: Vec<Derived> = Vec::new();
    while !waiting.is_empty() {
        let first = waiting.remove(0);
        let others: Vec<&Dataset> = waiting.extract_if(.., |other| stacks_with(first, other)).collect();
        let stack = (!others.is_empty()).then(|| stack(first, &others));
        let (name, steps): (String, Vec<Reshape>) = match (stack, unpivot(first).or_else(|| make_date(first))) {
            (Some(stack), timed) => (stack_name(first, &others), [stack].into_iter().chain(timed).collect()),
            (None, Some(timed)) => (format!("{} over time", first.name), vec![timed]),
            (None, None) => continue,
        };
        let is_taken =
            |name: &str| catalog.dataset_named(name).is_some() || reshapings.iter().any(|other| other.name == name);
        let (id, name) = (DatasetId(format!("{}-reshaped", first.id)), unused(&name, is_taken));
        if catalog.dataset(&id).is_none() {
            reshapings.push(Derived { id, name, input: first.id.clone(), steps });
        }
    }
    reshapings
}

/// Whether a reshaping is one of those that are suggested here, which give the same facts in a better shape.
pub fn only_reshapes(derived: &Derived) -> bool {
    let reshapes =
        |step: &Reshape| matches!(step, Reshape::Stack { .. } | Reshape::Unpivot { .. } | Reshape::MakeDate { .. });
    derived.steps.iter().all(reshapes)
}

fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|count| format!("{name} {count}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

pub fn unused_column(dataset: &Dataset, name: &str) -> String {
    unused(name, |name| dataset.column(name).is_some())
}

fn stacks_with(first: &Dataset, other: &Dataset) -> bool {
    // "sales (2)" is another version of "sales", and a sheet of totals repeats the rest.
    let is_repeat = |dataset: &Dataset| {
        let is_namesake =
            dataset.name.ends_with(')') && dataset.name.rsplit_once(" (").is_some_and(|(_, end)| end.len() == 2);
        is_namesake || columns::is(&dataset.name, Trait::Whole)
    };
    let is_related = first.path_to(&other.id).is_some() || other.path_to(&first.id).is_some();
    // Lists of nothing but keys and names look alike, and are not.
    let has_facts = first.columns.iter().any(|column| columns::is_quantity(column) || columns::is_time(column))
        || first.columns.len() > 3;
    columns::are_alike(first, other) && has_facts && !is_related && !is_repeat(first) && !is_repeat(other)
}

fn is_one_workbook(first: &Dataset, others: &[&Dataset]) -> bool {
    others.iter().all(|other| other.file == first.file)
}

fn stack(first: &Dataset, others: &[&Dataset]) -> Reshape {
    let all_are = |test: &dyn Fn(&str) -> bool| others.iter().chain([&first]).all(|dataset| test(dataset.name.trim()));
    let is_state = |name: &str| places::states().any(|(place, _)| place.eq_ignore_ascii_case(name));
    let holder = if is_one_workbook(first, others) { "Sheet" } else { "File" };
    let source = if all_are(&is_state) && first.column("State").is_none() { "State" } else { holder };
    let source = unused(source, |name| others.iter().chain([&first]).any(|dataset| dataset.column(name).is_some()));
    Reshape::Stack { others: others.iter().map(|other| other.id.clone()).collect(), source }
}

fn stack_name(first: &Dataset, others: &[&Dataset]) -> String {
    format!("All {} {}", others.len() + 1, if is_one_workbook(first, others) { "sheets" } else { "files" })
}

/// "Year", "Quarter" or "Month", if the column's whole name is such a period.
fn period(column: &Column) -> Option<&'static str> {
    let words = name_words(&column.name);
    let is_year = |word: &str| {
        word.trim_start_matches(['f', 'c', 'y', 'x']).parse::<u16>().is_ok_and(|year| (1800..2200).contains(&year))
    };
    let is_month = |word: &str| word.parse::<Month>().is_ok() || word == "sept";
    let is_short_number = |word: &str| word.len() <= 2 && word.parse::<u8>().is_ok();
    let is_quarter = |word: &str| matches!(word, "q1" | "q2" | "q3" | "q4");
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !matches!(*word, "fy" | "00")).collect();
    match words[..] {
        [only] if is_year(only) => Some("Year"),
        [only] if is_month(only) => Some("Month"),
        [only] if is_quarter(only) => Some("Quarter"),
        [a, b] if is_quarter(a) && is_year(b) || is_year(a) && is_quarter(b) => Some("Quarter"),
        [a, b]
            if is_month(a) && (is_year(b) || is_short_number(b))
                || is_year(a) && (is_month(b) || is_short_number(b)) =>
        {
            Some("Month")
        }
        [year, month, "01"] if is_year(year) && is_short_number(month) => Some("Month"),
        _ => None,
    }
}

fn unpivot(dataset: &Dataset) -> Option<Reshape> {
    let numbers = || dataset.columns.iter().filter(|column| column.data_type.is_number());
    let count = |key: &str| numbers().filter(|column| period(column) == Some(key)).count();
    let key = ["Year", "Quarter", "Month"]
        .into_iter()
        .max_by_key(|key| count(key))
        .filter(|key| count(key) >= FEWEST_PERIODS)?;
    // A column that names one indicator says what the cells hold. Otherwise only the table's name can.
    let names_it = |column: &&Column| {
        column.profile.distinct == 1
            && name_words(&column.name).iter().any(|word| matches!(&**word, "indicator" | "series" | "measure"))
    };
    let indicator = dataset
        .columns
        .iter()
        .filter(names_it)
        .map(|column| column.profile.min.to_string())
        .find(|it| it.contains(char::is_lowercase));
    let is_telling = |word: &String| {
        let is_column = dataset.columns.iter().any(|column| columns::stems(&column.name).contains(&stem(word)));
        !is_column
            && !word.contains(char::is_numeric)
            && !vocabulary::is_structural(word)
            && !Trait::Generic.has(&stem(word))
    };
    let words: Vec<String> = name_words(&dataset.name).into_iter().filter(is_telling).collect();
    let is_money =
        numbers().any(|column| period(column).is_some() && matches!(column.format, NumberFormat::Currency(_)));
    let value = match words.len() {
        _ if let Some(indicator) = indicator => indicator,
        1..=3 if dataset.sheet.is_none() || !Hint::of(&words.join(" ")).is_silent() => capitalised(&words.join(" ")),
        _ if is_money => "Amount".to_owned(),
        _ => "Value".to_owned(),
    };
    Some(Reshape::Unpivot {
        columns: Vec::new(),
        key: unused_column(dataset, key),
        value: unused_column(dataset, &value),
    })
}

fn make_date(dataset: &Dataset) -> Option<Reshape> {
    let named = |names: &[&str]| {
        dataset.columns.iter().find(|column| names.contains(&name_words(&column.name).join(" ").as_str()))
    };
    let lies_within = |column: &Column, first: f64, last: f64| {
        let ends = column.profile.min.as_f64().zip(column.profile.max.as_f64());
        column.data_type == DataType::Integer && ends.is_some_and(|(min, max)| min >= first && max <= last)
    };
    let is_month = |column: &&Column| {
        let mut values = column.profile.common.iter().map(|common| common.value.to_string());
        lies_within(column, 1.0, 12.0)
            || values
                .all(|value| value.parse::<Month>().is_ok() || value.parse::<u8>().is_ok_and(|n| (1..=12).contains(&n)))
    };
    let year = named(&["year", "yr"]).filter(|year| lies_within(year, 1700.0, 2200.0))?;
    let month = named(&["month", "mon", "month name", "month number", "month num"]).filter(is_month)?;
    let day = named(&["day", "day of month", "dayof month", "date of month"]).filter(|day| lies_within(day, 1.0, 31.0));
    dataset.columns.iter().all(|column| !column.data_type.is_date()).then(|| Reshape::MakeDate {
        name: unused_column(dataset, "Date"),
        year: year.name.clone(),
        month: month.name.clone(),
        day: day.map(|day| day.name.clone()),
    })
}
