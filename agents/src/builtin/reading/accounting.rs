//! Charges a reading for the words that it leaves out.

mod definitions;
mod places;

use super::frame::{Frame, Sheet};
use super::{Derivation, Purpose, Reading};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Class};
use crate::builtin::english::words::distinct;
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::grammar::Placed;
use crate::builtin::grammar::tree::{Item, Operand, Quantity};
use crate::builtin::link::{Link, Sense, stakes};
use crate::builtin::schema::columns;

/// What a reading has accounted for.
struct Account<'r, 's, 'a> {
    sheet: &'r Sheet<'s, 'a>,
    reading: &'r Reading<'a>,
    /// For each token, whether a phrase takes it.
    taken: &'r [bool],
    columns: Vec<&'r str>,
    has_definition: bool,
}

pub fn close<'a>(frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Derivation<'a> {
    let stakes = &sheet.grammar.stakes;
    let defined = definitions::start(&frame, sheet);
    let Frame { mut reading, mut evidence, measures, groups, filters, is_default, .. } = frame;
    reading.measures = measures.into_iter().map(|measure| measure.value).collect();
    reading.groupings = groups.into_iter().map(|group| group.value).collect();
    reading.conditions = distinct(filters.into_iter().map(|filter| filter.value.condition).chain(reading.conditions));

    let taken = taken(sheet);
    let account = Account {
        sheet,
        reading: &reading,
        taken: &taken,
        columns: columns_of(&reading, sheet),
        has_definition: defined.is_some(),
    };
    let costly = (0..stakes.len()).filter(|index| !taken[*index] && stakes[*index].cost.score < 0.0);
    let lost = costly.filter(|index| !account.explains(*index, &mut evidence));
    let unexplained = lost.map(|index| (index, stakes[index].cost.clone())).collect();

    let links = distinct(sheet.phrases.iter().flat_map(|phrase| phrase.links.iter().copied()));
    let mut derivation = Derivation { reading, evidence, links, unexplained };
    if let Some(start) = defined {
        definitions::excuse(&mut derivation, sheet, start);
    }
    charge_words(&mut derivation, sheet, is_default);
    charge_slots(&mut derivation, sheet, &taken);
    charge_asides(&mut derivation.evidence, sheet, defined);
    derivation
}

fn taken(sheet: &Sheet) -> Vec<bool> {
    let takes_all = |phrase: &&&Placed| {
        matches!(phrase.item, Item::Remark | Item::Measure(Quantity::Net(_)))
            || phrase.evidence.has(Feature::OpenVersus)
    };
    let mut taken = vec![false; sheet.grammar.stakes.len()];
    let whole = sheet.phrases.iter().filter(takes_all).map(|phrase| &phrase.span);
    sheet.links().map(|link| &link.span).chain(whole).for_each(|span| taken[span.clone()].fill(true));
    taken
}

