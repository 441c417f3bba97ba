//! A measure is written as its columns are, unless someone chose a format for it.

use crate::{
    Aggregate, Calculation, Catalog, Dashboard, Dataset, DatasetId, Definition, Measure, NumberFormat, Operator,
    Reshape, RowValue, formula,
};

impl Catalog {
    /// Nothing for a count, a share, a rank or a relative change, which take no format from a column, or if a column is
    /// gone.
    pub fn inherited_format(&self, dataset: &DatasetId, measure: &Measure) -> Option<NumberFormat> {
        let keeps_units = measure.transform.is_none_or(|transform| transform.keeps_units());
        figure_format(Some(self), self.dataset(dataset)?, &measure.calculation).filter(|_| keeps_units)
    }
}

fn figure_format(catalog: Option<&Catalog>, dataset: &Dataset, calculation: &Calculation) -> Option<NumberFormat> {
    match calculation {
        Calculation::Rows { .. } | Calculation::Number { .. } => None,
        Calculation::Aggregate { function, .. } | Calculation::Across { function, .. }
            if function.is_count() || *function == Aggregate::Correlation =>
        {
            None
        }
        Calculation::Aggregate { of, .. } | Calculation::Last { of, .. } => dataset.format_of(of),
        Calculation::Across { of, .. } | Calculation::Overall { of, .. } => figure_format(catalog, dataset, of),
        Calculation::Elsewhere { dataset, calculation } => {
            figure_format(catalog, catalog?.dataset_named(dataset)?, calculation)
        }
        Calculation::If { then, otherwise, .. } => {
            then.iter().chain(otherwise).find_map(|result| figure_format(catalog, dataset, result))
        }
        Calculation::Formula { operator, left, right } => {
            combined(*operator, figure_format(catalog, dataset, left), figure_format(catalog, dataset, right))
        }
    }
}

impl Dataset {
    pub fn format_of(&self, value: &RowValue) -> Option<NumberFormat> {
        match value {
            RowValue::Converted { unit, .. } if !unit.is_empty() => Some(NumberFormat::Unit(unit.clone())),
            RowValue::Column(name) | RowValue::OrZero(name) | RowValue::Converted { column: name, .. } => {
                Some(self.column(name)?.format.clone())
            }
            RowValue::Once { of, .. } | RowValue::EveryRow(of) | RowValue::Pair(of, _) => self.format_of(of),
            RowValue::Number(_)
            | RowValue::Text(_)
            | RowValue::Date(_)
            | RowValue::Today(_)
            | RowValue::Start { .. } => None,
            RowValue::Between { unit, .. } => Some(NumberFormat::Duration(*unit)),
            RowValue::Per { of, .. } => figure_format(None, self, of),
            RowValue::Cases { .. } => value.operands().into_iter().find_map(|result| self.format_of(result)),
            RowValue::Formula { operator, left, right } => {
                combined(*operator, self.format_of(left), self.format_of(right))
            }
        }
    }
}

fn combined(operator: Operator, left: Option<NumberFormat>, right: Option<NumberFormat>) -> Option<NumberFormat> {
    match (operator, left, right) {
        (Operator::Divide, None, _) => None,
        // A constant may turn it into another unit.
        (Operator::Multiply | Operator::Divide, Some(NumberFormat::Duration(_)), None)
        | (Operator::Multiply, None, Some(NumberFormat::Duration(_))) => Some(NumberFormat::Plain),
        (Operator::Divide, left, right) if left == right => Some(NumberFormat::Plain),
        (Operator::Multiply, Some(left), Some(right)) => {
            Some([left, right].into_iter().find(|side| matches!(side, NumberFormat::Currency(_))).unwrap_or_default())
        }
        (Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide, left, right) => left.or(right),
    }
}

impl Dashboard {
    /// Follows a change in the data or its corrections. A format that differed from its columns' was a choice.
    pub fn follow_formats(&mut self, before: &Catalog, after: &Catalog) {
        self.revise_formats(|dataset, measure| {
            let [old, new] = [before, after].map(|catalog| catalog.inherited_format(dataset, measure));
            match (old, new) {
                (Some(old), Some(new)) if old != new && old == measure.format => measure.format = new,
                (Some(old), Some(new)) if old != new => measure.format_chosen = new != measure.format,
                (None, Some(new)) => follow_currency(measure, new),
                _ => {}
            }
        });
    }

    /// For a dashboard that was made on other data, of which nothing is known.
    pub fn follow_currencies(&mut self, catalog: &Catalog) {
        self.revise_formats(|dataset, measure| {
            if let Some(inherited) = catalog.inherited_format(dataset, measure) {
                follow_currency(measure, inherited);
            }
        });
    }

    /// Marks as chosen each format that an edit of `before` has set against its columns'.
    pub fn note_chosen_formats(&mut self, before: &Self, catalog: &Catalog) {
        for widget in &mut self.widgets {
            let earlier = before.widget(&widget.id).map_or(&[][..], |earlier| &earlier.query.measures);
            let is_edited = |measure: &&mut Measure| measure.named.is_none() && !earlier.contains(measure);
            for measure in widget.query.measures.iter_mut().filter(is_edited) {
                let inherited = catalog.inherited_format(&widget.query.dataset, measure);
                measure.format_chosen |= inherited.is_some_and(|inherited| inherited != measure.format);
            }
        }
    }

    /// Visits the measures of the model and of the widgets whose formats are not known to be chosen.
    fn revise_formats(&mut self, revise: impl Fn(&DatasetId, &mut Measure)) {
        let is_open = |measure: &&mut Measure| measure.named.is_none() && !measure.format_chosen;
        let model = self.model.clone();
        for definition in &mut self.model.0 {
            if let Definition::Measure(named) = definition
                && let Ok(mut measure) = formula::measure(named, &model, None)
            {
                revise(&named.dataset, &mut measure);
                named.format = measure.format;
            } else if let Definition::Derived(derived) = definition {
                for step in &mut derived.steps {
                    let Reshape::Aggregate { measures, .. } = step else { continue };
                    measures.iter_mut().filter(is_open).for_each(|measure| revise(&derived.input, measure));
                }
            }
        }
        for query in self.widgets.iter_mut().map(|widget| &mut widget.query) {
            query.measures.iter_mut().filter(is_open).for_each(|measure| revise(&query.dataset, measure));
        }
        // Only formats have changed, so it fails only if it did before, and then shows as a problem.
        let _ = self.conform();
    }
}

/// Euros under a dollar sign are nobody's choice unless they are marked as one.
fn follow_currency(measure: &mut Measure, inherited: NumberFormat) {
    if matches!((&measure.format, &inherited), (NumberFormat::Currency(_), NumberFormat::Currency(_))) {
        measure.format = inherited;
    }
}
