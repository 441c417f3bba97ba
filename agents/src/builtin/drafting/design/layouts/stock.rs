//! Goods that are held. What matters is what they are worth now, and which are running short.

use chalkline_spec::meaning::Hint;
use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Aggregate, Calculation, Case, Clause, Column, Condition, DataType, Dimension, Figure, Kind, Measure, NumberFormat,
    Operator, Order, Query, Relation, Role, RowValue, Sorted, Test, Value,
};

use super::super::amounts::{self, has_word};
use super::super::outcomes;
use super::super::probe::Probe;
use super::super::story::{Headline, Panel, Story, TOTAL, VOLUME};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, in_words, row_noun, worded};
use crate::builtin::schema::{columns, formulas, measures};
use crate::builtin::widget::chart::BARS;
use crate::builtin::widget::outline::Look;

const SPOILT: &str = "Says how much of it cannot be sold.";

pub async fn story<'a>(probe: &Probe<'a>) -> Option<Story<'a>> {
    let dataset = probe.dataset;
    let quantities = || columns::own(dataset).iter().filter(|column| columns::is_quantity(column));
    let is_threshold = |column: &Column| has_word(column, &["reorder", "safety", "min", "minimum"]);
    let is_held = |column: &&Column| {
        let is_other = columns::is_money(column)
            || is_threshold(column)
            || has_word(column, &["turnover", "days", "value", "max", "opening"]);
        columns::is(&column.name, Trait::Held) && !is_other
    };
    let (held, series) = (quantities().find(is_held)?, dataset.meaning.series.as_ref());
    // A sale may note the stock that was left, and is no list of goods.
    if series.map_or(
        amounts::orders(dataset).is_some() || row_noun(dataset).is_some_and(|noun| columns::is(&noun, Trait::Event)),
        |it| it.is_ragged,
    ) {
        return None;
    }
    let cell = |column: &Column| RowValue::Column(column.name.clone());
    let now = |of: RowValue, only: Vec<Condition>| match series {
        Some(series) => Calculation::Last { of, by: series.time.clone(), only },
        None => Calculation::Aggregate { function: Aggregate::Sum, of, only },
    };
    let prices = dataset.columns.iter().filter(|it| {
        columns::is_quantity(it) && (Hint::of(&it.name) == Hint::Price || has_word(it, &["cost"]) && series.is_none())
    });
    let price = prices.min_by_key(|column| (!has_word(column, &["cost"]), columns::hops(dataset, column)));
    let time = series.and_then(|series| dataset.column(&series.time));
    let mut story = Story { subject: "stock".to_owned(), time, ..Story::default() };
    let (mut extras, mut withdrawn) = (Vec::new(), None);
    if let Some(price) = price {
        let each = formulas::formula(cell(held), Operator::Multiply, cell(price));
        let worth = now(each.clone(), Vec::new());
        story.lead_with(
            [Measure::new("Stock value", worth, formulas::money(&[price]))],
            "Says what the goods are worth.",
        );
        story.assumptions.push(format!("Stock value is {} × {}.", held.name, price.name));
        let is_spoilt =
            |column: &&Column| columns::is(&column.name, Trait::Undone) || has_word(column, &["damaged", "obsolete"]);
        if let Some((flag, yes)) = probe.own().filter(is_spoilt).find_map(|it| Some((it, measures::says_yes(it)?))) {
            let whole = story.headlines[0].measure.clone();
            let state = in_words(&flag.name).trim_start_matches("is ").to_owned();
            let name = format!("{state} stock value");
            let spoilt = called(&name, Measure { calculation: whole.calculation.clone().only(&yes), ..whole });
            story.further.push(spoilt.clone());
            // Where nothing is spoilt the share is zero, and not blank.
            let cases = vec![Case { when: yes.into(), then: each }];
            let or_zero = now(RowValue::Cases { cases, otherwise: Some(RowValue::Number(0.0).into()) }, Vec::new());
            let share = or_zero.divided_by(story.headlines[0].measure.calculation.clone());
            story.lead_with(
                [Measure::new(format!("Share of value marked {state}"), share, NumberFormat::Percent)],
                SPOILT,
            );
            extras.push(Headline::new(spoilt, SPOILT));
        }
        if let Some((status, value)) = probe.own().filter(|it| outcomes::is_status(it)).find_map(|status| {
            let is_for_good = |it: &Value| !it.to_string().to_lowercase().contains("order");
            Some((status, outcomes::values_with(status, Trait::Withdrawn).into_iter().find(is_for_good)?))
        }) {
            let (name, whole) = (format!("{value} stock value"), story.headlines[0].measure.clone());
            let part = whole.calculation.clone().only(&outcomes::picks(status, vec![value]));
            let part = called(&name, Measure { calculation: part, ..whole });
            withdrawn = Some(Headline {
                is_aside: true,
                ..Headline::new(part, "Says how much is held of goods that are no longer sold.")
            });
        }
    }
    let units = Measure::new("Units in stock", now(cell(held), Vec::new()), NumberFormat::Plain);
    if series.is_some() {
        story.lead_with([units], TOTAL);
        story.lead_with(amounts::totals(dataset), TOTAL);
        return Some(story);
    }
    let threshold = quantities().find(|column| is_threshold(column) && !has_word(column, &["quantity", "qty"]));
    if let Some(threshold) = threshold {
        let is_short = Condition::Compare { left: cell(held), is: Relation::Less, right: cell(threshold) };
        let is_wanted = probe.own().filter(|it| outcomes::is_status(it)).find_map(|status| {
            let values = outcomes::values_with(status, Trait::Withdrawn);
            (!values.is_empty()).then(|| Clause { field: Dimension::of(&status.name), test: Test::NoneOf(values) })
        });
        let count = is_wanted.iter().fold(Calculation::rows().only_where(&is_short), |count, it| count.only(it));
        let short = Measure::new(
            if is_wanted.is_some() { "Active items to reorder" } else { "Items to reorder" },
            count,
            NumberFormat::Plain,
        );
        let unless = is_wanted.map(|it| format!(", where {}", it.describe())).unwrap_or_default();
        story
            .assumptions
            .push(format!("{} are those whose {} is under their {}{unless}.", short.name, held.name, threshold.name));
        if let Some(each) = each_item(probe) {
            let lack = formulas::formula(cell(threshold), Operator::Subtract, cell(held));
            let figures =
                [("units short", lack), ("in stock", cell(held)), (&in_words(&threshold.name), cell(threshold))];
            let figures =
                figures.map(|(name, of)| Measure::new(capitalised(name), now(of, Vec::new()), NumberFormat::Plain));
            let mut query = probe.query(each, figures.to_vec());
            query.filters.extend(short.calculation.conditions().into_iter().cloned());

            story.closing.push(
                leading_items(query, "Says what to order first.")
                    .titled("Largest shortfalls among the items to reorder"),
            );
        }
        story.further.push(short.clone());
        story.lead_with([short], "Counts what is running short.");
    }
    let items = called("items", amounts::rows(dataset));
    story.lead_with([units, items.clone()], VOLUME);
    // What is spoilt has a place already, as a share.
    if let Some(withdrawn) = withdrawn {
        extras = vec![withdrawn];
    }
    let is_sold = |it: &&Column| {
        it.data_type == DataType::Integer
            && it.format == NumberFormat::Plain
            && has_word(it, &["sold", "issued", "volume", "demand"])
    };
    let sold = quantities().find(is_sold).map(|it| worded(measures::literal(dataset, Aggregate::Sum, it)));
    extras.extend(sold.clone().map(|it| Headline::new(it, "Says how much moves.")));
    if let Some(turns) = quantities().find(|it| has_word(it, &["turnover", "turns"]) && !it.adds_up()) {
        let own = |it: &Column| called(&in_words(&it.name), measures::literal(dataset, Aggregate::Mean, it));
        let figures = [story.headlines[0].measure.clone()]
            .into_iter()
            .chain(price.map(own))
            .chain(sold.clone())
            .chain([own(turns)]);
        story.closing.extend(slow_movers(probe, turns, figures.collect()).await);
    }
    story.go_on_with(extras.into_iter().chain([Headline::new(items, VOLUME)]));
    Some(story)
}

