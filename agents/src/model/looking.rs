//! The tools that only look, as far as the person allows, and the specialists who have no others.

use chalkline_spec::wording::clipped;
use chalkline_spec::{Dataset, Definition, Dimension, Measure, Query, RowValue, Sharing, Sort};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::briefing::{self, DATA_IS_DATA};
use super::dialogue::Dialogue;
use super::tools::{OneColumn, Outcome, arguments, tool};
use super::{Call, Prompt, Tool, Turn};
use crate::PortError;
use crate::proposal::{DraftBuilder, Numbers, Queried, as_asked, column, dataset, describe_column};
use crate::queries::contents::Contents;

const ROWS_SHOWN: usize = 20;
const COLUMNS_SHOWN: usize = 40;
const CELL_LETTERS: usize = 80;
const SPECIALIST_TURNS: usize = 4;

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
struct ColumnSearch {
    dataset: Option<String>,
    /// Keeps the columns whose name holds this.
    containing: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ValueSearch {
    dataset: Option<String>,
    column: String,
    /// Keeps the values that hold this, in any case.
    containing: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Delegation {
    specialist: Specialist,
    question: String,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Specialist {
    Data,
    Charts,
    Layout,
}

pub(super) fn tools(sharing: Sharing) -> Vec<Tool> {
    let all = [
        (Sharing::Names, tool::<Nothing>("list_data", "Lists the datasets and their columns.")),
        (Sharing::Names, tool::<ColumnSearch>("profile_data", "Describes some columns of a dataset.")),
        (
            Sharing::Samples,
            tool::<ValueSearch>("search_values", "Finds how a column's values are spelt, commonest first."),
        ),
        (Sharing::Statistics, tool::<Numbers>("run_query", "Runs a query, and gives its first rows.")),
        (Sharing::Names, tool::<Nothing>("read_dashboard", "Gives the draft's widgets, their places and its filters.")),
        (Sharing::Names, tool::<OneColumn>("check_filter", "Says which widgets a filter on a column would narrow.")),
    ];
    all.into_iter().filter(|(needs, _)| *needs <= sharing).map(|(_, tool)| tool).collect()
}

impl Dialogue<'_> {
    pub(super) async fn look(&self, call: &Call, builder: &mut DraftBuilder<'_>) -> Outcome {
        if call.name == "run_query" && self.sharing >= Sharing::Statistics {
            return self.run_query(&arguments(call)?, builder).await;
        }
        let (inspector, dashboard) = (&builder.inspector, &builder.draft.dashboard);
        let catalog = inspector.catalog();
        let holds = |text: &str, part: &Option<String>| {
            text.to_lowercase().contains(&part.as_deref().unwrap_or_default().to_lowercase())
        };
        match tools(self.sharing).iter().map(|tool| tool.name).find(|name| *name == call.name) {
            Some("list_data") => Ok(briefing::data(builder, self.sharing)),
            Some("profile_data") => {
                let ColumnSearch { dataset: name, containing } = arguments(call)?;
                let found =
                    dataset(catalog, name.as_deref())?.all_columns().filter(|column| holds(&column.name, &containing));
                Ok(first(found.map(|column| describe_column(column, self.sharing)).collect(), COLUMNS_SHOWN))
            }
            Some("search_values") => {
                let ValueSearch { dataset: name, column: searched, containing } = arguments(call)?;
                let data = dataset(catalog, name.as_deref())?;
                let all = Query::new(
                    data.id.clone(),
                    vec![Dimension::of(&column(data, &searched)?.name)],
                    vec![Measure::row_count()],
                );
                let table = inspector.query(&Query { sort: Sort::Largest, ..all }).await.map_err(|error| error.0)?;
                let found = table.rows.iter().map(|row| row[0].to_string()).filter(|value| holds(value, &containing));
                Ok(first(found.map(|value| clipped(&value, CELL_LETTERS).into()).collect(), ROWS_SHOWN))
            }
            Some("read_dashboard") => Ok(json!({"draft": briefing::draft(builder)})),
            Some("check_filter") => {
                let OneColumn { dataset: name, column: filtered } = arguments(call)?;
                let data = dataset(catalog, name.as_deref())?;
                let name = &column(data, &filtered)?.name;
                let reach = dashboard.widgets.iter().map(|widget| json!({"id": widget.id, "narrowed": catalog.reaches(&data.id, name, &widget.query.dataset)}));
                Ok(reach.collect())
            }
            _ => Err(format!("You have no tool {:?}. Only a person can approve a plan or change the mode.", call.name)),
        }
    }

    async fn run_query(&self, numbers: &Numbers, builder: &mut DraftBuilder<'_>) -> Outcome {
        let asked = builder.query(numbers).await?;
        if self.sharing < Sharing::Samples {
            if reads_own_definitions(&asked, builder) {
                return Err("The person does not share the values of cells. Use what you defined only in set_widget."
                    .to_owned());
            }
            withhold_cells(&asked, builder.inspector.dataset(&asked.dataset).map_err(|error| error.0)?)?;
        }
        let shows = builder.veil.over_text(&as_asked(&asked, builder.inspector.catalog()).describe());
        let Queried { table, notes, objections, .. } = builder.run(asked, ROWS_SHOWN as u32).await?;
        let rows =
            table.rows.iter().map(|row| row.iter().map(|cell| clipped(&cell.to_string(), CELL_LETTERS)).collect());
        let mut told = json!({"query": shows, "rows": rows.collect::<Vec<Json>>(), "groups": table.groups});
        if !notes.is_empty() {
            told["notes"] = notes.iter().map(|note| builder.told(note)).collect();
        }
        // The evidence quotes cells.
        match &objections[..] {
            [] => {}
            all if self.sharing == Sharing::Samples => told["misleading"] = all.into(),
            _ => told["misleading"] = "It goes against its column's meaning. Use the aggregate `usual`.".into(),
        }
        Ok(told)
    }

    /// A specialist cannot touch even the draft, and cannot delegate.
    pub(super) async fn delegate(
        &mut self,
        Delegation { specialist, question }: Delegation,
        builder: &mut DraftBuilder<'_>,
    ) -> Result<Json, PortError> {
        let (name, field) = match specialist {
            Specialist::Data => ("data", "what the columns mean, how the tables relate, and what would mislead"),
            Specialist::Charts => ("charts", "which measures, groupings and kinds of chart answer a question fairly"),
            Specialist::Layout => ("layout", "which widgets a reader needs first, and which repeat another"),
        };
        let instructions = format!(
            "You advise a dashboard planner on {field}. Look if you need to, then answer in a few sentences.\n{DATA_IS_DATA}"
        );
        let asked =
            json!({"data": briefing::data(builder, self.sharing), "request": builder.brief.text, "question": question});
        let mut prompt = Prompt {
            instructions,
            turns: vec![Turn::User(asked.to_string())],
            tools: tools(self.sharing),
            schema: None,
        };
        for _ in 0..SPECIALIST_TURNS {
            let reply = self.next(&prompt).await?;
            if reply.calls.is_empty() {
                return Ok(json!({"specialist": name, "advice": reply.text}));
            }
            let mut results = Vec::new();
            for call in &reply.calls {
                let heard = Call { arguments: builder.veil.hear(&call.arguments), ..call.clone() };
                let outcome = self.look(&heard, builder).await.map_err(|error| builder.veil.over_text(&error));
                results.push(self.record(name, call, &reply, outcome).await?);
            }
            prompt.turns.extend([Turn::Model(reply), Turn::Results(results)]);
        }
        Ok(json!({"specialist": name, "advice": "None: it ran out of turns."}))
    }
}

/// Refuses a query that would list a column's values, or let them be spelt out.
fn withhold_cells(query: &Query, dataset: &Dataset) -> Result<(), String> {
    let dataset = dataset.extended(&query.columns);
    let lists_cells = |by: &Dimension| match by {
        Dimension::Column { column } => !dataset.worked(column).is_some_and(|worked| is_labelled(&worked.value)),
        // Narrow bins give each value away, and so do any bins of a multiple of it.
        Dimension::Bins { column, .. } => {
            dataset.worked(column).is_some() || dataset.column(column).is_none_or(|it| Dimension::usual(it) != *by)
        }
        Dimension::Period { .. } | Dimension::Part { .. } => false,
    };
    let remedy = if query.dimensions.iter().any(lists_cells) {
        "Group by a period, or by nothing"
    } else if Contents::of(query).clauses().any(|(_, clause)| clause.test.text().is_some()) {
        "Search within text only in set_widget"
    } else {
        return Ok(());
    };
    Err(format!("The person does not share the values of cells. {remedy}."))
}

/// Whether all that it can come to are the model's own labels.
fn is_labelled(value: &RowValue) -> bool {
    let RowValue::Cases { cases, otherwise } = value else { return value.text().is_some() };
    cases.iter().map(|case| &case.then).chain(otherwise.as_deref()).all(is_labelled)
}

/// A formula of the model's own could turn the letters of a cell into figures.
fn reads_own_definitions(query: &Query, builder: &DraftBuilder) -> bool {
    let read = builder.inspector.catalog().datasets_read(query);
    let new = builder.draft.dashboard.model.0.iter().filter(|it| !builder.brief.dashboard.model.0.contains(it));
    new.filter(|it| matches!(it, Definition::Column(_) | Definition::Derived(_)))
        .filter_map(Definition::dataset)
        .any(|it| read.contains(it))
}

fn first(mut items: Vec<Json>, room: usize) -> Json {
    if let Some(more @ 1..) = items.len().checked_sub(room) {
        items.truncate(room);
        items.push(json!({"trimmed": format!("{more} more are not shown.")}));
    }
    items.into()
}
