//! Designs a whole dashboard from the semantic model and some trial queries.
//!
//! ```text
//! subject → layouts or story → period → breakdowns → widgets → summary
//! ```

mod account;
pub mod amounts;
mod breakdowns;
mod dates;
mod layouts;
mod outcomes;
pub mod preparing;
mod probe;
mod story;
mod subject;

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Calculation, Clause, Column, Dashboard, DatePart, Dimension, Grain, Kind, Measure, NumberFormat, Period, Timeline,
    Widget, WidgetId,
};

use self::breakdowns::Breakdowns;
use self::probe::Probe;
use self::story::{HEADLINES, Headline, Panel, Story};
use self::subject::Subject;
use super::bench::Bench;
use super::{Setback, commands, reference, summarising};
use crate::PortError;
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::{Class, Trait};
use crate::builtin::english::words::distinct;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::tables::Tables;
use crate::builtin::schema::{columns, measures, prominence, scales};
use crate::builtin::widget::outline::Look;
use crate::builtin::widget::{chart, grid, titles};

/// Beneath the headline figures, and before the tables.
const CHARTS: usize = 6;
/// A longer table scrolls.
const MOST_LINES: usize = 13;
/// A rate needs this many rows in each period to make a line that is more than noise.
const ROWS_IN_A_PERIOD: f64 = 40.0;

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
    tables: &'a Tables,
) -> Result<Result<(), Setback>, PortError> {
    let request = Message::new(request);
    let named = request.find(Cue::Verb(Verb::Named));
    let subject = request.part(0..named.unwrap_or(request.pieces.len()));
    let (subject, rest) = match Subject::of(bench, &subject, glossaries) {
        Ok(found) => found,
        Err(reason) => return Ok(Err(reason.into())),
    };
    let glossary = &glossaries[subject.table];
    let probe = Probe { dataset: glossary.dataset, tables, scope: subject.scope.clone() };
    Design::of(&probe, &subject, glossary, bench).await.build(bench, &subject).await?;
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
    probe: &'a Probe<'a>,
    story: Story<'a>,
    period: Period,
    /// The period's days, then those of the period with its comparison.
    days: Option<[Clause; 2]>,
    /// Where time is only a number of a year, and each has its own rows: the latest, which all but the trends keep to.
    year: Option<Clause>,
}

impl<'a> Design<'a> {
    async fn of(probe: &'a Probe<'a>, subject: &Subject<'a>, glossary: &Glossary<'a>, bench: &Bench<'_>) -> Self {
        let (dataset, mut story) = (probe.dataset, layouts::story(probe, glossary).await);
        // The rows of a turned sheet are only its cells.
        if bench.turned_periods(&dataset.id).is_some() && story.headlines.len() > 1 {
            story.headlines.retain(|headline| headline.measure.calculation != Calculation::rows());
            story.further.retain(|measure| measure.calculation != Calculation::rows());
        }
        let is_monthly = layouts::budget::hold_against(&mut story, probe).await;
        // What is asked for by a bare name leads in the form that the design found for it, such as only what was won.
        let usual = std::mem::take(&mut story.headlines);
        let found = |wanted: &Measure| {
            let is_it = |own: &&Headline| {
                let [own, wanted] = [&own.measure.calculation, &wanted.calculation];
                own == wanted
                    || own.row_value().is_some()
                        && own.row_value() == wanted.row_value()
                        && own.is_additive() == wanted.is_additive()
            };
            usual.iter().find(is_it).cloned().unwrap_or_else(|| Headline::new(wanted.clone(), "You asked for it."))
        };
        let defined = dataset.measures.iter().filter(|named| named.stands_alone()).take(HEADLINES - 1);
        let defined = defined.map(|named| Headline::new(named.clone(), "You defined this measure."));
        for headline in subject.wanted.iter().map(found).chain(defined).chain(usual.iter().cloned()) {
            let is_new = story.headlines.iter().all(|other| other.measure.calculation != headline.measure.calculation);
            story.headlines.extend(
                (is_new && story.headlines.len() < HEADLINES.max(subject.wanted.len().min(6))).then_some(headline),
            );
        }
        if story.headlines[0].measure != usual[0].measure {
            story.trend.clear();
            story.further.insert(0, usual[0].measure.clone());
        }
        let calendar = bench.draft.dashboard.model.calendar();
        let (mut period, mut days) = (Period::ALL_DATES, None);
        if let Some(time) = story.time {
            // Widgets that are there already were made for all dates, or for the period that they have.
            period = match bench.draft.dashboard.period_filter().and_then(|filter| filter.period) {
                Some(own) => own,
                None if bench.draft.dashboard.widgets.iter().any(Widget::has_numbers) => Period::ALL_DATES,
                None => dates::period(probe, time, calendar, bench.today, is_monthly).await,
            };
            days = Timeline::of(time, bench.today, calendar).and_then(|timeline| {
                let [first, last] = timeline.stretch(period.span)?.days;
                let start = timeline.earlier(period).map_or(first, |earlier| earlier.days[0]);
                Some([first, start].map(|first| Clause::days(&time.name, Some(first), Some(last))))
            });
        }
        let is_yearly = dataset.meaning.series.is_some() || bench.turned_periods(&dataset.id).is_some();
        let is_free = |time: &&Column| probe.scope.iter().all(|clause| clause.field.column() != time.name);
        let years = story.time.filter(|time| time.data_type.is_number() && is_yearly).filter(is_free);
        let year = years.map(|time| Clause::one_of(Dimension::of(&time.name), vec![time.profile.max.clone()]));
        Self { probe, story, period, days, year }
    }

