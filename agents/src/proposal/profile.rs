//! What an outside agent is told. It is all JSON, so that no name or cell can pass for an instruction's own words.

use chalkline_spec::meaning::Nature;
use chalkline_spec::wording::{clipped, listed};
use chalkline_spec::{
    Calculation, Catalog, Column, Condition, Dashboard, DataType, Dataset, DatasetId, Definition, Filter, Link,
    NumberFormat, Plan, Query, Sharing, Style, Widget,
};
use serde_json::{Value as Json, json};

/// A column with no more values than this has them all listed.
const FEW_VALUES: usize = 20;
const VALUES_SHOWN: usize = 6;
const MOST_NAMES: usize = 1_000;
const VALUE_LETTERS: usize = 60;

pub(crate) fn describe_column(column: &Column, sharing: Sharing) -> Json {
    // A small model on a CPU feels every token.
    if sharing == Sharing::Names {
        let facts = meaning(column, sharing).into_iter().map(|fact| format!("; {fact}")).collect::<String>();
        return json!({&column.name: format!("{} {}{facts}", column.data_type.name(), column.role.name())});
    }
    let (mut told, profile) =
        (json!({"name": column.name, "type": column.data_type, "role": column.role}), &column.profile);
    (told["blanks"], told["distinct"]) = (profile.nulls.into(), profile.distinct.into());
    if let facts @ [_, ..] = &meaning(column, sharing)[..] {
        told["meaning"] = facts.into();
    }
    if column.data_type != DataType::Text {
        told["range"] = json!(
            [&profile.min, &profile.max]
                .map(|end| end.as_date().map_or_else(|| end.to_string(), |day| day.to_string()))
        );
    }
    if sharing == Sharing::Samples && column.data_type == DataType::Text {
        let room = if profile.distinct as usize <= FEW_VALUES { FEW_VALUES } else { VALUES_SHOWN };
        let values: Vec<String> = profile.common.iter().take(room).map(|common| common.value.to_string()).collect();
        told["commonest"] = values.iter().map(|value| clipped(value, VALUE_LETTERS)).collect();
        if let left_out @ 1.. = profile.distinct.saturating_sub(values.len() as u64) {
            told["values_not_shown"] = left_out.into();
        }
        if values.iter().any(|value| clipped(value, VALUE_LETTERS) != *value) {
            told["long_values_are_cut_short"] = true.into();
        }
    }
    told
}

/// Whatever is not as one would suppose: an amount that adds up needs no words.
fn meaning(column: &Column, sharing: Sharing) -> Vec<String> {
    let facts = column.meaning.facts(sharing == Sharing::Samples).into_iter().map(|(label, _)| label);
    let unit = match &column.format {
        NumberFormat::Plain => None,
        NumberFormat::Percent => Some("A fraction, shown as a percentage".to_owned()),
        NumberFormat::Currency(unit) | NumberFormat::Unit(unit) => Some(format!("In {unit}")),
        NumberFormat::Duration(unit) => Some(format!("In {}s", unit.noun())),
    };
    let synonyms = (!column.synonyms.is_empty()).then(|| format!("Also called {}", listed(&column.synonyms, "or")));
    facts.skip(usize::from(column.meaning.nature() == Some(&Nature::Flow))).chain(unit).chain(synonyms).collect()
}

pub fn describe_dataset(dataset: &Dataset, sharing: Sharing) -> Json {
    describe_part_of(dataset, sharing, &|_| true)
}

/// Its other columns are given only by name, since any of them may be what a request in other words needs.
pub(crate) fn describe_part_of(dataset: &Dataset, sharing: Sharing, is_wanted: &dyn Fn(&Column) -> bool) -> Json {
    let columns: Vec<Json> =
        dataset.all_columns().filter(|it| is_wanted(it)).map(|it| describe_column(it, sharing)).collect();
    let mut told = json!({"dataset": dataset.name, "columns": columns});
    let others: Vec<&String> = dataset.columns.iter().filter(|it| !is_wanted(it)).map(|it| &it.name).collect();
    if !others.is_empty() {
        told["other_columns"] = json!(others[..others.len().min(MOST_NAMES)]);
    }
    if let left_out @ 1.. = others.len().saturating_sub(MOST_NAMES) {
        told["trimmed"] = format!("{left_out} more columns are not shown. Search for them with profile_data.").into();
    }
    let unlisted = dataset.related.iter().filter(|it| !is_wanted(&it.column));
    let mut prefixes: Vec<&str> = unlisted.filter_map(|it| it.column.name.strip_suffix(&it.source)).collect();
    prefixes.dedup();
    if !prefixes.is_empty() {
        told["also_has_looked_up_columns_named"] = prefixes.iter().map(|prefix| format!("{prefix}…")).collect();
    }
    if let Some(grain) = &dataset.meaning.grain {
        told["each_row_is"] = grain.fact.describe().into();
    }
    if let Some(series) = &dataset.meaning.series {
        told["listed_again_at_each"] = series.time.clone().into();
    }
    for (name, pairs) in
        [("finer_then_coarser", &dataset.meaning.hierarchies), ("start_then_end", &dataset.meaning.spans)]
    {
        if !pairs.is_empty() {
            told[name] = json!(pairs);
        }
    }
    if sharing >= Sharing::Statistics {
        told["rows"] = dataset.rows.into();
    }
    if sharing == Sharing::Samples && !dataset.notes.is_empty() {
        told["notes"] = json!(dataset.notes);
    }
    if !dataset.measures.is_empty() {
        told["named_measures"] = dataset.measures.iter().map(|measure| measure.name.clone()).collect();
    }
    told
}

