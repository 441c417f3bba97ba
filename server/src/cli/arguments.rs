use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::model::ModelArguments;

const EXAMPLES: &str = "Examples:
  chalkline orders.csv
  chalkline inspect orders.xlsx
  chalkline plan orders.csv --ask \"make me a sales dashboard\" --revise \"add a region filter\"
  chalkline build orders.csv --ask \"sales by month\" --ask \"make it quarterly\" --out sales.png
  chalkline plan 'postgres://me@host/shop?table=orders' --ask \"sales by month\"
  chalkline review sales.yaml --fix
  chalkline run monthly.yaml june.csv --out june.pdf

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
    /// Start the web app on this machine, with the files loaded
    Serve(ServeArguments),
    /// Serve MCP on standard input and output, with the web app beside it for approving plans
    Mcp(McpArguments),
    /// Show how the files were read
    Inspect(Input),
    /// Plan a dashboard, and build nothing
    Plan(PlanArguments),
    /// Plan, approve, build and review a dashboard
    Build(BuildArguments),
    /// Run a recipe, as `build --save-recipe` writes it, on other files
    Run(RunArguments),
    /// Run the reviewers on a dashboard file, as `build --out NAME.yaml` writes it
    Review(ReviewArguments),
    /// Print the JSON Schema of a dashboard file
    Schema,
    /// Print the synthetic sample orders as CSV
    Sample,
}

#[derive(Args)]
pub(super) struct ServeArguments {
    /// CSV, TSV, Excel, ODS, JSON or Parquet files to load, or databases' URLs
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 7341)]
    pub port: u16,
    /// Where dashboards and data are kept [default: your user's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Scan the rows for every refresh, to measure what pre-aggregates save
    #[arg(long)]
    pub no_pre_aggregates: bool,
    #[command(flatten)]
    pub model: ModelArguments,
}

#[derive(Args)]
pub(super) struct McpArguments {
    /// CSV, TSV, Excel, ODS, JSON or Parquet files to load, or databases' URLs
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The web app's port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
    /// Keep the result in this folder, for `serve` to open. Without it nothing is stored
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Input {
    /// CSV, TSV, Excel, ODS, JSON or Parquet files to read, or databases' URLs
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Print JSON for a program
    #[arg(long)]
    pub json: bool,
    /// Keep the result in this folder, for `serve` to open. Without it nothing is stored
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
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
    #[command(flatten)]
    pub output: OutputArguments,
    /// Print JSON for a program
    #[arg(long)]
    pub json: bool,
    /// Keep the result in this folder, for `serve` to open. Without it nothing is stored
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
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
}
