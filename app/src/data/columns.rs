use chalkline_spec::api::SourceSummary;
use chalkline_spec::meaning::Certainty;
use chalkline_spec::{Column, Dataset, Profile, Role, wording};
use leptos::prelude::*;

use super::column_form::ColumnForm;
use super::labels::cell_text;
use crate::controls::{Dialog, Glyph, Icon};

const VALUES_SHOWN: usize = 4;
const BARS_SHOWN: usize = 20;

/// Each column's profile, and the way to correct it.
#[component]
pub fn Columns(dataset: Memo<Dataset>, source: Memo<Option<SourceSummary>>) -> impl IntoView {
    let (open, edited) = (RwSignal::new(false), RwSignal::new(None::<Column>));
    let row = move |column: Column| {
        let (blanks, values, own) = (column.profile.nulls, typical_values(&column), column.clone());
        let edit = move |_| {
            edited.set(Some(own.clone()));
            open.set(true);
        };
        view! {
            <tr>
                <th scope="row">{column.name.clone()}</th>
                <td>{column.data_type.name()}</td>
                <td><span class=format!("badge {}", column.role.name())>{column.role.name()}</span></td>

                <td class="number">{wording::number(column.profile.distinct)}</td>
                <td class="number" class:muted=blanks == 0>{wording::number(blanks)}</td>
                <td>{spread(&column.profile)}</td>
                <td class="values"><div title=values.clone()>{values.clone()}</div>{meaning(&column)}{also_called(&column)}</td>
                <td class="row-actions">
                    <button class="icon-button" aria-label=format!("Edit {}", column.name) on:click=edit>
                        <Icon glyph=Glyph::Pencil />
                    </button>
                </td>
            </tr>
        }
    };
    let title = Signal::derive(move || {
        edited.read().as_ref().map(|column| format!("Edit {}", column.name)).unwrap_or_default()
    });
    view! {
        <div class="table-scroll">
            <table>
                <thead>
                    <tr>
                        <th>"Column"</th>
                        <th>"Type"</th>
                        <th>"Role"</th>

                        <th class="number">"Distinct"</th>
                        <th class="number">"Blank"</th>
                        <th>"Spread"</th>
                        <th>"Values, and what they mean"</th>
                        <td />
                    </tr>
                </thead>
                <tbody>{move || dataset.get().columns.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        <Dialog open title>
            {edited.get().map(|column| view! { <ColumnForm open dataset=dataset.get() column source=source.get() /> })}
        </Dialog>
    }
}

fn also_called(column: &Column) -> impl IntoView + use<> {
    let words = wording::listed(column.synonyms.iter().map(|synonym| format!("“{synonym}”")), "or");
    (!words.is_empty()).then(|| view! { <p class="meaning">"Also called "{words}</p> })
}

/// Each fact of the semantic model, over its evidence.
fn meaning(column: &Column) -> impl IntoView + use<> {
    // A flag or a scale is a number too, and how it would add up is beside the point.
    let is_idle = column.role != Role::Measure
        && column.meaning.nature.as_ref().is_some_and(|it| it.certainty == Certainty::Guessed);
    let fact = |(label, evidence): (String, &str)| view! { <p class="meaning">{label}<small class="muted">{evidence.to_owned()}</small></p> };
    column.meaning.facts(true).into_iter().skip(usize::from(is_idle)).map(fact).collect_view()
}

/// A histogram of numbers or dates, or else the counts of the commonest values.
fn spread(profile: &Profile) -> impl IntoView + use<> {
    let (counts, meaning): (Vec<u64>, _) = if profile.histogram.is_empty() {
        (profile.common.iter().take(BARS_SHOWN).map(|common| common.count).collect(), "Rows for the commonest values")
    } else {
        (profile.histogram.clone(), "Rows from the lowest value to the highest")
    };
    let most = counts.iter().copied().max().unwrap_or(1).max(1) as f64;
    // However rare, a value that is there shows.
    let height = |count: u64| if count == 0 { 0.0 } else { (100.0 * count as f64 / most).max(6.0) };
    let bars =
        counts.into_iter().map(|count| view! { <span style:height=format!("{:.0}%", height(count)) /> }).collect_view();
    view! { <div class="spread" class:ranked=profile.histogram.is_empty() role="img" aria-label=meaning title=meaning>{bars}</div> }
}

/// The range of a column of numbers or dates, or else its most frequent values.
fn typical_values(column: &Column) -> String {
    let profile = &column.profile;
    if (column.data_type.is_number() || column.data_type.is_date()) && profile.distinct > 1 {
        return format!("{} to {}", cell_text(&profile.min, column), cell_text(&profile.max, column));
    }
    let common: Vec<String> =
        profile.common.iter().take(VALUES_SHOWN).map(|common| cell_text(&common.value, column)).collect();
    let more = if profile.distinct > common.len() as u64 { ", …" } else { "" };
    common.join(", ") + more
}
