//! Turns a number or a range beside a column into a condition.

use std::ops::Bound;

use chalkline_spec::{Aggregate, Column, NumberFormat, Role, Test, Value};

use super::columns;
use super::conditions::{GROUPING, on};
use super::cue::{Cue, Limit, Link};
use super::sentence::{Reduction, Sentence, Term};
use super::vocabulary::Trait;

/// A number with its unit, and where it ends. A percentage is a fraction if the column holds fractions.
fn amount(sentence: &Sentence, index: usize, column: &Column) -> Option<(Value, usize)> {
    let number = sentence.number(index)?;
    let is_percent = sentence.pieces.get(index + 1).is_some_and(|next| matches!(&*next.words, "%" | "percent"));
    let holds_fractions =
        column.format == NumberFormat::Percent || column.profile.max.as_f64().is_some_and(|max| max <= 1.0);
    let number = if is_percent && holds_fractions { number / 100.0 } else { number };
    let value =
        if number.fract() == 0.0 && number.abs() < 1e15 { Value::Int(number as i64) } else { Value::Float(number) };
    Some((value, index + 1 + usize::from(is_percent)))
}

/// "over 5", "between 1 and 5", "1 to 5", "5 or more", with where it ends.
fn range(sentence: &Sentence, index: usize, column: &Column) -> Option<(Test, usize)> {
    let opens = matches!(sentence.cue(index), Some(Cue::Limit(_) | Cue::Between | Cue::Link(Link::From)));
    let (number, next) = amount(sentence, index + usize::from(opens), column)?;
    let (limit, end) = match (sentence.cue(index), sentence.cue(next)) {
        (Some(Cue::Limit(limit)), _) => (limit, next),
        (Some(Cue::Between), Some(Cue::Link(Link::And))) | (_, Some(Cue::Link(Link::To))) => {
            let (last, end) = amount(sentence, next + 1, column)?;
            return Some((Test::Range { from: Bound::Included(number), to: Bound::Included(last) }, end));
        }
        (_, Some(Cue::Limit(limit @ (Limit::OrMore | Limit::OrLess)))) => (limit, next + 1),
        (_, Some(Cue::Operator(chalkline_spec::Operator::Add))) => (Limit::OrMore, next + 1),
        _ => return None,
    };
    let (from, to) = match limit {
        Limit::Over => (Bound::Excluded(number), Bound::Unbounded),
        Limit::AtLeast | Limit::OrMore => (Bound::Included(number), Bound::Unbounded),
        Limit::Under => (Bound::Unbounded, Bound::Excluded(number)),
        Limit::AtMost | Limit::OrLess => (Bound::Unbounded, Bound::Included(number)),
    };
    Some((Test::Range { from, to }, end))
}

