use std::process::ExitCode;
use std::time::Duration;

/// The system's allocator takes seconds to free the rows of a large result, and hands large blocks back too eagerly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::io::Result<ExitCode> {
    let runtime = tokio::runtime::Runtime::new()?;
    let status = runtime.block_on(chalkline::cli::run());
    // A long import or query cannot be interrupted, and nothing of it is committed.
    runtime.shutdown_timeout(Duration::from_secs(1));
    Ok(status)
}
