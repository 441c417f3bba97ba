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
    /// A text that stands for several values, where there is room for one.
    pub crowded: RefCell<Option<String>>,
}

impl Context<'_> {
    /// The values of a column that a text stands for, as the data spells them, if that is known yet.
    pub fn values(&self, dataset: &Dataset, column: &str, text: &str) -> Vec<String> {
        let is_stored_text =
            dataset.worked(column).is_none() && dataset.column(column).is_some_and(|it| it.data_type == DataType::Text);
        let spelt = dataset.origin(column).filter(|_| is_stored_text).map(|(holder, column)| {
            let named = Named { dataset: holder.clone(), column: column.to_owned(), text: text.to_owned() };
            let spelt = self.matches.values_of(&named).to_vec();
            self.named.borrow_mut().push(named);
            spelt
        });
        spelt.filter(|values| !values.is_empty()).unwrap_or_else(|| vec![text.to_owned()])
    }

    pub fn value(&self, dataset: &Dataset, column: &str, text: &str) -> String {
        let [only] = self.values(dataset, column, text).try_into().unwrap_or_else(|_| {
            self.crowded.replace(Some(text.to_owned()));
            [text.to_owned()]
        });
        only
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
