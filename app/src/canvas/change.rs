//! "Why did it change?", asked of a figure or of one period of a chart.

use chalkline_spec::api::{ChangeRequest, ChangeResponse};
use chalkline_spec::{Kind, Operation, Widget, WidgetId};
use chrono::NaiveDate;
use leptos::prelude::*;

use super::drawing::drawing;
use crate::controls::Dialog;
use crate::state::{Asking, Picks, Session, fresh_id};

#[component]
pub fn WhyDialog() -> impl IntoView {
    let asking = expect_context::<Asking>();
    let contents = move || asking.subject.get_untracked().map(|(widget, day)| view! { <Account widget day asking /> });
    view! { <Dialog open=asking.is_open title=Signal::derive(|| "Why did it change?".to_owned()) class="wide change">{contents()}</Dialog> }
}

#[component]
fn Account(widget: WidgetId, day: Option<NaiveDate>, asking: Asking) -> impl IntoView {
    let (session, picks, by) = (Session::current(), Picks::current(), RwSignal::new(None::<String>));
    let viewpoint = picks.viewpoint.get_untracked();
    let answer = LocalResource::new(move || {
        session.client().change(ChangeRequest {
            widget: widget.clone(),
            viewpoint: viewpoint.clone(),
            day,
            by: by.get(),
        })
    });
    let told = move |ChangeResponse { sentences, columns, waterfall, .. }: ChangeResponse| {
        let dataset = waterfall.as_ref().and_then(|(widget, _)| session.dataset(&widget.query.dataset));
        let shown = waterfall.as_ref().map(|(widget, _)| widget.query.dimensions[0].column().to_owned());
        let column = |name: String| {
            let (label, pressed) =
                (dataset.as_ref().map_or_else(|| name.clone(), |it| it.label(&name)), shown.as_ref() == Some(&name));
            view! { <button class="button" aria-pressed=pressed.to_string() on:click=move |_| by.set(Some(name.clone()))>{label}</button> }
        };
        let splits = (!columns.is_empty()).then(|| {
            view! { <div class="actions" role="group" aria-label="Split by"><span class="muted">"Split by"</span>{columns.into_iter().map(column).collect_view()}</div> }
        });
        let chart = waterfall.map(|(widget, table)| {
            let (title, kept) = (widget.title.clone(), widget.clone());
            let add = move |_| {
                let layout = session.shown.read_untracked().room_for(kept.layout.w, kept.layout.h);
                session.edit(vec![Operation::AddWidget { widget: Box::new(Widget { id: WidgetId(fresh_id()), layout, ..kept.clone() }) }]);
                asking.is_open.set(false);
            };
            view! {
                <figure class="card"><h3>{title}</h3>{drawing(Kind::Waterfall, Memo::new(move |_| Some((widget.clone(), table.clone()))))}</figure>
                <div class="actions" hidden=move || !session.is_editable()><button class="button primary" on:click=add>"Add to the dashboard"</button></div>
            }
        });
        view! { <div class="findings">{sentences.into_iter().map(|sentence| view! { <p>{sentence}</p> }).collect_view()}</div>{splits}{chart} }
    };
    let body = move || match answer.get() {
        None => view! { <p class="muted" role="status">"Looking at each column…"</p> }.into_any(),
        Some(Err(error)) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        Some(Ok(response)) => told(response).into_any(),
    };
    view! { <div class="form-fields">{body}</div> }
}
