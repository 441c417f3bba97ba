use std::iter::Peekable;
use std::vec::IntoIter;

use super::function::FUNCTIONS;
use super::token::{Token, tokens};
use super::{Expression, FormulaError, Function, Infix, Node, Relation, Span, error, suggestion};
use crate::wording::listed;
use crate::{Operator, TimeUnit, Value};

/// These keep every later pass, and the stored JSON, within the stack.
const MAX_LETTERS: usize = 4_000;
pub(super) const MAX_DEPTH: usize = 40;

const TIGHTEST: u8 = 5;

struct Parser {
    tokens: Peekable<IntoIter<(Token, Span)>>,
    end: Span,
    nesting: usize,
}

pub(super) fn parse(text: &str) -> Result<Expression, FormulaError> {
    let length = text.chars().count();
    if length > MAX_LETTERS {
        return error(&(MAX_LETTERS..length), "A formula can have 4,000 characters. Split it into several columns.");
    }
    let mut parser = Parser { tokens: tokens(text)?.into_iter().peekable(), end: length..length, nesting: 0 };
    // People used to spreadsheets begin with an equals sign.
    parser.tokens.next_if(|(token, _)| *token == Token::Infix(Infix::Compare(Relation::Equal)));
    let expression = parser.expression(0)?;
    match parser.tokens.next() {
        None => Ok(expression),
        Some((Token::Close, span)) => error(&span, "This bracket closes nothing. Remove it, or open one before it."),
        Some((Token::Comma, span)) => {
            error(&span, "A comma only separates a function's arguments. Write numbers like 1234.5.")
        }
        Some((_, span)) => missing_operator(&span),
    }
}

fn missing_operator<T>(span: &Span) -> Result<T, FormulaError> {
    error(
        span,
        "A sign such as + or * is missing before this. Put a name that has spaces in [brackets], and write AND(a, b).",
    )
}

fn too_deep<T>(span: &Span) -> Result<T, FormulaError> {
    error(span, format!("A formula can nest or chain {MAX_DEPTH} operations. Split it into several columns."))
}

fn strength(infix: Infix) -> u8 {
    match infix {
        Infix::Compare(_) => 1,
        Infix::Join => 2,
        Infix::Arithmetic(Operator::Add | Operator::Subtract) => 3,
        Infix::Arithmetic(Operator::Multiply | Operator::Divide) => 4,
    }
}

fn depth(expression: &Expression) -> usize {
    match &expression.node {
        Node::Literal(_) | Node::Name(_) => 0,
        Node::Binary(_, left, right) => 1 + depth(left).max(depth(right)),
        Node::Call(_, arguments) => 1 + arguments.iter().map(depth).max().unwrap_or(0),
    }
}

impl Parser {
    /// Reads operators that bind more strongly than `above`.
    fn expression(&mut self, above: u8) -> Result<Expression, FormulaError> {
        self.nesting += 1;
        if self.nesting > 2 * MAX_DEPTH {
            return too_deep(self.tokens.peek().map_or(&self.end, |(_, span)| span));
        }
        let mut left = self.operand()?;
        while let Some((Token::Infix(infix), _)) =
            self.tokens.next_if(|(token, _)| matches!(token, Token::Infix(infix) if strength(*infix) > above))
        {
            let right = self.expression(strength(infix))?;
            left = binary(infix, left, right);
            if depth(&left) > MAX_DEPTH {
                return too_deep(&left.span);
            }
        }
        self.nesting -= 1;
        if depth(&left) > MAX_DEPTH { too_deep(&left.span) } else { Ok(left) }
    }

    fn operand(&mut self) -> Result<Expression, FormulaError> {
        let Some((token, span)) = self.tokens.next() else {
            return error(&self.end, "The formula ends too soon. Add a number, a [column] or a function.");
        };
        match token {
            Token::Literal(Value::Text(text)) if text.is_empty() => {
                Ok(Expression { span, node: Node::Literal(Value::Null) })
            }
            Token::Literal(truth @ Value::Bool(_)) if self.take(&Token::Open).is_some() => {
                Ok(Expression { span: span.start..self.close(&span)?, node: Node::Literal(truth) })
            }
            Token::Literal(value) => Ok(Expression { span, node: Node::Literal(value) }),
            Token::Word(word) if self.take(&Token::Open).is_some() => self.call(&word, span),
            Token::Word(name) | Token::Bracketed(name) => Ok(Expression { span, node: Node::Name(name) }),
            Token::Infix(Infix::Arithmetic(Operator::Add)) => self.expression(TIGHTEST),
            Token::Infix(Infix::Arithmetic(Operator::Subtract)) => Ok(negated(span, self.expression(TIGHTEST)?)),
            Token::Open => {
                let inner = self.expression(0)?;
                Ok(Expression { span: span.start..self.close(&span)?, ..inner })
            }
            Token::Infix(_) | Token::Close | Token::Comma => {
                error(&span, "A value is missing before this. Add a number, a [column] or a function.")
            }
        }
    }

