//! How the cells of a column that have been seen are written.

use chalkline_spec::{DataType, NumberFormat};
use polars::prelude::PlHashSet;

use super::cells::Cells;
use crate::read::date::Order;
use crate::read::epoch::Tick;
use crate::read::number::{self, Mark, Unit};
use crate::read::{ReadColumn, date_column, missing};
use crate::{role, values};

/// One bit for each trait of a cell that can change its column's type or notes.
pub type Traits = u8;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number(Mark, Unit),
    Date(Order),
    Epoch(Tick),
    Truth,
    Text,
    /// Its type is not known yet.
    Blank,
}

pub struct Habit {
    pub kind: Kind,
    pub data_type: DataType,
    pub traits: Traits,
    /// The words that were read as blanks.
    pub markers: Vec<String>,
    /// The century of a birth depends on today's date, which is for the general reader.
    pub takes_short_years: bool,
    /// A later cell could show that these numbers are codes.
    pub may_be_codes: bool,
    /// Whether it is quicker to look a cell up among those above than to read it.
    pub has_repeats: bool,
}

impl Habit {
    /// For a column with neither a name nor a value.
    pub fn of_nothing() -> Self {
        let (traits, markers, takes_short_years, may_be_codes, has_repeats) = Default::default();
        Self {
            kind: Kind::Blank,
            data_type: DataType::Text,
            traits,
            markers,
            takes_short_years,
            may_be_codes,
            has_repeats,
        }
    }

    /// The habit by which `texts` read as the general reader read them.
    pub fn learnt(column: &ReadColumn, texts: &[&str]) -> Option<Self> {
        let (data_type, name) = (values::data_type(&column.values), column.values.name());
        let number = |mark| {
            let mut units = texts.iter().filter_map(|text| Some(number::parse(text, mark)?.unit));
            let is_plain = column.format == NumberFormat::Plain;
            Kind::Number(mark, units.find(|unit| is_plain || *unit != Unit::None).unwrap_or(Unit::None))
        };
        let kinds = match data_type {
            DataType::Integer | DataType::Float => number::MARKS.map(number).to_vec(),
            DataType::Date | DataType::DateTime => [Order::ALL.map(Kind::Date), Tick::ALL.map(Kind::Epoch)].concat(),
            DataType::Boolean => vec![Kind::Truth],
            DataType::Text if texts.iter().all(|text| text.is_empty() || missing::among_values(text)) => {
                vec![Kind::Blank]
            }
            DataType::Text => vec![Kind::Text],
        };
        let blanks = column.values.is_null();
        let markers = texts.iter().zip(blanks.iter()).filter(|(text, blank)| *blank == Some(true) && !text.is_empty());
        let mut markers: Vec<String> = markers.map(|(text, _)| (*text).to_owned()).collect();
        markers.sort();
        markers.dedup();
        markers.retain(|text| missing::among_values(text));
        let (takes_short_years, may_be_codes) = (!date_column::are_births(name), role::is_named_code(name));
        let (filled, different) = (texts.len() - column.values.null_count(), PlHashSet::from_iter(texts).len());
        let has_repeats = match data_type {
            // Days repeat in a long file, however few do at its start.
            DataType::Date | DataType::Boolean => true,
            DataType::Text | DataType::DateTime => different <= filled * 3 / 4,
            DataType::Integer | DataType::Float => different <= filled / 8,
        };
        kinds.into_iter().find_map(|kind| {
            let open = Self {
                kind,
                data_type,
                traits: Traits::MAX,
                markers: markers.clone(),
                takes_short_years,
                may_be_codes,
                has_repeats,
            };
            let mut cells = Cells::new(&open, texts.len());
            texts.iter().try_for_each(|text| cells.push(text))?;
            let traits = cells.shown;
            cells.finish()?.cells().ok()?.equals_missing(&column.values).then_some(Self { traits, ..open })
        })
    }

    /// Whether any cell that the earlier habit took has the same value by this one.
    pub fn reads_as(&self, earlier: &Self) -> bool {
        (self.kind, self.data_type) == (earlier.kind, earlier.data_type)
            && earlier.markers.iter().all(|marker| self.markers.contains(marker))
    }
}
