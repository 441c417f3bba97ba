//! What can be done with one widget.

use chalkline_spec::api::FileFormat;
use chalkline_spec::{Clause, Dimension, Kind, Operation, Widget, WidgetId};
use leptos::prelude::*;

use super::handle::Handle;
use super::toolbar::{can_export, download};
use crate::controls::{Glyph, Icon, Popover, focus};
use crate::state::{Asking, Editing, Inspection, Picks, Session, View, fresh_id};

#[component]
pub fn Tools(
    id: WidgetId,
    widget: Memo<Option<Widget>>,
    title: Memo<String>,
    has_numbers: Memo<bool>,
    renaming: RwSignal<bool>,
) -> impl IntoView {
    let (session, picks, id) = (Session::current(), Picks::current(), StoredValue::new(id));
    let inspection = Inspection::current();
    let (can_export, asking) = (can_export(), expect_context::<Asking>());
    let can_change = Memo::new(move |_| {
        let is_dated = |it: &Widget| {
            matches!(it.query.dimensions.first(), Some(Dimension::Period { .. }))
                || it.kind == Kind::Kpi
                    && (it.comparison.is_some()
                        || !it.query.all_dates && session.shown.read().period_filter().is_some())
        };
        !session.is_audience && widget.read().as_ref().is_some_and(is_dated)
    });
    let inspect = move |view: View| inspection.open(id.get_value(), view, Vec::new());
    let widget = move || session.shown.read_untracked().widget(&id.read_value()).cloned();
    let duplicate = move |_| {
        let Some(widget) = widget() else { return };
        let layout = session.shown.read_untracked().room_for(widget.layout.w, widget.layout.h);
        let copy = Widget { id: WidgetId(fresh_id()), title: format!("{} (copy)", widget.title), layout, ..widget };
        session.edit(vec![Operation::AddWidget { widget: Box::new(copy) }]);
    };
    let delete = move |_| {
        let placements = session.shown.read_untracked().closed_over(&id.read_value());
        let closing = (!placements.is_empty()).then_some(Operation::Arrange { placements });
        session.edit([Operation::RemoveWidget { id: id.get_value() }].into_iter().chain(closing).collect());
    };
    let file = move |format: FileFormat, name: &'static str| {
        let save = move |_| download(session, picks, format, Some(id.get_value()), None);
        view! { <button class="link closes" aria-label=format!("Download {name}") on:click=save>{name}</button> }
    };
    view! {
        <div class="card-tools">
            <Show when=move || session.is_editable()><Handle id=id.get_value() title /></Show>
            <Show when=move || has_numbers.get()>
                <button class="icon-button" aria-label="How was this computed?" title="How was this computed?" on:click=move |_| inspect(View::Method)>
                    <Icon glyph=Glyph::Info />
                </button>
            </Show>
            <Popover class="menu" label="Widget menu" glyph=Glyph::More>
                <Show when=move || can_change.get()>
                    <button class="option closes" on:click=move |_| asking.open(id.get_value(), None)>"Why did it change?"</button>
                </Show>
                <Show when=move || has_numbers.get()>
                    <button class="option closes" on:click=move |_| inspect(View::Table)>"View as a table"</button>
                    <button class="option closes" hidden=session.is_audience on:click=move |_| inspect(View::Rows)>"View source rows"</button>
                    <p class="files" hidden=!can_export><span>"Data"</span>{file(FileFormat::Csv, "CSV")}{file(FileFormat::Xlsx, "Excel")}</p>
                </Show>
                <p class="files" hidden=!can_export><span>"Picture"</span>{file(FileFormat::Png, "PNG")}{file(FileFormat::Svg, "SVG")}</p>
                <Show when=move || session.is_editable()>
                    <div class="popover-foot">
                        <button class="option closes" on:click=move |_| session.editing.show(widget().map(|widget| Editing::Old(Box::new(widget))))>"Edit"</button>
                        <button class="option closes" on:click=move |_| renaming.set(true)>"Rename"</button>
                        <button class="option closes" on:click=duplicate>"Duplicate"</button>
                        <button class="option closes bad" on:click=delete>"Delete"</button>
                    </div>
                </Show>
            </Popover>
        </div>
    }
}

/// Takes the caption's place while a mark is clicked or the widget is drilled into.
#[component]
pub fn MarkActions(widget: Memo<Option<Widget>>, caption: Memo<String>) -> impl IntoView {
    let (session, picks, inspection) = (Session::current(), Picks::current(), Inspection::current());
    let asking = expect_context::<Asking>();
    // Apart, so that a pick in another chart leaves this caption alone.
    let is_own = move |id: &WidgetId| widget.read().as_ref().is_some_and(|widget| widget.id == *id);
    let is_drilled = Memo::new(move |_| picks.drills.read().keys().any(is_own));
    let mark = Memo::new(move |_| picks.mark_in(widget.read().as_ref()?));
    move || {
        let widget = widget.get().filter(|widget| !matches!(widget.kind, Kind::Kpi | Kind::Text))?;
        let id = StoredValue::new(widget.id.clone());
        let back = is_drilled.get().then(|| {
            view! { <button class="link" on:click=move |event| { focus_chart(&event); picks.drill_up(&id.read_value()) }>"Drill up"</button> }
        });
        let mark = mark.get();
        let name =
            mark.as_ref().map(|clauses| clauses.iter().map(Clause::describe_test).collect::<Vec<_>>().join(" · "));
        // Who is new in a month is not who is new on each of its days.
        let finer = widget.finer_grain();
        let start = mark.iter().flatten().next().and_then(|clause| {
            let [key] = clause.test.listed()? else { return None };
            key.as_date().filter(|_| matches!(clause.field, Dimension::Period { .. }))
        });
        let why = start.filter(|_| !session.is_audience).map(|start| {
            view! { <button class="link" on:click=move |_| asking.open(id.get_value(), Some(start))>"Why did it change?"</button> }
        });
        let down = start.zip(finer).map(|(start, grain)| {
            view! { <button class="link" on:click=move |event| { focus_chart(&event); picks.drill_down(&id.read_value(), start) }>{format!("Drill to {}s", grain.noun())}</button> }
        });
        let rows = mark.filter(|_| !session.is_audience).map(|mark| {
            view! { <button class="link" on:click=move |_| inspection.open(id.get_value(), View::Rows, mark.clone())>"Source rows"</button> }
        });
        let has_links = name.is_some() || back.is_some();
        let words = name.unwrap_or_else(|| caption.get());
        Some(
            view! { <p class="caption mark-actions" class:wraps=has_links><span class="clipped" title=words.clone()>{words.clone()}</span>{rows}{why}{down}{back}</p> },
        )
    }
}

/// The link that was pressed is about to go. The focus follows the chart's marks as they are drawn anew.
fn focus_chart(event: &web_sys::MouseEvent) {
    let card = event_target::<web_sys::Element>(event).closest(".card").ok().flatten();
    let is_by_keyboard = event.detail() == 0;
    let mark =
        card.filter(|_| is_by_keyboard).and_then(|card| card.query_selector(".hit[tabindex='0'], .row-key").ok()?);
    mark.inspect(focus);
}
