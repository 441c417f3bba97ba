//! Headline figures and text boxes.

use chalkline_charts::{Colours, Paragraph, Run, headline, prose, sparkline};
use leptos::prelude::*;

use crate::state::Drawn;

#[component]
pub fn Headline(drawn: Drawn) -> impl IntoView {
    move || {
        let drawn = drawn.read();
        let (widget, table) = drawn.as_ref()?;
        let (figure, caption) = (headline(widget, table), widget.caption());
        let lines = figure.lines(widget);
        let lines = lines.into_iter().map(|(lead, words)| {
            let lead = lead
                .map(|(lead, colour)| view! { <strong style:color=colour.css(Colours::Variables)>{lead}</strong>" " });
            view! { <p class="caption">{lead}{words}</p> }
        });
        let line = sparkline(widget, table).zip(widget.style.sparkline.as_ref()).map(|(scene, periods)| {
            let name = format!("By {}", periods.describe());
            view! { <span class="sparkline" role="img" title=name.clone() aria-label=name inner_html=scene.to_svg(Colours::Variables) /> }
        });
        let length = figure.text.chars().count().to_string();
        Some(view! {
            <div class="figure-row">
                <p class="figure" style=("--length", length) title=format!("{caption}: {}", figure.full)>{figure.text}</p>
                {line}
            </div>
            <div class="beneath">{lines.collect_view()}</div>
        })
    }
}

#[component]
pub fn Prose(drawn: Drawn) -> impl IntoView {
    let run = |Run { text, is_strong, is_emphasised, is_code, link }: Run| {
        let words =
            view! { <span class:strong=is_strong class:emphasised=is_emphasised class:code=is_code>{text}</span> };
        match link {
            Some(link) => view! { <a href=link target="_blank" rel="noopener noreferrer">{words}</a> }.into_any(),
            None => words.into_any(),
        }
    };
    let paragraph = move |Paragraph { is_heading, depth, marker, runs }: Paragraph| {
        let runs = runs.into_iter().map(run).collect_view();
        if is_heading {
            view! { <h3>{runs}</h3> }.into_any()
        } else {
            view! { <p data-marker=marker style=("--depth", depth.min(6).to_string())>{runs}</p> }.into_any()
        }
    };
    let paragraphs = move || {
        drawn.read().as_ref().map(|(widget, table)| prose(widget, table).into_iter().map(paragraph).collect_view())
    };
    view! { <div class="prose" tabindex="0">{paragraphs}</div> }
}
