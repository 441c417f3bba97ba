use std::time::Duration;

use chalkline_spec::api::{ResultsResponse, RowCount, WidgetResult};
use chalkline_spec::{Stretch, Table, Widget, WidgetId};
use futures::future::OptionFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::AbortController;

use super::lookahead::{Guess, Lookahead};
use super::picks::Picks;
use super::session::Session;
use super::trail::Trail;

/// An answer that comes sooner replaces the last one with no flicker, and no frame in between to pay for.
const QUICK: Duration = Duration::from_millis(200);

/// A widget with the numbers that were worked out for it.
pub type Drawn = Memo<Option<(Widget, Table)>>;

/// The numbers for what the canvas shows.
#[derive(Clone, Copy)]
pub struct Results {
    latest: RwSignal<Option<ResultsResponse>>,
    data_stamp: Memo<String>,
    /// Whether the numbers on show answer an earlier question.
    pub outdated: RwSignal<bool>,
    /// Whether the answer has kept the viewer waiting.
    pub overdue: RwSignal<bool>,
    /// Whether the dashboard itself has changed since the numbers on show, so that its checks may not be theirs.
    pub predates_dashboard: RwSignal<bool>,
    pub failure: RwSignal<Option<String>>,
    tries: Trigger,
}

impl Results {
    /// Asks again whenever the dashboard, its data or the selection changes, and drops the request that this replaces.
    pub fn follow(session: Session, picks: Picks, lookahead: Lookahead) -> Self {
        let trail = expect_context::<Trail>();
        let results = Self {
            latest: RwSignal::default(),
            data_stamp: session.watch(|state| state.data_stamp.clone()),
            outdated: RwSignal::new(true),
            overdue: RwSignal::default(),
            predates_dashboard: RwSignal::new(true),
            failure: RwSignal::default(),
            tries: Trigger::new(),
        };
        Effect::watch(move || session.shown.track(), move |(), _, _| results.predates_dashboard.set(true), false);
        let waiting = Memo::new(move |_| results.outdated.get());
        Effect::new(move |earlier: Option<Option<TimeoutHandle>>| {
            earlier.flatten().inspect(|timeout| timeout.clear());
            waiting.get().then(|| set_timeout_with_handle(move || _ = results.overdue.try_set(true), QUICK).ok())?
        });
        Effect::new(move |earlier: Option<Option<AbortController>>| {
            earlier.flatten().inspect(|controller| controller.abort());
            results.tries.track();
            session.shown.track();
            results.data_stamp.track();
            session.connected.track();
            let viewpoint = picks.viewpoint.get();
            let guess = lookahead.take(&viewpoint);
            let controller = AbortController::new().ok();
            let signal = controller.as_ref().map(AbortController::signal);
            results.outdated.set(true);
            spawn_local(async move {
                let answer = match OptionFuture::from(guess.map(Guess::answer)).await.flatten() {
                    Some(response) => Ok(response),
                    None => lookahead.fetch(viewpoint, signal.as_ref()).await,
                };
                if signal.is_some_and(|signal| signal.aborted()) {
                    return;
                }
                match answer {
                    Ok(response) => {
                        results.settle(Some(response), None);
                        trail.after_painting();
                    }
                    // The state that says what became of the plan is on its way, and will ask again.
                    Err(error) if error.code == "plan_not_pending" => {}
                    Err(error) => results.settle(None, Some(error.message)),
                }
            });
            controller
        });
        results
    }

    fn settle(self, response: Option<ResultsResponse>, failure: Option<String>) {
        self.latest.try_set(response);
        self.failure.try_set(failure);
        for flag in [self.outdated, self.overdue, self.predates_dashboard] {
            flag.try_maybe_update(|is_set| (std::mem::take(is_set), ()));
        }
    }

    pub fn retry(self) {
        self.tries.notify();
    }

    /// Numbers from other data are never shown, however briefly.
    fn with_current<T>(self, read: impl FnOnce(&ResultsResponse) -> Option<T>) -> Option<T> {
        let stamp = self.data_stamp.get();
        self.latest.read().as_ref().filter(|response| response.data_stamp == stamp).and_then(read)
    }

    pub fn of(self, id: &WidgetId) -> Option<WidgetResult> {
        self.with_current(|response| response.widgets.iter().find(|result| result.widget.id == *id).cloned())
    }

    /// What the period comes to, and what it is compared with.
    pub fn dates(self) -> [Option<Stretch>; 2] {
        self.with_current(|response| Some([response.dates.clone(), response.earlier_dates.clone()])).unwrap_or_default()
    }

    pub fn row_counts(self) -> Vec<RowCount> {
        self.with_current(|response| Some(response.rows.clone())).unwrap_or_default()
    }
}
