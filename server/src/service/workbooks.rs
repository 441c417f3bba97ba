//! Sheets that a later workbook has, and the one before it had not.

use chalkline_spec::wording::listed;
use chalkline_spec::{Dataset, DatasetId, Definition, Model, Reading, Repeats, Reshape};

use super::{Arrival, Service};
use crate::ServiceError;
use crate::stock::{Part, Source, Stock};

impl Service {
    /// A sheet that was there before is not among them, even if its dataset has been deleted.
    pub(super) async fn gained_sheets(&self, stock: &Stock, old: &Source, file: Arrival<'_>) -> Vec<String> {
        let Some(last) = old.parts.last().filter(|part| part.sheet.is_some()) else { return Vec::new() };
        let mut known = self.engine.sheet_names(&self.folder.original(&last.fingerprint), &last.file).await;
        let is_related = |source: &&Source| old.parts.iter().any(|part| source.is_from(&part.fingerprint));
        known.extend(
            stock
                .sources
                .iter()
                .filter(is_related)
                .flat_map(|source| &source.parts)
                .filter_map(|part| part.sheet.clone()),
        );
        let mut sheets = self.engine.sheet_names(file.path, file.name).await;
        sheets.retain(|sheet| known.iter().all(|other| other.to_lowercase() != sheet.to_lowercase()));
        sheets
    }

    /// Read as its sibling is, if that gives the same columns. Nothing, if it holds no table.
    pub(super) async fn read_gained(
        &self,
        sibling: &Source,
        file: Arrival<'_>,
        print: &str,
        sheet: String,
    ) -> Result<Option<Source>, ServiceError> {
        let part = Part {
            file: file.name.to_owned(),
            fingerprint: print.to_owned(),
            sheet: Some(sheet.clone()),
            repeats: Repeats::Keep,
        };
        for reading in [sibling.reading.following(&sibling.dataset), Reading::default()] {
            match self.read_part(file.path, &part, &reading).await {
                Ok(read) if reading == Reading::default() || has_columns_of(&read, &sibling.dataset) => {
                    return Ok(Some(Source::new(Dataset { name: sheet, ..read }, print, reading)));
                }
                Ok(other) => self.folder.discard(&other),
                Err(ServiceError::UnreadableFile(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}

fn has_columns_of(new: &Dataset, old: &Dataset) -> bool {
    old.columns.iter().all(|column| new.column(&column.name).is_some())
}

/// Puts a new sheet into each reshaping that stacks all the workbook's other sheets like it,
/// and says what became of it.
pub(super) fn take_in_sheet(sheet: &Dataset, siblings: &[&Dataset], model: &mut Model) -> String {
    let alike: Vec<&DatasetId> = siblings.iter().filter(|old| has_columns_of(sheet, old)).map(|old| &old.id).collect();
    let mut stacks = Vec::new();
    for definition in &mut model.0 {
        let Definition::Derived(derived) = definition else { continue };
        for step in &mut derived.steps {
            let Reshape::Stack { others, .. } = step else { continue };
            let takes_all = alike.len() > 1 && alike.iter().all(|id| **id == derived.input || others.contains(id));
            if takes_all && !others.contains(&sheet.id) {
                others.push(sheet.id.clone());
                stacks.push(format!("“{}”", derived.name));
            }
        }
    }
    let fate = match () {
        () if !stacks.is_empty() => format!("was stacked into {} with the others", listed(stacks, "and")),
        () if alike.is_empty() => "is a dataset of its own, which no widget uses yet".to_owned(),
        () => {
            "is a dataset of its own, so no widget counts it yet. The Data view can stack it with the others".to_owned()
        }
    };
    format!(" Its new sheet “{}” ({}) {fate}.", sheet.name, sheet.size())
}