/// A column of numbers with a range or a number on either side of it.
pub fn comparison<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let column = sentence.column(index).filter(|column| column.data_type.is_number());
    let Some(column) = column else { return bare_age(sentence, index).or_else(|| bare_amount(sentence, index)) };
    let is_year = |index: usize| sentence.number(index).is_some_and(|number| (1800.0..2200.0).contains(&number));
    let start = sentence.past(index + 1, &[Link::Is, Link::Of]);
    // "sales between 2013 and 2014" is about dates, and "sales over 2000" is not.
    let is_dated = (is_year(start) || is_year(start + 1))
        && (column.role == Role::Time || columns::main_time(dataset).is_some())
        && sentence.pieces.get(start).is_some_and(|piece| match piece.cue() {
            Some(Cue::Limit(_)) if column.role != Role::Time => {
                ["before", "after", "since", "until", "till", "up", "prior", "starting"]
                    .iter()
                    .any(|word| piece.words.starts_with(word))
            }
            _ => column.role == Role::Time || !sentence.links(index + 1, &[Link::Is]),
        });
    let is_grouping = sentence.links(index.wrapping_sub(1), &GROUPING);
    let is_key = |value: &Value| column.profile.common.iter().any(|common| common.value == *value);
    let after = || {
        range(sentence, start, column).or_else(|| {
            let (value, mut end) = amount(sentence, start, column)?;
            let is_stated = sentence.links(index + 1, &[Link::Is]) || (column.role != Role::Measure && !is_grouping);
            let mut keys = vec![value];
            while let Some((value, next)) =
                amount(sentence, end + 1, column).filter(|_| sentence.links(end, &[Link::Or, Link::And, Link::Comma]))
            {
                keys.push(value);
                end = next;
            }
            (is_stated || (columns::is_level(column) && !is_grouping && keys.iter().all(is_key)))
                .then_some((Test::OneOf(keys), end))
        })
    };
    let before = || {
        let ranges = (index.saturating_sub(4)..index).filter(|start| !is_year(*start) && !is_year(start + 1));
        let ranged = ranges
            .filter_map(|start| Some((start, range(sentence, start, column)?)))
            .find(|(_, (_, end))| *end == index);
        ranged.map(|(start, (test, _))| (start, test)).or_else(|| {
            let start = index.checked_sub(1)?;
            let is_ranked = sentence.has_any(|term| matches!(term, Term::Cue(Cue::Rank(..))));
            let (value, _) = amount(sentence, start, column)?;
            (columns::is_level(column) && is_key(&value) && !is_ranked).then(|| (start, Test::OneOf(vec![value])))
        })
    };
    let (place, test) = match after().filter(|_| !is_dated) {
        Some((test, end)) => (if is_grouping { index + 1 } else { index }..end, test),
        None => before().map(|(start, test)| (start..index + 1, test))?,
    };
    let is_summarised = matches!(sentence.cue(place.start.wrapping_sub(1)), Some(Cue::Aggregate(function)) if function != Aggregate::Count);
    let owner = sentence
        .column(place.start.wrapping_sub(2))
        .filter(|_| sentence.links(place.start.wrapping_sub(1), &[Link::Who, Link::Is]));
    let is_of_groups = owner
        .is_some_and(|owner| !columns::is_quantity(owner) && !columns::is_nearly_unique(dataset, owner))
        && (column.adds_up() || column.role == Role::Identifier)
        && !sentence.links(place.start.wrapping_sub(3), &GROUPING);
    if is_summarised || is_of_groups || (column.role == Role::Identifier && place.start < index) {
        let reason = "Groups cannot be kept or dropped by their totals yet. Ask for the top few instead";
        return Some(Reduction::refusing(place, reason));
    }
    let guess =
        column.adds_up().then(|| format!("“{}” is tested on each row, not on totals.", sentence.typed(place.clone())));
    Some(Reduction::new(place, on(column, test)).guessing(guess))
}

/// "people under 40".
fn bare_age<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let start = sentence.past(index + 1, &[Link::Who, Link::Is]);
    let is_people = sentence.pieces[index]
        .words
        .split(' ')
        .any(|word| columns::is(word, Trait::People) || columns::is(word, Trait::Person));
    let age = dataset
        .columns
        .iter()
        .find(|column| is_people && column.data_type.is_number() && column.name.eq_ignore_ascii_case("age"))?;
    let (test, end) = range(sentence, start, age).filter(|(_, end)| sentence.column(*end).is_none())?;
    let is_an_age = (start..end).filter_map(|index| sentence.number(index)).all(|number| number < 120.0);
    let guess = format!("“{}” is read as {}.", sentence.typed(start..end), age.name);
    is_an_age.then(|| Reduction::new(start..end, on(age, test)).guessing(Some(guess)))
}

/// "orders over 500", where only one column of money runs past that amount.
fn bare_amount<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let number = sentence.number(index + 2).filter(|number| *number >= 100.0 && !(1800.0..2200.0).contains(number))?;
    let spans = |column: &&Column| {
        let ends = column.profile.min.as_f64().zip(column.profile.max.as_f64());
        column.role == Role::Measure && ends.is_some_and(|(min, max)| (min..=max).contains(&number))
    };
    let mut columns = columns::own(sentence.catalogue.dataset).iter().filter(spans);
    let column = columns.next().filter(|_| columns.next().is_none())?;
    let is_money =
        columns::is(&column.name, Trait::Money) || columns::stems(&column.name).contains(&"price".to_owned());
    let is_thing = matches!(sentence.term(index)?, Term::Rows | Term::Values(_));
    let (test, end) = range(sentence, index + 1, column)
        .filter(|(_, end)| is_money && is_thing && sentence.column(*end).is_none())?;
    let guess = format!("“{}” is read as {}.", sentence.typed(index + 1..end), column.name);
    Some(Reduction::new(index + 1..end, on(column, test)).guessing(Some(guess)))
}
