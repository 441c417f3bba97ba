//! What the command line builds from a table that a test makes up.

use std::ops::Range;

use chrono::{Days, NaiveDate};
use serde_json::Value as Json;

use crate::command::Scratch;

pub const DRAFT: &str = "make me a dashboard";

pub fn csv(header: &str, rows: Range<usize>, row: impl FnMut(usize) -> String) -> String {
    rows.map(row).fold(format!("{header}\n"), |all, one| all + &one + "\n")
}

/// So many days after 1 January 2022.
pub fn day(offset: usize) -> NaiveDate {
    NaiveDate::from_ymd_opt(2022, 1, 1).unwrap() + Days::new(offset as u64)
}

/// The first of a month, counted from January 2020.
pub fn month(offset: usize) -> String {
    format!("{}-{:02}-01", 2020 + offset / 12, offset % 12 + 1)
}

/// One sale a day: of 10 in 2022, 12 in 2023 and 15 after that. North has the even days, from the first.
pub fn daily_sales(days: Range<usize>) -> String {
    csv("Order ID,Date,Region,Sales", days, |n| {
        format!("A{n},{},{},{}", day(n), ["North", "South"][n % 2], [10, 12, 15][(n / 365).min(2)])
    })
}

pub struct Built(pub Json);

impl Built {
    pub fn of(name: &str, contents: &str, requests: &[&str]) -> Self {
        let asks = requests.iter().flat_map(|request| ["--ask", request]);
        let arguments: Vec<&str> = ["build", name, "--json"].into_iter().chain(asks).collect();
        let built = Self(Scratch::with(name, contents).run(&arguments).json());
        assert_eq!(built.0["unresolved"], Json::Array(Vec::new()), "{:?}", built.titles());
        built
    }

    pub fn widgets(&self) -> &[Json] {
        self.0["widgets"].as_array().unwrap()
    }

    pub fn titles(&self) -> Vec<&str> {
        self.widgets().iter().map(|widget| widget["title"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn titled(&self, title: &str) -> &Json {
        let found = self.widgets().iter().find(|widget| widget["title"] == title);
        found.unwrap_or_else(|| panic!("no {title} among {:?}: {}", self.titles(), self.0["unmet"]))
    }

    #[track_caller]
    pub fn last(&self) -> &Json {
        self.widgets().last().unwrap_or_else(|| panic!("nothing was built: {}", self.0["unmet"]))
    }

    /// The headline figures, to three places: "Revenue 10; Win rate 0.6".
    pub fn headlines(&self) -> String {
        let figures = self.widgets().iter().filter(|widget| widget["kind"] == "kpi").map(|widget| {
            let figure = (widget["rows"][0][0].as_f64().unwrap() * 1000.0).round() / 1000.0;
            format!("{} {figure}", widget["title"].as_str().unwrap())
        });
        figures.collect::<Vec<_>>().join("; ")
    }

    /// All that the plan and the report said.
    pub fn said(&self) -> String {
        format!("{} {}", self.0["assumptions"], self.0["unmet"])
    }
}
