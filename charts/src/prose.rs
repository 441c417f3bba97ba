//! A text box's Markdown as plain blocks. Markup in it stays text, and nothing is loaded.

use chalkline_spec::{Table, Widget};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::{digits, summary};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paragraph {
    pub is_heading: bool,
    /// How many lists or quotations hold it.
    pub depth: usize,
    /// A bullet or a number.
    pub marker: Option<String>,
    pub runs: Vec<Run>,
}

impl Paragraph {
    pub fn text(&self) -> String {
        self.runs.iter().map(|run| run.text.as_str()).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub text: String,
    pub is_strong: bool,
    pub is_emphasised: bool,
    pub is_code: bool,
    /// Only ever a web or a mail address.
    pub link: Option<String>,
}

/// Each measure's name in braces is replaced by its value. A summary's sentences come last.
pub fn prose(widget: &Widget, table: &Table) -> Vec<Paragraph> {
    let (mut done, mut open, mut look) = (Vec::new(), Paragraph::default(), Run::default());
    let (mut lists, mut depth): (Vec<Option<u64>>, usize) = Default::default();
    let mut close = |open: &mut Paragraph| {
        if !open.runs.is_empty() {
            done.push(std::mem::take(open));
        }
    };
    for event in pulldown_cmark::TextMergeStream::new(Parser::new(&widget.style.text)) {
        let mut write = |text: &str, is_code: bool| {
            open.depth = depth;
            open.runs.push(Run { text: quoting(text, widget, table), is_code, ..look.clone() });
        };
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => write(&text, false),
            Event::Code(text) => write(&text, true),
            Event::SoftBreak => write(" ", false),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => look.is_strong = matches!(event, Event::Start(_)),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                look.is_emphasised = matches!(event, Event::Start(_))
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let is_safe = ["https://", "http://", "mailto:"].iter().any(|scheme| dest_url.starts_with(scheme));
                look.link = is_safe.then(|| dest_url.into_string());
            }
            Event::End(TagEnd::Link) => look.link = None,
            Event::Start(Tag::Heading { .. }) => open.is_heading = true,
            Event::Start(Tag::List(first)) => {
                close(&mut open);
                lists.push(first);
                depth += 1;
            }
            Event::End(TagEnd::List(_)) => {
                lists.pop();
                depth -= 1;
            }
            Event::Start(Tag::BlockQuote(_)) => depth += 1,
            Event::End(TagEnd::BlockQuote(_)) => depth -= 1,
            Event::Start(Tag::Item) => {
                let number = lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                open.marker = Some(number.map_or_else(|| "•".to_owned(), |number| format!("{number}.")));
            }
            Event::HardBreak
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => {
                close(&mut open);
                open = Paragraph::default();
            }
            _ => {}
        }
    }
    if widget.has_numbers() {
        done.extend(summary::paragraphs(widget, table));
    }
    done
}

fn quoting(text: &str, widget: &Widget, table: &Table) -> String {
    let figures = widget.query.measures.iter().zip(table.rows.first().into_iter().flatten());
    figures.fold(text.to_owned(), |text, (measure, value)| {
        text.replace(&format!("{{{}}}", measure.name), &digits::full(value, &measure.format))
    })
}
