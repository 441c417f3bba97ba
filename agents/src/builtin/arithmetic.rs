//! Turns "divided by", "minus" and "per" into arithmetic on measures.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Aggregate, Calculation, DataType, Grain, Measure, NumberFormat, Operator};

use super::catalogue::EXACT;
use super::cue::{Cue, Link};
use super::sentence::{Reduction, Sentence, Term};
use super::{columns, dates, measures};

/// "average monthly sales" is an average of totals, which a query cannot take, unless the period is a day.
pub fn per_period<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let Term::Measure(measure) = sentence.term(index)? else { return None };
    let Calculation::Aggregate { function, of, .. } = &measure.calculation else { return None };
    let name = of.column()?;
    let (range, grain) = match (sentence.cue(index.wrapping_sub(1)), sentence.cue(index + 2)) {
        (Some(Cue::Every(grain)), _)
            if sentence.pieces[index].words.split(' ').count() == 1
                || matches!(sentence.cue(index.wrapping_sub(2)), Some(Cue::Aggregate(_))) =>
        {
            (index - 1..index + 1, grain)
        }
        (_, Some(Cue::Period(grain))) if sentence.links(index + 1, &[Link::Per]) => (index..index + 3, grain),
        _ => return None,
    };
    let (column, time) = (dataset.column(name)?, dates::time_column(sentence)?);
    if matches!(function, Aggregate::Sum | Aggregate::Count | Aggregate::DistinctCount) {
        return None;
    }
    let cadence = time.profile.cadence.or((!time.data_type.is_date()).then_some(Grain::Year));
    let is_regular = time.profile.distinct > 0 && dataset.rows.is_multiple_of(time.profile.distinct);
    let is_one_row = cadence.unwrap_or(Grain::Day) == grain && (is_regular || !column.adds_up());
    if is_one_row && range.start < index {
        return Some(Reduction::dropping(index - 1));
    }
    if is_one_row || !column.adds_up() {
        return None;
    }
    if (*function, grain, time.data_type) == (Aggregate::Mean, Grain::Day, DataType::Date) {
        let total = measures::usual(dataset, column);
        let calculation = total.calculation.divided_by(Calculation::of(Aggregate::DistinctCount, &time.name));
        let daily = Measure::new(format!("{} per day", capitalised(&phrase(name))), calculation, total.format);
        let guess = "The daily average counts only the days that have rows.".to_owned();
        return Some(Reduction::new(range, Term::Measure(daily)).guessing(Some(guess)));
    }
    let (noun, period) = (phrase(name), grain.noun());
    Some(Reduction::refusing(
        range,
        format!("A summary of each {period}'s total cannot be worked out yet. Try “{noun} by {period}”"),
    ))
}

