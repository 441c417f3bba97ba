//! Writes a dashboard as a file. Every picture is made from the one SVG that `charts` lays out.

mod definition;
mod page;
mod picture;
mod recipe;
mod schema;
mod spreadsheet;
mod stamp;
mod yaml;

use chalkline_charts::Sheet;
use chalkline_spec::api::FileFormat;
use chalkline_spec::{Table, Widget};

pub use definition::{AppendedFile, DashboardFile, DataFile};
pub use recipe::{recipe_from_yaml, recipe_to_yaml};
pub use schema::schema;
pub(crate) use spreadsheet::{MOST_SHEET_ROWS, Rows, spreadsheet};
pub(crate) use stamp::stamp;

const REGULAR_FONT: &[u8] = include_bytes!("../../style/fonts/Inter-Regular.otf");
const STRONG_FONT: &[u8] = include_bytes!("../../style/fonts/Inter-SemiBold.otf");

pub(crate) fn picture(format: FileFormat, sheet: &Sheet, widgets: &[(Widget, Table)]) -> anyhow::Result<Vec<u8>> {
    let svg = sheet.svg(widgets);
    match format {
        FileFormat::Html => {
            let title = sheet.title.as_ref().or(widgets.first().map(|(widget, _)| &widget.title));
            Ok(page::html(title.map_or("", String::as_str), &svg, widgets).into_bytes())
        }
        FileFormat::Png => picture::png(&svg),
        FileFormat::Pdf => picture::pdf(&svg),
        FileFormat::Svg => Ok(page::with_fonts(&svg).into_bytes()),
        FileFormat::Csv | FileFormat::Xlsx => anyhow::bail!("A .{} file holds no picture.", format.extension()),
    }
}
