//! Turns evidence, names and corrections into the semantic model. Corrections outrank values, and values names.

use super::{
    Certainty, ColumnMeaning, Hint, Known, List, Nature, Place, RowGrain, RowMeaning, Series, Totals, UnitKind, Units,
};
use crate::wording::{listed, name_parts, phrase, singular};
use crate::{Column, Correction, Dataset, Grain, NumberFormat, Role};

/// Numbers that vary by less than this share of their mean describe their rows, in a list of things.
const NARROW_IN_A_LIST: f64 = 0.6;
/// And by less than this, anywhere.
const NARROW: f64 = 0.03;
/// What is set once for a thing, however often the thing comes up.
const ALLOWANCES: [&str; 4] = ["budget", "target", "quota", "contract"];
const YEARLY: [&str; 5] = ["annual", "annualised", "annualized", "annum", "yearly"];
const KEY_WORDS: [&str; 11] = ["id", "code", "number", "no", "num", "key", "ref", "nr", "name", "title", "label"];
/// Plurals in the name of a file that do not say what one row is.
const TOPICS: &str = "detail result stat statistic metric analytic number figure series logistic finance sheet file";

/// What the values of one table show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// Its grain has a key, and no noun yet.
    pub rows: RowMeaning,
    /// One for each stored column.
    pub columns: Vec<ColumnEvidence>,
    /// Where there is no series: things that come up again on dates of their own, as in a stock count.
    pub visits: Option<Series>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnEvidence {
    /// Everything but its nature.
    pub found: ColumnMeaning,
    /// The natures that its values fit, the best first. One that is `Mixed` needs the name not to disagree, and one that
    /// is `Guessed` needs it to agree.
    pub clues: Vec<Known<Nature>>,
    /// Its standard deviation as a share of its mean.
    pub spread: Option<f64>,
}

impl Column {
    /// What its name suggests. One that is headed "2015" holds whatever its table is named for.
    pub fn hint(&self, table: &str) -> Hint {
        let is_year = self.name.trim().parse::<u16>().is_ok_and(|year| (1800..2200).contains(&year));
        match (Hint::of(if is_year { table } else { &self.name }), &self.format) {
            (_, NumberFormat::Percent) => Hint::Rate,
            (Hint::Plural | Hint::Unknown | Hint::Count, NumberFormat::Currency(_)) => Hint::Money,
            (hint, _) => hint,
        }
    }
}

/// Fills in the meaning of a dataset and of its stored columns. `corrections` and `rows` are a person's, the later
/// overruling the earlier.
pub fn decide(dataset: &mut Dataset, evidence: &Evidence, corrections: &[&Correction], rows: Option<&RowGrain>) {
    dataset.meaning = RowMeaning { grain: grain(dataset, evidence, rows), ..evidence.rows.clone() };
    let nothing = ColumnEvidence::default();
    for position in 0..dataset.columns.len() {
        let (column, seen) = (&dataset.columns[position], evidence.columns.get(position).unwrap_or(&nothing));
        let mut meaning = seen.found.clone();
        let is_flag = meaning.outcome.as_ref().is_some_and(|outcome| outcome.is_flag);
        if column.data_type.is_number() && matches!(column.role, Role::Measure | Role::Dimension) {
            let (nature, rival) =
                nature(dataset, column, seen, evidence.rows.series.as_ref().or(evidence.visits.as_ref()));
            (meaning.nature, meaning.rival) = (Some(nature), rival.filter(|_| !is_flag));
        }
        let is_own = |correction: &&&Correction| dataset.column(&correction.column) == Some(column);
        corrections.iter().filter(is_own).for_each(|correction| overrule(&mut meaning, correction, dataset));
        dataset.columns[position].meaning = meaning;
    }
}

fn grain(dataset: &Dataset, evidence: &Evidence, chosen: Option<&RowGrain>) -> Option<Known<RowGrain>> {
    let found = evidence.rows.grain.clone();
    let key = evidence.rows.key().to_vec();
    let from_key = || {
        let keys =
            dataset.columns.iter().filter(|it| it.role == Role::Identifier && it.profile.distinct == dataset.rows);
        keys.filter_map(thing).find(|thing| thing != "row")
    };
    let from_file = || {
        let last = name_parts(&dataset.name).pop()?.to_lowercase();
        let noun = Some(singular(&last)).filter(|noun| *noun != last && noun.len() > 2)?;
        let hint = Hint::of(&noun);
        let is_topic = hint == Hint::Money || hint.is_averaged() || TOPICS.split(' ').any(|topic| topic == noun);
        // In a file of orders whose order numbers repeat, a row is a line of one.
        let is_repeated = dataset.columns.iter().filter_map(thing).any(|thing| thing == noun);
        (!is_topic && !is_repeated).then_some(noun)
    };
    let noun = from_key().or_else(from_file);
    match (chosen, found) {
        (Some(chosen), _) => {
            let named = chosen.key.iter().map(|name| Some(dataset.column(name)?.name.clone()));
            let key = named.collect::<Option<Vec<_>>>().filter(|key| !key.is_empty()).unwrap_or(key);
            Some(Known::chosen(RowGrain { key, noun: chosen.noun.clone().or(noun) }))
        }
        (None, Some(found)) => Some(Known { fact: RowGrain { key, noun }, ..found }),
        (None, None) => noun
            .map(|noun| Known::new(RowGrain { key, noun: Some(noun) }, Certainty::Named, "The file's name says so.")),
    }
}

