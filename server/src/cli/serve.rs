use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use chalkline_datasets::Shortcuts;
use chalkline_spec::{DatasetId, Feed, Routine, Schedule};
use rmcp::ServiceExt;
use tokio::net::TcpListener;
use tracing::level_filters::LevelFilter;

use super::arguments::{McpArguments, ServeArguments};
use super::backups::LOOK_EVERY;
use super::{load, log, open_service, print};
use crate::Service;
use crate::http::{self, Site};
use crate::interruption::told_to_stop;
use crate::mcp::Mcp;
use crate::routines::clock::own_zone;
use crate::service::database_at;

const ANSWER_WINDOW: Duration = Duration::from_secs(45);
/// Less than the ten seconds after which a container is killed.
const GRACE: Duration = Duration::from_secs(7);

async fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "Port {} is in use. If that is Chalkline, open http://{address}. Otherwise stop what is using it, or choose another with --port.",
            address.port()
        ),
        _ => anyhow!("Cannot listen on {address}: {error}. Choose another --host or --port."),
    })
}

async fn open_files(service: &Service, files: Vec<PathBuf>) -> anyhow::Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let (id, mut missing) = (service.dashboard_for(&files)?, Vec::new());
    for path in files {
        if !service.holds(&id, &path)? {
            missing.push(path);
        }
    }
    load(service, &id, &missing).await
}

async fn follow_files(service: &Service, files: Vec<PathBuf>, schedule: Option<Schedule>) -> anyhow::Result<()> {
    let (databases, others): (Vec<PathBuf>, Vec<PathBuf>) =
        files.into_iter().partition(|path| database_at(path).is_some());
    let feed = |place: String| Feed { place, schedule: schedule.clone(), ..Feed::default() };
    let whole = |path: &PathBuf| {
        let given = feed(path.to_string_lossy().into_owned());
        if given.is_url() {
            return Ok(given);
        }
        // A link to the newest file must stay one, so only the folders before it are resolved.
        let path = std::path::absolute(path)?;
        let real = path
            .ancestors()
            .skip(1)
            .find_map(|folder| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?)));
        anyhow::Ok(feed(real.unwrap_or(path).to_string_lossy().into_owned()))
    };
    let id = match others.iter().map(whole).collect::<Result<Vec<_>, _>>()? {
        feeds if feeds.is_empty() => service.dashboard_for(&databases)?,
        feeds => service.follow_all(feeds).await?,
    };
    load(service, &id, &databases).await?;
    let state = service.state(&id).await?;
    let is_a_table =
        |id: &&DatasetId| !databases.is_empty() && state.datasets.iter().any(|it| it.id == **id && it.live);
    let is_followed = |id: &&DatasetId| schedule.is_none() && state.freshness.iter().any(|it| it.dataset == **id);
    for dataset in state.sources.iter().map(|source| &source.dataset).filter(is_a_table).filter(|id| !is_followed(id)) {
        service.set_routine(&id, None, Routine::Follow { dataset: dataset.clone(), feed: feed(String::new()) }).await?;
    }
    Ok(())
}

/// Standard output carries nothing but the protocol.
pub(super) async fn mcp(McpArguments { files, port, data_dir, memory }: McpArguments) -> anyhow::Result<()> {
    log::start(LevelFilter::WARN);
    let listener = listen((Ipv4Addr::LOCALHOST, port).into()).await?;
    let service = open_service(data_dir.as_deref(), memory)?.with_answer_window(ANSWER_WINDOW).with_background_checks();
    open_files(&service, files).await?;
    let address = format!("http://{}", listener.local_addr()?);
    eprintln!("Plans wait for approval at {address}");
    let client = async {
        anyhow::Ok(Mcp::new(service.clone(), address).serve(rmcp::transport::stdio()).await?.waiting().await.map(drop)?)
    };
    tokio::select! {
        served = axum::serve(listener, http::router(service.clone(), Site::Local)).into_future() => Ok(served?),
        ended = client => ended,
    }
}

pub(super) async fn serve(arguments: ServeArguments) -> anyhow::Result<()> {
    let ServeArguments {
        files,
        follow,
        refresh,
        zone,
        port,
        host,
        public_url,
        folder,
        log,
        no_pre_aggregates,
        memory,
        model,
    } = arguments;
    let is_for_a_team = !host.is_loopback() || public_url.is_some();
    log::start(log.unwrap_or(if is_for_a_team { LevelFilter::INFO } else { LevelFilter::WARN }));
    let (listener, folder) = (listen((host, port).into()).await?, folder.path()?);
    let service = Service::open(Some(&folder))?.with_answer_window(ANSWER_WINDOW).with_llm(model.settings());
    let service = service.with_origin(public_url.clone()).with_memory(memory.bytes).with_background_checks();
    let service = if no_pre_aggregates { service.with_shortcuts(Shortcuts::SharedScans) } else { service };
    ensure!(
        !is_for_a_team || !service.accounts().all()?.is_empty(),
        "Serving beyond this machine needs accounts. Make the first: chalkline user add NAME --role admin --data-dir \"{}\"",
        folder.display()
    );
    if let Err(error) = service.store().check() {
        tracing::error!(%error, "the database is not sound");
    }
    if follow {
        let schedule = refresh.map(|words| Schedule::read(&words, &zone.unwrap_or_else(own_zone))).transpose();
        follow_files(&service, files, schedule.map_err(|why| anyhow!(why))?).await?;
    } else {
        open_files(&service, files).await?;
    }
    let stop = told_to_stop()?;
    print(&format!("Chalkline is running at http://{}\n", listener.local_addr()?))?;
    print(&format!("Data is kept in {}. Press Ctrl+C to stop.\n", folder.display()))?;
    if is_for_a_team && !public_url.as_ref().is_some_and(|url| url.starts_with("https:")) {
        tracing::warn!(
            "passwords and data travel unencrypted unless a TLS proxy is in front; name it with --public-url"
        );
    }
    let site = if is_for_a_team { Site::Team { origin: public_url } } else { Site::Local };
    serve_until(stop, listener, &service, site).await
}

/// Requests and runs in hand get a little time to end. One that does not is reported at the next start.
async fn serve_until(stop: impl Future, listener: TcpListener, service: &Service, site: Site) -> anyhow::Result<()> {
    let closing = service.clone();
    tokio::spawn(service.clone().keep_time());
    let server =
        axum::serve(listener, http::router(service.clone(), site).into_make_service_with_connect_info::<SocketAddr>());
    let server = tokio::spawn(server.with_graceful_shutdown(async move { closing.closing().await }).into_future());
    let restores = async {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            if let Err(error) = tokio::task::block_in_place(|| service.take_restore()) {
                tracing::error!(%error, "could not restore a backup");
            }
        }
    };
    tokio::select! {
        _ = stop => service.begin_closing(),
        () = restores => {}
    }
    let ending = async {
        let served = server.await;
        service.idle().await;
        served
    };
    match tokio::time::timeout(GRACE, ending).await {
        Ok(served) => served?.inspect(|()| tracing::info!("stopped"))?,
        Err(_) => tracing::warn!("stopped with work in hand"),
    }
    Ok(())
}
