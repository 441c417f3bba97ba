//! Designs a whole dashboard from the semantic model and some trial queries.
//!
//! ```text
//! subject → layouts or story → period → breakdowns → widgets → summary
//! ```

mod account;
pub mod amounts;
mod asking;
mod breakdowns;
mod charts;
mod dates;
mod drivers;
mod layouts;
mod money;
mod outcomes;
pub mod preparing;
mod probe;
mod story;
mod subject;

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Calculation, Clause, Column, Dashboard, Dimension, Kind, Measure, Period, Timeline, Widget, WidgetId,
};

pub use self::asking::request;
pub use self::breakdowns::least_rows;
use self::breakdowns::{Breakdowns, Listing};
use self::probe::Probe;
use self::story::{HEADLINES, Headline, Panel, Story};
use self::subject::Subject;
use super::drafter::Drafter;
use super::{Setback, commands, summarising};
use crate::PortError;
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::Message;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::distinct;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::tables::Tables;
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::outline::Look;
use crate::builtin::widget::{chart, grid, titles};

/// A longer table scrolls.
const MOST_LINES: usize = 13;

pub async fn follow<'a>(
    drafter: &mut Drafter<'a>,
    request: &str,
    words: &str,
    glossaries: &[Glossary<'a>],
    tables: &'a Tables,
) -> Result<Result<(), Setback>, PortError> {
    let request = Message::new(request);
    let named = request.find(Cue::Verb(Verb::Named));
    let subject = request.part(0..named.unwrap_or(request.pieces.len()));
    let (subject, rest) = match Subject::of(drafter, &subject, glossaries) {
        Ok(found) => found,
        Err(reason) => return Ok(Err(reason.into())),
    };
    let glossary = &glossaries[subject.table];
    let probe = Probe { dataset: glossary.dataset, tables, scope: subject.scope.clone() };
    Design::of(&probe, &subject, glossary, drafter).await.build(drafter, &subject).await?;
    drafter.focus = None;
    if let Some(Err(reason)) = named.map(|verb| commands::rename(drafter, &request, verb)) {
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
        let outcome = super::follow_at_once(drafter, &rest, false, glossaries);
        drafter.draft.unmet.extend(outcome.err().map(|setback| format!("“{words}”: {}.", setback.reason)));
    }
    drafter.focus = None;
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
    async fn of(probe: &'a Probe<'a>, subject: &Subject<'a>, glossary: &Glossary<'a>, drafter: &Drafter<'_>) -> Self {
        let (dataset, mut story) = (probe.dataset, layouts::story(probe, glossary).await);
        // The rows of a turned sheet are only its cells.
        if drafter.turned_periods(&dataset.id).is_some() && story.headlines.len() > 1 {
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
                (is_new && story.headlines.len() < HEADLINES.max(subject.wanted.len().min(6)).max(usual.len()))
                    .then_some(headline),
            );
        }
        if story.headlines[0].measure != usual[0].measure {
            story.trend.clear();
            story.further.insert(0, usual[0].measure.clone());
        }
        let calendar = drafter.draft.dashboard.model.calendar();
        let (mut period, mut days) = (Period::ALL_DATES, None);
        if let Some(time) = story.time {
            // Widgets that are there already were made for all dates, or for the period that they have.
            period = match drafter.draft.dashboard.period_filter().and_then(|filter| filter.period) {
                Some(own) => own,
                None if drafter.draft.dashboard.widgets.iter().any(Widget::has_numbers) => Period::ALL_DATES,
                None => dates::period(probe, time, calendar, drafter.today, is_monthly).await,
            };
            days = Timeline::of(time, drafter.today, calendar).and_then(|timeline| {
                let [first, last] = timeline.stretch(period.span)?.days;
                let start = timeline.earlier(period).map_or(first, |earlier| earlier.days[0]);
                Some([first, start].map(|first| Clause::days(&time.name, Some(first), Some(last))))
            });
        }
        let is_yearly = dataset.meaning.series.is_some() || drafter.turned_periods(&dataset.id).is_some();
        let is_free = |time: &&Column| probe.scope.iter().all(|clause| clause.field.column() != time.name);
        let years = story.time.filter(|time| time.data_type.is_number() && is_yearly).filter(is_free);
        let year = years.map(|time| Clause::one_of(Dimension::of(&time.name), vec![time.profile.max.clone()]));
        Self { probe, story, period, days, year }
    }

    /// Adds a widget unless the dashboard already shows its numbers.
    fn offer(
        &self,
        drafter: &mut Drafter,
        Panel { mut query, mut look, title, goals, covered, reason }: Panel,
    ) -> Option<WidgetId> {
        if !query.other_datasets().is_empty() {
            query.counterparts.clone_from(&self.story.counterparts);
        }
        let year = self.year.as_ref().filter(|year| !query.dimensions.contains(&year.field));
        query.filters.extend(year.cloned().map(Into::into));
        look.kind.take_if(|kind| *kind == Kind::Pie && drafter.avoids_pies);
        let (mut widget, _) = chart::shape(self.probe.dataset, query, look).ok()?;
        (widget.style.goals, widget.style.rounded) = (goals, !widget.kind.is_chart());
        widget.style.covered = covered;
        let numbers = |widget: &Widget| {
            let query = &widget.query;
            let column = |by: &Dimension| {
                (by.column().to_owned(), if let Dimension::Part { part, .. } = by { Some(*part) } else { None })
            };
            let columns: Vec<_> = query.dimensions.iter().map(column).collect();
            let first = query.measures.first().map(|measure| measure.calculation.clone());
            (
                query.dataset.clone(),
                columns,
                (query.filters.clone(), query.all_dates),
                first,
                widget.kind == Kind::Table,
                widget.kind == Kind::Funnel,
            )
        };
        let is_new = drafter.draft.dashboard.widgets.iter().all(|other| numbers(other) != numbers(&widget));
        let id = is_new.then(|| drafter.add(widget, reason))?;
        if let Some(title) = title {
            let scope = self.probe.scope.iter().chain(year).map(titles::scope);
            drafter.draft.dashboard.widget_mut(&id)?.title =
                [title].into_iter().chain(scope).collect::<Vec<_>>().join(", ");
        }
        Some(id)
    }

    async fn build(&self, drafter: &mut Drafter<'_>, subject: &Subject<'a>) -> Result<(), PortError> {
        let (dataset, story, before) = (self.probe.dataset, &self.story, drafter.draft.dashboard.clone());
        let lead = &story.headlines[0].measure;
        if before.title == Dashboard::default().title {
            drafter.draft.dashboard.title = self.title(subject);
        }
        if !subject.theme.is_empty() {
            let (name, lead) = (&dataset.name, measures::noun(lead));
            drafter.assume([format!(
                "No column in {name} is named for “{}”, so the dashboard leads with {lead}.",
                subject.theme
            )]);
        }
        for Headline { measure, reason, target, is_snapshot, .. } in &story.headlines {
            let mut query = self.probe.query(Vec::new(), vec![measure.clone()]);
            query.all_dates = *is_snapshot;
            let id = self.offer(drafter, Panel::new(query, Look::default(), reason));
            if let Some((widget, (target, goal))) =
                id.and_then(|id| drafter.draft.dashboard.widget_mut(&id)).zip(target.clone())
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
            story,
            self.days.clone().map(|[own, _]| own).or(self.year.clone()),
        )
        .await?;
        let (tables, fixed): (Vec<&Panel>, Vec<&Panel>) =
            story.panels.iter().partition(|it| it.look.kind == Some(Kind::Table));
        let figures =
            story.headlines.iter().filter(|it| !it.is_snapshot && !it.is_aside).map(|it| &it.measure).filter(is_own);
        let figures: Vec<Measure> = figures.cloned().collect();
        // The table has first pick of the named things, so that no chart only repeats its first column.
        let listing = story.listed.map_or(Listing::Things, |it| Listing::Column(&it.name));
        let table = tables.is_empty().then(|| breakdowns.table(&figures, listing)).flatten();
        let mut panels = match story.is_told {
            true => fixed.into_iter().cloned().collect(),
            false => self.charts(&mut breakdowns, &further, fixed).await,
        };
        if let Some((column, Some(shared))) = &story.uneven
            && let Some(mut table) = breakdowns.table(&figures, Listing::Column(&column.name))
        {
            table.query.filters.push(shared.clone().into());
            panels.push(table.titled(format!("Key figures by {}, on the dates that all cover", phrase(&column.name))));
        }
        panels.extend(table.or_else(|| {
            (tables.is_empty() && story.uneven.is_none()).then(|| breakdowns.table(&figures, Listing::Any))?
        }));
        let mut lengths = Vec::new();
        for panel in panels.into_iter().chain(tables.into_iter().chain(&story.closing).cloned()) {
            let id = self.offer(drafter, panel);
            if let Some(table) =
                id.and_then(|id| drafter.draft.dashboard.widget(&id)).filter(|it| it.kind == Kind::Table)
            {
                let rows = self.probe.tables.query(&table.query).await?.rows.len().min(MOST_LINES);
                lengths.push((table.id.clone(), (rows + 1 + table.style.goals.len()) as u32));
            }
        }
        if before.widgets.is_empty() {
            grid::figures_in_threes(&mut drafter.draft.dashboard);
        }
        grid::place(&mut drafter.draft.dashboard);
        lengths.into_iter().for_each(|(id, lines)| grid::fit_lines(&mut drafter.draft.dashboard, &id, lines));
        breakdowns.report().await?;

        let is_new = |widget: &&Widget| before.widget(&widget.id).is_none();
        let added: Vec<&Widget> = drafter.draft.dashboard.widgets.iter().filter(is_new).collect();
        let mut dropdowns = breakdowns.columns();
        let is_drawn =
            |column: &&Column| added.iter().any(|it| it.query.dimensions.iter().any(|by| by.column() == column.name));
        let drawn: Vec<&Column> = dropdowns.iter().copied().filter(is_drawn).collect();
        dropdowns.retain(|column| column.profile.distinct <= 60);
        dropdowns.sort_by_key(|column| !columns::is(&column.name, Trait::Familiar));
        if let Some(time) = story.time.filter(|_| self.year.is_none()) {
            drafter.add_filter(dataset, time);
            if drafter.draft.dashboard.period_filter().is_none() && time.data_type.is_date() {
                drafter.set_period(dataset, time, self.period);
            }
        }
        // A billing country and a country would be taken for one.
        dropdowns.dedup_by_key(|column| {
            columns::stems(&column.name)
                .pop()
                .filter(|last| Trait::Familiar.has(last) && column.meaning.place.is_some())
                .ok_or(&column.name)
        });
        dropdowns.into_iter().take(2).for_each(|column| _ = drafter.add_filter(dataset, column));
        if drafter.draft.dashboard != before
            && !story.is_told
            && !before.widgets.iter().any(|it| !it.style.summary.is_empty())
        {
            summarising::add(drafter).ok();
        }
        self.account(drafter, &before, &drawn, &breakdowns.passed_over);
        Ok(())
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
