//! A widget as a person fills it in by hand, without what its kind adds.

mod cohorts;
mod columns;
mod conditions;
mod headings;
mod keeping;
mod positions;
mod titles;
mod transforms;
mod usual;

use std::ops::RangeInclusive;

pub use self::cohorts::Cohorts;
use crate::kind::boxed_column;
use crate::wording::phrase;
use crate::{
    Aggregate, Calculation, Column, Comparison, Dataset, Dimension, Figure, Fold, KeyColours, Kind, Layout, Measure,
    Orientation, Query, Role, RowValue, Sort, Style, Traits, Transform, Widget, WidgetId, box_measures,
};

const BARS: u32 = 10;
const SERIES: u32 = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub kind: Kind,
    pub query: Query,
    pub style: Style,
    /// Until one is typed, now or earlier, the title follows the fields.
    pub title: Option<String>,
    /// For a headline figure.
    pub comparison: Option<Comparison>,
    /// The column that the dashboard's period is on, which a new line follows.
    pub dated_by: Option<String>,
}

impl Form {
    pub fn blank(dataset: &Dataset) -> Self {
        let mut query = Query::new(dataset.id.clone(), Vec::new(), Vec::new());
        dataset.leave_out_totals(&mut query);
        Self { kind: Kind::Kpi, query, style: Style::default(), title: None, comparison: None, dated_by: None }
            .turned(Kind::Bar, dataset)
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
        // A test or an order may be on a measure that the kind adds.
        let shown = query.measures.clone();
        for figure in query.figures_mut() {
            let meant = figure.measure(&widget.query.measures);
            if let Some(meant) = meant.filter(|meant| figure.measure(&shown) != Some(meant)) {
                *figure = Figure::Hidden(meant.clone().into());
            }
        }
        let form = Self {
            kind: widget.kind,
            query,
            style: widget.style.clone(),
            title: None,
            comparison: widget.comparison.clone(),
            dated_by: None,
        };
        Self { title: Some(widget.title.clone()).filter(|_| !form.explains_title(widget)), ..form }
    }

    /// How many groupings, and how many measures, its kind takes.
    pub fn room(&self) -> [RangeInclusive<usize>; 2] {
        let Traits { groupings, measures, colouring, .. } = self.kind.traits();
        let has_series = colouring == KeyColours::Series && self.query.dimensions.len() > 1;
        [groupings, if has_series { 1..=1 } else { measures }]
    }

    /// As another kind, with the fields that still fit, and likely ones where it needs more.
    pub fn turned(mut self, kind: Kind, dataset: &Dataset) -> Self {
        self.leave_cohorts(kind, dataset);
        let (dataset, before) = (&dataset.extended(&self.query.columns), self.query.clone());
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
        let is_trend = |kind| matches!(kind, Kind::Line | Kind::Area);
        let becomes_trend = is_trend(kind) && !is_trend(self.kind);
        self.kind = kind;
        match (kind, amount) {
            (Kind::Histogram, Some(amount)) => {
                let by = Some(Dimension::usual_in(dataset, amount)).filter(|by| matches!(by, Dimension::Bins { .. }));
                self.query.dimensions = vec![by.unwrap_or_else(|| usual::bins(amount))];
                self.query.measures = vec![Measure::row_count()];
            }
            (Kind::Box, Some(amount)) => {
                let median = Calculation::of(Aggregate::Median, &amount.name);
                self.query.measures =
                    vec![Measure { calculation: median, ..Measure::summarising(Aggregate::Median, amount) }]
            }
            (Kind::Text, _) => self.query.measures = vec![Measure::row_count()],
            (Kind::Map, _) => self.query.dimensions.retain(|by| matches!(by, Dimension::Column { .. })),
            _ if becomes_trend => self.lead_with_time(dataset),
            _ => {}
        }
        self.query.dimensions.truncate((*self.room()[0].end()).min(if kind == Kind::Scatter { 2 } else { usize::MAX }));
        self.query.measures.truncate(*self.room()[1].end());
        self.fill(dataset);
        if kind == Kind::Scatter && self.query.measures.len() == 1 {
            self.add_measure(dataset);
        }
        if let Some((chosen, first)) = chosen.zip(self.query.measures.first_mut())
            && first.calculation.columns() == chosen.calculation.columns()
        {
            (first.format, first.format_chosen) = (chosen.format, true);
        }
        if self.query.dimensions.is_empty() {
            self.query.limit = None;
        }
        let Query { dimensions, measures, .. } = self.query.clone();
        let key = |at: usize| dimensions.iter().position(|by| Some(by) == before.dimensions.get(at));
        let is_same = |a: &Measure, b: &Measure| (&a.calculation, a.transform) == (&b.calculation, b.transform);
        let measure =
            |at: usize| before.measures.get(at).zip(measures.get(at)).filter(|(a, b)| is_same(a, b)).map(|_| at);
        self.follow(&before, &key, &measure, dataset);
        // A box has five measures where the form shows one.
        if kind == Kind::Box {
            (self.query.having, self.query.top, self.query.order) = Default::default();
        }
        self.style = Style { text: self.style.text, colour: self.style.colour, ..Style::default() };
        self.query.also_by.clear();
        self.reorder(dataset);
        self
    }

