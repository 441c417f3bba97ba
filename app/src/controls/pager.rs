use chalkline_spec::wording;
use leptos::prelude::*;

/// Steps `offset` through `total` rows.
#[component]
pub fn Pager(
    #[prop(into)] offset: Signal<u64>,
    #[prop(into)] total: Signal<u64>,
    step: u64,
    go: impl Fn(u64) + Copy + 'static,
) -> impl IntoView {
    let range = move || {
        let [first, last, total] =
            [offset.get() + 1, offset.get() + step, u64::MAX].map(|row| wording::number(row.min(total.get())));
        format!("Rows {first} to {last} of {total}")
    };
    view! {
        <div class="actions pager">
            <p class="muted" role="status">{range}</p>
            <button class="button" disabled=move || offset.get() == 0 on:click=move |_| go(offset.get_untracked().saturating_sub(step))>
                "Previous"
            </button>
            <button class="button" disabled={move || offset.get() + step >= total.get()} on:click=move |_| go(offset.get_untracked() + step)>
                "Next"
            </button>
        </div>
    }
}
