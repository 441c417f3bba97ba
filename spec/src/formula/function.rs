use std::ops::RangeInclusive;

use crate::Aggregate;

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
    /// In any case.
    Contains,
    Year,
    Month,
    Day,
    Quarter,
    /// From 1 for Sunday, as in a spreadsheet.
    Weekday,
    /// From a year, a month and a day. Blank where there is no such date.
    Date,
    /// From the second date to the first, in whole days of the calendar.
    Days,
    /// This and the rest summarise rows, so they belong in measures only. Within a row, MIN and MAX choose between two
    /// values, and pass over a blank.
    Summary(Aggregate),
    Percentile,
    Last,
    CountRows,
    From,
}

const MANY: usize = usize::MAX;

/// Each name, its function, how many arguments it takes, and an example.
pub(super) static FUNCTIONS: [(&str, Function, RangeInclusive<usize>, &str); 43] = [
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
    ("YEAR", Function::Year, 1..=1, "YEAR([Date])"),
    ("MONTH", Function::Month, 1..=1, "MONTH([Date])"),
    ("DAY", Function::Day, 1..=1, "DAY([Date])"),
    ("QUARTER", Function::Quarter, 1..=1, "QUARTER([Date])"),
    ("WEEKDAY", Function::Weekday, 1..=1, "WEEKDAY([Date])"),
    ("DATE", Function::Date, 3..=3, "DATE(2025, 3, 31)"),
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
    ("PERCENTILE", Function::Percentile, 2..=3, "PERCENTILE([Amount], 90%)"),
    ("LAST", Function::Last, 2..=3, "LAST([Balance], [Date])"),
    ("COUNTROWS", Function::CountRows, 0..=1, "COUNTROWS([Amount] > 100)"),
    ("FROM", Function::From, 2..=2, "FROM(\"budget\", SUM([Amount]))"),
];
