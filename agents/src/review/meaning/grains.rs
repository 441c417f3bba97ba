//! Takes a widget apart into plain ones, one for each grain at which it brings rows together. The tests then need to know
//! nothing of what a summary was wrapped in.

use chalkline_spec::meaning::Nature;
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Column, Condition, Dataset, Dimension, Grain, Kind, Measure, Operator, Positions,
    Query, RowValue, Style, Transform, Widget,
};

use crate::queries::contents::Contents;

/// A widget whose summaries are all of stored columns, at the grain of its own groups.
#[derive(Clone, PartialEq)]
pub(super) struct View {
    pub widget: Widget,
    /// The name of the dataset that they are worked out on, unless it is the query's own.
    pub apart: Option<String>,
    pub concern: Concern,
}

/// What can be wrong with the rows of one group. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Concern {
    /// Their figures are only counted, or have no unit.
    Totals,
    /// Their figures are set against each other.
    Units,
    /// They are added up or averaged.
    Everything,
}

/// What stands for a part that has a view of its own.
const TAKEN: Calculation = Calculation::Number { value: 1.0 };

/// `dataset` has the widget's own columns. A plain widget is its own first view.
pub(super) fn views(widget: &Widget, dataset: &Dataset, catalog: &Catalog) -> Vec<View> {
    let mut all = Views { own: dataset, catalog, found: Vec::new() };
    let (query, whole) = (&widget.query, View { widget: widget.clone(), apart: None, concern: Concern::Everything });
    all.of_groups(&whole);
    for (position, among) in query.among.iter().enumerate() {
        all.of_groups(&whole.of(among.query(query, position)));
    }
    for (at, value) in Contents::of(query).values {
        let RowValue::Per { each, of } = value else { continue };
        let holder = at.and_then(|name| catalog.dataset_named(name)).unwrap_or(dataset);
        let mut unfiltered = Query::new(holder.id.clone(), each.iter().map(Dimension::of).collect(), Vec::new());
        unfiltered.columns.extend(query.columns.iter().filter(|_| holder.id == dataset.id).cloned());
        all.add(&whole.of(unfiltered), of, true);
    }
    all.found
}

impl View {
    /// As a bare table.
    fn of(&self, query: Query) -> Self {
        let widget =
            Widget { kind: Kind::Table, query, comparison: None, style: Style::default(), ..self.widget.clone() };
        Self { widget, ..self.clone() }
    }

    fn by(&self, dimensions: impl IntoIterator<Item = Dimension>) -> Self {
        self.of(self.widget.query.asking(dimensions.into_iter().collect(), Vec::new()))
    }

    fn within(&self, positions: Positions) -> Self {
        self.by(positions.iter().filter_map(|at| self.widget.query.dimensions.get(at).cloned()))
    }

    fn about(&self, concern: Concern) -> Self {
        Self { concern: concern.min(self.concern), ..self.clone() }
    }
}

struct Views<'a> {
    own: &'a Dataset,
    catalog: &'a Catalog,
    found: Vec<View>,
}

