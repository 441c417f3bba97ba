//! Settles, from its neighbours, what a word with several senses means.

use chalkline_spec::{Aggregate, Column, DataType, Role, wording};

use super::catalogue::{EXACT, SURE};
use super::columns;
use super::cue::{Cue, End, Link, Relative, Verb};
use super::sentence::{Reduction, Sentence, Term};
use super::vocabulary::{self, Trait};

pub fn settle(sentence: &mut Sentence) {
    sentence.reduce(cue_after_all);
    sentence.reduce(one_column_in_two_pieces);
    sentence.reduce(choose_column);
    sentence.reduce(idle_word);
}

/// A column named "Total" or "Year" does not take those words out of the language.
fn cue_after_all<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let piece = &sentence.pieces[index];
    let (Term::Columns(_), Some(cue)) = (&piece.term, vocabulary::cue(&piece.words)) else { return None };
    let is_noun = |index| matches!(sentence.term(index), Some(Term::Columns(_) | Term::Rows | Term::Measure(_)));
    let is_relative = |back| matches!(sentence.cue(index.wrapping_sub(back)), Some(Cue::Relative(_)));
    let applies = match cue {
        Cue::Aggregate(_) => is_noun(sentence.past(index + 1, &[Link::Of])),
        Cue::Period(_) => is_relative(1) || (is_relative(2) && sentence.number(index.wrapping_sub(1)).is_some()),
        Cue::Vague => piece.score < EXACT && is_noun(index.wrapping_sub(1)),
        Cue::Sort => sentence.links(index + 1, &[Link::By]) && !sentence.links(index.wrapping_sub(1), &[Link::By]),
        _ => false,
    };
    applies.then(|| Reduction::new(index..index + 1, Term::Cue(cue)))
}

/// "country of origin", where both words point to the same column.
fn one_column_in_two_pieces<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let next = sentence.past(index + 1, &[Link::Of]);
    let (Term::Columns(these), Term::Columns(those)) = (sentence.term(index)?, sentence.term(next)?) else {
        return None;
    };
    let shared: Vec<&Column> = these.iter().filter(|column| those.contains(column)).copied().collect();
    (!shared.is_empty()).then(|| Reduction::new(index..next + 1, Term::Columns(shared)))
}

fn choose_column<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let piece = &sentence.pieces[index];
    let Term::Columns(all) = &piece.term else { return None };
    let typed = sentence.typed(index..index + 1);
    let before = sentence.cue(index.wrapping_sub(1));
    let has_word =
        |column: &Column, words: [&str; 3]| columns::stems(&column.name).iter().any(|stem| words.contains(&&**stem));
    let main_time = columns::main_time(sentence.catalogue.dataset);
    let preferences: [&dyn Fn(&Column) -> bool; 5] = [
        &|column| column.name == typed,
        &|column| match before {
            Some(Cue::Aggregate(Aggregate::Count | Aggregate::DistinctCount)) | None => true,
            Some(Cue::Aggregate(_)) => columns::is_quantity(column),
            Some(Cue::Link(Link::By | Link::Split)) => column.role != Role::Measure,
            Some(_) => true,
        },
        &|column| match before {
            Some(Cue::Aggregate(Aggregate::Max) | Cue::Rank(_, End::High)) => {
                has_word(column, ["max", "maximum", "high"])
            }
            Some(Cue::Aggregate(Aggregate::Min) | Cue::Rank(_, End::Low)) => {
                has_word(column, ["min", "minimum", "low"])
            }
            _ => true,
        },
        &|column| all.iter().all(|other| columns::is_time(other)) && Some(column) == main_time,
        &|column| column.profile.distinct > 1,
    ];
    let mut left = all.clone();
    for preference in preferences {
        if left.iter().any(|column| preference(column)) {
            left.retain(|column| preference(column));
        }
    }
    let [column] = left[..] else { return None };
    let others = all.iter().filter(|other| other.name != column.name).map(|other| &other.name);
    let guess = match all.len() {
        1 => (piece.score < SURE).then(|| format!("“{typed}” is read as {}.", column.name)),
        _ => Some(format!("“{typed}” is read as {}, not {}.", column.name, wording::listed(others.take(3), "or"))),
    };
    Some(Reduction::new(index..index + 1, Term::Column(column)).guessing(guess))
}

/// Words that add nothing where they stand: "product" in "product category", "this" in "this data".
fn idle_word<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let piece = &sentence.pieces[index];
    let dataset = sentence.catalogue.dataset;
    let next = sentence.term(index + 1);
    let is_idle = match &piece.term {
        Term::Cue(Cue::Rows) => return Some(Reduction::new(index..index + 1, Term::Rows)),
        // "by type" asks for a column, which is missing.
        Term::Cue(Cue::Vague) if sentence.links(index.wrapping_sub(1), &[Link::By, Link::Per, Link::Split]) => {
            let qualifies = matches!(
                sentence.term(sentence.past(index + 1, &[Link::Of])),
                Some(Term::Column(_) | Term::Columns(_))
            );
            if !qualifies {
                return Some(Reduction::new(index..index + 1, Term::Unknown));
            }
            true
        }
        Term::Cue(Cue::Vague) => true,
        Term::Cue(Cue::Relative(Relative::This)) if piece.words == "this" => {
            if matches!(next, Some(Term::Cue(Cue::Period(_)))) {
                return None;
            }
            let follows = sentence.text[piece.span.end..].trim_start().to_lowercase();
            let is_data = ["data", "file", "sheet", "spread", "dashboard"].iter().any(|noun| follows.starts_with(noun));
            return Some(Reduction::new(index..index + 1, Term::Cue(if is_data { Cue::Filler } else { Cue::It })));
        }
        // After a noun, "that" opens a description of it.
        Term::Cue(Cue::It) if piece.words == "that" && next.is_some() => {
            let follows_noun = matches!(
                sentence.term(index.wrapping_sub(1)),
                Some(Term::Rows | Term::Column(_) | Term::Cue(Cue::Share | Cue::Dashboard | Cue::Chart | Cue::Kind(_)))
            );
            return follows_noun.then(|| Reduction::new(index..index + 1, Term::Cue(Cue::Link(Link::Who))));
        }
        Term::Cue(Cue::Verb(Verb::Change)) => sentence.part(0..index).has(Cue::Link(Link::How)),
        Term::Column(column) => {
            let is_thing = piece.score < EXACT && !piece.is_plural() && columns::entity(column).is_some();
            let qualifies = |next: &Column| match next.data_type {
                DataType::Text | DataType::Date | DataType::DateTime => columns::yes(next).is_none(),
                DataType::Integer | DataType::Float | DataType::Boolean => columns::is_nearly_unique(dataset, column),
            };
            let is_asked =
                sentence.links(index.wrapping_sub(1), &[Link::Which]) && columns::is(&column.name, Trait::Label);
            is_thing && !is_asked && sentence.column(index + 1).is_some_and(qualifies)
        }
        _ => false,
    };
    is_idle.then(|| Reduction::dropping(index))
}
