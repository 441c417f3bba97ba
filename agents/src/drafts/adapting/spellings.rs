//! Offers to merge the spellings of a category that a widget uses.

use chalkline_spec::wording::{counted, listed};
use chalkline_spec::{
    Calculation, Catalog, Clause, Column, Condition, Correction, Definition, Model, Test, Value, Widget,
};

pub(crate) const UNTICKING: &str = " Untick that step to keep them apart.";
const SPELLINGS_NAMED: usize = 2;

/// Adds a correction for each such column, and gives a line on each.
pub(crate) fn merge(widget: &mut Widget, model: &mut Model, catalog: &Catalog) -> Vec<String> {
    let query = &mut widget.query;
    let Some(dataset) = catalog.dataset(&query.dataset) else { return Vec::new() };
    let used = query.fields().into_iter().chain(query.filters.iter().flat_map(Condition::columns));
    let used: Vec<&Column> =
        used.filter_map(|name| dataset.column(name)).filter(|column| !column.meaning.spellings.is_empty()).collect();
    let mut lines = Vec::new();
    for column in used {
        let Some((holder, stored)) =
            dataset.origin(&column.name).and_then(|(id, name)| Some((id, catalog.dataset(id)?.column(name)?)))
        else {
            continue;
        };
        // Two rows that are looked up must not come to have one key.
        let mut ends = catalog.links.iter().map(|link| &link.relationship);
        if ends.any(|link| link.to == *holder && link.pairs().any(|(_, key)| key == stored.name)) {
            continue;
        }
        let earlier = model.correction(holder, stored);
        model.define(Definition::Correction(Correction {
            spellings: Some(earlier.spellings.clone().unwrap_or_default()),
            ..earlier
        }));
        let respell = |clause: &mut Clause| {
            if let (Test::OneOf(keys) | Test::NoneOf(keys), true) =
                (&mut clause.test, dataset.column(clause.field.column()) == Some(column))
            {
                let merged = |key: &Value| {
                    column
                        .meaning
                        .spellings
                        .get(&key.to_string())
                        .map_or_else(|| key.clone(), |text| text.as_str().into())
                };
                *keys = crate::drafts::joined(Vec::new(), keys.iter().map(merged).collect());
            }
        };
        let respell_all = |conditions: &mut Vec<Condition>| {
            conditions.iter_mut().flat_map(Condition::leaves_mut).filter_map(Condition::clause_mut).for_each(respell);
        };
        respell_all(&mut query.filters);
        for measure in &mut query.measures {
            measure.calculation.change_parts(&mut |part| {
                if let Calculation::Rows { only }
                | Calculation::Aggregate { only, .. }
                | Calculation::Last { only, .. } = part
                {
                    respell_all(only);
                }
            });
        }
        let spellings = &column.meaning.spellings;
        let examples = listed(
            spellings.iter().take(SPELLINGS_NAMED).map(|(rarer, usual)| format!("“{rarer}” as “{usual}”")),
            "and",
        );
        let count = counted(spellings.len(), "rarer spelling");
        lines.push(format!("{} has {count}, counted with the usual one: {examples}.{UNTICKING}", stored.name));
    }
    lines
}
