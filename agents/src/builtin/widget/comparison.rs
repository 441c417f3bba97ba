//! How a change in a measure is told.

use chalkline_spec::{Column, Comparison, Dataset, Measure, Polarity};

use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::{columns, measures};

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

/// "Revenue excluding cancelled" is revenue.
pub fn polarity(measure: &Measure) -> Polarity {
    let name = measure.name.split(" excl").next().unwrap_or_default();
    let is = |quality| columns::is(name, quality);
    // "Min" is as often a minimum.
    let is_slow = columns::is(name.trim_end_matches(" min"), Trait::Duration) && !measure.calculation.is_additive()
        || name.contains("time to ")
        || name.contains("days to ");
    match () {
        // It moves with how many rows state it.
        () if name.starts_with("Total stated ") => Polarity::Neutral,
        () if is(Trait::Unwelcome) || is(Trait::Undone) || is(Trait::Broken) || is_slow => Polarity::RiseIsBad,
        () if is(Trait::Welcome) || is(Trait::Kept) || name.starts_with("On-time") || name.starts_with("Win ") => {
            Polarity::RiseIsGood
        }
        () => Polarity::Neutral,
    }
}
