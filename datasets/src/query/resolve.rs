//! `Query` → `ResolvedQuery`: one scan for each dataset and grain, and measures as formulas over the scans' summaries.

use std::ops::Bound;

use chalkline_spec::{
    self as spec, Aggregate, Calculation, Catalog, Clause, Dataset, Measure, Operator, Query, Relation, Test, Transform,
};

use super::scan::{Nest, Operand, Scan, Summary};
use crate::{QueryError, check};

pub struct ResolvedQuery<'a> {
    /// The query's own dataset comes first.
    pub scans: Vec<Scan<'a>>,
    pub overalls: Vec<Overall<'a>>,
    /// One for each of [`Query::all_measures`].
    pub measures: Vec<ResolvedMeasure>,
}

/// A figure for groups that keep only some of the query's keys.
pub struct Overall<'a> {
    pub scans: Vec<Scan<'a>>,
    pub term: Term,
    pub keys: Vec<usize>,
}

pub struct ResolvedMeasure {
    pub term: Term,
    pub transform: Option<Transform>,
    /// The overall figure that a share is of.
    pub total: Option<usize>,
    /// Whether a period in which a group has no rows counts as zero.
    pub counts_absence: bool,
}

#[derive(Debug)]
pub enum Term {
    Summary {
        scan: usize,
        index: usize,
    },
    Number(f64),
    Formula(Operator, Box<Term>, Box<Term>),
    /// Two terms to compare, then the results where that holds and where it does not.
    If(Relation, Box<[Term; 2]>, Box<[Option<Term>; 2]>),
    Overall(usize),
    /// Zero where the group has no rows for it, unless no group has any.
    OrZero {
        sum: Box<Term>,
        rows: Box<Term>,
        rows_overall: Option<usize>,
    },
}

impl Term {
    /// The positions of the scans that it reads, with repeats.
    pub fn scans(&self) -> Vec<usize> {
        match self {
            Self::Summary { scan, .. } => vec![*scan],
            Self::Number(_) | Self::Overall(_) => Vec::new(),
            Self::Formula(_, left, right) => [left.scans(), right.scans()].concat(),
            Self::If(_, sides, results) => sides.iter().chain(results.iter().flatten()).flat_map(Self::scans).collect(),
            Self::OrZero { sum, .. } => sum.scans(),
        }
    }
}

/// What a sum of no rows is.
#[derive(Clone, Copy, PartialEq)]
enum Absence {
    Blank,
    /// Blank, except on the two sides of a change between sums.
    BlankUnlessCompared,
    Zero,
    /// Zero, if some other group has rows for it.
    ZeroBesideOthers,
}

struct Resolver<'a, 'q> {
    catalog: &'a Catalog,
    /// Overall figures are of this one's rows.
    whole: &'q Query,
    narrowed: &'q Query,
    scans: Vec<Scan<'a>>,
    overalls: Vec<Overall<'a>>,
}

/// `narrowed` is the query with its `among` turned into filters.
pub fn resolve<'a>(catalog: &'a Catalog, whole: &Query, narrowed: &Query) -> Result<ResolvedQuery<'a>, QueryError> {
    let mut resolver = Resolver::new(catalog, whole, narrowed)?;
    let measures = whole.all_measures().map(|measure| resolver.measure(measure)).collect::<Result<_, _>>()?;
    Ok(ResolvedQuery { scans: resolver.scans, overalls: resolver.overalls, measures })
}

impl<'a, 'q> Resolver<'a, 'q> {
    fn new(catalog: &'a Catalog, whole: &'q Query, narrowed: &'q Query) -> Result<Self, QueryError> {
        Ok(Self { catalog, whole, narrowed, scans: vec![Scan::of(catalog, narrowed)?], overalls: Vec::new() })
    }

