use chalkline_spec::{Dataset, DatasetId, Definition, KeyPair, Link, Relationship, wording};
use leptos::prelude::*;

use super::form::{column_choices, define};
use crate::controls::{Dialog, Select, choices};
use crate::parts::Form;
use crate::state::Session;

/// The relationships that start or end at a dataset, with their keys and unmatched rows.
#[component]
pub fn Links(dataset: Memo<Dataset>) -> impl IntoView {
    let session = Session::current();
    let links = session.watch(move |state| {
        let off = state.dashboard.model.0.iter().filter_map(|definition| {
            if let Definition::Relationship { relationship, enabled: false } = definition {
                Some((relationship.clone(), None))
            } else {
                None
            }
        });
        let id = &dataset.read().id;
        let all = state.links.iter().map(|link| (link.relationship.clone(), Some(link.clone()))).chain(off);
        all.filter(|(relationship, _)| relationship.from == *id || relationship.to == *id).collect::<Vec<_>>()
    });
    let row = move |(relationship, link): (Relationship, Option<Link>)| {
        let end = |id: &DatasetId, column: &str| view! { <td><strong>{session.name_of(id)}</strong>" · "{column.to_owned()}</td> };
        let [own, other] = relationship.key_names();
        let (from, to) = (end(&relationship.from, &own), end(&relationship.to, &other));
        let enabled = link.is_none();
        let (tone, status) = link.as_ref().map_or(("muted", "Turned off".to_owned()), link_status);
        let switch =
            move |_| session.send(define(Definition::Relationship { relationship: relationship.clone(), enabled }));
        view! {
            <tr>
                {from}
                {to}
                <td class=tone>{status}</td>
                <td class="row-actions"><button class="link" on:click=switch>{if enabled { "Turn on" } else { "Turn off" }}</button></td>
            </tr>
        }
    };
    let open = RwSignal::new(false);
    let has_others = move || session.datasets.read().len() > 1;
    view! {
        <Show when=move || !links.read().is_empty()>
            <div class="table-scroll">
                <table>
                    <thead><tr><th>"Each row of"</th><th>"looks up one row of"</th><th>"Matches"</th><td /></tr></thead>
                    <tbody>{move || links.get().into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </Show>
        <div class="dataset-foot">
            <p class="muted">
                {move || if has_others() {
                    "Charts can use the columns of related tables, and filters follow the relationships. Unmatched rows still count."
                } else {
                    "Add another file, and Chalkline looks for keys that the two share."
                }}
            </p>
            <button class="button" disabled=move || !has_others() on:click=move |_| open.set(true)>"New relationship"</button>
        </div>
        <Dialog open title="New relationship"><LinkForm open dataset=dataset.get() /></Dialog>
    }
}

fn link_status(link: &Link) -> (&'static str, String) {
    match (&link.broken, link.unmatched_rows) {
        (Some(why), _) => ("bad", why.clone()),
        (None, 0) => ("good", "Every row matches".to_owned()),
        (None, rows) => {
            let keys = wording::listed(&link.unmatched_keys, "and");
            let examples = if keys.is_empty() { keys } else { format!(", with keys such as {keys}") };
            ("warn", format!("{} unmatched{examples}", wording::counted(rows, "row")))
        }
    }
}

#[component]
fn LinkForm(open: RwSignal<bool>, dataset: Dataset) -> impl IntoView {
    let session = Session::current();
    let others = session.datasets.get().into_iter().filter(|other| other.id != dataset.id);
    let (others, own) = (choices(others.map(|other| (Some(other.id), other.name))), column_choices(&dataset.columns));
    // The form owns the signals, so that they outlast the rows that are drawn for them.
    let pairs = [(); Relationship::MOST_KEY_COLUMNS].map(|()| [(); 2].map(|()| RwSignal::<String>::default()));
    let (count, to, own) = (RwSignal::new(1), RwSignal::new(None), Signal::stored(own));
    let other = Memo::new(move |_| session.dataset(&to.get()?));
    let theirs = Signal::derive(move || other.get().map(|other| column_choices(&other.columns)).unwrap_or_default());
    let lead = format!("Each row of {} will look up the one row whose key is the same.", dataset.name);
    let save = move || {
        let pair = |[own, other]: &[RwSignal<String>; 2]| KeyPair { from_column: own.get(), to_column: other.get() };
        let mut also: Vec<KeyPair> = pairs[..count.get()].iter().map(pair).collect();
        let is_chosen =
            |other: &Dataset| also.iter().all(|it| !it.from_column.is_empty() && other.column(&it.to_column).is_some());
        let to = other.get().filter(is_chosen).ok_or("Choose the other dataset, and a key column in each.")?.id;
        let KeyPair { from_column, to_column } = also.remove(0);
        let relationship = Relationship { from: dataset.id.clone(), from_column, to, to_column, also };
        Ok(vec![define(Definition::Relationship { relationship, enabled: true })])
    };
    let row = move |place: usize| {
        let [here, there] = if place == 0 { ["Key here", "Key there"] } else { ["And here", "And there"] };
        view! {
            <div class="split">
                <Select label=here value=pairs[place][0] options=own />
                <Select label=there value=pairs[place][1] options=theirs />
            </div>
        }
    };
    let is_full = move || count.get() == pairs.len();
    let is_single = move || count.get() == 1;
    view! {
        <Form open save>
            <p class="muted">{lead}</p>
            <Select label="Other dataset" value=to options=others />
            <For each=move || 0..count.get() key=|place| *place children=row />
            <div class="split">
                <button type="button" class="link" disabled=is_full on:click=move |_| *count.write() += 1>"Add a column to the key"</button>
                <button type="button" class="link" hidden=is_single on:click=move |_| *count.write() -= 1>"Remove the last"</button>
            </div>
            <p class="muted" hidden=is_single>
                "Every pair must be equal, and a blank matches nothing. Rows there that no row here looks up are not counted, \
                 so a budget is better compared with no relationship."
            </p>
        </Form>
    }
}
