//! What it costs to leave each word out. A noun, a number, a name or a negation costs much, and a polite verb nothing.

use chalkline_spec::Role;

use super::asides::Voice;
use super::{Lattice, Link, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Class, PartOfSpeech, Trait};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::columns;

/// What is said in passing counts for this much.
const ASIDE: f32 = 0.35;

#[derive(Clone, Debug, Default)]
pub struct Stake {
    pub cost: Evidence,
    /// The joining words that the token is part of.
    pub joints: Vec<Cue>,
    /// Whether a phrase may run on past it.
    pub is_transparent: bool,
    /// Whether it stands in brackets, or in a closing remark.
    pub is_aside: bool,
    /// Whether that aside says how some rows are to be counted.
    pub is_rule: bool,
    /// Whether it is the name of another table, and not of this one.
    pub names_other_table: bool,
}

/// How surely a link is meant, from 0 to 1.
pub fn strength(link: &Link) -> f32 {
    let amount = |feature| link.evidence.amount(feature);
    let doubt = (amount(Feature::Doubt) + amount(Feature::ValueDoubt)) / link.span.len() as f32;
    let unsaid = (amount(Feature::Unsaid) + amount(Feature::ValueUnsaid) - amount(Feature::SaidElsewhere)).max(0.0)
        + 0.4 * amount(Feature::ValueFromVerb);
    if link.evidence.has(Feature::Wildcard) {
        0.0
    } else {
        (1.0 - doubt - 0.6 * unsaid - 0.5 * amount(Feature::Structural)).clamp(0.0, 1.0)
    }
}

/// `others` are the same words linked to the other tables. What one of them knows, this one must account for.
pub fn of(lattice: &Lattice, others: &[&Lattice]) -> Vec<Stake> {
    let asides = super::asides::of(lattice);
    let stake = |index: usize| {
        let over: Vec<&Link> = lattice.links.iter().filter(|link| link.span.contains(&index)).collect();
        let cues = || {
            over.iter()
                .filter_map(|link| if let Sense::Cue(cue) = link.sense { Some((link.span.len(), cue)) } else { None })
        };
        let longest = cues().filter(|(_, cue)| cue.is_joint()).map(|(length, _)| length).max();
        let joints: Vec<Cue> =
            cues().filter(|(length, cue)| cue.is_joint() && Some(*length) == longest).map(|(_, cue)| cue).collect();
        let is_rule = asides[index] == Voice::Rule;
        let (full, is_aside) = (cost(lattice, others, index, &over), asides[index] == Voice::Aside || is_rule);
        let narrows =
            [Feature::SkipValue, Feature::SkipNumber, Feature::SkipNegation, Feature::SkipName, Feature::SkipState];
        let is_motive = asides[index] == Voice::Motive && !narrows.iter().any(|feature| full.has(*feature));
        let mut cost = Evidence::default();
        cost.add_part(&full, if is_aside || is_motive { ASIDE } else { 1.0 });
        let is_transparent = joints.is_empty()
            && (lattice.class(index).is_some() && full.score > -1.0 || full.has(Feature::SkipVerb))
            || lattice.class(index) == Some(Class::Glue);
        let names_other_table = others.iter().any(|other| names_table(other, index)) && !names_table(lattice, index);
        Stake { cost, joints, is_transparent, is_aside, is_rule, names_other_table }
    };
    (0..lattice.tokens.len()).map(stake).collect()
}

