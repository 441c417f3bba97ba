//! What a dashboard should say about a table. Most tables list events, and lead with money, volume and an outcome.

use std::collections::BTreeMap;

use chalkline_spec::wording::{plural, singular};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, DatePart, Dimension, Goal, Measure, NumberFormat, Operator,
    Query, Value,
};

use super::probe::Probe;
use super::{amounts, dates, outcomes};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::names::{called, in_words, is_deal, row_noun, worded};
use crate::builtin::schema::{columns, measures, prominence, units};
use crate::builtin::widget::outline::Look;

pub const HEADLINES: usize = 4;

#[derive(Default)]
pub struct Story<'a> {
    /// What the title names: "sales".
    pub subject: String,
    /// The most important first.
    pub headlines: Vec<Headline>,
    /// None where the rows are a list of things as they now stand.
    pub time: Option<&'a Column>,
    /// The lines of the first trend, if they are not just the first headline.
    pub trend: Vec<Measure>,
    /// Charts that this kind of table always deserves.
    pub panels: Vec<Panel>,
    /// What the table of headline figures has a row for, if not some named things.
    pub listed: Option<&'a Column>,
    /// Leaves charges out of a ranking of goods.
    pub goods: Option<Clause>,
    /// Tables that follow the table of headline figures.
    pub closing: Vec<Panel>,
    /// A column with a large member that has rows for only a part of the time. Each trend keeps its members apart,
    /// and they are compared only on the days that all of them cover.
    pub uneven: Option<(&'a Column, Option<Clause>)>,
    /// What to break down after the first headline, if not the other headlines.
    pub further: Vec<Measure>,
    /// Whether the panels say it all.
    pub is_told: bool,
    pub counterparts: BTreeMap<String, BTreeMap<String, String>>,
    pub assumptions: Vec<String>,
}

#[derive(Clone)]
pub struct Headline {
    pub measure: Measure,
    pub reason: String,
    /// What it is held against, such as its budget.
    pub target: Option<(Measure, Goal)>,
    /// Whether it is how things stand now, which no period narrows.
    pub is_standing: bool,
    /// Whether it only says how complete the data is, and so is in no chart or table.
    pub is_aside: bool,
}

#[derive(Clone)]
pub struct Panel {
    pub query: Query,
    pub look: Look,
    pub title: Option<String>,
    pub goals: Vec<Goal>,
    pub reason: String,
}

impl Headline {
    pub fn new(measure: Measure, reason: &str) -> Self {
        Self { measure, reason: reason.to_owned(), target: None, is_standing: false, is_aside: false }
    }
}

impl Panel {
    pub fn new(query: Query, look: Look, reason: impl Into<String>) -> Self {
        Self { query, look, title: None, goals: Vec::new(), reason: reason.into() }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }
}

impl Story<'_> {
    /// Two more headlines make two rows of three. One more would stand alone.
    pub fn go_on_with(&mut self, more: impl IntoIterator<Item = Headline>) {
        let is_new = |new: &Headline| self.headlines.iter().all(|it| it.measure.calculation != new.measure.calculation);
        let more: Vec<Headline> = more.into_iter().filter(is_new).take(2).collect();
        if more.len() == 2 && self.headlines.len() == HEADLINES {
            self.headlines.extend(more);
        }
    }

    /// Adds those that are new, while there is room.
    pub fn lead_with(&mut self, measures: impl IntoIterator<Item = Measure>, reason: &str) {
        for measure in measures {
            let is_new = self
                .headlines
                .iter()
                .all(|it| it.measure.calculation != measure.calculation && it.measure.name != measure.name);
            if is_new && self.headlines.len() < HEADLINES {
                self.headlines.push(Headline::new(measure, reason));
            }
        }
    }
}

pub const VOLUME: &str = "Says how much there is behind the other figures.";
pub const OUTCOME: &str = "Says how the rows turn out.";
pub const TYPICAL: &str =
    "Says what is typical of a row. It is the median where a few large values would rule the average.";
