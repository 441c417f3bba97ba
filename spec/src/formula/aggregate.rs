//! Compiles the formula of a named measure to a calculation.

mod choice;
mod condition;
mod value;
mod window;

use std::cell::Cell;

use self::condition::{literal, mirrored};
use super::parse::{MAX_DEPTH, parse};
use super::row::{Type, find, mismatch};
use super::{
    CHECK_THE_NAME, Expression, FormulaError, Function, Infix, MeasureOnly, Node, error, reference, suggestion,
};
use crate::{
    Aggregate, Calculation, Catalog, Condition, Cutoff, Dataset, DatasetId, Dimension, Measure, Model, NamedMeasure,
    RowValue, Value,
};

/// Measures that use each other twice over would otherwise grow without bound.
const MAX_PARTS: usize = 500;

static NO_MODEL: Model = Model(Vec::new());

const MAKE_A_COLUMN: &str = "Make a calculated column of it, and use that here.";

/// The measure as a widget holds it. With a catalog, the columns and their types are checked too.
pub fn measure(named: &NamedMeasure, model: &Model, catalog: Option<&Catalog>) -> Result<Measure, FormulaError> {
    let parts = Cell::new(0);
    let users = vec![named.name.to_lowercase()];
    let scope = Scope { model, catalog, id: Some(&named.dataset), users, parts: &parts, depth: 0 };
    let expression = parse(&named.formula)?;
    let (inner, transform) = window::unwrapped(&expression)?;
    let measure = Measure::new(&named.name, scope.calculation(inner, false)?, named.format.clone());
    Ok(Measure { named: Some(named.name.clone()), transform, ..measure })
}

/// A test of a row, as a summary's last argument is written. The conditions must all hold.
pub fn conditions(text: &str, dataset: &DatasetId, catalog: &Catalog) -> Result<Vec<Condition>, FormulaError> {
    Scope::of_rows(dataset, catalog, &Cell::new(0)).only(&[parse(text)?])
}

/// A value of a row, as it is written inside a summary.
pub fn row_value(text: &str, dataset: &DatasetId, catalog: &Catalog) -> Result<RowValue, FormulaError> {
    Ok(Scope::of_rows(dataset, catalog, &Cell::new(0)).value(&parse(text)?)?.0)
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
    depth: usize,
}

impl<'a> Scope<'a> {
    fn of_rows(id: &'a DatasetId, catalog: &'a Catalog, parts: &'a Cell<usize>) -> Self {
        Self { model: &NO_MODEL, catalog: Some(catalog), id: Some(id), users: Vec::new(), parts, depth: 0 }
    }

    fn dataset(&self) -> Option<&Dataset> {
        self.catalog?.dataset(self.id?)
    }

    /// With `takes_any_type`, it may be the lowest or highest of dates or text.
    fn calculation(&self, expression: &Expression, takes_any_type: bool) -> Result<Calculation, FormulaError> {
        let span = &expression.span;
        self.parts.set(self.parts.get() + 1);
        let inner = Self { depth: self.depth + 1, ..self.clone() };
        if self.depth > MAX_DEPTH || self.parts.get() > MAX_PARTS {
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
            Node::Name(name) => inner.other_measure(name, expression),
            Node::Binary(Infix::Arithmetic(operator), left, right) => Ok(Calculation::Formula {
                operator: *operator,
                left: inner.calculation(left, false)?.into(),
                right: inner.calculation(right, false)?.into(),
            }),
            Node::Call(function, arguments) => inner.summary(*function, arguments, expression, takes_any_type),
            Node::Binary(Infix::Compare(_) | Infix::Join, ..) => only_arithmetic(expression),
        }
    }

