//! `chalkline backup` and `chalkline restore`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use chalkline_spec::wording::listed;

use super::Output;
use super::arguments::{BackupArguments, RestoreArguments};
use crate::backup::{self, WAITING};
use crate::store::DATABASE;
use crate::{Service, ServiceError};

const PATIENCE: Duration = Duration::from_secs(60);
pub(super) const LOOK_EVERY: Duration = Duration::from_millis(500);

pub(super) fn backup(BackupArguments { file, folder }: BackupArguments) -> anyhow::Result<Output> {
    let (folder, name) = (folder.path()?, file.display());
    ensure!(folder.join(DATABASE).exists(), "{} is no data folder. Name one with --data-dir.", folder.display());
    ensure!(!file.exists(), "{name} is there already, and is left as it was. Choose another name.");
    let missing = backup::write(&folder, &file)
        .with_context(|| format!("{name} was not written. Check that its folder exists, is writable and has space"))?;
    let mut text = format!("Backed up {} to {name}.\n", folder.display());
    if !missing.is_empty() {
        text += &format!("It lacks {}. If data was deleted meanwhile, back up again.\n", listed(&missing, "and"));
    }
    Ok(Output { text, is_complete: missing.is_empty() })
}

pub(super) async fn restore(RestoreArguments { file, replace, folder }: RestoreArguments) -> anyhow::Result<String> {
    let folder = folder.path()?;
    ensure!(
        replace || !backup::holds_work(&folder)?,
        "{} has dashboards already. Add --replace to discard them, or choose another folder with --data-dir.",
        folder.display()
    );
    backup::unpack(&file, &folder)
        .with_context(|| format!("{} was not restored, and nothing was changed", file.display()))?;
    if let Err(error) = taken_in(&folder).await {
        // Left there, it would replace later work at some later start.
        fs::remove_dir_all(folder.join(WAITING)).ok();
        return Err(error);
    }
    Ok(format!("Restored {} to {}.\n", file.display(), folder.display()))
}

async fn taken_in(folder: &Path) -> anyhow::Result<()> {
    match Service::open(Some(folder)) {
        Err(ServiceError::FolderInUse(_)) => {}
        opened => return Ok(opened.map(drop)?),
    }
    let gone = async {
        while folder.join(WAITING).exists() {
            tokio::time::sleep(LOOK_EVERY / 5).await;
        }
    };
    let late = "The Chalkline that has the folder did not take the backup in. Stop it, and restore again";
    tokio::time::timeout(PATIENCE, gone).await.context(late)
}
