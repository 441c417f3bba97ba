use axum::body::{Body, to_bytes};
use axum::http::request::Builder;
use axum::http::{Request, StatusCode};
use axum::response::Response;
use chalkline::http::{Site, router};
use futures::StreamExt;
use serde_json::{Value as Json, json};
use tower::ServiceExt;

use crate::desk::Desk;

fn request(desk: &Desk, method: &str, route: &str) -> Builder {
    let builder = Request::builder().method(method).uri(format!("/api/v1/dashboards/{}{route}", desk.id));
    builder.header("host", "127.0.0.1:7341").header("content-type", "application/json")
}

async fn answer(desk: &Desk, request: Builder, body: impl ToString) -> Response {
    router(desk.service.clone(), Site::Local)
        .oneshot(request.body(Body::from(body.to_string())).unwrap())
        .await
        .unwrap()
}

async fn call(desk: &Desk, request: Builder, body: impl ToString) -> (StatusCode, Json) {
    let response = answer(desk, request, body).await;
    let status = response.status();
    (status, serde_json::from_slice(&to_bytes(response.into_body(), usize::MAX).await.unwrap()).unwrap_or_default())
}

#[tokio::test(flavor = "multi_thread")]
async fn refusals_have_one_shape_and_a_stable_code() {
    let desk = Desk::new().await;
    let retitle = json!({"operations": [{"op": "set_title", "title": "Mine"}]}).to_string();
    let cases = [
        ("/edits?actor=agent", retitle.as_str(), 409, "plan_readonly"),
        ("/plans/abc/approve", "", 409, "plan_not_pending"),
        ("/undo", "", 409, "nothing_to_undo"),
        ("/messages", "{", 400, "invalid_request"),
        ("/messages", r#"{"text": " "}"#, 400, "invalid_request"),
        ("/files", "", 400, "invalid_request"),
        ("/files?name=empty.csv", "", 422, "unreadable_file"),
        ("x/undo", "", 404, "not_found"),
        ("/nowhere", "", 404, "not_found"),
    ];
    for (route, body, status, code) in cases {
        let (got, error) = call(&desk, request(&desk, "POST", route), body).await;
        assert_eq!((got.as_u16(), &error["code"]), (status, &json!(code)), "{route}");
        assert!(error["message"].is_string());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn another_sites_page_can_neither_read_nor_approve() {
    let desk = Desk::new().await;
    let approval = format!("/plans/{}/approve", desk.plan("total sales").await.hash);
    let (status, _) = call(&desk, request(&desk, "POST", &approval).header("origin", "http://other.example"), "").await;
    assert_eq!((status, desk.state().pending.is_some()), (StatusCode::FORBIDDEN, true));

    let (status, _) = call(&desk, Request::get("/api/v1/dashboards").header("host", "other.example:7341"), "").await;
    assert_eq!(status, StatusCode::FORBIDDEN);

    let (status, _) =
        call(&desk, request(&desk, "POST", &approval).header("origin", "http://127.0.0.1:7341"), "").await;
    assert_eq!(status, StatusCode::ACCEPTED);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_returning_tab_gets_exactly_the_entries_it_missed_and_then_the_state() {
    let desk = Desk::new().await;
    desk.plan("total sales").await;
    let last = desk.state().sequence;
    let response = answer(&desk, request(&desk, "GET", "/events").header("last-event-id", last - 2), "").await;
    let frames: Vec<_> = response.into_body().into_data_stream().take(3).collect().await;
    let frames: Vec<String> =
        frames.into_iter().map(|frame| String::from_utf8(frame.unwrap().into()).unwrap()).collect();

    assert!(frames[0].starts_with(&format!("event: entry\nid: {}\n", last - 1)));
    assert!(frames[1].contains(r#""type":"plan_ready""#));
    assert!(frames[2].starts_with("event: state\n"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_selection_narrows_the_numbers_and_a_dropdown_can_be_searched() {
    let desk = Desk::new().await;
    desk.act("total sales").await;
    let dataset = desk.state().datasets[0].id.clone();
    let clause = json!({"field": {"by": "column", "column": "Region"}, "test": {"one_of": [{"text": "North"}]}});
    let selection = json!({"selection": [{"source": {"filter": "f1"}, "dataset": dataset, "clause": clause}]});
    let (_, results) = call(&desk, request(&desk, "POST", "/results"), selection).await;
    assert_eq!(results["widgets"][0]["table"]["Ok"]["rows"], json!([[{"int": 2250}]]));
    assert_eq!(results["rows"], json!([{"dataset": dataset, "selected": 15, "total": 30}]));

    let (_, choices) = call(
        &desk,
        request(&desk, "POST", "/values"),
        json!({"dataset": dataset, "column": "Channel", "search": "HO"}),
    )
    .await;
    let expected = json!([{"value": {"text": "Phone"}, "count": 10}, {"value": {"text": "Shop"}, "count": 10}]);
    assert_eq!(choices, json!({"values": expected, "matching": 2}));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_openapi_document_is_whole_and_each_of_its_routes_answers() {
    let desk = Desk::new().await;
    let at = |method: &str, path: &str| {
        Request::builder().method(method).uri(format!("/api/v1{path}")).header("host", "127.0.0.1:7341")
    };
    let (_, document) = call(&desk, at("GET", "/openapi.json"), "").await;
    for reference in document.to_string().split(r##""$ref":"#"##).skip(1) {
        assert!(document.pointer(reference.split('"').next().unwrap()).is_some(), "{reference:.60}");
    }
    let schemes = &document["components"]["securitySchemes"];
    assert_eq!([&schemes["token"]["scheme"], &schemes["session"]["name"]], ["bearer", "chalkline"]);
    let security = [&document["security"], &document["paths"]["/login"]["post"]["security"]].map(Json::to_string);
    assert_eq!(security, [r#"[{"token":[]},{"session":[]}]"#, "[]"]);
    let approve = &document["paths"]["/dashboards/{id}/plans/{hash}/approve"]["post"];
    let names: Vec<&Json> =
        approve["parameters"].as_array().unwrap().iter().map(|parameter| &parameter["name"]).collect();
    assert_eq!(names, ["id", "hash", "accept_unbound", "fresh"]);

    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let (status, body) = call(&desk, at(&method.to_uppercase(), &path.replace(['{', '}'], "")), "").await;
            let is_refused = ["invalid_request", "not_found"].iter().any(|code| body["code"] == *code)
                && !body.to_string().contains("nothing at this address");
            assert!(
                is_refused || operation["responses"].get(status.as_str()).is_some(),
                "{method} {path}: {status} {body}"
            );
        }
    }
    assert_eq!(call(&desk, at("DELETE", "/settings"), "").await.1["code"], "wrong_method");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_app_is_sent_compressed_to_those_who_can_read_it_and_not_again_while_unchanged() {
    let desk = Desk::new().await;
    let get = || Request::get("/assets/start.js").header("host", "127.0.0.1:7341");
    let plain = answer(&desk, get(), "").await;
    assert!(!plain.headers().contains_key("content-encoding"));
    assert_eq!(
        answer(&desk, get().header("accept-encoding", "gzip, br"), "").await.headers()["content-encoding"],
        "br"
    );
    for (tag, status) in [(plain.headers()["etag"].to_str().unwrap(), 304), ("W/\"older\"", 200)] {
        assert_eq!(answer(&desk, get().header("if-none-match", tag), "").await.status(), status);
    }
}