pub const TOTAL: &str = "It adds up, so its total says how big the whole is.";
pub const RATIO: &str = "Divides one total by another, so that large groups weigh more than small ones.";

pub async fn of_events<'a>(probe: &Probe<'a>, glossary: &Glossary<'a>) -> Story<'a> {
    let (dataset, mut story) = (probe.dataset, Story::default());
    let (rates, contest) = (outcomes::rates(probe).await, outcomes::contest(dataset));
    let open = contest.and_then(|(column, verdicts)| outcomes::still_open(column, verdicts));
    let closed = match &open {
        Some(open) => Some((1.0 - probe.share(&open.clone().into()).await) * dataset.rows as f64),
        None => None,
    };
    story.time = dates::of_the_event(dataset, closed);
    // Where each row is already a day's total, counting rows counts nothing.
    let is_of_deals = probe.own().any(|column| is_deal(column) && columns::is_unique(dataset, column));
    let is_summed_up = !is_of_deals && (dataset.meaning.series.is_some() || prominence::observed(dataset).is_some());
    let orders = amounts::orders(dataset);
    let volume = orders.clone().or((!is_summed_up).then(|| amounts::rows(dataset)));
    let money =
        amounts::money(dataset).filter(|(_, column)| column.is_none_or(|column| units::kept_apart(column).is_none()));
    let noun = row_noun(dataset).unwrap_or_else(|| "record".to_owned());
    let (mut beside, mut extras) = (Vec::new(), Vec::new());
    if orders.is_some() {
        story.goods = amounts::goods(probe).await;
    }
    let returns = amounts::signed_units(dataset).map(|units| Dimension::of(&units.name));
    if let Some((whole, column)) = &money {
        let won = contest.filter(|(_, it)| {
            columns::is(&it.yes.to_string(), Trait::Done) && !columns::is(&whole.name, Trait::Outgoing)
        });
        let is_sale =
            columns::is(&whole.name, Trait::Incoming) || !columns::is(&whole.name, Trait::Outgoing) && orders.is_some();
        let (only, name) =
            match (won, outcomes::earned(dataset).filter(|_| is_sale || columns::is(&noun, Trait::Dealings))) {
                (Some((status, verdicts)), _) => {
                    let end = verdicts.yes.to_string().to_lowercase();
                    let what = if end.contains("won") { "revenue".to_owned() } else { measures::noun(whole) };
                    (
                        Some(outcomes::picks(status, vec![verdicts.yes.clone()])),
                        format!("{} {what}", end.trim_start_matches("closed ")),
                    )
                }
                (None, Some((earned, lost))) => (Some(earned), format!("{} excluding {lost}", measures::noun(whole))),
                (None, None) if returns.is_some() && whole.name == "Revenue" => (None, "Net revenue".to_owned()),
                (None, None) => (None, whole.name.clone()),
            };
        let narrowed = |measure: Measure| match &only {
            Some(only) => Measure { calculation: measure.calculation.clone().only(only), ..measure },
            None => measure,
        };
        let lead = called(&name, narrowed(whole.clone()));
        if column.is_none() || only.is_some() || name == "Spend" {
            story.assumptions.push(format!("{} is the {}.", lead.name, lead.describe()));
        }
        let is_a_subject = is_sale || name == "Spend" || row_noun(dataset).is_none();
        story.subject = match won {
            Some(_) if name == "won revenue" => "sales pipeline".to_owned(),
            None if is_a_subject => measures::noun(whole),
            Some(_) | None => plural(&noun),
        };
        story.lead_with([lead.clone()], "It is the money that the table is about.");
        story.lead_with(
            amounts::profit(dataset, whole).into_iter().flatten().map(narrowed),
            "Says what is left of the money.",
        );
        if let Some(profit) = story.headlines.get(1).filter(|it| it.measure.calculation.is_additive()) {
            story.trend = vec![lead.clone(), profit.measure.clone()];
        }
        let each = match (&orders, column) {
            (Some(orders), _) if is_sale => {
                let basis = if returns.is_some() { "before credits" } else { "value" };
                let name = format!("Average {} {basis}", singular(&measures::noun(orders)));
                // Returns are no orders, so they are in neither part.
                let sold = orders
                    .calculation
                    .conditions()
                    .into_iter()
                    .fold(whole.calculation.clone(), |it, only| it.only_where(only));
                Some(Measure::new(name, sold.divided_by(orders.calculation.clone()), whole.format.clone()))
            }
            (None, Some(column))
                if !is_summed_up && column.adds_up() && name != "Spend" && row_noun(dataset).is_some() =>
            {
                let each = probe.typical(|function| narrowed(measures::literal(dataset, function, column))).await;
                let which = each.name.split(' ').next().unwrap_or_default().to_owned();
                let what = if won.is_some() {
                    format!("{} {noun}", name.split(' ').next().unwrap_or_default())
                } else {
                    format!("{} per {noun}", measures::noun(whole))
                };
                Some(called(&format!("{which} {}", what.replace(&format!("{noun} amount per {noun}"), &noun)), each))
            }
            _ => None,
        };
        if let Some(units) = returns.clone().filter(|_| is_sale) {
            let is_back = Clause::between(units, None, Some(Value::Int(-1)));
            let back = story.goods.iter().fold(whole.calculation.clone().only(&is_back), |it, goods| it.only(goods));
            let name = if story.goods.is_some() { "Value of goods returned" } else { "Returns and credits" };
            let back = called(name, Measure { calculation: back, ..whole.clone() });
            let rest = whole.calculation.clone().only(&is_back).combined(Operator::Subtract, back.calculation.clone());
            let rest =
                story.goods.is_some().then(|| Measure::new("Fees and other credits", rest, whole.format.clone()));
            let reason = "These rows have a negative quantity, and are netted off the money.";
            extras.extend([back].into_iter().chain(rest).map(|it| Headline::new(it, reason)));
        }
        beside.extend(each.map(|each| if orders.is_some() { narrowed(each) } else { each }));
        if let Some((open, (status, _))) = open.as_ref().zip(won) {
            story.lead_with(rates.first().cloned(), OUTCOME);
            let worth =
                Measure { calculation: whole.calculation.clone().only(open), ..called("Open pipeline", whole.clone()) };
            let count = Measure {
                calculation: Calculation::rows().only(open),
                ..called(&format!("Open {}", plural(&noun)), Measure::row_count())
            };
            let has_worth = probe.figure(worth.calculation.clone()).await.is_some_and(|worth| worth > 0.0);
            story.lead_with([if has_worth { worth } else { count }], "Says what is still to be decided.");
            story.headlines.last_mut().into_iter().for_each(|headline| headline.is_standing = true);
            story.assumptions.extend((!has_worth).then(|| {
                format!(
                    "Open {} have no {} yet, so they are counted.",
                    plural(&noun),
                    column.map_or("value", |it| &it.name)
                )
            }));
            story.lead_with(beside.drain(..), TYPICAL);
            let mut stages = probe.query(vec![Dimension::of(&status.name)], vec![amounts::rows(dataset)]);
            stages.all_dates = true;
            story.panels.push(Panel::new(stages, Look::default(), "Shows where everything stands."));
        }
    }
    let totals = amounts::totals(dataset);
    let is_part = |total: &&Measure| {
        let own = money
            .as_ref()
            .and_then(|(_, column)| *column)
            .map(|column| columns::stems(&column.name))
            .unwrap_or_default();
        columns::stems(&total.name).iter().any(|stem| own.contains(stem) && !Trait::Slight.has(stem))
    };
    let totals: Vec<Measure> = totals.iter().filter(|total| !is_part(total)).cloned().collect();
    // With no money and nothing that a row is called, its counts are the subject.
    let is_about_totals = money.is_none() && (is_summed_up || row_noun(dataset).is_none() && rates.is_empty());
    story.lead_with(totals.iter().take(if is_about_totals { 2 } else { 0 }).cloned(), TOTAL);
    story.lead_with(volume.clone(), VOLUME);
    story.lead_with(totals.iter().take(usize::from(is_summed_up)).filter(|_| money.is_some()).cloned(), TOTAL);
    story.lead_with(rates.iter().take(2).cloned(), OUTCOME);
    story.lead_with(amounts::ratios(probe, glossary).await.into_iter().take(2), RATIO);
    story.lead_with(beside, TYPICAL);
    let buyers = dataset.columns.iter().find(|it| {
        columns::entity(it).is_none_or(|thing| !thing.contains(' '))
            && columns::hops(dataset, it) < 2
            && columns::is(&it.name, Trait::Buyer)
            && it.profile.distinct > 12
            && !it.data_type.is_date()
            && it.role != chalkline_spec::Role::Measure
    });
    if let Some(buyers) = buyers.filter(|it| orders.is_some() && it.profile.distinct * 10 < dataset.rows * 9) {
        let count = worded(measures::aggregate(dataset, Aggregate::DistinctCount, buyers));
        match buyers.profile.nulls {
            0 => story.lead_with([count], VOLUME),
            _ if let Some((whole, _)) = money.as_ref().filter(|_| buyers.profile.nulls * 10 > dataset.rows) => {
                let unknown = whole.calculation.clone().only(&outcomes::picks(buyers, vec![Value::Null]));
                let (share, name) = (unknown.divided_by(whole.calculation.clone()), singular(&measures::noun(&count)));
                let share = Measure::new(
                    format!("Share of {} with no {name}", measures::noun(whole)),
                    share,
                    NumberFormat::Percent,
                );
                let share =
                    Headline { is_aside: true, ..Headline::new(share, "A ranking of the rest leaves this much out.") };
                story.headlines.extend((story.headlines.len() < HEADLINES).then_some(share));
            }
            _ => extras.push(Headline::new(called(&format!("Known {}", measures::noun(&count)), count), VOLUME)),
        }
    }
    let mut averages = amounts::averages(probe).await;
    // What was never earned has no part in the usual price, and a rate that is money is a price.
    if let Some((earned, lost)) = outcomes::earned(dataset) {
        let is_price = |it: &&mut Measure| {
            it.format != NumberFormat::Percent
                && columns::stems(&it.name).iter().any(|stem| stem == "rate" || stem == "price")
        };
        for price in averages.iter_mut().filter(is_price) {
            (price.name, price.calculation) =
                (format!("{} excl. {lost}", price.name), price.calculation.clone().only(&earned));
        }
    }
    if let Some(open) = outcomes::backlog(dataset).filter(|_| contest.is_none() && volume.is_some() && orders.is_none())
    {
        let count = Measure { calculation: Calculation::rows().only(&open), ..Measure::row_count() };
        let count = called(&format!("Open {}", plural(&noun)), count);
        extras.push(Headline { is_standing: true, ..Headline::new(count, "Says what is still to be dealt with.") });
    }
    let is_score = |it: &&Measure| measures::summarised(dataset, it).is_some_and(amounts::is_score);
    extras.extend(averages.iter().filter(is_score).map(|it| Headline::new(it.clone(), TYPICAL)));
    let is_units =
        |total: &Measure| measures::summarised(dataset, total).is_some_and(|it| columns::is(&it.name, Trait::Units));
    let sold = |total: Measure| if is_units(&total) && orders.is_some() { called("units", total) } else { total };
    story.lead_with(totals.iter().filter(|_| money.is_some()).take(1).cloned().map(sold), TOTAL);
    story.lead_with(averages.iter().cloned(), TYPICAL);
    if story.headlines.len() < 3 {
        story.lead_with(totals, TOTAL);
        let is_readable = |column: &&Column| columns::is_averaged(column) || is_summed_up || story.headlines.len() < 2;
        let others: Vec<Measure> =
            prominence::ranked(dataset).into_iter().filter(is_readable).take(3).map(|it| reading(probe, it)).collect();
        story.lead_with(others.into_iter().take(3 - story.headlines.len().min(3)), TYPICAL);
        let things = probe.own().filter(|it| {
            it.data_type == DataType::Text
                && columns::is(&it.name, Trait::Entity)
                && it.profile.distinct > 6
                && !columns::is_unique(dataset, it)
        });
        story.lead_with(
            things
                .take(1)
                .map(|it| {
                    called(
                        &format!("{} in use", plural(&in_words(&columns::entity(it).unwrap_or(it.name.clone())))),
                        measures::aggregate(dataset, Aggregate::DistinctCount, it),
                    )
                })
                .filter(|_| money.is_none()),
            VOLUME,
        );
    }
    story.lead_with(story.headlines.is_empty().then(|| amounts::rows(dataset)), VOLUME);
    // A quantity mostly follows the money, and the money of each row mostly follows its price.
    let lead = story.headlines[0].measure.calculation.row_value();
    let follows = |measure: &Measure| {
        let is_units =
            measures::summarised(dataset, measure).is_some_and(|column| columns::is(&column.name, Trait::Units));
        money.is_some()
            && (is_units
                || lead.is_some() && measure.calculation.row_value() == lead && !columns::is(&noun, Trait::Event))
    };
    let others =
        story.headlines.iter().skip(1).filter(|it| !it.is_standing && !it.is_aside).map(|it| it.measure.clone());
    story.further = others.chain(averages.into_iter().take(1)).filter(|it| !follows(it)).collect();
    story.go_on_with(extras);
    if let Some(time) = story.time.filter(|_| !is_summed_up) {
        story.uneven = dates::unevenly_covered(probe, time).await;
    }
    if story.subject.is_empty() {
        story.subject = measures::noun(&story.headlines[0].measure);
        let has_seller = probe.own().any(|it| columns::is(&it.name, Trait::Seller));
        if has_seller && columns::stems(&story.subject).contains(&"defect".to_owned()) {
            "supplier quality".clone_into(&mut story.subject);
        }
    }
    // Only moments that people choose have a rhythm through the day.
    if let Some((time, volume)) =
        story.time.zip(volume).filter(|(time, _)| time.data_type == DataType::DateTime && money.is_none())
    {
        let by_hour =
            probe.query(vec![Dimension::Part { column: time.name.clone(), part: DatePart::Hour }], vec![volume]);
        let counts: Vec<f64> = probe
            .tables
            .query(&by_hour)
            .await
            .iter()
            .flat_map(|table| &table.rows)
            .filter_map(|row| row[1].as_f64())
            .collect();
        let peak = counts.iter().copied().fold(0.0, f64::max) * counts.len() as f64 / counts.iter().sum::<f64>();
        story.panels.extend(
            (peak > 1.6 && counts.len() > 6)
                .then(|| Panel::new(by_hour, Look::default(), "Some hours are much busier than others.")),
        );
    }
    story
}

/// A column that nothing is known about is averaged, since its total may be a figure of nothing.
fn reading(probe: &Probe, column: &Column) -> Measure {
    let is_unknown = columns::is_nature_guessed(column)
        && probe.dataset.meaning.series.is_none()
        && column.hint(&probe.dataset.name) == chalkline_spec::meaning::Hint::Unknown;
    worded(if is_unknown {
        measures::literal(probe.dataset, Aggregate::Mean, column)
    } else {
        prominence::measure(probe.dataset, column)
    })
}
