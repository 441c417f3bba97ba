//! Makes a new widget from a reading.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{
    Calculation, Clause, Dataset, Dimension, Grain, Kind, Measure, Query, Role, Test, Transform, Value, Widget,
    WidgetId, wording,
};

use super::amend::skip_blanks;
use super::bench::Bench;
use super::cue::{Cue, Link, Verb};
use super::reading::{Look, Reading, Refusal, read};
use super::requests::ask;
use super::sentence::{Piece, Sentence, Term};
use super::words::name_words;
use super::{chart, columns, design, measures, scales, units};

/// Makes the widget that a sentence describes, or one headline figure for each measure.
pub fn create(bench: &mut Bench, sentence: &Sentence, words: &str) -> Result<(), Refusal> {
    let dataset = sentence.catalogue.dataset;
    let mut reading = read(sentence)?;
    complete(sentence, &mut reading)?;
    let is_figures = reading.groupings.is_empty() && reading.look.kind != Some(Kind::Table);
    let each: Vec<Vec<Measure>> = if is_figures {
        reading.measures.iter().map(|measure| vec![measure.clone()]).collect()
    } else {
        vec![reading.measures.clone()]
    };
    for measures in each {
        let reading = Reading { measures, ..reading.clone() };
        let (mut widget, mut doubts) = chart::shape(dataset, query(dataset, &reading), reading.look)?;
        if widget.kind == Kind::Pie && reading.look.kind.is_none() && bench.avoids_pies {
            (widget, doubts) =
                chart::shape(dataset, query(dataset, &reading), Look { kind: Some(Kind::Bar), ..reading.look })?;
        }
        bench.assume(reading.guesses.iter().cloned().chain(doubts));
        let asked = ask(words, &reading, &widget);
        let id = put(bench, sentence, &reading, widget, words);
        bench.asks.insert(id.clone(), asked);
        bench.focus = Some(id);
    }
    Ok(())
}

fn query(dataset: &Dataset, reading: &Reading) -> Query {
    let mut query = Query::new(dataset.id.clone(), reading.groupings.clone(), reading.measures.clone());
    query.filters.extend(reading.filters.iter().cloned().map(Into::into));
    if crate::positions::is_sequence(&query) {
        query.dimensions.sort_by_key(|by| !chart::is_time(dataset, by));
    }
    if reading.skips_blanks {
        skip_blanks(dataset, &mut query);
    }
    query
}

/// Fills in what a new chart needs and the words left out.
fn complete(sentence: &Sentence, reading: &mut Reading) -> Result<(), Refusal> {
    let dataset = sentence.catalogue.dataset;
    let only_counts = |reading: &Reading| reading.measures.iter().all(|it| it.calculation == Calculation::rows());
    if only_counts(reading) && (reading.aggregate.is_some() || !reading.states_calculation) {
        let is_subject = |place: &usize| !super::fields::is_led(sentence, *place) && !sentence.has(Cue::Distribution);
        let mut subjects = (0..sentence.pieces.len()).filter(is_subject).filter_map(|place| sentence.column(place));
        if let Some(column) = subjects.find(|column| dataset.has_figures_as_text(column)) {
            return Err(columns::read_as_text(column));
        }
    }
    let amounts: Vec<_> = dataset.columns.iter().filter(|column| column.role == Role::Measure).collect();
    if let (Some(function), [only], []) = (reading.aggregate, &amounts[..], &reading.measures[..]) {
        reading.guesses.push(format!("No column was named, and {} is the only measure.", only.name));
        reading.measures.push(measures::aggregate(dataset, function, only));
    } else if reading.aggregate.is_some() {
        let numbers =
            dataset.columns.iter().filter(|column| columns::is_quantity(column)).take(3).map(|column| &column.name);
        let numbers = wording::listed(numbers, "or");
        return Err(if numbers.is_empty() {
            format!("{} has no column of numbers. Ask for a count", dataset.name)
        } else {
            format!("Say which column to summarise, such as {numbers}")
        });
    }
    if only_counts(reading) && !reading.states_calculation {
        implied_measure(sentence, reading);
    }
    let has_time = reading.groupings.iter().any(|grouping| chart::is_time(dataset, grouping));
    let needs_time = reading.groupings.is_empty() && matches!(reading.look.kind, Some(Kind::Line | Kind::Area))
        || reading.look.transform.is_some() && !has_time;
    if needs_time && let Some(time) = columns::main_time(dataset) {
        let is_yearly = matches!(reading.look.transform, Some(Transform::Change { .. }))
            && reading.filters.iter().all(|clause| clause.field.column() != time.name)
            && columns::days(time).is_some_and(|[first, last]| (last - first).num_days() > 730);
        reading.groupings.push(if is_yearly {
            Dimension::period(&time.name, Grain::Year)
        } else {
            scales::over_time(time, &reading.filters)
        });
        reading.guesses.push(format!("The line runs over {}.", time.name));
    }
    if reading.measures.is_empty() {
        if reading.groupings.is_empty() {
            return Err("It names nothing to measure or group by. Try a column's name with “total”, “average” or “by”"
                .to_owned());
        }
        let is_open = sentence.pieces.iter().filter_map(Piece::cue).any(|cue| {
            matches!(cue, Cue::Rank(..) | Cue::OverTime | Cue::Every(_)) || has_time && matches!(cue, Cue::Period(_))
        });
        let is_frequency =
            sentence.pieces.iter().any(|piece| piece.words.ends_with(" common") || piece.words.ends_with(" frequent"));
        let leading = design::leading_total(dataset).filter(|_| is_open && !is_frequency);
        reading.guesses.extend(
            leading.iter().map(|measure| format!("No measure was named, so this shows {}.", measure.describe())),
        );
        reading.measures.push(leading.unwrap_or_else(|| measures::rows(dataset)));
    }
    Ok(())
}

