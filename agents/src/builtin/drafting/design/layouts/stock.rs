//! Goods that are held. What matters is what they are worth now, and which are running short.

use chalkline_spec::meaning::Hint;
use chalkline_spec::wording::plural;
use chalkline_spec::{Aggregate, Calculation, Column, Condition, Measure, NumberFormat, Operator, Relation, RowValue};

use super::super::amounts::{self, has_word};
use super::super::outcomes;
use super::super::probe::Probe;
use super::super::story::{OUTCOME, Story, TOTAL, VOLUME};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, row_noun};
use crate::builtin::schema::{columns, formulas};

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
    if let Some(price) = price {
        let worth = now(formulas::formula(cell(held), Operator::Multiply, cell(price)), Vec::new());
        story.lead_with(
            [Measure::new("Stock value", worth, formulas::money(&[price]))],
            "Says what the goods are worth.",
        );
        story.assumptions.push(format!("Stock value is {} × {}.", held.name, price.name));
    }
    story.lead_with([Measure::new("Units in stock", now(cell(held), Vec::new()), NumberFormat::Plain)], TOTAL);
    if series.is_some() {
        story.lead_with(amounts::totals(dataset), TOTAL);
        return Some(story);
    }
    let threshold = quantities().find(|column| is_threshold(column) && !has_word(column, &["quantity", "qty"]));
    if let Some(threshold) = threshold {
        let is_short = Condition::Compare { left: cell(held), is: Relation::Less, right: cell(threshold) };
        let name = format!("{} to reorder", plural(&row_noun(dataset).unwrap_or_else(|| "item".to_owned())));
        let short = called(&name, Measure::new("", Calculation::rows().only_where(&is_short), NumberFormat::Plain));
        story
            .assumptions
            .push(format!("{} are those whose {} is under their {}.", short.name, held.name, threshold.name));
        story.further.push(short.clone());
        story.lead_with([short], "Counts what is running short.");
    }
    let rates = outcomes::rates(probe).await.into_iter().take(1);
    let rates: Vec<Measure> = rates
        .map(|rate| called(&format!("share {}", rate.name.to_lowercase().trim_end_matches(" rate")), rate.clone()))
        .collect();
    story.further.extend(rates.clone());
    story.lead_with(rates, OUTCOME);
    story.lead_with([amounts::rows(dataset)], VOLUME);
    Some(story)
}
