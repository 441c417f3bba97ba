//! Files for a browser. Each holds its fonts, runs no script and loads nothing.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chalkline_charts::{escape, footnote, grid};
use chalkline_spec::{Kind, Table, Widget};

use super::{REGULAR_FONT, STRONG_FONT};

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; font-src data:";

pub fn with_fonts(sheet: &str) -> String {
    let face = |(weight, font): (u32, &[u8])| {
        let font = STANDARD.encode(font);
        format!("@font-face{{font-family:Inter;font-weight:{weight};src:url(data:font/otf;base64,{font})}}")
    };
    let faces = [(400, REGULAR_FONT), (600, STRONG_FONT)].map(face).concat();
    sheet.replacen("</svg>", &format!("<style>{faces}</style></svg>"), 1)
}

/// The sheet, and beneath it each widget's numbers as a table.
pub fn html(title: &str, sheet: &str, widgets: &[(Widget, Table)]) -> String {
    let tables: String = widgets
        .iter()
        .filter(|(widget, _)| !matches!(widget.kind, Kind::Kpi | Kind::Text))
        .map(|(widget, table)| numbers(widget, table))
        .collect();
    let heading = if tables.is_empty() { "" } else { "<h2>The numbers</h2>" };
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{}</title>
<style>{STYLE}</style>
<main>{}<section>{heading}{tables}</section></main>
</html>
"#,
        escape(title),
        with_fonts(sheet)
    )
}

fn numbers(widget: &Widget, table: &Table) -> String {
    let grid = grid(widget, table);
    let row = |tag: &str, cells: &[String]| {
        let cell = |(column, text): (usize, &String)| {
            let class = if column < grid.key_columns { "" } else { r#" class="number""# };
            format!("<{tag}{class}>{}</{tag}>", escape(text))
        };
        format!("<tr>{}</tr>", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let caption = [widget.caption()].into_iter().chain(footnote(widget, table)).collect::<Vec<_>>().join(" · ");
    format!(
        "<details><summary>{}</summary><table><caption>{}</caption>{}{}{}</table></details>",
        escape(&widget.title),
        escape(&caption),
        row("th", &grid.headings),
        grid.rows.iter().map(|cells| row("td", cells)).collect::<String>(),
        grid.total.iter().map(|cells| row("th", cells)).collect::<String>()
    )
}
