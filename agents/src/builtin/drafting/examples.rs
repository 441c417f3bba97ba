//! Suggests requests that suit the loaded data and what is built so far.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Column, Dashboard, Dataset, Dimension, Grain, Measure};
use chrono::NaiveDate;

use super::design;
use super::drafter::Drafter;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::Message;
use crate::builtin::english::words::{distinct, plural};
use crate::builtin::link::glossary::Glossary;
use crate::builtin::ranking::doubts::PASSED_OVER;
use crate::builtin::schema::{columns, measures, prominence, tables};
use crate::{Brief, Ids};

const EXAMPLES: usize = 4;

const COMPLETIONS: usize = 5;
/// Each is tried, which takes a few milliseconds.
const MOST_TRIED: usize = 12;
const LONGEST_TYPED: usize = 120;

/// The data under the planner's names, and the table that suggestions are about.
struct Trial<'a> {
    datasets: &'a [Dataset],
    dashboard: &'a Dashboard,
    glossaries: Vec<Glossary<'a>>,
    dataset: &'a Dataset,
}

impl<'a> Trial<'a> {
    fn new(datasets: &'a [Dataset], dashboard: &'a Dashboard) -> Option<Self> {
        let shown = dashboard
            .widgets
            .first()
            .and_then(|widget| datasets.iter().find(|dataset| dataset.id == widget.query.dataset));
        let dataset = shown.or_else(|| {
            datasets.iter().max_by_key(|dataset| (dataset.columns.iter().any(columns::is_quantity), dataset.rows))
        })?;
        Some(Self {
            datasets,
            dashboard,
            dataset,
            glossaries: datasets.iter().map(|dataset| Glossary::new(dataset, datasets)).collect(),
        })
    }

    /// Whether the request is followed with no doubt, and changes the dashboard.
    fn works(&self, text: &str) -> bool {
        let (dashboard, answers) = (self.dashboard, &Default::default());
        let brief = Brief {
            scope: &[],
            answers,
            text,
            dashboard,
            revising: None,
            focus: None,
            today: NaiveDate::MAX,
            ids: Ids::after(&[dashboard]),
        };
        let mut drafter = Drafter::new(&brief, self.datasets, Vec::new());
        drafter.shows_readings = false;
        let is_followed = super::follow_at_once(&mut drafter, &Message::new(text), false, &self.glossaries).is_ok();
        let is_doubtful = drafter.draft.choices.iter().any(|choice| choice.is_close)
            || drafter.draft.assumptions.iter().any(|stated| stated.starts_with(PASSED_OVER));
        is_followed && !is_doubtful && drafter.draft.dashboard != *dashboard
    }
}

/// Whole requests that go on from what is typed so far, and that work on this data.
pub fn completions(typed: &str, datasets: &[Dataset], dashboard: &Dashboard) -> Vec<String> {
    let plain = tables::flattened(datasets);
    let dashboard = tables::renamed(&plain, dashboard);
    let Some(trial) =
        Trial::new(&plain.datasets, &dashboard).filter(|_| (2..LONGEST_TYPED).contains(&typed.trim().len()))
    else {
        return Vec::new();
    };
    let (dataset, typed) = (trial.dataset, typed.trim_start());
    let has_time = columns::main_time(dataset).is_some();
    let names =
        |columns: Vec<&Column>| -> Vec<String> { columns.into_iter().map(|column| phrase(&column.name)).collect() };
    let (amounts, categories) = (names(prominence::ranked(dataset)), names(prominence::categories(dataset)));
    let keys: Vec<String> = categories
        .iter()
        .take(3)
        .cloned()
        .chain(has_time.then(|| "month".to_owned()))
        .chain(categories.iter().skip(3).cloned())
        .collect();
    let values = prominence::categories(dataset)
        .into_iter()
        .flat_map(|column| &column.profile.common)
        .map(|common| common.value.to_string());
    let lowered = typed.to_lowercase();
    let pieces = Message::new(typed).pieces;
    let last = pieces.last();
    let is_open = |test: fn(&Cue) -> bool| last.is_some_and(|last| last.cues.iter().any(test));
    let says = |test: fn(&Cue) -> bool| pieces.iter().flat_map(|piece| piece.cues).any(test);
    let is_ranked = says(|cue| matches!(cue, Cue::Top(_)));
    let wants_things = (is_ranked || says(|cue| *cue == Cue::Count)) && !says(|cue| cue.is_joint() && *cue != Cue::Of);
    let things = things(trial.datasets, dataset);
    let next: Vec<String> = match () {
        () if is_open(|cue| cue.groups()) => {
            if is_ranked {
                amounts.clone()
            } else {
                keys.clone()
            }
        }
        () if is_open(|cue| matches!(cue, Cue::Aggregate(_) | Cue::Of | Cue::Every(_))) => amounts.clone(),
        () if is_open(|cue| matches!(cue, Cue::In | Cue::Only | Cue::Not)) => {
            values.clone().take(COMPLETIONS).collect()
        }
        () if is_ranked && last.is_some_and(|last| last.number.is_some()) => {
            categories.iter().map(|name| plural(name)).collect()
        }
        () if is_open(|cue| *cue == Cue::Count) => things.clone(),
        () => Vec::new(),
    };
    // The last words may be the start of a name.
    let starts = typed
        .char_indices()
        .filter(|(at, letter)| {
            !letter.is_whitespace() && typed[..*at].chars().next_back().is_none_or(char::is_whitespace)
        })
        .map(|(at, _)| at);
    let groupings = keys.iter().map(|key| format!("by {key}"));
    let words: Vec<String> = if wants_things {
        things.into_iter().chain(categories.iter().map(|name| plural(name))).chain(groupings).collect()
    } else {
        let others = dataset.columns.iter().filter(|column| !columns::repeats_key(dataset, column)).collect();
        amounts.iter().chain(&keys).cloned().chain(groupings).chain(things).chain(names(others)).chain(values).collect()
    };
    let finished = starts.flat_map(|at| {
        words
            .iter()
            .filter(move |word| word.to_lowercase().starts_with(&typed[at..].to_lowercase()))
            .map(move |word| format!("{}{word}", &typed[..at]))
    });
    let mut stems: Vec<String> = finished
        .take(COMPLETIONS)
        .chain(next.iter().take(COMPLETIONS).map(|word| format!("{} {word}", typed.trim_end())))
        .collect();
    stems.extend(stems.is_empty().then(|| typed.trim_end().to_owned()));
    let endings = if is_ranked { &amounts } else { &keys };
    let is_grouped =
        |stem: &String| Message::new(stem).pieces.iter().flat_map(|piece| piece.cues).any(|cue| cue.groups());
    let longer = stems
        .iter()
        .take(2)
        .filter(|stem| !is_grouped(stem))
        .flat_map(|stem| endings.iter().take(4).map(move |key| format!("{stem} by {key}")));
    let ideas =
        ideas(dataset, &dashboard).concat().into_iter().filter(|idea| idea.to_lowercase().starts_with(&lowered));
    let all = distinct(
        stems.iter().cloned().chain(longer).chain(ideas).filter(|request| request.to_lowercase() != lowered.trim_end()),
    );
    all.into_iter().take(MOST_TRIED).filter(|request| trial.works(request)).take(COMPLETIONS).collect()
}

