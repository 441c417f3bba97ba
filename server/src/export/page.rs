//! Files for a browser. Each holds its fonts, runs no script and loads nothing.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chalkline_charts::{
    Colour, Colours, Paragraph, Run, Sheet, Size, draw, escape, footnote, headline, legend, plot_size, prose,
    sparkline, whole_grid,
};
use chalkline_spec::{Kind, Layout, Table, Widget};

use super::{REGULAR_FONT, STRONG_FONT};

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; font-src data:";
/// Each chart is drawn again at this width, since one that was only scaled down could not be read.
const PHONE_WIDTH: f32 = 326.0;

fn faces() -> String {
    let face = |(weight, font): (u32, &[u8])| {
        let font = STANDARD.encode(font);
        format!("@font-face{{font-family:Inter;font-weight:{weight};src:url(data:font/otf;base64,{font})}}")
    };
    [(400, REGULAR_FONT), (600, STRONG_FONT)].map(face).concat()
}

pub fn with_fonts(sheet: &str) -> String {
    sheet.replacen("</svg>", &format!("<style>{}</style></svg>", faces()), 1)
}

/// The cards on their grid, or in one column on a phone. `widgets` are in reading order.
pub fn html(sheet: &Sheet, widgets: &[(Widget, Table)]) -> String {
    let name = sheet.title.as_ref().or(widgets.first().map(|(widget, _)| &widget.title));
    let heading = sheet.title.iter().map(|title| element("h1", title)).collect::<String>();
    let stamp: String = sheet.stamp.iter().map(|line| element("p", line)).collect();
    let cards: String = widgets.iter().map(|(widget, table)| card(sheet, widget, table)).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{}</title>
<style>{STYLE}{}</style>
<header>{heading}{stamp}</header>
<main>{cards}</main>
</html>
"#,
        escape(name.map_or("", String::as_str)),
        faces()
    )
}

fn element(tag: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<{tag}>{}</{tag}>", escape(text)) }
}

fn card(sheet: &Sheet, widget: &Widget, table: &Table) -> String {
    let colours = Colours::Literal(sheet.colouring);
    let note = footnote(widget, table)
        .filter(|_| widget.kind != Kind::Pivot || table.is_cut_short() || widget.query.keeps_some());
    let (subtitle, note) = (element("small", &widget.subtitle()), element("small", &note.unwrap_or_default()));
    let (class, body) = match widget.kind {
        _ if widget.is_heading() => ("heading", String::new()),
        Kind::Kpi => ("figure", figure(widget, table, colours)),
        Kind::Text => ("text", prose(widget, table).iter().map(paragraph).collect()),
        Kind::Table | Kind::Pivot => ("table", subtitle + &numbers(widget, table, colours) + &note),
        _ => {
            let swatch = |colour: Colour| format!(r#"<i style="background:{}"></i>"#, colour.css(colours));
            let items: String = legend(widget, table)
                .iter()
                .map(|it| format!("<li>{}{}</li>", swatch(it.colour), escape(&it.label)))
                .collect();
            let (size, picked) = (plot_size(widget, table), sheet.selection.picked_in(widget, table));
            let [wide, narrow] = [size, Size { width: PHONE_WIDTH, height: size.height.max(220.0) }]
                .map(|size| draw(widget, table, size, &picked).to_file_svg(colours));
            let details =
                format!("<details><summary>The numbers</summary>{}</details>", numbers(widget, table, colours));
            let plots = format!(r#"<div class="wide">{wide}</div><div class="narrow">{narrow}</div>"#);
            ("chart", format!("{subtitle}<ul>{items}</ul>{plots}{note}{details}"))
        }
    };
    let (Layout { x, y, w, h }, title) = (widget.layout, element("h2", &widget.title));
    format!(r#"<section class="{class}" style="--place:{}/{}/span {h}/span {w}">{title}{body}</section>"#, y + 1, x + 1)
}

fn figure(widget: &Widget, table: &Table, colours: Colours) -> String {
    let headline = headline(widget, table);
    let line = |(lead, words): &(Option<(String, Colour)>, String)| {
        let lead = lead
            .as_ref()
            .map(|(lead, colour)| format!(r#"<b style="color:{}">{}</b> "#, colour.css(colours), escape(lead)));
        format!("<small>{}{}</small>", lead.unwrap_or_default(), escape(words))
    };
    let (trend, lines) = (sparkline(widget, table).map(|line| line.to_file_svg(colours)), headline.lines(widget));
    let (full, text) = (escape(&headline.full), escape(&headline.text));
    format!(
        r#"<p title="{full}">{text}{}</p>{}"#,
        trend.unwrap_or_default(),
        lines.iter().map(line).collect::<String>()
    )
}

fn paragraph(Paragraph { is_heading, depth, marker, runs }: &Paragraph) -> String {
    let run = |run: &Run| {
        element(
            if run.is_strong {
                "b"
            } else if run.is_emphasised {
                "em"
            } else {
                "span"
            },
            &run.text,
        )
    };
    let (runs, marker) = (runs.iter().map(run).collect::<String>(), escape(marker.as_deref().unwrap_or_default()));
    if *is_heading {
        format!("<h3>{runs}</h3>")
    } else {
        format!(r#"<p data-marker="{marker}" style="--depth:{depth}">{runs}</p>"#)
    }
}

fn numbers(widget: &Widget, table: &Table, colours: Colours) -> String {
    let grid = whole_grid(widget, table);
    let row = |tag: &str, place: Option<usize>, cells: &[String]| {
        let cell = |(column, text): (usize, &String)| {
            let class = if column < grid.key_columns { "" } else { r#" class="number""# };
            let mark = place.and_then(|place| grid.mark(place, column));
            let style = mark
                .map(|mark| format!(r#" style="color:{}" title="{}""#, Colour::of(mark).css(colours), mark.words()));
            format!("<{tag}{class}{}>{}</{tag}>", style.unwrap_or_default(), escape(text))
        };
        format!("<tr>{}</tr>", cells.iter().enumerate().map(cell).collect::<String>())
    };
    format!(
        r#"<div class="scroll" tabindex="0"><table><thead>{}</thead>{}<tfoot>{}</tfoot></table></div>"#,
        row("th", None, &grid.headings),
        grid.rows.iter().enumerate().map(|(place, cells)| row("td", Some(place), cells)).collect::<String>(),
        grid.total.iter().map(|cells| row("th", Some(grid.rows.len()), cells)).collect::<String>()
    )
}
