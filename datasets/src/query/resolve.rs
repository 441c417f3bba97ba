//! `Query` → `ResolvedQuery`: one scan for each dataset, and measures as formulas over the scans' summaries.

use chalkline_spec::{Aggregate, Calculation, Catalog, Operator, Query, Transform};

use super::scan::{Operand, Scan, Summary};
use crate::{QueryError, check};

pub struct ResolvedQuery<'a> {
    /// The query's own dataset comes first.
    pub scans: Vec<Scan<'a>>,
    pub measures: Vec<ResolvedMeasure>,
}

pub struct ResolvedMeasure {
    pub term: Term,
    pub transform: Option<Transform>,
}

pub enum Term {
    Summary { scan: usize, index: usize },
    Number(f64),
    Formula(Operator, Box<Term>, Box<Term>),
}

pub fn resolve<'a>(catalog: &'a Catalog, query: &Query) -> Result<ResolvedQuery<'a>, QueryError> {
    let mut resolved = ResolvedQuery { scans: vec![Scan::of(catalog, query)?], measures: Vec::new() };
    for measure in &query.measures {
        let term = resolved.term(catalog, query, 0, &measure.calculation)?;
        resolved.measures.push(ResolvedMeasure { term, transform: measure.transform });
    }
    Ok(resolved)
}

impl<'a> ResolvedQuery<'a> {
    fn term(&mut self, catalog: &'a Catalog, query: &Query, scan: usize, of: &Calculation) -> Result<Term, QueryError> {
        let at = &mut self.scans[scan];
        let summary = match of {
            Calculation::Number { value } => return Ok(Term::Number(*value)),
            Calculation::Formula { operator, left, right } => {
                let (left, right) = (self.term(catalog, query, scan, left)?, self.term(catalog, query, scan, right)?);
                return Ok(Term::Formula(*operator, left.into(), right.into()));
            }
            Calculation::Elsewhere { dataset, calculation } => {
                let other = check::dataset_named(catalog, dataset)?;
                let known = self.scans.iter().position(|scan| scan.dataset.id == other.id);
                let scan = known.unwrap_or(self.scans.len());
                if known.is_none() {
                    self.scans.push(Scan::of(catalog, &check::asked_of(catalog, query, other)?)?);
                }
                return self.term(catalog, query, scan, calculation);
            }
            Calculation::Rows { only } => {
                let only = at.conditions(only)?;
                Summary { function: Aggregate::Count, of: Operand::Row, only, once_for: None, at_latest: None }
            }
            Calculation::Aggregate { function, of, only } => at.summary(*function, of, only)?,
            Calculation::Last { of, by, only } => {
                Summary { at_latest: Some(at.column(by)?), ..at.summary(Aggregate::Sum, of, only)? }
            }
        };
        let index = at.summaries.iter().position(|known| *known == summary).unwrap_or_else(|| {
            at.summaries.push(summary);
            at.summaries.len() - 1
        });
        Ok(Term::Summary { scan, index })
    }
}
