use chalkline_spec::{
    Aggregate, Aim, Attainment, Calculation, Comparison, Measure, NumberFormat, Polarity, Table, Value, Widget, wording,
};
use chrono::Datelike;

use crate::Colour;
use crate::digits::{self, BLANK};

const LONGEST_FIGURE: usize = 13;
/// A smaller change would be written as 0.0%, so it has no direction.
const LEAST_CHANGE: f64 = 0.0005;

/// A headline figure, written out.
#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
    /// In full unless that is too long for a card, or the widget is rounded.
    pub text: String,
    pub full: String,
    pub change: Option<HeadlineChange>,
    /// "82.0% of target 1,000", or "Target 15.0%" where a part of it would mean nothing.
    pub target: Option<String>,
    pub attainment: Option<Attainment>,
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

impl Tone {
    pub fn colour(self) -> Colour {
        match self {
            Self::Good => Colour::Positive,
            Self::Bad => Colour::Negative,
            Self::Neutral => Colour::Muted,
        }
    }
}

impl Headline {
    /// What stands beneath the figure, a line at a time, each with what leads it in colour.
    pub fn lines(&self, widget: &Widget) -> Vec<(Option<(String, Colour)>, String)> {
        let change = self.change.iter().map(|it| (Some((it.text.clone(), it.tone.colour())), it.label.clone()));
        let mark = self.attainment.map(|it| (format!("{} {}", it.symbol(), it.words()), Colour::of(it)));
        let mut lines: Vec<_> = change.chain(self.target.iter().map(|target| (mark.clone(), target.clone()))).collect();
        let dates = widget.style.labels.as_ref().and_then(|labels| labels.dates.clone());
        match dates {
            _ if lines.is_empty() => lines.push((None, widget.subtitle())),
            Some(dates) if self.change.is_none() => lines.insert(0, (None, dates)),
            Some(_) | None => {}
        }
        lines
    }
}

pub(crate) fn is_count(measure: &Measure) -> bool {
    matches!(
        measure.calculation,
        Calculation::Rows { .. } | Calculation::Aggregate { function: Aggregate::Count | Aggregate::DistinctCount, .. }
    )
}

/// As a report quotes it.
pub(crate) fn rounded(measure: &Measure, number: f64) -> String {
    measure.format.rounded(number, is_count(measure))
}

pub fn headline(widget: &Widget, table: &Table) -> Headline {
    let row = table.rows.first().filter(|_| widget.query.dimensions.is_empty());
    let Some((row @ [value, ..], measure)) = row.map(Vec::as_slice).zip(widget.query.measures.first()) else {
        return Headline {
            text: BLANK.to_owned(),
            full: BLANK.to_owned(),
            change: None,
            target: None,
            attainment: None,
        };
    };
    let full = digits::full(value, &measure.format);
    let text = match digits::number(value) {
        Some(number) if widget.style.rounded => rounded(measure, number),
        Some(number) if full.chars().count() > LONGEST_FIGURE => measure.format.compact(number),
        Some(_) | None => full.clone(),
    };
    let goal = widget.style.goals.iter().find(|goal| goal.measure == measure.name);
    let aim = match goal {
        Some(goal) => goal.target_in(&widget.query.measures, row).map(|target| match &goal.target {
            Aim::Number(_) => ("Target", target),
            Aim::Measure(name) => (if name.to_lowercase().contains("budget") { "Budget" } else { "Target" }, target),
        }),
        None => widget.style.references.first().map(|line| (line.label.as_str(), line.value)),
    };
    let attainment = goal.and_then(|goal| goal.attainment(&widget.query.measures, row));
    Headline {
        text,
        full,
        target: aim.filter(|(_, aim)| aim.is_finite()).map(|aim| target(widget, aim, value, measure)),
        attainment,
        change: change(widget, table, measure),
    }
}

fn target(widget: &Widget, (label, goal): (&str, f64), value: &Value, measure: &Measure) -> String {
    let is_amount = measure.calculation.is_additive() && measure.format != NumberFormat::Percent && goal > 0.0;
    let part = digits::number(value).map(|number| number / goal).filter(|part| is_amount && (0.0..1e4).contains(part));
    let goal = if widget.style.rounded { rounded(measure, goal) } else { measure.format.full(goal) };
    let Some(part) = part else {
        let follows_status = label == "Target" && !widget.style.goals.is_empty();
        return if follows_status { format!("of {goal}") } else { format!("{label} {goal}") };
    };
    // Rounding must not say that a target is just met when it is not.
    let part = if part < 1.0 {
        part.min(0.999)
    } else if part > 1.0 {
        part.max(1.001)
    } else {
        part
    };
    let part = NumberFormat::Percent.full(part);
    if widget.style.goals.is_empty() || label != "Target" && !widget.style.rounded {
        format!("{part} of {} {goal}", wording::phrase(label))
    } else if label == "Target" {
        format!("{part} of {goal}")
    } else {
        format!("{part} of {}", wording::phrase(label))
    }
}

