//! Inputs that are worked out from others. Each has a scan of its own, so its name does not depend on who uses it.

use chalkline_spec::{self as spec, Calendar, DataType, Dimension, Grain, Relation, RowValue, TimeUnit};

use super::{Bridge, Condition, Input, Operand, Scan};
use crate::query::resolve::{self, Term};
use crate::{QueryError, check};

pub struct Worked<'a> {
    /// A digest of everything that decides its values.
    pub name: String,
    pub data_type: DataType,
    /// Holds the inputs that `working` refers to.
    pub scan: Scan<'a>,
    pub working: Working<'a>,
}

impl PartialEq for Worked<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Debug)]
pub enum Working<'a> {
    Value(Operand),
    Between([Operand; 2], TimeUnit),
    Start(Operand, Grain, Calendar),
    /// The last is for rows that pass none.
    Cases(Vec<(Condition, Operand)>, Option<Operand>),
    /// A figure of all the rows that share the row's keys in the scan.
    Per(Term),
    /// This and the next are true or false, and never blank.
    Test(Logic),
    Matched(Bridge<'a>),
}

#[derive(Debug)]
pub enum Logic {
    Any(Vec<Logic>),
    All(Vec<Logic>),
    Not(Box<Logic>),
    Is(Condition),
    Compare([Operand; 2], Relation),
}

impl std::fmt::Debug for Bridge<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {:?}", self.scan.signature(), self.ends)
    }
}

impl<'a> Scan<'a> {
    fn signature(&self) -> String {
        let Self { dataset, height, filters, keys, summaries, .. } = self;
        let inputs: Vec<String> = self.inputs.iter().map(Input::name).collect();
        format!("{} {height} {inputs:?} {filters:?} {keys:?} {summaries:?}", dataset.version)
    }

    fn worked(
        &mut self,
        data_type: DataType,
        make: impl FnOnce(&mut Self) -> Result<Working<'a>, QueryError>,
    ) -> Result<usize, QueryError> {
        let mut scan = Self::over(self.catalog, self.dataset, self.height, self.is_slice);
        let working = make(&mut scan)?;
        let name = blake3::hash(format!("{} {working:?} {data_type:?}", scan.signature()).as_bytes()).to_string();
        Ok(self.input(Input::Worked(Worked { name, data_type, scan, working }.into())))
    }

    pub(super) fn worked_value(&mut self, value: &RowValue) -> Result<usize, QueryError> {
        self.worked(self.dataset.type_of(value), |scan| {
            Ok(match value {
                RowValue::Between { from, to, unit } => {
                    Working::Between([scan.operand(from, false)?, scan.operand(to, false)?], *unit)
                }
                RowValue::Start { of, grain, calendar } => Working::Start(scan.operand(of, false)?, *grain, *calendar),
                RowValue::Per { each, of } => {
                    scan.keys = each.iter().map(|name| scan.key(&Dimension::of(name))).collect::<Result<_, _>>()?;
                    Working::Per(resolve::own_term(scan, 0, of)?)
                }
                RowValue::Cases { cases, otherwise } => {
                    let cases = cases.iter().map(|it| Ok((scan.condition(&it.when)?, scan.operand(&it.then, false)?)));
                    let cases = cases.collect::<Result<_, QueryError>>()?;
                    Working::Cases(cases, otherwise.as_ref().map(|rest| scan.operand(rest, false)).transpose()?)
                }
                _ => Working::Value(scan.operand(value, false)?),
            })
        })
    }

    pub(super) fn worked_test(&mut self, condition: &spec::Condition) -> Result<usize, QueryError> {
        self.worked(DataType::Boolean, |scan| match condition {
            spec::Condition::HasRows { dataset, filters } => {
                scan.bridge(check::dataset_named(scan.catalog, dataset)?, filters).map(Working::Matched)
            }
            _ => scan.logic(condition).map(Working::Test),
        })
    }

    fn logic(&mut self, condition: &spec::Condition) -> Result<Logic, QueryError> {
        let mut each = |parts: &[spec::Condition]| parts.iter().map(|part| self.logic(part)).collect::<Result<_, _>>();
        Ok(match condition {
            spec::Condition::Any(parts) => Logic::Any(each(parts)?),
            spec::Condition::All(parts) => Logic::All(each(parts)?),
            spec::Condition::Not(inner) => Logic::Not(self.logic(inner)?.into()),
            spec::Condition::Compare { left, is, right } => {
                Logic::Compare([self.operand(left, false)?, self.operand(right, false)?], *is)
            }
            spec::Condition::HasRows { .. } | spec::Condition::Clause(_) => Logic::Is(self.condition(condition)?),
        })
    }
}
