//! The targets that mark a figure, or a table's cells, red, amber or green.

use chalkline_spec::{Aim, Form, Goal, Kind, NumberFormat};
use leptos::prelude::*;

use super::binding::Draft;
use super::controls::{all, remark, row};
use crate::controls::choices;

pub fn goals(draft: Draft, form: &Form) -> Option<AnyView> {
    let Form { kind, query, style, .. } = form;
    let first = query.measures.first().filter(|_| matches!(kind, Kind::Kpi | Kind::Table) && !style.lists_rows)?;
    let list = draft.bind(style.goals.clone(), |form, _, new| {
        form.style.references.clear();
        form.style.goals = new;
    });
    let fields = list.items().map(|(goal, rest)| {
        let own = &goal.value;
        let format =
            query.measures.iter().find(|it| it.name == own.measure).map(|it| it.format.clone()).unwrap_or_default();
        let names = choices(query.measures.iter().map(|measure| (measure.name.clone(), &measure.name)));
        let target = match &own.target {
            Aim::Number(number) => {
                goal.part(*number, |goal, new| goal.target = Aim::Number(new)).amount("Green from", &format)
            }
            Aim::Measure(name) => remark(format!("Against {name}")),
        };
        let measure = (*kind == Kind::Table)
            .then(|| goal.part(own.measure.clone(), |goal, new| goal.measure = new).select("Mark", names));
        let margin = goal
            .part(own.margin, |goal, new: f64| goal.margin = new.abs())
            .amount("Amber within", &NumberFormat::Percent);
        let way = goal.part(own.lower_is_better, |goal, new| goal.lower_is_better = new).check("Lower is better");
        all([row(measure.into_iter().chain([target, margin, list.remover("the target", rest)])), way])
    });
    let start = style.references.first().map_or(0.0, |line| line.value);
    let has_room = *kind == Kind::Table || style.goals.is_empty();
    let adder = has_room
        .then(|| list.adder("Red, amber and green", list.with(Goal::new(&first.name, Aim::Number(start), false))));
    Some(all(fields.chain(adder).collect::<Vec<_>>()))
}
