//! Reads words only for the things that they name, as those about a dashboard or a filter are.

use chalkline_spec::{Column, Condition, Dataset, Measure, Rolling, wording};

use super::drafter::Drafter;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Grouping, Quantity};
use crate::builtin::link::glossary::Glossary;
use crate::builtin::ranking::refusal;
use crate::builtin::reading::{Derivation, Purpose, Reading, Setting};
use crate::builtin::schema::prominence::Highlights;
use crate::builtin::schema::{Refusal, columns};

pub struct Topic<'a> {
    pub dataset: &'a Dataset,
    pub table: usize,
    /// Each that it names, in whatever role.
    pub columns: Vec<&'a Column>,
    /// Named measures and business concepts.
    pub measures: Vec<Measure>,
    pub conditions: Vec<Condition>,
    pub guesses: Vec<String>,
    pub rolling: Vec<Rolling>,
    /// The words that name nothing, each with the word before it.
    pub strange: Vec<(String, String)>,
}

impl<'a> Topic<'a> {
    pub fn of(text: &str, drafter: &Drafter<'a>, glossaries: &[Glossary<'a>]) -> Result<Self, Refusal> {
        let setting = Setting { purpose: Purpose::Topic, widget: None, today: drafter.today };
        let (grammars, derivations) = drafter.scene(glossaries).derive(text, setting);
        let is_sure = |(_, found): &(usize, Derivation)| {
            ![Feature::Wildcard, Feature::RowsGuessed, Feature::Search, Feature::ImpliedDuration]
                .iter()
                .any(|feature| found.evidence.has(*feature))
        };
        let (table, best) = derivations.into_iter().find(is_sure).ok_or("no data is loaded. Add a file first")?;
        let (lattice, reading) = (&grammars[table].lattice, best.reading);
        let dataset = reading.dataset;
        let is_plain = |quantity: &Quantity| {
            matches!(quantity, Quantity::Rows | Quantity::Things(_)) || quantity.bare_column().is_some()
        };
        let is_flag = |condition: &Condition| {
            condition.clause().and_then(|clause| dataset.column(clause.field.column())).is_some_and(|column| {
                columns::yes(column).is_some()
                    && best.evidence.has(Feature::FlagAsCondition)
                    && !lattice.tokens.iter().any(|token| matches!(&*token.word, "for" | "only" | "who"))
            })
        };
        let (flags, conditions): (Vec<Condition>, Vec<Condition>) =
            reading.conditions.iter().cloned().partition(is_flag);
        let named = reading
            .measures
            .iter()
            .filter(|quantity| is_plain(quantity))
            .flat_map(Quantity::columns)
            .chain(flags.iter().flat_map(Condition::columns))
            .filter_map(|name| dataset.column(name));
        let dated = best
            .links
            .iter()
            .filter_map(|id| grammars[table].link(*id).column())
            .filter(|column| column.data_type.is_date() && conditions.is_empty());
        let columns = named
            .chain(reading.groupings.iter().filter_map(Grouping::column).chain(dated).map(|column| column.0))
            .collect();
        let worked = Reading {
            measures: reading.measures.iter().filter(|quantity| !is_plain(quantity)).cloned().collect(),
            ..Reading::new(dataset)
        };
        let strange = best.unexplained.iter().filter(|(_, cost)| cost.score < -2.0).map(|(index, _)| {
            (lattice.typed(*index..index + 1).to_owned(), lattice.word(index.wrapping_sub(1)).to_owned())
        });
        Ok(Self {
            dataset,
            table,
            columns,
            measures: worked.outline()?.measures,
            conditions,
            guesses: reading.guesses.clone(),
            rolling: reading.rolling.clone(),
            strange: strange.collect(),
        })
    }

    /// Refuses it if any word names nothing.
    pub fn whole(self) -> Result<Self, Refusal> {
        let words = wording::listed(self.strange.iter().take(4).map(|(word, _)| format!("“{word}”")), "or");
        if words.is_empty() {
            return Ok(self);
        }
        Err(format!(
            "No column or value in {} matches {words}. {}",
            self.dataset.name,
            refusal::what_it_has(self.dataset, &Highlights::of(self.dataset))
        ))
    }
}
