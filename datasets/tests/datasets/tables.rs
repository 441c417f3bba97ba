//! Several files in one catalog, for the tests of relationships.

use std::sync::Arc;

use chalkline_spec::{Catalog, Dataset, Dimension, KeyPair, Measure, Model, Query, Relationship, Table, Value};

use crate::folder::Folder;

pub struct Tables {
    pub folder: Folder,
    pub sources: Vec<Dataset>,
    pub catalog: Arc<Catalog>,
}

/// From "orders.customer" to "customers.id", or from "sales.month + shop" to "plans.month + shop".
pub fn relationship(from: &str, to: &str) -> Relationship {
    let [(from, own), (to, other)] = [from, to].map(|end| end.split_once('.').unwrap());
    let pair = |(own, other): (&str, &str)| KeyPair { from_column: own.into(), to_column: other.into() };
    let mut also: Vec<KeyPair> = own.split(" + ").zip(other.split(" + ")).map(pair).collect();
    let KeyPair { from_column, to_column } = also.remove(0);
    Relationship { from: from.into(), from_column, to: to.into(), to_column, also }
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
        proposed
            .iter()
            .map(|it| format!("{}.{} → {}.{}", it.from, it.key_names()[0], it.to, it.key_names()[1]))
            .collect()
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
