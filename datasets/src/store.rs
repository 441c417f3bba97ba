//! The folder of Parquet files, one for each dataset version, and of what is known about those that definitions made.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use chalkline_spec::Dataset;
use polars::prelude::{Column, DataFrame, ParquetWriter};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::checksum::{self, Verdicts};
use crate::remote::{Line, Login, Remote, Seek};
use crate::row_groups::RowGroups;
use crate::{DatabaseError, QueryError, values};

/// Raise this when a definition comes to give other rows, so that those stored before are not reused.
const SHAPING_EDITION: u32 = 1;
/// Starts the name of a file that is still being written.
pub const UNFINISHED: &str = ".unfinished-";
const MADE: &str = "made-";
const MADE_KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Names what is made by a digest of all that went into it.
pub fn made_name(ingredients: &impl Serialize) -> io::Result<String> {
    let text = serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), SHAPING_EDITION, ingredients))?;
    Ok(format!("{MADE}{}", hex::encode(&Sha256::digest(text)[..16])))
}

/// The file in the engine's folder that holds a dataset's rows, or says where they are.
pub fn stored_name(dataset: &Dataset) -> String {
    format!("{}.{}", dataset.version, if dataset.live { "sql.json" } else { "parquet" })
}

/// Encrypts the logins of databases.
pub trait Seal: Send + Sync {
    fn seal(&self, secret: &[u8]) -> io::Result<Vec<u8>>;

    /// It also takes what was never sealed. An error gives the remedy.
    fn unseal(&self, stored: &[u8]) -> io::Result<Vec<u8>>;
}

#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
    pub seal: Option<Arc<dyn Seal>>,
    pub line: Line,
    verdicts: Verdicts,
    making: Arc<Mutex<()>>,
}

/// What is kept of a version whose rows stay in a database.
#[derive(Serialize, Deserialize)]
struct Pointer {
    login: String,
    sql: String,
    #[serde(default)]
    seek: Option<Seek>,
}

