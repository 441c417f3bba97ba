use chalkline_datasets::Engine;
use chalkline_spec::Aggregate::Sum;

use crate::folder::{Folder, csv, of};
use crate::workbooks;

#[test]
fn rows_outlive_the_engine() {
    let mut data = csv("units\n2\n3\n");
    assert_eq!(data.folder.stored_names(), ["key-1.parquet"]);
    data.folder.engine = Engine::new(data.folder.stored());
    assert_eq!(data.lines(&data.query([], [of(Sum, "units")])), ["5"]);
}

#[test]
fn the_evaluator_reads_the_disk_where_the_engine_uses_its_cache() {
    let data = csv("units\n2\n3\n");
    let query = data.query([], [of(Sum, "units")]);
    let before = data.answer(&query);
    std::fs::remove_file(data.folder.stored().join("key-1.parquet")).unwrap();
    let Folder { engine, runtime, .. } = &data.folder;
    assert_eq!(runtime.block_on(engine.query(&data.catalog(), &query)).unwrap(), before);
    let message = runtime.block_on(engine.recompute(&data.catalog(), &query)).unwrap_err().to_string();
    assert!(message.contains("Read its file again"), "{message}");
}

#[test]
fn a_failed_import_replaces_nothing_and_leaves_nothing() {
    let folder = Folder::new();
    let existing = folder.stored().join("key-2.parquet");
    std::fs::write(&existing, "earlier").unwrap();
    let message = folder.import("book.xlsx", workbooks::several_sheets()).unwrap_err().to_string();
    assert!(message.contains("could not be stored"), "{message}");
    assert_eq!(folder.stored_names(), ["key-2.parquet"]);
    assert_eq!(std::fs::read_to_string(existing).unwrap(), "earlier");
}
