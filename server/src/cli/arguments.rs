use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::Context;
use bytesize::ByteSize;
use clap::{Args, Parser, Subcommand};
use directories::ProjectDirs;
use tracing::level_filters::LevelFilter;

use super::model::ModelArguments;
use super::users::UserArguments;

const EXAMPLES: &str = "Examples:
  chalkline orders.csv
  chalkline inspect orders.xlsx
  chalkline plan orders.csv --ask \"make me a sales dashboard\" --revise \"add a region filter\"
  chalkline build orders.csv --ask \"sales by month\" --ask \"make it quarterly\" --out sales.png
  chalkline plan 'postgres://me@host/shop?table=orders' --ask \"sales by month\"
  chalkline review sales.yaml --fix
  chalkline run monthly.yaml june.csv --out june.pdf
  chalkline user add ann --role admin && chalkline serve --public-url https://charts.example
  chalkline backup monday.zip

Exit status: 0 done; 1 finished with something unmet or unresolved; 2 input refused.";

/// Builds dashboards from your files: it plans first, and checks its own numbers. With no command, it serves.
#[derive(Parser)]
#[command(name = "chalkline", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub serve: ServeArguments,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Start the web app, with the files loaded
    #[command(
        after_help = "Example:\n  chalkline serve orders.csv --port 8000\n  chalkline serve 'exports/sales-*.csv' --follow"
    )]
    Serve(ServeArguments),
    /// Serve MCP on standard input and output, with the web app beside it for approving plans
    Mcp(McpArguments),
    /// Show how the files were read
    #[command(after_help = "Example:\n  chalkline inspect orders.xlsx --json")]
    Inspect(Input),
    /// Plan a dashboard, and build nothing
    #[command(
        after_help = "Example:\n  chalkline plan orders.csv --ask \"sales by month\" --revise \"make it quarterly\""
    )]
    Plan(PlanArguments),
    /// Show how the built-in planner reads each request, and plan nothing
    #[command(after_help = "Example:\n  chalkline explain orders.csv --ask \"top 5 reps\" --ask \"win rate\"")]
    Explain(ExplainArguments),
    /// Plan, approve, build and review a dashboard
    #[command(
        after_help = "Example:\n  chalkline build orders.csv --ask \"make me a sales dashboard\" --out sales.pdf"
    )]
    Build(BuildArguments),
    /// Measure a planner on requests whose answers are known: how many it gets right, declines and gets wrong
    #[command(
        after_help = "Example:\n  chalkline evaluate --llm ollama --model NAME\n  chalkline evaluate cases.jsonl --json"
    )]
    Evaluate(EvaluateArguments),
    /// Run a recipe, as `build --save-recipe` writes it, on other files
    #[command(after_help = "Example:\n  chalkline run monthly.yaml june.csv --out june.pdf")]
    Run(RunArguments),
    /// Run the reviewers on a dashboard file, as `build --out NAME.yaml` writes it
    #[command(after_help = "Example:\n  chalkline review sales.yaml --fix")]
    Review(ReviewArguments),
    /// Manage a team's accounts, also while serving
    #[command(after_help = "Example:\n  chalkline user add ann --role admin")]
    User(UserArguments),
    /// Write the data folder as one file, also while serving
    Backup(BackupArguments),
    /// Bring back a backup, also while serving
    #[command(after_help = "Example:\n  chalkline restore monday.zip --data-dir ./restored")]
    Restore(RestoreArguments),
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  chalkline completions bash > ~/.local/share/bash-completion/completions/chalkline"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the licence, and the notices for the bundled font and icons
    Licence,
    /// Print the JSON Schema of a dashboard file
    Schema,
    /// Print the synthetic sample orders as CSV
    Sample,
}

#[derive(Args)]
pub(super) struct ServeArguments {
    #[arg(help = files_help(), value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Keep the data current. A FILE may then also be a folder, a quoted pattern or a URL
    #[arg(long, requires = "files")]
    pub follow: bool,
    /// Refresh at these times, in words or as cron [default: files when they change, the rest hourly]
    #[arg(long, value_name = "SCHEDULE", requires = "follow")]
    pub refresh: Option<String>,
    /// The time zone of --refresh [default: this machine's]
    #[arg(long, value_name = "ZONE", requires = "refresh")]
    pub zone: Option<String>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 7341)]
    pub port: u16,
    /// The address to listen on. Any but a loopback one needs accounts
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// Where people reach it through a proxy, such as https://charts.example. It then needs accounts
    #[arg(long, value_name = "URL", value_parser = origin)]
    pub public_url: Option<String>,
    #[command(flatten)]
    pub folder: DataFolder,
    /// off, error, warn or info, which logs each request [default: info with accounts, else warn]
    #[arg(long, value_name = "LEVEL")]
    pub log: Option<LevelFilter>,
    /// Scan the rows for every refresh, to measure what pre-aggregates save
    #[arg(long)]
    pub no_pre_aggregates: bool,
    #[command(flatten)]
    pub memory: MemoryArgument,
    #[command(flatten)]
    pub model: ModelArguments,
}

