//! A reading while it is put together, and the phrases that it is made from.

use std::ops::Range;

use chalkline_spec::Aggregate;

use super::{Change, Purpose, Reading, Setting};
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::grammar::tree::{Grouping, Item, Quantity, Restriction, When};
use crate::builtin::grammar::{Cover, Grammar, Placed};
use crate::builtin::link::{Link, Sense, stakes};
use crate::builtin::schema::columns;

pub struct Sheet<'s, 'a> {
    pub grammar: &'s Grammar<'a>,
    pub phrases: Vec<&'s Placed<'a>>,
    pub setting: Setting<'s>,
}

/// A phrase, with the joining words before it.
#[derive(Clone)]
pub struct Head<T> {
    pub value: T,
    pub span: Range<usize>,
    pub lead: Vec<Cue>,
    /// Where those words end.
    pub led_from: usize,
}

#[derive(Clone)]
pub struct Frame<'a> {
    pub reading: Reading<'a>,
    pub evidence: Evidence,
    pub measures: Vec<Head<Quantity<'a>>>,
    pub groups: Vec<Head<Grouping<'a>>>,
    pub filters: Vec<Head<Restriction>>,
    pub whens: Vec<Head<When<'a>>>,
    /// An aggregate of what is a summary already.
    pub outer: Option<Aggregate>,
    /// The place of a date that is the part in a share, once it has its column.
    pub dated_part: Option<usize>,
    /// Whether the measure was not named.
    pub is_default: bool,
}

impl<T> Head<T> {
    pub fn follows(&self, cues: &[Cue]) -> bool {
        self.lead.iter().any(|cue| cues.contains(cue))
    }

    pub fn is_grouped_by(&self) -> bool {
        self.lead.iter().any(|cue| cue.groups())
    }

    pub fn is_listed(&self) -> bool {
        self.follows(&[Cue::And, Cue::Comma, Cue::Or])
    }

    pub fn with<U>(&self, value: U) -> Head<U> {
        Head { value, span: self.span.clone(), lead: self.lead.clone(), led_from: self.led_from }
    }

    /// One that the words do not hold.
    pub fn implied(value: T, lead: Cue) -> Self {
        Self { value, span: 0..0, lead: vec![lead], led_from: 0 }
    }
}

impl<'s, 'a> Sheet<'s, 'a> {
    pub fn new(grammar: &'s Grammar<'a>, cover: &'s Cover<'a>, setting: Setting<'s>) -> Self {
        Self { grammar, phrases: cover.phrases.iter().map(|phrase| &**phrase).collect(), setting }
    }

    pub fn word(&self, index: usize) -> &str {
        self.grammar.lattice.word(index)
    }

    pub fn said(&self, span: &Range<usize>) -> String {
        self.grammar.lattice.typed(span.clone()).to_lowercase()
    }

    /// Those that its phrases use.
    pub fn links(&self) -> impl Iterator<Item = &'s Link<'a>> + Clone {
        self.phrases.iter().flat_map(|phrase| &phrase.links).map(|id| self.grammar.link(*id))
    }

    pub fn phrase_at(&self, index: usize) -> Option<&'s Placed<'a>> {
        self.phrases.iter().find(|phrase| phrase.span.contains(&index)).copied()
    }

    /// Whether the token is left out, or at most says which date is meant.
    pub fn is_idle(&self, index: usize) -> bool {
        self.phrase_at(index).is_none_or(|phrase| matches!(phrase.item, Item::Dated(_)))
    }

    /// The last place at which the noun for what is counted or shared out may start.
    pub fn opening(&self) -> usize {
        self.cues().find(|(cue, _)| matches!(cue, Cue::Count | Cue::Share)).map_or(0, |(_, span)| span.end + 1)
    }

    /// Its floating cues, each with where it stands.
    pub fn cues(&self) -> impl Iterator<Item = (Cue, Range<usize>)> {
        self.phrases
            .iter()
            .filter_map(|phrase| if let Item::Cue(cue) = phrase.item { Some((cue, phrase.span.clone())) } else { None })
    }