/// "customer", for both "Customer Name" and "customer_id".
fn thing(column: &Column) -> Option<String> {
    let words = phrase(&column.name);
    let (thing, last) = words.rsplit_once(' ')?;
    (KEY_WORDS.contains(&singular(&last.to_lowercase()).as_str()) && column.role != Role::Measure)
        .then(|| thing.to_owned())
}

/// What it is taken for, and what it may be instead.
fn nature(
    dataset: &Dataset,
    column: &Column,
    seen: &ColumnEvidence,
    series: Option<&Series>,
) -> (Known<Nature>, Option<Known<Nature>>) {
    let hint = column.hint(&dataset.name);
    let is_allowance = name_parts(&column.name).iter().any(|word| ALLOWANCES.contains(&&*word.to_lowercase()));
    let is_alone = series.is_some_and(|series| series.members.is_empty());
    let agrees = |clue: &&Known<Nature>| match (&clue.fact, hint) {
        (Nature::Flow, _) | (_, Hint::Cumulative) => clue.certainty == Certainty::Shown,
        (Nature::Ratio { .. }, _) => !hint.is_flow() && hint != Hint::Level,
        (Nature::Parent { .. }, Hint::Rate | Hint::Price) => false,
        (Nature::Parent { .. }, _) if clue.certainty == Certainty::Guessed && is_allowance => true,
        (Nature::Parent { .. }, _) => clue.certainty == Certainty::Shown || hint == Hint::Level,
        (_, Hint::Rate | Hint::Price | Hint::Property) => false,
        (Nature::Level { .. }, _) if clue.certainty == Certainty::Guessed => hint == Hint::Level,
        // One line of "deliveries" that moves smoothly is more often a trend than a level.
        (Nature::Level { .. } | Nature::RunningTotal { .. }, Hint::Plural) if is_alone => {
            clue.certainty == Certainty::Shown
        }
        // A headcount that only grows is still a headcount.
        (Nature::RunningTotal { .. } | Nature::Rate, Hint::Level) => clue.certainty == Certainty::Shown,
        _ => clue.certainty == Certainty::Shown || !hint.is_flow(),
    };
    if let Some(clue) = seen.clues.iter().find(agrees) {
        let is_open = clue.certainty != Certainty::Shown && hint.is_silent() && clue.fact.time().is_some();
        let rival = is_open
            .then(|| Known::new(Nature::Flow, Certainty::Mixed, "A steady amount in each period would look the same."));
        return (Known { certainty: Certainty::Shown, ..clue.clone() }, rival);
    }
    let is_rival = |clue: &&Known<Nature>| match clue.fact {
        Nature::RunningTotal { .. } => hint.is_silent() || hint.is_flow() && !is_alone,
        Nature::Level { .. } => hint.is_silent(),
        Nature::Parent { .. } => hint.is_silent() && clue.certainty == Certainty::Mixed,
        _ => false,
    };
    let named = by_name(dataset, column, seen, series);
    // Each member's salary, month after month, may be what it is paid or what it is on.
    let may_be_level = |clue: &&Known<Nature>| {
        clue.certainty == Certainty::Mixed && matches!(clue.fact, Nature::Level { .. } | Nature::Parent { .. })
    };
    let rival = match (&named.fact, series) {
        (Nature::Flow, _) => seen.clues.iter().find(is_rival).cloned(),
        (Nature::Property, Some(series)) => {
            seen.clues.iter().find(may_be_level).map(|clue| Known { fact: series.level(), ..clue.clone() })
        }
        _ => None,
    };
    (named, rival)
}

