//! Turns a reading into the parts of a query.

use chalkline_spec::{
    Among, Case, Clause, Condition, DataType, Dataset, DatePart, Dimension, Figure, Grain, Having, Kind, Measure,
    NumberFormat, Positions, QueryColumn, Relation, Role, RowValue, Scatter, Sort, Threshold, Top, Transform,
};

use super::figures::Figures;
use super::{Reading, View};
use crate::builtin::english::cue::End;
use crate::builtin::grammar::tree::{Bar, Bounds, Grouping, Quantity};
use crate::builtin::link::Field;
use crate::builtin::schema::{Refusal, columns, measures, scales};
use crate::builtin::widget::change;
use crate::builtin::widget::outline::{GroupTest, Outline};

const FEW_DATES: u64 = 60;
const USUAL_BANDS: f64 = 8.0;
/// With more values than this, a category names the points and does not colour them.
const MOST_COLOURS: u64 = 20;

/// Whether some columns all name the same thing, as its key and its name do.
pub fn are_one_thing<'g, 'a: 'g>(dataset: &Dataset, groupings: impl Iterator<Item = &'g Grouping<'a>>) -> bool {
    let columns: Option<Vec<_>> =
        groupings.map(|grouping| if let Grouping::Column(column) = grouping { Some(*column) } else { None }).collect();
    columns.is_some_and(|columns| {
        let is_named = |column: &Field| {
            columns::entity(column).is_some()
                || columns::is_only_suffix(&column.name)
                || column.role == Role::Identifier
        };
        let is_apart = |pair: &[Field]| {
            columns::origin(dataset, &pair[0]).0 != columns::origin(dataset, &pair[1]).0
                && columns::entity(&pair[0]) != columns::entity(&pair[1])
                && !dataset.related.iter().any(|related| {
                    pair.iter().any(|one| one.name == related.path[0].from_column)
                        && pair.iter().any(|other| other.name == related.column.name)
                })
        };
        let is_own = columns.iter().all(|column| columns::hops(dataset, column) == 0);
        // A clinic's name and a doctor's may stand in one table.
        let is_other = |pair: &[Field]| {
            let (one, other) = (pair[0].profile.distinct, pair[1].profile.distinct);
            columns::entity(&pair[0]) != columns::entity(&pair[1])
                && 3 * one.min(other) < 2 * one.max(other)
                && columns::origin(dataset, &pair[0]).0 == columns::origin(dataset, &pair[1]).0
        };
        let are_alike = columns
            .windows(2)
            .all(|pair| pair[0].profile.distinct.abs_diff(pair[1].profile.distinct) * 4 <= pair[0].profile.distinct);
        columns.len() > 1
            && columns.iter().all(is_named)
            && !columns.windows(2).any(|pair| is_apart(pair) || is_other(pair))
            && (!is_own || are_alike)
    })
}

impl<'a> Reading<'a> {
    pub fn outline(&self) -> Result<Outline, Refusal> {
        let mut outline = Outline {
            look: self.look,
            skips_blanks: self.skips_blanks,
            guesses: self.guesses.clone(),
            rolling: self.rolling.clone(),
            ..Outline::default()
        };
        outline.filters.clone_from(&self.conditions);
        outline.aggregate = self.change.as_ref().and_then(|change| change.aggregate);
        outline.states_calculation = self.measures.iter().any(|measure| measure.bare_column().is_none());
        for grouping in &self.groupings {
            let dimension = self.dimension(grouping, &mut outline)?;
            outline.groupings.push(dimension);
        }
        if self.is_plot {
            return self.plotted(outline);
        }
        let mut figures = Figures { reading: self, guesses: Vec::new() };
        for quantity in &self.measures {
            let measure = figures.shown(quantity)?;
            outline.measures.extend(
                outline.measures.iter().all(|other| other.calculation != measure.calculation).then_some(measure),
            );
        }
        for (of, bounds) in &self.tests {
            let of = of.as_ref().map(|of| figures.shown(of)).transpose()?;
            outline.tests.extend(tests(of.or(outline.measures.first().cloned()), bounds));
        }
        if let Some(among) = &self.among {
            let measure = figures.shown(&among.measure)?;
            let number = |test: GroupTest| {
                Some(Having { of: Figure::Shown(0), is: test.is, than: Threshold::Number(test.than?) })
            };
            let having: Option<Vec<Having>> =
                tests(Some(measure.clone()), &among.bounds).into_iter().map(number).collect();
            let having = having
                .ok_or("Groups can be set against their average only where they are shown. Ask for them by name")?;
            let top = among.top.map(|(end, keep)| Top { keep, within: Positions::default(), lowest: end == End::Low });
            let dimensions = vec![self.dimension(&among.grouping, &mut outline)?];
            outline.among.push(Among { dimensions, measures: vec![measure], having, top });
        }
        outline.guesses.extend(figures.guesses);
        outline.unit = self.unit.map(|(unit, _)| unit).filter(|_| self.measures.is_empty());
        self.pair_tables(&mut outline);
        self.set_view(&mut outline)?;
        self.set_ranking(&mut outline)?;
        Ok(outline)
    }

