//! Moves a dashboard's relative dates on, when its data has changed.

use chalkline_spec::{Against, Catalog, Comparison, Dashboard, Grain, Period, Span, Timeline};
use chrono::NaiveDate;

use crate::builtin::{title_scope, usual_title};

/// The dashboard's own period needs none of this, since it is worked out for each viewing.
pub fn roll_dates(dashboard: &mut Dashboard, catalog: &Catalog, today: NaiveDate) {
    let calendar = dashboard.model.calendar();
    for widget in &mut dashboard.widgets {
        let Some(dataset) = catalog.dataset(&widget.query.dataset) else { continue };
        let (had_usual_title, names) = (widget.title == usual_title(dataset, widget), widget.query.measures.clone());
        let moves = widget.query.roll(dataset, today);
        let renamed = |name: &str| {
            let marked = (0_u8..).zip(&moves).fold(name.to_owned(), |name, (place, [old, _])| {
                name.replace(&title_scope(old), &format!("\0{place}\0"))
            });
            (0_u8..)
                .zip(&moves)
                .fold(marked, |name, (place, [_, new])| name.replace(&format!("\0{place}\0"), &title_scope(new)))
        };
        for (measure, old) in widget.query.measures.iter_mut().zip(names) {
            measure.name = renamed(&old.name);
        }
        if !moves.is_empty() {
            widget.title = if had_usual_title { usual_title(dataset, widget) } else { renamed(&widget.title) };
        }
        // Without its dates the widget is stopped, and keeps its comparison for when they are back.
        let Some(old) = widget.comparison.clone() else { continue };
        let Some(timeline) = dataset.column(&old.column).and_then(|time| Timeline::of(time, today, calendar)) else {
            continue;
        };
        if let Some(period) = old.period {
            widget.comparison = Comparison::of(&old.column, timeline, period).or(Some(old));
            continue;
        }
        widget.comparison = latest(timeline).map(|[earlier, recent]| Comparison {
            recent: recent.days,
            earlier: earlier.days,
            label: format!("{} vs {}", recent.label, earlier.label),
            ..old
        });
    }
}

/// The longest recent stretch that the data can set against an earlier one.
fn latest(timeline: Timeline) -> Option<[chalkline_spec::Stretch; 2]> {
    let year = Period { span: Span::Latest { grain: Grain::Year }, against: Against::YearBefore };
    let is_long = (timeline.now - timeline.calendar.start(Grain::Year, timeline.now)).num_days() >= 58;
    let shorter = [Grain::Quarter, Grain::Month, Grain::Week]
        .map(|grain| Period { span: Span::Whole { count: 1, grain }, against: Against::Previous });
    is_long
        .then_some(year)
        .into_iter()
        .chain(shorter)
        .find_map(|period| crate::viewing::change::both(timeline, period).ok())
}
