//! Cohorts: customers, or any other members, grouped by the period in which they first have a row.

use super::Form;
use super::columns::followed_name;
use super::titles::scope;
use crate::wording::{capitalised, name_parts, plural};
use crate::{
    Aggregate, Calculation, Calendar, Case, Column, Condition, Dataset, Dimension, Figure, Grain, Having, Kind,
    Measure, NumberFormat, Orientation, Query, QueryColumn, Relation, Role, RowValue, Style, Threshold, TimeUnit,
};

/// Words for those who may come back.
const MEMBERS: [&str; 8] = ["customer", "client", "user", "member", "buyer", "subscriber", "patient", "donor"];

#[derive(Clone, Debug, PartialEq)]
pub struct Cohorts {
    /// The column that tells one member from another.
    pub member: String,
    pub date: String,
    pub grain: Grain,
    /// A retention triangle. Otherwise it sets new members against returning ones.
    pub is_triangle: bool,
    /// Whether a triangle's cells are shares of their cohorts, and not counts.
    pub is_share: bool,
}

/// A worked-out column that sets a row's period against that of its member's first row.
struct Tenure<'a> {
    position: usize,
    first: &'a str,
    member: &'a str,
    date: &'a str,
    grain: Grain,
}

impl Query {
    /// The cohorts that its groupings and its one measure show, however it is filtered.
    pub fn cohorts(&self) -> Option<Cohorts> {
        let Tenure { position, first, member, date, grain } = self.tenure()?;
        let (tenure, [measure]) = (&self.columns[position], self.measures.as_slice()) else { return None };
        let is_triangle = matches!(tenure.value, RowValue::Between { .. });
        let is_grouped = matches!(self.dimensions.as_slice(), [Dimension::Period { column, grain: own, .. }, second]
            if column == if is_triangle { first } else { date } && *own == grain && *second == Dimension::of(&tenure.name));
        let is_share = is_triangle && measure.calculation == retention(member, first, date);
        let is_measured = measure.transform.is_none() && (is_share || measure.calculation == members(member));
        let is_whole = self.top.is_none()
            && self.limit.is_none()
            && self.having.iter().all(|test| is_triangle && *test == Cohorts::occurs());
        (is_grouped && is_measured && is_whole && self.among.is_empty()).then(|| Cohorts {
            member: member.to_owned(),
            date: date.to_owned(),
            grain,
            is_triangle,
            is_share,
        })
    }

    /// Whether a column of its own is worked out for the period that it is grouped by, and would be wrong for another.
    pub fn is_tied_to_its_period(&self) -> bool {
        self.tenure().is_some_and(|tenure| self.grain_of(&tenure) == Some(tenure.grain))
    }

    /// Its filters, without those that its cohorts come with.
    pub fn own_filters(&self) -> Vec<Condition> {
        let mut filters = self.filters.clone();
        for needed in self.cohorts().into_iter().flat_map(|cohorts| cohorts.filters()) {
            if let Some(at) = filters.iter().position(|filter| *filter == needed) {
                filters.remove(at);
            }
        }
        filters
    }

    /// What its cohorts show, in fewer words than their workings take.
    pub fn describe_cohorts(&self) -> Option<String> {
        let cohorts = self.cohorts()?;
        let (noun, period, date) = (cohorts.noun(), cohorts.grain.noun(), &cohorts.date);
        let what = match (cohorts.is_triangle, cohorts.is_share) {
            (true, true) => format!("{noun} by {period} of first {date}, and the share active in each {period} since"),
            (true, false) => {
                format!("{noun} by {period} of first {date}, and how many are active in each {period} since")
            }
            (false, _) => format!("{noun} active each {period}, who are new in the {period} of their first {date}"),
        };
        Some(what + &scope(&self.own_filters()))
    }

