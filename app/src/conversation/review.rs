use chalkline_spec::{Review, Reviewer, Verdict, wording};
use leptos::prelude::*;

use crate::controls::{Disclosure, Glyph, Icon};

/// One reviewer's gravest verdict, with what it said about everything that did not pass.
fn standing(review: &Review, reviewer: Reviewer) -> (Verdict, Vec<String>) {
    let own: Vec<_> = review.findings.iter().filter(|finding| finding.reviewer == reviewer).collect();
    let verdict = [Verdict::Fail, Verdict::NotChecked, Verdict::Pass]
        .into_iter()
        .find(|verdict| own.iter().any(|finding| finding.verdict == *verdict))
        .unwrap_or(Verdict::NotChecked);
    let told = own.iter().filter(|finding| verdict == Verdict::Pass || finding.verdict != Verdict::Pass);
    (verdict, told.map(|finding| finding.message.clone()).collect())
}

#[component]
pub fn Round(review: Review) -> impl IntoView {
    let standings = Reviewer::ALL.map(|reviewer| (reviewer, standing(&review, reviewer)));
    let count = |wanted| standings.iter().filter(|(_, (verdict, _))| *verdict == wanted).count();
    let (tone, outcome) = match (count(Verdict::Fail), count(Verdict::NotChecked)) {
        (0, 0) => ("good", "All checks passed".to_owned()),
        (0, unchecked) => ("warn", format!("{unchecked} not checked")),
        (failed, _) => ("bad", format!("{} failed", wording::counted(failed, "check"))),
    };
    let open = RwSignal::new(count(Verdict::Pass) < Reviewer::ALL.len());
    let title = format!("Review round {}", review.round);
    let label = title.clone();
    let summary = move || view! { <strong>{title}</strong>" "<span class=format!("outcome {tone}")>{outcome}</span> };
    let row = |(reviewer, (verdict, messages)): &(Reviewer, (Verdict, Vec<String>))| {
        let (glyph, tone, word) = match verdict {
            Verdict::Pass => (Glyph::Tick, "good", "Passed"),
            Verdict::Fail => (Glyph::Cross, "bad", "Failed"),
            Verdict::NotChecked => (Glyph::Dash, "warn", "Not checked"),
        };
        view! {
            <li>
                <span class=tone role="img" aria-label=word title=word><Icon glyph /></span>
                <strong>{reviewer.title()}</strong>
                <div>{messages.iter().map(|message| view! { <p>{message.clone()}</p> }).collect_view()}</div>
            </li>
        }
    };
    view! {
        <section class="entry-card" aria-label=label>
            <Disclosure class="review" summary open>
                <ul>{standings.iter().map(row).collect_view()}</ul>
            </Disclosure>
        </section>
    }
}
