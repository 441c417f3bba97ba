//! A dashboard of several pages shows one at a time.

use chalkline_spec::WidgetId;
use leptos::prelude::*;

use crate::state::Session;

#[derive(Clone, Copy)]
pub struct Pages {
    /// Each one's name and its widgets.
    all: Memo<Vec<(String, Vec<WidgetId>)>>,
    chosen: RwSignal<usize>,
    /// In reading order, which is also the order of tab stops and of the single column on a phone.
    pub on_show: Memo<Vec<WidgetId>>,
}

impl Pages {
    /// Turns to the page of whichever widget is `wanted`.
    pub fn follow(session: Session, wanted: RwSignal<Option<WidgetId>>) -> Self {
        let all = Memo::new(move |_| {
            let shown = session.shown.read();
            let pages = shown.pages().into_iter();
            pages
                .map(|(name, widgets)| (name.to_owned(), widgets.iter().map(|it| it.id.clone()).collect::<Vec<_>>()))
                .collect::<Vec<_>>()
        });
        let chosen = RwSignal::new(0);
        Effect::new(move || {
            let page = wanted.get().and_then(|id| all.read_untracked().iter().position(|(_, ids)| ids.contains(&id)));
            page.into_iter().for_each(|page| chosen.set(page));
        });
        let on_show = Memo::new(move |_| {
            all.with(|all| all.get(chosen.get()).or(all.last()).map(|(_, ids)| ids.clone()).unwrap_or_default())
        });
        Self { all, chosen, on_show }
    }
}

#[component]
pub fn Tabs(pages: Pages) -> impl IntoView {
    move || {
        let all = Some(pages.all.get()).filter(|all| all.len() > 1)?;
        let last = all.len() - 1;
        let tab = |(place, (name, _)): (usize, (String, _))| {
            let pressed = move || (pages.chosen.get().min(last) == place).to_string();
            view! { <button aria-pressed=pressed on:click=move |_| pages.chosen.set(place)>{name}</button> }
        };
        Some(
            view! { <nav class="toggle pages" aria-label="Pages">{all.into_iter().enumerate().map(tab).collect_view()}</nav> },
        )
    }
}
