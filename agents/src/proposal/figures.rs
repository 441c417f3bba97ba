//! Keeps an outside agent's own figures out of the words that a person will read.

use chalkline_spec::{Query, RowValue, Widget};

use super::DraftBuilder;
use crate::queries::contents::Contents;

/// What a figure in a request may stand for: a percentage, itself, or thousands and more.
const SCALES: [f64; 5] = [0.01, 1.0, 1e3, 1e6, 1e9];

fn figures(text: &str) -> Vec<String> {
    let runs = text.split(|letter: char| !letter.is_numeric() && letter != '.' && letter != ',');
    runs.map(|run| run.trim_matches(['.', ',']).replace(',', "")).filter(|run| !run.is_empty()).collect()
}

impl DraftBuilder<'_> {
    /// The names and labels of worked-out columns are shown, so their only figures may be those of their conditions.
    pub(super) fn check_columns(&self, query: &Query, old: Option<&Widget>) -> Result<(), String> {
        if old.is_some_and(|old| old.query.columns == query.columns) {
            return Ok(());
        }
        let contents = Contents::of(query);
        let tests = contents.conditions.iter().map(|(_, condition)| condition.describe());
        let constants = contents.values.iter().filter(|(_, it)| matches!(it, RowValue::Number(_) | RowValue::Date(_)));
        let defined = tests.chain(constants.map(|(_, value)| value.describe())).collect::<Vec<_>>().join(" ");
        let labels = contents.values.iter().filter_map(|(_, it)| it.text());
        query
            .columns
            .iter()
            .map(|it| it.name.as_str())
            .chain(labels)
            .try_for_each(|text| self.check_figures(text, &defined))
    }

    /// Refuses words that hold a figure of their author's own. One from the request, a name or a widget's definition may be repeated.
    pub fn check_words(&self, text: &str) -> Result<(), String> {
        self.check_figures(text, "")
    }

    /// `defined` is what the words name, whose figures they may repeat.
    pub(super) fn check_figures(&self, text: &str, defined: &str) -> Result<(), String> {
        let names = self
            .inspector
            .datasets()
            .iter()
            .flat_map(|dataset| dataset.all_columns().map(|column| &column.name).chain([&dataset.name]))
            .cloned();
        let sources = (self.brief.messages().map(str::to_owned))
            .chain(names)
            .chain(self.draft.dashboard.widgets.iter().map(Widget::describe))
            .chain([defined.to_owned()]);
        let known: Vec<String> = sources.flat_map(|source| figures(&source)).collect();
        match figures(text).into_iter().find(|figure| !known.contains(figure)) {
            Some(figure) => Err(format!(
                "Leave the figure {figure} out of your words. Only Chalkline states numbers, from queries that it has checked."
            )),
            None => Ok(()),
        }
    }

    /// A line or a goal is drawn as a fact, so its number must be one that the person gave.
    pub(super) fn check_target(&self, target: f64) -> Result<(), String> {
        // A comma may be a decimal one.
        let said = self.brief.messages().flat_map(|text| [figures(text), figures(&text.replace(',', "."))].concat());
        let mut meant =
            said.filter_map(|figure| figure.parse::<f64>().ok()).flat_map(|it| SCALES.map(|scale| it * scale));
        if target == 0.0 || meant.any(|number| (number - target.abs()).abs() <= 1e-9 * number) {
            return Ok(());
        }
        Err(format!(
            "The request does not give the number {target}. Use one that it gives, or a measure as the target."
        ))
    }
}
