//! Where a change between two stretches of days lies: in which members of which column, and in which single rows.
//!
//! As in Adtributor (Bhagwan and others, 2014), a member is named if it both accounts for much of the change and is a
//! surprise. Here a surprise is a move that the member's own day-to-day scatter cannot explain. None of this finds a cause.

mod single;
mod surprise;

use chalkline_spec::api::{ChangeRequest, ChangeResponse};
use chalkline_spec::wording::{capitalised, listed, lowered};
use chalkline_spec::{
    Against, Aggregate, Calculation, Clause, Column, Condition, Dashboard, DataType, Dataset, Dimension, Fold, Grain,
    Kind, Layout, Measure, NumberFormat, Operator, Period, Query, RatioSplit, Role, Sort, Span, Stretch, Style, Table,
    Timeline, Value, Widget,
};

use self::surprise::Mover;
use crate::builtin::{group_noun, main_time};
use crate::{Inspector, PortError, Viewing};

const MOST_COLUMNS: usize = 14;
const MOST_MEMBERS: u64 = 500;
const MOST_NAMED: usize = 3;
const STEPS: u32 = 7;
const LAYOUT: Layout = Layout { x: 0, y: 0, w: 12, h: 6 };

/// One measure in two stretches of days.
pub(crate) struct Change<'a> {
    pub inspector: &'a Inspector,
    pub dataset: &'a Dataset,
    /// Its filters say which rows count, apart from their dates.
    pub scope: Query,
    pub measure: Measure,
    pub time: String,
    /// The earlier, then the later.
    pub stretches: [Stretch; 2],
}

/// Explains the change in a widget, as a viewer sees it.
pub async fn explain_change(
    dashboard: &Dashboard,
    request: &ChangeRequest,
    inspector: &Inspector,
) -> Result<ChangeResponse, PortError> {
    let refusal = |why: &str| PortError(why.to_owned());
    let viewing = Viewing::new(dashboard, &request.viewpoint, inspector);
    let widget =
        viewing.widget(dashboard.widget(&request.widget).ok_or_else(|| refusal("That widget is gone. Reload."))?);
    let dataset = inspector.dataset(&widget.query.dataset)?;
    let (time, grain) = match (widget.query.dimensions.first(), &widget.comparison) {
        (Some(Dimension::Period { column, grain, .. }), _) => (Some(column.as_str()), *grain),
        (_, Some(comparison)) => (Some(comparison.column.as_str()), Grain::Month),
        _ => {
            let own = dashboard
                .period_filter()
                .and_then(|it| inspector.catalog().shared_column(&it.dataset, &it.column, &dataset.id));
            (own.or_else(|| Some(&main_time(dataset)?.name)), Grain::Month)
        }
    };
    let (time, timeline) = time
        .and_then(|time| {
            Some((time, Timeline::of(dataset.column(time)?, inspector.today(), dashboard.model.calendar())?))
        })
        .ok_or_else(|| refusal("A change needs a column of dates, and this data has none."))?;
    let stretches = match (&widget.comparison, request.day) {
        (Some(comparison), None) => [comparison.earlier, comparison.recent].map(|days| timeline.named(days)),
        (_, day) => {
            let around = |day| {
                let (first, last) = (timeline.calendar.start(grain, day), timeline.calendar.end(grain, day));
                Span::Days { first: Some(first), last: Some(last) }
            };
            let span = day.map_or(Span::Whole { count: 1, grain }, around);
            both(timeline, Period { span, against: Against::Previous }).map_err(|why| PortError(why + "."))?
        }
    };
    let whole = viewing.whole_query(&widget);
    let mut scope = whole.asking(Vec::new(), Vec::new());
    scope.filters.retain(|it| {
        !it.clause().is_some_and(|clause| matches!(&clause.field, Dimension::Period { column, .. } if column == time))
    });
    let measure = Measure { transform: None, ..whole.measures[0].clone() };
    Change { inspector, dataset, scope, measure, time: time.to_owned(), stretches }.explain(request.by.as_deref()).await
}

/// A period's earlier stretch, and its own.
pub(crate) fn both(timeline: Timeline, period: Period) -> Result<[Stretch; 2], String> {
    let later = timeline.stretch(period.span).ok_or("Name a period, such as a month")?;
    let [first, last] = [timeline.first, timeline.now].map(|day| Grain::Day.label(day));
    let earlier = timeline.earlier(period).ok_or_else(|| {
        format!(
            "The data runs from {first} to {last}, so it does not cover both {} and the period before. Choose another",
            later.label
        )
    })?;
    Ok([earlier, later])
}

