//! The part of a column's form that overrules the semantic model.

use chalkline_spec::meaning::{AddingUp, Nature, Series};
use chalkline_spec::{Column, Correction, DataType, Dataset, Pick, Role};
use leptos::prelude::*;

use crate::controls::{Checks, Select, choices};

const SEPARATORS: [(&str, &str); 5] = [
    ("", "One answer in each cell"),
    (",", "Several, with commas between"),
    (";", "Several, with semicolons between"),
    ("|", "Several, with | between"),
    ("/", "Several, with / between"),
];

const WAYS: [(AddingUp, &str); 8] = [
    (AddingUp::Flow, "An amount: added up everywhere"),
    (AddingUp::Level, "A level: never added across dates"),
    (AddingUp::RunningTotal, "A running total: its last value"),
    (AddingUp::Parent, "Repeated: counted once for each parent"),
    (AddingUp::Ratio, "A rate: averaged with a weight"),
    (AddingUp::Rate, "A rate or a reading: never added"),
    (AddingUp::Price, "A price: counted each time it is looked up"),
    (AddingUp::Property, "A property: averaged unless a total is asked for"),
];

#[derive(Clone, Copy)]
pub struct MeaningFields {
    way: RwSignal<Option<AddingUp>>,
    /// The date, the parent's key or the weight.
    other: RwSignal<String>,
    members: RwSignal<Vec<String>>,
    units_in: RwSignal<Option<String>>,
    totals: RwSignal<Vec<String>>,
    separator: RwSignal<Option<String>>,
    merges: RwSignal<Option<bool>>,
}

fn parts(nature: &Nature) -> (AddingUp, String) {
    match nature {
        Nature::Flow => (AddingUp::Flow, String::new()),
        Nature::Level { time, .. } => (AddingUp::Level, time.clone()),
        Nature::RunningTotal { time, .. } => (AddingUp::RunningTotal, time.clone()),
        Nature::Parent { key } => (AddingUp::Parent, key.clone()),
        Nature::Ratio { whole, .. } => (AddingUp::Ratio, whole.clone()),
        Nature::Rate => (AddingUp::Rate, String::new()),
        Nature::Price => (AddingUp::Price, String::new()),
        Nature::Property => (AddingUp::Property, String::new()),
    }
}

fn totals_of(column: &Column) -> Vec<String> {
    column.meaning.totals().map(|totals| totals.members.clone()).unwrap_or_default()
}

impl MeaningFields {
    pub fn new(dataset: &Dataset, column: &Column, earlier: &Correction) -> Self {
        let series = dataset.meaning.series.clone();
        let members = match column.meaning.nature() {
            Some(Nature::RunningTotal { members, .. }) => members.clone(),
            _ => series.as_ref().map(|series| series.members.clone()).unwrap_or_default(),
        };
        let other = column.meaning.nature().map(|nature| parts(nature).1).filter(|other| !other.is_empty());
        Self {
            way: RwSignal::new(earlier.nature.as_deref().map(|nature| parts(nature).0)),
            other: RwSignal::new(other.or(series.map(|series| series.time)).unwrap_or_default()),
            members: RwSignal::new(members),
            units_in: RwSignal::new(earlier.units_in.clone()),
            totals: RwSignal::new(totals_of(column)),
            separator: RwSignal::new(earlier.separator.clone()),
            merges: RwSignal::new(
                earlier.spellings.as_ref().map(|_| true).or(earlier.keeps_spellings.then_some(false)),
            ),
        }
    }

    /// The columns that the chosen way may name, under a label for them.
    fn others(self, dataset: &Dataset, column: &Column) -> Option<(&'static str, Vec<String>)> {
        let (label, suits): (_, fn(&Column) -> bool) = match self.way.get()? {
            AddingUp::Level | AddingUp::RunningTotal => ("Over", |other| other.role == Role::Time),
            AddingUp::Parent => ("Once for each", |other| other.role != Role::Measure),
            AddingUp::Ratio => ("Weighted by", |other| other.role == Role::Measure),
            AddingUp::Flow | AddingUp::Rate | AddingUp::Price | AddingUp::Property => return None,
        };
        Some((
            label,
            dataset
                .columns
                .iter()
                .filter(|other| suits(other) && *other != column)
                .map(|other| other.name.clone())
                .collect(),
        ))
    }

