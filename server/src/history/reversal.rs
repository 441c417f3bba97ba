//! Takes back one person's change, and keeps what others have done since.

use chalkline_spec::{
    Calculation, Calendar, Comparison, Dashboard, Definition, Dimension, Filter, FilterId, Layout, NumberFormat,
    Operation, Placement, Widget, WidgetId, apply,
};

use super::{Past, Step};
use crate::stock::Stock;
use crate::work::Work;

/// How things would stand with a step taken back.
pub(crate) struct Reversal {
    pub work: Work,
    pub stock: Stock,
    /// The rows that the work's formats and comparisons were made for.
    pub made_for: Stock,
    /// Whether anything had changed since the step, so that the result is a state that there has never been.
    pub is_merged: bool,
    /// What the step changed that stays as it is, because it has been changed again.
    pub left: Vec<String>,
}

impl Reversal {
    /// With `keeps_definitions`, those that the step made stay, for others' widgets to use.
    pub fn of(step: &Step, past: &Past, keeps_definitions: bool) -> Self {
        let (work, stock) = (past.now.record.work.clone(), (*past.now.stock).clone());
        let mut reversal = Self { work, made_for: stock.clone(), stock, is_merged: false, left: Vec::new() };
        for &version in step.versions.iter().rev() {
            let (before, after) = (past.work(version - 1), past.work(version));
            let stocks = [version - 1, version].map(|version| past.stock(version));
            if !reversal.take_back_rows(&stocks) {
                continue;
            }
            if (&after.dashboard, &after.kept) == (&reversal.work.dashboard, &reversal.work.kept) {
                [reversal.made_for, _] = stocks;
                reversal.work.clone_from(before);
            } else {
                reversal.is_merged = true;
                reversal.merge(before, after, keeps_definitions);
            }
        }
        reversal
    }

    /// Says whether it could. Rows that have been changed again stay, and so does all that came with them.
    fn take_back_rows(&mut self, [before, after]: &[Stock; 2]) -> bool {
        let rows = |stock: &Stock, id| stock.source(id).map(|source| source.dataset.version.clone());
        let changed: Vec<_> =
            before.sources.iter().filter(|it| rows(after, &it.dataset.id) != rows(before, &it.dataset.id)).collect();
        if let Some(overtaken) =
            changed.iter().find(|it| rows(&self.stock, &it.dataset.id) != rows(after, &it.dataset.id))
        {
            self.left.push(format!("the data in “{}”", overtaken.dataset.name));
            return false;
        }
        self.stock.exchange(changed.into_iter().cloned().collect());
        true
    }

    fn merge(&mut self, before: &Work, after: &Work, keeps_definitions: bool) {
        let Self { work, left, .. } = self;
        work.kept.retain(|kept| before.kept.contains(kept) || !after.kept.contains(kept));
        let lost = before.kept.iter().filter(|kept| !after.kept.contains(kept) && !work.kept.contains(kept));
        work.kept.extend(lost.cloned().collect::<Vec<_>>());
        let (before, after, now) = (&before.dashboard, &after.dashboard, &mut work.dashboard);
        let mut leave = |is_done: bool, name: &str| left.extend((!is_done).then(|| name.to_owned()));
        leave(revert(&before.title, &after.title, &mut now.title), "the title");
        leave(revert(&before.theme, &after.theme, &mut now.theme), "the theme");
        leave(revert(&before.colouring, &after.colouring, &mut now.colouring), "the colours");
        revert_definitions(before, after, now, keeps_definitions, left);
        revert_filters(before, after, now);
        revert_widgets(before, after, now, left);
    }
}

/// Says whether `now` is then free of the change.
fn revert<T: Clone + PartialEq>(before: &T, after: &T, now: &mut T) -> bool {
    if now == after {
        now.clone_from(before);
    }
    before == after || now == before
}

