//! What a dashboard should say about a table.

use std::collections::BTreeMap;

use chalkline_spec::{Clause, Column, Goal, Measure, Query};
use chrono::NaiveDate;

use crate::builtin::widget::outline::Look;

pub const HEADLINES: usize = 4;

#[derive(Default)]
pub struct Story<'a> {
    /// What the title names: "sales".
    pub subject: String,
    /// The most important first.
    pub headlines: Vec<Headline>,
    /// None where the rows are a list of things as they now stand.
    pub time: Option<&'a Column>,
    /// The lines of the first trend, if they are not just the first headline.
    pub trend: Vec<Measure>,
    /// Charts that this kind of table always deserves.
    pub panels: Vec<Panel>,
    /// What the table of headline figures has a row for, if not some named things.
    pub listed: Option<&'a Column>,
    /// Leaves charges out of a ranking of goods.
    pub goods: Option<Clause>,
    /// What that table must show too, lest its ranking be misread.
    pub caveat: Option<Measure>,
    /// Tables that follow the table of headline figures.
    pub closing: Vec<Panel>,
    /// A column with a large member that has rows for only a part of the time. Each trend keeps its members apart,
    /// and they are compared only on the days that all of them cover.
    pub uneven: Option<(&'a Column, Option<Clause>)>,
    /// What to break down after the first headline, if not the other headlines.
    pub further: Vec<Measure>,
    /// Whether the panels say it all.
    pub is_told: bool,
    pub counterparts: BTreeMap<String, BTreeMap<String, String>>,
    pub assumptions: Vec<String>,
}

#[derive(Clone)]
pub struct Headline {
    pub measure: Measure,
    pub reason: String,
    /// What it is held against, such as its budget.
    pub target: Option<(Measure, Goal)>,
    /// Whether it is how things stand now, which no period narrows.
    pub is_snapshot: bool,
    /// Whether it only says how complete the data is, and so is in no chart or table.
    pub is_aside: bool,
}

#[derive(Clone)]
pub struct Panel {
    pub query: Query,
    pub look: Look,
    pub title: Option<String>,
    pub goals: Vec<Goal>,
    /// The days that it has all the rows of, where its own dates do not show that.
    pub covered: Option<[NaiveDate; 2]>,
    pub reason: String,
}

impl Headline {
    pub fn new(measure: Measure, reason: &str) -> Self {
        Self { measure, reason: reason.to_owned(), target: None, is_snapshot: false, is_aside: false }
    }
}

impl Panel {
    pub fn new(query: Query, look: Look, reason: impl Into<String>) -> Self {
        Self { query, look, title: None, goals: Vec::new(), covered: None, reason: reason.into() }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }
}

impl Story<'_> {
    /// Two more headlines make two rows of three. One more would stand alone, unless the first row has room.
    pub fn go_on_with(&mut self, more: impl IntoIterator<Item = Headline>) {
        let is_new = |new: &Headline| self.headlines.iter().all(|it| it.measure.calculation != new.measure.calculation);
        let mut more: Vec<Headline> = more.into_iter().filter(is_new).collect();
        more.dedup_by(|one, other| one.measure.calculation == other.measure.calculation);
        more.truncate(2);
        if more.len() == 2 && self.headlines.len() == HEADLINES {
            self.headlines.extend(more);
        } else {
            more.truncate(HEADLINES.saturating_sub(self.headlines.len()));
            self.headlines.extend(more);
        }
    }

    /// Adds those that are new, while there is room.
    pub fn lead_with(&mut self, measures: impl IntoIterator<Item = Measure>, reason: &str) {
        for measure in measures {
            let is_new = self
                .headlines
                .iter()
                .all(|it| it.measure.calculation != measure.calculation && it.measure.name != measure.name);
            if is_new && self.headlines.len() < HEADLINES {
                self.headlines.push(Headline::new(measure, reason));
            }
        }
    }
}

pub const VOLUME: &str = "Says how much there is behind the other figures.";
pub const OUTCOME: &str = "Says how the rows turn out.";
pub const TYPICAL: &str =
    "Says what is typical of a row. It is the median where a few large values would rule the average.";
pub const TOTAL: &str = "It adds up, so its total says how big the whole is.";
pub const RATIO: &str = "Divides one total by another, so that large groups weigh more than small ones.";
