//! Finds the tests in an outside agent's query that no row passes.

use chalkline_spec::{Clause, DatasetId, Dimension, Measure, Query, Sort};

use super::DraftBuilder;
use crate::PortError;
use crate::drafts::gate::{self, Invented};
use crate::queries::contents::Contents;

impl DraftBuilder<'_> {
    pub(super) async fn has_rows(&self, dataset: &DatasetId, clause: Clause) -> Result<bool, String> {
        let count = Query {
            filters: vec![clause.into()],
            ..Query::new(dataset.clone(), Vec::new(), vec![Measure::row_count()])
        };
        Ok(self.inspector.query(&count).await.map_err(|error| self.told(&error.0))?.figure() != Some(0.0))
    }

    /// A search that finds nothing is refused too, and so is a number that no row has. A model that sees no values is
    /// told of neither here, or it could spell them out.
    pub(super) async fn check_searches(&self, query: &Query) -> Result<(), String> {
        if !self.veil.is_lifted() {
            return Ok(());
        }
        let names_a_number =
            Contents::of(query).clauses().flat_map(|(_, it)| it.test.keys()).any(|key| key.as_f64().is_some());
        // Any other fault is the gate's to find and report.
        if names_a_number
            && let Ok(Some(invented)) = gate::invented(query, &self.inspector).await
            && invented.key.as_f64().is_some()
            && let Ok(nearest) = self.neighbours(&invented).await
        {
            let Invented { column, key, .. } = invented;
            return Err(format!("No row has “{key}” in {column}. The nearest are [{}].", nearest.join(", ")));
        }
        self.vain_search(query).await?.map_or(Ok(()), Err)
    }

    /// The values next below and next above a number.
    async fn neighbours(&self, Invented { dataset, column, key }: &Invented) -> Result<Vec<String>, PortError> {
        let (field, key) = (Dimension::of(column), Some(key.clone()));
        let mut nearest = Vec::new();
        for (from, to, sort) in [(None, key.clone(), Sort::KeysDescending), (key, None, Sort::KeysAscending)] {
            let side = Query {
                filters: vec![Clause::between(field.clone(), from, to).into()],
                sort,
                limit: Some(1),
                ..Query::new(dataset.clone(), vec![field.clone()], vec![Measure::row_count()])
            };
            nearest.extend(self.inspector.query(&side).await?.rows.iter().map(|row| row[0].to_string()));
        }
        Ok(nearest)
    }

    pub(super) async fn vain_search(&self, query: &Query) -> Result<Option<String>, String> {
        let contents = Contents::of(query);
        for (at, clause) in contents.clauses().filter(|(_, it)| it.test.text().is_some()).collect::<Vec<_>>() {
            let dataset =
                at.and_then(|name| self.inspector.catalog().dataset_named(name)).map_or(&query.dataset, |it| &it.id);
            if !query.works_out(clause.field.column()) && !self.has_rows(dataset, clause.clone()).await? {
                return Ok(Some(format!(
                    "There is no row where {}. Check the spelling against the data.",
                    clause.describe()
                )));
            }
        }
        Ok(None)
    }
}