    /// Adds a widget unless the dashboard already shows its numbers.
    fn offer(&self, bench: &mut Bench, Panel { mut query, mut look, title, goals, reason }: Panel) -> Option<WidgetId> {
        if !query.other_datasets().is_empty() {
            query.counterparts.clone_from(&self.story.counterparts);
        }
        let year = self.year.as_ref().filter(|year| !query.dimensions.contains(&year.field));
        query.filters.extend(year.cloned().map(Into::into));
        look.kind.take_if(|kind| *kind == Kind::Pie && bench.avoids_pies);
        let (mut widget, _) = chart::shape(self.probe.dataset, query, look).ok()?;
        (widget.style.goals, widget.style.rounded) = (goals, !widget.kind.is_chart());
        let numbers = |widget: &Widget| {
            let query = &widget.query;
            let columns: Vec<String> = query.dimensions.iter().map(|by| by.column().to_owned()).collect();
            let first = query.measures.first().map(|measure| measure.calculation.clone());
            (
                query.dataset.clone(),
                columns,
                query.filters.clone(),
                first,
                widget.kind == Kind::Table,
                widget.kind == Kind::Funnel,
            )
        };
        let is_new = bench.draft.dashboard.widgets.iter().all(|other| numbers(other) != numbers(&widget));
        let id = is_new.then(|| bench.add(widget, reason))?;
        if let Some(title) = title {
            let scope = self.probe.scope.iter().chain(year).map(titles::scope);
            bench.draft.dashboard.widget_mut(&id)?.title =
                [title].into_iter().chain(scope).collect::<Vec<_>>().join(", ");
        }
        Some(id)
    }

