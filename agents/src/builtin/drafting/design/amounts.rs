//! A table's volume, its money, and the totals and averages beside them.

use std::ops::Bound;

use chalkline_spec::meaning::{Certainty, Hint, Nature};
use chalkline_spec::wording::{capitalised, plural};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, Dataset, Dimension, Measure, NumberFormat, Role, RowValue, Test,
    TimeUnit, Value,
};

use super::dates;
use super::money::{Money, repeats_people};
use super::preparing::AS_NUMBER;
use super::probe::Probe;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{name_words, stem};
use crate::builtin::grammar::leading_ratios;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::reading::Reading;
use crate::builtin::schema::names::{called, group_noun, in_words, row_noun, worded};
use crate::builtin::schema::units::{self, Scale};
use crate::builtin::schema::{columns, measures, prominence};

/// Opens the name of an average of a column that has words in place of some figures.
const STATED: &str = "Average stated";

pub fn has_word(column: &Column, words: &[&str]) -> bool {
    name_words(&column.name).iter().any(|word| words.contains(&&**word))
}

/// Whether it names what another column counts: "Defect", beside "Defect quantity".
pub fn is_counted(dataset: &Dataset, column: &Column) -> bool {
    let [only] = &columns::stems(&column.name)[..] else { return false };
    let counts = |other: &Column| other.role == Role::Measure && columns::stems(&other.name).contains(only);
    column.data_type == DataType::Text && columns::own(dataset).iter().any(counts)
}

pub fn rows(dataset: &Dataset) -> Measure {
    let is_of_lines =
        columns::own(dataset).iter().any(|it| has_word(it, &["line"]) && has_word(it, &["item", "total", "amount"]));
    let noun = row_noun(dataset).filter(|_| !is_of_lines).unwrap_or_else(|| {
        match columns::own(dataset).iter().find(|it| is_counted(dataset, it) && columns::is(&it.name, Trait::Unwelcome))
        {
            _ if is_of_lines => "line item".to_owned(),
            Some(fault) => format!("{} report", in_words(&fault.name)),
            None => "record".to_owned(),
        }
    });
    called(&plural(&noun), Measure::row_count())
}

/// How many orders or the like there are, where each has several rows. A return is no order.
pub fn orders(dataset: &Dataset) -> Option<Measure> {
    let is_line_number = |it: &Column| {
        it.data_type == DataType::Integer && it.profile.min == Value::Int(1) && in_words(&it.name).starts_with("line ")
    };
    // Lines are numbered within whatever is named just before them.
    let whole = columns::own(dataset).windows(2).find(|pair| is_line_number(&pair[1])).map(|pair| &pair[0]);
    let is_deal = |column: &&Column| {
        column.role == Role::Identifier
            && (columns::is(&column.name, Trait::Dealings)
                || has_word(column, &["invoice", "receipt"])
                || whole == Some(column))
            && column.profile.distinct > 1
    };
    // Where the rows are the orders, another order's number is only a reference.
    let is_of_lines = |key: &&Column| has_word(key, &["line", "item", "detail"]);
    let key = columns::own(dataset)
        .iter()
        .filter(is_deal)
        .find(|key| !is_of_lines(key))
        .filter(|key| !columns::is_unique(dataset, key))?;
    let mut count = worded(measures::aggregate(dataset, Aggregate::DistinctCount, key));
    count.name = columns::entity(key).map_or(count.name, |thing| capitalised(&plural(&in_words(&thing))));
    if let Some(units) = signed_units(dataset) {
        count.calculation =
            count.calculation.only(&Clause::between(Dimension::of(&units.name), Some(Value::Int(1)), None));
        // Nor is a correction of stock, which has no price.
        let is_price = |it: &&Column| it.hint(&dataset.name) == Hint::Price && it.profile.min.as_f64() <= Some(0.0);
        if let Some(price) = columns::own(dataset).iter().filter(|it| columns::is_quantity(it)).find(is_price) {
            let test = Test::Range { from: Bound::Excluded(Value::Int(0)), to: Bound::Unbounded };
            count.calculation = count.calculation.only(&Clause { field: Dimension::of(&price.name), test });
        }
    }
    Some(count)
}

