use chalkline_spec::api::Word;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::session::Session;

const MOST_SHOWN: usize = 6;
const LONGEST_NAME_WORDS: usize = 4;
const FEWEST_LETTERS: usize = 2;

/// Column names and values that complete what is being typed.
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
            stamp.track();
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
        let found = Memo::new(move |_| {
            let words = words.read();
            let words = words.as_ref().and_then(Option::as_ref).filter(|_| is_typing.get());
            words.map(|words| completions(&text.read(), words)).unwrap_or_default()
        });
        Effect::watch(move || found.track(), move |(), _, _| current.set(None), false);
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
            ("Tab", _) | ("Enter", Some(_)) => self.accept(current.unwrap_or(0)),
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
        let option = move |(index, (_, Word { text, note })): (usize, (usize, Word))| {
            // Before the box can lose the focus, which closes the list.
            let accept = move |event: web_sys::MouseEvent| {
                event.prevent_default();
                self.accept(index);
            };
            let is_current = move || (self.current.get() == Some(index)).to_string();
            view! {
                <li class="option" role="option" id=format!("suggestion-{index}") aria-selected=is_current on:mousedown=accept>
                    <span class="clipped">{text}</span>
                    <span class="muted count clipped">{note}</span>
                    {(index == 0).then(|| view! { <kbd class="badge" aria-hidden="true">"Tab"</kbd> })}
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
