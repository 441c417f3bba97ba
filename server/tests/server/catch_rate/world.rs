//! Generated tables, and the real engine over them with room for one fault.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use chalkline_agents::{Conversation, Data, PortError, WriteError, Writer, dry_run};
use chalkline_datasets::Engine;
use chalkline_spec::{
    CalculatedColumn, Catalog, Dashboard, Dataset, Entry, Model, Operation, Query, Relationship, Review, Table,
};
use chrono::{Datelike, Days, NaiveDate};

use crate::command::Scratch;

/// The names of a table's columns, and the seed of its rows.
pub struct Theme {
    pub seed: u64,
    pub key: &'static str,
    pub group: &'static str,
    pub place: &'static str,
    pub amount: &'static str,
    pub cost: &'static str,
    pub level: &'static str,
    pub balance: &'static str,
}

#[rustfmt::skip]
pub const THEMES: [Theme; 3] = [
    Theme { seed: 1, key: "Order ID", group: "Region", place: "City", amount: "Sales", cost: "Cost", level: "Rating", balance: "Stock" },
    Theme { seed: 2, key: "trip_id", group: "channel", place: "depot", amount: "fare", cost: "tax", level: "temperature", balance: "headcount" },
    Theme { seed: 3, key: "InvoiceNo", group: "Segment", place: "Branch", amount: "Revenue", cost: "Spend", level: "InterestRate", balance: "Balance" },
];

pub const GROUPS: [&str; 4] = ["Alder", "Birch", "Cedar", "Damson"];

/// Cells, with the header first.
pub type Rows = Vec<Vec<String>>;

impl Theme {
    /// Ninety dealings over two years.
    pub fn dealings(&self) -> Rows {
        let mut state = self.seed;
        let mut below = |limit: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % limit
        };
        let header = [self.key, "Date", self.group, self.place, self.amount, self.cost, self.level];
        let row = |n: u64| {
            let (stem, vowel) = (["Al", "Bur", "Cal", "Dun", "El", "Far"][n as usize % 6], b"aeiou"[n as usize % 5]);
            vec![
                (5_000 + n).to_string(),
                (NaiveDate::from_ymd_opt(2022, 1, 1).unwrap() + Days::new(n * 8)).to_string(),
                GROUPS[below(4) as usize].to_owned(),
                format!("{stem}{}ton", vowel as char),
                format!("{}.{:02}", 100 + below(900), below(100)),
                format!("{}.{:02}", 10 + below(80), below(100)),
                format!("{}.{}", 1 + below(4), below(10)),
            ]
        };
        [header.map(str::to_owned).to_vec()].into_iter().chain((0..90).map(row)).collect()
    }

    /// Each group's balance on the first of each month, with the month's name and the year.
    fn balances(&self) -> String {
        let row = |n: u64| {
            let date = NaiveDate::from_ymd_opt(2023, 1 + n as u32 / 4, 1).unwrap();
            let level = 200 + (n * 37 + self.seed * 11) % 150;
            format!("{date},{},{level},{},{}\n", GROUPS[n as usize % 4], date.format("%B"), date.year())
        };
        (0..48).map(row).fold(format!("Day,Site,{},Season,Year\n", self.balance), |text, row| text + &row)
    }
}

pub type EngineFault = fn(&Query, &mut Table);

pub struct World {
    engine: Engine,
    sources: Vec<Dataset>,
    relationships: Vec<Relationship>,
    pub in_engine: EngineFault,
    /// In what the engine and the evaluator share.
    pub in_both: EngineFault,
    pub drops_filters: bool,
    /// Done to the stored dashboard once, just before the first review.
    pub mishap: Mutex<Option<fn(&mut Dashboard)>>,
    pub dashboard: Mutex<Dashboard>,
    pub reviews: Mutex<Vec<Review>>,
    _scratch: Scratch,
}

