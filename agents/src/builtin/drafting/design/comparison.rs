//! Finds two equally long stretches of days to compare beneath a headline figure.

use chalkline_spec::{Catalog, Column, Comparison, Dashboard, Dataset, Grain, Measure, Polarity};
use chrono::{Datelike, Days, Months, NaiveDate};

use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::{columns, measures};

/// A year so far is too short to compare before this day of it.
const SHORTEST_YEAR: u32 = 59;
/// The data may start this many days late and still cover a year.
const SLACK: Days = Days::new(7);

/// The same days, compared as suits this measure.
pub fn suited(comparison: Comparison, dataset: &Dataset, measure: &Measure) -> Comparison {
    // A scale whose zero is a convention, as a temperature's is, has no percentages.
    let has_no_true_zero = |column: &Column| {
        columns::stems(columns::subject(dataset, column)).iter().any(|stem| stem.starts_with("temp"))
            || column.profile.min.as_f64().is_some_and(|min| min < 0.0)
    };
    let absolute =
        !measure.calculation.is_additive() && measures::summarised(dataset, measure).is_some_and(has_no_true_zero);
    Comparison { polarity: polarity(measure), absolute, ..comparison }
}

fn polarity(measure: &Measure) -> Polarity {
    match (columns::is(&measure.name, Trait::Unwelcome), columns::is(&measure.name, Trait::Welcome)) {
        (true, _) => Polarity::RiseIsBad,
        (false, true) => Polarity::RiseIsGood,
        (false, false) => Polarity::Neutral,
    }
}

/// Moves each headline figure's comparison to the latest days of the data as it is now.
pub fn refresh_comparisons(dashboard: &mut Dashboard, catalog: &Catalog, today: NaiveDate) {
    for widget in &mut dashboard.widgets {
        let Some((old, dataset)) = widget.comparison.clone().zip(catalog.dataset(&widget.query.dataset)) else {
            continue;
        };
        // Without its dates the widget is stopped, and keeps its comparison for when they are back.
        let Some(time) = dataset.column(&old.column).filter(|time| time.data_type.is_date()) else { continue };
        widget.comparison = stretches(dataset, time, today).map(|new| Comparison {
            column: old.column,
            polarity: old.polarity,
            absolute: old.absolute,
            ..new
        });
    }
}

/// The last year so far against the same days a year before or, failing that, the latest whole weeks or period.
pub fn stretches(dataset: &Dataset, time: &Column, today: NaiveDate) -> Option<Comparison> {
    // In a list of people, a date says when someone joined, and not when the figure held.
    if columns::is_about_people(dataset) && columns::row_label(dataset).is_some()
        || columns::is(&time.name, Trait::SideDate)
    {
        return None;
    }
    let cadence = time.profile.cadence.unwrap_or(Grain::Day);
    let [first, last] = columns::days(time)?;
    let (first, last) = if cadence > Grain::Week {
        (cadence.start(first), cadence.end(last.min(today)))
    } else {
        (first, last.min(today))
    };
    let between = |recent: [NaiveDate; 2], earlier, label| Comparison {
        column: time.name.clone(),
        recent,
        earlier,
        label,
        polarity: Polarity::Neutral,
        absolute: false,
    };

    let year = [Grain::Year.start(last), last];
    let [Some(from), Some(to)] = year.map(|day| day.checked_sub_months(Months::new(12))) else { return None };
    let to = if cadence > Grain::Week { cadence.end(to) } else { to };
    let is_equal = cadence > Grain::Week
        || (cadence == Grain::Day && (to.ordinal() == last.ordinal() || Grain::Year.end(last) == last));
    if is_equal && last.ordinal() >= SHORTEST_YEAR && first <= from.checked_add_days(SLACK)? {
        let same = match (Grain::Year.end(last) == last, cadence) {
            (true, _) => String::new(),
            (false, Grain::Day) => "same days of ".to_owned(),
            (false, grain) => format!("same {}s of ", grain.noun()),
        };
        return Some(between(year, [from, to], format!("{} vs {same}{}", last.year(), from.year())));
    }
    if cadence > Grain::Week {
        let before = cadence.start(last).pred_opt().filter(|before| *before >= first)?;
        let [recent, earlier] = [last, before].map(|end| [cadence.start(end), end]);
        return Some(between(
            recent,
            earlier,
            format!("{} vs {}", cadence.label(recent[0]), cadence.label(earlier[0])),
        ));
    }
    // The same weeks of the year before are fairer than the weeks just before, since seasons differ.
    [(52, 52), (13, 52), (13, 13), (4, 4), (1, 1)].into_iter().find_map(|(weeks, lag): (u64, u64)| {
        let back = |days| last.checked_sub_days(Days::new(days));
        let earlier = [back((weeks + lag) * 7 - 1).filter(|start| *start >= first)?, back(lag * 7)?];
        let label = match weeks {
            1 => "last 7 days vs the 7 before".to_owned(),
            _ if weeks == lag => format!("last {weeks} weeks vs the {weeks} before"),
            _ => format!("last {weeks} weeks vs a year ago"),
        };
        Some(between([back(weeks * 7 - 1)?, last], earlier, label))
    })
}
