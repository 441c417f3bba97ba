//! How a table's rows turn out, and the rate at which they do.

use chalkline_spec::meaning::Verdicts;
use chalkline_spec::{
    Calculation, Clause, Column, Condition, DataType, Dataset, Dimension, ENOUGH_ROWS, Measure, NumberFormat, Relation,
    RowValue, Test, Value, ValueCount,
};

use super::amounts::has_word;
use super::probe::Probe;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::schema::names::{called, in_words, marked, rate_of};
use crate::builtin::schema::{columns, measures};

const MOST_STATES: u64 = 10;

pub fn picks(column: &Column, keys: Vec<Value>) -> Clause {
    Clause::one_of(Dimension::of(&column.name), keys)
}

/// A status that ends in one of two ways, and is otherwise still open.
pub fn contest(dataset: &Dataset) -> Option<(&Column, &Verdicts)> {
    columns::own(dataset)
        .iter()
        .find_map(|column| Some((column, column.meaning.outcome.as_ref().filter(|it| !it.is_flag)?)))
}

/// The rows that have not ended, if there are any.
pub fn still_open(column: &Column, Verdicts { yes, no, .. }: &Verdicts) -> Option<Clause> {
    let is_open = |value: &&Value| ![yes, no].contains(value) && !columns::is(&value.to_string(), Trait::Undone);
    let open: Vec<Value> = column.profile.common.iter().map(|common| &common.value).filter(is_open).cloned().collect();
    (!open.is_empty()).then(|| picks(column, open))
}

pub fn is_status(column: &Column) -> bool {
    let is_named = columns::stems(&column.name)
        .iter()
        .any(|stem| matches!(&**stem, "status" | "stage" | "outcom" | "result" | "disposit"));
    let has_ending = || [Trait::Undone, Trait::Done].iter().any(|quality| !values_with(column, *quality).is_empty());
    let is_state = || columns::stems(&column.name).contains(&"state".to_owned()) && has_ending();
    column.data_type == DataType::Text
        && (2..=MOST_STATES).contains(&column.profile.distinct)
        && (is_named || is_state())
}

/// Its values that have a word of this kind, and do not deny it.
pub fn values_with(column: &Column, quality: Trait) -> Vec<Value> {
    let has = |value: &&Value| {
        let text = value.to_string();
        let is_denied =
            columns::stems(&text).iter().any(|stem| matches!(&**stem, "not" | "non" | "partial" | "partli"));
        let is_awaited = quality == Trait::Done && columns::is(&text, Trait::Underway);
        !is_denied
            && !is_awaited
            && (columns::is(&text, quality) || columns::is(&text.replace([' ', '-', '_'], ""), quality))
    };
    column.profile.common.iter().map(|common| &common.value).filter(has).cloned().collect()
}

/// The rows that bring in their money, where some are cancelled or void, and what the others are called.
pub fn earned(dataset: &Dataset) -> Option<(Clause, String)> {
    columns::own(dataset).iter().find_map(|column| {
        let (lost, name) = match columns::yes(column) {
            Some(yes) => {
                (Vec::from_iter(columns::is(&column.name, Trait::Unearned).then_some(yes)), "cancelled".to_owned())
            }
            None => {
                let lost = if is_status(column) { values_with(column, Trait::Unearned) } else { Vec::new() };
                let name =
                    chalkline_spec::wording::listed(lost.iter().map(|value| value.to_string().to_lowercase()), "and");
                (lost, name)
            }
        };
        (!lost.is_empty()).then(|| (Clause { field: Dimension::of(&column.name), test: Test::NoneOf(lost) }, name))
    })
}

