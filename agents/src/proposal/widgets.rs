//! The step that adds a widget, or changes one.

use chalkline_spec::{Ask, Kind, Layout, Need, Placement, Selection, Widget, WidgetId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::numbers::{Context, Shaping, dataset};
use super::page::{Place, arranged};
use super::styling::Styling;
use super::{DraftBuilder, Numbers};
use crate::Draft;
use crate::builtin::{self, Look};
use crate::viewing::forecast;

/// Adds a widget or, with `step`, changes one. What a change leaves out stays as it is.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WidgetStep {
    /// The id of the step or the widget to change, which keeps whatever is not given here. Leave it out to add a widget.
    pub step: Option<String>,
    /// Leave it out for the usual kind. histogram: `rows` by a number. box: the median of a column. scatter: `rows` by two numbers, or two measures by a grouping. combo: two measures. heatmap, pivot: two groupings.
    pub kind: Option<Kind>,
    #[serde(flatten)]
    pub numbers: Numbers,
    pub stacked: Option<bool>,
    style: Option<Styling>,
    /// On a grid 12 wide. Leave it out for the next free place.
    place: Option<Place>,
    /// Only if the person asked for this title, or for a heading.
    pub title: Option<String>,
    /// Why the widget is there, in a sentence with no figures.
    pub reason: Option<String>,
}

impl WidgetStep {
    /// The widget with no id or place, and any doubts about it.
    fn shaped(
        &self,
        style: &Styling,
        old: Option<&Widget>,
        context: &Context,
    ) -> Result<(Widget, Vec<String>), String> {
        let keeps_shape = self.stacked.is_none() && !style.lists_rows() && self.numbers.is_empty();
        if let Some(old) = old.filter(|old| keeps_shape && self.kind.is_none_or(|kind| kind == old.kind)) {
            return Ok((old.clone(), Vec::new()));
        }
        let (catalog, named) = (context.catalog, self.numbers.dataset.as_deref());
        let kind = self.kind.or(style.implied_kind());
        let is_only_words = kind == Some(Kind::Text) && self.numbers.is_empty();
        let own = old.and_then(|old| catalog.dataset(&old.query.dataset));
        let usual = own.or(catalog.datasets.first().filter(|_| is_only_words)).filter(|_| named.is_none());
        let data = usual.map_or_else(|| dataset(catalog, named), Ok)?;
        let old = old.filter(|old| old.query.dataset == data.id);
        let lists_rows = style.lists_rows() || old.is_some_and(Widget::lists_rows);
        let shaping = Shaping { look: Look { kind, stacked: self.stacked, ..Look::default() }, lists_rows };
        let (mut new, doubts) = self.numbers.widget(context, data, old, shaping)?;
        match old {
            Some(old) if old.means_the_same(&new) && self.stacked.is_none() => new.style = old.style.clone(),
            Some(old) if old.kind == new.kind => Styling::carry_over(old, &mut new),
            Some(_) | None => {}
        }
        Ok((new, doubts))
    }
}

