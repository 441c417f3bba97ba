//! Holds the values that an outside agent names against the data. A model that sees none can only guess at their
//! spelling, so its guess is matched here, or by the person. A program is told the nearest, and must choose.

use std::cell::RefCell;

use chalkline_spec::wording::{clipped, counted, listed};
use chalkline_spec::{Alternative, Answers, Choice, Clause, Column, DatasetId, Dimension, Measure, Query, Sort, Value};

use super::DraftBuilder;
use super::numbers::Context;
use crate::builtin::{CLEAR_DOUBT, nearest_values};
use crate::queries::contents::Contents;

/// The most values of one column that a guess is compared with.
const MOST_VALUES: u32 = 20_000;
const MOST_OPTIONS: usize = 300;
const NEAREST_NAMED: usize = 5;
/// By how much doubt a match must lead the next.
const LEAD: f32 = 0.15;
const REMEDY: &str = "The person picked nothing. Try once with another word, a code or another column. Failing that, \
    leave out the whole widget, and not just its test: the person is shown the values to choose from.";
const SUBJECT: &str = "The value ";

/// A text that was given as a value of a stored column.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Named {
    pub dataset: DatasetId,
    pub column: String,
    pub text: String,
}

/// What each text that no row has was taken for.
#[derive(Clone, Default)]
pub(crate) struct Matches(Vec<Match>);

#[derive(Clone)]
struct Match {
    named: Named,
    /// The likeliest first.
    options: Vec<String>,
    taken: Taken,
}

#[derive(Clone, PartialEq)]
enum Taken {
    /// It differs only in case, accents or spacing.
    Respelt(String),
    Guessed(String),
    Picked(Vec<String>),
    Nothing,
}

impl Match {
    fn values(&self) -> &[String] {
        match &self.taken {
            Taken::Respelt(value) | Taken::Guessed(value) => std::slice::from_ref(value),
            Taken::Picked(values) => values,
            Taken::Nothing => &[],
        }
    }

    fn choice(&self) -> Choice {
        let Named { column, text, .. } = &self.named;
        let first = self.values().first().map_or(Choice::NONE, String::as_str);
        let others = self.options.iter().map(String::as_str).chain([Choice::NONE]).filter(|it| *it != first);
        let mut choice = Choice {
            subject: format!("{SUBJECT}“{text}” of {column}"),
            question: format!("No row has “{text}” in {column}. Which values are meant?"),
            options: [first].into_iter().chain(others).map(str::to_owned).collect(),
            assumption: match self.values() {
                [] => format!("No row has “{text}” in {column}, so it is left out."),
                values => format!("“{text}” is taken as {} in {column}.", quoted(values)),
            },
            chosen: String::new(),
            is_close: false,
        };
        choice.chosen = choice.answer_of(self.values());
        choice
    }

    fn take(&mut self, answers: &Answers) {
        let choice = self.choice();
        if let Some(taken) = answers.get(&choice.subject).and_then(|answer| choice.taken_by(answer)) {
            self.taken = if taken == [Choice::NONE] { Taken::Nothing } else { Taken::Picked(taken) };
        }
    }
}

fn quoted(values: &[String]) -> String {
    let more = (values.len() > NEAREST_NAMED).then(|| counted(values.len() - NEAREST_NAMED, "other"));
    listed(values.iter().take(NEAREST_NAMED).map(|it| format!("“{it}”")).chain(more), "or")
}

impl Matches {
    pub(super) fn values_of(&self, named: &Named) -> &[String] {
        self.0.iter().find(|it| it.named == *named).map_or(&[], Match::values)
    }

    /// The values that were matched here, and that the person has not confirmed.
    pub(super) fn guessed(&self) -> impl Iterator<Item = &str> {
        let guessed = self.0.iter().filter(|it| matches!(it.taken, Taken::Guessed(_)));
        guessed.flat_map(Match::values).map(String::as_str)
    }
}

/// The guesses that the person has settled. A model that words them the same again gets what was picked.
pub(crate) fn earlier_guesses(answers: &Answers) -> Vec<&str> {
    answers
        .iter()
        .filter(|(_, answer)| *answer != Choice::NONE)
        .filter_map(|(it, _)| it.strip_prefix(SUBJECT))
        .collect()
}

