//! The words that a reader sees on a widget, in place of the names that the data goes by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::visiting::Visit;
use crate::wording::{capitalised, listed, name_parts, phrase, singular};
use crate::{Calculation, Dataset, Dimension, Kind, Measure, Query, RowValue, Widget};

/// A longer formula would be cut off. It is whole under "How was this computed?".
const LONGEST_METHOD: usize = 48;
/// A looked-up column of such a name says nothing without its table's.
const BARE_NAMES: [&str; 7] = ["name", "title", "id", "code", "type", "description", "label"];
const TABLE_PREFIXES: [&str; 4] = ["dim", "fact", "tbl", "ref"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Labels {
    /// The dates that it covers, on a dashboard that has a period.
    pub dates: Option<String>,
    /// How its numbers are worked out, in few words.
    pub method: String,
    /// A heading for each of its dimensions, then for each further grouping.
    pub keys: Vec<String>,
}

impl Dataset {
    /// A column as a heading: "Department name" for `dim_department.department_name`. A name in words stays as it is.
    pub fn label(&self, column: &str) -> String {
        let Some(found) = self.column(column) else { return column.to_owned() };
        let in_words = |name: &str| {
            let is_joined_up = !name.contains(' ') && name.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
            capitalised(&if is_joined_up && name_parts(name).len() > 1 { phrase(name) } else { name.to_owned() })
        };
        let Some(related) = self.look_up(column) else { return in_words(&found.name) };
        let Some(table) = found.name.strip_suffix(&related.source).and_then(|rest| rest.strip_suffix('.')) else {
            return in_words(&found.name);
        };
        let own = phrase(&related.source);
        let words = name_parts(table).into_iter().map(|word| word.to_lowercase());
        let thing = singular(&words.filter(|word| !TABLE_PREFIXES.contains(&&**word)).collect::<Vec<_>>().join(" "));
        let is_shared = self.all_columns().any(|other| {
            other.name != found.name && self.origin(&other.name).is_some_and(|(_, name)| phrase(name) == own)
        });
        let needs_table = (is_shared || BARE_NAMES.contains(&&*own.to_lowercase())) && !own.starts_with(&thing);
        if needs_table { capitalised(&format!("{thing} {own}")) } else { in_words(&related.source) }
    }
}

impl Widget {
    pub fn labelled(mut self, dataset: &Dataset) -> Self {
        let mut worded = self.clone();
        worded.query.limit = None;
        worded.query.visit(&mut |visit| {
            if let Visit::Column(name, None) = visit {
                *name = dataset.label(name);
            }
        });
        let Query { dimensions, also_by, .. } = &worded.query;
        let keys = dimensions.iter().chain(also_by.iter().flatten()).map(Dimension::heading).collect();
        self.style.labels = Some(Box::new(Labels { dates: None, method: method(&worded), keys }));
        self
    }

    /// The line beneath its title: its dates, and how its numbers are worked out.
    pub fn subtitle(&self) -> String {
        let Some(labels) = &self.style.labels else { return self.caption() };
        let parts = labels.dates.iter().chain([&labels.method]).filter(|part| !part.is_empty());
        parts.cloned().collect::<Vec<_>>().join(" · ")
    }

    /// The heading of a dimension or, counting on from those, of a further grouping.
    pub fn key_heading(&self, place: usize) -> String {
        let given = self.style.labels.as_ref().and_then(|labels| labels.keys.get(place).cloned());
        let mut all = self.query.dimensions.iter().chain(self.query.also_by.iter().flatten());
        given.or_else(|| all.nth(place).map(Dimension::heading)).unwrap_or_default()
    }
}

impl Dimension {
    pub fn heading(&self) -> String {
        match self {
            Self::Column { column } | Self::Bins { column, .. } => column.clone(),
            Self::Period { .. } | Self::Part { .. } => capitalised(&self.noun()),
        }
    }
}

/// All of its caption if that is short. Otherwise what its title does not say, as far as that is short.
fn method(widget: &Widget) -> String {
    let query = &widget.query;
    let is_short = |text: &String| text.chars().count() <= LONGEST_METHOD;
    let is_plain = |measure: &Measure| match &measure.calculation {
        Calculation::Aggregate { of, .. } => !matches!(of, RowValue::Formula { .. } | RowValue::Cases { .. }),
        other => other.parts().len() == 1,
    };
    let is_whole_told = query.measures.iter().all(is_plain) && !widget.lists_rows();
    let whole = Some(widget.caption()).filter(|whole| is_whole_told && is_short(whole));
    let dated = query.dimensions.iter().filter(|by| matches!(by, Dimension::Period { .. } | Dimension::Part { .. }));
    let dated = Some(listed(dated.map(Dimension::describe), "and")).filter(|by| !by.is_empty());
    let formula = match &query.measures[..] {
        [only] if !widget.lists_rows() => Some(only.describe_in(&query.dimensions)).filter(is_short),
        _ => None,
    };
    // A scope is never left out, since the numbers would then pass for the whole.
    let rest = [formula, dated.map(|by| format!("by {by}"))].into_iter().flatten().collect::<Vec<_>>().join(" ");
    match whole {
        _ if widget.kind == Kind::Text => String::new(),
        Some(whole) => whole,
        None => capitalised((rest + &query.describe_scope()).trim_start_matches(", ")),
    }
}