fn cost(lattice: &Lattice, others: &[&Lattice], index: usize, over: &[&Link]) -> Evidence {
    let (word, root, class) = (lattice.word(index), &lattice.stems[index], lattice.class(index));
    let cues: Vec<(usize, Cue)> = over
        .iter()
        .filter_map(|link| if let Sense::Cue(cue) = link.sense { Some((link.span.len(), cue)) } else { None })
        .collect();
    let is_literal = lattice.quotes.iter().chain(&lattice.brackets).any(|whole| whole.contains(&index));
    let names_rows = over.iter().any(|link| {
        link.sense == Sense::Rows
            && strength(link) > 0.6
            && !link.evidence.has(Feature::RowsGuessed)
            && !link.evidence.has(Feature::RowsLikely)
            && !link.evidence.has(Feature::RowsMentioned)
    });
    if is_literal {
        return if names_rows { Evidence::default() } else { Evidence::of(Feature::SkipName) };
    }
    let is_optional = |(length, cue): &(usize, Cue)| {
        cue.is_optional()
            && (*length > 1 || !matches!(cue, Cue::Verb(_)) || !cues.iter().any(|(_, other)| *other == Cue::Difference))
    };
    let longest = cues.iter().map(|(length, _)| *length).max().unwrap_or(0);
    let may_go = cues.iter().any(|cue| is_optional(cue) && (cue.0 == longest || cue.0 > 1));
    let longest_cues = || cues.iter().filter(|(length, _)| *length == longest).map(|(_, cue)| *cue);
    let is_dated = over.iter().any(|link| matches!(link.sense, Sense::Moment(_)) && link.evidence.score > -1.0)
        && (!lattice.is_function_word(index) || lattice.is_capitalised(index));
    // Idle words may make up a telling phrase: "written off", "one-off".
    let opens_phrase = over.iter().any(|link| {
        let is_state = matches!(link.sense, Sense::Values(..) | Sense::Defined(_)) && strength(link) > 0.6;
        is_state
            && link.span.start == index
            && link.span.len() > 1
            && link.span.clone().all(|at| lattice.class(at).is_some())
    });
    let is_particle = word == "out"
        && (index.saturating_sub(5)..index)
            .any(|verb| matches!(lattice.word(verb), "take" | "leave" | "strip" | "filter" | "cut"))
        && lattice.tokens.get(index + 1).is_none_or(|next| !next.is_word() || lattice.is_function_word(index + 1));
    match () {
        () if is_particle => return Evidence::of(Feature::SkipNegation),
        () if longest_cues().any(|cue| cue == Cue::Not) && (class.is_none() || word == "t") && !may_go => {
            return Evidence::of(Feature::SkipNegation);
        }
        () if is_dated || lattice.tokens[index].number().is_some() && class.is_none() && !may_go => {
            return Evidence::of(Feature::SkipNumber);
        }
        // "their limit" is a noun, whatever else the word may be.
        () if matches!(lattice.word(index.wrapping_sub(1)), "their" | "its")
            && lattice.is_function_word(index)
            && !lattice.touches[index].is_empty() =>
        {
            return Evidence::of(Feature::SkipColumn);
        }
        () if opens_phrase => return Evidence::default().with(Feature::SkipValue, 0.7),
        () if !lattice.tokens[index].is_word() && word != "%"
            || lattice.is_function_word(index)
            || may_go && longest > 1 =>
        {
            return Evidence::default();
        }
        () => {}
    }
    let everywhere = || {
        others
            .iter()
            .flat_map(|other| &other.links)
            .chain(over.iter().copied())
            .filter(|link| link.span.contains(&index))
    };
    let surest =
        |test: &dyn Fn(&Sense) -> bool| everywhere().filter(|link| test(&link.sense)).map(strength).fold(0.0, f32::max);
    let is_thing = |sense: &Sense| match sense {
        Sense::Column(column) => {
            let may_be_amount = column.data_type.is_number() && !columns::is(&column.name, Trait::Key);
            column.role == Role::Identifier && !may_be_amount || columns::entity(column).is_some()
        }
        _ => false,
    };
    let column = surest(&|sense| {
        matches!(sense, Sense::Column(_) | Sense::Measure(_) | Sense::Revenue { .. } | Sense::Graded { .. })
            && !is_thing(sense)
    });
    let value = surest(&|sense| matches!(sense, Sense::Values(column, _) if column.profile.distinct > 1));
    let is_foreign_table = others.iter().any(|other| names_table(other, index));
    let thing = surest(&is_thing).max(f32::from(is_foreign_table));
    let rows = over.iter().filter(|link| link.sense == Sense::Rows).map(|link| strength(link)).fold(0.0, f32::max);
    let (is_verb_form, is_verb) = (is_verb_form(lattice, index), is_verb(lattice, index));
    let is_noun = Trait::Money.has(root)
        || word.ends_with("ings")
        || lattice.is_plural(index) && class != Some(Class::Light)
        || matches!(lattice.word(index + 1), "per" | "by" | "rate" | "count") && !is_verb_form
        || matches!(
            lattice.word(index.wrapping_sub(1)),
            "the" | "average" | "avg" | "total" | "by" | "per" | "each" | "of" | "median" | "our" | "much" | "many"
        );
    let is_about_data = Trait::Generic.has(root);
    let is_light = class == Some(Class::Light)
        && (is_verb || !is_noun || is_about_data || !vocabulary::is_term(root))
        && !(Trait::Telling.has(root) && is_verb_form);
    let is_firm = |cue: Cue| {
        matches!(
            cue,
            Cue::Aggregate(_)
                | Cue::Share
                | Cue::Limit(_)
                | Cue::Top(_)
                | Cue::Most(_)
                | Cue::Extreme(_)
                | Cue::Every(_)
                | Cue::Window(_)
                | Cue::Growth
        ) && !matches!(word, "running" | "starting" | "beginning" | "leading")
            && (word != "mean" || !is_verb)
            || cue == Cue::Count && word == "count" && !is_verb && lattice.word(index + 1) != "as"
            || matches!(cue, Cue::Kind(_)) && (index == 0 || matches!(lattice.word(index - 1), "a" | "an" | "as"))
            || cue == Cue::Rate && !is_verb
            || cue == Cue::Difference && word.starts_with("difference")
    };
    let is_operator = longest_cues().any(|cue| !cue.is_optional())
        && !may_go
        && (longest > 1 || class.is_none() || longest_cues().any(is_firm));
    let is_look = longest_cues().any(|cue| {
        matches!(
            cue,
            Cue::Kind(_)
                | Cue::Stacked
                | Cue::Grouped
                | Cue::Distribution
                | Cue::Axis(_)
                | Cue::Sort
                | Cue::Bins
                | Cue::Relation
                | Cue::Dashboard
                | Cue::Distinct
                | Cue::Net
                | Cue::This
                | Cue::CountedIn
        )
    });
    let (feature, amount) = match () {
        () if longest_cues()
            .any(|cue| matches!(cue, Cue::OtherChart | Cue::OtherCalculation | Cue::Percentile | Cue::Weighted))
            && column.max(value).max(thing) < 0.6 =>
        {
            (Feature::SkipUnsupported, 1.0)
        }
        () if names_rows && column < 0.95 && value < 0.8 => {
            (Feature::SkipRows, 1.0 - rows + f32::from(thing > 0.7 && thing > rows))
        }
        () if names_rows => (Feature::SkipEntity, 0.5),
        () if lattice.is_capitalised(index)
            && over.iter().all(|link| strength(link) < 0.5 || link.evidence.has(Feature::RowsGuessed))
            && others.iter().any(|other| {
                other.links.iter().any(|link| {
                    link.span.contains(&index) && link.sense == Sense::Rows && link.evidence.has(Feature::Misspelling)
                })
            }) =>
        {
            (Feature::SkipName, 1.0)
        }
        () if is_operator => (if is_look { Feature::SkipLook } else { Feature::SkipOperator }, 1.0 / longest as f32),
        () if value > 0.85 && !is_light && class.is_none() => (Feature::SkipValue, value),
        () if is_light || may_go => (Feature::SkipVague, 2.0 * column.max(value).powi(2) + thing.powi(2)),
        () if class == Some(Class::Vague) && column < 0.95 => {
            (Feature::SkipVague, 0.7 + 2.0 * column.max(value).max(thing).powi(2))
        }
        () if thing > 0.6 && column < 0.9 && thing > value => (Feature::SkipEntity, thing),
        () if value > 0.6 && value > column => (Feature::SkipValue, value),
        () if column > 0.6 => (Feature::SkipColumn, column),
        () if lattice.part_of_speech(index) == Some(PartOfSpeech::Adverb) => (Feature::SkipVague, 0.3),
        () if Trait::People.has(root) => (Feature::SkipEntity, 0.6),
        () if lattice.is_capitalised(index) && !vocabulary::is_known(word, root) => (Feature::SkipName, 1.0),
        () if Trait::Telling.has(root) || Trait::Outcome.has(root) => {
            (if is_verb_form { Feature::SkipState } else { Feature::SkipTerm }, 1.0)
        }
        () if lattice.part_of_speech(index) == Some(PartOfSpeech::Adjective) && !is_verb_form => {
            (Feature::SkipAdjective, 1.0)
        }
        () if is_verb && (lattice.word(index.wrapping_sub(1)) != "to" || !vocabulary::is_term(root))
            || is_verb_form
            || word.ends_with("ly") =>
        {
            (Feature::SkipVerb, 1.0)
        }
        () if vocabulary::is_term(root) || lattice.concepts.iter().any(|(span, _)| span.contains(&index)) => {
            (Feature::SkipTerm, 1.0)
        }
        () => (Feature::SkipUnknown, 1.0),
    };
    Evidence::default().with(feature, amount)
}

