//! Writes a summary's sentences from its query's result, so that they hold under any filter and on any later data.

use chalkline_spec::wording::{capitalised, listed, lowered, phrase};
use chalkline_spec::{Dimension, Measure, NumberFormat, Statement, Table, Value, Widget};

use crate::digits;
use crate::headline::{earlier_figure, movement, rounded};
use crate::prose::{Paragraph, Run};

/// A rate or a change on fewer rows is not worth a sentence.
const LEAST_ROWS: f64 = 20.0;
/// Stands on both sides of a figure, which is set in bold. No text from the data keeps one.
const MARK: char = '\u{1}';

struct Summary<'a> {
    widget: &'a Widget,
    table: &'a Table,
}

pub(crate) fn paragraphs(widget: &Widget, table: &Table) -> Vec<Paragraph> {
    let summary = Summary { widget, table };
    let sentences = widget.style.summary.iter().filter_map(|statement| match statement {
        Statement::Figures { measures, all_dates } => summary.figures(measures, all_dates.as_deref()),
        Statement::Leader { measure, by } => summary.leader(measure, *by),
        Statement::Spread { measure, by, rows } => summary.spread(measure, *by, rows.as_deref()),
        Statement::Latest { measure, by, rows } => summary.latest(measure, *by, rows.as_deref()),
    });
    let mut sentences: Vec<String> = sentences.collect();
    sentences.extend(sentences.is_empty().then(|| "There are no figures for these filters.".to_owned()));
    let paragraph = |sentence: &String| {
        let parts = sentence.split(MARK).enumerate().filter(|(_, part)| !part.is_empty());
        let runs =
            parts.map(|(place, part)| Run { text: part.to_owned(), is_strong: place % 2 == 1, ..Run::default() });
        Paragraph { depth: 1, marker: Some("•".to_owned()), runs: runs.collect(), ..Paragraph::default() }
    };
    sentences.iter().map(paragraph).collect()
}

fn plain(text: &str) -> String {
    text.replace(MARK, "")
}

fn strong(text: &str) -> String {
    format!("{MARK}{}{MARK}", plain(text))
}

fn noun(measure: &Measure) -> String {
    plain(&lowered(measure.name.strip_prefix("Total ").unwrap_or(&measure.name)))
}

/// "up 23.1%", "down 1.1 points" or "level".
fn moved(measure: &Measure, recent: f64, earlier: f64) -> Option<String> {
    Some(match movement(measure, recent, earlier, false)? {
        (Some(is_up), size) => format!("{} {}", if is_up { "up" } else { "down" }, size.replace(" pt", " points")),
        (None, _) => "flat".to_owned(),
    })
}

impl<'a> Summary<'a> {
    fn measure(&self, name: &str) -> Option<(usize, &'a Measure)> {
        self.widget.query.measures.iter().enumerate().find(|(_, measure)| measure.name == name)
    }

    fn whole(&self, place: usize) -> Option<f64> {
        digits::number(self.table.rows.first()?.get(place)?)
    }

    /// Each key of a grouping that has a figure. None if some were left out.
    fn groups(table: &'a Table, by: usize, place: usize) -> Option<Vec<(&'a Value, f64)>> {
        let rows = &table.also.get(by).filter(|groups| !groups.is_cut_short())?.rows;
        let named = rows.iter().filter(|row| row.first().is_some_and(|key| !key.is_null()));
        Some(named.filter_map(|row| Some((&row[0], digits::number(row.get(1 + place)?)?))).collect())
    }

