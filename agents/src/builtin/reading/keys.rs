//! Counts a thing once where it has several rows: "orders", in a table of their lines.

use std::ops::Range;

use super::frame::{Frame, Sheet};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::grammar::tree::Quantity;
use crate::builtin::link::{Field, Link, Sense};
use crate::builtin::schema::columns;

pub fn count_once<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    if let Some(first) = frame.measures.first_mut().filter(|first| first.value == Quantity::Rows)
        && let Some((_, key)) = asked_for(&first.span, sheet)
    {
        first.value = Quantity::Things(key);
    }
    vec![frame]
}

/// The key whose things the measure's words name, or the text's first words, with where those stand.
pub fn asked_for<'a>(measure: &Range<usize>, sheet: &Sheet<'_, 'a>) -> Option<(Range<usize>, Field<'a>)> {
    let lattice = &sheet.grammar.lattice;
    let named = |Link { span, sense, .. }: &Link<'a>| {
        let Sense::Column(key) = *sense else { return None };
        let is_subject = measure.contains(&span.start) || sheet.is_idle(span.start) && span.start <= sheet.opening();
        let says_rows = lattice.stems[span.end - 1..].iter().take(2).any(|stem| Trait::Row.has(stem));
        let is_named = is_subject
            && !says_rows
            && columns::is_shared_key(lattice.dataset, &key)
            && columns::entity(&key).is_some_and(|thing| columns::stems(&thing) == lattice.stems[span.clone()]);
        is_named.then(|| (span.clone(), key))
    };
    lattice.links.iter().find_map(named)
}
