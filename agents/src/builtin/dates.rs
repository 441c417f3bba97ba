//! Turns dates, periods and relative dates into conditions on the time column.

use std::ops::Bound;

use chalkline_spec::{Clause, Column, Dataset, DatePart, Dimension, Grain, Test, Value, wording};
use chrono::{Datelike, Months, NaiveDate};

use super::columns;
use super::cue::{Cue, Limit, Link, Relative};
use super::sentence::{Days, Piece, Reduction, Sentence, Term};

/// The time column that the sentence names, or else the dataset's main one.
pub fn time_column<'a>(sentence: &Sentence<'a>) -> Option<&'a Column> {
    let mut named = sentence.pieces.iter().filter_map(Piece::column);
    // "built before 1950" is about the column of years that it names.
    let dated = |index: usize| {
        let is_tested =
            matches!(sentence.cue(index + 1), Some(Cue::Limit(_) | Cue::Between | Cue::Link(Link::Of | Link::Is)));
        let is_led = sentence.links(index.wrapping_sub(1), &[Link::By, Link::Per]);
        sentence
            .column(index)
            .filter(|column| columns::is_time(column) && is_tested && !is_led && year_at(sentence, index + 2).is_some())
    };
    (named.find(|column| column.data_type.is_date()))
        .or_else(|| (0..sentence.pieces.len()).find_map(dated))
        .or_else(|| columns::main_time(sentence.catalogue.dataset))
}

/// The assumption to state where another column of dates could have been meant.
pub fn which_time(dataset: &Dataset, time: &Column) -> Option<String> {
    let others = dataset.columns.iter().filter(|other| other.data_type.is_date() && *other != time);
    let others = wording::listed(others.take(3).map(|other| &other.name), "or");
    (!others.is_empty()).then(|| format!("Time means {}, not {others}.", time.name))
}

pub fn reduce(sentence: &mut Sentence, today: NaiveDate) {
    let column = time_column(sentence);
    sentence.reduce(|sentence, index| relative(sentence, index, column, today));
    sentence.reduce(named_period);
    sentence.reduce(|sentence, index| column.and_then(|_| year(sentence, index)));
    sentence.reduce(stretch);
    sentence.reduce(|sentence, index| months(sentence, index, column?));
    sentence.reduce(|sentence, index| condition(sentence, index, column));
}

fn period(grain: Grain, day: NaiveDate) -> Days {
    Days { first: Some(grain.start(day)), last: Some(grain.end(day)), grain: Some(grain) }
}

fn whole(sentence: &Sentence, index: usize, range: std::ops::Range<u32>) -> Option<u32> {
    sentence
        .number(index)
        .filter(|number| number.fract() == 0.0)
        .map(|number| number as u32)
        .filter(|n| range.contains(n))
}

fn year_at(sentence: &Sentence, index: usize) -> Option<i32> {
    let is_plain = sentence.pieces.get(index)?.words.chars().all(|digit| digit.is_ascii_digit());
    whole(sentence, index, 1800..2200).filter(|_| is_plain).map(|year| year as i32)
}

fn relative<'a>(
    sentence: &Sentence<'a>,
    index: usize,
    column: Option<&Column>,
    today: NaiveDate,
) -> Option<Reduction<'a>> {
    let Cue::Relative(relative) = sentence.cue(index)? else { return None };
    let last_of_year = |column: &Column| NaiveDate::from_ymd_opt(column.profile.max.as_f64()? as i32, 12, 31);
    let ended = column.and_then(|column| column.profile.max.as_date().or_else(|| last_of_year(column)));
    let now = ended.map_or(today, |ended| ended.min(today));
    let up_to_now = |first| Days { first: Some(first), last: Some(now), grain: None };
    let count = whole(sentence, index + 1, 1..10_000);
    let noun = index + 1 + usize::from(count.is_some());
    let (end, days) = match (relative, count, sentence.cue(noun)) {
        (Relative::ToDate(grain), ..) => (index, up_to_now(grain.start(now))),
        (Relative::Yesterday, ..) => (index, period(Grain::Day, now.pred_opt()?)),
        (Relative::This, None, Some(Cue::Period(grain))) => (noun, period(grain, now)),
        (Relative::Last, None, Some(Cue::Period(grain))) if sentence.pieces[index].words != "past" => {
            (noun, period(grain, grain.start(now).pred_opt()?))
        }
        (Relative::Last | Relative::This, count, Some(Cue::Period(grain))) => {
            let (count, tomorrow) = (count.unwrap_or(1), now.succ_opt()?);
            let first = match grain {
                Grain::Day => tomorrow.checked_sub_days(chrono::Days::new(count.into())),
                Grain::Week => tomorrow.checked_sub_days(chrono::Days::new(u64::from(count) * 7)),
                Grain::Month => tomorrow.checked_sub_months(Months::new(count)),
                Grain::Quarter => tomorrow.checked_sub_months(Months::new(count * 3)),
                Grain::Year => tomorrow.checked_sub_months(Months::new(count * 12)),
            };
            (noun, up_to_now(first?))
        }
        (Relative::Last | Relative::This, ..) => return None,
    };
    let label = |day| Grain::Day.label(day);
    let origin = if now < today { "the data's last date" } else { "today" };
    let (typed, first, last) = (sentence.typed(index..end + 1), label(days.first?), label(days.last?));
    let guess = format!("“{typed}” is {first} to {last}, counted from {origin}, {}.", label(now));
    Some(Reduction::new(index..end + 1, Term::Days(days)).guessing(Some(guess)))
}

