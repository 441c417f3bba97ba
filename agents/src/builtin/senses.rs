//! Settles, from its neighbours, what a word with several senses means.

use chalkline_spec::{Aggregate, Column, Grain, Role};

use super::catalogue::{EXACT, SURE};
use super::choices::MOST_OPTIONS;
use super::cue::{Cue, End, Link, Movement, Relative, Verb};
use super::idle::{all_of_them, idle_word, mean_as_a_verb};
use super::sentence::{Piece, Reduction, Sentence, Term};
use super::vocabulary::{self};
use super::{columns, ordering};

/// The least score at which a tie between columns is put to the person, and not refused.
const FAIR: f64 = 0.65;

pub fn settle(sentence: &mut Sentence) {
    sentence.reduce(ordering::sorting_verb);
    sentence.reduce(super::units::wanted);
    sentence.reduce(cue_after_all);
    sentence.reduce(ordering::sort_key);
    // Small multiples split a chart, as colours do.
    if let Some(index) = sentence.find(Cue::Multiples) {
        let split = Piece { term: Term::Cue(Cue::Link(Link::Split)), ..sentence.pieces[index].clone() };
        sentence.pieces.insert(index + 1, split);
    }
    sentence.reduce(mean_as_a_verb);
    sentence.reduce(movement);
    sentence.reduce(earlier_period);
    columns_by_year(sentence);
    sentence.reduce(one_column_in_two_pieces);
    sentence.reduce(choose_column);
    sentence.reduce(idle_word);
    sentence.reduce(all_of_them);
}

/// A column named "Total" or "Year" does not take those words out of the language.
fn cue_after_all<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let piece = &sentence.pieces[index];
    let (Term::Columns(_), Some(cue)) = (&piece.term, vocabulary::cue(&piece.words)) else { return None };
    let is_noun = |index| matches!(sentence.term(index), Some(Term::Columns(_) | Term::Rows | Term::Measure(_)));
    let is_relative = |back| matches!(sentence.cue(index.wrapping_sub(back)), Some(Cue::Relative(_)));
    let applies = match cue {
        Cue::Aggregate(_) => is_noun(sentence.past(index + 1, &[Link::Of])),
        // Beside a full date, a column of month names would put every January in one bar.
        Cue::Period(Grain::Month) if is_month_of_a_date(sentence, index) => true,
        Cue::Period(_) => is_relative(1) || (is_relative(2) && sentence.number(index.wrapping_sub(1)).is_some()),
        // "ordered" is something that was done, and no column of orders.
        Cue::Vague if piece.words.ends_with("ed") => {
            matches!(&piece.term, Term::Columns(found) if found.iter().any(|column| column.role == Role::Identifier))
        }
        Cue::Vague => piece.score < EXACT && is_noun(index.wrapping_sub(1)),
        Cue::Sort => sentence.links(index + 1, &[Link::By]) && !sentence.links(index.wrapping_sub(1), &[Link::By]),
        _ => false,
    };
    applies.then(|| Reduction::new(index..index + 1, Term::Cue(cue)))
}

fn is_month_of_a_date(sentence: &Sentence, index: usize) -> bool {
    let has_date = columns::main_time(sentence.catalogue.dataset).is_some_and(|time| time.data_type.is_date());
    let is_cyclic = |column: &&Column| !column.data_type.is_date() && column.profile.distinct <= 12;
    let is_tested =
        matches!(sentence.term(sentence.past(index + 1, &[Link::Is])), Some(Term::Number(_) | Term::Values(_)));
    has_date && !is_tested && matches!(sentence.term(index), Some(Term::Columns(found)) if found.iter().all(is_cyclic))
}

/// "change in sales" and "how did sales change in 2024" are about a difference, and "change the pie" is not.
fn movement<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let is_verb = (index == 0 || sentence.links(index - 1, &[Link::And, Link::Comma, Link::Stop]))
        && !sentence.links(index + 1, &[Link::Of]);
    let names_period = sentence.has_any(|term| matches!(term, Term::Number(_) | Term::Cue(Cue::Relative(_))));
    let asks_for_trend = sentence.part(0..index).has(Cue::Link(Link::How)) && !names_period;
    let is_difference = sentence.cue(index)? == Cue::Verb(Verb::Change) && !is_verb && !asks_for_trend;
    is_difference.then(|| Reduction::new(index..index + 1, Term::Cue(Cue::Movement(Movement::Difference))))
}