impl<'a> Account<'_, '_, 'a> {
    fn over(&self, index: usize) -> impl Iterator<Item = &Link<'a>> {
        self.sheet.grammar.lattice.links.iter().filter(move |link| link.span.contains(&index))
    }

    /// Whether it names a value that a condition lists.
    fn is_picked(&self, link: &Link) -> bool {
        let Sense::Values(column, keys) = &link.sense else { return false };
        let clauses =
            self.reading.conditions.iter().flat_map(|condition| condition.leaves()).filter_map(|leaf| leaf.clause());
        let mut lists =
            clauses.filter(|clause| clause.field.column() == column.name).filter_map(|clause| clause.test.listed());
        lists.any(|listed| keys.iter().any(|key| listed.contains(key)))
    }

    fn is_unused_column(&self, link: &Link) -> bool {
        matches!(link.sense, Sense::Column(column) if !self.columns.contains(&&*column.name))
    }

    /// In a change that only narrows, a plural that the data lacks says whose the rows are: "cash buyers only".
    fn names_kept_rows(&self, index: usize) -> bool {
        let (sheet, reading) = (self.sheet, self.reading);
        reading.change.is_some()
            && reading.measures.is_empty()
            && reading.groupings.is_empty()
            && sheet.mentions(Cue::Only)
            && sheet.phrase_at(index.wrapping_sub(1)).is_some_and(|phrase| matches!(phrase.item, Item::Filter(_)))
            && sheet.grammar.lattice.is_plural(index)
            && self.over(index).all(|link| link.sense == Sense::Rows || stakes::strength(link) < 0.6)
    }

    /// Whether a word that no phrase takes only repeats what the reading has. That is charged for, and costs less.
    fn explains(&self, index: usize, evidence: &mut Evidence) -> bool {
        let (lattice, stake) = (&self.sheet.grammar.lattice, &self.sheet.grammar.stakes[index]);
        let touches = lattice.touches[index].iter().filter(|(column, _)| self.columns.contains(&&*column.name));
        let touch = touches.map(|(_, doubt)| *doubt).reduce(f32::min);
        let is_picked = self.over(index).any(|link| self.is_picked(link));
        let is_said_again =
            self.sheet.links().any(|link| lattice.stems[link.span.clone()].contains(&lattice.stems[index]));
        let is_described = places::is_described(self.sheet, index) || self.names_kept_rows(index);
        if !is_said_again && !stake.is_aside {
            let is_value = |link: &Link| matches!(link.sense, Sense::Values(column, _) if column.profile.distinct > 1);
            evidence.note(Feature::UnusedValue, self.surest(index, |link| is_value(link) && !is_picked));
            let is_for_rows = stake.cost.has(Feature::SkipRows) || is_described;
            evidence
                .note(Feature::UnusedColumn, self.surest(index, |link| self.is_unused_column(link) && !is_for_rows));
        }
        if self.is_firm(index, touch, is_said_again) {
            return false;
        }
        let Some(doubt) = touch.or((is_picked || is_said_again).then_some(0.0)) else {
            evidence.note(Feature::DescribedThing, is_described);
            return is_described;
        };
        // It is less of an echo where it is the whole name of something else.
        let names_another = self.over(index).any(|link| {
            let is_other = self.is_unused_column(link) || matches!(link.sense, Sense::Values(..)) && !is_picked;
            link.span.len() == 1 && link.evidence.score > -0.8 && is_other
        });
        let mut echo = Evidence::default().with(Feature::Echo, 1.0 + 3.0 * doubt);
        echo.add_part(&stake.cost, if names_another && !is_said_again { 0.3 } else { 0.0 });
        evidence.add(if echo.score > stake.cost.score { &echo } else { &stake.cost });
        true
    }

    /// How surely the word is part of a link of some sort that is left out whole.
    fn surest(&self, index: usize, is_of_sort: impl Fn(&Link) -> bool) -> f32 {
        let lost = self.over(index).filter(|link| is_of_sort(link) && !self.taken[link.span.clone()].contains(&true));
        lost.map(|link| stakes::strength(link).powi(3) / link.span.len() as f32).fold(0.0, f32::max)
    }

    /// Whether nothing else can stand in for the word. `touch` is the doubt that it names a column which is used.
    fn is_firm(&self, index: usize, touch: Option<f32>, is_said_again: bool) -> bool {
        let (lattice, cost) = (&self.sheet.grammar.lattice, &self.sheet.grammar.stakes[index].cost);
        let (before, next) = (lattice.word(index.wrapping_sub(1)), lattice.word(index + 1));
        // In "sales, profit and margin", the margin does not stand in for its parts.
        let is_part = |link: &Link| match link.sense {
            Sense::Column(column) if link.evidence.score > -0.2 && columns::is_quantity(&column) => {
                self.reading.measures.iter().all(|measure| measure.operand().and_then(Operand::column) != Some(column))
            }
            _ => false,
        };
        let is_item = matches!(next, "," | "and") && matches!(before, "" | "of" | ",") && !self.has_definition;
        let is_unit = before == "many" && self.over(index).any(|link| matches!(link.sense, Sense::Unit(_)));
        let is_share =
            cost.has(Feature::SkipOperator) && self.over(index).any(|link| link.sense == Sense::Cue(Cue::Share));
        is_item && self.over(index).any(is_part)
            || is_unit && touch.is_none_or(|doubt| doubt > 0.1)
            || is_share && !is_said_again && touch.is_none_or(|doubt| doubt > 0.3)
            || cost.has(Feature::SkipNegation)
            || cost.has(Feature::SkipNumber)
            || lattice.brackets.iter().chain(&lattice.quotes).any(|whole| whole.contains(&index))
    }
}

