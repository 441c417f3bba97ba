//! Chooses a design's charts, and their order.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Calculation, Clause, Column, DatePart, Dimension, Grain, Kind, Measure, NumberFormat, Period};

use super::breakdowns::Breakdowns;
use super::story::Panel;
use super::{Design, drivers};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::{columns, measures, prominence, scales};
use crate::builtin::widget::outline::Look;

/// Beneath the headline figures, and before the tables.
const CHARTS: usize = 6;
/// A rate needs this many rows in each period to make a line that is more than noise.
const ROWS_IN_A_PERIOD: f64 = 40.0;

impl<'a> Design<'a> {
    /// In reading order: the lead over time and by its two best categories, then each further measure where it tells most.
    pub(super) async fn charts(
        &self,
        breakdowns: &mut Breakdowns<'a>,
        further: &[Measure],
        fixed: Vec<&Panel>,
    ) -> Vec<Panel> {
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
        others.sort_by_key(|measure| !measure.format.is_rate());
        // Money that comes in waits only for the first of them.
        let is_takings = |it: &&Measure| it.calculation.is_additive() && columns::is(&it.name, Trait::Incoming);
        if let Some(at) = others.iter().position(is_takings).filter(|at| *at > 1) {
            others[1..=at].rotate_right(1);
        }
        let order =
            [others.first().copied().filter(|_| self.story.time.is_none() || self.story.trend.len() > 1), Some(lead)];
        for measure in
            order.into_iter().flatten().chain(others.iter().copied().skip(usize::from(order[0].is_some())).take(2))
        {
            if panels.len() < room {
                panels.extend(self.next(breakdowns, measure, panels.len()).await);
            }
        }
        let second = self.second_trend(&others).filter(|_| panels.len() < room);
        for measure in [lead].into_iter().chain(others.iter().copied()).chain([lead, lead]) {
            if panels.len() + usize::from(second.is_some()) < room {
                panels.extend(self.next(breakdowns, measure, panels.len()).await);
            }
        }
        let is_thin = panels.len() + fixed.len() < 4 || panels.len() % 2 == 1;
        let filler =
            || self.by_year(lead).or_else(|| self.second_trend(&others)).or_else(|| self.volume_trend(further));
        let second = second.or_else(|| is_thin.then(filler)?);
        if panels.len() + fixed.len() + usize::from(second.is_some()) == 3 {
            panels.extend(self.by_weekday(lead));
        }
        // A table with many of the usual cuts gets one more row of them.
        if panels.len() + usize::from(second.is_some()) >= room
            && let Some(usual) = breakdowns.next_usual(lead).await
        {
            panels.push(usual);
            panels.extend(match breakdowns.next_usual(lead).await {
                None if panels.iter().filter(|it| it.look.limit.is_some()).count() > 2 => {
                    breakdowns.next(lead, CHARTS, false).await
                }
                another => another,
            });
        }
        let mut panels = self.arranged(panels, &fixed, second);
        self.add_driver(&mut panels, further, &fixed).await;
        breakdowns.keep_to(&panels);
        panels
    }

    /// What a rate moves with says more than one more cut of the lead, whose place it takes.
    async fn add_driver(&self, panels: &mut Vec<Panel>, further: &[Measure], fixed: &[&Panel]) {
        let Some(rate) = further.iter().find(|it| it.format == NumberFormat::Percent) else { return };
        let Some(driver) = drivers::panel(self.probe, rate, self.days.as_ref().map(|[own, _]| own)).await else {
            return;
        };
        let is_spare = |panel: &Panel| {
            matches!(panel.query.dimensions[..], [Dimension::Column { .. }])
                && panel.query.measures[0] == self.story.headlines[0].measure
                && panel.look.limit.is_none()
                && fixed.iter().all(|own| own.query != panel.query)
        };
        match panels.iter().rposition(is_spare).filter(|last| *last > 1 && panels.len().is_multiple_of(2)) {
            Some(last) => {
                // It is a finding, so it comes before the rate's other charts.
                let first = panels.iter().position(|it| {
                    it.query.measures[0] == *rate && it.query.dimensions.len() == 1 && it.look.kind == Some(Kind::Bar)
                });
                panels[last] = driver;
                panels.swap(last, first.map_or(last, |first| first.min(last)));
            }
            None => panels.push(driver),
        }
    }

