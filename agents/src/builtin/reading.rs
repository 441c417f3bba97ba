//! Puts the phrases of a cover together as readings. Each step may give several, each with its evidence.

mod accounting;
mod calendar;
mod conversion;
mod defaults;
mod figures;
mod fit;
mod frame;
mod groups;
mod keys;
mod looks;
mod lowering;
mod measures;
mod nesting;
mod selection;
pub mod sentence;
mod subjects;
mod time;
mod windows;

use chalkline_spec::{Aggregate, Condition, Dataset, Grain, Rolling, Widget};
use chrono::NaiveDate;

use self::frame::{Frame, Sheet};
use super::english::cue::End;
use super::evidence::Evidence;
use super::grammar::tree::{Bounds, Grouping, Quantity};
use super::grammar::{Cover, Grammar};
use super::link::Field;
use super::schema::units::Scale;
use super::widget::outline::Look;

/// What some words ask for. A change holds only what they name.
#[derive(Clone)]
pub struct Reading<'a> {
    pub dataset: &'a Dataset,
    pub measures: Vec<Quantity<'a>>,
    pub groupings: Vec<Grouping<'a>>,
    pub conditions: Vec<Condition>,
    pub skips_blanks: bool,
    /// On the groups' figures. One with no quantity is on the first measure.
    pub tests: Vec<(Option<Quantity<'a>>, Bounds)>,
    pub ranking: Option<Ranking<'a>>,
    pub among: Option<Members<'a>>,
    pub view: Option<View<'a>>,
    /// The date that its periods and its change follow.
    pub time: Option<Field<'a>>,
    /// Whether it groups by a date that was asked for by name, and not just over time.
    pub names_date: bool,
    /// To show the figures in, and what they are said to be in now.
    pub unit: Option<(Scale, Option<Scale>)>,
    pub look: Look,
    /// Whether its measures are the axes of a point for each row.
    pub is_plot: bool,
    pub change: Option<Change<'a>>,
    pub guesses: Vec<String>,
    /// The clauses of its relative periods.
    pub rolling: Vec<Rolling>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranking<'a> {
    /// A change may leave it as it is.
    pub end: Option<End>,
    pub count: Option<u32>,
    pub within: Option<Grouping<'a>>,
}

/// The groups of another grouping, whose rows are the only ones that count.
#[derive(Clone, Debug, PartialEq)]
pub struct Members<'a> {
    pub grouping: Grouping<'a>,
    pub measure: Quantity<'a>,
    pub bounds: Bounds,
    pub top: Option<(End, u32)>,
}

/// How each group's figure is set against those of others.
#[derive(Clone, Debug, PartialEq)]
pub enum View<'a> {
    Share { within: Option<Grouping<'a>> },
    Running,
    Moving { periods: u16, summed: bool },
    ToDate(Grain),
    Place,
    Pareto,
    Change { against: Option<Grain>, relative: bool },
    Cohorts,
}

#[derive(Clone)]
pub struct Change<'a> {
    /// An aggregate with no column, as in "use the median".
    pub aggregate: Option<Aggregate>,
    pub outgoing: Box<Reading<'a>>,
    pub adds: bool,
    pub replaces: bool,
}

/// What the words are said about.
#[derive(Clone, Copy)]
pub struct Setting<'s> {
    pub purpose: Purpose,
    /// The widget that a change would most likely be to.
    pub widget: Option<&'s Widget>,
    pub today: NaiveDate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A new widget, or a change if the words are only a fragment.
    Request,
    /// The words have a "this" or a "now" that may mean the widget.
    MaybeChange,
    Change,
    /// Only the things that are named matter, as for a whole dashboard or a filter.
    Topic,
}

/// A reading, and how it came about.
#[derive(Clone)]
pub struct Derivation<'a> {
    pub reading: Reading<'a>,
    pub evidence: Evidence,
    pub links: Vec<usize>,
    /// Each token that it leaves out at some cost, with that cost.
    pub unexplained: Vec<(usize, Evidence)>,
}

impl<'a> Reading<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        let (measures, groupings, conditions, skips_blanks, tests, ranking, among) = Default::default();
        let (view, time, names_date, unit, look, is_plot, change, guesses) = Default::default();
        Self {
            dataset,
            measures,
            groupings,
            conditions,
            skips_blanks,
            tests,
            ranking,
            among,
            view,
            time,
            names_date,
            unit,
            look,
            is_plot,
            change,
            guesses,
            rolling: Vec::new(),
        }
    }
}

type Step = for<'a> fn(Frame<'a>, &Sheet<'_, 'a>) -> Vec<Frame<'a>>;

pub fn readings<'a>(grammar: &Grammar<'a>, cover: &Cover<'a>, setting: Setting) -> Vec<Derivation<'a>> {
    let sheet = Sheet::new(grammar, cover, setting);
    let steps: &[Step] = match setting.purpose {
        Purpose::Topic => &[time::bind],
        Purpose::Request | Purpose::MaybeChange | Purpose::Change => &[
            frame::settle_purpose,
            looks::gather,
            measures::bind,
            groups::gather,
            looks::plot,
            selection::test,
            defaults::complete,
            keys::count_once,
            nesting::nest,
            windows::share,
            windows::sequence,
            selection::rank,
            selection::sort,
            measures::judge,
            groups::judge,
            fit::judge,
            time::bind,
            conversion::convert,
        ],
    };
    let start = vec![Frame::new(&sheet)];
    let frames =
        steps.iter().fold(start, |frames, step| frames.into_iter().flat_map(|frame| step(frame, &sheet)).collect());
    frames.into_iter().map(|frame| accounting::close(frame, &sheet)).collect()
}
