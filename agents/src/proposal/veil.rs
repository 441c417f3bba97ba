//! Keeps the values of cells out of what a model is told, unless the person shares them or has typed them.

use std::collections::HashMap;
use std::ops::Range;

use chalkline_spec::wording::name_parts;
use chalkline_spec::{Catalog, Column, Dashboard, DataType, Definition, Reshape, RowValue, Sharing, Value, formula};
use serde_json::Value as Json;

use crate::builtin::is_structural;
use crate::queries::contents::Contents;

const WITHHELD: &str = "…";
/// A value this short is hidden only in its own case, so that "IN" takes no "in" with it.
const SHORT: usize = 3;
/// The parts of a description that are Chalkline's own names for things.
const UNTOUCHED: [&str; 5] = ["id", "step", "shown_as_step", "kind", "column"];

/// The default hides nothing.
#[derive(Clone, Default)]
pub(crate) struct Veil {
    /// Present while values are hidden.
    sharing: Option<Sharing>,
    /// Every word that the model has read or written, in order, in lower case and between spaces.
    spoken: String,
    /// The datasets' and columns' names, which may hold a value's words.
    names: Vec<String>,
    /// A value, and what the model knows it as.
    aliases: Vec<(String, String)>,
}

fn words(text: &str) -> Vec<Range<usize>> {
    let start = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let all = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    all.map(|word| start(word)..start(word) + word.len()).collect()
}

fn spaced(text: &str) -> String {
    words(text).into_iter().map(|word| format!(" {}", text[word].to_lowercase())).collect::<String>() + " "
}

impl Veil {
    pub fn over<'m>(
        dashboard: &Dashboard,
        catalog: &Catalog,
        messages: impl Iterator<Item = &'m str>,
        sharing: Sharing,
    ) -> Self {
        let spoken = messages.map(spaced).collect();
        let mut veil = Self { sharing: (sharing < Sharing::Samples).then_some(sharing), spoken, ..Self::default() };
        veil.cover(dashboard, catalog);
        veil
    }

    pub fn is_lifted(&self) -> bool {
        self.sharing.is_none()
    }

    fn is_spoken(&self, text: &str) -> bool {
        self.spoken.contains(&spaced(text))
    }

    /// Has a value go by the model's own guess at it.
    pub(super) fn call(&mut self, value: &str, guess: &str) {
        if !self.is_lifted() && !self.is_spoken(value) && self.aliases.iter().all(|(own, _)| own != value) {
            self.aliases.push((value.to_owned(), guess.to_owned()));
        }
    }

    /// Gives a stand-in to each value that a dashboard picks rows by.
    pub(super) fn cover(&mut self, dashboard: &Dashboard, catalog: &Catalog) {
        if self.is_lifted() {
            return;
        }
        let columns = || catalog.datasets.iter().flat_map(|it| it.all_columns());
        let names = columns().map(|it| &it.name).chain(catalog.datasets.iter().map(|it| &it.name));
        self.names = names.cloned().collect();
        let mut values: Vec<String> = Vec::new();
        for widget in &dashboard.widgets {
            let contents = Contents::of(&widget.query);
            let is_flag = |name: &str| {
                Column::find(columns(), name).and_then(|it| it.meaning.outcome.as_ref()).is_some_and(|it| it.is_flag)
            };
            let clauses = contents.clauses().map(|(_, clause)| clause);
            let clauses =
                clauses.filter(|it| !widget.query.works_out(it.field.column()) && !is_flag(it.field.column()));
            let keys = clauses.flat_map(|clause| clause.test.keys()).filter(|key| matches!(key, Value::Text(_)));
            values.extend(keys.map(Value::to_string));
            let factors = contents.values.iter().filter_map(|(_, it)| {
                if let RowValue::Converted { factors, .. } = it { Some(factors.keys()) } else { None }
            });
            values.extend(factors.flatten().cloned());
        }
        for text in dashboard.model.0.iter().flat_map(formulas) {
            formula::with_compared_texts(text, &mut |_, value| {
                values.push(value.to_owned());
                value.to_owned()
            });
        }
        for value in values {
            self.call(&value, &format!("‹value {}›", self.aliases.len() + 1));
        }
    }

    /// Takes in what the model wrote, and gives it with each stand-in as its value.
    pub fn hear(&mut self, written: &Json) -> Json {
        let mut heard = written.clone();
        each_text(&mut heard, &[], &mut |text| {
            self.spoken += &spaced(text);
            for (value, alias) in self.aliases.iter().filter(|(_, alias)| alias.starts_with('‹')) {
                *text = text.replace(alias, value);
            }
        });
        heard
    }

    /// A description of the dashboard, with each value under its alias.
    pub fn drawn_over(&self, mut told: Json) -> Json {
        if !self.aliases.is_empty() {
            let phrases = self.phrases(Vec::new());
            each_text(&mut told, &UNTOUCHED, &mut |text| *text = phrases.replaced(text));
        }
        told
    }

    /// The same for a message that quotes no other cell.
    pub fn over_text(&self, message: &str) -> String {
        self.phrases(Vec::new()).replaced(message)
    }

    /// A message that may quote any cell. What it is not known to be able to say, it leaves out.
    pub fn without_cells(&self, message: &str, catalog: &Catalog) -> String {
        let Some(sharing) = self.sharing else { return message.to_owned() };
        let texts = catalog.datasets.iter().flat_map(|it| &it.columns).filter(|it| it.data_type == DataType::Text);
        let common =
            texts.flat_map(|it| &it.profile.common).map(|it| it.value.to_string()).filter(|it| !self.is_spoken(it));
        let message = self.phrases(common.collect()).replaced(message);
        let aliases = self.aliases.iter().map(|(_, alias)| alias);
        let known: String =
            self.names.iter().chain(aliases).flat_map(|it| [spaced(it), spaced(&name_parts(it).join(" "))]).collect();
        let (mut told, mut end) = (String::new(), 0);
        for span in words(&message) {
            let (before, word) = (&message[..span.start], &message[span.clone()]);
            let is_quoted = before.matches('“').count() > before.matches('”').count();
            let is_first = before.trim_end_matches([' ', '“']).chars().last().is_none_or(|it| ".:?".contains(it));
            let is_name = !is_first && word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
            let is_figure =
                word.contains(char::is_numeric) && (sharing == Sharing::Names || word.contains(char::is_alphabetic));
            let is_known = self.is_spoken(word)
                || known.contains(&spaced(word))
                || !is_figure && is_structural(&word.to_lowercase());
            told += &message[end..span.start];
            told += if (is_quoted || is_name || is_figure) && !is_known { WITHHELD } else { word };
            end = span.end;
        }
        told + &message[end..]
    }

    fn phrases(&self, withheld: Vec<String>) -> Phrases {
        let names = self.names.iter().map(|name| (name.clone(), None));
        let aliases = self.aliases.iter().map(|(value, alias)| (value.clone(), Some(alias.clone())));
        let mut phrases = Phrases::default();
        for (text, stand_in) in
            names.chain(aliases).chain(withheld.into_iter().map(|it| (it, Some(WITHHELD.to_owned()))))
        {
            // A title may write a value's parts as words.
            for form in [name_parts(&text).join(" "), text] {
                if let Some(first) = words(&form).first() {
                    phrases.0.entry(form[first.clone()].to_lowercase()).or_default().push((form, stand_in.clone()));
                }
            }
        }
        phrases
    }
}

