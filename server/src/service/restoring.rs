//! Takes in a backup that `chalkline restore` has unpacked. Only the process that holds the folder may.

use std::fs;

use super::Service;
use crate::ServiceError;
use crate::backup::WAITING;
use crate::store::{DATABASE, PARTS};

impl Service {
    /// The database changes in one transaction, after its files are in place. Cut short, it is done again.
    pub(crate) fn take_restore(&self) -> Result<(), ServiceError> {
        let (home, waiting) = (self.folder.path(), self.folder.path().join(WAITING));
        if !waiting.join(DATABASE).exists() {
            return Ok(());
        }
        let mut needed = self.store.files()?;
        for plan in fs::read_dir(home.join("plans"))? {
            needed.insert(format!("plans/{}", plan?.file_name().to_string_lossy()));
        }
        for part in PARTS {
            for file in fs::read_dir(waiting.join(part))? {
                let name = format!("{part}/{}", file?.file_name().to_string_lossy());
                fs::rename(waiting.join(&name), home.join(&name))?;
                needed.remove(&name);
            }
        }
        let replaced = self.store.replace(&waiting.join(DATABASE), || Ok(fs::remove_file(waiting.join(DATABASE))?));
        self.sessions.retain(|_, session| {
            let is_void = session.is_void();
            if is_void {
                session.close();
            }
            !is_void
        });
        replaced?;
        self.remove_unneeded(&needed)?;
        tracing::info!("restored a backup");
        Ok(fs::remove_dir_all(waiting)?)
    }
}
