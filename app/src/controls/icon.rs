use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Glyph {
    Chevron,
    Cross,
    Dash,
    Grip,
    History,
    Info,
    Lock,
    More,
    Play,
    Redo,
    Pencil,
    Plus,
    Send,
    Sliders,
    Stop,
    Tick,
    Undo,
    Upload,
}

#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    let path = match glyph {
        Glyph::Chevron => "M6.5 4.5L10 8l-3.5 3.5",
        Glyph::Cross => "M4.5 4.5l7 7m0-7l-7 7",
        Glyph::Dash => "M4 8h8",
        Glyph::Grip => {
            "M8 2v12M2 8h12M6.3 3.7L8 2l1.7 1.7M6.3 12.3L8 14l1.7-1.7M3.7 6.3L2 8l1.7 1.7M12.3 6.3L14 8l-1.7 1.7"
        }
        Glyph::History => "M2.5 8a5.5 5.5 0 1011 0 5.5 5.5 0 10-11 0M8 5v3.2l2 1.3",
        Glyph::Info => "M2 8a6 6 0 1012 0A6 6 0 102 8M8 7.5V11M8 5.1v.1",
        Glyph::More => {
            "M3 8a.4.4 0 10.8 0A.4.4 0 103 8M7.6 8a.4.4 0 10.8 0 .4.4 0 10-.8 0M12.2 8a.4.4 0 10.8 0 .4.4 0 10-.8 0"
        }
        Glyph::Play => "M2.5 3h11v8h-11zM8 11v2.5M5.5 13.5h5",
        Glyph::Redo => "M10.5 3.5l3 3-3 3M13.5 6.5H6a3.25 3.25 0 000 6.5h2.5",
        Glyph::Lock => "M4 7.5h8v6H4zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
        Glyph::Pencil => "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
        Glyph::Plus => "M8 3.5v9M3.5 8h9",
        Glyph::Send => "M8 13V3M3.5 7.5L8 3l4.5 4.5",
        Glyph::Sliders => {
            "M2.5 5h6m3 0h2M2.5 11h2m3 0h6M8.5 5a1.5 1.5 0 103 0 1.5 1.5 0 10-3 0M4.5 11a1.5 1.5 0 103 0 1.5 1.5 0 10-3 0"
        }
        Glyph::Stop => "M4.5 4.5h7v7h-7z",
        Glyph::Tick => "M3.5 8.5l3 3 6-7",
        Glyph::Undo => "M5.5 3.5l-3 3 3 3M2.5 6.5h7.5a3.25 3.25 0 010 6.5H7.5",
        Glyph::Upload => "M8 10V2.5M5 5.5l3-3 3 3M2.5 10v3.5h11V10",
    };
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }
}
