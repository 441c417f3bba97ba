//! Designs a whole dashboard from a dataset's profile and some trial queries.

mod account;
mod breakdowns;
mod comparison;
mod headlines;
mod subject;

use chalkline_spec::wording::phrase;
use chalkline_spec::{
    Aggregate, Clause, Column, Dashboard, DataType, Dataset, Dimension, Grain, Kind, Measure, Query, Role, Sort,
    Widget, WidgetId,
};
use chrono::NaiveDate;

use self::breakdowns::Breakdown;
pub use self::comparison::{refresh_comparisons, suited};
pub use self::headlines::headlines;
use super::bench::Bench;
use super::{Setback, commands, reference};
use crate::PortError;
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::{Class, Trait};
use crate::builtin::english::words::distinct;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::prominence::{self, categories};
use crate::builtin::schema::tables::Tables;
use crate::builtin::schema::{columns, measures, scales, units};
use crate::builtin::widget::chart;
use crate::builtin::widget::outline::Look;

/// The rest of the message, if it asks for a whole dashboard.
pub fn request(message: &Message, bench: &Bench) -> Option<String> {
    let is_empty = bench.draft.dashboard.widgets.is_empty();
    let Some(index) = message.find(Cue::Dashboard) else {
        // "analyse this data".
        let is_open = message.pieces.iter().all(|piece| {
            matches!(piece.class(), Some(Class::Glue | Class::Light)) && !piece.is_plural()
                || piece.is_joint()
                || piece.is(Cue::Chart)
        });
        return (is_empty && is_open && message.text.to_lowercase().contains("data")).then(String::new);
    };
    let before = message.part(0..index);
    let is_command = before.pieces.iter().flat_map(|piece| piece.cues).any(|cue| {
        matches!(
            cue,
            Cue::Filter
                | Cue::Only
                | Cue::Verb(Verb::Remove | Verb::Replace | Verb::Change | Verb::Rename | Verb::Move)
        )
    });
    let is_definite = before.says(index.wrapping_sub(1), &["the", "this", "whole", "my"]);
    let is_place =
        is_definite && (!is_empty || before.pieces.iter().rev().nth(1).is_some_and(|piece| piece.is(Cue::To)));
    let is_in_data = bench.datasets.iter().any(|dataset| {
        dataset
            .columns
            .iter()
            .map(|column| &column.name)
            .chain([&dataset.name])
            .any(|name| reference::is_in(&message.pieces[index], name))
    });
    let is_specific = |piece: &Piece| {
        piece.cues.iter().any(|cue| {
            cue.groups()
                || matches!(
                    cue,
                    Cue::Kind(_)
                        | Cue::Count
                        | Cue::Aggregate(_)
                        | Cue::Which
                        | Cue::Most(_)
                        | Cue::Extreme(_)
                        | Cue::Top(_)
                        | Cue::Share
                        | Cue::Who
                        | Cue::Only
                        | Cue::Limit(_)
                )
        })
    };
    let is_one_chart = !message.pieces[index].words.starts_with("dashboard")
        && (is_in_data
            || message.pieces.iter().any(is_specific)
            || message.pieces[index].words == "report" && index == message.opening());
    (!is_command && !is_place && !is_one_chart).then(|| message.replacing(index..index + 1, ""))
}

pub async fn follow<'a>(
    bench: &mut Bench<'a>,
    request: &str,
    words: &str,
    glossaries: &[Glossary<'a>],
    tables: &Tables,
) -> Result<Result<(), Setback>, PortError> {
    let request = Message::new(request);
    let named = request.find(Cue::Verb(Verb::Named));
    let subject = request.part(0..named.unwrap_or(request.pieces.len()));
    let (mut design, rest) = match Design::about(bench, &subject, glossaries) {
        Ok(found) => found,
        Err(reason) => return Ok(Err(reason.into())),
    };
    (design.breakdowns, design.passed_over) = breakdowns::choose(&design, tables).await?;
    design.build(bench, bench.today);
    bench.focus = None;
    if let Some(Err(reason)) = named.map(|verb| commands::rename(bench, &request, verb)) {
        return Ok(Err(reason.into()));
    }
    let rest = Message::new(&rest);
    let is_specific = |cue: &Cue| {
        matches!(
            cue,
            Cue::Filter
                | Cue::By
                | Cue::Per
                | Cue::Every(_)
                | Cue::OverTime
                | Cue::Distribution
                | Cue::Top(_)
                | Cue::Kind(_)
        )
    };
    if rest.pieces.iter().flat_map(|piece| piece.cues).any(is_specific) && !rest.opens_with(Cue::By) {
        let outcome = super::follow_at_once(bench, &rest, false, glossaries);
        bench.draft.unmet.extend(outcome.err().map(|setback| format!("“{words}”: {}.", setback.reason)));
    }
    bench.focus = None;
    Ok(Ok(()))
}