    async fn build(&self, bench: &mut Bench<'_>, subject: &Subject<'a>) -> Result<(), PortError> {
        let (dataset, story, before) = (self.probe.dataset, &self.story, bench.draft.dashboard.clone());
        let lead = &story.headlines[0].measure;
        if before.title == Dashboard::default().title {
            bench.draft.dashboard.title = self.title(subject);
        }
        if !subject.theme.is_empty() {
            let (name, lead) = (&dataset.name, measures::noun(lead));
            bench.assume([format!(
                "No column in {name} is named for “{}”, so the dashboard leads with {lead}.",
                subject.theme
            )]);
        }
        for Headline { measure, reason, target, is_standing } in &story.headlines {
            let mut query = self.probe.query(Vec::new(), vec![measure.clone()]);
            query.all_dates = *is_standing;
            let id = self.offer(bench, Panel::new(query, Look::default(), reason));
            if let Some((widget, (target, goal))) =
                id.and_then(|id| bench.draft.dashboard.widget_mut(&id)).zip(target.clone())
            {
                widget.query.measures.push(target);
                widget.query.counterparts.clone_from(&story.counterparts);
                widget.style.goals.push(goal);
            }
        }
        let is_own = |measure: &&Measure| measure.calculation.other_datasets().is_empty();
        let further: Vec<Measure> = distinct(story.further.iter().filter(is_own).filter(|it| *it != lead).cloned());
        let tried = [vec![lead.clone()], further.clone()].concat();
        let mut breakdowns = Breakdowns::of(
            self.probe,
            &tried,
            &subject.favoured,
            self.days.clone().map(|[own, _]| own).or(self.year.clone()),
        )
        .await?;
        let (tables, fixed): (Vec<&Panel>, Vec<&Panel>) =
            story.panels.iter().partition(|it| it.look.kind == Some(Kind::Table));
        let figures = story.headlines.iter().filter(|it| !it.is_standing).map(|it| &it.measure).filter(is_own);
        let figures: Vec<Measure> = figures.cloned().collect();
        // The table has first pick of the named things, so that no chart only repeats its first column.
        let table = tables.is_empty().then(|| breakdowns.table(&figures, true)).flatten();
        let mut panels = match story.is_told {
            true => fixed.into_iter().cloned().collect(),
            false => self.charts(&mut breakdowns, &further, fixed).await,
        };
        panels.extend(table.or_else(|| tables.is_empty().then(|| breakdowns.table(&figures, false))?));
        let mut lengths = Vec::new();
        for panel in panels.into_iter().chain(tables.into_iter().cloned()) {
            let id = self.offer(bench, panel);
            if let Some(table) = id.and_then(|id| bench.draft.dashboard.widget(&id)).filter(|it| it.kind == Kind::Table)
            {
                let rows = self.probe.tables.query(&table.query).await?.rows.len().min(MOST_LINES);
                lengths.push((table.id.clone(), (rows + 1 + table.style.goals.len()) as u32));
            }
        }
        grid::place(&mut bench.draft.dashboard);
        lengths.into_iter().for_each(|(id, lines)| grid::fit_lines(&mut bench.draft.dashboard, &id, lines));
        breakdowns.report().await?;

        let is_new = |widget: &&Widget| before.widget(&widget.id).is_none();
        let added: Vec<&Widget> = bench.draft.dashboard.widgets.iter().filter(is_new).collect();
        let mut dropdowns = breakdowns.columns();
        let is_drawn =
            |column: &&Column| added.iter().any(|it| it.query.dimensions.iter().any(|by| by.column() == column.name));
        let drawn: Vec<&Column> = dropdowns.iter().copied().filter(is_drawn).collect();
        dropdowns.retain(|column| column.profile.distinct <= 60);
        dropdowns.sort_by_key(|column| !columns::is(&column.name, Trait::Familiar));
        if let Some(time) = story.time.filter(|_| self.year.is_none()) {
            bench.add_filter(dataset, time);
            if bench.draft.dashboard.period_filter().is_none() && time.data_type.is_date() {
                bench.set_period(dataset, time, self.period);
            }
        }
        dropdowns.into_iter().take(2).for_each(|column| _ = bench.add_filter(dataset, column));
        if bench.draft.dashboard != before
            && !story.is_told
            && !before.widgets.iter().any(|it| !it.style.summary.is_empty())
        {
            summarising::add(bench).ok();
        }
        self.account(bench, &before, &drawn, &breakdowns.passed_over);
        Ok(())
    }

    /// In reading order: the lead over time and by its two best categories, then each further measure where it tells most.
    async fn charts(&self, breakdowns: &mut Breakdowns<'a>, further: &[Measure], fixed: Vec<&Panel>) -> Vec<Panel> {
        let (lead, room) =
            (&self.story.headlines[0].measure, CHARTS.saturating_sub(fixed.len()).max(4 + fixed.len() % 2));
        let lines = if self.story.trend.is_empty() { vec![lead.clone()] } else { self.story.trend.clone() };
        let mut panels = Vec::from_iter(self.trend(lines));
        panels.extend(breakdowns.next(lead, 0, !panels.is_empty()).await);
        let mut others: Vec<&Measure> = further.iter().filter(|it| it.calculation != Calculation::rows()).collect();
        others.retain(|it| {
            !it.calculation.parts().iter().any(|part| {
                matches!(part, Calculation::Aggregate { function: chalkline_spec::Aggregate::DistinctCount, .. })
            })
        });
        // A rate says more than a second total, which mostly follows the first.
        others.sort_by_key(|measure| {
            measure.format != NumberFormat::Percent && !matches!(&measure.format, NumberFormat::Unit(it) if it == "×")
        });
        let order =
            [others.first().copied().filter(|_| self.story.time.is_none() || self.story.trend.len() > 1), Some(lead)];
        for measure in
            order.into_iter().flatten().chain(others.iter().copied().skip(usize::from(order[0].is_some())).take(2))
        {
            if panels.len() < room {
                panels.extend(breakdowns.next(measure, panels.len(), false).await);
            }
        }
        let rate = others.iter().find(|it| it.format == NumberFormat::Percent).or(others.iter().find(|it| {
            it.calculation.is_additive()
                && self.story.trend.is_empty()
                && it.calculation.row_value().is_some()
                && !it.name.contains(",")
        }));
        let second =
            rate.filter(|rate| !self.story.trend.contains(rate)).and_then(|rate| self.trend(vec![(*rate).clone()]));
        let second = second.filter(|panel| self.has_rows_for(&panel.query.dimensions[0]) && panels.len() < room);
        for measure in [lead].into_iter().chain(others.iter().copied()).chain([lead]) {
            if panels.len() + usize::from(second.is_some()) < room {
                panels.extend(breakdowns.next(measure, panels.len(), false).await);
            }
        }
        // With little to break it down by, how often it happens is the next thing to know.
        let volume = further.iter().find(|it| {
            measures::has_shares(it)
                && it.format == NumberFormat::Plain
                && it
                    .calculation
                    .columns()
                    .iter()
                    .all(|name| self.probe.dataset.column(name).is_some_and(|it| !columns::is_money(it)))
        });
        let second = second.or_else(|| {
            self.trend(vec![volume.filter(|_| panels.len() + fixed.len() < 4 || panels.len() % 2 == 1)?.clone()])
        });
        if let Some(time) = self.story.time.filter(|it| {
            it.profile.cadence <= Some(Grain::Day) && it.data_type.is_date() && lead.calculation.is_additive()
        }) && panels.len() + fixed.len() + usize::from(second.is_some()) == 3
        {
            let by_weekday = self.probe.query(
                vec![Dimension::Part { column: time.name.clone(), part: DatePart::Weekday }],
                vec![lead.clone()],
            );
            panels.push(Panel::new(by_weekday, Look::default(), "Shows the rhythm of the week."));
        }
        let at = panels.len().min(if self.story.time.is_some() { 4 } else { 2 });
        panels.splice(at..at, fixed.iter().copied().cloned());
        // A chart by itself would be stretched over a whole row.
        let count = panels.len() + usize::from(second.is_some());
        let is_spare = |panel: &Panel| fixed.iter().all(|own| own.query != panel.query);
        if let Some(last) = panels.iter().rposition(is_spare).filter(|last| count % 2 == 1 && *last > 2) {
            panels.remove(last);
        }
        // It opens a row, where it is given the wider place.
        let at = panels.len().min(4) / 2 * 2;
        panels.splice(at..at, second);
        panels
    }