fn name_of(id: &DatasetId, catalog: &Catalog) -> String {
    catalog.dataset(id).map_or_else(|| id.to_string(), |dataset| dataset.name.clone())
}

/// The relationships, and the rows that find nothing through them.
pub fn describe_links(catalog: &Catalog, sharing: Sharing) -> Vec<Json> {
    let describe = |link @ Link { relationship: keys, .. }: &Link| {
        let (from_columns, to_columns): (Vec<&str>, Vec<&str>) = keys.pairs().unzip();
        let [from, to] = [&keys.from, &keys.to].map(|id| name_of(id, catalog));
        let mut told = json!({"from": from, "from_columns": from_columns, "to": to, "to_columns": to_columns});
        if link.unmatched_rows > 0 {
            told["warning"] =
                "Some rows find no match, by a blank or an unknown key. Their looked-up columns are blank.".into();
        }
        if sharing >= Sharing::Statistics {
            told["unmatched_rows"] = link.unmatched_rows.into();
        }
        if sharing == Sharing::Samples && !link.unmatched_keys.is_empty() {
            told["some_unmatched_keys"] = link.unmatched_keys.iter().map(ToString::to_string).collect();
        }
        if sharing == Sharing::Samples && !link.near_keys.is_empty() {
            told["probably_misspelt_keys"] = json!(link.near_keys);
        }
        if let Some(why) = &link.broken {
            told["broken"] = if sharing == Sharing::Samples { why.as_str().into() } else { true.into() };
        }
        told
    };
    catalog.links.iter().map(describe).collect()
}

/// Without the filters that leave out totals. They are added here, and name cells that may not be shared.
pub(crate) fn as_asked(query: &Query, catalog: &Catalog) -> Query {
    let mut query = query.clone();
    let dataset = catalog.dataset(&query.dataset);
    query.filters.retain(|it| dataset.zip(it.clause()).is_none_or(|(dataset, it)| !dataset.only_leaves_out_totals(it)));
    for measure in query.every_measure_mut() {
        with_totals(&mut measure.calculation, catalog);
    }
    query
}

pub(crate) fn widget_as_asked(widget: &Widget, catalog: &Catalog) -> Widget {
    Widget { query: as_asked(&widget.query, catalog), ..widget.clone() }
}

fn with_totals(calculation: &mut Calculation, catalog: &Catalog) {
    if let Calculation::Elsewhere { dataset, calculation } = calculation
        && let Some(other) = catalog.dataset_named(dataset)
    {
        let is_added = |it: &Condition| it.clause().is_some_and(|clause| other.only_leaves_out_totals(clause));
        calculation.change_conditions(&mut |only| only.retain(|it| !is_added(it)));
    } else if let Calculation::Overall { of, .. } = calculation {
        with_totals(of, catalog);
    } else {
        calculation.operands_mut().into_iter().for_each(|side| with_totals(side, catalog));
    }
}

/// Its definition, with the names by which a change can refer to its parts.
pub(crate) fn describe_widget(widget: &Widget, catalog: &Catalog) -> Json {
    let query = &widget.query;
    let mut told = json!({"id": widget.id, "shows": widget_as_asked(widget, catalog).describe()});
    if catalog.datasets.len() > 1 {
        told["dataset"] = name_of(&query.dataset, catalog).into();
    }
    if query.measures.len() > 1 || !widget.kind.is_chart() {
        told["measures"] = query.measures.iter().map(|measure| measure.name.clone()).collect();
    }
    if !query.dimensions.is_empty() && query.order.is_empty() {
        told["sorted"] = json!(query.sort);
    }
    if !query.columns.is_empty() {
        told["columns"] = query.columns.iter().map(|column| column.name.clone()).collect();
    }
    told
}

/// Its definition, and none of its numbers.
pub fn describe_dashboard(dashboard: &Dashboard, catalog: &Catalog, plan: Option<&Plan>) -> Json {
    let widget = |widget: &Widget| {
        let mut told = describe_widget(widget, catalog);
        (told["kind"], told["title"]) = (json!(widget.kind), json!(widget.title));
        told["place"] = json!(widget.layout);
        let (style, usual) = (
            json!(Style { summary: Vec::new(), covered: None, folds: Vec::new(), ..widget.style.clone() }),
            json!(Style::default()),
        );
        for (name, value) in style.as_object().into_iter().flatten().filter(|(name, value)| usual[*name] != **value) {
            told["style"][name] = value.clone();
        }
        if let Some(fold) = widget.style.folds.first() {
            told["style"]["most_groups"] = fold.keep.into();
        }
        let mut steps = plan.iter().flat_map(|plan| plan.numbered());
        if let Some((position, step)) =
            steps.find(|(_, step)| step.children.is_empty() && step.widgets() == [widget.id.clone()])
        {
            (told["step"], told["shown_as_step"]) = (json!(step.id), position.into());
        }
        told
    };
    let filter = |it: &Filter| {
        let mut told = json!({"id": it.id, "column": it.column, "kind": it.kind});
        it.period.iter().for_each(|period| told["period"] = period.describe().into());
        told
    };
    let definition = |it: &Definition| {
        // A correction may quote cells, and its column tells what it comes to.
        let says =
            if matches!(it, Definition::Correction(_)) { it.noun() } else { it.describe(&|id| name_of(id, catalog)) };
        json!({"id": it.key(), "says": says})
    };
    let mut told = json!({
        "title": dashboard.title,
        "widgets": dashboard.widgets.iter().map(widget).collect::<Vec<_>>(),
        "filters": dashboard.filters.iter().map(filter).collect::<Vec<_>>(),
    });
    if !dashboard.model.0.is_empty() {
        told["definitions"] = dashboard.model.0.iter().map(definition).collect();
    }
    told
}
