use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::port::{draft, explained, repairs};

const MEASURES: &[&str] = &[
    "revenue",
    "average rating",
    "median parts cost",
    "90th percentile of revenue",
    "how many jobs",
    "number of customers",
    "revenue minus parts cost",
    "parts cost as a percent of revenue",
    "cancellation rate",
    "average days from booked to finished",
    "average revenue per week",
];
const GROUPINGS: &[&str] =
    &["", "by region", "by technician and status", "by month", "by weekday", "per quarter of finished date"];
const CONDITIONS: &[&str] = &[
    "",
    "for ovens or fridges",
    "excluding the north",
    "in 2024",
    "since March 2023",
    "where rating is between 2 and 4",
    "where customer contains “5”",
];
const ENDINGS: &[&str] =
    &["", ", top 2", ", lowest first", ", as a table", ", as a share of the total", ", keeping those with over 3"];

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_readings_sentence_parses_back_to_it(
        words in (select(MEASURES), select(GROUPINGS), select(CONDITIONS), select(ENDINGS)),
    ) {
        let (inspector, (measure, grouping, condition, ending)) = (repairs(), words);
        let parts = explained(&format!("{measure} {grouping} {condition}{ending}"), &inspector);
        for reading in parts.iter().flat_map(|part| part.readings.iter().take(2)) {
            let again = explained(&reading.sentence, &inspector);
            prop_assert!(again.len() == 1 && again[0].is_clear, "{}", reading.sentence);
            let queries = |reading: &chalkline_agents::ExplainedReading| {
                reading.widgets.iter().map(|(widget, _)| widget.query.meaning()).collect::<Vec<_>>()
            };
            prop_assert_eq!(&again[0].readings[0].sentence, &reading.sentence);
            prop_assert_eq!(queries(&again[0].readings[0]), queries(reading));
        }
    }

    #[test]
    fn any_text_is_followed_or_refused_with_a_reason(text in "(revenue|by|not|top|region|[0-9]{1,3}|\\PC{1,3}|[ (),;\"\\[\\]-]| | ){1,14}") {
        let draft = draft(&[&text]);
        prop_assert!(draft.offers.len() <= 3);
        prop_assert!(!text.contains(char::is_alphanumeric) || !draft.unmet.is_empty() || !draft.dashboard.widgets.is_empty());
    }
}