impl<'a> Views<'a> {
    fn dataset(&self, view: &View) -> &'a Dataset {
        let id = &view.widget.query.dataset;
        let other = view.apart.as_deref().and_then(|name| self.catalog.dataset_named(name));
        other.or_else(|| self.catalog.dataset(id).filter(|_| *id != self.own.id)).unwrap_or(self.own)
    }

    /// Those of a query's measures, and of the windows and the ranking that reach across its groups.
    fn of_groups(&mut self, view: &View) {
        let (query, place) = (&view.widget.query, self.found.len());
        let mut plain = view.clone();
        let bare =
            |measure: &Measure| Measure { calculation: self.bare(view, &measure.calculation, true), ..measure.clone() };
        plain.widget.query.measures = query.all_measures().map(bare).collect();
        self.found.insert(place, plain);
        for Measure { calculation, transform, .. } in query.all_measures() {
            match *transform {
                Some(Transform::RunningTotal | Transform::ToDate { .. } | Transform::Moving { summed: true, .. }) => {
                    self.add(&view.by(query.dimensions.iter().skip(1).cloned()), calculation, true);
                }
                Some(Transform::ShareWithin { within } | Transform::CumulativeShare { within, .. }) => {
                    self.add(&view.within(within), calculation, true);
                }
                Some(Transform::Rank { within, .. }) => self.compared(&view.within(within), calculation),
                Some(Transform::ShareOfTotal | Transform::Change { .. } | Transform::Moving { .. }) | None => {}
            }
        }
        if let Some((top, first)) = query.top.zip(query.measures.first()) {
            let has_units = first.transform.is_none_or(Transform::keeps_units);
            let rivals = view.within(top.within).about(if has_units { Concern::Units } else { Concern::Totals });
            self.compared(&rivals, &first.calculation);
        }
    }

    /// Figures that are set against each other within each group of the view.
    fn compared(&mut self, view: &View, calculation: &Calculation) {
        let dataset = self.dataset(view);
        let has_units = |name: &&str| dataset.column(name).is_some_and(|column| column.meaning.units().is_some());
        let cancels_units = matches!(calculation, Calculation::Formula { operator: Operator::Divide, right, .. } if right.columns().iter().any(has_units));
        self.add(&view.about(if cancels_units { Concern::Totals } else { Concern::Units }), calculation, true);
    }

    /// A figure is not `shown` where it is only divided by something, or is a divisor.
    fn add(&mut self, view: &View, calculation: &Calculation, is_shown: bool) {
        let bare = self.bare(view, calculation, is_shown);
        if bare.parts().is_empty() {
            return;
        }
        let mut view = view.clone();
        let calculation = if is_shown { bare } else { bare.divided_by(TAKEN) };
        view.widget.query.measures = vec![Measure::new("", calculation, Default::default())];
        if !self.found.contains(&view) {
            self.found.push(view);
        }
    }

    /// The calculation without its wrapped parts, which get views of their own.
    fn bare(&mut self, view: &View, calculation: &Calculation, is_shown: bool) -> Calculation {
        let dimensions = || view.widget.query.dimensions.iter().cloned();
        match calculation {
            Calculation::Formula { operator, left, right } => {
                let is_shown = is_shown && super::keeps_operands(*operator, right);
                return self.bare(view, left, is_shown).combined(*operator, self.bare(view, right, is_shown));
            }
            Calculation::If { left, right, then, otherwise, .. } => {
                [left, right].into_iter().for_each(|side| self.add(view, side, false));
                then.iter().chain(otherwise).for_each(|result| self.add(view, result, is_shown));
            }
            Calculation::Across { function, each, of, only, .. } => {
                let of = only.iter().fold((**of).clone(), Calculation::only_where);
                self.add(&view.by(dimensions().chain(each.iter().cloned())), &of, is_shown);
                self.summarised_again(view, *function, each, &of, is_shown);
            }
            Calculation::Overall { of, within, ignoring } => {
                let mut wider = view.by(dimensions().filter(|by| within.iter().any(|name| name == by.column())));
                wider.widget.query.filters.retain(|filter| !ignoring.iter().any(|name| filter.picks_by(name)));
                wider.widget.query.among.clear();
                self.add(&wider, of, is_shown);
            }
            Calculation::Elsewhere { dataset, calculation } => {
                let is_other = self.catalog.dataset_named(dataset).is_some_and(|other| other.id != self.own.id);
                self.add(&View { apart: is_other.then(|| dataset.clone()), ..view.clone() }, calculation, is_shown);
            }
            Calculation::Aggregate { of, .. } | Calculation::Last { of, .. } if is_worked(self.dataset(view), of) => {
                self.branch(view, calculation, of, is_shown);
            }
            Calculation::Rows { .. }
            | Calculation::Number { .. }
            | Calculation::Aggregate { .. }
            | Calculation::Last { .. } => {
                return calculation.clone();
            }
        }
        TAKEN
    }

    /// The figures of finer groups, which `function` brings together.
    fn summarised_again(
        &mut self,
        view: &View,
        function: Aggregate,
        each: &[Dimension],
        of: &Calculation,
        is_shown: bool,
    ) {
        if function.is_count() {
            return self.add(&view.about(Concern::Totals), of, is_shown);
        }
        if function == Aggregate::Sum && of.is_additive() {
            return self.add(view, of, is_shown);
        }
        self.compared(view, of);
        let column = of.row_value().and_then(RowValue::column).and_then(|name| self.dataset(view).column(name));
        let is_counted = matches!(of, Calculation::Aggregate { function, .. } if function.is_count());
        let Some((column, nature)) = column.and_then(|it| Some((it, it.meaning.nature()?))).filter(|_| !is_counted)
        else {
            return;
        };
        let is_across_dates = |by: &Dimension| {
            let starts_again = matches!(
                (nature, by),
                (Nature::RunningTotal { restarts: true, .. }, Dimension::Period { grain: Grain::Year, .. })
            );
            nature.time() == Some(by.column()) && !starts_again && !view.widget.query.dimensions.contains(by)
        };
        let is_suspect =
            function == Aggregate::Sum || function == Aggregate::Mean && matches!(nature, Nature::RunningTotal { .. });
        if is_suspect && each.iter().any(is_across_dates) {
            self.add(
                view,
                &of.conditions().into_iter().fold(column.summary(function), Calculation::only_where),
                is_shown,
            );
        }
    }

    /// Follows the worked-out `value` of a summary to the stored values that it passes on.
    fn branch(&mut self, view: &View, part: &Calculation, value: &RowValue, is_shown: bool) {
        let dataset = self.dataset(view);
        let is_number = |side: &RowValue| matches!(side, RowValue::Number(_));
        match value {
            RowValue::Column(name) | RowValue::OrZero(name) if let Some(worked) = dataset.worked(name) => {
                self.branch(view, part, &worked.value, is_shown);
            }
            RowValue::Cases { cases, otherwise } => {
                let mut rest = part.clone();
                for case in cases {
                    self.branch(view, &rest.clone().only_where(&case.when), &case.then, is_shown);
                    rest = rest.only_where(&Condition::negated(case.when.clone()));
                }
                otherwise.iter().for_each(|value| self.branch(view, &rest, value, is_shown));
            }
            RowValue::Per { each, of } => {
                let function =
                    if let Calculation::Aggregate { function, .. } = part { *function } else { Aggregate::Max };
                let of = part.conditions().into_iter().fold((**of).clone(), Calculation::only_where);
                self.summarised_again(view, function, &Vec::from_iter(each.iter().map(Dimension::of)), &of, is_shown);
            }
            RowValue::Formula { operator, left, right }
                if *operator == Operator::Add
                    || is_number(right)
                    || *operator == Operator::Multiply && is_number(left) =>
            {
                [left, right].into_iter().for_each(|side| self.branch(view, part, side, is_shown));
            }
            _ if value.columns().is_empty() => {}
            _ if is_worked(dataset, value) => {
                let sum =
                    part.conditions().into_iter().fold(Calculation::of(Aggregate::Sum, ""), Calculation::only_where);
                for column in stored(dataset, value).into_iter().filter(|column| column.meaning.units().is_some()) {
                    self.add(&view.about(Concern::Units), &with_value(&sum, column.row_value()), is_shown);
                }
            }
            // Beside a value of the row itself, a looked-up one counts in every row.
            _ if part.row_value().is_some_and(|whole| dataset.grain_of(whole) != dataset.grain_of(value)) => {
                self.add(view, &with_value(part, RowValue::EveryRow(value.clone().into())), is_shown);
            }
            _ => self.add(view, &with_value(part, value.clone()), is_shown),
        }
    }
}

fn is_worked(dataset: &Dataset, value: &RowValue) -> bool {
    matches!(value, RowValue::Per { .. } | RowValue::Cases { .. })
        || value.column().is_some_and(|name| dataset.worked(name).is_some())
        || value.operands().into_iter().any(|operand| is_worked(dataset, operand))
}

/// The stored columns of its own row whose values it takes.
fn stored<'a>(dataset: &'a Dataset, value: &'a RowValue) -> Vec<&'a Column> {
    match value.column().map(|name| (dataset.worked(name), name)) {
        Some((Some(worked), _)) => stored(dataset, &worked.value),
        Some((None, name)) => Vec::from_iter(dataset.column(name)),
        None => value.operands().into_iter().flat_map(|operand| stored(dataset, operand)).collect(),
    }
}

fn with_value(part: &Calculation, value: RowValue) -> Calculation {
    let mut part = part.clone();
    if let Calculation::Aggregate { of, .. } | Calculation::Last { of, .. } = &mut part {
        *of = value;
    }
    part
}
