//! Brings files into a dashboard.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use chalkline_datasets::{SAMPLE_FILE_NAME, sample_csv};
use chalkline_spec::{DashboardId, Dataset, Entry};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::Service;
use crate::ServiceError;

impl Service {
    /// Adds each sheet of a file as a dataset. A file that is already there is not added again.
    pub async fn import(&self, id: &DashboardId, path: &Path, file_name: &str) -> Result<Vec<Dataset>, ServiceError> {
        self.import_marked(id, path, file_name, false).await
    }

    pub async fn import_sample(&self, id: &DashboardId) -> Result<Vec<Dataset>, ServiceError> {
        let mut file = self.upload_file()?;
        tokio::task::block_in_place(|| file.write_all(sample_csv().as_bytes()))?;
        self.import_marked(id, file.path(), SAMPLE_FILE_NAME, true).await
    }

    /// Somewhere to stream an upload to. It is removed when dropped.
    pub fn upload_file(&self) -> Result<NamedTempFile, ServiceError> {
        Ok(tempfile::Builder::new().prefix(".upload-").tempfile_in(self.folder.datasets())?)
    }

    /// The latest dashboard that holds all these files, else one with no data, else a new one.
    pub fn dashboard_for(&self, paths: &[PathBuf]) -> Result<DashboardId, ServiceError> {
        let prints = paths.iter().map(|path| fingerprint(path)).collect::<Result<Vec<_>, _>>()?;
        let mut unused = None;
        for summary in self.dashboards()? {
            let session = self.session(&summary.id)?;
            let datasets = session.snapshot().datasets.clone();
            if prints.iter().all(|print| datasets.iter().any(|dataset| is_from(dataset, print))) {
                // An empty change makes it the latest, which is the one the app opens.
                session.change(|_| Ok(()))?;
                return Ok(summary.id);
            }
            unused = unused.or(datasets.is_empty().then_some(summary.id));
        }
        unused.map_or_else(|| Ok(self.create_dashboard()?.id), Ok)
    }

    /// Whether a dashboard already holds a file's exact contents.
    pub fn holds(&self, id: &DashboardId, path: &Path) -> Result<bool, ServiceError> {
        let print = fingerprint(path)?;
        Ok(self.session(id)?.snapshot().datasets.iter().any(|dataset| is_from(dataset, &print)))
    }

    async fn import_marked(
        &self,
        id: &DashboardId,
        path: &Path,
        file_name: &str,
        synthetic: bool,
    ) -> Result<Vec<Dataset>, ServiceError> {
        let session = self.session(id)?;
        let print = fingerprint(path)?;
        let known: Vec<Dataset> =
            session.snapshot().datasets.iter().filter(|dataset| is_from(dataset, &print)).cloned().collect();
        if let Some(twin) = known.first() {
            let text = format!(
                "{file_name} holds exactly what is already loaded from {}, so it was not added again.",
                twin.file
            );
            session.change(|change| change.say(Entry::Reply { text }))?;
            return Ok(known);
        }
        // The moment makes the key unique, so a later reading of the same bytes never replaces stored rows.
        let key = format!("{print}{:x}", chrono::Utc::now().timestamp_micros());
        let read = self.engine.import(path, file_name, &key).await;
        let mut datasets = read.map_err(|error| ServiceError::UnreadableFile(error.to_string()))?;
        session.change(|change| {
            for dataset in &mut datasets {
                dataset.synthetic = synthetic;
                name_apart(dataset, &change.next.datasets);
                change.add_dataset(dataset.clone())?;
            }
            Ok(())
        })?;
        Ok(datasets)
    }
}

fn name_apart(dataset: &mut Dataset, loaded: &[Dataset]) {
    let is_taken = |name: &str| loaded.iter().any(|other| other.name == name);
    if !is_taken(&dataset.name) {
        return;
    }
    let Some(name) =
        (2..=loaded.len() + 1).map(|count| format!("{} ({count})", dataset.name)).find(|name| !is_taken(name))
    else {
        return;
    };
    let first = std::mem::replace(&mut dataset.name, name);
    dataset.notes.push(format!(
        "“{first}” was already loaded, so this is kept beside it as “{}”. Existing widgets still show the earlier one.",
        dataset.name
    ));
}

fn is_from(dataset: &Dataset, fingerprint: &str) -> bool {
    dataset.id.0.starts_with(fingerprint)
}

fn fingerprint(path: &Path) -> Result<String, ServiceError> {
    let digest = || -> io::Result<String> {
        let mut reader = BufReader::with_capacity(1 << 20, File::open(path)?);
        let mut hasher = Sha256::new();
        while !reader.fill_buf()?.is_empty() {
            hasher.update(reader.buffer());
            reader.consume(reader.buffer().len());
        }
        Ok(hex::encode(&hasher.finalize()[..8]))
    };
    tokio::task::block_in_place(digest).map_err(|error| {
        ServiceError::UnreadableFile(format!(
            "{} cannot be opened: {error}. Check that the path names a file.",
            path.display()
        ))
    })
}
