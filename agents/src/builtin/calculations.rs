//! Turns aggregates, counts, rates and arithmetic into measures.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Aggregate, Calculation, Column, DataType, Grain, Kind, Measure, NumberFormat, Operator, Role, RowValue,
};

use super::catalogue::EXACT;
use super::cue::{Cue, End, Link, Rank};
use super::sentence::{Piece, Reduction, Sentence, Term};
use super::vocabulary::Trait;
use super::{columns, dates, formulas, measures};

pub fn reduce(sentence: &mut Sentence) {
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
        Term::Condition(clause) if cue == Cue::Rate => Some(Term::Measure(measures::rate(dataset, clause))),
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

/// "how many orders", "number of different cities", "customer count".
fn count<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let is_counter =
        |place| matches!(sentence.cue(place), Some(Cue::Aggregate(Aggregate::Count | Aggregate::DistinctCount)));
    if !is_counter(index) {
        return None;
    }
    let mut next = index;
    while is_counter(next) || sentence.links(next, &[Link::Of]) || sentence.cue(next) == Some(Cue::All) {
        next += 1;
    }
    let is_distinct = (index..next).any(|place| sentence.cue(place) == Some(Cue::Aggregate(Aggregate::DistinctCount)));
    if sentence.pieces[index].words == "different" && !is_counter(index + 1) {
        return Some(Reduction::dropping(index));
    }
    let counted = |place: usize| match sentence.term(place)? {
        Term::Rows => Some((Term::Measure(measures::rows(dataset)), None)),
        Term::Column(column) => Some(count_of(sentence, place, column, is_distinct)),
        Term::Cue(Cue::Period(Grain::Day)) if place > index => {
            let time = dates::time_column(sentence).filter(|time| time.data_type == DataType::Date)?;
            let days =
                Measure { name: "Days".to_owned(), ..measures::aggregate(dataset, Aggregate::DistinctCount, time) };
            Some((Term::Measure(days), None))
        }
        _ => None,
    };
    if let Some((term, guess)) = counted(next) {
        return Some(Reduction::new(index..next + 1, term).guessing(guess));
    }
    // In "how many Corporate orders", the noun is counted where it stands.
    let noun = (next..sentence.pieces.len()).find(|place| !matches!(sentence.term(*place), Some(Term::Condition(_))));
    if let Some((place, (term, guess))) = noun.and_then(|place| Some((place, counted(place)?))) {
        return Some(Reduction::new(place..place + 1, term).guessing(guess));
    }
    if noun.is_some_and(|place| matches!(sentence.term(place), Some(Term::Measure(_)))) {
        return Some(Reduction::dropping(index));
    }
    let before = index.wrapping_sub(1);
    let is_bare = !sentence.pieces[index].words.starts_with("how");
    let is_countable = sentence.column(before).is_none_or(|column| {
        let is_only_number = columns::is_level(column)
            && sentence.pieces.iter().filter_map(Piece::column).filter(|column| columns::is_quantity(column)).count()
                == 1;
        !is_only_number
            && (is_distinct
                || column.role != Role::Dimension
                || columns::is_quantity(column)
                || columns::entity(column).is_some()
                || columns::row_label(dataset) == Some(column))
    });
    Some(match counted(before).filter(|_| is_bare && is_countable) {
        Some((term, guess)) => Reduction::new(before..index + 1, term).guessing(guess),
        None if is_distinct => return None,
        None => Reduction::new(index..index + 1, Term::Measure(measures::rows(dataset))),
    })
}

