use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use chalkline_spec::Dataset;
use tempfile::{NamedTempFile, TempDir};

use crate::ServiceError;

/// Where the database, the Parquet files, the plans and the copies of the original files live.
pub(crate) enum Folder {
    /// `_lock` keeps other processes out until this one ends, however it ends.
    Kept { path: PathBuf, _lock: File },
    /// Removed when dropped, with the database in memory.
    Scratch(TempDir),
}

impl Folder {
    pub fn open(path: Option<&Path>) -> Result<Self, ServiceError> {
        let Some(path) = path else {
            return Ok(Self::Scratch(tempfile::Builder::new().prefix("chalkline-").tempdir()?));
        };
        let refusal = |why: String| {
            ServiceError::DataFolder(format!(
                "The data folder {} {why}, or choose another with --data-dir.",
                path.display()
            ))
        };
        let unusable = |error: std::io::Error| refusal(format!("cannot be used: {error}. Check its permissions"));
        for part in ["datasets", "originals", "plans"] {
            fs::create_dir_all(path.join(part)).map_err(unusable)?;
        }
        let lock = File::create(path.join("chalkline.lock")).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self::Kept { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(refusal("is in use by another Chalkline. Stop that one".to_owned())),
            Err(TryLockError::Error(error)) => Err(unusable(error)),
        }
    }

    pub fn database(&self) -> Option<PathBuf> {
        match self {
            Self::Kept { path, .. } => Some(path.join("chalkline.sqlite")),
            Self::Scratch(_) => None,
        }
    }

    /// Replaces a plan's Markdown file in one step. A scratch folder has no reader for one.
    pub fn write_plan(&self, name: &str, text: &str) -> io::Result<()> {
        let Self::Kept { path, .. } = self else { return Ok(()) };
        let mut file = tempfile::Builder::new().prefix(".plan-").tempfile_in(path.join("plans"))?;
        file.write_all(text.as_bytes())?;
        Ok(file.persist(path.join("plans").join(name)).map(drop)?)
    }

    /// The model's key, if it was given for this very endpoint.
    pub fn key(&self, endpoint: &str) -> Option<String> {
        Some(std::fs::read_to_string(self.key_file()).ok()?.strip_prefix(endpoint)?.strip_prefix('\n')?.to_owned())
    }

    /// In a file of its own that only its owner can read, so that no copy of the database holds it.
    pub fn keep_key(&self, endpoint: &str, key: &str) -> io::Result<()> {
        let file = self.upload_file()?;
        std::fs::write(file.path(), format!("{endpoint}\n{key}"))?;
        Ok(file.persist(self.key_file()).map(drop)?)
    }

    fn key_file(&self) -> PathBuf {
        self.datasets().with_file_name("model.key")
    }

    /// Where the copy of an original file is, for reading it again in another way.
    pub fn original(&self, fingerprint: &str) -> PathBuf {
        self.originals().join(fingerprint)
    }

    pub fn upload_file(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new().prefix(".upload-").tempfile_in(self.originals())
    }

    /// Keeps a copy of a file, since the person's own may change or go.
    pub fn keep(&self, path: &Path, fingerprint: &str) -> io::Result<()> {
        self.keep_copy(tokio::task::block_in_place(|| self.copy(path, fingerprint))?, fingerprint)
    }

    /// The slow half of [`Self::keep`]. The copy is removed if dropped. A scratch folder has no use for one.
    pub fn copy(&self, path: &Path, fingerprint: &str) -> io::Result<Option<NamedTempFile>> {
        if matches!(self, Self::Scratch(_)) || self.original(fingerprint).exists() {
            return Ok(None);
        }
        // An upload is already a copy, and needs only a name that outlasts it.
        let link = |name: &Path| fs::hard_link(path, name).and_then(|()| File::options().write(true).open(name));
        let is_upload = path.parent() == Some(&self.originals());
        let linked =
            is_upload.then(|| tempfile::Builder::new().prefix(".upload-").make_in(self.originals(), link).ok());
        let copy = match linked.flatten() {
            Some(linked) => linked,
            None => {
                let mut copy = self.upload_file()?;
                io::copy(&mut File::open(path)?, copy.as_file_mut()).map(|_| copy)?
            }
        };
        copy.as_file().sync_all().map(|()| Some(copy))
    }

    pub fn keep_copy(&self, copy: Option<NamedTempFile>, fingerprint: &str) -> io::Result<()> {
        copy.map_or(Ok(()), |copy| Ok(copy.persist(self.original(fingerprint)).map(drop)?))
    }

    /// Removes the rows of a dataset that was only a step towards another.
    pub fn discard(&self, dataset: &Dataset) {
        if let Err(error) = fs::remove_file(self.datasets().join(format!("{}.parquet", dataset.version))) {
            tracing::warn!(%error, "could not remove unused rows");
        }
    }

    fn originals(&self) -> PathBuf {
        match self {
            Self::Kept { path, .. } => path.join("originals"),
            Self::Scratch(folder) => folder.path().to_owned(),
        }
    }

    pub fn datasets(&self) -> PathBuf {
        match self {
            Self::Kept { path, .. } => path.join("datasets"),
            Self::Scratch(folder) => folder.path().to_owned(),
        }
    }
}

/// Names a file by its contents.
pub(crate) fn fingerprint(path: &Path) -> Result<String, ServiceError> {
    let digest = || -> io::Result<String> {
        Ok(hex::encode(&blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().as_bytes()[..12]))
    };
    tokio::task::block_in_place(digest).map_err(|error| {
        ServiceError::UnreadableFile(format!(
            "{} cannot be opened: {error}. Check that the path names a file.",
            path.display()
        ))
    })
}
