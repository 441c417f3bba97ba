//! Tries each category against the leading measures, and keeps the charts that tell something and repeat no other.

mod nesting;
mod table;
mod trial;

use chalkline_spec::wording::{capitalised, plural};
use chalkline_spec::{
    Calculation, Clause, Column, DataType, Dataset, Dimension, ENOUGH_ROWS, Figure, Having, Kind, LookUp, Measure,
    Query, Relation, Role, RowValue, Sort, Test, Threshold, Value,
};

pub use self::table::Listing;
use self::trial::Trial;
use super::amounts::has_word;
use super::outcomes::is_status;
use super::probe::Probe;
use super::story::{Panel, Story};
use crate::PortError;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::distinct;
use crate::builtin::schema::names::group_noun;
use crate::builtin::schema::prominence::categories;
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::chart::BARS;
use crate::builtin::widget::outline::Look;
use crate::viewing::showing::rows_behind;

const MOST_TRIALS: usize = 18;

pub struct Breakdowns<'a> {
    probe: &'a Probe<'a>,
    /// The dashboard's period, which the trials keep to.
    period: Option<Clause>,
    things: Vec<&'a Column>,
    /// Leaves charges out of a ranking of goods.
    goods: Option<Clause>,
    caveat: Option<Measure>,
    trials: Vec<Trial<'a>>,
    chosen: Vec<(&'a Column, Calculation)>,
    /// The named things that the table has, and what it ranks them by.
    listed: Option<(&'a Column, Calculation)>,
    pub passed_over: Vec<String>,
}

impl<'a> Breakdowns<'a> {
    pub async fn of(
        probe: &'a Probe<'a>,
        measures: &[Measure],
        favoured: &[&'a Column],
        story: &Story<'a>,
        period: Option<Clause>,
    ) -> Result<Self, PortError> {
        let (dataset, goods) = (probe.dataset, story.goods.clone());
        let listed = story.uneven.as_ref().map(|it| it.0).or(story.listed);
        let is_free = |column: &&Column| {
            let is_month = column.profile.common.iter().all(|it| it.value.to_string().parse::<chrono::Month>().is_ok());
            let is_measured = column.data_type.is_number()
                && columns::yes(column).is_none()
                && (column.profile.distinct > 7 || column.adds_up() && !columns::is_nature_guessed(column));
            let is_fixed = probe.scope.iter().any(|clause| clause.field.column() == column.name);
            let is_aside = columns::is(&column.name, Trait::Prose) && columns::hops(dataset, column) > 0
                || columns::is(&column.name, Trait::Clerical)
                    && !is_status(column)
                    && !has_word(column, &["status", "review", "last"]);
            let is_own_flag = columns::yes(column).is_some()
                && measures.iter().any(|it| it.calculation.columns().contains(&column.name.as_str()));
            let is_coordinate = column.meaning.place.is_some() && column.data_type != DataType::Text;
            let is_no_category = is_month || is_measured || is_coordinate || column.data_type.is_date();
            favoured.contains(column)
                || !(is_fixed || is_aside || is_own_flag || is_no_category || columns::repeats_key(dataset, column))
        };
        let things = things(probe);
        let (mut named, mut usual) = (things.clone(), categories(dataset));
        usual.sort_by_key(|column| columns::is(&column.name, Trait::Personal));
        usual.retain(is_free);
        named.sort_by_key(|column| !columns::is(&column.name, Trait::Buyer));
        named.truncate(5);
        usual.truncate(MOST_TRIALS - named.len());
        let mut all = Self {
            probe,
            period,
            things,
            goods,
            caveat: story.caveat.clone(),
            trials: Vec::new(),
            chosen: Vec::new(),
            listed: None,
            passed_over: Vec::new(),
        };
        let least_rows = least_rows(dataset);
        let figures: Vec<Measure> =
            measures.iter().flat_map(|measure| [measure.clone(), rows_behind(measure)]).collect();
        for column in distinct(favoured.iter().copied().chain(listed).chain(usual).chain(named)) {
            let Ok(table) = probe
                .tables
                .query(&all.in_period(probe.query(vec![Dimension::of(&column.name)], figures.clone())))
                .await
            else {
                continue;
            };
            for (place, measure) in measures.iter().enumerate().filter(|(_, it)| is_open_to(dataset, it, column)) {
                let group = |row: &Vec<Value>| {
                    Some((
                        row[0].clone(),
                        row[1 + 2 * place].as_f64()?,
                        row[2 + 2 * place].as_f64().filter(|rows| *rows > 0.0)?,
                    ))
                };
                let mut groups: Vec<_> = table.rows.iter().filter_map(group).collect();
                groups.sort_by(|a, b| b.1.total_cmp(&a.1));
                let has_empty_groups = groups.len() < table.rows.len().max(columns::groups(column) as usize);
                let trial =
                    Trial { column, measure: measure.clone(), groups, worth: Ok(0.0), least_rows, has_empty_groups };
                all.trials.push(trial.judged(probe, favoured.contains(&column)));
            }
        }
        all.trials.sort_by(|a, b| b.worth.unwrap_or(f64::MIN).total_cmp(&a.worth.unwrap_or(f64::MIN)));
        for trial in all.trials.iter().filter(|it| it.measure == measures[0]).cloned().collect::<Vec<_>>() {
            if let Some(parent) = all.pooled_across(&trial).await.filter(|_| !favoured.contains(&trial.column)) {
                let (own, parent) = (&trial.column.name, &parent.name);
                all.passed_over.push(format!(
                    "{own} is passed over, because one name stands for parts of more than one {parent}."
                ));
                all.trials.retain(|other| other.column != trial.column);
            }
        }
        Ok(all)
    }

    fn in_period(&self, mut query: Query) -> Query {
        query.filters.extend(self.period.clone().map(Into::into));
        query
    }

    /// The next best chart of a measure. A narrow place is best given a short list.
    pub async fn next(&mut self, measure: &Measure, shown: usize, is_narrow: bool) -> Option<Panel> {
        let is_short =
            |trial: &Trial| trial.groups.len() <= 8 && trial.groups.iter().all(|(key, ..)| key.to_string().len() <= 24);
        // A thin dashboard has room for a weaker chart.
        let least = if shown < 4 { -1.0 } else { 0.15 };
        self.best(measure, |trial| {
            trial.worth.ok().filter(|it| *it > least).map(|it| it - 0.5 * f64::from(is_narrow && !is_short(trial)))
        })
        .await
    }

    /// The leading customers, suppliers or the like.
    pub async fn next_named(&mut self, measure: &Measure, only_sellers: bool) -> Option<Panel> {
        let things = self.things.clone();
        let is_party = |it: &Column| [Trait::Buyer, Trait::Seller].iter().any(|party| columns::is(&it.name, *party));
        let is_open = |trial: &Trial| {
            things.contains(&trial.column)
                && trial.groups.len() > 7
                && (!only_sellers || columns::is(&trial.column.name, Trait::Seller))
        };
        self.best(measure, |it| {
            it.worth.ok().filter(|_| is_open(it)).map(|worth| worth + f64::from(is_party(it.column)))
        })
        .await
    }

    /// A cut that is usual in business, and that nothing shows yet.
    pub async fn next_usual(&mut self, measure: &Measure) -> Option<Panel> {
        let used: Vec<&Column> = self.chosen.iter().map(|(column, _)| *column).collect();
        let is_alike = |one: &Column, other: &Column| {
            one == other
                || columns::stems(&one.name).iter().filter(|it| columns::stems(&other.name).contains(it)).count() > 1
        };
        let is_usual = |it: &Column| [Trait::Cut, Trait::Familiar].iter().any(|cut| columns::is(&it.name, *cut));
        let is_open = |it: &Trial| {
            is_usual(it.column)
                && !is_status(it.column)
                && !used.iter().any(|other| is_alike(other, it.column))
                && it.groups.len() <= 12
        };
        self.best(measure, |it| it.worth.ok().filter(|worth| *worth > 0.6 && is_open(it))).await
    }

    async fn best(&mut self, measure: &Measure, worth: impl Fn(&Trial) -> Option<f64>) -> Option<Panel> {
        let worth = |trial: &Trial| {
            let uses = || self.chosen.iter().filter(|(column, _)| *column == trial.column);
            // A second total by the same groups mostly has the shape of the first.
            let repeats = measure.calculation.is_additive()
                && measure.calculation.conditions().is_empty()
                && uses().any(|(_, other)| other.is_additive());
            let is_listed = measure.calculation.is_additive()
                && (self.listed.as_ref().is_some_and(|(column, by)| {
                    *column == trial.column && (*by == measure.calculation || !columns::is(&column.name, Trait::Seller))
                }) || trial.groups.len() > 2 * BARS as usize && uses().count() > 0);
            // Where rows are totals already, chance cannot be judged, so the first rate stays beside the volume that it is of.
            let is_first_rate =
                !measure.calculation.is_additive() && self.chosen.iter().all(|(_, it)| it.is_additive());
            // A rate by a familiar category is read beside how large each group is.
            let weighs_a_rate = measures::has_shares(measure)
                && columns::is(&trial.column.name, Trait::Familiar)
                && uses().all(|(_, it)| !it.is_additive());
            let earlier =
                uses().count().saturating_sub(usize::from(is_first_rate && trial.least_rows == 1.0 || weighs_a_rate));
            let cost = 0.3 * (earlier as f64).powi(2) + f64::from(repeats && trial.groups.iter().all(|it| it.1 >= 0.0));
            // Equal shares are a finding only about the lead, or the takings.
            let is_dull = trial.is_flat()
                && !columns::is(&measure.name, Trait::Incoming)
                && self.chosen.first().is_some_and(|(_, lead)| *lead != measure.calculation);
            worth(trial).filter(|_| trial.measure == *measure && !is_listed && !is_dull).map(|worth| worth - cost)
        };
        let mut candidates: Vec<(f64, &Trial)> = self.trials.iter().filter_map(|it| Some((worth(it)?, it))).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        'candidates: for (_, trial) in candidates {
            for (earlier, _) in self.chosen.clone().into_iter().filter(|(_, of)| *of == measure.calculation) {
                if self.is_nested(earlier, trial.column, measure).await {
                    self.passed_over.extend((earlier != trial.column).then(|| {
                        format!("{} is passed over, because it mostly repeats {}.", trial.column.name, earlier.name)
                    }));
                    continue 'candidates;
                }
            }
            self.chosen.push((trial.column, measure.calculation.clone()));
            return Some(self.panel(trial));
        }
        None
    }

    fn panel(&self, trial: &Trial) -> Panel {
        let Trial { column, measure, groups, least_rows, .. } = trial;
        let mut query = self.probe.query(vec![Dimension::of(&column.name)], vec![measure.clone()]);
        let is_total = measures::has_shares(measure);
        let things = group_noun(self.probe.dataset, column);
        let (mut title, what) = (format!("{} by {things}", measures::noun(measure)), measures::noun(measure));
        // Revenue by category has no place for the categories of expenses.
        if measure.calculation.parts().len() == 1 && trial.has_empty_groups {
            query.filters.extend(measure.calculation.conditions().into_iter().cloned());
        }
        let is_long = is_total
            && groups.len() > 2 * BARS as usize
            && (!columns::is_ordered(column) || column.role == Role::Identifier);
        let mut look = Look {
            limit: is_long.then_some(BARS),
            sort: is_long.then_some(Sort::Largest),
            kind: Some(Kind::Bar),
            ..Look::default()
        };
        if let Some(key) = trial.dominant().filter(|_| is_total && groups.len() > 4) {
            query
                .filters
                .push(Clause { field: Dimension::of(&column.name), test: Test::NoneOf(vec![key.clone()]) }.into());
            title = format!("{title}, apart from {key}");
            // Among the small groups that are left, a single adjustment would pass for a loss.
            if let Some(goods) = &self.goods {
                query.filters.push(goods.clone().into());
                title = format!("{what} from goods by {things}, apart from {key}");
            }
        } else if is_total
            && !is_long
            && groups.len() > BARS as usize + 2
            && groups.iter().filter(|group| group.1 < 0.0).count() > 2
        {
            // The rest would be folded into Other, losses and all.
            (look.limit, look.sort) = (Some(BARS), Some(Sort::Smallest));
        } else if is_long {
            title = format!("top {BARS} {} by {what}", plural(&things));
        } else if !is_total && trial.sizeable().count() < groups.len() {
            let rows = Measure { name: "Rows".to_owned(), ..rows_behind(measure) };
            query.having.push(Having {
                of: Figure::Hidden(rows.into()),
                is: Relation::AtLeast,
                than: Threshold::Number(*least_rows),
            });
        }
        query.filters.extend((is_long && column.profile.nulls > 0).then(|| measures::not_blank(&column.name).into()));
        let panel = Panel::new(query, look, trial.finding());
        if panel.query.filters.len() > self.probe.scope.len() || !panel.query.having.is_empty() {
            panel.titled(capitalised(&title))
        } else {
            panel
        }
    }

    /// Forgets the charts that found no place in the end.
    pub fn keep_to(&mut self, panels: &[Panel]) {
        self.chosen.retain(|(column, of)| {
            panels.iter().any(|it| {
                it.query.dimensions == [Dimension::of(&column.name)] && it.query.measures[0].calculation == *of
            })
        });
    }

    /// The categories that were charted, then the next best.
    pub fn columns(&self) -> Vec<&'a Column> {
        let others = self.trials.iter().filter(|trial| trial.worth.is_ok()).map(|trial| trial.column);
        distinct(self.chosen.iter().map(|(column, _)| *column).chain(others.filter(|_| self.chosen.len() < 3)))
    }

    pub async fn report(&mut self) -> Result<(), PortError> {
        let is_shown = |trial: &&Trial| self.chosen.contains(&(trial.column, trial.measure.calculation.clone()));
        let dropped = self.trials.iter().filter_map(|it| {
            Some(format!("{} by {} is passed over, because {}.", it.measure.name, it.column.name, it.worth.err()?))
        });
        self.passed_over.extend(dropped.take(6));
        let shown =
            self.trials.iter().filter(is_shown).map(|trial| format!("{}: {}", trial.column.name, trial.finding()));
        let result: Vec<String> = shown.chain(self.passed_over.clone()).collect();
        let Some((_, _)) = self.trials.first().zip(result.first()) else { return Ok(()) };
        let reasoning = "A breakdown earns its place if its groups really differ, and it repeats no other.".to_owned();
        self.probe
            .tables
            .inspector
            .report(LookUp { title: "Tried the leading figures by each likely category".to_owned(), reasoning, result })
            .await
    }
}

