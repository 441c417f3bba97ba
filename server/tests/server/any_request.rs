//! Arbitrary words get a plan, an answer or a refusal, and never a panic or a hang.

use std::time::Duration;

use chalkline_spec::{Entry, Outcome};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::desk::Desk;

const WORDS: &str = "sales profit region city date North Web order id by of and or not in between to from than over \
    under top bottom last first per vs where excluding share average median count distinct margin growth running total \
    month quarter year weeks days March Q5 2024 0 -1 3 1e999 99999999999999999999 4294967296 0.0001 5% $3k 2024-02-30 \
    31/12/9999 pie line scatter histogram heatmap pivot funnel table bins target make it rename remove move sort split \
    only add filter drop step same for which how many ? ; , . \" ' ( ) / * - = < /ask /plan İ ß ﬁ 売上 \u{202e} 👩‍🔬 \n";

#[tokio::test(flavor = "multi_thread")]
async fn any_request_or_feedback_ends_without_a_fault() {
    let word = prop_oneof![12 => select(WORDS.split(' ').collect::<Vec<_>>()).prop_map(String::from), 1 => "\\PC{1,5}"];
    let request =
        (vec(word, 1..10), prop_oneof![9 => Just(" "), 1 => Just("")]).prop_map(|(words, gap)| words.join(gap));
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(9), ..Config::default() });
    let longest = ["sales by ", "(", "top 3 ", "North or ", "a", "\" "].map(|part| part.repeat(4_000 / part.len()));
    let mut requests: Vec<String> = (0..400).map(|_| request.new_tree(&mut runner).unwrap().current()).collect();
    requests.extend(longest);

    let desk = Desk::new().await;
    desk.act("total sales; sales by region").await;
    desk.switch_to(chalkline_spec::Mode::Plan);
    for (number, request) in requests.iter().enumerate() {
        let state = desk.state();
        // Otherwise it is feedback on the plan that waits.
        if let Some(pending) = state.pending.filter(|_| number % 3 == 0) {
            desk.service.abandon(&desk.id, &pending.hash).unwrap();
        }
        match desk.service.send(&desk.id, request.as_str()) {
            Ok(job) => tokio::time::timeout(Duration::from_secs(120), job.finished()).await.expect(request),
            Err(refusal) => assert_eq!(refusal.code(), "invalid_request", "{request}"),
        }
        for event in desk.service.events_after(&desk.id, state.sequence).unwrap() {
            let has_failed = matches!(&event.entry, Entry::Finished(report) if report.outcome == Outcome::Stopped);
            assert!(!has_failed, "{request:?} gave {:?}", event.entry);
        }
    }
}
