use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kind::boxed_column;
use crate::{
    Calculation, Clause, Dimension, Heading, KeyColours, Kind, Layout, MAX_SAMPLED_POINTS, Measure, Period, Query, Rgb,
    Scatter, Selection, Style, Table, Value, WidgetId, wording,
};

/// A widget draws at most this many rows, and says so when there are more.
pub const MAX_DRAWN_ROWS: u32 = 5_000;
const QUOTED_LETTERS: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Widget {
    pub id: WidgetId,
    pub title: String,
    pub kind: Kind,
    /// The whole result, before anything is folded for legibility.
    pub query: Query,
    /// For a headline figure only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    #[serde(default)]
    pub style: Style,
    pub layout: Layout,
}

/// Sets a recent stretch of days against an equally long earlier one, beneath a headline figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub column: String,
    /// The first and the last day.
    pub recent: [NaiveDate; 2],
    pub earlier: [NaiveDate; 2],
    /// Follows the change, such as "2025 vs same days of 2024".
    pub label: String,
    pub polarity: Polarity,
    /// Gives the change in the measure's own units, and not as a percentage.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absolute: bool,
    /// The widget's own period. Its figure is then that of the recent days, whatever the dashboard's period, and both
    /// stretches move on with the data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<Period>,
}

/// Whether a rise is welcome. It decides only the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Polarity {
    RiseIsGood,
    RiseIsBad,
    Neutral,
}

impl Widget {
    /// The query whose result is drawn: narrowed by the selection, folded and capped.
    ///
    /// A comparison adds two measures at the end, recent then earlier. It is left out while any dates are
    /// filtered, because one of its two stretches could then be cut short.
    pub fn drawn_query(&self, selection: &Selection) -> Query {
        let mut query = self.query.clone();
        query.filters.extend(selection.clauses_for(self).cloned().map(Into::into));
        query.folds.extend(&self.style.folds);
        query.limit = Some(query.limit.unwrap_or(u32::MAX).min(self.most_rows()));
        query.also_by = self.further_groupings();
        if let (Some(comparison), Some(measure)) = (&self.comparison, self.query.measures.first())
            && !query.filters.iter().any(|condition| condition.picks_by(&comparison.column))
            && !selection.picks().any(|one| matches!(one.clause.field, Dimension::Period { .. }))
        {
            for [first, last] in [comparison.recent, comparison.earlier] {
                let days = Clause::days(&comparison.column, Some(first), Some(last));
                query
                    .measures
                    .push(Measure { calculation: measure.calculation.clone().only(&days), ..measure.clone() });
            }
        }
        query
    }

    /// A pivot table's are its row totals, its column totals and its grand total.
    fn further_groupings(&self) -> Vec<Vec<Dimension>> {
        match (self.kind, self.query.dimensions.split_last()) {
            (Kind::Kpi, None) => self.style.sparkline.iter().map(|periods| vec![periods.clone()]).collect(),
            (Kind::Pivot, Some((across, down))) => vec![down.to_vec(), vec![across.clone()], Vec::new()],
            (Kind::Text, None) => self.query.also_by.clone(),
            (Kind::Waterfall, Some(_)) => vec![Vec::new()],
            (Kind::Table, Some(_)) if self.style.totals => vec![Vec::new()],
            _ => Vec::new(),
        }
    }

    /// What a click on one of its marks filters the other widgets by. They know nothing of its query's own columns.
    pub fn picks_by(&self) -> Option<&Dimension> {
        self.query.dimensions.first().filter(|first| !self.query.works_out(first.column()))
    }

    pub fn starts_page(&self) -> bool {
        self.kind == Kind::Text && self.style.heading == Some(Heading::Page)
    }

    /// Whether it only heads a section or a page.
    pub fn is_heading(&self) -> bool {
        self.kind == Kind::Text && self.style.heading.is_some()
    }

    /// The least width and height in which it has room for its title and its content.
    pub fn least_size(&self) -> (u32, u32) {
        if self.is_heading() { (2, 1) } else { self.kind.least_size() }
    }

    /// Whether it is a list of source rows.
    pub fn lists_rows(&self) -> bool {
        let only_counts = matches!(&self.query.measures[..], [only] if only.calculation == Calculation::rows());
        self.style.lists_rows && self.kind == Kind::Table && only_counts && !self.query.dimensions.is_empty()
    }

