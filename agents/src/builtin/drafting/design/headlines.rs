//! Picks the few figures that matter most in a dataset.

use chalkline_spec::meaning::{Hint, Nature};
use chalkline_spec::{Aggregate, Calculation, Column, DataType, Dataset, Measure, Role, RowValue};

use crate::builtin::english::vocabulary::Trait;
use crate::builtin::grammar::leading_ratio;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::reading::Reading;
use crate::builtin::schema::prominence::{is_money, measure, observed, ranked};
use crate::builtin::schema::{columns, formulas, measures, units};

const HEADLINES: usize = 4;

/// A ratio that the table's trade is known for.
pub fn ratio(glossary: &Glossary) -> Option<Measure> {
    let reading = Reading { measures: vec![leading_ratio(glossary)?], ..Reading::new(glossary.dataset) };
    reading.outline().ok()?.measures.pop()
}

/// The headline figures, led by those that were asked for. `ratio` is one that its trade is known for.
pub fn headlines(dataset: &Dataset, wanted: &[Measure], ratio: Option<Measure>) -> Vec<Measure> {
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
    all.extend(ratio);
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
