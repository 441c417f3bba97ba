//! Holds widgets to their dashboard's period.

use chrono::NaiveDate;

use crate::period::grain_back;
use crate::{
    Calendar, Catalog, Clause, Comparison, Condition, Dashboard, Dataset, DatasetId, Dimension, Family, Filter, Kind,
    Period, Polarity, Query, Role, Selected, Selection, Source, Span, Stretch, Test, Timeline, Widget,
};

/// A chart over time reaches back at least this many of its periods, so that the latest have something to stand beside.
const LEAST_PERIODS: u16 = 12;
const ALL_DATES: &str = "All dates";

/// A dashboard's period, worked out for one viewer.
#[derive(Clone, Debug)]
pub struct Dating {
    pub filter: Filter,
    pub timeline: Timeline,
    /// None for all dates.
    pub recent: Option<Stretch>,
    pub earlier: Option<Stretch>,
    /// Whether these are other days than the dashboard's own.
    pub is_moved: bool,
}

impl Dating {
    /// `chosen` is the viewer's. A range that is picked in the period's own filter stands for it, and leaves `selection`.
    pub fn of(
        dashboard: &Dashboard,
        catalog: &Catalog,
        chosen: Option<Period>,
        selection: &mut Selection,
        today: NaiveDate,
    ) -> Option<Self> {
        let filter = dashboard.period_filter()?.clone();
        let column = catalog.dataset(&filter.dataset)?.column(&filter.column)?;
        let timeline = Timeline::of(column, today, dashboard.model.calendar())?;
        let mut period = chosen.or(filter.period)?;
        if let Some(place) = selection.0.iter().position(|one| one.source == Source::Filter(filter.id.clone())) {
            period.span = days_of(&selection.0[place].clause).unwrap_or(Span::All);
            if period.span != Span::All {
                selection.0.remove(place);
            }
        }
        let is_moved = filter.period.is_some_and(|own| own.span != period.span);
        Some(Self {
            filter,
            timeline,
            recent: timeline.stretch(period.span),
            earlier: timeline.earlier(period),
            is_moved,
        })
    }

    /// What the period keeps of a dataset's rows, if it reaches them.
    pub fn clause(&self, catalog: &Catalog, dataset: &Dataset) -> Option<Clause> {
        let [first, last] = self.recent.as_ref()?.days;
        Some(Clause::days(self.column_in(catalog, dataset)?, Some(first), Some(last)))
    }

    fn column_in<'a>(&self, catalog: &'a Catalog, dataset: &Dataset) -> Option<&'a str> {
        catalog.shared_column(&self.filter.dataset, &self.filter.column, &dataset.id)
    }

    /// Some of the period's own column's dates that are picked in a chart.
    pub fn picked(&self, catalog: &Catalog, dataset: &Dataset, selection: &Selection) -> Option<Clause> {
        selection.dates_picked(catalog, dataset, self.column_in(catalog, dataset)?)
    }

    /// The widget within the period, and labelled with its dates. One that has dates of its own keeps them.
    ///
    /// `selection` is what is picked beside the period. A date that is picked outside it, in a chart that reaches
    /// further back, takes its place.
    pub fn apply(&self, mut widget: Widget, catalog: &Catalog, selection: &Selection) -> Widget {
        let Some(dataset) = catalog.dataset(&widget.query.dataset) else { return widget };
        if has_own_dates(&widget.query, dataset) {
            return widget;
        }
        if let Some(picked) = self.picked(catalog, dataset, &selection.made_elsewhere(&widget)) {
            return widget.dated(picked.describe_test());
        }
        let is_exempt = widget.query.all_dates || widget.style.forecast.is_some() || widget.query.cohorts().is_some();
        let Some(column) = self.column_in(catalog, dataset).filter(|_| !is_exempt) else {
            return widget.dated(ALL_DATES.to_owned());
        };
        let Some(recent) = &self.recent else {
            // Rows with no date are counted too, so the dates that there are would not be the whole truth.
            let is_whole = dataset
                .column(column)
                .is_some_and(|it| it.profile.nulls == 0 && it.profile.max.as_date() <= Some(self.timeline.now));
            let all = self.timeline.named([self.timeline.first, self.timeline.now]).label;
            return widget.dated(if is_whole { all } else { ALL_DATES.to_owned() });
        };
        widget.comparison = None;
        let [mut first, last] = recent.days;
        let is_trend = widget.kind.traits().family == Family::Trend || matches!(widget.kind, Kind::Bar | Kind::Combo);
        let is_plain =
            widget.query.limit.is_none() && !widget.query.keeps_some() && !widget.query.is_tied_to_its_period();
        if let Some(Dimension::Period { column: own, grain, calendar }) = widget.query.dimensions.first()
            && own == column
            && is_trend
            && is_plain
            && widget.query.measures.iter().all(|measure| measure.transform.is_none())
        {
            let back = grain_back(calendar.start(*grain, last), *grain, LEAST_PERIODS - 1);
            let starts = self.earlier.iter().map(|earlier| earlier.days[0]).chain(back).chain([first]);
            first = calendar.start(*grain, starts.min().unwrap_or(first)).max(self.timeline.first.min(first));
        }
        widget.query.filters.push(Clause::days(column, Some(first), Some(last)).into());
        if widget.kind == Kind::Kpi || !widget.style.summary.is_empty() {
            widget.comparison = self.earlier.as_ref().map(|earlier| Comparison {
                column: column.to_owned(),
                recent: recent.days,
                earlier: earlier.days,
                label: earlier.label.clone(),
                polarity: Polarity::Neutral,
                absolute: false,
                period: None,
            });
        }
        widget.dated(self.timeline.named([first, last]).label)
    }
}

