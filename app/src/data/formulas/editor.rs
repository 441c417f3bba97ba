use chalkline_spec::api::FormulaRequest;
use chalkline_spec::formula::{FormulaError, reference};
use chalkline_spec::{DataType, Dataset, NumberFormat};
use leptos::html;
use leptos::prelude::*;

use super::formula::Formula;
use crate::controls::{TextField, after_a_pause};
use crate::data::form::{FormatChoice, WholeDays, define};
use crate::parts::Form;
use crate::state::Session;

/// Stands in for a name while none is typed, so that the formula can be tried first.
const UNNAMED: &str = "(new)";
const ROW_FUNCTIONS: &str =
    "IF, AND, OR, NOT, ISBLANK, COALESCE, ROUND, ABS, LEFT, RIGHT, TRIM, CONTAINS, YEAR, MONTH, DATE, DAYS, TODAY";
const SUMMARIES: &str =
    "SUM, AVERAGE, MEDIAN, MIN, MAX, COUNT, COUNTDISTINCT, COUNTROWS, PERCENTILE, LAST, FROM, IF, TODAY";

/// Tries the formula on the data as it is typed. The name of one that exists is fixed, because widgets use it.
#[component]
pub(super) fn Editor(open: RwSignal<bool>, dataset: Dataset, earlier: Formula, others: Vec<Formula>) -> impl IntoView {
    let session = Session::current();
    let (is_new, is_measure) = (earlier.name.is_empty(), earlier.format.is_some());
    let usable: Vec<String> = if is_measure {
        dataset
            .all_columns()
            .map(|column| column.name.clone())
            .chain(dataset.measures.iter().map(|measure| measure.name.clone()))
            .collect()
    } else {
        dataset.columns.iter().map(|column| column.name.clone()).collect()
    };
    let usable = usable.into_iter().filter(|name| *name != earlier.name).collect::<Vec<_>>();
    let (name, text, format) =
        (RwSignal::new(earlier.name), RwSignal::new(earlier.text), FormatChoice::new(earlier.format));
    let whole_days = RwSignal::new(earlier.whole_days);
    let may_drop_times = earlier.whole_days && dataset.columns.iter().any(|it| it.data_type == DataType::DateTime);
    let dataset = StoredValue::new(dataset);
    let typed = Memo::new(move |_| Formula {
        name: name.read().trim().to_owned(),
        text: text.get(),
        whole_days: whole_days.get(),
        format: is_measure.then(|| format.format().ok().flatten().unwrap_or(NumberFormat::Plain)),
    });
    let tried = after_a_pause(typed);
    let outcome = LocalResource::new(move || {
        let mut formula = tried.get();
        if formula.name.is_empty() {
            UNNAMED.clone_into(&mut formula.name);
        }
        let (client, text) = (session.client(), formula.text.clone());
        let request = FormulaRequest { definition: formula.definition(&dataset.read_value()) };
        async move { if text.trim().is_empty() { None } else { Some((text, client.try_formula(&request).await)) } }
    });
    let outcome = move || {
        let (formula, answer) = outcome.get()??;
        Some(match answer.map(|answer| answer.result) {
            Ok(Ok(values)) => {
                let lead = if is_measure { "Over all rows: " } else { "First rows: " };
                view! { <p class="notice">{lead}<strong>{values.join(" · ")}</strong></p> }.into_any()
            }
            Ok(Err(error)) => fault(&formula, error).into_any(),
            Err(error) => view! { <p class="notice bad">{error.message}</p> }.into_any(),
        })
    };
    let save = move || {
        let formula = typed.get();
        format.format()?;
        if is_new && others.iter().any(|other| other.name.to_lowercase() == formula.name.to_lowercase()) {
            return Err(format!("“{}” is already defined. Choose another name, or edit that one.", formula.name));
        }
        Ok(vec![define(formula.definition(&dataset.read_value()))])
    };

    let area = NodeRef::<html::Textarea>::new();
    let insert_button = move |name: String| {
        let words = reference(&name);
        let insert = move |_| {
            let Some(area) = area.get_untracked() else { return };
            let [start, end] = [area.selection_start(), area.selection_end()].map(|at| at.ok().flatten().unwrap_or(0));
            area.set_range_text_with_start_and_end_and_mode(&words, start, end, "end").ok();
            text.set(area.value());
            area.focus().ok();
        };
        view! { <button type="button" class="badge" on:click=insert>{name}</button> }
    };
    let example = if is_measure { "SUM([Amount]) / COUNTROWS()" } else { "[Price] * [Quantity]" };
    view! {
        <Form open save>
            {is_new.then(|| view! { <TextField label="Name" value=name /> })}
            <label class="field">
                "Formula"
                <textarea class="code" rows="3" spellcheck="false" placeholder=example node_ref=area bind:value=text />
            </label>
            {may_drop_times.then(|| view! { <WholeDays value=whole_days /> })}
            <div role="status">{outcome}</div>
            <div class="insertable" role="group" aria-label="Insert a name">{usable.into_iter().map(insert_button).collect_view()}</div>
            <p class="muted">"Functions include "{if is_measure { SUMMARIES } else { ROW_FUNCTIONS }}"."</p>
            {is_measure.then(|| format.fields(false))}
        </Form>
    }
}

/// The formula with the place at fault marked.
fn fault(formula: &str, FormulaError { span, message }: FormulaError) -> impl IntoView + use<> {
    let part = |skip: usize, take: usize| formula.chars().skip(skip).take(take).collect::<String>();
    let (before, at, after) = (part(0, span.start), part(span.start, span.len()), part(span.end, usize::MAX));
    view! { <div class="notice bad"><code>{before}<mark>{at}</mark>{after}</code><p>{message}</p></div> }
}
