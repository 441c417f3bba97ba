//! The widgets that are set as text.

use chalkline_charts::{CellBar, Colours, Tone, grid, headline, sparkline};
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
        let remark = figure.remark(widget);
        let whole =
            figure.change.iter().map(|change| change.text.as_str()).chain([&*remark]).collect::<Vec<_>>().join(" ");
        let change = figure.change.map(|change| {
            let tone = match change.tone {
                Tone::Good => "good",
                Tone::Bad => "bad",
                Tone::Neutral => "",
            };
            view! { <strong class=tone>{change.text}</strong>" " }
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
            <p class="caption clipped" title=whole>{change}{remark}</p>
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
        let Some(key) = key.cloned() else { return text.into_any() };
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
        let heading = |(at, text): (usize, &String)| view! { <th class:number={at >= keys}>{text.clone()}</th> };
        let headings = grid.headings.iter().enumerate().map(heading).collect_view();
        let row = |(row, cells): (usize, &Vec<String>)| {
            let cell = |(at, text): (usize, &String)| {
                let content = key_cell(text.clone(), grid.keys[row].as_ref().filter(|_| at == 0));
                view! { <td class:number={at >= keys} style:background=grid.bar(row, at).map(bar)>{content}</td> }
            };
            view! { <tr>{cells.iter().enumerate().map(cell).collect_view()}</tr> }
        };
        let rows = grid.rows.iter().enumerate().map(row).collect_view();
        let total = grid.total.as_ref().map(|cells| {
            let cell = |(at, text): (usize, &String)| view! { <td class:number={at >= keys}>{text.clone()}</td> };
            view! { <tfoot><tr>{cells.iter().enumerate().map(cell).collect_view()}</tr></tfoot> }
        });
        Some(
            view! {
                <div class="table-scroll" tabindex="0">
                    <table><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody>{total}</table>
                </div>
            }
            .into_any(),
        )
    }
}

/// The CSS background that draws it.
fn bar(CellBar { from, to, colour }: CellBar) -> String {
    let tint = format!("color-mix(in srgb, {} 20%, transparent)", colour.css(Colours::Variables));
    let [from, to] = [from, to].map(|end| end * 100.0);
    let stops = format!("transparent {from}%, {tint} {from}% {to}%, transparent {to}%");
    format!("linear-gradient(to right, {stops}) center / calc(100% - 12px) 66% no-repeat")
}

/// Picks a key of a widget's first dimension.
pub fn pick(drawn: Drawn, picks: Picks, key: Value, adding: bool) {
    let Some((widget, _)) = drawn.get_untracked() else { return };
    if let Some(field) = widget.query.dimensions.into_iter().next() {
        picks.toggle(Source::Widget(widget.id), widget.query.dataset, field, key, adding);
    }
}
