//! Reads a dataset's files, each in the light of those before it.

use std::path::{Path, PathBuf};

use chalkline_agents::Heading;
use chalkline_datasets::{AppendError, Appended};
use chalkline_spec::{Dataset, Reading};

use super::Service;
use crate::ServiceError;
use crate::stock::{Part, Source};

impl From<AppendError> for ServiceError {
    fn from(error: AppendError) -> Self {
        let message = error.to_string();
        match error {
            AppendError::Repeats { .. } => Self::RepeatedRows { message, changed: None },
            AppendError::Changes { changed, .. } => Self::RepeatedRows { message, changed: Some(changed) },
            AppendError::OtherTable { .. }
            | AppendError::Clash { .. }
            | AppendError::Notations { .. }
            | AppendError::OverBudget(_)
            | AppendError::Failed(_) => Self::UnreadableFile(message),
        }
    }
}

impl Service {
    /// A name for new rows from a file. It is unique, so that a later reading of the same bytes never replaces stored
    /// rows, and claimed, so that they are swept away if they never come to be needed.
    pub(super) fn fresh_key(&self, print: &str) -> Result<String, ServiceError> {
        let key = format!("{print}{:x}", chrono::Utc::now().timestamp_nanos_opt().unwrap_or_default());
        let copy = (!self.folder.original(print).exists()).then(|| format!("originals/{print}"));
        self.store.claim(copy.iter().chain([&format!("datasets/{key}")])).map(|()| key)
    }

    pub(super) async fn read_part(&self, path: &Path, part: &Part, reading: &Reading) -> Result<Dataset, ServiceError> {
        let key = self.fresh_key(&part.fingerprint)?;
        Ok(self.engine.import_as(path, &part.file, &key, reading, part.sheet.as_deref()).await?)
    }

    /// The source with one more file beneath, and what became of its repeated rows.
    pub(super) async fn add_part(
        &self,
        source: &Source,
        path: &Path,
        part: Part,
    ) -> Result<(Source, String), ServiceError> {
        let later = self.read_part(path, &part, &source.reading.following(&source.dataset)).await?;
        let joined =
            self.engine.append(&source.dataset, &later, &self.fresh_key(&part.fingerprint)?, part.repeats).await;
        self.folder.discard(&later);
        let Appended { dataset, outcome } = joined?;
        let (arrived, read_at) = (Heading::all_of(&later), Some(chrono::Utc::now().timestamp_millis()));
        let mut source = Source { dataset, arrived, read_at, is_refreshed: false, ..source.clone() };
        source.parts.push(Part { sheet: later.sheet, ..part });
        Ok((source, outcome))
    }

    /// `adopt` gives the first file's rows their identity.
    pub(super) async fn read_parts(
        &self,
        parts: Vec<(PathBuf, Part)>,
        reading: Reading,
        adopt: impl FnOnce(Dataset) -> Dataset,
    ) -> Result<Source, ServiceError> {
        let mut parts = parts.into_iter();
        let (path, first) = parts.next().ok_or(ServiceError::NotFound("file"))?;
        let dataset = adopt(self.read_part(&path, &first, &reading).await?);
        let mut source = Source::new(dataset, &first.fingerprint, reading);
        for (path, part) in parts {
            let longer = self.add_part(&source, &path, part).await;
            self.folder.discard(&source.dataset);
            source = longer?.0;
        }
        Ok(source)
    }
}
