//! Most tables list events, and lead with money, volume and an outcome.

mod takings;

use chalkline_spec::meaning::Hint;
use chalkline_spec::wording::{plural, singular};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, DatePart, Dimension, Measure, NumberFormat, Role, RowValue, Test,
    Value,
};

use super::super::money::Money;
use super::super::preparing::AS_NUMBER;
use super::super::probe::Probe;
use super::super::story::{Headline, OUTCOME, Panel, RATIO, Story, TOTAL, TYPICAL, VOLUME};
use super::super::{amounts, dates, outcomes};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::names::{called, in_words, is_deal, row_noun, worded};
use crate::builtin::schema::{columns, measures, prominence, scales, units};
use crate::builtin::widget::outline::Look;

/// A second sum of money that is less of the first is shown, but earns no charts.
const LEAST_SIDE_SHARE: f64 = 0.15;

struct Events<'a, 'b> {
    probe: &'b Probe<'a>,
    story: Story<'a>,
    /// What a row is.
    noun: String,
    /// Whether each row is already a day's total, so that counting rows counts nothing.
    is_summed_up: bool,
    orders: Option<Measure>,
    volume: Option<Measure>,
    rates: Vec<Measure>,
    /// The rows that are still to be decided.
    open: Option<Clause>,
    /// What one order or one row is worth.
    typical: Option<Measure>,
    /// For a second row of headlines.
    extras: Vec<Headline>,
}

pub async fn story<'a>(probe: &Probe<'a>, glossary: &Glossary<'a>) -> Story<'a> {
    let mut events = Events::of(probe).await;
    let money =
        Money::of(probe.dataset).filter(|it| it.column.is_none_or(|column| units::kept_apart(column).is_none()));
    if let Some(money) = &money {
        events.lead_with_money(money).await;
        events.tell_of_arrears(money);
        events.tell_of_the_flagged(money);
        events.tell_of_parts(money);
    } else {
        events.tell_of_time_sold();
    }
    let (totals, averages) = (events.totals(money.as_ref()), events.averages().await);
    events.lead_with_volume(&totals, money.is_some());
    events.story.lead_with(events.rates.iter().take(2).cloned(), OUTCOME);
    events.story.lead_with(amounts::ratios(probe, glossary).await.into_iter().take(2), RATIO);
    events.story.lead_with(events.typical.take(), TYPICAL);
    if money.is_none() && events.rates.is_empty() {
        events.tell_of_the_mix();
    }
    events.count_buyers(money.as_ref());
    events.fill_up(totals, &averages, money.is_some());
    events.choose_further(averages.into_iter().next(), money.as_ref());
    events.finish(money.is_some()).await
}

impl<'a, 'b> Events<'a, 'b> {
    async fn of(probe: &'b Probe<'a>) -> Self {
        let dataset = probe.dataset;
        let open = outcomes::contest(dataset).and_then(|(column, verdicts)| outcomes::still_open(column, verdicts));
        let closed = match &open {
            Some(open) => Some((1.0 - probe.share(&open.clone().into()).await) * dataset.rows as f64),
            None => None,
        };
        let is_of_deals = probe.own().any(|column| is_deal(column) && columns::is_unique(dataset, column));
        let is_summed_up = !is_of_deals && (dataset.is_summed_up(None) || prominence::observed(dataset).is_some());
        let orders = amounts::orders(dataset);
        let goods = if orders.is_some() { amounts::goods(probe).await } else { None };
        Self {
            probe,
            story: Story { time: dates::of_the_event(dataset, closed), goods, ..Story::default() },
            noun: row_noun(dataset).unwrap_or_else(|| "record".to_owned()),
            is_summed_up,
            volume: orders.clone().or((!is_summed_up).then(|| amounts::rows(dataset))),
            orders,
            rates: outcomes::rates(probe).await,
            open,
            typical: None,
            extras: Vec::new(),
        }
    }

    /// Apart from the money, and the parts of it.
    fn totals(&self, money: Option<&Money>) -> Vec<Measure> {
        let own = money
            .and_then(|money| money.column)
            .map(|column| columns::stems(&in_words(&column.name)))
            .unwrap_or_default();
        let is_part = |total: &Measure| {
            columns::stems(&total.name).iter().any(|stem| own.contains(stem) && !Trait::Slight.has(stem))
        };
        amounts::totals(self.probe.dataset).into_iter().filter(|total| !is_part(total)).collect()
    }

