//! Addresses, SQLite files, and Trino's protocol against a scripted server that injects faults.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use chalkline_spec::api::DatabaseRequest;
use serde_json::{Value as Json, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::command::Scratch;
use crate::desk::Desk;
use crate::served::Served;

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
async fn a_page_whose_connection_drops_is_asked_for_again_and_counted_once() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("trino://me@{}/lake", listener.local_addr().unwrap());
    let reply = |body: Json| {
        format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.to_string().len())
    };
    let first = reply(json!({"nextUri": "http://inner:1/next", "data": [["s", "one"]]}));
    let last = reply(json!({"data": [["s", "two"]]}));
    let heard = tokio::spawn(async move {
        let mut heard = Vec::new();
        for sent in [&first[..], "", &last[..last.len() - 5], &last] {
            let (mut socket, mut request) = (listener.accept().await.unwrap().0, Vec::new());
            socket.read_buf(&mut request).await.unwrap();
            socket.write_all(sent.as_bytes()).await.unwrap();
            socket.shutdown().await.unwrap();
            socket.read_to_end(&mut request).await.ok();
            heard.extend(String::from_utf8_lossy(&request).split(" HTTP").next().map(str::to_owned));
        }
        heard
    });
    let tables = Desk::new().await.service.database_tables(&DatabaseRequest { url, ..Default::default() }).await;
    assert_eq!(tables.unwrap(), ["s.one", "s.two"]);
    assert_eq!(heard.await.unwrap(), ["POST /v1/statement", "GET /next", "GET /next", "GET /next"]);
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
        (format!("mysql://me:hush@{host}/shop"), "cannot be reached"),
        (format!("mariadb://me:hush@{host}/shop?channel_binding=require"), "its options can be"),
        (format!("oracle://me:hush@{host}/shop"), "does not start with"),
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

fn write_shop(scratch: &Scratch, name: &str) {
    let script = "CREATE TABLE orders (order_id INTEGER PRIMARY KEY, ordered TEXT, shop_id INTEGER, sales NUMERIC);
        INSERT INTO orders VALUES (1, '2024-01-31', 1, 1.5), (2, '2024-02-01', 2, 2), (3, '2024-02-29', 1, 4);
        CREATE TABLE shops (shop_id INTEGER PRIMARY KEY, town TEXT); INSERT INTO shops VALUES (1, 'Ely'), (2, 'Rye');
        CREATE TABLE returns (order_id INTEGER); CREATE VIEW stale AS SELECT * FROM dropped";
    rusqlite::Connection::open(scratch.path(name)).unwrap().execute_batch(script).unwrap();
}

#[test]
fn a_sqlite_file_named_on_the_command_line_is_connected_whole_and_left_as_it_was() {
    let (scratch, name) = (Scratch::empty(), "in/my shop #1?.db");
    std::fs::create_dir(scratch.path("in")).unwrap();
    write_shop(&scratch, name);
    let before = scratch.files("in");
    let described = scratch.run(&["inspect", name]).stdout;
    assert!(
        described.contains("“returns”, which has no rows") && described.contains("“stale”, which cannot"),
        "{described}"
    );

    let built = scratch.run(&["build", name, "--ask", "sales by town", "--json", "--out", "shop.yaml"]);
    assert_eq!(built.status, 0, "{}", built.stderr);
    assert_eq!(built.json()["widgets"][0]["rows"], json!([["Ely", 5.5], ["Rye", 2.0]]));
    assert_eq!(scratch.run(&["review", "shop.yaml"]).status, 0);
    assert_eq!(scratch.files("in"), before);

    // A plain path in a dashboard file starts from its folder, as any file's does.
    let yaml = std::fs::read_to_string(scratch.path("shop.yaml")).unwrap();
    let by_name =
        |line: &str| line.split_once("file: ").map_or(line.to_owned(), |(start, _)| format!("{start}file: near.db"));
    scratch.write("in/near.yaml", Vec::from_iter(yaml.lines().map(by_name)).join("\n"));
    std::fs::rename(scratch.path(name), scratch.path("in/near.db")).unwrap();
    assert_eq!(scratch.run(&["review", "in/near.yaml"]).status, 0);
    assert!(scratch.run(&["review", "shop.yaml"]).stderr.contains("there is no such file"));
}

#[test]
fn a_served_sqlite_file_is_read_afresh_and_chalklines_own_is_refused_under_any_name() {
    let scratch = Scratch::empty();
    write_shop(&scratch, "shop.sqlite");
    drop(Served::start(&scratch, &["shop.sqlite"]));
    let Served { client, .. } = &Served::start(&scratch, &["shop.sqlite"]);
    let dashboards = client.ok("GET /dashboards", json!(null));
    let [dashboard] = &dashboards.as_array().unwrap()[..] else { panic!("{dashboards}") };
    let id = dashboard["id"].as_str().unwrap();
    client.ask(id, "total sales");
    assert_eq!((client.approve(id).datasets.len(), client.figure(id, json!({}))), (2, 7.5));
    let shop = rusqlite::Connection::open(scratch.path("shop.sqlite")).unwrap();
    shop.execute_batch("INSERT INTO orders VALUES (4, '2024-03-01', 2, 8)").unwrap();
    assert_eq!(client.figure(id, json!({})), 15.5);

    let own = scratch.path("data/chalkline.sqlite");
    std::os::unix::fs::symlink(&own, scratch.path("link.db")).unwrap();
    let copy = format!("VACUUM INTO '{}'", scratch.path("copy.db").display());
    rusqlite::Connection::open(&own).unwrap().execute_batch(&copy).unwrap();
    for path in [own, scratch.path("link.db"), scratch.path("copy.db")] {
        let request = json!({"url": format!("sqlite://{}", path.display()), "tables": ["accounts"]});
        client.call(&format!("POST /dashboards/{id}/tables"), request).assert_refused(400, "Chalkline's own database");
    }
}
