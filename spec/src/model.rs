use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::meaning::{Nature, RowGrain};
use crate::{Calendar, Column, DatasetId, DefinitionKey, Derived, NumberFormat, Role, wording};

/// What a dashboard's data means: everything defined on top of the files, in the order it was first defined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Model(pub Vec<Definition>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Definition {
    Derived(Derived),
    Correction(Correction),
    Column(CalculatedColumn),
    Measure(NamedMeasure),
    /// Adds a relationship or, when not enabled, turns down one that was proposed.
    Relationship {
        relationship: Relationship,
        enabled: bool,
    },
    Calendar(Calendar),
    /// Says what one row of a dataset is. What is left out is worked out from the data.
    Rows {
        dataset: DatasetId,
        grain: RowGrain,
    },
}

/// Where a person overrules what a column was taken to mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Correction {
    pub dataset: DatasetId,
    /// The column's original name.
    pub column: String,
    #[serde(default)]
    pub name: Option<String>,
    /// Names that it was given before, which go on working in widgets and formulas.
    #[serde(default)]
    pub earlier_names: Vec<String>,
    #[serde(default)]
    pub role: Option<Role>,
    /// Also gives the unit.
    #[serde(default)]
    pub format: Option<NumberFormat>,
    /// What each value is multiplied by: 1000 for a column "in thousands".
    #[serde(default)]
    pub scale: Option<f64>,
    /// Other words for it in requests.
    #[serde(default)]
    pub synonyms: Vec<String>,
    /// How it adds up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nature: Option<Box<Nature>>,
    /// The column that says what each number is in, or what it measures. Empty if there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub units_in: Option<String>,
    /// Its values whose rows total other rows. Empty if there are none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub totals: Option<Vec<String>>,
    /// What stands between several answers in a cell. Empty if each cell is one answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    /// Gives one spelling to values that differ only in case, accents, spacing or punctuation, after these replacements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spellings: Option<BTreeMap<String, String>>,
    /// Its spellings are different values, and no plan should offer to merge them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_spellings: bool,
}

/// A formula worked out in each row. It can use its dataset's own columns, calculated ones included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CalculatedColumn {
    pub dataset: DatasetId,
    pub name: String,
    pub formula: String,
    /// Subtracts and compares date-times by their day alone, as formulas of format 1 do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_days: bool,
}

/// A formula over groups of rows. Every widget that uses it follows when it changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NamedMeasure {
    pub dataset: DatasetId,
    pub name: String,
    pub formula: String,
    #[serde(default)]
    pub format: NumberFormat,
}

/// Each row of `from` looks up the one row of `to` whose `to_column` equals its `from_column`. Blanks match nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Relationship {
    pub from: DatasetId,
    pub from_column: String,
    pub to: DatasetId,
    pub to_column: String,
    /// For a key of several columns: the further pairs, which must all be equal too. A blank in any matches nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<KeyPair>,
}

/// A column of a relationship's `from`, and the column of its `to` that must equal it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct KeyPair {
    pub from_column: String,
    pub to_column: String,
}

impl Relationship {
    pub const MOST_KEY_COLUMNS: usize = 6;

    /// Each column of the key in `from`, with its counterpart in `to`.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let further = self.also.iter().map(|pair| (&*pair.from_column, &*pair.to_column));
        [(&*self.from_column, &*self.to_column)].into_iter().chain(further)
    }

    /// What the key is called in `from` and in `to`, such as "month + department".
    pub fn key_names(&self) -> [String; 2] {
        let (from, to): (Vec<&str>, Vec<&str>) = self.pairs().unzip();
        [from, to].map(|names| names.join(" + "))
    }
}

impl Correction {
    /// One that corrects nothing yet.
    pub fn of(dataset: DatasetId, column: impl Into<String>) -> Self {
        let (name, earlier_names, role, format, scale, synonyms) = Default::default();
        let (nature, units_in, totals, separator, spellings, keeps_spellings) = Default::default();
        Self {
            dataset,
            column: column.into(),
            name,
            earlier_names,
            role,
            format,
            scale,
            synonyms,
            nature,
            units_in,
            totals,
            separator,
            spellings,
            keeps_spellings,
        }
    }
}

