//! Writes a reading as the one sentence that means it. The grammar reads that sentence back to the same reading.

use std::ops::Bound;

use chalkline_spec::{
    Aggregate, Clause, Condition, Dataset, DatePart, Dimension, Grain, Kind, Operator, Orientation, Relation, RowValue,
    Sort, Test, Value,
};

use super::{Reading, View};
use crate::builtin::english::cue::{Cue, End};
use crate::builtin::english::vocabulary::{self, spelling};
use crate::builtin::english::words::{ordinal, tokenise};
use crate::builtin::grammar::tree::{Bar, Bounds, Grouping, Operand, Quantity};
use crate::builtin::schema::columns;
use crate::builtin::schema::units::Scale;

/// Which part of a reading a phrase tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Measure(usize),
    Grouping(usize),
    Condition(usize),
    Other,
}

pub struct Part {
    pub slot: Slot,
    /// What stands between it and the phrase before.
    joint: &'static str,
    pub text: String,
}

/// Whether words would be read as something other than a name or a value.
fn is_tricky(text: &str) -> bool {
    let tokens = tokenise(text);
    let is_cue = (1..=2).flat_map(|length| tokens.windows(length)).any(|run| {
        vocabulary::cues(&spelling(run))
            .iter()
            .any(|cue| tokens.len() == run.len() || cue.is_joint() || *cue == Cue::Not)
    });
    is_cue
        || tokens.is_empty()
        || tokens.iter().any(|token| !token.is_word() || token.word.starts_with(char::is_numeric))
        || tokens.len() == 1 && vocabulary::class(&tokens[0].word, "").is_some()
}

fn name(name: &str) -> String {
    if is_tricky(name) { format!("[{name}]") } else { name.to_owned() }
}

fn value(value: &Value) -> String {
    match value {
        Value::Text(text) if is_tricky(text) => format!("“{text}”"),
        Value::Date(day) => day.to_string(),
        _ => value.to_string(),
    }
}

fn function(function: Aggregate) -> String {
    match function {
        Aggregate::Percentile(rank) => return format!("{} percentile", ordinal(rank)),
        Aggregate::Sum => "sum",
        Aggregate::Mean | Aggregate::WeightedMean => "average",
        Aggregate::Median => "median",
        Aggregate::Min => "minimum",
        Aggregate::Max => "maximum",
        Aggregate::Count | Aggregate::DistinctCount => "number",
        Aggregate::StandardDeviation => "standard deviation",
        Aggregate::Correlation => "correlation coefficient",
    }
    .to_owned()
}

fn operator(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "plus",
        Operator::Subtract => "minus",
        Operator::Multiply => "times",
        Operator::Divide => "divided by",
    }
}

fn relation(is: Relation) -> &'static str {
    match is {
        Relation::Equal => "exactly",
        Relation::NotEqual => "not exactly",
        _ => is.words(),
    }
}

fn operand(of: &Operand) -> String {
    match of {
        Operand::Column(column) => name(&column.name),
        Operand::Number(number) => number.to_string(),
        Operand::Revenue { is_net } => if *is_net { "revenue" } else { "gross revenue" }.to_owned(),
        Operand::Formula(left, sign, right) => format!("({} {} {})", operand(left), operator(*sign), operand(right)),
        Operand::Discounted(of, by) => format!("({} times (1 minus {}))", operand(of), name(&by.name)),
        Operand::Between { from, to, unit } => format!(
            "{} from {} to {}",
            unit.map_or("time".to_owned(), |unit| Scale::Time(unit).word()),
            name(&from.name),
            name(&to.name)
        ),
    }
}

fn row_value(of: &RowValue) -> String {
    match of {
        RowValue::Column(column) | RowValue::OrZero(column) => name(column),
        RowValue::Formula { operator: sign, left, right } => {
            format!("({} {} {})", row_value(left), operator(*sign), row_value(right))
        }
        RowValue::Between { from, to, unit } => {
            format!("{} from {} to {}", Scale::Time(*unit).word(), row_value(from), row_value(to))
        }
        RowValue::Per { .. } => "average".to_owned(),
        RowValue::Start { of, grain: Grain::Day, .. } => row_value(of),
        _ => of.describe(),
    }
}

