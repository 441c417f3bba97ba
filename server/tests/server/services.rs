//! Email, through a real Mailpit. `make test-services` starts it.

use std::env::var;

use calamine::Reader;
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{Client, Served, eventually, text};

fn mailpit(method: reqwest::Method, path: &str, body: Json) -> Vec<u8> {
    chalkline_datasets::install_tls();
    let request = reqwest::Client::new()
        .request(method, format!("{}/api/v1/{path}", var("CHALKLINE_TEST_MAILPIT").unwrap()))
        .json(&body);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(async { request.send().await?.error_for_status()?.bytes().await }).unwrap().to_vec()
}

fn read(path: &str) -> Json {
    serde_json::from_slice(&mailpit(reqwest::Method::GET, path, Json::Null)).unwrap()
}

fn inbox(address: &str) -> Vec<Json> {
    let found = read(&format!("search?query=to:{address}"));
    found["messages"].as_array().unwrap().iter().map(|it| read(&format!("message/{}", text(&it["ID"])))).collect()
}

fn set_mail(admin: &Client, password: Option<&str>, host: &str) {
    let port: u16 = var("CHALKLINE_TEST_SMTP_PORT").unwrap().parse().unwrap();
    let mail = json!({"host": host, "port": port, "user": "charts", "from": "Charts <charts@example.com>"});
    admin.ok("PUT /server-settings", json!({"settings": {"mail": mail}, "mail_password": password}));
}

fn deliver(client: &Client, id: &str, to: &[&str], [attachment, cron]: [&str; 2]) -> String {
    let (schedule, channel) = (json!({"cron": cron, "zone": "UTC"}), json!({"by": "email", "to": to}));
    let delivery = json!({"type": "delivery", "schedule": schedule, "channel": channel, "attachment": attachment});
    text(&client.ok(&format!("POST /dashboards/{id}/routines"), delivery)["id"])
}

#[test]
#[ignore = "needs `make test-services`"]
fn each_recipient_is_emailed_the_rows_that_they_may_see() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let id = ada.build("total sales; sales by region");
    ada.ok(
        &format!("POST /dashboards/{id}/edits"),
        json!({"operations": [{"op": "set_title", "title": "<b>Süd</b> Bcc: x"}]}),
    );
    set_mail(&ada, Some("s3cret"), "localhost");
    for name in ["vic", "max"] {
        ada.hire(name, "viewer");
        ada.ok(&format!("PUT /accounts/{name}"), json!({"email": format!("{name}@example.com")}));
    }
    ada.open_to(&id, "named", json!([{"to": {"person": "vic"}, "rows": [ada.rule(&id, "orders", "Region", "North")]}]));
    let to = ["ops@example.com", "VIC@example.com", "max@example.com", "nobody@elsewhere.example"];
    let routine = deliver(&ada, &id, &to, ["xlsx", "0 8 1 1 *"]);
    let log = ada.ok(&format!("POST /dashboards/{id}/routines/{routine}/test"), Json::Null);
    assert_eq!(
        log.as_array().unwrap().iter().map(|it| text(&it["status"])).collect::<Vec<_>>(),
        ["sent", "sent", "held", "failed"],
        "{log}"
    );
    assert!(inbox("max@example.com").is_empty());

    for (address, total, has_south) in [("ops@example.com", "4,650", true), ("vic@example.com", "2,250", false)] {
        let [email] = &inbox(address)[..] else { panic!("{address}") };
        assert!(
            text(&email["Subject"]).starts_with("[Test] <b>Süd</b>")
                && text(&email["Text"]).contains(&format!("Total sales: {total}"))
        );
        assert!(
            text(&email["HTML"]).contains("&lt;b&gt;Süd")
                && text(&email["HTML"]).contains(&format!("https://charts.example/?d={id}"))
        );
        let part = format!("message/{}/part/{}", text(&email["ID"]), text(&email["Attachments"][0]["PartID"]));
        let mut workbook =
            calamine::Xlsx::new(std::io::Cursor::new(mailpit(reqwest::Method::GET, &part, Json::Null))).unwrap();
        assert_eq!(format!("{:?}", workbook.worksheets()).contains("South"), has_south);
    }
}

#[test]
#[ignore = "needs `make test-services`"]
fn a_password_goes_only_to_its_own_server_and_a_wrong_one_is_named() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let test = || client.call("POST /server-settings/mail-test", json!({"to": "admin@example.com"}));
    test().assert_refused(400, "No mail server");
    set_mail(client, Some("wrong"), "localhost");
    test().assert_refused(400, "535");
    set_mail(client, Some("s3cret"), "localhost");
    set_mail(client, None, "localhost");
    assert_eq!(test().status, 204);
    set_mail(client, None, "127.0.0.1");
    test().assert_refused(400, "no password is stored");
    assert_eq!(inbox("admin@example.com").len(), 1);
}

#[test]
#[ignore = "needs `make test-services`"]
fn the_real_clock_sends_a_pdf_and_tells_the_owner_of_one_that_is_held() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    set_mail(&ada, Some("s3cret"), "localhost");
    ada.ok("PUT /accounts/Ada", json!({"email": "ada@example.com"}));
    let [sound, flawed] = [(); 2].map(|()| ada.build("total sales"));
    let retitle = json!({"op": "update_widget", "id": ada.state(&flawed).dashboard.widgets[0].id, "patch": {"title": "Average profit"}});
    ada.ok(&format!("POST /dashboards/{flawed}/edits"), json!({"operations": [retitle]}));
    deliver(&ada, &sound, &["board@example.com"], ["pdf", "* * * * *"]);
    deliver(&ada, &flawed, &["press@example.com"], ["pdf", "* * * * *"]);
    let [email, notice] = ["board@example.com", "ada@example.com"].map(|address| eventually(|| inbox(address).pop()));
    let part = format!("message/{}/part/{}", text(&email["ID"]), text(&email["Attachments"][0]["PartID"]));
    assert!(mailpit(reqwest::Method::GET, &part, Json::Null).starts_with(b"%PDF"));
    assert!(
        text(&notice["Subject"]).ends_with("a delivery was held") && inbox("press@example.com").is_empty(),
        "{notice}"
    );
}