fn count_of<'a>(
    sentence: &Sentence<'a>,
    place: usize,
    column: &'a Column,
    is_distinct: bool,
) -> (Term<'a>, Option<String>) {
    let dataset = sentence.catalogue.dataset;
    let different = measures::how_many(dataset, column);
    // A chart of "the number of carriers" needs something along it: how often each occurs.
    let is_drawn = sentence
        .has_any(|term| matches!(term, Term::Cue(Cue::Kind(Kind::Bar | Kind::Pie | Kind::Line) | Cue::ColumnChart)));
    let is_key = |term: &Term| match term {
        Term::Column(other) => *other != column && (!columns::is_quantity(other) || columns::is_level(other)),
        term => matches!(term, Term::Cue(Cue::Period(_) | Cue::Every(_) | Cue::Part(_) | Cue::OverTime | Cue::Bins)),
    };
    let is_number =
        columns::is_quantity(column) && sentence.pieces[place].score < EXACT && columns::is(&column.name, Trait::Label);
    if is_drawn
        && !sentence.has_any(is_key)
        && !sentence.pieces.iter().skip(place + 1).any(|piece| piece.column().is_some_and(|other| other != column))
        && !columns::is_quantity(column)
    {
        return (Term::Column(column), None);
    }
    if is_distinct || is_number {
        return (Term::Measure(different), None);
    }
    // "number of rooms" is a column of its own.
    if columns::is_quantity(column) || column.role == Role::Time && !column.data_type.is_date() {
        return (Term::Column(column), None);
    }
    let is_also_grouping =
        (0..sentence.pieces.len()).any(|other| other != place && sentence.column(other) == Some(column));
    if is_also_grouping && (column.role != Role::Identifier || sentence.pieces[place].score == EXACT) {
        return (Term::Measure(measures::rows(dataset)), None);
    }
    let is_row = columns::row_label(dataset) == Some(column)
        && columns::entity(column).is_none()
        && columns::main_time(dataset).is_none_or(|time| !time.data_type.is_date());
    if is_row && column.profile.distinct < dataset.rows {
        let guess = format!(
            "Each row counts once, even where {} repeats. Say “different” to count each value once.",
            column.name
        );
        return (Term::Measure(Measure { calculation: Calculation::rows(), ..different }), Some(guess));
    }
    (Term::Measure(different), None)
}

/// "90th percentile".
fn percentile<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let rank = sentence.number(index).filter(|rank| rank.fract() == 0.0 && (0.0..=100.0).contains(rank))?;
    let term = Term::Cue(Cue::Aggregate(Aggregate::Percentile(rank as u8)));
    (sentence.cue(index + 1) == Some(Cue::Percentile)).then(|| Reduction::new(index..index + 2, term))
}

/// "closing balance", "latest stock". The total of a balance is also taken at the last date.
fn closing<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let column = quantity(sentence, index + 1)?;
    let is_asked = match sentence.cue(index)? {
        Cue::Closing | Cue::Relative(_) => {
            !columns::is(&column.name, Trait::Averaged)
                || columns::main_time(sentence.catalogue.dataset)?.profile.distinct == sentence.catalogue.dataset.rows
        }
        cue => cue == Cue::Aggregate(Aggregate::Sum) && columns::is_standing(column),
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

/// "average monthly sales" is an average of totals, which a query cannot take, unless the period is a day.
fn per_period<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let Term::Measure(measure) = sentence.term(index)? else { return None };
    let Calculation::Aggregate { function, of: RowValue::Column(name), .. } = &measure.calculation else { return None };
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
    let is_one_row = cadence.unwrap_or(Grain::Day) == grain && (is_regular || !columns::adds_up(dataset, column));
    if is_one_row && range.start < index {
        return Some(Reduction::dropping(index - 1));
    }
    if is_one_row || !columns::adds_up(dataset, column) {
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
fn arithmetic<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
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
        let (format, left, right) = (left.format, Box::new(left.calculation), Box::new(right.calculation));
        Measure::new(name, Calculation::Formula { operator, left, right }, format)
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
            .all(|column| !columns::is_quantity(column) || columns::adds_up(dataset, column)),
        Some(Term::Column(column)) => !columns::is_quantity(column) || columns::adds_up(dataset, column),
        _ => true,
    };
    match sentence.term(index + 2) {
        Some(Term::Rows) => true,
        Some(Term::Column(column)) if columns::is_quantity(column) => {
            !columns::is_level(column) || columns::adds_up(dataset, column)
        }
        Some(Term::Column(column)) if columns::entity(column).is_some() && sentence.pieces[index + 2].score < EXACT => {
            let is_many = column.profile.distinct > 30;
            column.profile.distinct == dataset.rows && is_mean
                || is_total
                    && (is_grouped_otherwise || (is_many && (is_mean || columns::is_nearly_unique(dataset, column))))
        }
        _ => false,
    }
}
