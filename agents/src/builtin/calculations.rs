//! Turns aggregates, counts, rates and arithmetic into measures.

use chalkline_spec::{Aggregate, Calculation, Column, Grain, NumberFormat, Role};

use super::arithmetic::{arithmetic, per_period};
use super::counts::count;
use super::cue::{Cue, End, Link, Rank};
use super::sentence::{Reduction, Sentence, Term};
use super::vocabulary::Trait;
use super::{columns, formulas, measures, netting};

pub fn reduce(sentence: &mut Sentence) {
    sentence.reduce(netting::net);
    sentence.reduce(netting::additions);
    sentence.reduce(rate);
    sentence.reduce(extreme);
    sentence.reduce(count);
    sentence.reduce(percentile);
    sentence.reduce(closing);
    sentence.reduce(formulas::product);
    sentence.reduce(aggregate);
    sentence.reduce(per_period);
    sentence.reduce(arithmetic);
    // Once more, for what waited on a bracket.
    sentence.reduce(arithmetic);
    sentence.reduce(formulas::definition);
}

fn quantity<'a>(sentence: &Sentence<'a>, index: usize) -> Option<&'a Column> {
    sentence.column(index).filter(|column| columns::is_quantity(column))
}

/// "churn rate", "rate of cancelled", "discount rate".
fn rate<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let cue = sentence.cue(index).filter(|cue| matches!(cue, Cue::Rate | Cue::Share))?;
    let rate_of = |place: usize| match sentence.term(place)? {
        Term::Condition(clause) if cue == Cue::Rate => Some(Term::Measure(measures::outcome_rate(dataset, clause))),
        Term::Column(column) => match measures::says_yes(column) {
            Some(yes) => Some(Term::Measure(measures::rate(dataset, &yes))),
            None => {
                let is_fraction = column.format == NumberFormat::Percent || column.profile.max.as_f64()? <= 1.0;
                (is_fraction && place < index).then_some(Term::Column(column))
            }
        },
        Term::Measure(measure) if place < index && measure.format == NumberFormat::Percent => {
            Some(Term::Measure(measure.clone()))
        }
        _ => None,
    };
    let next = sentence.past(index + 1, &[Link::Of]);
    let is_grouping = sentence.links(index.wrapping_sub(2), &[Link::By, Link::Per]) && cue == Cue::Share;
    let before =
        rate_of(index.wrapping_sub(1)).filter(|_| !is_grouping).map(|term| Reduction::new(index - 1..index + 1, term));
    before.or_else(|| rate_of(next).map(|term| Reduction::new(index..next + 1, term)))
}

/// "highest price" is a maximum, unless it ranks something: "the shop with the highest sales".
fn extreme<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let Cue::Rank(Rank::Extreme, end) = sentence.cue(index)? else { return None };
    let mut next = sentence.past(index + 1, &[Link::Of]);
    next += usize::from(matches!(sentence.cue(next), Some(Cue::Every(Grain::Day))));
    quantity(sentence, next)?;
    let is_ranked = |place: usize| {
        let is_grouping = sentence.links(place.wrapping_sub(1), &[Link::By, Link::Per]);
        let is_subject = place < index || place == next + 1;
        match sentence.term(place) {
            Some(Term::Column(column)) => !columns::is_quantity(column) && !is_grouping && is_subject,
            Some(Term::Cue(Cue::Period(_) | Cue::Part(_)) | Term::Rows) => !is_grouping && is_subject,
            term => matches!(term, Some(Term::Number(_) | Term::Cue(Cue::Link(Link::Which)))),
        }
    };
    let function = if end == End::High { Aggregate::Max } else { Aggregate::Min };
    let is_value = !(0..sentence.pieces.len()).any(is_ranked);
    is_value.then(|| Reduction::new(index..index + 1, Term::Cue(Cue::Aggregate(function))))
}

/// "90th percentile".
fn percentile<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let rank = sentence.number(index).filter(|rank| rank.fract() == 0.0 && (0.0..=100.0).contains(rank))?;
    let term = Term::Cue(Cue::Aggregate(Aggregate::Percentile(rank as u8)));
    (sentence.cue(index + 1) == Some(Cue::Percentile)).then(|| Reduction::new(index..index + 2, term))
}

