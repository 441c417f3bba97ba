//! Follows "why did sales fall in March?".

use chalkline_spec::{
    Against, Clause, Condition, DatePart, Dimension, Grain, Kind, Measure, Period, Query, Span, Stretch, Test,
    Timeline, Value, Widget,
};
use chrono::{Datelike, NaiveDate};

use super::Setback;
use super::drafter::Drafter;
use super::sketching::{is_bare, named_headline, sketch, without};
use super::topic::Topic;
use crate::PortError;
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::words::{name_words, stem};
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::columns;
use crate::builtin::schema::tables::Tables;
use crate::builtin::widget::chart::{self, UNPLACED};
use crate::builtin::widget::outline::Look;
use crate::viewing::change::{Change, both};

const ASKING: &str = "why explain drove drive driving caused cause behind contributed happened reason";
const RISES: &str = "rise rose risen up increase grow grew growth jump spike surge higher high improve climb peak gain";
const FALLS: &str = "fall fell fallen down drop decrease decline dip shrink shrank lower low slump plunge worse tank";
const CHANGES: &str = "change move differ different difference shift swing";
const IDLE: &str = "go went gone did so much such sudden suddenly account accounts what there";
const AGAINST: [&str; 8] =
    [" compared with ", " compared to ", " versus ", " vs. ", " vs ", " against ", " than ", " relative to "];

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word || stem(listed) == stem(word))
}

/// "Why did people leave?" asks for the reasons that a column holds, and names no change.
pub fn asks_why(text: &str) -> bool {
    let words = name_words(text);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    let opens = words
        .iter()
        .take(4)
        .any(|word| ASKING.split(' ').any(|listed| listed == word && listed != "reason" && listed != "cause"));
    let accounts = words.windows(3).any(|run| run[0] == "what" && stem(&run[1]) == "account" && run[2] == "for");
    let is_about_leaving = words.windows(2).any(|pair| stem(&pair[0]) == "drop" && pair[1] == "out");
    (opens || accounts) && (has(RISES) || has(FALLS) || has(CHANGES)) && !is_about_leaving
}

/// The days that a clause picks. Months of any year are those of the latest year that has them.
fn days_of(clause: &Clause, timeline: Timeline) -> Option<[NaiveDate; 2]> {
    match (&clause.field, &clause.test) {
        (Dimension::Period { grain, calendar, .. }, Test::OneOf(keys)) => Some([
            keys.iter().filter_map(Value::as_date).min()?,
            calendar.end(*grain, keys.iter().filter_map(Value::as_date).max()?),
        ]),
        (Dimension::Period { .. }, Test::Range { from, to }) => {
            let day = |bound: &std::ops::Bound<Value>| {
                if let std::ops::Bound::Included(key) = bound { key.as_date() } else { None }
            };
            Some([day(from)?, day(to).unwrap_or(timeline.now)])
        }
        (Dimension::Part { part: DatePart::MonthOfYear, .. }, Test::OneOf(keys)) => {
            let [first, last] = [keys.first()?, keys.last()?].map(|key| key.as_f64().unwrap_or(1.0) as u32);
            let year = timeline.now.year() - i32::from(first > timeline.now.month());
            Some([NaiveDate::from_ymd_opt(year, first, 1)?, Grain::Month.end(NaiveDate::from_ymd_opt(year, last, 1)?)])
        }
        _ => None,
    }
}

/// The question, and the words for the period that it compares with.
fn parted(text: &str) -> (String, Option<String>) {
    let find = |word: &str| text.to_ascii_lowercase().find(word);
    for (opening, joint) in [(" from ", " to "), (" between ", " and ")] {
        if let Some((start, middle)) = find(opening)
            .zip(text.to_ascii_lowercase().rfind(joint))
            .filter(|(start, middle)| start + opening.len() < *middle)
        {
            return (
                format!("{} in {}", &text[..start], &text[middle + joint.len()..]),
                Some(text[start + opening.len()..middle].to_owned()),
            );
        }
    }
    let joint = AGAINST.iter().find_map(|word| Some((find(word)?, word.len())));
    joint.map_or((text.to_owned(), None), |(at, length)| (text[..at].to_owned(), Some(text[at + length..].to_owned())))
}

