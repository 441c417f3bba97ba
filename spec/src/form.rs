//! A widget as a person fills it in by hand, without what its kind adds.

use std::ops::RangeInclusive;

use crate::kind::boxed_column;
use crate::wording::{self, capitalised, listed, phrase};
use crate::{
    Aggregate, Calculation, Clause, Column, Dataset, Dimension, Fold, Grain, Kind, Layout, Measure, NumberFormat,
    Orientation, Query, Role, Sort, Style, Transform, Widget, WidgetId, box_measures,
};

/// What a generated title has besides its fields.
const TITLE_WORDS: &str = "total average number of by per over time and against top bottom distribution share daily";
const BARS: u32 = 10;
const SERIES: u32 = 5;
const BINS: f64 = 12.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub kind: Kind,
    pub query: Query,
    pub style: Style,
    /// Until one is typed, now or earlier, the title follows the fields.
    pub title: Option<String>,
}

impl Form {
    pub fn blank(dataset: &Dataset) -> Self {
        let mut query = Query::new(dataset.id.clone(), Vec::new(), Vec::new());
        dataset.leave_out_totals(&mut query);
        Self { kind: Kind::Kpi, query, style: Style::default(), title: None }.turned(Kind::Bar, dataset)
    }

    pub fn of(widget: &Widget) -> Self {
        let mut query = widget.query.clone();
        match (widget.kind, boxed_column(&query.measures).map(str::to_owned)) {
            (Kind::Box, Some(column)) => {
                let median = Calculation::of(Aggregate::Median, &column);
                query.measures =
                    vec![Measure::new(format!("Median {}", phrase(&column)), median, query.measures[0].format.clone())];
            }
            (Kind::Pie, _) => query.measures.truncate(1),
            _ => {}
        }
        let form = Self { kind: widget.kind, query, style: widget.style.clone(), title: None };
        Self { title: Some(widget.title.clone()).filter(|_| !form.explains_title(widget)), ..form }
    }

    /// Whether a title says nothing but what the fields do, and so must change with them.
    fn explains_title(&self, widget: &Widget) -> bool {
        let words = |text: &str| -> Vec<String> {
            let parts = wording::name_parts(text).into_iter();
            parts.map(|word| word.to_lowercase().trim_end_matches("ly").trim_end_matches('s').to_owned()).collect()
        };
        let known = words(&format!("{} {} {TITLE_WORDS}", self.usual_title(&[]), widget.describe()));
        words(&widget.title).iter().all(|word| known.contains(word))
    }

    /// Puts another measure in the place of one. A format that was chosen stays.
    pub fn set_measure(&mut self, at: usize, mut new: Measure) {
        let Some(old) = self.query.measures.get_mut(at) else { return };
        if old.format_chosen && new.named.is_none() {
            (new.format, new.format_chosen) = (old.format.clone(), true);
        }
        *old = new;
    }

    /// How many groupings, and how many measures, its kind takes.
    pub fn room(&self) -> [RangeInclusive<usize>; 2] {
        let several = if self.query.dimensions.len() > 1 { 1 } else { 4 };
        match self.kind {
            Kind::Kpi => [0..=0, 1..=1],
            Kind::Text => [0..=0, 1..=6],
            Kind::Bar | Kind::Line | Kind::Area => [1..=2, 1..=several],
            Kind::Pie | Kind::Funnel | Kind::Waterfall => [1..=1, 1..=1],
            Kind::Histogram | Kind::Treemap => [1..=2, 1..=1],
            Kind::Scatter => [1..=3, 1..=3],
            Kind::Heatmap => [2..=2, 1..=1],
            Kind::Combo => [1..=1, 2..=2],
            Kind::Box => [0..=1, 1..=1],
            Kind::Pivot => [2..=3, 1..=1],
            Kind::Table => [0..=4, 1..=8],
        }
    }

