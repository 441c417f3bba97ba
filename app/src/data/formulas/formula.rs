use chalkline_spec::{CalculatedColumn, Dataset, Definition, NamedMeasure, NumberFormat};

/// A calculated column or a named measure, as the editor holds either.
#[derive(Clone, Default, PartialEq)]
pub struct Formula {
    pub name: String,
    pub text: String,
    /// Only a measure has one.
    pub format: Option<NumberFormat>,
    /// Only a column from format 1 has it.
    pub whole_days: bool,
}

impl Formula {
    pub fn noun(&self) -> &'static str {
        if self.format.is_some() { "measure" } else { "column" }
    }

    pub fn definition(self, dataset: &Dataset) -> Definition {
        let (dataset, Self { name, text: formula, format, whole_days }) = (dataset.id.clone(), self);
        match format {
            Some(format) => Definition::Measure(NamedMeasure { dataset, name, formula, format }),
            None => Definition::Column(CalculatedColumn { dataset, name, formula, whole_days }),
        }
    }
}