    fn measure(&mut self, Measure { calculation, transform, .. }: &Measure) -> Result<ResolvedMeasure, QueryError> {
        let dimensions = &self.whole.dimensions;
        let splits_dates = dimensions.iter().skip(1).any(|by| by.column() == dimensions[0].column());
        let is_certain = !self.scans[0].may_hide_earlier && !splits_dates;
        let counts_absence = calculation.is_additive()
            && match transform {
                Some(Transform::Change { .. }) => is_certain && dimensions.len() > 1,
                Some(Transform::Moving { .. } | Transform::ToDate { .. }) => true,
                _ => false,
            };
        let absence = match transform {
            _ if counts_absence => Absence::Zero,
            Some(transform) if transform.is_sequence() => Absence::Blank,
            _ if dimensions.is_empty() => Absence::Blank,
            _ => Absence::BlankUnlessCompared,
        };
        let within = match transform {
            Some(Transform::ShareOfTotal) => Some(Vec::new()),
            Some(Transform::ShareWithin { within } | Transform::CumulativeShare { within, .. }) => {
                Some((*within).into())
            }
            _ => None,
        };
        Ok(ResolvedMeasure {
            term: self.term(0, calculation, absence)?,
            transform: *transform,
            total: within.map(|keys| self.overall(calculation, keys, &[])).transpose()?,
            counts_absence,
        })
    }

    fn overall(&mut self, of: &Calculation, keys: Vec<usize>, ignoring: &[String]) -> Result<usize, QueryError> {
        let mut wider = Query { among: Vec::new(), ..self.whole.clone() };
        wider.filters.retain(|condition| !ignoring.iter().any(|column| condition.picks_by(column)));
        let mut inner = Resolver::new(self.catalog, &wider, &wider)?;
        let term = inner.term(0, of, Absence::Blank)?;
        self.overalls.push(Overall { scans: inner.scans, term, keys });
        Ok(self.overalls.len() - 1)
    }

    fn scan_of(&self, dataset: &Dataset) -> Result<Scan<'a>, QueryError> {
        Scan::of(self.catalog, &check::asked_of(self.catalog, self.narrowed, dataset)?)
    }

    fn term(&mut self, scan: usize, of: &Calculation, absence: Absence) -> Result<Term, QueryError> {
        match of {
            Calculation::Formula { operator, left, right } => {
                let is_compared = absence == Absence::BlankUnlessCompared && of.is_change_between_sums();
                let absence = if is_compared { Absence::ZeroBesideOthers } else { absence };
                Ok(Term::Formula(
                    *operator,
                    self.term(scan, left, absence)?.into(),
                    self.term(scan, right, absence)?.into(),
                ))
            }
            Calculation::If { left, is, right, then, otherwise } => {
                let mut term = |of: &Calculation| self.term(scan, of, absence);
                let sides = [term(left)?, term(right)?];
                let [then, otherwise] = [then, otherwise].map(|result| result.as_deref().map(&mut term).transpose());
                Ok(Term::If(*is, sides.into(), [then?, otherwise?].into()))
            }
            Calculation::Elsewhere { dataset, calculation } => {
                let other = check::dataset_named(self.catalog, dataset)?;
                let known = self.scans.iter().position(|scan| scan.dataset.id == other.id);
                if known.is_none() {
                    self.scans.push(self.scan_of(other)?);
                }
                let absence = if absence == Absence::Zero { absence } else { Absence::Blank };
                self.term(known.unwrap_or(self.scans.len() - 1), calculation, absence)
            }
            Calculation::Overall { of, within, ignoring } => {
                let dimensions = self.whole.dimensions.iter().enumerate();
                let keys = dimensions.filter(|(_, by)| within.iter().any(|name| name == by.column())).map(|(at, _)| at);
                self.overall(of, keys.collect(), ignoring).map(Term::Overall)
            }
            Calculation::Across { function, each, of, keep, only } => {
                let mut inner = self.scan_of(self.scans[scan].dataset)?;
                let keys = inner.keys.len()..inner.keys.len() + each.len();
                let mut only = only.clone();
                for field in each {
                    let key = inner.key(field)?;
                    inner.keys.push(key);
                    let test = Test::Range { from: Bound::Unbounded, to: Bound::Unbounded };
                    let may_be_blank = inner.dataset.live || !is_always_filled(inner.dataset, field.column());
                    only.extend(may_be_blank.then(|| Clause { field: field.clone(), test }.into()));
                }
                let (only, figure) = (inner.conditions(&only)?, own_term(&mut inner, 0, of)?);
                inner.nest = Some(Nest { keys, only, figure, keep: keep.clone(), function: *function });
                self.scans.push(inner);
                Ok(Term::Summary { scan: self.scans.len() - 1, index: 0 })
            }
            Calculation::Aggregate { function: Aggregate::Sum, only, .. }
                if matches!(absence, Absence::Zero | Absence::ZeroBesideOthers) =>
            {
                let rows = Calculation::Rows { only: only.clone() };
                let rows_overall =
                    (absence != Absence::Zero).then(|| self.overall(&rows, Vec::new(), &[])).transpose()?;
                let [sum, rows] = [of, &rows].map(|part| own_term(&mut self.scans[scan], scan, part));
                Ok(Term::OrZero { sum: sum?.into(), rows: rows?.into(), rows_overall })
            }
            _ => own_term(&mut self.scans[scan], scan, of),
        }
    }
}

