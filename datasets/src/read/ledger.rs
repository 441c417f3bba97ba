//! Amounts that carry CR or DR in place of a sign.

use super::number;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Credit,
    Debit,
}

/// The amount and its side, if the text has one before or after its digits.
pub fn split(text: &str) -> Option<(&str, Side)> {
    let side = |mark: &str| match mark {
        _ if mark.eq_ignore_ascii_case("cr") => Some(Side::Credit),
        _ if mark.eq_ignore_ascii_case("dr") || mark.eq_ignore_ascii_case("db") && mark != "dB" => Some(Side::Debit),
        _ => None,
    };
    let closed = text.trim_end_matches(['.', ')']);
    let after = closed.split_at_checked(closed.len().checked_sub(2)?);
    let after = after.and_then(|(amount, mark)| Some((amount.trim_end_matches([' ', '(']), side(mark)?)));
    let before =
        || text.split_at_checked(2).and_then(|(mark, rest)| Some((rest.trim_start_matches(['.', ' ']), side(mark)?)));
    // With a sign as well, it is a code such as CR-12, or says two things.
    after.or_else(before).filter(|(amount, _)| number::is_number(amount) && !amount.contains(['-', '−', '(']))
}

/// The side that is negative, if the cells are such amounts. Where only one side is marked, the rest are the other.
pub fn negative_side<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Side> {
    let (mut credits, mut debits, mut unmarked) = (false, false, false);
    let (mut are_like_codes, mut length) = (true, None);
    for text in texts {
        let Some((amount, side)) = split(text) else {
            unmarked |= text.contains(|c| matches!(c, '1'..='9'));
            number::is_number(text).then_some(())?;
            continue;
        };
        credits |= side == Side::Credit;
        debits |= side == Side::Debit;
        let is_joined_or_even = !text.contains(' ') || *length.get_or_insert(amount.len()) == amount.len();
        are_like_codes &=
            !text.starts_with(amount) && amount.bytes().all(|it| it.is_ascii_digit()) && is_joined_or_even;
    }
    match (credits, debits, unmarked) {
        _ if are_like_codes => None,
        (true, true, true) | (false, false, _) => None,
        (true, false, true) => Some(Side::Credit),
        (_, true, _) | (true, false, false) => Some(Side::Debit),
    }
}
