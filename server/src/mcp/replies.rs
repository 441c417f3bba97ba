//! The parts of a reply that several tools give, so that they give them alike.

use chalkline_spec::api::{Activity, State};
use chalkline_spec::{Dimension, Outcome, Query, Table};
use serde_json::{Value as Json, json};

use crate::cli::cell;

/// Of the dashboard's latest plan.
pub(super) fn status(state: &State) -> &'static str {
    match (state.activity, &state.pending, state.plans.last().map(|plan| plan.run.as_ref()?.outcome)) {
        (Activity::Planning, ..) => "planning",
        (Activity::Building, ..) => "building",
        (Activity::Idle, Some(_), _) => "waiting_for_a_person",
        (Activity::Idle, None, None) => "no_plan",
        (Activity::Idle, None, Some(None | Some(Outcome::Declined))) => "abandoned",
        (Activity::Idle, None, Some(Some(Outcome::Done))) => "built",
        (Activity::Idle, None, Some(Some(Outcome::Unresolved))) => "built_with_findings",
        (Activity::Idle, None, Some(Some(Outcome::Stopped))) => "stopped",
    }
}

pub(super) fn numbers(query: &Query, Table { rows, groups, partial, .. }: &Table, most_rows: u32) -> Json {
    let keys = query.dimensions.iter().map(Dimension::describe);
    let columns: Vec<String> = keys.chain(query.measures.iter().map(|measure| measure.name.clone())).collect();
    let row = |row: &Vec<_>| row.iter().enumerate().map(|(place, value)| cell(query, place, value)).collect();
    let rows: Vec<Json> = rows.iter().take(most_rows as usize).map(row).collect();
    let left_out = (*groups).min(query.limit.map_or(u64::MAX, u64::from)).saturating_sub(rows.len() as u64);
    let partial: Vec<Json> = partial.iter().map(|period| cell(query, 0, period)).collect();
    let method = [query.explain_figures(None), query.explain_groups()].concat();
    let mut told = json!({"shows": query.describe(), "method": method, "columns": columns, "rows": rows, "groups": groups, "partial_periods": partial});
    if left_out > 0 {
        told["rows_not_shown"] = left_out.into();
    }
    told
}
