use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use chalkline_datasets::Shortcuts;
use directories::ProjectDirs;
use rmcp::ServiceExt;
use tokio::net::TcpListener;

use super::arguments::{McpArguments, ServeArguments};
use super::{load, print};
use crate::mcp::Mcp;
use crate::{Service, http};

const ANSWER_WINDOW: Duration = Duration::from_secs(45);

async fn listen(port: u16) -> anyhow::Result<TcpListener> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    listener
        .with_context(|| format!("Port {port} cannot be used. Stop what is using it, or choose another with --port"))
}

async fn open(folder: Option<&Path>, files: Vec<PathBuf>) -> anyhow::Result<Service> {
    let service = Service::open(folder)?.with_answer_window(ANSWER_WINDOW);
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
    Ok(service)
}

/// Standard output carries nothing but the protocol.
pub(super) async fn mcp(McpArguments { files, port, data_dir }: McpArguments) -> anyhow::Result<()> {
    let listener = listen(port).await?;
    let (service, address) = (open(data_dir.as_deref(), files).await?, format!("http://{}", listener.local_addr()?));
    eprintln!("Plans wait for approval at {address}");
    let client = async {
        anyhow::Ok(Mcp::new(service.clone(), address).serve(rmcp::transport::stdio()).await?.waiting().await.map(drop)?)
    };
    tokio::select! {
        served = axum::serve(listener, http::router(service.clone())).into_future() => Ok(served?),
        ended = client => ended,
    }
}

pub(super) async fn serve(arguments: ServeArguments) -> anyhow::Result<()> {
    let ServeArguments { files, port, data_dir, no_pre_aggregates, model } = arguments;
    let listener = listen(port).await?;
    let folder = (data_dir.or_else(|| Some(ProjectDirs::from("", "", "chalkline")?.data_dir().to_owned())))
        .context("There is no home folder to keep data in. Name a folder with --data-dir.")?;
    let service = open(Some(&folder), files).await?.with_llm(model.settings());
    let service = if no_pre_aggregates { service.with_shortcuts(Shortcuts::SharedScans) } else { service };
    print(&format!("Chalkline is running at http://{}\n", listener.local_addr()?))?;
    eprintln!("Data is kept in {}. Press Ctrl+C to stop.", folder.display());
    // Every change is already committed, and open event streams would never let a graceful shutdown end.
    tokio::select! {
        served = axum::serve(listener, http::router(service)).into_future() => Ok(served?),
        interrupted = tokio::signal::ctrl_c() => Ok(interrupted?),
    }
}
