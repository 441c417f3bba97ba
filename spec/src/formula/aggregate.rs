//! Compiles the formula of a named measure to a calculation.

mod condition;

use std::cell::Cell;

use self::condition::literal;
use super::parse::{MAX_DEPTH, parse};
use super::row::{Type, find, mismatch};
use super::{Expression, FormulaError, Function, Infix, Node, error, reference, suggestion};
use crate::{Aggregate, Calculation, Catalog, Dataset, DatasetId, Measure, Model, NamedMeasure, RowValue, Value};

/// Measures that use each other twice over would otherwise grow without bound.
const MAX_PARTS: usize = 500;

const MAKE_A_COLUMN: &str = "Make a calculated column of it, and use that here.";

/// The measure as a widget holds it. With a catalog, the columns and their types are checked too.
pub fn measure(named: &NamedMeasure, model: &Model, catalog: Option<&Catalog>) -> Result<Measure, FormulaError> {
    let parts = Cell::new(0);
    let scope =
        Scope { model, catalog, id: Some(&named.dataset), users: vec![named.name.to_lowercase()], parts: &parts };
    let expression = parse(&named.formula)?;
    let calculation = scope.calculation(&expression, 0)?;
    Ok(Measure { named: Some(named.name.clone()), ..Measure::new(&named.name, calculation, named.format.clone()) })
}

#[derive(Clone)]
struct Scope<'a> {
    model: &'a Model,
    catalog: Option<&'a Catalog>,
    /// Unknown inside `FROM` when there is no catalog.
    id: Option<&'a DatasetId>,
    /// The measures being compiled, outermost first.
    users: Vec<String>,
    parts: &'a Cell<usize>,
}

