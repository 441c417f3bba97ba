//! Tries each category against the leading measures, and keeps those that explain the most without repeating another.

use chalkline_spec::{Aggregate, Column, Dimension, Kind, LookUp, Measure, Orientation, Query, Sort, Table, Value};

use super::Design;
use crate::PortError;
use crate::builtin::english::words::distinct;
use crate::builtin::schema::prominence::{appeal, categories};
use crate::builtin::schema::tables::Tables;
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::chart;
use crate::builtin::widget::outline::Look;

const MOST_TRIALS: usize = 16;

pub struct Breakdown<'a> {
    pub column: &'a Column,
    pub measure: Measure,
    pub look: Look,
    pub reason: String,
}

struct Trial<'a> {
    column: &'a Column,
    /// Each key with its value and its number of rows, largest value first.
    groups: Vec<(Value, f64, f64)>,
    score: f64,
}

impl<'a> Trial<'a> {
    fn new(column: &'a Column, measure: &Measure, table: &Table) -> Self {
        let group = |row: &Vec<Value>| match &row[..] {
            [key, value, rows] => Some((key.clone(), value.as_f64()?, rows.as_f64()?)),
            _ => None,
        };
        let mut groups: Vec<_> = table.rows.iter().filter_map(group).collect();
        groups.sort_by(|a, b| b.1.total_cmp(&a.1));
        // Totals are judged per row, so that a group does not stand out merely for being large.
        let per_row = |(_, value, rows): &(Value, f64, f64)| {
            if measure.calculation.is_additive() && !measure.calculation.columns().is_empty() {
                value / rows
            } else {
                *value
            }
        };
        let rows: f64 = groups.iter().map(|group| group.2).sum();
        let mean = groups.iter().map(|group| per_row(group) * group.2).sum::<f64>() / rows;
        let variance = groups.iter().map(|group| (per_row(group) - mean).powi(2) * group.2).sum::<f64>() / rows;
        // More groups differ more by chance alone.
        let score = (variance / (groups.len() as f64).sqrt()).sqrt();
        Self { column, groups, score: if score.is_finite() { score } else { 0.0 } }
    }

    fn finding(&self, measure: &Measure) -> String {
        let mut named = self.groups.iter().filter(|(key, ..)| !key.is_null());
        let told = |(key, value, _): &(Value, f64, f64)| format!("{} for {key}", measure.format.full(*value));
        match (named.next(), named.next_back()) {
            (Some(high), Some(low)) => format!("{} runs from {} to {}.", measure.name, told(low), told(high)),
            (Some(only), None) => format!("{} is {}.", measure.name, told(only)),
            (None, _) => format!("{} has no values here.", measure.name),
        }
    }
}

