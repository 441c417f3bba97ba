use async_trait::async_trait;
use chalkline_charts::{Scene, draw, plot_sizes};
use chalkline_spec::wording::{counted, number};
use chalkline_spec::{
    DataType, Dataset, Dimension, Fault, Kind, NumberFormat, Reviewer, Rgb, Role, Selection, Sort, Table, Theme, Value,
    Widget,
};
use chrono::{Month, Weekday};

use super::{Case, Check, Doubts};
use crate::{Inspector, PortError};

/// As many as the palette can tell apart.
const MAX_COLOURS: usize = 8;

/// WCAG's least for a graphic.
const LEAST_CONTRAST: f64 = 3.0;
/// A card's background in the light theme and in the dark one, as in `style/1-tokens.css`.
const LIGHT: Rgb = Rgb([0xff, 0xff, 0xff]);
const DARK: Rgb = Rgb([0x1b, 0x21, 0x2b]);

/// Draws each chart at its size on several screens, with the renderer that the browser uses, and measures the result.
pub(super) struct Readability;

#[async_trait]
impl Check for Readability {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Readability
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        let charts: Vec<&Widget> = case.built.widgets.iter().filter(|widget| widget.kind.is_chart()).collect();
        for widget in &charts {
            if let Some(why) = widget.own_colour().and_then(|colour| faintness(colour, case.built.theme)) {
                doubts.fail(Some(&widget.id), Fault::PoorContrast, format!("{}: {why}", widget.title));
            }
            match flaw(widget, case.inspector).await {
                Ok(None) => {}
                Ok(Some((fault, why))) => doubts.fail(Some(&widget.id), fault, format!("{}: {why}", widget.title)),
                Err(error) => {
                    doubts.not_checked(Some(&widget.id), format!("{}: could not be drawn. {error}", widget.title))
                }
            }
        }
        match charts.len() {
            0 => "There are no charts to draw".to_owned(),
            drawn => format!("{} drawn, with every label clear", counted(drawn, "chart")),
        }
    }
}

/// Exports are always light, so a dark dashboard is seen on both backgrounds.
pub(crate) fn faintness(colour: Rgb, theme: Theme) -> Option<String> {
    let backgrounds = [Some((LIGHT, "light")), (theme != Theme::Light).then_some((DARK, "dark"))];
    let (background, name) = backgrounds.into_iter().flatten().find(|(it, _)| colour.contrast(*it) < LEAST_CONTRAST)?;
    let (written, ratio) = (String::from(colour), (colour.contrast(background) * 10.0).floor() / 10.0);
    Some(format!("{written} has a contrast of {ratio} to 1 on a {name} card, and needs {LEAST_CONTRAST}"))
}

/// The gravest thing wrong with a chart.
pub(crate) async fn flaw(widget: &Widget, inspector: &Inspector) -> Result<Option<(Fault, String)>, PortError> {
    let table = inspector.query(&widget.drawn_query(&Selection::default())).await?;
    if let Some(why) = why_no_whole(widget, &table) {
        return Ok(Some((Fault::NotPartsOfAWhole, why)));
    }
    let scenes = plot_sizes(widget, &table).map(|(screen, size)| (screen, draw(widget, &table, size, &[])));
    let scene = &scenes[0].1;
    let keys: Vec<&Value> = scene.hits.iter().filter_map(|hit| hit.key.as_ref()).collect();
    if let Some(disorder) = disorder(widget, inspector.dataset(&widget.query.dataset)?, &keys) {
        return Ok(Some(disorder));
    }
    if scene.bars_start() > 0.0 {
        let why =
            format!("its bars start at {}, so their lengths exaggerate", NumberFormat::Plain.full(scene.bars_start()));
        return Ok(Some((Fault::NotFromZero, why)));
    }
    let crowded = |why: String| Some((Fault::Crowded, why));
    Ok(if widget.kind == Kind::Pie && scene.slice_count() > MAX_COLOURS {
        crowded(format!("{} slices are too many to tell apart", number(table.rows.len() as u64)))
    } else if widget.kind != Kind::Pie && scene.series_count() > MAX_COLOURS {
        Some((Fault::TooManySeries, format!("{} series are too many to tell apart", scene.series_count())))
    } else if table.is_cut_short() && table.rows.len() >= widget.most_rows() as usize {
        crowded(format!(
            "only {} of its {} values can be drawn",
            number(widget.most_rows().into()),
            number(table.groups)
        ))
    } else {
        scenes.iter().find_map(|(screen, scene)| crowding(scene, *screen)).and_then(crowded)
    })
}

fn crowding(scene: &Scene, screen: u32) -> Option<String> {
    let place = format!("on a screen {} pixels wide", number(screen.into()));
    match (scene.unlabelled_marks(), scene.colliding_labels()) {
        (0, 0) => None,
        (0, colliding) => Some(format!("{} would overlap {place}", counted(colliding, "label"))),
        (missing, _) => Some(format!("there is no room for {} {place}", counted(missing, "label"))),
    }
}

/// `keys` are those of the first dimension, as they are drawn.
fn disorder(widget: &Widget, dataset: &Dataset, keys: &[&Value]) -> Option<(Fault, String)> {
    let Some(Dimension::Column { column }) = widget.query.dimensions.first() else { return None };
    let column = dataset.column(column).filter(|column| column.data_type == DataType::Text)?;
    let names: Vec<String> = keys.iter().filter(|key| !key.is_null()).map(|key| key.to_string()).collect();
    let places = |place: fn(&str) -> Option<u32>| names.iter().map(|name| place(name)).collect::<Option<Vec<u32>>>();
    let months = places(|name| Some(name.parse::<Month>().ok()?.number_from_month()));
    if let Some(places) = months.or_else(|| places(|name| Some(name.parse::<Weekday>().ok()?.number_from_monday()))) {
        let is_by_name = widget.query.sort == Sort::KeysAscending && widget.kind != Kind::Scatter && names.is_sorted();
        let why = format!("{} runs in alphabetical order: {}", column.name, names[..names.len().min(4)].join(", "));
        return (is_by_name && names.len() > 2 && !places.is_sorted()).then_some((Fault::OutOfOrder, why));
    }
    let is_ordered = column.role == Role::Time
        || crate::builtin::is_ordered(column)
        || names.iter().all(|name| name.contains(char::is_numeric));
    let why = format!("a line suggests a trend, but the values of {} have no order", column.name);
    (matches!(widget.kind, Kind::Line | Kind::Area) && !is_ordered).then_some((Fault::UnorderedLine, why))
}

fn why_no_whole(widget: &Widget, table: &Table) -> Option<String> {
    let measure = widget.query.measures.first().filter(|_| widget.kind == Kind::Pie)?;
    let negative = table.rows.iter().find(|row| row.get(1).and_then(Value::as_f64).is_some_and(|amount| amount < 0.0));
    if let Some(key) = negative.and_then(|row| row.first()) {
        return Some(format!("{key} is negative, and a pie has no slice for that"));
    }
    let shares: f64 = table.rows.iter().filter_map(|row| row.get(2)?.as_f64()).sum();
    // Distinct counts and looked-up amounts make a whole only where nothing falls in two slices.
    let is_partial = table.is_cut_short() || widget.query.keeps_some() || !widget.query.among.is_empty();
    let is_whole =
        if shares > 0.0 && !is_partial { (shares - 1.0).abs() < 1e-9 } else { measure.calculation.is_additive() };
    (!is_whole).then(|| format!("the {} does not add up to a whole, as the slices of a pie must", measure.describe()))
}