pub fn quantity(of: &Quantity, dataset: &Dataset) -> String {
    let side = |side: &Quantity| match side.plain() {
        Quantity::Formula(..) | Quantity::Percent(..) | Quantity::Share(..) | Quantity::Rate(_) => {
            format!("({})", quantity(side, dataset))
        }
        _ => quantity(side, dataset),
    };
    match of {
        Quantity::Rows => "number of rows".to_owned(),
        Quantity::Things(column) => format!("number of {}", name(&column.name)),
        Quantity::Different(column) => format!("number of different {}", name(&column.name)),
        Quantity::Periods(each) => format!("number of different {}", grouping(each, dataset)),
        Quantity::Bare(of) => operand(of),
        Quantity::Summary(by, of) => format!("{} of {}", function(*by), operand(of)),
        Quantity::Pair(Aggregate::WeightedMean, first, second) => {
            format!("average of {} weighted by {}", name(&first.name), name(&second.name))
        }
        Quantity::Pair(by, first, second) => {
            format!("{} of {} and {}", function(*by), name(&first.name), name(&second.name))
        }
        Quantity::Closing(column) => format!("closing {}", name(&column.name)),
        Quantity::Net(column) => format!("net {}", column.map_or("flow".to_owned(), |column| name(&column.name))),
        Quantity::Named(measure) => name(&measure.name),
        Quantity::Foreign(_, column) => name(&column.name),
        Quantity::Number(number) => number.to_string(),
        Quantity::Formula(left, sign, right) => format!("{} {} {}", side(left), operator(*sign), side(right)),
        Quantity::Percent(part, whole) => format!("{} as a percent of {}", side(part), side(whole)),
        Quantity::Only(inner, only) => format!("({} where {})", quantity(inner, dataset), condition(only, dataset)),
        Quantity::Share(whole, part) => format!(
            "share of {} where {}",
            if **whole == Quantity::Rows { "rows".to_owned() } else { side(whole) },
            bracketed(part, dataset)
        ),
        Quantity::Rate(part) => format!("rate of {}", bracketed(part, dataset)),
        Quantity::Across(by, inner, each) => {
            format!("{} of ({} per {})", function(*by), quantity(inner, dataset), grouping(each, dataset))
        }
        Quantity::Called(_, inner) => quantity(inner, dataset),
    }
}

pub fn grouping(by: &Grouping, dataset: &Dataset) -> String {
    let of =
        |period: &str| by.column().map_or(period.to_owned(), |column| format!("{period} of {}", name(&column.name)));
    match by {
        Grouping::Column(column) | Grouping::Bins(column, None) => name(&column.name),
        Grouping::Bins(column, Some(width)) => format!("{} in bins of {width}", name(&column.name)),
        Grouping::Period(_, grain) => of(grain.map_or("period", Grain::noun)),
        Grouping::Part(_, part) => of(part.noun()),
        Grouping::Whether(part) => format!("whether {}", bracketed(part, dataset)),
    }
}

fn bracketed(of: &Condition, dataset: &Dataset) -> String {
    if matches!(of, Condition::All(_)) { condition(of, dataset) } else { format!("({})", condition(of, dataset)) }
}

pub fn condition(of: &Condition, dataset: &Dataset) -> String {
    let all = |parts: &[Condition]| parts.iter().map(|part| condition(part, dataset)).collect::<Vec<_>>();
    match of {
        Condition::Clause(own) => clause(own, dataset),
        Condition::Any(parts) => all(parts).join(" or "),
        Condition::All(parts) => format!("({})", all(parts).join(" and ")),
        Condition::Not(inner) => format!("not {}", condition(inner, dataset)),
        Condition::HasRows { dataset, .. } => format!("with [{dataset}]"),
        Condition::Compare { left, is, right } => {
            let is_dated =
                left.column().and_then(|name| dataset.column(name)).is_some_and(|column| column.data_type.is_date());
            format!(
                "{} is {} {}",
                row_value(left),
                if is_dated || matches!(is, Relation::Equal | Relation::NotEqual) {
                    is.words_for_dates()
                } else {
                    is.words()
                },
                row_value(right)
            )
        }
    }
}