    async fn averages(&self) -> Vec<Measure> {
        let mut averages = amounts::averages(self.probe).await;
        // What was never earned has no part in the usual price, and a rate that is money is a price.
        if let Some((earned, lost)) = outcomes::earned(self.probe.dataset) {
            let is_price = |it: &&mut Measure| {
                it.format != NumberFormat::Percent
                    && columns::stems(&it.name).iter().any(|stem| stem == "rate" || stem == "price")
            };
            for price in averages.iter_mut().filter(is_price) {
                (price.name, price.calculation) =
                    (format!("{} excl. {lost}", price.name), price.calculation.clone().only(&earned));
            }
        }
        averages
    }

    fn lead_with_volume(&mut self, totals: &[Measure], has_money: bool) {
        let is_nameless = match row_noun(self.probe.dataset) {
            Some(noun) => is_any_row(&noun),
            None => self.rates.is_empty(),
        };
        if !has_money && self.is_summed_up && totals.is_empty() {
            self.story.lead_with(self.rates.first().cloned(), OUTCOME);
        }
        // With no money and nothing that a row is called, its counts are the subject.
        let leading = if !has_money && (self.is_summed_up || is_nameless) { 2 } else { 0 };
        self.story.lead_with(totals.iter().take(leading).cloned(), TOTAL);
        // Beside the money of that name, "Sales" would be read as money too.
        let is_money_too = |count: &Measure| has_money && measures::noun(count) == "sales";
        let volume = self.volume.clone().map(|it| if is_money_too(&it) { called("transactions", it) } else { it });
        self.story.lead_with(volume, VOLUME);
        self.story.lead_with(totals.iter().take(usize::from(self.is_summed_up && has_money)).cloned(), TOTAL);
    }

    /// With no money and no outcome, what share the smaller of two kinds has.
    fn tell_of_the_mix(&mut self) {
        let is_two_kinds = |it: &&Column| {
            let name = in_words(&it.name);
            it.data_type == DataType::Text
                && it.profile.distinct == 2
                && it.profile.nulls == 0
                && columns::is(&name, Trait::Kind)
                && !outcomes::is_status(it)
        };
        let Some((kind, rows)) =
            self.probe.own().find(is_two_kinds).zip(self.volume.as_ref().filter(|_| self.orders.is_none()))
        else {
            return;
        };
        let Some(fewer) = kind.profile.common.last() else { return };
        let name = format!("{} share of {}", fewer.value, measures::noun(rows));
        let share =
            called(&name, measures::rate(self.probe.dataset, &outcomes::picks(kind, vec![fewer.value.clone()])));
        if let Some(time) = self.story.time {
            let query = self.probe.query(vec![scales::over_time(time, &self.probe.scope)], vec![share.clone()]);
            self.story.panels.push(Panel::new(query, Look::default(), "Shows whether the mix is changing."));
        }
        self.story.headlines.push(Headline { is_aside: true, ..Headline::new(share, "Says what the mix is.") });
    }

    fn count_buyers(&mut self, money: Option<&Money>) {
        let dataset = self.probe.dataset;
        let buyers = dataset.columns.iter().find(|it| {
            columns::entity(it).is_none_or(|thing| !thing.contains(' '))
                && columns::hops(dataset, it) < 2
                && columns::is(&it.name, Trait::Buyer)
                && it.profile.distinct > 12
                && !it.data_type.is_date()
                && it.role != Role::Measure
        });
        let Some(buyers) = buyers.filter(|it| self.orders.is_some() && it.profile.distinct * 10 < dataset.rows * 9)
        else {
            return;
        };
        let count = worded(measures::aggregate(dataset, Aggregate::DistinctCount, buyers));
        let known = called(&format!("Known {}", measures::noun(&count)), count.clone());
        match money.map(|money| &money.whole) {
            _ if buyers.profile.nulls == 0 => self.story.lead_with([count], VOLUME),
            Some(whole) if buyers.profile.nulls * 10 > dataset.rows => {
                let unknown = whole.calculation.clone().only(&outcomes::picks(buyers, vec![Value::Null]));
                let name = format!("Share of {} with no {}", measures::noun(whole), singular(&measures::noun(&count)));
                let share = Measure::new(name, unknown.divided_by(whole.calculation.clone()), NumberFormat::Percent);
                let share =
                    Headline { is_aside: true, ..Headline::new(share, "A ranking of the rest leaves this much out.") };
                self.story.lead_with([known], VOLUME);
                self.extras.push(share);
            }
            _ => self.extras.push(Headline::new(known, VOLUME)),
        }
    }