    pub fn find(&self, cue: Cue) -> Option<Range<usize>> {
        self.cues().find(|(other, _)| *other == cue).map(|(_, span)| span)
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.find(cue).is_some()
    }

    /// Whether words that no phrase takes are this cue.
    pub fn mentions(&self, cue: Cue) -> bool {
        self.grammar
            .lattice
            .links
            .iter()
            .any(|link| link.sense == Sense::Cue(cue) && link.span.clone().any(|index| self.phrase_at(index).is_none()))
    }

    /// "last visit date" is a figure, whatever this cover makes of the words.
    pub fn names_date_end(&self) -> bool {
        let is_end = |link: &&Link| matches!(link.sense, Sense::Cue(Cue::Opening | Cue::Closing | Cue::Aggregate(_)));
        let is_date = |link: &&Link| {
            matches!(link.sense, Sense::Column(column) if column.data_type.is_date()) && link.evidence.score > -0.5
        };
        let links = &self.grammar.lattice.links;
        links.iter().filter(is_end).any(|end| links.iter().filter(is_date).any(|date| date.span.start == end.span.end))
    }

    pub fn is_ranked(&self) -> bool {
        self.cues().any(|(cue, _)| is_rank(cue))
            || self.phrases.iter().any(|phrase| matches!(phrase.item, Item::Limit(_)))
    }

    pub fn is_sorted(&self) -> bool {
        self.cues().any(|(cue, _)| matches!(cue, Cue::Sort | Cue::Direction(_) | Cue::Alphabetical))
    }

    /// Whether the words from here on only say that what went before splits the chart: "to the legend".
    fn ends_in_split(&self, start: usize) -> bool {
        let stakes = &self.grammar.stakes[start..];
        let clause =
            stakes.iter().take_while(|stake| !stake.joints.iter().any(|cue| matches!(cue, Cue::Comma | Cue::Stop)));
        let clause: Vec<_> = clause.zip(start..).collect();
        let leads = |cue: &Cue| matches!(cue, Cue::To | Cue::In | Cue::As | Cue::Split);
        clause.first().is_some_and(|(first, _)| first.joints.iter().any(leads))
            && clause.last().is_some_and(|(last, _)| last.joints.contains(&Cue::Split))
            && clause.iter().all(|(_, index)| self.phrase_at(*index).is_none())
    }

    /// The nearest joining words before a phrase, past whatever only describes it.
    fn head<T>(&self, value: T, phrase: &Placed) -> Head<T> {
        let is_noun = matches!(phrase.item, Item::Measure(_) | Item::Group(_));
        let mut index = phrase.span.start;
        if matches!(phrase.item, Item::Group(_)) && self.ends_in_split(phrase.span.end) {
            return Head { value, span: phrase.span.clone(), lead: vec![Cue::Split], led_from: index };
        }
        let lead = loop {
            let Some(before) = index.checked_sub(1) else { break Vec::new() };
            let joints = &self.grammar.stakes[before].joints;
            match self.phrase_at(before) {
                Some(other)
                    if matches!(other.item, Item::Measure(_) | Item::Group(_)) && other.span != phrase.span
                        || !is_noun && matches!(other.item, Item::Filter(_)) =>
                {
                    break Vec::new();
                }
                Some(Placed { item: Item::Cue(Cue::Multiples | Cue::Stacked), .. }) if is_noun => {
                    break vec![Cue::Split];
                }
                Some(Placed { item: Item::Cue(Cue::Sort), span, .. }) if self.word(span.end - 1) == "by" => {
                    break vec![Cue::By];
                }
                Some(other) => index = other.span.start,
                // "each of the", "by number of", "by total of".
                None if joints.is_empty()
                    || joints == &[Cue::Of]
                        && (before == 0
                            || self.phrase_at(before - 1).is_none_or(|other| {
                                matches!(other.item, Item::Cue(Cue::Count | Cue::Aggregate(_)))
                            }) && matches!(
                                self.word(before - 1),
                                "each"
                                    | "type"
                                    | "types"
                                    | "kind"
                                    | "number"
                                    | "sum"
                                    | "average"
                                    | "count"
                                    | "level"
                                    | "name"
                                    | "names"
                                    | "group"
                            )) =>
                {
                    if is_noun
                        && matches!(self.word(before), "a" | "an")
                        && matches!(phrase.item, Item::Group(Grouping::Period(..)))
                        && before > 0
                    {
                        break vec![Cue::Per];
                    }
                    index = before;
                }
                None => break joints.clone(),
            }
        };
        Head { value, span: phrase.span.clone(), lead, led_from: index }
    }
}

