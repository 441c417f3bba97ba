use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{FilterId, WidgetId};

pub const ROUND_LIMIT: u32 = 3;
/// Goes with every number that comes from a person's own `SELECT`.
pub const SQL_NOT_CHECKED: &str = "The SQL itself was not checked.";

/// Everything the reviewers found after one pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    /// Counted from 1.
    pub round: u32,
    /// At least one from each reviewer.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub reviewer: Reviewer,
    pub verdict: Verdict,
    /// Absent when it is about the whole dashboard.
    pub widget: Option<WidgetId>,
    /// The position in the plan of the step that built the widget, such as "4.3".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    pub message: String,
    /// What went wrong, in a form that a repair can start from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// For a fact about the data: the column or the dataset that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// It is not checked yet. The check goes on in the background, and its outcome will take this finding's place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reviewer {
    Numbers,
    Meaning,
    Request,
    Filters,
    Readability,
    Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
    NotChecked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The engine's result is not the independent one, or there is none.
    WrongNumbers,
    /// The widget has nothing to show even with nothing selected.
    NoNumbers,
    /// The rows of this column do not add up to the total that their file states.
    FileDisagrees(String),
    /// Many cells of this column were not understood, and count as blank.
    UnreadCells(String),
    /// A widget is missing, or means something other than what was approved.
    NotAsApproved,
    /// Something that was asked for is not there.
    NotBuilt,
    FilterMissing(FilterId),
    FilterBroken(FilterId),
    /// Too many slices, bars or labels for the space.
    Crowded,
    TooManySeries,
    /// A pie whose values are not parts of a whole.
    NotPartsOfAWhole,
    /// A line that joins categories which have no order.
    UnorderedLine,
    /// Months or weekdays in alphabetical order.
    OutOfOrder,
    /// Bars whose lengths are not in proportion to their values.
    NotFromZero,
    PoorContrast,
    /// A running total or a change whose first grouping is folded.
    FoldedSequence,
    /// The title says something that the widget does not show.
    WrongTitle,
    /// A filter that was never approved.
    FilterUnapproved(FilterId),
    /// A filter that misses a widget on the same data.
    FilterUnconnected(FilterId),
    /// A total or an average of this column means nothing.
    Meaningless(String),
    /// An average of `part` ÷ `whole`, in place of the ratio of their totals.
    UnweightedRatio {
        part: String,
        whole: String,
    },
    /// A level, such as a balance, that is added up over time.
    SummedBalance {
        column: String,
        time: String,
    },
    /// Amounts in several of the currencies that this column names.
    MixedCurrencies(String),
    /// Numbers in several of the units, or of several of the indicators, that this column names.
    MixedUnits(String),
    /// A running total that is added up or averaged over time.
    SummedRunningTotal {
        column: String,
        time: String,
        members: Vec<String>,
    },
    /// An amount that is repeated on each row of a parent, and is counted in each.
    RepeatedAmount {
        column: String,
        key: String,
    },
    /// A looked-up price that counts once, however many rows are about it.
    PriceCountedOnce(String),
    /// Cells with several answers are taken as categories of their own.
    UnsplitAnswers(String),
    /// Rows that find nothing by this key, and so lack their looked-up values.
    UnmatchedRows(String),
    /// A parent falls in several groups, and its amount counts in each.
    OverlappingGroups,
    /// An average of this column, which adds up, and was asked for with no word of an average.
    UnaskedAverage(String),
    /// These words of the request left no trace in what was built.
    Untraced(String),
    /// Rows that total the others are counted with them.
    TotalRow {
        column: String,
        label: String,
    },
    /// A comparison of stretches that the data covers unequally.
    UnevenPeriods,
    RepeatedRows,
    ManyBlanks,
    RivalSpellings,
    /// Over another widget, or off the grid.
    Misplaced,
    Hole,
    TooSmall,
    Duplicate,
}

/// A fault that a person has chosen to keep. It holds until the widget's title or meaning changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Kept {
    pub widget: WidgetId,
    pub fault: Fault,
}

/// What a review comes to for one widget, from the best to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Checked,
    Checking,
    PartlyChecked,
    KeptAsChosen,
    Failed,
}

impl Fault {
    /// Whether a person may rightly want it so. A wrong result, or a break with what was approved, is never a choice.
    pub fn is_a_choice(&self) -> bool {
        !matches!(
            self,
            Self::WrongNumbers
                | Self::NoNumbers
                | Self::FoldedSequence
                | Self::NotAsApproved
                | Self::NotBuilt
                | Self::FilterMissing(_)
                | Self::FilterBroken(_)
                | Self::FilterUnapproved(_)
                | Self::Misplaced
        )
    }
}

impl Finding {
    /// What would make this failure the person's own choice, if it can be.
    pub fn choice(&self) -> Option<Kept> {
        let kept = Kept { widget: self.widget.clone()?, fault: self.fault.clone()? };
        (self.verdict == Verdict::Fail && kept.fault.is_a_choice()).then_some(kept)
    }

    /// Whether it is a fact about the data that a reader should know, and that fails no check.
    pub fn is_remark(&self) -> bool {
        self.verdict == Verdict::Pass && self.widget.is_some()
    }

    pub fn mark(&self) -> Mark {
        match self.verdict {
            Verdict::Pass => Mark::Checked,
            Verdict::NotChecked if self.is_pending => Mark::Checking,
            Verdict::NotChecked if self.fault.is_some() => Mark::KeptAsChosen,
            Verdict::NotChecked => Mark::PartlyChecked,
            Verdict::Fail => Mark::Failed,
        }
    }
}

impl Review {
    /// The findings on a widget, and those that say that something was checked for no widget.
    pub fn about<'a>(&'a self, widget: &'a WidgetId) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(move |finding| match &finding.widget {
            Some(own) => own == widget,
            None => finding.verdict == Verdict::NotChecked,
        })
    }

    pub fn mark(&self, widget: &WidgetId) -> Mark {
        self.about(widget).map(Finding::mark).max().unwrap_or(Mark::Checked)
    }

    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.verdict == Verdict::Fail)
    }

    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.findings.iter().filter(|finding| finding.is_remark()).map(|finding| finding.message.clone())
    }
}

impl Reviewer {
    pub const ALL: [Self; 6] =
        [Self::Numbers, Self::Meaning, Self::Request, Self::Filters, Self::Readability, Self::Layout];

    /// What it holds a dashboard to.
    pub fn remit(self) -> &'static str {
        match self {
            Self::Numbers => "Each result equals one worked out again from the rows, and agrees with its title.",
            Self::Meaning => "Each calculation suits its columns, with no total rows or unequal periods in it.",
            Self::Request => "What was asked for and approved is there, and nothing else is.",
            Self::Filters => "Each filter, tried with a real value, narrows the widgets that it should.",
            Self::Readability => "Each chart, once drawn, has clear labels, a fitting form and enough contrast.",
            Self::Layout => "New widgets leave no overlap or hole, have room, and repeat nothing.",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Numbers => "Numbers",
            Self::Request => "Request",
            Self::Filters => "Filters",
            Self::Readability => "Readability",
            Self::Meaning => "Meaning",
            Self::Layout => "Layout",
        }
    }
}
