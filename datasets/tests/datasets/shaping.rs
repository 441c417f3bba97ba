//! Small files, a model on top of them, and short ways to read the catalog that results.

use chalkline_spec::api::Page;
use chalkline_spec::{
    CalculatedColumn, Catalog, Correction, Dataset, Definition, Derived, Model, NamedMeasure, NumberFormat, Reshape,
    Value,
};

use crate::folder::Folder;

pub struct Desk {
    pub folder: Folder,
    pub sources: Vec<Dataset>,
}

/// Each file's name is also its dataset's id.
pub fn desk(files: &[(&str, &str)]) -> Desk {
    let mut desk = Desk { folder: Folder::new(), sources: Vec::new() };
    files.iter().for_each(|(name, text)| desk.load(name, text));
    desk
}

impl Desk {
    /// Replaces any file of that name.
    pub fn load(&mut self, name: &str, text: &str) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let (key, file_name) = (format!("file{}", self.folder.stored_names().len()), format!("{name}.csv"));
        let read = self.folder.runtime.block_on(self.folder.engine.import(file.path(), &file_name, &key));
        self.sources.retain(|source| source.name != name);
        self.sources.push(Dataset { id: name.into(), ..read.unwrap().remove(0) });
    }

    pub fn catalog(&self, definitions: &[Definition]) -> Catalog {
        self.folder.runtime.block_on(self.folder.engine.catalog(&self.sources, &[], &Model(definitions.to_vec())))
    }

    /// One dataset of a catalog that has no problem.
    #[track_caller]
    pub fn dataset(&self, id: &str, definitions: &[Definition]) -> Dataset {
        let catalog = self.catalog(definitions);
        assert_eq!(catalog.problems, []);
        catalog.dataset(&id.into()).unwrap().clone()
    }

    /// What these steps make of the first file.
    #[track_caller]
    pub fn made(&self, steps: impl Into<Vec<Reshape>>) -> Dataset {
        self.dataset("made", &[derived("made", &self.sources[0].name, steps)])
    }

    /// Why these steps make nothing of the first file.
    #[track_caller]
    pub fn refusal(&self, steps: impl Into<Vec<Reshape>>) -> String {
        let mut catalog = self.catalog(&[derived("made", &self.sources[0].name, steps)]);
        assert_eq!((catalog.datasets.len(), catalog.problems.len()), (self.sources.len(), 1));
        catalog.problems.remove(0).message
    }

    pub fn page(&self, dataset: &Dataset, page: &Page) -> Vec<Vec<Value>> {
        self.folder.runtime.block_on(self.folder.engine.page(dataset, page)).unwrap()
    }

    /// The names, then each row, as "West | 12".
    pub fn lines(&self, dataset: &Dataset) -> Vec<String> {
        let names = dataset.columns.iter().map(|column| column.name.as_str().into()).collect();
        [names].iter().chain(&self.page(dataset, &Page::default())).map(|row| line(row)).collect()
    }

    pub fn parquet_files(&self) -> usize {
        self.folder.stored_names().iter().filter(|name| name.ends_with(".parquet")).count()
    }
}

pub fn line(row: &[Value]) -> String {
    row.iter().map(Value::to_string).collect::<Vec<_>>().join(" | ")
}

pub fn derived(id: &str, input: &str, steps: impl Into<Vec<Reshape>>) -> Definition {
    Definition::Derived(Derived { id: id.into(), name: id.into(), input: input.into(), steps: steps.into() })
}

pub fn calculated(dataset: &str, name: &str, formula: &str) -> Definition {
    Definition::Column(CalculatedColumn {
        dataset: dataset.into(),
        name: name.into(),
        formula: formula.into(),
        whole_days: false,
    })
}

pub fn named_measure(dataset: &str, name: &str, formula: &str) -> Definition {
    let (dataset, name, formula) = (dataset.into(), name.into(), formula.into());
    Definition::Measure(NamedMeasure { dataset, name, formula, format: NumberFormat::Plain })
}

pub fn corrected(dataset: &str, column: &str, change: impl FnOnce(&mut Correction)) -> Definition {
    let mut correction = Correction::of(dataset.into(), column);
    change(&mut correction);
    Definition::Correction(correction)
}

pub fn filter(formula: &str) -> Reshape {
    Reshape::Filter { formula: formula.into(), whole_days: false }
}

pub fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "no “{part}” in: {text}");
}

#[track_caller]
pub fn assert_note(dataset: &Dataset, part: &str) {
    assert_says(&dataset.notes.join("\n"), part);
}
