use std::collections::BTreeMap;

use async_trait::async_trait;
use chalkline_spec::{
    Alternative, Answers, Ask, Choice, Dashboard, DatasetId, FilterId, Finding, Plan, ReadAs, WidgetId,
};
use chrono::NaiveDate;

use crate::repair::remedy;
use crate::{Inspector, PortError};

/// Decides what a dashboard should become. The master turns the difference into operations and steps,
/// so every planner passes the same gate and the same reviewers.
#[async_trait]
pub trait Planner: Send + Sync {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError>;

    /// Re-plans one failing part, or gives up on it.
    async fn repair(&self, failure: Failure<'_>, inspector: &Inspector) -> Result<Option<Repair>, PortError> {
        remedy::propose(failure, inspector).await
    }

    /// Findings of its own on whether a dashboard answers a plan's request. They are only ever added to the reviewers'.
    async fn judge(&self, _plan: &Plan, _built: &Dashboard, _inspector: &Inspector) -> Vec<Finding> {
        Vec::new()
    }
}

/// A check that failed, and what it was held against.
#[derive(Clone, Copy)]
pub struct Failure<'a> {
    pub finding: &'a Finding,
    pub built: &'a Dashboard,
    pub approved: &'a Dashboard,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub dashboard: Dashboard,
    pub explanation: String,
}

/// What a planner is asked.
#[derive(Clone)]
pub struct Brief<'a> {
    /// A request, or feedback on `revising`.
    pub text: &'a str,
    /// The dashboard to start from: as it is built or, for feedback, as the plan would leave it.
    pub dashboard: &'a Dashboard,
    /// The plan that the text is feedback on.
    pub revising: Option<&'a Plan>,
    /// What "it" and "this" mean: the selected widget, or else the one that the last request made or changed.
    pub focus: Option<WidgetId>,
    pub today: NaiveDate,
    pub ids: Ids,
    /// What the person has said of earlier drafts' choices.
    pub answers: &'a Answers,
    /// The files that the text named, if any. Only these, and what is derived from these alone, may be charted.
    pub scope: &'a [DatasetId],
}

impl<'a> Brief<'a> {
    /// The person's words so far: the request, then any feedback.
    pub(crate) fn messages(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let earlier = self.revising.into_iter().flat_map(|plan| [&plan.request].into_iter().chain(&plan.feedback));
        earlier.map(String::as_str).chain([self.text])
    }
}

/// A planner's answer. Whatever the text did not name stays exactly as it was, with the same id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// The dashboard as it should be, with new widgets last and no overlaps.
    pub dashboard: Dashboard,
    /// Why each new or changed widget is there, in a sentence.
    pub reasons: BTreeMap<WidgetId, String>,
    /// A short paragraph on the approach. It follows the earlier versions' rationale.
    pub rationale: String,
    /// Guesses and doubts about this text, as sentences.
    pub assumptions: Vec<String>,
    /// The assumptions that have other options.
    pub choices: Vec<Choice>,
    /// Each part of this text that was not followed, quoted, with the reason and what to try.
    pub unmet: Vec<String>,
    /// What this text asked for in so many words.
    pub asks: Vec<Ask>,
    /// How each part of the text that was followed was understood.
    pub read_as: Vec<ReadAs>,
    /// Up to three ways forward from what is `unmet`, the best first.
    pub offers: Vec<Alternative>,
    /// For each reading that was chosen among others, the chance that it is what was meant. One that passes over a word,
    /// or takes one for another, has none.
    pub confidences: Vec<Option<f32>>,
}

impl Draft {
    /// With a draft that was made from this one's dashboard.
    pub(crate) fn followed_by(mut self, later: Self) -> Self {
        self.reasons.extend(later.reasons);
        self.assumptions.extend(later.assumptions);
        self.choices.extend(later.choices);
        self.unmet.extend(later.unmet);
        self.asks.extend(later.asks);
        self.read_as.extend(later.read_as);
        self.offers.extend(later.offers);
        self.confidences.extend(later.confidences);
        let rationale = format!("{} {}", self.rationale, later.rationale).trim().to_owned();
        Self { dashboard: later.dashboard, rationale, ..self }
    }
}

/// Hands out ids that the given dashboards do not use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ids {
    last_widget: u64,
    last_filter: u64,
}

impl Ids {
    pub fn after(dashboards: &[&Dashboard]) -> Self {
        let number = |id: &str| id.get(1..).and_then(|digits| digits.parse::<u32>().ok()).map(u64::from);
        let widgets = dashboards.iter().flat_map(|dashboard| &dashboard.widgets);
        let filters = dashboards.iter().flat_map(|dashboard| &dashboard.filters);
        Self {
            last_widget: widgets.filter_map(|widget| number(&widget.id.0)).max().unwrap_or(0),
            last_filter: filters.filter_map(|filter| number(&filter.id.0)).max().unwrap_or(0),
        }
    }

    pub(crate) fn and_after(self, dashboard: &Dashboard) -> Self {
        let other = Self::after(&[dashboard]);
        Self {
            last_widget: self.last_widget.max(other.last_widget),
            last_filter: self.last_filter.max(other.last_filter),
        }
    }

    pub fn widget(&mut self) -> WidgetId {
        self.last_widget += 1;
        WidgetId(format!("w{}", self.last_widget))
    }

    pub fn filter(&mut self) -> FilterId {
        self.last_filter += 1;
        FilterId(format!("f{}", self.last_filter))
    }
}
