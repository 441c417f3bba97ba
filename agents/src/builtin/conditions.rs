//! Turns values, comparisons, blanks and negations into conditions.

use std::ops::Bound;

use chalkline_spec::{Aggregate, Clause, Column, Dimension, Test, Value, wording};
use chrono::NaiveDate;

use super::cue::{Cue, Link, Verb};
use super::ranges::comparison;
use super::reading::distinct;
use super::sentence::{Reduction, Sentence, Term};
use super::{columns, dates, measures};

pub const GROUPING: [Link; 3] = [Link::By, Link::Per, Link::Split];

pub fn reduce(sentence: &mut Sentence, today: NaiveDate) {
    sentence.reduce(comparison);
    dates::reduce(sentence, today);
    sentence.reduce(value);
    sentence.reduce(blank);
    sentence.reduce(answer);
    sentence.reduce(alternatives);
    sentence.reduce(negation);
}

pub fn on(column: &Column, test: Test) -> Term<'static> {
    Term::Condition(Clause { field: Dimension::of(&column.name), test })
}

/// A value, with its column's name on either side if that was given.
fn value<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let Term::Values(found) = sentence.term(index)? else { return None };
    let holder =
        |place: usize| sentence.column(place).filter(|column| found.iter().any(|(holder, _)| holder == column));
    let subject =
        (0..index).rev().find(|place| !sentence.links(*place, &[Link::Is, Link::Not, Link::Of, Link::To, Link::From]));
    let subject = subject.filter(|place| holder(*place).is_some());
    // In a list, a value belongs with its neighbours.
    let listed = [index.wrapping_sub(2), index + 2].into_iter().find_map(|place| {
        let holds = |name: &str| found.iter().map(|(column, _)| *column).find(|column| column.name == name);
        match sentence.term(place)? {
            Term::Condition(clause) => holds(clause.field.column())
                .filter(|_| sentence.links(index.midpoint(place), &[Link::And, Link::Or, Link::Comma, Link::Versus])),
            Term::Values(others) => others.iter().find_map(|(column, _)| holds(&column.name)),
            _ => None,
        }
    });
    let mentioned = || {
        (0..sentence.pieces.len()).filter(|place| !sentence.links(place.wrapping_sub(1), &GROUPING)).find_map(holder)
    };
    let named = holder(index + 1).or(subject.and_then(holder));
    let column = named.or(listed).or_else(mentioned).or(found.first().map(|(column, _)| *column))?;
    let typed = sentence.typed(index..index + 1);
    let holders = distinct([column].into_iter().chain(found.iter().map(|(holder, _)| *holder)));
    let is_open = holders.len() > 1 && named.or(listed).is_none();
    let (column, guess) = is_open
        .then(|| sentence.catalogue.choices.holder(typed, holders))
        .flatten()
        .map_or((column, None), |(column, guess)| (column, Some(guess)));
    let keys: Vec<Value> =
        found.iter().filter(|(holder, _)| *holder == column).map(|(_, value)| value.clone()).collect();
    if keys.len() > 1 && sentence.pieces[index].score < 0.9 {
        let reason = format!("“{typed}” could mean {}. Say which", wording::listed(keys.iter().take(4), "or"));
        return Some(Reduction::refusing(index..index + 1, reason));
    }
    let start = subject.filter(|place| !sentence.links(place.wrapping_sub(1), &GROUPING)).unwrap_or(index);
    let is_negated = (start..index).any(|place| sentence.links(place, &[Link::Not]));
    let end = index + 1 + usize::from(holder(index + 1).is_some());
    let test = if is_negated { Test::NoneOf(keys) } else { Test::OneOf(keys) };
    Some(Reduction::new(start..end, on(column, test)).guessing(guess))
}

/// "region is blank", "missing region", "with no region".
fn blank<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let blanks = || vec![Value::Null];
    if sentence.cue(index) == Some(Cue::Blank) {
        let next = sentence.past(index + 1, &[Link::Of]);
        return Some(Reduction::new(index..next + 1, on(sentence.column(next)?, Test::OneOf(blanks()))));
    }
    if let Some(column) = sentence.column(index + 2).filter(|column| columns::yes(column).is_none())
        && sentence.links(index, &[Link::Who, Link::Is])
        && sentence.pieces[index + 1].words == "no"
    {
        let is_zero = columns::is_quantity(column) && column.profile.nulls == 0;
        let keys = if is_zero { vec![Value::Int(0)] } else { blanks() };
        return Some(Reduction::new(index + 1..index + 3, on(column, Test::OneOf(keys))));
    }
    let column = sentence.column(index).filter(|_| sentence.links(index + 1, &[Link::Is]))?;
    let last = sentence.past(index + 1, &[Link::Is, Link::Not]);
    let test = if sentence.links(last - 1, &[Link::Not]) { Test::NoneOf(blanks()) } else { Test::OneOf(blanks()) };
    (sentence.cue(last) == Some(Cue::Blank)).then(|| Reduction::new(index..last + 1, on(column, test)))
}

