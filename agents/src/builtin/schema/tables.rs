//! The data as the planner sees it: reshaped where it needs to be, with looked-up columns among each table's own.
//!
//! A looked-up column goes by a plain name here, such as "country" for `customers.country`. Widgets are translated
//! on their way in and out, so no other pass needs to know.

use chalkline_spec::wording::phrase;
use chalkline_spec::{
    Answers, Catalog, Column, Dashboard, DataType, Dataset, DatasetId, Definition, Derived, Model, Need, Query,
    Related, Reshape, Role, Table,
};

use super::columns;
use super::reshapings::{only_reshapes, suggested_reshapings};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::{name_words, singular, stem};
use crate::{Draft, Inspector, PortError, lineage};

/// What people call the column that says where each row of a stack came from.
pub const SOURCE_WORDS: [&str; 2] = ["tab", "worksheet"];

/// Opens the subject of a choice between the columns that hold a value.
pub const VALUE: &str = "value ";

pub struct Tables {
    /// Sees the suggested reshapings as if they were defined.
    pub inspector: Inspector,
    model: Model,
    /// Under plain names, which answer to the real ones.
    plain: Catalog,
    /// Under the real names, which answer to the plain ones.
    real: Catalog,
}

impl Tables {
    pub async fn open(inspector: &Inspector, dashboard: &Dashboard, answers: &Answers) -> Self {
        let mut model = dashboard.model.clone();
        model.0.extend(suggested_reshapings(inspector.catalog(), &model).into_iter().map(Definition::Derived));
        let inspector = inspector.under(&model).await;
        let mut plain = flattened(inspector.datasets());
        for derived in model.derived() {
            let stack = plain.datasets.iter_mut().filter(|dataset| dataset.id == derived.id);
            let source = stack
                .flat_map(|dataset| &mut dataset.columns)
                .find(|column| Some(column.original_name()) == source_column(derived));
            source.into_iter().for_each(|column| column.synonyms.extend(SOURCE_WORDS.map(str::to_owned)));
        }
        // Time is the date that the dashboard's period is on, unless a person has said otherwise.
        for dataset in &mut plain.datasets {
            let own = dashboard.period_filter().map(|filter| (&filter.dataset, filter.column.as_str()));
            let is_said = dataset.columns.iter().any(|column| column.synonyms.iter().any(|word| word == columns::TIME));
            let place =
                dataset.columns.iter().position(|column| !is_said && Some(columns::origin(dataset, column)) == own);
            place.into_iter().for_each(|place| dataset.columns[place].synonyms.push(columns::TIME.to_owned()));
        }
        mark_answers(&mut plain.datasets, answers);
        let mut real = plain.clone();
        for (dataset, original) in real.datasets.iter_mut().zip(inspector.datasets()) {
            for (column, original) in dataset.columns.iter_mut().zip(original.all_columns()) {
                column.aliases = vec![std::mem::replace(&mut column.name, original.name.clone())];
            }
            dataset.related.clear();
        }
        Self { inspector, model, plain, real }
    }

    pub fn datasets(&self) -> &[Dataset] {
        &self.plain.datasets
    }

    pub async fn query(&self, query: &Query) -> Result<Table, PortError> {
        self.inspector.query(&self.real.current_query(query)).await
    }

    pub fn real_query(&self, plain: &Query) -> Query {
        self.real.current_query(plain)
    }

    pub fn plain_query(&self, real: &Query) -> Query {
        self.plain.current_query(real)
    }

    /// Whether every file behind a dataset is in the scope. An empty scope holds them all.
    pub fn is_within(&self, dataset: &DatasetId, scope: &[DatasetId]) -> bool {
        let is_derived = |id: &DatasetId| self.model.derived().any(|derived| derived.id == *id);
        scope.is_empty()
            || lineage(vec![dataset.clone()], &self.model).iter().all(|id| is_derived(id) || scope.contains(id))
    }

    /// The reshapings that could be made, and that hold the same facts as their inputs.
    pub fn reshapings(&self) -> Vec<Derived> {
        let is_made = |derived: &&Derived| self.plain.dataset(&derived.id).is_some();
        self.model.derived().filter(|derived| only_reshapes(derived)).filter(is_made).cloned().collect()
    }

    pub fn plain(&self, dashboard: &Dashboard) -> Dashboard {
        renamed(&self.plain, dashboard)
    }

    /// The draft under real names, with the reshapings that it came to use, and without any that only `plan` needed.
    pub fn real(&self, mut draft: Draft, start: &Dashboard, planned: &[DatasetId]) -> Draft {
        for ask in &mut draft.asks {
            let Need::Widget { columns, .. } = &mut ask.need else { continue };
            let holds_all = |dataset: &&Dataset| columns.iter().all(|name| dataset.column(name).is_some());
            let used =
                draft.dashboard.widgets.iter().rev().filter_map(|widget| self.real.dataset(&widget.query.dataset));
            let translations = used.filter(holds_all).map(|dataset| {
                columns.iter().filter_map(|name| Some(dataset.column(name)?.name.clone())).collect::<Vec<_>>()
            });
            let real = renamed(&self.real, &draft.dashboard);
            let is_met = |columns: &Vec<String>| Need::Widget { columns: columns.clone(), kind: None }.is_met_by(&real);
            if let Some(translated) = translations.into_iter().find(is_met) {
                *columns = translated;
            }
        }
        let mut dashboard = renamed(&self.real, &draft.dashboard);
        for (widget, plain) in dashboard.widgets.iter_mut().zip(&draft.dashboard.widgets) {
            // What was not touched keeps even its columns' earlier names.
            if let Some(old) =
                start.widget(&widget.id).filter(|old| self.plain.current_query(&old.query) == plain.query)
            {
                widget.query.clone_from(&old.query);
                if self.plain.current_widget(old).style == plain.style {
                    widget.style.clone_from(&old.style);
                }
                if let Some((new, old)) = widget.comparison.as_mut().zip(old.comparison.as_ref()) {
                    new.column.clone_from(&old.column);
                }
            }
        }
        let queried = dashboard.widgets.iter().map(|widget| &widget.query.dataset);
        let used = lineage(
            queried.chain(dashboard.filters.iter().map(|filter| &filter.dataset)).cloned().collect(),
            &self.model,
        );
        for derived in self.model.derived().filter(|derived| used.contains(&derived.id)) {
            dashboard.model.define(Definition::Derived(derived.clone()));
        }
        dashboard
            .model
            .0
            .retain(|definition| definition.dataset().is_none_or(|id| used.contains(id) || !planned.contains(id)));
        Draft { dashboard, ..draft }
    }
}

