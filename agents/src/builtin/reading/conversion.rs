//! Settles the unit that figures are shown in.

use super::frame::{Frame, Sheet};
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Item, Operand, Quantity};
use crate::builtin::schema::columns;
use crate::builtin::schema::units::{self, Scale};

/// "in hours". A unit that only repeats a column's own changes nothing.
pub fn convert<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let mut asked = sheet
        .phrases
        .iter()
        .filter_map(|phrase| if let Item::Unit(scale) = phrase.item { Some((scale, phrase.span.start)) } else { None });
    let Some((scale, at)) = asked.next() else {
        let mut used = sheet.links().filter(|link| link.evidence.has(Feature::OtherUnit));
        let Some(start) = used.next().map(|link| link.span.start) else { return vec![frame] };
        let is_measured = matches!(&frame.measures[..], [only] if only.span.contains(&start) && only.value.operand().is_some_and(|it| it.column().is_some()));
        frame.reading.unit = Scale::named(sheet.word(start)).map(|scale| (scale, None));
        return if is_measured && frame.reading.tests.is_empty() { vec![frame] } else { Vec::new() };
    };
    let stated = asked.next().map(|(stated, _)| stated);
    let mut first = frame.measures.first().map(|measure| measure.value.plain());
    while let Some(Quantity::Across(_, inner, _) | Quantity::Only(inner, _) | Quantity::Formula(inner, ..)) = first {
        first = Some(inner.plain());
    }
    let is_asked = sheet.word(at.wrapping_sub(1)) == "in" || sheet.word(at.wrapping_sub(1)) == "many";
    let is_led = sheet.grammar.stakes[at.saturating_sub(1)].joints.iter().any(|cue| cue.groups());
    let doubt = match first.and_then(Quantity::operand) {
        _ if is_led
            || !sheet.grammar.lattice.is_plural(at) && matches!(scale, Scale::Time(_)) && sheet.word(at).len() > 3 =>
        {
            return Vec::new();
        }
        None if first.is_none() && frame.is_change() && is_asked => 0.0,
        Some(Operand::Between { .. }) if matches!(scale, Scale::Time(_)) => 0.0,
        Some(Operand::Column(column)) if let Some((own, _)) = units::scale_of(column) => {
            if own.in_terms_of(scale).is_none() {
                return Vec::new();
            }
            0.0
        }
        Some(Operand::Column(column)) if !columns::is_money(column) => {
            if stated.is_some() {
                0.0
            } else if is_asked {
                1.0
            } else {
                1.5
            }
        }
        Some(Operand::Formula(..)) => 1.0,
        _ => return Vec::new(),
    };
    frame.reading.unit = Some((scale, stated));
    frame.note(Feature::ImpliedUnit, doubt);
    vec![frame.noting(Feature::IdleUnit, !is_asked)]
}
