//! Changes what a reading names in one widget, and keeps the rest.

use chalkline_spec::{
    Aggregate, Calculation, Clause, Condition, Dataset, Dimension, Kind, Measure, NumberFormat, Query, RowValue,
    Scatter, Sort, Test, Transform, Widget,
};

use super::outline::{Look, Outline};
use super::{chart, preserving};
use crate::builtin::english::words::distinct;
use crate::builtin::schema::units::{self, Scale};
use crate::builtin::schema::{Refusal, columns, measures};
use crate::queries::contents::Contents;
use crate::queries::positions;

/// What a new field does to the one that is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Add,
    Replace,
    /// It replaces a field of its own sort, and otherwise joins.
    Either,
}

pub struct Amendment<'a> {
    pub dataset: &'a Dataset,
    pub incoming: &'a Outline,
    /// What was named as going out.
    pub outgoing: &'a Outline,
    pub mode: Mode,
}

impl Amendment<'_> {
    fn is_outgoing(&self, measure: &Measure) -> bool {
        self.outgoing.measures.iter().any(|outgoing| {
            let column = measures::summarised(self.dataset, outgoing);
            let is_same_column = !self.outgoing.states_calculation
                && column.is_some()
                && column == measures::summarised(self.dataset, measure);
            outgoing.calculation == measure.calculation || is_same_column
        })
    }

    /// Whether the widget holds what is going out.
    pub fn concerns(&self, widget: &Widget) -> bool {
        let (query, outgoing) = (&widget.query, self.outgoing);
        query.measures.iter().any(|measure| {
            self.is_outgoing(measure)
                || outgoing.aggregate.is_some() && measures::function(measure) == outgoing.aggregate
        }) || query.dimensions.iter().any(|dimension| outgoing.groupings.contains(dimension))
            || widget.kind == Kind::Scatter
                && query.dimensions.iter().any(|axis| outgoing.columns().iter().any(|name| name == axis.column()))
            || query.filters.iter().any(|condition| outgoing.filters.contains(condition))
    }

    pub fn apply(&self, old: &Widget) -> Result<(Widget, Vec<String>), Refusal> {
        let (dataset, mut incoming) = (&preserving::extended(self.dataset, old)?, self.incoming.clone());
        let mut old = Widget { query: positions::detached(old.query.clone()), ..old.clone() };
        preserving::take_order(&mut old, &mut incoming)?;
        Amendment { dataset, incoming: &incoming, ..*self }.reshape(&old)
    }

    fn reshape(&self, old: &Widget) -> Result<(Widget, Vec<String>), Refusal> {
        let (dataset, incoming) = (self.dataset, self.incoming);
        let is_whole =
            !incoming.measures.is_empty() && !incoming.groupings.is_empty() && self.outgoing.columns().is_empty();
        let mut query = match replotted(dataset, old, incoming, self.outgoing)? {
            Some(query) => query,
            None if is_whole || incoming.look.kind == Some(Kind::Kpi) => {
                Query { dimensions: incoming.groupings.clone(), measures: self.measures(old)?, ..old.query.clone() }
            }
            None => Query { dimensions: self.dimensions(old), measures: self.measures(old)?, ..old.query.clone() },
        };
        preserving::check_measures(dataset, old, &query.measures, incoming)?;
        let dimensions = std::mem::replace(&mut query.dimensions, old.query.dimensions.clone());
        let mut query =
            positions::regrouped(dataset, query, dimensions).map_err(|why| preserving::refusal(old, why))?;
        query.dataset = dataset.id.clone();
        query.filters.retain(|condition| {
            let Some(clause) = condition.clause() else { return !self.outgoing.filters.contains(condition) };
            let is_overruled =
                |new: &Clause| new.field.column() == clause.field.column() && !matches!(new.test, Test::NoneOf(_));
            !self.outgoing.filters.contains(condition)
                && !incoming.filters.iter().filter_map(Condition::clause).any(is_overruled)
        });
        query.filters = distinct(query.filters.iter().chain(&incoming.filters).cloned());
        incoming.finish(dataset, &mut query)?;
        let is_missing = |name: &str| dataset.column(name).is_none() && !query.works_out(name);
        if let Some((_, missing)) = Contents::of(&query).columns().find(|(at, name)| at.is_none() && is_missing(name)) {
            return Err(format!(
                "“{}” uses {missing}, which is not in {}. Ask for a new chart",
                old.title, dataset.name
            ));
        }

        let look = self.look(old, &query, is_whole);
        let (mut new, doubts) = chart::shape(dataset, query, look)?;
        let is_same_shape =
            new.kind == old.kind && new.query.dimensions == old.query.dimensions && new.query.limit == old.query.limit;
        if is_same_shape
            && incoming.look.orientation.is_none()
            && incoming.look.stacked.is_none()
            && new.query.measures.len() == old.query.measures.len()
        {
            new.style.folds.clone_from(&old.style.folds);
        }
        Ok((new, doubts))
    }

    fn measures(&self, old: &Widget) -> Result<Vec<Measure>, Refusal> {
        let (dataset, incoming) = (self.dataset, self.incoming);
        let own = chart::plain_measures(dataset, old);
        // "profit instead" keeps an average an average.
        let like = |old: &Measure, new: &Measure| {
            let chosen = measures::summarised(dataset, old).zip(measures::function(old));
            let chosen = chosen.filter(|(column, function)| {
                columns::is_quantity(column) && measures::function(&measures::usual(dataset, column)) != Some(*function)
            });
            match (chosen, measures::summarised(dataset, new)) {
                (Some((_, function)), Some(column))
                    if !incoming.states_calculation && incoming.groupings.is_empty() && function != Aggregate::Sum =>
                {
                    measures::aggregate(dataset, function, column)
                }
                _ => new.clone(),
            }
        };
        let is_kept = |new: &Measure| own.iter().any(|measure| measure.calculation == new.calculation);
        let mut all: Vec<Measure> = match () {
            () if incoming.measures.is_empty() => own,
            () if own.iter().any(|measure| self.is_outgoing(measure)) => {
                let swap = |measure: &Measure| match self.is_outgoing(measure) {
                    true => incoming.measures.iter().map(|new| like(measure, new)).collect(),
                    false => vec![measure.clone()],
                };
                own.iter().flat_map(swap).collect()
            }
            // "sort it by profit" puts that measure first.
            () if incoming.look.sort.is_some()
                && incoming.groupings.is_empty()
                && incoming.measures.iter().all(is_kept) =>
            {
                [incoming.measures.clone(), own].concat()
            }
            () if self.mode == Mode::Add && incoming.groupings.is_empty() => [own, incoming.measures.clone()].concat(),
            () => incoming
                .measures
                .iter()
                .map(|new| own.first().map_or_else(|| new.clone(), |old| like(old, new)))
                .collect(),
        };
        if let Some(function) = incoming.aggregate {
            for measure in &mut all {
                if let Calculation::Aggregate {
                    function: own,
                    of: RowValue::Between { .. } | RowValue::Formula { .. },
                    ..
                } = &mut measure.calculation
                {
                    let noun = measure
                        .name
                        .strip_prefix(&own.title())
                        .map_or_else(|| measure.name.to_lowercase(), |noun| noun.trim().to_owned());
                    (*own, measure.name) = (function, format!("{} {noun}", function.title()));
                    continue;
                }
                let column = measures::summarised(dataset, measure).filter(|column| columns::is_quantity(column));
                let column = column.ok_or_else(|| {
                    format!("{} is not a summary of one column of numbers. Name the column", measure.name)
                })?;
                *measure = measures::aggregate(dataset, function, column);
            }
        }
        if let Some(wanted) = incoming.unit {
            all.iter_mut().try_for_each(|measure| in_unit(dataset, measure, wanted))?;
        }
        let mut seen = Vec::new();
        all.retain(|measure| {
            let figure = (measure.calculation.clone(), measure.transform);
            !seen.contains(&figure) && {
                seen.push(figure);
                true
            }
        });
        Ok(all)
    }

    fn dimensions(&self, old: &Widget) -> Vec<Dimension> {
        let mut dimensions = old.query.dimensions.clone();
        let is_time = |dimension: &Dimension| {
            chart::is_time(self.dataset, dimension) || matches!(dimension, Dimension::Part { .. })
        };
        if self.incoming.groupings.len() > 1 && self.mode != Mode::Add {
            return self.incoming.groupings.clone();
        }
        for new in &self.incoming.groupings {
            let named = dimensions.iter().position(|dimension| self.outgoing.groupings.contains(dimension));
            let same_column = dimensions.iter().position(|dimension| dimension.column() == new.column());
            let same_sort = dimensions.iter().rposition(|dimension| is_time(dimension) == is_time(new));
            let place = named.or(same_column).or(match self.mode {
                Mode::Add => same_sort.filter(|_| is_time(new) || dimensions.len() > 1),
                Mode::Either => same_sort,
                Mode::Replace => same_sort.or(dimensions.len().checked_sub(1)),
            });
            // A new grain is for the dates that the chart already runs over.
            let new = match (place.map(|place| &dimensions[place]), new) {
                (
                    Some(Dimension::Period { column, grain: before, .. }),
                    Dimension::Period { grain, column: named, .. },
                ) if grain != before && columns::main_time(self.dataset).is_some_and(|main| main.name == *named) => {
                    Dimension::period(column, *grain)
                }
                _ => new.clone(),
            };
            match place {
                Some(place) => dimensions[place] = new,
                None => dimensions.push(new),
            }
        }
        distinct(dimensions)
    }

    /// The old presentation, as far as it still suits, under whatever was asked for.
    fn look(&self, old: &Widget, query: &Query, is_whole: bool) -> Look {
        let asked = self.incoming.look;
        let nature = |query: &Query| -> Vec<(bool, bool)> {
            query
                .dimensions
                .iter()
                .map(|by| (chart::is_time(self.dataset, by), matches!(by, Dimension::Bins { .. })))
                .collect()
        };
        let is_alike = nature(query) == nature(&old.query);
        let is_regrouped = query.dimensions != old.query.dimensions;
        let adds_up = query.measures.iter().all(|measure| measure.calculation.is_additive());
        let has_few_slices = query
            .dimensions
            .iter()
            .filter_map(|by| self.dataset.column(by.column()))
            .all(|column| columns::groups(column) <= chart::SLICES);
        let is_boxable = old.kind == Kind::Box
            && query.measures.len() == 1
            && query.dimensions.len() < 2
            && self.incoming.aggregate.is_none()
            && !self.incoming.states_calculation;
        let suits = (is_boxable || old.kind.misfit(query).is_none())
            && !(is_whole && old.kind == Kind::Scatter)
            && match old.kind {
                Kind::Pie => {
                    adds_up
                        && query.measures.len() == 1
                        && (!is_regrouped || has_few_slices)
                        && asked.orientation.is_none()
                }
                Kind::Line | Kind::Area => {
                    nature(query).first() == nature(&old.query).first()
                        && asked.orientation.is_none()
                        && asked.limit.is_none()
                }
                Kind::Table => !is_whole,
                Kind::Kpi => query.measures.len() == 1,
                Kind::Bar => {
                    is_alike
                        || !is_whole && !nature(query).iter().any(|(is_time, _)| *is_time)
                        || nature(query).first() == nature(&old.query).first()
                }
                _ => true,
            };
        let kind = asked.kind.or(suits.then_some(old.kind));
        let keeps_shape = kind == Some(old.kind) && !is_regrouped;
        let limit = asked.limit.or(old
            .query
            .limit
            .filter(|_| !is_whole && !query.dimensions.is_empty() && (is_alike || query.dimensions.len() > 1)));
        let is_ranked = limit.is_some() || (is_alike && old.query.sort == Sort::Smallest && !is_whole);
        let are_carried = preserving::has_own_transforms(old);
        let transforms = || old.query.measures.iter().filter_map(|measure| measure.transform).filter(|_| !are_carried);
        let was_share = transforms().any(|transform| transform == Transform::ShareOfTotal) && old.kind != Kind::Pie;
        let keeps_transform =
            !is_whole && !asked.share && (!is_regrouped || nature(query).iter().any(|(is_time, _)| *is_time));
        let transform = transforms().find(|transform| *transform != Transform::ShareOfTotal && keeps_transform);
        Look {
            kind,
            orientation: asked.orientation.or(keeps_shape.then_some(old.style.orientation)),
            stacked: asked.stacked.or((keeps_shape && (adds_up || !old.style.stacked)).then_some(old.style.stacked)),
            sort: asked.sort.or(((keeps_shape || is_ranked) && !query.dimensions.is_empty()).then_some(old.query.sort)),
            limit,
            multiples: asked.multiples
                || old.style.multiples
                    && kind == Some(old.kind)
                    && query.dimensions.len() == old.query.dimensions.len()
                    && asked.stacked.is_none(),
            extras: asked.extras.over(old, query, kind, asked.stacked.is_some() || asked.multiples),
            solid: asked.solid.or(Some(old.style.solid)),
            trend_line: asked.trend_line || old.style.trend_line && kind == Some(Kind::Scatter),
            transform: asked.transform.or(transform),
            share: asked.share
                || (was_share
                    && asked.transform.is_none()
                    && !is_whole
                    && !query.dimensions.is_empty()
                    && query.measures.iter().all(measures::has_shares)),
        }
    }
}

