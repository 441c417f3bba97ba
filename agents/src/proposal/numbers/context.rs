//! What an outside agent's words are read against. It notes each value that they name, to be held against the data.

use std::borrow::Cow;
use std::cell::RefCell;

use chalkline_spec::{Catalog, DataType, Dataset, Model, formula};
use chrono::NaiveDate;

use crate::proposal::values::{Matches, Named};

pub(in crate::proposal) struct Context<'a> {
    pub catalog: &'a Catalog,
    pub model: &'a Model,
    pub today: NaiveDate,
    pub matches: &'a Matches,
    pub named: RefCell<Vec<Named>>,
}

impl Context<'_> {
    /// A value of a column as the data spells it, if that is known yet.
    pub fn value(&self, dataset: &Dataset, column: &str, text: &str) -> String {
        let is_stored_text =
            dataset.worked(column).is_none() && dataset.column(column).is_some_and(|it| it.data_type == DataType::Text);
        let Some((holder, column)) = dataset.origin(column).filter(|_| is_stored_text) else { return text.to_owned() };
        let named = Named { dataset: holder.clone(), column: column.to_owned(), text: text.to_owned() };
        let spelt = self.matches.value_of(&named).unwrap_or(text).to_owned();
        self.named.borrow_mut().push(named);
        spelt
    }

    /// The same for each value that a formula compares a column with.
    pub fn formula(&self, text: &str, dataset: &Dataset) -> String {
        let others = formula::datasets(text);
        let others = others.iter().filter_map(|name| self.catalog.dataset_named(name));
        formula::with_compared_texts(text, &mut |column, value| {
            let mut holders = [dataset].into_iter().chain(others.clone()).filter(|it| it.column(column).is_some());
            match (holders.next(), holders.next()) {
                (Some(only), None) => self.value(only, column, value),
                _ => value.to_owned(),
            }
        })
    }

    /// The catalog, in which a dataset has the columns that its query works out.
    pub fn catalog_with(&self, dataset: &Dataset) -> Cow<'_, Catalog> {
        let mut catalog = Cow::Borrowed(self.catalog);
        if let Some(at) = catalog.datasets.iter().position(|it| it.id == dataset.id && !dataset.worked.is_empty()) {
            catalog.to_mut().datasets[at] = dataset.clone();
        }
        catalog
    }
}
