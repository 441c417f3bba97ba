use chalkline_charts::{Colour, Colours, Hit, Size, draw_in_full, legend};
use chalkline_spec::Kind;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent, MouseEvent, PointerEvent};

use super::brush::Brush;
use super::marks::Marks;
use super::outlines::{self, Outlines};
use crate::controls::{move_stop, on_resize, step_among};
use crate::state::{Drawn, Lookahead, Picks};

/// A chart at its container's real size, with its legend and tooltip.
#[component]
pub fn Plot(drawn: Drawn) -> impl IntoView {
    let picks = Picks::current();
    let area = NodeRef::<html::Div>::new();
    let size = RwSignal::new(None);
    on_resize(area, move |area| {
        size.try_set(Some(Size { width: area.offset_width() as f32, height: area.offset_height() as f32 }));
    });
    // Apart, so that a pick in another chart does not draw this one again before its numbers come.
    let picked = Memo::new(move |_| {
        drawn.read().as_ref().map(|(widget, table)| picks.selection.read().picked_in(widget, table)).unwrap_or_default()
    });
    let scene = Memo::new(move |_| {
        let picked = picked.get();
        let drawn = drawn.read();
        let (widget, table) = drawn.as_ref()?;
        if widget.kind == Kind::Map && outlines::wanted() != Outlines::Here {
            return None;
        }
        Some(draw_in_full(widget, table, size.get()?, &picked))
    });
    let pointed = RwSignal::new(None::<usize>);
    let hit = move |index: usize| scene.read().as_ref()?.hits.get(index).cloned();
    let choose = move |event: &Event, adding: bool| {
        if let Some((hit, drawn)) = hit_index(event).and_then(|index| untrack(|| hit(index).zip(drawn.get())))
            // A forecast, or a waterfall that is not on the dashboard, has no rows to pick.
            && !drawn.0.id.0.is_empty()
            && (!hit.keys.is_empty() || drawn.1.forecast.is_none())
        {
            picks.click(&drawn, &hit.keys, hit.key.is_some(), adding);
        }
    };
    let click = move |event: MouseEvent| {
        // A mark that filters is drawn again. Losing the focus then would lay the page out in mid-change.
        let filters = untrack(|| hit(hit_index(&event)?)).is_some_and(|hit| hit.key.is_some());
        let focused = document().active_element().filter(|it| it.matches(".hit:not(:focus-visible)") == Ok(true));
        if let Some(mark) = focused.filter(|_| filters && event.detail() > 0) {
            mark.unchecked_ref::<HtmlElement>().blur().ok();
        }
        choose(&event, event.shift_key());
    };
    let lookahead = use_context::<Lookahead>();
    let expect = move |event: &PointerEvent| {
        let hit = untrack(|| hit(hit_index(event)?)).filter(|hit| hit.key.is_some())?;
        let drawn = drawn.read_untracked();
        let (widget, _) = drawn.as_ref().filter(|(widget, _)| !widget.id.0.is_empty())?;
        lookahead?.expect(picks.after_click(widget, &hit.keys.first()?.1, event.shift_key())?);
        Some(())
    };
    let brush = Brush::new(area, drawn, scene);
    let key_down = move |event: KeyboardEvent| {
        if hit_index(&event).is_some() && matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            choose(&event, event.shift_key());
        } else if let Some(area) = area.get_untracked() {
            step_among(&area, ".hit", &event);
        }
    };
    let scrolls = Memo::new(move |_| {
        scene.read().as_ref().zip(size.get()).is_some_and(|(it, room)| it.size.height > room.height)
    });
    // Asking for it lays the page out.
    let scrolled = move || Some(if scrolls.get() { area.get_untracked()?.scroll_top() as f32 } else { 0.0 });
    let point = move |event: &Event| {
        let index = hit_index(event);
        if pointed.get_untracked() != index {
            pointed.set(index);
        }
    };
    // A click blurs its mark while the pointer is still there.
    let leave = move || {
        if area.try_get_untracked().flatten().is_some_and(|area| area.matches(":hover") == Ok(false)) {
            pointed.set(None);
        }
    };
    let items =
        Memo::new(move |_| drawn.read().as_ref().map(|(widget, table)| legend(widget, table)).unwrap_or_default());
    let is_map = move || drawn.read().as_ref().is_some_and(|(widget, _)| widget.kind == Kind::Map);
    let entries =
        move || items.get().into_iter().map(|item| view! { <li>{swatch(item.colour)}{item.label}</li> }).collect_view();

    view! {
        <Show when=move || is_map() && outlines::wanted() == Outlines::Failed>
            <p class="card-note problem" role="alert">"The map's outlines did not load. Reload the page."</p>
        </Show>
        <Show when=move || !items.read().is_empty()>
            <ul class="legend">{entries}</ul>
        </Show>
        <div
            class="plot"
            class:scrolls=scrolls
            node_ref=area
            on:pointerover=move |event| _ = expect(&event)
            on:pointerdown=move |event| {
                brush.press(&event);
                expect(&event);
            }
            on:pointermove=move |event| if brush.follow(&event) { pointed.set(None) } else { point(&event) }
            on:pointerup=move |_| brush.release(picks)
            on:pointercancel=move |_| brush.cancel()
            on:pointerleave=move |_| pointed.set(None)
            on:focusin=move |event| {
                area.get_untracked().inspect(|area| move_stop(area, ".hit", &event));
                point(&event);
            }
            on:focusout=move |_| leave()
            on:click=click
            on:keydown=key_down
        >
            <Marks scene scrolls />
            {brush.band()}
            {move || Some(tooltip(hit(pointed.get()?)?, size.get()?, scrolled()?))}
        </div>
    }
}

fn hit_index(event: &Event) -> Option<usize> {
    let mark = event.target()?.dyn_into::<Element>().ok()?.closest("[data-hit]").ok()??;
    mark.get_attribute("data-hit")?.parse().ok()
}

fn swatch(colour: Colour) -> impl IntoView {
    view! { <span class="swatch" style:background=colour.css(Colours::Variables) /> }
}

/// Opens towards the middle of the plot, so that it stays on the page.
fn tooltip(Hit { title, lines, anchor: (x, y), .. }: Hit, size: Size, scrolled: f32) -> impl IntoView {
    let lines = lines.into_iter().map(|line| {
        view! { <p>{line.colour.map(swatch)}<span>{line.label}</span>" "<strong>{line.value}</strong></p> }
    });
    view! {
        <div
            class="tooltip"
            role="tooltip"
            class:leftward={x > size.width / 2.0}
            class:upward={y - scrolled > size.height / 2.0}
            style:left=format!("{x}px")
            style:top=format!("{y}px")
        >
            <h3>{title}</h3>
            {lines.collect_view()}
        </div>
    }
}
