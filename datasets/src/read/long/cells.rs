//! Reads cells by their column's habit, and takes none that is written in a new way.

use chalkline_spec::DataType;
use chrono::Datelike;
use polars::prelude::{
    self as pl, ChunkedBuilder, Float64Type, Int64Type, IntoColumn, PrimitiveChunkedBuilder, StringChunkedBuilder,
};

use super::habit::{Habit, Kind, Traits};
use super::repeats::Repeats;
use crate::piece::Piece;
use crate::read::date::{self, Moment, Order};
use crate::read::missing;
use crate::read::number::{self, Mark, Unit};
use crate::read::number_column::{STAND_INS, is_padded_code, is_rounded_code};
use crate::values::{self, MICROS_PER_DAY};

const ISO_DAY: usize = "2024-03-01".len();

fn traits<const N: usize>(has: [bool; N]) -> Traits {
    has.into_iter().rev().fold(0, |traits, has| traits << 1 | Traits::from(has))
}

/// A column as it is read.
pub struct Cells<'a> {
    habit: &'a Habit,
    /// Of the cells so far.
    pub shown: Traits,
    values: Values,
    /// With these, `values` has one for each text that is not blank.
    repeats: Option<Repeats>,
}

enum Values {
    Whole(PrimitiveChunkedBuilder<Int64Type>),
    Fractional(PrimitiveChunkedBuilder<Float64Type>),
    Text(StringChunkedBuilder),
}

impl<'a> Cells<'a> {
    pub fn new(habit: &'a Habit, height: usize) -> Self {
        let (repeats, height) = if habit.has_repeats { (Some(Repeats::new(height)), 0) } else { (None, height) };
        let values = match habit.data_type {
            DataType::Text => Values::Text(StringChunkedBuilder::new("".into(), height)),
            DataType::Float => Values::Fractional(PrimitiveChunkedBuilder::new("".into(), height)),
            DataType::Integer | DataType::Boolean | DataType::Date | DataType::DateTime => {
                Values::Whole(PrimitiveChunkedBuilder::new("".into(), height))
            }
        };
        Self { habit, shown: 0, values, repeats }
    }

    pub fn push_blank(&mut self) {
        self.push("");
    }

    /// Adds nothing, and gives nothing, if the habit does not cover the cell.
    #[inline(always)]
    pub fn push(&mut self, text: &str) -> Option<()> {
        if let Some(repeats) = &mut self.repeats
            && repeats.push_known(text)
        {
            return Some(());
        }
        self.push_new(text)
    }

    fn push_new(&mut self, text: &str) -> Option<()> {
        let is_blank = text.is_empty() || self.habit.markers.iter().any(|marker| marker == text);
        if !is_blank {
            self.read(text)?;
        }
        match (&mut self.repeats, &mut self.values) {
            (Some(repeats), _) => repeats.push_new(text, is_blank),
            (None, _) if !is_blank => {}
            (None, Values::Whole(cells)) => cells.append_null(),
            (None, Values::Fractional(cells)) => cells.append_null(),
            (None, Values::Text(cells)) => cells.append_null(),
        }
        Some(())
    }

    #[inline(always)]
    fn read(&mut self, text: &str) -> Option<()> {
        let habit = self.habit;
        let mut covered = |traits: Traits| (traits & !habit.traits == 0).then(|| self.shown |= traits);
        let is_of_days = habit.data_type == DataType::Date;
        match (habit.kind, &mut self.values) {
            (Kind::Text, Values::Text(cells)) if !missing::in_text(text) => cells.append_value(text),
            (Kind::Truth, Values::Whole(cells)) => {
                cells.append_value(["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text))? as i64);
            }
            (Kind::Number(mark, unit), Values::Whole(cells)) => {
                let (number, traits) = read_number(text, mark, unit)?;
                covered(traits).map(|()| cells.append_value(number as i64))?;
            }
            (Kind::Number(mark, unit), Values::Fractional(cells)) => {
                (!habit.may_be_codes || !(is_rounded_code(text) || is_padded_code(text))).then_some(())?;
                let (number, traits) = read_number(text, mark, unit)?;
                covered(traits).map(|()| cells.append_value(number))?;
            }
            (Kind::Date(_), Values::Whole(cells))
                if is_of_days
                    && text.len() == ISO_DAY
                    && let Some(moment) = date::iso(text) =>
            {
                covered(date_traits(moment, 0))?;
                cells.append_value(moment.at.date().to_epoch_days().into());
            }
            (Kind::Date(order), Values::Whole(cells)) => {
                let (micros, traits) = read_date(text, order, habit.takes_short_years)?;
                covered(traits)
                    .map(|()| cells.append_value(if is_of_days { micros / MICROS_PER_DAY } else { micros }))?;
            }
            (Kind::Epoch(tick), Values::Whole(cells)) => {
                let micros = tick.micros(text)?;
                covered(traits([micros % MICROS_PER_DAY != 0]))?;
                cells.append_value(if is_of_days { micros / MICROS_PER_DAY } else { micros });
            }
            _ => return None,
        }
        Some(())
    }

    pub fn finish(self) -> Option<Piece> {
        let cells = match self.values {
            Values::Whole(cells) if self.habit.data_type == DataType::Date => {
                cells.finish().into_column().cast(&pl::DataType::Int32).ok()?
            }
            Values::Whole(cells) => cells.finish().into_column(),
            Values::Fractional(cells) => cells.finish().into_column(),
            Values::Text(cells) => cells.finish().into_column(),
        };
        let values = cells.cast(&values::stored_type(self.habit.data_type)).ok()?;
        Some(Piece { values, codes: self.repeats.map(Repeats::into_codes) })
    }
}

#[inline(always)]
fn read_number(text: &str, mark: Mark, unit: Unit) -> Option<(f64, Traits)> {
    let stands_in = |value: f64| value < 0.0 && STAND_INS.contains(&value);
    if let (Mark::Point, Unit::None, Some((value, is_whole))) = (mark, unit, number::plain(text)) {
        return Some((value, traits([!is_whole, !is_whole, stands_in(value)])));
    }
    let number =
        number::parse(text, mark).filter(|number| !number.is_long && [unit, Unit::None].contains(&number.unit))?;
    let is_marked = text.bytes().any(|byte| matches!(byte, b'.' | b','));
    let lacks_unit = number.unit != unit && number.value != 0.0;
    Some((
        number.value,
        traits([is_marked, !number.is_whole, stands_in(number.value), number.is_bracketed, lacks_unit]),
    ))
}

fn read_date(text: &str, order: Order, takes_short_years: bool) -> Option<(i64, Traits)> {
    let spelt = || date::parse(text, order).filter(|moment| takes_short_years || !moment.has_short_year);
    let moment = date::iso(text).or_else(spelt)?;
    let micros = moment.at.and_utc().timestamp_micros();
    Some((micros, date_traits(moment, micros)))
}

#[inline]
fn date_traits(moment: Moment, micros: i64) -> Traits {
    let Moment { needs_order, has_offset, has_short_year, at, .. } = moment;
    let shows_order = needs_order && at.day() > 12;
    traits([needs_order, shows_order, has_short_year, has_offset, !has_offset, micros % MICROS_PER_DAY != 0])
}
