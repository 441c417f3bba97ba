//! Any widget's numbers as a table that a viewer can sort and page through.

use chalkline_charts::{CellBar, Colour, Colours, Grid, grid};
use chalkline_spec::{Attainment, Kind, Value};
use leptos::prelude::*;

use crate::controls::{Pager, move_stop, step_among};
use crate::state::{Drawn, Picks};

const PAGE_ROWS: usize = 50;

/// In a table widget, a click on a row's first key picks it, as a click on a bar does.
#[component]
pub fn RowTable(drawn: Drawn) -> impl IntoView {
    let picks = Picks::current();
    let cells: Memo<Grid> =
        Memo::new(move |_| drawn.read().as_ref().map(|(widget, table)| grid(widget, table)).unwrap_or_default());
    let headings = Memo::new(move |_| cells.with(|cells| (cells.headings.clone(), cells.key_columns)));
    // A column, and whether it runs downwards.
    let (sorted, offset) = (RwSignal::new(None::<(usize, bool)>), RwSignal::new(0));
    Effect::watch(move || headings.track(), move |(), _, _| sorted.set(None), false);
    Effect::watch(move || (cells.track(), sorted.track()), move |_, _, _| offset.set(0), false);
    let picked = Memo::new(move |_| {
        drawn.read().as_ref().map(|(widget, table)| picks.selection.read().picked_in(widget, table))
    });
    let can_pick =
        move || drawn.read().as_ref().is_some_and(|(widget, _)| matches!(widget.kind, Kind::Table | Kind::Pivot));

    let heading = move |at: usize, text: String, is_number: bool| {
        let direction = move || sorted.get().filter(|(column, _)| *column == at).map(|(_, descending)| descending);
        // Numbers start with the largest. A third click brings back the widget's own order.
        let sort = move |_| {
            sorted.set(match untrack(direction) {
                None => Some((at, is_number)),
                Some(descending) => (descending == is_number).then_some((at, !descending)),
            })
        };
        let order = move || direction().map(|descending| if descending { "descending" } else { "ascending" });
        view! { <th class:number=is_number aria-sort=order><button on:click=sort>{text}</button></th> }
    };
    let head = move || {
        let (texts, keys) = headings.get();
        texts.into_iter().enumerate().map(|(at, text)| heading(at, text, at >= keys)).collect_view()
    };
    let key_cell = move |text: String, keys: Vec<Value>, filters: bool, is_first: bool| {
        let has_field = drawn.read_untracked().as_ref().is_some_and(|(widget, _)| widget.picks_by().is_some());
        let own = keys.first().cloned().filter(|_| filters && has_field);
        let pressed = move || Some(picked.read().as_ref()?.contains(own.as_ref()?).to_string());
        let keys: Vec<(usize, Value)> = keys.into_iter().enumerate().collect();
        let pick = move |event: web_sys::MouseEvent| {
            drawn.get_untracked().iter().for_each(|drawn| picks.click(drawn, &keys, filters, event.shift_key()))
        };
        view! { <button class="row-key" tabindex=if is_first { "0" } else { "-1" } aria-pressed=pressed title=text.clone() on:click=pick>{text.clone()}</button> }.into_any()
    };
    let body = move || {
        let grid = cells.read();
        let order = sorted
            .get()
            .map_or_else(|| (0..grid.rows.len()).collect(), |(column, descending)| grid.order(column, descending));
        let row = |(place, row): (usize, usize)| {
            let cell = |(at, text): (usize, &String)| {
                let content = if at == 0 && grid.key_columns > 0 && can_pick() {
                    key_cell(
                        text.clone(),
                        grid.values[row][..grid.key_columns].to_vec(),
                        grid.keys[row].is_some(),
                        place == 0,
                    )
                } else {
                    text.clone().into_any()
                };
                view! { <td class:number={at >= grid.key_columns} style:color=ink(grid.mark(row, at)) title=grid.mark(row, at).map(Attainment::words) style:background=grid.bar(row, at).map(bar)>{content}</td> }
            };
            view! { <tr>{grid.rows[row].iter().enumerate().map(cell).collect_view()}</tr> }
        };
        order.into_iter().skip(offset.get() as usize).take(PAGE_ROWS).enumerate().map(row).collect_view()
    };
    let total = move || {
        let grid = cells.read();
        let cell = |(at, text): (usize, &String)| view! { <td class:number={at >= grid.key_columns} style:color=ink(grid.mark(grid.rows.len(), at))>{text.clone()}</td> };
        grid.total
            .as_ref()
            .map(|cells| view! { <tfoot><tr>{cells.iter().enumerate().map(cell).collect_view()}</tr></tfoot> })
    };
    let area = NodeRef::<leptos::html::Div>::new();
    let count = Memo::new(move |_| cells.read().rows.len() as u64);
    view! {
        <Show when={move || count.get() > 0} fallback=|| view! { <p class="card-note">"No rows to show"</p> }>
            <div
                class="table-scroll"
                tabindex="0"
                node_ref=area
                on:focusin=move |event| _ = area.get_untracked().map(|area| move_stop(&area, ".row-key", &event))
                on:keydown=move |event| _ = area.get_untracked().map(|area| step_among(&area, ".row-key", &event))
            >
                <table><thead><tr>{head}</tr></thead><tbody>{body}</tbody>{total}</table>
            </div>
        </Show>
        <Show when={move || count.get() > PAGE_ROWS as u64}>
            <Pager offset total=count step={PAGE_ROWS as u64} go=move |row| offset.set(row) />
        </Show>
    }
}

fn ink(mark: Option<Attainment>) -> Option<String> {
    mark.map(|mark| Colour::of(mark).css(Colours::Variables))
}

/// The CSS background that draws it.
fn bar(CellBar { from, to, colour }: CellBar) -> String {
    let tint = format!("color-mix(in srgb, {} 20%, transparent)", colour.css(Colours::Variables));
    let [from, to] = [from, to].map(|end| end * 100.0);
    let stops = format!("transparent {from}%, {tint} {from}% {to}%, transparent {to}%");
    format!("linear-gradient(to right, {stops}) center / calc(100% - 12px) 66% no-repeat")
}
