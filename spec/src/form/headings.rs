//! The name and the format that follow from how a measure is worked out.

use super::conditions::finished;
use crate::transform::period_noun;
use crate::wording::{capitalised, listed, phrase, plural, singular};
use crate::{
    Aggregate, Calculation, Catalog, Condition, Dataset, Dimension, Lag, Measure, NumberFormat, Operator, Positions,
    RowValue, Transform,
};

impl Measure {
    /// Named and formatted afresh. `dimensions` are its query's, and `dataset` has that query's own columns.
    pub fn headed(&self, dimensions: &[Dimension], dataset: &Dataset, catalog: &Catalog) -> Self {
        let calculation = &self.calculation;
        let plain = self.definition(dataset).cloned().unwrap_or_else(|| Self {
            named: self.named.clone(),
            ..Self::new(calculation.heading(dataset), calculation.clone(), calculation.format(dataset, catalog))
        });
        let Some(transform) = self.transform.filter(|_| plain.transform.is_none()) else { return plain };
        let format = match transform {
            _ if transform.is_fraction() => NumberFormat::Percent,
            _ if transform.keeps_units() => plain.format.clone(),
            _ => NumberFormat::Plain,
        };
        Self { name: transform.heading(&plain.name, dimensions), transform: Some(transform), format, ..plain }
    }

    /// The named measure that it follows.
    pub fn definition<'a>(&self, dataset: &'a Dataset) -> Option<&'a Self> {
        dataset.measures.iter().find(|defined| self.named.is_some() && defined.named == self.named)
    }
}

impl Dimension {
    /// What one key stands for: "customer" for a column of their ids, "day" for a period.
    pub fn key_noun(&self) -> String {
        let noun = own_noun(self);
        [" id", " ID"].into_iter().find_map(|end| noun.strip_suffix(end)).unwrap_or(&noun).to_owned()
    }
}

impl Calculation {
    pub(super) fn heading(&self, dataset: &Dataset) -> String {
        let (bare, only) = self.split_conditions(dataset);
        let inner = |part: &Self| {
            let is_compound = matches!(part, Self::Formula { .. }) && part.usual_of(dataset).is_none();
            let words = within_sentence(&part.heading(dataset));
            if is_compound { format!("({words})") } else { words }
        };
        let name = match &bare {
            _ if let Some(column) = bare.usual_of(dataset) => Measure::usual(dataset, column).name,
            Self::Rows { .. } => Measure::row_count().name,
            Self::Aggregate { function, of: RowValue::Pair(first, second), .. } => {
                let [first, second] = [first, second].map(|side| phrase(&side.describe()));
                match function {
                    Aggregate::WeightedMean => format!("Average {first} weighted by {second}"),
                    _ => format!("{} {first} and {second}", function.title()),
                }
            }
            Self::Aggregate { function, of, .. } => {
                format!("{} {}", function.title(), of.column().map_or_else(|| of.describe(), phrase))
            }
            Self::Elsewhere { dataset: other, calculation } => {
                let is_clear = calculation.columns().first().is_some_and(|name| dataset.column(name).is_none());
                format!("{}{}", inner(calculation), if is_clear { String::new() } else { format!(" in {other}") })
            }
            Self::Across { function, each, of, keep, .. } => {
                let written = of.format(dataset, &Catalog::default());
                let tests =
                    listed(keep.iter().map(|it| format!("{} {}", it.is.words(), written.exact(it.than))), "and");
                let keys = listed(each.iter().map(Dimension::key_noun), "and");
                match (function, keep.is_empty()) {
                    (Aggregate::Count, true) => format!("{} with {}", plural(&keys), inner(of)),
                    (Aggregate::Count, false) => format!("{} with {} {tests}", plural(&keys), inner(of)),
                    (_, true) => format!("{} {} per {keys}", function.title(), inner(of)),
                    (_, false) => format!("{} {} per {keys}, where {tests}", function.title(), inner(of)),
                }
            }
            Self::Formula { operator, left, right } => {
                format!("{} {} {}", inner(left), operator.symbol(), inner(right))
            }
            Self::Last { .. } | Self::Number { .. } | Self::Overall { .. } | Self::If { .. } => bare.describe(),
        };
        capitalised(&name) + &Condition::scope(&finished(only))
    }

