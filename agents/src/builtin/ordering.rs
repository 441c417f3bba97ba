//! Reads rankings and sort orders.

use chalkline_spec::{Aggregate, Sort};

use super::columns;
use super::cue::{Axis, Cue, End, Link, Rank};
use super::reading::{Reading, Refusal};
use super::sentence::{Piece, Reduction, Sentence, Term};

/// How many "the top" are when no number is given.
const USUAL_TOP: u32 = 10;

const BREAKS: [Link; 3] = [Link::Comma, Link::Stop, Link::And];

fn is_direction(term: &Term) -> bool {
    matches!(term, Term::Cue(Cue::Direction(_) | Cue::Alphabetical))
}

/// "order" and "rank" are verbs where they open a clause that gives a direction, even in a table of orders.
pub fn sorting_verb<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let piece = &sentence.pieces[index];
    let is_open = matches!(piece.term, Term::Unknown | Term::Columns(_) | Term::Rows)
        && matches!(&*piece.words, "order" | "rank");
    let opens_clause = index == 0 || sentence.links(index - 1, &BREAKS) || piece.term == Term::Unknown;
    let end = (index..sentence.pieces.len()).find(|end| sentence.links(*end, &BREAKS)).unwrap_or(sentence.pieces.len());
    let is_directed = sentence.part(index..end).has_any(is_direction)
        || sentence.term(index.wrapping_sub(1)).is_some_and(is_direction);
    (is_open && opens_clause && is_directed).then(|| Reduction::new(index..index + 1, Term::Cue(Cue::Sort)))
}

/// In a closing clause about order, "the names" and "the total number" point at the axes and ask for nothing new.
pub fn sort_key<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let start = (0..index).rfind(|start| sentence.links(*start, &BREAKS))?;
    let end = (index..sentence.pieces.len()).find(|end| sentence.links(*end, &BREAKS)).unwrap_or(sentence.pieces.len());
    let (before, piece) = (sentence.part(0..start), &sentence.pieces[index]);
    if !sentence.part(start..end).has_any(is_direction) || !before.has_any(|term| matches!(term, Term::Columns(_))) {
        return None;
    }
    let is_summarised = before.has_any(|term| matches!(term, Term::Cue(Cue::Aggregate(_))));
    if piece.cue() == Some(Cue::Aggregate(Aggregate::Count)) && is_summarised {
        let noun = sentence.past(index + 1, &[Link::Of]);
        let is_restated = |term: &Term| {
            matches!(term, Term::Columns(found) if found.iter().all(|column| !columns::is_quantity(column)))
                || *term == Term::Rows
        };
        let end = match sentence.term(noun) {
            Some(term) if is_restated(term) && before.has(Cue::Aggregate(Aggregate::Count)) => noun + 1,
            Some(Term::Columns(_) | Term::Rows) => return None,
            _ => index + 1,
        };
        return Some(Reduction::new(index..end, Term::Cue(Cue::Axis(Axis::Values))));
    }
    let is_names = piece.words == "names"
        && !matches!(piece.term, Term::Cue(Cue::Axis(_)))
        && !before.has_any(|term| *term == piece.term && matches!(term, Term::Columns(_)));
    is_names.then(|| Reduction::new(index..index + 1, Term::Cue(Cue::Axis(Axis::Keys))))
}

pub fn order(sentence: &Sentence, reading: &mut Reading) -> Result<(), Refusal> {
    let cues = || sentence.pieces.iter().filter_map(|piece| piece.cue());
    let ranks: Vec<(Rank, End)> =
        cues().filter_map(|cue| if let Cue::Rank(rank, end) = cue { Some((rank, end)) } else { None }).collect();
    let direction = cues().find_map(|cue| if let Cue::Direction(end) = cue { Some(end) } else { None });
    let by_measure = |end| if end == End::High { Sort::Largest } else { Sort::Smallest };
    if let Some((rank, end)) = ranks.first() {
        if ranks.iter().any(|(_, other)| other != end) {
            return Err(
                "One chart cannot show both ends of a ranking. Ask for the top and the bottom separately".to_owned()
            );
        }
        reading.look.sort = Some(by_measure(*end));
        let asks_which = sentence.has(Cue::Link(Link::Which));
        if *rank == Rank::Leaders && reading.look.limit.is_none() && !asks_which {
            reading.look.limit = Some(USUAL_TOP);
            reading.guesses.push(format!("No number was given, so at most {USUAL_TOP} are shown."));
        }
        return Ok(());
    }
    let opens = |piece: &Piece| matches!(piece.cue(), Some(Cue::Sort | Cue::Direction(_) | Cue::Alphabetical));
    let Some(start) = sentence.pieces.iter().position(opens) else { return Ok(()) };
    let is_key = |index: usize| match sentence.term(index)? {
        Term::Cue(Cue::Axis(axis)) => Some(*axis == Axis::Keys),
        Term::Cue(Cue::Period(_) | Cue::OverTime | Cue::Part(_)) => Some(true),
        Term::Measure(_) => Some(false),
        Term::Column(column) => Some(reading.groupings.iter().any(|grouping| grouping.column() == column.name)),
        _ => None,
    };
    let last_by = (start..sentence.pieces.len()).rfind(|index| sentence.links(*index, &[Link::By]));
    let ahead = (last_by.unwrap_or(start)..sentence.pieces.len()).find_map(is_key);
    let behind = || (0..start).rev().find(|index| !sentence.links(*index, &[Link::Of, Link::From]));
    let stated_behind = || {
        behind()
            .filter(|index| (0..*index).any(|earlier| sentence.links(earlier, &[Link::Comma, Link::Stop])))
            .and_then(is_key)
    };
    let by_keys = sentence.has(Cue::Alphabetical) || ahead.or_else(stated_behind).unwrap_or(false);
    reading.look.sort = Some(match (by_keys, direction) {
        (true, Some(End::High)) => Sort::KeysDescending,
        (true, Some(End::Low) | None) => Sort::KeysAscending,
        (false, end) => by_measure(end.unwrap_or(End::High)),
    });
    Ok(())
}
