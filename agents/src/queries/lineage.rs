//! Which datasets a derived one comes from.

use chalkline_spec::{DatasetId, Derived, Model};

/// The datasets, and every one that they are derived from.
pub fn lineage(mut waiting: Vec<DatasetId>, model: &Model) -> Vec<DatasetId> {
    let mut found = Vec::new();
    while let Some(id) = waiting.pop() {
        if !found.contains(&id) {
            waiting.extend(model.derived().filter(|derived| derived.id == id).flat_map(Derived::inputs).cloned());
            found.push(id);
        }
    }
    found
}
