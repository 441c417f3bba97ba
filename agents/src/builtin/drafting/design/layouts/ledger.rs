//! Money that goes both ways, so that its plain total is a figure of nothing.

use chalkline_spec::meaning::{UnitKind, Units};
use chalkline_spec::{Clause, Dataset, Dimension, Measure, NumberFormat, Value};

use super::super::dates;
use super::super::probe::Probe;
use super::super::story::{RATIO, Story};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, in_words};
use crate::builtin::schema::{columns, formulas, measures};

/// What comes in, what goes out, and the difference.
pub fn sides(dataset: &Dataset) -> Option<[Measure; 3]> {
    let by_label = columns::own(dataset)
        .iter()
        .filter(|it| !columns::is(&it.name, Trait::Goal) || columns::is(&dataset.name, Trait::Goal));
    let labelled = by_label
        .filter_map(|column| Some((column, column.meaning.units()?)))
        .find(|(_, it)| matches!(it.kind, UnitKind::Sides { .. }));
    let [inward, outward] = match labelled {
        Some((column, Units { by, kind: UnitKind::Sides { signs }, .. })) => [1.0, -1.0].map(|sign| {
            let labels: Vec<&String> = signs.iter().filter(|(_, own)| **own == sign).map(|(label, _)| label).collect();
            let [label] = labels[..] else { return None };
            let only = Clause::one_of(Dimension::of(by), vec![Value::Text(label.clone())]);
            let name = if label.eq_ignore_ascii_case("expense") { "expenses".to_owned() } else { in_words(label) };
            Some(called(&name, Measure::new("", column.total().only(&only), column.format.clone())))
        }),
        _ => dataset
            .meaning
            .sides
            .as_ref()?
            .each_ref()
            .map(|name| Some(called(&in_words(name), measures::usual(dataset, dataset.column(name)?)))),
    };
    let (inward, outward) = inward.zip(outward)?;
    let is_trade = columns::is(&inward.name, Trait::Incoming) && !inward.name.starts_with("Income");
    let net = called(
        if is_trade { "profit" } else { "net flow" },
        formulas::net(dataset, labelled.map(|(column, _)| column))?,
    );
    Some([inward, outward, net])
}

pub fn story<'a>(probe: &Probe<'a>) -> Option<Story<'a>> {
    let [inward, outward, net] = sides(probe.dataset)?;
    let mut story =
        Story { subject: "finance".to_owned(), time: dates::of_the_event(probe.dataset, None), ..Story::default() };
    story.assumptions.push(format!(
        "{} is {} less {}. The two are never added together.",
        net.name,
        measures::noun(&inward),
        measures::noun(&outward)
    ));
    story.lead_with(
        [inward.clone(), outward.clone(), net.clone()],
        "The amounts go both ways, so each way has its own total.",
    );
    let margin = Measure::new(
        "Profit margin",
        net.calculation.clone().divided_by(inward.calculation.clone()),
        NumberFormat::Percent,
    );
    story.lead_with((net.name == "Profit").then_some(margin), RATIO);
    (story.trend, story.further) = (vec![inward, outward.clone()], vec![outward, net]);
    Some(story)
}
