use chalkline_spec::{Measure, NumberFormat, Polarity, Reference, Table, Value, Widget, wording};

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
    /// "82.0% of target 1,000", or "Target 15.0%" where a part of it would mean nothing.
    pub target: Option<String>,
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

impl Headline {
    /// What follows the change, or stands alone beneath the figure.
    pub fn remark(&self, widget: &Widget) -> String {
        let parts: Vec<&str> =
            self.change.iter().map(|change| change.label.as_str()).chain(self.target.as_deref()).collect();
        if parts.is_empty() { widget.caption() } else { parts.join(" · ") }
    }
}

pub fn headline(widget: &Widget, table: &Table) -> Headline {
    let row = table.rows.first().filter(|_| widget.query.dimensions.is_empty());
    let Some(([value, ..], measure)) = row.map(Vec::as_slice).zip(widget.query.measures.first()) else {
        return Headline { text: BLANK.to_owned(), full: BLANK.to_owned(), change: None, target: None };
    };
    let full = digits::full(value, &measure.format);
    let too_long = digits::number(value).filter(|_| full.chars().count() > LONGEST_FIGURE);
    let text = too_long.map_or_else(|| full.clone(), |number| measure.format.compact(number));
    Headline {
        text,
        full,
        target: target(widget, value, measure),
        change: row.and_then(|row| change(widget, row, &measure.format)),
    }
}

fn target(widget: &Widget, value: &Value, measure: &Measure) -> Option<String> {
    let Reference { label, value: goal } = widget.style.references.first().filter(|goal| goal.value.is_finite())?;
    let is_amount = measure.calculation.is_additive() && measure.format != NumberFormat::Percent && *goal > 0.0;
    let part = digits::number(value).map(|number| number / goal).filter(|part| is_amount && (0.0..1e4).contains(part));
    let goal = measure.format.full(*goal);
    Some(match part {
        // Rounding must not say that a target is met when it is not.
        Some(part) => format!(
            "{} of {} {goal}",
            NumberFormat::Percent.full(if part < 1.0 { part.min(0.999) } else { part }),
            wording::phrase(label)
        ),
        None => format!("{label} {goal}"),
    })
}

fn change(widget: &Widget, row: &[Value], format: &NumberFormat) -> Option<HeadlineChange> {
    let comparison = widget.comparison.as_ref()?;
    let [recent, earlier] = row.get(widget.query.measures.len()..)? else { return None };
    let (recent, earlier) = (digits::number(recent)?, digits::number(earlier)?);
    let (change, unit) = match format {
        NumberFormat::Percent => (recent - earlier, " pt"),
        _ if comparison.absolute => (recent - earlier, ""),
        // A change from nothing has no size, and one from a loss has a misleading sign.
        _ if earlier <= 0.0 => return None,
        _ => ((recent - earlier) / earlier, "%"),
    };
    let size = match unit {
        "" => format.full(change.abs()),
        _ => NumberFormat::Percent.full(change.abs().max(0.001)).replace('%', unit),
    };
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
