//! What can be done with the whole dashboard.

use chalkline_charts::series_colours;
use chalkline_spec::api::{ExportRequest, FileFormat, Paper};
use chalkline_spec::team::Rank;
use chalkline_spec::{Clause, Colouring, Operation, Palette, Rgb, Theme, WidgetId, wording};
use leptos::ev;
use leptos::prelude::*;

use crate::controls::{Glyph, Icon, Popover};
use crate::state::{Editing, Picks, Session, identity};

const PAPERS: [(Paper, &str); 2] = [(Paper::A4, "A4 pages"), (Paper::Letter, "Letter pages")];
const FILES: [(FileFormat, &str, &str); 4] = [
    (FileFormat::Png, "PNG", "For a slide"),
    (FileFormat::Svg, "SVG", "To edit"),
    (FileFormat::Html, "Web page", "Opens offline"),
    (FileFormat::Xlsx, "Excel", "Every widget's numbers"),
];

pub fn can_export() -> bool {
    identity().role >= Rank::Viewer
}

/// Saves what this viewer sees.
pub fn download(
    session: Session,
    picks: Picks,
    format: FileFormat,
    widget: Option<WidgetId>,
    source_rows: Option<Vec<Clause>>,
) {
    let request =
        ExportRequest { format, widget, viewpoint: picks.viewpoint.get_untracked(), source_rows, paper: Paper::A4 };
    session.page_attempt.start(session.client().download(request), |()| ());
}

#[component]
pub fn Toolbar() -> impl IntoView {
    let (session, picks) = (Session::current(), Picks::current());
    let can_export = can_export();
    let leaving = window_event_listener(ev::keydown, move |event| {
        let is_inside = document().query_selector("dialog[open], .popover-panel").is_ok_and(|open| open.is_some());
        if event.key() == "Escape" && !is_inside {
            session.presenting.set(false);
        }
    });
    on_cleanup(move || leaving.remove());
    let pdf = move |(paper, purpose): (Paper, &'static str)| {
        let save = move |_| {
            let viewpoint = picks.viewpoint.get_untracked();
            let request = ExportRequest { format: FileFormat::Pdf, widget: None, viewpoint, source_rows: None, paper };
            session.page_attempt.start(session.client().download(request), |()| ());
        };
        view! { <button class="option closes" on:click=save>"PDF "<span class="muted count">{purpose}</span></button> }
    };
    let file = move |(format, name, purpose): (FileFormat, &'static str, &'static str)| {
        view! {
            <button class="option closes" on:click=move |_| download(session, picks, format, None, None)>
                {name}" "<span class="muted count">{purpose}</span>
            </button>
        }
    };
    view! {
        <div class="actions toolbar">
            <Show when=move || session.is_editable()>
                <button class="button quiet" on:click=move |_| session.editing.show(Some(Editing::New))><Icon glyph=Glyph::Plus />"Add widget"</button>
                <Popover class="quiet" label="Style"><Appearance /></Popover>
            </Show>

            <Show when=move || can_export && session.pending.read().is_none()>
                <Popover class="quiet exports" label="Export">{PAPERS.map(pdf)}{FILES.map(file)}</Popover>
            </Show>
            <Show when=move || session.pending.read().is_none() || session.presenting.get()>
                <button class="button quiet" on:click=move |_| session.presenting.update(|on| *on = !*on)>
                    <Icon glyph=Glyph::Play />
                    {move || if session.presenting.get() { "Stop presenting" } else { "Present" }}
                </button>
            </Show>
        </div>
    }
}

#[component]
fn Appearance() -> impl IntoView {
    let session = Session::current();
    let colouring = Memo::new(move |_| session.shown.read().colouring);
    let recolour = move |colouring: Colouring| session.edit(vec![Operation::SetColouring { colouring }]);
    let theme = move |theme: Theme| {
        view! {
            <button aria-pressed=move || (session.shown.read().theme == theme).to_string() on:click=move |_| session.edit(vec![Operation::SetTheme { theme }])>
                {wording::capitalised(theme.name())}
            </button>
        }
    };
    let palette = move |palette: Palette| {
        let swatch = |[light, dark]: [Rgb; 2]| view! { <span class="swatch" style:background=format!("light-dark({}, {})", String::from(light), String::from(dark)) /> };
        view! {
            <button class="option" aria-pressed=move || (colouring.get().palette == palette).to_string() on:click=move |_| recolour(Colouring { palette, ..colouring.get_untracked() })>
                {palette.name()}
                <span class="count">{series_colours(Colouring { palette, brand: None }).map(swatch)}</span>
            </button>
        }
    };
    let brand = move |brand: Option<Rgb>| recolour(Colouring { brand, ..colouring.get_untracked() });
    view! {
        <div class="toggle" role="group" aria-label="Theme">{[Theme::System, Theme::Light, Theme::Dark].map(theme)}</div>
        <div role="group" aria-label="Palette">{Palette::ALL.map(palette)}</div>
        <div class="popover-foot files">
            <label>
                <input
                    type="color"
                    prop:value=move || colouring.with(|it| String::from(it.brand.unwrap_or(series_colours(*it)[0][0])))
                    on:change=move |event| brand(event_target_value(&event).try_into().ok())
                />
                "Brand colour"
            </label>
            <button class="link" disabled=move || colouring.get().brand.is_none() on:click=move |_| brand(None)>"Use none"</button>
        </div>
    }
}