/// The quantity, where returns are rows in which it is negative.
pub fn signed_units(dataset: &Dataset) -> Option<&Column> {
    let is_signed = |it: &&Column| it.profile.min.as_f64().is_some_and(|least| least < 0.0);
    columns::own(dataset).iter().filter(is_signed).find(|it| columns::is(&it.name, Trait::Units))
}

fn is_length_of_time(column: &Column) -> bool {
    let name = in_words(&column.name);
    columns::is(&name, Trait::Duration) || name.ends_with(" time") || matches!(column.format, NumberFormat::Duration(_))
}

/// The totals that are named as amounts or counts. One that is only guessed to add up would be a figure of nothing.
pub fn totals(dataset: &Dataset) -> Vec<Measure> {
    let is_sure = |column: &&Column| {
        let certainty = column.meaning.nature.as_ref().map(|nature| nature.certainty);
        let is_tally = column.profile.max.as_f64().is_some_and(|most| most > 12.0)
            || columns::is(&column.name, Trait::Units)
            || has_word(column, &["hours"]);
        let is_whole = column.profile.nulls <= dataset.rows / 10 || column.name.ends_with(AS_NUMBER);
        let is_limit = columns::is(&in_words(&column.name), Trait::Yardstick)
            || has_word(column, &["reorder", "hour", "annual", "odometer", "mileage", "deductible"])
            || is_score(column);
        (certainty > Some(Certainty::Guessed) || column.meaning.units().is_some()) && is_tally && is_whole && !is_limit
    };
    let each = |column: &Column| {
        let mut total = worded(prominence::measure(dataset, column));
        if let Some(name) = column.name.strip_suffix(AS_NUMBER) {
            // A total of the rows that state it would move with how many do.
            let name = format!("{STATED} {}", in_words(name));
            total = called(&name, measures::literal(dataset, Aggregate::Mean, column));
        } else if units::scale_of(column) == Some((Scale::Time(TimeUnit::Minute), 1.0))
            && column.profile.sum > Some(1e4)
        {
            units::convert(&mut total, 1.0 / 60.0, Scale::Time(TimeUnit::Hour));
            total.name = total.name.trim_end_matches(" minutes").trim_end_matches(" min").to_owned();
        }
        units::each(dataset, column).unwrap_or_else(|| vec![total])
    };
    let mut sure: Vec<&Column> = prominence::ranked(dataset).into_iter().filter(is_sure).collect();
    // A small charge is a small matter, whatever it is called.
    sure.sort_by_key(|column| match columns::is_money(column) {
        true => (1, -column.profile.sum.unwrap_or_default().abs() as i64),
        // How many people or things the rows stand for comes before any side sum.
        false if has_word(column, &["count", "passengers", "guests", "visitors", "attendees"]) => (0, 0),
        false => (2, 0),
    });
    sure.into_iter()
        .flat_map(each)
        .filter(|it| measures::has_shares(it) || !it.calculation.conditions().is_empty() || it.name.starts_with(STATED))
        .collect()
}

/// For a column with words in place of some figures: the total of the rest, and their share of the rows.
pub fn partly_stated(dataset: &Dataset) -> Option<[Measure; 2]> {
    let (column, name) =
        columns::own(dataset).iter().find_map(|it| Some((it, in_words(it.name.strip_suffix(AS_NUMBER)?))))?;
    let stated = Calculation::rows().only(&measures::not_blank(&column.name)).divided_by(Calculation::rows());
    let total = worded(called(&format!("total stated {name}"), measures::literal(dataset, Aggregate::Sum, column)));
    Some([
        total,
        Measure::new(
            format!("Share of {} with a {} figure", measures::noun(&rows(dataset)), name.split(' ').next()?),
            stated,
            NumberFormat::Percent,
        ),
    ])
}

/// Whether it is a mark on a short scale.
pub fn is_score(column: &Column) -> bool {
    let is_short = column.profile.max.as_f64().is_some_and(|most| most <= 10.0) && column.profile.distinct > 2;
    let is_named = columns::is(&column.name, Trait::Graded) && !has_word(column, &["balance"])
        || has_word(column, &["csat", "survey"]);
    columns::is_quantity(column) && is_named && (is_short || has_word(column, &["score", "rating"]))
        || prominence::is_mark(column)
}

