//! A real engine on a temporary folder, and short ways to write and read values.

use std::path::PathBuf;
use std::sync::Arc;

use chalkline_datasets::{Engine, ReadError, Shortcuts};
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Column, Dataset, Dimension, Grain, Measure, NumberFormat, Query, Table, Value,
};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

pub struct Folder {
    root: TempDir,
    pub engine: Engine,
    pub runtime: Runtime,
}

impl Folder {
    pub fn new() -> Self {
        let root = TempDir::new().unwrap();
        std::fs::create_dir(root.path().join("stored")).unwrap();
        let engine = Engine::new(root.path().join("stored"));
        Self { root, engine, runtime: Builder::new_current_thread().enable_all().build().unwrap() }
    }

    pub fn stored(&self) -> PathBuf {
        self.root.path().join("stored")
    }

    /// Without the checksums.
    pub fn stored_names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.stored()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !name.ends_with(".blake3"));
        names.sort();
        names
    }

    /// The engine's answer, once plain polars and the evaluator have given the same.
    #[track_caller]
    pub fn agreed_answer(&self, catalog: &Arc<Catalog>, query: &Query) -> Table {
        let Folder { engine, runtime, .. } = self;
        let fast = runtime.block_on(engine.query(catalog, query)).unwrap();
        let plain = runtime.block_on(engine.clone().with_shortcuts(Shortcuts::None).query(catalog, query)).unwrap();
        assert_same(query, &fast, &plain);
        assert_same(query, &fast, &runtime.block_on(engine.recompute(catalog, query)).unwrap());
        fast
    }

    /// Like an upload, the file on disk has no extension.
    pub fn import(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Dataset>, ReadError> {
        let path = self.root.path().join("upload");
        std::fs::write(&path, bytes).unwrap();
        self.runtime.block_on(self.engine.import(&path, name, "key"))
    }
}

#[track_caller]
pub fn assert_same(query: &Query, one: &Table, other: &Table) {
    let is_close = |(a, b): (&Value, &Value)| match (a, b) {
        // A correlation of zero comes out as mere rounding error.
        (Value::Float(_), _) | (_, Value::Float(_)) if let Some((a, b)) = a.as_f64().zip(b.as_f64()) => {
            (a - b).abs() <= 1e-10 * a.abs().max(b.abs()) || a.abs().max(b.abs()) < 1e-13
        }
        _ => a == b,
    };
    let outline =
        |table: &Table| (table.rows.iter().map(Vec::len).collect::<Vec<_>>(), table.groups, table.partial.clone());
    let agree =
        outline(one) == outline(other) && one.rows.iter().flatten().zip(other.rows.iter().flatten()).all(is_close);
    assert!(agree, "{}\none:   {one:?}\nother: {other:?}", serde_json::to_string(query).unwrap());
}

/// The first dataset of a file.
pub struct Data {
    pub folder: Folder,
    pub dataset: Dataset,
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> Data {
    let folder = Folder::new();
    let dataset = folder.import(name, bytes).unwrap().remove(0);
    Data { folder, dataset }
}

pub fn csv(text: impl AsRef<[u8]>) -> Data {
    file("table.csv", text)
}

/// A table with `cells` in a column called `name`, beside a column of labels.
pub fn column_of(name: &str, cells: &[impl AsRef<str>]) -> Data {
    csv(cells.iter().fold(format!("label,{name}\n"), |text, cell| text + &format!("x,\"{}\"\n", cell.as_ref())))
}

impl Data {
    pub fn catalog(&self) -> Arc<Catalog> {
        Arc::new(Catalog { datasets: vec![self.dataset.clone()], ..Catalog::default() })
    }

    pub fn column(&self, name: &str) -> &Column {
        self.dataset.column(name).unwrap_or_else(|| panic!("no {name} among {:?}", self.names()))
    }

    pub fn names(&self) -> Vec<&str> {
        self.dataset.columns.iter().map(|column| column.name.as_str()).collect()
    }

    pub fn sum(&self, name: &str) -> f64 {
        self.column(name).profile.sum.unwrap_or_else(|| panic!("{name} has no sum: {:?}", self.dataset.notes))
    }

    /// Its different values in order, with a blank last.
    pub fn values(&self, name: &str) -> Vec<String> {
        self.lines(&self.query([Dimension::of(name)], []))
    }

    #[track_caller]
    pub fn assert_note(&self, part: &str) {
        assert!(self.dataset.notes.iter().any(|note| note.contains(part)), "no “{part}” in {:?}", self.dataset.notes);
    }

    pub fn query(&self, by: impl Into<Vec<Dimension>>, measures: impl Into<Vec<Measure>>) -> Query {
        Query::new(self.dataset.id.clone(), by.into(), measures.into())
    }

    #[track_caller]
    pub fn answer(&self, query: &Query) -> Table {
        self.folder.agreed_answer(&self.catalog(), query)
    }

    /// Each row as "West | 12".
    #[track_caller]
    pub fn lines(&self, query: &Query) -> Vec<String> {
        let line = |row: &Vec<Value>| row.iter().map(Value::to_string).collect::<Vec<_>>().join(" | ");
        self.answer(query).rows.iter().map(line).collect()
    }
}

pub fn measure(calculation: Calculation) -> Measure {
    Measure::new("measure", calculation, NumberFormat::Plain)
}

pub fn of(function: Aggregate, column: &str) -> Measure {
    measure(Calculation::of(function, column))
}

pub fn period(column: &str, grain: Grain) -> Dimension {
    Dimension::period(column, grain)
}

pub fn bins(column: &str, width: f64) -> Dimension {
    Dimension::Bins { column: column.to_owned(), width }
}

pub fn day(text: &str) -> Value {
    Value::Date(text.parse().unwrap())
}
