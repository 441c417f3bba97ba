//! The title that follows a form's fields.

use super::Form;
use super::headings::own_noun;
use crate::wording::{self, capitalised, listed, phrase, plural};
use crate::{
    Among, Clause, Column, Condition, Dataset, Dimension, Figure, Having, Kind, Measure, Positions, Query, Threshold,
    Top, Transform, Widget,
};

/// What a generated title has besides its fields.
const TITLE_WORDS: &str = "total average number of by per over time and against top bottom distribution share daily";

impl Form {
    /// The title that follows the fields.
    pub fn title_in(&self, dataset: &Dataset) -> String {
        self.usual_title(&Vec::from_iter(dataset.columns.iter().filter_map(Column::without_totals)))
    }

    /// Whether a title says nothing but what the fields do, and so must change with them.
    pub(super) fn explains_title(&self, widget: &Widget) -> bool {
        let words = |text: &str| -> Vec<String> {
            let parts = wording::name_parts(text).into_iter();
            parts.map(|word| word.to_lowercase().trim_end_matches("ly").trim_end_matches('s').to_owned()).collect()
        };
        let known = words(&format!("{} {} {TITLE_WORDS}", self.usual_title(&[]), widget.describe()));
        words(&widget.title).iter().all(|word| known.contains(word))
    }

    fn usual_title(&self, unspoken: &[Clause]) -> String {
        let mut query = self.settled();
        query.filters.retain(|condition| unspoken.iter().all(|clause| condition != clause));
        if let Some(cohorts) = query.cohorts() {
            return cohorts.title() + &scope(&query.own_filters());
        }
        let Query { dimensions, measures, .. } = &query;
        let is_aside = |measure: &Measure| measures.len() > 1 && measure.transform.is_some_and(Transform::is_share);
        let named = measures.iter().enumerate().filter(|(at, measure)| *at == 0 || !is_aside(measure));
        let what = match (self.kind, measures.first().and_then(Measure::summary), dimensions.first()) {
            (Kind::Text, ..) => return "Note".to_owned(),
            (Kind::Histogram, None, Some(bins)) if dimensions.len() == 1 => {
                return format!("Distribution of {}", bins.noun());
            }
            (Kind::Box, Some((_, column)), _) => format!("spread of {}", phrase(column)),
            _ => listed(named.map(|(_, measure)| phrase(&measure.name)), "and"),
        };
        let subject = match (query.top.filter(|_| self.kind != Kind::Box), measures.first()) {
            (Some(top), Some(first)) => leaders(top, dimensions, first),
            _ if dimensions.is_empty() => what,
            _ => format!("{what} by {}", listed(dimensions.iter().map(own_noun), "and")),
        };
        let among = query.among.iter().map(|among| format!(", for {}", members(among, &query)));
        let kept = among.chain((!query.having.is_empty()).then(|| format!(", with {}", tests(&query))));
        let top = query.top.filter(|_| self.kind == Kind::Box);
        let cut = Query { filters: Vec::new(), among: Vec::new(), having: Vec::new(), top, ..query.clone() };
        capitalised(&format!("{subject}{}{}{}", scope(&query.filters), kept.collect::<String>(), cut.describe_scope()))
    }
}

pub(super) fn scope(filters: &[Condition]) -> String {
    if filters.is_empty() { String::new() } else { format!(",{}", Condition::scope(filters)) }
}

fn nouns(dimensions: &[Dimension], is_meant: impl Fn(usize) -> bool) -> String {
    listed(dimensions.iter().enumerate().filter(|(at, _)| is_meant(*at)).map(|(_, by)| by.key_noun()), "and")
}

/// "top 3 products in each region by total sales".
fn leaders(top: Top, dimensions: &[Dimension], by: &Measure) -> String {
    let (ranked, each) =
        (nouns(dimensions, |at| !top.within.contains(at)), nouns(dimensions, |at| top.within.contains(at)));
    let ranked = if top.keep == 1 { ranked } else { format!("{} {}", top.keep, plural(&ranked)) };
    let each = if each.is_empty() { each } else { format!(" in each {each}") };
    format!("{} {ranked}{each} by {}", if top.lowest { "bottom" } else { "top" }, phrase(&by.name))
}

/// "the top 10 customers by total sales", "customers with total sales over 10,000".
fn members(among: &Among, outer: &Query) -> String {
    let who = match among.top.zip(among.measures.first()) {
        Some((top, first)) => format!("the {}", leaders(top, &among.dimensions, first)),
        None => plural(&nouns(&among.dimensions, |_| true)),
    };
    if among.having.is_empty() { who } else { format!("{who} with {}", tests(&among.query(outer, 0))) }
}

/// "total sales over 10,000 and rows over the region’s average".
fn tests(query: &Query) -> String {
    let measure = |figure: &Figure| figure.measure(&query.measures).cloned().unwrap_or_else(Measure::row_count);
    let average = |within: Positions| match nouns(&query.dimensions, |at| within.contains(at)) {
        all if all.is_empty() => "the average".to_owned(),
        group => format!("the {group}’s average"),
    };
    let test = |test: &Having| {
        let bar = match (&test.than, query.averaged_within(test)) {
            (Threshold::Date(_), _) => return test.describe(&query.dimensions, &query.measures),
            (Threshold::Number(number), _) => measure(&test.of).format.exact(*number),
            (Threshold::Measure(_), Some(within)) => average(within),
            (Threshold::Measure(other), None) => phrase(&measure(other).name),
        };
        format!("{} {} {bar}", phrase(&measure(&test.of).name), test.is.words())
    };
    listed(query.having.iter().map(test), "and")
}