impl Scope<'_> {
    fn dataset(&self) -> Option<&Dataset> {
        self.catalog?.dataset(self.id?)
    }

    fn calculation(&self, expression: &Expression, depth: usize) -> Result<Calculation, FormulaError> {
        let span = &expression.span;
        self.parts.set(self.parts.get() + 1);
        if depth > MAX_DEPTH || self.parts.get() > MAX_PARTS {
            return error(
                span,
                "With the measures that it uses, this is too long. Move some of it into calculated columns.",
            );
        }
        match &expression.node {
            Node::Literal(value) => match value.as_f64() {
                Some(value) => Ok(Calculation::Number { value }),
                None => mismatch(span, Type::of_value(value), Type::Number),
            },
            Node::Name(name) => self.other_measure(name, expression, depth),
            Node::Binary(Infix::Arithmetic(operator), left, right) => Ok(Calculation::Formula {
                operator: *operator,
                left: self.calculation(left, depth + 1)?.into(),
                right: self.calculation(right, depth + 1)?.into(),
            }),
            Node::Call(function, arguments) => self.summary(*function, arguments, expression, depth),
            Node::Binary(Infix::Compare(_) | Infix::Join, ..) => only_arithmetic(expression),
        }
    }

    fn other_measure(&self, name: &str, place: &Expression, depth: usize) -> Result<Calculation, FormulaError> {
        let (span, written) = (&place.span, reference(name));
        if self.users.contains(&name.to_lowercase())
            && self.dataset().is_none_or(|dataset| dataset.column(name).is_none())
        {
            return error(
                span,
                format!("{written} is defined through itself. Write one of the two without the other."),
            );
        }
        let is_own = self.users.contains(&name.to_lowercase());
        let Some(other) = self.id.and_then(|id| self.model.measure(id, name)).filter(|_| !is_own) else {
            if self.dataset().is_some_and(|dataset| dataset.column(name).is_some()) {
                return error(span, format!("{written} has a value in each row. Summarise it, as in SUM({written})."));
            }
            let measures = self
                .model
                .measures()
                .filter(|measure| Some(&measure.dataset) == self.id)
                .map(|measure| measure.name.as_str());
            let columns = self.dataset().into_iter().flat_map(Dataset::all_columns).map(|column| column.name.as_str());
            return error(
                span,
                format!("There is no measure {written}.{}", suggestion(name, measures.chain(columns), reference)),
            );
        };
        let mut inner = self.clone();
        inner.users.push(name.to_lowercase());
        let compiled = parse(&other.formula).and_then(|expression| inner.calculation(&expression, depth + 1));
        compiled.or_else(|cause| error(span, format!("{written} does not work. {}", cause.message)))
    }

    fn summary(
        &self,
        function: Function,
        arguments: &[Expression],
        whole: &Expression,
        depth: usize,
    ) -> Result<Calculation, FormulaError> {
        let only = |rest: &[Expression]| {
            let clauses = rest.first().map_or(Ok(Vec::new()), |condition| self.condition(condition));
            clauses.map(|clauses| clauses.into_iter().map(Into::into).collect())
        };
        match (function, arguments) {
            (Function::CountRows, rest) => Ok(Calculation::Rows { only: only(rest)? }),
            (Function::Summary(function), [of, rest @ ..]) => {
                let takes_any_column = matches!(function, Aggregate::Count | Aggregate::DistinctCount);
                Ok(Calculation::Aggregate { function, of: self.row_value(of, takes_any_column)?, only: only(rest)? })
            }
            (Function::Percentile, [of, rank, rest @ ..]) => {
                let percent = literal(rank).and_then(|rank| rank.as_f64()).map(|rank| rank * 100.0);
                let Some(percent) = percent
                    .filter(|percent| (0.0..=100.0).contains(percent) && (percent - percent.round()).abs() < 1e-9)
                else {
                    return error(&rank.span, "This must be a whole percentage from 0% to 100%, such as 90% or 0.9.");
                };
                let function = Aggregate::Percentile(percent.round() as u8);
                Ok(Calculation::Aggregate { function, of: self.row_value(of, false)?, only: only(rest)? })
            }
            (Function::Last, [of, by, rest @ ..]) => {
                Ok(Calculation::Last { of: self.row_value(of, false)?, by: self.column(by)?.0, only: only(rest)? })
            }
            (Function::From, [name, inner]) => self.elsewhere(name, inner, depth),
            _ => only_arithmetic(whole),
        }
    }

    fn elsewhere(&self, name: &Expression, inner: &Expression, depth: usize) -> Result<Calculation, FormulaError> {
        let (Node::Literal(Value::Text(dataset)) | Node::Name(dataset)) = &name.node else {
            return error(&name.span, "This must be a dataset's name, in quotes.");
        };
        let id = match self.catalog {
            None => None,
            Some(catalog) => Some(
                &catalog
                    .dataset_named(dataset)
                    .map_or_else(
                        || {
                            let hint =
                                suggestion(dataset, catalog.datasets.iter().map(|one| one.name.as_str()), |name| {
                                    format!("\"{name}\"")
                                });
                            error(&name.span, format!("There is no dataset \"{dataset}\".{hint}"))
                        },
                        Ok,
                    )?
                    .id,
            ),
        };
        // Without a catalog the other dataset's measures cannot be found, so neither way may use them.
        let calculation = Scope { id, model: &Model::default(), ..self.clone() }.calculation(inner, depth + 1)?;
        Ok(Calculation::Elsewhere { dataset: dataset.clone(), calculation: calculation.into() })
    }

    /// A column's name as it was written, and its type if that is known.
    fn column(&self, expression: &Expression) -> Result<(String, Option<Type>), FormulaError> {
        let Node::Name(name) = &expression.node else {
            return error(&expression.span, format!("This must be a [column]. {MAKE_A_COLUMN}"));
        };
        let column = self.dataset().map(|dataset| find(name, &expression.span, dataset.all_columns())).transpose()?;
        // Without a catalog the name stays as it is written, so a widget could not find one that was tidied.
        if let Some(column) = column.filter(|_| self.dataset().is_some_and(|dataset| dataset.column(name).is_none())) {
            return error(&expression.span, format!("In a measure, write this as {}.", reference(&column.name)));
        }
        Ok((name.clone(), column.map(|column| Type::of(column.data_type))))
    }

    fn row_value(&self, expression: &Expression, takes_any_column: bool) -> Result<RowValue, FormulaError> {
        let span = &expression.span;
        match &expression.node {
            Node::Name(_) => match self.column(expression)? {
                (_, Some(found)) if found != Type::Number && !takes_any_column => mismatch(span, found, Type::Number),
                (name, _) => Ok(RowValue::Column(name)),
            },
            Node::Literal(value) => value.as_f64().map_or_else(
                || mismatch(span, Type::of_value(value), Type::Number),
                |number| Ok(RowValue::Number(number)),
            ),
            Node::Binary(Infix::Arithmetic(operator), left, right) => Ok(RowValue::Formula {
                operator: *operator,
                left: self.row_value(left, false)?.into(),
                right: self.row_value(right, false)?.into(),
            }),
            Node::Call(Function::If, _) => {
                error(span, "Give the condition as a second argument, as in SUM([Amount], [Team] = \"A\").")
            }
            Node::Binary(Infix::Compare(_) | Infix::Join, ..) | Node::Call(..) => {
                error(span, format!("Only + − * / can be used inside a summary. {MAKE_A_COLUMN}"))
            }
        }
    }
}

fn only_arithmetic<T>(expression: &Expression) -> Result<T, FormulaError> {
    error(&expression.span, format!("A measure joins summaries such as SUM([Amount]) with + − * /. {MAKE_A_COLUMN}"))
}
