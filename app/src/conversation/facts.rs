use chalkline_spec::api::TextRequest;
use chalkline_spec::{Answer, Fact, wording};
use leptos::prelude::*;

use crate::controls::{Disclosure, Glyph, Icon};
use crate::parts::{Offers, guessed};
use crate::plan::Caveats;
use crate::state::Session;

/// A sentence that opens to show the query and the result behind its numbers.
#[component]
pub fn FactLine(fact: Fact, #[prop(optional)] is_open: bool) -> impl IntoView {
    let Fact { sentence, method, query, table, more_rows } = fact;
    let keys = query.dimensions.len();
    let result = move || {
        let (headings, rows) = table.split_first().filter(|_| keys > 0)?;
        let heading = |(at, text): (usize, &String)| view! { <th class:number={at >= keys}>{text.clone()}</th> };
        let cell = |(at, text): (usize, &String)| view! { <td class:number={at >= keys}>{text.clone()}</td> };
        let row = |row: &Vec<String>| view! { <tr>{row.iter().enumerate().map(cell).collect_view()}</tr> };
        Some(view! {
            <div class="table-scroll" tabindex="0">
                <table>
                    <thead><tr>{headings.iter().enumerate().map(heading).collect_view()}</tr></thead>
                    <tbody>{rows.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        })
    };
    view! {
        <Disclosure class="fact" summary=move || sentence open=RwSignal::new(is_open)>
            {result()}
            <p class="muted">
                {(more_rows > 0).then(|| format!("And {}. ", wording::counted(more_rows, "more row")))}
                "Computed as: "
                {method.clone()}
            </p>
        </Disclosure>
    }
}

#[component]
pub fn Answered(position: usize, answer: Answer) -> impl IntoView {
    let session = Session::current();
    let Answer { question, facts, is_checked, assumptions, unmet, guesses, .. } = answer;
    let add = move |_| session.send(session.message(TextRequest { builds: true, ..question.as_str().into() }));
    let mark = if is_checked {
        view! { <span class="check-mark good" title="Worked out again from the rows."><Icon glyph=Glyph::Tick />"Checked"</span> }.into_any()
    } else {
        view! { <span class="check-mark muted">"Not checked"</span> }.into_any()
    };
    let guesses = if facts.is_empty() { Vec::new() } else { guesses };
    let foot = (!facts.is_empty()).then(|| {
        view! {
            <div class="split">
                <button class="button" disabled=move || !session.is_ready() on:click=add>"Add to the dashboard"</button>
                {mark}
            </div>
        }
    });
    view! {
        <section class="entry-card answer" aria-label="Answer">
            {guessed("guessed", &guesses)}
            {facts.into_iter().map(|fact| view! { <FactLine fact is_open=true /> }).collect_view()}
            <Caveats unmet_heading="Not answered" unmet assumptions />
            <Offers position />
            {foot}
        </section>
    }
}