    /// A line through categories would claim an order that they do not have.
    fn lead_with_time(&mut self, dataset: &Dataset) {
        let keys = &mut self.query.dimensions;
        let is_category = |by: &Dimension| {
            matches!(by, Dimension::Column { column }
                if dataset.column(column).is_some_and(|it| it.role != Role::Time && !it.data_type.is_number()))
        };
        if !keys.first().is_none_or(is_category) {
            return;
        }
        let times = dataset.all_columns().filter(|column| column.role == Role::Time);
        if let Some(place) = keys.iter().position(|by| matches!(by, Dimension::Period { .. })) {
            keys.swap(0, place);
        } else if let Some(time) = times.min_by_key(|column| self.dated_by.as_ref() != Some(&column.name)) {
            keys.splice(..keys.len().min(1), [Dimension::usual(time)]);
            // It kept the leading categories, and would now keep the first dates.
            self.query.limit = None;
        }
    }

    /// Adds likely fields until its kind has as many as it needs.
    fn fill(&mut self, dataset: &Dataset) {
        let [groupings, measures] = self.room().map(|range| *range.start());
        (self.query.dimensions.len()..groupings).for_each(|_| self.push_grouping(dataset));
        (self.query.measures.len()..measures).for_each(|_| self.add_measure(dataset));
    }

    fn push_grouping(&mut self, dataset: &Dataset) {
        let is_free = |column: &&Column| self.query.dimensions.iter().all(|by| by.column() != column.name);
        let rank = |column: &&Column| {
            (column.role != Role::Dimension, !(2..=30).contains(&column.profile.distinct), column.role != Role::Time)
        };
        let likeliest = dataset.all_columns().filter(is_free).min_by_key(rank);
        self.query.dimensions.extend(likeliest.map(|column| Dimension::usual_in(dataset, column)));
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
    fn reorder(&mut self, dataset: &Dataset) {
        let is_category = |by: &Dimension| matches!(by, Dimension::Column { column } if dataset.column(column).is_some_and(|column| !column.data_type.is_number()));
        let leads_with_category = self.query.dimensions.first().is_some_and(is_category);
        // Labelled cases have the order in which they were written.
        let leading = self.query.dimensions.first().and_then(|by| dataset.worked(by.column()));
        let is_ranked = leads_with_category
            && !leading.is_some_and(|worked| matches!(worked.value, RowValue::Cases { .. }))
            && self.query.dimensions.len() == 1
            && !matches!(self.kind, Kind::Line | Kind::Area | Kind::Box | Kind::Scatter);
        self.query.sort = if is_ranked { Sort::Largest } else { Sort::KeysAscending };
        self.style.orientation =
            if leads_with_category || self.kind != Kind::Bar { Orientation::Horizontal } else { Orientation::Vertical };
    }

    /// The widget that it describes. `old` is the one being edited: what the form leaves alone stays exactly as it was.
    pub fn widget(&self, id: WidgetId, layout: Layout, old: Option<&Widget>, dataset: &Dataset) -> Widget {
        let (kind, mut query, mut style) = (self.kind, self.settled(), self.style.clone());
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
        let same_meaning = old.filter(|old| {
            Self::of(old).settled().meaning() == self.settled().meaning()
                && (old.kind == Kind::Text) == (kind == Kind::Text)
        });
        let title =
            self.title.clone().or(same_meaning.map(|old| old.title.clone())).unwrap_or_else(|| self.title_in(dataset));
        let comparison = self.comparison.clone().filter(|it| match it.period {
            Some(_) => self.can_compare_along(&it.column),
            None => kind == Kind::Kpi && same_meaning.is_some(),
        });
        Widget { id, title, kind, query, comparison, style, layout }
    }

    /// Dates of its own would cut one of the two stretches short.
    pub fn can_compare_along(&self, column: &str) -> bool {
        let measured = self.query.measures.iter().flat_map(|measure| measure.calculation.conditions());
        self.kind == Kind::Kpi && !self.query.filters.iter().chain(measured).any(|condition| condition.picks_by(column))
    }

    /// Its query, without what is only begun or no longer used.
    fn settled(&self) -> Query {
        let mut form = self.clone();
        form.query.drop_unfinished();
        let (columns, others) = (form.columns_used(), form.query.other_datasets());
        let mut query = Query { columns, ..form.query };
        query.counterparts.retain(|name, pairs| {
            !pairs.is_empty() && others.iter().any(|other| other.to_lowercase() == name.to_lowercase())
        });
        query
    }

    fn folds(&self, dataset: &Dataset) -> Vec<Fold> {
        let transforms = || self.query.measures.iter().filter_map(|measure| measure.transform);
        let is_placing = |it| matches!(it, Transform::Rank { .. } | Transform::CumulativeShare { .. });
        // Folding comes first, so it would hide groups that these are to judge.
        if self.query.keeps_some() || !self.query.order.is_empty() || transforms().any(is_placing) {
            return Vec::new();
        }
        let first = match self.kind {
            _ if transforms().any(Transform::is_sequence) => None,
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
}