/// `is_default` says that the measure was not named.
fn charge_words(Derivation { evidence, unexplained, .. }: &mut Derivation, sheet: &Sheet, is_default: bool) {
    let (lattice, stakes) = (&sheet.grammar.lattice, &sheet.grammar.stakes);
    for (index, cost) in unexplained.iter() {
        evidence.add(cost);
        if let Some(feature) = places::position(sheet, *index).filter(|_| cost.score < -2.0) {
            evidence.note(feature, 1.0);
        }
        let is_versus = |beside: usize| stakes.get(beside).is_some_and(|stake| stake.joints.contains(&Cue::Versus));
        let is_compared = is_versus(index.wrapping_sub(1)) || is_versus(index + 1);
        evidence.note(Feature::SkipCompared, is_compared && places::is_noun(sheet, *index) && !stakes[*index].is_aside);
    }
    let may_be_measure = |(index, cost): &(usize, Evidence)| {
        let is_word = cost.has(Feature::SkipUnknown)
            || cost.has(Feature::SkipColumn)
            || vocabulary::is_term(&lattice.stems[*index]);
        is_word
            && !cost.has(Feature::SkipRows)
            && !stakes[*index].is_aside
            && lattice.class(*index) != Some(Class::Vague)
    };
    evidence.note(Feature::DefaultOverWord, is_default && unexplained.iter().any(may_be_measure));
}

fn charge_slots(Derivation { reading, evidence, unexplained, .. }: &mut Derivation, sheet: &Sheet, taken: &[bool]) {
    for index in (0..taken.len()).filter(|index| !taken[*index] && !sheet.grammar.stakes[*index].is_aside) {
        let is_charged = unexplained.iter().any(|(other, _)| *other == index);
        evidence.note(Feature::SkipCompared, !is_charged && places::is_rival_amount(sheet, index, reading));
        if let Some(feature) = places::empty_slot(sheet, index, reading, &|index| taken[index]) {
            // A word that only describes the table's name is no word for its rows.
            let only_describes = |link: &Link| link.span.contains(&index) && link.evidence.has(Feature::RowsByModifier);
            let is_lost = unexplained.iter().any(|(other, cost)| *other == index && !cost.has(Feature::SkipRows))
                || feature == Feature::DanglingBy && sheet.grammar.lattice.links.iter().any(only_describes);
            evidence.note(feature, if is_lost { 1.0 } else { 0.6 });
        }
    }
}

fn charge_asides(evidence: &mut Evidence, sheet: &Sheet, defined: Option<usize>) {
    for phrase in &sheet.phrases {
        let stake = &sheet.grammar.stakes[phrase.span.start];
        let selects = matches!(
            phrase.item,
            Item::Filter(_) | Item::Group(_) | Item::When(_) | Item::Test(_) | Item::Cue(Cue::Top(_) | Cue::Worst)
        );
        let is_aside = stake.is_aside && selects && defined != Some(phrase.span.start);
        evidence.note(Feature::InAside, is_aside);
        evidence.note(Feature::DayInAside, is_aside && matches!(phrase.item, Item::When(_)) && phrase.span.start < 3);
        evidence.note(Feature::InRule, stake.is_rule);
    }
}

/// The names of the columns that a reading uses, and those of the widget that it changes.
fn columns_of<'r>(reading: &'r Reading, sheet: &'r Sheet) -> Vec<&'r str> {
    let mut names: Vec<&str> = sheet.links().filter_map(Link::column).map(|column| &*column.0.name).collect();
    reading.measures.iter().for_each(|measure| names.extend(measure.columns()));
    names.extend(
        reading
            .groupings
            .iter()
            .filter_map(|grouping| grouping.column())
            .chain(reading.time)
            .map(|column| &*column.0.name),
    );
    names.extend(reading.conditions.iter().flat_map(|condition| condition.columns()));
    // In a request that points to no widget, a word for one of its columns starts something new.
    let is_about_widget = reading.change.as_ref().is_some_and(|change| {
        sheet.setting.purpose != Purpose::Request
            || change.replaces
            || sheet.is_sorted()
            || reading.groupings.is_empty() && reading.measures.is_empty()
    });
    names.extend(sheet.setting.widget.filter(|_| is_about_widget).into_iter().flat_map(|widget| widget.query.fields()));
    names
}
