//! A correction to a column, in an outside agent's words.

use chalkline_spec::meaning::{AddingUp, Nature, Quotient, Series};
use chalkline_spec::{Dataset, Definition, Role};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Defines;
use crate::proposal::numbers::{Context, column, format, given, holder};

/// What it leaves out stays as it is.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Correcting {
    dataset: Option<String>,
    column: String,
    /// A new name.
    name: Option<String>,
    role: Option<Role>,
    format: Option<String>,
    /// 1000 for a column in thousands.
    scale: Option<f64>,
    synonyms: Option<Vec<String>>,
    /// flow adds up. level is a balance at each date. parent is repeated for each `key`. ratio is `part` ÷ `whole`. The rest are averaged.
    adds_up_as: Option<AddingUp>,
    key: Option<String>,
    part: Option<String>,
    whole: Option<String>,
    /// The column that says what each number is in.
    units_in: Option<String>,
    /// Its values whose rows total other rows.
    totals: Option<Vec<String>>,
    /// What stands between several answers in a cell.
    separator: Option<String>,
    merge_spellings: Option<bool>,
}

impl Correcting {
    fn nature(&self, way: AddingUp, data: &Dataset) -> Result<Nature, String> {
        let named = |name: &Option<String>| {
            given(name).map(|name| Ok::<_, String>(column(data, name)?.name.clone())).transpose()
        };
        let series = || {
            let only_time = || {
                crate::builtin::main_time(data).map(|time| Series {
                    time: time.name.clone(),
                    members: Vec::new(),
                    is_ragged: false,
                })
            };
            data.meaning
                .series
                .clone()
                .or_else(only_time)
                .ok_or("That needs a column of dates, and the dataset has none.")
        };
        Ok(match way {
            AddingUp::Flow => Nature::Flow,
            AddingUp::Level => series()?.level(),
            AddingUp::RunningTotal => series()?.running_total(false),
            AddingUp::Parent => Nature::Parent { key: named(&self.key)?.ok_or("A parent needs its `key`. Name it.")? },
            AddingUp::Ratio => {
                let whole = named(&self.whole)?.ok_or("A ratio needs its `whole`. Name it.")?;
                Nature::Ratio { part: named(&self.part)?, whole, factor: 1.0, form: Quotient::Plain }
            }
            AddingUp::Rate => Nature::Rate,
            AddingUp::Price => Nature::Price,
            AddingUp::Property => Nature::Property,
        })
    }
}

impl Defines for Correcting {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String> {
        let named = holder(context.catalog, given(&self.dataset), &self.column)?;
        // A looked-up column is corrected where it is stored.
        let (id, name) = named.origin(&column(named, &self.column)?.name).ok_or("Name a column that is stored.")?;
        let data = context.catalog.dataset(id).unwrap_or(named);
        let own = column(data, name)?;
        let mut correction = context.model.correction(&data.id, own);
        let spelt = |totals: &Vec<String>| totals.iter().map(|total| context.value(data, &own.name, total)).collect();
        correction.name = given(&self.name).map(str::to_owned).or(correction.name);
        correction.role = self.role.or(correction.role);
        correction.format = given(&self.format).map(format).transpose()?.or(correction.format);
        correction.scale = self.scale.filter(|scale| *scale != 0.0).or(correction.scale);
        correction.synonyms = self.synonyms.clone().unwrap_or(correction.synonyms);
        correction.nature =
            self.adds_up_as.map(|way| self.nature(way, data)).transpose()?.map(Box::new).or(correction.nature);
        given(&self.units_in).map(|name| column(data, name)).transpose()?;
        correction.units_in = self.units_in.clone().or(correction.units_in);
        correction.totals = self.totals.as_ref().map(spelt).or(correction.totals);
        correction.separator = self.separator.clone().or(correction.separator);
        if let Some(merges) = self.merge_spellings {
            correction.spellings = merges.then(|| correction.spellings.take().unwrap_or_default());
            correction.keeps_spellings = !merges;
        }
        Ok(vec![Definition::Correction(correction)])
    }
}
