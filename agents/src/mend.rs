//! Proposes repairs when a new file renames or retypes a column.

use chalkline_spec::api::Mend;
use chalkline_spec::{DataType, DatasetId, Reading, WidgetId};
use serde::{Deserialize, Serialize};

/// A column's name and type, in one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub name: String,
    pub data_type: DataType,
}

/// A dataset whose newest file may not be shaped like the one that its widgets were built on.
pub struct Drift<'a> {
    pub dataset: &'a DatasetId,
    pub file: &'a str,
    pub expected: &'a [Heading],
    pub arrived: &'a [Heading],
    pub reading: &'a Reading,
}

impl Drift<'_> {
    /// The expected columns that seem to have come under another name, by more than case and spacing.
    pub fn renamed(&self) -> Vec<String> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "");
        let renames = self.mends(&[]).into_iter().flat_map(|mend| mend.reading.renames);
        renames
            .filter(|(new, old)| !self.reading.renames.contains_key(new) && plain(new) != plain(old))
            .map(|(_, old)| old)
            .collect()
    }

    pub fn mends(&self, stopped: &[WidgetId]) -> Vec<Mend> {
        let is_known = |heading: &Heading| self.expected.iter().any(|old| old.name == heading.name);
        let mut fresh: Vec<(usize, &Heading)> =
            self.arrived.iter().enumerate().filter(|(_, new)| !is_known(new)).collect();
        let mut mends = Vec::new();
        for (position, old) in self.expected.iter().enumerate() {
            let mut reading = self.reading.clone();
            let (file, name) = (self.file, &old.name);
            let (message, action) = match self.arrived.iter().find(|new| new.name == *name) {
                Some(new) if is_alike(old.data_type, new.data_type) || reading.types.contains_key(name) => continue,
                Some(new) => {
                    reading.types.insert(name.clone(), widest(old.data_type));
                    let (was, now) = (contents(old.data_type), contents(new.data_type));
                    let message = format!(
                        "“{name}” held {was}, but in {file} it holds {now}. Cells that are not {was} would become blank."
                    );
                    (message, format!("Read “{name}” as {was}"))
                }
                None => {
                    let Some(new) = successor(position, old, &mut fresh) else { continue };
                    reading.renames.insert(new.name.clone(), name.clone());
                    (
                        format!("{file} has no “{name}”, but it has a new column, “{}”.", new.name),
                        format!("Read “{}” as “{name}”", new.name),
                    )
                }
            };
            mends.push(Mend { dataset: self.dataset.clone(), message, action, reading, widgets: stopped.to_vec() });
        }
        mends
    }
}

/// Takes the new column of the same type that is nearest in place and in name.
fn successor<'a>(position: usize, old: &Heading, fresh: &mut Vec<(usize, &'a Heading)>) -> Option<&'a Heading> {
    let likeness = |(place, new): &(usize, &Heading)| {
        strsim::jaro_winkler(&old.name.to_lowercase(), &new.name.to_lowercase())
            + if *place == position { 0.5 } else { 0.0 }
    };
    let candidates = fresh.iter().enumerate().filter(|(_, (_, new))| is_alike(old.data_type, new.data_type));
    let (best, _) = candidates.max_by(|(_, a), (_, b)| likeness(a).total_cmp(&likeness(b)))?;
    Some(fresh.remove(best).1)
}

fn is_alike(a: DataType, b: DataType) -> bool {
    contents(a) == contents(b)
}

/// A column of whole numbers may have gained fractions too, which must not be lost.
fn widest(data_type: DataType) -> DataType {
    if data_type.is_number() { DataType::Float } else { data_type }
}

fn contents(data_type: DataType) -> &'static str {
    match data_type {
        DataType::Integer | DataType::Float => "numbers",
        DataType::Text => "text",
        DataType::Boolean => "true or false",
        DataType::Date | DataType::DateTime => "dates",
    }
}
