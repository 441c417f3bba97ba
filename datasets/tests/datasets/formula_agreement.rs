//! Holds whole-column formulas equal to a plain evaluation of one row at a time.

use chalkline_spec::formula::{Expression, Function, Infix, Node, Relation, row_formula};
use chalkline_spec::{Aggregate, Dataset, Operator, Value};
use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta};
use fastrand::Rng;
use std::cmp::Ordering;

use crate::shaping::{calculated, desk};

/// Each column's name and the cells that it draws from.
pub const COLUMNS: [(&str, &[&str]); 6] = [
    ("n", &["3", "0", "-7", "12", "1", ""]),
    ("x", &["0.5", "-2.25", "0", "100.75", "-0.5", ""]),
    ("*", &["ab", "B", "é ß  x", "a.b", "12", ""]),
    ("flag", &["true", "false", ""]),
    ("day", &["2024-02-29", "1969-12-31", "2024-03-01", ""]),
    ("at", &["2024-02-29 23:59:59", "1969-12-31 00:30:00", ""]),
];

/// For a number (#), text ($), a truth (?) and a date (@): forms with no part, then forms with parts.
const GRAMMAR: [(char, &str, &str); 4] = [
    (
        '#',
        "n|x|n|x|2|0|0.25|(-1)",
        "(# + #)|(# - #)|(# * #)|(# / #)|(-#)|ABS(#)|ROUND(#)|ROUND(#, 1)|INT(#)|MOD(#, 4)|MOD(n, n - 2)|POWER(x, n)|\
         MIN(#, #)|MAX(#, #)|LEN($)|VALUE($)|YEAR(@)|QUARTER(@)|MONTH(@)|DAY(@)|WEEKDAY(@)|(@ - @)|DAYS(@, @)|IF(?, #, #)|IF(?, #)|\
         COALESCE(#, BLANK(), #)|(# + BLANK())",
    ),
    (
        '$',
        "[*]|[*]|'b'|' '",
        "($ & $)|(n & x & $)|(? & @)|UPPER($)|LOWER($)|TRIM($)|LEFT($, #)|RIGHT($, #)|MID($, #, 2)|SUBSTITUTE($, $, $)|\
         IF(?, $, $)|IF(?, '', $)|COALESCE($, $)|MAX($, $)",
    ),
    (
        '?',
        "flag|flag|TRUE|FALSE",
        "(# = #)|(# < #)|(# >= #)|($ = $)|($ <> $)|($ <= $)|(@ = @)|(@ > @)|(? = ?)|(? < ?)|AND(?, ?, ?)|OR(?, ?)|NOT(?)|\
         AND(?, BLANK())|ISBLANK(#)|($ = '')|CONTAINS($, $)|IF(?, ?, ?)|COALESCE(?, ?)",
    ),
    ('@', "day|at|DATE(2024, 2, 29)", "(@ + #)|(# + @)|(@ - #)|DATE(2024, #, #)|IF(?, @, @)|COALESCE(@, @)|MIN(@, @)"),
];

pub fn formula(rng: &mut Rng, kind: char, depth: u32) -> String {
    let Some((_, simple, compound)) = GRAMMAR.iter().find(|(sign, ..)| *sign == kind) else { return kind.into() };
    let forms: Vec<&str> = if depth == 0 { simple } else { compound }.split('|').collect();
    let form = rng.choice(forms).unwrap();
    let mut part = |sign| {
        let depth = rng.u32(0..depth.max(1));
        formula(rng, sign, depth)
    };
    form.chars().map(&mut part).collect()
}

fn number(number: f64) -> Option<Value> {
    number.is_finite().then_some(Value::Float(number + 0.0))
}

fn text(text: String) -> Option<Value> {
    (!text.is_empty()).then_some(Value::Text(text))
}

fn written(value: Option<Value>) -> String {
    match value {
        None => String::new(),
        Some(Value::Bool(flag)) => if flag { "TRUE" } else { "FALSE" }.to_owned(),
        Some(value) => value.as_date().map_or(value.to_string(), |date| date.format("%Y-%m-%d").to_string()),
    }
}

fn by_day(value: &Value) -> Value {
    value.as_date().map_or(value.clone(), Value::Date)
}

fn moment(date: &Value) -> Option<NaiveDateTime> {
    if let Value::DateTime(at) = date { Some(*at) } else { date.as_date().map(Into::into) }
}