/// What is typical of a row: how long it takes, what it costs and how it is rated. The likeliest first.
pub async fn averages(probe: &Probe<'_>) -> Vec<Measure> {
    let dataset = probe.dataset;
    let is_summed_up = dataset.is_summed_up(None);
    let rank = |column: &Column| match (column.hint(&dataset.name), column.meaning.nature()) {
        (_, Some(Nature::Ratio { .. })) if !columns::is_money(column) => Some(1),
        _ if has_word(
            column,
            &["age", "level", "year", "years", "months", "day", "week", "hour", "last", "previous", "index", "measure"],
        ) || column.meaning.place.is_some() =>
        {
            None
        }
        (Hint::Rate, _) if !is_score(column) => Some(0),
        _ if is_length_of_time(column) && column.profile.distinct > 20 && !has_word(column, &["total", "waiting"]) => {
            Some(2)
        }
        _ if is_score(column) => Some(3),
        (Hint::Price, _) if Money::of(dataset).is_none() => Some(1),
        (Hint::Property, _) if columns::is(&column.name, Trait::Notable) => Some(1),
        _ => None,
    };
    let mut ranked: Vec<(u8, &Column)> = probe
        .own()
        .filter(|it| columns::is_quantity(it) && it.profile.distinct > 2 && units::kept_apart(it).is_none())
        .filter_map(|column| Some((rank(column)?, column)))
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let weight = prominence::ranked(dataset)
        .into_iter()
        .find(|it| it.data_type == DataType::Integer && columns::is(&it.name, Trait::Stage) && it.adds_up());
    let mut all = Vec::from_iter(time_taken(probe).await);
    for (_, column) in ranked.into_iter().take(3) {
        let mut average = match (column.meaning.nature(), weight.filter(|_| is_summed_up)) {
            (Some(Nature::Ratio { .. }), _) => measures::usual(dataset, column),
            // A day with ten visits must not count as much as one with a thousand.
            (_, Some(weight))
                if columns::is_averaged(column)
                    && (!columns::is(&column.name, Trait::Notable) || is_per(column, weight)) =>
            {
                Measure {
                    calculation: Calculation::of_pair(Aggregate::WeightedMean, [column, weight]),
                    ..called(&in_words(&column.name), measures::literal(dataset, Aggregate::Mean, column))
                }
            }
            _ if is_score(column) || has_word(column, &["pct", "percent"]) => {
                measures::literal(dataset, Aggregate::Mean, column)
            }
            _ => probe.typical(|function| measures::literal(dataset, function, column)).await,
        };
        average = worded(average);
        let is_of_a_hundred = column.profile.max.as_f64().is_some_and(|most| most > 1.0 && most <= 100.0);
        if is_of_a_hundred
            && average.format == NumberFormat::Plain
            && has_word(column, &["rate"])
            && columns::is(&column.name, Trait::Proportion)
        {
            average.calculation = average.calculation.divided_by(Calculation::Number { value: 100.0 });
            average.format = NumberFormat::Percent;
        }
        let minutes = Scale::Time(TimeUnit::Minute);
        if let (Scale::Time(TimeUnit::Second), each) = units::assumed_scale(column, minutes)
            && probe.figure(average.calculation.clone()).await.is_some_and(|typical| typical * each > 120.0)
        {
            units::convert(&mut average, each / 60.0, minutes);
        }
        all.push(average);
    }
    all
}

/// Whether it is named for each of what another column counts: "Session duration", beside "Sessions".
fn is_per(column: &Column, count: &Column) -> bool {
    columns::stems(&count.name).iter().all(|stem| columns::stems(&column.name).contains(stem))
}

