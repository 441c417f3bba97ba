//! A list of people or accounts, of which some may have left. It is a snapshot: its dates say when each came or went.

use chalkline_spec::wording::{capitalised, plural};
use chalkline_spec::{Aggregate, Clause, Column, DataType, Dimension, Grain, Kind, Measure, Test, Value};

use super::super::amounts::{self, has_word};
use super::super::outcomes::{self, picks};
use super::super::probe::Probe;
use super::super::story::{OUTCOME, Panel, Story, TOTAL, TYPICAL};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, rate_of, row_noun, worded};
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
    };
    // A statement's running balance has no date on which each row was opened.
    let balance = own().find(is_balance).filter(|_| start.is_some() && !dataset.meaning.key().is_empty());
    let is_ending = |column: &&Column| {
        columns::is(&column.name, Trait::Ending)
            || balance.is_some() && has_word(column, &["close", "closed", "closure"])
    };
    let end =
        own().filter(is_ending).find(|column| column.data_type.is_date() && column.profile.nulls * 10 > dataset.rows);
    let flag = own().filter(is_ending).find_map(|column| Some((column, measures::says_yes(column)?)));
    let gone = |column: &'a Column| {
        let is_gone = |value: &&Value| columns::is(&value.to_string(), Trait::Ending);
        let values: Vec<Value> =
            column.profile.common.iter().map(|common| &common.value).filter(is_gone).cloned().collect();
        (outcomes::is_status(column) && !values.is_empty()).then(|| picks(column, values))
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
        && !own().any(|it| columns::is_shared_key(dataset, it) && columns::is(&it.name, Trait::People));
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
            _ => format!(
                "{}{}",
                if is_staff { "attrition" } else { "churn" },
                if end.is_none() {
                    " rate"
                } else if is_staff {
                    " of all ever hired"
                } else {
                    " to date"
                }
            ),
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
        story.lead_with([worded(typical)], TYPICAL);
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

    story.listed = own().find(|it| {
        is_staff
            && has_word(it, &["department", "dept", "team", "division"])
            && it.data_type == DataType::Text
            && it.profile.distinct > 2
    });

    let joiners = if is_staff { "hires".to_owned() } else { format!("new {members}") };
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
        story.panels.push(
            Panel::new(query, Look { kind: Some(Kind::Bar), ..Look::default() }, "Shows when they came and went.")
                .titled(title),
        );
    }
    if let Some((reason, left)) =
        own().find(|column| has_word(column, &["reason"]) && column.profile.distinct <= 60).zip(left)
    {
        let mut query = probe.query(vec![Dimension::of(&reason.name)], vec![called("leavers", Measure::row_count())]);
        query.filters.push(left.into());
        story.panels.push(
            Panel::new(query, Look::default(), "Gives the reasons that were recorded.").titled("Leavers by reason"),
        );
    }
    Some(story)
}
