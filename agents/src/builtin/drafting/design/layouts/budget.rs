//! Holds a story's money against its budget, which is a column beside it or a table of its own.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Aim, Calculation, Column, Dataset, Dimension, Goal, Grain, Kind, Measure, NumberFormat, Operator, Role, Sort,
};

use super::super::amounts::has_word;
use super::super::probe::Probe;
use super::super::story::{Headline, Panel, Story};
use super::ledger;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::{called, group_noun, in_words};
use crate::builtin::schema::{columns, measures, prominence, scales};
use crate::builtin::widget::outline::Look;

/// Money that misses its budget by more is red.
const MARGIN: f64 = 0.05;

/// Says whether the budget is by the month, in a table of its own.
pub async fn hold_against(story: &mut Story<'_>, probe: &Probe<'_>) -> bool {
    let dataset = probe.dataset;
    let Some(lead) = story.headlines.first().map(|it| it.measure.clone()).filter(|it| it.calculation.is_additive())
    else {
        return false;
    };
    let is_money = lead
        .calculation
        .columns()
        .iter()
        .filter_map(|name| dataset.column(name))
        .any(|it| columns::is_money(it) || has_word(it, &["actual"]));
    let is_planned = |column: &&Column| {
        let size = |sum: Option<f64>| sum.unwrap_or_default().abs();
        let own = measures::summarised(dataset, &lead).filter(|own| own.name != column.name);
        let is_alike = own.is_some_and(|own| (0.4..2.5).contains(&(size(column.profile.sum) / size(own.profile.sum))));
        // Planned minutes are no target for a charge, however alike their sizes are.
        let is_of_it = |stem: &String| {
            let is_generic = [Trait::Goal, Trait::Money, Trait::Worth, Trait::Slight].iter().any(|it| it.has(stem));
            is_generic && !Trait::Duration.has(stem) || own.is_some_and(|own| columns::stems(&own.name).contains(stem))
        };
        let is_its_goal = columns::is(&column.name, Trait::Goal) && columns::stems(&column.name).iter().all(is_of_it);
        column.role == Role::Measure && column.adds_up() && is_its_goal && is_alike
    };
    let (budgets, word, is_apart) = if let Some(column) = probe.own().find(is_planned) {
        (vec![column.total()], if has_word(column, &["budget", "budgeted"]) { "budget" } else { "target" }, false)
    } else if let Some((other, amounts)) = apart(story, probe).filter(|_| is_money) {
        let elsewhere = |calculation: Calculation| Calculation::Elsewhere {
            dataset: other.name.clone(),
            calculation: calculation.into(),
        };
        let word = if in_words(&other.name).contains("budget") { "budget" } else { "target" };
        (amounts.into_iter().map(elsewhere).collect(), word, true)
    } else {
        return false;
    };
    let held = budgets.len();
    for (place, (headline, budget)) in story.headlines.iter_mut().zip(budgets).enumerate() {
        let own = &headline.measure;
        let is_spent = if held > 1 {
            place == 1
        } else {
            columns::is(&own.name, Trait::Outgoing) || word == "budget" && !columns::is(&own.name, Trait::Incoming)
        };
        let target = called(word, Measure::new("", budget, own.format.clone()));
        let goal = Goal { margin: MARGIN, ..Goal::new(&own.name, Aim::Measure(target.name.clone()), is_spent) };
        headline.target = Some((target, goal));
    }
    let variance = |own: &Measure, target: &Measure| {
        Measure::new(
            "Variance",
            own.calculation.clone().combined(Operator::Subtract, target.calculation.clone()),
            own.format.clone(),
        )
    };
    if let Headline { measure, target: Some((target, _)), .. } = &story.headlines[held - 1] {
        let gap = called(&format!("{} against {word}", measures::noun(measure)), variance(measure, target));
        story.headlines.truncate(super::super::story::HEADLINES - 1);
        story
            .headlines
            .insert(held.min(story.headlines.len()), Headline::new(gap, "Says how far it is from what was planned."));
    }
    if let (Headline { measure, target: Some((target, _)), .. }, Some(time)) = (&story.headlines[held - 1], story.time)
    {
        let over = match scales::over_time(time, &probe.scope) {
            Dimension::Period { grain, .. } => Dimension::period(&time.name, grain.max(Grain::Month)),
            other => other,
        };
        let title = capitalised(&format!("{} against {word} by {}", measures::noun(measure), over.noun()));
        let (query, look) = (
            probe.query(vec![over], vec![measure.clone(), target.clone()]),
            Look { kind: Some(Kind::Line), ..Look::default() },
        );
        story.panels.push(Panel::new(query, look, "Shows when the plan was met, and when it was not.").titled(title));
    }
    for headline in story.headlines.iter().take(held.min(2)) {
        let (own, Some((target, goal))) = (&headline.measure, &headline.target) else { continue };
        let gap = variance(own, target);
        let share = Measure::new(
            "Variance %",
            gap.calculation.clone().divided_by(target.calculation.clone()),
            NumberFormat::Percent,
        );
        let is_free = |column: &&Column| {
            column.profile.distinct <= 30 && !own.calculation.columns().contains(&column.name.as_str())
        };
        let mut best: Option<(usize, Panel)> = None;
        for column in prominence::categories(dataset).into_iter().filter(is_free).take(6) {
            let mut query = probe.query(
                vec![Dimension::of(&column.name)],
                vec![own.clone(), target.clone(), gap.clone(), share.clone()],
            );
            query.filters.extend(own.calculation.conditions().into_iter().filter(|_| held > 1).cloned());
            query.counterparts.clone_from(&story.counterparts);
            let Ok(table) = probe.tables.query(&query).await else { continue };
            let title =
                format!("{} against {word} by {}", own.name.trim_start_matches("Total "), group_noun(dataset, column));
            let mut look = Look { kind: Some(Kind::Table), sort: Some(Sort::Largest), ..Look::default() };
            look.extras.totals = true;
            let panel = Panel {
                goals: vec![goal.clone()],
                ..Panel::new(query, look, "Shows where the plan is met, and where it is not.")
            };
            let rows = if table.rows.len() > 12 { 2 } else { table.rows.len() };
            if best.as_ref().is_none_or(|(most, _)| rows > *most) {
                best = Some((rows, panel.titled(capitalised(&title))));
            }
        }
        story.panels.extend(best.map(|(_, panel)| panel));
    }
    is_apart && story.time.is_some()
}