    fn call(&mut self, word: &str, span: Span) -> Result<Expression, FormulaError> {
        let Some((name, function, arity, example)) =
            FUNCTIONS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(word))
        else {
            let meant = if word.eq_ignore_ascii_case("now") { "today" } else { word };
            let hint = suggestion(meant, FUNCTIONS.iter().map(|(name, ..)| *name), str::to_owned)
                .unwrap_or_else(|| " Choose one from the list of functions.".to_owned());
            return error(&span, format!("There is no function {word}.{hint}"));
        };
        let mut arguments = Vec::new();
        if !matches!(self.tokens.peek(), Some((Token::Close, _))) {
            arguments.push(self.expression(0)?);
            while self.take(&Token::Comma).is_some() {
                arguments.push(self.expression(0)?);
            }
        }
        let span = span.start..self.close(&span)?;
        if !arity.contains(&arguments.len()) {
            let amount = if arguments.len() < *arity.start() { "few" } else { "many" };
            return error(&span, format!("{name} has too {amount} arguments. Write it like {example}."));
        }
        let function = match arguments.pop_if(|_| matches!(function, Function::Between(_))) {
            Some(unit) => Function::Between(time_unit(&unit)?),
            None => *function,
        };
        Ok(Expression { span, node: Node::Call(function, arguments) })
    }

    /// Where the closing bracket ends.
    fn close(&mut self, opening: &Span) -> Result<usize, FormulaError> {
        match self.tokens.next() {
            Some((Token::Close, span)) => Ok(span.end),
            Some((_, span)) => missing_operator(&span),
            None => error(opening, "This bracket is never closed. Add ) where it ends."),
        }
    }

    fn take(&mut self, wanted: &Token) -> Option<(Token, Span)> {
        self.tokens.next_if(|(token, _)| token == wanted)
    }
}

fn time_unit(name: &Expression) -> Result<TimeUnit, FormulaError> {
    let unit = if let Node::Literal(Value::Text(word)) = &name.node { TimeUnit::named(word) } else { None };
    let units = listed(TimeUnit::ALL.map(|unit| format!("\"{}\"", unit.noun())), "or");
    unit.map_or_else(|| error(&name.span, format!("This must be {units}.")), Ok)
}

/// In a spreadsheet `= ""` asks whether a cell is blank.
fn binary(infix: Infix, left: Expression, right: Expression) -> Expression {
    let span = left.span.start..right.span.end;
    let call = |function, argument| Expression { span: span.clone(), node: Node::Call(function, vec![argument]) };
    let is_blank = |side: &Expression| side.node == Node::Literal(Value::Null);
    let is_equal = infix == Infix::Compare(Relation::Equal);
    if (is_equal || infix == Infix::Compare(Relation::NotEqual)) && (is_blank(&left) || is_blank(&right)) {
        let test = call(Function::IsBlank, if is_blank(&left) { right } else { left });
        return if is_equal { test } else { call(Function::Not, test) };
    }
    Expression { span, node: Node::Binary(infix, left.into(), right.into()) }
}

fn negated(sign: Span, operand: Expression) -> Expression {
    let span = sign.start..operand.span.end;
    let node = if let Node::Literal(Value::Int(number)) = operand.node {
        Node::Literal(Value::Int(-number))
    } else if let Node::Literal(Value::Float(number)) = operand.node {
        Node::Literal(Value::Float(-number))
    } else {
        let zero = Expression { span: sign, node: Node::Literal(Value::Int(0)) };
        Node::Binary(Infix::Arithmetic(Operator::Subtract), zero.into(), operand.into())
    };
    Expression { span, node }
}
