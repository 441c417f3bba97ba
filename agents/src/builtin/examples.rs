//! Suggests requests that suit the loaded data and what is built so far.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{Column, Dashboard, Dataset, Dimension, Grain, Measure};
use chrono::NaiveDate;

use super::bench::Bench;
use super::catalogue::Catalogue;
use super::parts::Part;
use super::words::plural;
use super::{columns, design, measures, source, tables};
use crate::{Brief, Ids};

const EXAMPLES: usize = 4;

/// Up to four requests. Each but the one for a whole dashboard has been tried, and changes the dashboard.
pub fn example_requests(datasets: &[Dataset], dashboard: &Dashboard) -> Vec<String> {
    let plain = tables::flattened(datasets);
    let (datasets, dashboard) = (&plain.datasets[..], &tables::renamed(&plain, dashboard));
    let shown =
        dashboard.widgets.first().and_then(|widget| datasets.iter().find(|dataset| dataset.id == widget.query.dataset));
    let Some(dataset) = shown.or_else(|| {
        datasets.iter().max_by_key(|dataset| (dataset.columns.iter().any(columns::is_quantity), dataset.rows))
    }) else {
        return Vec::new();
    };
    let catalogues: Vec<Catalogue> = datasets.iter().map(Catalogue::new).collect();
    let is_followed = |text: &String| {
        let brief = Brief {
            scope: &[],
            answers: &Default::default(),
            text,
            dashboard,
            revising: None,
            focus: None,
            today: NaiveDate::MAX,
            ids: Ids::after(&[dashboard]),
        };
        let mut bench = Bench::new(&brief, datasets, Vec::new());
        let outcome = source::understand(text, &catalogues, &bench, brief.today).map(|(sentence, rivalry)| {
            super::follow(&mut bench, &sentence, &Part { text, is_removal: false }, rivalry)
        });
        outcome == Some(Ok(())) && bench.draft.dashboard != *dashboard
    };
    let sheet =
        if columns::siblings(datasets, dataset).is_empty() { String::new() } else { format!(" in {}", dataset.name) };
    let whole = dashboard.widgets.is_empty().then(|| "Make me a dashboard".to_owned());
    let tried = ideas(dataset, dashboard)
        .into_iter()
        .filter_map(|options| options.into_iter().map(|text| capitalised(&text) + &sheet).find(is_followed));
    whole.into_iter().chain(tried).take(EXAMPLES).collect()
}

/// For each sort of request, some wordings of it, the best first.
fn ideas(dataset: &Dataset, dashboard: &Dashboard) -> Vec<Vec<String>> {
    let is_short = |text: &String| text.len() <= 40;
    let headlines = design::headlines(&Catalogue::new(dataset), &[]);
    let noun = |measure: &Measure| match measure.calculation.columns().is_empty() {
        true => format!("number of {}", measures::noun(measure)),
        false => measures::noun(measure),
    };
    let nouns: Vec<String> = headlines.iter().map(noun).filter(is_short).collect();
    let categories: Vec<&Column> =
        design::categories(dataset).into_iter().filter(|column| is_short(&column.name)).take(6).collect();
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

/// Whole requests that go on from what is typed so far, and that work on this data.
pub fn completions(typed: &str, datasets: &[Dataset], dashboard: &Dashboard) -> Vec<String> {
    let mut requests = example_requests(datasets, dashboard);
    requests.retain(|request| request.to_lowercase().starts_with(&typed.to_lowercase()));
    requests
}
