//! A row formula as SQL, with the meaning that it has on files.

use chalkline_spec::formula::{Expression, Function, Infix, Node, Relation};
use chalkline_spec::{Aggregate, DataType, Operator, TimeUnit, Value};

use super::date::MILLIS_PER_DAY;
use super::number::NOISE;
use crate::draft::{Draft, Fault, unfit};
use crate::remote::{Dialect, name, sign};
use crate::{query, values};

/// Some functions repeat their arguments, so nesting multiplies the length.
const MOST_BYTES: usize = 200_000;
const NUMBER: &str = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,2})?$";

#[derive(Clone)]
pub struct Sql {
    pub text: String,
    /// A blank has none.
    pub data_type: Option<DataType>,
    dialect: Dialect,
}

impl Sql {
    pub fn to(&self, wanted: DataType) -> String {
        if self.data_type == Some(wanted) { self.text.clone() } else { self.dialect.cast(&self.text, wanted) }
    }

    fn is(&self, test: fn(DataType) -> bool) -> bool {
        self.data_type.is_some_and(test)
    }

    fn is_fractional(&self) -> bool {
        self.data_type == Some(DataType::Float)
    }

    /// Fractions are cut off.
    fn whole(&self) -> String {
        let number = &self.text;
        let whole =
            if self.is_fractional() { format!("sign({number}) * floor(abs({number}))") } else { number.clone() };
        self.dialect.small_whole(&whole)
    }
}

/// The type that holds values of all these, if there are any and they are of one kind.
pub fn common(mut types: impl Iterator<Item = DataType>) -> Option<DataType> {
    let first = types.next()?;
    types.try_fold(first, |all, next| match all {
        _ if all == next => Some(all),
        _ if all.is_date() && next.is_date() => Some(DataType::DateTime),
        _ => (all.is_number() && next.is_number()).then_some(DataType::Float),
    })
}

fn shared_type(all: &[Sql]) -> Option<DataType> {
    common(all.iter().filter_map(|one| one.data_type))
}

pub struct Compiler<'a> {
    pub draft: &'a Draft,
    pub dialect: Dialect,
    pub whole_days: bool,
}