/// "on the previous year" says what a change is measured against.
fn earlier_period<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let piece = sentence.pieces.get(index + 1).filter(|piece| piece.cue() == Some(Cue::Relative(Relative::Last)))?;
    let grain = match vocabulary::cue(&sentence.pieces.get(index + 2)?.words) {
        Some(Cue::Period(grain)) => Some(grain),
        _ if sentence.pieces[index + 2].words == "period" => None,
        _ => return None,
    };
    let is_moving = sentence.has_any(|term| matches!(term, Term::Cue(Cue::Movement(_))));
    let is_against = sentence.links(index, &[Link::Versus])
        || is_moving && matches!(&*sentence.pieces[index].words, "on" | "from" | "over");
    (is_against && (is_moving || piece.words != "last"))
        .then(|| Reduction::new(index..index + 3, Term::Cue(Cue::Movement(Movement::Against(grain)))))
}

/// Among columns such as "2019 votes" and "2023 votes", a year anywhere in the sentence picks one.
fn columns_by_year(sentence: &mut Sentence) {
    for index in (0..sentence.pieces.len()).rev() {
        let Some(Term::Columns(family)) = sentence.term(index).cloned() else { continue };
        let pick = |place: usize| {
            let year = sentence.number(place)?;
            let dated = family.iter().filter(|column| columns::year_in(&column.name).map(f64::from) == Some(year));
            Some((place, *dated.min_by_key(|column| column.name.len())?))
        };
        let picks: Vec<(usize, &Column)> = (0..sentence.pieces.len()).filter_map(pick).collect();
        for (place, column) in &picks {
            sentence.pieces[*place].term = Term::Columns(vec![column]);
        }
        if let [(place, column)] = picks[..] {
            sentence.pieces[index].term = Term::Columns(vec![column]);
            let start = place - usize::from(sentence.links(place.wrapping_sub(1), &[Link::Of]));
            sentence.pieces.drain(start..=place);
        } else if !picks.is_empty() {
            sentence.pieces.remove(index);
        }
    }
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
    let dataset = sentence.catalogue.dataset;
    let nearest = all.iter().map(|column| columns::hops(dataset, column)).min();
    let value = sentence.term(sentence.past(index + 1, &[Link::To, Link::From, Link::Of, Link::Is, Link::By]));
    let is_named_elsewhere = |column: &Column| {
        sentence.pieces.iter().any(|other| {
            let (Term::Column(named), Some(related)) = (&other.term, columns::look_up(dataset, column)) else {
                return false;
            };
            *named == column || nearest > Some(0) && columns::origin(dataset, named).0 == &related.dataset
        })
    };
    let preferences: [&dyn Fn(&Column) -> bool; 9] = [
        &|column| column.data_type.is_date() && matches!(sentence.cue(index + 1), Some(Cue::Period(Grain::Day))),
        &|column| matches!(value, Some(Term::Values(found)) if found.iter().any(|(holder, _)| *holder == column)),
        &is_named_elsewhere,
        &|column| column.name == typed && Some(columns::hops(dataset, column)) == nearest,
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
        &|column| Some(columns::hops(dataset, column)) == nearest,
        &|column| all.iter().all(|other| columns::is_time(other)) && Some(column) == main_time,
        &|column| column.profile.distinct > 1,
    ];
    let mut left = all.clone();
    for preference in preferences {
        if left.iter().any(|column| preference(column)) {
            left.retain(|column| preference(column));
        }
    }
    // Words that fit many columns, or only barely, are more likely about something that the data lacks.
    let column = *left.first().filter(|_| left.len() == 1 || left.len() <= MOST_OPTIONS && piece.score >= FAIR)?;
    let is_rival = |other: &&&Column| {
        !left.contains(other) && (columns::hops(dataset, other) == 0 || columns::hops(dataset, column) > 0)
    };
    let options: Vec<&Column> = left.iter().chain(all.iter().filter(is_rival)).copied().collect();
    let (column, guess) = match options.len() {
        1 => (column, (piece.score < SURE).then(|| format!("“{typed}” is read as {}.", column.name))),
        _ => sentence
            .catalogue
            .choices
            .column(typed, options, left.len() > 1)
            .map(|(column, guess)| (column, Some(guess)))?,
    };
    Some(Reduction::new(index..index + 1, Term::Column(column)).guessing(guess))
}
