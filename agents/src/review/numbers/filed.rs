//! Holds a widget against the files behind it: the totals that they state, and the cells that were not understood.

use chalkline_spec::wording::{counted, listed, number};
use chalkline_spec::{Aggregate, Calculation, Dataset, Fault, RowValue, Widget};

use crate::queries::contents::Contents;
use crate::queries::doubts::Reach;
use crate::review::{Case, Doubts};

/// A larger share of a column's filled cells fails the widget.
const MAX_UNREAD: f64 = 0.02;

/// It looks at the datasets as they were read, before any scale or reshaping.
pub(super) fn check(widget: &Widget, reach: &Reach, case: &Case<'_>, doubts: &mut Doubts) {
    let (id, title) = (Some(&widget.id), &widget.title);
    for file in case.inspector.sources().iter().filter(|file| reach.reads(&file.id)) {
        for (name, stated) in file.as_filed.totals.iter().filter(|(name, _)| sums(widget, file, name, case)) {
            let Some((column, sum)) = file.column(name).and_then(|it| Some((it, it.profile.sum?))) else { continue };
            if (sum - stated.total).abs() > stated.rounding {
                let [sum, total] = [sum, stated.total].map(|figure| column.format.full(figure));
                let message = format!(
                    "{title}: the rows of “{name}” add up to {sum}, but {} states a total of {total}. \
                     Check the file for rows that are missing, or a total that is out of date",
                    file.file
                );
                doubts.fail(id, Fault::FileDisagrees(name.clone()), message);
            }
        }
        for (name, unread) in file.as_filed.unread.iter().filter(|(name, _)| reach.uses(name)) {
            let Some(column) = file.column(name) else { continue };
            let filled = file.rows.saturating_sub(column.profile.nulls) + unread.count;
            let examples = listed(unread.examples.iter().map(|example| format!("“{example}”")), "and");
            let (count, cells) = (number(unread.count), counted(filled, "filled cell"));
            let fact = format!(
                "{title}: it leaves out {count} of the {cells} of “{name}”, which could not be read ({examples})"
            );
            if unread.count as f64 > MAX_UNREAD * filled as f64 {
                doubts.fail(id, Fault::UnreadCells(name.clone()), format!("{fact}. Correct the file, and replace it"));
            } else {
                doubts.remark(&widget.id, fact + ".");
            }
        }
    }
}

/// Whether the widget adds up that column of the file, under any name.
fn sums(widget: &Widget, file: &Dataset, name: &str, case: &Case<'_>) -> bool {
    let catalog = case.inspector.catalog();
    let Some(wanted) = catalog.dataset(&file.id).and_then(|now| now.origin(name)) else { return false };
    Contents::of(&widget.query).calculations.into_iter().any(|(at, part)| {
        let Calculation::Aggregate { function: Aggregate::Sum, of: RowValue::Column(summed), .. } = part else {
            return false;
        };
        let holder = at.map_or_else(|| catalog.dataset(&widget.query.dataset), |name| catalog.dataset_named(name));
        holder.and_then(|holder| holder.origin(summed)) == Some(wanted)
    })
}
