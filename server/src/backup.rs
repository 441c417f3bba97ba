//! A data folder as one zip file, without its secrets. Neither direction needs the folder's lock.

mod reviving;

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind};
use std::path::Path;

use anyhow::{Context, ensure};
use chalkline_datasets::{UNFINISHED, checksum_name};
use chalkline_spec::wording::counted;
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub(crate) use self::reviving::Revival;
use crate::ServiceError;
use crate::interruption::remove_when_interrupted;
use crate::store::{self, DATABASE, PARTS, Store};

/// The folder, within the data folder, in which an unpacked backup waits to be taken in.
pub(crate) const WAITING: &str = "restoring";
/// Starts the archive's comment, which names the folder that can say what has been revoked since.
const ORIGIN: &str = "A backup of ";

/// The files that a backup should have and has not, by their paths within the folder.
#[derive(Default)]
pub(crate) struct Lacking {
    pub missing: Vec<String>,
    pub damaged: Vec<String>,
}

/// The database is copied as of one moment, and the files that it names never change.
pub(crate) fn write(folder: &Path, to: &Path) -> anyhow::Result<Lacking> {
    let beside = to.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    let scratch = unfinished_folder(beside)?;
    let copy = scratch.path().join(DATABASE);
    Connection::open_with_flags(folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_WRITE)?
        .execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
    let mut files = {
        let store = Store::open(Some(&copy))?;
        // A restore must not bring back a session that has since been ended.
        store.with(|connection| {
            Ok(connection.execute_batch("DELETE FROM passes WHERE label IS NULL; DELETE FROM claims")?)
        })?;
        store.files()?
    };
    for plan in fs::read_dir(folder.join("plans"))? {
        files.insert(format!("plans/{}", plan?.file_name().to_string_lossy()));
    }

    let output = tempfile::NamedTempFile::new_in(&scratch)?;
    let (mut archive, mut lacking) = (ZipWriter::new(BufWriter::new(output.as_file())), Lacking::default());
    let checksums: Vec<String> = files.iter().filter_map(|name| checksum_name(name)).collect();
    // Most of the bytes are Parquet, which is packed already.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
    let files = files.into_iter().map(|name| (folder.join(&name), name));
    for (path, name) in [(copy, DATABASE.to_owned())].into_iter().chain(files) {
        match File::open(&path) {
            // Format 1 has no checksums.
            Err(error) if error.kind() == ErrorKind::NotFound => {
                lacking.missing.extend(Some(name).filter(|it| !checksums.contains(it)))
            }
            Ok(_) if !is_intact(&path, &name)? => lacking.damaged.push(name),
            file => {
                archive.start_file(name, options)?;
                io::copy(&mut file?, &mut archive)?;
            }
        }
    }
    archive.set_comment(format!("{ORIGIN}{}", fs::canonicalize(folder)?.display()))?;
    archive.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    output.persist_noclobber(to)?;
    Ok(lacking)
}

fn is_intact(path: &Path, name: &str) -> anyhow::Result<bool> {
    Ok(match name.strip_prefix("originals/") {
        Some(print) => store::fingerprint(path)? == print,
        None if checksum_name(name).is_some() => chalkline_datasets::is_intact(path)?,
        None => true,
    })
}

/// What a restore would replace, such as "2 dashboards" and "3 accounts".
pub(crate) fn contents(folder: &Path) -> anyhow::Result<Vec<String>> {
    const KINDS: [(&str, &str); 4] = [
        ("SELECT count(DISTINCT dashboard) FROM events", "dashboard"),
        ("SELECT count(*) FROM recipes", "recipe"),
        ("SELECT count(*) FROM accounts", "account"),
        ("SELECT count(*) FROM passes WHERE label IS NOT NULL", "API token"),
    ];
    let database = folder.join(DATABASE);
    if fs::metadata(&database).map_or(true, |file| file.len() == 0) {
        let files = store::data_files(folder)?.len();
        return Ok(Vec::from_iter((files > 0).then(|| format!("{} with no database", counted(files, "data file")))));
    }
    store::prepare(folder)?;
    match store::check_file(&database) {
        Err(ServiceError::Damaged(_)) => return Ok(vec!["a damaged database".to_owned()]),
        other => other?,
    }
    let connection = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // The earliest folders have no table of accounts.
    let count = |sql: &str| connection.query_row(sql, [], |row| row.get::<_, u32>(0)).ok().filter(|count| *count > 0);
    let held = KINDS.iter().filter_map(|(sql, noun)| Some(counted(count(sql)?, noun)));
    Ok(held.chain(count("SELECT count(*) FROM settings").map(|_| "its settings".to_owned())).collect())
}

/// Unpacks and checks a backup, and leaves it [`WAITING`]. One that is damaged or newer leaves nothing.
/// With `revives`, all its tokens and links come back.
pub(crate) fn unpack(backup: &Path, folder: &Path, revives: bool) -> anyhow::Result<Option<Revival>> {
    const REMEDY: &str = "Name a file that `chalkline backup` wrote";
    let mut archive = ZipArchive::new(BufReader::new(File::open(backup)?)).context(REMEDY)?;
    ensure!(archive.index_for_name(DATABASE).is_some(), "It holds no {DATABASE}. {REMEDY}.");
    store::prepare(folder)?;
    let scratch = unfinished_folder(folder)?;
    store::prepare(scratch.path())?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.enclosed_name().unwrap_or_default();
        let is_ours = name == Path::new(DATABASE) || PARTS.iter().any(|part| name.parent() == Some(Path::new(part)));
        ensure!(is_ours, "It holds “{}”, which is no part of a data folder. {REMEDY}.", name.display());
        let mut file = File::create(scratch.path().join(name))?;
        io::copy(&mut entry, &mut file).and_then(|_| file.sync_all())?;
    }
    let revival = {
        let store = Store::open(Some(&scratch.path().join(DATABASE)))?;
        store.files().and_then(|_| reviving::skip_to_the_present(&store))?;
        let origin = str::from_utf8(archive.comment()).ok().and_then(|comment| comment.strip_prefix(ORIGIN));
        (!revives).then(|| reviving::drop_revoked(&store, folder, origin.map(Path::new))).transpose()?
    };
    let waiting = folder.join(WAITING);
    if waiting.exists() {
        fs::remove_dir_all(&waiting)?;
    }
    Ok(fs::rename(scratch.path(), waiting).map(|()| revival)?)
}

fn unfinished_folder(within: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix(UNFINISHED).tempdir_in(within)?;
    remove_when_interrupted(folder.path()).map(|()| folder)
}
