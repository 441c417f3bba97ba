//! Writes a summary's sentences from its query's result, so that they hold under any filter and on any later data.

mod course;
mod mover;

use chalkline_spec::wording::{capitalised, listed, lowered, singular};
use chalkline_spec::{
    Aggregate, Calculation, Comparison, Dimension, Measure, NumberFormat, Statement, Table, Value, Widget,
};

use crate::digits;
use crate::headline::{earlier_figure, is_count, movement, rounded};
use crate::prose::{Paragraph, Run};

const LEAST_SENTENCES: usize = 3;
const MOST_SENTENCES: usize = 4;
/// One order or one group that is less of a total is not worth a sentence.
const LEAST_SHARE: f64 = 0.08;
/// Stands on both sides of a figure, which is set in bold. No text from the data keeps one.
const MARK: char = '\u{1}';

struct Summary<'a> {
    widget: &'a Widget,
    table: &'a Table,
}

pub(crate) fn paragraphs(widget: &Widget, table: &Table) -> Vec<Paragraph> {
    let summary = Summary { widget, table };
    let (mut shifted, mut leaders, mut spare) = (Vec::new(), Vec::new(), Vec::new());
    let mover = summary.mover();
    leaders.extend(mover.as_ref().map(|(by, key, _)| (*by, *key)));
    let sentences = widget.style.summary.iter().filter_map(|statement| match statement {
        Statement::Figures { measures, all_dates } => summary.figures(measures, all_dates.as_deref()),
        Statement::Leader { measure, by, noun, rate } => {
            let (key, sentence) = summary.leader(measure, *by, &plain(noun), rate.as_deref())?;
            // That the largest group leads in something else too is little news.
            if leaders.contains(&(*by, key)) {
                spare.push(sentence.replacen(&format!("{MARK} had the"), &format!("{MARK} also had the"), 1));
                return None;
            }
            leaders.push((*by, key));
            Some(sentence)
        }
        Statement::Largest { measure, by, noun } => summary.largest(measure, *by, &plain(noun)),
        Statement::Gap { measure, target, by } => summary.gap(measure, target, *by),
        Statement::Spread { measure, by, noun, rows } => {
            summary.spread(measure, *by, &plain(noun), rows.as_ref().map(|(name, least)| (name.as_str(), *least)))
        }
        Statement::Shift { measure, by } => summary.shift(measure, *by).inspect(|_| shifted.push(measure)),
        Statement::Coverage { measure, by } => summary.coverage(measure, *by),
        Statement::Latest { measure, .. } if shifted.contains(&measure) => None,
        Statement::Latest { measure, by, rows } => summary.latest(measure, *by, rows.as_deref()),
    });
    let mut sentences: Vec<String> = sentences.take(MOST_SENTENCES).collect();
    if let Some((.., sentence)) = mover {
        sentences.insert(sentences.len().min(1), sentence);
        sentences.truncate(MOST_SENTENCES);
    }
    sentences.extend(spare.into_iter().take(LEAST_SENTENCES.saturating_sub(sentences.len())));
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

/// Whether its name is that of the things which it counts.
fn counts_things(measure: &Measure) -> bool {
    is_count(measure) && noun(measure).split(' ').any(|word| word.ends_with('s'))
}

/// "sales came to 72.9K", "there were 321 orders", "win rate was 63.2%".
fn stated(measure: &Measure, value: &str) -> String {
    match () {
        () if counts_things(measure) && plain(value) == "1" => {
            format!("there was {value} {}", noun(measure).split(' ').map(singular).collect::<Vec<_>>().join(" "))
        }
        () if counts_things(measure) => format!("there were {value} {}", noun(measure)),
        () if measure.calculation.is_additive() && !is_count(measure) => format!("{} came to {value}", noun(measure)),
        () if noun(measure).ends_with('s') => format!("{} stood at {value}", noun(measure)),
        () => format!("{} was {value}", noun(measure)),
    }
}

/// "up 23.1%", "down 1.1 points" or "level".
fn moved(measure: &Measure, recent: f64, earlier: f64) -> Option<String> {
    // An average may be on a scale that has no true zero.
    let is_typical =
        matches!(measure.calculation, Calculation::Aggregate { function: Aggregate::Mean | Aggregate::Median, .. });
    Some(match movement(measure, recent, earlier, is_typical)? {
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

    /// `rows` is the name of the measure that counts them, and how many are enough.
    fn with_few_rows(&self, by: usize, rows: Option<(&str, f64)>) -> Vec<&'a Value> {
        let Some((name, least)) = rows else { return Vec::new() };
        let counts = self.measure(name).and_then(|(place, _)| Self::groups(self.table, by, place)).unwrap_or_default();
        counts.into_iter().filter(|(_, rows)| *rows < least).map(|(key, _)| key).collect()
    }

    fn is_headline(&self, name: &str) -> bool {
        self.widget
            .style
            .summary
            .iter()
            .any(|it| matches!(it, Statement::Figures { measures, .. } if measures.iter().any(|it| it == name)))
    }

    fn grouping(&self, by: usize) -> Option<&'a Dimension> {
        self.widget.query.also_by.get(by)?.first()
    }

    fn largest(&self, name: &str, by: usize, thing: &str) -> Option<String> {
        let (place, measure) = self.measure(name)?;
        let keys = self.widget.query.also_by.get(by)?;
        let rows = &self.table.also.get(by).filter(|groups| !groups.is_cut_short() && groups.rows.len() >= 20)?.rows;
        let sized = rows
            .iter()
            .filter(|row| !row[0].is_null())
            .filter_map(|row| Some((row, digits::number(row.get(keys.len() + place)?)?)));
        let (row, value) = sized.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (key, when) = (
            &row[0],
            keys.get(1).map(|period| format!(" in {}", plain(&period.label(&row[1])).replace("Week", "the week"))),
        );
        let share = Some(value / self.whole(place)?).filter(|share| (LEAST_SHARE..=1.0).contains(share))?;
        let (key, share) = (
            plain(&key.as_f64().map_or_else(|| key.to_string(), |it| it.to_string())),
            NumberFormat::Percent.full(share),
        );
        Some(format!(
            "A single {thing}{}, {key}, accounts for {} of the {}, or {share}.",
            when.unwrap_or_default(),
            strong(&rounded(measure, value)),
            noun(measure)
        ))
    }

    fn gap(&self, name: &str, target: &str, by: Option<usize>) -> Option<String> {
        let ((place, measure), (other, planned)) = (self.measure(name)?, self.measure(target)?);
        let (value, aim) = (self.whole(place)?, self.whole(other)?);
        let share = (aim > 0.0).then(|| format!(" ({})", NumberFormat::Percent.full((value - aim).abs() / aim)));
        let (gap, side) = (strong(&rounded(measure, (value - aim).abs())), if value < aim { "under" } else { "over" });
        let (own, share) = (capitalised(&noun(measure)), share.unwrap_or_default());
        let sources = by.and_then(|by| self.furthest(by, [place, other], (value - aim).signum()));
        let sources = sources.map(|groups| format!("; furthest {side}: {groups}")).unwrap_or_default();
        Some(format!("{own} came in {gap}{share} {side} the {} of {}{sources}.", noun(planned), rounded(measure, aim)))
    }

    /// The three groups in which one measure is furthest from another, in the direction of `sign`.
    fn furthest(&self, by: usize, [own, aim]: [usize; 2], sign: f64) -> Option<String> {
        let (values, aims) = (Self::groups(self.table, by, own)?, Self::groups(self.table, by, aim)?);
        let gap = |(key, value): (&'a Value, f64)| Some((key, sign * (value - aims.iter().find(|it| it.0 == key)?.1)));
        let mut gaps: Vec<(&Value, f64)> = values.into_iter().filter_map(gap).filter(|it| it.1 > 0.0).collect();
        gaps.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (dimension, measure) = (self.grouping(by)?, self.widget.query.measures.get(own)?);
        let told = gaps
            .iter()
            .take(3)
            .map(|(key, gap)| format!("{} ({})", strong(&dimension.label(key)), rounded(measure, *gap)));
        Some(listed(told, "and")).filter(|all| !all.is_empty())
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
        let opening = match dates {
            Some("All dates") | None => String::new(),
            Some(dates) if dates.contains(" – ") => format!("from {}, ", dates.replace(" – ", " to ")),
            Some(dates) => format!("in {dates}, "),
        };
        let against = self.widget.comparison.as_ref().map_or("", |Comparison { label, recent, earlier, .. }| {
            let is_a_year_back = (360..=366).contains(&(recent[0] - earlier[0]).num_days());
            if is_a_year_back && label.contains('–') { "a year before" } else { label }
        });
        let overall = all_dates
            .filter(|_| self.widget.query.clauses().any(|it| matches!(it.field, Dimension::Period { .. })))
            .and_then(|name| self.whole(self.measure(name)?.0));
        let mut first = opening + &stated(lead, &value);
        let before = self.measure(&lead.name).and_then(|(place, _)| earlier_figure(self.table, place));
        let when = if against.starts_with("a year") { against.to_owned() } else { format!("in {against}") };
        first.extend(
            change.as_ref().zip(before).map(|(change, it)| format!(", {change} from {} {when}", rounded(lead, it))),
        );
        let overall =
            overall.map(|it| format!(" Over all dates, {}.", stated(lead, &rounded(lead, it)))).unwrap_or_default();
        let rest = figures.map(|(measure, value, own)| {
            let own =
                own.map(|own| if change.is_some() { format!(" ({own})") } else { format!(" ({own} on {against})") });
            stated(measure, &value) + &own.unwrap_or_default()
        });
        let rest = Some(listed(rest, "and")).filter(|rest| !rest.is_empty());
        Some(capitalised(&first) + &rest.map(|rest| format!("; {rest}")).unwrap_or_default() + "." + &overall)
    }

    fn leader(&self, name: &str, by: usize, things: &str, rate: Option<&str>) -> Option<(&'a Value, String)> {
        let ((place, measure), dimension) = (self.measure(name)?, self.grouping(by)?);
        let mut groups = Self::groups(self.table, by, place).filter(|groups| groups.len() > 1)?;
        groups.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ((key, value), whole) = (groups[0], self.whole(place)?);
        let are_parts =
            measure.calculation.is_additive() && whole > 0.0 && groups.iter().all(|group| group.1 >= -0.03 * whole);
        // The largest of a great many small parts is no finding, and nor is a lead by a hair.
        if are_parts
            && (value < LEAST_SHARE * whole
                || groups.len() > 2
                    && (value < 1.03 * groups[1].1 && groups[2].1 > 0.9 * value
                        || value * groups.len() as f64 <= 1.12 * whole))
        {
            return None;
        }
        let share = are_parts.then(|| format!(", or {} of the total", NumberFormat::Percent.full(value / whole)));
        let most = if noun(measure).ends_with('s') || counts_things(measure) { "most" } else { "highest" };
        let joint = if groups[1].1 == value { "joint " } else { "" };
        let label = |key: &Value| plain(&dimension.label(key));
        let (name, amount) = (strong(&label(key)), strong(&rounded(measure, value)));
        let mut sentence = format!("By {things}, {name} had the {joint}{most} {}: {amount}", noun(measure));
        sentence.extend(share);
        if let Some((place, rate)) = rate.and_then(|rate| self.measure(rate))
            && let Some((_, own)) =
                Self::groups(self.table, by, place).into_iter().flatten().find(|group| group.0 == key)
            // At either end, the group is the outcome itself.
            && ![0.0, 1.0].contains(&own)
            && let Some(overall) = self.whole(place).filter(|overall| (own - overall).abs() > 0.25 * overall.abs())
        {
            let [own, overall] = [own, overall].map(|value| rounded(rate, value));
            return Some((
                key,
                format!("{sentence}; its {} was {}, against {overall} overall.", noun(rate), strong(&own)),
            ));
        }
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
        Some((key, sentence + "."))
    }

    fn spread(&self, name: &str, by: usize, things: &str, rows: Option<(&str, f64)>) -> Option<String> {
        let ((place, measure), dimension) = (self.measure(name)?, self.grouping(by)?);
        let (mut groups, few) = (Self::groups(self.table, by, place)?, self.with_few_rows(by, rows));
        let all = groups.len();
        groups.retain(|(key, _)| !few.contains(key));
        groups.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [low, .., high] = groups[..] else { return None };
        let [from, to] = [low, high].map(|(_, value)| rounded(measure, value));
        let [lowest, highest] = [low, high].map(|(key, _)| plain(&dimension.label(key)));
        let among = if groups.len() < all { ", leaving out the smallest groups" } else { "" };
        let (even, word) =
            if measure.format == NumberFormat::multiple() { (1.0, "under 1 ×") } else { (0.0, "below zero") };
        let short = groups.iter().filter(|group| group.1 < even).count();
        let short = if short > 1 { format!("; {short} of the {} are {word}", groups.len()) } else { String::new() };
        let overall = self.whole(place).filter(|_| measure.format == NumberFormat::Percent && !self.is_headline(name));
        let short = overall.map(|it| format!("; overall it was {}", rounded(measure, it))).unwrap_or_default() + &short;
        (from != to).then(|| {
            let (from, to) = (strong(&from), strong(&to));
            format!("By {things}, {} ranged from {from} ({lowest}) to {to} ({highest}){among}{short}.", noun(measure))
        })
    }
}
