//! Links runs of words to cues, columns, values and numbers, and keeps the covering with the best score.

use chalkline_spec::period_label::{PeriodLabel, Span};
use chalkline_spec::{Column, Grain, Measure, Value};
use chrono::{Month, Weekday};

use super::catalogue::{Catalogue, EXACT, Phrase, SURE};
use super::cue::Cue;
use super::sentence::{Days, Piece, Sentence, Term};
use super::vocabulary::{self, Formula, Trait, spelling};
use super::words::{Token, name_words, stem, tokenise};
use super::{columns, formulas};

/// Longer runs are only tried as a column's whole name.
const LONGEST_RUN: usize = 10;
const CUE: f64 = 0.9;
/// Favours one long link over several short ones.
const JOINING_BONUS: f64 = 0.12;

struct Linker<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    catalogue: &'a Catalogue<'a>,
    formulas: Vec<(&'static Formula, Measure)>,
}

pub fn link<'a>(text: &'a str, catalogue: &'a Catalogue<'a>) -> Sentence<'a> {
    let tokens = spell_out(tokenise(text), catalogue);
    let linker = Linker { text, tokens, catalogue, formulas: catalogue.formulas().collect() };
    let count = linker.tokens.len();
    let longest_name = catalogue.dataset.columns.iter().map(|column| tokenise(&column.name).len()).max().unwrap_or(0);

    // For each start, the best total from there on, with the first piece of that covering and where it ends.
    let mut coverings: Vec<(f64, Option<(Piece, usize)>)> = vec![(0.0, None); count + 1];
    for start in (0..count).rev() {
        for end in start + 1..=count.min(start + LONGEST_RUN.max(longest_name)) {
            let Some(piece) = linker.piece(start, end) else { continue };
            let length = (end - start) as f64;
            let total = piece.score * length + JOINING_BONUS * (length - 1.0) + coverings[end].0;
            if coverings[start].1.is_none() || total > coverings[start].0 {
                coverings[start] = (total, Some((piece, end)));
            }
        }
    }

    let (mut pieces, mut next, mut article) = (Vec::new(), 0, None);
    while let Some((piece, end)) = coverings[next].1.take() {
        next = end;
        match piece.cue() {
            Some(Cue::Filler) => {}
            Some(cue @ (Cue::The | Cue::A)) => article = Some(cue),
            _ => pieces.push(Piece { article: article.take(), ..piece }),
        }
    }
    Sentence { text, catalogue, pieces }
}

/// Replaces idioms with what they mean, unless the data has a column of that very name.
fn spell_out(tokens: Vec<Token>, catalogue: &Catalogue) -> Vec<Token> {
    let (mut spelt, mut rest) = (Vec::new(), tokens.as_slice());
    while let Some(first) = rest.first() {
        let idiom = (1..=rest.len().min(3)).rev().find_map(|length| {
            let meaning = vocabulary::idiom(&spelling(&rest[..length]))?;
            catalogue.columns(&Phrase::new(&rest[..length])).is_none().then_some((length, meaning))
        });
        let (length, meaning) = idiom.unwrap_or((1, &first.word));
        let span = first.span.start..rest[length - 1].span.end;
        spelt.extend(meaning.split(' ').map(|word| Token { word: word.to_owned(), span: span.clone() }));
        rest = &rest[length..];
    }
    spelt
}

impl<'a> Linker<'a> {
    /// The best meaning of a run of tokens. A single token always has one.
    fn piece(&self, start: usize, end: usize) -> Option<Piece<'a>> {
        let run = &self.tokens[start..end];
        let (first, last) = (run.first()?, run.last()?);
        let span = first.span.start..last.span.end;
        let (words, typed) = (spelling(run), &self.text[span.clone()]);
        let mut meanings = Vec::new();
        if let [token] = run {
            meanings.push((0.0, Term::Unknown));
            meanings.extend(self.single(token));
        }
        meanings.extend(vocabulary::cue(&words).map(|cue| match cue {
            Cue::Vague => (0.55, Term::Cue(cue)),
            // Typed as two words, it is not a column about working late.
            Cue::OverTime if run.len() > 1 => (EXACT + 0.01, Term::Cue(cue)),
            _ => (CUE, Term::Cue(cue)),
        }));
        meanings.extend(self.members_named_as_charts(start, &words).map(|term| (0.95, term)));
        meanings.extend(self.period(typed).map(|term| (0.86, term)));
        let named = self
            .formulas
            .iter()
            .filter(|(formula, _)| formula.names.iter().any(|name| name.replace('-', " ") == words));
        meanings.extend(named.map(|(_, measure)| (0.92, Term::Measure(measure.clone()))));

