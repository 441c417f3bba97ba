//! A list of people or accounts, of which some may have left. It is a snapshot: its dates say when each came or went.

use chalkline_spec::wording::{capitalised, plural};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, Dimension, ENOUGH_ROWS, Grain, Kind, Measure, NumberFormat,
    Operator, Test, Value, ValueCount,
};
use chrono::{Datelike, Days, NaiveDate};

use super::super::amounts::{self, has_word};
use super::super::money::repeats_people;
use super::super::outcomes::{self, picks};
use super::super::probe::Probe;
use super::super::story::{Headline, OUTCOME, Panel, Story, TOTAL, TYPICAL};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, marked, rate_of, row_noun, worded};
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::outline::Look;

pub async fn story<'a>(probe: &Probe<'a>) -> Option<Story<'a>> {
    let dataset = probe.dataset;
    let own = || columns::own(dataset).iter();
    let start = own().find(|column| {
        column.data_type.is_date() && (columns::is(&column.name, Trait::Start) || has_word(column, &["start", "open"]))
    });
    let is_balance = |column: &&Column| {
        columns::is_quantity(column)
            && has_word(column, &["balance", "aum"])
            && !columns::is(&column.name, Trait::Yardstick)
            && !amounts::is_score(column)
            // Arrears are not what the members hold.
            && column.profile.common.first().is_none_or(|usual| usual.count * 2 < dataset.rows)
    };
    // A statement's running balance has no date on which each row was opened.
    let balance = own().find(is_balance).filter(|_| start.is_some() && !dataset.meaning.key().is_empty());
    let is_ending = |column: &&Column| {
        columns::is(&column.name, Trait::Ending)
            || balance.is_some() && has_word(column, &["close", "closed", "closure"])
    };
    let is_gappy = |column: &&Column| column.data_type.is_date() && column.profile.nulls * 10 > dataset.rows;
    let statuses = || own().filter(|column| outcomes::is_status(column));
    // Whatever it is called, a date that is blank for just those who are still here is the day that the others left.
    let is_blank_for_the_present = |date: &&Column| {
        let is_present = |it: &&ValueCount| columns::is(&it.value.to_string(), Trait::Present);
        let is_gone = |it: &ValueCount| !is_present(&it) && it.count == dataset.rows - date.profile.nulls;
        statuses().any(|status| {
            let counts = &status.profile.common;
            counts.iter().any(|it| is_present(&it) && it.count * 10 >= date.profile.nulls * 9)
                && counts.iter().any(is_gone)
                && outcomes::values_with(status, Trait::Done).is_empty()
        })
    };
    let end = own().filter(is_gappy).find(is_ending).or_else(|| own().filter(is_gappy).find(is_blank_for_the_present));
    let start = start.or_else(|| {
        let is_before = |it: &&Column| end.is_some_and(|end| it.profile.min.as_date() <= end.profile.min.as_date());
        let mut whole = own()
            .filter(|it| it.data_type.is_date() && it.profile.nulls == 0 && !columns::is(&it.name, Trait::Clerical));
        whole.find(is_before)
    });
    let says_it_ended =
        |column: &&Column| marked(&column.name).last().is_some_and(|last| columns::is(last, Trait::Ending));
    let flag = own().filter(says_it_ended).find_map(|column| Some((column, measures::says_yes(column)?)));
    // Among things that are finished or that fail, one that is cancelled has left no list.
    let gone = |column: &'a Column| {
        let mut values = outcomes::values_with(column, Trait::Ending);
        // What has run out is no more here than what was ended.
        let is_lapsed =
            |it: &Value| !values.is_empty() && !values.contains(it) && columns::is(&it.to_string(), Trait::Lapsed);
        let lapsed: Vec<Value> = column.profile.common.iter().map(|it| it.value.clone()).filter(is_lapsed).collect();
        values.extend(lapsed);
        let is_of_members = outcomes::values_with(column, Trait::Done).is_empty();
        (outcomes::is_status(column) && is_of_members && !values.is_empty()).then(|| picks(column, values))
    };

    let is_pay = |column: &&Column| {
        columns::is_quantity(column)
            && has_word(column, &["salary", "income", "pay", "wage", "compensation"])
            && column.profile.distinct > 10
    };
    let (pay, noun) = (own().find(is_pay), row_noun(dataset));
    let is_staff =
        pay.is_some() && own().any(|it| has_word(it, &["department", "dept", "job", "position", "employee", "emp"]));
    let left = match (end, &flag) {
        (Some(end), _) => Some(measures::not_blank(&end.name)),
        (None, Some((_, yes))) => Some(yes.clone()),
        (None, None) => own().find_map(gone),
    };
    let is_of_events = noun.as_ref().is_some_and(|noun| columns::is(noun, Trait::Event));
    let is_each_once = dataset.meaning.series.is_none()
        && !own().any(|it| columns::is_shared_key(dataset, it) && columns::is(&it.name, Trait::People))
        && !(is_staff && repeats_people(dataset));
    if is_of_events
        || !is_each_once
        || left.is_none()
            && balance.is_none()
            && !(is_staff && (start.is_some() || columns::main_time(dataset).is_none()))
    {
        return None;
    }
    let stays = left.as_ref().map(|left| {
        let test = match left.test.clone() {
            Test::OneOf(keys) => Test::NoneOf(keys),
            _ => Test::OneOf(vec![Value::Null]),
        };
        Clause { field: left.field.clone(), test }
    });
    // Where a status calls far fewer of them active, the rest have run out, and the rows are terms and not members.
    let is_present = |it: &&ValueCount| columns::is(&it.value.to_string(), Trait::Present);
    let present = statuses()
        .map(|it| it.profile.common.iter().filter(is_present).map(|it| it.count).sum::<u64>())
        .find(|count| *count > 0);
    let has_lapsed = statuses().any(|it| !outcomes::values_with(it, Trait::Lapsed).is_empty());
    if end.is_some_and(|end| present.map_or(has_lapsed, |present| present * 4 < end.profile.nulls * 3)) {
        return None;
    }
    let of_those_here = |measure: Measure| match &stays {
        Some(stays) => Measure { calculation: measure.calculation.clone().only(stays), ..measure },
        None => measure,
    };
    let members = plural(&noun.unwrap_or_else(|| if is_staff { "employee" } else { "member" }.to_owned()));
    let count =
        format!("{}{}", if left.is_some() { "active " } else { "" }, if is_staff { "headcount" } else { &members });
    let mut story =
        Story { subject: if is_staff { "workforce".to_owned() } else { members.clone() }, ..Story::default() };
    let held = balance.map(|it| worded(of_those_here(measures::literal(dataset, Aggregate::Sum, it))));
    story.lead_with(held, "It is what they hold now.");
    story.lead_with([called(&count, of_those_here(Measure::row_count()))], "Counts those who are here now.");
    if let Some((left, stays)) = left.as_ref().zip(stays.as_ref()) {
        let name = match (&flag, is_staff) {
            (Some((flag, _)), false) if end.is_none() => rate_of(&flag.name),
            _ if let Some(first) = start.filter(|_| end.is_some()).and_then(|it| it.profile.min.as_date()) => {
                format!("share of {} since {} who left", if is_staff { "hires" } else { &members }, first.year())
            }
            _ if end.is_some() => "share who have left".to_owned(),
            _ => if is_staff { "attrition rate" } else { "churn rate" }.to_owned(),
        };
        story.lead_with([called(&name, measures::rate(dataset, left))], OUTCOME);
        story
            .assumptions
            .push(format!("Active means that {}. Pay, money and scores are of those alone.", stays.describe()));
        story.assumptions.push(format!(
            "{} is the share of all the {members} in the file who have left, and no yearly rate.",
            capitalised(&name)
        ));
    }
    if let Some(pay) = pay {
        let typical = probe.typical(|function| of_those_here(measures::literal(dataset, function, pay))).await;
        let typical = worded(typical);
        let name = if stays.is_some() { format!("{} (active)", typical.name) } else { typical.name.clone() };
        story.lead_with([called(&name, typical)], TYPICAL);
    }
    let is_recurring = |column: &&Column| {
        columns::is_quantity(column)
            && columns::is_money(column)
            && has_word(column, &["monthly", "annual", "mrr", "arr"])
            && pay != Some(*column)
    };
    let is_run_rate = |column: &&Column| columns::is_quantity(column) && has_word(column, &["mrr", "arr"]);
    let recurring = own()
        .filter(is_recurring)
        .chain(own().filter(is_run_rate))
        .min_by_key(|it| columns::is(&it.name, Trait::Yardstick));
    story.lead_with(
        recurring.filter(|_| !is_staff).map(|it| worded(of_those_here(measures::literal(dataset, Aggregate::Sum, it)))),
        TOTAL,
    );
    let is_tenure = |column: &&Column| columns::is_quantity(column) && has_word(column, &["tenure"]);
    let scores = own().filter(|column| amounts::is_score(column)).take(1).chain(own().find(is_tenure));
    story.lead_with(
        scores.map(|column| worded(of_those_here(measures::literal(dataset, Aggregate::Mean, column)))),
        TYPICAL,
    );
    story.further = story.headlines.iter().skip(1).take(2).map(|headline| headline.measure.clone()).collect();
    let joiners = if is_staff { "hires".to_owned() } else { format!("new {members}") };
    if let Some([rate, joined, gone]) = match start.zip(end) {
        Some((start, end)) => {
            last_year(probe, [start, end], [if is_staff { "attrition" } else { "churn" }, &joiners]).await
        }
        None => None,
    } {
        story.assumptions.push(format!(
            "{} is that year's leavers ÷ the average of those here at its start and at its end.",
            rate.name
        ));
        // The share of all who ever joined still compares the groups, which a single year's few leavers could not.
        let reason = "Says how the last whole year went.";
        let whole = story.headlines.iter_mut().find(|it| it.measure.format == NumberFormat::Percent);
        whole.into_iter().for_each(|headline| *headline = Headline::new(rate.clone(), reason));
        story.go_on_with([joined, gone].map(|it| Headline { is_aside: true, ..Headline::new(it, reason) }));
    }

    story.listed = own().find(|it| {
        is_staff
            && has_word(it, &["department", "dept", "team", "division"])
            && it.data_type == DataType::Text
            && it.profile.distinct > 2
    });

    for (date, name) in [(start, joiners.as_str()), (end, "leavers")] {
        let Some((date, [first, last])) = date.and_then(|date| Some((date, columns::days(date)?))) else { continue };
        let grain = match (last - first).num_days() {
            ..=760 => Grain::Month,
            761..=1500 => Grain::Quarter,
            _ => Grain::Year,
        };
        let mut query =
            probe.query(vec![Dimension::period(&date.name, grain)], vec![called(name, Measure::row_count())]);
        query.filters.extend((date.profile.nulls > 0).then(|| measures::not_blank(&date.name).into()));
        let title = format!("{} by {}", query.measures[0].name, grain.noun());
        let panel =
            Panel::new(query, Look { kind: Some(Kind::Bar), ..Look::default() }, "Shows when they came and went.");
        let covered = start
            .and_then(|start| Some([start.profile.min.as_date()?, made_on(probe, [start, end.unwrap_or(start)])?]));
        story.panels.push(Panel { covered, ..panel.titled(title) });
    }
    if let Some((reason, left)) =
        own().find(|column| has_word(column, &["reason"]) && column.profile.distinct <= 60).zip(left)
    {
        let leavers = Measure::new("Leavers", Calculation::rows().only(&left), NumberFormat::Plain);
        let mut query = probe.query(vec![Dimension::of(&reason.name)], vec![leavers]);
        query.filters.push(left.into());
        story.panels.push(
            Panel::new(query, Look::default(), "Gives the reasons that were recorded.").titled("Leavers by reason"),
        );
    }
    Some(story)
}

