//! Ties each phrase that was a guess to the widgets whose numbers rest on it.

use chalkline_spec::wording::name_parts;
use chalkline_spec::{Dashboard, Guess, Query, Widget};

use crate::Draft;

/// Those of `earlier` that the draft leaves in force, then its own. `start` is the dashboard that it was made from.
pub(crate) fn after(draft: &Draft, start: &Dashboard, earlier: &[Guess]) -> Vec<Guess> {
    let is_kept = |guess: &&Guess| match (start.widget(&guess.widget), draft.dashboard.widget(&guess.widget)) {
        (Some(then), Some(now)) => guess_holds(guess, &then.query, &now.query),
        // Its step is unticked, and may come back.
        (None, None) => true,
        (Some(_), None) | (None, Some(_)) => false,
    };
    let mut guesses: Vec<Guess> = earlier.iter().filter(is_kept).cloned().collect();
    let is_changed = |widget: &&Widget| start.widget(&widget.id).is_none_or(|old| old.query != widget.query);
    let changed: Vec<&Widget> = draft.dashboard.widgets.iter().filter(is_changed).collect();
    for (place, reading) in draft.read_as.iter().enumerate() {
        // A reading does not name its widget. They pair off in order, unless some part made none or several.
        let own = if changed.len() == draft.read_as.len() { &changed[place..=place] } else { &changed[..] };
        for text in reading.guesses() {
            let names_a_column = |widget: &&Widget| !named(text, &widget.query).is_empty();
            let pool = if own.iter().any(names_a_column) { own } else { &changed[..] };
            let naming: Vec<&Widget> = pool.iter().copied().filter(names_a_column).collect();
            for widget in if naming.is_empty() { own } else { &naming[..] } {
                let guess = Guess { widget: widget.id.clone(), text: text.to_owned() };
                if !guesses.contains(&guess) {
                    guesses.push(guess);
                }
            }
        }
    }
    guesses
}

/// Whether a query still has every part that a guess was about: those on the columns that it names, or else all.
pub fn guess_holds(guess: &Guess, then: &Query, now: &Query) -> bool {
    let named = named(&guess.text, then);
    let is_about = |columns: Vec<&str>| named.is_empty() || columns.iter().any(|column| named.contains(column));
    let mut calculations = then.measures.iter().map(|measure| &measure.calculation);
    then.dataset == now.dataset
        && named.iter().all(|column| now.columns_read().contains(column))
        && calculations.all(|old| !is_about(old.columns()) || now.measures.iter().any(|new| new.calculation == *old))
        && then.dimensions.iter().all(|old| !is_about(vec![old.column()]) || now.dimensions.contains(old))
        && then.filters.iter().all(|old| !is_about(old.columns()) || now.filters.contains(old))
}

/// The columns of a query that a phrase names.
fn named<'a>(phrase: &str, query: &'a Query) -> Vec<&'a str> {
    let spaced = |text: &str| format!(" {} ", name_parts(text).join(" ").to_lowercase());
    let phrase = spaced(phrase);
    query.columns_read().into_iter().filter(|column| phrase.contains(&spaced(column))).collect()
}
