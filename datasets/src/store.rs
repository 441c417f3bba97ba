//! The folder of Parquet files, and of what is known about the versions that definitions made.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use chalkline_spec::Dataset;
use polars::prelude::{Column, DataFrame, ParquetWriter};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::checksum::{self, Verdicts};
use crate::memory::{self, Memory};
use crate::remote::{Line, Login, Remote, Seek};
use crate::row_groups::RowGroups;
use crate::stored::{Home, StoredRows};
use crate::{DatabaseError, QueryError, values};

/// Raise this when a definition comes to give other rows, so that those stored before are not reused.
const SHAPING_EDITION: u32 = 1;
/// Starts the name of a file that is still being written.
pub const UNFINISHED: &str = ".unfinished-";
const MADE: &str = "made-";
/// Ends the name of a version's list of where its columns are.
const HOMES: &str = ".columns";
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
    /// Of the work in hand.
    pub memory: Memory,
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
    pub fn new(folder: PathBuf, memory: Memory) -> Self {
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(MADE) && age().is_some_and(|age| age > MADE_KEPT_FOR) {
                // One that cannot be removed only takes up space.
                let _ = fs::remove_file(entry.path());
            }
        }
        Self {
            folder,
            memory,
            seal: None,
            line: Line::default(),
            verdicts: Verdicts::default(),
            making: Arc::default(),
        }
    }

    /// Removes what definitions made, apart from the rows of these datasets. It is made again when it is wanted.
    pub fn forget_made<'a>(&self, in_use: impl IntoIterator<Item = &'a Dataset>) -> io::Result<()> {
        self.verdicts.clear();
        let in_use = self.files_of(in_use);
        let mut made = self.names()?.filter(|name| name.starts_with(MADE) && !in_use.contains(name));
        made.try_for_each(|name| fs::remove_file(self.folder.join(name)))
    }

    /// Removes the rows that definitions made for the first datasets, unless the others share them.
    pub fn forget_made_rows<'a>(&self, outdated: impl IntoIterator<Item = &'a Dataset>, present: &[Dataset]) {
        for name in self.files_of(outdated).difference(&self.files_of(present)).filter(|name| name.starts_with(MADE)) {
            // One that cannot be removed only takes up space.
            let _ = fs::remove_file(self.folder.join(name));
        }
    }

    /// Those that could hold their rows, or say where they are.
    fn files_of<'a>(&self, datasets: impl IntoIterator<Item = &'a Dataset>) -> HashSet<String> {
        let mut files = HashSet::new();
        for dataset in datasets {
            files.extend([stored_name(dataset), format!("{}{HOMES}.json", dataset.version)]);
            files.extend(self.homes(dataset).into_iter().map(|home| format!("{}.parquet", home.version)));
        }
        let checksums: Vec<String> = files.iter().filter_map(|name| checksum::checksum_name(name)).collect();
        files.extend(checksums);
        files
    }

    pub fn homes(&self, dataset: &Dataset) -> Vec<Home> {
        let own = |position| Home { version: dataset.version.clone(), position };
        self.listed_homes(&dataset.version).unwrap_or_else(|| (0..dataset.columns.len()).map(own).collect())
    }

    fn listed_homes(&self, version: &str) -> Option<Vec<Home>> {
        version.starts_with(MADE).then(|| self.recall(&format!("{version}{HOMES}"))).flatten()
    }

    /// Makes a version of columns that are stored already, unless that is their own file's.
    pub fn write_homes(&self, version: &str, homes: &[Home]) -> io::Result<()> {
        let is_their_own = homes.iter().any(|home| home.version == version);
        if is_their_own { Ok(()) } else { self.remember(&format!("{version}{HOMES}"), &homes) }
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

    /// For what is only ever read by whoever wrote it.
    pub fn nameless_scratch(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.folder)
    }

    fn commit(&self, rows: NamedTempFile, version: &str) -> io::Result<()> {
        let checksum = self.synced(&rows, &checksum::of(rows.path())?)?;
        self.commit_with(rows, checksum, version)
    }

    /// The slow half of a commit. It gives the checksum's own file.
    pub fn synced(&self, rows: &NamedTempFile, checksum: &str) -> io::Result<NamedTempFile> {
        rows.as_file().sync_all()?;
        self.synced_scratch(checksum.as_bytes())
    }

    pub fn commit_with(&self, rows: NamedTempFile, checksum: NamedTempFile, version: &str) -> io::Result<()> {
        let path = self.path(version);
        // The rows come first, so that a checksum is never replaced by that of rows which lost a race.
        rows.persist_noclobber(&path)?;
        checksum.persist(checksum::beside(&path))?;
        self.verdicts.trust(&path)?;
        // A rename lasts only once its folder is synced, which Windows neither needs nor allows.
        if cfg!(unix) { File::open(&self.folder)?.sync_all() } else { Ok(()) }
    }

    fn synced_scratch(&self, bytes: &[u8]) -> io::Result<NamedTempFile> {
        let file = self.scratch()?;
        fs::write(&file, bytes)?;
        file.as_file().sync_all().map(|()| file)
    }

    /// Takes the checksum of a file of rows that has none.
    pub fn add_checksum(&self, name: &str) -> io::Result<()> {
        let rows = self.folder.join(name);
        if !checksum::beside(&rows).exists() {
            self.synced_scratch(checksum::of(&rows)?.as_bytes())?.persist_noclobber(checksum::beside(&rows))?;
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
        if let Some(homes) = self.listed_homes(version) {
            let files: HashSet<String> = homes.into_iter().map(|home| home.version).collect();
            return files.iter().all(|file| self.holds(file));
        }
        self.verdicts.on(&self.path(version)).is_ok_and(is_whole)
            || self.folder.join(format!("{version}.sql.json")).is_file()
    }

    /// Keeps a description that took a pass over the rows to work out.
    pub fn remember(&self, name: &str, description: &impl Serialize) -> io::Result<()> {
        self.put(name, &serde_json::to_vec(description)?)
    }

    fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.synced_scratch(bytes)?.persist(self.folder.join(format!("{name}.json")))?;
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

    pub fn rows(&self, dataset: &Dataset) -> Result<StoredRows, QueryError> {
        self.rows_at(&self.homes(dataset), dataset)
    }

    fn rows_at(&self, homes: &[Home], dataset: &Dataset) -> Result<StoredRows, QueryError> {
        if dataset.live {
            return Err(QueryError::StaysInDatabase(dataset.name.clone()));
        }
        let (mut files, mut columns) = (HashMap::new(), Vec::new());
        for Home { version, position } in homes {
            if !files.contains_key(version) {
                let path = self.path(version);
                if self.verdicts.on(&path).map_err(|error| lost(dataset, error))? == Some(false) {
                    return Err(lost(dataset, "they are damaged, and no longer match their checksum"));
                }
                files.insert(version, Arc::new(RowGroups::open(&path).map_err(|error| lost(dataset, error))?));
            }
            columns.push((files[version].clone(), *position));
        }
        let rows = StoredRows::of(columns, dataset.rows as usize);
        rows.ok_or_else(|| lost(dataset, "they are not the rows that were imported"))
    }

    /// Reads the column at `position` from disk.
    pub fn column(&self, dataset: &Dataset, position: usize) -> Result<Column, QueryError> {
        if dataset.live {
            return Err(QueryError::StaysInDatabase(dataset.name.clone()));
        }
        self.head(dataset, position, dataset.rows as usize)
    }

    /// For a version of the dataset that is still being made.
    pub fn column_at(&self, home: &Home, dataset: &Dataset) -> Result<Column, QueryError> {
        let rows = self.rows_at(std::slice::from_ref(home), dataset)?;
        rows.column(0, &(0..rows.rows)).map_err(|error| lost(dataset, error))
    }

    /// A column's first rows. From a database they are fetched, for the evaluator.
    pub fn head(&self, dataset: &Dataset, position: usize, height: usize) -> Result<Column, QueryError> {
        if let Some(remote) = self.remote(dataset)? {
            let cells = remote.head(dataset, position, height)?;
            return Ok(values::series(dataset.columns[position].data_type, &cells)?.into());
        }
        // Its row groups, and their copy end to end.
        let bytes = height as u64 * memory::cell_bytes(&dataset.columns[position]) * 2;
        let _room = self.memory.claim(bytes, "Loading a column")?;
        self.rows(dataset)?.column(position, &(0..height)).map_err(|error| lost(dataset, error))
    }

    fn path(&self, version: &str) -> PathBuf {
        self.folder.join(format!("{version}.parquet"))
    }
}

pub fn lost(dataset: &Dataset, cause: impl ToString) -> QueryError {
    QueryError::RowsLost { dataset: dataset.name.clone(), cause: cause.to_string() }
}
