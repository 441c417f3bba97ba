//! What an outside agent is told. It is all JSON, so that no name or cell can pass for an instruction's own words.

use chalkline_spec::meaning::Nature;
use chalkline_spec::wording::clipped;
use chalkline_spec::{
    Calculation, Catalog, Column, Condition, Dashboard, DataType, Dataset, Plan, Query, Sharing, Widget,
};
use serde_json::{Value as Json, json};

const VALUES_SHOWN: usize = 6;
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
        told["commonest"] = profile
            .common
            .iter()
            .take(VALUES_SHOWN)
            .map(|common| clipped(&common.value.to_string(), VALUE_LETTERS))
            .collect();
    }
    told
}

/// Whatever is not as one would suppose: an amount that adds up needs no words.
fn meaning(column: &Column, sharing: Sharing) -> Vec<String> {
    let facts = column.meaning.facts(sharing == Sharing::Samples).into_iter().map(|(label, _)| label);
    facts.skip(usize::from(column.meaning.nature() == Some(&Nature::Flow))).collect()
}

/// With at most `room` of its columns.
pub fn describe_dataset(dataset: &Dataset, sharing: Sharing, room: usize) -> Json {
    let columns: Vec<Json> = dataset.all_columns().take(room).map(|column| describe_column(column, sharing)).collect();
    let left_out = dataset.all_columns().count() - columns.len();
    let mut told = json!({"dataset": dataset.name, "columns": columns});
    if let Some(grain) = &dataset.meaning.grain {
        told["each_row_is"] = grain.fact.describe().into();
    }
    if sharing >= Sharing::Statistics {
        for (name, pairs) in
            [("finer_then_coarser", &dataset.meaning.hierarchies), ("start_then_end", &dataset.meaning.spans)]
        {
            if !pairs.is_empty() {
                told[name] = json!(pairs);
            }
        }
        told["rows"] = dataset.rows.into();
    }
    if !dataset.measures.is_empty() {
        told["named_measures"] = dataset.measures.iter().map(|measure| measure.name.clone()).collect();
    }
    if left_out > 0 {
        told["trimmed"] = format!("{left_out} more columns are not shown. Search for them with profile_data.").into();
    }
    told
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

fn with_totals(calculation: &mut Calculation, catalog: &Catalog) {
    if let Calculation::Elsewhere { dataset, calculation } = calculation
        && let Some(other) = catalog.dataset_named(dataset)
    {
        let is_added = |it: &Condition| it.clause().is_some_and(|clause| other.only_leaves_out_totals(clause));
        calculation.change_conditions(&mut |only| only.retain(|it| !is_added(it)));
    } else if let Calculation::Overall { of, .. } = calculation {
        with_totals(of, catalog);
    } else if let Calculation::Formula { left, right, .. } = calculation {
        [left, right].into_iter().for_each(|side| with_totals(side, catalog));
    }
}

/// Its definition, with the names by which a change can refer to its parts.
pub(crate) fn describe_widget(widget: &Widget, catalog: &Catalog) -> Json {
    let query = &widget.query;
    let mut told =
        json!({"id": widget.id, "shows": Widget { query: as_asked(query, catalog), ..widget.clone() }.describe()});
    if query.measures.len() > 1 {
        told["measures"] = query.measures.iter().map(|measure| measure.name.clone()).collect();
    }
    if !query.columns.is_empty() {
        told["columns"] = query.columns.iter().map(|column| column.name.clone()).collect();
    }
    told
}

/// Its definition, and none of its numbers.
pub(crate) fn describe_dashboard(dashboard: &Dashboard, catalog: &Catalog, plan: Option<&Plan>) -> Json {
    let widget = |widget: &Widget| {
        let mut told = describe_widget(widget, catalog);
        (told["kind"], told["title"]) = (json!(widget.kind), json!(widget.title));
        let mut steps = plan.iter().flat_map(|plan| plan.numbered());
        if let Some((position, step)) =
            steps.find(|(_, step)| step.children.is_empty() && step.widgets() == [widget.id.clone()])
        {
            (told["step"], told["shown_as_step"]) = (json!(step.id), position.into());
        }
        told
    };
    json!({
        "title": dashboard.title,
        "widgets": dashboard.widgets.iter().map(widget).collect::<Vec<_>>(),
        "filters": dashboard.filters.iter().map(|filter| json!({"id": filter.id, "column": filter.column})).collect::<Vec<_>>(),
    })
}