    /// As another kind, with the fields that still fit, and likely ones where it needs more.
    pub fn turned(mut self, kind: Kind, dataset: &Dataset) -> Self {
        let chosen = self.query.measures.first().filter(|first| first.format_chosen).cloned();
        let amount = self
            .query
            .measures
            .iter()
            .find_map(|measure| measure.subject(dataset))
            .filter(|column| column.data_type.is_number());
        let amount = amount.or_else(|| dataset.columns.iter().find(|column| column.role == Role::Measure));
        if matches!(self.kind, Kind::Histogram | Kind::Text)
            || self.kind == Kind::Scatter && self.query.measures.len() == 1
        {
            (self.query.dimensions, self.query.measures) = Default::default();
        }
        if self.kind == Kind::Box {
            self.query.measures = Vec::from_iter(amount.map(|amount| Measure::usual(dataset, amount)));
        }
        self.kind = kind;
        let is_trend = matches!(kind, Kind::Line | Kind::Area);
        let time = dataset.columns.iter().find(|column| column.role == Role::Time);
        match (kind, amount) {
            (Kind::Histogram, Some(amount)) => {
                (self.query.dimensions, self.query.measures) = (vec![bins(amount)], vec![Measure::row_count()])
            }
            (Kind::Box, Some(amount)) => {
                let median = Calculation::of(Aggregate::Median, &amount.name);
                self.query.measures =
                    vec![Measure { calculation: median, ..Measure::summarising(Aggregate::Median, amount) }]
            }
            (Kind::Text, _) => self.query.measures = vec![Measure::row_count()],
            _ if is_trend && self.query.dimensions.is_empty() => {
                self.query.dimensions.extend(time.map(Dimension::usual))
            }
            _ => {}
        }
        self.query.dimensions.truncate((*self.room()[0].end()).min(if kind == Kind::Scatter { 2 } else { usize::MAX }));
        self.query.measures.truncate(*self.room()[1].end());
        let wanted = self.room().map(|range| *range.start());
        (self.query.dimensions.len()..wanted[0]).for_each(|_| self.add_grouping(dataset));
        (self.query.measures.len()..wanted[1] + usize::from(kind == Kind::Scatter))
            .for_each(|_| self.add_measure(dataset));
        if let Some((chosen, first)) = chosen.zip(self.query.measures.first_mut())
            && first.calculation.columns() == chosen.calculation.columns()
        {
            (first.format, first.format_chosen) = (chosen.format, true);
        }
        if self.query.dimensions.is_empty() {
            self.query.limit = None;
        }
        self.style = Style { text: self.style.text, colour: self.style.colour, ..Style::default() };
        self.reorder(dataset);
        self
    }

    pub fn add_grouping(&mut self, dataset: &Dataset) {
        let is_free = |column: &&Column| self.query.dimensions.iter().all(|by| by.column() != column.name);
        let rank = |column: &&Column| {
            (column.role != Role::Dimension, !(2..=30).contains(&column.profile.distinct), column.role != Role::Time)
        };
        let likeliest = dataset.all_columns().filter(is_free).min_by_key(rank);
        self.query.dimensions.extend(likeliest.map(Dimension::usual));
        self.query.measures.truncate(*self.room()[1].end());
    }

    pub fn add_measure(&mut self, dataset: &Dataset) {
        let amounts = dataset
            .columns
            .iter()
            .filter(|column| column.role == Role::Measure)
            .map(|column| Measure::usual(dataset, column));
        let is_free = |new: &Measure| self.query.measures.iter().all(|old| old.calculation != new.calculation);
        let next = dataset.measures.iter().cloned().chain(amounts).find(is_free);
        self.query.measures.push(next.unwrap_or_else(Measure::row_count));
    }

