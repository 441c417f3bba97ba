//! Dashboard files on disk.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::export::DashboardFile;

pub(super) struct Opened {
    /// With links followed, so that data is found from, and a repair goes to, the file itself.
    path: PathBuf,
    text: String,
    pub file: DashboardFile,
}

impl Opened {
    pub fn at(given: &Path) -> anyhow::Result<Self> {
        let unreadable = || format!("{} cannot be read. Name a dashboard file, saved as UTF-8", given.display());
        let path = given.canonicalize().with_context(unreadable)?;
        let text = std::fs::read_to_string(&path).with_context(unreadable)?;
        let file = DashboardFile::from_yaml(&text).with_context(|| given.display().to_string())?;
        Ok(Self { path, text, file })
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    /// Swaps the file in one step. Comments and hand formatting are not carried over, so a file that has any is first
    /// copied, to the path that is returned.
    pub fn replace(&self, mended: &DashboardFile) -> anyhow::Result<Option<PathBuf>> {
        let unchanged = || format!("{} is left as it was", self.path.display());
        let is_same = std::fs::read_to_string(&self.path).with_context(unchanged)? == self.text;
        ensure!(is_same, "{}, because it changed during the review. Run the command again.", unchanged());
        let (text, is_as_written) = (mended.to_yaml()?, self.file.to_yaml()? == self.text);
        let swap = || -> std::io::Result<Option<PathBuf>> {
            let permissions = std::fs::metadata(&self.path)?.permissions();
            if permissions.readonly() {
                return Err(std::io::ErrorKind::PermissionDenied.into());
            }
            let prefix = format!("{}.", self.path.file_name().unwrap_or_default().to_string_lossy());
            let beside = |text: &str| {
                let mut file = tempfile::Builder::new().prefix(&prefix).suffix(".bak").tempfile_in(self.folder())?;
                file.write_all(text.as_bytes())?;
                file.as_file().set_permissions(permissions.clone())?;
                file.as_file().sync_all().map(|()| file)
            };
            let new = beside(&text)?;
            let copy = if is_as_written { None } else { Some(beside(&self.text)?.keep()?.1) };
            new.persist(&self.path)?;
            Ok(copy)
        };
        swap().with_context(|| format!("{}. Make it and its folder writable", unchanged()))
    }
}

/// Each data file with its path from the folder of `out`.
pub(super) fn places(files: &[PathBuf], out: &Path) -> std::io::Result<Vec<(PathBuf, String)>> {
    let base = folder_of(out).canonicalize()?;
    let place = |file: &PathBuf| {
        // The name itself is kept even if it is a link, since its extension says how to read it.
        let whole = folder_of(file).canonicalize()?.join(file.file_name().unwrap_or_default());
        let relative = pathdiff::diff_paths(&whole, &base).unwrap_or(whole);
        Ok((file.clone(), relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")))
    };
    files.iter().map(place).collect()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
