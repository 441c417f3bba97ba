//! Asks for the numbers of a click while the pointer is still on its mark. A browser paints a click before it takes
//! any answer from the network, so only numbers that are already here can be in that first frame.

use std::time::Duration;

use chalkline_spec::api::{ErrorResponse, ResultsRequest, ResultsResponse, Viewpoint};
use futures::channel::oneshot;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{AbortController, AbortSignal};

use super::session::Session;
use crate::clock;

/// Where answers take longer, a wrong guess would hold up the click that does come.
const CHEAP_MS: i64 = 100;
/// Between guesses, so that a sweep across a chart does not ask about every mark.
const PAUSE: Duration = Duration::from_millis(50);

pub struct Guess {
    viewpoint: Viewpoint,
    controller: AbortController,
    answer: oneshot::Receiver<Option<ResultsResponse>>,
}

/// It holds one guess, which the next request for results uses or drops. So no guess outlives a change of any kind.
#[derive(Clone, Copy)]
pub struct Lookahead {
    session: Session,
    is_cheap: StoredValue<bool>,
    is_pausing: StoredValue<bool>,
    waiting: StoredValue<Option<Viewpoint>>,
    guess: StoredValue<Option<Guess>, LocalStorage>,
}

impl Lookahead {
    pub fn new(session: Session) -> Self {
        let [is_cheap, is_pausing] = [false; 2].map(StoredValue::new);
        Self { session, is_cheap, is_pausing, waiting: StoredValue::default(), guess: StoredValue::new_local(None) }
    }

    pub fn expect(self, viewpoint: Viewpoint) {
        let is_asked = self.guess.read_value().as_ref().is_some_and(|guess| guess.viewpoint == viewpoint);
        // A database may charge for each query, and its rows change unannounced.
        let is_live = self.session.datasets.read_untracked().iter().any(|dataset| dataset.live);
        self.waiting.set_value((!is_asked && !is_live).then_some(viewpoint));
        if !self.is_pausing.get_value() {
            self.ask();
        }
    }

    fn ask(self) -> Option<()> {
        let viewpoint = self.waiting.try_update_value(Option::take)?.filter(|_| self.is_cheap.get_value())?;
        let (controller, (send, answer)) = (AbortController::new().ok()?, oneshot::channel());
        let signal = controller.signal();
        self.guess.set_value(Some(Guess { viewpoint: viewpoint.clone(), controller, answer }));
        self.is_pausing.set_value(true);
        spawn_local(async move {
            send.send(self.fetch(viewpoint, Some(&signal)).await.ok()).ok();
            let resume = move || {
                self.is_pausing.try_set_value(false);
                self.ask();
            };
            set_timeout(resume, PAUSE);
        });
        Some(())
    }

    /// The guess, if it was right.
    pub fn take(self, viewpoint: &Viewpoint) -> Option<Guess> {
        self.waiting.set_value(None);
        self.is_pausing.set_value(false);
        let guess = self.guess.write_value().take()?;
        if guess.viewpoint != *viewpoint {
            guess.controller.abort();
            return None;
        }
        Some(guess)
    }

    pub async fn fetch(
        self,
        Viewpoint { plan, selection, drills, period }: Viewpoint,
        abort: Option<&AbortSignal>,
    ) -> Result<ResultsResponse, ErrorResponse> {
        let (request, start) = (ResultsRequest { plan, selection, drills, period, trying: Vec::new() }, clock::now());
        let answer = self.session.client().results(&request, abort).await;
        if !abort.is_some_and(AbortSignal::aborted) {
            self.is_cheap.try_set_value(answer.is_ok() && clock::now() - start < CHEAP_MS);
        }
        answer
    }
}

impl Guess {
    /// None if it failed. The request is then made in earnest, and meets the failure itself.
    pub async fn answer(self) -> Option<ResultsResponse> {
        self.answer.await.ok()?
    }
}
