//! Carries a widget over to the table that a change to it needs.

use chalkline_spec::{Aggregate, Calculation, Catalog, Column, Dataset, Measure, Widget};

use super::preserving;
use crate::builtin::schema::{Refusal, columns};

/// The widget on another dataset, which either looks up the widget's own or is a sheet like it.
pub fn moved(datasets: &[Dataset], widget: &Widget, to: &Dataset) -> Result<Widget, Refusal> {
    let from = datasets.iter().find(|from| from.id == widget.query.dataset && from.id != to.id);
    let Some(from) = from else { return Ok(widget.clone()) };
    let Some(key) = to.path_to(&from.id).and_then(<[_]>::last) else {
        let shares_rows = columns::are_alike(from, to) && from.path_to(&to.id).is_none();
        return if shares_rows {
            Ok(widget.clone())
        } else {
            Err(format!(
                "“{}” draws on {}, and this is about {}. Ask for a new chart",
                widget.title, from.name, to.name
            ))
        };
    };
    if preserving::is_intricate(widget) {
        return Err(preserving::refusal(
            widget,
            &format!("is worked out on {}, and this is about {}", from.name, to.name),
        ));
    }
    let twin =
        |column: &Column| to.columns.iter().find(|other| columns::origin(to, other) == columns::origin(from, column));
    let mut widget = widget.clone();
    // Its rows are now counted by their key, since each may be looked up many times. No one part of a key tells them apart.
    let is_countable = |measure: &&mut Measure| measure.calculation == Calculation::rows() && key.also.is_empty();
    for measure in widget.query.measures.iter_mut().filter(is_countable) {
        measure.calculation = Calculation::of(Aggregate::DistinctCount, &key.to_column);
    }
    if widget.query.measures.iter().any(|measure| measure.named.is_some() || counts_rows(&measure.calculation)) {
        return Err(format!(
            "“{}” is worked out on the rows of {}, which this would repeat. Ask for a new chart",
            widget.title, from.name
        ));
    }
    let translate = |column: &Column| Some(Column { aliases: vec![column.name.clone()], ..twin(column)?.clone() });
    let dictionary =
        Dataset { columns: from.columns.iter().filter_map(translate).collect(), related: Vec::new(), ..from.clone() };
    Ok(Catalog { datasets: vec![dictionary], ..Catalog::default() }.current_widget(&widget))
}

fn counts_rows(calculation: &Calculation) -> bool {
    match calculation {
        Calculation::Rows { .. } => true,
        Calculation::Formula { .. } | Calculation::If { .. } => calculation.operands().into_iter().any(counts_rows),
        Calculation::Across { of, .. } | Calculation::Overall { of, .. } => counts_rows(of),
        Calculation::Aggregate { .. }
        | Calculation::Last { .. }
        | Calculation::Number { .. }
        | Calculation::Elsewhere { .. } => false,
    }
}
