use super::{FormulaError, Infix, Relation, Span, error};
use crate::{Operator, Value};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Literal(Value),
    /// A function, or a name without brackets.
    Word(String),
    Bracketed(String),
    Infix(Infix),
    Open,
    Close,
    Comma,
}

/// Longest first, so that `<=` is not read as `<`.
const SYMBOLS: [(&str, Token); 22] = [
    ("<=", Token::Infix(Infix::Compare(Relation::AtMost))),
    (">=", Token::Infix(Infix::Compare(Relation::AtLeast))),
    ("<>", Token::Infix(Infix::Compare(Relation::NotEqual))),
    ("!=", Token::Infix(Infix::Compare(Relation::NotEqual))),
    ("==", Token::Infix(Infix::Compare(Relation::Equal))),
    ("=", Token::Infix(Infix::Compare(Relation::Equal))),
    ("<", Token::Infix(Infix::Compare(Relation::Less))),
    (">", Token::Infix(Infix::Compare(Relation::Greater))),
    ("≤", Token::Infix(Infix::Compare(Relation::AtMost))),
    ("≥", Token::Infix(Infix::Compare(Relation::AtLeast))),
    ("+", Token::Infix(Infix::Arithmetic(Operator::Add))),
    ("-", Token::Infix(Infix::Arithmetic(Operator::Subtract))),
    ("−", Token::Infix(Infix::Arithmetic(Operator::Subtract))),
    ("*", Token::Infix(Infix::Arithmetic(Operator::Multiply))),
    ("×", Token::Infix(Infix::Arithmetic(Operator::Multiply))),
    ("/", Token::Infix(Infix::Arithmetic(Operator::Divide))),
    ("÷", Token::Infix(Infix::Arithmetic(Operator::Divide))),
    ("&", Token::Infix(Infix::Join)),
    ("(", Token::Open),
    (")", Token::Close),
    (",", Token::Comma),
    (";", Token::Comma),
];

pub(super) fn tokens(text: &str) -> Result<Vec<(Token, Span)>, FormulaError> {
    let letters: Vec<char> = text.chars().collect();
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(&letter) = letters.get(start) {
        let rest = &letters[start..];
        let (token, length) = match letter {
            _ if letter.is_whitespace() => {
                start += 1;
                continue;
            }
            // A spreadsheet table's [@[Unit price]].
            '[' if rest.starts_with(&['[', '@', '[']) => {
                let length = rest.windows(2).position(|pair| pair == [']', ']']);
                let Some(length) = length else {
                    return error(&(start..start + 3), "This is never closed. Add ]] where it ends.");
                };
                (Token::Bracketed(rest[3..length].iter().collect()), length + 2)
            }
            '[' => enclosed(rest, ']', start).map(|(name, length)| (Token::Bracketed(name), length))?,
            '"' | '\'' | '“' | '‘' => {
                let close = match letter {
                    '“' => '”',
                    '‘' => '’',
                    straight => straight,
                };
                let (text, length) = enclosed(rest, close, start)?;
                (Token::Literal(Value::Text(text)), length)
            }
            '0'..='9' | '.' => number(rest, start)?,
            _ if letter.is_alphabetic() || letter == '_' => word(rest),
            _ => symbol(rest, start)?,
        };
        tokens.push((token, start..start + length));
        start += length;
    }
    Ok(tokens)
}

/// The text up to `close`, in which a doubled `close` stands for one.
fn enclosed(letters: &[char], close: char, start: usize) -> Result<(String, usize), FormulaError> {
    let mut text = String::new();
    let mut index = 1;
    while let Some(&letter) = letters.get(index) {
        if letter == close && letters.get(index + 1) != Some(&close) {
            return Ok((text, index + 1));
        }
        text.push(letter);
        index += if letter == close { 2 } else { 1 };
    }
    error(&(start..start + letters.len()), format!("This is never closed. Add {close} where it ends."))
}

fn number(letters: &[char], start: usize) -> Result<(Token, usize), FormulaError> {
    let mut digits: String = letters.iter().take_while(|letter| letter.is_ascii_digit() || **letter == '.').collect();
    if let ['e' | 'E', '+' | '-', '0'..='9', rest @ ..] | ['e' | 'E', '0'..='9', rest @ ..] = &letters[digits.len()..] {
        let end = letters.len() - rest.iter().skip_while(|letter| letter.is_ascii_digit()).count();
        digits = letters[..end].iter().collect();
    }
    let is_percentage = letters.get(digits.len()) == Some(&'%');
    let length = digits.len() + usize::from(is_percentage);
    let value =
        match (digits.parse::<i64>(), format!("{digits}{}", if is_percentage { "e-2" } else { "" }).parse::<f64>()) {
            (Ok(whole), _) if !is_percentage => Value::Int(whole),
            (_, Ok(number)) if number.is_finite() => Value::Float(number),
            _ => return error(&(start..start + length), format!("{digits} is not a number. Write it like 1234.5.")),
        };
    Ok((Token::Literal(value), length))
}

fn word(letters: &[char]) -> (Token, usize) {
    let word: String =
        letters.iter().take_while(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.')).collect();
    let length = word.chars().count();
    match word.to_uppercase().as_str() {
        "TRUE" => (Token::Literal(Value::Bool(true)), length),
        "FALSE" => (Token::Literal(Value::Bool(false)), length),
        _ => (Token::Word(word), length),
    }
}

fn symbol(letters: &[char], start: usize) -> Result<(Token, usize), FormulaError> {
    let next: String = letters.iter().take(2).collect();
    match SYMBOLS.into_iter().find(|(symbol, _)| next.starts_with(symbol)) {
        Some((symbol, token)) => Ok((token, symbol.chars().count())),
        None if letters[0] == '^' => error(&(start..start + 1), "Write a power like POWER([Side], 2)."),
        None => error(
            &(start..start + 1),
            "This sign means nothing here. Put text in quotes, and a column's name in [brackets].",
        ),
    }
}