fn revert_definitions(
    before: &Dashboard,
    after: &Dashboard,
    now: &mut Dashboard,
    keeps_new: bool,
    left: &mut Vec<String>,
) {
    let added = after.model.0.iter().filter(|definition| before.model.get(&definition.key()).is_none());
    for definition in before.model.0.iter().chain(added) {
        let key = definition.key();
        let [was, became, mut is] = [before, after, now].map(|side| side.model.get(&key).cloned());
        let is_kept = keeps_new && was.is_none() && is.is_some();
        if is_kept || !revert::<Option<Definition>>(&was, &became, &mut is) {
            left.push(definition.noun());
        } else if let Some(definition) = is {
            now.model.define(definition);
        } else {
            now.model.0.retain(|other| other.key() != key);
        }
    }
}

/// A filter is never edited, only added and removed.
fn revert_filters(before: &Dashboard, after: &Dashboard, now: &mut Dashboard) {
    now.filters.retain(|filter| before.filters.contains(filter) || !after.filters.contains(filter));
    for filter in before.filters.iter().filter(|filter| !after.filters.contains(filter)) {
        if now.filters.iter().all(|other| (&other.dataset, &other.column) != (&filter.dataset, &filter.column)) {
            let id = FilterId(free_id(&filter.id.0, |id| now.filters.iter().any(|other| other.id.0 == id)));
            now.filters.push(Filter { id, ..filter.clone() });
        }
    }
}

fn revert_widgets(before: &Dashboard, after: &Dashboard, now: &mut Dashboard, left: &mut Vec<String>) {
    let is_unchanged = |a: &Widget, b: &Widget| a.title == b.title && drawing(a) == drawing(b);
    for added in after.widgets.iter().filter(|widget| before.widget(&widget.id).is_none()) {
        match now.widget(&added.id) {
            Some(present) if !is_unchanged(present, added) => left.push(format!("“{}”", present.title)),
            _ => now.widgets.retain(|widget| widget.id != added.id),
        }
    }
    let mut placements = Vec::new();
    for (place, was) in before.widgets.iter().enumerate() {
        match (after.widget(&was.id), now.widget_mut(&was.id)) {
            (None, Some(present)) if is_unchanged(present, was) => {}
            (None, _) => {
                // A later plan may have given its id to another.
                let id = WidgetId(free_id(&was.id.0, |id| now.widgets.iter().any(|other| other.id.0 == id)));
                placements.push(Placement { id: id.clone(), layout: was.layout });
                now.widgets.insert(place.min(now.widgets.len()), Widget { id, ..was.clone() });
            }
            (Some(became), None) => left.extend((!is_unchanged(was, became)).then(|| format!("“{}”", became.title))),
            (Some(became), Some(present)) => {
                let is_retitled = revert(&was.title, &became.title, &mut present.title);
                let [old, new] = [was, became].map(drawing);
                if old != new && drawing(present) == new {
                    *present = Widget { title: present.title.clone(), layout: present.layout, ..was.clone() };
                }
                if !is_retitled || (old != new && drawing(present) != old) {
                    left.push(format!("“{}”", present.title));
                }
                if was.layout != became.layout && present.layout == became.layout {
                    placements.push(Placement { id: was.id.clone(), layout: was.layout });
                }
            }
        }
    }
    if let Ok(arranged) = apply(now, &Operation::Arrange { placements }) {
        *now = arranged;
    }
}

/// What a person chose for a widget, without its title, its place, or what follows the data and the model by itself.
fn drawing(widget: &Widget) -> Widget {
    let mut widget = Widget { title: String::new(), layout: Layout { x: 0, y: 0, w: 1, h: 1 }, ..widget.clone() };
    for measure in &mut widget.query.measures {
        if !measure.format_chosen {
            measure.format = NumberFormat::Plain;
        }
        if measure.named.is_some() {
            measure.calculation = Calculation::rows();
        }
    }
    for dimension in &mut widget.query.dimensions {
        if let Dimension::Period { calendar, .. } = dimension {
            *calendar = Calendar::default();
        }
    }
    if let Some(Comparison { recent, earlier, label, .. }) = &mut widget.comparison {
        (*recent, *earlier, *label) = Default::default();
    }
    widget
}

fn free_id(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut ids = [wanted.to_owned()].into_iter().chain((2..).map(|count| format!("{wanted}-{count}")));
    ids.find(|id| !is_taken(id)).unwrap_or_default()
}