    pub(super) fn dimension(&self, grouping: &Grouping, outline: &mut Outline) -> Result<Dimension, Refusal> {
        let undated = || format!("{} has no column of dates. Group by a category instead", self.dataset.name);
        let (column, needed) = match grouping {
            Grouping::Column(column) => return Ok(Dimension::of(&column.name)),
            Grouping::Bins(column, Some(width)) => {
                return Ok(Dimension::Bins { column: column.name.clone(), width: *width });
            }
            Grouping::Bins(column, None) => {
                return Ok(scales::bins(
                    column,
                    if self.measures.iter().all(Quantity::is_count) { scales::USUAL_BINS } else { USUAL_BANDS },
                ));
            }
            Grouping::Whether(condition) => {
                let name = format!("Whether {}", condition.describe());
                let cases = vec![Case { when: condition.clone(), then: RowValue::Text("Yes".to_owned()) }];
                let value = RowValue::Cases { cases, otherwise: Some(RowValue::Text("No".to_owned()).into()) };
                outline.columns.extend(
                    outline
                        .columns
                        .iter()
                        .all(|other| other.name != name)
                        .then(|| QueryColumn { name: name.clone(), value }),
                );
                return Ok(Dimension::of(name));
            }
            Grouping::Period(column, grain) => (column.ok_or_else(undated)?, *grain),
            Grouping::Part(column, part) => (
                column.ok_or_else(undated)?,
                Some(if *part == DatePart::MonthOfYear { Grain::Month } else { Grain::Day }),
            ),
        };
        let finest = column.profile.cadence.unwrap_or(Grain::Day);
        if let Some(grain) = needed.filter(|grain| *grain < finest && finest > Grain::Week) {
            return Err(format!(
                "{} holds whole {}s, so it cannot be shown by {}",
                column.name,
                finest.noun(),
                grain.noun()
            ));
        }
        let is_few = column.profile.distinct <= FEW_DATES && column.data_type == DataType::Date && finest == Grain::Day;
        Ok(match (grouping, needed) {
            (Grouping::Part(_, part), _) => Dimension::Part { column: column.name.clone(), part: *part },
            (_, Some(grain)) => Dimension::period(&column.name, grain),
            _ if self.ranking.is_some() || !self.tests.is_empty() => Dimension::period(&column.name, finest),
            // A few dates are shown as they are.
            _ if is_few && self.view.is_none() && self.names_date => Dimension::of(&column.name),
            _ => scales::over_time(
                &column,
                &Vec::from_iter(self.conditions.iter().filter_map(Condition::clause).cloned()),
            ),
        })
    }

