//! When a person overrules what a column means, the widgets that rested on the old meaning follow.

use chalkline_spec::meaning::Nature;
use chalkline_spec::{Aggregate, Calculation, Catalog, Column, Dashboard, Dataset, Dimension, Kind, Widget};

use crate::builtin::{aggregate, usual, usual_title};

pub fn follow_meanings(dashboard: &mut Dashboard, before: &Catalog, after: &Catalog) {
    for widget in dashboard.widgets.iter_mut().filter(|widget| !matches!(widget.kind, Kind::Box | Kind::Text)) {
        let Some((was, now)) = before.dataset(&widget.query.dataset).zip(after.dataset(&widget.query.dataset)) else {
            continue;
        };
        let mut new = widget.clone();
        let both = was.all_columns().filter_map(|old| Some((old, now.column(old.original_name())?)));
        both.filter(|(old, column)| old.meaning.choices() != column.meaning.choices())
            .for_each(|columns| follow(&mut new, (was, now), columns));
        if new.query != widget.query && new.kind.misfit(&new.query).is_none() {
            new.title = if widget.title == usual_title(was, widget) { usual_title(now, &new) } else { new.title };
            *widget = new;
        }
    }
}

fn follow(widget: &mut Widget, (was, now): (&Dataset, &Dataset), (old, new): (&Column, &Column)) {
    let query = &mut widget.query;
    if old.without_totals() != new.without_totals() {
        query.filters.retain(|condition| old.without_totals().is_none_or(|clause| *condition != clause));
        now.leave_out_totals(query);
    }
    if old.meaning.nature().is_none() {
        return;
    }
    let mean = |dataset, column| aggregate(dataset, Aggregate::Mean, column);
    let sum = |dataset, column| aggregate(dataset, Aggregate::Sum, column);
    let mut swaps = vec![(usual(was, old), usual(now, new)), (mean(was, old), mean(now, new))];
    swaps.extend(new.meaning.nature().and_then(Nature::time).map(|_| (sum(was, old), sum(now, new))));
    for measure in query.every_measure_mut().filter(|measure| measure.named.is_none()) {
        let Some((_, swapped)) = swaps.iter().find(|(old, _)| old.calculation == measure.calculation) else { continue };
        // A share or a running total needs something that adds up, and the next review says if this no longer does.
        let is_last = matches!(swapped.calculation, Calculation::Last { .. });
        match measure.transform {
            None if swapped.calculation != measure.calculation => *measure = swapped.clone(),
            Some(chalkline_spec::Transform::ShareOfTotal) if is_last || swapped.calculation.is_additive() => {
                measure.calculation = swapped.calculation.clone();
            }
            _ => {}
        }
    }
    let by = new.meaning.units().filter(|units| old.meaning.units().is_none() && !now.keeps_apart(query, &[], units));
    if let Some(units) =
        by.filter(|_| query.fields().contains(&&*new.name) && query.limit.is_none() && !query.keeps_some())
    {
        query.dimensions.push(Dimension::of(&units.by));
        widget.style.stacked = false;
    }
}
