use std::process::ExitCode;
use std::time::Duration;

fn main() -> std::io::Result<ExitCode> {
    let runtime = tokio::runtime::Runtime::new()?;
    let status = runtime.block_on(chalkline::cli::run());
    // A long import or query cannot be interrupted, and nothing of it is committed.
    runtime.shutdown_timeout(Duration::from_secs(1));
    Ok(status)
}
