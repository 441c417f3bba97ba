//! The files at a place on the server: which they are, who may read them, and whether they are finished.

mod watcher;

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use chalkline_datasets::{is_data_file, is_in_lines};
use reqwest::Url;

pub(crate) use self::watcher::Watcher;
use crate::ServiceError;
use crate::stock::digest;

/// A file is finished once it has been left alone for so long.
pub(crate) const QUIET: Duration = Duration::from_secs(2);
const MOST_HEADER_BYTES: u64 = 1 << 16;
const MOST_FILES: usize = 1000;
/// Programs write under these, and rename when they are done.
const UNFINISHED: [&str; 6] = ["tmp", "part", "partial", "crdownload", "download", "filepart"];

/// Where someone may read.
pub(crate) struct Bounds {
    /// Without any list, anywhere.
    pub folders: Option<Vec<String>>,
    /// Never this one, which holds everybody's data.
    pub data_folder: PathBuf,
}

/// Files in the order of their names, as they were at one moment.
#[derive(PartialEq)]
pub(crate) struct Listing(Vec<Listed>);

#[derive(PartialEq)]
pub(crate) struct Listed {
    /// With no link in it.
    pub path: PathBuf,
    pub name: String,
    size: u64,
    changed_at: SystemTime,
}

impl Bounds {
    fn admit(&self, path: &Path) -> Result<(), ServiceError> {
        let holds = |folder: &Path| fs::canonicalize(folder).is_ok_and(|folder| path.starts_with(folder));
        let why = match &self.folders {
            Some(folders) if folders.is_empty() => {
                "No folder is open to editors. Ask an admin to allow one, under Settings.".to_owned()
            }
            Some(folders) if !folders.iter().any(|folder| holds(Path::new(folder))) => {
                format!(
                    "That is not in a folder that is open to editors. Use {}, or ask an admin to allow another.",
                    folders.join(" or ")
                )
            }
            _ if holds(&self.data_folder) => {
                "That is in Chalkline's own data folder. Keep the files elsewhere.".to_owned()
            }
            _ => return Ok(()),
        };
        Err(ServiceError::OutOfBounds(why))
    }
}

fn is_pattern(part: &str) -> bool {
    part.contains(['*', '?', '['])
}

