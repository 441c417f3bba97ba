//! Columns whose figures are written with more than digits: a side of the ledger, a flag, or units of time.
//!
//! One such cell could as well be a code, so only a whole column can be judged.

use std::collections::BTreeSet;

use chalkline_spec::{NumberFormat, TimeUnit, wording};
use polars::prelude::{Float64Chunked, IntoColumn, NewChunkedArray};

use super::duration::{self, Hints, Pair};
use super::grid::{Grid, Origin, quoted};
use super::ledger::{self, Side};
use super::number::{self, Mark};
use super::typing::{Cells, Habits, Misfit, Typed};
use super::{ReadColumn, flags, missing, number_column};
use crate::role;

const FLAGS_QUOTED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Annotation {
    Sides { negative: Side },
    Flags,
    Lengths(Pair),
}

impl Annotation {
    /// `texts` are a column's cells, none of them blank.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str> + Clone, hints: Hints) -> Option<Self> {
        if role::is_named_code(hints.name) {
            return None;
        }
        (ledger::negative_side(texts.clone()).map(|negative| Self::Sides { negative }))
            .or_else(|| duration::of_column(texts.clone(), hints).map(Self::Lengths))
            .or_else(|| (!role::is_named_label(hints.name) && flags::are_flagged(texts)).then_some(Self::Flags))
    }

    /// Whether a column of some kind could hold it.
    pub fn could_fit(text: &str) -> bool {
        number::is_number(text)
            || ledger::split(text).is_some()
            || flags::split(text).is_some()
            || flags::is_withheld(text)
            || duration::hours(text, Pair::Unknown).is_some()
    }

    pub fn value(self, text: &str, mark: Mark) -> Option<f64> {
        match self {
            Self::Lengths(pair) => duration::hours(text, pair),
            Self::Sides { .. } | Self::Flags => number::parse(&self.plain(text), mark).map(|number| number.value),
        }
    }

    /// As a number is usually written, or empty if it is withheld.
    fn plain(self, text: &str) -> String {
        match self {
            Self::Sides { negative } => match ledger::split(text) {
                Some((amount, side)) => format!("{}{amount}", if side == negative { "-" } else { "" }),
                None => text.to_owned(),
            },
            Self::Flags if flags::is_withheld(text) => String::new(),
            Self::Flags if !number::is_number(text) => flags::split(text).map_or(text, |(figure, _)| figure).to_owned(),
            Self::Flags | Self::Lengths(_) => text.to_owned(),
        }
    }
}

pub fn hints<'a>(grid: &Grid, column: usize, name: &'a str) -> Hints<'a> {
    let is_workbook = matches!(grid.origin, Origin::Workbook { .. });
    Hints { name, is_declared: grid.elapsed.contains(&column), is_workbook }
}

/// `is_chosen` says that a person has called them numbers.
pub fn read(cells: Cells, habits: &Habits, is_chosen: bool) -> Result<Typed, Misfit> {
    let texts = cells.rows.iter().map(|&row| cells.grid.cell(row, cells.column));
    let texts = texts.filter(|text| !text.is_empty() && !missing::among_values(text));
    let hints = hints(cells.grid, cells.column, cells.name);
    let hints = Hints { is_declared: hints.is_declared || is_chosen, ..hints };
    let annotation = Annotation::of(texts.clone(), hints).ok_or(Misfit::Unrelated)?;
    let remarks = match annotation {
        Annotation::Lengths(pair) => return lengths(cells, pair),
        Annotation::Sides { negative: Side::Debit } => vec!["read CR as positive and DR as negative".to_owned()],
        Annotation::Sides { negative: Side::Credit } => {
            vec!["read CR as negative, because the amounts with no mark are its opposite".to_owned()]
        }
        Annotation::Flags => {
            let some = |texts: BTreeSet<&str>| wording::listed(texts.into_iter().take(FLAGS_QUOTED).map(quoted), "and");
            let flagged = texts.clone().filter(|text| !number::is_number(text)).filter_map(flags::split);
            let flags = some(flagged.map(|(_, flag)| flag).collect());
            let marks = some(texts.filter(|text| flags::is_withheld(text)).collect());
            let flags = (!flags.is_empty()).then(|| format!("read figures without their flags, {flags}"));
            let marks = (!marks.is_empty()).then(|| format!("read {marks} as blank, for a figure that is withheld"));
            flags.into_iter().chain(marks).collect()
        }
    };
    let mut typed = cells.rewritten(|_, text| annotation.plain(text), |plain| number_column::read(plain, habits))?;
    typed.remarks.extend(remarks);
    Ok(typed)
}

fn lengths(cells: Cells, pair: Pair) -> Result<Typed, Misfit> {
    let hours = cells.parse(|_, text| duration::hours(text, pair))?;
    if pair == Pair::Unknown {
        let reason = "the values could be hours and minutes, or minutes and seconds. Add h:mm or mm:ss to the header";
        return Err(Misfit::Whole(reason.to_owned()));
    }
    let example = cells.iter().zip(&hours).find_map(|((_, text), hours)| Some((text, (*hours)?)));
    let format = NumberFormat::Duration(TimeUnit::Hour);
    let remark = |(text, hours)| {
        format!(
            "read lengths of time as hours, so {} is {}",
            quoted(text),
            NumberFormat::Unit("h".to_owned()).full(hours)
        )
    };
    let remarks = Vec::from_iter(example.map(remark));
    let values = Float64Chunked::from_iter_options("".into(), hours.into_iter()).into_column();
    Ok(Typed { column: ReadColumn::new(values, format), remarks })
}