    /// The keys of each row of a result whose last column counts rows, as many times as it counts.
    pub fn listed_rows<'a>(&self, table: &'a Table) -> impl Iterator<Item = &'a [Value]> {
        let rows = table.rows.iter().filter_map(|row| row.split_last());
        rows.flat_map(|(count, keys)| std::iter::repeat_n(keys, count.as_f64().unwrap_or_default() as usize))
    }

    /// Whether it shows numbers that are worked out from the data.
    pub fn has_numbers(&self) -> bool {
        self.kind != Kind::Text || !self.style.summary.is_empty()
    }

    /// The most rows that the drawn query asks for.
    pub fn most_rows(&self) -> u32 {
        if self.kind == Kind::Scatter { MAX_SAMPLED_POINTS } else { MAX_DRAWN_ROWS }
    }

    /// What its points stand for, if it is a scatter plot.
    pub fn scatter(&self) -> Option<Scatter> {
        Scatter::of(&self.query).filter(|_| self.kind == Kind::Scatter)
    }

    /// The place of the dimension whose keys give the series, the colours of points or the panels.
    pub fn series_dimension(&self) -> Option<usize> {
        match self.scatter() {
            Some(scatter) => scatter.colour(&self.query),
            None => {
                (self.kind.traits().colouring == KeyColours::Series && self.query.dimensions.len() == 2).then_some(1)
            }
        }
    }

    /// The place of the dimension whose keys are told apart by colour.
    pub fn colour_dimension(&self) -> Option<usize> {
        if self.kind.traits().colouring == KeyColours::Marks { Some(0) } else { self.series_dimension() }
    }

    /// The colour that a person chose, where it is drawn.
    pub fn own_colour(&self) -> Option<Rgb> {
        let has_one_series = self.query.dimensions.len() == 1 && self.query.measures.len() == 1;
        let takes_one = matches!(self.kind, Kind::Bar | Kind::Histogram | Kind::Line | Kind::Area);
        self.style.colour.filter(|_| has_one_series && takes_one)
    }

    /// Whether it is drawn as small multiples.
    pub fn has_panels(&self) -> bool {
        self.style.multiples && self.series_dimension().is_some()
    }

    /// The columns that are drawn, each once. Those that only filter, or only name points, are left out.
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = self.query.fields();
        if self.scatter() == Some(Scatter::Groups) {
            let (name, others) = (self.query.dimensions[0].column(), &self.query.dimensions[1..]);
            let is_drawn = others.iter().any(|by| by.column() == name)
                || self.query.measures.iter().any(|measure| measure.calculation.columns().contains(&name));
            fields.retain(|field| is_drawn || *field != name);
        }
        fields
    }

    /// What it shows, inside a sentence: "sum of Sales by Region", "Weight against Height".
    pub fn describe(&self) -> String {
        if let Some(heading) = self.style.heading.filter(|_| self.is_heading()) {
            return format!(
                "start of the {} “{}”",
                if heading == Heading::Page { "page" } else { "section" },
                self.title
            );
        }
        if self.kind == Kind::Text && self.has_numbers() {
            return "summary of the leading figures, written from their live values".to_owned();
        }
        if self.lists_rows() {
            let columns = wording::listed(self.query.dimensions.iter().map(Dimension::describe), "and");
            return format!("list of {columns}{}", self.query.describe_scope());
        }
        if self.kind == Kind::Text {
            return format!("words “{}”", wording::clipped(&self.style.text, QUOTED_LETTERS));
        }
        if let Some(column) = boxed_column(&self.query.measures).filter(|_| self.kind == Kind::Box) {
            let by = self.query.dimensions.first().map(|by| format!(" by {}", by.describe())).unwrap_or_default();
            return format!("median, quartiles and range of {column}{by}{}", self.query.describe_scope());
        }
        match self.scatter() {
            Some(scatter) => scatter.describe(&self.query),
            None => self.query.describe_cohorts().unwrap_or_else(|| self.query.describe()),
        }
    }

    /// How the numbers are worked out, for the line beneath the title.
    pub fn caption(&self) -> String {
        wording::capitalised(&self.describe())
    }

    /// Whether both show the same numbers as the same kind of chart, however they are titled, ordered or placed.
    pub fn means_the_same(&self, other: &Self) -> bool {
        (self.kind, self.query.meaning()) == (other.kind, other.query.meaning())
            && self.comparison == other.comparison
            && (&self.style.text, &self.style.summary) == (&other.style.text, &other.style.summary)
    }
}
