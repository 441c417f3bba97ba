//! A column that says what a number is in, what it measures, or which way it goes.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::meaning::units::{Unit, is_currency, is_unit};
use chalkline_spec::meaning::{Certainty, Hint, Known, UnitKind, Units};
use chalkline_spec::wording::{listed, name_parts, singular};
use chalkline_spec::{DataType, NumberFormat, Role};

use super::sample::{Sample, median};

const MOST_UNITS: usize = 60;
const MOST_SECTIONS: usize = 6;
const HOLDINGS: &str = "asset liability";
const INDICATOR_NAMES: &str = "indicator metric measure variable series parameter kpi statistic element pollutant";
const UNIT_NAMES: &str = "unit uom";
const BARE_NAMES: &str = "value val amount result reading figure observation obs number measurement";
const CONVERTED: &str = "base converted reporting";
const INWARD: &str = "credit cr c in deposit receipt income revenue inflow received haben sale";
const OUTWARD: &str = "debit dr d out withdrawal payment expense expenditure outflow paid spent soll refund";
const SCENARIOS: &str = "actual budget forecast plan target";

fn words(text: &str) -> Vec<String> {
    name_parts(text).iter().map(|word| singular(&word.to_lowercase())).collect()
}

fn has(text: &str, list: &str) -> bool {
    words(text).iter().any(|word| list.split(' ').any(|listed| listed == word))
}

/// One value of the other column, with the numbers in its rows.
struct Class<'a> {
    label: &'a str,
    size: f64,
    are_whole: bool,
}

pub fn of(sample: &Sample, position: usize, key: &[usize]) -> Option<Known<Units>> {
    if sample.column(position).role != Role::Measure || sample.column(position).format == NumberFormat::Percent {
        return None;
    }
    let mut labels = sample.labels();
    labels.retain(|by| sample.column(*by).data_type == DataType::Text && sample.distinct(*by) <= MOST_UNITS);
    let found = labels.into_iter().filter_map(|by| Some((by, kind(sample, position, by, key)?)));
    // An indicator has one unit, so keeping the indicators apart does for both.
    let (by, found) = found
        .max_by_key(|(by, found)| (found.certainty > Certainty::Mixed, sample.distinct(*by), std::cmp::Reverse(*by)))?;
    let deciders = sample.labels().into_iter().filter(|other| *other != by && sample.decides(*other, by));
    let decided_by = deciders.map(|other| sample.name(other).to_owned()).collect();
    Some(Known::new(
        Units { by: sample.name(by).to_owned(), kind: found.fact, decided_by },
        found.certainty,
        found.evidence,
    ))
}

fn classes<'a>(sample: &'a Sample, position: usize, by: usize) -> Vec<Class<'a>> {
    let mut numbers = vec![Vec::new(); sample.distinct(by)];
    let pairs = sample.cells[by].codes.iter().zip(&sample.cells[position].numbers);
    pairs
        .filter(|(_, number)| number.is_normal())
        .for_each(|(code, number)| numbers[*code as usize].push(number.abs()));
    let class = |(label, numbers): (&'a chalkline_spec::Value, Vec<f64>)| {
        let chalkline_spec::Value::Text(label) = label else { return None };
        Some(Class { label, are_whole: numbers.iter().all(|number| number.fract() == 0.0), size: median(numbers)? })
    };
    sample.cells[by].values.iter().zip(numbers).filter_map(class).collect()
}

fn kind(sample: &Sample, position: usize, by: usize, key: &[usize]) -> Option<Known<UnitKind>> {
    let classes = classes(sample, position, by);
    if classes.len() < 2 {
        return None;
    }
    let (name, heading, hint) = (sample.name(position), sample.name(by), sample.hint(position));
    let sizes = || classes.iter().map(|class| class.size);
    let range = sizes().fold(0.0, f64::max) / sizes().fold(f64::MAX, f64::min);
    let is_only = sample.measures().len() == 1;
    let is_beside =
        is_only || by == position + 1 || position == by + 1 && !sample.measures().contains(&by.wrapping_sub(1));
    let all = |test: fn(&str) -> bool| classes.iter().all(|class| test(class.label));
    let examples = listed(classes.iter().take(3).map(|class| format!("“{}”", class.label)), "and");
    let is_stated = words(name).iter().any(|word| is_currency(word))
        || has(name, CONVERTED)
        || sample.column(position).format != NumberFormat::Plain;
    if all(is_currency) || has(heading, "currency ccy") && classes.iter().all(|class| class.label.len() <= 4) {
        let is_money = matches!(hint, Hint::Money | Hint::Price) || has(name, "salary wage pay income balance total");
        let applies = is_money || hint.is_silent() && (is_beside || range >= 10.0);
        let evidence = format!("{heading} holds currencies, such as {examples}.");
        return (applies && !is_stated).then(|| Known::shown(UnitKind::Currency, evidence));
    }
    let is_bare = words(name).iter().all(|word| has(word, BARE_NAMES) || word.parse::<u32>().is_ok());
    let names_units = all(is_unit)
        && (has(heading, UNIT_NAMES)
            || classes.iter().any(|class| class.label.len() > 1) && all(|label| Unit::named(label).is_some())
            || range >= 10.0);
    if names_units {
        let applies =
            (is_beside || range >= 30.0) && (is_bare || !matches!(hint, Hint::Money | Hint::Price)) && !is_stated;
        let evidence = format!("{heading} holds units, such as {examples}.");
        return applies.then(|| Known::shown(convertible(sample, by).unwrap_or(UnitKind::Indicator), evidence));
    }
    let is_amount = hint == Hint::Money || hint.is_silent() && is_beside;
    if let Some(signs) = signs(sample, position, by).filter(|_| is_amount) {
        return Some(Known::new(
            UnitKind::Sides { signs },
            Certainty::Named,
            format!("{heading} holds {examples}, and no amount has a sign."),
        ));
    }
    let has_side = |side: f64| classes.iter().any(|class| heading_side(class.label) == Some(side));
    if is_amount && classes.len() <= MOST_SECTIONS && has_side(1.0) && has_side(-1.0) && is_unsigned(sample, position) {
        let evidence = format!("{heading} holds sections of a statement, such as {examples}.");
        return Some(Known::new(UnitKind::Indicator, Certainty::Named, evidence));
    }
    let is_scenario = |label: &str| words(label).len() <= 2 && has(label, SCENARIOS);
    if all(is_scenario) && classes.iter().any(|class| has(class.label, "actual")) && !hint.is_averaged() {
        return Some(Known::new(
            UnitKind::Indicator,
            Certainty::Named,
            format!("{heading} holds versions of the same figures: {examples}."),
        ));
    }
    let is_named = words(heading)
        .iter()
        .rfind(|word| !has(word, "name code label"))
        .is_some_and(|word| has(word, INDICATOR_NAMES));
    if !(is_bare || hint.is_silent() && is_only) {
        return None;
    }
    let kinds: BTreeSet<String> = classes.iter().filter_map(|class| measured(class.label)).collect();
    let is_crossed = key.len() > 1 && key.contains(&by);
    let precision_differs = classes.iter().any(|class| class.are_whole) && !classes.iter().all(|class| class.are_whole);
    let is_shown = match () {
        () if is_named => range >= 3.0 || kinds.len() > 1 || precision_differs,
        () if kinds.len() > 1 => is_crossed && (range >= 20.0 || precision_differs && range >= 5.0),
        () => is_crossed && precision_differs && range >= 50.0 && hint != Hint::Money,
    };
    let evidence = format!("Its size depends on {heading}, whose values measure different things, such as {examples}.");
    let is_suspect = is_crossed && is_bare && hint != Hint::Money && range >= 300.0 && classes.len() <= 12;
    (is_shown || is_suspect)
        .then(|| Known::new(UnitKind::Indicator, if is_shown { Certainty::Shown } else { Certainty::Mixed }, evidence))
}