pub fn names_table(lattice: &Lattice, index: usize) -> bool {
    lattice
        .links
        .iter()
        .any(|link| link.span.contains(&index) && link.sense == Sense::Rows && link.evidence.score > -0.25)
}

pub fn is_verb_form(lattice: &Lattice, index: usize) -> bool {
    let (word, root) = (lattice.word(index), &lattice.stems[index]);
    word.ends_with("ed") || word.ends_with("ing") || vocabulary::regular(root) != root
}

/// By its form, or by the words around it.
fn is_verb(lattice: &Lattice, index: usize) -> bool {
    let (before, next) = (lattice.word(index.wrapping_sub(1)), lattice.word(index + 1));
    let has_object = matches!(next, "the" | "us" | "a" | "an" | "me" | "our" | "their" | "between" | "across");
    let is_order = index == 0
        && lattice.class(0) == Some(Class::Light)
        && !lattice.is_plural(0)
        && !matches!(next, "by" | "per" | "of" | "for" | "in" | "rate" | "")
        && (lattice.word(0), next) != ("mean", "number")
        && (next != "count" || lattice.word(2) == "of");
    // "how many does each shop stock".
    let is_asked = !lattice.is_plural(index)
        && !lattice.is_function_word(index.wrapping_sub(1).min(index))
        && (index.saturating_sub(5)..index.saturating_sub(1))
            .any(|earlier| matches!(lattice.word(earlier), "do" | "does" | "did"))
        && (next.is_empty() || next == "?" || lattice.is_function_word(index + 1));
    is_verb_form(lattice, index)
        || matches!(before, "we" | "i" | "you" | "they" | "to" | "people")
        || before == "us" && lattice.is_function_word(index - 1)
        || index > 0 && !lattice.is_function_word(index - 1) && has_object
        || is_order
        || is_asked
        || lattice.part_of_speech(index) == Some(PartOfSpeech::Verb)
            && !lattice.is_plural(index)
            && lattice.class(index).is_none()
}
