//! `chalkline backup` and `chalkline restore`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use chalkline_spec::wording::listed;

use super::Output;
use super::arguments::{BackupArguments, RestoreArguments};
use crate::backup::{self, Lacking, Revival, WAITING};
use crate::store::{self, DATABASE, SET_ASIDE};
use crate::{Service, ServiceError};

const PATIENCE: Duration = Duration::from_secs(60);
pub(super) const LOOK_EVERY: Duration = Duration::from_millis(500);

pub(super) fn backup(BackupArguments { file, folder }: BackupArguments) -> anyhow::Result<Output> {
    let (folder, name) = (folder.path()?, file.display());
    ensure!(folder.join(DATABASE).exists(), "{} is no data folder. Name one with --data-dir.", folder.display());
    ensure!(!file.exists(), "{name} is there already, and is left as it was. Choose another name.");
    store::prepare(&folder)
        .and_then(|()| store::check_file(&folder.join(DATABASE)))
        .with_context(|| format!("{name} was not written"))?;
    let Lacking { missing, damaged } = backup::write(&folder, &file)
        .with_context(|| format!("{name} was not written. Check that its folder exists, is writable and has space"))?;
    if missing.is_empty() && damaged.is_empty() {
        return Ok(Output::complete(format!("Backed up {} to {name}.\n", folder.display())));
    }
    let mut text = format!("{name} is not a whole backup of {}. Keep the earlier ones.\n", folder.display());
    if !missing.is_empty() {
        text += &format!("It lacks {}. If data was deleted meanwhile, back up again.\n", listed(&missing, "and"));
    }
    if !damaged.is_empty() {
        text += &format!(
            "These are damaged, and left out: {}. Restore an earlier backup, or delete the dataset and add its file again.\n",
            listed(&damaged, "and")
        );
    }
    Ok(Output { text, is_complete: false })
}

pub(super) async fn restore(
    RestoreArguments { file, replace, revive, folder }: RestoreArguments,
) -> anyhow::Result<String> {
    let folder = folder.path()?;
    let (held, earlier) = (listed(backup::contents(&folder)?, "and"), set_aside(&folder));
    ensure!(
        replace || held.is_empty(),
        "{} has {held}, which a restore would replace. Add --replace to do so, or choose another folder with --data-dir.",
        folder.display()
    );
    let revival = backup::unpack(&file, &folder, revive)
        .with_context(|| format!("{} was not restored, and nothing was changed", file.display()))?;
    if let Err(error) = taken_in(&folder).await {
        // Left there, it would replace later work at some later start.
        fs::remove_dir_all(folder.join(WAITING)).ok();
        return Err(error);
    }
    let replaced = if held.is_empty() { held } else { format!(", in place of {held}") };
    let mut text = format!("Restored {} to {}{replaced}.\n", file.display(), folder.display());
    let again = "To bring them back, restore again with --replace --revive.";
    text += &match revival {
        None | Some(Revival::Revoked(0) | Revival::Unknown(0) | Revival::Unchecked(0)) => String::new(),
        Some(Revival::Revoked(count)) => {
            format!("API tokens and links that were revoked since are left out: {count}. {again}\n")
        }
        Some(Revival::Unknown(count)) => format!(
            "Its API tokens and links are left out, since its folder is not here to say which were revoked: {count}. {again}\n"
        ),
        Some(Revival::Unchecked(count)) => {
            format!("Its API tokens and links work again: {count}. Revoke any that should not.\n")
        }
    };
    for aside in set_aside(&folder).into_iter().filter(|aside| !earlier.contains(aside)) {
        text += &format!("The damaged database, and the files that the backup lacks, are in {}.\n", aside.display());
    }
    Ok(text)
}

fn set_aside(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(SET_ASIDE))
        .map(|entry| entry.path())
        .collect()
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
