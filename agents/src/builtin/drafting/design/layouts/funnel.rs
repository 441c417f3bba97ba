//! Counts that narrow from one stage to the next in every row, and what each step costs.

use chalkline_spec::wording::{plural, singular};
use chalkline_spec::{Column, Condition, DataType, Dimension, Kind, Measure, NumberFormat, Relation, RowValue, Sort};

use super::super::amounts::{self, has_word};
use super::super::dates;
use super::super::money::Money;
use super::super::probe::Probe;
use super::super::story::{Headline, OUTCOME, Panel, RATIO, Story, TOTAL, TYPICAL};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, in_words};
use crate::builtin::schema::{columns, measures, prominence};
use crate::builtin::widget::outline::Look;

pub async fn story<'a>(probe: &Probe<'a>) -> Option<Story<'a>> {
    let dataset = probe.dataset;
    let is_stage = |column: &&Column| {
        column.data_type == DataType::Integer
            && column.adds_up()
            && column.profile.distinct > 5
            && !columns::is_money(column)
            && columns::is(&in_words(&column.name), Trait::Stage)
    };
    let mut counts: Vec<&Column> = columns::own(dataset).iter().filter(is_stage).collect();
    // Repeat opens are no more people than the first ones are.
    let stage = |it: &Column| columns::stems(&it.name).into_iter().find(|stem| Trait::Stage.has(stem));
    let unique: Vec<_> = counts.iter().filter(|it| has_word(it, &["unique"])).map(|it| stage(it)).collect();
    counts.retain(|it| has_word(it, &["unique"]) || !unique.contains(&stage(it)));
    counts.sort_by(|a, b| b.profile.sum.unwrap_or_default().total_cmp(&a.profile.sum.unwrap_or_default()));
    let mut stages: Vec<&Column> = Vec::new();
    for count in counts {
        let within = |before: &&Column| {
            let [left, right] = [count, *before].map(|column| RowValue::Column(column.name.clone()));
            Condition::Compare { left, is: Relation::AtMost, right }
        };
        match stages.last().map(within) {
            Some(within) if probe.share(&within).await < 0.95 => {}
            Some(_) | None => stages.push(count),
        }
    }
    let total = |column: &Column| {
        let name = in_words(&column.name);
        let name = name.trim_start_matches("total ").trim_start_matches("unique ");
        called(&if name.contains(' ') { name.to_owned() } else { plural(name) }, measures::usual(dataset, column))
    };
    let stages: Vec<Measure> = stages.into_iter().map(total).collect();
    let [first, .., last] = &stages[..] else { return None };
    let is_spend = |column: &&Column| column.adds_up() && has_word(column, &["spend", "spent", "cost", "costs"]);
    let spend = columns::own(dataset).iter().find(is_spend).map(|column| called("spend", total(column)));
    let revenue = Money::of(dataset)
        .filter(|money| money.comes_in() || spend.is_some() && columns::is(&money.whole.name, Trait::Stage))
        .map(|money| called(&measures::noun(&money.whole), money.whole.clone()));
    let per = |name: &str, above: &Measure, below: &Measure, format: &NumberFormat| {
        Measure::new(name, measures::ratio(dataset, above, below), format.clone())
    };
    // Being shown something is no visit, so conversion is counted from the first thing that a person does.
    let is_shown = stages.len() > 2 && ["Impression", "Reach"].iter().any(|word| first.name.contains(word));
    let entry = &stages[usize::from(is_shown)];
    let conversion = per("Conversion rate", last, entry, &NumberFormat::Percent);
    let mut story = Story { time: dates::of_the_event(dataset, None), ..Story::default() };
    story.assumptions.push(format!("Conversion rate is {} ÷ {}.", measures::noun(last), measures::noun(entry)));
    match &spend {
        Some(spend) => {
            let each = per(&format!("Cost per {}", singular(&measures::noun(last))), spend, last, &spend.format);
            let earned =
                revenue.as_ref().map(|revenue| per("Return on spend", revenue, spend, &NumberFormat::multiple()));
            story
                .assumptions
                .extend(earned.iter().map(|_| "Return on spend is revenue ÷ spend, so 1 × breaks even.".to_owned()));
            story.subject = "marketing".to_owned();
            story.trend = [spend.clone()].into_iter().chain(revenue.clone()).collect();
            story.lead_with(story.trend.clone(), TOTAL);
            story.lead_with(earned.clone(), RATIO);
            story.lead_with(revenue.is_none().then(|| last.clone()), OUTCOME);
            story.lead_with([each.clone(), conversion.clone()], RATIO);
            story.go_on_with([last, &conversion].map(|it| Headline::new(it.clone(), OUTCOME)));
            story.further = earned.into_iter().chain([each, conversion]).collect();
        }
        None => {
            story.subject = measures::noun(first);
            story.lead_with([first.clone(), last.clone()], TOTAL);
            story.lead_with([conversion.clone()], RATIO);
            story.lead_with(revenue.clone(), TOTAL);
            let averages = amounts::averages(probe).await;
            let reach = |stage: &Measure| {
                let name = format!("{} rate", singular(&stage.name));
                Headline::new(per(&name, stage, first, &NumberFormat::Percent), RATIO)
            };
            let between = stages[1..stages.len() - 1].iter().map(reach);
            story.go_on_with(averages.iter().map(|it| Headline::new(it.clone(), TYPICAL)).chain(between));
            story.further = [conversion].into_iter().chain(revenue).chain(averages.into_iter().take(1)).collect();
        }
    }
    let title = format!("From {} to {}", measures::noun(first), measures::noun(last));
    // A funnel whose end is under a hundredth of its start draws as one bar.
    let narrowing = probe.figure(measures::ratio(dataset, last, first)).await;
    if stages.len() > 2 && narrowing < Some(0.01) {
        let step = |pair: &[Measure]| {
            let name = format!("{} to {}", pair[0].name, measures::noun(&pair[1]));
            per(&name, &pair[1], &pair[0], &NumberFormat::Percent)
        };
        let steps = [first.clone()].into_iter().chain(stages.windows(2).map(step)).chain([last.clone()]).collect();
        let by = prominence::categories(dataset).into_iter().take(1).map(|it| Dimension::of(&it.name)).collect();
        let mut look = Look { kind: Some(Kind::Table), sort: Some(Sort::Largest), ..Look::default() };
        look.extras.totals = true;
        story.closing.push(Panel::new(probe.query(by, steps), look, "Says how many go on at each step.").titled(title));
    } else if stages.len() > 2 {
        let (query, look) = (probe.query(Vec::new(), stages), Look { kind: Some(Kind::Funnel), ..Look::default() });
        story.panels.push(Panel::new(query, look, "Each count lies within the one before it.").titled(title));
    }
    Some(story)
}
