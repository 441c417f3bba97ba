//! Holds what was built against a case's answer.

use chalkline_spec::Kind;
use chalkline_spec::wording::{clipped, counted};
use chrono::{Month, Weekday};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::cases::Case;

const TOLERANCE: f64 = 1e-6;
const MOST_REORDERED: usize = 6;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Right,
    /// It said what it could not do, or a reviewer objected.
    Declined,
    /// Another answer, with no warning.
    Wrong,
    /// The model or its provider gave no plan.
    Failed,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Right, Self::Declined, Self::Wrong, Self::Failed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Declined => "declined",
            Self::Wrong => "wrong",
            Self::Failed => "failed",
        }
    }
}

/// The parts of `build --json` that are marked.
#[derive(Deserialize)]
pub(super) struct Built {
    widgets: Vec<Shown>,
    unmet: Vec<String>,
    unresolved: Vec<String>,
}

#[derive(Clone, Deserialize)]
struct Shown {
    kind: Kind,
    fields: Vec<String>,
    rows: Vec<Vec<Json>>,
}

pub(super) fn mark(case: &Case, Built { widgets, unmet, unresolved }: &Built) -> (Outcome, String) {
    let warnings = [&unmet[..], unresolved].concat().join(" ");
    let has_tag = |tag: &str| case.tags.iter().any(|own| own == tag);
    let difference = if case.is_unanswerable() {
        (!widgets.is_empty() || unmet.is_empty()).then(|| "It built something that the data cannot answer.".to_owned())
    } else {
        difference(case, widgets)
    };
    let is_spoilt = !case.is_unanswerable() && (!unmet.is_empty() || has_tag("control") && !unresolved.is_empty());
    match difference {
        None if !is_spoilt => (Outcome::Right, String::new()),
        Some(difference) if warnings.is_empty() => (Outcome::Wrong, difference),
        _ if has_tag("warning-ok") => (Outcome::Right, String::new()),
        _ => (Outcome::Declined, warnings),
    }
}

fn difference(case: &Case, widgets: &[Shown]) -> Option<String> {
    let asks_for_figures =
        case.rows.as_ref().is_some_and(|rows| matches!(&rows[..], [row] if row.len() == widgets.len()));
    let widget = match widgets {
        [only] => only.clone(),
        [first, ..] if asks_for_figures && widgets.iter().all(|it| it.kind == Kind::Kpi) => Shown {
            rows: vec![widgets.iter().filter_map(|it| it.rows.first()?.first().cloned()).collect()],
            fields: widgets.iter().flat_map(|it| it.fields.clone()).collect(),
            kind: first.kind,
        },
        _ => return Some(format!("It built {}, and not one.", counted(widgets.len(), "widget"))),
    };
    let same_fields = |wanted: &&Vec<String>| {
        wanted.iter().all(|it| widget.fields.contains(it)) && widget.fields.iter().all(|it| wanted.contains(it))
    };
    let first = |rows: &[Vec<Json>]| clipped(&json!(rows[..rows.len().min(3)]).to_string(), 160);
    if let Some(kinds) = case.kinds.as_ref().filter(|kinds| !kinds.contains(&widget.kind)) {
        Some(format!("It built a {}, and not one of {}.", widget.kind.noun(), json!(kinds)))
    } else if let Some(fields) = case.fields.as_ref().filter(|wanted| !same_fields(wanted)) {
        Some(format!("It draws {:?}, and not {fields:?}.", widget.fields))
    } else {
        let rows = case.rows.as_ref().filter(|rows| !holds(case, rows, &widget))?;
        Some(format!("Its rows start {}, and should start {}.", first(&widget.rows), first(rows)))
    }
}

/// One spelling for each value: a year is its first day, "3" is 3, and Monday is Mon.
#[derive(Clone)]
enum Cell {
    Blank,
    Number(f64),
    Text(String),
}

impl Cell {
    fn of(json: &Json) -> Self {
        let text = json.as_str().map_or_else(|| json.to_string(), |text| text.trim().to_lowercase());
        let is_moment = text.get(..10).is_some_and(|day| day.parse::<chrono::NaiveDate>().is_ok());
        let text = if is_moment { text.replacen('t', " ", 1) } else { text };
        let text = text.trim_end_matches(" 00:00:00");
        let text = text.strip_suffix("-01-01").filter(|_| is_moment).unwrap_or(text);
        match text {
            _ if json.is_null() || text.is_empty() => Self::Blank,
            _ if let Some(number) = text.parse().ok().filter(|it: &f64| it.is_finite()) => Self::Number(number),
            _ if text.parse::<Weekday>().is_ok() || text.parse::<Month>().is_ok() => Self::Text(text[..3].to_owned()),
            "yes" => Self::Text("true".to_owned()),
            "no" => Self::Text("false".to_owned()),
            _ => Self::Text(text.to_owned()),
        }
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0),
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => matches!((self, other), (Self::Blank, Self::Blank)),
        }
    }
}

/// Whether some of the widget's columns are the wanted rows. It may have a column or two more, such as a share.
fn holds(case: &Case, wanted: &[Vec<Json>], widget: &Shown) -> bool {
    let cells =
        |rows: &[Vec<Json>]| rows.iter().map(|row| row.iter().map(Cell::of).collect()).collect::<Vec<Vec<Cell>>>();
    let (either, mut shown) = (case.either.iter().map(Cell::of).collect::<Vec<_>>(), cells(&widget.rows));
    let (Some(width), Some(own_width)) = (wanted.first().map(Vec::len), shown.first().map(Vec::len)) else {
        return wanted.is_empty() && shown.is_empty();
    };
    let spare = if matches!(widget.kind, Kind::Kpi | Kind::Table) { 2 } else { 1 };
    // "Which is highest?" is answered by a ranking that leads with it.
    if wanted.len() == 1 && case.kinds.as_ref().is_some_and(|it| it.contains(&Kind::Kpi) && it.contains(&Kind::Bar)) {
        shown.truncate(1);
    }
    // A blank group, or a gap that is filled with zero, may be there or not.
    let marked = |mut rows: Vec<Vec<Cell>>| {
        let is_single = rows.len() == 1;
        rows.retain(|row| is_single || !row.contains(&Cell::Blank) && row.last() != Some(&Cell::Number(0.0)));
        rows.retain(|row| !either.contains(&row[0]));
        rows
    };
    let wanted = marked(cells(wanted));
    let is_right = |columns: &Vec<usize>| {
        let mut rows = marked(shown.iter().map(|row| columns.iter().map(|at| row[*at].clone()).collect()).collect());
        let is_in_order = case.sorted_column().is_none_or(|at| wanted.iter().zip(&rows).all(|(a, b)| a[at] == b[at]));
        let has_each =
            wanted.iter().all(|row| rows.iter().position(|own| own == row).map(|at| rows.remove(at)).is_some());
        is_in_order && has_each && rows.is_empty()
    };
    // A wide table has too many orders to try, and must keep the wanted one.
    let tried = || if width > MOST_REORDERED { vec![(0..width).collect()] } else { orders(own_width, width) };
    (width..=width + spare).contains(&own_width) && tried().iter().any(is_right)
}

/// Every way to take `count` of so many columns, in order.
fn orders(columns: usize, count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |starts, _| {
        let longer = |start: &Vec<usize>| {
            (0..columns).filter(|at| !start.contains(at)).map(|at| [&start[..], &[at]].concat()).collect::<Vec<_>>()
        };
        starts.iter().flat_map(longer).collect()
    })
}
