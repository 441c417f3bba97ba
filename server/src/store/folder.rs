use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::ServiceError;

/// Where the database and the Parquet files live.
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
        fs::create_dir_all(path.join("datasets")).map_err(unusable)?;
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

    pub fn datasets(&self) -> PathBuf {
        match self {
            Self::Kept { path, .. } => path.join("datasets"),
            Self::Scratch(folder) => folder.path().to_owned(),
        }
    }
}