/// By first word: some words, and what takes their place if anything does.
#[derive(Default)]
struct Phrases(HashMap<String, Vec<(String, Option<String>)>>);

impl Phrases {
    /// The longest phrase at each place counts, and of equals the first.
    fn replaced(&self, text: &str) -> String {
        let (spans, mut told, mut end, mut at) = (words(text), String::new(), 0, 0);
        while let Some(first) = spans.get(at) {
            let found = self.0.get(&text[first.clone()].to_lowercase()).into_iter().flatten().rev().filter_map(
                |(phrase, stand_in)| {
                    let length = words(phrase).len();
                    let here = &text[first.start..spans.get(at + length - 1)?.end];
                    let is_it = if phrase.len() <= SHORT { here == phrase } else { spaced(here) == spaced(phrase) };
                    is_it.then_some((length, stand_in))
                },
            );
            let (length, stand_in) = found.max_by_key(|(length, _)| *length).unwrap_or((1, &None));
            if let Some(stand_in) = stand_in {
                told += &text[end..first.start];
                told += stand_in;
                end = spans[at + length - 1].end;
            }
            at += length;
        }
        told + &text[end..]
    }
}

fn formulas(definition: &Definition) -> Vec<&String> {
    match definition {
        Definition::Column(column) => vec![&column.formula],
        Definition::Measure(measure) => vec![&measure.formula],
        Definition::Derived(derived) => (derived.steps.iter())
            .filter_map(|it| {
                if let Reshape::Filter { formula, .. } | Reshape::Calculate { formula, .. } = it {
                    Some(formula)
                } else {
                    None
                }
            })
            .collect(),
        Definition::Correction(_)
        | Definition::Relationship { .. }
        | Definition::Calendar(_)
        | Definition::Rows { .. } => Vec::new(),
    }
}

fn each_text(json: &mut Json, skipped: &[&str], visit: &mut dyn FnMut(&mut String)) {
    match json {
        Json::String(text) => visit(text),
        Json::Array(items) => items.iter_mut().for_each(|item| each_text(item, skipped, visit)),
        Json::Object(parts) => (parts.iter_mut().filter(|(name, _)| !skipped.contains(&name.as_str())))
            .for_each(|(_, part)| each_text(part, skipped, visit)),
        Json::Null | Json::Bool(_) | Json::Number(_) => {}
    }
}