impl Store {
    /// Clears out what definitions made long ago, most of it only tried. Whatever is still wanted is made again.
    pub fn new(folder: PathBuf) -> Self {
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(MADE) && age().is_some_and(|age| age > MADE_KEPT_FOR) {
                // One that cannot be removed only takes up space.
                let _ = fs::remove_file(entry.path());
            }
        }
        Self { folder, seal: None, line: Line::default(), verdicts: Verdicts::default(), making: Arc::default() }
    }

    /// Removes what definitions made, apart from these files. It is made again when it is wanted.
    pub fn forget_made(&self, in_use: &[String]) -> io::Result<()> {
        self.verdicts.clear();
        let is_used = |name: &String| {
            in_use.iter().any(|rows| rows == name || checksum::checksum_name(rows).as_ref() == Some(name))
        };
        let mut made = self.names()?.filter(|name| name.starts_with(MADE) && !is_used(name));
        made.try_for_each(|name| fs::remove_file(self.folder.join(name)))
    }

    /// For a version that a definition made. Any other is left.
    pub fn forget_made_rows(&self, dataset: &Dataset) {
        if dataset.version.starts_with(MADE) {
            let rows = self.folder.join(stored_name(dataset));
            // One that cannot be removed only takes up space.
            let _ = fs::remove_file(checksum::beside(&rows)).and(fs::remove_file(rows));
        }
    }

    pub fn login_files(&self) -> io::Result<Vec<PathBuf>> {
        Ok(self.names()?.filter(|name| name.starts_with(Login::NAME_PREFIX)).map(|it| self.folder.join(it)).collect())
    }

    pub fn forget_unused_logins(&self) -> io::Result<()> {
        let pointers = self.names()?.filter(|name| name.ends_with(".sql.json"));
        let pointers = pointers.filter_map(|name| self.recall::<Pointer>(name.strip_suffix(".json")?));
        let used: Vec<String> = pointers.map(|pointer| pointer.login + ".json").collect();
        let mut unused = self.names()?.filter(|name| name.starts_with(Login::NAME_PREFIX) && !used.contains(name));
        unused.try_for_each(|name| fs::remove_file(self.folder.join(name)))
    }

    fn names(&self) -> io::Result<impl Iterator<Item = String>> {
        Ok(fs::read_dir(&self.folder)?.flatten().filter_map(|entry| entry.file_name().into_string().ok()))
    }

    /// Writes every version or none, and never replaces one.
    pub fn write(&self, versions: Vec<(String, DataFrame)>) -> io::Result<()> {
        let mut written = Vec::new();
        let outcome = versions.into_iter().try_for_each(|(version, mut frame)| {
            let mut file = self.scratch()?;
            ParquetWriter::new(file.as_file_mut()).finish(&mut frame).map_err(io::Error::other)?;
            self.commit(file, &version).inspect(|()| written.push(self.path(&version)))
        });
        if outcome.is_err() {
            for path in written {
                // The first failure is the one to report.
                let _ = fs::remove_file(checksum::beside(&path)).and(fs::remove_file(path));
            }
        }
        outcome
    }

    /// A file that is removed unless it is committed.
    pub fn scratch(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.folder)
    }

    pub fn commit(&self, rows: NamedTempFile, version: &str) -> io::Result<()> {
        rows.as_file().sync_all()?;
        let (path, checksum) = (self.path(version), self.checksum_of(rows.path())?);
        // The rows come first, so that a checksum is never replaced by that of rows which lost a race.
        rows.persist_noclobber(&path)?;
        checksum.persist(checksum::beside(&path))?;
        self.verdicts.trust(&path)?;
        // A rename lasts only once its folder is synced, which Windows neither needs nor allows.
        if cfg!(unix) { File::open(&self.folder)?.sync_all() } else { Ok(()) }
    }

    fn checksum_of(&self, rows: &Path) -> io::Result<NamedTempFile> {
        let file = self.scratch()?;
        fs::write(&file, checksum::of(rows)?)?;
        file.as_file().sync_all().map(|()| file)
    }

    /// Takes the checksum of a file of rows that has none.
    pub fn add_checksum(&self, name: &str) -> io::Result<()> {
        let rows = self.folder.join(name);
        if !checksum::beside(&rows).exists() {
            self.checksum_of(&rows)?.persist_noclobber(checksum::beside(&rows))?;
        }
        Ok(())
    }

    /// For a version named by its ingredients: if it is there whole, it holds the same rows.
    pub fn write_once(&self, version: &str, frame: DataFrame) -> io::Result<()> {
        let _alone = self.making.lock().unwrap_or_else(PoisonError::into_inner);
        if self.holds(version) {
            return Ok(());
        }
        if version.starts_with(MADE) {
            // Any that is there is damaged, or cannot be checked.
            let _ = fs::remove_file(self.path(version));
        }
        self.write(vec![(version.to_owned(), frame)])
    }

    pub fn holds(&self, version: &str) -> bool {
        let is_whole = |matches: Option<bool>| matches.unwrap_or(!version.starts_with(MADE));
        self.verdicts.on(&self.path(version)).is_ok_and(is_whole)
            || self.folder.join(format!("{version}.sql.json")).is_file()
    }

    /// Keeps a description that took a pass over the rows to work out.
    pub fn remember(&self, name: &str, description: &impl Serialize) -> io::Result<()> {
        self.put(name, &serde_json::to_vec(description)?)
    }

    fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let file = self.scratch()?;
        fs::write(&file, bytes)?;
        file.as_file().sync_all()?;
        file.persist(self.folder.join(format!("{name}.json")))?;
        Ok(())
    }

    /// One that is missing or damaged can be worked out again.
    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.join(format!("{name}.json"))).ok()?).ok()
    }

    /// Like every file here, it can be read only by its owner.
    pub fn keep_login(&self, login: &Login) -> io::Result<()> {
        let plain = serde_json::to_vec(login)?;
        self.put(&login.name(), &self.seal.as_ref().map_or_else(|| Ok(plain.clone()), |it| it.seal(&plain))?)
    }

    pub fn keep_remote(&self, version: &str, remote: &Remote) -> io::Result<()> {
        let Remote { login, sql, seek, .. } = remote.clone();
        self.remember(&format!("{version}.sql"), &Pointer { login: login.name(), sql, seek })
    }

    /// Nothing, if its rows are stored here.
    pub fn remote(&self, dataset: &Dataset) -> Result<Option<Remote>, QueryError> {
        if !dataset.live {
            return Ok(None);
        }
        let gone =
            || DatabaseError::Tables(format!("The connection for “{}” is lost. Connect to it again.", dataset.name));
        let Pointer { login, sql, seek } = self.recall(&format!("{}.sql", dataset.version)).ok_or_else(gone)?;
        let mut login = fs::read(self.folder.join(login + ".json")).map_err(|_| gone())?;
        if let Some(seal) = &self.seal {
            login = seal.unseal(&login).map_err(|error| DatabaseError::Tables(error.to_string()))?;
        }
        Ok(Some(Remote::new(&self.line, serde_json::from_slice(&login).map_err(|_| gone())?, sql).seeking(seek)))
    }

    pub fn rows(&self, dataset: &Dataset) -> Result<RowGroups, QueryError> {
        if dataset.live {
            return Err(QueryError::StaysInDatabase(dataset.name.clone()));
        }
        let path = self.path(&dataset.version);
        if self.verdicts.on(&path).map_err(|error| lost(dataset, error))? == Some(false) {
            return Err(lost(dataset, "they are damaged, and no longer match their checksum"));
        }
        let rows = RowGroups::open(&path).map_err(|error| lost(dataset, error))?;
        let is_whole = rows.rows as u64 == dataset.rows && rows.width >= dataset.columns.len();
        is_whole.then_some(rows).ok_or_else(|| lost(dataset, "they are not the rows that were imported"))
    }

    /// Reads the column at `position` from disk.
    pub fn column(&self, dataset: &Dataset, position: usize) -> Result<Column, QueryError> {
        self.rows(dataset)?.column(position, &(0..dataset.rows as usize)).map_err(|error| lost(dataset, error))
    }

    /// A column's first rows. From a database they are fetched, for the evaluator.
    pub fn head(&self, dataset: &Dataset, position: usize, height: usize) -> Result<Column, QueryError> {
        if let Some(remote) = self.remote(dataset)? {
            let cells = remote.head(dataset, position, height)?;
            return Ok(values::series(dataset.columns[position].data_type, &cells)?.into());
        }
        self.rows(dataset)?.column(position, &(0..height)).map_err(|error| lost(dataset, error))
    }

    fn path(&self, version: &str) -> PathBuf {
        self.folder.join(format!("{version}.parquet"))
    }
}

pub fn lost(dataset: &Dataset, cause: impl ToString) -> QueryError {
    QueryError::RowsLost { dataset: dataset.name.clone(), cause: cause.to_string() }
}