/// A column of yes and no that describes the rows: "who smoke", "returned orders", "active is no".
fn answer<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let yes = Term::Condition(measures::says_yes(sentence.column(index)?)?);
    let next = sentence.past(index + 1, &[Link::Is]);
    if sentence.cue(next) == Some(Cue::Yes) {
        return Some(Reduction::new(index..next + 1, yes));
    }
    if next > index + 1 && sentence.pieces.get(next).is_some_and(|piece| matches!(&*piece.words, "no" | "false")) {
        let Term::Condition(clause) = yes else { return None };
        return Some(Reduction::new(index..next + 1, opposite(sentence, &clause)));
    }
    let before = index.wrapping_sub(1);
    let is_counted = sentence.part(0..index).has(Cue::Aggregate(Aggregate::Count));
    let is_thing = |place| match sentence.term(place) {
        Some(Term::Column(column)) => columns::entity(column).is_some(),
        term => matches!(term, Some(Term::Rows | Term::Condition(_))),
    };
    let is_doer = sentence.pieces[index].words.ends_with("ers") || sentence.pieces[index].words.ends_with("ors");
    let describes = sentence.links(before, &[Link::Who, Link::Not, Link::Only])
        || (sentence.links(before, &[Link::Is]) && is_thing(index.wrapping_sub(2)))
        || matches!(sentence.term(before), Some(Term::Rows))
        || (is_thing(index + 1) && !matches!(sentence.term(index + 1), Some(Term::Condition(_))))
        || (matches!(sentence.cue(index + 1), Some(Cue::Rank(..))) && is_thing(index + 2))
        || is_counted
        || is_doer;
    let is_grouping = sentence.links(before, &GROUPING) || (is_counted && sentence.links(before, &[Link::And]));
    (describes && !is_grouping && sentence.cue(index + 1) != Some(Cue::Rate))
        .then(|| Reduction::new(index..index + 1, yes))
}

/// "East, West or North" is one condition.
fn alternatives<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let next = sentence.past(index + 1, &[Link::And, Link::Or, Link::Comma, Link::Versus, Link::Of]);
    let (Term::Condition(first), Term::Condition(second)) = (sentence.term(index)?, sentence.term(next)?) else {
        return None;
    };
    let test = match (&first.test, &second.test) {
        (Test::OneOf(these), Test::OneOf(those)) if first.field == second.field => {
            Test::OneOf([&these[..], those].concat())
        }
        (Test::NoneOf(these), Test::OneOf(those)) if first.field == second.field => {
            Test::NoneOf([&these[..], those].concat())
        }
        _ if (index..next).any(|place| sentence.links(place, &[Link::Or, Link::Versus])) => {
            let reason = "“Or” and “versus” work only between values of one column. Ask for each side separately";
            return Some(Reduction::refusing(index..next + 1, reason));
        }
        _ => return None,
    };
    Some(Reduction::new(index..next + 1, Term::Condition(Clause { field: first.field.clone(), test })))
}

fn negation<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let next = sentence.past(index + 1, &[Link::Of, Link::From, Link::Is, Link::To, Link::Who]);
    let next = next + usize::from(sentence.term(next) == Some(&Term::Rows));
    let next = sentence.past(next, &[Link::Of, Link::From, Link::Who]);
    let Term::Condition(clause) = sentence.term(next)? else { return None };
    // "remove Corporate" leaves rows out, and "remove the Corporate chart" does not.
    let names_widget = matches!(sentence.cue(next + 1), Some(Cue::Chart | Cue::Kind(_) | Cue::Widget | Cue::Filter))
        || sentence.column(next + 1).is_some();
    let removes = sentence.cue(index) == Some(Cue::Verb(Verb::Remove)) && !names_widget;
    (sentence.links(index, &[Link::Not]) || removes)
        .then(|| Reduction::new(index..next + 1, opposite(sentence, clause)))
}

fn opposite<'a>(sentence: &Sentence<'a>, clause: &Clause) -> Term<'a> {
    let flip = |bound: &Bound<Value>| match bound.clone() {
        Bound::Included(key) => Bound::Excluded(key),
        Bound::Excluded(key) => Bound::Included(key),
        Bound::Unbounded => Bound::Unbounded,
    };
    let answers =
        sentence.catalogue.dataset.column(clause.field.column()).filter(|column| columns::yes(column).is_some());
    let test = match (&clause.test, answers) {
        // Someone who gave no answer did not say no.
        (Test::OneOf(keys), Some(column)) if !keys.contains(&Value::Null) && column.profile.distinct == 2 => {
            let values = column.profile.common.iter().map(|common| common.value.clone());
            Test::OneOf(values.filter(|value| !keys.contains(value)).collect())
        }
        (Test::OneOf(keys), _) => Test::NoneOf(keys.clone()),
        (Test::NoneOf(keys), _) => Test::OneOf(keys.clone()),
        (Test::Range { from, to }, _) if *from == Bound::Unbounded || *to == Bound::Unbounded => {
            Test::Range { from: flip(to), to: flip(from) }
        }
        (Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_), _) => {
            return Term::Refused("A search cannot be turned round in words. Add it in the editor".to_owned());
        }
        (Test::Range { .. }, _) => {
            return Term::Refused("The middle of a range cannot be left out. Ask for one side of it".to_owned());
        }
    };
    Term::Condition(Clause { field: clause.field.clone(), test })
}
