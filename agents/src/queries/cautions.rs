//! What the semantic model could not settle, and the rows that miss a look-up, where they bear on a widget's numbers.

use chalkline_spec::meaning::{Certainty, Nature};
use chalkline_spec::wording::{counted, listed};
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Column, Correction, Dataset, DatasetId, Definition, Dimension, Link, Model, Query,
    Test, Widget,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Caution {
    pub dataset: DatasetId,
    pub message: String,
    /// The ways to settle it, each with words for a button. With none, it is only a fact to know.
    pub fixes: Vec<(String, Definition)>,
}

pub fn cautions_on(widget: &Widget, catalog: &Catalog, model: &Model) -> Vec<Caution> {
    let query = &widget.query;
    let Some(dataset) = catalog.dataset(&query.dataset) else { return Vec::new() };
    let mut cautions: Vec<Caution> =
        links(dataset, query, catalog).into_iter().filter_map(|link| unmatched(link, query, catalog, model)).collect();
    for part in query.every_measure().flat_map(|measure| measure.calculation.parts()) {
        let (Calculation::Aggregate { function: Aggregate::Sum, of, .. } | Calculation::Last { of, .. }) = part else {
            continue;
        };
        let summed = of.column().filter(|name| dataset.look_up(name).is_none()).and_then(|name| dataset.column(name));
        let found = summed.and_then(|column| {
            mixed_evidence(dataset, column, query, model).or_else(|| earlier_years(dataset, column, query))
        });
        cautions.extend(found.filter(|found| !cautions.contains(found)));
    }
    cautions
}

/// Each relationship that the query follows, once.
pub(crate) fn links<'a>(dataset: &Dataset, query: &Query, catalog: &'a Catalog) -> Vec<&'a Link> {
    let used = query.columns_read().into_iter();
    let hops: Vec<_> = used.filter_map(|name| dataset.look_up(name)).flat_map(|related| &related.path).collect();
    catalog.links.iter().filter(|link| hops.contains(&&link.relationship)).collect()
}

fn unmatched(link: &Link, query: &Query, catalog: &Catalog, model: &Model) -> Option<Caution> {
    let (from, to) = (catalog.dataset(&link.relationship.from)?, catalog.dataset(&link.relationship.to)?);
    let key = from.column(&link.relationship.from_column)?;
    // A blank key points at nothing, and that is no surprise. One that is blank only in part is.
    let is_single = link.relationship.also.is_empty();
    let rows = Some(link.unmatched_rows.saturating_sub(if is_single { key.profile.nulls } else { 0 }))
        .filter(|rows| *rows > 0)?;
    let keys = || link.unmatched_keys.iter().filter(|key| !key.is_null());
    let is_clear = is_single
        && query.dataset == from.id
        && query.clauses().any(|clause| {
            from.column(clause.field.column()) == Some(key)
                && matches!(&clause.test, Test::OneOf(kept) if !keys().any(|key| kept.contains(key)))
        });
    let examples = listed(keys().take(2).map(|key| format!("“{key}”")), "or");
    let message = format!(
        "{} of {} find no {} {examples} in {}, so they lack its values.",
        counted(rows, "row"),
        from.name,
        if is_single { key.name.clone() } else { link.relationship.key_names()[0].clone() },
        to.name
    );
    let earlier = model.correction(&from.id, key);
    let spellings = earlier.spellings.clone().unwrap_or_default().into_iter().chain(link.near_keys.clone()).collect();
    let action = match Vec::from_iter(&link.near_keys)[..] {
        [] => None,
        [(_, near)] => Some(format!("Match to “{near}”")),
        ref several => Some(format!("Match {} near spellings", several.len())),
    };
    let fix =
        action.map(|action| (action, Definition::Correction(Correction { spellings: Some(spellings), ..earlier })));
    (!is_clear).then(|| Caution { dataset: from.id.clone(), message, fixes: Vec::from_iter(fix) })
}

fn earlier_years(dataset: &Dataset, column: &Column, query: &Query) -> Option<Caution> {
    let Some(Nature::RunningTotal { time, restarts: true, .. }) = column.meaning.nature() else { return None };
    let fields = || query.dimensions.iter().chain(query.clauses().map(|clause| &clause.field));
    let message = format!(
        "{} starts again each year, so this covers only the last year. Ask for it by year to see the others.",
        column.name
    );
    fields().all(|field| field.column() != time).then(|| Caution {
        dataset: dataset.id.clone(),
        message,
        fixes: Vec::new(),
    })
}

fn mixed_evidence(dataset: &Dataset, column: &Column, query: &Query, model: &Model) -> Option<Caution> {
    let earlier = model.correction(&dataset.id, column);
    let is_grouped = |name: &str| query.dimensions.iter().any(|by| by.column() == name);
    let caution = |message: String, fixes: [(&str, Correction); 2]| {
        let fixes = fixes.map(|(action, correction)| (action.to_owned(), Definition::Correction(correction)));
        Caution { dataset: dataset.id.clone(), message, fixes: fixes.into() }
    };
    if let Some((rival, taken)) = column.meaning.rival.as_ref().zip(column.meaning.nature()) {
        // With one date in each group, both come to the same.
        let time = rival.fact.time().or(taken.time()).and_then(|time| dataset.column(time));
        let is_each_date = |by: &Dimension| match by {
            Dimension::Period { column, grain, .. } => {
                time.is_some_and(|time| time.name == *column && time.profile.cadence >= Some(*grain))
            }
            _ => time.is_some_and(|time| *by == Dimension::of(&time.name)),
        };
        let [other, same] =
            [&rival.fact, taken].map(|nature| Correction { nature: Some(nature.clone().into()), ..earlier.clone() });
        let (message, action) = match taken {
            Nature::Flow | Nature::Property => {
                (format!("{} is added up, but may be {}.", column.name, rival.fact.noun()), "Do not add it up")
            }
            _ => (
                format!("{} is taken at its last date, but may be an amount in each period.", column.name),
                "Add it up",
            ),
        };
        return (!query.dimensions.iter().any(is_each_date))
            .then(|| caution(message, [(action, other), ("It is right", same)]));
    }
    let units = column
        .meaning
        .units
        .as_ref()
        .filter(|units| units.certainty == Certainty::Mixed && !is_grouped(&units.fact.by))?;
    let message =
        format!("{} is added up across {}, whose values may measure different things.", column.name, units.fact.by);
    let [apart, together] =
        [units.fact.by.clone(), String::new()].map(|by| Correction { units_in: Some(by), ..earlier.clone() });
    (!dataset.keeps_apart(query, &[], &units.fact))
        .then(|| caution(message, [("Keep them apart", apart), ("It is right", together)]))
}
