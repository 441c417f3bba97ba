//! The words that give a request its structure. Their spellings are in `vocabulary/cues.txt`, under these names.

use chalkline_spec::{Aggregate, DatePart, Grain, Kind, Operator, Relation, Theme};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    By,
    Each,
    Per,
    Split,
    Versus,
    Compare,
    And,
    Or,
    Comma,
    Stop,
    Of,
    In,
    From,
    To,
    As,
    Who,
    With,
    Is,
    Only,
    Which,
    Open,
    Close,
    /// What follows defines what came before.
    Means,
    Than,
    All,
    Not,
    Without,
    /// A negation that follows its object.
    LeftOut,
    /// Says that some rows are not left out.
    CountedIn,
    Blank,
    Yes,
    No,
    Same,
    Differs,
    Whether,
    Contains,
    StartsWith,
    EndsWith,
    /// "more", where "than" comes later.
    Comparative(End),
    /// Before a number or a date.
    Limit(Relation),
    /// After one: "or more".
    Onward(End),
    Between,
    /// Above or below zero.
    Sign(End),
    /// Opens a test on groups.
    Keeping,
    /// Several values make one figure.
    Together,
    Aggregate(Aggregate),
    Weighted,
    Quartile(End),
    Percentile,
    Count,
    Distinct,
    HowMuch,
    HowLong,
    Share,
    OfTotal,
    Rate,
    Ratio,
    Operator(Operator),
    OutOf,
    Net,
    New,
    Closing,
    /// "first", which says something only before a date.
    Opening,
    Window(Window),
    /// A change as a percentage.
    Growth,
    Difference,
    Absolute,
    /// "month on month".
    Against(Grain),
    Cohort,
    /// "top": a few leaders.
    Top(End),
    /// The low end, or the high end of something unwelcome.
    Worst,
    Most(End),
    Commonest(End),
    /// "highest": an order, or the extreme value.
    Extreme(End),
    Sort,
    Direction(End),
    Alphabetical,
    Axis(Axis),
    /// "month".
    Period(Grain),
    /// "monthly".
    Every(Grain),
    Part(DatePart),
    AllYears,
    WorkingDays,
    Weekend,
    OverTime,
    Last,
    This,
    Today,
    Yesterday,
    ToDate(Grain),
    Kind(Kind),
    ColumnChart,
    Relation,
    Multiples,
    TrendLine,
    Horizontal,
    Vertical,
    Stacked,
    Grouped,
    Extra(Extra),
    Distribution,
    Bins,
    BinWidth,
    Layout,
    Chart,
    Widget,
    It,
    Instead,
    InsteadOf,
    Verb(Verb),
    Filter,
    Step,
    Dashboard,
    Theme(Theme),
    OtherChart,
    OtherCalculation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Add,
    Remove,
    Replace,
    Make,
    Change,
    Rename,
    Named,
    Move,
    Fewer,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    High,
    Low,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    Keys,
    Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Window {
    Running,
    MovingMean,
    MovingSum,
    Place,
    Pareto,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extra {
    FullStacks,
    Totals,
    CellBars,
    Sparkline,
    Target,
    Reference,
}

impl Cue {
    /// From "by", or from "period month".
    pub fn named(name: &str) -> Option<Self> {
        let json = name.split_once(' ').map_or_else(|| name.into(), |(cue, of)| serde_json::json!({ cue: of }));
        serde_json::from_value(json).ok()
    }

    /// Whether it only relates its neighbours.
    pub fn is_joint(self) -> bool {
        use Cue::*;
        matches!(
            self,
            By | Each
                | Per
                | Split
                | Versus
                | Compare
                | And
                | Or
                | Comma
                | Stop
                | Of
                | In
                | From
                | To
                | As
                | Who
                | With
                | Is
                | Only
                | Which
                | Open
                | Close
                | Means
                | Than
                | All
                | Keeping
        )
    }

    /// Whether a reading may leave it out and lose nothing.
    pub fn is_optional(self) -> bool {
        use Cue::*;
        self.is_joint()
            || matches!(
                self,
                Together
                    | Opening
                    | HowMuch
                    | OfTotal
                    | AllYears
                    | Absolute
                    | Layout
                    | Chart
                    | Widget
                    | It
                    | Instead
                    | Verb(self::Verb::Add | self::Verb::Make | self::Verb::Change | self::Verb::Replace)
            )
    }

    /// Whether what follows it is grouped by.
    pub fn groups(self) -> bool {
        matches!(self, Self::By | Self::Each | Self::Per | Self::Split)
    }
}
