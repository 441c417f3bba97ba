use chalkline_spec::{Plan, StepDifference, wording};
use leptos::prelude::*;

/// How `new` differs from `old`.
#[component]
pub fn Comparison(old: Plan, new: Plan) -> impl IntoView {
    let differences = new.compared_with(&old);
    let same = differences.iter().filter(|difference| matches!(difference, StepDifference::Same(_))).count();
    let line = |class: &'static str, word: &'static str, text: String, was: Option<String>| {
        view! { <li><span class=class>{word}</span><p>{text}{was.map(|was| view! { <br /><s class="muted">{was}</s> })}</p></li> }
    };
    let step = |difference: &StepDifference| match difference {
        StepDifference::Same(_) => None,
        StepDifference::Moved(step) => Some(line("badge", "moved", step.title.clone(), None)),
        StepDifference::Added(step) => Some(line("badge good", "added", step.title.clone(), None)),
        StepDifference::Removed(step) => Some(line("badge bad", "removed", step.title.clone(), None)),
        StepDifference::Changed { old, new } if old.title == new.title => {
            Some(line("badge warn", "changed", format!("{}. {}", new.title, new.detail), Some(old.detail.clone())))
        }
        StepDifference::Changed { old, new } => {
            Some(line("badge warn", "changed", new.title.clone(), Some(old.title.clone())))
        }
    };
    let notes = |plan: &Plan| -> Vec<String> {
        let said = [&plan.request].into_iter().chain(&plan.feedback).map(|words| format!("You said: {words}"));
        let assumed = plan.assumptions.iter().map(|sentence| format!("Assumed: {sentence}"));
        said.chain(assumed).chain(plan.unmet.iter().map(|sentence| format!("Not in the plan: {sentence}"))).collect()
    };
    let (before, after) = (notes(&old), notes(&new));
    let added =
        after.iter().filter(|note| !before.contains(note)).map(|note| line("badge good", "added", note.clone(), None));
    let removed =
        before.iter().filter(|note| !after.contains(note)).map(|note| line("badge bad", "removed", note.clone(), None));
    view! {
        <section class="dataset comparison" aria-label="Comparison">
            <div class="dataset-head">
                <h2>{format!("From version {} to version {}", old.version, new.version)}</h2>
                <p class="muted">{format!("{} unchanged", wording::counted(same, "step"))}</p>
            </div>
            <ul>{differences.iter().filter_map(step).chain(added).chain(removed).collect_view()}</ul>
        </section>
    }
}
