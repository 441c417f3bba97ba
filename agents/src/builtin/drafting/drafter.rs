//! The draft while a message is worked through, one part after another.

use std::collections::BTreeMap;

use chalkline_spec::{
    Aim, Answers, Ask, Calculation, Column, Dataset, DatasetId, Derived, Filter, FilterKind, Form, Goal, Kind, Period,
    Plan, Reshape, Span, Widget, WidgetId,
};
use chrono::NaiveDate;

use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::Message;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::ranking::Scene;
use crate::builtin::schema::columns;
use crate::builtin::widget::{comparison, grid, preserving, titles};
use crate::{Brief, Draft, Ids};

#[derive(Clone)]
pub struct Drafter<'a> {
    pub draft: Draft,
    pub datasets: &'a [Dataset],
    /// The reshapings, defined or only suggested, that give their inputs a better shape.
    pub reshapings: Vec<Derived>,
    pub revising: Option<&'a Plan>,
    /// What "it" means. It follows the message from part to part.
    pub focus: Option<WidgetId>,
    /// What was last asked of each widget. A later part may overrule an earlier one.
    pub asks: BTreeMap<WidgetId, Ask>,
    /// Whether this or earlier feedback ruled out pie charts.
    pub avoids_pies: bool,
    pub today: NaiveDate,
    /// Widgets that are off the draft for a moment, and still say what words are likely to mean.
    pub aside: Vec<Widget>,
    pub answers: &'a Answers,
    /// Whether anyone will see the phrases of a reading and its offers, which take time to work out.
    pub shows_readings: bool,
    ids: Ids,
}

impl<'a> Drafter<'a> {
    pub fn new(brief: &Brief<'a>, datasets: &'a [Dataset], reshapings: Vec<Derived>) -> Self {
        let draft = Draft { dashboard: brief.dashboard.clone(), ..Draft::default() };
        let focus = brief.focus.clone().filter(|id| brief.dashboard.widget(id).is_some());
        Self {
            draft,
            datasets,
            reshapings,
            revising: brief.revising,
            focus,
            asks: BTreeMap::new(),
            avoids_pies: brief
                .revising
                .iter()
                .flat_map(|plan| &plan.feedback)
                .map(String::as_str)
                .chain([brief.text])
                .any(rules_out_pies),
            today: brief.today,
            answers: brief.answers,
            aside: Vec::new(),
            shows_readings: true,
            ids: brief.ids,
        }
    }

