//! Picks the few figures that matter most in a dataset.

use chalkline_spec::meaning::{Certainty, Hint, Nature};
use chalkline_spec::{Aggregate, Calculation, Column, DataType, Dataset, Measure, NumberFormat, Role, RowValue};

use crate::builtin::catalogue::Catalogue;
use crate::builtin::vocabulary::Trait;

use crate::builtin::{columns, formulas, measures, units};

const HEADLINES: usize = 4;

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
    let is_guess = column.meaning.nature.as_ref().is_some_and(|nature| nature.certainty == Certainty::Guessed);
    let is_bare = column.hint(&dataset.name) == Hint::Unknown && column.meaning.units().is_none();
    column.data_type == DataType::Float && is_guess && is_bare && observed(dataset).is_some()
}

fn is_money(dataset: &Dataset, column: &Column) -> bool {
    columns::is(columns::subject(dataset, column), Trait::Money) || matches!(column.format, NumberFormat::Currency(_))
}

/// The columns worth measuring, the most important first: money, then counts, then well-known averages.
fn ranked(dataset: &Dataset) -> Vec<&Column> {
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
        let is_guess = column.meaning.nature.as_ref().is_some_and(|nature| nature.certainty == Certainty::Guessed);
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

/// The main sum of money or count, if the dataset has one.
pub fn leading_total(dataset: &Dataset) -> Option<Measure> {
    formulas::revenue(dataset, true)
        .or_else(|| ranked(dataset).first().map(|column| measure(dataset, column)))
        .filter(|measure| measure.calculation.is_additive())
}

/// The headline figures, led by those that were asked for.
pub fn headlines(catalogue: &Catalogue, wanted: &[Measure]) -> Vec<Measure> {
    let dataset = catalogue.dataset;
    let each = |column| units::each(dataset, column).unwrap_or_else(|| vec![measure(dataset, column)]);
    let numbers: Vec<Measure> = ranked(dataset).into_iter().flat_map(each).collect();
    let is_total = |measure: &Measure| {
        let is_guess = |column: &Column| {
            column.hint(&dataset.name) == Hint::Unknown && column.meaning.nature() == Some(&Nature::Flow)
        };
        measures::has_shares(measure) && !measures::summarised(dataset, measure).is_some_and(is_guess)
    };
    let (mut totals, averages): (Vec<Measure>, Vec<Measure>) = numbers.into_iter().partition(is_total);
    let is_patchy = |total: &Measure| {
        measures::summarised(dataset, total).is_some_and(|column| column.profile.nulls > dataset.rows / 10)
    };
    if !totals.iter().all(is_patchy) {
        totals.retain(|total| !is_patchy(total));
    }
    let rates = |is_outcome: bool| {
        let flags = columns::own(dataset).iter().filter(move |column| {
            (columns::is(&column.name, Trait::Outcome) && !column.name.contains('?')) == is_outcome
        });
        flags.filter_map(measures::says_yes).map(|yes| measures::rate(dataset, &yes))
    };
    let deals = columns::own(dataset)
        .iter()
        .find(|column| column.role == Role::Identifier && columns::is(&column.name, Trait::Dealings));
    let count = deals.map_or_else(|| measures::rows(dataset), |column| measures::how_many(dataset, column));
    let count = Some(count).filter(|_| observed(dataset).is_none());
    let has_money = totals
        .first()
        .and_then(|total| measures::summarised(dataset, total))
        .is_some_and(|column| is_money(dataset, column));
    let leads_with_outcome = !has_money || columns::is_about_people(dataset) || columns::main_time(dataset).is_none();

    let mut all = wanted.to_vec();
    all.extend(dataset.measures.iter().filter(|named| named.stands_alone()).take(HEADLINES - 1).cloned());
    all.extend(formulas::revenue(dataset, true));
    all.extend(rates(true).take(usize::from(leads_with_outcome)));
    all.extend(totals.iter().take(2).cloned());
    all.extend(rates(true).take(1));
    all.extend(catalogue.formulas().take(1).map(|(_, measure)| measure));
    if all.is_empty() {
        all.extend(averages.first().cloned());
    }
    let things = columns::own(dataset).iter().filter(|column| {
        matches!(column.role, Role::Dimension | Role::Identifier)
            && column.data_type == DataType::Text
            && column.profile.distinct < dataset.rows
    });
    let things = things.take(2).map(|column| measures::how_many(dataset, column));
    let rest = count.into_iter().chain(totals.into_iter().take(3)).chain(averages).chain(rates(false));
    let mut chosen: Vec<Measure> = Vec::new();
    for (measure, room) in all
        .into_iter()
        .chain(rest)
        .map(|measure| (measure, HEADLINES.max(wanted.len().min(6))))
        .chain(things.chain([measures::rows(dataset)]).map(|measure| (measure, 3)))
    {
        if chosen.len() < room && chosen.iter().all(|other| other.calculation != measure.calculation) {
            chosen.push(measure);
        }
    }
    chosen
}

pub fn reason(dataset: &Dataset, measure: &Measure) -> String {
    let name = measures::summarised(dataset, measure).map_or("", |column| &column.name);
    if measure.named.is_some() {
        return "You defined this measure.".to_owned();
    }
    match &measure.calculation {
        Calculation::Aggregate { of: RowValue::Formula { .. }, .. } => {
            "No column holds it, so it is worked out in each row and then added up.".to_owned()
        }
        Calculation::Rows { .. } => "Shows how many rows stand behind the other figures.".to_owned(),
        Calculation::Across { .. } | Calculation::Overall { .. } => format!("It is the {}.", measure.describe()),
        Calculation::Formula { .. } => {
            "Divides one total by another, so that large groups weigh more than small ones.".to_owned()
        }
        Calculation::Aggregate { function: Aggregate::Sum, .. } => {
            format!("{name} adds up, so its total says how big the whole is.")
        }
        Calculation::Aggregate { function: Aggregate::DistinctCount, .. } => {
            format!("Counts each {name} once, however many rows it has.")
        }
        Calculation::Aggregate { function: Aggregate::Mean, .. } => {
            format!("A total of {name} would mean little, so it is averaged.")
        }
        Calculation::Last { by, .. } => format!("It does not add up over time, so it is taken at the last {by}."),
        Calculation::Aggregate { .. } | Calculation::Number { .. } | Calculation::Elsewhere { .. } => {
            "You asked for it.".to_owned()
        }
    }
}
