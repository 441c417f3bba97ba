//! Rates: a number that is one amount over another, or that keeps within the bounds of a share.

use chalkline_spec::Role;
use chalkline_spec::meaning::{Certainty, Hint, Known, Nature, Quotient};

use super::sample::Sample;

const LEAST_ROWS: usize = 6;
const MOST_TERMS: usize = 14;
const FACTORS: [f64; 5] = [1.0, 100.0, 1e3, 1e5, 1e6];
/// Rows that are tried before all of them are.
const TRIAL_ROWS: usize = 8;

pub fn clue(sample: &Sample, position: usize) -> Option<Known<Nature>> {
    let cells = &sample.cells[position];
    if sample.hint(position).is_flow() || sample.distinct(position) < 4 || sample.column(position).role != Role::Measure
    {
        return None;
    }
    let mut terms = sample.quantities();
    terms.retain(|term| {
        *term != position && !matches!(sample.hint(*term), Hint::Rate | Hint::Price) && sample.distinct(*term) > 1
    });
    terms.truncate(MOST_TERMS);
    let rounding = cells.rounding();
    let filled: Vec<usize> = (0..sample.rows).filter(|row| cells.numbers[*row].is_normal()).collect();
    let holds = |part: usize, whole: usize, (form, factor): (Quotient, f64), rows: &[usize], least: usize| {
        let ratio = |row: usize| sample.cells[part].numbers[row] / sample.cells[whole].numbers[row];
        let ratios = rows.iter().map(|row| (factor * form.of(ratio(*row)), *row));
        let (mut fitting, mut tried) = (0, 0);
        for (ratio, row) in ratios.filter(|(ratio, _)| ratio.is_finite()) {
            let own = cells.numbers[row];
            // The part may be the one that was rounded, as an amount is to cents.
            let slack = (rounding * 1.01
                + 0.0051 * factor / sample.cells[whole].numbers[row].abs()
                    * f64::from(sample.cells[part].numbers[row].fract() != 0.0))
            .min(own.abs() / 4.0);
            (fitting, tried) = (fitting + usize::from((ratio - own).abs() <= slack + own.abs() * 1e-6), tried + 1);
        }
        tried >= least && fitting * 100 >= tried * if least == 0 { 70 } else { 95 }
    };
    let trial = &filled[..filled.len().min(TRIAL_ROWS)];
    let pairs = terms
        .iter()
        .flat_map(|part| terms.iter().map(move |whole| (*part, *whole)))
        .filter(|(part, whole)| part != whole);
    let plain = FACTORS.map(|factor| (Quotient::Plain, factor));
    let shifted = [Quotient::Remainder, Quotient::Excess].map(|form| [(form, 1.0), (form, 100.0)]).concat();
    let mut tries = plain.into_iter().chain(shifted).flat_map(|shape| pairs.clone().map(move |pair| (pair, shape)));
    let ((part, whole), (form, factor)) = tries.find(|&((part, whole), shape)| {
        holds(part, whole, shape, trial, 0)
            && holds(part, whole, shape, &filled, LEAST_ROWS)
            && (shape.0 != Quotient::Plain || is_the_rate(sample, position, whole, shape.1))
    })?;
    let (part, whole) = (sample.name(part).to_owned(), sample.name(whole).to_owned());
    let times =
        if factor == 1.0 { String::new() } else { format!(", × {}", chalkline_spec::wording::number(factor as u64)) };
    let evidence = format!("It equals {}{times}, row after row.", form.written(&part, &whole));
    Some(Known::shown(Nature::Ratio { part: Some(part), whole, factor, form }, evidence))
}

/// Where a = b × c, either of b and c is a ÷ the other. The rate is the one that is named so, that is a fraction, or
/// that is not a count.
fn is_the_rate(sample: &Sample, position: usize, whole: usize, factor: f64) -> bool {
    let is_fraction = |at: usize| sample.cells[at].filled().all(|number| number.abs() <= factor);
    let [own, other] = [position, whole].map(|at| &sample.cells[at]);
    if sample.hint(position).is_averaged() || sample.hint(whole).is_flow() && sample.hint(whole) != Hint::Money {
        return true;
    }
    match (is_fraction(position), is_fraction(whole)) {
        (true, false) => true,
        (false, true) => false,
        _ => {
            !sample.hint(whole).is_averaged()
                && !own.are_whole()
                && (other.are_whole() || own.rounding() < other.rounding().min(0.001))
        }
    }
}

/// Fractions of one, or figures that crowd beneath a hundred. Shares of a single whole do add up.
pub fn bounded(sample: &Sample, position: usize) -> Option<Known<Nature>> {
    let (cells, profile) = (&sample.cells[position], &sample.column(position).profile);
    let (min, max, sum) = (profile.min.as_f64()?, profile.max.as_f64()?, profile.sum?);
    let is_whole = |whole: f64| (sum - whole).abs() < whole / 50.0 && min >= 0.0 && profile.distinct > 1;
    if (is_whole(1.0) && max < 1.0 || is_whole(100.0))
        && matches!(sample.hint(position), Hint::Rate | Hint::Property)
        && sample.rows < 1000
    {
        return Some(Known::shown(Nature::Flow, "Its values are shares that make up one whole."));
    }
    let middle = super::sample::median(cells.filled().collect())?;
    let evidence = match () {
        () if (min, max) == (1.0, 5.0) && middle >= 3.0 && sample.rows >= 30 && !cells.are_whole() => {
            "It runs from 1 to 5, as a score does."
        }
        () if profile.distinct < LEAST_ROWS as u64 || cells.are_whole() => return None,
        () if min >= 0.0 && max <= 1.0 => "Every value lies between 0 and 1.",
        () if min >= 50.0 && max <= 100.0 && middle >= 80.0 && max >= 93.0 => {
            "Its values crowd just beneath 100, and none is above."
        }
        () => return None,
    };
    Some(Known::new(Nature::Rate, Certainty::Mixed, evidence))
}
