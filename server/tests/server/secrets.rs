use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{Client, PASSWORD, Served, text};

const KEYS: [&str; 2] = ["0123456789abcdef0123456789abcdef", "fedcba9876543210fedcba9876543210"];

#[test]
fn secrets_are_encrypted_and_move_to_a_key_from_outside() {
    let scratch = Scratch::empty();
    let database = rusqlite::Connection::open(scratch.path("shop.db")).unwrap();
    database.execute_batch("CREATE TABLE orders (sales); INSERT INTO orders VALUES (4), (5)").unwrap();
    let start = |variables: &str| Served::start_after(&scratch, variables, &[]);
    let Served { client, .. } = &start("");
    let id = client.new_dashboard();
    client.ok(
        &format!("POST /dashboards/{id}/tables"),
        json!({"url": format!("sqlite://{}?table=orders", scratch.path("shop.db").display())}),
    );
    client.ask(&id, "total sales");
    client.approve(&id);
    let mail = json!({"host": "localhost", "user": "me", "from": "a@example.com"});
    client.ok("PUT /server-settings", json!({"settings": {"mail": mail}, "mail_password": "hunter2-smtp"}));
    let copy = |from: &Scratch| {
        let to = Scratch::empty();
        for (name, bytes) in from.files("data") {
            std::fs::create_dir_all(to.path(&name).parent().unwrap()).unwrap();
            to.write(&name, bytes);
        }
        to
    };
    let moved = copy(&scratch);
    // As an earlier release left it.
    moved.write("data/model.key", "ollama http://localhost:11434/\nhunter2-model");
    let outcome = |variables: &str| {
        let Served { client, .. } = &Served::start_after(&moved, variables, &[]);
        let secrets =
            moved.files("data").into_iter().filter(|(name, _)| name.ends_with(".key") || name.contains("login-"));
        for (name, bytes) in secrets {
            assert!(
                !["hunter2", "shop.db"].iter().any(|plain| String::from_utf8_lossy(&bytes).contains(plain)),
                "{name}"
            );
        }
        assert_eq!(client.ok("GET /settings/llm", Json::Null)["has_stored_key"], true);
        client.call(&format!("POST /dashboards/{id}/results"), json!({})).body
    };
    const NINE: &str = "[[{\"int\":9}]]";
    assert!(
        outcome(&format!("CHALKLINE_SECRET_KEY={}", KEYS[0])).contains(NINE) && !moved.path("data/secret.key").exists()
    );
    for wrong in [String::new(), format!("CHALKLINE_SECRET_KEY={}", KEYS[1])] {
        assert!(outcome(&wrong).contains("encrypted with another key"));
    }
    moved.write("key", format!("{}\n", KEYS[1]));
    assert!(outcome(&format!("CHALKLINE_SECRET_KEY_FILE=key CHALKLINE_OLD_SECRET_KEY={}", KEYS[0])).contains(NINE));
    assert!(outcome("CHALKLINE_SECRET_KEY_FILE=key").contains(NINE));
    assert!(moved.run_after("CHALKLINE_SECRET_KEY=short", &["serve", "--port", "0"]).stderr.contains("openssl rand"));
}

#[test]
fn a_restore_revives_no_revoked_token_or_link_unasked() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let (id, leaked, kept) = (ada.build("total sales"), ada.with_token(), ada.with_token());
    let link = ada.share(&id);
    assert_eq!(scratch.run(&["backup", "monday.zip", "--data-dir", "data"]).status, 0);
    ada.ok(&format!("DELETE /tokens/{}", text(&ada.ok("GET /tokens", Json::Null)[0]["id"])), Json::Null);
    ada.ok(&format!("DELETE /dashboards/{id}/link"), Json::Null);
    let in_force = |server: &Served| {
        let opens = |client: &Client, id: &str| {
            client.at(&server.client).call(&format!("GET /dashboards/{id}"), Json::Null).status == 200
        };
        [opens(&leaked, &id), opens(&server.client, &link), opens(&kept, &id)]
    };
    let restore = |into: &Scratch, flags: &[&str]| {
        let backup = scratch.path("monday.zip").display().to_string();
        into.run(&[&["restore", &backup, "--replace", "--data-dir", "data"], flags].concat()).stdout
    };
    let elsewhere = |flags: &[&str]| {
        let other = Scratch::empty();
        (restore(&other, flags), in_force(&Served::start(&other, &crate::served::FOR_A_TEAM)))
    };
    assert!(restore(&scratch, &[]).contains("revoked since are left out: 2"));
    assert_eq!([in_force(&served), elsewhere(&[]).1], [[false, false, true]; 2]);

    drop(served);
    std::fs::remove_dir_all(scratch.path("data")).unwrap();
    let (told, after_a_loss) = elsewhere(&[]);
    assert!(told.contains("--revive") && after_a_loss == [false; 3], "{told}");
    assert_eq!(elsewhere(&["--revive"]).1, [true; 3]);
}

#[test]
fn a_strangers_wrong_passwords_do_not_lock_the_owner_out() {
    let scratch = Scratch::empty();
    let (Served { client, .. }, _) = &Served::for_a_team(&scratch);
    let cookies = client.log_in("Ada", PASSWORD).head;
    let mark = cookies
        .lines()
        .find_map(|line| line.strip_prefix("set-cookie: chalkline-browser=")?.split(';').next())
        .unwrap();
    let stranger = client.with("x-forwarded-for", "192.0.2.1, 192.0.2.66");
    (0..5).for_each(|_| assert_eq!(stranger.log_in("Ada", "a wrong guess").status, 401));
    let forged = format!("chalkline-browser=0{mark}");
    let tries = [
        stranger.clone(),
        stranger.with("x-forwarded-for", "192.0.2.2, 192.0.2.66"),
        stranger.with("cookie", &forged),
        stranger.with("cookie", &format!("chalkline-browser={mark}")),
        client.with("x-forwarded-for", "192.0.2.7"),
    ];
    assert_eq!(tries.map(|client| client.log_in("Ada", PASSWORD).status), [429, 429, 429, 204, 204]);
}
