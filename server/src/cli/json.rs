//! The `--json` output. Its keys are a promise to programs: add to them, never change them.

use std::borrow::Cow;

use chalkline_charts::{Paragraph, footnote, headline, prose};
use chalkline_datasets::{json_cell, json_rows};
use chalkline_spec::api::PendingPlan;
use chalkline_spec::{
    Calculation, Catalog, Column, Dashboard, DataType, Dataset, DatasetId, Dimension, Kind, Link, Query, Scatter,
    Status, Step, Style, Table, Value, Widget,
};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json, json};

use super::transcript::Transcript;

/// Whole numbers up to here are exact in a float.
const EXACT_INTEGERS: f64 = 9e15;

pub(super) fn datasets(catalog: &Catalog) -> String {
    let dataset = |dataset: &Dataset| {
        let columns: Vec<Json> = dataset.columns.iter().map(column).collect();
        let known = dataset.columns.iter().filter(|column| !column.meaning.is_empty());
        let known: Map<String, Json> = known.map(|column| (column.name.clone(), json!(column.meaning))).collect();
        json!({"name": dataset.name, "file": dataset.file, "rows": dataset.rows, "notes": dataset.notes, "columns": columns,
            "meaning": {"rows": dataset.meaning, "columns": known}})
    };
    let name = |id: &DatasetId| catalog.dataset(id).map(|dataset| &dataset.name);
    let link = |link: &Link| {
        let keys = &link.relationship;
        let mut described = json!({
            "from": name(&keys.from), "from_column": keys.from_column, "to": name(&keys.to), "to_column": keys.to_column,
            "unmatched_rows": link.unmatched_rows,
        });
        if !keys.also.is_empty() {
            described["also"] = json!(keys.also);
        }
        described
    };
    let datasets: Vec<Json> = catalog.datasets.iter().map(dataset).collect();
    format!("{}\n", json!({"datasets": datasets, "relationships": catalog.links.iter().map(link).collect::<Vec<_>>()}))
}

/// With no plan, nothing in the request could be built.
pub(super) fn plan(pending: Option<&PendingPlan>, transcript: &Transcript, explanations: Option<Json>) -> String {
    let plan = pending.map(|pending| &pending.plan);
    let mut body = json!({
        "version": plan.map_or(1, |plan| plan.version),
        "status": if pending.is_some_and(|pending| pending.blocks.is_empty()) { Status::Reviewing } else { Status::Drafting },
        "blocks": pending.iter().flat_map(|pending| &pending.blocks).collect::<Vec<_>>(),
        "impact": plan.iter().flat_map(|plan| &plan.impact).collect::<Vec<_>>(),
        "rationale": plan.map_or(&transcript.summary, |plan| &plan.rationale),
        "assumptions": transcript.assumptions,
        "unmet": transcript.unmet,
        "offers": offers(transcript),
        "read_as": transcript.read_as,
        "steps": plan.iter().flat_map(|plan| &plan.steps).map(step).collect::<Vec<_>>(),
        "dropped": plan.iter().flat_map(|plan| &plan.dropped).collect::<Vec<_>>(),
        "sketch": plan.iter().flat_map(|plan| &plan.sketch).collect::<Vec<_>>(),
    });
    if let Some(explanations) = explanations {
        body["explanations"] = explanations;
    }
    format!("{body}\n")
}

#[derive(Serialize)]
struct Built<'a> {
    title: &'a str,
    widgets: Vec<Shown>,
    #[serde(flatten)]
    rest: Json,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    heading: Json,
    rows: Option<Box<RawValue>>,
    #[serde(flatten)]
    further: Map<String, Json>,
}

pub(super) fn dashboard(dashboard: &Dashboard, catalog: &Catalog, tables: &[Table], transcript: &Transcript) -> String {
    let widgets = dashboard.widgets.iter().zip(tables).map(|(one, table)| widget(one, catalog, table)).collect();
    let rest = json!({
        "filters": dashboard.filters.iter().map(|filter| json!({"id": filter.id, "field": name_in_file(catalog, &filter.dataset, &filter.column), "kind": filter.kind})).collect::<Vec<_>>(),
        "period": dashboard.period_filter().and_then(|filter| filter.period),
        "assumptions": transcript.assumptions,
        "unmet": transcript.unmet,
        "offers": offers(transcript),
        "read_as": transcript.read_as,
        "unresolved": transcript.unresolved,
        "repairs": transcript.repairs,
        "reviews": transcript.reviews,
        "summary": transcript.summary,
    });
    serde_json::to_string(&Built { title: &dashboard.title, widgets, rest }).unwrap_or_default() + "\n"
}