impl Compiler<'_> {
    /// `expression` must have been checked against the draft's columns.
    pub fn compile(&self, expression: &Expression) -> Result<Sql, Fault> {
        let compiled = match &expression.node {
            Node::Name(column) => {
                let position = self.draft.position(column)?;
                let data_type = Some(self.draft.dataset.columns[position].data_type);
                Sql { text: name(position), data_type, dialect: self.dialect }
            }
            Node::Binary(infix, left, right) if !expression.names().is_empty() => self.binary(*infix, left, right)?,
            Node::Call(function, arguments) if !expression.names().is_empty() => self.call(*function, arguments)?,
            Node::Literal(_) | Node::Binary(..) | Node::Call(..) => {
                let (value, data_type) = self.constant(expression)?;
                let text = self.dialect.literal(&value);
                let text = data_type.map_or(text.clone(), |data_type| self.dialect.cast(&text, data_type));
                Sql { text, data_type, dialect: self.dialect }
            }
        };
        if compiled.text.len() > MOST_BYTES {
            return unfit("It is too deeply nested for the database. Work it out in a view there.");
        }
        Ok(compiled)
    }

    fn constant(&self, expression: &Expression) -> Result<(Value, Option<DataType>), Fault> {
        let mut one_row = self.draft.clone();
        one_row.clear(1);
        let cells = super::cells(&one_row, expression, self.whole_days)?;
        let data_type = (!cells.dtype().is_null()).then(|| values::data_type(&cells));
        Ok((values::value(cells.get(0)?), data_type))
    }

    fn binary(&self, infix: Infix, left: &Expression, right: &Expression) -> Result<Sql, Fault> {
        let operator = match infix {
            Infix::Compare(relation) => {
                return Ok(self.compare(relation, &[self.compile(left)?, self.compile(right)?]));
            }
            Infix::Join => {
                let [left, right] = [self.written(&self.compile(left)?)?, self.written(&self.compile(right)?)?];
                let [left, right] = [left, right].map(|side| format!("COALESCE({side}, '')"));
                return Ok(self.text(&self.dialect.joined(&[&left, &right])));
            }
            Infix::Arithmetic(operator @ (Operator::Add | Operator::Subtract)) => {
                return self.chain(operator, left, right);
            }
            Infix::Arithmetic(operator) => operator,
        };
        let both = [self.compile(left)?, self.compile(right)?];
        let is_whole = operator == Operator::Multiply && !both.iter().any(Sql::is_fractional);
        let data_type = if is_whole { DataType::Integer } else { DataType::Float };
        let [left, right] = both.map(|side| side.to(data_type));
        let text = if operator == Operator::Multiply {
            format!("{left} * {right}")
        } else {
            format!("{left} / NULLIF({right}, 0)")
        };
        Ok(self.sql(text, data_type))
    }

    /// A run of additions is taken whole, so that its terms are not repeated at every step.
    fn chain<'e>(&self, operator: Operator, mut left: &'e Expression, right: &'e Expression) -> Result<Sql, Fault> {
        let mut rest = vec![(operator, self.compile(right)?)];
        while let Node::Binary(Infix::Arithmetic(operator @ (Operator::Add | Operator::Subtract)), first, second) =
            &left.node
        {
            rest.insert(0, (*operator, self.compile(second)?));
            left = first;
        }
        let first = self.compile(left)?;
        if !rest.iter().map(|(_, term)| term).chain([&first]).any(|term| term.is(DataType::is_date)) {
            return Ok(self.added(first, rest));
        }
        Ok(rest.into_iter().fold(first, |left, (operator, right)| {
            let tells_times =
                !self.whole_days && [&left, &right].iter().any(|side| side.data_type == Some(DataType::DateTime));
            let moved = |date: &Sql, days: &Sql, data_type| {
                let sign = if operator == Operator::Subtract { "-" } else { "" };
                let (count, unit) = if tells_times {
                    let millis =
                        format!("round({} * {})", days.to(DataType::Float), self.dialect.float(MILLIS_PER_DAY));
                    (self.dialect.cast(&millis, DataType::Integer), "millisecond")
                } else {
                    (days.whole(), "day")
                };
                self.sql(self.dialect.moved(&date.text, data_type, &format!("{sign}{count}"), unit), data_type)
            };
            match [&left, &right].map(|side| side.data_type.filter(|data_type| data_type.is_date())) {
                [Some(_), Some(_)] if tells_times => {
                    let [later, earlier] = [&left, &right].map(|side| self.dialect.seconds(&side.text));
                    self.sql(
                        format!("({later} - {earlier}) / {}", self.dialect.float(MILLIS_PER_DAY / 1000.0)),
                        DataType::Float,
                    )
                }
                [Some(_), Some(_)] => self.sql(self.dialect.days_between(&left.text, &right.text), DataType::Integer),
                [Some(data_type), None] => moved(&left, &right, data_type),
                [None, Some(data_type)] => moved(&right, &left, data_type),
                [None, None] => self.added(left, vec![(operator, right)]),
            }
        }))
    }

    fn sql(&self, text: String, data_type: DataType) -> Sql {
        Sql { text: format!("({text})"), data_type: Some(data_type), dialect: self.dialect }
    }

    fn text(&self, text: &str) -> Sql {
        self.sql(self.dialect.as_text(text), DataType::Text)
    }

    fn call(&self, function: Function, arguments: &[Expression]) -> Result<Sql, Fault> {
        let all: Vec<Sql> = arguments.iter().map(|argument| self.compile(argument)).collect::<Result<_, _>>()?;
        let (dialect, blank) = (self.dialect, Sql { text: "NULL".to_owned(), data_type: None, dialect: self.dialect });
        let at = |index: usize| all.get(index).unwrap_or(&blank);
        let each = |data_type, between: &str| all.iter().map(|one| one.to(data_type)).collect::<Vec<_>>().join(between);
        let (text, number) = (|index| at(index).to(DataType::Text), |index| at(index).to(DataType::Float));
        let part = |part: &str| self.sql(dialect.part(part, &at(0).to(DataType::Date)), DataType::Integer);
        let middle = |start: &str, count: String| {
            self.text(&format!(
                "CASE WHEN {start} >= 1 AND {count} >= 0 THEN substr({}, {start}, {count}) END",
                dialect.letters(&text(0))
            ))
        };
        let is_whole = !all.iter().any(Sql::is_fractional);
        Ok(match (function, shared_type(&all[usize::from(function == Function::If)..])) {
            (
                Function::If
                | Function::Coalesce
                | Function::Blank
                | Function::Summary(Aggregate::Min | Aggregate::Max),
                None,
            )
            | (Function::Today, _) => blank.clone(),
            (Function::If, Some(result)) => self.sql(
                format!(
                    "CASE WHEN {} THEN {} ELSE {} END",
                    at(0).to(DataType::Boolean),
                    at(1).to(result),
                    at(2).to(result)
                ),
                result,
            ),
            (Function::Coalesce | Function::Blank, Some(result)) => {
                self.sql(format!("COALESCE({}, NULL)", each(result, ", ")), result)
            }
            (Function::Summary(which @ (Aggregate::Min | Aggregate::Max)), Some(result)) => {
                let leads =
                    self.compare(if which == Aggregate::Min { Relation::AtMost } else { Relation::AtLeast }, &all).text;
                let [first, second] = [0, 1].map(|index| at(index).to(result));
                self.sql(format!("CASE WHEN {leads} OR {second} IS NULL THEN {first} ELSE {second} END"), result)
            }
            (Function::And, _) => self.sql(each(DataType::Boolean, " AND "), DataType::Boolean),
            (Function::Or, _) => self.sql(each(DataType::Boolean, " OR "), DataType::Boolean),
            (Function::Not, _) => self.sql(format!("NOT {}", at(0).to(DataType::Boolean)), DataType::Boolean),
            (Function::IsBlank, _) => self.sql(format!("{} IS NULL", at(0).text), DataType::Boolean),
            (Function::Abs | Function::Int, _) if is_whole => self.sql(
                format!("{}({})", if function == Function::Abs { "abs" } else { "" }, at(0).to(DataType::Integer)),
                DataType::Integer,
            ),
            (Function::Abs, _) => self.sql(format!("abs({})", number(0)), DataType::Float),
            (Function::Int, _) => {
                self.sql(self.dialect.cast(&self.floored(&number(0)), DataType::Integer), DataType::Integer)
            }
            (Function::Round, _) => self.round(at(0), arguments.get(1))?,
            (Function::Mod, _) if is_whole => {
                let [left, right] = [0, 1].map(|index| at(index).to(DataType::Integer));
                self.sql(format!("({left} % NULLIF({right}, 0) + {right}) % NULLIF({right}, 0)"), DataType::Integer)
            }
            (Function::Mod, _) => {
                let whole_times =
                    format!("{} * {}", number(1), self.floored(&format!("({} / NULLIF({}, 0))", number(0), number(1))));
                self.added(at(0).clone(), vec![(Operator::Subtract, self.sql(whole_times, DataType::Float))])
            }
            (Function::Power, _) => {
                let [base, exponent] = [0, 1].map(number);
                let exists = format!(
                    "{base} > 0 OR ({base} = 0 AND {exponent} >= 0) OR ({base} < 0 AND {exponent} = floor({exponent}))"
                );
                self.sql(format!("CASE WHEN {exists} THEN power({base}, {exponent}) END"), DataType::Float)
            }
            (Function::Value, _) => {
                let bare = format!("trim({})", text(0));
                self.sql(
                    format!(
                        "CASE WHEN {} THEN {} END",
                        dialect.matches(&bare, NUMBER),
                        self.dialect.cast(&bare, DataType::Float)
                    ),
                    DataType::Float,
                )
            }
            (Function::Upper, _) => self.text(&dialect.in_case("upper", &text(0))),
            (Function::Lower, _) => self.text(&dialect.in_case("lower", &text(0))),
            (Function::Trim, _) => self.text(&dialect.with_single_spaces(&text(0))),
            (Function::Length, _) => {
                self.sql(self.dialect.cast(&dialect.length(&text(0)), DataType::Integer), DataType::Integer)
            }
            (Function::Left, _) => middle("1", at(1).whole()),
            (Function::Mid, _) => middle(&at(1).whole(), at(2).whole()),
            (Function::Right, _) => {
                middle(&format!("(greatest({} - {}, 0) + 1)", dialect.length(&text(0)), at(1).whole()), at(1).whole())
            }
            (Function::Substitute, _) => {
                self.text(&format!("replace({}, {}, COALESCE({}, ''))", text(0), text(1), text(2)))
            }
            (Function::StartsWith | Function::EndsWith, _) => {
                let turn = if function == Function::EndsWith { "reverse" } else { "" };
                let [whole, part] = [0, 1].map(|index| format!("{turn}({})", dialect.in_case("lower", &text(index))));
                self.sql(format!("{} = 1", dialect.position(&whole, &part)), DataType::Boolean)
            }
            (Function::Hour, _) => self.sql(dialect.part("HOUR", &at(0).to(DataType::DateTime)), DataType::Integer),
            (Function::Between(unit), _) => {
                let ends = [0, 1].map(|index| at(index).to(DataType::DateTime));
                let data_type = if unit >= TimeUnit::Month { DataType::Integer } else { DataType::Float };
                self.sql(query::time_between_in_database(dialect, ends, unit), data_type)
            }
            (Function::Contains, _) => {
                let [whole, part] = [0, 1].map(|index| dialect.in_case("lower", &text(index)));
                self.sql(format!("{} > 0", dialect.position(&whole, &part)), DataType::Boolean)
            }
            (Function::Year, _) => part("YEAR"),
            (Function::Quarter, _) => part("QUARTER"),
            (Function::Month, _) => part("MONTH"),
            (Function::Day, _) => part("DAY"),
            (Function::Weekday, _) => {
                self.sql(format!("{} % 7 + 1", dialect.weekday(&at(0).to(DataType::Date))), DataType::Integer)
            }
            (Function::Days, _) => self.sql(dialect.days_between(&at(0).text, &at(1).text), DataType::Integer),
            (Function::Date, _) => self.date([at(0), at(1), at(2)]),
            (
                Function::Summary(_)
                | Function::Percentile
                | Function::Last
                | Function::CountRows
                | Function::From
                | Function::InMeasure(_),
                _,
            ) => {
                return unfit("It summarises many rows. Define a measure instead.");
            }
        })
    }

    fn round(&self, number: &Sql, decimals: Option<&Expression>) -> Result<Sql, Fault> {
        let decimals = match decimals {
            Some(decimals) if !decimals.names().is_empty() => None,
            Some(decimals) => self.constant(decimals)?.0.as_f64().filter(|decimals| decimals.abs() <= 15.0),
            None => Some(0.0),
        };
        let Some(decimals) = decimals else {
            return unfit("In a database, ROUND takes a fixed number of decimals, up to 15.");
        };
        let (unit, number) = (self.dialect.float(10_f64.powi(decimals.abs() as i32)), number.to(DataType::Float));
        let [up, down] = if decimals < 0.0 { ['/', '*'] } else { ['*', '/'] };
        let whole = format!(
            "floor(abs({number}) {up} {unit} * {} + {})",
            self.dialect.float(1.0 + NOISE),
            self.dialect.float(0.5)
        );
        let rounded = self.sql(format!("sign({number}) * {whole} {down} {unit} + 0"), DataType::Float);
        Ok(if decimals < 1.0 { self.sql(rounded.to(DataType::Integer), DataType::Integer) } else { rounded })
    }

    /// Blank where there is no such date, which a database would otherwise refuse.
    fn date(&self, parts: [&Sql; 3]) -> Sql {
        let fits = parts.iter().zip([9999, 12, 31]).map(|(part, most)| {
            let part = part.to(DataType::Float);
            format!("{part} BETWEEN 1 AND {most} AND {part} = floor({part})")
        });
        let [year, month, day] = parts.map(Sql::whole);
        let first = self.dialect.month_from_2000(&format!("({year} - 2000) * 12 + {month} - 1"));
        let date = self.dialect.moved(&first, DataType::Date, &format!("{day} - 1"), "day");
        let real = format!("CASE WHEN {} = {day} THEN {date} END", self.dialect.part("DAY", &date));
        self.sql(format!("CASE WHEN {} THEN {real} END", fits.collect::<Vec<_>>().join(" AND ")), DataType::Date)
    }

    /// What only rounding keeps from zero is zero.
    fn added(&self, first: Sql, rest: Vec<(Operator, Sql)>) -> Sql {
        let is_whole = !first.is_fractional() && !rest.iter().any(|(_, term)| term.is_fractional());
        let data_type = if is_whole { DataType::Integer } else { DataType::Float };
        let (mut sum, mut sizes) = (first.to(data_type), format!("abs({})", first.to(data_type)));
        for (operator, term) in rest {
            sum += &format!(" {} {}", if operator == Operator::Add { '+' } else { '-' }, term.to(data_type));
            sizes += &format!(", abs({})", term.to(data_type));
        }
        let settled =
            format!("CASE WHEN abs({sum}) <= {} * greatest({sizes}) THEN 0 ELSE {sum} END", self.dialect.float(NOISE));
        self.sql(if is_whole { sum } else { settled }, data_type)
    }

    fn floored(&self, number: &str) -> String {
        format!("floor({number} + abs({number}) * {})", self.dialect.float(NOISE))
    }

    fn compare(&self, relation: Relation, sides: &[Sql]) -> Sql {
        let sign = sign(relation);
        let (left, right) = (&sides[0], &sides[1]);
        let [left, right] = match shared_type(sides).unwrap_or(DataType::Boolean) {
            DataType::Float => {
                [self.added(left.clone(), vec![(Operator::Subtract, right.clone())]).text, "0".to_owned()]
            }
            DataType::DateTime if self.whole_days || left.data_type != right.data_type => {
                [left, right].map(|side| side.to(DataType::Date))
            }
            both => [left, right].map(|side| side.to(both)),
        };
        self.sql(format!("{left} {sign} {right}"), DataType::Boolean)
    }

    fn written(&self, value: &Sql) -> Result<String, Fault> {
        Ok(match value.data_type {
            Some(DataType::Float) => {
                return unfit("In a database, a fraction cannot be joined to text. Round it to a whole number first.");
            }
            Some(DataType::Boolean) => format!("CASE WHEN {0} THEN 'TRUE' WHEN NOT {0} THEN 'FALSE' END", value.text),
            Some(DataType::Date | DataType::DateTime) => self.dialect.cast(&value.to(DataType::Date), DataType::Text),
            Some(DataType::Integer | DataType::Text) | None => value.to(DataType::Text),
        })
    }
}
