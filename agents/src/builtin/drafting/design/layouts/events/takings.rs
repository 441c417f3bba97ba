//! The headlines that come from the money of a table of events.

use chalkline_spec::wording::{plural, singular};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Dimension, Kind, Measure, NumberFormat, Relation, Role, Value,
};

use super::{Events, is_any_row};
use crate::builtin::drafting::design::money::{Flow, Money, Priced};
use crate::builtin::drafting::design::story::{Headline, OUTCOME, Panel, TYPICAL};
use crate::builtin::drafting::design::{amounts, outcomes};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, group_noun, in_words, marked, row_noun, worded};
use crate::builtin::schema::{columns, measures, prominence};
use crate::builtin::widget::outline::Look;

/// The rows whose money counts.
enum Counted<'a> {
    All,
    /// Those that ended well, with the word for that end.
    Succeeded {
        status: &'a Column,
        only: Clause,
        end: String,
        is_a_sale: bool,
    },
    /// Those that were not called off, with what the others are called.
    Earned {
        only: Clause,
        lost: String,
    },
}

impl Counted<'_> {
    fn narrow(&self, measure: Measure) -> Measure {
        match self {
            Self::All => measure,
            Self::Succeeded { only, .. } | Self::Earned { only, .. } => {
                Measure { calculation: measure.calculation.clone().only(only), ..measure }
            }
        }
    }

    fn is_won(&self) -> bool {
        matches!(self, Self::Succeeded { end, is_a_sale: true, .. } if end.contains("won"))
    }
}