fn is_always_filled(dataset: &Dataset, name: &str) -> bool {
    dataset.columns.iter().any(|column| column.name == name && column.profile.nulls == 0)
}

/// For a calculation on nothing but the rows of one scan, which stands at `position`.
pub fn own_term(scan: &mut Scan, position: usize, of: &Calculation) -> Result<Term, QueryError> {
    let added = |scan: &mut Scan, summary| Term::Summary { scan: position, index: scan.add(summary) };
    let summary = match of {
        Calculation::Number { value } => return Ok(Term::Number(*value)),
        Calculation::Formula { operator, left, right } => {
            let [left, right] = [left, right].map(|side| own_term(scan, position, side));
            return Ok(Term::Formula(*operator, left?.into(), right?.into()));
        }
        Calculation::Aggregate { function: Aggregate::WeightedMean, of, only } => {
            let [product, weight] = weighted(scan, of, only)?.map(|sum| added(scan, sum));
            return Ok(Term::Formula(Operator::Divide, product.into(), weight.into()));
        }
        Calculation::Rows { only } => {
            let (of, only) = (Operand::Row, scan.conditions(only)?);
            Summary { function: Aggregate::Count, of, with: None, only, once_for: None, at_latest: None }
        }
        Calculation::Aggregate { function, of, only } => scan.summary(*function, of, only)?,
        Calculation::Last { of, by, only } => {
            Summary { at_latest: Some(scan.column(by)?), ..scan.summary(Aggregate::Sum, of, only)? }
        }
        Calculation::Elsewhere { .. }
        | Calculation::Across { .. }
        | Calculation::Overall { .. }
        | Calculation::If { .. } => {
            return Err(QueryError::Failed("a figure of another grain stands inside one".to_owned()));
        }
    };
    Ok(added(scan, summary))
}

/// The sum of each value times its weight, and that of the weights of the rows that have a value.
fn weighted(scan: &mut Scan, pair: &spec::RowValue, only: &[spec::Condition]) -> Result<[Summary; 2], QueryError> {
    let formula = |operator, left: Operand, right: Operand| Operand::Formula(operator, left.into(), right.into());
    let [mut product, mut weights] =
        [scan.summary(Aggregate::Sum, pair, only)?, scan.summary(Aggregate::Sum, pair, only)?];
    let (value, weight) = (product.of.clone(), product.with.take().unwrap_or(Operand::Number(1.0)));
    product.of = formula(Operator::Multiply, value.clone(), weight.clone());
    (weights.of, weights.with) =
        (formula(Operator::Add, weight, formula(Operator::Multiply, value, Operand::Number(0.0))), None);
    Ok([product, weights])
}
