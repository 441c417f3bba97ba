//! The one place where a scene becomes markup, and so the one place where its text is escaped.

use crate::shape::{Align, Label, Outline, Paint, Point, Shape};
use crate::sheet::prose::Line;
use crate::text::Font;
use crate::{Colour, Colours, Hit, Scene, Size};

/// Where the markup is bound for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Medium {
    /// The app, which draws its own tooltips and answers clicks.
    Page,
    File,
}

/// Makes text safe in the content and the quoted attributes of XML and HTML, dropping the characters that XML forbids.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\t' | '\n' | '\r' => escaped.push(letter),
            ..' ' | '\u{fffe}' | '\u{ffff}' => {}
            _ => escaped.push(letter),
        }
    }
    escaped
}

impl Scene {
    /// Each hit is an element of class `hit`, whose `data-hit` is its place in [`Scene::hits`]. Its children of class
    /// `guide` have no opacity until a style sheet gives them some. Only one is a tab stop.
    pub fn to_svg(&self, colours: Colours) -> String {
        document(self.size, &self.markup(colours, Medium::Page))
    }

    /// With the browser's own tooltips, and nothing to click.
    pub fn to_file_svg(&self, colours: Colours) -> String {
        document(self.size, &self.markup(colours, Medium::File))
    }

    pub(crate) fn markup(&self, colours: Colours, medium: Medium) -> String {
        let shapes = |shapes: &[Shape]| shapes.iter().map(|one| shape(one, colours)).collect::<String>();
        let mut markup = shapes(&self.shapes);
        let stop = self.regions.iter().position(|region| region.is_selected).unwrap_or(0);
        for (index, (hit, region)) in self.hits.iter().zip(&self.regions).enumerate() {
            let summary = escape(&self.summary(hit));
            if medium == Medium::File {
                markup += &format!(r#"<g pointer-events="all"><title>{summary}</title>{}</g>"#, shapes(&region.shapes));
                continue;
            }
            markup += &format!(r#"<g class="hit" data-hit="{index}" role="button" aria-label="{summary}""#);
            if hit.key.is_some() {
                markup += &format!(r#" aria-pressed="{}""#, region.is_selected);
            }
            let order = if index == stop { 0 } else { -1 };
            markup += &format!(r#" tabindex="{order}" pointer-events="all">{}"#, shapes(&region.shapes));
            if !region.guides.is_empty() {
                let guides = shapes(&region.guides);
                markup += &format!(r#"<g class="guide" opacity="0" pointer-events="none">{guides}</g>"#);
            }
            markup += "</g>";
        }
        let labels = shapes(&self.overlay) + &self.labels.iter().map(|one| label(one, colours)).collect::<String>();
        match medium {
            Medium::Page => format!(r#"{markup}<g pointer-events="none">{labels}</g>"#),
            Medium::File => markup + &labels,
        }
    }

    /// "West: 725,457.82", or with several series "West: Retail 12, Trade 30".
    fn summary(&self, hit: &Hit) -> String {
        let lines = hit.lines.iter().enumerate().map(|(index, line)| {
            if index == 0 && self.series == 1 { line.value.clone() } else { format!("{} {}", line.label, line.value) }
        });
        format!("{}: {}", hit.title, lines.collect::<Vec<_>>().join(", "))
    }
}

pub(crate) fn document(size: Size, markup: &str) -> String {
    let (width, height) = (px(size.width), px(size.height));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"Inter, system-ui, sans-serif\" fill=\"none\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">{markup}</svg>"
    )
}

pub(crate) fn moved((x, y): Point, markup: &str) -> String {
    format!(r#"<g transform="translate({} {})">{markup}</g>"#, px(x), px(y))
}

fn px(length: f32) -> f32 {
    (length * 100.0).round() / 100.0 + 0.0
}

fn shape(Shape { outline, paint }: &Shape, colours: Colours) -> String {
    let list =
        |points: &[Point]| points.iter().map(|(x, y)| format!("{},{}", px(*x), px(*y))).collect::<Vec<_>>().join(" ");
    let element = match outline {
        Outline::Rectangle(bounds) => {
            let [x, y, width, height] = [bounds.left, bounds.top, bounds.width(), bounds.height()].map(px);
            let corner = px(paint.corner.min(width / 2.0).min(height / 2.0));
            let corner = if corner > 0.0 { format!(r#" rx="{corner}""#) } else { String::new() };
            format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}"{corner}"#)
        }
        Outline::Circle((x, y), radius) => format!(r#"circle cx="{}" cy="{}" r="{}""#, px(*x), px(*y), px(*radius)),
        Outline::Path(points) => format!(r#"polyline points="{}""#, list(points)),
        Outline::Polygon(points) => format!(r#"polygon points="{}""#, list(points)),
    };
    format!("<{element}{}/>", attributes(paint, colours))
}

fn attributes(paint: &Paint, colours: Colours) -> String {
    let mut attributes = String::new();
    if let Some(colour) = paint.fill {
        attributes += &format!(r#" fill="{}""#, colour.css(colours));
    }
    if let Some((colour, width)) = paint.stroke {
        attributes += &format!(r#" stroke="{}" stroke-width="{width}""#, colour.css(colours));
    }
    if paint.is_dotted {
        attributes += r#" stroke-dasharray="1.5 4.5""#;
    }
    if paint.opacity < 1.0 {
        attributes += &format!(r#" opacity="{}""#, px(paint.opacity));
    }
    attributes
}

fn label(Label { text, at, align, font, colour, is_turned }: &Label, colours: Colours) -> String {
    let anchor = match align {
        Align::Start => "",
        Align::Middle => r#" text-anchor="middle""#,
        Align::End => r#" text-anchor="end""#,
    };
    let weight = if font.is_strong { r#" font-weight="600""# } else { "" };
    // Half the height of a capital: renderers disagree about `dominant-baseline`.
    let baseline = at.1 + font.size * 0.36;
    let turn =
        if *is_turned { format!(r#" transform="rotate(-90 {} {})""#, px(at.0), px(at.1)) } else { String::new() };
    format!(
        r#"<text x="{}" y="{}" font-size="{}" fill="{}"{anchor}{weight}{turn}>{}</text>"#,
        px(at.0),
        px(baseline),
        px(font.size),
        colour.css(colours),
        escape(text)
    )
}

/// One text in several weights, so that the renderer itself spaces them.
pub(crate) fn runs(Line { at: (x, y), runs }: &Line, colours: Colours) -> String {
    let run = |(text, font): &(&str, Font)| {
        format!(
            r#"<tspan font-size="{}" font-weight="{}">{}</tspan>"#,
            px(font.size),
            if font.is_strong { 600 } else { 400 },
            escape(text)
        )
    };
    let (fill, runs) = (Colour::Text.css(colours), runs.iter().map(run).collect::<String>());
    format!(r#"<text x="{}" y="{}" fill="{fill}">{runs}</text>"#, px(*x), px(y + 4.7))
}