struct Design<'a> {
    dataset: &'a Dataset,
    /// The most important first.
    headlines: Vec<Measure>,
    /// Fixed filters on every widget.
    scope: Vec<Clause>,
    /// Categories that the request named.
    favoured: Vec<&'a Column>,
    breakdowns: Vec<Breakdown<'a>>,
    /// Why the next best breakdowns were left out.
    passed_over: Vec<String>,
    title: String,
}

impl<'a> Design<'a> {
    fn query(&self, dimensions: Vec<Dimension>, measures: Vec<Measure>) -> Query {
        let mut query = Query::new(self.dataset.id.clone(), dimensions, measures);
        query.filters.extend(self.scope.iter().cloned().map(Into::into));
        // Revenue by category has no place for the categories of expenses.
        if let ([Dimension::Column { .. }], [measure]) = (&query.dimensions[..], &query.measures[..]) {
            let is_indicator =
                |clause: &&Clause| self.dataset.columns.iter().any(|column| units::picked(column, [*clause]).is_some());
            query
                .filters
                .extend(measure.calculation.clauses().into_iter().filter(is_indicator).cloned().map(Into::into));
        }
        self.dataset.leave_out_totals(&mut query);
        query
    }

    /// Adds a widget unless the dashboard already shows its numbers.
    fn offer(&self, bench: &mut Bench, query: Query, look: Look, reason: String) -> Option<WidgetId> {
        let (widget, _) = chart::shape(self.dataset, query, look).ok()?;
        let numbers = |widget: &Widget| {
            let query = &widget.query;
            let columns: Vec<String> = query.dimensions.iter().map(|by| by.column().to_owned()).collect();
            (
                query.dataset.clone(),
                columns,
                query.filters.clone(),
                query.measures.first().map(|measure| measure.calculation.clone()),
                widget.kind == Kind::Table,
            )
        };
        let is_new = bench.draft.dashboard.widgets.iter().all(|other| numbers(other) != numbers(&widget));
        is_new.then(|| bench.add(widget, reason))
    }

    fn build(&self, bench: &mut Bench, today: NaiveDate) {
        let dataset = self.dataset;
        let before = bench.draft.dashboard.clone();
        if before.title == Dashboard::default().title {
            bench.draft.dashboard.title.clone_from(&self.title);
        }
        let time = columns::main_time(dataset).filter(|time| time.profile.distinct > 1);
        let stretches =
            time.filter(|_| self.scope.is_empty()).and_then(|time| comparison::stretches(dataset, time, today));
        for measure in &self.headlines {
            let reason = headlines::reason(dataset, measure);
            let id = self.offer(bench, self.query(Vec::new(), vec![measure.clone()]), Look::default(), reason);
            if let Some(widget) = id.and_then(|id| bench.draft.dashboard.widget_mut(&id)) {
                widget.comparison = stretches.clone().map(|stretches| suited(stretches, dataset, measure));
            }
        }
        let Some(lead) = self.headlines.first() else { return };
        if let Some(time) = time {
            self.trend(bench, time, lead);
        }
        for breakdown in &self.breakdowns {
            let query = self.query(vec![Dimension::of(&breakdown.column.name)], vec![breakdown.measure.clone()]);
            let look = Look { kind: breakdown.look.kind.filter(|_| !bench.avoids_pies), ..breakdown.look };
            self.offer(bench, query, look, breakdown.reason.clone());
        }
        self.distribution(bench);
        self.table(bench);

        let shown = self.breakdowns.iter().map(|breakdown| breakdown.column);
        let mut dropdowns = distinct(shown.chain(categories(dataset)));
        dropdowns.retain(|column| self.scope.iter().all(|clause| clause.field.column() != column.name));
        dropdowns.sort_by_key(|column| !columns::is(&column.name, Trait::Familiar));
        for column in time.into_iter().chain(dropdowns.into_iter().take(2)) {
            bench.add_filter(dataset, column);
        }
        self.account(bench, &before, lead, time);
    }

