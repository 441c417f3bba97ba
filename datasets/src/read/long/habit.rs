//! How a column's first cells are written, and a reader for the rest that takes nothing new.

use chalkline_spec::{DataType, NumberFormat};
use polars::prelude::{
    self as pl, ChunkedBuilder, Column, Float64Type, Int64Type, IntoColumn, PlHashMap, PrimitiveChunkedBuilder,
    StringChunkedBuilder,
};

use crate::read::date::{self, Moment, Order};
use crate::read::epoch::Tick;
use crate::read::number::{self, Mark, Unit};
use crate::read::{ReadColumn, missing};
use crate::role;
use crate::values::{self, MICROS_PER_DAY};

const REMEMBERED_DATES: usize = 50_000;

/// One bit for each trait of a cell that can change its column's type or notes.
type Traits = u8;

fn traits<const N: usize>(has: [bool; N]) -> Traits {
    has.into_iter().fold(0, |traits, has| traits << 1 | Traits::from(has))
}

#[derive(Clone, Copy)]
enum Kind {
    Number(Mark, Unit),
    Date(Order),
    Epoch(Tick),
    Truth,
    Text,
    /// Its type is not known yet.
    Blank,
}

pub struct Habit {
    kind: Kind,
    data_type: DataType,
    traits: Traits,
    /// The words that were read as blanks.
    markers: Vec<String>,
}

impl Habit {
    /// The habit by which `texts` read as the general reader read them.
    pub fn learnt(column: &ReadColumn, texts: &[&str]) -> Option<Self> {
        let data_type = values::data_type(&column.values);
        let number = |mark| {
            let mut units = texts.iter().filter_map(|text| Some(number::parse(text, mark)?.unit));
            let is_plain = column.format == NumberFormat::Plain;
            Kind::Number(mark, units.find(|unit| is_plain || *unit != Unit::None).unwrap_or(Unit::None))
        };
        let kinds = match data_type {
            // A later cell could show that these are codes.
            DataType::Float if role::is_named_code(column.values.name()) => Vec::new(),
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
        kinds.into_iter().find_map(|kind| {
            let open = Self { kind, data_type, traits: Traits::MAX, markers: markers.clone() };
            let mut cells = Cells::new(&open, texts.len());
            texts.iter().try_for_each(|text| cells.push(text))?;
            let traits = cells.shown;
            cells.finish(column.values.name())?.equals_missing(&column.values).then_some(Self { traits, ..open })
        })
    }
}

/// A column as it is read.
pub struct Cells<'a> {
    habit: &'a Habit,
    shown: Traits,
    values: Values,
    known_dates: PlHashMap<Box<str>, i64>,
}

enum Values {
    Whole(PrimitiveChunkedBuilder<Int64Type>),
    Fractional(PrimitiveChunkedBuilder<Float64Type>),
    Text(StringChunkedBuilder),
}

impl<'a> Cells<'a> {
    pub fn new(habit: &'a Habit, height: usize) -> Self {
        let values = match habit.data_type {
            DataType::Text => Values::Text(StringChunkedBuilder::new("".into(), height)),
            DataType::Float => Values::Fractional(PrimitiveChunkedBuilder::new("".into(), height)),
            DataType::Integer | DataType::Boolean | DataType::Date | DataType::DateTime => {
                Values::Whole(PrimitiveChunkedBuilder::new("".into(), height))
            }
        };
        Self { habit, shown: 0, values, known_dates: PlHashMap::default() }
    }

    /// Nothing, if the cell is not of the column's kind.
    #[inline]
    pub fn push(&mut self, text: &str) -> Option<()> {
        let is_blank = text.is_empty() || self.habit.markers.iter().any(|marker| marker == text);
        match (self.habit.kind, &mut self.values) {
            (_, Values::Whole(cells)) if is_blank => cells.append_null(),
            (_, Values::Fractional(cells)) if is_blank => cells.append_null(),
            (_, Values::Text(cells)) if is_blank => cells.append_null(),
            (Kind::Text, Values::Text(cells)) if !missing::in_text(text) => cells.append_value(text),
            (Kind::Truth, Values::Whole(cells)) => {
                cells.append_value(["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text))? as i64);
            }
            (Kind::Number(mark, unit), Values::Whole(cells)) => {
                cells.append_value(read_number(text, mark, unit, &mut self.shown)? as i64);
            }
            (Kind::Number(mark, unit), Values::Fractional(cells)) => {
                cells.append_value(read_number(text, mark, unit, &mut self.shown)?);
            }
            (Kind::Date(order), Values::Whole(cells)) => {
                let micros = match date::iso(text) {
                    Some(moment) => micros_of(moment, &mut self.shown),
                    None => read_date(text, order, &mut self.known_dates, &mut self.shown)?,
                };
                cells.append_value(if self.habit.data_type == DataType::Date {
                    micros / MICROS_PER_DAY
                } else {
                    micros
                });
            }
            (Kind::Epoch(tick), Values::Whole(cells)) => {
                let micros = tick.micros(text)?;
                self.shown |= traits([micros % MICROS_PER_DAY != 0]);
                cells.append_value(if self.habit.data_type == DataType::Date {
                    micros / MICROS_PER_DAY
                } else {
                    micros
                });
            }
            _ => return None,
        }
        Some(())
    }

    /// Nothing, if a cell had a trait that the first ones did not.
    pub fn finish(self, name: &str) -> Option<Column> {
        let cells = match self.values {
            Values::Whole(cells) if self.habit.data_type == DataType::Date => {
                cells.finish().into_column().cast(&pl::DataType::Int32).ok()?
            }
            Values::Whole(cells) => cells.finish().into_column(),
            Values::Fractional(cells) => cells.finish().into_column(),
            Values::Text(cells) => cells.finish().into_column(),
        };
        let cells = cells.cast(&values::stored_type(self.habit.data_type)).ok()?.with_name(name.into());
        (self.shown & !self.habit.traits == 0).then_some(cells)
    }
}

#[inline]
fn read_number(text: &str, mark: Mark, unit: Unit, shown: &mut Traits) -> Option<f64> {
    if let (Mark::Point, Unit::None, Some((value, is_whole))) = (mark, unit, number::plain(text)) {
        *shown |= traits([!is_whole, !is_whole, false, false]);
        return Some(value);
    }
    let number =
        number::parse(text, mark).filter(|number| !number.is_long && [unit, Unit::None].contains(&number.unit))?;
    let is_marked = text.bytes().any(|byte| matches!(byte, b'.' | b','));
    let lacks_unit = number.unit != unit && number.value != 0.0;
    *shown |= traits([is_marked, !number.is_whole, number.is_bracketed, lacks_unit]);
    Some(number.value)
}

fn read_date(text: &str, order: Order, known: &mut PlHashMap<Box<str>, i64>, shown: &mut Traits) -> Option<i64> {
    if let Some(micros) = known.get(text) {
        return Some(*micros);
    }
    let micros = micros_of(date::parse(text, order).filter(|moment| !moment.has_short_year)?, shown);
    if known.len() < REMEMBERED_DATES {
        known.insert(text.into(), micros);
    }
    Some(micros)
}

#[inline]
fn micros_of(moment: Moment, shown: &mut Traits) -> i64 {
    let micros = moment.at.and_utc().timestamp_micros();
    *shown |= traits([moment.needs_order, moment.has_offset, !moment.has_offset, micros % MICROS_PER_DAY != 0]);
    micros
}
