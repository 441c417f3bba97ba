//! A signal ends a process without running its destructors, which is how temporary folders are otherwise removed.

use std::io;
use std::path::Path;

/// What a shell reports for a command that Ctrl+C ended.
const INTERRUPTED: i32 = 130;
/// Work that is still running may add a file while the folder is being emptied.
const TRIES: usize = 100;

/// From now on, Ctrl+C or SIGTERM removes this folder and ends the process.
pub(crate) fn remove_when_interrupted(folder: &Path) -> io::Result<()> {
    let (stop, folder) = (told_to_stop()?, folder.to_owned());
    tokio::spawn(async move {
        stop.await;
        (0..TRIES).find(|_| std::fs::remove_dir_all(&folder).is_ok() || !folder.exists());
        std::process::exit(INTERRUPTED);
    });
    Ok(())
}

#[cfg(unix)]
pub(crate) fn told_to_stop() -> io::Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(crate) fn told_to_stop() -> io::Result<impl Future<Output = ()> + Send> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