impl<'a> Events<'a, '_> {
    pub(super) async fn lead_with_money(&mut self, money: &Money<'a>) {
        let (dataset, whole) = (self.probe.dataset, &money.whole);
        let (counted, what) = (self.counted(money), measures::noun(whole));
        let returns = amounts::signed_units(dataset);
        let name = match &counted {
            Counted::Succeeded { end, .. } => format!("{end} {}", if counted.is_won() { "revenue" } else { &what }),
            Counted::Earned { lost, .. } => format!("{what} excl. {lost}"),
            Counted::All if returns.is_some() && money.column.is_none() && money.flow.is_none() => {
                format!("net {what}")
            }
            Counted::All => whole.name.clone(),
        };
        let lead = called(&name, counted.narrow(whole.clone()));
        if money.column.is_none() || lead.calculation != whole.calculation || money.flow.is_some() {
            self.story.assumptions.push(format!("{} is the {}.", lead.name, lead.describe()));
        }
        let is_the_subject =
            money.flow.is_some() || money.comes_in() && what.split(' ').count() < 3 && !what.ends_with("amount");
        self.story.subject = match row_noun(dataset).filter(|noun| !is_any_row(noun)) {
            _ if counted.is_won() => "sales pipeline".to_owned(),
            Some(noun) if !is_the_subject || matches!(counted, Counted::Succeeded { .. }) => plural(&noun),
            Some(_) | None => what,
        };
        let is_occasional = self.is_occasional(money).await && matches!(counted, Counted::All | Counted::Earned { .. });
        if is_occasional {
            self.story.lead_with(self.volume.clone(), "The money is incidental, so the number of rows comes first.");
            self.story.lead_with(self.rates.first().cloned(), OUTCOME);
        }
        self.story.lead_with([lead.clone()], "It is the money that the table is about.");
        if let Some([profit, margin]) = money.profit(dataset).map(|both| both.map(|it| counted.narrow(it))) {
            self.story.trend = vec![lead, profit.clone()];
            self.story.lead_with([profit, margin], "Says what is left of the money.");
        }
        self.typical = self.each(money, &counted).await.filter(|_| !is_occasional);
        if let Some(units) = returns.filter(|_| self.is_sale(money)) {
            self.tell_of_returns(whole, units);
        }
        if let Counted::Succeeded { status, .. } = &counted {
            self.tell_of_the_undecided(money, status, counted.is_won()).await;
        }
    }

    fn is_sale(&self, money: &Money) -> bool {
        money.comes_in() || !money.goes_out() && self.orders.is_some()
    }

    /// Whether it is something that only befalls a row now and then, such as a fine or a write-off, or what a case costs to handle.
    async fn is_occasional(&self, money: &Money<'_>) -> bool {
        let Some(column) = money.column.filter(|_| self.volume.is_some() && !money.comes_in()) else { return false };
        if columns::is(&self.noun, Trait::Case) && money.goes_out() {
            return true;
        }
        let is_nothing = outcomes::picks(column, vec![Value::Null, Value::Int(0)]);
        row_noun(self.probe.dataset).is_some() && self.probe.share(&is_nothing.into()).await > 0.6
    }

    fn counted(&self, money: &Money) -> Counted<'a> {
        let dataset = self.probe.dataset;
        let contest = outcomes::contest(dataset).filter(|(_, it)| columns::is(&it.yes.to_string(), Trait::Done));
        match (contest, outcomes::earned(dataset)) {
            _ if money.goes_out() && !columns::is(&self.noun, Trait::Dealings) => Counted::All,
            (Some((status, verdicts)), _) if !money.goes_out() => Counted::Succeeded {
                status,
                // Disputes and lawsuits are won too.
                is_a_sale: is_any_row(&self.noun)
                    || ![Trait::Undone, Trait::Event, Trait::Row].iter().any(|it| columns::is(&self.noun, *it)),
                only: outcomes::picks(status, vec![verdicts.yes.clone()]),
                end: verdicts.yes.to_string().to_lowercase().trim_start_matches("closed ").to_owned(),
            },
            (_, Some((only, lost)))
                if self.is_sale(money) || lost.contains("cancel") || columns::is(&self.noun, Trait::Dealings) =>
            {
                Counted::Earned { only, lost }
            }
            _ => Counted::All,
        }
    }

    /// What one order, or one row, is worth.
    async fn each(&self, money: &Money<'_>, counted: &Counted<'_>) -> Option<Measure> {
        let (dataset, whole) = (self.probe.dataset, &money.whole);
        if let Some(orders) = &self.orders {
            let basis = if amounts::signed_units(dataset).is_some() { "before credits" } else { "value" };
            let name = format!("Average {} {basis}", singular(&measures::noun(orders)));
            // Returns are no orders, so they are in neither part.
            let conditions = orders.calculation.conditions().into_iter();
            let sold = conditions.fold(whole.calculation.clone(), |it, only| it.only_where(only));
            let each = Measure::new(name, sold.divided_by(orders.calculation.clone()), whole.format.clone());
            return self.is_sale(money).then(|| counted.narrow(each));
        }
        let is_telling = !self.is_summed_up && money.flow != Some(Flow::Bought) && row_noun(dataset).is_some();
        let column = money.column.filter(|column| column.adds_up() && is_telling)?;
        let each = self.probe.typical(|function| counted.narrow(measures::literal(dataset, function, column))).await;
        let (what, row) = (measures::noun(whole), singular(&measures::noun(self.volume.as_ref()?)));
        let what = match counted {
            Counted::Succeeded { end, .. } => format!("{end} {row}"),
            _ if columns::stems(&row).iter().any(|stem| columns::stems(&what).contains(stem)) => what,
            _ => format!("{what} per {row}"),
        };
        Some(worded(called(&format!("{} {what}", each.name.split(' ').next()?), each.clone())))
    }

    /// Where rows are paid by a due date, what is still owed.
    pub(super) fn tell_of_arrears(&mut self, money: &Money) {
        let dataset = self.probe.dataset;
        let is_paying = |[_, done]: &[&Column; 2]| {
            done.profile.nulls > 0 && amounts::has_word(done, &["paid", "payment", "settled"])
        };
        let Some(dates) = outcomes::due_and_done(dataset).filter(is_paying) else { return };
        let unpaid = money.whole.calculation.clone().only(&outcomes::picks(dates[1], vec![Value::Null]));
        let unpaid = outcomes::earned(dataset).iter().fold(unpaid, |all, (only, _)| all.only(only));
        let overdue = unpaid.clone().only_where(&outcomes::due_by_now(dates, Relation::Less));
        for (state, part) in [("Unpaid", unpaid), ("Overdue", overdue)] {
            let part =
                Measure::new(format!("{state} {}", measures::noun(&money.whole)), part, money.whole.format.clone());
            self.extras.push(Headline { is_snapshot: true, ..Headline::new(part, "Says what is still owed.") });
        }
        self.story.assumptions.push(format!(
            "Unpaid means that {} is blank. Overdue means due before its latest day, too.",
            dates[1].name
        ));
    }

    /// What the rows that went wrong come to.
    pub(super) fn tell_of_the_flagged(&mut self, money: &Money) {
        let is_mishap = |it: &&Column| {
            columns::is(&it.name, Trait::Undone)
                && !columns::is(&it.name, Trait::Unearned)
                && !amounts::has_word(it, &["late", "delayed"])
        };
        let Some((flag, yes)) = self.probe.own().filter(is_mishap).find_map(|it| Some((it, measures::says_yes(it)?)))
        else {
            return;
        };
        let Some(whole) = self
            .story
            .headlines
            .iter()
            .map(|it| &it.measure)
            .find(|it| it.calculation.row_value() == money.whole.calculation.row_value())
        else {
            return;
        };
        let name = format!("{} marked {}", measures::noun(&money.whole), in_words(&marked(&flag.name).join(" ")));
        let part = called(&name, Measure { calculation: whole.calculation.clone().only(&yes), ..whole.clone() });
        let share = Measure::new(
            format!("Share of {name}"),
            part.calculation.clone().divided_by(whole.calculation.clone()),
            NumberFormat::Percent,
        );
        let reason = "Says what those rows come to.";
        self.extras.extend([Headline::new(part, reason), Headline { is_aside: true, ..Headline::new(share, reason) }]);
    }

    /// Where other columns add up to the money.
    pub(super) fn tell_of_parts(&mut self, money: &Money) {
        let Some(whole) = money.column.filter(|_| self.story.headlines[0].measure == money.whole) else { return };
        let is_named_alike = |it: &Column| {
            columns::stems(&it.name)
                .iter()
                .any(|stem| columns::stems(&whole.name).contains(stem) && !Trait::Slight.has(stem))
        };
        let parts: Vec<&Column> = self
            .probe
            .own()
            .filter(|it| *it != whole && it.data_type.is_number() && it.role == Role::Measure && is_named_alike(it))
            .collect();
        let (sum, total) =
            (parts.iter().filter_map(|it| it.profile.sum).sum::<f64>(), whole.profile.sum.unwrap_or_default());
        let by =
            prominence::categories(self.probe.dataset).into_iter().find(|it| (3..=8).contains(&it.profile.distinct));
        if let Some(by) = by.filter(|_| parts.len() > 1 && (sum - total).abs() <= 1e-4 * total) {
            let part =
                |it: &Column| worded(called(&it.name, measures::literal(self.probe.dataset, Aggregate::Sum, it)));
            let query = self.probe.query(vec![Dimension::of(&by.name)], parts.into_iter().map(part).collect());
            let panel = Panel::new(
                query,
                Look { kind: Some(Kind::Bar), stacked: Some(true), ..Look::default() },
                "These columns add up to it.",
            );
            self.story.panels.push(panel.titled(format!(
                "Parts of the {} by {}",
                measures::noun(&money.whole),
                group_noun(self.probe.dataset, by)
            )));
        }
    }

    /// Bookings have no money of their own, but a rate and a length.
    pub(super) fn tell_of_time_sold(&mut self) {
        let dataset = self.probe.dataset;
        let Some(priced) = Priced::of(dataset).filter(|it| it.is_by_time && columns::is(&self.noun, Trait::Event))
        else {
            return;
        };
        for whole in [priced.worth(), priced.units()] {
            let measure = match outcomes::earned(dataset) {
                Some((only, lost)) => {
                    Measure::new(format!("{} excl. {lost}", whole.name), whole.calculation.only(&only), whole.format)
                }
                None => whole,
            };
            self.story.assumptions.push(format!("{} is the {}.", measure.name, measure.describe()));
            self.extras.push(Headline::new(measure, "Says how much was sold."));
        }
    }

    fn tell_of_returns(&mut self, whole: &Measure, units: &Column) {
        let is_back = Clause::between(Dimension::of(&units.name), None, Some(Value::Int(-1)));
        let name = if self.story.goods.is_some() { "Returns, fees and credits" } else { "Returns and credits" };
        let back = Measure::new(name, whole.calculation.clone().only(&is_back), whole.format.clone());
        let reason = "These rows have a negative quantity, and are netted off the money.";
        self.extras.push(Headline { is_aside: true, ..Headline::new(back, reason) });
    }

    async fn tell_of_the_undecided(&mut self, money: &Money<'_>, status: &Column, is_pipeline: bool) {
        let Some(open) = &self.open else { return };
        let (rows, story) = (plural(&self.noun), &mut self.story);
        story.lead_with(self.rates.first().cloned(), OUTCOME);
        let name = if is_pipeline {
            "Open pipeline".to_owned()
        } else {
            format!("Undecided {}", measures::noun(&money.whole))
        };
        let worth =
            Measure { calculation: money.whole.calculation.clone().only(open), ..called(&name, money.whole.clone()) };
        let count = Measure {
            calculation: Calculation::rows().only(open),
            ..called(&format!("Open {rows}"), Measure::row_count())
        };
        let has_worth = self.probe.figure(worth.calculation.clone()).await.is_some_and(|worth| worth > 0.0);
        story.lead_with([if has_worth { worth } else { count }], "Says what is still to be decided.");
        story.headlines.last_mut().into_iter().for_each(|headline| headline.is_snapshot = true);
        let held = money.column.map_or("value", |it| &it.name);
        story.assumptions.extend((!has_worth).then(|| format!("Open {rows} have no {held} yet, so they are counted.")));
        story.lead_with(self.typical.take(), TYPICAL);
        let mut stages = self.probe.query(vec![Dimension::of(&status.name)], vec![amounts::rows(self.probe.dataset)]);
        stages.all_dates = true;
        story.panels.push(Panel::new(stages, Look::default(), "Shows where everything stands."));
    }
}
