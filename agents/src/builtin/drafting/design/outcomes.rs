//! How a table's rows turn out, and the rate at which they do.

use chalkline_spec::meaning::Verdicts;
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Condition, DataType, Dataset, Dimension, ENOUGH_ROWS, Measure,
    NumberFormat, Relation, RowValue, Test, Value, ValueCount,
};

use super::amounts::has_word;
use super::probe::Probe;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{distinct, name_words, stem};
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
        .any(|stem| matches!(&**stem, "status" | "stat" | "stage" | "outcom" | "result" | "disposit"));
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

fn word_with(value: &Value, quality: Trait) -> Option<String> {
    name_words(&value.to_string()).into_iter().find(|word| columns::is(word, quality))
}

/// The rows that bring in their money, where some are cancelled or void, and what the others are called.
pub fn earned(dataset: &Dataset) -> Option<(Clause, String)> {
    columns::own(dataset).iter().find_map(|column| {
        let (lost, name) = match columns::yes(column) {
            Some(yes) => (
                Vec::from_iter(columns::is(&column.name, Trait::Unearned).then_some(yes)),
                marked(&column.name).join(" ").replace("canceled", "cancelled"),
            ),
            None => {
                let lost = if is_status(column) { values_with(column, Trait::Unearned) } else { Vec::new() };
                let name = chalkline_spec::wording::listed(
                    distinct(lost.iter().filter_map(|value| word_with(value, Trait::Unearned))),
                    "and",
                );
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
        let flags = probe.own().filter(|column| marked(&column.name).len() <= 3 || !column.name.contains('?'));
        flags.filter_map(|column| Some((column, measures::says_yes(column)?)))
    };
    let is_history = |column: &Column| {
        has_word(column, &["previous", "prior"]) || marked(&column.name).first().is_some_and(|word| word == "first")
    };
    let is_outcome = |column: &Column| {
        let says =
            |word: Option<&String>, ends: &[Trait]| word.is_some_and(|it| ends.iter().any(|end| columns::is(it, *end)));
        let (words, ends) = (marked(&column.name), [Trait::Outcome, Trait::Undone, Trait::Ending, Trait::Unwelcome]);
        // "Late return" names an outcome, and "termination option" an option.
        !is_history(column) && (says(words.last(), &ends) || says(words.first(), &ends[..2]))
    };
    // "Made SLA" and "SLA met", but not "made to order".
    let is_a_promise = |column: &Column| {
        let words = marked(&column.name);
        words.len() == 2 && words.iter().any(|word| columns::is(word, Trait::Kept)) && !is_outcome(column)
    };
    let flag_rate = |(column, yes): (&Column, Clause)| called(&rate_of(&column.name), measures::rate(dataset, &yes));
    for (column, yes) in flags().filter(|(column, _)| is_a_promise(column)) {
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
    let has_outcome = !all.is_empty();
    all.extend(by_the_due_date(dataset).filter(|_| !has_promises));
    if !has_outcome {
        let statuses = || probe.own().filter(|column| is_status(column));
        // What becomes of most rows is no mishap, as a loan's return is not.
        let badly = statuses().find_map(|column| {
            let is_rare = |value: &Value| column.profile.common.first().is_some_and(|usual| usual.value != *value);
            Some((column, values_with(column, Trait::Undone).into_iter().find(is_rare)?))
        });
        // Of two good statuses, one is a step on the way, as "approved" is before "paid".
        let is_the_end = |column: &&Column| {
            let done = values_with(column, Trait::Done);
            column.profile.common.first().is_some_and(|usual| done.first() == Some(&usual.value))
                || matches!(&done[..], [only] if !columns::stems(&only.to_string()).contains(&stem("approved")))
        };
        // Where many are still running, the share that are done only says how old they are.
        let is_settled = |column: &&Column| {
            let running = [Trait::Underway, Trait::Present].map(|it| values_with(column, it)).concat();
            let counts = column.profile.common.iter().filter(|it| running.contains(&it.value));
            counts.map(|it| it.count).sum::<u64>() * 5 < dataset.rows
        };
        let well = || {
            statuses()
                .filter(is_settled)
                .find(is_the_end)
                .and_then(|it| Some((it, values_with(it, Trait::Done).into_iter().next()?)))
        };
        let ending = badly.or_else(|| well().filter(|_| all.is_empty()));
        all.extend(ending.map(|(column, value)| {
            // One that the rider cancels and one that the driver does are both cancelled.
            let word = word_with(&value, Trait::Undone);
            let is_alike = |it: &Value| *it == value || word.is_some() && word_with(it, Trait::Undone) == word;
            let alike: Vec<Value> = column.profile.common.iter().map(|it| it.value.clone()).filter(is_alike).collect();
            let name = word.clone().filter(|_| alike.len() > 1).unwrap_or(value.to_string());
            called(&rate_of(&name), measures::rate(dataset, &picks(column, alike)))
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
        all.extend(
            flags()
                .filter(is_of_the_row)
                .filter(|(column, _)| marked(&column.name).len() <= 2)
                .find(is_rare)
                .map(flag_rate),
        );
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

/// The date by which something should happen, and the one on which it did.
pub fn due_and_done(dataset: &Dataset) -> Option<[&Column; 2]> {
    let dates =
        || columns::own(dataset).iter().filter(|it| it.data_type.is_date() && !columns::is(&it.name, Trait::Clerical));
    let due = dates().find(|column| columns::is(&column.name, Trait::Planned))?;
    let is_an_end = |column: &&Column| {
        let name = in_words(&column.name);
        !columns::is(&name, Trait::Planned)
            && [Trait::SideDate, Trait::Done, Trait::Scenario].iter().any(|it| columns::is(&name, *it))
    };
    Some([due, dates().find(is_an_end)?])
}

/// Sets the day by which a row is due against the last on which anything was done, which is as near to now as the file says.
pub fn due_by_now([due, done]: [&Column; 2], is: Relation) -> Condition {
    let now = RowValue::Per { each: Vec::new(), of: Calculation::of(Aggregate::Max, &done.name).into() };
    Condition::Compare { left: RowValue::Column(due.name.clone()), is, right: now }
}

/// The share that happened by the day that it was planned for.
fn by_the_due_date(dataset: &Dataset) -> Option<Measure> {
    // A time that is only scheduled is missed by a minute as often as not, and the file does not say what is allowed.
    let is_firm = |[due, _]: &[&Column; 2]| {
        due.data_type == DataType::Date || !has_word(due, &["scheduled", "sched", "planned", "expected"])
    };
    let [due, done] = due_and_done(dataset).filter(is_firm)?;
    let [left, right] = [done, due].map(|column| RowValue::Column(column.name.clone()));
    let mut judged = Calculation::rows();
    if done.profile.nulls > 0 {
        // Among those that are done, the latest rows would all be the quick ones.
        judged = judged.only_where(&due_by_now([due, done], Relation::AtMost));
        judged = earned(dataset).iter().fold(judged, |rows, (not_called_off, _)| rows.only(not_called_off));
    } else if due.profile.nulls > 0 {
        judged = judged.only(&measures::not_blank(&due.name));
    }
    let in_time = judged.clone().only_where(&Condition::Compare { left, is: Relation::AtMost, right });
    Some(Measure::new("On-time rate", in_time.divided_by(judged), NumberFormat::Percent))
}

/// The rows whose status says that they are still to be dealt with.
pub fn backlog(dataset: &Dataset) -> Option<Clause> {
    columns::own(dataset).iter().filter(|column| is_status(column)).find_map(|column| {
        let open = values_with(column, Trait::Underway);
        (!open.is_empty() && (open.len() as u64) < column.profile.distinct).then(|| picks(column, open))
    })
}