pub fn is_rank(cue: Cue) -> bool {
    matches!(cue, Cue::Top(_) | Cue::Worst | Cue::Most(_) | Cue::Commonest(_) | Cue::Extreme(_))
}

impl<'a> Frame<'a> {
    pub fn new(sheet: &Sheet<'_, 'a>) -> Self {
        let (evidence, measures, groups, filters, whens, outer, dated_part, is_default) = Default::default();
        let reading = Reading::new(sheet.grammar.lattice.dataset);
        let mut frame = Self { reading, evidence, measures, groups, filters, whens, outer, dated_part, is_default };
        for phrase in &sheet.phrases {
            frame.evidence.add(&phrase.evidence);
            match &phrase.item {
                Item::Measure(quantity) => frame.measures.push(sheet.head(quantity.clone(), phrase)),
                Item::Group(grouping) => frame.groups.push(sheet.head(grouping.clone(), phrase)),
                Item::Filter(restriction) => frame.filters.push(sheet.head(restriction.clone(), phrase)),
                Item::When(when) => frame.whens.push(sheet.head(when.clone(), phrase)),
                Item::NoBlanks => frame.reading.skips_blanks = true,
                _ => {}
            }
        }
        frame
    }

    pub fn note(&mut self, feature: Feature, amount: impl Into<f32>) {
        self.evidence.note(feature, amount);
    }

    pub fn noting(mut self, feature: Feature, amount: impl Into<f32>) -> Self {
        self.note(feature, amount);
        self
    }

    pub fn is_change(&self) -> bool {
        self.reading.change.is_some()
    }

    pub fn has_time(&self) -> bool {
        let is_time = |group: &Head<Grouping>| {
            matches!(group.value, Grouping::Period(..))
                || matches!(group.value, Grouping::Column(column) if columns::is_time(&column))
        };
        self.groups.iter().any(is_time)
    }
}