        let (qualifier, noun) = words.split_once(' ').unwrap_or(("net", &words));
        let is_revenue =
            matches!(noun, "revenue" | "revenues" | "sales" | "turnover") && matches!(qualifier, "net" | "gross");
        let revenue = is_revenue.then(|| formulas::revenue(self.catalogue.dataset, qualifier == "net")).flatten();
        meanings.extend(revenue.clone().map(|measure| (0.92, Term::Measure(measure))));
        let has_clean_ends = (first.is_word() || matches!(&*first.word, "<" | ">"))
            && (last.is_word() || last.word == "+" || last.word == ")" && run.iter().any(|token| token.word == "("));
        if has_clean_ends {
            let phrase = Phrase::new(run);
            let is_broken = run.iter().any(|token| matches!(&*token.word, "," | ";" | "." | "?" | "/"));
            let found = self.catalogue.columns(&phrase);
            let found = found.filter(|(score, _)| *score == EXACT || (!is_broken && run.len() <= LONGEST_RUN));
            // In a file called "prices", "price" is still the amount in a column, unless the rows are being counted.
            let counts = start
                .checked_sub(1)
                .is_some_and(|before| matches!(&*self.tokens[before].word, "of" | "many" | "count"));
            let is_amount = (columns::is(typed, Trait::Money)
                || chalkline_spec::meaning::Hint::of(typed).is_averaged())
                && !counts
                && found.iter().flat_map(|(_, found)| found).any(|column| columns::is_quantity(column));
            meanings.extend(found.map(|(score, found)| (score, Term::Columns(found))));
            let defined = self.catalogue.measure(&phrase).filter(|(score, _)| *score == EXACT || !is_broken);
            // What the person defined outranks a column or a usual formula of the same name.
            meanings.extend(defined.map(|(score, measure)| (score + 0.001, Term::Measure(measure.clone()))));
            let values = self.catalogue.values(&phrase, typed);
            let values =
                values.filter(|(_, found)| !phrase.is_structural() || self.is_meant_as_value(start, end, found));
            meanings.extend(values.map(|(score, found)| (score, Term::Values(found))));
            let own = self.catalogue.own_fit(&phrase).filter(|_| !is_broken && !is_amount);
            // "bookings" is the rows, though several columns are about a booking.
            let is_shared = typed.ends_with('s')
                && meanings
                    .iter()
                    .any(|(score, term)| *score < 0.8 && matches!(term, Term::Columns(found) if found.len() > 1));
            meanings.extend(own.map(|score| {
                (
                    if score >= 0.94 {
                        0.88
                    } else if is_shared {
                        0.8
                    } else {
                        score.min(0.6)
                    },
                    Term::Rows,
                )
            }));
        }

