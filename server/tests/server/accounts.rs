use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{Client, FOR_A_TEAM, PASSWORD, Served, text};

fn role(client: &Client) -> Result<String, u16> {
    let reply = client.call("GET /identity", Json::Null);
    if reply.status == 200 { Ok(text(&reply.parsed::<Json>()["role"])) } else { Err(reply.status) }
}

#[test]
fn serving_a_team_needs_a_first_admin_from_the_command_line() {
    let scratch = Scratch::with("password", PASSWORD);
    let refused = scratch.run(&[&["serve", "--port", "0"][..], &FOR_A_TEAM].concat());
    assert!(refused.status == 2 && refused.stderr.contains("chalkline user add"), "{}", refused.stderr);

    let add = |input: &str, name: &str, role: &str| scratch.run_after(input, &["user", "add", name, "--role", role]);
    assert!(add("<password", "Eve", "editor").stderr.contains("no admin"));
    assert!(add("</dev/null", "Ada", "admin").stderr.contains("10 to 256 characters"));
    assert_eq!(add("<password", "Ada", "admin").status, 0);
    assert!(add("<password", "ADA", "viewer").stderr.contains("already an account"));
    assert_eq!(
        [&["user", "remove", "Ada"][..], &["user", "role", "Ada", "viewer"]].map(|it| scratch.run(it).status),
        [2, 2]
    );
    assert_eq!(scratch.run(&["user", "list"]).stdout, "Ada\tadmin\n");
}

#[test]
fn a_session_is_a_guarded_cookie_that_expires_and_no_secret_is_stored() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let proxied = served.client.with("origin", "https://charts.example").with("x-forwarded-for", "192.0.2.1");
    let reply = proxied.log_in(" ada ", PASSWORD);
    let (cookie, guards) = reply.header("set-cookie").split_once("; ").unwrap();
    assert_eq!(guards, "HttpOnly; SameSite=Strict; Secure; Path=/; Max-Age=43200");
    ada.with("origin", "https://other.example")
        .call("POST /dashboards", Json::Null)
        .assert_refused(403, "foreign_origin");

    let token = text(&ada.ok("POST /tokens", json!({"name": "Nightly"}))["secret"]);
    let stored =
        String::from_utf8_lossy(&scratch.files("data").into_values().flatten().collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("$argon2id$"));
    assert_eq!([PASSWORD, &token, cookie.split_once('=').unwrap().1].map(|secret| stored.contains(secret)), [false; 3]);

    let second = served.client.with("cookie", cookie);
    second.ok("POST /logout", Json::Null);
    assert_eq!((role(&second), role(&ada)), (Err(401), Ok("admin".to_owned())));
    let database = rusqlite::Connection::open(scratch.path("data/chalkline.sqlite")).unwrap();
    database.execute("UPDATE passes SET expires_at = expires_at - 12 * 3600", []).unwrap();
    let program = served.client.with("authorization", &format!("Bearer {token}"));
    assert_eq!((role(&ada), role(&program)), (Err(401), Ok("admin".to_owned())));
}

#[test]
fn guessing_is_cut_off_and_tells_nothing_of_who_exists() {
    let scratch = Scratch::empty();
    let (Served { client, .. }, ada) = &Served::for_a_team(&scratch);
    assert_eq!(client.log_in("Nobody", PASSWORD).body, client.log_in("Ada", "a first guess").body);
    (0..4).for_each(|_| client.log_in("Ada", "another guess").assert_refused(401, "wrong_password"));
    client.log_in("Ada", PASSWORD).assert_refused(429, "15 minutes");
    assert!(role(ada).is_ok());
}

#[test]
fn a_change_to_an_account_holds_at_once_even_for_an_open_stream() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let (eve, id) = (ada.hire("Eve", "editor"), ada.new_dashboard());
    let (program, mut stream) = (eve.with_token(), eve.watch(&id));
    ada.ok("PUT /accounts/Eve", json!({"role": "viewer"}));
    Client::read_until(&mut stream, "event: reset");
    assert_eq!([role(&eve).unwrap(), role(&program).unwrap()], ["viewer"; 2]);

    let revoke = format!("DELETE /tokens/{}", text(&eve.ok("GET /tokens", Json::Null)[0]["id"]));
    assert_eq!([&ada, &eve].map(|client| client.call(&revoke, Json::Null).status), [404, 204]);
    assert_eq!(role(&program), Err(401));

    let program = eve.with_token();
    eve.call("PUT /password", json!({"old": "not the old one", "new": "a longer secret"})).assert_refused(401, "wrong");
    eve.ok("PUT /password", json!({"old": PASSWORD, "new": "a longer secret"}));
    assert_eq!((role(&eve), served.client.log_in("Eve", "a longer secret").status), (Err(401), 204));
    assert_eq!(scratch.run(&["user", "remove", "Eve", "--data-dir", "data"]).status, 0);
    assert_eq!(role(&program), Err(401));
}

#[test]
fn approvals_and_history_name_who_acted() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let id = ada.hire("Eve", "editor").build("total sales");
    ada.ok(&format!("POST /dashboards/{id}/edits"), json!({"operations": [{"op": "set_title", "title": "Ours"}]}));
    let history = ada.ok(&format!("GET /dashboards/{id}/history"), Json::Null);
    let who: Vec<Json> = history.as_array().unwrap().iter().map(|step| json!([step["actor"], step["by"]])).collect();
    assert_eq!(who, [json!(["person", "Eve"]), json!(["agent", "Eve"]), json!(["person", "Ada"])]);
    assert!(ada.conversation(&id).contains(r#""type":"plan_approved","version":1,"by":"Eve""#));
}