/// The folder in which a place's files are, and whether some are deeper.
pub(crate) fn root(place: &str) -> (PathBuf, bool) {
    let path = Path::new(place);
    let fixed = |folder: &&Path| folder.is_dir() || !is_pattern(&folder.to_string_lossy()) && *folder != path;
    let root =
        fs::canonicalize(path).ok().filter(|real| real.is_file()).and_then(|real| Some(real.parent()?.to_owned()));
    match (root, path.ancestors().find(fixed)) {
        (Some(root), _) => (root, false),
        (None, root) => {
            let root = root.unwrap_or(path);
            (fs::canonicalize(root).unwrap_or(root.to_owned()), path != root && path.parent() != Some(root))
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

impl Listing {
    /// `place` is a file, a folder or a pattern. What is out of bounds is refused before anything is told of it.
    pub fn of(place: &str, bounds: &Bounds) -> Result<Self, ServiceError> {
        let (path, unreadable) = (Path::new(place), |why: String| ServiceError::UnreadableFile(why));
        if !path.is_absolute() || path.components().any(|part| part == std::path::Component::ParentDir) {
            return Err(ServiceError::Invalid(format!(
                "“{place}” is neither a URL nor a whole path. Give one such as /data/sales.csv."
            )));
        }
        bounds.admit(&path.ancestors().find_map(|folder| fs::canonicalize(folder).ok()).unwrap_or_default())?;
        let mut paths = vec![path.to_owned()];
        if !path.is_file() {
            let pattern = if path.is_dir() {
                format!("{}/*", glob::Pattern::escape(place.trim_end_matches('/')))
            } else {
                place.to_owned()
            };
            let found = glob::glob(&pattern).map_err(|error| {
                ServiceError::Invalid(format!("“{place}” is no pattern: {}. Use * for any letters.", error.msg))
            })?;
            let is_data = |file: &PathBuf| {
                let is_aside = file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '~']));
                let is_of_a_kind = !path.is_dir() || is_data_file(&file.to_string_lossy());
                file.is_file() && !is_aside && !has_extension(file, &UNFINISHED) && is_of_a_kind
            };
            paths = found.flatten().filter(is_data).take(MOST_FILES + 1).collect();
        }
        if paths.is_empty() {
            return Err(unreadable(format!("There is no data file at {place}. Put one there, or correct the path.")));
        } else if paths.len() > MOST_FILES {
            return Err(unreadable(format!("There are over {MOST_FILES} files at {place}. Narrow it with a pattern.")));
        }
        let listed = |given: PathBuf| {
            let failed = |error: std::io::Error| {
                unreadable(format!("{} cannot be opened: {error}. Check its permissions.", given.display()))
            };
            let path = fs::canonicalize(&given).map_err(failed)?;
            bounds.admit(&path)?;
            let (about, name) = (
                fs::metadata(&path).map_err(failed)?,
                given.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            );
            Ok(Listed { path, name, size: about.len(), changed_at: about.modified().map_err(failed)? })
        };
        paths.into_iter().map(listed).collect::<Result<_, _>>().map(Self)
    }

    pub fn files(&self) -> &[Listed] {
        &self.0
    }

    /// Without those that have only a header, as for a week with no sales, unless all are so.
    pub fn with_rows(&self) -> Vec<&Listed> {
        let has_rows = |file: &&Listed| {
            let is_small_table = file.size < MOST_HEADER_BYTES && has_extension(Path::new(&file.name), &["csv", "tsv"]);
            let lines = is_small_table.then(|| fs::read(&file.path).ok()).flatten();
            lines.is_none_or(|bytes| bytes.trim_ascii().iter().any(|byte| b"\r\n".contains(byte)))
        };
        let filled: Vec<&Listed> = self.0.iter().filter(has_rows).collect();
        if filled.is_empty() { self.0.iter().collect() } else { filled }
    }

    pub fn digest(&self) -> String {
        digest(&Vec::from_iter(self.0.iter().map(|file| format!("{:?}", (&file.path, file.size, file.changed_at)))))
    }

    /// By the files' own times, which another machine's clock may have set.
    pub fn seems_quiet(&self) -> bool {
        self.0.iter().all(|file| file.changed_at.elapsed().is_ok_and(|age| age >= QUIET))
    }
}

/// Whether a file that is written line by line ends with a whole one. There is no telling for any other.
pub(crate) fn ends_its_line(path: &Path, name: &str) -> Option<bool> {
    let (mut file, mut end) = (File::open(path).ok().filter(|_| is_in_lines(name))?, [0; 2]);
    file.seek(SeekFrom::End(-2)).and_then(|_| file.read_exact(&mut end)).ok()?;
    // UTF-16 has a zero after it.
    Some(matches!(end, [_, b'\n' | b'\r'] | [b'\n', 0]))
}

/// Where the cells of a Google Sheet are, for the address of its page. Any other stays as it is.
pub(crate) fn download_address(place: &str) -> String {
    let sheet = Url::parse(place).ok().filter(|url| url.host_str() == Some("docs.google.com"));
    let Some((book, page)) = sheet.as_ref().and_then(|url| url.path().rsplit_once('/')) else {
        return place.to_owned();
    };
    let tab = place
        .split(['?', '&', '#'])
        .find(|part| part.starts_with("gid="))
        .map(|gid| format!("&{gid}"))
        .unwrap_or_default();
    match page {
        "pubhtml" if book.starts_with("/spreadsheets/") => format!("https://docs.google.com{book}/pub?output=csv{tab}"),
        "edit" if book.starts_with("/spreadsheets/") => format!("https://docs.google.com{book}/export?format=csv{tab}"),
        _ => place.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheets_page_leads_to_its_cells() {
        let sheets = "https://docs.google.com/spreadsheets/d";
        for (given, wanted) in [
            ("e/K/pubhtml?gid=7&single=true", "e/K/pub?output=csv&gid=7"),
            ("K/edit#gid=0", "K/export?format=csv&gid=0"),
            ("e/K/pub?output=xlsx", "e/K/pub?output=xlsx"),
        ] {
            assert_eq!(download_address(&format!("{sheets}/{given}")), format!("{sheets}/{wanted}"));
        }
    }
}
