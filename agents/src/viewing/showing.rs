//! A widget as one viewer sees it: in words, within the period, and with its change and its forecast.

use chalkline_spec::api::Viewpoint;
use chalkline_spec::{
    Aim, Calculation, Calendar, Catalog, Clause, Compared, Condition, Dashboard, Dataset, Dating, Dimension, Drills,
    ENOUGH_ROWS, Goal, Kind, Measure, Polarity, Query, Selection, Table, Widget,
};

use crate::builtin::{polarity, suited};
use crate::viewing::forecast;
use crate::{Inspector, PortError};

pub struct Viewing<'a> {
    inspector: &'a Inspector,
    /// Apart from the period.
    pub selection: Selection,
    drills: Drills,
    calendar: Calendar,
    pub dating: Option<Dating>,
}

impl<'a> Viewing<'a> {
    pub fn new(dashboard: &Dashboard, viewpoint: &Viewpoint, inspector: &'a Inspector) -> Self {
        let mut selection = viewpoint.selection.clone();
        let dating = Dating::of(dashboard, inspector.catalog(), viewpoint.period, &mut selection, inspector.today());
        Self { inspector, selection, drills: viewpoint.drills.clone(), calendar: dashboard.model.calendar(), dating }
    }

    /// As the dashboard opens.
    pub fn at_first(dashboard: &Dashboard, inspector: &'a Inspector) -> Self {
        Self::new(dashboard, &Viewpoint::default(), inspector)
    }

    fn catalog(&self) -> &Catalog {
        self.inspector.catalog()
    }

    pub fn widget(&self, stored: &Widget) -> Widget {
        let path = self.drills.get(&stored.id).map_or(&[][..], Vec::as_slice);
        let widget = self.catalog().current_widget(stored).drilled(path);
        let Some(dataset) = self.catalog().dataset(&widget.query.dataset) else { return widget };
        let mut widget = widget.labelled(dataset);
        // Picked dates take the place of its own period, as they do of the dashboard's.
        widget.comparison.take_if(|own| {
            own.period.is_some() && self.selection.dates_picked(self.catalog(), dataset, &own.column).is_some()
        });
        widget = widget.in_its_own_period(dataset, self.inspector.today(), self.calendar);
        if let Some(dating) = &self.dating {
            widget = dating.apply(widget, self.catalog(), &self.selection);
        }
        // A part of the rows, or other days, cannot be held to what the whole was meant to come to.
        let is_other_days = self.dating.as_ref().is_some_and(|dating| dating.is_moved) && !widget.query.all_dates;
        if widget.has_fixed_target() && (is_other_days || self.narrows(&widget) || self.catalog().is_limited) {
            widget.drop_fixed_targets();
        }
        let Some(first) = widget.query.measures.first().filter(|_| widget.kind == Kind::Kpi).cloned() else {
            return widget;
        };
        if widget.covers_recent_days() {
            widget.comparison = widget.comparison.take().map(|comparison| suited(comparison, dataset, &first));
        }
        if let Some(line) =
            widget.style.references.first().filter(|it| it.label == "Target" && widget.style.goals.is_empty())
        {
            let lower_is_better = polarity(&first) == Polarity::RiseIsBad;
            widget.style.goals.push(Goal::new(&first.name, Aim::Number(line.value), lower_is_better));
        }
        widget
    }

    /// This and the methods after it take what [`Self::widget`] gives.
    pub fn narrows(&self, widget: &Widget) -> bool {
        self.drawn_query(widget) != self.catalog().drawn_query(widget, &Selection::default())
    }

    pub fn drawn_query(&self, widget: &Widget) -> Query {
        self.catalog().drawn_query(widget, &self.selection)
    }

    /// With nothing folded or capped.
    pub fn whole_query(&self, widget: &Widget) -> Query {
        self.catalog().narrowed_query(widget, &self.selection)
    }

    /// Counts the rows behind one of its marks or, with no `mark`, behind all that it shows.
    pub async fn source_rows(&self, widget: &Widget, mark: &[Clause]) -> Result<Query, PortError> {
        let drawn = self.drawn_query(widget);
        let table = match widget.query.limit {
            Some(_) => Some(self.inspector.query(&drawn).await?).filter(Table::is_cut_short),
            None => None,
        };
        Ok(drawn.rows_behind(mark, widget.query.measures.len(), table.map(|table| widget.in_view(&table))))
    }

