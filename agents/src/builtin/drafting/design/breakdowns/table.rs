//! The table of headline figures.

use chalkline_spec::wording::plural;
use chalkline_spec::{Aggregate, Calculation, Column, Dimension, Kind, Measure, NumberFormat, Sort};

use super::super::amounts;
use super::super::story::Panel;
use super::Breakdowns;
use super::trial::Trial;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::group_noun;
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::chart::BARS;
use crate::builtin::widget::outline::Look;
use crate::viewing::showing::rows_behind;

/// More would be cut short in a table.
const MOST_HEADING_LETTERS: usize = 90;

/// What a table has a row for.
#[derive(Clone, Copy)]
pub enum Listing<'a> {
    Things,
    Column(&'a str),
    Any,
}

impl Breakdowns<'_> {
    /// The leading figures for each of the things that a reader will look up by name.
    pub fn table(&mut self, figures: &[Measure], by: Listing) -> Option<Panel> {
        let lead = figures.first()?;
        let uses = |column: &Column| self.chosen.iter().filter(|(charted, _)| *charted == column).count();
        let is_thing =
            |trial: &Trial| trial.groups.len() > 7 && trial.worth.is_ok() && self.things.contains(&trial.column);
        let worth = |trial: &Trial| {
            trial.worth.unwrap_or(-0.5) + f64::from(is_thing(trial)) + f64::from(columns::is(&trial.column.name, Trait::Seller) && (8..self.probe.dataset.rows / 4).contains(&(trial.groups.len() as u64)))
                // One chart's groups would only be repeated, and those of several are what the dashboard is about.
                + [0.0, -2.0, if trial.groups.len() > 4 { 0.5 } else { -1.0 }][uses(trial.column).min(2)]
                - 0.5 * f64::from(trial.groups.len() < 4)
        };
        let open =
            self.trials.iter().rev().filter(|it| it.measure == *lead && it.groups.len() > 1).filter(|it| match by {
                Listing::Things => is_thing(it),
                Listing::Column(name) => it.column.name == name,
                Listing::Any => true,
            });
        let trial = open.max_by(|a, b| worth(a).total_cmp(&worth(b)))?.clone();
        if matches!(by, Listing::Things) {
            self.listed = Some((trial.column, lead.calculation.clone()));
        }
        let trial = &trial;
        let is_own = |measure: &&Measure| {
            let is_count =
                |part: &&Calculation| matches!(part, Calculation::Aggregate { function: Aggregate::DistinctCount, .. });
            let counts_things = measure.calculation.parts().iter().any(is_count);
            // An order has several products, so its average value is not theirs.
            let is_of_orders = counts_things && measure.calculation.parts().len() > 1;
            let is_count_of_these = counts_things
                && columns::stems(&measure.name).iter().any(|stem| columns::stems(&trial.column.name).contains(stem));
            is_of_orders || is_count_of_these || measure.calculation.columns().contains(&trial.column.name.as_str())
        };
        let mut figures: Vec<Measure> = figures.iter().filter(|measure| !is_own(measure)).cloned().collect();
        while figures.len() > 3 && figures.iter().map(|it| it.name.len()).sum::<usize>() > MOST_HEADING_LETTERS {
            figures.pop();
        }
        // A rate cannot be judged without the number that it is of.
        let has_count = figures.iter().any(|it| {
            it.calculation.is_additive()
                && it.format == NumberFormat::Plain
                && it.calculation.parts().iter().all(|part| part.row_value().is_none())
        });
        if let Some(rate) = figures
            .iter()
            .find(|it| {
                it.format == NumberFormat::Percent
                    && it.calculation.parts().iter().all(|part| part.row_value().is_none())
            })
            .filter(|_| !has_count)
        {
            let (rows, all) = (rows_behind(rate), amounts::rows(self.probe.dataset));
            let name = if rows.calculation == all.calculation {
                all.name
            } else {
                format!("Decided {}", measures::noun(&all))
            };
            figures.push(Measure { name, ..rows });
        }
        figures.extend(self.caveat.clone());
        let limit = (trial.groups.len() > 12).then_some(BARS);
        let mut look = Look { kind: Some(Kind::Table), limit, sort: Some(Sort::Largest), ..Look::default() };
        let reason = format!(
            "The headline figures side by side for each {}, for looking up exact numbers.",
            group_noun(self.probe.dataset, trial.column)
        );
        let mut query = self.probe.query(vec![Dimension::of(&trial.column.name)], figures);
        let leads_blank = limit.is_some() && trial.groups.iter().take(BARS as usize).any(|group| group.0.is_null());
        query.filters.extend(leads_blank.then(|| measures::not_blank(&trial.column.name).into()));
        let (things, lead) = (group_noun(self.probe.dataset, trial.column), measures::noun(lead));
        let goods = self.goods.clone().filter(|goods| query.dimensions.contains(&goods.field));
        query.filters.extend(goods.clone().map(Into::into));
        // Their total would differ from the headline.
        look.extras.totals = goods.is_none();
        let panel = Panel::new(query, look, reason);
        Some(match () {
            () if goods.is_some() => panel.titled(format!("Top {} by {lead}, apart from charges", plural(&things))),
            () if leads_blank => panel.titled(format!("Top {BARS} {} by {lead}", plural(&things))),
            // Three long names would make a sentence of the title.
            () if limit.is_none() && panel.query.measures.len() == 3 => {
                panel.titled(format!("Key figures by {things}"))
            }
            () => panel,
        })
    }
}