    fn format(&self, dataset: &Dataset, others: &Catalog) -> NumberFormat {
        let (bare, _) = self.split_conditions(dataset);
        if let Some(column) = bare.usual_of(dataset) {
            return column.summary_format();
        }
        if let Self::Formula { operator: Operator::Divide, left, right } = &bare {
            let [above, below] = [left, right].map(|side| side.format(dataset, others));
            let is_money = above == below && matches!(above, NumberFormat::Currency(_));
            if is_money || left.split_conditions(dataset).0 == **right {
                return NumberFormat::Percent;
            }
        }
        let elsewhere = bare.other_datasets().into_iter().filter_map(|name| others.dataset_named(name));
        let catalog =
            Catalog { datasets: [dataset].into_iter().chain(elsewhere).cloned().collect(), ..Catalog::default() };
        catalog.inherited_format(&dataset.id, &Measure::new("", bare, NumberFormat::Plain)).unwrap_or_default()
    }
}

impl Transform {
    fn heading(self, plain: &str, dimensions: &[Dimension]) -> String {
        let (of, period) = (within_sentence(plain), period_noun(dimensions));
        let each = |within: Positions| {
            let keys = listed(within.iter().filter_map(|at| dimensions.get(at)).map(Dimension::key_noun), "and");
            if keys.is_empty() { keys } else { format!(" in each {keys}") }
        };
        match self {
            Self::ShareOfTotal => format!("Share of {of}"),
            Self::ShareWithin { within } => format!("Share of {of}{}", each(within)),
            Self::RunningTotal => format!("Running total of {}", of.strip_prefix("total ").unwrap_or(&of)),
            Self::Change { against, relative } => {
                let earlier = if against == Lag::PreviousYear { "year" } else { period };
                format!("{} in {of} on the {earlier} before", if relative { "% change" } else { "Change" })
            }
            Self::Moving { periods, summed, .. } => {
                let result = if summed { "total" } else { "average" };
                format!("{periods}-{period} moving {result} of {}", of.strip_prefix("total ").unwrap_or(&of))
            }
            Self::ToDate { grain } => format!("{plain}, {} to date", grain.noun()),
            Self::Rank { within, lowest } => {
                format!("Rank by {}{of}{}", if lowest { "lowest " } else { "" }, each(within))
            }
            Self::CumulativeShare { within, .. } => format!("Cumulative share of {of}{}", each(within)),
        }
    }
}

/// Only the capital that starts a heading goes, so that values and acronyms keep theirs.
fn within_sentence(heading: &str) -> String {
    let mut letters = heading.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => first.to_lowercase().chain(letters).collect(),
        _ => heading.to_owned(),
    }
}

/// A looked-up column goes by its own name, which the caption then places: "category" for `categories.categoryName`.
pub(super) fn own_noun(by: &Dimension) -> String {
    let looked_up = by.column().split_once('.').filter(|(_, own)| own.starts_with(char::is_alphabetic));
    let (Dimension::Column { .. }, Some((table, own))) = (by, looked_up) else { return by.noun() };
    let (table, noun) = (singular(&phrase(table)), phrase(own));
    match noun.strip_suffix("name").map(str::trim_end) {
        Some("") => table,
        Some(named) if table.ends_with(named) => named.to_owned(),
        _ => noun,
    }
}

impl Aggregate {
    /// The word before a column's name: "Total".
    pub fn title(self) -> String {
        match self {
            Self::Percentile(rank) => return format!("Percentile {rank} of"),
            Self::Sum => "Total",
            Self::Mean => "Average",
            Self::Median => "Median",
            Self::Min => "Lowest",
            Self::Max => "Highest",
            Self::Count => "Count of",
            Self::DistinctCount => "Distinct count of",
            Self::StandardDeviation => "Standard deviation of",
            Self::Correlation => "Correlation of",
            Self::WeightedMean => "Weighted average",
        }
        .to_owned()
    }
}