/// The breakdowns, and a sentence on each of the best that were passed over.
pub async fn choose<'a>(design: &Design<'a>, tables: &Tables) -> Result<(Vec<Breakdown<'a>>, Vec<String>), PortError> {
    let dataset = design.dataset;
    let Some(lead) = design.headlines.first() else { return Ok(Default::default()) };
    let has_trend = columns::main_time(dataset).is_some();
    let is_year = |measure: &&Measure| {
        measures::summarised(dataset, measure).is_some_and(|column| column.name.contains(char::is_numeric))
    };
    let second = design
        .headlines
        .iter()
        .skip(1)
        .filter(|measure| !is_year(measure))
        .find(|measure| measures::function(measure) != Some(Aggregate::DistinctCount));
    let wanted = if has_trend { 3 } else { 4 };

    let (mut chosen, mut result): (Vec<Breakdown>, _) = (Vec::new(), Vec::new());
    let mut of_lead = trials(design, lead, tables).await?;
    result.extend(of_lead.iter().map(|trial| format!("{}: {}", trial.column.name, trial.finding(lead))));
    let mut picks: Vec<(Trial, &Measure)> = Vec::new();
    let mut passed_over: Vec<(&Column, String)> = Vec::new();
    while picks.len() < wanted && !of_lead.is_empty() {
        let trial = of_lead.remove(0);
        let mut repeats = None;
        for (earlier, _) in &picks {
            if is_nested(design, earlier, &trial, tables).await? {
                repeats = Some(earlier.column);
                break;
            }
        }
        match repeats {
            Some(earlier) => passed_over.push((trial.column, format!("it mostly repeats {}", earlier.name))),
            None => picks.push((trial, lead)),
        }
    }
    let weaker = format!("it says less about {}", measures::noun(lead));
    passed_over.extend(of_lead.iter().take(2).map(|trial| (trial.column, weaker.clone())));
    // The narrow place beside a trend goes to a short list.
    if let Some(short) = picks.iter().position(|(trial, _)| trial.groups.len() <= 7).filter(|_| has_trend) {
        picks[..=short].rotate_right(1);
    }
    if let Some(second) = second {
        let mut candidates = trials(design, second, tables).await?;
        let mut fresh = 0;
        'candidates: for (place, trial) in candidates.iter().enumerate() {
            for (earlier, _) in &picks {
                if is_nested(design, earlier, trial, tables).await? {
                    continue 'candidates;
                }
            }
            fresh = place;
            break;
        }
        picks.extend((fresh < candidates.len()).then(|| (candidates.swap_remove(fresh), second)));
    }
    passed_over.retain(|(column, _)| picks.iter().all(|(trial, _)| trial.column != *column));
    let passed_over: Vec<String> =
        passed_over.iter().map(|(column, why)| format!("{} is passed over, because {why}.", column.name)).collect();
    result.extend(passed_over.clone());

    for (trial, measure) in picks {
        let is_whole = measure.calculation.is_additive() && trial.groups.iter().all(|(_, value, _)| *value > 0.0);
        let smallest =
            trial.groups.last().map_or(0.0, |group| group.1) / trial.groups.iter().map(|group| group.1).sum::<f64>();
        let is_first_pie = !chosen.is_empty() && chosen.iter().all(|earlier| earlier.look.kind.is_none());
        let is_pie = is_whole
            && is_first_pie
            && (2..=4).contains(&columns::groups(trial.column))
            && smallest > 0.04
            && !columns::is_ordered(trial.column);
        let limit = (trial.groups.len() > chart::BARS as usize + 1
            && !columns::is_ordered(trial.column)
            && measure.calculation.is_additive())
        .then_some(chart::BARS);
        // Two or three bars on their side would leave most of the card empty.
        let is_upright =
            !is_pie && trial.groups.len() <= 3 && trial.groups.iter().all(|(key, ..)| key.to_string().len() <= 15);
        let orientation = is_upright.then_some(Orientation::Vertical);
        let look = Look {
            kind: is_pie.then_some(Kind::Pie),
            orientation,
            limit,
            sort: limit.map(|_| Sort::Largest),
            ..Look::default()
        };
        chosen.push(Breakdown { column: trial.column, measure: measure.clone(), look, reason: trial.finding(measure) });
    }
    if !result.is_empty() {
        let title = format!("Tried {} by each likely category", measures::noun(lead));
        let reasoning = "A breakdown earns its place if its groups really differ, and it repeats no other.".to_owned();
        tables.inspector.report(LookUp { title, reasoning, result }).await?;
    }
    Ok((chosen, passed_over))
}

/// The measure by each likely category, the most telling first.
async fn trials<'a>(design: &Design<'a>, measure: &Measure, tables: &Tables) -> Result<Vec<Trial<'a>>, PortError> {
    let is_free = |column: &&Column| {
        let is_fixed = design.scope.iter().any(|clause| clause.field.column() == column.name);
        let is_readable = measure.calculation.is_additive() || column.profile.distinct <= 30;
        !is_fixed
            && is_readable
            && !column.data_type.is_date()
            && !measure.calculation.columns().contains(&column.name.as_str())
    };
    let candidates = distinct(design.favoured.iter().copied().chain(categories(design.dataset)));
    let mut trials = Vec::new();
    for column in candidates.into_iter().filter(is_free).take(MOST_TRIALS) {
        let query = design.query(vec![Dimension::of(&column.name)], vec![measure.clone(), Measure::row_count()]);
        trials.push(Trial::new(column, measure, &tables.query(&query).await?));
    }
    let is_count = measure.calculation.columns().is_empty();
    // Equal counts are the plan of the data, and no finding.
    trials.retain(|trial| {
        !trial.groups.is_empty()
            && (trial.score > 0.0 || !is_count || design.headlines.len() < 2 || design.dataset.rows < 30)
    });
    let strongest = trials.iter().map(|trial| trial.score).fold(f64::MIN_POSITIVE, f64::max);
    let weight = match (is_count, measure.calculation.is_additive()) {
        (true, _) => 0.1,
        (false, true) => 0.5,
        (false, false) => 1.2,
    };
    let worth = |trial: &Trial| {
        weight * trial.score / strongest
            + appeal(design.dataset, trial.column)
            + 2.0 * f64::from(design.favoured.contains(&trial.column))
    };
    trials.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    Ok(trials)
}

/// Whether one category all but decides the other, as a city does its country.
async fn is_nested(
    design: &Design<'_>,
    one: &Trial<'_>,
    other: &Trial<'_>,
    tables: &Tables,
) -> Result<bool, PortError> {
    if one.column == other.column {
        return Ok(true);
    }
    let both = design
        .query(vec![Dimension::of(&one.column.name), Dimension::of(&other.column.name)], vec![Measure::row_count()]);
    let pairs = tables.query(&Query { limit: Some(1), ..both }).await?.groups;
    let finest = one.groups.len().max(other.groups.len()) as f64;
    Ok(design.dataset.rows > 30 && pairs as f64 <= finest * 1.45)
}