impl DraftBuilder<'_> {
    /// What `read` makes of an agent's words, once each value in them is one of the data's.
    pub(super) async fn spelt<T>(&mut self, read: impl Fn(&Context) -> Result<T, String>) -> Result<T, String> {
        let (first, named) = self.read(&read);
        let first = first?;
        self.settle(&named).await?;
        if named.iter().any(|it| !self.matches.values_of(it).is_empty()) { self.read(&read).0 } else { Ok(first) }
    }

    fn read<T>(&self, read: &impl Fn(&Context) -> Result<T, String>) -> (Result<T, String>, Vec<Named>) {
        let (catalog, model, today) = (self.inspector.catalog(), &self.draft.dashboard.model, self.brief.today);
        let (named, crowded) = (RefCell::default(), RefCell::default());
        let context = Context { catalog, model, today, matches: &self.matches, named, crowded };
        let result = read(&context);
        let refusal =
            |text| format!("“{text}” stands for several values. Test for it with `is` or `is_not` in `only`.");
        (context.crowded.into_inner().map(refusal).map_or(result, Err), context.named.into_inner())
    }

    async fn settle(&mut self, all: &[Named]) -> Result<(), String> {
        let mut unclear = Vec::new();
        for named in all {
            if self.matches.0.iter().chain(&unclear).any(|it| it.named == *named) {
                continue;
            }
            let Some(mut found) = self.look_for(named).await? else { continue };
            if self.person.is_none() {
                return Err(refusal(&found, true));
            }
            // Whoever had no answer for a column once is not kept waiting on it again.
            let was_asked =
                self.matches.0.iter().any(|it| it.taken == Taken::Nothing && it.named.column == named.column);
            found.take(self.brief.answers);
            if found.taken != Taken::Nothing || was_asked { self.matches.0.push(found) } else { unclear.push(found) }
        }
        if let Some(person) = self.person.as_ref().filter(|_| !unclear.is_empty()) {
            let answers = person.ask(unclear.iter().map(Match::choice).collect()).await.map_err(|error| error.0)?;
            unclear.iter_mut().for_each(|it| it.take(&answers));
        }
        self.matches.0.extend(unclear);
        let mut refusals = Vec::new();
        for found in self.matches.0.iter().filter(|it| all.contains(&it.named)) {
            found.values().iter().for_each(|value| self.veil.call(value, &found.named.text));
            refusals.extend(found.values().is_empty().then(|| refusal(found, self.veil.is_lifted())));
        }
        if refusals.is_empty() {
            return Ok(());
        }
        Err(format!("{} {REMEDY}", refusals.join(" ")))
    }

    /// Nothing, if some row has the text as it is.
    async fn look_for(&self, named: &Named) -> Result<Option<Match>, String> {
        let dataset = self.inspector.dataset(&named.dataset).map_err(|error| error.0)?;
        let Some(column) = dataset.column(&named.column) else { return Ok(None) };
        let mut values: Vec<String> = column.profile.common.iter().map(|common| common.value.to_string()).collect();
        if values.contains(&named.text) {
            return Ok(None);
        }
        let all = Query::new(dataset.id.clone(), vec![Dimension::of(&column.name)], vec![Measure::row_count()]);
        if dataset.live || column.profile.distinct > values.len() as u64 {
            let own = Clause::one_of(Dimension::of(&column.name), vec![named.text.as_str().into()]);
            if self.has_rows(&dataset.id, own).await? {
                return Ok(None);
            }
            let table = self.inspector.query(&Query { sort: Sort::Largest, limit: Some(MOST_VALUES), ..all }).await;
            let keys =
                table.map_err(|error| self.told(&error.0))?.rows.into_iter().filter_map(|row| row.into_iter().next());
            values = keys.filter(|key| !key.is_null()).map(|key| key.to_string()).collect();
        }
        let values = column.meaning.list().map_or(values, |list| list.answers.clone());
        Ok((!values.contains(&named.text)).then(|| matched(named, column, &values)))
    }

    /// Puts each match that the draft uses on the plan, where it can be changed, and says what had none.
    pub(super) fn tell_of_values(&mut self) {
        let Self { draft, matches, brief, .. } = self;
        let contents: Vec<Contents> =
            draft.dashboard.widgets.iter().map(|widget| Contents::of(&widget.query)).collect();
        let defined = serde_json::json!(draft.dashboard.model).to_string();
        let keys = |name: &str| {
            let is_on_it = |clause: &&Clause| {
                clause.field.column() == name || clause.field.column().ends_with(&format!(".{name}"))
            };
            let clauses = contents.iter().flat_map(Contents::clauses).map(|(_, clause)| clause).filter(is_on_it);
            clauses.flat_map(|clause| clause.test.keys()).cloned().collect::<Vec<Value>>()
        };
        for found in matches.0.iter().filter(|it| !matches!(it.taken, Taken::Respelt(_))) {
            let (Named { column, text, .. }, choice) = (&found.named, found.choice());
            let is_used =
                found.values().iter().any(|it| keys(column).contains(&it.as_str().into()) || defined.contains(it));
            if is_used || found.values().is_empty() && !keys(column).is_empty() {
                draft.assumptions.push(choice.assumption.clone());
                draft.choices.push(choice);
            } else if found.values().is_empty()
                && !draft.unmet.iter().any(|it| it.contains(&format!(" in {column}. Name")))
            {
                let examples = quoted(&found.options);
                draft.unmet.push(format!(
                    "No row has “{text}” in {column}. Name the value that you mean, such as {examples}."
                ));
                draft.offers.extend(found.options.iter().take(Choice::IN_VIEW).map(|value| Alternative {
                    label: format!("Take “{text}” as “{}”", clipped(value, 40)),
                    ask: format!(
                        "{} (“{text}” means “{value}” in {column})",
                        brief.text.trim_end_matches(['?', '.', ' '])
                    ),
                    teaches: None,
                }));
            }
        }
    }
}