/// "profit divided by sales", "cost per unit", "ratio of A to B", "revenue minus cost", "A as a % of B".
pub fn arithmetic<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let operand = |place: usize| match sentence.term(place)? {
        Term::Measure(measure) => Some(measure.clone()),
        Term::Column(column) if columns::is_quantity(column) => {
            Some(measures::aggregate(dataset, Aggregate::Sum, column))
        }
        Term::Column(column) if !columns::is_time(column) => Some(measures::how_many(dataset, column)),
        Term::Rows => Some(measures::rows(dataset)),
        Term::Number(value) if place > index && matches!(sentence.cue(place - 1), Some(Cue::Operator(_))) => Some(
            Measure::new(NumberFormat::Plain.full(*value), Calculation::Number { value: *value }, NumberFormat::Plain),
        ),
        _ => None,
    };
    let mut left = operand(index)?;
    let (mut range, mut is_percent) = (index..index + 3, false);
    let operator = match sentence.cue(index + 1)? {
        Cue::Operator(Operator::Multiply) => sentence.number(index + 2).map(|_| Operator::Multiply)?,
        Cue::Operator(operator) => operator,
        Cue::Link(Link::Per) if is_divisor(sentence, index) => Operator::Divide,
        Cue::Link(Link::To) if sentence.cue(index + 3) == Some(Cue::Ratio) => {
            range.end += 1;
            Operator::Divide
        }
        Cue::Link(Link::To) if sentence.cue(index.wrapping_sub(2)) == Some(Cue::Ratio) => {
            range.start -= 2;
            Operator::Divide
        }
        Cue::Link(Link::As)
            if sentence.cue(index + 2) == Some(Cue::Share) && sentence.links(index + 3, &[Link::Of]) =>
        {
            (range.end, is_percent) = (index + 5, true);
            Operator::Divide
        }
        _ => return None,
    };
    let last = if is_percent { index + 4 } else { index + 2 };
    let right = operand(last).filter(|right| right.calculation != left.calculation)?;
    let opens_bracket = sentence
        .text
        .get(sentence.pieces[last - 1].span.end..sentence.pieces[last].span.start)
        .is_some_and(|gap| gap.contains('('));
    if opens_bracket && matches!(sentence.cue(last + 1), Some(Cue::Operator(_))) {
        return None;
    }
    if sentence.links(index + 1, &[Link::Per]) {
        let column = measures::summarised(dataset, &left);
        let is_mean = matches!(left.calculation, Calculation::Aggregate { function: Aggregate::Mean, .. });
        match column.filter(|_| is_mean || sentence.column(index).is_some_and(columns::is_quantity)) {
            Some(column) if right.calculation == Calculation::rows() => {
                return Some(Reduction::new(
                    range,
                    Term::Measure(measures::aggregate(dataset, Aggregate::Mean, column)),
                ));
            }
            Some(column) => left = measures::aggregate(dataset, Aggregate::Sum, column),
            None => {}
        }
    }
    let (first, second) = (capitalised(&measures::noun(&left)), measures::noun(&right));
    let name = match operator {
        Operator::Divide if is_percent => format!("{first} as a share of {second}"),
        Operator::Divide if sentence.links(index + 1, &[Link::Per]) => {
            format!("{first} per {}", sentence.pieces[last].words)
        }
        Operator::Divide => format!("{first} ÷ {second}"),
        Operator::Add => format!("{first} plus {second}"),
        Operator::Subtract => format!("{first} minus {second}"),
        Operator::Multiply => format!("{first} × {second}"),
    };
    let measure = if operator == Operator::Divide {
        let format = match (is_percent, left.format == right.format) {
            (true, _) => NumberFormat::Percent,
            (false, true) => NumberFormat::Plain,
            (false, false) => left.format.clone(),
        };
        Measure::new(name, measures::ratio(dataset, &left, &right), format)
    } else {
        Measure::new(name, left.calculation.combined(operator, right.calculation), left.format)
    };
    if matches!(sentence.cue(range.end), Some(Cue::Operator(Operator::Divide | Operator::Multiply)))
        && matches!(operator, Operator::Add | Operator::Subtract)
        && !sentence.text[sentence.pieces[last].span.end..].trim_start().starts_with(')')
    {
        return Some(Reduction::refusing(
            range,
            "It is not clear which part of the formula comes first. Put that part first, in brackets",
        ));
    }
    Some(Reduction::new(range, Term::Measure(measure)))
}

/// Whether "A per B" divides. Otherwise it groups, as in "sales per region".
fn is_divisor(sentence: &Sentence, index: usize) -> bool {
    let dataset = sentence.catalogue.dataset;
    let is_mean = matches!(
        sentence.term(index),
        Some(Term::Measure(Measure { calculation: Calculation::Aggregate { function: Aggregate::Mean, .. }, .. }))
    );
    let is_grouped_otherwise =
        sentence.has_any(|term| matches!(term, Term::Cue(Cue::Link(Link::By) | Cue::Every(_) | Cue::OverTime)));
    let is_total = match sentence.term(index) {
        Some(Term::Measure(measure)) => measure
            .calculation
            .columns()
            .iter()
            .filter_map(|name| dataset.column(name))
            .all(|column| !columns::is_quantity(column) || column.adds_up()),
        Some(Term::Column(column)) => !columns::is_quantity(column) || column.adds_up(),
        _ => true,
    };
    match sentence.term(index + 2) {
        Some(Term::Rows) => true,
        Some(Term::Column(column)) if columns::is_quantity(column) => !columns::is_level(column) || column.adds_up(),
        Some(Term::Column(column)) if columns::entity(column).is_some() && sentence.pieces[index + 2].score < EXACT => {
            let is_many = column.profile.distinct > 30;
            column.profile.distinct == dataset.rows && is_mean
                || is_total
                    && (is_grouped_otherwise || (is_many && (is_mean || columns::is_nearly_unique(dataset, column))))
        }
        _ => false,
    }
}
