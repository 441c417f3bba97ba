//! Makes the new widgets that an outline describes.

use chalkline_spec::{Cohorts, Dataset, Dimension, Form, Kind, Measure, Query, Widget};

use super::chart;
use super::outline::{Look, Outline};
use crate::builtin::schema::Refusal;

/// One widget, or one headline figure for each measure, each with any doubts about it.
pub fn widgets(dataset: &Dataset, outline: &Outline, avoids_pies: bool) -> Result<Vec<(Widget, Vec<String>)>, Refusal> {
    if let Some(member) = &outline.cohorts {
        return Ok(vec![cohorts(dataset, outline, member.as_ref())?]);
    }
    let is_figures = outline.groupings.is_empty() && outline.look.kind != Some(Kind::Table);
    let each: Vec<Vec<Measure>> = if is_figures {
        outline.measures.iter().map(|measure| vec![measure.clone()]).collect()
    } else {
        vec![outline.measures.clone()]
    };
    let widget = |measures: Vec<Measure>| {
        let mut query = Query {
            filters: outline.filters.clone(),
            ..Query::new(dataset.id.clone(), outline.groupings.clone(), measures)
        };
        if crate::queries::positions::is_sequence(&query) {
            query.dimensions.sort_by_key(|by| !chart::is_time(dataset, by));
        }
        if let Some((within, ..)) = &outline.top_within {
            query.dimensions.sort_by_key(|by| by != within);
        }
        outline.finish(dataset, &mut query)?;
        let kind = outline.look.kind.or((!query.order.is_empty()).then_some(Kind::Table));
        match chart::shape(dataset, query.clone(), Look { kind, ..outline.look })? {
            (pie, _) if pie.kind == Kind::Pie && kind.is_none() && avoids_pies => {
                chart::shape(dataset, query, Look { kind: Some(Kind::Bar), ..outline.look })
            }
            shaped => Ok(shaped),
        }
    };
    let widgets: Vec<_> = each.into_iter().map(widget).collect::<Result<_, _>>()?;
    if widgets.is_empty() { Err("Name something to measure or count".to_owned()) } else { Ok(widgets) }
}

fn cohorts(dataset: &Dataset, outline: &Outline, member: Option<&String>) -> Result<(Widget, Vec<String>), Refusal> {
    let mut form = Form::blank(dataset);
    form.query.filters.extend(outline.filters.iter().cloned());
    let likely = form
        .likely_cohorts(dataset)
        .ok_or_else(|| format!("Cohorts need a column of dates, and {} has none", dataset.name))?;
    let (date, grain) = match &outline.groupings[..] {
        [] => (likely.date.clone(), likely.grain),
        [Dimension::Period { column, grain, .. }] => (column.clone(), *grain),
        _ => return Err("Cohorts are grouped only by their periods. Leave out the other grouping".to_owned()),
    };
    let cohorts =
        Cohorts { member: member.unwrap_or(&likely.member).clone(), date, grain, is_triangle: true, is_share: true };
    form.set_cohorts(&cohorts, dataset);
    let doubt = member.is_none().then(|| format!("The cohorts are of {}.", cohorts.member));
    Ok((form.widget("".into(), chart::UNPLACED, None, dataset), doubt.into_iter().collect()))
}
