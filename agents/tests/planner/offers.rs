use chalkline_agents::completions;
use chalkline_spec::Dashboard;

use crate::port::{built, draft, repairs};

fn refusal(text: &str) -> String {
    let draft = draft(&[text]);
    assert_eq!(draft.dashboard.widgets, [], "{text}");
    draft.unmet.concat()
}

#[test]
fn an_unknown_word_is_offered_as_a_column_and_each_offer_builds() {
    let offers = draft(&["revenue by zyzzyva"]).offers;
    assert_eq!(offers.len(), 3);
    assert_eq!(offers[0].label, "Take “zyzzyva” as Region");
    assert_eq!(offers[0].teaches.as_ref().map(|it| (&*it.words, &*it.column)), Some(("zyzzyva", "Region")));
    let mut meanings: Vec<String> = offers.iter().map(|offer| built(&[&offer.ask])).collect();
    meanings.dedup();
    assert_eq!(meanings.len(), 3);
}

#[test]
fn where_the_data_cannot_answer_it_says_what_it_has() {
    let reason = refusal("revenue by store");
    assert!(reason.contains("“store”") && reason.contains("It has Revenue"), "{reason}");
    assert!(refusal("average salary by region").contains("“salary”"));
}

#[test]
fn a_word_that_narrows_the_rows_is_never_dropped() {
    for text in ["revenue for Atlantis", "revenue excluding refunds", "how many refunded jobs", "revenue 77"] {
        assert_ne!(refusal(text), "");
    }
}

#[test]
fn conditions_that_leave_no_rows_give_no_zero() {
    assert!(refusal("revenue for ovens in the east").contains("There are no rows where"));
}

#[test]
fn nonsense_and_long_texts_are_refused() {
    assert!(refusal("flurb wibble quux").contains("No column or value"));
    assert!(refusal(&"revenue by region or ".repeat(200)).contains("too long"));
}

#[test]
fn each_completion_goes_on_from_the_words_and_builds() {
    let found = completions("revenue by te", repairs().datasets(), &Dashboard::default());
    assert_eq!(found[0], "revenue by technician");
    for typed in ["rev", "revenue b", "average ", "top 5 "] {
        let found = completions(typed, repairs().datasets(), &Dashboard::default());
        assert!(!found.is_empty(), "{typed}");
        for request in found {
            assert!(request.to_lowercase().starts_with(typed), "{request}");
            assert_eq!(draft(&[&request]).unmet, [""; 0]);
        }
    }
}

#[test]
fn what_is_counted_or_ranked_is_completed_as_a_plural_and_never_as_a_value() {
    let complete = |typed| completions(typed, repairs().datasets(), &Dashboard::default());
    assert_eq!(complete("how many jo")[0], "how many jobs");
    assert!(complete("top 3 te")[0].starts_with("top 3 technicians"));
    assert_eq!(complete("top 3 Ok"), [""; 0]);
}
