use std::ops::RangeInclusive;

use crate::{Aggregate, TimeUnit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// A blank condition counts as false. With no third argument, the result is then blank.
    If,
    /// False if any is false, else blank if any is blank.
    And,
    /// True if any is true, else blank if any is blank.
    Or,
    Not,
    /// Never blank.
    IsBlank,
    /// The first argument that is not blank.
    Coalesce,
    Blank,
    Abs,
    /// To the given decimals, or none. Halves go away from zero.
    Round,
    /// Rounds down.
    Int,
    /// The remainder, with the sign of the divisor.
    Mod,
    Power,
    /// The number that text spells, written like 1234.5. Otherwise blank.
    Value,
    Upper,
    Lower,
    /// Also closes up runs of spaces.
    Trim,
    /// In characters.
    Length,
    Left,
    Right,
    /// So many characters from a position, counted from 1.
    Mid,
    /// Replaces every exact occurrence. A blank replacement removes them.
    Substitute,
    /// This and the next two search in any case.
    Contains,
    StartsWith,
    EndsWith,
    /// From 0 to 23. A date with no time has 0.
    Hour,
    Year,
    Month,
    Day,
    Quarter,
    /// From 1 for Sunday, as in a spreadsheet.
    Weekday,
    /// From a year, a month and a day. Blank where there is no such date.
    Date,
    /// The date on the server. It moves on by itself.
    Today,
    /// From the second date to the first, in whole days of the calendar.
    Days,
    /// From the first date to the second, as [`RowValue::Between`](crate::RowValue::Between) is.
    Between(TimeUnit),
    /// This and the rest summarise rows, so they belong in measures only. Within a row, MIN and MAX choose between two
    /// values, and pass over a blank.
    Summary(Aggregate),
    Percentile,
    Last,
    CountRows,
    From,
    InMeasure(MeasureOnly),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureOnly {
    /// A figure for each key, to be summarised again.
    Each,
    /// A figure of all the rows with the same keys, in each row.
    Fixed,
    Overall,
    /// The first day of a date's period, in the dashboard's calendar.
    Period,
    HasRows,
    Window(Window),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    RunningTotal,
    MovingAverage,
    MovingSum,
    ToDate,
    Rank,
    CumulativeShare,
}

const fn window(window: Window) -> Function {
    Function::InMeasure(MeasureOnly::Window(window))
}

const MANY: usize = usize::MAX;

/// Each name, its function, how many arguments it takes, and an example.
pub(super) static FUNCTIONS: [(&str, Function, RangeInclusive<usize>, &str); 62] = [
    ("IF", Function::If, 2..=3, "IF([Amount] > 100, \"Large\", \"Small\")"),
    ("AND", Function::And, 1..=MANY, "AND([Amount] > 0, [Paid])"),
    ("OR", Function::Or, 1..=MANY, "OR([Team] = \"A\", [Team] = \"B\")"),
    ("NOT", Function::Not, 1..=1, "NOT([Paid])"),
    ("ISBLANK", Function::IsBlank, 1..=1, "ISBLANK([Amount])"),
    ("COALESCE", Function::Coalesce, 1..=MANY, "COALESCE([Amount], 0)"),
    ("IFERROR", Function::Coalesce, 2..=2, "IFERROR([Amount] / [Units], 0)"),
    ("BLANK", Function::Blank, 0..=0, "BLANK()"),
    ("ABS", Function::Abs, 1..=1, "ABS([Amount])"),
    ("ROUND", Function::Round, 1..=2, "ROUND([Amount], 2)"),
    ("INT", Function::Int, 1..=1, "INT([Amount])"),
    ("MOD", Function::Mod, 2..=2, "MOD([Units], 12)"),
    ("POWER", Function::Power, 2..=2, "POWER([Side], 2)"),
    ("VALUE", Function::Value, 1..=1, "VALUE([Code])"),
    ("UPPER", Function::Upper, 1..=1, "UPPER([Team])"),
    ("LOWER", Function::Lower, 1..=1, "LOWER([Team])"),
    ("TRIM", Function::Trim, 1..=1, "TRIM([Team])"),
    ("LEN", Function::Length, 1..=1, "LEN([Team])"),
    ("LEFT", Function::Left, 2..=2, "LEFT([Code], 3)"),
    ("RIGHT", Function::Right, 2..=2, "RIGHT([Code], 3)"),
    ("MID", Function::Mid, 3..=3, "MID([Code], 2, 3)"),
    ("SUBSTITUTE", Function::Substitute, 3..=3, "SUBSTITUTE([Code], \"-\", \"/\")"),
    ("CONTAINS", Function::Contains, 2..=2, "CONTAINS([Note], \"late\")"),
    ("STARTSWITH", Function::StartsWith, 2..=2, "STARTSWITH([Code], \"C\")"),
    ("ENDSWITH", Function::EndsWith, 2..=2, "ENDSWITH([Email], \".org\")"),
    ("HOUR", Function::Hour, 1..=1, "HOUR([Opened])"),
    // The parser takes the unit from the third argument.
    ("DATEDIFF", Function::Between(TimeUnit::Day), 3..=3, "DATEDIFF([Start], [End], \"hour\")"),
    ("YEAR", Function::Year, 1..=1, "YEAR([Date])"),
    ("MONTH", Function::Month, 1..=1, "MONTH([Date])"),
    ("DAY", Function::Day, 1..=1, "DAY([Date])"),
    ("QUARTER", Function::Quarter, 1..=1, "QUARTER([Date])"),
    ("WEEKDAY", Function::Weekday, 1..=1, "WEEKDAY([Date])"),
    ("DATE", Function::Date, 3..=3, "DATE(2025, 3, 31)"),
    ("TODAY", Function::Today, 0..=0, "TODAY()"),
    ("DAYS", Function::Days, 2..=2, "DAYS([End], [Start])"),
    ("SUM", Function::Summary(Aggregate::Sum), 1..=2, "SUM([Amount])"),
    ("AVERAGE", Function::Summary(Aggregate::Mean), 1..=2, "AVERAGE([Amount])"),
    ("AVG", Function::Summary(Aggregate::Mean), 1..=2, "AVG([Amount])"),
    ("MEDIAN", Function::Summary(Aggregate::Median), 1..=2, "MEDIAN([Amount])"),
    ("MIN", Function::Summary(Aggregate::Min), 1..=2, "MIN([Amount])"),
    ("MAX", Function::Summary(Aggregate::Max), 1..=2, "MAX([Amount])"),
    ("COUNT", Function::Summary(Aggregate::Count), 1..=2, "COUNT([Amount])"),
    ("COUNTDISTINCT", Function::Summary(Aggregate::DistinctCount), 1..=2, "COUNTDISTINCT([Team])"),
    ("DISTINCTCOUNT", Function::Summary(Aggregate::DistinctCount), 1..=2, "DISTINCTCOUNT([Team])"),
    ("STDEV", Function::Summary(Aggregate::StandardDeviation), 1..=2, "STDEV([Amount])"),
    ("CORREL", Function::Summary(Aggregate::Correlation), 2..=3, "CORREL([Price], [Units])"),
    ("WEIGHTEDAVERAGE", Function::Summary(Aggregate::WeightedMean), 2..=3, "WEIGHTEDAVERAGE([Price], [Units])"),
    ("PERCENTILE", Function::Percentile, 2..=3, "PERCENTILE([Amount], 90%)"),
    ("LAST", Function::Last, 2..=3, "LAST([Balance], [Date])"),
    ("COUNTROWS", Function::CountRows, 0..=1, "COUNTROWS([Amount] > 100)"),
    ("FROM", Function::From, 2..=2, "FROM(\"budget\", SUM([Amount]))"),
    ("EACH", Function::InMeasure(MeasureOnly::Each), 2..=8, "AVERAGE(EACH(SUM([Amount]), [Team]))"),
    ("FIXED", Function::InMeasure(MeasureOnly::Fixed), 1..=8, "FIXED(MIN([Date]), [Customer])"),
    ("OVERALL", Function::InMeasure(MeasureOnly::Overall), 1..=8, "OVERALL(SUM([Amount]), [Team])"),
    ("PERIOD", Function::InMeasure(MeasureOnly::Period), 2..=2, "PERIOD([Date], \"month\")"),
    ("HASROWS", Function::InMeasure(MeasureOnly::HasRows), 1..=2, "HASROWS(\"orders\")"),
    ("RUNNINGTOTAL", window(Window::RunningTotal), 1..=1, "RUNNINGTOTAL(SUM([Amount]))"),
    ("MOVINGAVERAGE", window(Window::MovingAverage), 2..=3, "MOVINGAVERAGE(SUM([Amount]), 7)"),
    ("MOVINGSUM", window(Window::MovingSum), 2..=3, "MOVINGSUM(SUM([Amount]), 12)"),
    ("TODATE", window(Window::ToDate), 2..=2, "TODATE(SUM([Amount]), \"year\")"),
    ("RANK", window(Window::Rank), 1..=2, "RANK(SUM([Amount]))"),
    ("CUMULATIVESHARE", window(Window::CumulativeShare), 1..=2, "CUMULATIVESHARE(SUM([Amount]))"),
];
