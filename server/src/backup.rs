//! A data folder as one zip file, without its secrets. Neither direction needs the folder's lock.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind};
use std::path::Path;

use anyhow::{Context, ensure};
use chalkline_datasets::UNFINISHED;
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::store::{self, DATABASE, PARTS, Store};

/// The folder, within the data folder, in which an unpacked backup waits to be taken in.
pub(crate) const WAITING: &str = "restoring";

/// The database is copied as of one moment, and the files that it names never change. Gives those that were missing.
pub(crate) fn write(folder: &Path, to: &Path) -> anyhow::Result<Vec<String>> {
    let beside = to.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    let scratch = unfinished_folder(beside)?;
    let copy = scratch.path().join(DATABASE);
    Connection::open_with_flags(folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_WRITE)?
        .execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
    let mut files = {
        let store = Store::open(Some(&copy))?;
        // A restore must not bring back a session that has since been ended.
        store.with(|connection| Ok(connection.execute("DELETE FROM passes WHERE label IS NULL", [])?))?;
        store.files()?
    };
    for plan in fs::read_dir(folder.join("plans"))? {
        files.insert(format!("plans/{}", plan?.file_name().to_string_lossy()));
    }

    let output = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(beside)?;
    let (mut archive, mut missing) = (ZipWriter::new(BufWriter::new(output.as_file())), Vec::new());
    // Most of the bytes are Parquet, which is packed already.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
    let files = files.into_iter().map(|name| (folder.join(&name), name));
    for (path, name) in [(copy, DATABASE.to_owned())].into_iter().chain(files) {
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => missing.push(name),
            file => {
                archive.start_file(name, options)?;
                io::copy(&mut file?, &mut archive)?;
            }
        }
    }
    archive.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    output.persist_noclobber(to)?;
    Ok(missing)
}

/// Whether a restore would replace anything.
pub(crate) fn holds_work(folder: &Path) -> anyhow::Result<bool> {
    let Ok(connection) = Connection::open_with_flags(folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_WRITE) else {
        return Ok(false);
    };
    Ok(connection.prepare("SELECT 1 FROM events UNION ALL SELECT 1 FROM recipes")?.exists([])?)
}

/// Unpacks and checks a backup, and leaves it [`WAITING`]. One that is damaged or newer leaves nothing.
pub(crate) fn unpack(backup: &Path, folder: &Path) -> anyhow::Result<()> {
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
    Store::open(Some(&scratch.path().join(DATABASE)))?.files()?;
    let waiting = folder.join(WAITING);
    if waiting.exists() {
        fs::remove_dir_all(&waiting)?;
    }
    Ok(fs::rename(scratch.path(), waiting)?)
}

fn unfinished_folder(within: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(UNFINISHED).tempdir_in(within)
}
