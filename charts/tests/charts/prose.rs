use chalkline_charts::prose;
use chalkline_spec::{Kind, Table, Widget};

use crate::fixtures::*;

fn note(text: &str) -> (Widget, Table) {
    let mut widget = widget(Kind::Text, vec![]);
    text.clone_into(&mut widget.style.text);
    (widget, table([vec![cell(1234.5)]]))
}

#[test]
fn markdown_is_read_and_figures_are_quoted() {
    let (widget, table) = note("# Week\nWe took **{Takings}**, not {Costs}.\n\n3. one\n4. two\n   - inner");
    let written: Vec<String> = prose(&widget, &table)
        .into_iter()
        .map(|it| {
            let runs =
                it.runs.iter().map(|run| if run.is_strong { format!("[{}]", run.text) } else { run.text.clone() });
            format!("{} {} {} {}", it.is_heading, it.depth, it.marker.unwrap_or_default(), runs.collect::<String>())
        })
        .collect();
    assert_eq!(
        written,
        [
            "true 0  Week",
            "false 0  We took [1,234.50], not {Costs}.",
            "false 1 3. one",
            "false 1 4. two",
            "false 2 • inner"
        ]
    );
}

#[test]
fn markup_stays_text_and_only_web_links_lead_anywhere() {
    let card =
        note("<script>x()</script>\n\n[a](javascript:x()) [b](https://example.org) ![c](https://example.org/c.png)");
    let links: Vec<String> =
        prose(&card.0, &card.1).into_iter().flat_map(|it| it.runs).filter_map(|run| run.link).collect();
    assert_eq!(links, ["https://example.org"]);
    let drawing = Drawing::read(&sheet_svg("", "", &[card]));
    assert!(drawing.all("script").is_empty() && drawing.all("image").is_empty());
    assert!(drawing.all("tspan").iter().any(|text| text.text.trim() == "<script>x()</script>"));
}
