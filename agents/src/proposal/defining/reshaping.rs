//! A dataset that is made from another, in an outside agent's words.

use chalkline_spec::wording::slug;
use chalkline_spec::{
    Dataset, DatasetId, Definition, Derived, Dimension, Grain, Measure, NamedMeasure, Reshape, formula,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Defines;
use crate::proposal::numbers::{Context, dataset, given};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Reshaping {
    name: String,
    /// The dataset that it starts from.
    from: Option<String>,
    steps: Vec<Step>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Step {
    /// unpivot: `columns` (or all years and months) into rows of `name` and `value`. stack: `datasets`, told apart in `name`. filter: `formula`. calculate: `name`, `formula`. merge_spellings: `column`, `replace`. split: `column`, `separator`. remove_duplicates: `columns`. make_date: `name`, from the `columns` of year, month and day. aggregate: `group_by`, `measures`. look_up: `columns` of one of `datasets`, whose `other_column` equals `column`.
    step: Doing,
    name: Option<String>,
    value: Option<String>,
    column: Option<String>,
    other_column: Option<String>,
    #[serde(default)]
    columns: Vec<String>,
    #[serde(default)]
    datasets: Vec<String>,
    formula: Option<String>,
    separator: Option<String>,
    #[serde(default)]
    replace: Vec<Replacement>,
    #[serde(default)]
    group_by: Vec<Key>,
    #[serde(default)]
    measures: Vec<Summary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Doing {
    Unpivot,
    Stack,
    Filter,
    Calculate,
    MergeSpellings,
    Split,
    RemoveDuplicates,
    MakeDate,
    Aggregate,
    LookUp,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Replacement {
    old: String,
    new: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Key {
    column: String,
    period: Option<Grain>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Summary {
    name: String,
    formula: String,
}

impl Defines for Reshaping {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String> {
        let (name, input) = (self.name.trim().to_owned(), dataset(context.catalog, given(&self.from))?);
        let earlier = context.model.derived().find(|derived| derived.name.to_lowercase() == name.to_lowercase());
        if earlier.is_none() && context.catalog.dataset_named(&name).is_some() {
            return Err(format!("A file's dataset is named {name:?}. Give the new one another name."));
        }
        let free = (1..).map(|count| DatasetId(format!("derived-{}-{count}", slug(&name, "data"))));
        let mut ids = earlier
            .map(|earlier| earlier.id.clone())
            .into_iter()
            .chain(free.filter(|id| context.catalog.dataset(id).is_none()));
        // A value can be looked for in the input only until a step may have brought others.
        let as_filed = self.steps.iter().take_while(|step| step.keeps_values(input)).count();
        let steps = self.steps.iter().enumerate().map(|(at, step)| step.reshape(input, at <= as_filed, context));
        let (id, steps) = (ids.next().ok_or("No id is free.")?, steps.collect::<Result<_, _>>()?);
        Ok(vec![Definition::Derived(Derived { id, name, input: input.id.clone(), steps })])
    }
}

impl Step {
    fn keeps_values(&self, input: &Dataset) -> bool {
        match self.step {
            Doing::Filter | Doing::RemoveDuplicates | Doing::MakeDate | Doing::LookUp | Doing::Aggregate => true,
            Doing::Calculate | Doing::Unpivot => given(&self.name).is_none_or(|name| input.column(name).is_none()),
            Doing::Stack | Doing::MergeSpellings | Doing::Split => false,
        }
    }

    fn reshape(&self, input: &Dataset, is_as_filed: bool, context: &Context) -> Result<Reshape, String> {
        let needed = |text: &Option<String>, name: &str| {
            given(text).map(str::to_owned).ok_or_else(|| format!("The step {:?} needs `{name}`. Give it.", self.step))
        };
        let named = |text: &Option<String>, usual: &str| given(text).unwrap_or(usual).to_owned();
        let spelt = |formula: &str| if is_as_filed { context.formula(formula, input) } else { formula.to_owned() };
        let formula = || needed(&self.formula, "formula").map(|formula| spelt(&formula));
        let (column, columns) = (|| needed(&self.column, "column"), self.columns.clone());
        let others = self.datasets.iter().map(|name| Ok(dataset(context.catalog, Some(name))?.id.clone()));
        let others = others.collect::<Result<Vec<_>, String>>()?;
        Ok(match (self.step, &columns[..], &others[..]) {
            (Doing::Unpivot, ..) => {
                Reshape::Unpivot { columns, key: needed(&self.name, "name")?, value: needed(&self.value, "value")? }
            }
            (Doing::Stack, _, [_, ..]) => Reshape::Stack { others, source: named(&self.name, "Source") },
            (Doing::Stack, ..) => return Err("A stack needs the other `datasets`. Name them.".to_owned()),
            (Doing::Filter, ..) => Reshape::Filter { formula: formula()?, whole_days: false },
            (Doing::Calculate, ..) => {
                Reshape::Calculate { name: needed(&self.name, "name")?, formula: formula()?, whole_days: false }
            }
            (Doing::MergeSpellings, ..) => {
                let column = column()?;
                let old = |text: &str| if is_as_filed { context.value(input, &column, text) } else { text.to_owned() };
                let replace = self.replace.iter().map(|it| (old(&it.old), it.new.clone())).collect();
                Reshape::MergeSpellings { column, replace }
            }
            (Doing::Split, ..) => Reshape::Split {
                column: column()?,
                separator: needed(&self.separator, "separator")?,
                number: named(&self.name, "Row"),
            },
            (Doing::RemoveDuplicates, ..) => Reshape::RemoveDuplicates { columns },
            (Doing::MakeDate, [year, month, day @ ..], _) if day.len() < 2 => {
                let (year, month, day) = (year.clone(), month.clone(), day.first().cloned());
                Reshape::MakeDate { name: needed(&self.name, "name")?, year, month, day }
            }
            (Doing::MakeDate, ..) => {
                return Err("make_date needs the `columns` of a year, a month and perhaps a day.".to_owned());
            }
            (Doing::Aggregate, ..) => {
                let key = |it: &Key| {
                    it.period.map_or_else(|| Dimension::of(&it.column), |grain| Dimension::period(&it.column, grain))
                };
                let measures = self.measures.iter().map(|it| it.measure(spelt(&it.formula), input, context));
                Reshape::Aggregate {
                    by: self.group_by.iter().map(key).collect(),
                    measures: measures.collect::<Result<_, _>>()?,
                }
            }
            (Doing::LookUp, [_, ..], [other]) => {
                let (key, dataset) = (column()?, other.clone());
                Reshape::LookUp { dataset, other_key: named(&self.other_column, &key), key, columns }
            }
            (Doing::LookUp, ..) => {
                return Err("look_up needs just one of `datasets`, and the `columns` to copy.".to_owned());
            }
        })
    }
}

impl Summary {
    /// Its columns may come from earlier steps, so they are checked only when the dataset is made.
    fn measure(&self, formula: String, input: &Dataset, context: &Context) -> Result<Measure, String> {
        let named =
            NamedMeasure { dataset: input.id.clone(), name: self.name.clone(), formula, format: Default::default() };
        let compiled = formula::measure(&named, context.model, None)
            .map_err(|cause| format!("The formula of “{}” does not work. {cause}", self.name))?;
        Ok(Measure {
            name: self.name.clone(),
            ..Measure { named: None, ..compiled }.headed(&[], input, context.catalog)
        })
    }
}