    fn with_few_rows(&self, by: usize, rows: Option<&str>) -> Vec<&'a Value> {
        let counts = rows.and_then(|rows| Self::groups(self.table, by, self.measure(rows)?.0)).unwrap_or_default();
        let all: f64 = counts.iter().map(|(_, rows)| rows).sum();
        let least = if all < 500.0 { LEAST_ROWS / 2.0 } else { LEAST_ROWS };
        counts.into_iter().filter(|(_, rows)| *rows < least).map(|(key, _)| key).collect()
    }

    fn grouping(&self, by: usize) -> Option<(&'a Dimension, String)> {
        let [dimension] = &self.widget.query.also_by.get(by)?[..] else { return None };
        Some((dimension, plain(phrase(&self.widget.key_heading(by)).trim_end_matches(" name"))))
    }

    fn figures(&self, names: &[String], all_dates: Option<&str>) -> Option<String> {
        let told = |name: &String| {
            let (place, measure) = self.measure(name)?;
            let value = self.whole(place)?;
            let change = earlier_figure(self.table, place).and_then(|earlier| moved(measure, value, earlier));
            Some((measure, strong(&rounded(measure, value)), change))
        };
        let mut figures = names.iter().filter_map(told);
        let (lead, value, change) = figures.next()?;
        let dates = self.widget.style.labels.as_ref().and_then(|labels| labels.dates.as_deref());
        let verb = |measure: &Measure| if measure.calculation.is_additive() { "came to" } else { "stood at" };
        let opening = dates
            .map(|dates| format!("{} {dates}, ", if dates.contains('–') { "for" } else { "in" }))
            .unwrap_or_default();
        let against = self.widget.comparison.as_ref().map(|comparison| comparison.label.as_str()).unwrap_or_default();
        let overall = all_dates.filter(|_| dates.is_some()).and_then(|name| self.whole(self.measure(name)?.0));
        let mut first = format!("{opening}{} {} {value}", noun(lead), verb(lead));
        first.extend(change.as_ref().map(|change| format!(", {change} on {against}")));
        first.extend(overall.map(|overall| format!(" ({} over all dates)", rounded(lead, overall))));
        let rest = figures.map(|(measure, value, own)| {
            let own =
                own.map(|own| if change.is_some() { format!(" ({own})") } else { format!(" ({own} on {against})") });
            format!("{} {} {value}{}", noun(measure), verb(measure), own.unwrap_or_default())
        });
        let rest = Some(listed(rest, "and")).filter(|rest| !rest.is_empty());
        Some(capitalised(&first) + &rest.map(|rest| format!("; {rest}")).unwrap_or_default() + ".")
    }

    fn leader(&self, name: &str, by: usize) -> Option<String> {
        let ((place, measure), (dimension, things)) = (self.measure(name)?, self.grouping(by)?);
        let mut groups = Self::groups(self.table, by, place).filter(|groups| groups.len() > 1)?;
        groups.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ((key, value), whole) = (groups[0], self.whole(place)?);
        let are_parts = measure.calculation.is_additive() && whole > 0.0 && groups.iter().all(|group| group.1 >= 0.0);
        let share = are_parts.then(|| format!(", or {} of the total", NumberFormat::Percent.full(value / whole)));
        let leads = if groups[1].1 == value { "shares the lead" } else { "leads" };
        let label = |key: &Value| plain(&dimension.label(key));
        let mut sentence = format!(
            "By {things}, {} {leads} on {} with {}",
            strong(&label(key)),
            noun(measure),
            strong(&rounded(measure, value))
        );
        sentence.extend(share);
        let compared = self.table.compared.as_ref().filter(|_| measure.calculation.is_additive());
        let earlier = compared.and_then(|compared| Self::groups(&compared.earlier, by, place));
        if let Some((earlier, before)) = earlier.zip(earlier_figure(self.table, place)) {
            let of =
                |groups: &[(&Value, f64)], key: &Value| groups.iter().find(|it| it.0 == key).map_or(0.0, |it| it.1);
            let sign = if whole < before { -1.0 } else { 1.0 };
            let moves =
                groups.iter().chain(&earlier).map(|(key, _)| (*key, sign * (of(&groups, key) - of(&earlier, key))));
            let (mover, size) = moves.max_by(|a, b| a.1.total_cmp(&b.1))?;
            let (way, who) = (
                if sign < 0.0 { "fell" } else { "rose" },
                if mover == key { "it also".to_owned() } else { label(mover) },
            );
            sentence.extend((size > 0.0).then(|| format!("; {who} {way} the most, by {}", rounded(measure, size))));
        }
        Some(sentence + ".")
    }

    fn spread(&self, name: &str, by: usize, rows: Option<&str>) -> Option<String> {
        let ((place, measure), (dimension, things)) = (self.measure(name)?, self.grouping(by)?);
        let (mut groups, few) = (Self::groups(self.table, by, place)?, self.with_few_rows(by, rows));
        let all = groups.len();
        groups.retain(|(key, _)| !few.contains(key));
        groups.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [low, .., high] = groups[..] else { return None };
        let [from, to] = [low, high].map(|(_, value)| rounded(measure, value));
        let [lowest, highest] = [low, high].map(|(key, _)| plain(&dimension.label(key)));
        let among = if groups.len() < all { ", leaving out the smallest groups" } else { "" };
        (from != to).then(|| {
            let (from, to) = (strong(&from), strong(&to));
            format!("By {things}, {} ranged from {from} ({lowest}) to {to} ({highest}){among}.", noun(measure))
        })
    }

    fn latest(&self, name: &str, by: usize, rows: Option<&str>) -> Option<String> {
        let ((place, measure), (dimension, _)) = (self.measure(name)?, self.grouping(by)?);
        let Dimension::Period { grain, calendar, .. } = dimension else { return None };
        let mut periods = Self::groups(self.table, by, place)?;
        periods.retain(|(key, _)| !self.table.also[by].partial.contains(key));
        let [.., (before, earlier), (last, value)] = periods[..] else { return None };
        let (peak, highest) = periods.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let label = |key: &Value| dimension.label(key).replace("Week of", "the week of");
        let (period, what) = (grain.noun(), noun(measure));
        let mut sentence =
            format!("The last whole {period}, {}, had {what} of {}", label(last), strong(&rounded(measure, value)));
        let has_rows = self.with_few_rows(by, rows).iter().all(|key| ![before, last].contains(key));
        let is_next = calendar.next(*grain, before.as_date()?) == last.as_date();
        let change = moved(measure, value, earlier).filter(|_| has_rows && is_next);
        sentence.extend(change.map(|change| format!(", {change} on the {period} before")));
        Some(match () {
            () if periods.len() < 4 => sentence + ".",
            () if peak == last => sentence + &format!(", the highest of its {} {period}s.", periods.len()),
            () => format!("{sentence}; the highest was {}, in {}.", rounded(measure, highest), label(peak)),
        })
    }
}
