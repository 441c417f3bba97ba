//! Tries each category against the leading measures, and keeps the charts that tell something and repeat no other.

use chalkline_spec::wording::{capitalised, plural};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, Dataset, Dimension, Figure, Having, Kind, LookUp, Measure,
    NumberFormat, Query, Relation, Role, RowValue, Sort, Test, Threshold, Value,
};

use super::outcomes;
use super::probe::Probe;
use super::story::Panel;
use crate::PortError;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::distinct;
use crate::builtin::schema::names::group_noun;
use crate::builtin::schema::prominence::{appeal, categories};
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::chart::BARS;
use crate::builtin::widget::outline::Look;
use crate::showing::rows_behind;

const MOST_TRIALS: usize = 16;
/// A rate or an average of fewer rows is mostly chance.
const LEAST_ROWS: f64 = 20.0;
/// Past this share of the whole in one group, a breakdown only restates the total.
const MOST_IN_ONE: f64 = 0.92;
/// Past this share of a rate's variance, the column is the outcome under another name.
const MOST_EXPLAINED: f64 = 0.7;

pub struct Breakdowns<'a> {
    probe: &'a Probe<'a>,
    /// The dashboard's period, which the trials keep to.
    period: Option<Clause>,
    trials: Vec<Trial<'a>>,
    chosen: Vec<(&'a Column, Calculation)>,
    pub passed_over: Vec<String>,
}

#[derive(Clone)]
struct Trial<'a> {
    column: &'a Column,
    measure: Measure,
    /// Each key with its value and its number of rows, largest value first.
    groups: Vec<(Value, f64, f64)>,
    /// How much it tells, or why it tells nothing.
    worth: Result<f64, &'static str>,
    least_rows: f64,
}

impl<'a> Trial<'a> {
    fn judged(mut self, probe: &Probe, is_favoured: bool) -> Self {
        let (column, dataset) = (self.column, probe.dataset);
        let is_personal = columns::is(&column.name, Trait::Personal);
        let is_cryptic = column.data_type != DataType::Text
            || column.profile.common.iter().all(|it| it.value.to_string().len() <= 2);
        let is_in = |name: &str| columns::stems(&column.name).iter().all(|stem| columns::stems(name).contains(stem));
        // The file is named for it, or it is what the rows are listed by.
        let is_central = is_in(&dataset.name)
            || dataset.meaning.series.iter().flat_map(|it| &it.members).any(|it| *it == column.name);
        let head = group_noun(dataset, column).rsplit(' ').next().unwrap_or_default().to_owned();
        let usual = [(Trait::Entity, 0.35), (Trait::Cut, 0.2)].into_iter().find(|(it, _)| columns::is(&head, *it));
        let promise = appeal(dataset, column) + usual.map_or(0.0, |(_, bonus)| bonus) + 0.5 * f64::from(is_central)
            - 0.5 * f64::from(is_personal)
            - 0.3 * f64::from(is_cryptic);
        let tells = if measures::has_shares(&self.measure) { self.concentration() } else { self.spread() };
        self.worth = if is_favoured { Ok(3.0 + tells.unwrap_or_default()) } else { tells.map(|tells| tells + promise) };
        self
    }