    /// Gives the places that are left to whatever says most.
    fn fill_up(&mut self, totals: Vec<Measure>, averages: &[Measure], has_money: bool) {
        let (probe, dataset, story) = (self.probe, self.probe.dataset, &mut self.story);
        let is_of_cases = outcomes::contest(dataset).is_none() && self.volume.is_some() && self.orders.is_none();
        if let Some(open) = outcomes::backlog(dataset).filter(|_| is_of_cases) {
            let count = Measure { calculation: Calculation::rows().only(&open), ..Measure::row_count() };
            // Where "Open" is one of several such statuses, a chart would give another number for it.
            let state = if matches!(&open.test, Test::OneOf(keys) if keys.len() > 1) { "Unresolved" } else { "Open" };
            let count = called(&format!("{state} {}", plural(&self.noun)), count);
            self.extras
                .push(Headline { is_snapshot: true, ..Headline::new(count, "Says what is still to be dealt with.") });
        }
        let is_score = |it: &&Measure| measures::summarised(dataset, it).is_some_and(amounts::is_score);
        self.extras.extend(averages.iter().filter(is_score).map(|it| Headline::new(it.clone(), TYPICAL)));
        let sold = |total: Measure| {
            if is_units(probe, &total) && self.orders.is_some() { called("units", total) } else { total }
        };
        let second = totals.first().filter(|_| has_money).cloned().map(sold);
        story.lead_with(second.clone(), TOTAL);
        story.lead_with(averages.iter().cloned(), TYPICAL);
        let length = averages.first().filter(|it| matches!(it.calculation.row_value(), Some(RowValue::Between { .. })));
        let is_side_money = |it: &Measure| {
            measures::summarised(dataset, it)
                .is_some_and(|it| it.hint(&dataset.name) == Hint::Money && !amounts::has_word(it, &["rate"]))
        };
        // How long a case takes matters to whoever has cases, as much as a second total does.
        if let Some((second, length)) = second.filter(is_side_money).zip(length).filter(|_| is_of_cases) {
            self.extras.extend([Headline::new(length.clone(), TYPICAL), Headline::new(second, TOTAL)]);
        }
        self.extras.extend(amounts::partly_stated(dataset).into_iter().flatten().map(|measure| Headline {
            is_aside: measure.format == NumberFormat::Percent,
            ..Headline::new(measure, "Some rows have words in place of this figure, and add nothing to it.")
        }));
        if story.headlines.len() < 3 {
            story.lead_with(totals, TOTAL);
            let is_bare = self.is_summed_up || story.headlines.len() < 2;
            let others = prominence::ranked(dataset).into_iter().filter(|it| columns::is_averaged(it) || is_bare);
            story.lead_with(others.take(3 - story.headlines.len().min(3)).map(|it| reading(probe, it)), TYPICAL);
            story.lead_with(things_in_use(probe).filter(|_| !has_money), VOLUME);
        }
        story.lead_with(story.headlines.is_empty().then(|| amounts::rows(dataset)), VOLUME);
    }

    fn choose_further(&mut self, average: Option<Measure>, money: Option<&Money>) {
        let (dataset, story) = (self.probe.dataset, &mut self.story);
        let lead = story.headlines[0].measure.calculation.row_value();
        let size = |column: &Column| column.profile.sum.unwrap_or_default().abs();
        let is_small = |measure: &Measure| {
            let own = measures::summarised(dataset, measure)
                .filter(|it| columns::is_money(it) && measures::has_shares(measure));
            let is_left_over = columns::stems(&measure.name).contains(&"profit".to_owned());
            !is_left_over
                && own
                    .zip(money.and_then(|it| it.column))
                    .is_some_and(|(own, main)| size(own) < LEAST_SIDE_SHARE * size(main))
        };
        let is_patchy = |it: &Measure| measures::summarised(dataset, it).is_some_and(|it| it.name.ends_with(AS_NUMBER));
        // A quantity mostly follows the money, and the money of each row mostly follows its price.
        let follows = |measure: &Measure| {
            let is_its_price =
                lead.is_some() && measure.calculation.row_value() == lead && !columns::is(&self.noun, Trait::Event);
            money.is_some()
                && (is_units(self.probe, measure) || is_its_price || is_small(measure) || is_patchy(measure))
        };
        let others =
            story.headlines.iter().skip(1).filter(|it| !it.is_snapshot && !it.is_aside).map(|it| it.measure.clone());
        // With profit to explain, an average that no headline has is a side matter.
        let average = average.filter(|_| story.trend.is_empty());
        story.further = others.chain(average).filter(|it| !follows(it)).collect();
    }

