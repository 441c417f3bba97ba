use chalkline_spec::document::{Chapter, Part, chapters};
use chalkline_spec::{Plan, PlanState, WidgetId};
use leptos::prelude::*;

use super::graph::StepGraph;
use super::sketch::Sketch;

#[component]
pub fn Document(plan: StoredValue<Plan>, plan_state: PlanState, pointed: RwSignal<Vec<WidgetId>>) -> impl IntoView {
    let part = move |part: Part| match part {
        Part::Heading(heading) => view! { <h4>{heading}</h4> }.into_any(),
        Part::Text(text) => view! { <p>{text}</p> }.into_any(),
        Part::Quote(words) => view! { <blockquote>{words}</blockquote> }.into_any(),
        Part::List(lines) => {
            view! { <ul class="bullets">{lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul> }
                .into_any()
        }
        Part::Table { headings, rows } => {
            let row = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
            let headings = headings.iter().map(|heading| view! { <th>{*heading}</th> }).collect_view();
            view! { <table><thead><tr>{headings}</tr></thead><tbody>{rows.into_iter().map(row).collect_view()}</tbody></table> }.into_any()
        }
        Part::Graph(graph) => view! { <StepGraph graph /> }.into_any(),
        Part::Sketch => view! { <Sketch plan pointed /> }.into_any(),
    };
    let chapter = move |(Chapter { title, basis, parts }, number): (Chapter, u32)| {
        view! {
            <section class="chapter" aria-label=title>
                <div class="chapter-head"><h3>{format!("{number}. {title}")}</h3><span class="badge">{basis.label()}</span></div>
                {parts.into_iter().map(part).collect_view()}
            </section>
        }
    };
    let all = chapters(&plan.read_value(), &plan_state);
    all.into_iter().zip(1..).map(chapter).collect_view()
}