/// The table of budgets, with its amounts in the order of the story's headlines.
fn apart<'a>(story: &mut Story, probe: &Probe<'a>) -> Option<(&'a Dataset, Vec<Calculation>)> {
    let is_a_plan = |other: &&Dataset| {
        other.id != probe.dataset.id
            && columns::is(&other.name, Trait::Goal)
            && probe.dataset.path_to(&other.id).is_none()
    };
    let other = probe.tables.datasets().iter().find(is_a_plan)?;
    let amounts = match (ledger::sides(probe.dataset), ledger::sides(other)) {
        (Some(_), Some(sides)) => sides.map(|side| side.calculation).to_vec(),
        (None, None) => vec![prominence::ranked(other).into_iter().find(|column| column.adds_up())?.total()],
        _ => return None,
    };
    match (story.time, columns::main_time(other)) {
        (None, None) => {}
        // A year's budget says nothing of its first months.
        (Some(own), Some(theirs))
            if own.data_type.is_date()
                && theirs.data_type.is_date()
                && theirs.profile.cadence <= Some(Grain::Month) =>
        {
            let (ours, planned) = (columns::days(own)?, columns::days(theirs)?);
            if Grain::Month.end(planned[1]) < Grain::Month.start(ours[1])
                || planned[0] > Grain::Year.start(ours[1]).max(ours[0])
            {
                return None;
            }
            story.counterparts.insert(other.name.clone(), [(own.name.clone(), theirs.name.clone())].into());
        }
        _ => return None,
    }
    Some((other, amounts))
}
