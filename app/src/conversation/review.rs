use chalkline_spec::{Entry, Finding, Review, Reviewer, Verdict, wording};
use leptos::prelude::*;

use crate::controls::Disclosure;
use crate::parts::{KeepButton, verdict_icon};
use crate::state::Session;

/// One reviewer's gravest verdict, with what it said about everything that did not pass.
fn gravest_verdict(review: &Review, reviewer: Reviewer) -> (Verdict, Vec<Finding>) {
    let own: Vec<_> = review.findings.iter().filter(|finding| finding.reviewer == reviewer).collect();
    let verdict = [Verdict::Fail, Verdict::NotChecked, Verdict::Pass]
        .into_iter()
        .find(|verdict| own.iter().any(|finding| finding.verdict == *verdict))
        .unwrap_or(Verdict::NotChecked);
    let told = own.into_iter().filter(|finding| verdict == Verdict::Pass || finding.verdict != Verdict::Pass);
    (verdict, told.cloned().collect())
}

#[component]
pub fn Round(position: usize, review: Review) -> impl IntoView {
    let session = Session::current();
    let is_latest = Memo::new(move |_| {
        !session.entries.read().iter().skip(position + 1).any(|entry| matches!(entry, Entry::Review(_)))
    });
    let verdicts = Reviewer::ALL.map(|reviewer| (reviewer, gravest_verdict(&review, reviewer)));
    let count = |wanted| verdicts.iter().filter(|(_, (verdict, _))| *verdict == wanted).count();
    let (tone, outcome) = match (count(Verdict::Fail), count(Verdict::NotChecked)) {
        (0, 0) => ("good", "All checks passed".to_owned()),
        (0, _) if review.findings.iter().any(|finding| finding.is_pending) => {
            ("muted", "The first rows agree".to_owned())
        }
        (0, unchecked) => ("warn", format!("{unchecked} not checked")),
        (failed, _) => ("bad", format!("{} failed", wording::counted(failed, "check"))),
    };
    let open = RwSignal::new(review.findings.iter().any(|it| it.verdict != Verdict::Pass && !it.is_pending));
    let title = format!("Review round {}", review.round);
    let label = title.clone();
    let summary = move || view! { <strong>{title}</strong>" "<span class=format!("outcome {tone}")>{outcome}</span> };
    let line = move |finding: &Finding| {
        let (step, choice) = (finding.step.as_ref().filter(|_| finding.verdict == Verdict::Fail), finding.choice());
        let keep = move || choice.clone().filter(|_| is_latest.get()).map(|kept| view! { <KeepButton kept /> });
        view! { <p>{finding.message.clone()}{step.map(|step| format!(" (step {step})"))}{keep}</p> }
    };
    let row = move |(reviewer, (verdict, findings)): &(Reviewer, (Verdict, Vec<Finding>))| {
        view! {
            <li>
                {verdict_icon(*verdict)}
                <strong>{reviewer.title()}</strong>
                <div>{findings.iter().map(line).collect_view()}</div>
            </li>
        }
    };
    view! {
        <section class="entry-card" aria-label=label>
            <Disclosure class="review" summary open>
                <ul>{verdicts.iter().map(row).collect_view()}</ul>
            </Disclosure>
        </section>
    }
}
