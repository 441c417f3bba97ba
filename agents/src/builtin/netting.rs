//! Reads "net", of what comes in and what goes out, and "new", of a running total.

use chalkline_spec::meaning::{Nature, UnitKind};
use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Aggregate, Calculation, Column, Measure, Operator, RowValue};

use super::cue::{Cue, Link, Movement};
use super::sentence::{Reduction, Sentence, Term};
use super::{columns, measures};

/// What "net" may be said of, where two columns hold the two sides.
const FLOWS: [&str; 6] = ["cash", "flow", "flows", "movement", "change", "position"];

fn summed(name: String, of: RowValue, like: &Column) -> Term<'static> {
    Term::Measure(Measure::new(
        name,
        Calculation::Aggregate { function: Aggregate::Sum, of, only: Vec::new() },
        like.format.clone(),
    ))
}

/// A row has only one of the two, so the other counts as zero.
fn difference(first: &Column, second: &Column) -> Term<'static> {
    let [left, right] = [first, second].map(|side| Box::new(RowValue::OrZero(side.name.clone())));
    let name = capitalised(&format!("{} minus {}", phrase(&first.name), phrase(&second.name)));
    summed(name, RowValue::Formula { operator: Operator::Subtract, left, right }, first)
}

/// "net of credit and debit", "credit minus debit", "net amount", "net cash flow".
pub fn net<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let amount = |place: usize| sentence.column(place).filter(|column| columns::is_quantity(column));
    let sides = dataset
        .meaning
        .sides
        .as_ref()
        .and_then(|[inward, outward]| Some([dataset.column(inward)?, dataset.column(outward)?]));
    let are_sides =
        |first: &Column, second: &Column| sides.is_some_and(|sides| sides.contains(&first) && sides.contains(&second));
    if let Some((first, second)) = amount(index).zip(amount(index + 2))
        && sentence.cue(index + 1) == Some(Cue::Operator(Operator::Subtract))
    {
        return (first != second && are_sides(first, second))
            .then(|| Reduction::new(index..index + 3, difference(first, second)));
    }
    let piece = &sentence.pieces[index];
    if !(piece.words == "net" && piece.term == Term::Unknown
        || piece.words == "net of" && amount(index.wrapping_sub(1)).is_none())
    {
        return None;
    }
    if let Some((first, second)) =
        amount(index + 1).zip(amount(index + 3)).filter(|_| sentence.links(index + 2, &[Link::And]))
    {
        let [first, second] = sides.filter(|_| are_sides(first, second)).unwrap_or([first, second]);
        return Some(Reduction::new(index..index + 4, difference(first, second)));
    }
    let is_flow = |place: &usize| {
        amount(*place).is_none() && sentence.pieces.get(*place).is_some_and(|piece| FLOWS.contains(&&*piece.words))
    };
    let end = (index + 1..).find(|place| !is_flow(place))?;
    let signs = |column: &'a Column| {
        let units = column.meaning.units()?;
        if let UnitKind::Sides { signs } = &units.kind { Some((column, units.by.clone(), signs.clone())) } else { None }
    };
    let named = amount(end);
    if let Some((column, by, factors)) = named.map_or_else(|| dataset.columns.iter().find_map(signs), signs) {
        let of = RowValue::Converted { column: column.name.clone(), by, factors, unit: String::new() };
        return Some(Reduction::new(
            index..end + usize::from(named.is_some()),
            summed(format!("Net {}", phrase(&column.name)), of, column),
        ));
    }
    match named {
        Some(column) if column.adds_up() && column.profile.min.as_f64().is_some_and(|min| min < 0.0) => {
            let net = Measure { name: format!("Net {}", phrase(&column.name)), ..measures::usual(dataset, column) };
            Some(Reduction::new(index..end + 1, Term::Measure(net)))
        }
        Some(_) => None,
        None => sides.map(|[inward, outward]| Reduction::new(index..end, difference(inward, outward))),
    }
}

/// What is new in each period of a running total is its change on the period before.
pub fn additions<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let is_running = matches!(sentence.column(index + 1)?.meaning.nature(), Some(Nature::RunningTotal { .. }));
    let is_new = sentence.pieces[index].words == "new" && !matches!(sentence.cue(index), Some(Cue::Movement(_)));
    (is_running && is_new).then(|| Reduction::new(index..index + 1, Term::Cue(Cue::Movement(Movement::Difference))))
}