impl DraftBuilder<'_> {
    pub async fn set_widget(&mut self, step: &WidgetStep) -> Result<WidgetId, String> {
        let style = step.style.clone().unwrap_or_default();
        let id = step.step.as_deref().filter(|name| !name.is_empty()).map(|name| self.widget_id(name)).transpose()?;
        let old = id.and_then(|id| self.draft.dashboard.widget(&id).cloned());
        let (mut later, id) = if style.is_summary() {
            self.summarised()?
        } else {
            let (mut new, doubts) = self.spelt(|context| step.shaped(&style, old.as_ref(), context)).await?;
            self.restyle(&style, &mut new)?;
            self.check_columns(&new.query, old.as_ref())?;
            self.check_searches(&new.query).await?;
            self.drafted(step, old.as_ref(), new, doubts)
        };
        let widget = later.dashboard.widget_mut(&id).ok_or("The widget was not kept.")?;
        // Again, since a change keeps some of the old widget's style.
        self.restyle(&style, widget)?;
        if let Some(title) = step.title.as_ref().filter(|title| !title.trim().is_empty()) {
            widget.title.clone_from(title);
        }
        let defined = widget.query.describe();
        let words = step.title.iter().chain(&step.reason).map(String::as_str).chain(step.numbers.headings());
        words.chain(style.words()).try_for_each(|text| self.check_figures(text, &defined))?;
        style.targets().try_for_each(|target| self.check_target(target))?;
        if widget.is_heading() && step.title.is_none() && old.is_none() {
            return Err("A heading needs a `title`. Give one.".to_owned());
        }
        if style.forecasts() {
            self.check_forecast(widget).await?;
        }
        if let Some(place) = step.place {
            later.dashboard = arranged(&later.dashboard, vec![Placement { id: id.clone(), layout: place.layout() }])?;
        }
        self.keep(later).await?;
        // One that is changed here is no longer what the built-in planner read.
        self.readings.retain(|(made, _)| made[..] != [id.clone()] || step.numbers.is_empty());
        Ok(id)
    }

    fn restyle(&self, style: &Styling, widget: &mut Widget) -> Result<(), String> {
        let dataset = self.inspector.dataset(&widget.query.dataset).map_err(|error| error.0)?;
        style.apply(widget, dataset)
    }

    fn summarised(&self) -> Result<(Draft, WidgetId), String> {
        let mut drafter = self.drafter();
        builtin::add_summary(&mut drafter).map_err(|why| format!("{why}."))?;
        let later = drafter.finish();
        let summary = later.dashboard.widgets.iter().find(|widget| !widget.style.summary.is_empty());
        let id = summary.ok_or("A summary is of the other widgets. Add them first.")?.id.clone();
        Ok((later, id))
    }

    fn drafted(&self, step: &WidgetStep, old: Option<&Widget>, new: Widget, doubts: Vec<String>) -> (Draft, WidgetId) {
        let is_twin = |other: &&Widget| {
            new.kind != Kind::Text
                && other.query.order == new.query.order
                && other.means_the_same(&Widget { comparison: other.comparison.clone(), ..new.clone() })
        };
        let mut drafter = self.drafter();
        let reason = step.reason.clone().unwrap_or_else(|| "It was proposed for your request.".to_owned());
        let need = Need::Widget { columns: new.fields().into_iter().map(str::to_owned).collect(), kind: None };
        let id = match (old, self.draft.dashboard.widgets.iter().find(is_twin)) {
            (Some(old), _) if (old.kind, &old.query, step.stacked) == (new.kind, &new.query, None) => {
                drafter.draft.reasons.insert(old.id.clone(), reason);
                old.id.clone()
            }
            (Some(old), _) => {
                drafter.change(old, new, reason);
                old.id.clone()
            }
            (None, Some(twin)) => twin.id.clone(),
            (None, None) => drafter.add(new, reason),
        };
        drafter.assume(doubts);
        drafter.draft.asks.push(Ask { words: self.brief.text.to_owned(), need });
        // A new widget with a place of its own must not squeeze the others on its way there.
        let bottom = self.draft.dashboard.bottom();
        let fresh = drafter.draft.dashboard.widget_mut(&id).filter(|_| self.draft.dashboard.widget(&id).is_none());
        if let Some((fresh, place)) = fresh.zip(step.place) {
            fresh.layout = Layout { y: bottom, ..place.layout() };
        }
        (drafter.finish(), id)
    }

    async fn check_forecast(&self, widget: &Widget) -> Result<(), String> {
        let table = self.inspector.query(&widget.drawn_query(&Selection::default())).await;
        let forecast =
            forecast::of(widget, &table.map_err(|error| self.told(&error.0))?, widget.style.forecast.unwrap_or(1));
        forecast.map(drop).map_err(|why| {
            format!("There is no forecast, because {}. Use shorter periods, or fewer ahead.", self.told(&why))
        })
    }
}
