use std::collections::BTreeMap;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::visiting::Visit;
use crate::{
    Clause, Dataset, DatasetId, DefinitionKey, Query, Relationship, Selected, Selection, Value, Widget, Within,
};

/// The files as a model makes them: corrected, calculated, derived and related. Queries run against it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Catalog {
    /// The files' datasets in the order they were loaded, then the derived ones that could be made.
    pub datasets: Vec<Dataset>,
    pub links: Vec<Link>,
    /// The definitions that do not work on the data as it is now. Whatever does not need them still works.
    pub problems: Vec<Problem>,
    /// What `TODAY()` is in its columns, and in queries against it.
    #[serde(skip)]
    pub today: Option<NaiveDate>,
    /// Whether its datasets hold only the rows that one viewer may see.
    #[serde(skip)]
    pub is_limited: bool,
}

/// A relationship, as validated on the current rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub relationship: Relationship,
    /// Rows on the many side whose key is blank or finds no row. They stay, with blank looked-up values.
    pub unmatched_rows: u64,
    /// Up to five of those keys. One of several columns is given as text, with “ + ” between its parts.
    pub unmatched_keys: Vec<Value>,
    /// From each unmatched key that is spelt nearly like just one key on the other side, to that key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub near_keys: BTreeMap<String, String>,
    /// Why it cannot be followed, such as a key that repeats on the one side, and the remedy.
    pub broken: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub definition: DefinitionKey,
    /// The dataset that it makes or belongs to.
    pub dataset: DatasetId,
    /// The column or measure that is missing because of it, unless the whole dataset is.
    pub name: Option<String>,
    pub message: String,
}

/// How a clause picked in one dataset narrows another.
enum Reach {
    Directly(Clause),
    Within(Within),
}

impl Catalog {
    pub fn dataset(&self, id: &DatasetId) -> Option<&Dataset> {
        self.datasets.iter().find(|dataset| dataset.id == *id)
    }

    /// By its name, in any case.
    pub fn dataset_named(&self, name: &str) -> Option<&Dataset> {
        self.datasets.iter().find(|dataset| dataset.name.to_lowercase() == name.to_lowercase())
    }

    /// What `to` calls a column of `from`, if both hold or look up the very same column.
    /// Where `to` looks it up in several ways, as a flight does its two airports, only the same name will do.
    pub fn shared_column(&self, from: &DatasetId, column: &str, to: &DatasetId) -> Option<&str> {
        let origin = self.dataset(from)?.origin(column)?;
        let to = self.dataset(to)?;
        let names = to.all_columns().map(|column| column.name.as_str());
        let mut names = names.filter(|name| to.origin(name) == Some(origin));
        match (names.next(), names.next()) {
            (only, None) => only,
            (first, second) => first.into_iter().chain(second).chain(names).find(|name| *name == column),
        }
    }

    /// The query's dataset, then each other one that it reads through look-ups, works out apart or looks for matches in.
    pub fn datasets_read(&self, query: &Query) -> Vec<DatasetId> {
        let mut read = vec![query.dataset.clone()];
        let look_ups = query.columns_read().into_iter().filter_map(|name| self.dataset(&query.dataset)?.look_up(name));
        let looked_up = look_ups.flat_map(|related| &related.path).map(|hop| &hop.to);
        let named = query.other_datasets();
        for id in looked_up.chain(named.iter().filter_map(|name| Some(&self.dataset_named(name)?.id))) {
            if !read.contains(id) {
                read.push(id.clone());
            }
        }
        read
    }

    /// Whether a selection on a column of `from` narrows the widgets of `to`.
    pub fn reaches(&self, from: &DatasetId, column: &str, to: &DatasetId) -> bool {
        let clause = Clause::one_of(crate::Dimension::of(column), Vec::new());
        self.reach(from, &clause, to).is_some()
    }

    /// The query of [`Widget::drawn_query`], with the selection followed along relationships.
    pub fn drawn_query(&self, widget: &Widget, selection: &Selection) -> Query {
        let (direct, within) = self.carry(&selection.made_elsewhere(widget), &widget.query.dataset);
        let mut query = self.current_widget(widget).drawn_query(&direct);
        self.narrow_by_related(&mut query, within);
        query
    }

    /// The widget's whole query, with nothing folded or capped, under what others have picked.
    pub fn narrowed_query(&self, widget: &Widget, selection: &Selection) -> Query {
        self.narrowed(self.current_query(&widget.query), &selection.made_elsewhere(widget))
    }

    /// The query narrowed by all of a selection that reaches its dataset.
    pub fn narrowed(&self, mut query: Query, selection: &Selection) -> Query {
        let (direct, within) = self.carry(selection, &query.dataset);
        query.filters.extend(direct.0.into_iter().map(|selected| selected.clause.into()));
        self.narrow_by_related(&mut query, within);
        query
    }

    /// Where a query looks for matches in the very dataset that is picked in, the pick says which rows count as one.
    /// Under a pick of one region, products never ordered are those never ordered there.
    fn narrow_by_related(&self, query: &mut Query, picks: Vec<Within>) {
        for pick in picks {
            let mut is_taken = false;
            query.visit(&mut |visit| {
                if let Visit::Match(name, filters) = visit
                    && self.dataset_named(name).is_some_and(|dataset| dataset.id == pick.dataset)
                {
                    filters.extend(pick.filters.iter().cloned());
                    is_taken = true;
                }
            });
            query.within.extend((!is_taken).then_some(pick));
        }
    }

    fn carry(&self, selection: &Selection, to: &DatasetId) -> (Selection, Vec<Within>) {
        let (mut direct, mut within) = (Selection::default(), Vec::<Within>::new());
        for Selected { source, dataset, clause } in selection.picks() {
            match self.reach(dataset, clause, to) {
                Some(Reach::Directly(clause)) => {
                    direct.0.push(Selected { source: source.clone(), dataset: to.clone(), clause });
                }
                // Clauses on the same table must hold in the same row of it.
                Some(Reach::Within(new)) => match within.iter_mut().find(|old| old.dataset == new.dataset) {
                    Some(old) => old.filters.extend(new.filters),
                    None => within.push(new),
                },
                None => {}
            }
        }
        (direct, within)
    }

    fn reach(&self, from: &DatasetId, clause: &Clause, to: &DatasetId) -> Option<Reach> {
        let on = |dataset: &DatasetId| {
            let column = self.shared_column(from, clause.field.column(), dataset)?;
            Some(Clause { field: clause.field.clone().on(column), test: clause.test.clone() })
        };
        // Within its own dataset a clause always applies, so a column that has gone fails loudly.
        if from == to {
            let current = self.dataset(to).and_then(|dataset| dataset.column(clause.field.column()));
            let field = current.map_or_else(|| clause.field.clone(), |column| clause.field.clone().on(&column.name));
            return Some(Reach::Directly(Clause { field, test: clause.test.clone() }));
        }
        on(to).map(Reach::Directly).or_else(|| {
            let mut bridges: Vec<&Dataset> =
                self.datasets.iter().filter(|bridge| bridge.path_to(to).is_some()).collect();
            bridges.sort_by_key(|bridge| (bridge.id != *from, bridge.path_to(to).map(<[_]>::len)));
            let within =
                |bridge: &Dataset| Some(Within { dataset: bridge.id.clone(), filters: vec![on(&bridge.id)?.into()] });
            bridges.into_iter().find_map(within).map(Reach::Within)
        })
    }
}