fn shifted(date: &Value, days: f64) -> Option<Value> {
    let has_time = matches!(date, Value::DateTime(_));
    let millis = (if has_time { days } else { days.trunc() } * 86_400_000.0).round();
    let at = moment(date)?.checked_add_signed(TimeDelta::try_milliseconds(millis as i64)?)?;
    (1..=9999).contains(&at.year()).then_some(if has_time { Value::DateTime(at) } else { Value::Date(at.date()) })
}

/// Whether it gives date-times. If it does in one row, it does in all.
fn has_times(expression: &Expression) -> bool {
    match &expression.node {
        Node::Name(name) => name == "at",
        Node::Binary(Infix::Arithmetic(_), left, right) => {
            is_of_dates(expression) && (has_times(left) || has_times(right))
        }
        Node::Call(Function::If | Function::Coalesce | Function::Summary(_), parts) => parts.iter().any(has_times),
        _ => false,
    }
}

fn is_of_dates(expression: &Expression) -> bool {
    match &expression.node {
        Node::Name(name) => name == "at" || name == "day",
        Node::Binary(Infix::Arithmetic(_), left, right) => is_of_dates(left) != is_of_dates(right),
        Node::Call(Function::If | Function::Coalesce | Function::Summary(_), parts) => parts.iter().any(is_of_dates),
        Node::Call(function, _) => *function == Function::Date,
        _ => false,
    }
}

/// A blank is `None`.
fn evaluate(expression: &Expression, cell: &dyn Fn(&str) -> Value) -> Option<Value> {
    let value = work_out(expression, cell)?;
    if has_times(expression) { moment(&value).map(Value::DateTime) } else { Some(value) }
}

fn order(left: &Value, right: &Value) -> Ordering {
    if let (Value::DateTime(_), Value::DateTime(_)) = (left, right) {
        left.cmp(right)
    } else {
        by_day(left).cmp(&by_day(right))
    }
}

fn work_out(expression: &Expression, cell: &dyn Fn(&str) -> Value) -> Option<Value> {
    let (infix, left, right) = match &expression.node {
        Node::Literal(value) => return Some(value.clone()).filter(|value| !value.is_null()),
        Node::Name(name) => return Some(cell(name)).filter(|value| !value.is_null()),
        Node::Call(function, parts) => {
            return call(*function, &parts.iter().map(|part| evaluate(part, cell)).collect::<Vec<_>>());
        }
        Node::Binary(infix, left, right) => (*infix, evaluate(left, cell), evaluate(right, cell)),
    };
    match infix {
        Infix::Join => text(written(left) + &written(right)),
        Infix::Compare(relation) => {
            let order = order(&left?, &right?);
            Some(Value::Bool(match relation {
                Relation::Equal => order.is_eq(),
                Relation::NotEqual => order.is_ne(),
                Relation::Less => order.is_lt(),
                Relation::AtMost => order.is_le(),
                Relation::Greater => order.is_gt(),
                Relation::AtLeast => order.is_ge(),
            }))
        }
        Infix::Arithmetic(operator) => {
            let (left, right) = (left?, right?);
            match (left.as_f64(), operator, right.as_f64()) {
                (None, _, None) => number((moment(&left)? - moment(&right)?).as_seconds_f64() / 86_400.0),
                (None, _, Some(days)) => shifted(&left, if operator == Operator::Add { days } else { -days }),
                (Some(days), _, None) => shifted(&right, days),
                (Some(a), Operator::Add, Some(b)) => number(a + b),
                (Some(a), Operator::Subtract, Some(b)) => number(a - b),
                (Some(a), Operator::Multiply, Some(b)) => number(a * b),
                (Some(a), Operator::Divide, Some(b)) => number(a / b),
            }
        }
    }
}