/// The column that says which sheet or file each row of a stack came from.
pub fn source_column(derived: &Derived) -> Option<&str> {
    derived.steps.iter().find_map(|step| if let Reshape::Stack { source, .. } = step { Some(&**source) } else { None })
}

pub fn renamed(catalog: &Catalog, dashboard: &Dashboard) -> Dashboard {
    Dashboard {
        widgets: dashboard.widgets.iter().map(|widget| catalog.current_widget(widget)).collect(),
        ..dashboard.clone()
    }
}

/// Each dataset with its looked-up columns after its own. `related` still says where each of them comes from.
pub fn flattened(datasets: &[Dataset]) -> Catalog {
    let mut catalog = Catalog { datasets: datasets.to_vec(), ..Catalog::default() };
    for dataset in &mut catalog.datasets {
        for column in dataset.columns.iter_mut().filter(|column| columns::is_only_suffix(&column.name)) {
            column.synonyms.extend(kind_of_place(column).map(|kind| format!("{kind} name")));
        }
        for place in 0..dataset.columns.len() {
            let column = &dataset.columns[place];
            if columns::is_quantity(column) && columns::keyed_table(dataset, column).is_some() {
                dataset.columns[place].role = Role::Identifier;
            }
        }
        for index in 0..dataset.related.len() {
            let Some(table) = datasets.iter().find(|table| table.id == dataset.related[index].dataset) else {
                continue;
            };
            let column = plain_column(&dataset.related[index], table, &dataset.columns);
            dataset.related[index].column = column.clone();
            dataset.columns.push(column);
        }
    }
    for index in 0..catalog.datasets.len() {
        let dataset = &catalog.datasets[index];
        let measures = Query::new(dataset.id.clone(), Vec::new(), dataset.measures.clone());
        catalog.datasets[index].measures = catalog.current_query(&measures).measures;
    }
    catalog
}

/// "county", for a column of names such as "Adams County".
fn kind_of_place(column: &Column) -> Option<String> {
    let values: Vec<Vec<String>> =
        column.profile.common.iter().map(|common| name_words(&common.value.to_string())).collect();
    let is_usual = |word: &&String| values.iter().filter(|words| words.contains(word)).count() * 2 > values.len();
    values.iter().flatten().filter(|word| Trait::Site.has(&stem(word))).find(is_usual).cloned()
}

/// What one row of the table is: "customer".
pub fn thing(table: &str) -> String {
    let words = name_words(table);
    let telling = words.iter().filter(|word| !Trait::Storage.has(&stem(word)));
    singular(&telling.cloned().collect::<Vec<_>>().join(" "))
}

fn plain_column(related: &Related, table: &Dataset, taken: &[Column]) -> Column {
    let (thing, bare) = (thing(&table.name), &related.source);
    let is_key = related
        .path
        .last()
        .is_some_and(|hop| hop.also.is_empty() && table.column(&hop.to_column).is_some_and(|key| key.name == *bare));
    let is_name = |column: &&Column| {
        column.data_type == DataType::Text
            && columns::is(&column.name, Trait::Label)
            && column.profile.distinct == table.rows
    };
    let is_personal =
        |column: &&Column| name_words(&column.name).iter().any(|word| matches!(&**word, "first" | "contact"));
    let is_label =
        table.columns.iter().filter(is_name).min_by_key(is_personal).is_some_and(|label| label.name == *bare);
    let in_full = format!("{thing} {}", phrase(bare));
    let is_bare_enough = phrase(bare).starts_with(&thing) || !columns::is_only_suffix(bare);
    let options = [
        is_label.then(|| format!("{thing} name")),
        (is_key && columns::is(bare, Trait::Key) && !is_bare_enough).then(|| format!("{thing} id")),
        is_bare_enough.then(|| bare.clone()),
        Some(in_full.clone()),
    ];
    let is_free = |name: &String| taken.iter().all(|other| name_words(&other.name) != name_words(name));
    let name = options.into_iter().flatten().find(is_free).unwrap_or_else(|| related.column.name.clone());
    let mut column = Column { name, ..related.column.clone() };
    let earlier = related.column.aliases.iter().filter_map(|alias| alias.get(table.name.len() + 1..));
    column.synonyms.extend(earlier.map(str::to_owned).chain([bare.clone(), in_full]).filter(|_| !is_key));
    column.aliases.push(related.column.name.clone());
    column
}

/// Makes each answer a word for its column, and for no other.
fn mark_answers(datasets: &mut [Dataset], answers: &Answers) {
    for column in datasets.iter_mut().flat_map(|dataset| &mut dataset.columns) {
        if answers.contains_key(columns::TIME) {
            column.synonyms.retain(|word| word != columns::TIME);
        }
        let words = answers.iter().filter(|(words, name)| **name == column.name && !words.starts_with(VALUE));
        column.synonyms.extend(words.map(|(words, _)| words.clone()));
    }
}
