//! Turns formulas given in words into measures, and works out revenue where the data holds only its parts.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Aggregate, Calculation, Column, Dataset, Measure, NumberFormat, Operator, RowValue};

use super::cue::{Cue, Link};
use super::reading::Refusal;
use super::sentence::{Reduction, Sentence, Term};
use super::words::name_words;
use super::{columns, measures};

fn formula(left: RowValue, operator: Operator, right: RowValue) -> RowValue {
    RowValue::Formula { operator, left: Box::new(left), right: Box::new(right) }
}

fn cell(column: &Column) -> RowValue {
    RowValue::Column(column.name.clone())
}

fn money(columns: &[&Column]) -> NumberFormat {
    let mut formats = columns.iter().map(|column| column.format.clone());
    formats.find(|format| matches!(format, NumberFormat::Currency(_))).unwrap_or_default()
}

/// The column as a fraction, if it holds fractions or percentages.
fn fraction(column: &Column, is_said_to_be_percent: bool) -> Option<RowValue> {
    let (min, max) = column.profile.min.as_f64().zip(column.profile.max.as_f64())?;
    let is_named_percent = column.name.contains('%')
        || name_words(&column.name).iter().any(|word| matches!(&**word, "pct" | "percent" | "percentage"));
    match () {
        () if min < 0.0 || matches!(column.format, NumberFormat::Currency(_)) => None,
        () if column.format == NumberFormat::Percent || max <= 1.0 => Some(cell(column)),
        () => ((is_said_to_be_percent || is_named_percent) && max <= 100.0)
            .then(|| formula(cell(column), Operator::Divide, RowValue::Number(100.0))),
    }
}

/// Takes a fraction of the value off it, or else an amount.
fn reduced(value: RowValue, by: &Column, is_percent: bool) -> Result<RowValue, Refusal> {
    if by.profile.nulls > 0 {
        return Err(format!(
            "{} has blanks, and those rows would be left out. Fill them with a calculated column in the Data view",
            by.name
        ));
    }
    Ok(match fraction(by, is_percent) {
        Some(part) => formula(value, Operator::Multiply, formula(RowValue::Number(1.0), Operator::Subtract, part)),
        None => formula(value, Operator::Subtract, cell(by)),
    })
}

/// Price times quantity, less any discount if it is `net`.
pub fn revenue(dataset: &Dataset, net: bool) -> Option<Measure> {
    let named = |column: &Column, words: &[&str], qualifiers: &[&str]| {
        let own = name_words(columns::origin(dataset, column).1);
        let is_listed = |word: &String| words.contains(&&**word) || qualifiers.contains(&&**word);
        columns::is_quantity(column) && own.iter().any(|word| words.contains(&&**word)) && own.iter().all(is_listed)
    };
    let own = || columns::own(dataset).iter();
    let is_stated = |column: &Column| {
        named(
            column,
            &["sales", "revenue", "turnover", "total", "amount", "subtotal"],
            &["net", "gross", "line", "order", "price"],
        )
    };
    let quantity = own()
        .find(|column| named(column, &["quantity", "qty", "units"], &["sold", "ordered", "order"]))
        .filter(|_| !own().any(is_stated))?;
    let price = dataset
        .columns
        .iter()
        .find(|column| named(column, &["price"], &["unit", "each", "item", "sale", "selling", "per"]))?;
    let gross = formula(cell(price), Operator::Multiply, cell(quantity));
    let discount = own().find(|column| named(column, &["discount"], &["pct", "percent", "percentage", "rate"]));
    let (name, of) = match discount {
        Some(discount) if net => ("Net revenue", fraction(discount, false).and(reduced(gross, discount, false).ok())?),
        Some(_) => ("Gross revenue", gross),
        None => ("Revenue", gross),
    };
    Some(Measure::new(name, Calculation::Aggregate { function: Aggregate::Sum, of, only: Vec::new() }, money(&[price])))
}