fn call(function: Function, parts: &[Option<Value>]) -> Option<Value> {
    let at = |index: usize| parts.get(index).cloned().flatten();
    let figure = |index| at(index)?.as_f64();
    let whole =
        |index| figure(index).filter(|figure| figure.fract() == 0.0 && *figure > 0.0).map(|figure| figure as u32);
    let count = |index| figure(index).map(f64::trunc).filter(|count| *count >= 0.0).map(|count| count as usize);
    let string = |index| at(index).map(|value| value.to_string());
    let letters = || Some(string(0)?.chars().collect::<Vec<_>>());
    let date = || at(0)?.as_date();
    let decided = |by: bool| match (parts.contains(&Some(Value::Bool(by))), parts.contains(&None)) {
        (true, _) => Some(Value::Bool(by)),
        (false, is_unknown) => (!is_unknown).then_some(Value::Bool(!by)),
    };
    match function {
        Function::If => at(if at(0) == Some(Value::Bool(true)) { 1 } else { 2 }),
        Function::And => decided(false),
        Function::Or => decided(true),
        Function::Not => Some(Value::Bool(at(0)? == Value::Bool(false))),
        Function::IsBlank => Some(Value::Bool(at(0).is_none())),
        Function::Coalesce | Function::Blank => parts.iter().flatten().next().cloned(),
        Function::Summary(Aggregate::Min) => parts.iter().flatten().cloned().min_by(order),
        Function::Summary(Aggregate::Max) => parts.iter().flatten().rev().cloned().max_by(order),
        Function::Abs => number(figure(0)?.abs()),
        Function::Round if parts.len() == 1 => number(figure(0)?.round()),
        Function::Round => number((figure(0)? * 10_f64.powf(figure(1)?)).round() / 10_f64.powf(figure(1)?)),
        Function::Int => number(figure(0)?.floor()),
        Function::Mod => number(figure(0)? - figure(1)? * (figure(0)? / figure(1)?).floor()),
        Function::Power => number(figure(0)?.powf(figure(1)?)),
        Function::Value => number(string(0)?.trim().parse().ok()?),
        Function::Upper => text(string(0)?.to_uppercase()),
        Function::Lower => text(string(0)?.to_lowercase()),
        Function::Trim => text(string(0)?.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")),
        Function::Length => number(letters()?.len() as f64),
        Function::Left => text(letters()?.into_iter().take(count(1)?).collect()),
        Function::Right => text(letters()?.into_iter().rev().take(count(1)?).rev().collect()),
        Function::Mid => text(letters()?.get(count(1)?.checked_sub(1)?..)?.iter().take(count(2)?).collect()),
        Function::Substitute => text(string(0)?.replace(&string(1)?, &written(at(2)))),
        Function::Contains => Some(Value::Bool(string(0)?.to_lowercase().contains(&string(1)?.to_lowercase()))),
        Function::Year => number(date()?.year().into()),
        Function::Quarter => number(date()?.month().div_ceil(3).into()),
        Function::Month => number(date()?.month().into()),
        Function::Day => number(date()?.day().into()),
        Function::Weekday => number((date()?.weekday().num_days_from_sunday() + 1).into()),
        Function::Days => number((date()? - at(1)?.as_date()?).num_days() as f64),
        Function::Date => NaiveDate::from_ymd_opt(whole(0)? as i32, whole(1)?, whole(2)?).map(Value::Date),
        Function::Summary(_) | Function::Percentile | Function::Last | Function::CountRows | Function::From => panic!(),
    }
}

fn is_alike(a: &Value, b: &Value) -> bool {
    match (a.as_f64(), b.as_f64()) {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-9 * a.abs().max(b.abs()),
        _ => a == b,
    }
}

#[test]
fn whole_columns_agree_with_one_row_at_a_time() {
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let line = |cells: [&str; 6]| cells.join(",") + "\n";
        // The first row settles the types, and some tables have no other.
        let mut table = line(COLUMNS.map(|(name, _)| name)) + &line(COLUMNS.map(|(_, cells)| cells[0]));
        (0..seed * 7).for_each(|_| table += &line(COLUMNS.map(|(_, cells)| *rng.choice(cells).unwrap())));
        let desk = desk(&[("t", &table)]);
        let formulas: Vec<String> = "#$?@#?".chars().cycle().take(60).map(|kind| formula(&mut rng, kind, 3)).collect();
        let model: Vec<_> =
            (0..).zip(&formulas).map(|(index, text)| calculated("t", &format!("f{index}"), text)).collect();
        let dataset: Dataset = desk.dataset("t", &model);
        let rows = desk.page(&dataset, &Default::default());
        assert_eq!(rows.len() as u64, desk.sources[0].rows);
        for (index, text) in formulas.iter().enumerate() {
            let (expression, _) = row_formula(text, &dataset.columns).unwrap();
            for row in &rows {
                let cell = |name: &str| row[COLUMNS.iter().position(|(own, _)| *own == name).unwrap()].clone();
                let (found, expected) = (&row[6 + index], evaluate(&expression, &cell).unwrap_or(Value::Null));
                assert!(is_alike(found, &expected), "{text} on {:?} is {found:?}, not {expected:?}", &row[..6]);
            }
        }
    }
}
