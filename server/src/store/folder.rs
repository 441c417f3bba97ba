use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use chalkline_datasets::{UNFINISHED, checksum_name, stored_name};
use chalkline_spec::Dataset;
use tempfile::{NamedTempFile, TempDir};

use crate::ServiceError;
use crate::stock::Source;

pub(crate) const DATABASE: &str = "chalkline.sqlite";
pub(crate) const PARTS: [&str; 3] = ["datasets", "originals", "plans"];
const FINGERPRINT_BYTES: usize = 12;

/// Where the database, the Parquet files, the plans and the copies of the original files live.
pub(crate) enum Folder {
    /// `_lock` keeps other processes out until this one ends, however it ends.
    Kept { path: PathBuf, _lock: File },
    /// Removed when dropped, with the database in memory.
    Scratch(TempDir),
}

/// Makes a data folder, for its owner's eyes alone, unless it is there. One from a newer Chalkline is refused untouched.
pub(crate) fn prepare(path: &Path) -> Result<(), ServiceError> {
    super::check_header(&path.join(DATABASE))?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    PARTS
        .iter()
        .try_for_each(|part| builder.recursive(true).create(path.join(part)))
        .map_err(|error| unusable(path, &error))
}

/// Refuses a folder that has data and no database. A new one there would know nothing of that data.
pub(crate) fn require_database(path: &Path) -> Result<(), ServiceError> {
    let is_there = fs::metadata(path.join(DATABASE)).is_ok_and(|database| database.len() > 0);
    if is_there || data_files(path)?.is_empty() { Ok(()) } else { Err(ServiceError::NoDatabase(path.to_owned())) }
}

/// The rows and the originals, by their paths within the folder. Only names that Chalkline gives are among them.
pub(crate) fn data_files(path: &Path) -> io::Result<Vec<String>> {
    files_named(path, |name| name.bytes().take_while(u8::is_ascii_hexdigit).count() >= FINGERPRINT_BYTES * 2)
}

fn files_named(path: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    for part in ["datasets", "originals"].into_iter().filter(|part| path.join(part).exists()) {
        for entry in fs::read_dir(path.join(part))? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            found.extend(is_wanted(&name).then(|| format!("{part}/{name}")));
        }
    }
    Ok(found)
}

fn unusable(path: &Path, error: &io::Error) -> ServiceError {
    ServiceError::DataFolder(format!(
        "The data folder {} cannot be used: {error}. Check its permissions and free space, or choose another with --data-dir.",
        path.display()
    ))
}

/// By their paths within the data folder.
pub(crate) fn files_of(source: &Source) -> Vec<String> {
    let originals = source.parts.iter().filter(|_| !source.dataset.live);
    let originals = originals.map(|part| format!("originals/{}", part.fingerprint));
    originals.chain(rows_of(&source.dataset)).collect()
}

fn rows_of(dataset: &Dataset) -> Vec<String> {
    let rows = stored_name(dataset);
    checksum_name(&rows).into_iter().chain([rows]).map(|name| format!("datasets/{name}")).collect()
}

impl Folder {
    pub fn open(path: Option<&Path>) -> Result<Self, ServiceError> {
        let Some(path) = path else {
            let folder = tempfile::Builder::new().prefix("chalkline-").tempdir()?;
            return prepare(folder.path()).map(|()| Self::Scratch(folder));
        };
        prepare(path)?;
        let lock = File::create(path.join("chalkline.lock")).map_err(|error| unusable(path, &error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self::Kept { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(ServiceError::FolderInUse(path.to_owned())),
            Err(TryLockError::Error(error)) => Err(unusable(path, &error)),
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Kept { path, .. } => path,
            Self::Scratch(folder) => folder.path(),
        }
    }

    pub fn database(&self) -> Option<PathBuf> {
        matches!(self, Self::Kept { .. }).then(|| self.path().join(DATABASE))
    }

    /// Replaces a plan's Markdown file in one step. A scratch folder has no reader for one.
    pub fn write_plan(&self, name: &str, text: &str) -> io::Result<()> {
        let Self::Kept { path, .. } = self else { return Ok(()) };
        let mut file = self.upload_file()?;
        file.write_all(text.as_bytes())?;
        Ok(file.persist(path.join("plans").join(name)).map(drop)?)
    }

    /// Where the copy of an original file is, for reading it again in another way.
    pub fn original(&self, fingerprint: &str) -> PathBuf {
        self.originals().join(fingerprint)
    }

    /// Whether the copy is there, and still has the contents that it is named for.
    pub fn has_original(&self, print: &str) -> bool {
        fingerprint(&self.original(print)).is_ok_and(|found| found == print)
    }

    pub fn upload_file(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(self.originals())
    }

    /// Keeps a copy of a file, since the person's own may change or go.
    pub fn keep(&self, path: &Path, fingerprint: &str) -> io::Result<()> {
        self.keep_copy(tokio::task::block_in_place(|| self.copy(path, fingerprint))?, fingerprint)
    }

    /// The slow half of [`Self::keep`]. The copy is removed if dropped. A scratch folder has no use for one.
    pub fn copy(&self, path: &Path, fingerprint: &str) -> io::Result<Option<NamedTempFile>> {
        if matches!(self, Self::Scratch(_)) || self.has_original(fingerprint) {
            return Ok(None);
        }
        // An upload is already a copy, and needs only a name that outlasts it.
        let link = |name: &Path| fs::hard_link(path, name).and_then(|()| File::options().write(true).open(name));
        let is_upload = path.parent() == Some(&self.originals());
        let linked =
            is_upload.then(|| tempfile::Builder::new().prefix(UNFINISHED).make_in(self.originals(), link).ok());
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
        if let Err(error) = self.remove(&rows_of(dataset)) {
            tracing::warn!(%error, "could not remove unused rows");
        }
    }

    /// Each is a path within the folder, and may have gone already.
    pub fn remove<'a>(&self, files: impl IntoIterator<Item = &'a String>) -> io::Result<()> {
        files.into_iter().try_for_each(|file| match fs::remove_file(self.path().join(file)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        })
    }

    /// Files that were still being written when a process ended.
    pub fn unfinished(&self) -> io::Result<Vec<String>> {
        files_named(self.path(), |name| name.starts_with(UNFINISHED))
    }

    /// The folder, if it goes when the process ends.
    pub fn scratch(&self) -> Option<&Path> {
        matches!(self, Self::Scratch(_)).then(|| self.path())
    }

    fn originals(&self) -> PathBuf {
        self.path().join("originals")
    }

    pub fn datasets(&self) -> PathBuf {
        self.path().join("datasets")
    }
}

/// For contents that have all been through the hasher.
pub(crate) fn fingerprint_from(contents: &blake3::Hasher) -> String {
    hex::encode(&contents.finalize().as_bytes()[..FINGERPRINT_BYTES])
}

/// Names a file by its contents.
pub(crate) fn fingerprint(path: &Path) -> Result<String, ServiceError> {
    let digest =
        || -> io::Result<String> { Ok(fingerprint_from(blake3::Hasher::new().update_reader(File::open(path)?)?)) };
    tokio::task::block_in_place(digest).map_err(|error| {
        ServiceError::UnreadableFile(format!(
            "{} cannot be opened: {error}. Check that the path names a file.",
            path.display()
        ))
    })
}
