use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::Context;
use directories::ProjectDirs;
use tokio::net::TcpListener;

use super::arguments::ServeArguments;
use super::{load, print};
use crate::{Service, http};

const ANSWER_WINDOW: Duration = Duration::from_secs(45);

pub(super) async fn serve(arguments: ServeArguments) -> anyhow::Result<()> {
    let ServeArguments { files, port, data_dir } = arguments;
    let listener = (TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await)
        .with_context(|| format!("Port {port} cannot be used. Stop what is using it, or choose another with --port"))?;
    let folder = (data_dir.or_else(|| Some(ProjectDirs::from("", "", "chalkline")?.data_dir().to_owned())))
        .context("There is no home folder to keep data in. Name a folder with --data-dir.")?;
    let service = Service::open(Some(&folder))?.with_answer_window(ANSWER_WINDOW);
    if !files.is_empty() {
        let id = service.dashboard_for(&files)?;
        let mut missing = Vec::new();
        for path in files {
            if !service.holds(&id, &path)? {
                missing.push(path);
            }
        }
        load(&service, &id, &missing).await?;
    }
    print(&format!("Chalkline is running at http://{}\n", listener.local_addr()?))?;
    eprintln!("Data is kept in {}. Press Ctrl+C to stop.", folder.display());
    // Every change is already committed, and open event streams would never let a graceful shutdown end.
    tokio::select! {
        served = axum::serve(listener, http::router(service)).into_future() => Ok(served?),
        interrupted = tokio::signal::ctrl_c() => Ok(interrupted?),
    }
}