impl Definition {
    /// A definition replaces the one with the same key.
    pub fn key(&self) -> DefinitionKey {
        DefinitionKey(match self {
            Self::Derived(derived) => format!("derived/{}", derived.id),
            Self::Correction(correction) => format!("correction/{}/{}", correction.dataset, correction.column),
            Self::Column(column) => format!("column/{}/{}", column.dataset, column.name.to_lowercase()),
            Self::Measure(measure) => format!("measure/{}/{}", measure.dataset, measure.name.to_lowercase()),
            Self::Relationship { relationship, .. } => {
                let mut columns: Vec<&str> = relationship.pairs().map(|(own, _)| own).collect();
                columns.sort_unstable();
                format!("relationship/{}/{}/{}", relationship.from, relationship.to, columns.join(" + "))
            }
            Self::Calendar(_) => "calendar".to_owned(),
            Self::Rows { dataset, .. } => format!("rows/{dataset}"),
        })
    }

    /// The dataset whose meaning it changes. The calendar belongs to all.
    pub fn dataset(&self) -> Option<&DatasetId> {
        match self {
            Self::Derived(Derived { id: dataset, .. })
            | Self::Correction(Correction { dataset, .. })
            | Self::Rows { dataset, .. }
            | Self::Column(CalculatedColumn { dataset, .. })
            | Self::Measure(NamedMeasure { dataset, .. })
            | Self::Relationship { relationship: Relationship { from: dataset, .. }, .. } => Some(dataset),
            Self::Calendar(_) => None,
        }
    }

    /// "the measure “Margin”".
    pub fn noun(&self) -> String {
        match self {
            Self::Derived(derived) => format!("the dataset “{}”", derived.name),
            Self::Correction(correction) => format!("the correction to {}", correction.column),
            Self::Column(column) => format!("the column “{}”", column.name),
            Self::Measure(measure) => format!("the measure “{}”", measure.name),
            Self::Relationship { relationship, .. } => format!("the relationship on {}", relationship.key_names()[0]),
            Self::Calendar(_) => "the calendar".to_owned(),
            Self::Rows { .. } => "what one row is".to_owned(),
        }
    }

    /// What defining it does, as an instruction. `name_of` names a dataset.
    pub fn describe(&self, name_of: &dyn Fn(&DatasetId) -> String) -> String {
        match self {
            Self::Derived(Derived { name, input, steps, .. }) => {
                let steps: Vec<String> = steps.iter().map(|step| step.describe(name_of)).collect();
                format!("Make “{name}” from {}: {}", name_of(input), steps.join(", then "))
            }
            Self::Rows { dataset, grain } => format!("Take each row of {} as {}", name_of(dataset), grain.describe()),
            Self::Correction(Correction { dataset, column, spellings: Some(replace), .. }) if matches!(self, Self::Correction(own) if Correction { spellings: None, ..own.clone() } == Correction::of(dataset.clone(), column)) =>
            {
                let replaced = replace.iter().map(|(old, new)| format!(", reading “{old}” as “{new}”"));
                format!("Merge the spellings of {column}{}", replaced.collect::<String>())
            }
            Self::Correction(correction) => format!("Treat {} as {}", correction.column, corrected(correction)),
            Self::Column(CalculatedColumn { name, formula, .. }) => format!("Add the column “{name}”: {formula}"),
            Self::Measure(NamedMeasure { name, formula, .. }) => format!("Define “{name}” as {formula}"),
            Self::Relationship { relationship, enabled } => {
                let (verb, [own, other]) =
                    (if *enabled { "Relate" } else { "Do not relate" }, relationship.key_names());
                format!("{verb} {own} of {} to {other} of {}", name_of(&relationship.from), name_of(&relationship.to))
            }
            Self::Calendar(calendar) => calendar.describe(),
        }
    }
}