    /// `earlier` with what these fields say.
    pub fn over(self, dataset: &Dataset, column: &Column, earlier: Correction) -> Result<Correction, String> {
        let (other, now) = (self.other.get(), column.meaning.nature());
        if let Some((label, _)) = self.others(dataset, column).filter(|(_, names)| !names.contains(&other)) {
            return Err(format!("Choose a column for “{label}”."));
        }
        let nature = self.way.get().map(|way| match way {
            AddingUp::Flow => Nature::Flow,
            AddingUp::Level => {
                let series = dataset.meaning.series.as_ref().filter(|series| series.time == other);
                series.map_or(Nature::Level { time: other, members: Vec::new() }, Series::level)
            }
            AddingUp::RunningTotal => {
                let pick = if let Some(Nature::RunningTotal { pick, .. }) = now {
                    *pick
                } else if dataset.live {
                    Pick::Lowest
                } else {
                    Pick::Last
                };
                Nature::RunningTotal {
                    time: other,
                    members: self.members.get(),
                    pick,
                    restarts: matches!(now, Some(Nature::RunningTotal { restarts: true, .. })),
                }
            }
            AddingUp::Parent => Nature::Parent { key: other },
            AddingUp::Ratio => {
                let same = now.filter(|now| parts(now) == (way, other.clone())).cloned();
                same.unwrap_or(Nature::Ratio { part: None, whole: other, factor: 1.0, form: Default::default() })
            }
            AddingUp::Rate => Nature::Rate,
            AddingUp::Price => Nature::Price,
            AddingUp::Property => Nature::Property,
        });
        Ok(Correction {
            nature: nature.map(Box::new),
            units_in: self.units_in.get(),
            totals: Some(self.totals.get()).filter(|totals| *totals != totals_of(column)).or(earlier.totals.clone()),
            separator: self.separator.get(),
            spellings: (self.merges.get() == Some(true)).then(|| earlier.spellings.clone().unwrap_or_default()),
            keeps_spellings: self.merges.get() == Some(false),
            ..earlier
        })
    }

    pub fn view(self, dataset: &Dataset, column: &Column) -> impl IntoView + use<> {
        let is_category = column.data_type == DataType::Text && column.role != Role::Time;
        (
            column.meaning.nature().map(|_| self.of_quantity(dataset.clone(), column.clone())),
            is_category.then(|| self.of_category(column)),
        )
    }

    fn of_quantity(self, dataset: Dataset, column: Column) -> impl IntoView {
        let automatic =
            |now: Option<String>| now.map_or_else(|| "Automatic".to_owned(), |now| format!("Automatic ({now})"));
        let found = column.meaning.nature().filter(|_| !column.meaning.is_chosen()).map(Nature::noun);
        let ways: Vec<_> = [(None, automatic(found))]
            .into_iter()
            .chain(choices(WAYS.map(|(way, words)| (Some(way), words))))
            .collect();
        let labels = Vec::from_iter(
            dataset.columns.iter().filter(|other| matches!(other.role, Role::Dimension | Role::Identifier)),
        );
        let found =
            self.units_in.read_untracked().is_none().then(|| {
                column.meaning.units().map_or("one unit".to_owned(), |units| format!("the unit in {}", units.by))
            });
        let mut units = vec![(None, automatic(found)), (Some(String::new()), "One unit throughout".to_owned())];
        units.extend(labels.iter().map(|label| (Some(label.name.clone()), format!("The unit in {}", label.name))));
        let members = choices(labels.iter().map(|label| (label.name.clone(), &label.name)));
        let other = move || {
            let (label, names) = self.others(&dataset, &column)?;
            let each = (self.way.get() == Some(AddingUp::RunningTotal))
                .then(|| view! { <Checks label="Kept for each" values=self.members options=members.clone() /> });
            Some(
                view! { <Select label value=self.other options=choices(names.iter().map(|name| (name.clone(), name))) />{each} },
            )
        };
        view! {
            <Select label="How it adds up" value=self.way options=ways />
            {other}
            <Select label="Measured in" value=self.units_in options=units />
        }
    }

    fn of_category(self, column: &Column) -> impl IntoView + use<> {
        let mut values = totals_of(column);
        values.extend(
            column
                .profile
                .common
                .iter()
                .map(|common| common.value.to_string())
                .filter(|value| !totals_of(column).contains(value)),
        );
        let found = if column.meaning.list().is_some() { "Automatic (several)" } else { "Automatic (one)" };
        let separators =
            [(None, found)].into_iter().chain(SEPARATORS.map(|(mark, words)| (Some(mark.to_owned()), words)));
        let (separators, values) = (choices(separators), choices(values.iter().map(|value| (value.clone(), value))));
        let merges = choices([
            (None, "Offer to merge them in a plan"),
            (Some(true), "Merge them"),
            (Some(false), "Keep them apart"),
        ]);
        view! {
            <div class="split">
                <Select label="Answers in a cell" value=self.separator options=separators />
                <Select label="Spellings of one value" value=self.merges options=merges />
            </div>
            <details open=column.meaning.totals().is_some()>
                <summary>"Values that total other rows"</summary>
                <Checks label="Left out of totals and rankings" values=self.totals options=values />
            </details>
        }
    }
}