    /// Counts a dataset's rows that are picked and in the period.
    pub fn count(&self, dataset: &Dataset) -> Query {
        let mut query = Query::new(dataset.id.clone(), Vec::new(), vec![Measure::row_count()]);
        let is_date_picked =
            self.dating.as_ref().is_some_and(|it| it.picked(self.catalog(), dataset, &self.selection).is_some());
        let dating = self.dating.iter().filter(|_| !is_date_picked);
        query.filters.extend(dating.filter_map(|dating| dating.clause(self.catalog(), dataset)).map(Condition::from));
        self.catalog().narrowed(query, &self.selection)
    }

    /// The drawn query then, if it has a comparison, that for the earlier days and the counts of rows in both.
    pub fn queries(&self, widget: &Widget) -> Vec<Query> {
        let drawn = self.drawn_query(widget);
        // Of a stretch that another date narrows, the rest is not like for like.
        let is_date_picked = self.selection.0.iter().any(|one| matches!(one.clause.field, Dimension::Period { .. }));
        let Some(comparison) = widget.comparison.as_ref().filter(|_| !is_date_picked) else { return vec![drawn] };
        let own: Condition = comparison.clause(comparison.recent).into();
        let over = |days, measures: &[Measure]| {
            let mut query = drawn.asking(Vec::new(), measures.to_vec());
            query.filters.retain(|condition| *condition != own);
            query.filters.push(comparison.clause(days).into());
            query
        };
        let measures = &drawn.measures[..widget.query.measures.len()];
        let also_by = if widget.kind == Kind::Text { drawn.also_by.clone() } else { Vec::new() };
        let counts: Vec<Measure> = measures.iter().map(rows_behind).collect();
        let earlier = Query { also_by, ..over(comparison.earlier, measures) };
        let counts = [comparison.recent, comparison.earlier].map(|days| over(days, &counts));
        [drawn, earlier].into_iter().chain(counts).collect()
    }

    /// One result for each widget, then one for each of the `further` queries, which may share their work.
    pub async fn tables(&self, widgets: &[Widget], further: &[Query]) -> Vec<Result<Table, PortError>> {
        let each: Vec<Vec<Query>> = widgets.iter().map(|widget| self.queries(widget)).collect();
        let mut answers = self.inspector.query_all(&[each.concat(), further.to_vec()].concat()).await.into_iter();
        let whole = |(widget, queries): (&Widget, &Vec<Query>)| {
            let own: Vec<_> = answers.by_ref().take(queries.len()).collect();
            let mut own = own.into_iter().collect::<Result<Vec<Table>, _>>()?.into_iter();
            let mut table = own.next().unwrap_or_default();
            table.partial.retain(|period| !widget.covers(period, &queries[0]));
            if let (Some(earlier), Some(later_rows), Some(earlier_rows)) = (own.next(), own.next(), own.next()) {
                let least = self.least_rows(widget);
                let counts = later_rows.rows.iter().flatten().zip(earlier_rows.rows.iter().flatten());
                let too_few = counts.map(|(a, b)| [a, b].iter().any(|rows| rows.as_f64() < Some(least))).collect();
                table.compared = Some(Box::new(Compared { earlier, too_few }));
            }
            table.forecast = widget.style.forecast.map(|periods| forecast::of(widget, &table, periods));
            Ok(table)
        };
        let tables: Vec<_> = widgets.iter().zip(&each).map(whole).collect();
        tables.into_iter().chain(answers).collect()
    }

    /// Its result with every row that its own query asks for, and with its totals.
    pub async fn whole_table(&self, widget: &Widget) -> Result<Table, PortError> {
        if widget.query.dimensions.is_empty() || widget.style.forecast.is_some() {
            let mut table = self.tables(std::slice::from_ref(widget), &[]).await.remove(0)?;
            table
                .rows
                .iter_mut()
                .for_each(|row| row.truncate(widget.query.dimensions.len() + widget.query.measures.len()));
            return Ok(table);
        }
        let query = Query { also_by: self.drawn_query(widget).also_by, ..self.whole_query(widget) };
        let mut table = self.inspector.query(&query).await?;
        table.partial.retain(|period| !widget.covers(period, &query));
        Ok(table)
    }

    fn least_rows(&self, widget: &Widget) -> f64 {
        let dataset = self.catalog().dataset(&widget.query.dataset);
        let time = dataset.zip(widget.comparison.as_ref()).and_then(|(dataset, it)| dataset.column(&it.column));
        if dataset.is_some_and(|dataset| dataset.is_summed_up(time)) { 1.0 } else { ENOUGH_ROWS }
    }
}

/// How many rows a measure rests on. For a ratio, those of its denominator.
pub(crate) fn rows_behind(measure: &Measure) -> Measure {
    let parts = measure.calculation.parts();
    let only = parts.last().map(|part| part.conditions().into_iter().cloned().collect()).unwrap_or_default();
    Measure { calculation: Calculation::Rows { only }, ..Measure::row_count() }
}
