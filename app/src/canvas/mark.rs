use chalkline_spec::api::WidgetResult;
use chalkline_spec::{Finding, Mark, Reviewer, Verdict, WidgetId};
use leptos::prelude::*;

use crate::controls::{Dialog, Glyph, Icon};
use crate::parts::{KeepButton, verdict_icon};
use crate::server::Command;
use crate::state::Session;

/// Claims no more than the reviewers saw, and they saw the widget with nothing selected.
#[component]
pub fn CheckMark(id: WidgetId, result: Memo<Option<WidgetResult>>) -> impl IntoView {
    let session = Session::current();
    let (findings, id) = (findings(session, id.clone()), StoredValue::new(id));
    let narrowed = narrowed(session, result);
    let look = Memo::new(move |_| {
        match findings.read().as_ref().map(|all| all.iter().map(Finding::mark).max().unwrap_or(Mark::Checked)) {
            None => ("muted", "Not checked"),
            Some(Mark::Checked) if narrowed.get() => ("muted unfiltered", "Checked unfiltered"),
            Some(Mark::Checked) => ("good", "Checked"),
            Some(Mark::Checking) => ("muted", "Checking…"),
            Some(Mark::PartlyChecked) => ("warn", "Partly checked"),
            Some(Mark::KeptAsChosen) => ("warn", "Kept as chosen"),
            Some(Mark::Failed) => ("bad", "Check failed"),
        }
    });
    let glyph = move || match look.get().0 {
        "bad" => Glyph::Cross,
        "good" => Glyph::Tick,
        _ => Glyph::Dash,
    };
    let open = RwSignal::new(false);
    let title = Signal::derive(move || {
        result.read().as_ref().map(|it| format!("What was checked: {}", it.widget.title)).unwrap_or_default()
    });
    view! {
        <button class=move || format!("check-mark {}", look.get().0) aria-haspopup="dialog" title="See what was checked" on:click=move |_| open.set(true)>
            {move || view! { <Icon glyph=glyph() /> }}
            <span>{move || look.get().1}</span>
        </button>
        <Dialog open title><div class="form-fields"><Checks id=id.get_value() result /></div></Dialog>
    }
}

/// Whether the numbers on show are of fewer rows than the reviewers saw.
fn narrowed(session: Session, result: Memo<Option<WidgetResult>>) -> Memo<bool> {
    session.watch(move |state| state.held_to.is_some() || result.read().as_ref().is_some_and(|result| result.narrowed))
}

/// There are none unless the reviewers saw the widget as it is now.
fn findings(session: Session, id: WidgetId) -> Memo<Option<Vec<Finding>>> {
    session.watch(move |state| {
        Some(state.review.as_ref().filter(|_| state.reviewed.contains(&id))?.about(&id).cloned().collect())
    })
}

#[component]
pub fn Checks(id: WidgetId, result: Memo<Option<WidgetResult>>) -> impl IntoView {
    let session = Session::current();
    let findings = findings(session, id);
    let narrowed = narrowed(session, result);
    let is_chart = Memo::new(move |_| result.read().as_ref().is_some_and(|result| result.widget.kind.is_chart()));
    move || {
        match findings.get() {
        Some(findings) => {
            let rows = Reviewer::ALL.map(|reviewer| row(reviewer, &findings, is_chart.get()));
            let scope = if narrowed.get() { "The numbers on show are filtered. These checks were made with nothing selected." } else { "These checks were made with nothing selected. An edit or new data clears them." };
            view! { <ul class="review">{rows}</ul><p class="muted">{scope}</p> }.into_any()
        }
        None => view! {
            <p>"The reviewers have not seen this widget as it is now, on the data as it is now."</p>
            <div class="actions" hidden=session.is_audience>
                <button class="button primary" disabled=move || !session.is_ready() on:click=move |_| session.send(Command::Review)>
                    "Review now"
                </button>
            </div>
        }
        .into_any(),
    }
    }
}

fn row(reviewer: Reviewer, findings: &[Finding], is_chart: bool) -> impl IntoView + use<> {
    let own: Vec<&Finding> = findings.iter().filter(|finding| finding.reviewer == reviewer).collect();
    let verdict = own.iter().max_by_key(|finding| finding.mark()).map_or(Verdict::Pass, |finding| finding.verdict);
    let has_nothing_to_draw = reviewer == Reviewer::Readability && !is_chart;
    let passed =
        if has_nothing_to_draw { "It is set as text, so there is no chart to measure." } else { reviewer.remit() };
    let line = |finding: &&Finding| {
        view! { <p>{finding.message.clone()}{finding.choice().map(|kept| view! { <KeepButton kept /> })}</p> }
    };
    view! {
        <li>
            {verdict_icon(verdict)}
            <strong>{reviewer.title()}</strong>
            <div>{(verdict == Verdict::Pass).then(|| view! { <p>{passed}</p> })}{own.iter().filter(|finding| !finding.message.is_empty()).map(line).collect_view()}</div>
        </li>
    }
}
