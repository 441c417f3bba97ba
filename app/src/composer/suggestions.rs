use chalkline_spec::api::Word;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::controls::{Glyph, Icon, after_a_pause};
use crate::state::Session;

const MOST_SHOWN: usize = 6;
const LONGEST_NAME_WORDS: usize = 4;
const FEWEST_LETTERS: usize = 2;
const MOST_REQUESTS: usize = 3;
/// The server completes nothing longer.
const MOST_LETTERS: usize = 200;

/// Column names and values that complete the word being typed, then requests that complete the whole message.
#[derive(Clone, Copy)]
pub struct Suggestions {
    text: RwSignal<String>,
    /// Each with the place in the text where it would start.
    found: Memo<Vec<(usize, Word)>>,
    /// Only the arrow keys make one current, so Enter otherwise still sends.
    current: RwSignal<Option<usize>>,
    pub is_typing: RwSignal<bool>,
}

impl Suggestions {
    pub fn new(session: Session, text: RwSignal<String>) -> Self {
        let (is_typing, current) = (RwSignal::new(false), RwSignal::new(None));
        let has_typed = Memo::new(move |before: Option<&bool>| is_typing.get() || before == Some(&true));
        let stamp = session.watch(|state| state.data_stamp.clone());
        let words = LocalResource::new(move || {
            stamp.with(|_| ());
            let client = has_typed.get().then(|| session.client());
            // Suggestions are a convenience, so a failure only means that there are none.
            async move {
                Some(
                    client?
                        .words()
                        .await
                        .ok()?
                        .into_iter()
                        .map(|word| (word.text.to_lowercase(), word))
                        .collect::<Vec<_>>(),
                )
            }
        });
        let typed = after_a_pause(Memo::new(move |_| {
            let text = text.read();
            let is_worth_it = (FEWEST_LETTERS..=MOST_LETTERS).contains(&text.trim().chars().count());
            (is_typing.get() && is_worth_it).then(|| text.clone())
        }));
        let requests = LocalResource::new(move || {
            let (typed, client) = (typed.get(), session.client());
            async move { Some((client.completions(typed.as_ref()?).await.ok()?, typed?)) }
        });
        let found = Memo::new(move |_| {
            if !is_typing.get() {
                return Vec::new();
            }
            let (text, words) = (text.read(), words.read());
            let words = words.as_ref().and_then(Option::as_ref);
            let mut found = words.map(|words| completions(&text, words)).unwrap_or_default();
            if let Some(Some((requests, asked))) = &*requests.read() {
                // Those for earlier text stay while they still fit, so that the list does not flicker.
                let typed = text.trim().to_lowercase();
                let fits = |request: &&String| {
                    let request = request.to_lowercase();
                    request != typed && (*asked == *text || !typed.is_empty() && request.starts_with(&typed))
                };
                let whole = |request: &String| (0, Word { text: request.clone(), note: String::new() });
                found.extend(requests.iter().filter(fits).take(MOST_REQUESTS).map(whole));
            }
            found
        });
        // Requests arrive late and go last, which must not move the highlight from a word.
        Effect::watch(
            move || found.get(),
            move |now, before, _| {
                let is_in_place = |at: &usize| before.is_some_and(|before| before.get(*at) == now.get(*at));
                current.set(current.get_untracked().filter(is_in_place));
            },
            false,
        );
        Effect::watch(move || text.track(), move |(), _, _| current.set(None), false);
        Self { text, found, current, is_typing }
    }

    fn accept(self, index: usize) {
        if let Some((start, word)) = self.found.with_untracked(|found| found.get(index).cloned()) {
            self.text.update(|text| *text = format!("{}{} ", text.get(..start).unwrap_or_default(), word.text));
        }
    }

    /// Whether the key was for the list.
    pub fn take_key(self, event: &KeyboardEvent) -> bool {
        let (count, current) = (self.found.read_untracked().len(), self.current.get_untracked());
        match (event.key().as_str(), current) {
            _ if count == 0 || event.is_composing() || event.shift_key() => return false,
            ("ArrowDown", _) => self.current.set(Some(current.map_or(0, |at| (at + 1) % count))),
            ("ArrowUp", _) => self.current.set(Some((current.unwrap_or(0) + count - 1) % count)),
            ("Tab" | "Enter", Some(at)) => self.accept(at),
            // Nearly any text has requests that go on from it, and Tab must still be able to leave the box.
            ("Tab", None) if self.found.read_untracked().first().is_some_and(|(_, word)| !is_request(word)) => {
                self.accept(0)
            }
            ("Escape", _) => self.is_typing.set(false),
            _ => return false,
        }
        event.prevent_default();
        true
    }

    pub fn current_id(self) -> Option<String> {
        self.current.get().map(|index| format!("suggestion-{index}"))
    }

    pub fn list(self) -> impl IntoView {
        let option = move |(index, (_, word)): (usize, (usize, Word))| {
            // Before the box can lose the focus, which closes the list.
            let accept = move |event: web_sys::MouseEvent| {
                event.prevent_default();
                self.accept(index);
            };
            let is_current = move || (self.current.get() == Some(index)).to_string();
            let (is_request, Word { text, note }) = (is_request(&word), word);
            view! {
                <li class="option" class:request=is_request role="option" id=format!("suggestion-{index}") aria-selected=is_current on:mousedown=accept>
                    {is_request.then(|| view! { <Icon glyph=Glyph::Chevron /> })}
                    <span class="clipped">{text}</span>
                    <span class="muted count clipped">{note}</span>
                    {(index == 0 && !is_request).then(|| view! { <kbd class="badge" aria-hidden="true">"Tab"</kbd> })}
                </li>
            }
        };
        view! {
            <ul class="suggestions" id="suggestions" role="listbox" aria-label="Suggestions" hidden=move || self.found.read().is_empty()>
                {move || self.found.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        }
    }
}

/// A name or a value always has a note that says what it is.
fn is_request(suggestion: &Word) -> bool {
    suggestion.note.is_empty()
}

/// The words that go on from the longest ending of the text that any does. `words` come with their lower case.
fn completions(text: &str, words: &[(String, Word)]) -> Vec<(usize, Word)> {
    let starts: Vec<usize> = [0].into_iter().chain(text.match_indices([' ', '\n']).map(|(at, _)| at + 1)).collect();
    let ending = |start: &usize| {
        let typed = text[*start..].to_lowercase();
        let mut found: Vec<(usize, Word)> = Vec::new();
        let is_worth_it = typed.chars().count() >= FEWEST_LETTERS && !typed.ends_with(' ');
        for (_, word) in
            words.iter().filter(|(lowered, _)| is_worth_it && lowered.starts_with(&typed) && *lowered != typed)
        {
            if found.len() < MOST_SHOWN && found.iter().all(|(_, other)| other.text != word.text) {
                found.push((*start, word.clone()));
            }
        }
        Some(found).filter(|found| !found.is_empty())
    };
    starts[starts.len().saturating_sub(LONGEST_NAME_WORDS)..].iter().find_map(ending).unwrap_or_default()
}