    async fn finish(self, has_money: bool) -> Story<'a> {
        let Self { probe, mut story, extras, volume, orders, is_summed_up, .. } = self;
        story.go_on_with(extras);
        story.caveat = largest_order(probe, &story.headlines[0].measure, orders.as_ref()).await;
        if let Some(time) = story.time.filter(|_| !is_summed_up) {
            story.uneven = dates::unevenly_covered(probe, time).await;
        }
        if story.subject.is_empty() {
            let lead = measures::noun(&story.headlines[0].measure);
            story.subject = lead.strip_suffix(" quantity").or(lead.strip_suffix(" count")).map_or(lead.clone(), plural);
        }
        // Only moments that people choose have a rhythm through the day.
        if let Some((time, volume)) =
            story.time.zip(volume).filter(|(it, _)| it.data_type == DataType::DateTime && !has_money)
        {
            story.panels.extend(busy_hours(probe, time, volume).await.into_iter().flatten());
        }
        story
    }
}

/// Where one order is much of the whole: the share of any group that its largest order is.
async fn largest_order(probe: &Probe<'_>, lead: &Measure, orders: Option<&Measure>) -> Option<Measure> {
    let orders = orders.filter(|_| lead.calculation.is_additive())?;
    let each = vec![Dimension::of(orders.calculation.row_value()?.column()?)];
    let (of, keep, only) = (lead.calculation.clone().into(), Vec::new(), Vec::new());
    let share =
        Calculation::Across { function: Aggregate::Max, each, of, keep, only }.divided_by(lead.calculation.clone());
    probe.figure(share.clone()).await.filter(|share| *share >= LEAST_SIDE_SHARE)?;
    Some(Measure::new(
        format!("Share from its largest {}", singular(&measures::noun(orders))),
        share,
        NumberFormat::Percent,
    ))
}

fn is_any_row(noun: &str) -> bool {
    matches!(noun, "entry" | "record" | "row" | "line")
}

fn is_units(probe: &Probe, measure: &Measure) -> bool {
    measures::summarised(probe.dataset, measure).is_some_and(|column| columns::is(&column.name, Trait::Units))
}

fn things_in_use(probe: &Probe) -> Option<Measure> {
    let things = probe.own().find(|it| {
        it.data_type == DataType::Text
            && columns::is(&it.name, Trait::Entity)
            && it.profile.distinct > 6
            && !columns::is_unique(probe.dataset, it)
    })?;
    let name = format!("{} in use", plural(&in_words(&columns::entity(things).unwrap_or(things.name.clone()))));
    Some(called(&name, measures::aggregate(probe.dataset, Aggregate::DistinctCount, things)))
}

async fn busy_hours(probe: &Probe<'_>, time: &Column, volume: Measure) -> Option<[Panel; 2]> {
    let by = |part| probe.query(vec![Dimension::Part { column: time.name.clone(), part }], vec![volume.clone()]);
    let by_hour = by(DatePart::Hour);
    let counts: Vec<f64> =
        probe.tables.query(&by_hour).await.ok()?.rows.iter().filter_map(|row| row[1].as_f64()).collect();
    let peak = counts.iter().copied().fold(0.0, f64::max) * counts.len() as f64 / counts.iter().sum::<f64>();
    (peak > 1.6 && counts.len() > 6).then(|| {
        [
            Panel::new(by_hour, Look::default(), "Some hours are much busier than others."),
            Panel::new(by(DatePart::Weekday), Look::default(), "Shows the rhythm of the week."),
        ]
    })
}

/// A column that nothing is known about is averaged, since its total may be a figure of nothing.
fn reading(probe: &Probe, column: &Column) -> Measure {
    let is_unknown = columns::is_nature_guessed(column)
        && probe.dataset.meaning.series.is_none()
        && column.hint(&probe.dataset.name) == Hint::Unknown;
    worded(if is_unknown {
        measures::literal(probe.dataset, Aggregate::Mean, column)
    } else {
        prominence::measure(probe.dataset, column)
    })
}
