//! The routes of live sources, deliveries and alerts.

use chalkline_spec::api::Sending;
use chalkline_spec::{Feed, Routine, RoutineId};
use gloo_net::http::Request;

use super::client::Client;
use super::http::{Answer, fetch, send};

pub enum RoutineCommand {
    Follow(Feed),
    /// With an id, in the place of that one.
    Set(Option<RoutineId>, Box<Routine>),
    End(RoutineId),
    /// With whether to take a source that is in doubt.
    Refresh(RoutineId, bool),
    SendAgain(i64),
}

impl Client {
    pub(super) async fn routine(&self, command: RoutineCommand) -> Answer<()> {
        let route = |rest: &str| format!("{}/{rest}", self.base);
        let request = match command {
            RoutineCommand::Follow(feed) => Request::post(&route("feeds")).json(&feed),
            RoutineCommand::Set(None, routine) => Request::post(&route("routines")).json(&routine),
            RoutineCommand::Set(Some(id), routine) => Request::put(&route(&format!("routines/{id}"))).json(&routine),
            RoutineCommand::End(id) => Request::delete(&route(&format!("routines/{id}"))).build(),
            RoutineCommand::Refresh(id, force) => {
                Request::post(&route(&format!("routines/{id}/refresh?force={force}"))).build()
            }
            RoutineCommand::SendAgain(id) => Request::post(&route(&format!("sendings/{id}/again"))).build(),
        };
        send(request).await.map(drop)
    }

    pub async fn send_test(self, id: RoutineId) -> Answer<Vec<Sending>> {
        fetch(Request::post(&format!("{}/routines/{id}/test", self.base)).build()).await
    }

    pub async fn sendings(self) -> Answer<Vec<Sending>> {
        fetch(Request::get(&format!("{}/sendings", self.base)).build()).await
    }
}
