//! The command line. Each command calls the same service as the web app.

mod arguments;
mod backups;
mod evaluate;
mod explain;
mod file;
mod json;
mod log;
mod model;
mod output;
mod recipe;
mod serve;
mod sketch;
mod text;
mod transcript;
mod users;
mod workflow;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use chalkline_spec::api::State;
use chalkline_spec::{Catalog, DashboardId, Table};
use clap::{CommandFactory, Parser};

use crate::Service;
use crate::export::{DashboardFile, schema};
use crate::interruption::remove_when_interrupted;
use crate::service::database_at;
use arguments::{Arguments, BuildArguments, Command, Input, MemoryArgument, PlanArguments, ReviewArguments};
pub(crate) use json::{cell, fields};
use workflow::Workflow;

const INCOMPLETE: u8 = 1;
const REFUSED: u8 = 2;
const LICENCES: [&str; 3] =
    [include_str!("../../LICENSE"), include_str!("../../NOTICE"), include_str!("../../style/fonts/LICENSE.txt")];

/// What a command prints, and whether it left nothing unmet or unresolved.
struct Output {
    text: String,
    is_complete: bool,
}

impl Output {
    fn complete(text: String) -> Self {
        Self { text, is_complete: true }
    }
}

pub async fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let output = match arguments.command.unwrap_or(Command::Serve(arguments.serve)) {
        Command::Serve(arguments) => serve::serve(arguments).await.map(|()| Output::complete(String::new())),
        Command::Mcp(arguments) => serve::mcp(arguments).await.map(|()| Output::complete(String::new())),
        Command::Inspect(input) => inspect(input).await,
        Command::Plan(arguments) => plan(arguments).await,
        Command::Explain(arguments) => explain::run(arguments).await,
        Command::Evaluate(arguments) => evaluate::run(arguments).await,
        Command::Build(arguments) => build(arguments).await,
        Command::Run(arguments) => recipe::run(arguments).await,
        Command::Review(arguments) => review(arguments).await,
        Command::User(arguments) => users::run(arguments).await.map(Output::complete),
        Command::Backup(arguments) => backups::backup(arguments),
        Command::Restore(arguments) => backups::restore(arguments).await.map(Output::complete),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "chalkline", &mut script);
            Ok(Output::complete(String::from_utf8_lossy(&script).into_owned()))
        }
        Command::Licence => Ok(Output::complete(LICENCES.join("\n"))),
        Command::Sample => Ok(Output::complete(chalkline_datasets::sample_csv())),
        Command::Schema => Ok(Output::complete(format!("{:#}\n", schema()))),
    };
    match output.and_then(|output| print(&output.text).map(|()| output.is_complete)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(INCOMPLETE),
        Err(error) => {
            eprintln!("{}", text::printable(&format!("error: {error:#}")));
            ExitCode::from(REFUSED)
        }
    }
}

/// A reader that stops early, such as `head`, is no failure.
fn print(text: &str) -> anyhow::Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        Ok(()) | Err(_) => Ok(()),
    }
}

async fn load(service: &Service, id: &DashboardId, files: &[PathBuf]) -> anyhow::Result<()> {
    for path in files {
        if let Some(database) = database_at(path) {
            service.connect(id, &database).await?;
            continue;
        }
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        service.import(id, path, &name).await?;
    }
    Ok(())
}

/// Without a data folder, no copy of the data outlives the command, even if it is interrupted.
fn open_service(data_folder: Option<&Path>, memory: MemoryArgument) -> anyhow::Result<Service> {
    let service = Service::open(data_folder)?.with_memory(memory.bytes);
    service.scratch_folder().map_or(Ok(()), remove_when_interrupted)?;
    Ok(service)
}

async fn open(input: &Input) -> anyhow::Result<Workflow> {
    let service = open_service(input.data_dir.as_deref(), input.memory)?.with_llm(input.model.settings());
    let id = service.create_dashboard()?.id;
    load(&service, &id, &input.files).await?;
    Ok(Workflow::new(service, id, !input.json))
}

fn catalog(state: State) -> Catalog {
    Catalog { datasets: state.datasets, links: state.links, problems: state.problems, ..Catalog::default() }
}

async fn inspect(input: Input) -> anyhow::Result<Output> {
    let catalog = catalog(open(&input).await?.state().await?);
    let text = if input.json { json::datasets(&catalog) } else { text::datasets(&catalog) };
    Ok(Output::complete(text))
}