    fn has_rows_for(&self, periods: &Dimension) -> bool {
        let Some((time, Dimension::Period { grain, .. })) = self.story.time.zip(Some(periods)) else { return false };
        let days = columns::days(time).map_or(1, |[first, last]| (last - first).num_days() + 1) as f64;
        let length = [1.0, 7.0, 30.0, 91.0, 365.0][*grain as usize];
        self.probe.dataset.meaning.series.is_some()
            || self.probe.dataset.rows as f64 * length / days >= ROWS_IN_A_PERIOD
    }

    fn trend(&self, lines: Vec<Measure>) -> Option<Panel> {
        let (dataset, time) = (self.probe.dataset, self.story.time?);
        let reach: Vec<Clause> =
            self.probe.scope.iter().cloned().chain(self.days.clone().map(|[_, both]| both)).collect();
        let mut over = scales::over_time(time, &reach);
        // Day by day, a few rows only jitter.
        if matches!(over, Dimension::Period { grain: Grain::Day, .. })
            && time.profile.distinct > 42
            && !self.has_rows_for(&over)
        {
            over = Dimension::period(&time.name, Grain::Week);
        }
        let ends = [&time.profile.min, &time.profile.max]
            .map(|end| end.as_date().map_or_else(|| end.to_string(), |day| Grain::Day.label(day)));
        let mut reason =
            format!("{} runs from {} to {}, which reads best by {}.", time.name, ends[0], ends[1], over.noun());
        let mut dimensions = vec![over];
        let is_mixed = |entity: &&Column| {
            entity.profile.distinct <= 4
                && matches!(&lines[..], [only] if !measures::has_shares(only) && only.format != NumberFormat::Percent)
        };
        if let Some(entity) = prominence::observed(dataset).filter(is_mixed) {
            reason += &format!(" Each {} has its own line, since one average would mix them.", phrase(&entity.name));
            dimensions.push(Dimension::of(&entity.name));
        }
        Some(Panel::new(
            self.probe.query(dimensions, lines),
            Look { kind: Some(Kind::Line), ..Look::default() },
            reason,
        ))
    }

    fn title(&self, subject: &Subject) -> String {
        let file = phrase(&self.probe.dataset.name.replace(['-', '_'], " "));
        let is_plain_file =
            file.split(' ').count() <= 3 && !file.contains(char::is_numeric) && !columns::is(&file, Trait::Generic);
        let is_vague = self.story.subject == "records"
            || ["average ", "median ", "latest "].iter().any(|it| self.story.subject.starts_with(it));
        let heading = match subject.wanted.first() {
            Some(wanted) => measures::noun(wanted),
            None if is_vague && is_plain_file => file,
            None => self.story.subject.clone(),
        };
        let heading = ["average ", "median ", "latest "]
            .iter()
            .fold(heading.as_str(), |rest, it| rest.trim_start_matches(it))
            .trim_end_matches(" rate");
        let scope = self.probe.scope.iter().map(titles::scope);
        [capitalised(&format!("{heading} overview"))].into_iter().chain(scope).collect::<Vec<_>>().join(", ")
    }
}