    /// Categories go largest first, and what has an order of its own keeps it.
    pub fn reorder(&mut self, dataset: &Dataset) {
        let is_category = |by: &Dimension| matches!(by, Dimension::Column { column } if dataset.column(column).is_some_and(|column| !column.data_type.is_number()));
        let leads_with_category = self.query.dimensions.first().is_some_and(is_category);
        let is_ranked = leads_with_category
            && self.query.dimensions.len() == 1
            && !matches!(self.kind, Kind::Line | Kind::Area | Kind::Box | Kind::Scatter);
        self.query.sort = if is_ranked { Sort::Largest } else { Sort::KeysAscending };
        self.style.orientation =
            if leads_with_category || self.kind != Kind::Bar { Orientation::Horizontal } else { Orientation::Vertical };
    }

    /// The widget that it describes. `old` is the one being edited: what the form leaves alone stays exactly as it was.
    pub fn widget(&self, id: WidgetId, layout: Layout, old: Option<&Widget>, dataset: &Dataset) -> Widget {
        let (kind, mut query, mut style) = (self.kind, self.query.clone(), self.style.clone());
        let same_numbers = old.filter(|old| Self::of(old).query == self.query && old.kind == kind);
        match (same_numbers, query.measures.first().cloned()) {
            (Some(old), _) => query = old.query.clone(),
            (None, Some(first)) => {
                if let Some((_, column)) = first.summary().filter(|_| kind == Kind::Box) {
                    query.measures = box_measures(column, &first.format);
                }
                query.measures.extend((kind == Kind::Pie).then(|| first.share()));
                style.folds = self.folds(dataset);
            }
            (None, None) => {}
        }
        if kind != Kind::Text {
            style.text.clear();
        }
        let meaning = |query: &Query| {
            let calculations: Vec<_> =
                query.measures.iter().map(|measure| (measure.calculation.clone(), measure.transform)).collect();
            (
                query.dataset.clone(),
                query.dimensions.clone(),
                calculations,
                query.filters.clone(),
                query.limit.map(|limit| (limit, query.sort)),
            )
        };
        let same_meaning = old.filter(|old| {
            meaning(&Self::of(old).query) == meaning(&self.query) && (old.kind == Kind::Text) == (kind == Kind::Text)
        });
        let title =
            self.title.clone().or(same_meaning.map(|old| old.title.clone())).unwrap_or_else(|| self.title_in(dataset));
        let comparison = same_meaning.filter(|_| kind == Kind::Kpi).and_then(|old| old.comparison.clone());
        Widget { id, title, kind, query, comparison, style, layout }
    }

    fn folds(&self, dataset: &Dataset) -> Vec<Fold> {
        let first = match self.kind {
            Kind::Bar if self.query.sort != Sort::KeysAscending || self.query.dimensions.len() > 1 => Some(BARS),
            Kind::Pie => Some(SERIES),
            _ => None,
        };
        let second = matches!(self.kind, Kind::Bar | Kind::Line | Kind::Area | Kind::Histogram).then_some(SERIES);
        let fold = |(dimension, (by, keep)): (usize, (&Dimension, Option<u32>))| {
            let Dimension::Column { column } = by else { return None };
            let (column, keep) = (dataset.column(column)?, keep?);
            (column.profile.distinct > u64::from(keep) + 1 && column.role != Role::Time)
                .then_some(Fold { dimension, keep })
        };
        self.query
            .dimensions
            .iter()
            .zip([first.filter(|_| self.query.limit.is_none()), second])
            .enumerate()
            .filter_map(fold)
            .collect()
    }

    /// The title that follows the fields.
    pub fn title_in(&self, dataset: &Dataset) -> String {
        self.usual_title(&Vec::from_iter(dataset.columns.iter().filter_map(Column::without_totals)))
    }