/// The rate of leaving in the last year that the file covers to its end, then those who joined and those who left.
async fn last_year(
    probe: &Probe<'_>,
    [start, end]: [&Column; 2],
    [leaving, joiners]: [&str; 2],
) -> Option<[Measure; 3]> {
    let latest = made_on(probe, [start, end])?;
    // A quiet fortnight at its end does not make a year short.
    let last = Grain::Year.start(latest.checked_add_days(Days::new(14))?).pred_opt()?;
    let first = Grain::Year.start(last);
    let count = |date: &Column, from, to| Calculation::rows().only(&Clause::days(&date.name, from, Some(to)));
    let here = |day| count(start, None, day).combined(Operator::Subtract, count(end, None, day));
    let opening = here(first.pred_opt()?);
    probe.figure(opening.clone()).await.filter(|members| *members >= ENOUGH_ROWS)?;
    // A file that has no leavers until later may not keep the earlier ones.
    end.profile.min.as_date().filter(|first_to_leave| *first_to_leave <= last)?;
    let average = opening.combined(Operator::Add, here(last)).divided_by(Calculation::Number { value: 2.0 });
    let [joined, left] = [start, end].map(|date| count(date, Some(first), last));
    let named = |name: &str, calculation, format| {
        Measure::new(capitalised(&format!("{name} in {}", last.year())), calculation, format)
    };
    Some([
        named(leaving, left.clone().divided_by(average), NumberFormat::Percent),
        named(joiners, joined, NumberFormat::Plain),
        named("leavers", left, NumberFormat::Plain),
    ])
}

/// A file was made no earlier than the last thing that it records.
fn made_on(probe: &Probe, dates: [&Column; 2]) -> Option<NaiveDate> {
    let is_record =
        |it: &&Column| dates.contains(it) || columns::is(&it.name, Trait::Clerical) && has_word(it, &["last"]);
    probe.own().filter(is_record).filter_map(|it| it.profile.max.as_date()).max()
}