    fn tenure(&self) -> Option<Tenure<'_>> {
        self.columns.iter().enumerate().find_map(|(position, column)| {
            let ends = match &column.value {
                RowValue::Between { from, to, .. } => [&**from, &**to],
                RowValue::Cases { cases, .. } => match cases.as_slice() {
                    [Case { when: Condition::Compare { left, is: Relation::Equal, right }, .. }] => [right, left],
                    _ => return None,
                },
                _ => return None,
            };
            let [Some((first, grain)), Some((date, same))] = ends.map(|end| match end {
                RowValue::Start { of, grain, .. } => of.column().zip(Some(*grain)),
                _ => None,
            }) else {
                return None;
            };
            let RowValue::Per { each, of } = &self.columns.iter().find(|it| it.name == first)?.value else {
                return None;
            };
            let [member] = each.as_slice() else { return None };
            let is_counted_so = !matches!(column.value, RowValue::Between { unit: own, .. } if own != unit(grain));
            let is_sound = grain == same && is_counted_so && **of == Calculation::of(Aggregate::Min, date);
            is_sound.then_some(Tenure { position, first, member, date, grain })
        })
    }

    fn grain_of(&self, tenure: &Tenure) -> Option<Grain> {
        self.dimensions.iter().find_map(|by| match by {
            Dimension::Period { column, grain, .. } if [tenure.first, tenure.date].contains(&&**column) => Some(*grain),
            Dimension::Period { .. } | Dimension::Column { .. } | Dimension::Part { .. } | Dimension::Bins { .. } => {
                None
            }
        })
    }
}

impl Form {
    /// The cohorts, if they are all that it has besides filters, and it draws them in their own way.
    pub fn cohorts(&self) -> Option<Cohorts> {
        let is_bare = self.query.columns.len() == 2 && self.query.order.is_empty();
        self.query.cohorts().filter(|cohorts| is_bare && self.kind == cohorts.kind())
    }

    /// Those that it has, or else a guess. There are none without dates.
    pub fn likely_cohorts(&self, dataset: &Dataset) -> Option<Cohorts> {
        if let Some(own) = self.query.cohorts() {
            return Some(Cohorts { is_share: true, ..own });
        }
        let stored = dataset.extended(&[]);
        let date = stored.all_columns().find(|column| column.data_type.is_date())?;
        let rank = |column: &&Column| {
            let is_named = name_parts(&column.name).iter().any(|word| MEMBERS.contains(&&*word.to_lowercase()));
            let repeats = column.profile.distinct + column.profile.nulls < dataset.rows;
            (column.role != Role::Measure, is_named, repeats, column.role == Role::Identifier, column.profile.distinct)
        };
        let keys: Vec<&Column> = stored.all_columns().filter(|column| !column.data_type.is_date()).collect();
        let member = keys.into_iter().rev().max_by_key(rank)?;
        let days = date.profile.min.as_date().zip(date.profile.max.as_date()).map(|(min, max)| (max - min).num_days());
        // About twenty periods are the most that leave room for figures.
        let grain = match days {
            Some(..=21) => Grain::Day,
            Some(..=92) => Grain::Week,
            Some(..=600) | None => Grain::Month,
            Some(..=1_830) => Grain::Quarter,
            Some(_) => Grain::Year,
        };
        Some(Cohorts { member: member.name.clone(), date: date.name.clone(), grain, is_triangle: true, is_share: true })
    }

    /// In place of its kind, groupings and measures. Its filters stay, while their columns do.
    pub fn set_cohorts(&mut self, cohorts: &Cohorts, dataset: &Dataset) {
        let Cohorts { member, date, grain, is_triangle, is_share } = cohorts;
        let filters = self.query.own_filters();
        self.query = Query::new(self.query.dataset.clone(), Vec::new(), Vec::new());
        let earliest = Calculation::of(Aggregate::Min, date);
        self.add_column(RowValue::Per { each: vec![member.clone()], of: earliest.into() }, dataset);
        let first = self.query.columns[0].name.clone();
        let [from, to] = [&first, date].map(|column| RowValue::Start {
            of: RowValue::Column(column.clone()).into(),
            grain: *grain,
            calendar: Calendar::default(),
        });
        if *is_triangle {
            self.add_column(RowValue::Between { from: from.into(), to: to.into(), unit: unit(*grain) }, dataset);
            self.query.having = vec![Cohorts::occurs()];
        } else {
            let when = Condition::Compare { left: to, is: Relation::Equal, right: from };
            let cases = vec![Case { when, then: RowValue::Text("New".to_owned()) }];
            let value = RowValue::Cases { cases, otherwise: Some(RowValue::Text("Returning".to_owned()).into()) };
            self.query.columns.push(QueryColumn { name: self.free_name("New or returning", dataset), value });
        }
        let periods = Dimension::period(if *is_triangle { &first } else { date }, *grain);
        self.query.dimensions = vec![periods, Dimension::of(&self.query.columns[1].name)];
        self.query.measures = vec![if *is_triangle && *is_share {
            Measure::new("Retention", retention(member, &first, date), NumberFormat::Percent)
        } else {
            Measure::new(capitalised(&cohorts.noun()), members(member), NumberFormat::Plain)
        }];
        let dataset = dataset.extended(&self.query.columns);
        let can_stay = |filter: &Condition| filter.columns().iter().all(|column| dataset.column(column).is_some());
        self.set_own_filters(filters.into_iter().filter(can_stay).collect());
        self.kind = cohorts.kind();
        self.style = Style { stacked: !is_triangle, orientation: Orientation::Vertical, ..Style::default() };
    }

