//! All that viewers and guests get: what a dashboard draws, under its own filters.

use chalkline_spec::api::{Activity, State};
use chalkline_spec::team::Rank;
use chalkline_spec::{
    Catalog, Column, Dashboard, DashboardId, Dataset, Filter, FilterKind, Finding, Mode, Model, Profile, Review,
    Selection, Settings, Value, Verdict, Widget,
};

use super::Service;
use crate::ServiceError;
use crate::session::Snapshot;

pub(super) const HIDDEN: &str = "It is not shown, because its data cannot be narrowed to the rows that you may see.";

impl Service {
    pub(super) fn confine(&self, is_on_show: bool) -> Result<(), ServiceError> {
        if is_on_show || !self.identity().is_audience() { Ok(()) } else { Err(ServiceError::Forbidden(Rank::Editor)) }
    }

    /// Filtering by any other column would tell of its values.
    pub(super) fn confine_picks(&self, selection: &Selection, dashboard: &Dashboard) -> Result<(), ServiceError> {
        self.confine(selection.0.iter().all(|selected| selected.has_control(dashboard)))
    }

    /// Whether it reads data that the caller's limit cannot be carried to.
    pub(super) fn is_hidden(widget: &Widget, catalog: &Catalog) -> bool {
        let lacks_data = catalog.dataset(&widget.query.dataset).is_none()
            || widget.query.other_datasets().iter().any(|name| catalog.dataset_named(name).is_none());
        catalog.is_limited && widget.has_numbers() && lacks_data
    }

    /// A query's failure can name other columns, or a database.
    pub(super) fn cause(&self, failure: String) -> String {
        if self.identity().is_audience() {
            "It does not work on the data as it is now. Tell an editor.".to_owned()
        } else {
            failure
        }
    }
}

/// Built up field by field, so that nothing new reaches the audience by default.
pub(super) fn state(id: &DashboardId, snapshot: &Snapshot, catalog: &Catalog, whole: &Catalog) -> State {
    let work = &snapshot.record.work;
    let dashboard = &work.dashboard;
    let is_used = |dataset: &&Dataset| {
        dashboard.widgets.iter().any(|widget| widget.query.dataset == dataset.id)
            || dashboard.filters.iter().any(|filter| filter.dataset == dataset.id)
    };
    let review =
        |review: &Review| Review { round: review.round, findings: review.findings.iter().map(verdict).collect() };
    State {
        id: id.clone(),
        sequence: 0,
        mode: Mode::Plan,
        activity: Activity::Idle,
        dashboard: Dashboard { model: Model::default(), ..dashboard.clone() },
        datasets: catalog.datasets.iter().filter(is_used).map(|dataset| outline(dataset, &dashboard.filters)).collect(),
        links: Vec::new(),
        problems: Vec::new(),
        data_stamp: snapshot.stock.stamp(&dashboard.model),
        sources: Vec::new(),
        suggestions: Vec::new(),
        mends: Vec::new(),
        doubts: Vec::new(),
        guesses: Vec::new(),
        pending: None,
        asking: None,
        checked: work.still_checked(whole),
        review: work.review.as_ref().map(review),
        reviewed: work.still_reviewed(whole),
        kept: Vec::new(),
        plans: Vec::new(),
        settings: Settings::default(),
        llm_by_flags: None,
        live_text: String::new(),
        can_undo: false,
        can_redo: false,
        can_resume: false,
        unstored: None,
        examples: Vec::new(),
        routines: Vec::new(),
        freshness: Vec::new(),
        held_to: None,
    }
}

/// Its name, its length, and the ends of each range filter on it.
fn outline(dataset: &Dataset, filters: &[Filter]) -> Dataset {
    let ends = |filter: &Filter| {
        let Column { data_type, role, format, profile, .. } = dataset.column(&filter.column)?.clone();
        let [min, max] =
            [profile.min, profile.max].map(|end| if filter.kind == FilterKind::Dropdown { Value::Null } else { end });
        let profile = Profile {
            nulls: 0,
            distinct: 0,
            min,
            max,
            sum: None,
            common: Vec::new(),
            cadence: None,
            histogram: Vec::new(),
        };
        let name = filter.column.clone();
        Some(Column {
            name,
            data_type,
            role,
            format,
            profile,
            aliases: Vec::new(),
            synonyms: Vec::new(),
            meaning: Default::default(),
        })
    };
    Dataset {
        id: dataset.id.clone(),
        name: dataset.name.clone(),
        file: String::new(),
        sheet: None,
        version: String::new(),
        synthetic: dataset.synthetic,
        live: dataset.live,
        sql: None,
        rows: dataset.rows,
        columns: filters.iter().filter(|filter| filter.dataset == dataset.id).filter_map(ends).collect(),
        notes: Vec::new(),
        doubts: Vec::new(),
        notations: Default::default(),
        as_filed: Default::default(),
        related: Vec::new(),
        measures: Vec::new(),
        worked: Vec::new(),
        meaning: Default::default(),
    }
}

/// A finding's evidence can quote any column.
fn verdict(finding: &Finding) -> Finding {
    let message = match finding.verdict {
        Verdict::Pass => "",
        Verdict::Fail => "This check failed. An editor can see why.",
        Verdict::NotChecked if finding.is_pending => "This is still being checked.",
        Verdict::NotChecked => "This was not checked in full. An editor can see why.",
    };
    Finding { step: None, message: message.to_owned(), fault: None, subject: None, ..finding.clone() }
}