async fn plan(arguments: PlanArguments) -> anyhow::Result<Output> {
    let mut workflow = open(&arguments.input).await?;
    workflow.plan(&arguments.ask, &arguments.revise).await?;
    let pending = workflow.state().await?.pending;
    let (plan, transcript) = (pending.as_ref(), &workflow.transcript.with_plan(pending.as_ref().map(|it| &it.plan)));
    let explanations = if arguments.explain { Some(workflow.explain(&arguments.ask).await?) } else { None };
    let text = if arguments.input.json {
        json::plan(plan, transcript, explanations.as_deref().map(explain::json))
    } else {
        explanations.as_deref().map(explain::text).unwrap_or_default() + &text::plan(plan, transcript)
    };
    Ok(Output { text, is_complete: transcript.is_complete() })
}

async fn build(arguments: BuildArguments) -> anyhow::Result<Output> {
    arguments.output.format()?;
    let mut workflow = open(&arguments.input).await?;
    if let Some((first, follow_ups)) = arguments.ask.split_first() {
        workflow.plan(first, &arguments.revise).await?;
        workflow.approve().await?;
        if let Some(path) = &arguments.save_recipe {
            recipe::save(&workflow, path).await?;
        }
        for request in follow_ups {
            workflow.act(request).await?;
        }
    }
    arguments.output.write(&workflow, &arguments.input.files).await?;
    shown(&workflow, arguments.input.json).await
}

async fn review(arguments: ReviewArguments) -> anyhow::Result<Output> {
    let is_picture_or_data = arguments.output.out.is_none() || arguments.output.format()?.is_some();
    anyhow::ensure!(is_picture_or_data, "A review writes YAML only in place. Use --fix, or name another kind of file.");
    let opened = file::Opened::at(&arguments.file)?;
    // Whoever wrote the file need not be someone who may run SQL with these credentials.
    if let Some(data) = opened.file.datasets.iter().find(|data| data.sql.is_some() && !arguments.allow_sql) {
        anyhow::bail!("“{}” is made by SQL in the file. Read it, and if you trust it add --allow-sql.", data.name);
    }
    let service = open_service(arguments.data_dir.as_deref(), arguments.memory)?;
    let id = service.open_file(&opened.file, opened.folder()).await?;
    let mut workflow = Workflow::new(service, id, !arguments.json);
    let before = workflow.state().await?.dashboard;
    workflow.review(&opened.file.accepted, arguments.fix).await?;
    let State { dashboard, kept, .. } = workflow.state().await?;
    if dashboard != before {
        let copy = opened.replace(&DashboardFile { dashboard, kept, ..opened.file.clone() })?;
        let kept = copy.map(|copy| format!(" Its earlier text, with any comments, is in {}.", copy.display()));
        eprintln!(
            "{}",
            text::printable(&format!("Repaired {}.{}", arguments.file.display(), kept.unwrap_or_default()))
        );
    }
    let data = opened
        .file
        .datasets
        .iter()
        .flat_map(|data| [&data.file].into_iter().chain(data.appended.iter().map(|more| &more.file)));
    arguments.output.write(&workflow, &data.map(|file| opened.folder().join(file)).collect::<Vec<_>>()).await?;
    shown(&workflow, arguments.json).await
}

async fn shown(workflow: &Workflow, as_json: bool) -> anyhow::Result<Output> {
    let state = workflow.state().await?;
    let (mut dashboard, catalog) = (state.dashboard.clone(), catalog(state));
    let (mut tables, results) = (Vec::new(), workflow.results().await?);
    dashboard.widgets.clear();
    for (widget, table) in results {
        dashboard.widgets.push(widget);
        match table {
            Ok(table) => tables.push(table),
            // The reviewers have already said why it has no result.
            Err(_) if !workflow.transcript.unresolved.is_empty() => tables.push(Table::default()),
            Err(error) => return Err(error.into()),
        }
    }
    let transcript = &workflow.transcript;
    Ok(Output {
        text: if as_json {
            json::dashboard(&dashboard, &catalog, &tables, transcript)
        } else {
            text::dashboard(&dashboard, &tables, transcript)
        },
        is_complete: workflow.transcript.is_complete(),
    })
}
