//! The words that a reader sees on a widget, in place of the names that the data goes by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::visiting::Visit;
use crate::wording::{capitalised, is_joined_up, listed, lowered, name_parts, phrase, singular};
use crate::{
    Calculation, Clause, Condition, Dataset, Dimension, Having, Kind, Measure, Relation, RowValue, Test, Threshold,
    Value, Widget,
};

/// A longer formula would be cut off. It is whole under "How was this computed?".
const LONGEST_METHOD: usize = 48;
/// Of the grid, on a laptop.
const LETTERS_IN_A_COLUMN: usize = 9;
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
    /// Only which rows and groups it keeps, for where that has no room.
    pub scope: String,
    /// A heading for each of its dimensions.
    pub keys: Vec<String>,
}

impl Dataset {
    /// A column as a heading: "Department name" for `dim_department.department_name`. A name in words stays as it is.
    pub fn label(&self, column: &str) -> String {
        let Some(found) = self.column(column) else { return column.to_owned() };
        let in_words = |name: &str| {
            capitalised(&if is_joined_up(name) && name_parts(name).len() > 1 { phrase(name) } else { name.to_owned() })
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
        let keys = worded.query.dimensions.iter().map(Dimension::heading).collect();
        let [method, scope] = method(&worded);
        self.style.labels = Some(Box::new(Labels { dates: None, method, scope, keys }));
        self
    }

    /// The line beneath its title: its dates, and how its numbers are worked out.
    pub fn subtitle(&self) -> String {
        let Some(labels) = &self.style.labels else { return self.caption() };
        let with = |words: &String| {
            let parts = labels.dates.iter().chain([words]).filter(|part| !part.is_empty());
            parts.cloned().collect::<Vec<_>>().join(" · ")
        };
        let room = self.layout.w as usize
            * LETTERS_IN_A_COLUMN
            * if self.kind == Kind::Kpi && labels.dates.is_none() { 2 } else { 1 };
        let is_told = self.kind == Kind::Kpi && labels.dates.is_some();
        Some(with(&labels.method)).filter(|whole| whole.chars().count() <= room && !is_told).unwrap_or_else(|| {
            // Cut short, a list of conditions would name only the first.
            let mut columns: Vec<String> = self.query.filters.iter().flat_map(Condition::columns).map(phrase).collect();
            columns.retain(|column| labels.scope.to_lowercase().contains(&column.to_lowercase()));
            columns.dedup();
            let is_long = columns.len() > 1 && with(&labels.scope).chars().count() > room && self.kind.is_chart();
            with(&if is_long { format!("Narrowed by {}", listed(columns, "and")) } else { labels.scope.clone() })
        })
    }

    pub fn key_heading(&self, place: usize) -> String {
        let given = self.style.labels.as_ref().and_then(|labels| labels.keys.get(place).cloned());
        given.or_else(|| self.query.dimensions.get(place).map(Dimension::heading)).unwrap_or_default()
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

/// All of its caption if that is short. Otherwise what its title does not say, as far as that is short. Then its
/// scope alone.
fn method(widget: &Widget) -> [String; 2] {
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
    let mut scoped = query.clone();
    scoped
        .filters
        .retain(|condition| !query.measures.iter().all(|it| it.calculation.conditions().contains(&condition)));
    let is_least = |test: &Having| {
        test.is == Relation::AtLeast
            && test.of.measure(&[]).is_some_and(|it| matches!(it.calculation, Calculation::Rows { .. }))
    };
    let least = scoped.having.pop_if(|test| is_least(test)).and_then(|test| match test.than {
        Threshold::Number(rows) => Some(format!(", groups of {rows} or more")),
        Threshold::Date(_) | Threshold::Measure(_) => None,
    });
    // A scope is never left out, since the numbers would then pass for the whole.
    let rest = [formula, dated.map(|by| format!("by {by}"))].into_iter().flatten().collect::<Vec<_>>().join(" ");
    // A change between two stretches names them in its title.
    scoped.filters.retain(|it| widget.kind != Kind::Waterfall || !matches!(it, Condition::Any(both) if query.measures[0].calculation.conditions().iter().any(|own| both.contains(own))));
    let is_not_blank = |it: &Clause| {
        it.test == Test::NoneOf(vec![Value::Null]) && query.dimensions.iter().any(|by| by.column() == it.field.column())
    };
    let blanks = scoped.filters.extract_if(.., |it| it.clause().is_some_and(is_not_blank)).count();
    let scope =
        scoped.describe_scope() + &least.unwrap_or_default() + if blanks > 0 { ", blanks left out" } else { "" };
    let method = match whole.filter(|_| blanks == 0) {
        Some(whole) => whole,
        None => capitalised((rest + &scope).trim_start_matches(", ")),
    };
    let method = match &query.measures[..] {
        [only] if only.calculation == Calculation::rows() && only.name != "Rows" && only.name.ends_with('s') => {
            method.replacen("Count of rows", &format!("Number of {}", lowered(&only.name)), 1)
        }
        _ => method,
    };
    if widget.kind == Kind::Text { Default::default() } else { [method, capitalised(scope.trim_start_matches(", "))] }
}