fn by_name(dataset: &Dataset, column: &Column, seen: &ColumnEvidence, series: Option<&Series>) -> Known<Nature> {
    let named = |nature, what: &str| Known::new(nature, Certainty::Named, format!("It is named as {what}."));
    let guessed = |nature, why: &str| Known::new(nature, Certainty::Guessed, why);
    let hint = column.hint(&dataset.name);
    let has_dates = dataset.columns.iter().any(|other| other.data_type.is_date());
    let is_a_list = !has_dates && dataset.meaning.key().len() == 1;
    let is_about_people =
        dataset.columns.iter().any(|other| matches!(&*other.name.to_lowercase(), "age" | "sex" | "gender"));
    let is_listed_within_years = |series: &Series| {
        let cadence = dataset.column(&series.time).and_then(|time| time.profile.cadence);
        dataset.meaning.series.is_some() && cadence.is_some_and(|cadence| cadence < Grain::Year)
    };
    // Sales of an annual pass come afresh each month.
    let is_yearly = name_parts(&column.name).iter().any(|word| YEARLY.contains(&&*word.to_lowercase()))
        && seen.clues.iter().any(|clue| matches!(clue.fact, Nature::Level { .. } | Nature::Parent { .. }));
    match (hint, series) {
        (Hint::Money | Hint::Property, Some(series)) if is_yearly && is_listed_within_years(series) => Known::new(
            series.level(),
            Certainty::Named,
            format!("It is named as a year's amount, and is listed for each {}.", series.time),
        ),
        _ if matches!(seen.found.place, Some(Place::Latitude | Place::Longitude)) => {
            Known::shown(Nature::Rate, "It is one of a pair of coordinates.")
        }
        (Hint::Rate, _) if column.format == NumberFormat::Percent => {
            Known::shown(Nature::Rate, "It is written as a percentage.")
        }
        // A count of ratings runs higher than any scale.
        (Hint::Rate, _)
            if column.name.to_lowercase().ends_with("ratings") && column.profile.max.as_f64() > Some(10.0) =>
        {
            named(Nature::Flow, "a count")
        }
        (Hint::Rate, _) => named(Nature::Rate, "a rate, a score or a reading"),
        (Hint::Price, _) => named(Nature::Price, "a price"),
        (Hint::Property, _) if column.name.eq_ignore_ascii_case("income") && has_dates && !is_about_people => {
            named(Nature::Flow, "an amount")
        }
        (Hint::Property, _) => named(Nature::Property, "a property of its row"),
        (Hint::Cumulative, Some(series)) => named(series.running_total(false), "a running total"),
        (Hint::Level, Some(series)) if column.role == Role::Measure => Known::new(
            series.level(),
            Certainty::Named,
            format!("It is named as a level, and is listed for each {}.", series.time),
        ),
        (Hint::Money | Hint::Count, _) => named(Nature::Flow, "an amount or a count"),
        _ if column.role == Role::Dimension => guessed(Nature::Property, "It has a few values, like a scale."),
        (Hint::Level | Hint::Cumulative, _) => named(Nature::Flow, "an amount, and each thing is listed once"),
        (Hint::Unknown, _)
            if seen.spread.is_some_and(|spread| spread < if is_a_list { NARROW_IN_A_LIST } else { NARROW }) =>
        {
            guessed(Nature::Property, "Its values lie close together, as measurements do.")
        }
        (Hint::Plural | Hint::Unknown, _) => {
            guessed(Nature::Flow, "Nothing in its values speaks against adding it up.")
        }
    }
}

/// A part that names a column which has gone is left out. The catalog reports it.
fn overrule(meaning: &mut ColumnMeaning, correction: &Correction, dataset: &Dataset) {
    let current = |name: &str| Some(dataset.column(name)?.name.clone());
    if let Some(mut nature) = correction.nature.as_deref().cloned()
        && nature.columns_mut().into_iter().all(|name| current(name).map(|now| *name = now).is_some())
    {
        (meaning.nature, meaning.rival) = (Some(Known::chosen(nature)), None);
    }
    if let Some(members) = correction.totals.clone() {
        let found = meaning.totals.take().map(|totals| totals.fact).unwrap_or_default();
        let whole = found.whole.filter(|whole| members.contains(whole));
        meaning.totals = Some(Known::chosen(Totals { members, whole, twins: found.twins }));
    }
    if let Some(by) = &correction.units_in {
        let found = meaning.units.take().map(|units| units.fact);
        meaning.units = current(by).map(|by| {
            let fresh = Units { by, kind: UnitKind::Indicator, decided_by: Vec::new() };
            Known::chosen(found.filter(|units| units.by == fresh.by).unwrap_or(fresh))
        });
    }
    if let Some(separator) = correction.separator.clone() {
        let answers = meaning.list.take().filter(|list| list.fact.separator == separator).map(|list| list.fact.answers);
        meaning.list = Some(Known::chosen(List { separator, answers: answers.unwrap_or_default() }));
    }
    if correction.spellings.is_some() || correction.keeps_spellings {
        meaning.spellings.clear();
    }
}

impl RowGrain {
    /// "one order", "one Country and Year".
    pub fn describe(&self) -> String {
        match (&self.noun, &self.key[..]) {
            (Some(noun), [] | [_]) => format!("one {noun}"),
            (_, []) => "one record".to_owned(),
            (_, key) => format!("one {}", listed(key, "and")),
        }
    }
}
