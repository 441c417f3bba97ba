//! The part of the editor that decides the numbers.

use chalkline_spec::{Condition, Dataset, Form, Kind, wording};
use leptos::prelude::*;

use super::binding::{Binding, Draft};
use super::conditions::{conditions, likely, looking_up};
use super::controls::{Offer, all, menu, row, section};
use super::{cohorts, columns, counterparts, groupings, keeping, measures, order};
use crate::controls::{Glyph, Icon, choices};
use crate::state::Session;

/// What the list of kinds offers.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Kind(Kind),
    Triangle,
    NewAndReturning,
}

pub fn fields(draft: Draft, form: &Form, dataset: &Dataset, session: Session) -> AnyView {
    let cohorts = cohorts::cohorts(draft, form, dataset);
    let is_general = cohorts.is_none();
    let filters = match is_general {
        true => draft.bind(form.query.filters.clone(), |form, _, filters| form.query.filters = filters),
        false => draft.bind(form.query.own_filters(), |form, _, filters| form.set_own_filters(filters)),
    };
    let filters = filters.at("filters");
    let mut offers = filter_offers(&filters, dataset);
    let mut narrowing = conditions(&filters, dataset, ["Only where", "And"]);
    let [mut groups, mut worked] = [Vec::new(), Vec::new()];
    if is_general {
        offers.extend(keeping::offers(draft, form, dataset));
        offers.extend(order::offer(draft, form));
        offers.extend(columns::offers(draft, dataset));
        narrowing.extend(keeping::rows_of(draft, form, dataset));
        (groups, worked) = (keeping::groups(draft, form, dataset), columns::columns(draft, form, dataset));
    }
    let general = || {
        all([
            measures::measures(draft, form, dataset),
            groupings::groupings(draft, form, dataset),
            order::order(draft, form),
        ])
    };
    let more = filters.clone().at("more");
    let (is_open, toggle) = (more.is_unfolded(), more.toggle());
    let links = view! {
        <div class="links after-filters">
            {filters.adder("Add a filter", filters.with(likely(dataset)))}
            <button class="link adder" aria-expanded=is_open.to_string() on:click=move |_| toggle()><Icon glyph=Glyph::Plus />"Add more…"</button>
        </div>
    };
    all([
        row([kind(draft, form, dataset)].into_iter().chain(data(draft, form))),
        cohorts.unwrap_or_else(general),
        section("Matching columns", counterparts::counterparts(draft, form, dataset, session)),
        section("Filters", narrowing),
        section("After aggregating", groups),
        section("Worked-out columns", worked),
        links.into_any(),
        is_open.then(|| menu(offers)).into_any(),
    ])
}

fn filter_offers(filters: &Binding<Vec<Condition>>, dataset: &Dataset) -> Vec<Offer> {
    let either = Condition::Any(vec![likely(dataset); 2]);
    let unmatched = looking_up(dataset, &filters.draft.catalog.read().datasets).into_iter().map(|name| {
        let none = Condition::HasRows { dataset: name.clone(), filters: Vec::new() }.negated();
        filters.offer(format!("Has no row in {name}"), "Products never ordered", filters.with(none))
    });
    [filters.offer("Any of several conditions", "Late, or damaged", filters.with(either))]
        .into_iter()
        .chain(unmatched)
        .collect()
}

fn kind(draft: Draft, form: &Form, dataset: &Dataset) -> AnyView {
    let mut starts = choices(Kind::ALL.map(|kind| (Start::Kind(kind), wording::capitalised(kind.noun()))));
    if form.likely_cohorts(dataset).is_some() {
        starts.extend(choices([
            (Start::Triangle, "Retention triangle"),
            (Start::NewAndReturning, "New against returning"),
        ]));
    }
    let own = match form.cohorts() {
        Some(cohorts) if cohorts.is_triangle => Start::Triangle,
        Some(_) => Start::NewAndReturning,
        None => Start::Kind(form.kind),
    };
    let start = draft.bind(own, |form, dataset, start| {
        if let Start::Kind(kind) = start {
            *form = form.clone().turned(kind, dataset);
        } else if let Some(mut cohorts) = form.likely_cohorts(dataset) {
            cohorts.is_triangle = start == Start::Triangle;
            form.set_cohorts(&cohorts, dataset);
        }
    });
    start.select("Kind", starts)
}

fn data(draft: Draft, form: &Form) -> Option<AnyView> {
    let names = choices(draft.catalog.read().datasets.iter().map(|dataset| (dataset.id.clone(), &dataset.name)));
    let data = draft.bind(form.query.dataset.clone(), move |form, _, id| {
        let catalog = draft.catalog.read_untracked();
        let Some(other) = catalog.dataset(&id) else { return };
        let mut new = Form::blank(other).turned(form.kind, other);
        if let Some((old, mut cohorts)) = form.cohorts().zip(new.likely_cohorts(other)) {
            cohorts.is_triangle = old.is_triangle;
            new.set_cohorts(&cohorts, other);
        }
        *form = Form { title: form.title.clone(), dated_by: form.dated_by.take(), ..new };
    });
    (names.len() > 1).then(|| data.select("Data", names))
}
