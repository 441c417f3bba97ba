use chalkline_spec::{NumberFormat, Polarity, Table, Value, Widget};

use crate::digits::{self, BLANK};

const LONGEST_FIGURE: usize = 13;
/// A smaller change would be written as 0.0%, so it has no direction.
const LEAST_CHANGE: f64 = 0.0005;

/// A headline figure, written out.
#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
    /// In full unless that is too long for a card.
    pub text: String,
    pub full: String,
    pub change: Option<HeadlineChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeadlineChange {
    /// "▲ 23.1%", or "▼ 1.1 pt" where the figure is itself a percentage.
    pub text: String,
    pub label: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
    Neutral,
}

pub fn headline(widget: &Widget, table: &Table) -> Headline {
    let row = table.rows.first().filter(|_| widget.query.dimensions.is_empty());
    let Some(([value, ..], measure)) = row.map(Vec::as_slice).zip(widget.query.measures.first()) else {
        return Headline { text: BLANK.to_owned(), full: BLANK.to_owned(), change: None };
    };
    let full = digits::full(value, &measure.format);
    let too_long = digits::number(value).filter(|_| full.chars().count() > LONGEST_FIGURE);
    let text = too_long.map_or_else(|| full.clone(), |number| measure.format.compact(number));
    Headline { text, full, change: row.and_then(|row| change(widget, row, &measure.format)) }
}

fn change(widget: &Widget, row: &[Value], format: &NumberFormat) -> Option<HeadlineChange> {
    let comparison = widget.comparison.as_ref()?;
    let [recent, earlier] = row.get(widget.query.measures.len()..)? else { return None };
    // A change from nothing has no size, and one from a loss has a misleading sign.
    let (recent, earlier) = (digits::number(recent)?, digits::number(earlier).filter(|earlier| *earlier > 0.0)?);
    let (change, unit) =
        if *format == NumberFormat::Percent { (recent - earlier, " pt") } else { ((recent - earlier) / earlier, "%") };
    let size = NumberFormat::Percent.full(change.abs().max(0.001)).replace('%', unit);
    let tone = match (comparison.polarity, change > 0.0) {
        (Polarity::RiseIsGood, true) | (Polarity::RiseIsBad, false) => Tone::Good,
        (Polarity::RiseIsGood, false) | (Polarity::RiseIsBad, true) => Tone::Bad,
        (Polarity::Neutral, _) => Tone::Neutral,
    };
    let (text, tone) = if change.abs() < LEAST_CHANGE {
        (format!("0.0{unit}"), Tone::Neutral)
    } else {
        (format!("{} {size}", if change > 0.0 { '▲' } else { '▼' }), tone)
    };
    (change * 100.0).is_finite().then(|| HeadlineChange { text, label: comparison.label.clone(), tone })
}