    /// For a total: how far its shares are from equal.
    fn concentration(&self) -> Result<f64, &'static str> {
        let whole: f64 = self.groups.iter().map(|group| group.1.abs()).sum();
        let shares = || self.groups.iter().map(|(key, value, _)| (key, value.abs() / whole));
        let blank: f64 = shares().filter(|(key, _)| says_nothing(key)).map(|(_, share)| share).sum();
        let uneven = shares().map(|(_, share)| (share - 1.0 / self.groups.len() as f64).abs()).sum::<f64>() / 2.0;
        let leading: f64 = shares().take(BARS as usize).map(|(_, share)| share).sum();
        match () {
            () if self.dominant().is_some()
                && self.groups.iter().filter(|group| group.1 > 0.0).count() > 4
                && blank == 0.0 =>
            {
                Ok(-0.8)
            }
            () if self.groups.len() < 2 || whole == 0.0 || self.dominant().is_some() => {
                Err("nearly all of it is in one group")
            }
            () if blank > 0.25 => Err("it is too often blank"),
            () if uneven < 0.005 && self.groups.iter().all(|group| group.2 > 1.0) => Err("its groups are all alike"),
            () => Ok(uneven.min(0.25)
                - 0.15 * f64::from(uneven < 0.06)
                - 0.5 * f64::from(blank > 0.03)
                - 0.4 * f64::from(leading < 0.3)
                - 0.15 * f64::from(self.groups.len() == 2)
                - 0.5 * f64::from(shares().any(|(_, share)| share > 0.8))),
        }
    }

    /// The one group that dwarfs the rest.
    fn dominant(&self) -> Option<&Value> {
        let whole: f64 = self.groups.iter().map(|group| group.1.abs()).sum();
        self.groups.first().filter(|first| first.1 > MOST_IN_ONE * whole).map(|first| &first.0)
    }

    fn sizeable(&self) -> impl Iterator<Item = &(Value, f64, f64)> + Clone {
        self.groups.iter().filter(|group| group.2 >= self.least_rows)
    }

    /// For a rate or an average: how far its groups differ, beyond what chance would give.
    fn spread(&self) -> Result<f64, &'static str> {
        let (rows, count) = (self.sizeable().map(|group| group.2).sum::<f64>(), self.sizeable().count());
        let mean = self.sizeable().map(|group| group.1 * group.2).sum::<f64>() / rows;
        let variance = self.sizeable().map(|group| (group.1 - mean).powi(2) * group.2).sum::<f64>() / rows;
        let all: f64 = self.groups.iter().map(|group| group.2).sum();
        if !(2..=BARS as usize + 2).contains(&count) || rows < 0.7 * all {
            return Err("its groups are too many or too small");
        }
        let of_rows = self.measure.calculation.parts().iter().all(|part| matches!(part, Calculation::Rows { .. }));
        // The scatter of single rows is known for a share of rows. For the rest this is a usual one.
        let within = if of_rows { mean * (1.0 - mean) } else { (0.6 * mean).powi(2) };
        let (explained, freedom) = (variance / within, count as f64 - 1.0);
        let is_decided = self.sizeable().all(|group| group.1 == 0.0 || group.1 == 1.0);
        let has_blank = self.sizeable().any(|group| says_nothing(&group.0));
        match () {
            () if of_rows && (explained > MOST_EXPLAINED || is_decided) || outcomes::is_status(self.column) => {
                Err("it only restates the outcome")
            }
            () if self.least_rows > 1.0 && explained * rows < freedom + 2.5 * (2.0 * freedom).sqrt()
                || variance == 0.0
                || !of_rows && self.least_rows > 1.0 && explained < 0.02 =>
            {
                Err("its groups differ no more than chance would have them")
            }
            () => Ok(0.2 + 2.0 * (explained - freedom / rows).max(0.0).sqrt().min(0.4)
                - 0.5 * f64::from(has_blank)
                - 0.1 * f64::from(count == 2)),
        }
    }

    fn finding(&self) -> String {
        let mut named = self.groups.iter().filter(|(key, _, rows)| {
            !key.is_null() && (*rows >= self.least_rows || measures::has_shares(&self.measure))
        });
        let told =
            |(key, value, _): &(Value, f64, f64)| format!("{} for {key}", self.measure.format.rounded(*value, false));
        match (named.next(), named.next_back()) {
            (Some(high), Some(low)) => format!("{} runs from {} to {}.", self.measure.name, told(low), told(high)),
            (Some(only), None) => format!("{} is {}.", self.measure.name, told(only)),
            (None, _) => format!("{} has no values here.", self.measure.name),
        }
    }
}

