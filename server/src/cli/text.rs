//! The output for a person at a terminal.

use chalkline_agents::describe_link;
use chalkline_charts::{footnote, grid, headline, prose};
use chalkline_spec::api::PendingPlan;
use chalkline_spec::wording::{clipped, counted, listed, number};
use chalkline_spec::{
    Alternative, Catalog, Change, Column, Dashboard, Entry, Finding, ForecastPoint, Kind, Role, Step, Table, Value,
    Verdict, Widget,
};

use super::sketch::sketch;
use super::transcript::Transcript;

const ROWS_SHOWN: usize = 12;
/// A result may have millions, and this many settle how its figures are written.
const ROWS_FORMATTED: usize = 5_000;
const CELL_LETTERS: usize = 44;

/// Control characters in a file or a request must not reach the terminal as commands.
pub(super) fn printable(line: &str) -> String {
    line.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

pub(super) fn datasets(catalog: &Catalog) -> String {
    let mut lines = Vec::new();
    for dataset in &catalog.datasets {
        lines.push(format!("{} ({}): {}", dataset.name, dataset.file, dataset.size()));
        let headings = ["Column", "Type", "Role", "Blank", "Distinct", "Min", "Max", "Sum"].map(str::to_owned).to_vec();
        lines.extend(aligned([headings].into_iter().chain(dataset.columns.iter().map(column)).collect(), 3));
        lines.extend(list("Notes", &dataset.notes));
        lines.push(String::new());
    }
    let links: Vec<String> = catalog.links.iter().map(|link| describe_link(link, catalog)).collect();
    lines.extend(list("Relationships", &links).into_iter().skip(1));
    page(&lines)
}

pub(super) fn plan(pending: Option<&PendingPlan>, transcript: &Transcript) -> String {
    let Some(PendingPlan { plan, blocks, .. }) = pending else {
        return page(&[vec![transcript.summary.clone()], closing(transcript)].concat());
    };
    let state = if blocks.is_empty() { "ready" } else { "blocked" };
    let mut lines =
        vec![format!("Plan {state} · version {} · {}", plan.version, counted(plan.steps.len(), "step")), String::new()];
    for (step, position) in plan.steps.iter().zip(1..) {
        lines.push(format!("{position}. {}", step_line(step)));
        lines.extend(
            step.children.iter().zip(1..).map(|(child, part)| format!("   {position}.{part} {}", step_line(child))),
        );
    }
    lines.extend(list("Dropped", &plan.dropped));
    lines.extend(list("Blocked", &blocks.iter().map(|it| format!("{} {}", it.reason, it.remedy)).collect::<Vec<_>>()));
    lines.extend(list("Impact", &plan.impact));
    for fetch in plan.fetches() {
        lines.extend(list("To fetch", &fetch.declaration().map(|(label, text)| format!("{label}: {text}"))));
    }
    lines.push(String::new());
    lines.extend(sketch(&plan.sketch));
    lines.push(String::new());
    lines.extend(plan.rationale.lines().map(str::to_owned));
    lines.extend(closing(transcript));
    page(&lines)
}

pub(super) fn dashboard(dashboard: &Dashboard, tables: &[Table], transcript: &Transcript) -> String {
    let mut lines = vec![dashboard.title.clone()];
    if !dashboard.filters.is_empty() {
        lines.push(format!("Filters: {}", listed(dashboard.filters.iter().map(|filter| &filter.column), "and")));
    }
    lines.extend(dashboard.widgets.iter().zip(tables).flat_map(|(one, table)| widget(one, table)));
    lines.extend([String::new(), transcript.summary.clone()]);
    lines.extend(closing(transcript));
    page(&lines)
}

pub(super) fn progress(entry: &Entry) -> Option<String> {
    let lines = match entry {
        Entry::LookUp(look_up) => vec![format!("· {}", look_up.title)],
        Entry::PlanApproved { version, .. } => vec![format!("Plan approved · version {version}")],
        Entry::PassStarted { steps } => vec![format!("Building {}", counted(steps.len(), "step"))],
        Entry::Review(review) => {
            [format!("Review round {}", review.round)].into_iter().chain(review.findings.iter().map(finding)).collect()
        }
        Entry::Replanned { step, explanation, .. } => {
            vec![format!(
                "Re-planned{}: {explanation}",
                step.as_ref().map(|step| format!(" step {step}")).unwrap_or_default()
            )]
        }
        Entry::Reply { text, .. } | Entry::DataChanged { summary: text } => vec![text.clone()],
        Entry::Message { .. }
        | Entry::DataAdded { .. }
        | Entry::ModeChanged { .. }
        | Entry::ConversationStarted
        | Entry::PlanReady { .. }
        | Entry::PlanAbandoned { .. }
        | Entry::StepDone { .. }
        | Entry::Chose { .. }
        | Entry::Answer(_)
        | Entry::Finished(_)
        | Entry::Edited { .. }
        | Entry::Redone { .. }
        | Entry::Undone { .. } => return None,
    };
    Some(page(&lines).trim_end().to_owned())
}

fn finding(finding: &Finding) -> String {
    let mark = match finding.verdict {
        Verdict::Pass => '✓',
        Verdict::Fail => '✗',
        Verdict::NotChecked => '?',
    };
    let step = finding.step.as_ref().map(|step| format!(" (step {step})")).unwrap_or_default();
    format!("  {mark} {:<12}{}{step}", finding.reviewer.title(), finding.message)
}

fn column(column: &Column) -> Vec<String> {
    let profile = &column.profile;
    let is_measure = column.role == Role::Measure;
    let bound = |value: &Value| {
        value
            .as_f64()
            .filter(|_| is_measure)
            .map_or_else(|| clipped(&value.to_string(), 20), |amount| column.format.full(amount))
    };
    vec![
        column.name.clone(),
        column.data_type.name().to_owned(),
        column.role.name().to_owned(),
        number(profile.nulls),
        number(profile.distinct),
        bound(&profile.min),
        bound(&profile.max),
        profile.sum.filter(|_| is_measure).map(|sum| column.format.full(sum)).unwrap_or_default(),
    ]
}

fn step_line(step: &Step) -> String {
    let mark = match step.change {
        None => "",
        Some(Change::Added) => "  [added]",
        Some(Change::Changed { .. }) => "  [changed]",
    };
    format!("{}{mark}", step.title)
}

fn widget(widget: &Widget, table: &Table) -> Vec<String> {
    if widget.kind == Kind::Text {
        let paragraphs = prose(widget, table).into_iter().map(|paragraph| format!("  {}", paragraph.text()));
        return [String::new(), widget.title.clone()].into_iter().chain(paragraphs).collect();
    }
    let is_row_for_row = matches!(widget.kind, Kind::Bar | Kind::Table) && !widget.lists_rows();
    let start = table.rows.get(..ROWS_FORMATTED).filter(|_| is_row_for_row);
    let start = start.map(|rows| Table { rows: rows.to_vec(), partial: table.partial.clone(), ..Table::default() });
    let written = start.as_ref().unwrap_or(table);
    let cells = grid(&Widget { comparison: None, ..widget.clone() }, written);
    let hidden = (cells.rows.len() + table.rows.len() - written.rows.len()).saturating_sub(ROWS_SHOWN);
    let mut lines = vec![String::new(), format!("{} ({}): {}", widget.title, widget.kind.noun(), widget.describe())];
    lines.extend(aligned(
        [cells.headings].into_iter().chain(cells.rows.into_iter().take(ROWS_SHOWN)).collect(),
        cells.key_columns,
    ));
    lines.extend((hidden > 0).then(|| format!("  … and {}", counted(hidden, "more row"))));
    let figure = (widget.kind == Kind::Kpi).then(|| headline(widget, table));
    let led = figure
        .iter()
        .flat_map(|figure| figure.lines(widget))
        .filter_map(|(lead, words)| Some(format!("  {} {words}", lead?.0)));
    lines.extend(led);
    if let (Some(Ok(forecast)), [by], [measure]) =
        (&table.forecast, &widget.query.dimensions[..], &widget.query.measures[..])
    {
        let row = |point: &ForecastPoint| {
            let figures = [point.value, point.low, point.high].map(|number| measure.format.compact(number));
            [by.label(&Value::Date(point.start))].into_iter().chain(figures).collect()
        };
        let headings = ["Ahead", "Forecast", "Low", "High"].map(str::to_owned).to_vec();
        lines.extend(aligned([headings].into_iter().chain(forecast.points.iter().map(row)).collect(), 1));
    }
    if widget.kind == Kind::Map || table.forecast.is_some() {
        lines.extend(footnote(widget, table).map(|note| format!("  {note}")));
    }
    lines
}

fn closing(transcript: &Transcript) -> Vec<String> {
    let read_as = transcript.read_as.iter().map(|line| format!("Read as: {line}"));
    let offer = |(_, offer): &(usize, Alternative)| format!("{}: --ask \"{}\"", offer.label, offer.ask);
    [
        (!transcript.read_as.is_empty()).then(String::new).into_iter().chain(read_as).collect(),
        list("Assumed", &transcript.assumptions),
        list("Repaired", &transcript.repairs),
        list("Not done", &transcript.unmet),
        list("Try instead", &transcript.offers.iter().map(offer).collect::<Vec<_>>()),
        list("Unresolved", &transcript.unresolved),
    ]
    .concat()
}

fn list(heading: &str, items: &[String]) -> Vec<String> {
    let heading = (!items.is_empty()).then(|| [String::new(), format!("{heading}:")]);
    heading.into_iter().flatten().chain(items.iter().map(|item| format!("  - {item}"))).collect()
}

/// The first `left_aligned` columns are text, and the rest figures.
fn aligned(rows: Vec<Vec<String>>, left_aligned: usize) -> Vec<String> {
    let width = |index: usize| {
        rows.iter()
            .filter_map(|row| row.get(index))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
            .min(CELL_LETTERS)
    };
    let cell = |(index, text): (usize, &String)| {
        let (text, width) = (clipped(text, CELL_LETTERS), width(index));
        if index < left_aligned { format!("  {text:<width$}") } else { format!("  {text:>width$}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect()).collect()
}

fn page(lines: &[String]) -> String {
    lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
}
