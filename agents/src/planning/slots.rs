//! Finds the files that a request names. One that is not loaded is a slot, and the words about it wait for it.

use std::collections::BTreeMap;
use std::ops::Range;

use chalkline_spec::{Dataset, DatasetId, Slot, Value};

use crate::Inspector;

/// From a slot's name to the data that the person chose for it.
pub type Bindings = BTreeMap<String, DatasetId>;

/// A plain "and" is not among them: "sales and profit from plan.csv" is all about that file.
const BREAKS: [&str; 6] = [";", "\n", ". ", ", and ", ", then ", ", plus "];
const LEAD_INS: [&str; 7] = ["from", "in", "using", "on", "of", "the", "file"];
/// What follows these is a value or a title.
const QUOTING: [&str; 12] =
    ["is", "not", "equals", "=", "contains", "rename", "call", "called", "titled", "named", "title", "name"];
const ENCLOSING: [char; 17] = ['"', '\'', '“', '”', '‘', '’', '(', ')', '<', '>', '`', ',', '.', ';', ':', '!', '?'];

/// Where each word is, without the punctuation around it.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_whitespace().map(|word| word.trim_matches(ENCLOSING)).map(move |word| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        start..start + word.len()
    })
}

/// Whether a word that looks like a file or an address is only something to filter by, or a title.
pub(crate) fn is_quoted(text: &str, span: &Range<usize>, datasets: &[Dataset]) -> bool {
    let clause = BREAKS.iter().filter_map(|mark| Some(text[..span.start].rfind(mark)? + mark.len())).max();
    let before = text[clause.unwrap_or(0)..span.start].to_lowercase();
    let before: Vec<&str> = words(&before).map(|word| &before[word]).collect();
    let value = Value::from(&text[span.clone()]);
    let mut columns = datasets.iter().flat_map(|dataset| &dataset.columns);
    before.last().is_some_and(|word| QUOTING.contains(word))
        || before.first().is_some_and(|word| ["rename", "call", "title", "name"].contains(word))
        || columns.any(|column| column.profile.common.iter().any(|common| common.value == value))
}

/// Where the run of `idle` words that ends at `end` starts.
pub(crate) fn start_of_run(text: &str, end: usize, idle: &[&str]) -> usize {
    let before: Vec<Range<usize>> = words(&text[..end]).collect();
    let is_idle = |word: &&Range<usize>| {
        let is_unbroken = !text[word.end..end].contains([';', '\n', '.']);
        is_unbroken && (word.is_empty() || idle.contains(&&*text[(*word).clone()].to_lowercase()))
    };
    before.iter().rev().take_while(is_idle).last().map_or(end, |word| word.start)
}

/// `endings` are those of the files that can be read.
pub(crate) fn file_named(text: &str, datasets: &[Dataset], endings: &[String]) -> Option<Range<usize>> {
    let is_file = |span: &Range<usize>| {
        let word = text[span.clone()].to_lowercase();
        let has_ending = endings.iter().any(|ending| word.len() > ending.len() && word.ends_with(ending.as_str()));
        has_ending && !word.contains("://") && !is_quoted(text, span, datasets)
    };
    let span = words(text).find(is_file)?;
    // A loaded file's name may have spaces in it.
    let starts = datasets.iter().filter_map(|dataset| {
        let start = span.end.checked_sub(dataset.file.len()).filter(|start| *start <= span.start)?;
        text.get(start..span.end)?.eq_ignore_ascii_case(&dataset.file).then_some(start)
    });
    Some(starts.min().unwrap_or(span.start)..span.end)
}

/// Words that can be planned now, and the only datasets that they are about. With none, they may be about any.
pub(crate) struct Passage {
    pub text: String,
    pub scope: Vec<DatasetId>,
}

/// Takes the names of files out of the text. Those that are not loaded go into `slots`, with their words.
pub(crate) fn resolve(text: &str, inspector: &Inspector, bindings: &Bindings, slots: &mut Vec<Slot>) -> Vec<Passage> {
    let known = (inspector.sources(), &*inspector.file_endings());
    if file_named(text, known.0, known.1).is_none() {
        return vec![Passage { text: text.to_owned(), scope: Vec::new() }];
    }
    let clauses =
        BREAKS.iter().fold(vec![text], |parts, mark| parts.into_iter().flat_map(|part| part.split(mark)).collect());
    let mut passages: Vec<Passage> = Vec::new();
    for next in clauses.into_iter().filter_map(|clause| passage(clause.trim(), known, bindings, slots)) {
        match passages.last_mut().filter(|last| last.scope == next.scope) {
            Some(last) => last.text += &format!("; {}", next.text),
            None => passages.push(next),
        }
    }
    passages
}

fn passage(
    clause: &str,
    (sources, endings): (&[Dataset], &[String]),
    bindings: &Bindings,
    slots: &mut Vec<Slot>,
) -> Option<Passage> {
    let (mut text, mut rest, mut scope, mut is_whole) = (String::new(), clause, Vec::new(), true);
    while let Some(span) = file_named(rest, sources, endings) {
        let name = &rest[span.clone()];
        let is_named = |source: &&Dataset| source.file.eq_ignore_ascii_case(name);
        // Of two files of one name, the later is meant. A workbook is all its sheets.
        let is_latest = |source: &&Dataset| {
            sources
                .iter()
                .filter(is_named)
                .rfind(|other| other.sheet == source.sheet)
                .is_some_and(|last| last.id == source.id)
        };
        let mut loaded: Vec<DatasetId> = sources.iter().filter(is_latest).map(|source| source.id.clone()).collect();
        if loaded.is_empty() || bindings.contains_key(name) {
            loaded = bindings.get(name).into_iter().cloned().collect();
            note(slots, name, clause, loaded.first().cloned());
        }
        is_whole &= !loaded.is_empty();
        scope.extend(loaded);
        text += &rest[..start_of_run(rest, span.start, &LEAD_INS)];
        rest = &rest[span.end..];
    }
    let text = (text + rest).trim_matches([' ', ',', ':']).to_owned();
    (is_whole && !text.is_empty()).then_some(Passage { text, scope })
}

fn note(slots: &mut Vec<Slot>, name: &str, clause: &str, bound: Option<DatasetId>) {
    match slots.iter_mut().find(|slot| slot.name == name) {
        Some(slot) => slot.needed_for.push(clause.to_owned()),
        None => {
            slots.push(Slot { name: name.to_owned(), columns: Vec::new(), needed_for: vec![clause.to_owned()], bound })
        }
    }
}

pub(crate) fn bindings(slots: &[Slot]) -> Bindings {
    slots.iter().filter_map(|slot| Some((slot.name.clone(), slot.bound.clone()?))).collect()
}
