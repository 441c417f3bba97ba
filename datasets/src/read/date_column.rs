//! Reads a whole column as dates, in one order.

use std::time::SystemTime;

use chalkline_spec::period_label::CENTURY_PIVOT;
use chalkline_spec::{Doubt, Grounds, Notation, NotationUsed, wording};
use chrono::{DateTime, Datelike, NaiveDateTime, Utc};
use polars::prelude::{Int64Chunked, NewChunkedArray, PolarsResult};

use super::date::{self, Moment, Order};
use super::grid::{Origin, quoted};
use super::typing::{Cells, Habits, Misfit, Typed};
use super::{ReadColumn, date_codes};
use crate::{role, values};

const DATE_WORDS: [&str; 10] = ["date", "day", "month", "period", "dt", "datum", "fecha", "monat", "mois", "mes"];
const BIRTH_WORDS: [&str; 6] = ["birth", "born", "dob", "birthday", "birthdate", "geburtsdatum"];
const SAMPLED_ROWS: usize = 1000;

type Moments = Vec<Option<Moment>>;

/// `is_chosen` says that a person has called them dates, which settles any doubt that they are.
pub fn read(cells: Cells, habits: &Habits, is_chosen: bool) -> Result<PolarsResult<Typed>, Misfit> {
    let words: Vec<String> = wording::name_parts(cells.name).iter().map(|word| word.to_lowercase()).collect();
    // "Sales to date" is an amount.
    let may_count_days =
        is_chosen || (words.last().is_some_and(|word| word == "date") && !words.iter().any(|word| word == "to"));
    let counts_from_1904 = cells.grid.origin == Origin::Workbook { counts_from_1904: true };
    let serial = |text: &str| may_count_days.then(|| date::from_serial(text, counts_from_1904)).flatten();
    let read_in = |order: Order| cells.parse(|_, text| serial(text).or_else(|| date::parse(text, order)));
    let needs_order = |moments: &Moments| moments.iter().flatten().any(|moment| moment.needs_order);
    let (mut remarks, mut doubts, mut notation) = (Vec::new(), Vec::new(), None);
    let mut moments = match read_in(Order::Dmy) {
        Ok(moments) if !needs_order(&moments) => moments,
        day_first => {
            let (chosen_order, mut grounds) = (habits.reading.date_order.map(Order::from), Grounds::Known);
            let chosen = chosen_order.and_then(|order| Some((order, read_in(order).ok()?)));
            let (order, moments) = match (day_first, read_in(Order::Mdy)) {
                _ if let Some(chosen) = chosen => chosen,
                (Ok(day_first), Ok(month_first)) => {
                    let order;
                    (order, grounds) = either_order(cells, habits, &day_first, &month_first);
                    let (taken, other) =
                        if order == Order::Dmy { (day_first, month_first) } else { (month_first, day_first) };
                    if let Some(doubt) = ambiguity(cells, &taken, &other).filter(|_| grounds == Grounds::Guessed) {
                        remarks.push(format!("ambiguous: {doubt}. If so, choose the date order in the Data view"));
                        doubts.push(Doubt::of_notation(cells.name, Notation::Dates(order.into()), &doubt));
                    }
                    (order, taken)
                }
                (Ok(moments), Err(_)) => (Order::Dmy, moments),
                (Err(_), Ok(moments)) => (Order::Mdy, moments),
                (Err(Misfit::Cell(a)), Err(Misfit::Cell(b))) => {
                    (Order::Ymd, read_in(Order::Ymd).map_err(|_| Misfit::Cell(a.max(b)))?)
                }
                (Err(misfit), Err(_)) => return Err(misfit),
            };
            remarks.insert(0, format!("read dates as {}", order.name()));
            // Dates such as 1/1/2024 are the same either way, and so say nothing of the order.
            notation = (grounds != Grounds::Guessed || !doubts.is_empty())
                .then_some(NotationUsed { notation: Notation::Dates(order.into()), grounds });
            if let Some(chosen) = chosen_order.filter(|chosen| *chosen != order) {
                remarks.push(format!("the chosen order ({}) does not fit every date", chosen.name()));
            }
            moments
        }
    };
    let any = |has: fn(&Moment) -> bool| moments.iter().flatten().any(has);
    let is_named_date = is_chosen || words.iter().any(|word| DATE_WORDS.contains(&word.as_str()));
    if !is_named_date && !any(|moment| !moment.is_doubtful) {
        return Err(Misfit::Whole("the values could be codes. If they are dates, choose that type".to_owned()));
    }
    if !is_named_date && role::is_named_code(cells.name) && !any(|moment| !moment.has_short_year) {
        return Err(Misfit::Whole("the name suggests codes, not dates".to_owned()));
    }
    let are_births = are_births(cells.name);
    // An earlier file of the dataset had dates there.
    let were_dates = matches!(habits.reading.earlier.get(cells.name), Some(Notation::Dates(_)));
    if !is_named_date && !are_births && !were_dates && date_codes::are_codes(cells, &moments, &words) {
        return Err(Misfit::Whole(
            "the values are scattered like codes. If they are dates, choose that type".to_owned(),
        ));
    }
    if let Some((_, text)) = cells.iter().find(|(_, text)| serial(text).is_some()) {
        remarks.push(format!("read numbers such as {text} as a spreadsheet's count of days"));
    }
    if any(|moment| moment.has_offset) {
        let rest = if any(|moment| !moment.has_offset) { ", and took those with no offset to be in UTC" } else { "" };
        remarks.push(format!("converted times with an offset to UTC{rest}"));
    }
    if any(|moment| moment.has_short_year) {
        let last = if are_births { into_the_past(&mut moments) } else { 1999 + CENTURY_PIVOT as i32 };
        remarks.push(format!("read two-digit years as {} to {last}", last - 99));
    }
    let micros = moments.iter().map(|cell| cell.map(|moment| moment.at.and_utc().timestamp_micros()));
    let values = values::dates_or_moments(Int64Chunked::from_iter_options("".into(), micros));
    Ok(values.map(|values| Typed { column: ReadColumn { notation, doubts, ..ReadColumn::plain(values) }, remarks }))
}