fn files_help() -> String {
    format!("{} files, or databases' URLs", chalkline_datasets::format_names())
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct MemoryArgument {
    /// The most that work on data may hold, such as 4GB [default: half of the machine's or the container's]
    #[arg(id = "memory", long = "memory", value_name = "SIZE", env = "CHALKLINE_MEMORY", value_parser = budget)]
    pub bytes: Option<u64>,
}

fn budget(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<ByteSize>().ok().filter(|size| *size >= ByteSize::mb(100));
    size.map(|size| size.as_u64()).ok_or("give a size of 100MB or more with its unit, such as 500MB or 4GB")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let url =
        reqwest::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.map(|url| url.origin().ascii_serialization())
        .ok_or("give a scheme and a host with no path, such as https://charts.example")
}

#[derive(Args)]
pub(super) struct DataFolder {
    /// Where dashboards and data are kept [default: your user's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

impl DataFolder {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let usual = || Some(ProjectDirs::from("", "", "chalkline")?.data_local_dir().to_owned());
        self.data_dir
            .clone()
            .or_else(usual)
            .context("There is no home folder to keep data in. Name a folder with --data-dir.")
    }
}

#[derive(Args)]
pub(super) struct BackupArguments {
    /// A name that is not taken
    #[arg(value_name = "BACKUP.zip")]
    pub file: PathBuf,
    #[command(flatten)]
    pub folder: DataFolder,
}

#[derive(Args)]
pub(super) struct RestoreArguments {
    #[arg(value_name = "BACKUP.zip")]
    pub file: PathBuf,
    /// Discard the dashboards and accounts that the folder has now
    #[arg(long)]
    pub replace: bool,
    /// Bring back all its API tokens and links, even those that may have been revoked since
    #[arg(long)]
    pub revive: bool,
    #[command(flatten)]
    pub folder: DataFolder,
}

#[derive(Args)]
pub(super) struct McpArguments {
    #[arg(help = files_help(), value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The web app's port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
    /// Keep the result in this folder, for `serve` to open. Without it nothing is stored
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    #[command(flatten)]
    pub memory: MemoryArgument,
}

#[derive(Args)]
pub(super) struct Input {
    #[arg(help = files_help(), value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Print JSON for a program
    #[arg(long)]
    pub json: bool,
    /// Keep the result in this folder, for `serve` to open. Without it nothing is stored
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    #[command(flatten)]
    pub memory: MemoryArgument,
    #[command(flatten)]
    pub model: ModelArguments,
}

#[derive(Args)]
pub(super) struct PlanArguments {
    #[command(flatten)]
    pub input: Input,
    /// What you want to see
    #[arg(long, value_name = "TEXT")]
    pub ask: String,
    /// Feedback on the plan; each makes a new version
    #[arg(long, value_name = "TEXT")]
    pub revise: Vec<String>,
    /// Also print how the built-in planner reads the request: its links, and the best readings with their scores
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
pub(super) struct ExplainArguments {
    #[command(flatten)]
    pub input: Input,
    /// A request for a chart or a figure; each is read by itself
    #[arg(long, value_name = "TEXT", required = true)]
    pub ask: Vec<String>,
}

#[derive(Args)]
pub(super) struct BuildArguments {
    #[command(flatten)]
    pub input: Input,
    /// What you want to see. The first is planned and approved; each further one is a follow-up in Act mode
    #[arg(long, value_name = "TEXT", required = true)]
    pub ask: Vec<String>,
    /// Feedback on the first plan; each makes a new version
    #[arg(long, value_name = "TEXT")]
    pub revise: Vec<String>,
    #[command(flatten)]
    pub output: OutputArguments,
    /// Write the first request's approved plan as a recipe, for `run`
    #[arg(long, value_name = "RECIPE.yaml")]
    pub save_recipe: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct EvaluateArguments {
    /// A case on each line [default: the built-in ones, on the synthetic sample]
    #[arg(value_name = "CASES.jsonl")]
    pub cases: Option<PathBuf>,
    /// Only the cases whose id or tags hold this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub only: String,
    /// Print JSON for a program
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub model: ModelArguments,
}

#[derive(Args)]
pub(super) struct RunArguments {
    #[arg(value_name = "RECIPE.yaml")]
    pub recipe: PathBuf,
    #[command(flatten)]
    pub input: Input,
    /// The file or sheet for one of the recipe's inputs. Without it, each takes the one with its columns
    #[arg(long, value_name = "INPUT=DATA")]
    pub bind: Vec<String>,
    /// Build the rest if an input has no data
    #[arg(long)]
    pub accept_unbound: bool,
    #[command(flatten)]
    pub output: OutputArguments,
}

#[derive(Args)]
pub(super) struct ReviewArguments {
    #[arg(value_name = "DASHBOARD.yaml")]
    pub file: PathBuf,
    /// Repair what fails, and write the file back
    #[arg(long)]
    pub fix: bool,
    /// Run the SQL that the file holds, as the database user in the environment
    #[arg(long)]
    pub allow_sql: bool,
    #[command(flatten)]
    pub output: OutputArguments,
    /// Print JSON for a program
    #[arg(long)]
    pub json: bool,
    /// Keep the result in this folder, for `serve` to open. Without it nothing is stored
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    #[command(flatten)]
    pub memory: MemoryArgument,
}

#[derive(Args)]
pub(super) struct OutputArguments {
    /// Write the dashboard as .html, .png, .pdf, .svg or .yaml, or its numbers as .xlsx or .csv
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Write only the widget with this title or id
    #[arg(long, value_name = "TITLE", requires = "out")]
    pub widget: Option<String>,
    /// Write the widget's source rows, in place of its numbers
    #[arg(long, requires = "out")]
    pub source_rows: bool,
    /// The size of a PDF's pages
    #[arg(long, value_name = "SIZE", default_value = "a4", value_parser = ["a4", "letter"])]
    pub paper: String,
}