/// A plot of rows after a change. Its first two dimensions are its axes, so they are what a measure replaces.
fn replotted(
    dataset: &Dataset,
    old: &Widget,
    incoming: &Outline,
    outgoing: &Outline,
) -> Result<Option<Query>, Refusal> {
    if old.scatter() != Some(Scatter::Rows) || !incoming.measures.is_empty() && !incoming.groupings.is_empty() {
        return Ok(None);
    }
    let mut query = old.query.clone();
    let bare = |reading: &Outline| {
        reading
            .measures
            .iter()
            .find_map(|measure| measures::summarised(dataset, measure))
            .map(|column| Dimension::of(&column.name))
    };
    if !incoming.measures.is_empty() {
        let place = bare(outgoing).and_then(|gone| query.dimensions.iter().position(|axis| *axis == gone));
        let (place, new) = place.zip(bare(incoming)).ok_or("Say which axis to change, as in “A instead of B”")?;
        query.dimensions[place] = new;
    }
    if let Some(colour) = incoming.groupings.first() {
        query.dimensions.truncate(2);
        query.dimensions.push(colour.clone());
    }
    if incoming.look.kind.is_some_and(|kind| kind != Kind::Scatter) {
        let axes: Vec<Dimension> = query.dimensions.drain(..2).rev().collect();
        query.measures = axes
            .iter()
            .filter_map(|axis| dataset.column(axis.column()))
            .map(|column| measures::usual(dataset, column))
            .collect();
    }
    Ok(Some(query))
}

fn in_unit(dataset: &Dataset, measure: &mut Measure, wanted: Scale) -> Result<(), Refusal> {
    if let (Calculation::Aggregate { of: RowValue::Between { unit, .. }, .. }, Scale::Time(wanted)) =
        (&mut measure.calculation, wanted)
    {
        measure.name = measure.name.replacen(unit.noun(), wanted.noun(), 1);
        (*unit, measure.format) = (wanted, NumberFormat::Duration(wanted));
        return Ok(());
    }
    let column = measure.calculation.row_value().and_then(|of| dataset.column(of.column()?));
    let factor = column.and_then(units::scale_of).and_then(|(own, size)| Some(own.in_terms_of(wanted)? * size));
    units::convert(
        measure,
        factor.ok_or_else(|| {
            format!("{} cannot be put into {}. Ask for it anew, with its unit", measure.name, wanted.word())
        })?,
        wanted,
    );
    Ok(())
}
