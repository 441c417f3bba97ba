//! Takes one step's effect out of the dashboard that a plan would make.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{Dashboard, Definition, Dependency, Operation, Step, Widget};

use crate::builtin::schema::Refusal;
use crate::builtin::widget::{chart, grid};

/// Puts back whatever the step would have changed, from what the plan builds on. `name` is like "step 4.2".
pub fn drop_step(dashboard: &mut Dashboard, step: &Step, before: &[Dependency], name: &str) -> Result<(), Refusal> {
    for operation in step.operations() {
        match operation {
            Operation::AddWidget { widget } => grid::remove(dashboard, &widget.id),
            Operation::AddFilter { filter } => dashboard.filters.retain(|other| other.id != filter.id),
            Operation::Define { definition } if matches!(**definition, Definition::Measure(_)) => {
                let key = definition.key();
                let earlier = before.iter().find_map(|basis| {
                    let Dependency::Definitions { definitions, .. } = basis else { return None };
                    definitions.iter().find(|earlier| earlier.key() == key)
                });
                match earlier {
                    Some(earlier) => dashboard.model.define(earlier.clone()),
                    None => dashboard.model.0.retain(|other| other.key() != key),
                }
            }
            Operation::Define { .. } => {
                return Err(format!("The charts need what {name} makes. Drop them, and it goes too"));
            }
            Operation::Arrange { .. } => {
                return Err(format!(
                    "{} only keeps the layout free of gaps. Drop the step that causes it",
                    capitalised(name)
                ));
            }
            Operation::SetTitle { .. }
            | Operation::SetTheme { .. }
            | Operation::SetColouring { .. }
            | Operation::UpdateWidget { .. }
            | Operation::RemoveWidget { .. }
            | Operation::RemoveFilter { .. }
            | Operation::Undefine { .. } => {
                if !before.iter().any(|dependency| restore(dashboard, operation, dependency)) {
                    return Err(format!(
                        "{} cannot be dropped alone. Say what it should be instead",
                        capitalised(name)
                    ));
                }
            }
        }
    }
    Ok(())
}

/// Undoes the operation if the dependency holds what it overwrote.
fn restore(dashboard: &mut Dashboard, operation: &Operation, dependency: &Dependency) -> bool {
    match (operation, dependency) {
        (Operation::SetTitle { .. }, Dependency::Title { title }) => dashboard.title.clone_from(title),
        (Operation::SetTheme { .. }, Dependency::Theme { theme }) => dashboard.theme = *theme,
        (Operation::RemoveFilter { id }, Dependency::Filter { filter }) if filter.id == *id => {
            dashboard.filters.push(filter.clone())
        }
        (Operation::UpdateWidget { id, .. } | Operation::RemoveWidget { id }, Dependency::Widget { widget })
            if widget.id == *id =>
        {
            match dashboard.widget_mut(id) {
                Some(slot) => *slot = Widget { layout: slot.layout, ..(**widget).clone() },
                None => dashboard.widgets.push(Widget { layout: chart::UNPLACED, ..(**widget).clone() }),
            }
        }
        _ => return false,
    }
    true
}
