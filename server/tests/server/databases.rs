//! Addresses, and Trino's protocol against a scripted server that injects faults.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use chalkline_spec::api::DatabaseRequest;
use serde_json::{Value as Json, json};

use crate::desk::Desk;

#[derive(Default)]
struct Script {
    /// Once they run out, it says that the query is still running.
    replies: VecDeque<(u16, Json)>,
    heard: Vec<String>,
}

async fn reply(State(script): State<Arc<Mutex<Script>>>, method: Method, uri: Uri) -> (StatusCode, String) {
    let mut script = script.lock().unwrap();
    script.heard.push(format!("{method} {uri}"));
    let (status, body) = script.replies.pop_front().unwrap_or((200, json!({"nextUri": "http://inner:1/running"})));
    (StatusCode::from_u16(status).unwrap(), body.to_string())
}

/// The tables or the refusal, and the requests that were made.
async fn listing(options: &str, replies: Vec<(u16, Json)>) -> (Result<Vec<String>, String>, Vec<String>) {
    let script = Arc::new(Mutex::new(Script { replies: replies.into(), ..Script::default() }));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("trino://me@{}/lake{options}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().fallback(reply).with_state(script.clone())).into_future());
    let tables = Desk::new().await.service.database_tables(&DatabaseRequest { url, ..Default::default() }).await;
    (tables.map_err(|error| error.to_string()), script.lock().unwrap().heard.clone())
}

#[tokio::test(flavor = "multi_thread")]
async fn every_page_is_followed_on_the_host_that_was_named_and_a_busy_gateway_is_tried_again() {
    let replies = vec![
        (503, json!({})),
        (200, json!({"nextUri": "http://inner:1/v1/statement/a?slug=1"})),
        (200, json!({"nextUri": "http://inner:1/v1/statement/b", "data": [["s", "one"]]})),
        (429, json!({})),
        (200, json!({"data": [["s", "two"]]})),
    ];
    let (tables, heard) = listing("", replies).await;
    assert_eq!(tables.unwrap(), ["s.one", "s.two"]);
    let paths = [
        "POST /v1/statement",
        "POST /v1/statement",
        "GET /v1/statement/a?slug=1",
        "GET /v1/statement/b",
        "GET /v1/statement/b",
    ];
    assert_eq!(heard, paths);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failure_after_some_rows_gives_none_of_them() {
    for (last, told) in
        [((200, json!({"error": {"message": "Worker lost"}})), "Worker lost"), ((500, json!({})), "status 500")]
    {
        let first = (200, json!({"nextUri": "http://inner:1/next", "data": [["s", "one"]]}));
        assert!(listing("", vec![first, last]).await.0.unwrap_err().contains(told));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_query_that_runs_too_long_is_deleted() {
    let (refusal, heard) = listing("?timeout=2", Vec::new()).await;
    assert!(refusal.unwrap_err().contains("gave no answer in 2 s"));
    assert!(heard.contains(&"DELETE /running".to_owned()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_address_or_a_database_that_is_down_is_named_without_the_password_and_changes_nothing() {
    let (desk, socket) = (Desk::new().await, tokio::net::TcpSocket::new_v4().unwrap());
    // Bound and never listening, so that it refuses.
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let (before, host) = (desk.state(), socket.local_addr().unwrap());
    for (url, told) in [
        (format!("postgres://me:hush@{host}/shop"), "cannot be reached"),
        (format!("trino://me:hush@{host}/lake"), "cannot be reached"),
        (format!("trino://me:hush@{host}/lake?sslmode=disable"), "only over TLS"),
        (format!("postgres://{host}/shop"), "needs a user"),
        (format!("postgres://me:hush@{host}"), "must name one database"),
        (format!("postgres://me:1/hush@{host}/shop"), "out of place"),
        (format!("postgres://me@{host}/shop?password=hush"), "its options can be"),
        (format!("mysql://me:hush@{host}/shop"), "does not start with"),
    ] {
        let refusal = desk
            .service
            .connect(&desk.id, &DatabaseRequest { url, ..Default::default() })
            .await
            .unwrap_err()
            .to_string();
        assert!(refusal.contains(told) && !refusal.contains("hush"), "{refusal}");
    }
    assert_eq!(desk.state(), before);
}