    fn trend(&self, bench: &mut Bench, time: &Column, lead: &Measure) {
        let over = scales::over_time(time, &self.scope);
        let ends = [&time.profile.min, &time.profile.max]
            .map(|end| end.as_date().map_or_else(|| end.to_string(), |day| Grain::Day.label(day)));
        let mut reason =
            format!("{} runs from {} to {}, which reads best by {}.", time.name, ends[0], ends[1], over.noun());
        let mut dimensions = vec![over];
        if let Some(entity) = prominence::observed(self.dataset)
            .filter(|entity| entity.profile.distinct <= 4 && !lead.calculation.is_additive())
        {
            reason += &format!(" Each {} has its own line, since one average would mix them.", phrase(&entity.name));
            dimensions.push(Dimension::of(&entity.name));
        }
        self.offer(bench, self.query(dimensions, vec![lead.clone()]), Look::default(), reason);
    }

    /// A histogram of a leading average, unless a long tail would crowd its rows into one bar.
    fn distribution(&self, bench: &mut Bench) {
        let dataset = self.dataset;
        let is_spread = |column: &&Column| {
            let profile = &column.profile;
            let mean = profile.sum.map(|sum| sum / (dataset.rows.saturating_sub(profile.nulls)).max(1) as f64);
            let (Some(min), Some(max), Some(mean)) = (profile.min.as_f64(), profile.max.as_f64(), mean) else {
                return false;
            };
            column.role == Role::Measure
                && profile.distinct >= 15
                && dataset.rows >= 30
                && (0.15..0.85).contains(&((mean - min) / (max - min)))
        };
        let averages = self.headlines.iter().filter(|measure| !measure.calculation.is_additive());
        let mut measured = averages.filter_map(|measure| measures::summarised(dataset, measure));
        if let Some(column) = measured.find(is_spread) {
            let ends = [&column.profile.min, &column.profile.max]
                .map(|end| column.format.full(end.as_f64().unwrap_or_default()));
            let reason = format!("{} runs from {} to {}, which one figure hides.", column.name, ends[0], ends[1]);
            let query = self.query(vec![scales::bins(column, scales::USUAL_BINS)], vec![measures::rows(dataset)]);
            self.offer(bench, query, Look::default(), reason);
        }
    }

    fn table(&self, bench: &mut Bench) {
        let dataset = self.dataset;
        let is_total = self
            .headlines
            .first()
            .is_some_and(|lead| lead.calculation.is_additive() && !lead.calculation.columns().is_empty());
        let is_charted = |column: &Column| self.breakdowns.iter().any(|breakdown| breakdown.column == column);
        let named = dataset.columns.iter().filter(|column| {
            is_total
                && columns::is(&column.name, Trait::Label)
                && column.data_type == DataType::Text
                && column.profile.distinct > 10
                && !columns::is(&column.name, Trait::Prose)
        });
        let things = named
            .filter(|column| !is_charted(column))
            .min_by_key(|column| (columns::hops(dataset, column), column.profile.distinct))
            .or_else(|| columns::row_label(dataset));
        let mut spare = categories(dataset);
        spare.sort_by_key(|column| {
            (is_charted(column), column.profile.distinct < 4, !columns::is(&column.name, Trait::Familiar))
        });
        let Some(column) =
            things.or(spare.first().copied()).or_else(|| columns::main_time(dataset)).or(dataset.columns.first())
        else {
            return;
        };
        let by = if column.data_type.is_date() {
            scales::over_time(column, &self.scope)
        } else {
            Dimension::of(&column.name)
        };
        let is_own_count = |measure: &&Measure| {
            measures::function(measure) == Some(Aggregate::DistinctCount)
                && measures::how_many(dataset, column).calculation == measure.calculation
                || measure.calculation.columns().is_empty()
                    && columns::row_label(dataset) == Some(column)
                    && self.headlines.len() > 1
        };
        let figures = self.headlines.iter().filter(|measure| !is_own_count(measure)).cloned().collect();
        let limit = (columns::groups(column) > 12 && !column.data_type.is_date()).then_some(chart::BARS);
        let look = Look { kind: Some(Kind::Table), limit, sort: limit.map(|_| Sort::Largest), ..Look::default() };
        let reason = format!("The headline figures side by side for each {}, for looking up exact numbers.", by.noun());
        self.offer(bench, self.query(vec![by], figures), look, reason);
    }
}