    fn other_measure(&self, name: &str, place: &Expression) -> Result<Calculation, FormulaError> {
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
            if let Some(column) = self.dataset().and_then(|dataset| dataset.column(name)) {
                let remedy = match column.data_type.is_number() {
                    true => format!("Summarise it, as in SUM({written})"),
                    false => format!("Test it inside a summary, as in COUNTROWS({written} = …), or count it"),
                };
                return error(span, format!("{written} has a value in each row. {remedy}."));
            }
            let measures = self
                .model
                .measures()
                .filter(|measure| Some(&measure.dataset) == self.id)
                .map(|measure| measure.name.as_str());
            let columns = self.dataset().into_iter().flat_map(Dataset::all_columns).map(|column| column.name.as_str());
            let hint = suggestion(name, measures.chain(columns), reference).unwrap_or(CHECK_THE_NAME.to_owned());
            return error(span, format!("There is no measure {written}.{hint}"));
        };
        let mut inner = self.clone();
        inner.users.push(name.to_lowercase());
        let compiled = parse(&other.formula).and_then(|expression| inner.calculation(&expression, false));
        compiled.or_else(|cause| error(span, format!("{written} does not work. {}", cause.message)))
    }

    fn summary(
        &self,
        function: Function,
        arguments: &[Expression],
        whole: &Expression,
        takes_any_type: bool,
    ) -> Result<Calculation, FormulaError> {
        match (function, arguments) {
            (Function::If, [test, results @ ..]) => self.choice(test, results),
            (Function::Coalesce, figures) => self.first_filled(figures, whole),
            (Function::CountRows, rest) => Ok(Calculation::Rows { only: self.only(rest)? }),
            (Function::Summary(function), [first, second, rest @ ..]) if function.takes_pair() => {
                let [first, second] = [first, second].map(|side| self.typed(side, Type::Number).map(Box::new));
                Ok(Calculation::Aggregate { function, of: RowValue::Pair(first?, second?), only: self.only(rest)? })
            }
            (Function::Summary(function), [of, rest @ ..]) => {
                let is_extreme = matches!(function, Aggregate::Min | Aggregate::Max);
                self.aggregate(function, of, rest, function.is_count() || is_extreme && takes_any_type)
            }
            (Function::Percentile, [of, rank, rest @ ..]) => {
                let percent = literal(rank).and_then(|rank| rank.as_f64()).map(|rank| rank * 100.0);
                let Some(percent) = percent
                    .filter(|percent| (0.0..=100.0).contains(percent) && (percent - percent.round()).abs() < 1e-9)
                else {
                    return error(&rank.span, "This must be a whole percentage from 0% to 100%, such as 90% or 0.9.");
                };
                self.aggregate(Aggregate::Percentile(percent.round() as u8), of, rest, false)
            }
            (Function::Last, [of, by, rest @ ..]) => Ok(Calculation::Last {
                of: self.typed(of, Type::Number)?,
                by: self.column(by)?.0,
                only: self.only(rest)?,
            }),
            (Function::From, [name, inner]) => {
                let (dataset, there) = self.other_dataset(name)?;
                Ok(Calculation::Elsewhere { dataset, calculation: there.calculation(inner, false)?.into() })
            }
            (Function::InMeasure(MeasureOnly::Overall), [of, within @ ..]) => Ok(Calculation::Overall {
                of: self.calculation(of, false)?.into(),
                within: within.iter().map(|key| Ok(self.column(key)?.0)).collect::<Result<_, _>>()?,
                ignoring: Vec::new(),
            }),
            (Function::InMeasure(MeasureOnly::Window(_)), _) => {
                error(&whole.span, "This sets groups against each other, so it must stand around the whole formula.")
            }
            (Function::InMeasure(MeasureOnly::Each | MeasureOnly::Fixed), _) => error(
                &whole.span,
                "This gives many figures. Summarise them, as in AVERAGE(EACH(SUM([Amount]), [Team])).",
            ),
            (Function::Round, _) => error(&whole.span, "A measure is rounded where it is shown. Leave ROUND out."),
            _ => only_arithmetic(whole),
        }
    }

    /// `rest` may hold a condition.
    fn aggregate(
        &self,
        function: Aggregate,
        of: &Expression,
        rest: &[Expression],
        takes_any_type: bool,
    ) -> Result<Calculation, FormulaError> {
        let only = self.only(rest)?;
        let Node::Call(Function::InMeasure(MeasureOnly::Each), parts) = &of.node else {
            let of = if takes_any_type { self.value(of)?.0 } else { self.typed(of, Type::Number)? };
            return Ok(Calculation::Aggregate { function, of, only });
        };
        let number = |side: &Expression| literal(side).and_then(|value| value.as_f64());
        let (figure, keep) = match &parts[0].node {
            Node::Binary(Infix::Compare(is), left, right) => match (number(left), number(right)) {
                (_, Some(than)) => (&**left, vec![Cutoff { is: *is, than }]),
                (Some(than), _) => (&**right, vec![Cutoff { is: mirrored(*is), than }]),
                (None, None) => {
                    return error(&right.span, "This must be a number. Subtract the two, and compare with 0.");
                }
            },
            _ => (&parts[0], Vec::new()),
        };
        let key = |key: &Expression| match &key.node {
            Node::Call(Function::InMeasure(MeasureOnly::Period), parts) => {
                Ok(Dimension::period(self.column(&parts[0])?.0, value::grain(&parts[1])?))
            }
            _ => Ok(Dimension::of(self.column(key)?.0)),
        };
        let each = parts[1..].iter().map(key).collect::<Result<_, _>>()?;
        Ok(Calculation::Across { function, each, of: self.calculation(figure, false)?.into(), keep, only })
    }

    /// Its name as it was written, and the scope of its rows.
    fn other_dataset(&self, name: &Expression) -> Result<(String, Self), FormulaError> {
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
                                })
                                .unwrap_or(CHECK_THE_NAME.to_owned());
                            error(&name.span, format!("There is no dataset \"{dataset}\".{hint}"))
                        },
                        Ok,
                    )?
                    .id,
            ),
        };
        // Without a catalog the other dataset's measures cannot be found, so neither way may use them.
        Ok((dataset.clone(), Scope { id, model: &NO_MODEL, ..self.clone() }))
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
}

fn only_arithmetic<T>(expression: &Expression) -> Result<T, FormulaError> {
    let elsewhere = "work it out for each row in a calculated column, and summarise that here.";
    error(
        &expression.span,
        format!("A measure joins summaries such as SUM([Amount]) with + − * / and IF. For anything else, {elsewhere}"),
    )
}