fn clause(Clause { field, test }: &Clause, dataset: &Dataset) -> String {
    let subject = name(field.column());
    let is_flag = dataset.column(field.column()).and_then(columns::yes);
    let key = |key: &Value| match (field, &is_flag) {
        (Dimension::Period { grain: Grain::Day, .. }, _) => value(key),
        (Dimension::Period { grain: Grain::Week, .. }, _) if let Some(day) = key.as_date() => {
            day.format("%G-W%V").to_string()
        }
        (
            Dimension::Period { .. }
            | Dimension::Part { part: DatePart::Weekday | DatePart::MonthOfYear | DatePart::Hour, .. },
            _,
        ) => field.label(key),
        _ if key.is_null() => "blank".to_owned(),
        (_, Some(yes)) => if key == yes { "yes" } else { "no" }.to_owned(),
        _ => value(key),
    };
    let keys = |keys: &[Value]| keys.iter().map(key).collect::<Vec<_>>().join(" or ");
    let is_dated = matches!(field, Dimension::Period { .. });
    let end = |bound: &Bound<Value>, closed: Relation, open: Relation| {
        let (Bound::Included(own) | Bound::Excluded(own)) = bound else { return None };
        let is = if matches!(bound, Bound::Included(_)) { closed } else { open };
        Some(format!("{} {}", if is_dated { is.words_for_dates() } else { is.words() }, key(own)))
    };
    match test {
        Test::OneOf(listed) if listed.len() > 1 && listed.contains(&Value::Null) => format!("no {subject}"),
        Test::OneOf(listed) => format!("{subject} is {}", keys(listed)),
        Test::NoneOf(listed) => format!("{subject} is not {}", keys(listed)),
        Test::Range { from: Bound::Included(from), to: Bound::Included(to) } => {
            format!("{subject} is between {} and {}", key(from), key(to))
        }
        Test::Range { from, to } => {
            let ends = [end(from, Relation::AtLeast, Relation::Greater), end(to, Relation::AtMost, Relation::Less)];
            format!("{subject} is {}", ends.into_iter().flatten().collect::<Vec<_>>().join(" and "))
        }
        Test::Contains(text) => format!("{subject} contains “{text}”"),
        Test::StartsWith(text) => format!("{subject} starts with “{text}”"),
        Test::EndsWith(text) => format!("{subject} ends with “{text}”"),
    }
}

fn bounds(bounds: &Bounds) -> String {
    let bar = |bar: &Bar| match bar {
        Bar::Average => "average".to_owned(),
        Bar::Number(number, _) => format!("{}{}", number.value, if number.is_percent { "%" } else { "" }),
    };
    match &bounds[..] {
        [(Relation::AtLeast, low), (Relation::AtMost, high)] => format!("between {} and {}", bar(low), bar(high)),
        [(Relation::NotEqual, only)] => format!("not {} {}", relation(Relation::Equal), bar(only)),
        _ => {
            bounds.iter().map(|(is, than)| format!("{} {}", relation(*is), bar(than))).collect::<Vec<_>>().join(" and ")
        }
    }
}

fn top(end: Option<End>, count: Option<u32>) -> String {
    let is_low = end == Some(End::Low);
    match count {
        Some(count) if end.is_none() => format!("cut to {count}"),
        Some(count) => format!("{} {count}", if is_low { "bottom" } else { "top" }),
        None => if is_low { "lowest first" } else { "highest first" }.to_owned(),
    }
}

