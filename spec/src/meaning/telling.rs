//! The semantic model in words.

use super::{ColumnMeaning, Nature, Place, Quotient, Totals, UnitKind, Units};
use crate::wording::{capitalised, listed, number};

const MEMBERS_NAMED: usize = 4;

impl Nature {
    /// Follows "is": "a running total".
    pub fn noun(&self) -> String {
        match self {
            Self::Flow => "an amount that adds up".to_owned(),
            Self::Level { time, .. } => format!("a level at each {time}"),
            Self::RunningTotal { .. } => "a running total".to_owned(),
            Self::Parent { key } => format!("repeated on each row of its {key}"),
            Self::Ratio { part: Some(part), whole, form, .. } => form.written(part, whole),
            Self::Ratio { part: None, whole, .. } => format!("an average over {whole}"),
            Self::Rate => "a rate, a score or a reading".to_owned(),
            Self::Price => "a price".to_owned(),
            Self::Property => "a property of its row".to_owned(),
        }
    }

    /// How it is summarised, as a label.
    pub fn summary(&self) -> String {
        match self {
            Self::Flow => "Added up".to_owned(),
            Self::Level { time, members } if members.is_empty() => format!("Total at the last {time}"),
            Self::RunningTotal { members, .. } if members.is_empty() => "Last value".to_owned(),
            Self::Level { members, .. } | Self::RunningTotal { members, .. } => {
                format!("Last value of each {}", listed(members, "and"))
            }
            Self::Parent { key } => format!("Once for each {key}"),
            Self::Ratio { part: Some(part), whole, form, .. } => {
                capitalised(&form.written(&format!("total {part}"), &format!("total {whole}")))
            }
            Self::Ratio { part: None, whole, .. } => format!("Average weighted by {whole}"),
            Self::Rate => "Averaged, never added".to_owned(),
            Self::Price | Self::Property => "Averaged".to_owned(),
        }
    }
}

impl Quotient {
    pub fn written(self, part: &str, whole: &str) -> String {
        match self {
            Self::Plain => format!("{part} ÷ {whole}"),
            Self::Remainder => format!("1 − {part} ÷ {whole}"),
            Self::Excess => format!("{part} ÷ {whole} − 1"),
        }
    }
}

impl Units {
    pub fn summary(&self) -> String {
        match &self.kind {
            UnitKind::Convertible { unit, .. } => format!("Converted to {unit} by {}", self.by),
            UnitKind::Currency | UnitKind::Indicator | UnitKind::Sides { .. } => {
                format!("Never added across {}", self.by)
            }
        }
    }
}

impl Totals {
    /// "“World”, “Asia” and 12 more", with the whole first.
    pub fn named(&self) -> String {
        let parts = self.members.iter().filter(|member| Some(*member) != self.whole.as_ref());
        let mut names: Vec<String> = self.whole.iter().chain(parts).map(|member| format!("“{member}”")).collect();
        if names.len() > MEMBERS_NAMED + 1 {
            let more = names.split_off(MEMBERS_NAMED).len();
            names.push(format!("{} more", number(more as u64)));
        }
        listed(names, "and")
    }
}

impl ColumnMeaning {
    /// Each fact as a label, with its evidence. Without `quotes_cells`, no label holds a value of the data.
    pub fn facts(&self, quotes_cells: bool) -> Vec<(String, &str)> {
        let mut facts: Vec<(String, &str)> = Vec::new();
        facts.extend(self.nature.iter().map(|nature| (nature.fact.summary(), nature.evidence.as_str())));
        facts.extend(self.rival.iter().map(|rival| (format!("May be {}", rival.fact.noun()), rival.evidence.as_str())));
        facts.extend(self.units.iter().map(|units| match units.settled() {
            Some(settled) => (settled.summary(), units.evidence.as_str()),
            None => (format!("May not add up across {}", units.fact.by), units.evidence.as_str()),
        }));
        if let Some((totals, known)) = self.totals().zip(self.totals.as_ref()) {
            let named = if quotes_cells { totals.named() } else { "some values".to_owned() };
            facts.push((format!("Totals left out: {named}"), &known.evidence));
        }
        if let Some((list, known)) = self.list().zip(self.list.as_ref()) {
            facts.push((format!("Several answers, split at “{}”", list.separator), &known.evidence));
        }
        if !self.spellings.is_empty() {
            facts
                .push(("Spelt in several ways".to_owned(), "Some values differ only in case, spacing or punctuation."));
        }
        facts.extend(self.outcome.iter().map(|outcome| match (outcome.is_flag, quotes_cells) {
            (true, _) => ("Yes or no".to_owned(), ""),
            (false, true) => (format!("Ends as {} or {}", outcome.yes, outcome.no), ""),
            (false, false) => ("A status with final values".to_owned(), ""),
        }));
        facts.extend(self.place.map(|place| {
            let label = match place {
                Place::Country => "Countries",
                Place::State => "US states",
                Place::Latitude => "Latitude",
                Place::Longitude => "Longitude",
            };
            (label.to_owned(), "")
        }));
        facts
    }
}
