//! The widgets that are set as text.

use chalkline_charts::{Tone, grid, headline};
use chalkline_spec::{Source, Value};
use leptos::prelude::*;

use super::Picks;
use super::card::Drawn;

#[component]
pub fn Headline(drawn: Drawn) -> impl IntoView {
    move || {
        let drawn = drawn.read();
        let (widget, table) = drawn.as_ref()?;
        let (figure, caption) = (headline(widget, table), widget.caption());
        let beneath = match figure.change {
            None => view! { <p class="caption clipped" title=caption.clone()>{caption.clone()}</p> }.into_any(),
            Some(change) => {
                let tone = match change.tone {
                    Tone::Good => "good",
                    Tone::Bad => "bad",
                    Tone::Neutral => "",
                };
                let whole = format!("{} {}", change.text, change.label);
                view! { <p class="caption clipped" title=whole><strong class=tone>{change.text}</strong>" "{change.label}</p> }
                    .into_any()
            }
        };
        let length = figure.text.chars().count().to_string();
        Some(view! {
            <p class="figure" style=("--length", length) title=format!("{caption}: {}", figure.full)>{figure.text}</p>
            {beneath}
        })
    }
}

/// A click on a row's first key picks it, as a click on a bar does.
#[component]
pub fn RowTable(drawn: Drawn) -> impl IntoView {
    let picks = Picks::current();
    let picked =
        Memo::new(move |_| drawn.read().as_ref().map(|(widget, _)| picks.keys(&Source::Widget(widget.id.clone()))));
    let key_cell = move |text: String, key: Option<&Value>| {
        let Some(key) = key.filter(|key| !matches!(key, Value::Other(_))).cloned() else { return text.into_any() };
        let own = key.clone();
        let pressed = move || picked.read().as_ref().is_some_and(|keys| keys.contains(&own)).to_string();
        let pick = move |event: web_sys::MouseEvent| pick(drawn, picks, key.clone(), event.shift_key());
        view! { <button class="row-key" aria-pressed=pressed on:click=pick>{text}</button> }.into_any()
    };
    move || {
        let drawn = drawn.read();
        let (widget, table) = drawn.as_ref()?;
        if table.rows.is_empty() {
            return Some(view! { <p class="card-note">"No rows to show"</p> }.into_any());
        }
        let grid = grid(widget, table);
        let keys = grid.key_columns;
        let headings = grid.headings.into_iter().enumerate();
        let headings = headings.map(|(at, text)| view! { <th class:number={at >= keys}>{text}</th> }).collect_view();
        let row = |(cells, values): (Vec<String>, &Vec<Value>)| {
            let cell = |(at, text)| view! { <td class:number={at >= keys}>{key_cell(text, values.first().filter(|_| at == 0 && keys > 0))}</td> };
            view! { <tr>{cells.into_iter().enumerate().map(cell).collect_view()}</tr> }
        };
        let rows = grid.rows.into_iter().zip(&table.rows).map(row).collect_view();
        Some(
            view! {
                <div class="table-scroll" tabindex="0">
                    <table><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table>
                </div>
            }
            .into_any(),
        )
    }
}

/// Picks a key of a widget's first dimension.
pub fn pick(drawn: Drawn, picks: Picks, key: Value, adding: bool) {
    let Some((widget, _)) = drawn.get_untracked() else { return };
    if let Some(field) = widget.query.dimensions.into_iter().next() {
        picks.toggle(Source::Widget(widget.id), widget.query.dataset, field, key, adding);
    }
}
