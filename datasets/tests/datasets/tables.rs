//! Several files in one catalog, for the tests of relationships.

use std::sync::Arc;

use chalkline_spec::{Catalog, Dataset, Dimension, Measure, Model, Query, Relationship, Table, Value};

use crate::folder::Folder;

pub struct Tables {
    pub folder: Folder,
    pub sources: Vec<Dataset>,
    pub catalog: Arc<Catalog>,
}

/// From "orders.customer" to "customers.id".
pub fn relationship(from: &str, to: &str) -> Relationship {
    let [(from, from_column), (to, to_column)] = [from, to].map(|end| end.split_once('.').unwrap());
    Relationship { from: from.into(), from_column: from_column.into(), to: to.into(), to_column: to_column.into() }
}

pub fn ask(dataset: &str, by: impl Into<Vec<Dimension>>, measures: impl Into<Vec<Measure>>) -> Query {
    Query::new(dataset.into(), by.into(), measures.into())
}

impl Tables {
    /// Each dataset's id is its name.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let folder = Folder::new();
        let import = |(name, text): &(&str, &str)| {
            let path = folder.stored().with_file_name(name);
            std::fs::write(&path, text).unwrap();
            let read = folder.runtime.block_on(folder.engine.import(&path, &format!("{name}.csv"), name));
            Dataset { id: (*name).into(), ..read.unwrap().remove(0) }
        };
        let sources = files.iter().map(import).collect();
        Self { folder, sources, catalog: Arc::default() }.related(&[])
    }

    pub fn related(self, ends: &[(&str, &str)]) -> Self {
        self.modelled(ends, &Model::default())
    }

    pub fn modelled(self, ends: &[(&str, &str)], model: &Model) -> Self {
        let relationships: Vec<_> = ends.iter().map(|(from, to)| relationship(from, to)).collect();
        let catalog = self.folder.runtime.block_on(self.folder.engine.catalog(&self.sources, &relationships, model));
        Self { catalog: Arc::new(catalog), ..self }
    }

    /// Each as "orders.customer → customers.id".
    pub fn proposed(&self) -> Vec<String> {
        let proposed = self.folder.runtime.block_on(self.folder.engine.propose(&self.sources));
        proposed.iter().map(|it| format!("{}.{} → {}.{}", it.from, it.from_column, it.to, it.to_column)).collect()
    }

    #[track_caller]
    pub fn answer(&self, query: &Query) -> Table {
        self.folder.agreed_answer(&self.catalog, query)
    }

    /// Each row as "West | 12".
    #[track_caller]
    pub fn lines(&self, query: &Query) -> Vec<String> {
        let line = |row: &Vec<Value>| row.iter().map(Value::to_string).collect::<Vec<_>>().join(" | ");
        self.answer(query).rows.iter().map(line).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, query: &Query, words: &str) {
        let Folder { engine, runtime, .. } = &self.folder;
        let fast = runtime.block_on(engine.query(&self.catalog, query));
        for outcome in [fast, runtime.block_on(engine.recompute(&self.catalog, query))] {
            let message = outcome.unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