impl Change<'_> {
    fn days(&self, side: usize) -> Clause {
        let [first, last] = self.stretches[side].days;
        let is_whole = |grain: &Grain| [grain.start(first), grain.end(first)] == [first, last] && *grain != Grain::Week;
        match Grain::ALL.into_iter().find(is_whole).filter(|grain| *grain == Grain::Month) {
            Some(grain) => Clause::one_of(Dimension::period(&self.time, grain), vec![Value::Date(first)]),
            None => Clause::days(&self.time, Some(first), Some(last)),
        }
    }

    async fn ask(&self, side: usize, query: Query) -> Result<Table, PortError> {
        let filters = query.filters.iter().cloned().chain([self.days(side).into()]).collect();
        self.inspector.query(&Query { filters, ..query }).await
    }

    /// The sums that it is made of: itself, or a numerator and a denominator.
    fn sums(&self) -> Option<Vec<Calculation>> {
        match &self.measure.calculation {
            whole if whole.is_additive() => Some(vec![whole.clone()]),
            Calculation::Formula { operator: Operator::Divide, left, right }
                if left.is_additive() && right.is_additive() =>
            {
                Some(vec![(**left).clone(), (**right).clone()])
            }
            Calculation::Aggregate { function: Aggregate::Mean, of, only } => {
                let with = |function| Calculation::Aggregate { function, of: of.clone(), only: only.clone() };
                Some(vec![with(Aggregate::Sum), with(Aggregate::Count)])
            }
            _ => None,
        }
    }

    fn columns(&self) -> Vec<&Column> {
        let own = self.measure.calculation.columns();
        let is_key = |column: &Column| {
            let mut hops = self.dataset.related.iter().flat_map(|related| &related.path);
            hops.any(|hop| {
                hop.to_column == self.dataset.origin(&column.name).map_or("", |it| it.1)
                    && self.dataset.look_up(&column.name).is_some()
            })
        };
        let is_category = |column: &&Column| {
            column.role == Role::Dimension
                && (2..=MOST_MEMBERS).contains(&column.profile.distinct)
                && column.meaning.list().is_none()
                && column.data_type != DataType::Float
                && !own.contains(&column.name.as_str())
                && !is_key(column)
        };
        let mut columns: Vec<&Column> = self.dataset.all_columns().filter(is_category).collect();
        columns.sort_by_key(|column| (column.data_type.is_number(), column.profile.distinct > 60));
        columns.truncate(MOST_COLUMNS);
        columns
    }

    pub async fn explain(&self, by: Option<&str>) -> Result<ChangeResponse, PortError> {
        let (noun, [earlier, later]) = (lowered(self.measure.name.trim_start_matches("Total ")), &self.stretches);
        let mut figures = [0.0; 2];
        for (side, figure) in figures.iter_mut().enumerate() {
            let table = self.ask(side, self.scope.asking(Vec::new(), vec![self.measure.clone()])).await?;
            let none =
                || PortError(format!("There is no {noun} in {}. Choose another period.", self.stretches[side].label));
            *figure = table.figure().ok_or_else(none)?;
        }
        let change = figures[1] - figures[0];
        let [from, to] = figures.map(|figure| self.measure.format.rounded(figure, false));
        let is_relative = figures[0] > 0.0 && self.measure.format != NumberFormat::Percent;
        let relative = is_relative.then(|| format!(" ({})", NumberFormat::Percent.full(change.abs() / figures[0])));
        let way = if change < 0.0 { "fell" } else { "rose" };
        let moved = if change == 0.0 {
            "did not change".to_owned()
        } else {
            format!("{way} by {}{}", self.amount(change), relative.unwrap_or_default())
        };
        let opening =
            format!("{} {moved}, from {from} in {} to {to} in {}.", capitalised(&noun), earlier.label, later.label);
        let mut response =
            ChangeResponse { sentences: vec![opening], named: Vec::new(), columns: Vec::new(), waterfall: None };
        let Some(sums) = self.sums() else {
            let why = "does not add up over groups, so its change cannot be split. Ask about a total, a count of rows, an average or a rate.";
            response.sentences.push(format!("It {why}"));
            return Ok(response);
        };
        let mut columns = self.columns();
        columns.extend(by.and_then(|by| self.dataset.column(by)).filter(|asked| !columns.contains(asked)));
        let ranked = surprise::ranked(self, &sums, &columns, figures).await?;
        response.columns = ranked.iter().map(|(column, _)| column.name.clone()).collect();
        let single = if sums.len() == 1 { single::dominant(self, figures).await? } else { None };
        let is_chosen = |(column, _): &&(&Column, _)| by.is_none_or(|by| self.dataset.column(by) == Some(column));
        let (chosen, key) = (ranked.iter().find(is_chosen), single.as_ref().and_then(|single| single.key.clone()));
        let has_movers = chosen.is_some_and(|(_, movers)| !movers.is_empty());
        response.columns.splice(..0, key.iter().map(|(column, _)| column.name.clone()));
        let key = key.filter(|(column, _)| by.map_or(!has_movers, |by| self.dataset.column(by) == Some(column)));
        let (split, movers) = match (&key, chosen) {
            (Some((column, _)), _) => (Some(*column), &[][..]),
            (None, Some((column, movers))) => (Some(*column), &movers[..movers.len().min(MOST_NAMED)]),
            (None, None) => (None, &[][..]),
        };
        if let Some(column) = split {
            response.named =
                movers.iter().map(|mover| mover.key.clone()).chain(key.clone().map(|(_, key)| key)).collect();
            let mut widget = self.waterfall(column, &sums, change, &noun);
            // Its longest step would otherwise pass for a finding.
            widget.title += if response.named.is_empty() { " (none stands out)" } else { "" };
            let table = self.inspector.query(&widget.drawn_query(&Default::default())).await?;
            let looked_at =
                if by.is_some() { vec![column] } else { ranked.iter().map(|(column, _)| *column).collect() };
            let told = self.tell(column, movers, &looked_at, change, (sums.len() == 2).then_some(&table));
            response.sentences.extend(told.into_iter().filter(|_| key.is_none()));
            response.waterfall = Some((widget, table));
        } else if let Some(by) = by {
            let why = "its groups do not add up to the whole, or none is in both periods";
            return Err(PortError(format!("The change cannot be split by {by}: {why}. Choose another column.")));
        }
        let has_finding = single.is_some() || !response.named.is_empty();
        response.sentences.extend(single.map(|single| single.sentence));
        response
            .sentences
            .extend(has_finding.then(|| "This shows where the change lies, and not what caused it.".to_owned()));
        Ok(response)
    }

    /// What one of a column's groups is called.
    fn thing(&self, column: &Column) -> String {
        group_noun(self.dataset, &Column { name: self.dataset.label(&column.name), ..column.clone() })
    }

    /// The size of a change.
    fn amount(&self, change: f64) -> String {
        self.measure.format.rounded(change.abs(), false).replace('%', " points")
    }

    fn part(&self, part: f64, change: f64) -> String {
        let share = NumberFormat::Percent.exact((part / change * 100.0).round() / 100.0);
        let noun = if change < 0.0 { "fall" } else { "rise" };
        if part / change > 1.005 { format!("more than the whole {noun}") } else { format!("{share} of the {noun}") }
    }

    fn tell(
        &self,
        column: &Column,
        movers: &[Mover],
        looked_at: &[&Column],
        change: f64,
        ratio: Option<&Table>,
    ) -> Vec<String> {
        let thing = |column: &Column| self.thing(column);
        let signed = |part: f64| format!("{}{}", if part < 0.0 { '−' } else { '+' }, self.amount(part));
        let mut sentences = Vec::new();
        if movers.is_empty() {
            let (first, more) = looked_at.split_at(looked_at.len().min(3));
            let names = first.iter().map(|it| thing(it)).chain((!more.is_empty()).then(|| "other group".to_owned()));
            sentences.push(format!(
                "No {} stands out: none moved more than the rest beyond what chance would give.",
                listed(names, "or")
            ));
        } else if ratio.is_some() {
            let names = listed(movers.iter().map(|mover| &mover.key), "and");
            sentences.push(format!("By {}, it lies most in {names}.", thing(column)));
        } else {
            let each = movers.iter().map(|mover| format!("{} ({})", mover.key, signed(mover.part)));
            let (verb, part) =
                (if movers.len() == 1 { "accounts" } else { "account" }, movers.iter().map(|it| it.part).sum());
            sentences.push(format!(
                "By {}, {} {verb} for {}.",
                thing(column),
                listed(each, "and"),
                self.part(part, change)
            ));
            sentences.extend((part / change < 0.5).then(|| "Most of it is spread over the others.".to_owned()));
        }
        sentences.extend(ratio.and_then(RatioSplit::of).map(|split| {
            let (rates, mix) = (signed(split.rates.iter().map(|(_, effect)| effect).sum()), signed(split.mix));
            format!("Changes within each {} give {rates}, and the change in their mix gives {mix}.", thing(column))
        }));
        sentences
    }

    fn waterfall(&self, column: &Column, sums: &[Calculation], change: f64, noun: &str) -> Widget {
        let [earlier, later] = &self.stretches;
        let (mut style, format) = (Style::default(), self.measure.format.clone());
        let within = |sum: &Calculation, side: usize| sum.clone().only(&self.days(side));
        let measures = if let [sum] = sums {
            style
                .folds
                .extend((column.profile.distinct > u64::from(STEPS) + 1).then_some(Fold { dimension: 0, keep: STEPS }));
            vec![Measure::new(
                format!("Change in {noun}"),
                within(sum, 1).combined(Operator::Subtract, within(sum, 0)),
                format,
            )]
        } else {
            style.ratio = Some(format);
            let named = |side: usize| {
                let parts = sums.iter().zip(["Numerator", "Denominator"]);
                parts.map(move |(sum, name)| {
                    Measure::new(
                        format!("{name}, {}", self.stretches[side].label),
                        within(sum, side),
                        NumberFormat::Plain,
                    )
                })
            };
            named(0).chain(named(1)).collect()
        };
        let mut query = self.scope.asking(vec![Dimension::of(&column.name)], measures);
        query.filters.push(Condition::Any(vec![self.days(0).into(), self.days(1).into()]));
        query.sort = if change < 0.0 && sums.len() == 1 { Sort::Smallest } else { Sort::Largest };
        let by = self.thing(column);
        let title = format!("Change in {noun} by {by}, {} vs {}", later.label, earlier.label);
        Widget { id: "".into(), title, kind: Kind::Waterfall, query, comparison: None, style, layout: LAYOUT }
    }
}