impl<'a> Breakdowns<'a> {
    pub async fn of(
        probe: &'a Probe<'a>,
        measures: &[Measure],
        favoured: &[&'a Column],
        period: Option<Clause>,
    ) -> Result<Self, PortError> {
        let dataset = probe.dataset;
        let is_free = |column: &&Column| {
            let is_month = column.profile.common.iter().all(|it| it.value.to_string().parse::<chrono::Month>().is_ok());
            let is_measured =
                column.data_type.is_number() && columns::yes(column).is_none() && column.profile.distinct > 7;
            let is_fixed = probe.scope.iter().any(|clause| clause.field.column() == column.name);
            favoured.contains(column)
                || !is_fixed
                    && !is_month
                    && !is_measured
                    && !column.data_type.is_date()
                    && !columns::repeats_key(dataset, column)
                    && column.meaning.place.is_none_or(|_| column.data_type == DataType::Text)
        };
        let (mut named, mut usual) = (things(probe), categories(dataset));
        usual.sort_by_key(|column| columns::is(&column.name, Trait::Personal));
        usual.retain(is_free);
        named.truncate(4);
        usual.truncate(MOST_TRIALS - named.len());
        let mut all = Self { probe, period, trials: Vec::new(), chosen: Vec::new(), passed_over: Vec::new() };
        let is_summed_up = dataset.meaning.series.is_some() || dataset.rows < 100;
        let least_rows = if is_summed_up {
            1.0
        } else if dataset.rows < 500 {
            LEAST_ROWS / 2.0
        } else {
            LEAST_ROWS
        };
        let figures: Vec<Measure> =
            measures.iter().flat_map(|measure| [measure.clone(), rows_behind(measure)]).collect();
        for column in distinct(favoured.iter().copied().chain(usual).chain(named)) {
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
                let trial = Trial { column, measure: measure.clone(), groups, worth: Ok(0.0), least_rows };
                all.trials.push(trial.judged(probe, favoured.contains(&column)));
            }
        }
        all.trials.sort_by(|a, b| b.worth.unwrap_or(f64::MIN).total_cmp(&a.worth.unwrap_or(f64::MIN)));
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
        let uses = |trial: &Trial| self.chosen.iter().filter(|(column, _)| *column == trial.column).count() as f64;
        let mut candidates: Vec<Trial> =
            self.trials.iter().filter(|it| it.measure == *measure && it.worth.is_ok()).cloned().collect();
        let worth = |trial: &Trial| {
            trial.worth.unwrap_or_default() - 0.5 * f64::from(is_narrow && !is_short(trial)) - 0.3 * uses(trial).powi(2)
        };
        candidates.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        // A thin dashboard has room for a weaker chart.
        let least = if shown < 4 { -1.0 } else { 0.15 };
        'candidates: for trial in candidates.into_iter().filter(|trial| trial.worth.is_ok_and(|worth| worth > least)) {
            for (earlier, _) in self.chosen.clone().into_iter().filter(|(_, of)| *of == measure.calculation) {
                if self.is_nested(earlier, trial.column, measure).await {
                    self.passed_over.extend((earlier != trial.column).then(|| {
                        format!("{} is passed over, because it mostly repeats {}.", trial.column.name, earlier.name)
                    }));
                    continue 'candidates;
                }
            }
            self.chosen.push((trial.column, measure.calculation.clone()));
            return Some(self.panel(&trial));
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
        if measure.calculation.parts().len() == 1 && (groups.len() as u64) < columns::groups(column) {
            query.filters.extend(measure.calculation.conditions().into_iter().cloned());
        }
        let is_long = is_total && groups.len() > 2 * BARS as usize && !columns::is_ordered(column);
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
        } else if is_long {
            title = format!("top {BARS} {} by {what}", plural(&things));
        } else if !is_total && trial.sizeable().count() < groups.len() {
            let rows = Measure { name: "Rows".to_owned(), ..rows_behind(measure) };
            query.having.push(Having {
                of: Figure::Hidden(rows.into()),
                is: Relation::AtLeast,
                than: Threshold::Number(*least_rows),
            });
        } else if measure.calculation.is_additive() && groups.len() == 2 && groups.iter().all(|group| group.1 > 0.0) {
            look.kind = Some(Kind::Pie);
        }
        let panel = Panel::new(query, look, trial.finding());
        if panel.query.filters.len() > self.probe.scope.len() || !panel.query.having.is_empty() {
            panel.titled(capitalised(&title))
        } else {
            panel
        }
    }

    /// Whether one category all but decides the other, as a city does its country.
    async fn is_nested(&self, one: &Column, other: &Column, measure: &Measure) -> bool {
        let size = |column: &Column| {
            self.trials.iter().find(|it| it.column == column && it.measure == *measure).map_or(0, |it| it.groups.len())
        };
        let (fewer, more) = (size(one).min(size(other)), size(one).max(size(other)));
        // Products beside their few categories say something new.
        if one == other || more > 4 * fewer || self.probe.dataset.rows <= 30 {
            return one == other;
        }
        let mut both = self.in_period(
            self.probe.query(vec![Dimension::of(&one.name), Dimension::of(&other.name)], vec![Measure::row_count()]),
        );
        both.filters.extend(
            measure.calculation.conditions().into_iter().filter(|_| measure.calculation.parts().len() == 1).cloned(),
        );
        self.probe
            .tables
            .query(&Query { limit: Some(1), ..both })
            .await
            .is_ok_and(|pairs| pairs.groups as f64 <= more as f64 * 1.45)
    }

    /// The categories that were charted, then the next best.
    pub fn columns(&self) -> Vec<&'a Column> {
        let others = self.trials.iter().filter(|trial| trial.worth.is_ok()).map(|trial| trial.column);
        distinct(self.chosen.iter().map(|(column, _)| *column).chain(others.filter(|_| self.chosen.len() < 3)))
    }

    /// The leading figures for each of the things that a reader will look up by name.
    ///
    /// With `must_be_named`, only a column of named things will do.
    pub fn table(&mut self, figures: &[Measure], must_be_named: bool) -> Option<Panel> {
        let lead = figures.first()?;
        let is_charted = |column: &Column| self.chosen.contains(&(column, lead.calculation.clone()));
        let is_thing =
            |trial: &Trial| trial.groups.len() > 7 && trial.worth.is_ok() && things(self.probe).contains(&trial.column);
        let worth = |trial: &Trial| {
            trial.worth.unwrap_or(-0.5) + f64::from(is_thing(trial))
                - 2.0 * f64::from(is_charted(trial.column))
                - 0.5 * f64::from(trial.groups.len() < 4)
        };
        let open = self
            .trials
            .iter()
            .rev()
            .filter(|it| it.measure == *lead && it.groups.len() > 1 && (!must_be_named || is_thing(it)));
        let trial = open.max_by(|a, b| worth(a).total_cmp(&worth(b)))?.clone();
        self.trials.retain(|it| it.column != trial.column || it.measure != *lead);
        let trial = &trial;
        let is_own = |measure: &&Measure| {
            let is_count =
                |part: &&Calculation| matches!(part, Calculation::Aggregate { function: Aggregate::DistinctCount, .. });
            let counts_things = measure.calculation.parts().iter().any(is_count);
            // An order has several products, so its average value is not theirs.
            let is_of_orders = counts_things && measure.calculation.parts().len() > 1;
            let is_count_of_these = counts_things
                && columns::stems(&measure.name).iter().any(|stem| columns::stems(&trial.column.name).contains(stem));
            is_of_orders || is_count_of_these || measure.calculation.columns().contains(&trial.column.name.as_str())
        };
        let mut figures: Vec<Measure> = figures.iter().filter(|measure| !is_own(measure)).cloned().collect();
        // A rate cannot be judged without the number that it is of.
        let has_count = figures.iter().any(|it| {
            it.calculation.is_additive()
                && it.format == NumberFormat::Plain
                && it.calculation.parts().iter().all(|part| part.row_value().is_none())
        });
        if let Some(rate) = figures
            .iter()
            .find(|it| {
                it.format == NumberFormat::Percent
                    && it.calculation.parts().iter().all(|part| part.row_value().is_none())
            })
            .filter(|_| !has_count)
        {
            let (rows, all) = (rows_behind(rate), super::amounts::rows(self.probe.dataset));
            let name = if rows.calculation == all.calculation {
                all.name
            } else {
                format!("Decided {}", measures::noun(&all))
            };
            figures.push(Measure { name, ..rows });
        }
        let limit = (trial.groups.len() > 12).then_some(BARS);
        let mut look = Look { kind: Some(Kind::Table), limit, sort: Some(Sort::Largest), ..Look::default() };
        look.extras.totals = true;
        let reason = format!(
            "The headline figures side by side for each {}, for looking up exact numbers.",
            group_noun(self.probe.dataset, trial.column)
        );
        Some(Panel::new(self.probe.query(vec![Dimension::of(&trial.column.name)], figures), look, reason))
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

/// The columns that name the things which rows are about, however many there are.
fn things<'a>(probe: &Probe<'a>) -> Vec<&'a Column> {
    let dataset = probe.dataset;
    let is_thing = |column: &&Column| {
        let is_brief = column.profile.common.iter().map(|it| it.value.to_string().len()).sum::<usize>()
            <= 45 * column.profile.common.len();
        let is_described = columns::stems(&column.name) == ["descript"] && column.profile.distinct * 4 <= dataset.rows;
        let is_plain = columns::stems(&column.name).iter().all(|stem| {
            Trait::Entity.has(stem) || Trait::Label.has(stem) || matches!(&**stem, "sale" | "start" | "origin")
        });
        let repeats = column.profile.distinct * 2 <= dataset.rows
            || dataset.rows <= 200 && columns::row_label(dataset) == Some(column);
        column.data_type == DataType::Text
            && column.role == Role::Dimension
            && (6..=20_000).contains(&column.profile.distinct)
            && repeats
            && is_brief
            && (is_plain && columns::is(&column.name, Trait::Entity)
                || is_described
                || columns::row_label(dataset) == Some(column))
    };
    dataset.columns.iter().filter(is_thing).collect()
}

fn says_nothing(key: &Value) -> bool {
    let text = key.to_string().to_lowercase();
    key.is_null()
        || !text.contains(char::is_alphanumeric)
        || ["n/a", "unknown", "undefined"].iter().any(|it| text.starts_with(it))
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