impl World {
    /// The datasets are `dealings-1`, `balances-1` and `owners-1`, which the first looks up.
    pub async fn of(theme: &Theme, dealings: &Rows) -> Self {
        let scratch =
            Scratch::with("dealings.csv", dealings.iter().map(|row| row.join(",") + "\n").collect::<String>());
        scratch.write("balances.csv", theme.balances());
        scratch.write("owners.csv", "Tree,Owner\nAlder,Ines\nBirch,Ines\nCedar,Omar\nDamson,Wen\n");
        let (engine, mut sources) = (Engine::new(scratch.path("")), Vec::new());
        for name in ["dealings", "balances", "owners"] {
            let file = format!("{name}.csv");
            sources.extend(engine.import(&scratch.path(&file), &file, name).await.unwrap());
        }
        let (from, to) = ("dealings-1".into(), "owners-1".into());
        let relationships = vec![Relationship {
            from,
            from_column: theme.group.into(),
            to,
            to_column: "Tree".into(),
            also: Vec::new(),
        }];
        Self { relationships, ..Self::over(engine, sources, scratch) }
    }

    /// The one dataset is `t-1`.
    pub async fn of_one(csv: &str) -> Self {
        let scratch = Scratch::with("t.csv", csv);
        let engine = Engine::new(scratch.path(""));
        let sources = engine.import(&scratch.path("t.csv"), "t.csv", "t").await.unwrap();
        Self::over(engine, sources, scratch)
    }

    fn over(engine: Engine, sources: Vec<Dataset>, scratch: Scratch) -> Self {
        Self {
            engine,
            sources,
            relationships: Vec::new(),
            in_engine: |_, _| {},
            in_both: |_, _| {},
            drops_filters: false,
            mishap: Mutex::default(),
            dashboard: Mutex::default(),
            reviews: Mutex::default(),
            _scratch: scratch,
        }
    }
}

#[async_trait]
impl Data for World {
    fn today(&self) -> chrono::NaiveDate {
        chrono::NaiveDate::MAX
    }

    fn sources(&self) -> &[Dataset] {
        &self.sources
    }

    async fn catalog(&self, model: &Model) -> Arc<Catalog> {
        Arc::new(self.engine.catalog(&self.sources, &self.relationships, model).await)
    }

    async fn query(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError> {
        let mut query = query.clone();
        query.filters.retain(|_| !self.drops_filters || query.dimensions.is_empty());
        let mut table = self.engine.query(catalog, &query).await.map_err(|error| PortError(error.to_string()))?;
        [self.in_engine, self.in_both].into_iter().for_each(|fault| fault(&query, &mut table));
        Ok(table)
    }

    async fn recalculate(
        &self,
        catalog: &Arc<Catalog>,
        column: &CalculatedColumn,
        scale: f64,
    ) -> Result<Option<String>, PortError> {
        self.engine.recalculate(catalog, column, scale).await.map_err(|error| PortError(error.to_string()))
    }

    async fn recompute(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError> {
        let mut table = self.engine.recompute(catalog, query).await.map_err(|error| PortError(error.to_string()))?;
        (self.in_both)(query, &mut table);
        Ok(table)
    }
}

#[async_trait]
impl Conversation for World {
    async fn say(&self, entry: Entry) -> Result<(), PortError> {
        if let Entry::Review(review) = entry {
            self.reviews.lock().unwrap().push(review);
        }
        Ok(())
    }
}

#[async_trait]
impl Writer for World {
    async fn dashboard(&self) -> Result<Dashboard, PortError> {
        let mut dashboard = self.dashboard.lock().unwrap();
        if let Some(mishap) = self.mishap.lock().unwrap().take_if(|_| !dashboard.widgets.is_empty()) {
            mishap(&mut dashboard);
        }
        Ok(dashboard.clone())
    }

    async fn commit(&self, operations: &[Operation], _: Entry) -> Result<(), WriteError> {
        let mut dashboard = self.dashboard.lock().unwrap();
        *dashboard = dry_run(&dashboard, operations).map_err(|error| WriteError::Refused(error.to_string()))?;
        Ok(())
    }
}