    fn usual_title(&self, unspoken: &[Clause]) -> String {
        let Query { dimensions, measures, filters, limit, sort, .. } = &self.query;
        let named =
            measures.iter().filter(|measure| measures.len() == 1 || measure.transform != Some(Transform::ShareOfTotal));
        let what = match (self.kind, measures.first().and_then(Measure::summary), dimensions.first()) {
            (Kind::Text, ..) => return "Note".to_owned(),
            (Kind::Histogram, None, Some(bins)) if dimensions.len() == 1 => {
                return format!("Distribution of {}", bins.noun());
            }
            (Kind::Box, Some((_, column)), _) => format!("spread of {}", phrase(column)),
            _ => listed(named.map(|measure| phrase(&measure.name)), "and"),
        };
        let by = if dimensions.is_empty() {
            String::new()
        } else {
            format!(" by {}", listed(dimensions.iter().map(Dimension::noun), "and"))
        };
        let scope = Query {
            filters: filters.iter().filter(|clause| !unspoken.contains(clause)).cloned().collect(),
            limit: *limit,
            sort: *sort,
            ..Query::new(self.query.dataset.clone(), Vec::new(), Vec::new())
        };
        capitalised(&format!("{what}{by}{}", scope.describe_scope()))
    }
}

impl Dimension {
    /// How a column is grouped until someone says otherwise.
    pub fn usual(column: &Column) -> Self {
        let days = column
            .profile
            .min
            .as_date()
            .zip(column.profile.max.as_date())
            .map(|(first, last)| (last - first).num_days());
        match days {
            Some(..=62) => Self::period(&column.name, Grain::Day),
            Some(..=1_830) => Self::period(&column.name, Grain::Month),
            Some(_) => Self::period(&column.name, Grain::Year),
            None if column.role == Role::Measure && column.profile.distinct > 30 => bins(column),
            None => Self::of(&column.name),
        }
    }
}

fn bins(column: &Column) -> Dimension {
    let span = column.profile.max.as_f64().zip(column.profile.min.as_f64()).map_or(0.0, |(max, min)| max - min);
    let rough = if span.is_normal() { span / BINS } else { 1.0 };
    let unit = 10_f64.powf(rough.log10().floor());
    let width =
        [1.0, 2.0, 5.0].map(|step| step * unit).into_iter().find(|width| *width >= rough).unwrap_or(10.0 * unit);
    Dimension::Bins { column: column.name.clone(), width }
}

impl Measure {
    pub fn summarising(function: Aggregate, column: &Column) -> Self {
        let is_count = matches!(function, Aggregate::Count | Aggregate::DistinctCount);
        let format = if is_count { NumberFormat::Plain } else { column.summary_format() };
        Self::new(format!("{} {}", function.title(), phrase(&column.name)), column.summary(function), format)
    }

    /// A quantity is summarised as the semantic model says, and anything else is counted.
    pub fn usual(dataset: &Dataset, column: &Column) -> Self {
        if column.role != Role::Measure {
            return Self::summarising(Aggregate::DistinctCount, column);
        }
        let (calculation, noun) = (dataset.usual_summary(column), phrase(&column.name));
        let name = match calculation {
            Calculation::Aggregate { function, .. } => return Self::summarising(function, column),
            Calculation::Last { .. } => format!("Latest {noun}"),
            _ => format!("Overall {noun}"),
        };
        Self::new(name, calculation, column.summary_format())
    }

    /// The one column that it is a plain or a usual summary of.
    pub fn subject<'a>(&self, dataset: &'a Dataset) -> Option<&'a Column> {
        let is_usual =
            |column: &&Column| column.role == Role::Measure && dataset.usual_summary(column) == self.calculation;
        let usual =
            || dataset.all_columns().find(is_usual).filter(|_| self.transform.is_none() && self.named.is_none());
        self.summary().and_then(|(_, name)| dataset.column(name)).or_else(usual)
    }

    /// Its function and its column, if it is no more than that.
    pub fn summary(&self) -> Option<(Aggregate, &str)> {
        let Calculation::Aggregate { function, of, only } = &self.calculation else {
            return None;
        };
        (only.is_empty() && self.transform.is_none() && self.named.is_none()).then_some((*function, of.column()?))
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
        }
        .to_owned()
    }
}
