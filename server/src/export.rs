//! Writes a dashboard as a file. Every picture is made from the SVG that `charts` lays out.

mod definition;
mod page;
mod picture;
mod recipe;
mod rows;
mod schema;
mod spreadsheet;
mod stamp;
mod yaml;

use chalkline_charts::Sheet;
use chalkline_spec::api::{FileFormat, Paper};
use chalkline_spec::{Table, Widget};

pub use definition::{AppendedFile, DashboardFile, DataFile};
pub use recipe::{recipe_from_yaml, recipe_to_yaml};
pub(crate) use rows::Rows;
pub use schema::schema;
pub(crate) use spreadsheet::{MOST_SHEET_ROWS, spreadsheet};
pub(crate) use stamp::{in_words, stamp};

const REGULAR_FONT: &[u8] = include_bytes!("../../style/fonts/Inter-Regular.otf");
const STRONG_FONT: &[u8] = include_bytes!("../../style/fonts/Inter-SemiBold.otf");

pub(crate) fn picture(
    format: FileFormat,
    paper: Paper,
    sheet: &Sheet,
    widgets: &[(Widget, Table)],
) -> anyhow::Result<Vec<u8>> {
    match format {
        FileFormat::Html => Ok(page::html(sheet, widgets).into_bytes()),
        FileFormat::Png => picture::png(&sheet.svg(widgets)),
        FileFormat::Pdf => {
            // In points, lying on the long side, where the grid's text comes out at about ten.
            let [width, height] = if paper == Paper::Letter { [792.0, 612.0] } else { [841.89, 595.28] };
            picture::pdf(&sheet.pages(widgets, height / width), [width, height])
        }
        FileFormat::Svg => Ok(page::with_fonts(&sheet.svg(widgets)).into_bytes()),
        FileFormat::Csv | FileFormat::Xlsx => anyhow::bail!("A .{} file holds no picture.", format.extension()),
    }
}
