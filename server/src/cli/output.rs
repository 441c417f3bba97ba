//! `--out`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use chalkline_spec::api::{ExportRequest, FileFormat, Paper, Viewpoint};
use chalkline_spec::{Widget, wording};

use super::arguments::OutputArguments;
use super::file;
use super::workflow::Workflow;

impl OutputArguments {
    /// What the file's extension asks for. There is none for YAML, or without a file.
    pub fn format(&self) -> anyhow::Result<Option<FileFormat>> {
        let Some(path) = &self.out else { return Ok(None) };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if matches!(&*extension, "yaml" | "yml") {
            ensure!(
                self.widget.is_none() && !self.source_rows,
                "YAML holds a whole dashboard. Leave out --widget and --source-rows."
            );
            return Ok(None);
        }
        let is_named = |format: &FileFormat| format.extension() == if extension == "htm" { "html" } else { &extension };
        let unknown = || {
            format!(
                "Cannot export to {}: end its name with .html, .png, .pdf, .svg, .yaml, .xlsx or .csv.",
                path.display()
            )
        };
        FileFormat::ALL.into_iter().find(is_named).with_context(unknown).map(Some)
    }

    /// `files` are the data files that a YAML file is to name.
    pub async fn write(&self, workflow: &Workflow, files: &[PathBuf]) -> anyhow::Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        let unwritable =
            || format!("{} cannot be written. Check that its folder exists and is writable", path.display());
        let is_input = path
            .canonicalize()
            .is_ok_and(|out| files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == out)));
        ensure!(
            !is_input,
            "{} is one of the data files, and is left as it was. Give --out another name.",
            path.display()
        );
        let bytes = match self.format()? {
            None => {
                // A database goes by the address that its dataset has, which holds no credentials.
                let files: Vec<PathBuf> = files.iter().filter(|file| file.is_file()).cloned().collect();
                workflow.dashboard_file(&file::places(&files, path).with_context(unwritable)?)?.to_yaml()?.into_bytes()
            }
            Some(format) => {
                let widgets = workflow.state().await?.dashboard.widgets;
                let named = |name: &String| {
                    let is_named =
                        |widget: &&Widget| widget.id.0 == *name || widget.title.to_lowercase() == name.to_lowercase();
                    let titles = wording::listed(widgets.iter().map(|widget| format!("“{}”", widget.title)), "or");
                    widgets
                        .iter()
                        .find(is_named)
                        .with_context(|| format!("No widget is called “{name}”. Name {titles}."))
                };
                let widget = self.widget.as_ref().map(named).transpose()?.map(|widget| widget.id.clone());
                let source_rows = self.source_rows.then(Vec::new);
                let paper = if self.paper == "letter" { Paper::Letter } else { Paper::A4 };
                workflow
                    .export(&ExportRequest { format, widget, viewpoint: Viewpoint::default(), source_rows, paper })
                    .await?
            }
        };
        std::fs::write(path, bytes).with_context(unwritable)
    }
}
