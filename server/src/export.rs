//! Writes a dashboard as a file. Every format but YAML is made from the one SVG that `charts` lays out.

mod definition;
mod page;
mod picture;
mod recipe;
mod schema;
mod yaml;

use std::path::Path;

use anyhow::{bail, ensure};
use chalkline_spec::{Dashboard, Dataset, Table, Widget, wording};

pub use definition::{AppendedFile, DashboardFile, DataFile};
pub use recipe::{recipe_from_yaml, recipe_to_yaml};
pub use schema::schema;

const REGULAR_FONT: &[u8] = include_bytes!("../../style/fonts/Inter-Regular.otf");
const STRONG_FONT: &[u8] = include_bytes!("../../style/fonts/Inter-SemiBold.otf");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Png,
    Pdf,
    Svg,
    Yaml,
}

impl Format {
    /// The format that a file's extension asks for.
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "html" | "htm" => Self::Html,
            "png" => Self::Png,
            "pdf" => Self::Pdf,
            "svg" => Self::Svg,
            "yaml" | "yml" => Self::Yaml,
            _ => bail!("Cannot export to {}: end its name with .html, .png, .pdf, .svg or .yaml.", path.display()),
        })
    }
}

pub struct Export<'a> {
    pub dashboard: &'a Dashboard,
    pub file: &'a DashboardFile,
    pub datasets: &'a [Dataset],
    /// The result of each widget's drawn query, in order.
    pub tables: &'a [Table],
}

impl Export<'_> {
    pub fn render(&self, format: Format) -> anyhow::Result<Vec<u8>> {
        let Dashboard { title, widgets, .. } = self.dashboard;
        ensure!(widgets.len() == self.tables.len(), "An export needs one result for each widget.");
        let coloured = |widget: &Widget| {
            widget.clone().with_colours(self.datasets.iter().find(|dataset| dataset.id == widget.query.dataset))
        };
        let widgets: Vec<(Widget, Table)> = widgets.iter().map(coloured).zip(self.tables.iter().cloned()).collect();
        let sheet = || chalkline_charts::sheet_svg(title, &self.sources(), &widgets);
        match format {
            Format::Html => Ok(page::html(title, &sheet(), &widgets).into_bytes()),
            Format::Png => picture::png(&sheet()),
            Format::Pdf => picture::pdf(&sheet()),
            Format::Svg => Ok(page::with_fonts(&sheet()).into_bytes()),
            Format::Yaml => Ok(self.file.to_yaml()?.into_bytes()),
        }
    }

    /// "orders.csv · 9,994 rows", for each dataset that is drawn.
    fn sources(&self) -> String {
        let is_drawn =
            |dataset: &&Dataset| self.dashboard.widgets.iter().any(|widget| widget.query.dataset == dataset.id);
        let describe = |dataset: &Dataset| {
            let is_sheet = Path::new(&dataset.file).file_stem().is_some_and(|stem| *stem != *dataset.name);
            let sheet = if is_sheet { format!(" ({})", dataset.name) } else { String::new() };
            let synthetic = if dataset.synthetic { " · synthetic" } else { "" };
            format!("{}{sheet} · {}{synthetic}", dataset.file, wording::counted(dataset.rows, "row"))
        };
        self.datasets.iter().filter(is_drawn).map(describe).collect::<Vec<_>>().join("; ")
    }
}