        let (score, term) = meanings.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let guess = match &term {
            Term::Values(found) if score < SURE => {
                found.first().map(|(_, value)| format!("“{typed}” is read as {value}."))
            }
            Term::Measure(measure) if revenue.as_ref() == Some(measure) || score < SURE => {
                Some(format!("“{typed}” is read as the {}.", measure.describe()))
            }
            _ => None,
        };
        Some(Piece { term, span, words, score, article: None, guesses: guess.into_iter().collect() })
    }

    /// A period as files label it. "Q3 2022" is left to the grammar, which also has "Q1 to Q3 2022".
    fn period(&self, typed: &str) -> Option<Term<'a>> {
        let label = PeriodLabel::parse(typed).filter(|label| !label.is_doubtful)?;
        let days = |grain| Term::Days(Days { first: Some(label.start), last: Some(label.end()), grain });
        let has_dates = self.catalogue.dataset.all_columns().any(|column| column.data_type.is_date());
        match label.span {
            // Among dates, nothing says on which of them a fiscal year starts.
            Span::FiscalYear => (!has_dates).then(|| days(Some(Grain::Year))),
            Span::Week => Some(days(Some(Grain::Week))),
            Span::Quarter | Span::Half if typed.contains(' ') => None,
            Span::Quarter => Some(days(Some(Grain::Quarter))),
            Span::Half => Some(days(None)),
        }
    }

    /// In "top 3 lines" and "how many bars", a column of that name is meant if there is one.
    fn members_named_as_charts(&self, at: usize, words: &str) -> Option<Term<'a>> {
        let before = &self.tokens[at.checked_sub(1)?];
        let is_counted = before.number().is_some() || matches!(&*before.word, "by" | "which" | "many");
        let one =
            words.strip_suffix('s').filter(|_| is_counted && matches!(vocabulary::cue(words), Some(Cue::Kind(_))))?;
        let (score, found) = self.catalogue.columns(&Phrase::new(&tokenise(one)))?;
        (score == EXACT).then_some(Term::Columns(found))
    }

    fn single(&self, token: &Token) -> Option<(f64, Term<'a>)> {
        let (word, root) = (token.word.as_str(), stem(&token.word));
        let dataset = self.catalogue.dataset;
        let quarter = word.strip_prefix('q').and_then(|digit| digit.parse().ok()).filter(|n| (1..=4).contains(n));
        let day = |day| Term::Days(Days { first: Some(day), last: Some(day), grain: Some(Grain::Day) });
        let weekday = |day: Weekday| i64::from(day.number_from_monday());
        let certain = (token.number().map(Term::Number))
            .or_else(|| token.date().map(day))
            .or_else(|| quarter.map(Term::Quarter))
            .or_else(|| word.parse::<Month>().ok().map(|month| Term::Month(month.number_from_month())))
            .or_else(|| {
                let day = word.trim_end_matches('s').parse().ok().filter(|_| word.len() > 3).map(weekday)?;
                Some(Term::Cue(Cue::Weekdays(day, day)))
            });
        if let Some(term) = certain {
            return Some((0.86, term));
        }
        if matches!(word, "date" | "dates" | "time" | "period") {
            return Some((0.56, Term::Cue(Cue::OverTime)));
        }
        let has_money = || dataset.columns.iter().any(|column| columns::is(&column.name, Trait::Money));
        if (Trait::People.has(&root) && columns::is_about_people(dataset))
            || (Trait::Dealings.has(&root) && has_money())
        {
            return Some((0.75, Term::Rows));
        }
        let misspelt = || vocabulary::misspelt_cue(word).map(|cue| (0.5, Term::Cue(cue)));
        if vocabulary::is_known(word, &root) { None } else { misspelt() }
    }

    /// A value such as "Top", "IN" or "3" is also an ordinary word, so it needs its column beside it or its capitals.
    fn is_meant_as_value(&self, start: usize, end: usize, found: &[(&Column, Value)]) -> bool {
        let run = &self.tokens[start..end];
        let typed = run.first().zip(run.last()).map_or("", |(first, last)| &self.text[first.span.start..last.span.end]);
        let word_at =
            |index: Option<usize>| index.and_then(|index| self.tokens.get(index)).map_or("", |token| &token.word);
        let before = word_at(start.checked_sub(1));
        let subject = if matches!(before, "is" | "=" | ":") { word_at(start.checked_sub(2)) } else { before };
        let is_glue = matches!(vocabulary::cue(&spelling(run)), Some(Cue::Link(_) | Cue::Filler | Cue::A | Cue::The));
        let is_band = run.len() > 1 && run.iter().any(|token| token.number().is_some());
        let is_scoped =
            matches!(before, "for" | "only" | "just" | "excluding" | "except") && !typed.contains(char::is_numeric);
        found.iter().any(|(column, value)| {
            let is_beside = name_words(&column.name).iter().any(|word| word == subject || word == word_at(Some(end)));
            let has_capitals = start > 0 && typed.contains(char::is_uppercase) && typed == value.to_string();
            let is_stated = is_beside && subject != before;
            is_band || has_capitals || is_stated || (!is_glue && (is_beside || is_scoped))
        })
    }
}
