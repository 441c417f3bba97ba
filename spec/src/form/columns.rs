//! The columns that a form works out, and what must follow when one changes.

use super::Form;
use super::headings::own_noun;
use crate::visiting::Visit;
use crate::wording::{capitalised, listed, phrase};
use crate::{
    Aggregate, Calculation, Catalog, Condition, Dataset, Dimension, Figure, Measure, Query, QueryColumn, RowValue,
    Sorted,
};

impl Form {
    pub fn add_column(&mut self, value: RowValue, dataset: &Dataset) {
        let name = self.free_name(&usual_name(&value, dataset), dataset);
        self.query.columns.push(QueryColumn { name, value });
    }

    /// Its name follows, unless it was typed. So do the names and formats of its measures.
    pub fn set_column(&mut self, at: usize, value: RowValue, dataset: &Dataset) {
        let (old, before) = (dataset.extended(&self.query.columns), self.query.clone());
        let Some(column) = self.query.columns.get_mut(at) else { return };
        let (name, followed) = (column.name.clone(), followed_name(column, &value, &old));
        column.value = value;
        let new = dataset.extended(&self.query.columns);
        if let Some((from, to)) = old.column(&name).zip(new.column(&name)) {
            let is_other_kind = from.data_type.is_date() != to.data_type.is_date();
            for (place, by) in before.dimensions.iter().enumerate().filter(|(_, by)| by.column() == name) {
                let usual = Dimension::usual_in(&new, to);
                if usual != *by && (is_other_kind || *by == Dimension::usual_in(&old, from)) {
                    self.set_grouping(place, usual, &new);
                }
            }
            for (place, _) in before.measures.iter().enumerate().filter(|(_, it)| reads(it, &name)) {
                if is_other_kind {
                    self.set_measure(place, Measure::usual(&new, to));
                }
                // Hours under the sign for days are nobody's choice.
                if let Some(own) = self.query.measures.get_mut(place).filter(|_| from.format != to.format) {
                    let format = own.headed(&before.dimensions, &new, &Catalog::default()).format;
                    (own.format, own.format_chosen) = (format, false);
                    self.style.references.retain(|_| place > 0);
                }
            }
            let tests = self.query.filters.iter_mut().flat_map(Condition::leaves_mut);
            tests.filter(|test| is_other_kind && test.is_on(&name)).for_each(|test| *test = Condition::usual(to));
        }
        followed.into_iter().for_each(|name| self.rename_column(at, &name, dataset));
    }

    /// A name that is taken gets a number, and a blank one is refused.
    pub fn rename_column(&mut self, at: usize, wanted: &str, dataset: &Dataset) {
        let Some(old) = self.query.columns.get(at).map(|column| column.name.clone()) else { return };
        let new = match wanted.trim() {
            "" => return,
            wanted if wanted.to_lowercase() == old.to_lowercase() => wanted.to_owned(),
            wanted => self.free_name(wanted, dataset),
        };
        self.query.columns[at].name.clone_from(&new);
        self.query.visit(&mut |visit| match visit {
            Visit::Column(name, None) if name.to_lowercase() == old.to_lowercase() => name.clone_from(&new),
            Visit::Column(..) | Visit::Dataset(_) | Visit::Calendar(_) | Visit::Today(_) | Visit::Match(..) => {}
        });
        let (dataset, Query { dimensions, measures, .. }) = (dataset.extended(&self.query.columns), &mut self.query);
        for measure in measures.iter_mut().filter(|measure| reads(measure, &new)) {
            measure.name = measure.headed(dimensions, &dataset, &Catalog::default()).name;
        }
    }

