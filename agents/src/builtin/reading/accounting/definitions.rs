//! In "takings (price times quantity)", the words before the definition only name it.

use std::ops::RangeInclusive;

use chalkline_spec::wording;

use crate::builtin::english::cue::Cue;
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::grammar::tree::{Operand, Quantity};
use crate::builtin::reading::Derivation;
use crate::builtin::reading::frame::{Frame, Head, Sheet};

/// The most words that a definition may excuse.
const LONGEST_NAME: usize = 4;

fn is_formula(quantity: &Quantity) -> bool {
    !matches!(quantity.operand(), Some(Operand::Column(_))) && !quantity.is_count()
}

/// Where the first definition starts.
pub fn start(frame: &Frame, sheet: &Sheet) -> Option<usize> {
    let defines = |lead: &[Cue], start: usize| {
        lead.contains(&Cue::Means) || lead.contains(&Cue::Open) || sheet.word(start) == "("
    };
    let is_span = |measure: &Head<Quantity>| {
        matches!(measure.value.operand(), Some(Operand::Between { .. })) && measure.follows(&[Cue::Comma])
    };
    let formulas =
        frame.measures.iter().filter(|it| is_formula(&it.value) && defines(&it.lead, it.span.start) || is_span(it));
    let filters = frame.filters.iter().filter(|it| defines(&it.lead, it.span.start));
    formulas.map(|it| it.span.start).chain(filters.map(|it| it.span.start)).min()
}

/// Stops charging for the name, and heads the figure with it.
pub fn excuse(derivation: &mut Derivation, sheet: &Sheet, start: usize) {
    let Some(name) = name_before(&derivation.unexplained, start) else { return };
    derivation.unexplained.retain(|(index, _)| !name.contains(index));
    derivation.evidence.note(Feature::Echo, 2.0);
    if let [measure] = &mut derivation.reading.measures[..]
        && is_formula(measure)
        && !matches!(measure, Quantity::Called(..))
    {
        let typed = sheet.grammar.lattice.typed(*name.start()..name.end() + 1);
        *measure = Quantity::Called(wording::capitalised(typed), measure.clone().into());
    }
}

fn name_before(unexplained: &[(usize, Evidence)], start: usize) -> Option<RangeInclusive<usize>> {
    let narrows = [Feature::SkipNegation, Feature::SkipNumber, Feature::SkipValue];
    let is_noun = |cost: &Evidence| cost.score < -1.0 && !narrows.iter().any(|feature| cost.has(*feature));
    let is_lost = |index: &usize| unexplained.iter().any(|(other, cost)| other == index && is_noun(cost));
    let last = (0..start).rev().find(is_lost)?;
    Some((last.saturating_sub(LONGEST_NAME - 1)..=last).rev().take_while(is_lost).last()?..=last)
}