pub fn are_births(name: &str) -> bool {
    wording::name_parts(name).iter().any(|word| BIRTH_WORDS.contains(&word.to_lowercase().as_str()))
}

/// Nobody was born in a year still to come. Gives the present year.
fn into_the_past(moments: &mut Moments) -> i32 {
    let present = DateTime::<Utc>::from(SystemTime::now()).year();
    for moment in moments.iter_mut().flatten().filter(|moment| moment.has_short_year && moment.at.year() > present) {
        moment.at = moment.at.with_year(moment.at.year() - 100).unwrap_or(moment.at);
    }
    present
}

/// For a column that reads both ways.
fn either_order(cells: Cells, habits: &Habits, day_first: &Moments, month_first: &Moments) -> (Order, Grounds) {
    let earlier = habits.reading.earlier_among(cells.name, [Order::Dmy, Order::Mdy], |it| Notation::Dates(it.into()));
    match (habits.shown_order(), earlier) {
        (Some(shown), Some(earlier)) if shown != earlier => (shown, Grounds::Guessed),
        (Some(shown), _) => (shown, Grounds::Known),
        (None, Some(earlier)) if !habits.breaks_with_earlier() => (earlier, Grounds::EarlierFile),
        (None, _) => (*habits.guessed_order.get_or_init(|| likelier(cells, day_first, month_first)), Grounds::Guessed),
    }
}

/// The order of the table's other dates, if they show one and agree.
pub fn shown_order(table: &[Cells]) -> Option<Order> {
    let mut shown = table.iter().flat_map(|cells| cells.iter().take(SAMPLED_ROWS)).filter_map(|(_, text)| {
        let reads = |order| date::parse(text, order).is_some_and(|moment| !moment.is_doubtful);
        match (reads(Order::Dmy), reads(Order::Mdy)) {
            (true, false) => Some(Order::Dmy),
            (false, true) => Some(Order::Mdy),
            _ => None,
        }
    });
    let first = shown.next()?;
    shown.all(|order| order == first).then_some(first)
}

/// Firsts of months are likelier than twelve days of each January, and a run in order likelier than a jumble.
fn likelier(cells: Cells, day_first: &Moments, month_first: &Moments) -> Order {
    if cells
        .iter()
        .any(|(_, text)| text.split(' ').next().is_some_and(|date| date.contains('.') && !date.contains('T')))
    {
        return Order::Dmy;
    }
    let signs = |moments: &Moments| {
        let dates: Vec<NaiveDateTime> = moments.iter().flatten().map(|moment| moment.at).collect();
        let is_in_order = dates.is_sorted() || dates.iter().rev().is_sorted();
        let is_daily = dates.windows(2).all(|pair| (pair[1] - pair[0]).num_days().abs() <= 7);
        (dates.iter().all(|date| date.day() == 1), is_in_order, is_daily)
    };
    let is_day_first = match signs(day_first).cmp(&signs(month_first)) {
        std::cmp::Ordering::Equal => cells.grid.separator() == Some(b';'),
        stronger => stronger.is_gt(),
    };
    if is_day_first { Order::Dmy } else { Order::Mdy }
}

fn ambiguity(cells: Cells, taken: &Moments, other: &Moments) -> Option<String> {
    cells.iter().zip(taken.iter().zip(other)).find_map(|((_, text), (taken, other))| {
        let [taken, other] = [(*taken)?, (*other)?].map(|moment| moment.at.format("%-d %B %Y").to_string());
        (taken != other).then(|| format!("{} was read as {taken}, but could be {other}", quoted(text)))
    })
}