/// The plural nouns for what the tables list, and for what the one in hand names or numbers.
fn things(datasets: &[Dataset], dataset: &Dataset) -> Vec<String> {
    let listed = [dataset].into_iter().chain(datasets).filter_map(|table| table.meaning.noun()).map(str::to_owned);
    let named = columns::own(dataset).iter().filter_map(columns::entity);
    distinct(listed.chain(named).map(|noun| plural(&noun)))
}

/// Up to four requests. Each but the one for a whole dashboard has been tried, and changes the dashboard.
pub fn example_requests(datasets: &[Dataset], dashboard: &Dashboard) -> Vec<String> {
    let plain = tables::flattened(datasets);
    let (datasets, dashboard) = (&plain.datasets[..], &tables::renamed(&plain, dashboard));
    let Some(trial) = Trial::new(datasets, dashboard) else { return Vec::new() };
    let (dataset, is_followed) = (trial.dataset, |text: &String| trial.works(text));
    let sheet =
        if columns::siblings(datasets, dataset).is_empty() { String::new() } else { format!(" in {}", dataset.name) };
    let whole = dashboard.widgets.is_empty().then(|| "Make me a dashboard".to_owned());
    let tried = ideas(dataset, dashboard)
        .into_iter()
        .filter_map(|options| options.into_iter().take(3).map(|text| capitalised(&text) + &sheet).find(is_followed));
    whole.into_iter().chain(tried).take(EXAMPLES).collect()
}

/// For each sort of request, some wordings of it, the best first.
fn ideas(dataset: &Dataset, dashboard: &Dashboard) -> Vec<Vec<String>> {
    let is_short = |text: &String| text.len() <= 40;
    let headlines = design::amounts::likeliest(dataset);
    let noun = |measure: &Measure| match measure.calculation.columns().is_empty() {
        true => format!("number of {}", measures::noun(measure)),
        false => measures::noun(measure),
    };
    let nouns: Vec<String> = headlines.iter().map(noun).filter(is_short).collect();
    let suits = |column: &&Column| is_short(&column.name) && !columns::repeats_key(dataset, column);
    let categories: Vec<&Column> = prominence::categories(dataset).into_iter().filter(suits).take(6).collect();
    let each = |write: &dyn Fn(&String, &Column) -> Option<String>| -> Vec<String> {
        nouns.iter().flat_map(|noun| categories.iter().filter_map(move |column| write(noun, column))).collect()
    };
    let is_charted =
        |column: &Column| dashboard.widgets.iter().any(|widget| widget.query.fields().contains(&column.name.as_str()));
    let breakdowns = each(&|noun, column| (!is_charted(column)).then(|| format!("{noun} by {}", phrase(&column.name))));
    let rankings = each(&|noun, column| {
        (column.profile.distinct > 6).then(|| format!("top 5 {} by {noun}", plural(&phrase(&column.name))))
    });
    let grain = dashboard.widgets.iter().flat_map(|widget| &widget.query.dimensions).find_map(|by| match by {
        Dimension::Period { grain, .. } => Some(*grain),
        Dimension::Column { .. } | Dimension::Part { .. } | Dimension::Bins { .. } => None,
    });
    let trends = match grain {
        Some(Grain::Quarter | Grain::Year | Grain::Week | Grain::Day) => vec!["make the trend monthly".to_owned()],
        Some(Grain::Month) => vec!["make the trend quarterly".to_owned()],
        None => nouns.iter().map(|noun| format!("{noun} over time")).collect(),
    };
    let filters = categories
        .iter()
        .filter(|_| !dashboard.widgets.is_empty())
        .map(|column| format!("add a filter on {}", phrase(&column.name)))
        .collect();
    let spreads = dataset
        .columns
        .iter()
        .filter(|column| columns::is_quantity(column))
        .take(3)
        .map(|column| format!("distribution of {}", phrase(&column.name)))
        .collect();
    vec![breakdowns, trends, filters, rankings, spreads, nouns.clone(), vec!["number of rows".to_owned()]]
}