/// The likeliest first. Each differs from those before it.
pub async fn rates(probe: &Probe<'_>) -> Vec<Measure> {
    let dataset = probe.dataset;
    let mut all = Vec::from_iter(contest(dataset).map(|(column, verdicts)| {
        let is_about_failure = !columns::is(&verdicts.yes.to_string(), Trait::Done)
            && columns::is(&verdicts.no.to_string(), Trait::Undone);
        let named = if is_about_failure { &verdicts.no } else { &verdicts.yes };
        called(&rate_of(&named.to_string()), measures::outcome_rate(dataset, &picks(column, vec![named.clone()])))
    }));
    let mut promises: Vec<Measure> = probe.own().filter_map(|column| promise_kept(dataset, column)).collect();
    promises.reverse();
    let has_promises = !promises.is_empty();
    all.extend(promises);
    // A long question is a survey's, and its words say nothing of how the row ends.
    let flags = || {
        let flags = probe.own().filter(|column| marked(&column.name).len() <= 3);
        flags.filter_map(|column| Some((column, measures::says_yes(column)?)))
    };
    let is_history = |column: &Column| has_word(column, &["previous", "prior", "first"]);
    let is_outcome = |column: &Column| {
        let says =
            |word: Option<&String>, ends: &[Trait]| word.is_some_and(|it| ends.iter().any(|end| columns::is(it, *end)));
        let (words, ends) = (marked(&column.name), [Trait::Outcome, Trait::Undone, Trait::Ending, Trait::Unwelcome]);
        // "Late return" names an outcome, and "termination option" an option.
        !is_history(column) && (says(words.last(), &ends) || says(words.first(), &ends[..2]))
    };
    let flag_rate = |(column, yes): (&Column, Clause)| called(&rate_of(&column.name), measures::rate(dataset, &yes));
    for (column, yes) in
        flags().filter(|(column, _)| columns::is(&column.name, Trait::Kept) && !has_word(column, &["to"]))
    {
        let promise: Vec<String> =
            marked(&column.name).into_iter().filter(|word| !columns::is(word, Trait::Kept)).collect();
        let name = format!("{} met", in_words(&promise.join(" ")));
        all.extend((!promise.is_empty()).then(|| called(&name, measures::rate(dataset, &yes))));
    }
    all.extend(flags().filter(|(column, _)| is_outcome(column)).map(flag_rate));
    let on_time = probe
        .own()
        .filter(|column| columns::stems(&column.name).concat().contains("ontim"))
        .find_map(measures::says_yes);
    all.extend(on_time.map(|yes| called("On-time rate", measures::rate(dataset, &yes))));
    if !has_promises {
        all.extend(by_the_due_date(probe).await);
    }
    if all.is_empty() {
        let ended = |quality| {
            probe
                .own()
                .filter(|column| is_status(column))
                .find_map(|column| Some((column, values_with(column, quality).into_iter().next()?)))
        };
        // A good status that few rows have is a step on the way, as "approved" is before "paid".
        let is_usual =
            |(column, value): &(&Column, Value)| column.profile.common.first().is_some_and(|it| it.value == *value);
        let ending = ended(Trait::Undone).or_else(|| ended(Trait::Done).filter(is_usual));
        all.extend(ending.map(|(column, value)| {
            called(&rate_of(&value.to_string()), measures::rate(dataset, &picks(column, vec![value])))
        }));
    }
    let is_event = |column: &Column| {
        !is_history(column)
            && marked(&column.name).last().is_some_and(|last| vocabulary::written("rate", last).is_some())
    };
    all.extend(flags().filter(|(column, _)| is_event(column)).map(flag_rate));
    if all.is_empty() {
        // What is seldom marked is an exception, and someone is watching how often it happens.
        let is_rare = |(column, yes): &(&Column, Clause)| {
            let is_yes = |it: &&ValueCount| yes.test == Test::OneOf(vec![it.value.clone()]);
            let count = column.profile.common.iter().find(is_yes).map_or(0, |it| it.count);
            (dataset.rows / 100..dataset.rows / 8).contains(&count) && count as f64 >= ENOUGH_ROWS
        };
        let is_of_the_row = |(column, _): &(&Column, Clause)| {
            !is_history(column) && !has_word(column, &["is", "has"]) && !columns::is(&column.name, Trait::Personal)
        };
        all.extend(flags().filter(is_of_the_row).find(is_rare).map(flag_rate));
    }
    let mut telling: Vec<(Measure, f64)> = Vec::new();
    for rate in all {
        let figure = probe.figure(rate.calculation.clone()).await.filter(|share| *share > 0.0 && *share < 1.0);
        let is_new =
            |share: &f64| telling.iter().all(|(_, other)| other != share && (other + share - 1.0).abs() > 1e-12);
        telling.extend(figure.filter(is_new).map(|share| (rate, share)));
    }
    telling.into_iter().map(|(rate, _)| rate).collect()
}

/// For a column whose two values say that a promise was kept, or broken.
fn promise_kept(dataset: &Dataset, column: &Column) -> Option<Measure> {
    let [one, other] = &column.profile.common[..] else { return None };
    let is = |value: &Value, quality| columns::is(&value.to_string(), quality);
    let pair = [[one, other], [other, one]].into_iter().find(|[kept, broken]| {
        is(&broken.value, Trait::Broken) && !is(&kept.value, Trait::Broken) && column.meaning.outcome.is_none()
    });
    let name = in_words(&column.name);
    let name = name.split_once(" for ").map_or_else(|| name.clone(), |(promise, of)| format!("{of} {promise}"));
    Some(called(
        &format!("{} met", name.trim_end_matches(" status")),
        measures::rate(dataset, &picks(column, vec![pair?[0].value.clone()])),
    ))
}

/// The share that happened by the day that it was planned for, among those that have happened.
async fn by_the_due_date(probe: &Probe<'_>) -> Option<Measure> {
    let dates =
        || probe.dataset.columns.iter().filter(|it| it.data_type.is_date() && columns::hops(probe.dataset, it) == 0);
    let due = dates()
        .find(|column| columns::is(&column.name, Trait::Planned) && !columns::is(&column.name, Trait::Clerical))?;
    let is_an_end = |column: &&Column| {
        column.name != due.name
            && !columns::is(&column.name, Trait::Planned)
            && !columns::is(&column.name, Trait::Clerical)
            && (columns::is(&column.name, Trait::SideDate)
                || columns::is(&column.name, Trait::Done)
                || columns::is(&column.name, Trait::Scenario))
    };
    let done = dates().find(is_an_end)?;
    let [left, right] = [done, due].map(|column| RowValue::Column(column.name.clone()));
    let in_time = Condition::Compare { left, is: Relation::AtMost, right };
    let gappy = [done, due].into_iter().filter(|column| column.profile.nulls > 0);
    let known = gappy.fold(Calculation::rows(), |rows, column| rows.only(&measures::not_blank(&column.name)));
    Some(Measure::new(
        "On-time rate",
        Calculation::rows().only_where(&in_time).divided_by(known),
        NumberFormat::Percent,
    ))
}

/// The rows whose status says that they are still to be dealt with.
pub fn backlog(dataset: &Dataset) -> Option<Clause> {
    columns::own(dataset).iter().filter(|column| is_status(column)).find_map(|column| {
        let open = values_with(column, Trait::Underway);
        (!open.is_empty() && (open.len() as u64) < column.profile.distinct).then(|| picks(column, open))
    })
}