    /// Takes with it whatever uses it. Likely fields fill the places that its kind needs.
    pub fn remove_column(&mut self, at: usize, dataset: &Dataset) {
        let Some(name) = self.query.columns.get(at).map(|column| column.name.to_lowercase()) else { return };
        let names_it = |columns: Vec<&str>| columns.iter().any(|column| column.to_lowercase() == name);
        while let Some(later) = self.query.columns.iter().rposition(|it| names_it(it.value.all_columns()))
            && later > at
        {
            self.remove_column(later, dataset);
        }
        self.query.columns.remove(at);
        let dataset = dataset.extended(&self.query.columns);
        while let Some(place) = self.query.measures.iter().position(|measure| reads(measure, &name)) {
            self.remove_measure(place);
        }
        while let Some(place) = self.query.dimensions.iter().position(|by| names_it(vec![by.column()])) {
            self.remove_grouping(place, &dataset);
        }
        let is_clear = |figure: &Figure| figure.measure(&[]).is_none_or(|hidden| !reads(hidden, &name));
        let query = &mut self.query;
        query.filters.retain(|condition| !names_it(condition.columns()));
        query.having.retain(|test| test.figures().all(is_clear));
        query.order.retain(|order| !matches!(&order.by, Sorted::Measure(by) if !is_clear(by)));
        query.among.retain(|among| {
            !names_it(among.dimensions.iter().map(Dimension::column).collect())
                && among.measures.iter().all(|measure| !reads(measure, &name))
                && among.having.iter().all(|test| test.figures().all(is_clear))
        });
        self.fill(&dataset);
    }

    /// Its worked-out columns that a grouping, a measure or a filter needs.
    pub fn columns_used(&self) -> Vec<QueryColumn> {
        let mut names = Vec::from_iter(self.style.sparkline.iter().map(|periods| periods.column().to_lowercase()));
        Query { columns: Vec::new(), counterparts: Default::default(), ..self.query.clone() }.visit(&mut |visit| {
            if let Visit::Column(name, _) = visit {
                names.push(name.to_lowercase());
            }
        });
        let mut used = Vec::new();
        for column in self.query.columns.iter().rev() {
            if names.contains(&column.name.to_lowercase()) {
                names.extend(column.value.all_columns().into_iter().map(str::to_lowercase));
                used.insert(0, column.clone());
            }
        }
        used
    }

    pub(super) fn free_name(&self, wanted: &str, dataset: &Dataset) -> String {
        let stored = dataset.extended(&[]);
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        let is_free = |name: &String| stored.column(name).is_none() && !self.query.works_out(name);
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}

fn reads(measure: &Measure, column: &str) -> bool {
    let read = [measure.calculation.columns(), measure.calculation.guides()].concat();
    read.iter().any(|name| name.to_lowercase() == column.to_lowercase())
}

/// The name that a column takes with a new value, unless it keeps its own.
pub(super) fn followed_name(column: &QueryColumn, new: &RowValue, dataset: &Dataset) -> Option<String> {
    let [was, is] = [&column.value, new].map(|value| usual_name(value, dataset));
    let number = column.name.strip_prefix(&was)?;
    (was != is && number.trim().chars().all(|digit| digit.is_ascii_digit())).then_some(is)
}

fn usual_name(value: &RowValue, dataset: &Dataset) -> String {
    let noun = |value: &RowValue| value.column().map_or_else(|| value.describe(), |it| own_noun(&Dimension::of(it)));
    let name = match value {
        RowValue::Between { from, to, unit } => match (&**from, &**to) {
            (RowValue::Start { .. }, RowValue::Start { .. }) => format!("{}s since first", unit.noun()),
            _ => format!("{}s from {} to {}", unit.noun(), noun(from), noun(to)),
        },
        RowValue::Per { each, of } => match &**of {
            Calculation::Aggregate { function: end @ (Aggregate::Min | Aggregate::Max), of, .. }
                if dataset.type_of(of).is_date() =>
            {
                format!("{} {}", if *end == Aggregate::Min { "first" } else { "last" }, noun(of))
            }
            figure => {
                let keys = listed(each.iter().map(|key| Dimension::of(key).key_noun()), "and");
                format!("{} of the {}", figure.heading(dataset), if keys.is_empty() { "data" } else { &keys })
            }
        },
        RowValue::Cases { .. } => format!("{} group", value.guides().first().map_or_else(String::new, |it| phrase(it))),
        _ => noun(value),
    };
    capitalised(name.trim())
}