/// "March 2024", "4 March 2024", "March 4, 2024", "Q1 2024", "2024 Q1".
fn named_period<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let start_of = |index: usize| match sentence.term(index)? {
        Term::Month(month) => Some((Grain::Month, *month)),
        Term::Quarter(quarter) => Some((Grain::Quarter, quarter * 3 - 2)),
        _ => None,
    };
    let found = |end: usize, grain, year, month, day| {
        let days = period(grain, NaiveDate::from_ymd_opt(year, month, day)?);
        Some(Reduction::new(index..end + 1, Term::Days(days)))
    };
    let year_from = |index| {
        let place = sentence.past(index, &[Link::Of, Link::Comma]);
        year_at(sentence, place).map(|year| (place, year))
    };
    let day_at = |index| whole(sentence, index, 1..32);
    if let (Some(year), Some((grain, month))) = (year_at(sentence, index), start_of(index + 1)) {
        return found(index + 1, grain, year, month, 1);
    }
    let day_and_month = day_at(index).zip(start_of(index + 1)).or_else(|| day_at(index + 1).zip(start_of(index)));
    if let (Some((day, (Grain::Month, month))), Some((end, year))) = (day_and_month, year_from(index + 2)) {
        return found(end, Grain::Day, year, month, day);
    }
    let (grain, month) = start_of(index)?;
    if let Some((end, year)) = year_from(index + 1) {
        return found(end, grain, year, month, 1);
    }
    // In "March to June 2024", the year belongs to both.
    let is_joined = sentence.links(index + 1, &[Link::To, Link::And, Link::Or, Link::Versus]);
    let (_, year) = start_of(index + 2).filter(|(_, later)| is_joined && *later > month).and(year_from(index + 3))?;
    found(index, grain, year, month, 1)
}

fn year<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let days = period(Grain::Year, NaiveDate::from_ymd_opt(year_at(sentence, index)?, 1, 1)?);
    let is_named = sentence.cue(index.wrapping_sub(1)) == Some(Cue::Period(Grain::Year))
        && !sentence.links(index.wrapping_sub(2), &[Link::By, Link::Per]);
    Some(Reduction::new(index - usize::from(is_named)..index + 1, Term::Days(days)))
}

/// "between A and B", "A to B", "since A", "A onwards".
fn stretch<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let Term::Days(Days { first: Some(first), last: Some(last), grain: Some(_) }) = *sentence.term(index)? else {
        return None;
    };
    let days = |first, last| Term::Days(Days { first, last, grain: None });
    let before = sentence.cue(index.wrapping_sub(1));
    let is_between = before == Some(Cue::Between) && sentence.links(index + 1, &[Link::And]);
    let runs_on = sentence.links(index + 1, &[Link::To]) || sentence.cue(index + 1) == Some(Cue::Limit(Limit::AtMost));
    if let (true, Some(Term::Days(end))) = (is_between || runs_on, sentence.term(index + 2)) {
        let start = index - usize::from(matches!(before, Some(Cue::Between | Cue::Link(Link::From))));
        return Some(Reduction::new(start..index + 3, days(Some(first), end.last)));
    }
    Some(match (before, sentence.cue(index + 1)) {
        (Some(Cue::Limit(Limit::Over)), _) if sentence.pieces[index - 1].words == "over" => {
            Reduction::dropping(index - 1)
        }
        (Some(Cue::Limit(Limit::Over)), _) => Reduction::new(index - 1..index + 1, days(last.succ_opt(), None)),
        (Some(Cue::Limit(Limit::AtLeast)), _) => Reduction::new(index - 1..index + 1, days(Some(first), None)),
        (Some(Cue::Limit(Limit::Under)), _) => Reduction::new(index - 1..index + 1, days(None, first.pred_opt())),
        (Some(Cue::Limit(Limit::AtMost)), _) => Reduction::new(index - 1..index + 1, days(None, Some(last))),
        (_, Some(Cue::Limit(Limit::OrMore))) => Reduction::new(index..index + 2, days(Some(first), None)),
        (_, Some(Cue::Limit(Limit::OrLess))) => Reduction::new(index..index + 2, days(None, Some(last))),
        _ => return None,
    })
}