/// How many rows a group needs for its rate or its average to be shown. A short table has no more to give.
pub fn least_rows(dataset: &Dataset) -> f64 {
    match dataset.rows {
        _ if dataset.is_summed_up(None) => 1.0,
        ..100 => 1.0,
        100..500 => ENOUGH_ROWS / 2.0,
        500.. => ENOUGH_ROWS,
    }
}

/// The columns that name the things which rows are about, however many there are.
fn things<'a>(probe: &Probe<'a>) -> Vec<&'a Column> {
    let dataset = probe.dataset;
    let is_thing = |column: &&Column| {
        let is_brief = column.profile.common.iter().map(|it| it.value.to_string().len()).sum::<usize>()
            <= 45 * column.profile.common.len();
        let is_described = columns::stems(&column.name) == ["descript"] && column.profile.distinct * 4 <= dataset.rows;
        let is_plain = columns::stems(&column.name).iter().all(|stem| {
            Trait::Entity.has(stem)
                || Trait::Label.has(stem)
                || matches!(&**stem, "sale" | "start" | "origin")
                || *stem == columns::stems("location")[0]
        });
        let repeats = column.profile.distinct * 2 <= dataset.rows
            || dataset.rows <= 200 && columns::row_label(dataset) == Some(column);
        // Where customers have no names, their numbers will do.
        let is_buyer = |it: &&Column| columns::is(&it.name, Trait::Buyer) && it.profile.distinct > 12;
        let is_only_key = column.role == Role::Identifier && dataset.columns.iter().filter(is_buyer).eq([*column]);
        is_only_key && repeats
            || column.data_type == DataType::Text
                && column.role == Role::Dimension
                && (6..=20_000).contains(&column.profile.distinct)
                && repeats
                && is_brief
                && (is_plain && columns::is(&column.name, Trait::Entity)
                    || is_described
                    || super::amounts::is_counted(dataset, column)
                    || columns::row_label(dataset) == Some(column))
    };
    dataset.columns.iter().filter(is_thing).collect()
}

/// A measure cannot be broken down by what it is worked out from, nor a net by what decides each row's side.
fn is_open_to(dataset: &Dataset, measure: &Measure, column: &Column) -> bool {
    let is_net = measure
        .calculation
        .row_value()
        .is_some_and(|of| matches!(of, RowValue::Converted { unit, .. } if unit.is_empty()));
    let sides = measure
        .calculation
        .columns()
        .into_iter()
        .filter_map(|name| dataset.column(name)?.meaning.units())
        .filter(|_| is_net);
    let mut deciding =
        sides.flat_map(|units| units.decided_by.iter().chain([&units.by])).filter_map(|name| dataset.column(name));
    let is_beside = |key: &Column| {
        key == column || columns::look_up(dataset, column).is_some_and(|it| it.path[0].from_column == key.name)
    };
    !measure.calculation.columns().contains(&column.name.as_str()) && !deciding.any(is_beside)
}