    pub fn set_own_filters(&mut self, filters: Vec<Condition>) {
        let needed = self.query.cohorts().into_iter().flat_map(|cohorts| cohorts.filters());
        self.query.filters = needed.chain(filters).collect();
    }

    /// A table or a line shows cohorts as they are. Any other kind starts afresh.
    pub(super) fn leave_cohorts(&mut self, kind: Kind, dataset: &Dataset) {
        let Some(cohorts) = self.cohorts() else { return };
        let is_trend = matches!(kind, Kind::Line | Kind::Area) && !cohorts.is_triangle;
        if !is_trend && !matches!(kind, Kind::Table | Kind::Pivot) {
            let mut filters = self.query.own_filters();
            filters.retain(|filter| !filter.columns().iter().any(|column| self.query.works_out(column)));
            self.query = Query { filters, ..Query::new(dataset.id.clone(), Vec::new(), Vec::new()) };
        }
    }

    /// Months since the first quarter, or new in a month but counted by the week, would be wrong numbers.
    pub(super) fn follow_period(&mut self, before: &Query, dataset: &Dataset) {
        let Some(tenure) = self.query.tenure() else { return };
        let was_in_step = before.grain_of(&tenure).is_none_or(|grain| grain == tenure.grain);
        let Some(new) = self.query.grain_of(&tenure).filter(|new| was_in_step && *new != tenure.grain) else { return };
        let (position, mut value) = (tenure.position, self.query.columns[tenure.position].value.clone());
        let ends = match &mut value {
            RowValue::Between { from, to, unit: own } => {
                *own = unit(new);
                [&mut **from, &mut **to]
            }
            RowValue::Cases { cases, .. } => match cases.as_mut_slice() {
                [Case { when: Condition::Compare { left, right, .. }, .. }] => [left, right],
                _ => return,
            },
            _ => return,
        };
        for end in ends {
            if let RowValue::Start { grain, .. } = end {
                *grain = new;
            }
        }
        let name = followed_name(&self.query.columns[position], &value, dataset);
        self.query.columns[position].value = value;
        name.into_iter().for_each(|name| self.rename_column(position, &name, dataset));
    }
}

impl Cohorts {
    /// The test that a triangle's cells pass. Filling the gaps would otherwise give zeros for periods yet to come.
    pub fn occurs() -> Having {
        Having { of: Figure::Hidden(Measure::row_count().into()), is: Relation::Greater, than: Threshold::Number(0.0) }
    }

    fn kind(&self) -> Kind {
        if self.is_triangle { Kind::Heatmap } else { Kind::Bar }
    }

    fn noun(&self) -> String {
        plural(&Dimension::of(&self.member).key_noun())
    }

    /// A row with no member or no date belongs to no cohort.
    fn filters(&self) -> [Condition; 2] {
        [&self.member, &self.date].map(|column| Condition::not_blank(column))
    }

    pub(super) fn title(&self) -> String {
        let (noun, period) = (self.noun(), self.grain.noun());
        match (self.is_triangle, self.is_share) {
            (true, true) => format!("Retention of {noun} by first {period}"),
            (true, false) => format!("Active {noun} by first {period}"),
            (false, _) => format!("New and returning {noun} by {period}"),
        }
    }
}

fn members(member: &str) -> Calculation {
    Calculation::of(Aggregate::DistinctCount, member)
}

/// A cohort keeps its size when its first period is filtered out of view.
fn retention(member: &str, first: &str, date: &str) -> Calculation {
    let (within, ignoring) = (vec![first.to_owned()], vec![date.to_owned()]);
    members(member).divided_by(Calculation::Overall { of: members(member).into(), within, ignoring })
}

fn unit(grain: Grain) -> TimeUnit {
    match grain {
        Grain::Day => TimeUnit::Day,
        Grain::Week => TimeUnit::Week,
        Grain::Month => TimeUnit::Month,
        Grain::Quarter => TimeUnit::Quarter,
        Grain::Year => TimeUnit::Year,
    }
}
