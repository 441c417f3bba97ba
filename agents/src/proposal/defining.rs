//! The step that adds to the semantic model: datasets, columns, corrections, relationships, the calendar and measures.

mod corrections;
mod reshaping;

use chalkline_spec::meaning::RowGrain;
use chalkline_spec::{
    CalculatedColumn, Calendar, Correction, Dashboard, Definition, KeyPair, Measure, NamedMeasure, Operation,
    Relationship, Selection, apply, formula,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::DraftBuilder;
use super::numbers::{Context, column, columns, dataset, format, given};
use crate::follow_meanings;

/// Made in the order of its lists. One with the name of an earlier one replaces it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Definitions {
    /// New datasets, each made from another by some steps.
    datasets: Vec<reshaping::Reshaping>,
    /// Calculated columns, as in a spreadsheet: [Price] * [Units], IF([A] > 0, "x", "y"). Also AND, OR, NOT, ISBLANK, COALESCE, ROUND, ABS, INT, MOD, LEFT, MID, LEN, UPPER, TRIM, CONTAINS, SUBSTITUTE, VALUE, YEAR, MONTH, DATE, DATEDIFF and &. They use only their dataset's own columns.
    columns: Vec<Formula>,
    /// What a column is, where it was taken for something else.
    corrections: Vec<corrections::Correcting>,
    /// What one row of a dataset is.
    rows: Vec<Rows>,
    /// Each row of `from` looks up one row of `to`, whose columns it then has, named like to.Column.
    relationships: Vec<LookUp>,
    calendar: Option<Starts>,
    /// Named measures, written like a measure's `formula`. Widgets use one with the aggregate `named`.
    measures: Vec<Formula>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Formula {
    dataset: Option<String>,
    name: String,
    formula: String,
    /// plain, percent, currency:$, unit:kg or duration:hour.
    format: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rows {
    dataset: Option<String>,
    /// The columns that tell its rows apart.
    #[serde(default)]
    key: Vec<String>,
    /// In the singular: order.
    noun: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LookUp {
    from: String,
    from_columns: Vec<String>,
    to: String,
    to_columns: Vec<String>,
    /// False turns down one that was found.
    enabled: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Starts {
    /// The month in which the fiscal year starts: April.
    year_start: Option<String>,
    /// Sunday or Monday.
    week_start: Option<String>,
}

/// Something that is put into the model's own terms.
trait Defines: Sync {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String>;
}

struct AsColumn<'a>(&'a Formula);
struct AsMeasure<'a>(&'a Formula);

impl Defines for AsColumn<'_> {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String> {
        let Formula { dataset: holder, name, formula, format: written } = self.0;
        let data = dataset(context.catalog, given(holder))?;
        let (name, formula) = (name.trim().to_owned(), context.formula(formula, data));
        let earlier = data.column(&name).map(|column| context.model.correction(&data.id, column));
        let correction = given(written).map(format).transpose()?.map(|format| {
            let earlier = earlier.unwrap_or_else(|| Correction::of(data.id.clone(), &name));
            Definition::Correction(Correction { format: Some(format), ..earlier })
        });
        let column =
            Definition::Column(CalculatedColumn { dataset: data.id.clone(), name, formula, whole_days: false });
        Ok([column].into_iter().chain(correction).collect())
    }
}

impl Defines for AsMeasure<'_> {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String> {
        let Formula { dataset: holder, name, formula, format: written } = self.0;
        let data = dataset(context.catalog, given(holder))?;
        let (name, formula) = (name.trim().to_owned(), context.formula(formula, data));
        let mut named = NamedMeasure { dataset: data.id.clone(), name, formula, format: Default::default() };
        let compiled = formula::measure(&named, context.model, Some(context.catalog))
            .map_err(|cause| format!("The formula of “{}” does not work. {cause}", named.name))?;
        let earlier = context.model.measure(&data.id, &named.name).map(|earlier| earlier.format.clone());
        let usual = || Measure { named: None, ..compiled }.headed(&[], data, context.catalog).format;
        named.format = given(written).map(format).transpose()?.or(earlier).unwrap_or_else(usual);
        Ok(vec![Definition::Measure(named)])
    }
}

impl Defines for Rows {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String> {
        let data = dataset(context.catalog, given(&self.dataset))?;
        let grain = RowGrain { key: columns(data, &self.key)?, noun: given(&self.noun).map(str::to_owned) };
        Ok(vec![Definition::Rows { dataset: data.id.clone(), grain }])
    }
}

