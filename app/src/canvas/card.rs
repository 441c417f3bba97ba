use std::time::Duration;

use chalkline_charts::footnote;
use chalkline_spec::api::{EditRequest, WidgetResult};
use chalkline_spec::{Kind, Operation, Query, SQL_NOT_CHECKED, Source, Widget, WidgetId, WidgetPatch};
use leptos::html;
use leptos::prelude::*;
use web_sys::{ScrollBehavior, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::drawing::drawing;
use super::handle::Handle;
use super::mark::CheckMark;
use super::menu::{MarkActions, Tools};
use super::outlines::{self, Outlines};
use super::title::TitleBox;
use crate::data::WidgetDoubts;
use crate::parts::{Rows, grid_area, guessed};
use crate::state::{Arranger, Drawn, Picks, Results, Session};

/// A pointer that leaves sooner was only passing, and one that clicks sooner must not wait behind the preparations.
const STAY: Duration = Duration::from_millis(120);

#[derive(Clone, PartialEq)]
enum Body {
    Loading,
    Unavailable,
    Failed(String),
    Drawn(Kind),
}

/// Scrolls into view when it is the `wanted` one.
#[component]
pub fn Card(id: WidgetId, rows: Memo<Rows>, results: Results, wanted: RwSignal<Option<WidgetId>>) -> impl IntoView {
    let session = Session::current();
    let id = StoredValue::new(id);
    let shown = Memo::new(move |_| session.shown.read().widget(&id.read_value()).cloned());
    let result = Memo::new(move |_| results.of(&id.read_value()));
    let drawn: Drawn = Memo::new(move |_| result.get().and_then(|result| Some((result.widget, result.table.ok()?))));
    let body = Memo::new(move |_| match &*result.read() {
        None if results.failure.read().is_some() => Body::Unavailable,
        None => Body::Loading,
        Some(WidgetResult { table: Err(message), .. }) => Body::Failed(message.clone()),
        Some(WidgetResult { widget, .. }) => Body::Drawn(widget.kind),
    });
    // The words come with the numbers, so that old numbers never stand under a new title.
    let widget = Memo::new(move |_| result.read().as_ref().map(|result| result.widget.clone()).or_else(|| shown.get()));
    let title = Memo::new(move |_| widget.read().as_ref().map(|widget| widget.title.clone()).unwrap_or_default());
    let note = Memo::new(move |_| {
        let drawn = drawn.read();
        let (widget, table) = drawn.as_ref()?;
        (widget.kind != Kind::Map || outlines::wanted() == Outlines::Here).then(|| footnote(widget, table))?
    });
    // These notes are needed whole, and the caption has only one line.
    let has_own_line = Memo::new(move |_| {
        widget.read().as_ref().is_some_and(|it| {
            it.kind == Kind::Map || it.style.forecast.is_some() || it.kind == Kind::Table && !it.style.goals.is_empty()
        })
    });
    let caption = Memo::new(move |_| {
        // Where the limit cuts anything off, the footnote says so.
        let unlimited = |widget: Widget| Widget { query: Query { limit: None, ..widget.query }, ..widget }.subtitle();
        let parts = note.get().filter(|_| !has_own_line.get()).into_iter().chain(widget.get().map(unlimited));
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    });
    let is_headline = Memo::new(move |_| widget.read().as_ref().is_some_and(|widget| widget.kind == Kind::Kpi));
    let step = Memo::new(move |_| session.pending.read().as_ref()?.plan.position_of(&id.read_value()));
    let has_numbers = Memo::new(move |_| drawn.read().as_ref().is_some_and(|(widget, _)| widget.has_numbers()));
    let reads_own_sql = Memo::new(move |_| result.read().as_ref().is_some_and(|result| result.reads_own_sql));
    let guesses = session.watch(move |state| {
        let own = state.guesses.iter().filter(|guess| guess.widget == *id.read_value());
        own.map(|guess| guess.text.clone()).collect::<Vec<_>>()
    });
    let is_text = Memo::new(move |_| widget.read().as_ref().is_some_and(|widget| widget.kind == Kind::Text));
    let (arranger, picks) = (expect_context::<Arranger>(), Picks::current());
    let place = Memo::new(move |_| arranger.place(&id.read_value()));
    // What Other stands for, or which marks there are, may have changed.
    Effect::watch(
        move || drawn.track(),
        move |(), _, _| picks.marked.maybe_update(|mark| mark.take_if(|(own, _)| *own == *id.read_value()).is_some()),
        false,
    );
    let renaming = RwSignal::new(false);
    let title_box = move || {
        let seen = StoredValue::new(shown.get_untracked()?);
        let edit = move |title: String, _| {
            let patch = Box::new(WidgetPatch { title: Some(title), ..WidgetPatch::default() });
            let operations = vec![Operation::UpdateWidget { id: id.get_value(), patch }];
            EditRequest { operations, seen: vec![seen.get_value()], ..EditRequest::default() }
        };
        Some(view! { <TitleBox label="Widget title" old=seen.get_value().title renaming edit /> })
    };
    let is_selected = Memo::new(move |_| *session.selected.read() == Some(id.get_value()));
    let select = move |_| session.selected.set((!is_selected.get_untracked()).then(|| id.get_value()));
    let figure = NodeRef::<html::Figure>::new();
    Effect::new(move || {
        let is_wanted = *wanted.read() == Some(id.get_value());
        if let Some(figure) = figure.get().filter(|_| is_wanted) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            options.set_behavior(ScrollBehavior::Smooth);
            figure.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });

    let expect_a_pick = move || {
        figure.try_get_untracked()?.filter(|figure| figure.matches(":hover") == Ok(true))?;
        drawn.read_untracked().as_ref()?.0.picks_by()?;
        picks.expect(session, Source::Widget(id.get_value()));
        Some(())
    };

    view! {
        <figure
            node_ref=figure
            class="card"
            class:selected=is_selected
            class:headline=is_headline
            class:text=is_text
            class:heading=move || widget.read().as_ref().is_some_and(Widget::is_heading)
            class:held=move || arranger.holds(&id.read_value())
            class:overdue=results.overdue
            class:planned=move || step.read().is_some()
            class:pointed=move || session.pointed.read().contains(&id.read_value())
            style:grid-area=move || place.get().map(|place| grid_area(rows.read().close_up(place)))
            style=("--rows", move || place.get().map(|place| place.h.to_string()))
            aria-label=title
            aria-busy=move || results.outdated.get().to_string()
            on:pointerenter=move |_| set_timeout(move || _ = expect_a_pick(), STAY)
        >
            <figcaption>
                {move || renaming.get().then(title_box)}
                <h2 title=title hidden=renaming>
                    <button aria-pressed=move || is_selected.get().to_string() on:click=select>{title}</button>
                </h2>
                {move || step.get().map(|step| view! { <span class="step-badge" title="Its step in the plan">{step}</span> })}
                <Show when=move || step.read().is_none() && has_numbers.get() && !results.overdue.get() && !results.predates_dashboard.get()>
                    <CheckMark id=id.get_value() result />
                </Show>
                <Tools id=id.get_value() widget title has_numbers renaming />
                <MarkActions widget caption />
            </figcaption>
            {move || match body.get() {
                Body::Loading => view! { <div class="skeleton"><span class="unseen">"Loading"</span></div> }.into_any(),
                Body::Unavailable => view! { <p class="card-note">"No numbers yet"</p> }.into_any(),
                Body::Failed(message) => view! { <p class="card-note problem" role="alert">{message}</p> }.into_any(),
                Body::Drawn(kind) => drawing(kind, drawn),
            }}
            {move || note.get().filter(|_| has_own_line.get()).map(|note| view! { <p class="caption footnote" title=note.clone()>{note.clone()}</p> })}
            <Show when=move || reads_own_sql.get()><p class="card-sql clipped" role="note" title=SQL_NOT_CHECKED>{SQL_NOT_CHECKED}</p></Show>
            {move || guessed("card-guess clipped", &guesses.read())}
            <WidgetDoubts id=id.get_value() />
            <Show when=move || session.is_editable()><Handle id=id.get_value() title resizes=true /></Show>
        </figure>
    }
}