    fn arranged(&self, mut panels: Vec<Panel>, fixed: &[&Panel], second: Option<Panel>) -> Vec<Panel> {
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

    /// Of a rate, or else of a harm such as downtime, or of what is typical of the rows that are counted.
    fn second_trend(&self, others: &[&Measure]) -> Option<Panel> {
        let lead = &self.story.headlines[0].measure;
        let rate = others.iter().find(|it| it.format == NumberFormat::Percent);
        let is_harm = |it: &&&Measure| it.calculation.is_additive() && columns::is(&it.name, Trait::Unwelcome);
        let total = others.iter().find(is_harm).filter(|it| it.calculation.row_value().is_some());
        let typical =
            others.iter().find(|it| it.calculation.row_value().is_some() && lead.calculation == Calculation::rows());
        let measure = rate.or(total).or(typical).filter(|it| !self.story.trend.contains(it))?;
        let mut panel = self.trend(vec![(*measure).clone()])?;
        let by = &mut panel.query.dimensions[0];
        // Two years of thin months still make a line of quarters.
        if !self.has_rows_for(by)
            && self.period != Period::ALL_DATES
            && let Dimension::Period { grain: grain @ Grain::Month, .. } = by
        {
            *grain = Grain::Quarter;
        }
        self.has_rows_for(by).then_some(panel)
    }

    /// With little to break it down by, how often it happens is the next thing to know.
    fn volume_trend(&self, further: &[Measure]) -> Option<Panel> {
        let volume = further.iter().find(|it| {
            measures::has_shares(it)
                && it.format == NumberFormat::Plain
                && it.calculation.row_value().is_none_or(|of| {
                    of.column()
                        .and_then(|name| self.probe.dataset.column(name))
                        .is_some_and(|it| !columns::is_money(it))
                })
        });
        self.trend(vec![volume?.clone()])
    }

    fn by_weekday(&self, lead: &Measure) -> Option<Panel> {
        let time = self.story.time.filter(|it| it.profile.cadence <= Some(Grain::Day) && it.data_type.is_date())?;
        let by = Dimension::Part { column: time.name.clone(), part: DatePart::Weekday };
        let query = self.probe.query(vec![by], vec![lead.clone()]);
        (lead.calculation == Calculation::rows())
            .then(|| Panel::new(query, Look::default(), "Shows the rhythm of the week."))
    }

    /// After its first category, the lead is best shown by name, and a second total by the party that it is owed to or by.
    async fn next(&self, breakdowns: &mut Breakdowns<'a>, measure: &Measure, shown: usize) -> Option<Panel> {
        let is_lead = *measure == self.story.headlines[0].measure;
        let is_total = measure.calculation.is_additive() && self.story.time.is_some();
        if (is_total || is_lead && self.story.time.is_some())
            && let Some(named) = breakdowns.next_named(measure, !is_lead).await
        {
            return Some(named);
        }
        breakdowns.next(measure, shown, false).await
    }

    /// The years before the period, or all of them where there is none.
    fn by_year(&self, lead: &Measure) -> Option<Panel> {
        let is_long =
            |time: &&Column| columns::days(time).is_some_and(|[first, last]| (last - first).num_days() > 3 * 365);
        let time = self.story.time.filter(is_long).filter(|_| lead.calculation.is_additive())?;
        let query = self.probe.query(vec![Dimension::period(&time.name, Grain::Year)], vec![lead.clone()]);
        let mut panel =
            Panel::new(query, Look { kind: Some(Kind::Bar), ..Look::default() }, "Sets the years side by side.");
        if self.days.is_none() {
            panel.query.all_dates = true;
            return Some(panel);
        }
        // The latest may not have ended, and would look like a fall.
        let end = Grain::Year.start(time.profile.max.as_date()?).pred_opt();
        panel.query.filters.push(Clause::days(&time.name, None, end).into());
        Some(panel.titled(capitalised(&format!("{} in earlier whole years", measures::noun(lead)))))
    }

    fn has_rows_for(&self, periods: &Dimension) -> bool {
        let Some((time, Dimension::Period { grain, .. })) = self.story.time.zip(Some(periods)) else { return false };
        let days = columns::days(time).map_or(1, |[first, last]| (last - first).num_days() + 1) as f64;
        self.probe.dataset.is_summed_up(None)
            || self.probe.dataset.rows as f64 * grain.average_days() / days >= ROWS_IN_A_PERIOD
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
        } else if let Some((uneven, _)) = self.story.uneven.as_ref().filter(|_| lines.len() == 1) {
            reason += &format!(" Each {} is drawn apart, since they cover different dates.", phrase(&uneven.name));
            dimensions.push(Dimension::of(&uneven.name));
        }
        // An area stands on zero, so a steady total looks steady.
        let is_one_total = matches!(&lines[..], [only] if measures::has_shares(only));
        let look = Look {
            kind: Some(if is_one_total { Kind::Area } else { Kind::Line }),
            stacked: (is_one_total && dimensions.len() > 1).then_some(true),
            ..Look::default()
        };
        Some(Panel::new(self.probe.query(dimensions, lines), look, reason))
    }
}
