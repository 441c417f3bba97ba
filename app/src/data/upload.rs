use chalkline_spec::Repeats;
use leptos::prelude::*;

use crate::controls::hold_page_while;
use crate::parts::Refusal;
use crate::server::Destination;
use crate::state::{Held, Uploads};

/// How far the files have come, and what stopped any of them.
#[component]
pub fn UploadNotices() -> impl IntoView {
    let uploads = Uploads::current();

    hold_page_while(move || !uploads.queue.read_untracked().is_empty());
    let status = move || {
        let queue = uploads.queue.read();
        let ((file, _), later) = queue.split_first()?;
        let verb = if uploads.sent.get() < 1.0 { "Sending" } else { "Reading" };
        let more = if later.is_empty() { String::new() } else { format!(" ({} more to come)", later.len()) };
        Some(format!("{verb} {}…{more}", file.name()))
    };
    let question = move |(index, Held { message, has_changed_rows, .. }): (usize, Held)| {
        let answer = move |repeats: Option<Repeats>| {
            let Held { file, dataset, .. } = uploads.held.write().remove(index);
            if let Some(repeats) = repeats {
                uploads.add(vec![file], &Destination::Append(dataset, repeats));
            }
        };
        view! {
            <div class="notice warn question">
                <p role="alert">{message}</p>
                <div class="actions">
                    {has_changed_rows.then(|| view! {
                        <button class="button primary" on:click=move |_| answer(Some(Repeats::Update))>"Keep the newer rows"</button>
                    })}
                    <button class="button" on:click=move |_| answer(Some(Repeats::Skip))>"Add only the new rows"</button>
                    <button class="button" on:click=move |_| answer(Some(Repeats::Keep))>"Add them all"</button>
                    <button class="button quiet" on:click=move |_| answer(None)>"Cancel"</button>
                </div>
            </div>
        }
    };
    view! {
        <Show when=move || !uploads.queue.read().is_empty()>
            <div class="notice refusal">
                <p class="working" role="status">{status}</p>
                <progress aria-label="Sent" value=uploads.sent />
            </div>
        </Show>
        // Another file's arrival does not mend this one.
        <Refusal of=uploads.attempt lasts=true />
        {move || uploads.held.get().into_iter().enumerate().map(question).collect_view()}
    }
}
