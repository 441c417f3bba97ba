//! The event stream. It is read from the store, so a slow or returning tab misses nothing.

use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use chalkline_spec::DashboardId;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use super::refusal::Options;
use crate::{Service, ServiceError};

const RECONNECT_AFTER: Duration = Duration::from_secs(1);

#[derive(Deserialize, JsonSchema)]
pub(super) struct StreamOptions {
    #[serde(default)]
    after: u64,
}

pub(super) async fn events(
    State(service): State<Service>,
    Path(id): Path<DashboardId>,
    Options(options): Options<StreamOptions>,
    headers: HeaderMap,
) -> Result<Sse<impl Stream<Item = Result<Event, ServiceError>>>, ServiceError> {
    let resumed = headers.get("last-event-id").and_then(|last| last.to_str().ok()?.parse().ok());
    let mut changes = service.session(&id)?.watch();
    changes.mark_changed();
    let batches = stream::try_unfold((changes, resumed.unwrap_or(options.after)), move |(mut changes, sent)| {
        let (service, id) = (service.clone(), id.clone());
        async move {
            if changes.changed().await.is_err() {
                return Ok(None);
            }
            let (events, sent) = catch_up(&service, &id, sent).await?;
            Ok::<_, ServiceError>(Some((stream::iter(events).map(Ok), (changes, sent))))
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