pub async fn follow<'a>(
    drafter: &mut Drafter<'a>,
    text: &str,
    glossaries: &[Glossary<'a>],
    tables: &Tables,
) -> Result<Result<(), Setback>, PortError> {
    let (source, stretches) = match read(drafter, text, glossaries) {
        Ok(found) => found,
        Err(setback) => return Ok(Err(setback)),
    };
    let real = tables.real_query(&source);
    let (dataset, by) = (tables.inspector.dataset(&real.dataset)?, real.dimensions.get(1).map(Dimension::column));
    let change = Change {
        inspector: &tables.inspector,
        dataset,
        scope: real.asking(Vec::new(), Vec::new()),
        measure: real.measures[0].clone(),
        time: real.dimensions[0].column().to_owned(),
        stretches: stretches.clone(),
    };
    let found = match change.explain(by).await {
        Ok(found) => found,
        Err(refusal) => return Ok(Err(refusal.0.trim_end_matches('.').into())),
    };
    let says = |list: &str| name_words(text).iter().any(|word| is_among(word, list));
    let has_fallen = found.sentences[0].contains(" fell by ");
    let is_mistaken = says(if has_fallen { RISES } else { FALLS }) && !says(if has_fallen { FALLS } else { RISES });
    let correction = is_mistaken.then(|| format!("It did not {} then.", if has_fallen { "rise" } else { "fall" }));
    let told = correction.into_iter().chain(found.sentences).collect::<Vec<_>>().join(" ");
    drafter.explain(&told);
    drafter.assume([told]);
    let (widget, title) = match found.waterfall {
        Some((waterfall, _)) => (
            Widget { query: tables.plain_query(&waterfall.query), layout: UNPLACED, ..waterfall.clone() },
            waterfall.title,
        ),
        None => {
            let within = |Stretch { days: [first, last], label }: &Stretch| {
                let days = Clause::days(source.dimensions[0].column(), Some(*first), Some(*last));
                Measure::new(
                    label,
                    source.measures[0].calculation.clone().only(&days),
                    source.measures[0].format.clone(),
                )
            };
            let query = source.asking(Vec::new(), stretches.iter().map(within).collect());
            let shaped = drafter
                .dataset(&source.dataset)
                .map(|it| chart::shape(it, query, Look { kind: Some(Kind::Table), ..Look::default() }));
            let Some(Ok((widget, _))) = shaped else { return Ok(Ok(())) };
            (widget, format!("{}, {} vs {}", source.measures[0].name, stretches[1].label, stretches[0].label))
        }
    };
    let id = drafter.add(widget, format!("You asked: “{text}”."));
    drafter.draft.dashboard.widget_mut(&id).into_iter().for_each(|widget| widget.title.clone_from(&title));
    drafter.focus = Some(id);
    Ok(Ok(()))
}