/// "closing balance", "latest stock".
fn closing<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let column = quantity(sentence, index + 1)?;
    let is_asked = match sentence.cue(index)? {
        Cue::Closing | Cue::Relative(_) => {
            !columns::is_averaged(column)
                || columns::main_time(sentence.catalogue.dataset)?.profile.distinct == sentence.catalogue.dataset.rows
        }
        _ => false,
    };
    let measure = measures::last(sentence.catalogue.dataset, column).filter(|_| is_asked)?;
    Some(Reduction::new(index..index + 2, Term::Measure(measure)))
}

/// An aggregate applies to the next column, past any words that describe it, or else to the one before.
fn aggregate<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let Cue::Aggregate(function) = sentence.cue(index)? else { return None };
    if matches!(function, Aggregate::Count | Aggregate::DistinctCount) {
        return (function == Aggregate::Count || sentence.has_any(|term| matches!(term, Term::Measure(_))))
            .then(|| Reduction::dropping(index));
    }
    let describes = |place: &usize| {
        matches!(
            sentence.term(*place),
            Some(Term::Condition(_) | Term::Cue(Cue::Every(_) | Cue::Link(Link::Of) | Cue::All))
        ) || (sentence.term(*place) == Some(&Term::Rows)
            && quantity(sentence, sentence.past(place + 1, &[Link::Of])).is_some())
    };
    let next = (index + 1..).find(|place| !describes(place))?;
    let of = |column: &Column| Term::Measure(measures::aggregate(dataset, function, column));
    let is_extreme = matches!(function, Aggregate::Min | Aggregate::Max);
    Some(match sentence.term(next) {
        Some(Term::Column(column)) if columns::is_quantity(column) && next == index + 1 => {
            Reduction::new(index..next + 1, of(column))
        }
        Some(Term::Column(column)) if columns::is_quantity(column) => Reduction::new(next..next + 1, of(column)),
        Some(Term::Column(column)) if columns::yes(column).is_some() && function == Aggregate::Mean => {
            Reduction::dropping(index)
        }
        Some(Term::Column(column)) if function == Aggregate::Sum && columns::yes(column).is_some() => {
            Reduction::new(index..next + 1, Term::Condition(measures::says_yes(column)?))
        }
        Some(Term::Column(column)) if dataset.has_figures_as_text(column) => {
            Reduction::refusing(index..next + 1, columns::read_as_text(column))
        }
        Some(Term::Column(column))
            if function == Aggregate::Sum && (column.role == Role::Identifier || sentence.pieces[next].is_plural()) =>
        {
            Reduction::new(next..next + 1, Term::Measure(measures::how_many(dataset, column)))
        }
        Some(Term::Column(column)) => {
            let what = if is_extreme { "lowest or highest" } else { "total or average" };
            Reduction::refusing(
                index..next + 1,
                format!("{} does not hold quantities, so it has no {what}", column.name),
            )
        }
        Some(Term::Rows) if function == Aggregate::Sum && !columns::is(&sentence.pieces[next].words, Trait::Money) => {
            Reduction::new(next..next + 1, Term::Measure(measures::rows(dataset)))
        }
        Some(Term::Measure(measure)) => match &measure.calculation {
            Calculation::Aggregate { function: own, .. } if *own == function => Reduction::dropping(index),
            Calculation::Formula { .. } if matches!(function, Aggregate::Sum | Aggregate::Mean) => {
                Reduction::dropping(index)
            }
            _ if function == Aggregate::Sum
                || sentence.links(next + 1, &[Link::Per])
                    && sentence.column(next + 2).is_some()
                    && function == Aggregate::Mean
                    && columns::entity(sentence.column(next + 2)?).is_some() =>
            {
                Reduction::dropping(index)
            }
            _ => Reduction::refusing(
                index..next + 1,
                "One summary cannot be taken of another yet. Ask for the inner one",
            ),
        },
        // "lowest and highest price".
        Some(Term::Cue(Cue::Link(Link::And | Link::Comma)))
            if matches!(sentence.cue(next + 1), Some(Cue::Aggregate(_)))
                && quantity(sentence, index.wrapping_sub(1)).is_none() =>
        {
            let column = (next..sentence.pieces.len()).find_map(|place| quantity(sentence, place))?;
            Reduction::new(index..index + 1, of(column))
        }
        _ => {
            let is_grouping = sentence.links(index.wrapping_sub(2), &[Link::By, Link::Per]);
            Reduction::new(
                index.checked_sub(1)?..index + 1,
                of(quantity(sentence, index - 1).filter(|_| !is_grouping)?),
            )
        }
    })
}