impl Defines for LookUp {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String> {
        let (from, to) = (dataset(context.catalog, Some(&self.from))?, dataset(context.catalog, Some(&self.to))?);
        let pair = |(own, other): (&String, &String)| {
            let (from_column, to_column) = (column(from, own)?.original_name(), column(to, other)?.original_name());
            Ok(KeyPair { from_column: from_column.to_owned(), to_column: to_column.to_owned() })
        };
        let mut also = self.from_columns.iter().zip(&self.to_columns).map(pair).collect::<Result<Vec<_>, String>>()?;
        if also.is_empty() || self.from_columns.len() != self.to_columns.len() {
            return Err("A relationship needs as many `to_columns` as `from_columns`, and at least one.".to_owned());
        }
        let KeyPair { from_column, to_column } = also.remove(0);
        let relationship = Relationship { from: from.id.clone(), from_column, to: to.id.clone(), to_column, also };
        Ok(vec![Definition::Relationship { relationship, enabled: self.enabled != Some(false) }])
    }
}

impl Defines for Starts {
    fn definitions(&self, context: &Context) -> Result<Vec<Definition>, String> {
        let own = context.model.calendar();
        let year_start = given(&self.year_start).map_or(Ok(own.year_start), str::parse);
        let week_start = given(&self.week_start).map_or(Ok(own.week_start), str::parse);
        Ok(vec![Definition::Calendar(Calendar {
            year_start: year_start.map_err(|_| "`year_start` is a month. Write it like April.")?,
            week_start: week_start.map_err(|_| "`week_start` is a weekday. Write it like Sunday.")?,
        })])
    }
}

impl DraftBuilder<'_> {
    /// Keeps all of them, or none.
    pub async fn define(&mut self, wanted: &Definitions) -> Result<(), String> {
        let Definitions { datasets, columns, corrections, rows, relationships, calendar, measures } = wanted;
        columns.iter().chain(measures).try_for_each(|it| self.check_figures(&it.name, &it.formula))?;
        let columns: Vec<AsColumn> = columns.iter().map(AsColumn).collect();
        let measures: Vec<AsMeasure> = measures.iter().map(AsMeasure).collect();
        fn each<T: Defines>(all: &[T]) -> Vec<&dyn Defines> {
            all.iter().map(|one| one as &dyn Defines).collect()
        }
        let all = [
            each(datasets),
            each(&columns),
            each(corrections),
            each(rows),
            each(relationships),
            each(calendar.as_slice()),
            each(&measures),
        ];
        let before = (self.draft.clone(), self.inspector.clone());
        for one in all.concat() {
            if let Err(error) = self.define_one(one).await {
                (self.draft, self.inspector) = before;
                return Err(format!("Nothing was defined. {error}"));
            }
        }
        Ok(())
    }

    async fn define_one(&mut self, wanted: &dyn Defines) -> Result<(), String> {
        let mut dashboard = self.draft.dashboard.clone();
        for definition in self.spelt(|context| wanted.definitions(context)).await? {
            let step = Operation::Define { definition: Box::new(definition) };
            dashboard = apply(&dashboard, &step).map_err(|error| error.to_string())?;
        }
        self.remodel(dashboard).await
    }

    /// Keeps a dashboard with another model, unless that stops something which works now. Its widgets follow.
    pub(super) async fn remodel(&mut self, mut dashboard: Dashboard) -> Result<(), String> {
        let after = self.inspector.under(&dashboard.model).await;
        let (was, is) = (self.inspector.catalog(), after.catalog());
        let problem = is.problems.iter().find(|it| !was.problems.contains(it)).map(|it| it.message.clone());
        let broken = || is.links.iter().filter(|link| !was.links.contains(link)).find_map(|link| link.broken.clone());
        if let Some(why) = problem.or_else(broken) {
            return Err(self.told(&why));
        }
        for widget in &dashboard.widgets {
            let query = widget.drawn_query(&Selection::default());
            if let Err(error) = after.query(&query).await
                && self.inspector.query(&query).await.is_ok()
            {
                return Err(self.told(&format!("“{}” would not work. {error}", widget.title)));
            }
        }
        dashboard.follow_formats(was, is);
        follow_meanings(&mut dashboard, was, is);
        self.keep_dashboard(dashboard).await
    }
}