/// Where most is tied up in the slowest quarter of the items.
async fn slow_movers(probe: &Probe<'_>, turns: &Column, figures: Vec<Measure>) -> Option<Panel> {
    let limit = probe.figure(Calculation::of(Aggregate::Percentile(25), &turns.name)).await?;
    let limit = if limit < 10.0 { (limit * 10.0).round() / 10.0 } else { limit.round() };
    let mut query = probe.query(each_item(probe)?, figures);
    query.filters.push(Clause::between(Dimension::of(&turns.name), None, Some(Value::Float(limit))).into());

    let title = format!("Slow movers: most stock with a turnover of {} or less", NumberFormat::Plain.full(limit));
    Some(leading_items(query, "These are the slowest quarter of the items.").titled(title))
}

/// What someone needs in order to act on an item: its name, its number and who supplies it.
fn each_item(probe: &Probe) -> Option<Vec<Dimension>> {
    let is_seller = |it: &Column| columns::is(&it.name, Trait::Seller);
    let names = || {
        probe.own().filter(|it| {
            it.data_type == DataType::Text && it.role == Role::Dimension || columns::is(&it.name, Trait::Label)
        })
    };
    let name = names().find(|it| columns::is(&it.name, Trait::Label) && !is_seller(it));
    let key = probe
        .own()
        .find(|it| it.role == Role::Identifier && columns::is_unique(probe.dataset, it) && Some(*it) != name);
    let all = name.into_iter().chain(key).chain(names().find(|it| is_seller(it)));
    name.or(key).map(|_| all.map(|it| Dimension::of(&it.name)).collect())
}

fn leading_items(mut query: Query, reason: &str) -> Panel {
    query.order.push(Order { by: Sorted::Measure(Figure::Shown(0)), descending: true });
    Panel::new(query, Look { kind: Some(Kind::Table), limit: Some(BARS), ..Look::default() }, reason)
}