fn offers(transcript: &Transcript) -> Vec<Json> {
    let offers = transcript.offers.iter();
    offers.map(|(request, offer)| json!({"request": request, "label": offer.label, "ask": offer.ask})).collect()
}

fn column(column: &Column) -> Json {
    let profile = &column.profile;
    let is_whole = |sum: f64| column.data_type == DataType::Integer && sum.abs() < EXACT_INTEGERS;
    json!({
        "name": column.name,
        "type": column.data_type,
        "role": column.role,
        "nulls": profile.nulls,
        "distinct": profile.distinct,
        "min": json_cell(None, &profile.min),
        "max": json_cell(None, &profile.max),
        "sum": profile.sum.map(|sum| if is_whole(sum) { json!(sum as i64) } else { json!(sum) }),
    })
}

fn step(one: &Step) -> Json {
    let children: Vec<Json> = one.children.iter().map(step).collect();
    json!({"id": one.id, "title": one.title, "detail": one.detail, "reason": one.reason, "change": one.change, "children": children})
}

fn widget(widget: &Widget, catalog: &Catalog, table: &Table) -> Shown {
    let (query, drawn) = match widget.restated(table) {
        Some((plain, table)) => (plain.query, Cow::Owned(table)),
        None => (widget.query.clone(), Cow::Borrowed(table)),
    };
    let are_counted = widget.scatter() == Some(Scatter::Rows) || widget.lists_rows();
    let measures = query.measures.iter().map(|measure| measure.name.as_str());
    let mut names: Vec<&str> = query.dimensions.iter().map(Dimension::column).chain(measures).collect();
    names.truncate(names.len() - usize::from(are_counted));
    let heading = json!({
        "id": widget.id,
        "kind": widget.kind,
        "title": widget.title,
        "caption": widget.caption(),
        "layout": widget.layout,
        "style": Style { labels: None, colour_keys: Vec::new(), ..widget.style.clone() },
        "fields": fields(widget, catalog),
        "columns": names,
    });
    let figure = (widget.kind == Kind::Kpi).then(|| headline(widget, table));
    let change = figure.as_ref().and_then(|figure| figure.change.as_ref());
    let further = [
        ("dates", json!(widget.style.labels.as_ref().and_then(|labels| labels.dates.as_ref()))),
        ("change", json!(change.map(|change| format!("{} {}", change.text, change.label)))),
        ("status", json!(figure.as_ref().and_then(|figure| Some(figure.attainment?.words())))),
        (
            "text",
            json!(
                (widget.kind == Kind::Text)
                    .then(|| prose(widget, table).iter().map(Paragraph::text).collect::<Vec<_>>())
            ),
        ),
        ("forecast", json!(table.forecast.as_ref().and_then(|forecast| forecast.as_ref().ok()))),
        ("note", json!((widget.kind == Kind::Map || table.forecast.is_some()).then(|| footnote(widget, table)))),
    ];
    let further = further.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.to_owned(), value));
    Shown { heading, rows: json_rows(&query.dimensions, &drawn.rows, are_counted), further: further.collect() }
}

/// The source columns that it draws.
pub(crate) fn fields<'a>(widget: &'a Widget, catalog: &'a Catalog) -> Vec<&'a str> {
    let in_file = |field| name_in_file(catalog, holder(&widget.query, catalog, field), field);
    widget.fields().into_iter().map(in_file).collect()
}

/// The query's own dataset, unless the field is only that of a measure which is worked out on another.
fn holder<'a>(query: &'a Query, catalog: &'a Catalog, field: &str) -> &'a DatasetId {
    let calculations = || query.measures.iter().map(|measure| &measure.calculation);
    let mut own = calculations().flat_map(Calculation::parts).flat_map(Calculation::columns);
    let is_own = own.any(|name| name == field) || query.dimensions.iter().any(|by| by.column() == field);
    let other = calculations().flat_map(Calculation::all).find_map(|part| {
        let Calculation::Elsewhere { dataset, calculation } = part else { return None };
        catalog.dataset_named(dataset).filter(|_| !is_own && calculation.columns().contains(&field))
    });
    other.map_or(&query.dataset, |other| &other.id)
}

/// A looked-up or renamed column goes by the name that its own file gives it.
fn name_in_file<'a>(catalog: &'a Catalog, dataset: &DatasetId, column: &'a str) -> &'a str {
    let origin = catalog.dataset(dataset).and_then(|dataset| dataset.origin(column));
    origin.and_then(|(dataset, name)| catalog.dataset(dataset)?.column(name)).map_or(column, Column::original_name)
}

pub(crate) fn cell(query: &Query, place: usize, value: &Value) -> Json {
    json_cell(query.dimensions.get(place), value)
}