/// Decides between a new widget and a change to the one that is there.
pub fn settle_purpose<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let mut outgoing = Reading::new(frame.reading.dataset);
    let mut has_outgoing = false;
    for phrase in &sheet.phrases {
        let Item::Outgoing(item) = &phrase.item else { continue };
        has_outgoing = true;
        match &**item {
            Item::Measure(quantity) => outgoing.measures.push(quantity.clone()),
            Item::Group(grouping) if grouping.column().is_some() => outgoing.groupings.push(grouping.clone()),
            Item::Filter(restriction) => outgoing.conditions.push(restriction.condition.clone()),
            Item::Cue(Cue::Aggregate(function)) => {
                outgoing.change = Some(Change {
                    aggregate: Some(*function),
                    outgoing: Reading::new(outgoing.dataset).into(),
                    adds: false,
                    replaces: true,
                });
            }
            _ => {}
        }
    }
    let Some(widget) = sheet.setting.widget else { return vec![frame.noting(Feature::IdleAggregate, has_outgoing)] };
    let is_subject = |measure: &Head<Quantity>| {
        !measure.is_grouped_by()
            && (!measure.value.is_count()
                || sheet.has(Cue::Count)
                || sheet.said(&measure.span).contains(' ')
                || !frame.groups.is_empty() && !measure.follows(&[Cue::Only, Cue::Split]))
    };
    let is_own = |group: &Head<Grouping>| {
        widget.query.dimensions.iter().any(|by| group.value.column().is_none_or(|column| column.name == by.column()))
    };
    let names_group = frame
        .groups
        .iter()
        .any(|group| !group.is_grouped_by() && !group.is_listed() && !group.value.is_dated() && !is_own(group));
    // An amount before a "by" is the subject, even where this cover leaves it out.
    let leads = |link: &Link| {
        let is_amount = matches!(link.sense, Sense::Column(column) if columns::is_quantity(&column));
        let is_next = |group: &Head<Grouping>| {
            group.is_grouped_by() && (1..3).contains(&group.led_from.wrapping_sub(link.span.end))
        };
        is_amount
            && link.evidence.score > -0.5
            && frame.groups.iter().any(is_next)
            && sheet.phrase_at(link.span.start).is_none()
    };
    // What is counted may be in no phrase yet, since a later step finds the key that it names.
    let counts_things = |count: Range<usize>| {
        let is_thing = |link: &Link| link.span.start >= count.end && !matches!(link.sense, Sense::Cue(_));
        let follows_by = sheet.grammar.stakes[..count.start].iter().flat_map(|it| &it.joints).any(|cue| cue.groups());
        !frame.groups.is_empty() || !follows_by && sheet.grammar.lattice.links.iter().any(is_thing)
    };
    let has_measure = frame.measures.iter().any(is_subject)
        || sheet.grammar.lattice.links.iter().any(leads)
        || sheet.names_date_end()
        || sheet.find(Cue::Count).is_some_and(counts_things)
        || sheet.mentions(Cue::Count) && sheet.word(0) == "count" && !frame.groups.is_empty();
    let is_whole = has_measure && !frame.groups.is_empty() || names_group && sheet.is_ranked();
    let replaces = has_outgoing || sheet.mentions(Cue::Instead);
    let is_change = match sheet.setting.purpose {
        Purpose::Change => true,
        _ if replaces => true,
        Purpose::MaybeChange => !is_whole,
        Purpose::Request | Purpose::Topic => {
            !has_measure && !names_group && !sheet.has(Cue::Cohort) || sheet.is_sorted() && frame.groups.is_empty()
        }
    };
    if is_change {
        let is_split = frame.groups.iter().any(|group| group.follows(&[Cue::Split]))
            || sheet.has(Cue::Stacked)
            || sheet.has(Cue::Multiples)
            || sheet.mentions(Cue::Split)
            || sheet.mentions(Cue::Compare);
        let adds = !replaces && (is_split || sheet.mentions(Cue::Verb(Verb::Add)));
        frame.reading.change = Some(Change { aggregate: None, outgoing: outgoing.into(), adds, replaces });
        frame.note(Feature::Change, 1.0);
        let narrows = sheet.mentions(Cue::Only) || !frame.filters.is_empty() || !frame.whens.is_empty();
        let is_unasked = frame.evidence.has(Feature::UnaskedSum);
        let is_amount = |measure: &Head<Quantity>| {
            (measure.value.bare_column().is_some() || is_unasked) && !measure.is_grouped_by()
        };
        let is_tested = sheet.is_ranked() || sheet.phrases.iter().any(|phrase| matches!(phrase.item, Item::Test(_)));
        let amount = frame.measures.iter().find(|it| narrows && !is_tested && !replaces && is_amount(it));
        let is_loose = |amount: &Head<Quantity>| {
            super::fit::looseness(sheet, &amount.span) > 0.2
                || stakes::is_verb_form(&sheet.grammar.lattice, amount.span.start)
        };
        let (is_changed, is_loose) = (amount.is_some(), amount.is_some_and(is_loose));
        frame.note(Feature::ChangeOfMeasure, is_changed);
        frame.note(Feature::LooseChangeOfMeasure, is_loose);
        frame.note(Feature::ChangeWithSubject, is_whole && sheet.setting.purpose != Purpose::Change);
    }
    let dataset = frame.reading.dataset;
    if dataset.id != widget.query.dataset {
        let is_reached = dataset.path_to(&widget.query.dataset).is_some();
        frame.note(
            Feature::OffFocus,
            if !is_change {
                0.1
            } else if is_reached {
                1.0
            } else {
                1.5
            },
        );
    }
    vec![frame]
}
