//! Makes a glossary for each table, and looks up the values that its profile leaves out.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use chalkline_spec::{Column, DataType, Dimension, LookUp, Measure, Query, Sort, wording};

use crate::builtin::english::vocabulary::Class;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::link::{Lattice, Sense};
use crate::builtin::schema::columns;
use crate::builtin::schema::tables::{Tables, VALUE};
use crate::{Brief, PortError};

/// The most values of one column that a request is compared with.
const MOST_VALUES: u32 = 20_000;

/// Whether some word is no part of the language, and no name that is known already.
fn may_name_a_value(lattice: &Lattice) -> bool {
    let is_named = |index: usize| {
        lattice.links.iter().any(|link| {
            link.span.contains(&index)
                && link.evidence.score > -0.45
                && !matches!(link.sense, Sense::Number(_) | Sense::Text(..))
        })
    };
    let is_open = |index: usize| {
        lattice.tokens[index].word.contains(char::is_alphabetic)
            && lattice.class(index) != Some(Class::Glue)
            && !lattice.is_structural(index)
            && !is_named(index)
    };
    !lattice.quotes.is_empty()
        || (0..lattice.tokens.len()).any(|index| is_open(index) || lattice.is_capitalised(index) && !is_named(index))
}

/// Rare values are fetched only if the text may name one.
pub async fn glossaries<'a>(brief: &Brief<'_>, tables: &'a Tables) -> Result<Vec<Glossary<'a>>, PortError> {
    let (mut glossaries, mut read, mut fetched) = (Vec::new(), Vec::new(), HashMap::new());
    let is_open =
        |id| tables.is_within(id, brief.scope) && !crate::drafts::adapting::is_split(id, &brief.dashboard.model);
    for dataset in tables.datasets().iter().filter(|dataset| is_open(&dataset.id)) {
        let mut glossary = Glossary::new(dataset, tables.datasets());
        glossary.holders = brief
            .answers
            .iter()
            .filter_map(|(subject, column)| Some((subject.strip_prefix(VALUE)?.to_owned(), column.clone())))
            .collect();
        let is_cut_short = |column: &&Column| {
            column.data_type == DataType::Text
                && column.profile.distinct > column.profile.common.len() as u64
                && column.meaning.list().is_none()
        };
        let is_wanted = dataset.columns.iter().any(|column| is_cut_short(&column))
            && may_name_a_value(&Lattice::new(brief.text, &glossary));
        for column in dataset.columns.iter().filter(is_cut_short).filter(|_| is_wanted) {
            let (holder, name) = columns::origin(dataset, column);
            if let Entry::Vacant(place) = fetched.entry((holder, name)) {
                let all = Query::new(holder.clone(), vec![Dimension::of(name)], vec![Measure::row_count()]);
                let table =
                    tables.inspector.query(&Query { sort: Sort::Largest, limit: Some(MOST_VALUES), ..all }).await?;
                let of_all =
                    if table.is_cut_short() { format!(" of {}", wording::number(table.groups)) } else { String::new() };
                read.push(format!("{name}: {}{of_all}", wording::counted(table.rows.len(), "value")));
                place.insert(table);
            }
            glossary
                .learn(column, fetched[&(holder, name)].rows.iter().filter_map(|row| row.first().cloned()).collect());
        }
        glossaries.push(glossary);
    }
    if !read.is_empty() {
        let title = format!("Looked for your words among the values of {}", wording::counted(read.len(), "column"));
        let reasoning = "A profile holds only the most common values, and a request may name any.".to_owned();
        tables.inspector.report(LookUp { title, reasoning, result: read }).await?;
    }
    Ok(glossaries)
}
