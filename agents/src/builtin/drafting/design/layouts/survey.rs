//! Answers to questions. Each question is shown by itself, among those who answered it.

use chalkline_spec::wording::clipped;
use chalkline_spec::{Aggregate, Column, DataType, Dimension, Kind, Measure, Sort};

use super::super::money::Money;
use super::super::probe::Probe;
use super::super::story::{Panel, Story, TYPICAL, VOLUME};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::name_words;
use crate::builtin::schema::names::{called, row_noun, worded};
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::outline::Look;

const MOST_QUESTIONS: usize = 6;
/// A longer question would be cut off on a headline figure.
const LONGEST_HEADLINE: usize = 34;

pub fn story<'a>(probe: &Probe<'a>) -> Option<Story<'a>> {
    let dataset = probe.dataset;
    let own = || columns::own(dataset).iter();
    let is_asked = |column: &Column| column.name.contains('?') || name_words(&column.name).len() >= 6;
    let is_question = |column: &&Column| {
        is_asked(column) && (2..=12).contains(&column.profile.distinct) && !column.data_type.is_date()
    };
    let questions: Vec<&Column> = own().filter(is_question).collect();
    let is_scale = |column: &&Column| {
        let ends = [&column.profile.min, &column.profile.max].map(|end| end.as_f64().unwrap_or(f64::NAN));
        columns::is_quantity(column)
            && column.data_type == DataType::Integer
            && ends[0] <= 1.0
            && [5.0, 7.0, 10.0].contains(&ends[1])
    };
    let scales: Vec<&Column> = own().filter(is_scale).collect();
    let is_said = name_words(&dataset.name)
        .iter()
        .any(|word| matches!(&**word, "survey" | "responses" | "feedback" | "questionnaire"))
        || row_noun(dataset).is_some_and(|noun| noun.starts_with("respon"));
    if questions.len() < 3 && !(is_said && scales.len() >= 2) || Money::of(dataset).is_some() && !is_said {
        return None;
    }
    let responses = called("responses", Measure::row_count());
    let mut story = Story { subject: "survey".to_owned(), is_told: true, ..Story::default() };
    story.lead_with([responses.clone()], VOLUME);
    let averages: Vec<Measure> =
        scales.iter().map(|it| worded(measures::literal(dataset, Aggregate::Mean, it))).collect();
    story.lead_with(averages.iter().filter(|it| it.name.len() <= LONGEST_HEADLINE).cloned(), TYPICAL);
    let brief = questions.iter().filter(|question| question.name.len() <= LONGEST_HEADLINE - 5);
    let agreed = brief.filter_map(|question| {
        Some(called(&format!("{} Yes", question.name), measures::rate(dataset, &measures::says_yes(question)?)))
    });
    story.lead_with(agreed, "The share who said yes, among those who answered.");
    story.assumptions.push("Each question counts only those who answered it.".to_owned());

    let mut shown: Vec<&Column> =
        questions.iter().chain(&scales).copied().filter(|it| it.meaning.list().is_none()).collect();
    shown.dedup();
    // A yes or a no is said by one figure.
    shown.sort_by_key(|question| {
        (columns::yes(question).is_some(), story.headlines.iter().any(|it| it.measure.name.starts_with(&question.name)))
    });
    for question in shown.iter().take(MOST_QUESTIONS) {
        let mut query = probe.query(vec![Dimension::of(&question.name)], vec![responses.clone()]);
        query.filters.extend((question.profile.nulls > 0).then(|| measures::not_blank(&question.name).into()));
        let look = Look { kind: Some(Kind::Bar), share: true, ..Look::default() };
        let title =
            if is_asked(question) { clipped(asked(&question.name), 120) } else { dataset.label(&question.name) };
        story.panels.push(Panel::new(query, look, "Shows how the answers are shared out.").titled(title));
    }
    let is_group = |column: &&Column| {
        !shown.contains(column) && (3..=12).contains(&column.profile.distinct) && column.data_type == DataType::Text
    };
    let group = own().filter(is_group).min_by_key(|column| !columns::is(&column.name, Trait::Familiar));
    let figures = story.headlines.iter().map(|headline| headline.measure.clone());
    let figures: Vec<Measure> = crate::builtin::english::words::distinct(figures.chain(averages).take(9));
    let mut look = Look { kind: Some(Kind::Table), sort: Some(Sort::Largest), ..Look::default() };
    look.extras.totals = true;
    story.panels.extend(group.map(|group| {
        Panel::new(probe.query(vec![Dimension::of(&group.name)], figures), look, "Sets the groups side by side.")
    }));
    Some(story)
}

/// The question itself, without what leads up to it.
fn asked(heading: &str) -> &str {
    let end = heading.rfind('?').map_or(heading.len(), |at| at + 1);
    let start = [". ", ">"].iter().filter_map(|mark| Some(heading[..end].rfind(mark)? + mark.len())).max();
    Some(heading[start.unwrap_or(0)..end].trim()).filter(|question| question.len() > 12).unwrap_or(heading)
}