/// "price times quantity, less the discount" is worked out in each row, and then summed.
pub fn product<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let quantity = |place: usize| sentence.column(place).filter(|column| columns::is_quantity(column));
    let is_times = |place: usize| {
        sentence.cue(place) == Some(Cue::Operator(Operator::Multiply))
            || sentence.pieces.get(place).is_some_and(|piece| piece.words == "x")
    };
    let mut factors = vec![quantity(index)?];
    let mut end = index + 1;
    while let Some(factor) = quantity(end + 1).filter(|_| is_times(end)) {
        factors.push(factor);
        end += 2;
    }
    // "times (1 - discount)", where the dash is no token.
    let one = end + 1;
    let complement = one + 1 + usize::from(sentence.cue(one + 1) == Some(Cue::Operator(Operator::Subtract)));
    let less = sentence.past(end, &[Link::Comma]);
    let is_less = sentence.cue(less) == Some(Cue::Operator(Operator::Subtract))
        || sentence.pieces.get(less).is_some_and(|piece| piece.words == "after");
    let deduction = match () {
        () if is_times(end) && sentence.number(one) == Some(1.0) => Some(complement),
        () => is_less.then_some(less + 1),
    };
    let deduction =
        deduction.and_then(|place| Some((place, quantity(place)?, sentence.cue(place + 1) == Some(Cue::Share))));
    let is_fraction = deduction.is_some_and(|(_, by, is_percent)| fraction(by, is_percent).is_some());
    if factors.len() < 2 && !(is_fraction && factors[0].adds_up()) {
        return None;
    }
    let start = index - usize::from(sentence.term(index.wrapping_sub(1)) == Some(&Term::Rows));
    let (start, function) = match sentence.cue(start.wrapping_sub(1)) {
        Some(Cue::Aggregate(function)) => (start - 1, function),
        _ => (start, Aggregate::Sum),
    };
    let mut of =
        factors.iter().map(|factor| cell(factor)).reduce(|left, right| formula(left, Operator::Multiply, right))?;
    let mut name = measures::aggregate(sentence.catalogue.dataset, function, factors[0]).name;
    factors[1..].iter().for_each(|factor| name += &format!(" × {}", phrase(&factor.name)));
    if let Some((place, by, is_percent)) = deduction {
        end = place + 1 + usize::from(is_percent);
        name += &format!(" less {}", phrase(&by.name));
        of = match reduced(of, by, is_percent || is_times(one - 1)) {
            Ok(of) => of,
            Err(reason) => return Some(Reduction::refusing(start..end, reason)),
        };
    }
    let measure = Measure::new(name, Calculation::Aggregate { function, of, only: Vec::new() }, money(&factors));
    Some(Reduction::new(start..end, Term::Measure(measure)))
}

/// "takings (price times quantity)", "yield: output divided by area". The words before a formula only name it.
pub fn definition<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let Term::Measure(measure) = sentence.term(index)? else { return None };
    let is_formula = matches!(
        measure.calculation,
        Calculation::Formula { .. } | Calculation::Aggregate { of: RowValue::Formula { .. }, .. }
    );
    let piece = &sentence.pieces[index];
    let before = &sentence.pieces[index.checked_sub(1).filter(|_| is_formula && piece.words.split(' ').count() > 2)?];
    let is_stated = before.words == "=" || before.words.ends_with("ed as");
    let is_set_off = sentence.text.get(before.span.end..piece.span.start).is_some_and(|gap| gap.contains([':', '(']));
    let end = Some(index - usize::from(is_stated)).filter(|_| is_stated || is_set_off)?;
    let is_name = |place: &usize| match &sentence.pieces[*place].term {
        Term::Column(column) => columns::is_quantity(column),
        term => matches!(
            term,
            Term::Unknown
                | Term::Refused(_)
                | Term::Measure(_)
                | Term::Columns(_)
                | Term::Cue(Cue::Rate | Cue::Ratio | Cue::Aggregate(Aggregate::Sum))
        ),
    };
    let start = (end.saturating_sub(4)..end).rev().take_while(is_name).last()?;
    let is_percent = (start..end).any(|place| {
        matches!(
            sentence.term(place),
            Some(
                Term::Measure(Measure { format: NumberFormat::Percent, .. })
                    | Term::Column(Column { format: NumberFormat::Percent, .. })
            )
        )
    });
    let is_ratio = matches!(measure.calculation, Calculation::Formula { operator: Operator::Divide, .. });
    let format = if is_percent && is_ratio { NumberFormat::Percent } else { measure.format.clone() };
    let named = Measure { name: capitalised(sentence.typed(start..end)), format, ..measure.clone() };
    Some(Reduction::new(start..index + 1, Term::Measure(named)).settling_guesses())
}
