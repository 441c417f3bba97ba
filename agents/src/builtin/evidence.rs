//! What speaks for or against a reading. Each feature has a weight in `vocabulary/weights.txt`, and a score is the
//! weighted sum. No feature names a word or a column.

use std::sync::LazyLock;

macro_rules! features {
    ($($(#[$meaning:meta])* $name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature { $($(#[$meaning])* $name),* }

        const FEATURES: &[Feature] = &[$(Feature::$name),*];
    };
}

features! {
    /// The score of building nothing.
    Abstain,
    /// The words are exactly the reading's own sentence.
    Canonical,
    Phrase,

    // Links.
    /// How far the words are from those of the name.
    Doubt,
    /// The share of the name that was not said.
    Unsaid,
    HeadUnsaid,
    /// Nothing but cues or verbs link to it.
    Structural,
    Hops,
    /// A value, which may be an ordinary word by chance.
    Value,
    ValueDoubt,
    ValueUnsaid,
    ValueRarity,
    ValueBesideColumn,
    /// A word that is only part of some values.
    Search,
    RowsGeneric, RowsLikely, RowsMentioned, RowsGuessed,
    /// An unknown word stands for a column. Such a reading is only ever offered.
    Wildcard,
    Concept, OtherTable, MisspeltCue,
    /// The rest of the name stands elsewhere in the text.
    SaidElsewhere,
    /// It takes only some words of a longer link.
    Splits,
    /// Words for the rows that also name things of which a row holds only one.
    RowsOverThing,
    /// A word for money stands for the table's largest amount.
    MainAmount,
    /// A loose word stands for a small amount, where there is a larger one.
    MinorAmount,
    /// A verb stands for a value that it is only like.
    ValueFromVerb,
    /// A search that one value alone would pass, or for a common word.
    SearchByChance,
    /// A phrase stands in an aside, and defines nothing.
    InAside,
    /// The cue is more often an ordinary word.
    WeakCue,

    // Words that a reading leaves out.
    SkipNegation, SkipUnsupported, SkipNumber, SkipName, SkipOperator, SkipLook, SkipColumn, SkipEntity, SkipValue, SkipTerm, SkipVerb, SkipVague,
    SkipUnknown,
    /// It stands just before a noun that is used.
    SkipModifier,
    /// It names something that the reading uses anyway.
    Echo,
    /// Nothing follows a "by".
    DanglingBy,
    /// It is what is counted, ranked or asked about.
    SkipObject,
    /// It is one side of a "versus".
    SkipCompared,
    SkipRows,

    // Conditions.
    ImpliedColumn, ImpliedIsMeasured, OutOfRange, Presence, FlagAsCondition, DateAsEvent, Twin, Contradiction, SameColumnAnd,
    /// A test on each row, of an amount that groups are more likely tested on.
    RowTestOnTotals,
    GroupTest, GroupTestOnReading, GroupTestUnnamed, RangeOfKeys, CountBesideAmount, NestedUnmarked, GroupTestWithMeasure,

    // Measures.
    DefaultCount, DefaultTotal, CountsThings, CountsCategories, UnaskedCount, CountOfAmount, UnlistedMeasure, MeasureAfterBy, MeasuresLevel, LookedUpMeasure,
    Obscurity, FarAggregate, IdleAggregate, Formula, ImpliedDuration, ImpliedUnit, IdleUnit, RatioPerThing, RatioPerCategory,
    ExtremeValue, ScopedMeasure, FlagAsRate,
    NestedOverPeriod, NestedOverThing, NestedOverCategory, NestedAfterBy, NestedOfReading, NestedInChart, FlatAveragePerPeriod,

    // Groupings.
    BareGrouping, SubjectGrouping, ByQuantity, ByLevel, ByKey, ByUnique, ByConstant, ByCycle, ByRawDate, ByWhether, PinnedGrouping, ManyGroupings,
    ComparedValues, UncomparedValues, UnrankedThing,

    // Shares, ranks, dates and charts.
    ShareOfTotal, ShareWithin, ShareWithinUnmarked, SharePart, SharePartEarly, SharePartOfTime, SharePartScoped, SharePartBeside, ShareOfMeasures,
    RankWithinUnmarked, RankOfPairs, Among,
    DateCued, DateNotMain, DateSharesWord, DateOutside, IdleDate,
    Scatter, ScatterOfTotals, ScatterOfLevel, UnplottedPair,

    // Tables and changes.
    OffFocus, Superseded, SmallTable, Change, ChangeWithSubject,
}

/// For each feature, the weight that is set by judgement and guides the search, and the fitted one that ranks.
static WEIGHTS: LazyLock<Vec<Option<[f32; 2]>>> = LazyLock::new(|| {
    let lines: Vec<Vec<&str>> =
        include_str!("../../vocabulary/weights.txt").lines().map(|line| line.split_whitespace().collect()).collect();
    let weights = |feature: &Feature| {
        let name = format!("{feature:?}");
        let line = lines.iter().find(|line| line.first() == Some(&&*name))?;
        Some([line.get(1)?.parse().ok()?, line.get(2)?.parse().ok()?])
    };
    FEATURES.iter().map(weights).collect()
});

impl Feature {
    pub fn prior(self) -> f32 {
        WEIGHTS[self as usize].unwrap_or_default()[0]
    }

    pub fn fitted(self) -> f32 {
        WEIGHTS[self as usize].unwrap_or_default()[1]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// By the prior weights.
    pub score: f32,
    pub fitted: f32,
    notes: Vec<(Feature, f32)>,
}

impl Evidence {
    pub fn of(feature: Feature) -> Self {
        Self::default().with(feature, 1.0)
    }

    pub fn note(&mut self, feature: Feature, amount: impl Into<f32>) {
        let amount = amount.into();
        if amount != 0.0 {
            self.score += feature.prior() * amount;
            self.fitted += feature.fitted() * amount;
            self.notes.push((feature, amount));
        }
    }

    pub fn with(mut self, feature: Feature, amount: impl Into<f32>) -> Self {
        self.note(feature, amount);
        self
    }

    pub fn add(&mut self, other: &Self) {
        self.score += other.score;
        self.fitted += other.fitted;
        self.notes.extend(&other.notes);
    }

    pub fn add_part(&mut self, other: &Self, share: f32) {
        other.notes.iter().for_each(|(feature, amount)| self.note(*feature, amount * share));
    }

    pub fn amount(&self, feature: Feature) -> f32 {
        self.notes.iter().filter(|(noted, _)| *noted == feature).map(|(_, amount)| amount).sum()
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.notes.iter().any(|(noted, _)| *noted == feature)
    }

    /// Each feature that it has, with its amount.
    pub fn totals(&self) -> impl Iterator<Item = (Feature, f32)> {
        FEATURES.iter().filter(|feature| self.has(**feature)).map(|feature| (*feature, self.amount(*feature)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_feature_has_a_weight() {
        let missing: Vec<_> = FEATURES.iter().filter(|feature| WEIGHTS[**feature as usize].is_none()).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