impl Reading<'_> {
    pub fn parts(&self) -> Vec<Part> {
        let dataset = self.dataset;
        let mut parts = Vec::new();
        let mut push = |slot, joint, text: String| parts.push(Part { slot, joint, text });
        let order: &[usize] = if self.is_plot { &[1, 0, 2] } else { &[0, 1, 2] };
        for (place, at) in order
            .iter()
            .copied()
            .chain(3..)
            .take(self.measures.len().max(3))
            .filter(|at| *at < self.measures.len())
            .enumerate()
        {
            push(
                Slot::Measure(at),
                if self.is_plot && place == 1 { " against " } else { " and " },
                quantity(&self.measures[at], dataset),
            );
        }
        if let Some(by) = self.change.as_ref().and_then(|change| change.aggregate) {
            push(Slot::Other, " ", format!("the {}", function(by)));
        }
        if let Some((unit, stated)) = self.unit {
            push(
                Slot::Other,
                " ",
                format!(
                    "in {}{}",
                    unit.word(),
                    stated.map(|stated| format!(" (from {})", stated.word())).unwrap_or_default()
                ),
            );
        }
        let within = match (&self.view, &self.ranking) {
            (Some(View::Share { within }), _) => within.as_ref(),
            (_, ranking) => ranking.as_ref().and_then(|ranking| ranking.within.as_ref()),
        };
        let ranked = self.among.as_ref().filter(|among| among.top.is_some()).map(|among| &among.grouping);
        let grouping = |by: &Grouping, dataset| match by {
            Grouping::Period(Some(column), None) if self.names_date => name(&column.name),
            Grouping::Period(Some(column), None) => format!("period, going by {}", name(&column.name)),
            _ => grouping(by, dataset),
        };
        for (place, (at, by)) in
            self.groupings.iter().enumerate().filter(|(_, by)| Some(*by) != within && Some(*by) != ranked).enumerate()
        {
            push(
                Slot::Grouping(at),
                " ",
                format!("{} {}", if place == 0 { "by" } else { "and" }, grouping(by, dataset)),
            );
        }
        for (at, own) in self.conditions.iter().enumerate() {
            push(Slot::Condition(at), ", ", format!("only where {}", condition(own, dataset)));
        }
        let mut other = |text: String| push(Slot::Other, ", ", text);
        self.skips_blanks.then(|| other("no blanks".to_owned()));
        for (of, own) in &self.tests {
            other(format!(
                "keeping those with {}{}",
                of.as_ref().map(|of| quantity(of, dataset) + " ").unwrap_or_default(),
                bounds(own)
            ));
        }
        if let Some(among) = &self.among {
            let (by, measure) = (grouping(&among.grouping, dataset), quantity(&among.measure, dataset));
            other(match among.top {
                Some((end, count)) => format!("for the {} {by} by {measure}", top(Some(end), Some(count))),
                None => format!("for {by} with {measure} {}", bounds(&among.bounds)),
            });
        }
        if let Some(ranking) = &self.ranking {
            other(
                top(ranking.end, ranking.count)
                    + &ranking
                        .within
                        .as_ref()
                        .map(|by| format!(" in each {}", grouping(by, dataset)))
                        .unwrap_or_default(),
            );
        }
        self.view.iter().for_each(|view| other(self.view_words(view)));
        self.look_words().into_iter().for_each(other);
        parts
    }

    fn view_words(&self, view: &View) -> String {
        let by = self
            .time
            .filter(|_| !self.groupings.iter().any(Grouping::is_dated))
            .map(|time| format!(", going by {}", name(&time.name)))
            .unwrap_or_default();
        let grain =
            self.groupings.iter().find_map(|by| if let Grouping::Period(_, grain) = by { *grain } else { None });
        match view {
            View::Share { within: None } => "as a share of the total".to_owned(),
            View::Share { within: Some(within) } => {
                format!("as a share within each {}", grouping(within, self.dataset))
            }
            View::Running => "as a running total".to_owned(),
            View::Moving { periods, summed } => format!(
                "{periods}-{} moving {}",
                grain.unwrap_or(Grain::Month).noun(),
                if *summed { "total" } else { "average" }
            ),
            View::ToDate(grain) => format!("{} to date", grain.noun()),
            View::Place => "with their rank".to_owned(),
            View::Pareto => "cumulative share".to_owned(),
            View::Cohorts => format!("as cohorts{by}"),
            View::Change { against, relative } => format!(
                "{}{}{by}",
                if *relative { "growth" } else { "difference" },
                against.map(|grain| format!(" on the previous {}", grain.noun())).unwrap_or_default()
            ),
        }
    }

    fn look_words(&self) -> Vec<String> {
        let look = self.look;
        let kind = look.kind.map(|kind| match kind {
            Kind::Pie if look.solid == Some(false) => "as a doughnut chart".to_owned(),
            Kind::Area => "as an area chart".to_owned(),
            _ => format!("as a {}", kind.noun()),
        });
        let words = [
            look.sort.map(|sort| match sort {
                Sort::Largest => "highest first",
                Sort::Smallest => "lowest first",
                Sort::KeysAscending => "in alphabetical order",
                Sort::KeysDescending => "in alphabetical order, descending",
            }),
            look.orientation.map(|way| if way == Orientation::Horizontal { "horizontal" } else { "vertical" }),
            look.stacked.map(|is_stacked| if is_stacked { "stacked" } else { "side by side" }),
            look.multiples.then_some("as small multiples"),
            look.trend_line.then_some("with a line of best fit"),
        ];
        kind.into_iter().chain(words.into_iter().flatten().map(str::to_owned)).chain(look.extras.words()).collect()
    }

    /// `names_table` adds which table it is of.
    pub fn sentence(&self, names_table: bool) -> String {
        let parts = self.parts();
        let mut text: String = parts
            .iter()
            .enumerate()
            .map(|(place, part)| format!("{}{}", if place == 0 { "" } else { part.joint }, part.text))
            .collect();
        if let Some(change) = &self.change {
            let outgoing = &change.outgoing;
            let gone = outgoing
                .measures
                .iter()
                .map(|of| quantity(of, self.dataset))
                .chain(outgoing.groupings.iter().map(|by| grouping(by, self.dataset)));
            let gone: String = gone
                .chain(outgoing.conditions.iter().map(|of| condition(of, self.dataset)))
                .map(|words| format!(" instead of {words}"))
                .collect();
            text = if change.adds { format!("add {text} to it") } else { format!("make it {text}{gone}") };
            text += if change.replaces && gone.is_empty() { " instead" } else { "" };
        }
        if names_table { format!("{text}, from [{}]", self.dataset.name) } else { text }
    }
}
