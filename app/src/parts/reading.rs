//! How each message was read, and the other words that one click sends in its place.

use chalkline_spec::api::TextRequest;
use chalkline_spec::{Alternative, Entry, Phrase, ReadAs};
use leptos::html;
use leptos::prelude::*;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::controls::Popover;
use crate::state::Session;

/// A message with what came of it, up to the next one.
#[derive(Clone, Default, PartialEq)]
struct Turn {
    read_as: Vec<ReadAs>,
    /// The positions of the entries that tell of this message, and not of an earlier one.
    telling: Vec<usize>,
    is_latest: bool,
}

impl Turn {
    fn of(entries: &[Entry], message: usize) -> Self {
        let mut turn = Self { is_latest: true, ..Self::default() };
        let Some(Entry::Message { text }) = entries.get(message) else { return turn };
        // A plan can be made again or approved long after the words that it was made from.
        let (mut has_plan, mut is_own) = (false, true);
        for (position, entry) in entries.iter().enumerate().skip(message + 1) {
            if let Entry::Message { .. } = entry {
                turn.is_latest = false;
                break;
            } else if let Entry::PlanReady { plan, .. } = entry {
                is_own = text.ends_with(plan.feedback.last().unwrap_or(&plan.request));
                has_plan |= is_own;
            } else if let Entry::PlanApproved { .. } = entry {
                is_own &= has_plan;
            }
            if let Some((read_as, offers)) = entry.understanding().filter(|_| is_own) {
                turn.telling.extend((!offers.is_empty()).then_some(position));
                if !read_as.is_empty() {
                    turn.read_as = read_as.to_vec();
                }
            }
        }
        turn
    }
}

/// Sends an alternative in the place of the message at a position.
fn mend(session: Session, message: usize, Alternative { ask, teaches, .. }: Alternative) {
    let mends = Some(message as u64 + 1);
    session.send(session.message(TextRequest { text: ask, mends, teaches, ..TextRequest::default() }));
}

fn choice(session: Session, message: usize, class: &'static str, alternative: Alternative) -> impl IntoView + use<> {
    let (label, ask) = (alternative.label.clone(), alternative.ask.clone());
    let choose = move |_| mend(session, message, alternative.clone());
    view! { <button class=class title=ask disabled=move || !session.is_ready() on:click=choose>{label}</button> }
}

fn menu(session: Session, message: usize, alternatives: &[Alternative]) -> impl IntoView + use<> {
    // The latest message is near the end of the conversation, which would cut its menus off.
    let list = NodeRef::<html::Div>::new();
    list.on_load(|list| {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        list.scroll_into_view_with_scroll_into_view_options(&options);
    });
    let options = alternatives.iter().map(|other| choice(session, message, "option closes", other.clone()));
    view! { <div node_ref=list><p class="muted">"Read it instead as"</p>{options.collect_view()}</div> }
}

/// The message at `position`, over the phrases that it was read as. Only the latest has their menus.
#[component]
pub fn Said(position: usize, text: String) -> impl IntoView {
    let session = Session::current();
    let reading = Memo::new(move |_| {
        let Turn { read_as, is_latest, .. } = Turn::of(&session.entries.read(), position);
        (read_as, is_latest)
    });
    let chip = move |Phrase { text, is_guess, alternatives }: Phrase, is_latest: bool| {
        let (label, class) = if is_guess { (format!("{text} (a guess)"), "phrase guess") } else { (text, "phrase") };
        if !is_latest || alternatives.is_empty() {
            return view! { <span class=class>{label}</span> }.into_any();
        }
        view! {
            <Popover class label>{menu(session, position, &alternatives)}</Popover>
        }
        .into_any()
    };
    let lines = move || {
        let (read_as, is_latest) = reading.get();
        let line = |(place, ReadAs { phrases }): (usize, ReadAs)| {
            view! {
                <div class="read-as" role="group" aria-label="Read as">
                    <span class="muted">{if place == 0 { "Read as" } else { "and" }}</span>
                    {phrases.into_iter().map(|phrase| chip(phrase, is_latest)).collect_view()}
                </div>
            }
        };
        read_as.into_iter().filter(|reading| !reading.phrases.is_empty()).enumerate().map(line).collect_view()
    };
    view! { <p class="said">{text}</p>{lines} }
}

/// The offers of the entry at `position`, for as long as they can take the place of the latest message.
#[component]
pub fn Offers(position: usize) -> impl IntoView {
    let session = Session::current();
    let offered = Memo::new(move |_| {
        let entries = session.entries.read();
        let (_, offers) = entries.get(position)?.understanding().filter(|(_, offers)| !offers.is_empty())?;
        let message = entries.iter().rposition(|entry| matches!(entry, Entry::Message { .. }))?;
        (Turn::of(&entries, message).telling.last() == Some(&position)).then(|| (message, offers.to_vec()))
    });
    move || {
        let (message, offers) = offered.get()?;
        let buttons = offers.into_iter().map(|offer| choice(session, message, "button chip", offer)).collect_view();
        Some(view! { <div class="ways-forward" role="group" aria-label="Try instead">{buttons}</div> })
    }
}

/// What a number rests on that its words left open.
pub fn guessed(class: &'static str, phrases: &[String]) -> Option<impl IntoView + use<>> {
    let line = format!("Guessed: {}", phrases.join(" · "));
    (!phrases.is_empty()).then(|| view! { <p class=class role="note" title=line.clone()>{line.clone()}</p> })
}
