//! Every dashboard, each with a sketch of its layout, and the recipes.

use chalkline_spec::api::DashboardSummary;
use chalkline_spec::team::Rank;
use chalkline_spec::{Family, Kind, SketchItem, wording};
use leptos::prelude::*;

use crate::address;
use crate::clock::moment;
use crate::parts::{Brand, NewDashboard, Refusal, Rows, grid_area};
use crate::plan::Recipes;
use crate::settings::SettingsButton;
use crate::state::{Attempt, identity};
use crate::team::AccountMenu;

#[component]
pub fn Home(dashboards: Vec<DashboardSummary>) -> impl IntoView {
    let (attempt, search) = (Attempt::default(), RwSignal::new(String::new()));
    let found = Memo::new(move |_| {
        let search = search.read().to_lowercase();
        let is_found = |one: &&DashboardSummary| {
            let titles = one.sketch.iter().map(|item| &item.title);
            let text =
                [&one.name].into_iter().chain(&one.datasets).chain(titles).cloned().collect::<Vec<_>>().join(" ");
            search.split_whitespace().all(|word| text.to_lowercase().contains(word))
        };
        dashboards.iter().filter(is_found).cloned().collect::<Vec<_>>()
    });
    view! {
        <header class="masthead home-head">
            <Brand />
            <div class="masthead-actions">
                {(identity().role == Rank::Admin).then(|| view! { <SettingsButton /> })}
                <AccountMenu attempt />
            </div>
        </header>
        <main class="home">
            <div class="canvas-head">
                <h1>"Dashboards"</h1>
                <input type="search" aria-label="Search the dashboards" placeholder="Search names, data and charts" bind:value=search />
                <NewDashboard class="button primary" attempt />
            </div>
            <Refusal of=attempt />
            <ul class="dashboards">{move || found.get().into_iter().map(entry).collect_view()}</ul>
            <Show when=move || found.read().is_empty()><p class="muted" role="status">"No dashboard matches."</p></Show>
            {(!identity().is_audience()).then(|| view! { <Recipes attempt /> })}
        </main>
    }
}

fn entry(DashboardSummary { id, name, sketch, datasets, changed_at, .. }: DashboardSummary) -> impl IntoView {
    let rows = Rows::of(sketch.iter().map(|item| item.layout));
    let tile = |item: &SketchItem| {
        let outline = match item.kind.traits().family {
            _ if item.kind == Kind::Pie => "M20 3a7 7 0 11-7 7",
            Family::Trend => "M0 17l7-6 6 3 8-9 6 4 13-7",
            Family::Figure => "M2 10h14",
            Family::Table | Family::Text => "M0 4h40M0 10h40M0 16h40",
            Family::Relationship => "M4 16h.1M11 11h.1M17 14h.1M24 7h.1M30 9h.1M36 3h.1",
            Family::Breakdown | Family::Distribution => "M6 18V3M13 18V6M20 18V9M27 18v-6M34 18v-3",
        };
        view! { <span style:grid-area=grid_area(rows.close_up(item.layout))><svg viewBox="-2 0 44 20"><path d=outline /></svg></span> }
    };
    let count = if sketch.is_empty() { "Empty".to_owned() } else { wording::counted(sketch.len(), "widget") };
    let data = (!datasets.is_empty()).then(|| datasets.join(", "));
    view! {
        <li>
            <a href=address::of(&id)>
                <span class="thumbnail" aria-hidden="true">{sketch.iter().map(tile).collect_view()}</span>
                <strong>{name}</strong>
                <span class="muted clipped">{[count].into_iter().chain(data).collect::<Vec<_>>().join(" · ")}</span>
                <span class="muted">{changed_at.map(|at| format!("Changed {}", moment(at)))}</span>
            </a>
        </li>
    }
}