    /// A measure of another table follows that table's own date.
    fn pair_tables(&self, outline: &mut Outline) {
        fn tables<'t>(quantity: &Quantity<'t>) -> Vec<&'t Dataset> {
            match quantity {
                Quantity::Foreign(table, _) => vec![table.0],
                Quantity::Formula(left, _, right) | Quantity::Percent(left, right) => {
                    [tables(left), tables(right)].concat()
                }
                Quantity::Called(_, inner) | Quantity::Only(inner, _) => tables(inner),
                _ => Vec::new(),
            }
        }
        for table in self.measures.iter().flat_map(tables) {
            if let Some((own, other)) =
                self.time.zip(columns::main_time(table)).filter(|(own, other)| own.name != other.name)
            {
                outline
                    .counterparts
                    .entry(table.name.clone())
                    .or_default()
                    .insert(own.name.clone(), other.name.clone());
            }
        }
    }

    fn set_view(&self, outline: &mut Outline) -> Result<(), Refusal> {
        let all = Positions::default();
        match &self.view {
            None => {}
            // A pie already shows each part's proportion, whatever it measures.
            Some(View::Share { within: None }) => {
                outline.look.share =
                    self.look.kind != Some(Kind::Pie) || outline.measures.iter().all(measures::has_shares)
            }
            Some(View::Share { within: Some(within) }) => outline.share_within = Some(self.dimension(within, outline)?),
            Some(View::Running) => outline.look.transform = Some(Transform::RunningTotal),
            Some(View::Moving { periods, summed }) => {
                outline.look.transform =
                    Some(Transform::Moving { periods: *periods, summed: *summed, from_start: true })
            }
            Some(View::ToDate(grain)) => outline.look.transform = Some(Transform::ToDate { grain: *grain }),
            Some(View::Place) => outline.beside = Some(Transform::Rank { within: all, lowest: false }),
            Some(View::Pareto) => {
                outline.beside = Some(Transform::CumulativeShare { within: all, in_key_order: false })
            }
            Some(View::Change { against, relative }) => change::settle(
                self.dataset,
                outline,
                self.time.map(|time| time.0),
                *against,
                *relative,
                self.change.is_some(),
            )?,
            Some(View::Cohorts) => {
                outline.cohorts = Some(self.measures.iter().find_map(|measure| {
                    if let Quantity::Things(member) = measure { Some(member.name.clone()) } else { None }
                }))
            }
        }
        if matches!(self.view, Some(View::Moving { .. })) {
            outline
                .guesses
                .push("Where the data starts, the moving figure takes the periods that there are.".to_owned());
        }
        Ok(())
    }

    fn set_ranking(&self, outline: &mut Outline) -> Result<(), Refusal> {
        if are_one_thing(self.dataset, self.groupings.iter()) {
            outline.look.kind = outline.look.kind.or(Some(Kind::Table));
        }
        let Some(ranking) = &self.ranking else { return Ok(()) };
        let lowest = ranking.end == Some(End::Low);
        match (&ranking.within, ranking.count) {
            (Some(within), Some(keep)) => outline.top_within = Some((self.dimension(within, outline)?, keep, lowest)),
            _ => {
                outline.look.sort =
                    ranking.end.map(|_| if lowest { Sort::Smallest } else { Sort::Largest }).or(outline.look.sort);
                outline.look.sort = outline.look.sort.or(self.change.is_none().then_some(Sort::Largest));
                outline.look.limit = ranking.count;
            }
        }
        Ok(())
    }

    fn plotted(&self, mut outline: Outline) -> Result<Outline, Refusal> {
        let dataset = self.dataset;
        let axes: Vec<_> = self.measures.iter().filter_map(Quantity::bare_column).collect();
        let mut others: Vec<_> = self.groupings.iter().filter_map(Grouping::column).map(|column| column.0).collect();
        if axes.len() == 3 {
            others.extend(columns::row_label(dataset).filter(|_| others.is_empty()));
        } else {
            others.retain(|other| {
                !columns::is_nearly_unique(dataset, other) && columns::row_label(dataset) != Some(other)
            });
        }
        others.sort_by_key(|other| other.profile.distinct <= MOST_COLOURS);
        let names_points = axes.len() == 3 || others.first().is_some_and(|other| other.profile.distinct > MOST_COLOURS);
        if others.len() > 1 + usize::from(names_points) {
            return Err("A scatter plot can be coloured or split by one column. Name just one".to_owned());
        }
        if names_points && others.is_empty() {
            return Err("Say what each bubble stands for: add “by” and a column".to_owned());
        }
        let keys = others.iter().map(|other| Dimension::of(&other.name));
        (outline.groupings, outline.measures) = match if names_points { Scatter::Groups } else { Scatter::Rows } {
            Scatter::Groups => (keys.collect(), axes.iter().map(|axis| measures::usual(dataset, axis)).collect()),
            _ => (axes.iter().map(|axis| Dimension::of(&axis.name)).chain(keys).collect(), vec![Measure::row_count()]),
        };
        outline.states_calculation = true;
        Ok(outline)
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.conditions.iter().filter_map(Condition::clause)
    }
}

fn tests(of: Option<Measure>, bounds: &Bounds) -> Vec<GroupTest> {
    let test = |(is, bar): &(Relation, Bar)| {
        let than = match bar {
            Bar::Average => None,
            Bar::Number(number, _) => {
                let is_fraction = number.is_percent && of.as_ref().is_none_or(|of| of.format == NumberFormat::Percent);
                Some(number.value / if is_fraction { 100.0 } else { 1.0 })
            }
        };
        GroupTest { of: of.clone(), is: *is, than }
    };
    bounds.iter().map(test).collect()
}
