//! Where words fit several columns: follows the person's answer, and keeps the options so that they can give one.

use std::sync::{Mutex, PoisonError};

use chalkline_spec::{Answers, Choice, Column, Dataset, wording};

use super::{columns, dates};

/// The subject of the choice between date columns. As a synonym, it makes a column the one that time means.
pub const TIME: &str = "time";
/// With more rivals than this, the first is too unlikely to go on with.
pub const MOST_OPTIONS: usize = 4;

#[derive(Default)]
pub struct Choices {
    answers: Answers,
    /// From every reading that was tried, so most never reach the plan.
    met: Mutex<Vec<Choice>>,
}

impl Choices {
    pub fn new(answers: Answers) -> Self {
        Self { answers, met: Mutex::default() }
    }

    /// The column that `typed` names, and the assumption that says so. The recommended one is first.
    pub fn column<'a>(&self, typed: &str, options: Vec<&'a Column>, is_close: bool) -> Option<(&'a Column, String)> {
        let question = format!("Which column does “{typed}” mean?");
        self.settle(typed.to_lowercase(), question, options, is_close, |chosen, others| {
            format!("“{typed}” is read as {chosen}, not {others}.")
        })
    }

    /// The column that the value `typed` is looked for in, and the assumption that says so.
    pub fn holder<'a>(&self, typed: &str, options: Vec<&'a Column>) -> Option<(&'a Column, String)> {
        let question = format!("Which column should “{typed}” be found in?");
        self.settle(format!("value {}", typed.to_lowercase()), question, options, true, |chosen, others| {
            format!("“{typed}” is taken from {chosen}, not from {others}.")
        })
    }

    fn settle<'a>(
        &self,
        subject: String,
        question: String,
        mut options: Vec<&'a Column>,
        is_close: bool,
        state: impl Fn(&str, String) -> String,
    ) -> Option<(&'a Column, String)> {
        let answered = options.iter().find(|option| Some(&option.name) == self.answers.get(&subject));
        let column = *answered.or(options.first())?;
        options.truncate(MOST_OPTIONS);
        let (chosen, options) =
            (column.name.clone(), options.iter().map(|option| option.name.clone()).collect::<Vec<_>>());
        let assumption = state(&chosen, wording::listed(options.iter().filter(|other| **other != chosen), "or"));
        let choice = Choice { subject, question, options, chosen, assumption: assumption.clone(), is_close };
        self.met.lock().unwrap_or_else(PoisonError::into_inner).push(choice);
        Some((column, assumption))
    }

    pub fn mark_time(&self, datasets: &mut [Dataset]) {
        let Some(answer) = self.answers.get(TIME) else { return };
        for column in
            datasets.iter_mut().flat_map(|dataset| &mut dataset.columns).filter(|column| column.data_type.is_date())
        {
            column.synonyms.retain(|word| word != TIME);
            column.synonyms.extend((column.name == *answer).then(|| TIME.to_owned()));
        }
    }

    /// The choices that these assumptions state.
    pub fn behind(&self, assumptions: &[String], datasets: &[Dataset]) -> Vec<Choice> {
        let mut met = self.met.lock().unwrap_or_else(PoisonError::into_inner).clone();
        met.extend(datasets.iter().filter_map(time));
        assumptions
            .iter()
            .filter_map(|stated| met.iter().find(|choice| choice.assumption == *stated).cloned())
            .collect()
    }
}

fn time(dataset: &Dataset) -> Option<Choice> {
    let column = columns::main_time(dataset).filter(|column| column.data_type.is_date())?;
    let others = dataset.columns.iter().filter(|other| other.data_type.is_date() && *other != column);
    Some(Choice {
        subject: TIME.to_owned(),
        question: "Which date should time follow?".to_owned(),
        options: [column].into_iter().chain(others).take(MOST_OPTIONS).map(|option| option.name.clone()).collect(),
        chosen: column.name.clone(),
        assumption: dates::which_time(dataset, column)?,
        is_close: false,
    })
}
