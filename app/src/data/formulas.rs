//! Calculated columns and named measures.

mod editor;
mod formula;

use chalkline_spec::{Dataset, NumberFormat, Operation};
use leptos::prelude::*;

use self::formula::Formula;
use crate::controls::{Dialog, Glyph, Icon};
use crate::server::Command;
use crate::state::Session;

#[component]
pub fn Formulas(dataset: Memo<Dataset>) -> impl IntoView {
    let session = Session::current();
    let formulas = session.watch(move |state| {
        let (model, id) = (&state.dashboard.model, &dataset.read().id);
        let columns = model
            .columns()
            .filter(|column| column.dataset == *id)
            .map(|column| (&column.name, &column.formula, None, column.whole_days));
        let measures = model.measures().filter(|measure| measure.dataset == *id);
        let measures = measures.map(|measure| (&measure.name, &measure.formula, Some(measure.format.clone()), false));
        let formula = |(name, text, format, whole_days): (&String, &String, _, _)| Formula {
            name: name.clone(),
            text: text.clone(),
            format,
            whole_days,
        };
        columns.chain(measures).map(formula).collect::<Vec<_>>()
    });
    let (open, edited) = (RwSignal::new(false), RwSignal::new(Formula::default()));
    let edit = move |formula: Formula| {
        edited.set(formula);
        open.set(true);
    };
    let row = move |formula: Formula| {
        let key = formula.clone().definition(&dataset.read_untracked()).key();
        let (noun, Formula { name, text, .. }) = (formula.noun(), formula.clone());
        let remove = move |_| session.send(Command::Edit(Operation::Undefine { key: key.clone() }));
        view! {
            <tr>
                <th scope="row">{name.clone()}</th>
                <td><span class=format!("badge {noun}")>{noun}</span></td>
                <td><code>{text}</code></td>
                <td class="row-actions">
                    <button class="icon-button" aria-label=format!("Edit {name}") on:click=move |_| edit(formula.clone())>
                        <Icon glyph=Glyph::Pencil />
                    </button>
                    <button class="icon-button" aria-label=format!("Remove {name}") on:click=remove><Icon glyph=Glyph::Cross /></button>
                </td>
            </tr>
        }
    };
    let title = Signal::derive(move || {
        edited.with(|formula| {
            if formula.name.is_empty() { format!("New {}", formula.noun()) } else { format!("Edit {}", formula.name) }
        })
    });
    let new_measure = move |_| edit(Formula { format: Some(NumberFormat::Plain), ..Formula::default() });
    view! {
        <div class="table-scroll"><table><tbody>{move || formulas.get().into_iter().map(row).collect_view()}</tbody></table></div>
        <div class="dataset-foot">
            <p class="muted">
                "A column is worked out in each row, and a measure over groups of rows. Ask for either by its name; \
                every widget that uses it follows when it changes."
            </p>
            <button class="button" on:click=move |_| edit(Formula::default())>"New column"</button>
            <button class="button" on:click=new_measure>"New measure"</button>
        </div>
        <Dialog open title class="wide">
            <editor::Editor open dataset=dataset.get() earlier=edited.get() others=formulas.get() />
        </Dialog>
    }
}
