//! A table in memory behind the data port. It can only count rows, which is all that drafting asks of it.

use std::sync::Arc;

use async_trait::async_trait;
use chalkline_agents::{
    Brief, BuiltInPlanner, Conversation, Data, Draft, Explanation, Ids, Inspector, Planner, PortError, explain,
};
use chalkline_spec::meaning::{Evidence, decide};
use chalkline_spec::{CalculatedColumn, Catalog, Dashboard, Dataset, Dimension, Entry, Model, Query, Table, Value};
use chrono::{Days, NaiveDate};
use futures::FutureExt;
use serde_json::json;

const ROWS: u64 = 120;
const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2025, 6, 1).unwrap();

pub struct Port {
    datasets: Vec<Dataset>,
    cells: Vec<Vec<Value>>,
}

fn tally<'a>(cells: impl Iterator<Item = &'a Value>) -> Vec<(Value, u64)> {
    let mut counts: Vec<(Value, u64)> = Vec::new();
    for cell in cells.filter(|cell| !cell.is_null()) {
        match counts.iter_mut().find(|(value, _)| value == cell) {
            Some((_, count)) => *count += 1,
            None => counts.push((cell.clone(), 1)),
        }
    }
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

/// Jobs of a repair shop, from 2023 to 2024. The east repairs only kettles.
pub fn repairs() -> Inspector {
    let each = |cell: &dyn Fn(u64) -> Value| (0..ROWS).map(cell).collect::<Vec<_>>();
    let among = |values: &[&str]| each(&|row| values[row as usize % values.len()].into());
    let day = |after| Value::Date(NaiveDate::from_ymd_opt(2023, 1, 2).unwrap() + Days::new(after));
    let columns = [
        ("Job ID", "text", "identifier", each(&|row| format!("J{row:03}").as_str().into())),
        ("Booked Date", "date", "time", each(&|row| day(row * 6))),
        ("Finished Date", "date", "time", each(&|row| day(row * 6 + row % 5))),
        ("Customer", "text", "dimension", each(&|row| format!("Firm {}", row % 59).as_str().into())),
        ("Technician", "text", "dimension", among(&["Okafor", "Lindqvist", "Marchetti", "Tanaka", "Dubois"])),
        ("Region", "text", "dimension", among(&["North", "South", "East"])),
        ("Appliance", "text", "dimension", among(&["Oven", "Fridge", "Kettle", "Fridge", "Oven", "Kettle"])),
        ("Status", "text", "dimension", among(&["Done", "Done", "Cancelled", "Waiting"])),
        ("Revenue", "float", "measure", each(&|row| Value::Float(40.5 + row as f64 * 7.25))),
        ("Parts Cost", "float", "measure", each(&|row| Value::Float(3.5 + (row * 37 % 101) as f64))),
        ("Rating", "float", "measure", each(&|row| Value::Float(1.0 + (row % 40) as f64 / 10.0))),
    ];
    let described = columns.iter().map(|(name, data_type, role, cells)| {
        let counts = tally(cells.iter());
        let order = |a: &&Value, b: &&Value| a.partial_cmp(b).unwrap();
        let common: Vec<_> =
            counts.iter().take(50).map(|(value, count)| json!({"value": value, "count": count})).collect();
        let profile = json!({
            "nulls": 0,
            "distinct": counts.len(),
            "min": cells.iter().min_by(order),
            "max": cells.iter().max_by(order),
            "sum": cells.iter().map(Value::as_f64).sum::<Option<f64>>(),
            "common": common,
        });
        json!({"name": name, "type": data_type, "role": role, "format": "plain", "profile": profile})
    });
    let dataset = json!({
        "id": "d1", "name": "jobs", "file": "jobs.csv", "version": "1", "rows": ROWS, "notes": [],
        "columns": described.collect::<Vec<_>>(),
    });
    let mut dataset: Dataset = serde_json::from_value(dataset).unwrap();
    decide(&mut dataset, &Evidence::default(), &[], None);
    let port = Arc::new(Port { datasets: vec![dataset], cells: columns.into_iter().map(|column| column.3).collect() });
    at_once(Inspector::open(&Model::default(), port.clone(), port))
}

fn at_once<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().expect("the fake port never waits")
}

/// The draft for the last message, where each follows on from the one before.
pub fn draft(messages: &[&str]) -> Draft {
    let (inspector, mut draft) = (repairs(), Draft::default());
    for text in messages {
        assert_eq!(draft.unmet, [""; 0], "before “{text}”");
        let dashboard = &draft.dashboard;
        let brief = Brief {
            text,
            dashboard,
            revising: None,
            focus: dashboard.widgets.last().map(|widget| widget.id.clone()),
            today: TODAY,
            ids: Ids::after(&[dashboard]),
            answers: &Default::default(),
            scope: &[],
        };
        draft = at_once(BuiltInPlanner.draft(brief, &inspector)).unwrap();
    }
    draft
}

/// The one widget that the messages end with.
pub fn built(messages: &[&str]) -> String {
    let draft = draft(messages);
    assert_eq!(draft.unmet, [""; 0], "{messages:?}");
    let [widget] = &draft.dashboard.widgets[..] else { panic!("{messages:?} made {:?}", draft.dashboard.widgets) };
    widget.describe()
}

pub fn explained(text: &str, inspector: &Inspector) -> Vec<Explanation> {
    at_once(explain(text, &Dashboard::default(), inspector, TODAY)).unwrap()
}

impl Port {
    fn column(&self, by: &Dimension) -> Option<&[Value]> {
        let Dimension::Column { column } = by else { return None };
        Some(&self.cells[self.datasets[0].columns.iter().position(|own| own.name == *column)?])
    }
}

#[async_trait]
impl Data for Port {
    fn today(&self) -> chrono::NaiveDate {
        chrono::NaiveDate::MAX
    }

    fn sources(&self) -> &[Dataset] {
        &self.datasets
    }

    async fn catalog(&self, _: &Model) -> Arc<Catalog> {
        Arc::new(Catalog { datasets: self.datasets.clone(), ..Catalog::default() })
    }

    /// Only lists of a column's values narrow the count.
    async fn query(&self, _: &Arc<Catalog>, query: &Query) -> Result<Table, PortError> {
        let passes = |row: &usize| {
            let mut lists = query.clauses().filter_map(|clause| self.column(&clause.field).zip(clause.test.listed()));
            lists.all(|(cells, keys)| keys.contains(&cells[*row]))
        };
        let kept = (0..ROWS as usize).filter(passes);
        let rows: Vec<Vec<Value>> = match query.dimensions.first().and_then(|by| self.column(by)) {
            Some(cells) => {
                let counts = tally(kept.map(|row| &cells[row]));
                counts.into_iter().map(|(key, count)| vec![key, Value::Int(count as i64)]).collect()
            }
            None => vec![vec![Value::Int(kept.count() as i64)]],
        };
        Ok(Table { groups: rows.len() as u64, rows, ..Table::default() })
    }

    async fn recompute(&self, _: &Arc<Catalog>, _: &Query) -> Result<Table, PortError> {
        Err(PortError("Only reviewers recompute.".to_owned()))
    }

    async fn recalculate(&self, _: &Arc<Catalog>, _: &CalculatedColumn, _: f64) -> Result<Option<String>, PortError> {
        Err(PortError("Only reviewers recalculate.".to_owned()))
    }
}

#[async_trait]
impl Conversation for Port {
    async fn say(&self, _: Entry) -> Result<(), PortError> {
        Ok(())
    }
}
