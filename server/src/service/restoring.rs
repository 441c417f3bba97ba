//! Takes in a backup that `chalkline restore` has unpacked. Only the process that holds the folder may.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::Service;
use crate::ServiceError;
use crate::backup::WAITING;
use crate::store::{DATABASE, Folder, PARTS, data_files, move_if_there};

pub(super) fn is_waiting(folder: &Folder) -> bool {
    folder.path().join(WAITING).join(DATABASE).exists()
}

impl Service {
    /// The database changes in one transaction, after its files are in place. Cut short, it is done again.
    pub(crate) fn take_restore(&self) -> Result<(), ServiceError> {
        if !is_waiting(&self.folder) {
            return Ok(());
        }
        let (home, waiting) = (self.folder.path(), self.folder.path().join(WAITING));
        let aside = if let Err(ServiceError::Damaged(_)) = self.store.check() { self.store.set_aside()? } else { None };
        let mut replaced = if aside.is_some() { BTreeSet::from_iter(data_files(home)?) } else { self.store.files()? };
        for plan in fs::read_dir(home.join("plans"))? {
            replaced.insert(format!("plans/{}", plan?.file_name().to_string_lossy()));
        }
        for part in PARTS {
            for file in fs::read_dir(waiting.join(part))? {
                let name = format!("{part}/{}", file?.file_name().to_string_lossy());
                fs::rename(waiting.join(&name), home.join(&name))?;
                replaced.remove(&name);
            }
        }
        let taken = self.store.replace(&waiting.join(DATABASE), || Ok(fs::remove_file(waiting.join(DATABASE))?));
        self.sessions.retain(|_, session| {
            let is_void = session.is_void();
            if is_void {
                session.close();
            }
            !is_void
        });
        taken?;
        if let Some(aside) = aside {
            move_into(&aside, home, &(&replaced - &self.store.files()?))?;
        }
        self.remove_unneeded(&replaced)?;
        self.add_checksums();
        tracing::info!("restored a backup");
        Ok(fs::remove_dir_all(waiting)?)
    }
}

/// Nobody knows which of these a damaged database needs, so none is deleted.
fn move_into(aside: &Path, home: &Path, files: &BTreeSet<String>) -> std::io::Result<()> {
    PARTS.iter().try_for_each(|part| fs::create_dir_all(aside.join(part)))?;
    files.iter().try_for_each(|file| move_if_there(&home.join(file), &aside.join(file)))
}