/// A query of the measure by its date, and by any column that was named. Then the two stretches.
fn read<'a>(
    drafter: &mut Drafter<'a>,
    text: &str,
    glossaries: &[Glossary<'a>],
) -> Result<(Query, [Stretch; 2]), Setback> {
    let (question, other) = parted(text);
    let is_out = |_: usize, piece: &Piece| {
        piece.words.split(' ').all(|word| [ASKING, RISES, FALLS, CHANGES, IDLE].iter().any(|list| is_among(word, list)))
    };
    let message = Message::new(&question);
    let is_name = |piece: &Piece| {
        super::sketching::is_in_data(drafter, piece) && !is_among(&piece.words, "change drop high low up down")
    };
    let rest = without(&message, |index, piece| is_out(index, piece) && !is_name(piece));
    let rest = Message::new(&rest);
    let rest = rest.from(rest.pieces.iter().take_while(|piece| piece.is_glue() || piece.is_joint()).count());
    let only_narrows = |words: &str| {
        let topic = Topic::of(words, drafter, glossaries).ok();
        let names_no_figure = |it: &Topic| it.columns.is_empty() && it.measures.is_empty() && it.strange.is_empty();
        let conditions = topic.filter(|it| names_no_figure(it) && !it.conditions.is_empty()).map(|it| it.conditions);
        conditions.or_else(|| is_bare(drafter, words).then(Vec::new))
    };
    let dashboard = &drafter.draft.dashboard;
    let focus = drafter.focus.as_ref().and_then(|id| dashboard.widget(id));
    let shown = focus.or(dashboard.widgets.iter().find(|widget| widget.kind != Kind::Text)).cloned();
    let named = named_headline(drafter, rest.typed().trim_end_matches('?'))
        .and_then(|(widget, rest)| Some((widget, only_narrows(&rest)?)));
    let shown = named.or_else(|| shown.zip(only_narrows(rest.typed())));
    let assumed = drafter.draft.assumptions.len();
    let mut source = match shown {
        Some((mut shown, conditions)) => {
            shown.query.dimensions.retain(|by| matches!(by, Dimension::Period { .. }));
            shown.query.filters.extend(conditions);
            shown.query
        }
        None if is_bare(drafter, rest.typed()) => {
            return Err("Name what changed, such as “why did sales fall in March?”".into());
        }
        None => {
            let against = other.as_ref().map(|words| format!(" compared with {words}")).unwrap_or_default();
            sketch(drafter, rest.typed(), &format!("explain the change in {{}}{against}"), glossaries)?.query
        }
    };
    // The answer names its own periods.
    let said = drafter.draft.assumptions.split_off(assumed);
    drafter.assume(said.into_iter().filter(|sentence| !sentence.ends_with("covers every year in the data.")));
    let dataset = drafter.dataset(&source.dataset).ok_or("Its data is no longer loaded. Add the file again")?;
    let is_dated = |by: &Dimension| dataset.column(by.column()).is_some_and(|column| column.data_type.is_date());
    let dated = source.clauses().map(|clause| &clause.field).chain(&source.dimensions).find(|by| is_dated(by));
    let time = dated.and_then(|by| dataset.column(by.column())).or_else(|| columns::main_time(dataset));
    let calendar = drafter.draft.dashboard.model.calendar();
    let (time, timeline) = time
        .and_then(|time| Some((time, Timeline::of(time, drafter.today, calendar)?)))
        .ok_or("A change needs a column of dates. Where there are only years, make one with a formula such as DATE([Year], 1, 1)")?;
    let picked = |conditions: &[Condition]| {
        conditions
            .iter()
            .filter_map(Condition::clause)
            .filter(|it| is_dated(&it.field))
            .find_map(|it| days_of(it, timeline))
    };
    let grain = source
        .dimensions
        .iter()
        .find_map(|by| if let Dimension::Period { grain, .. } = by { Some(*grain) } else { None });
    let own = drafter
        .draft
        .dashboard
        .period_filter()
        .and_then(|filter| filter.period)
        .filter(|own| grain.is_none() && timeline.earlier(*own).is_some());
    let latest =
        Span::Whole { count: 1, grain: grain.unwrap_or(Grain::Month).max(time.profile.cadence.unwrap_or(Grain::Day)) };
    let mut period = match picked(&source.filters) {
        Some([first, last]) => {
            Period { span: Span::Days { first: Some(first), last: Some(last) }, against: Against::Previous }
        }
        None => own.unwrap_or(Period { span: latest, against: Against::Previous }),
    };
    let is_about_years = |words: &String| {
        ["last year", "year before", "year ago", "previous year", "prior year"]
            .iter()
            .any(|it| words.to_lowercase().contains(it))
    };
    let is_just_before =
        |words: &String| words.contains("before") || words.contains("previous") || words.contains("prior");
    if other.as_ref().is_some_and(is_about_years) {
        period.against = Against::YearBefore;
    }
    let stretches = match other.filter(|words| !is_about_years(words) && !is_just_before(words)) {
        Some(words) => {
            let days = Topic::of(&words, drafter, glossaries).ok().and_then(|topic| picked(&topic.conditions));
            let mut days =
                days.ok_or_else(|| format!("“{words}” is no period. Name two, such as “from March to April”"))?;
            let later = timeline.stretch(period.span).ok_or("Name both periods")?;
            // A month with no year is the one before the later period.
            while days[0] >= later.days[0] && !words.contains(char::is_numeric) {
                days = days.map(|day| day.checked_sub_months(chrono::Months::new(12)).unwrap_or(NaiveDate::MIN));
            }
            let mut both = [
                timeline
                    .stretch(Span::Days { first: Some(days[0]), last: Some(days[1]) })
                    .ok_or("Name both periods")?,
                later,
            ];
            both.sort_by_key(|stretch| stretch.days);
            both
        }
        None => both(timeline, period)?,
    };
    source.filters.retain(|condition| {
        !condition.clause().is_some_and(|clause| is_dated(&clause.field) && days_of(clause, timeline).is_some())
    });
    let by = source.dimensions.iter().find(|by| matches!(by, Dimension::Column { .. }) && !is_dated(by)).cloned();
    let measure = Measure { transform: None, ..source.measures[0].clone() };
    let dimensions = [Dimension::of(&time.name)].into_iter().chain(by).collect();
    Ok((source.asking(dimensions, vec![measure]), stretches))
}