/// From the first date of a row to the one that ends it, unless a column holds that.
async fn time_taken(probe: &Probe<'_>) -> Option<Measure> {
    let dataset = probe.dataset;
    let is_actual =
        |column: &&Column| !columns::is(&column.name, Trait::Planned) && !columns::is(&column.name, Trait::Clerical);
    let spans = dataset
        .meaning
        .spans
        .iter()
        .filter_map(|[from, to]| dataset.column(from).filter(is_actual).zip(dataset.column(to).filter(is_actual)));
    let (from, to) = spans.min_by_key(|(from, to)| (from.profile.nulls, has_word(to, &["first"]), to.profile.nulls))?;
    // What came before the event's own date, such as a customer's joining, is no part of the event.
    let is_before_the_event = to.profile.nulls == 0 && dates::of_the_event(dataset, None) == Some(to);
    // How long a person stayed is no step of the row, where they have many.
    let is_a_stay = columns::is(&to.name, Trait::Ending) && repeats_people(dataset);
    if is_before_the_event
        || is_a_stay
        || probe.own().any(|column| column.data_type.is_number() && in_words(&column.name).contains("duration"))
    {
        return None;
    }
    let end: Vec<String> = name_words(&in_words(&to.name))
        .into_iter()
        .filter(|word| !Trait::Slight.has(&stem(word)) && !matches!(&**word, "actual" | "act"))
        .collect();
    let end = match in_words(&end.join(" ")).as_str() {
        "shipped" => "ship".to_owned(),
        done => vocabulary::written("rate", done).unwrap_or(done).trim_start_matches("of ").to_owned(),
    };
    let between = |unit, function| {
        let [from, to] = [from, to].map(|column| Box::new(RowValue::Column(column.name.clone())));
        let calculation =
            Calculation::Aggregate { function, of: RowValue::Between { from, to, unit }, only: Vec::new() };
        let which = if function == Aggregate::Median { "Median" } else { "Average" };
        Measure::new(format!("{which} time to {end}"), calculation, NumberFormat::Unit(Scale::Time(unit).word()))
    };
    let days = probe.figure(between(TimeUnit::Day, Aggregate::Median).calculation).await?;
    // From a day with no time, the hours are only the time of day.
    if from.data_type != to.data_type && days < 1.0 {
        return None;
    }
    let unit = match to.data_type {
        DataType::DateTime if days < 0.08 => TimeUnit::Minute,
        DataType::DateTime if days < 3.0 => TimeUnit::Hour,
        _ => TimeUnit::Day,
    };
    Some(probe.typical(|function| between(unit, function)).await).filter(|_| days > 0.0 && !end.is_empty())
}

/// The ratios that the table's trade is known for, where they come to a share.
pub async fn ratios(probe: &Probe<'_>, glossary: &Glossary<'_>) -> Vec<Measure> {
    let mut sound = Vec::new();
    for quantity in leading_ratios(glossary) {
        let reading = Reading { measures: vec![quantity], ..Reading::new(glossary.dataset) };
        let Some(ratio) = reading.outline().ok().and_then(|mut outline| outline.measures.pop()) else { continue };
        if probe.figure(ratio.calculation.clone()).await.is_some_and(|share| share > 0.0 && share < 1.5) {
            sound.push(ratio);
        }
    }
    sound
}

/// The few that matter most, as far as that can be told without a query.
pub fn likeliest(dataset: &Dataset) -> Vec<Measure> {
    let plain = |total: &Measure| {
        measures::summarised(dataset, total).map_or_else(|| total.clone(), |it| prominence::measure(dataset, it))
    };
    let sure = Money::of(dataset)
        .filter(|money| money.flow.is_none() || money.column.is_some())
        .map(|money| money.whole)
        .into_iter()
        .chain(totals(dataset));
    let others = prominence::ranked(dataset)
        .into_iter()
        .filter(|it| columns::is_averaged(it))
        .map(|it| prominence::measure(dataset, it));
    let mut all: Vec<Measure> =
        sure.take(2).map(|total| plain(&total)).chain([measures::rows(dataset)]).chain(others.take(2)).collect();
    all.dedup();
    all
}

/// Leaves out the rows that an invoice lists among its goods, but that are postage, fees or adjustments.
pub async fn goods(probe: &Probe<'_>) -> Option<Clause> {
    let is_item =
        |it: &&Column| it.data_type == DataType::Text && matches!(&*group_noun(probe.dataset, it), "item" | "product");
    let item = probe
        .own()
        .filter(is_item)
        .find(|it| (50..=20_000).contains(&it.profile.distinct) && it.role == Role::Dimension)?;
    let names =
        probe.tables.query(&probe.query(vec![Dimension::of(&item.name)], vec![Measure::row_count()])).await.ok()?;
    // The last word says what a thing is: a shipping box is goods.
    let is_charge = |name: &Value| match &columns::stems(&name.to_string())[..] {
        [only] if Trait::Unnamed.has(only) => true,
        [.., last] => Trait::Charge.has(last),
        [] => false,
    };
    let charges: Vec<Value> = names.rows.into_iter().map(|mut row| row.swap_remove(0)).filter(is_charge).collect();
    (1..=20).contains(&charges.len()).then(|| Clause { field: Dimension::of(&item.name), test: Test::NoneOf(charges) })
}