/// In a long table, a value such as "Revenue" names what is measured, and no count of rows is asked for.
fn implied_measure(sentence: &Sentence, reading: &mut Reading) {
    let dataset = sentence.catalogue.dataset;
    let of_indicator = |column| Some(units::of_indicator(dataset, column, units::picked(column, &reading.filters)?));
    // In "expense claims" the value only says which rows.
    let is_subject = |place: &usize| {
        matches!(sentence.term(*place), Some(Term::Condition(Clause { test: Test::OneOf(keys), .. })) if matches!(keys[..], [Value::Text(_), ..]))
            && !matches!(sentence.term(place + 1), Some(Term::Rows | Term::Column(_)))
    };
    let subjects: Vec<&Piece> =
        (0..sentence.pieces.len()).filter(is_subject).map(|place| &sentence.pieces[place]).collect();
    let of_money = || {
        design::leading_total(dataset).filter(|_| subjects.iter().any(|piece| Hint::of(&piece.words) == Hint::Money))
    };
    // A value that every row has says what the table's one measure is, and so does "value" itself.
    let is_constant =
        |clause: &Clause| dataset.column(clause.field.column()).is_some_and(|column| column.profile.distinct == 1);
    let says_value = name_words(sentence.text).iter().any(|word| matches!(&**word, "value" | "values"));
    let of_the_table =
        || match &Vec::from_iter(columns::own(dataset).iter().filter(|column| column.role == Role::Measure))[..] {
            [only] if reading.measures.is_empty() && (says_value || reading.filters.iter().any(is_constant)) => {
                Some(measures::usual(dataset, only))
            }
            _ => None,
        };
    let of_a_value = dataset.columns.iter().find_map(of_indicator).or_else(of_money).filter(|_| !subjects.is_empty());
    if let Some(measure) = of_a_value.or_else(of_the_table) {
        reading.guesses.push(format!("No column was named, so this shows the {}.", measure.describe()));
        reading.measures = vec![measure];
    }
}

/// Adds the widget, unless one with the same numbers is there to keep or restyle.
fn put(bench: &mut Bench, sentence: &Sentence, reading: &Reading, widget: Widget, words: &str) -> WidgetId {
    let dataset = sentence.catalogue.dataset;
    let numbers = |widget: &Widget| {
        let figures = chart::plain_measures(dataset, widget).into_iter().map(|it| (it.calculation, it.transform));
        let bare = Query { measures: Vec::new(), sort: Default::default(), ..widget.query.meaning() };
        (bare, figures.collect::<Vec<_>>())
    };
    let is_another =
        sentence.has(Cue::Verb(Verb::Add)) || (bench.revising.is_none() && !sentence.has(Cue::Link(Link::As)));
    let is_twin = |other: &&Widget| {
        let is_other_view = reading.look.kind.is_some_and(|kind| kind != other.kind)
            || (other.query.limit.is_some() && other.query.sort != widget.query.sort);
        numbers(other) == numbers(&widget)
            && !(is_other_view && (is_another && other.layout != chart::UNPLACED || other.query.limit.is_some()))
    };
    let reason = format!("You asked: “{words}”.");
    let Some(twin) = bench.draft.dashboard.widgets.iter().find(is_twin).cloned() else {
        bench.explain(&format!("“{words}” is answered by one {}: {}.", widget.kind.noun(), widget.describe()));
        return bench.add(widget, reason);
    };
    if reading.look != (Look { limit: reading.look.limit, ..Look::default() })
        && !(widget.means_the_same(&twin) && widget.style == twin.style && widget.query.sort == twin.query.sort)
    {
        bench.change(&twin, widget, reason);
    } else if twin.layout != chart::UNPLACED {
        bench.assume([format!("“{}” is already there, so nothing is added for “{words}”.", twin.title)]);
    }
    twin.id
}
