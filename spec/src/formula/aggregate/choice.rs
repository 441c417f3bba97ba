//! Compiles a choice between figures, made after aggregating. As in a row, a test on a blank is not true.

use super::{MAX_PARTS, Scope};
use crate::formula::{Expression, FormulaError, Function, Infix, Node, error};
use crate::{Calculation, Relation};

/// None is a blank.
type Outcome = Option<Calculation>;

impl Scope<'_> {
    pub(super) fn choice(&self, test: &Expression, results: &[Expression]) -> Result<Calculation, FormulaError> {
        let result = |place: usize| {
            let is_blank = |it: &&Expression| {
                matches!(&it.node, Node::Call(Function::Blank, _)) || it.node == Node::Literal(crate::Value::Null)
            };
            results.get(place).filter(|it| !is_blank(it)).map(|it| self.calculation(it, false)).transpose()
        };
        self.when(test, true, result(0)?, result(1)?)
    }

    pub(super) fn first_filled(&self, figures: &[Expression], whole: &Expression) -> Result<Calculation, FormulaError> {
        let first = self.calculation(&figures[0], false)?;
        if figures.len() == 1 {
            return Ok(first);
        }
        let rest = self.first_filled(&figures[1..], whole)?;
        within_bounds(if_filled(first.clone(), Some(first), Some(rest)), whole)
    }

    /// `then` where the test comes out as `truth`.
    fn when(
        &self,
        test: &Expression,
        truth: bool,
        then: Outcome,
        otherwise: Outcome,
    ) -> Result<Calculation, FormulaError> {
        let chosen = match &test.node {
            Node::Binary(Infix::Compare(is), left, right) => Calculation::If {
                left: self.calculation(left, false)?.into(),
                is: if truth { *is } else { is.opposite() },
                right: self.calculation(right, false)?.into(),
                then: then.map(Box::new),
                otherwise: otherwise.map(Box::new),
            },
            Node::Call(Function::Not, inner) => self.when(&inner[0], !truth, then, otherwise)?,
            Node::Call(Function::IsBlank, figure) => {
                let (filled, blank) = if truth { (otherwise, then) } else { (then, otherwise) };
                if_filled(self.calculation(&figure[0], false)?, filled, blank)
            }
            Node::Call(function @ (Function::And | Function::Or), parts) if let [earlier @ .., last] = &parts[..] => {
                let needs_all = (*function == Function::And) == truth;
                let innermost = self.when(last, truth, then.clone(), otherwise.clone())?;
                earlier.iter().try_rfold(innermost, |rest, part| match needs_all {
                    true => self.when(part, truth, Some(rest), otherwise.clone()),
                    false => self.when(part, truth, then.clone(), Some(rest)),
                })?
            }
            Node::Literal(_) | Node::Name(_) | Node::Binary(..) | Node::Call(..) => {
                let forms = "Compare two figures, as in IF(SUM([Amount]) > 0, 1, 0).";
                return error(&test.span, format!("{forms} To test each row, put IF inside the summary."));
            }
        };
        within_bounds(chosen, test)
    }
}

/// Any figure but a blank equals itself.
fn if_filled(figure: Calculation, then: Outcome, otherwise: Outcome) -> Calculation {
    let (left, then, otherwise) = (Box::new(figure), then.map(Box::new), otherwise.map(Box::new));
    Calculation::If { right: left.clone(), is: Relation::Equal, left, then, otherwise }
}

fn within_bounds(calculation: Calculation, place: &Expression) -> Result<Calculation, FormulaError> {
    if calculation.all().len() > MAX_PARTS {
        return error(&place.span, "There are too many tests here. Move some of them into calculated columns.");
    }
    Ok(calculation)
}
