//! What speaks for or against a reading. Each feature has weights in `vocabulary/weights.txt`, and a score is the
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
    // These four bear only on whether the best reading is trusted.
    Baseline,
    /// The log odds of the reading against its rivals.
    Margin,
    /// The logarithm of the number of words.
    Length,
    /// Every word is accounted for, and each name is said as it is spelt.
    Plain,

    /// The words are exactly the reading's own sentence.
    Canonical,
    Phrase,

    // Links.
    /// How far the words are from those of the name.
    Doubt,
    /// The share of the name that was not said.
    Unsaid,
    HeadUnsaid,
    /// The person gave the name.
    Chosen,
    Misspelling,
    Abbreviation,
    /// A preposition that the name lacks stands among its words.
    Gapped,
    /// A word for things stands for their sorts: "campaigns" for Campaign type.
    KindUnsaid,
    /// Those are then ranked or counted.
    RankedKind,
    /// A plural stands for a singular that only describes the name's head: "units" for Unit Price.
    PluralModifier,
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
    /// That word is a term of business, and so may be something that the data lacks.
    GuessedTerm,
    /// An unknown word stands for a column. Such a reading is only ever offered.
    Wildcard,
    /// That column names things, and no sorts of them.
    WildThing,
    /// The word is for someone who does something, and the column holds people.
    WildPerson,
    Concept, OtherTable, MisspeltCue,
    /// The rest of the name stands elsewhere in the text.
    SaidElsewhere,
    /// It takes only some words of a longer link.
    Splits,
    /// A cue is part of a longer one: "least" in "at least".
    SplitsCue,
    /// A cue is also a word for a column.
    CueOverName,
    /// A word for a calculation stands for part of a name that it is only like.
    NameOverCue,
    /// Words for the rows that also name things of which a row holds only one.
    RowsOverThing,
    /// Likewise a state that only some rows are in, or an amount.
    RowsOverState,
    RowsOverAmount,
    /// The words for the rows lack the head of the table's name: "cost" for Cost invoices.
    RowsByModifier,
    /// The table's own noun stands for a state that it is only like.
    StateOverRows,
    /// A word for money stands for the table's largest amount.
    MainAmount,
    /// Another sum of money comes to a third as much, or more.
    RivalAmount,
    /// A loose word stands for a small amount, where there is a larger one.
    MinorAmount,
    /// A verb stands for a value that it is only like.
    ValueFromVerb,
    /// A search that one value alone would pass, or for a common word.
    SearchByChance,
    /// A phrase stands in an aside, and defines nothing.
    InAside,
    /// That phrase opens the text with a day, which would leave out all the others.
    DayInAside,
    /// It stands in words that only say how some rows count.
    InRule,
    /// The cue is more often an ordinary word.
    WeakCue,
    /// A word is only akin to the name.
    LooseWord,
    /// How loosely a condition is linked, where no column is named beside it.
    LooseFilter,
    /// Likewise a second measure, or a grouping that no "by" leads.
    LooseExtra,
    /// A date is grouped by, and the words say nothing of time.
    LooseDate,
    /// Neighbouring words that make up one name are taken for two things.
    Fragments,
    /// How much surer a link of the same words is.
    Outshone,
    /// A term of several words is taken apart.
    BrokenConcept,
    /// Likewise one too long to be there by chance, with some of its words left out. It is never built unasked.
    BrokenLongConcept,

    // Words that a reading leaves out, by their sort.
    SkipNegation,
    /// A chart or a calculation that Chalkline lacks.
    SkipUnsupported,
    SkipNumber,
    /// It is quoted, or has a capital.
    SkipName,
    /// A participle that picks out some rows, such as "refunded".
    SkipState,
    SkipOperator,
    /// A word about the chart's looks.
    SkipLook,
    SkipColumn,
    /// A thing that has a key, or a table.
    SkipEntity,
    SkipValue,
    /// A word of business that the data does not have.
    SkipTerm,
    SkipVerb,
    SkipAdjective,
    SkipVague,
    SkipUnknown,
    /// It stands just before an amount that is used.
    SkipModifier,
    /// Just before a grouping or a condition.
    SkipBeforeKey,
    /// Just after any of them.
    SkipTrailing,
    /// After an "is" or a "with".
    SkipPredicate,
    /// It names something that the reading uses anyway.
    Echo,
    /// Nothing follows a "by".
    DanglingBy,
    /// It is what is counted, ranked or asked about.
    SkipObject,
    /// It is one side of a "versus".
    SkipCompared,
    SkipRows,
    /// It only names what a condition describes: "female patients", "all products".
    DescribedThing,
    /// How surely a word that is left out names a value, whatever its sort.
    UnusedValue,
    /// Likewise a column.
    UnusedColumn,
    /// "different" is asked for, and rows are counted.
    SkipDistinct,
    /// Different values are counted in a column whose values all differ.
    IdleDistinct,
    /// A word that is left out describes what is counted.
    LostModifier,
    /// A noun is left out just after a word that is only near a name: "school rating" for School type.
    LostHead,
    /// A value that describes the rows is left out.
    LostState,
    /// A word for the rows is passed over, and what follows a preposition is counted.
    CountsLater,
    /// The words count another table's rows.
    CountsOtherTable,
    /// The words say "each" or "by how", and nothing is grouped.
    NothingGrouped,
    /// They ask "which" or "who", and nothing is grouped.
    NothingNamed,

    // Conditions.
    /// A number is tested with no column beside it.
    ImpliedColumn,
    /// A plural follows that number, and says what it counts.
    NumberOfThings,
    OutOfRange,
    /// A column's name stands for the rows that have a value in it.
    Presence,
    FlagAsCondition,
    /// The words only come near its name, and have a plainer sense.
    FlagByChance,
    /// "shipped" stands for the rows that have such a date.
    DateAsEvent,
    /// A column is compared with one of a like name.
    Twin,
    /// One side of a comparison is not named.
    ImpliedSide,
    Contradiction,
    SameColumnAnd,
    /// A test on each row, of an amount that groups are more likely tested on.
    RowTestOnTotals,
    GroupTest,
    /// On something that does not add up.
    GroupTestOnReading,
    /// No measure stands near it.
    GroupTestUnnamed,
    /// The groups are not what the words are about.
    GroupTestWithMeasure,
    /// It follows a word for the rows, and so more likely tests each: "orders over 40".
    TestAfterRows,
    RangeOfKeys,
    /// A condition stands where a "by" or an "each" wants its noun.
    FilterAfterBy,
    /// In "excluding A and B", B is kept.
    UnscopedNot,
    /// "from" leads a destination, or "to" an origin.
    WrongWay,

    // Measures.
    DefaultCount,
    DefaultTotal,
    /// "the best" or "the top" are those with most rows, though the table has money to rank by. Or "the worst" have fewest.
    RankedByRows,
    /// Things are ranked by their rows, though each has just one.
    RankedOnes,
    /// "the best" are those with most of the money that comes in.
    RankedByTakings,
    /// The measure is filled in, though a word that may name one is left out.
    DefaultOverWord,
    CountsThings,
    CountsCategories,
    /// Nothing says "how many".
    UnaskedCount,
    CountOfAmount,
    /// Rows are counted, though the words speak of money.
    CountBesideAmount,
    /// No "and" joins it to the one before.
    UnlistedMeasure,
    MeasureAfterBy,
    /// The column is more of a category than an amount.
    MeasuresLevel,
    LookedUpMeasure,
    /// How far down the table's amounts it stands.
    Obscurity,
    FarAggregate,
    /// It changes nothing.
    IdleAggregate,
    /// What is usually averaged is added up, and no word says so.
    UnaskedSum,
    Formula,
    /// Money is added to something else.
    MixedUnits,
    /// One or both of its dates were not named.
    ImpliedDuration,
    ImpliedUnit,
    /// A unit names a column that is in another, which is then converted.
    OtherUnit,
    IdleUnit,
    /// "per" divides by a count of many things.
    RatioPerThing,
    RatioPerCategory,
    /// "highest" is a maximum, and no ranking.
    ExtremeValue,
    /// One side of a formula has a condition of its own.
    ScopedMeasure,
    FlagAsRate,
    /// A rate of some count is taken over a larger count that was not named.
    ImpliedBase,
    /// "how many" adds up the quantity of each row.
    CountsUnits,
    /// The word names a key that several rows share, and the rows or an amount stand for its things.
    UncountedKey,
    /// "the one with the highest" is a maximum, and no ranking.
    ExtremeOfThing,
    /// "the biggest orders" is one maximum, of something that is not named.
    ExtremeOfPlural,
    /// A plural that may be counted stands for an amount whose name has no such plural.
    PluralAmount,
    /// A test stands before that plural: "more than 100 orders".
    NumberedPlural,
    SecondMeasure,
    /// An amount is divided by itself.
    RatioOfItself,
    /// A participle that follows a plural stands for an amount that it is only like: "cases raised".
    MeasureFromVerb,
    /// What is counted follows a preposition, and so only describes something else.
    CountsObject,
    /// "share of gifts" is of their amount, and not of their number.
    ShareOfPlural,
    /// A summary is set against a bare column, which more likely groups it.
    SummaryAgainstBare,
    /// "count" is asked for, and a column of a few whole numbers is summarised.
    CountOfLevel,
    /// A count stands beside a bare column, and nothing groups them.
    MixedFigures,

    // Summaries of each group's total.
    NestedOverPeriod,
    NestedOverThing,
    NestedOverCategory,
    NestedAfterBy,
    NestedUnmarked,
    NestedOfReading,
    /// The highest total is shown without the one whose it is.
    NestedExtreme,
    /// It leaves a chart with nothing to group by.
    NestedInChart,
    /// The rival of these: the rows' average, in each period.
    FlatAveragePerPeriod,

    // Groupings.
    /// No "by" leads it.
    BareGrouping,
    /// "all" leads it, which more likely lumps them together.
    GroupingOfAll,
    /// It is what is ranked, tested or drawn.
    SubjectGrouping,
    ByQuantity,
    /// One quantity is spread out in bins, and another is measured.
    SpreadOfOther,
    /// What does not add up is shown for bins of another quantity, with no summary named.
    BinsOfReading,
    ByLevel,
    ByKey,
    ByUnique,
    ByConstant,
    /// A loose word stands for a column that is mostly blank.
    BySparse,
    /// A column such as Month, where there are whole dates too.
    ByCycle,
    ByRawDate,
    ByWhether,
    /// One of two sorts is set against words that may be anything.
    OpenVersus,
    /// The same column is counted, or narrowed to one value.
    PinnedGrouping,
    ManyGroupings,
    /// "by" leads someone who is then described: "sold by staff who…".
    ByDoer,
    /// Listed values are set side by side.
    ComparedValues,
    UncomparedValues,
    UnrankedThing,
    /// Bins, or yes and no, are ranked.
    RankedBins,
    /// What "each" leads is itself ranked.
    RankOfEach,
    /// Names are asked for, and keys are shown.
    KeyForName,
    /// "days" groups, where it more likely measures.
    PluralPeriod,
    /// What "how many" asks about is listed.
    CountedGrouping,
    /// "who left" picks out rows, and groups none.
    FlagAfterWho,

    // Shares and ranks.
    ShareOfTotal,
    ShareWithin,
    ShareWithinUnmarked,
    /// A condition is the part, and the rest of the rows the whole.
    SharePart,
    SharePartEarly,
    SharePartOfTime,
    SharePartScoped,
    /// It stands well before the word for a share.
    SharePartBefore,
    /// It describes the whole: "of online orders".
    SharePartAttribute,
    /// Groups take shares of the total, though words that are left out say what the part is.
    LostPredicate,
    SharePartBeside,
    ShareOfMeasures,
    RankWithinUnmarked,
    RankOfPairs,
    /// Only the rows of some groups count.
    Among,

    // Dates and charts.
    DateCued,
    DateNotMain,
    DateSharesWord,
    DateOutside,
    IdleDate,
    /// A value that describes the rows is taken for the date of a like name.
    DateOverState,
    Scatter,
    ScatterOfTotals,
    ScatterOfLevel,
    UnplottedPair,
    /// Two quantities are related, and one of them is grouped by.
    GroupedAxis,

    // Tables and changes.
    /// It is on another table than the widget in hand.
    OffFocus,
    /// A reshaping gives its table a better shape.
    Superseded,
    SmallTable,
    Change,
    /// Words that narrow a widget would also change what it measures.
    ChangeOfMeasure,
    /// The word for that measure is a verb, or only near its name.
    LooseChangeOfMeasure,
    ChangeWithSubject,
}

/// For each feature, the weight that is set by judgement and guides the search, the fitted one that ranks,
/// and the fitted one that says how far the best reading is trusted.
static WEIGHTS: LazyLock<Vec<Option<[f32; 3]>>> = LazyLock::new(|| {
    let lines: Vec<Vec<&str>> =
        include_str!("../../vocabulary/weights.txt").lines().map(|line| line.split_whitespace().collect()).collect();
    let weights = |feature: &Feature| {
        let name = format!("{feature:?}");
        let line = lines.iter().find(|line| line.first() == Some(&&*name))?;
        Some([line.get(1)?.parse().ok()?, line.get(2)?.parse().ok()?, line.get(3)?.parse().ok()?])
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

    pub fn trust(self) -> f32 {
        WEIGHTS[self as usize].unwrap_or_default()[2]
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
