//! The reviewers. Each looks at the built dashboard by itself, and can change nothing.

pub(crate) mod agreement;
mod filters;
pub(crate) mod layout;
mod meaning;
mod numbers;
mod pending;
pub(crate) mod readability;
mod request;
pub(crate) mod title;

use async_trait::async_trait;
use chalkline_spec::{Dashboard, Dataset, Fault, Finding, Operation, Plan, Review, Reviewer, Verdict, WidgetId};
use futures::future::join_all;

use crate::Inspector;

pub(crate) use self::meaning::misleading;
pub use self::meaning::objections;
pub use self::pending::{finish_check, next_pending};
pub(crate) use self::request::untraced;

/// Past this many rows the row loop is too slow to wait for at a screen, so a slice is recomputed first.
const MAX_RECOMPUTED_ROWS: u64 = 1_000_000;
const SLICE_ROWS: u64 = 100_000;
/// The row loop has to fetch a database's rows.
const MAX_FETCHED_ROWS: u64 = 20_000;

/// The most rows of a dataset that are recomputed whole, and the size of the slice that stands for more.
pub(crate) fn recomputed_rows(dataset: &Dataset) -> (u64, u64) {
    if dataset.live { (MAX_FETCHED_ROWS, MAX_FETCHED_ROWS) } else { (MAX_RECOMPUTED_ROWS, SLICE_ROWS) }
}

/// How many of a dataset's rows are recomputed in a round.
enum Extent {
    All,
    /// So many, and the rest afterwards.
    AtFirst(u64),
    Only(u64),
}

impl Extent {
    fn of(dataset: &Dataset, inspector: &Inspector) -> Self {
        match recomputed_rows(dataset) {
            (most, _) if dataset.rows <= most => Self::All,
            (_, slice) if dataset.live => Self::Only(slice),
            (_, slice) if inspector.standards().defers_long_checks => Self::AtFirst(slice),
            _ => Self::All,
        }
    }
}

/// The request of a plan that repairs a dashboard which was reviewed on demand.
pub(crate) const AUDIT: &str = "Repair what the reviewers found";

/// The facts about the data that a person has been told.
#[derive(Clone, Debug, Default)]
pub struct Stated {
    /// The remarks of earlier reviews.
    pub findings: Vec<Finding>,
    /// Those that a dashboard's file accepts, which it does by quoting them.
    pub sentences: Vec<String>,
}

impl Stated {
    fn holds(&self, fact: &Fact) -> bool {
        let is_same = |finding: &Finding| match &finding.subject {
            Some(subject) => *subject == fact.subject && finding.fault.as_ref() == Some(&fact.fault),
            // A review of format 1 kept only the sentence.
            None => finding.message == fact.sentence,
        };
        self.findings.iter().any(is_same) || self.sentences.contains(&fact.sentence)
    }
}

/// Something about the data that a reader should know.
struct Fact {
    fault: Fault,
    /// The column or the dataset that it is about.
    subject: String,
    sentence: String,
}

/// What a round is held against.
pub(crate) struct Case<'a> {
    pub plan: &'a Plan,
    /// The result of the plan as it was approved. It is the same in every round.
    pub approved: &'a Dashboard,
    pub built: &'a Dashboard,
    pub inspector: &'a Inspector,
    pub stated: &'a Stated,
}

impl Case<'_> {
    /// Whether a person asked for a review, which then answers for the whole dashboard.
    pub fn is_audit(&self) -> bool {
        self.plan.amendment && self.plan.request == AUDIT
    }

    /// Whether it is a failure from before, in a widget that the plan leaves alone.
    pub fn inherits(&self, finding: &Finding) -> bool {
        let is_same = |old: &Finding| (&old.widget, &old.fault) == (&finding.widget, &finding.fault);
        !self.plan.steps.is_empty()
            && finding.widget.as_ref().is_some_and(|id| self.plan.position_of(id).is_none())
            && self.inspector.standards().outstanding.iter().any(is_same)
    }

    pub fn adds(&self, id: &WidgetId) -> bool {
        self.plan.operations().any(|operation| matches!(operation, Operation::AddWidget { widget } if widget.id == *id))
    }
}

#[async_trait]
trait Check: Sync {
    fn reviewer(&self) -> Reviewer;

    /// Records each doubt, and returns what to say if there is none.
    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String;
}

struct Doubts {
    reviewer: Reviewer,
    findings: Vec<Finding>,
}

impl Doubts {
    fn fail(&mut self, widget: Option<&WidgetId>, fault: Fault, message: String) {
        self.record(Verdict::Fail, widget, Some(fault), message);
    }

    fn not_checked(&mut self, widget: Option<&WidgetId>, message: String) {
        self.record(Verdict::NotChecked, widget, None, message);
    }

    fn pending(&mut self, widget: Option<&WidgetId>, message: String) {
        self.not_checked(widget, message);
        self.findings.last_mut().into_iter().for_each(|finding| finding.is_pending = true);
    }

    /// States a fact about one widget.
    fn remark(&mut self, widget: &WidgetId, sentence: String) {
        self.record(Verdict::Pass, Some(widget), None, sentence);
    }

    /// States a fact once, however many widgets it bears on.
    fn state(&mut self, widget: &WidgetId, Fact { fault, subject, sentence }: Fact) {
        let (fault, subject) = (Some(fault), Some(subject));
        if self.findings.iter().all(|finding| (&finding.fault, &finding.subject) != (&fault, &subject)) {
            let (reviewer, widget) = (self.reviewer, Some(widget.clone()));
            self.findings.push(Finding {
                reviewer,
                verdict: Verdict::Pass,
                widget,
                step: None,
                message: sentence,
                fault,
                subject,
                is_pending: false,
            });
        }
    }

    fn record(&mut self, verdict: Verdict, widget: Option<&WidgetId>, fault: Option<Fault>, message: String) {
        self.findings.push(Finding {
            reviewer: self.reviewer,
            verdict,
            widget: widget.cloned(),
            step: None,
            message,
            fault,
            subject: None,
            is_pending: false,
        });
    }
}

pub(crate) async fn round(round: u32, case: &Case<'_>) -> Review {
    let checks: [&dyn Check; 6] = [
        &numbers::Numbers,
        &meaning::Meaning,
        &request::Request,
        &filters::Filters,
        &readability::Readability,
        &layout::Arrangement,
    ];
    let findings = join_all(checks.map(|check| findings(check, case))).await.concat();
    Review { round, findings }
}

async fn findings(check: &dyn Check, case: &Case<'_>) -> Vec<Finding> {
    let mut doubts = Doubts { reviewer: check.reviewer(), findings: Vec::new() };
    let standards = case.inspector.standards();
    if standards.off.contains(&check.reviewer()) {
        doubts.not_checked(None, "Switched off in Settings".to_owned());
        return doubts.findings;
    }
    let all_clear = check.run(case, &mut doubts).await;
    if doubts.findings.iter().all(|finding| finding.verdict == Verdict::Pass) {
        doubts.record(Verdict::Pass, None, None, all_clear);
    }
    for finding in &mut doubts.findings {
        finding.step = finding.widget.as_ref().and_then(|widget| case.plan.position_of(widget));
        if finding.choice().is_some_and(|choice| standards.kept.contains(&choice)) {
            (finding.verdict, finding.message) =
                (Verdict::NotChecked, format!("Kept as you chose. {}", finding.message));
        }
    }
    doubts.findings
}