    pub fn scene<'s>(&'s self, glossaries: &'s [Glossary<'a>]) -> Scene<'s, 'a> {
        Scene {
            glossaries,
            reshapings: &self.reshapings,
            shown: self.draft.dashboard.widgets.iter().chain(&self.aside).collect(),
            avoids_pies: self.avoids_pies,
        }
    }

    pub fn dataset(&self, id: &DatasetId) -> Option<&'a Dataset> {
        self.datasets.iter().find(|dataset| dataset.id == *id)
    }

    /// The other files or sheets with much the same columns.
    pub fn siblings(&self, dataset: &Dataset) -> Vec<&'a Dataset> {
        let mut siblings = columns::siblings(self.datasets, dataset);
        let is_derived = |id: &DatasetId| {
            self.reshapings.iter().chain(self.draft.dashboard.model.derived()).any(|derived| derived.id == *id)
        };
        siblings.retain(|other| {
            !is_derived(&other.id)
                && !is_derived(&dataset.id)
                && dataset.path_to(&other.id).is_none()
                && other.path_to(&dataset.id).is_none()
        });
        siblings
    }

    pub fn assume(&mut self, sentences: impl IntoIterator<Item = String>) {
        for sentence in sentences {
            if !self.draft.assumptions.contains(&sentence) {
                self.draft.assumptions.push(sentence);
            }
        }
    }

    pub fn explain(&mut self, sentence: &str) {
        self.draft.rationale = format!("{} {sentence}", self.draft.rationale).trim().to_owned();
    }

    /// The title that Chalkline would give. Among sheets that look alike, it says which one.
    pub fn usual_title(&self, widget: &Widget) -> String {
        let Some(dataset) = self.dataset(&widget.query.dataset) else { return widget.title.clone() };
        let title = titles::title(dataset, widget);
        if self.siblings(dataset).is_empty() { title } else { format!("{title}, {}", dataset.name) }
    }

    /// The column into which a reshaping turned the dataset's years or months.
    pub fn turned_periods(&self, dataset: &DatasetId) -> Option<&'a Column> {
        let reshaping = self.reshapings.iter().find(|derived| derived.id == *dataset)?;
        let key = reshaping
            .steps
            .iter()
            .find_map(|step| if let Reshape::Unpivot { key, .. } = step { Some(key) } else { None })?;
        self.dataset(dataset)?.column(key)
    }

    /// Someone who knows the sheet with a column for each year may not expect a figure over all of them.
    fn mixed_periods(&self, widget: &Widget) -> Option<String> {
        let (query, Column { name, profile, .. }) = (&widget.query, self.turned_periods(&widget.query.dataset)?);
        let is_used = query.fields().contains(&&**name) || query.filters.iter().any(|it| it.picks_by(name));
        let is_latest = query.measures.iter().all(|measure| matches!(measure.calculation, Calculation::Last { .. }));
        (!is_used && !is_latest).then(|| {
            format!(
                "Where no {name} is named or picked, a figure covers all of them, from {} to {}.",
                profile.min, profile.max
            )
        })
    }

    pub fn add(&mut self, mut widget: Widget, reason: String) -> WidgetId {
        let id = self.ids.widget();
        self.assume(self.mixed_periods(&widget));
        // One style of number on a dashboard.
        widget.style.rounded |=
            !widget.kind.is_chart() && self.draft.dashboard.widgets.iter().any(|other| other.style.rounded);
        (widget.id, widget.title) = (id.clone(), self.usual_title(&widget));
        self.draft.reasons.insert(id.clone(), reason);
        self.draft.dashboard.widgets.push(widget);
        id
    }

    /// Puts a widget in the place of another, under the same id. A title that someone chose is kept.
    pub fn change(&mut self, old: &Widget, mut new: Widget, reason: String) {
        // The editor's own titles spell out tests and rankings, which would go stale.
        let follows_its_fields = preserving::is_intricate(old) && Form::of(old).title.is_none();
        let is_renamed = old.title != self.usual_title(old) && !follows_its_fields;
        if new.kind == old.kind && new.query.dimensions == old.query.dimensions && new.query.measures.len() == 1 {
            new.style.forecast = new.style.forecast.or(old.style.forecast);
        }
        let title = self.usual_title(&new);
        if is_renamed && title != self.usual_title(old) {
            self.assume([format!("“{}” keeps its title, and now shows {}.", old.title, new.describe())]);
        }
        (new.style.colour, new.style.rounded) = (old.style.colour, old.style.rounded && !new.kind.is_chart());
        new.query.all_dates |= old.query.all_dates;
        let is_kept = |name: &String| {
            let of = |widget: &Widget| {
                widget.query.measures.iter().find(|it| it.name == *name).map(|it| it.calculation.clone())
            };
            of(old) == of(&new)
                && (&old.query.filters, &old.query.dimensions) == (&new.query.filters, &new.query.dimensions)
        };
        let holds = |goal: &&Goal| {
            is_kept(&goal.measure) && if let Aim::Measure(name) = &goal.target { is_kept(name) } else { true }
        };
        let kept: Vec<Goal> = old.style.goals.iter().filter(holds).cloned().collect();
        if new.style.goals.is_empty() && new.style.references.is_empty() && !new.kind.is_chart() {
            new.style.goals = kept;
        }
        new.title = if is_renamed || title == self.usual_title(old) { old.title.clone() } else { title };
        if let (Kind::Kpi, Some(comparison), Some(measure)) = (new.kind, &old.comparison, new.query.measures.first()) {
            let same_data = self.dataset(&new.query.dataset).filter(|dataset| dataset.id == old.query.dataset);
            new.comparison = same_data.map(|dataset| comparison::suited(comparison.clone(), dataset, measure));
        }
        if (old.kind == Kind::Kpi) != (new.kind == Kind::Kpi) {
            grid::lift(&mut self.draft.dashboard, &old.id);
        }
        let Some(slot) = self.draft.dashboard.widget_mut(&old.id) else { return };
        let new = Widget { id: old.id.clone(), layout: slot.layout, ..new };
        if new == *slot {
            return self.assume([format!("“{}” is already like that, so it is unchanged.", old.title)]);
        }
        *slot = new;
        self.draft.reasons.insert(old.id.clone(), reason);
    }

    pub fn remove(&mut self, id: &WidgetId) {
        grid::remove(&mut self.draft.dashboard, id);
        self.draft.reasons.remove(id);
        self.asks.remove(id);
        self.focus.take_if(|focus| focus == id);
    }

    /// Adds a control, and says whether it was missing. It goes on the table that holds the column, and follows
    /// relationships from there.
    pub fn add_filter(&mut self, dataset: &Dataset, column: &Column) -> bool {
        let (holder, name) = columns::origin(dataset, column);
        let filters = &mut self.draft.dashboard.filters;
        let is_missing = !filters.iter().any(|filter| filter.dataset == *holder && filter.column == name);
        if is_missing {
            let kind = if columns::is_level(column) { FilterKind::Dropdown } else { FilterKind::of(column) };
            let (id, dataset) = (self.ids.filter(), holder.clone());
            filters.push(Filter { id, dataset, column: name.to_owned(), kind, period: None });
        }
        is_missing
    }

    /// Takes off the targets that were set for the period as it is, unless that is this span.
    pub fn drop_targets_unless(&mut self, span: Span) {
        let dashboard = &mut self.draft.dashboard;
        let is_other_days =
            dashboard.period_filter().and_then(|it| it.period).map_or(Span::All, |own| own.span) != span;
        let held =
            dashboard.widgets.iter_mut().filter(|it| is_other_days && !it.query.all_dates && it.has_fixed_target());
        let dropped: Vec<String> = held
            .map(|widget| {
                widget.drop_fixed_targets();
                format!("The target of “{}” was for other days, so it is taken off. Set a new one.", widget.title)
            })
            .collect();
        self.assume(dropped);
    }

    /// Makes the range on this column the dashboard's one period.
    pub fn set_period(&mut self, dataset: &Dataset, time: &Column, period: Period) {
        self.add_filter(dataset, time);
        let own = columns::origin(dataset, time);
        for filter in &mut self.draft.dashboard.filters {
            filter.period = Some(period).filter(|_| (&filter.dataset, filter.column.as_str()) == own);
        }
    }

    pub fn finish(mut self) -> Draft {
        grid::place(&mut self.draft.dashboard);
        self.draft.asks.extend(self.asks.into_values());
        self.draft
    }
}

fn rules_out_pies(text: &str) -> bool {
    Message::new(text).pieces.windows(2).any(|pair| pair[0].is(Cue::Not) && pair[1].is(Cue::Kind(Kind::Pie)))
}
