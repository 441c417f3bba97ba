//! Settles, from its neighbours, what a word with several senses means.

use chalkline_spec::{Aggregate, Column, DataType, Grain, Kind, Role};

use super::catalogue::{EXACT, SURE};
use super::choices::MOST_OPTIONS;
use super::cue::{Cue, End, Link, Movement, Relative, Verb};
use super::sentence::{Piece, Reduction, Sentence, Term};
use super::tables::SOURCE_WORDS;
use super::vocabulary::{self, Trait};
use super::{columns, ordering};

/// The least score at which a tie between columns is put to the person, and not refused.
const FAIR: f64 = 0.65;

pub fn settle(sentence: &mut Sentence) {
    sentence.reduce(ordering::sorting_verb);
    sentence.reduce(cue_after_all);
    sentence.reduce(ordering::sort_key);
    // Small multiples split a chart, as colours do.
    if let Some(index) = sentence.find(Cue::Multiples) {
        let split = Piece { term: Term::Cue(Cue::Link(Link::Split)), ..sentence.pieces[index].clone() };
        sentence.pieces.insert(index + 1, split);
    }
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

/// The number in "all five regions" only counts them, and "across all sheets" groups by nothing.
fn all_of_them<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let count = sentence.number(index + 1);
    let end = index + 1 + usize::from(count.is_some());
    let column = sentence.column(end).filter(|_| sentence.cue(index) == Some(Cue::All))?;
    if count.is_some_and(|count| count != column.profile.distinct as f64) {
        return None;
    }
    let is_source = column.synonyms.iter().any(|word| SOURCE_WORDS.contains(&&**word));
    let start = index - usize::from(sentence.links(index.wrapping_sub(1), &[Link::By, Link::Of, Link::From]));
    match is_source {
        true => Some(Reduction::new(start..end + 1, Term::Cue(Cue::Filler))),
        false => count.map(|_| Reduction::dropping(index + 1)),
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
        // "from the staff table" says where the data is.
        Term::Cue(Cue::Kind(Kind::Table)) => {
            let is_source = matches!(sentence.term(index.wrapping_sub(1)), Some(Term::Rows | Term::Column(_)))
                && sentence.pieces[index - 1].article == Some(Cue::The);
            is_source
                && sentence.links(index.wrapping_sub(2), &[Link::From, Link::Of])
                && sentence.has_any(|term| matches!(term, Term::Cue(Cue::Kind(kind)) if *kind != Kind::Table))
        }
        // In "paid with Visa", the value says all there is to say.
        Term::Unknown
            if piece.words.ends_with("ed")
                && sentence.links(index + 1, &[Link::Who, Link::By, Link::As, Link::To, Link::From]) =>
        {
            let is_telling = [Trait::Outcome, Trait::Unwelcome, Trait::Money]
                .into_iter()
                .any(|list| columns::is(&piece.words, list));
            let Some(Term::Values(found)) = sentence.term(index + 2).filter(|_| !is_telling) else { return None };
            let guess = found
                .first()
                .map(|(column, _)| format!("“{}” is read as {}.", sentence.typed(index..index + 2), column.name));
            return Some(Reduction::new(index..index + 2, Term::Cue(Cue::Link(Link::Of))).guessing(guess));
        }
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
            let is_grouped = sentence.has_any(|term| matches!(term, Term::Cue(Cue::Link(Link::By) | Cue::OverTime)));
            let is_led = sentence.links(index.wrapping_sub(1), &[Link::By, Link::Per]);
            let is_owner = columns::row_label(dataset) == Some(column)
                && is_grouped
                && sentence
                    .column(index + 1)
                    .is_some_and(|next| columns::is_time(next) || !is_led && columns::is_quantity(next));
            let is_adjacent = sentence
                .pieces
                .get(index + 1)
                .and_then(|next| sentence.text.get(piece.span.end..next.span.start))
                .is_some_and(|gap| gap.trim().is_empty());
            is_owner && is_adjacent || is_thing && !is_asked && sentence.column(index + 1).is_some_and(qualifies)
        }
        _ => false,
    };
    is_idle.then(|| Reduction::dropping(index))
}