/// "between March and May" and "November to February", with no year.
fn months<'a>(sentence: &Sentence<'a>, index: usize, column: &Column) -> Option<Reduction<'a>> {
    let (Term::Month(first), Term::Month(last)) = (sentence.term(index)?, sentence.term(index + 2)?) else {
        return None;
    };
    let before = sentence.cue(index.wrapping_sub(1));
    let is_between = before == Some(Cue::Between) && sentence.links(index + 1, &[Link::And]);
    let is_compared =
        sentence.has(Cue::Link(Link::Compare)) || sentence.has_any(|term| matches!(term, Term::Cue(Cue::Movement(_))));
    if !(is_between || sentence.links(index + 1, &[Link::To])) || is_compared || !column.data_type.is_date() {
        return None;
    }
    let field = Dimension::Part { column: column.name.clone(), part: DatePart::MonthOfYear };
    let test = if first <= last {
        Test::Range {
            from: Bound::Included(Value::Int((*first).into())),
            to: Bound::Included(Value::Int((*last).into())),
        }
    } else {
        Test::NoneOf((last + 1..*first).map(|month| Value::Int(month.into())).chain([Value::Null]).collect())
    };
    let range = index - usize::from(matches!(before, Some(Cue::Between | Cue::Link(Link::From))))..index + 3;
    let guess = format!("“{}” covers every year in the data.", sentence.typed(range.clone()));
    Some(Reduction::new(range, Term::Condition(Clause { field, test })).guessing(Some(guess)))
}

fn condition<'a>(sentence: &Sentence<'a>, index: usize, column: Option<&Column>) -> Option<Reduction<'a>> {
    let term = sentence.term(index)?;
    if !matches!(term, Term::Days(_) | Term::Month(_) | Term::Quarter(_) | Term::Cue(Cue::Weekdays(..))) {
        return None;
    }
    let typed = sentence.typed(index..index + 1);
    let Some(clause) = column.and_then(|column| clause(term, column)) else {
        let reason = format!("{} has no column of dates in which to find “{typed}”", sentence.catalogue.dataset.name);
        return Some(Reduction::refusing(index..index + 1, reason));
    };
    // A column that is named only to say which date is meant is no grouping.
    let subject = (0..index).rev().find(|index| !sentence.links(*index, &[Link::Is, Link::Of, Link::From]));
    let subject = subject.filter(|place| {
        sentence.column(*place) == column
            && !sentence.links(place.wrapping_sub(1), &[Link::By, Link::Per])
            && !matches!(sentence.cue(place.wrapping_sub(1)), Some(Cue::Limit(_)))
    });
    let guess = match clause.field {
        Dimension::Part { .. } if !matches!(term, Term::Cue(_)) => {
            Some(format!("“{typed}” covers every year in the data."))
        }
        _ => None,
    };
    Some(Reduction::new(subject.unwrap_or(index)..index + 1, Term::Condition(clause)).guessing(guess))
}

fn clause(term: &Term, column: &Column) -> Option<Clause> {
    let name = column.name.clone();
    let part = |part, first: i64, last: i64| {
        let field = Dimension::Part { column: column.name.clone(), part };
        column.data_type.is_date().then(|| Clause::one_of(field, (first..=last).map(Value::Int).collect()))
    };
    match *term {
        Term::Month(month) => part(DatePart::MonthOfYear, month.into(), month.into()),
        Term::Quarter(quarter) => part(DatePart::MonthOfYear, (quarter * 3 - 2).into(), (quarter * 3).into()),
        Term::Cue(Cue::Weekdays(first, last)) => part(DatePart::Weekday, first, last),
        Term::Days(days) if !column.data_type.is_date() => years(days, column),
        Term::Days(Days { first: Some(first), grain: Some(grain), .. }) => {
            Some(Clause::one_of(Dimension::period(name, grain), vec![Value::Date(first)]))
        }
        Term::Days(Days { first, last, .. }) => Some(Clause::days(name, first, last)),
        _ => None,
    }
}

/// Whole years, in a column of plain numbers that may leave out the century.
fn years(days: Days, column: &Column) -> Option<Clause> {
    let is_whole =
        days.first.is_none_or(|day| day.ordinal() == 1) && days.last.is_none_or(|day| Grain::Year.end(day) == day);
    let is_short = column.profile.max.as_f64()? < 100.0;
    let key = |day: NaiveDate| Value::Int(i64::from(day.year() - if is_short && day.year() > 100 { 1900 } else { 0 }));
    let bound = |day: Option<NaiveDate>| day.map_or(Bound::Unbounded, |day| Bound::Included(key(day)));
    let test = match days {
        Days { first: Some(first), grain: Some(_), .. } => Test::OneOf(vec![key(first)]),
        Days { first, last, .. } => Test::Range { from: bound(first), to: bound(last) },
    };
    is_whole.then(|| Clause { field: Dimension::of(&column.name), test })
}
