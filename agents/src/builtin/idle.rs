//! Takes out the words that add nothing where they stand.

use chalkline_spec::{Aggregate, Column, DataType, Kind};

use super::catalogue::EXACT;
use super::columns;
use super::cue::{Cue, Link, Relative, Verb};
use super::sentence::{Piece, Reduction, Sentence, Term};
use super::tables::SOURCE_WORDS;
use super::vocabulary::Trait;

const COMPARATIVES: [&str; 12] = [
    "bigger", "larger", "higher", "greater", "longer", "better", "more", "smaller", "lower", "shorter", "worse", "less",
];

/// The column of numbers that stands just before a piece, with no word between.
fn follows_directly<'a>(sentence: &Sentence<'a>, index: usize) -> Option<&'a Column> {
    sentence
        .column(index.checked_sub(1)?)
        .filter(|column| follows_without_gap(sentence, index) && columns::is_quantity(column))
}

fn follows_without_gap(sentence: &Sentence, index: usize) -> bool {
    let both = sentence.pieces.get(index.wrapping_sub(1)).zip(sentence.pieces.get(index));
    both.and_then(|(a, b)| sentence.text.get(a.span.end..b.span.start)).is_some_and(|gap| gap.trim().is_empty())
}

/// In "does a higher price mean fewer orders", "mean" is no average.
pub fn mean_as_a_verb<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let is_comparative = |piece: &Piece| COMPARATIVES.contains(&&*piece.words);
    let is_verb = sentence.cue(index) == Some(Cue::Aggregate(Aggregate::Mean))
        && sentence.pieces[index].words == "mean"
        && sentence.pieces.get(index + 1).is_some_and(is_comparative)
        && sentence.pieces[..index].iter().any(is_comparative);
    is_verb.then(|| Reduction::new(index..index + 1, Term::Cue(Cue::Link(Link::Relation))))
}

/// Words that add nothing where they stand: "product" in "product category", "this" in "this data".
pub fn idle_word<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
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
            if !qualifies && !sentence.links(index + 1, &[Link::By]) {
                return Some(Reduction::new(index..index + 1, Term::Unknown));
            }
            true
        }
        Term::Cue(Cue::Vague) => true,
        Term::Cue(Cue::Share) if piece.words == "%" => {
            follows_directly(sentence, index).is_some_and(|column| column.name.contains('%'))
        }
        // "delivery time" is a duration, and no trend.
        Term::Cue(Cue::OverTime) if piece.words == "time" => {
            follows_directly(sentence, index).is_some_and(|column| columns::is(&column.name, Trait::Duration))
        }
        // In "tip revenue", the column is the revenue.
        Term::Unknown if matches!(&*piece.words, "revenue" | "income" | "takings") => follows_directly(sentence, index)
            .is_some_and(|column| sentence.pieces[index - 1].score >= 0.94 && columns::is(&column.name, Trait::Money)),
        // "Do bigger budgets lead to higher sales" asks how the two are related.
        Term::Unknown | Term::Cue(Cue::Limit(_)) if COMPARATIVES.contains(&&*piece.words) => {
            sentence.has(Cue::Link(Link::Relation)) && sentence.column(index + 1).is_some_and(columns::is_quantity)
        }
        // "from the staff table" says where the data is.
        Term::Cue(Cue::Kind(Kind::Table)) => {
            let is_source = matches!(sentence.term(index.wrapping_sub(1)), Some(Term::Rows | Term::Column(_)))
                && sentence.pieces[index - 1].article == Some(Cue::The);
            is_source
                && sentence.links(index.wrapping_sub(2), &[Link::From, Link::Of])
                && sentence.has_any(|term| matches!(term, Term::Cue(Cue::Kind(kind)) if *kind != Kind::Table))
        }
        // In "line total", the line is a row of an invoice.
        Term::Cue(Cue::Kind(Kind::Line)) if piece.words == "line" && index > 0 && piece.article != Some(Cue::A) => {
            let names_amount = |next: &Piece| {
                let word = next.words.split(' ').next().unwrap_or_default();
                matches!(word, "price" | "total" | "amount" | "value" | "cost" | "quantity" | "discount")
            };
            !sentence.links(index - 1, &[Link::As])
                && sentence.pieces.get(index + 1).is_some_and(names_amount)
                && follows_without_gap(sentence, index + 1)
        }
        // In "paid with Visa", the value says all there is to say.
        Term::Unknown | Term::Column(_)
            if piece.words.ends_with("ed")
                && piece.score < EXACT
                && piece
                    .column()
                    .is_none_or(|column| !columns::is_quantity(column) && columns::yes(column).is_none())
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
            is_owner && follows_without_gap(sentence, index + 1)
                || is_thing && !is_asked && sentence.column(index + 1).is_some_and(qualifies)
        }
        _ => false,
    };
    is_idle.then(|| Reduction::dropping(index))
}

/// The number in "all five regions" only counts them, and "across all sheets" groups by nothing.
pub fn all_of_them<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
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
