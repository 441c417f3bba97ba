//! Amounts that no column holds: revenue from its parts, and the net of what comes in and goes out.

use chalkline_spec::meaning::{UnitKind, Units};
use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Aggregate, Calculation, Column, Dataset, Measure, NumberFormat, Operator, RowValue};

use super::{Refusal, columns};
use crate::builtin::english::words::name_words;

pub fn formula(left: RowValue, operator: Operator, right: RowValue) -> RowValue {
    RowValue::Formula { operator, left: Box::new(left), right: Box::new(right) }
}

fn cell(column: &Column) -> RowValue {
    RowValue::Column(column.name.clone())
}

pub fn money(columns: &[&Column]) -> NumberFormat {
    let mut formats = columns.iter().map(|column| column.format.clone());
    formats.find(|format| matches!(format, NumberFormat::Currency(_))).unwrap_or_default()
}

/// The column as a fraction, if it holds fractions or percentages.
pub fn fraction(column: &Column, is_said_to_be_percent: bool) -> Option<RowValue> {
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
pub fn reduced(value: RowValue, by: &Column, is_percent: bool) -> Result<RowValue, Refusal> {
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

/// What comes in less what goes out. A row has only one of the two, so the other counts as zero.
pub fn difference_of_sides(dataset: &Dataset, first: &Column, second: &Column) -> Option<Measure> {
    let sides = dataset.meaning.sides.as_ref()?;
    let [left, right] = [first, second].map(|side| RowValue::OrZero(side.name.clone()));
    let name = capitalised(&format!("{} minus {}", phrase(&first.name), phrase(&second.name)));
    let is_pair = first.name != second.name && sides.contains(&first.name) && sides.contains(&second.name);
    is_pair.then(|| summed(name, formula(left, Operator::Subtract, right), first))
}

/// The net of a column whose rows go both ways or, with none, of the table's two sides.
pub fn net(dataset: &Dataset, column: Option<&Column>) -> Option<Measure> {
    let signed = |column: &Column| {
        let Units { by, kind: UnitKind::Sides { signs }, .. } = column.meaning.units()? else { return None };
        let of = RowValue::Converted {
            column: column.name.clone(),
            by: by.clone(),
            factors: signs.clone(),
            unit: String::new(),
        };
        Some(summed(format!("Net {}", phrase(&column.name)), of, column))
    };
    let of_sides = || {
        let [inward, outward] = dataset.meaning.sides.as_ref()?;
        difference_of_sides(dataset, dataset.column(inward)?, dataset.column(outward)?)
    };
    column.map_or_else(|| dataset.columns.iter().find_map(signed).or_else(of_sides), signed)
}

fn summed(name: String, of: RowValue, like: &Column) -> Measure {
    Measure::new(name, Calculation::Aggregate { function: Aggregate::Sum, of, only: Vec::new() }, like.format.clone())
}