/// What a label says that its rows measure: a unit in brackets or among its words, or a kind of quantity.
fn measured(label: &str) -> Option<String> {
    let bracketed = label.split_once(['(', '[']).map(|(_, unit)| unit.trim_end_matches([')', ']']).to_lowercase());
    let unit = || words(label).into_iter().find(|word| word.len() > 1 && Unit::named(word).is_some());
    let hint = Hint::of(label);
    bracketed.or_else(unit).or_else(|| (!hint.is_silent()).then(|| format!("{hint:?}")))
}

/// Into the unit that most rows have.
fn convertible(sample: &Sample, by: usize) -> Option<UnitKind> {
    let labels = sample.cells[by].texts();
    let common = Unit::named(labels.clone().max_by_key(|(label, count)| (*count, *label))?.0)?;
    let factor = |(label, _): (&str, usize)| Some((label.to_owned(), Unit::named(label)?.in_terms_of(common)?));
    Some(UnitKind::Convertible { unit: common.symbol.to_owned(), factors: labels.map(factor).collect::<Option<_>>()? })
}

fn signs(sample: &Sample, position: usize, by: usize) -> Option<BTreeMap<String, f64>> {
    let sign = |(label, _): (&str, usize)| match (has(label, INWARD), has(label, OUTWARD)) {
        _ if words(label).iter().any(|word| word != "money" && !has(word, INWARD) && !has(word, OUTWARD)) => Some((
            label.to_owned(),
            heading_side(label).filter(|_| sample.distinct(by) <= MOST_SECTIONS && !has(label, HOLDINGS))?,
        )),
        (true, false) => Some((label.to_owned(), 1.0)),
        (false, true) => Some((label.to_owned(), -1.0)),
        _ => None,
    };
    let signs: BTreeMap<String, f64> = sample.cells[by].texts().map(sign).collect::<Option<_>>()?;
    // Credit and debit are kinds of card too.
    let is_card = has(sample.name(by), "card payment method tender funding");

    let has_both = signs.values().any(|sign| *sign > 0.0) && signs.values().any(|sign| *sign < 0.0);
    (has_both && is_unsigned(sample, position) && !is_card).then_some(signs)
}

fn is_unsigned(sample: &Sample, position: usize) -> bool {
    sample.cells[position].filled().filter(|number| *number < 0.0).count() * 10 <= sample.rows
}

/// Which side of a statement a heading such as "Other income" or "Cost of sales" is on.
fn heading_side(label: &str) -> Option<f64> {
    let is_outward = has(label, "cost expense expenditure overhead outgoing liability");
    is_outward.then_some(-1.0).or(has(label, "income revenue turnover asset").then_some(1.0))
}

/// Two amounts of which each row has one: what comes in, then what goes out.
pub fn sides(sample: &Sample) -> Option<[usize; 2]> {
    let measures = sample.measures();
    let is_filled = |position: usize, row: usize| sample.cells[position].numbers[row].is_normal();
    let is_pair = |[inward, outward]: &[usize; 2]| {
        let [first, second] = [*inward, *outward].map(|position| sample.name(position));
        let are_named =
            has(first, INWARD) && !has(second, "in") && has(second, OUTWARD) && !has(first, "out") && inward != outward;
        let is_unsigned = sample.column(*outward).profile.min.as_f64() >= Some(0.0);
        are_named && is_unsigned && (0..sample.rows).all(|row| !(is_filled(*inward, row) && is_filled(*outward, row)))
    };
    measures.iter().flat_map(|inward| measures.iter().map(|outward| [*inward, *outward])).find(is_pair)
}