fn corrected(correction: &Correction) -> String {
    let parts = [
        correction.name.as_ref().map(|name| format!("named “{name}”")),
        correction.role.map(|role| format!("having the role of {}", role.name())),
        correction.format.as_ref().map(|format| format!("written like {}", format.full(0.5))),
        correction.scale.map(|scale| format!("in units of {}", NumberFormat::Plain.full(scale))),
        correction.nature.as_deref().map(Nature::noun),
        correction.units_in.as_deref().map(|by| {
            if by.is_empty() { "all in one unit".to_owned() } else { format!("in the units that {by} names") }
        }),
        correction.totals.as_deref().map(|totals| {
            if totals.is_empty() {
                "having no totals".to_owned()
            } else {
                format!("having totals under {}", wording::listed(totals, "and"))
            }
        }),
        correction.separator.as_deref().map(|mark| {
            if mark.is_empty() {
                "one answer in a cell".to_owned()
            } else {
                format!("several answers with “{mark}” between")
            }
        }),
        correction.spellings.as_ref().map(|_| "having its spellings merged".to_owned()),
        correction.keeps_spellings.then(|| "having its spellings kept apart".to_owned()),
        (!correction.synonyms.is_empty())
            .then(|| format!("also called {}", wording::listed(&correction.synonyms, "or"))),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "it was read".to_owned() } else { wording::listed(parts, "and") }
}

impl Model {
    pub fn get(&self, key: &DefinitionKey) -> Option<&Definition> {
        self.0.iter().find(|definition| definition.key() == *key)
    }

    /// Adds a definition, or replaces the one with its key.
    pub fn define(&mut self, definition: Definition) {
        match self.0.iter_mut().find(|old| old.key() == definition.key()) {
            Some(old) => *old = definition,
            None => self.0.push(definition),
        }
    }

    pub fn derived(&self) -> impl Iterator<Item = &Derived> {
        self.0.iter().filter_map(|one| if let Definition::Derived(derived) = one { Some(derived) } else { None })
    }

    pub fn corrections(&self) -> impl Iterator<Item = &Correction> {
        self.0
            .iter()
            .filter_map(|one| if let Definition::Correction(correction) = one { Some(correction) } else { None })
    }

    /// The correction to a column as it stands, or one that corrects nothing yet.
    pub fn correction(&self, dataset: &DatasetId, column: &Column) -> Correction {
        let is_it =
            |correction: &&Correction| correction.dataset == *dataset && correction.column == column.original_name();
        self.corrections()
            .find(is_it)
            .cloned()
            .unwrap_or_else(|| Correction::of(dataset.clone(), column.original_name()))
    }

    pub fn rows(&self, id: &DatasetId) -> Option<&RowGrain> {
        self.0.iter().find_map(|one| {
            if let Definition::Rows { dataset, grain } = one { (dataset == id).then_some(grain) } else { None }
        })
    }

    pub fn columns(&self) -> impl Iterator<Item = &CalculatedColumn> {
        self.0.iter().filter_map(|one| if let Definition::Column(column) = one { Some(column) } else { None })
    }

    pub fn measures(&self) -> impl Iterator<Item = &NamedMeasure> {
        self.0.iter().filter_map(|one| if let Definition::Measure(measure) = one { Some(measure) } else { None })
    }

    pub fn measure(&self, dataset: &DatasetId, name: &str) -> Option<&NamedMeasure> {
        self.measures()
            .find(|measure| measure.dataset == *dataset && measure.name.to_lowercase() == name.to_lowercase())
    }

    pub fn calendar(&self) -> Calendar {
        let calendar = |one: &Definition| if let Definition::Calendar(calendar) = one { Some(*calendar) } else { None };
        self.0.iter().find_map(calendar).unwrap_or_default()
    }

    /// The relationships in force: those the person added, then the proposed ones that they have not overruled.
    pub fn relationships(&self, proposed: &[Relationship]) -> Vec<Relationship> {
        let added = self.0.iter().filter_map(|one| {
            if let Definition::Relationship { relationship, enabled: true } = one { Some(relationship) } else { None }
        });
        let is_open = |relationship: &&Relationship| {
            self.get(&Definition::Relationship { relationship: (*relationship).clone(), enabled: true }.key()).is_none()
        };
        added.chain(proposed.iter().filter(is_open)).cloned().collect()
    }
}