fn matched(named: &Named, column: &Column, values: &[String]) -> Match {
    let near = nearest_values(&named.text, &column.name, values);
    let flag = column.meaning.outcome.as_ref().filter(|outcome| outcome.is_flag).and_then(|flag| {
        match &*named.text.to_lowercase() {
            "yes" | "true" | "y" | "1" => Some(flag.yes.to_string()),
            "no" | "false" | "n" | "0" => Some(flag.no.to_string()),
            _ => None,
        }
    });
    let taken = match (flag, &near[..]) {
        (Some(value), _) => Taken::Respelt(value),
        (None, [(value, 0.0), ..]) => Taken::Respelt((*value).to_owned()),
        (None, [(value, doubt), rest @ ..])
            if *doubt <= CLEAR_DOUBT && rest.first().is_none_or(|next| next.1 > doubt + LEAD) =>
        {
            Taken::Guessed((*value).to_owned())
        }
        (None, _) => Taken::Nothing,
    };
    let mut others: Vec<&str> = values.iter().map(String::as_str).collect();
    let text = named.text.to_lowercase();
    others.sort_by_cached_key(|value| {
        std::cmp::Reverse((strsim::jaro_winkler(&value.to_lowercase(), &text) * 1e3) as u32)
    });
    let mut ranked: Vec<&str> = near.iter().map(|(value, _)| *value).chain(others).collect();
    ranked.sort_by_cached_key(|value| are_opposites(&text, &value.to_lowercase()));
    let mut options: Vec<String> = Vec::new();
    for value in ranked {
        if options.len() < MOST_OPTIONS && !options.iter().any(|it| it == value) {
            options.push(value.to_owned());
        }
    }
    Match { named: named.clone(), options, taken }
}

/// "Inactive" is spelt most like "Active", and is the last thing that it means.
fn are_opposites(one: &str, other: &str) -> bool {
    let before = one.strip_suffix(other).or(other.strip_suffix(one)).unwrap_or_default();
    ["un", "in", "dis", "non", "not", "no"].contains(&before.trim_end_matches([' ', '-', '_']))
}

fn refusal(Match { named: Named { column, text, .. }, options, .. }: &Match, sees_values: bool) -> String {
    if sees_values {
        return format!(
            "No row has “{text}” in {column}. The nearest are {:?}.",
            &options[..options.len().min(NEAREST_NAMED)]
        );
    }
    format!("No row has “{text}” in {column}, and nothing there clearly means it.")
}