impl Dashboard {
    /// The columns that its period, and its widgets' own, are counted on.
    pub fn timelines(&self) -> Vec<(DatasetId, String)> {
        let own = |widget: &Widget| Some((widget.query.dataset.clone(), widget.comparison.as_ref()?.column.clone()));
        let shared = self.period_filter().map(|filter| (filter.dataset.clone(), filter.column.clone()));
        self.widgets.iter().filter_map(own).chain(shared).collect()
    }
}

impl Selection {
    /// Some of this column's dates that are picked in a chart.
    pub fn dates_picked(&self, catalog: &Catalog, dataset: &Dataset, column: &str) -> Option<Clause> {
        let is_on_it = |one: &&Selected| {
            matches!(one.clause.field, Dimension::Period { .. })
                && catalog.shared_column(&one.dataset, one.clause.field.column(), &dataset.id) == Some(column)
        };
        self.picks().find(is_on_it).map(|one| one.clause.clone())
    }
}

fn days_of(clause: &Clause) -> Option<Span> {
    let Test::Range { from, to } = &clause.test else { return None };
    let day = |bound: &std::ops::Bound<crate::Value>| match bound {
        std::ops::Bound::Included(key) => key.as_date(),
        std::ops::Bound::Excluded(_) | std::ops::Bound::Unbounded => None,
    };
    let (first, last) = (day(from), day(to));
    (Clause::days("", first, last).test == clause.test && (first, last) != (None, None))
        .then_some(Span::Days { first, last })
}

/// Whether it picks some dates or years out, in its filters or in a measure.
fn has_own_dates(query: &Query, dataset: &Dataset) -> bool {
    let measured = query.every_measure().flat_map(|measure| measure.calculation.conditions());
    let leaves = query.filters.iter().chain(measured).flat_map(Condition::leaves);
    leaves.filter_map(Condition::clause).any(|clause| {
        let is_time =
            dataset.column(clause.field.column()).is_some_and(|it| it.role == Role::Time || it.data_type.is_date());
        let picks_some = match &clause.test {
            Test::OneOf(keys) => keys.iter().any(|key| !key.is_null()),
            test => matches!(test, Test::Range { .. }),
        };
        is_time && picks_some && !matches!(clause.field, Dimension::Part { .. })
    })
}

impl Widget {
    fn dated(mut self, dates: String) -> Self {
        self.style.labels.get_or_insert_default().dates = Some(dates);
        self
    }

    /// Within the period of its own comparison, if it has one. The change goes where the data lacks the earlier days.
    pub fn in_its_own_period(mut self, dataset: &Dataset, today: NaiveDate, calendar: Calendar) -> Self {
        let found = self.comparison.clone().and_then(|own| {
            let timeline = Timeline::of(dataset.column(&own.column)?, today, calendar)?;
            Some((timeline.stretch(own.period?.span)?, timeline.earlier(own.period?), own))
        });
        let Some((recent, earlier, own)) = found else { return self };
        self.query.filters.push(own.clause(recent.days).into());
        self.comparison =
            earlier.map(|it| Comparison { recent: recent.days, earlier: it.days, label: it.label, ..own });
        self.dated(recent.label)
    }

    /// Whether its own figures are those of its comparison's recent days.
    pub fn covers_recent_days(&self) -> bool {
        self.comparison.as_ref().is_some_and(|it| self.query.filters.contains(&it.clause(it.recent).into()))
    }
}

impl Comparison {
    /// None unless the data covers both stretches.
    pub fn of(column: &str, timeline: Timeline, period: Period) -> Option<Self> {
        let (recent, earlier) = (timeline.stretch(period.span)?, timeline.earlier(period)?);
        Some(Self {
            column: column.to_owned(),
            recent: recent.days,
            earlier: earlier.days,
            label: format!("{} vs {}", recent.label, earlier.label),
            polarity: Polarity::Neutral,
            absolute: false,
            period: Some(period),
        })
    }

    pub fn clause(&self, [first, last]: [NaiveDate; 2]) -> Clause {
        Clause::days(&self.column, Some(first), Some(last))
    }
}
