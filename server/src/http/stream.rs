//! The event stream. It is read from the store, so a slow or returning tab misses nothing.

use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use chalkline_spec::DashboardId;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use super::gate::App;
use super::refusal::Options;
use crate::{Service, ServiceError};

const RECONNECT_AFTER: Duration = Duration::from_secs(1);

#[derive(Deserialize, JsonSchema)]
pub(super) struct StreamOptions {
    #[serde(default)]
    after: u64,
}

pub(super) async fn events(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Options(options): Options<StreamOptions>,
    headers: HeaderMap,
) -> Result<Sse<impl Stream<Item = Result<Event, ServiceError>>>, ServiceError> {
    let resumed = headers.get("last-event-id").and_then(|last| last.to_str().ok()?.parse().ok());
    let mut changes = service.session(&id)?.watch();
    changes.mark_changed();
    let start = Some((changes, resumed.unwrap_or(options.after)));
    let batches = stream::try_unfold(start, move |place| {
        let (service, id) = (service.clone(), id.clone());
        async move {
            let Some((mut changes, sent)) = place else { return Ok(None) };
            tokio::select! {
                _ = changes.changed() => {}
                () = service.expiry() => {}
                () = service.closing() => return Ok(None),
            }
            let is_closed = changes.borrow().is_closed;
            let (events, place) = if is_closed || !service.is_still_admitted() {
                (vec![Event::default().event("reset").data("{}")], None)
            } else {
                catch_up(&service, &id, sent).await.map(|(events, sent)| (events, Some((changes, sent))))?
            };
            Ok::<_, ServiceError>(Some((stream::iter(events).map(Ok), place)))
        }
    });
    Ok(Sse::new(batches.try_flatten()).keep_alive(KeepAlive::default()))
}

/// The entries after `sent`, then the state that they lead to, and that state's sequence number.
async fn catch_up(service: &Service, id: &DashboardId, sent: u64) -> Result<(Vec<Event>, u64), ServiceError> {
    let state = service.state(id).await?;
    let mut events = Vec::new();
    for event in service.events_after(id, sent)?.iter().take_while(|event| event.sequence <= state.sequence) {
        events.push(Event::default().event("entry").id(event.sequence.to_string()).data(serde_json::to_string(event)?));
    }
    events.push(Event::default().event("state").retry(RECONNECT_AFTER).data(serde_json::to_string(&state)?));
    Ok((events, state.sequence))
}