/// How far a figure has moved: whether up, and by "23.1%", "1.1 pt" or an amount. No move has no direction.
pub(crate) fn movement(measure: &Measure, recent: f64, earlier: f64, absolute: bool) -> Option<(Option<bool>, String)> {
    let (change, unit) = match measure.format {
        NumberFormat::Percent => (recent - earlier, " pt"),
        _ if absolute => (recent - earlier, ""),
        // A change from nothing has no size, and one from a loss has a misleading sign.
        _ if earlier <= 0.0 => return None,
        _ => ((recent - earlier) / earlier, "%"),
    };
    let size = match unit {
        "" => measure.format.full(change.abs()),
        _ => NumberFormat::Percent.full(change.abs().max(0.001)).replace('%', unit),
    };
    (change * 100.0)
        .is_finite()
        .then(|| if change.abs() < LEAST_CHANGE { (None, format!("0.0{unit}")) } else { (Some(change > 0.0), size) })
}

/// One of a widget's figures in the earlier days, unless a change from it would rest on too few rows.
pub(crate) fn earlier_figure(table: &Table, place: usize) -> Option<f64> {
    let compared = table.compared.as_ref().filter(|compared| compared.too_few.get(place) == Some(&false))?;
    digits::number(compared.earlier.rows.first()?.get(place)?)
}

/// The recent and the earlier figure of a headline's change, and the words that follow it.
pub fn compared_figures(widget: &Widget, table: &Table) -> Option<(f64, f64, String)> {
    let (comparison, row, measure) = (widget.comparison.as_ref()?, table.rows.first()?, widget.query.measures.first()?);
    Some(if widget.covers_recent_days() {
        (digits::number(row.first()?)?, earlier_figure(table, 0)?, both_stretches(widget, comparison))
    } else {
        // The figure above covers more days than the change does, so the change gives its own.
        let [recent, earlier] = row.get(widget.query.measures.len()..)? else { return None };
        let recent =
            digits::number(recent).filter(|_| table.compared.is_none() || earlier_figure(table, 0).is_some())?;
        (recent, digits::number(earlier)?, format!("to {}, {}", rounded(measure, recent), comparison.label))
    })
}

fn change(widget: &Widget, table: &Table, measure: &Measure) -> Option<HeadlineChange> {
    let (comparison, (recent, earlier, label)) = widget.comparison.as_ref().zip(compared_figures(widget, table))?;
    let (is_up, size) = movement(measure, recent, earlier, comparison.absolute)?;
    let tone = match (comparison.polarity, is_up) {
        (Polarity::RiseIsGood, Some(true)) | (Polarity::RiseIsBad, Some(false)) => Tone::Good,
        (Polarity::RiseIsGood, Some(false)) | (Polarity::RiseIsBad, Some(true)) => Tone::Bad,
        (Polarity::Neutral, _) | (_, None) => Tone::Neutral,
    };
    let text = is_up.map_or_else(|| size.clone(), |is_up| format!("{} {size}", if is_up { '▲' } else { '▼' }));
    Some(HeadlineChange { text, label, tone })
}

/// "2025 vs 2024", in few enough words for a card.
fn both_stretches(widget: &Widget, Comparison { recent, earlier, label, .. }: &Comparison) -> String {
    let dates = widget.style.labels.as_ref().and_then(|labels| labels.dates.as_deref()).unwrap_or_default();
    let is_a_year_back =
        (0..2).all(|end| recent[end].year() == earlier[end].year() + 1 && recent[end].month() == earlier[end].month());
    match () {
        () if dates.len() + label.len() <= 16 || !is_a_year_back => format!("{dates} vs {label}"),
        () if recent[0].year() != recent[1].year() => format!("{dates} vs a year before"),
        () if recent[0].ordinal() == 1 && !dates.starts_with("Jan") => {
            format!("YTD {} vs {}", recent[0].year(), earlier[0].year())
        }
        () => format!("{dates} vs {}", earlier[0].year()),
    }
}
