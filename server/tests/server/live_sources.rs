use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, SystemTime};

use chalkline::Service;
use chalkline_spec::{Feed, Repeats, Routine, Schedule};
use chrono::{TimeDelta, Utc};
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::Desk;
use crate::served::{Served, eventually};
use crate::webhook::Hook;

const HEADER: &str = "Order ID,Region,Sales\n";

/// As if it had been written a while ago, so that nothing waits for it to settle.
fn put(scratch: &Scratch, name: &str, rows: &str) {
    fs::create_dir_all(scratch.path("in")).unwrap();
    let mut file = tempfile::NamedTempFile::new_in(scratch.path(".")).unwrap();
    file.write_all(if rows.starts_with("Order") { rows.to_owned() } else { HEADER.to_owned() + rows }.as_bytes())
        .unwrap();
    file.as_file().set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    file.persist(scratch.path(&format!("in/{name}"))).unwrap();
}

fn place(scratch: &Scratch, name: &str) -> String {
    scratch.path(name).display().to_string()
}

impl Desk {
    async fn following(feed: impl FnOnce(&Scratch) -> Feed) -> Self {
        let scratch = Scratch::empty();
        put(&scratch, "sales-01.csv", "A-1,North,10\nA-2,South,20\n");
        let service = Service::open(Some(&scratch.path("data"))).unwrap();
        let desk = Self { id: service.create_dashboard().unwrap().id, service, scratch };
        desk.set(|settings| settings.private_addresses = true);
        desk.service.follow(&desk.id, feed(&desk.scratch)).await.unwrap();
        desk.act("total sales").await;
        desk
    }

    async fn refreshed(&self, force: bool) -> (String, Option<String>) {
        self.service.refresh_now(&self.id, &self.state().routines[0].id, force).await.ok();
        self.total().await
    }

    /// With why the last refresh failed.
    async fn total(&self) -> (String, Option<String>) {
        let mut state = self.state();
        (self.shown(&state.dashboard.widgets[0]).await, state.freshness.remove(0).failure)
    }
}

fn at(name: &str) -> impl FnOnce(&Scratch) -> Feed {
    move |scratch| Feed { place: place(scratch, name), ..Feed::default() }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refresh_is_reviewed_and_one_that_fails_leaves_the_last_good_data() {
    let desk = Desk::following(at("in/sales-01.csv")).await;
    put(&desk.scratch, "sales-01.csv", "A-1,North,10\nA-2,South,25\n");
    assert_eq!((desk.refreshed(false).await, desk.state().checked.len()), (("35".to_owned(), None), 1));
    let good = desk.state().freshness.remove(0).read_at;
    for (rows, cause) in [
        ("A-1,North,10\nA-2,South,25\nA-3,North,1", "cut short"),
        ("Order ID,Region,Cost\nA-1,North,7\nA-2,South,900\n", "“Total sales” would stop working"),
        ("", "sales-01"),
    ] {
        put(&desk.scratch, "sales-01.csv", rows);
        let (total, failure) = desk.refreshed(false).await;
        assert!(total == "35" && failure.as_ref().unwrap().contains(cause), "{rows}: {total} {failure:?}");
    }
    fs::remove_file(desk.scratch.path("in/sales-01.csv")).unwrap();
    assert!(desk.refreshed(false).await.1.unwrap().contains("no data file"));
    assert_eq!((desk.state().freshness[0].read_at, desk.state().checked.len()), (good, 1));
    let request = serde_json::from_value(json!({"format": "html"})).unwrap();
    let page = desk.service.export(&desk.id, &request).await.unwrap().bytes;
    assert!(String::from_utf8(page).unwrap().contains("could not be refreshed"));

    put(&desk.scratch, "sales-01.csv", "A-1,North,10\nA-2,South,25\nA-3,North,1");
    assert_eq!(desk.refreshed(true).await, ("36".to_owned(), None));
}

#[tokio::test(flavor = "multi_thread")]
async fn refreshes_do_not_fill_the_disk_and_what_the_history_needs_stays() {
    let desk = Desk::following(at("in/sales-01.csv")).await;
    for sales in 1..=4 {
        put(&desk.scratch, "sales-01.csv", &format!("A-1,North,10\nA-2,South,{sales}\n"));
        desk.refreshed(false).await;
    }
    assert_eq!(desk.scratch.versions_and_originals(), [2, 2]);
    let dataset = desk.state().datasets.remove(0).id;
    desk.service.read_again(&desk.id, &dataset, Default::default()).await.unwrap().finished().await;
    put(&desk.scratch, "sales-01.csv", "A-1,North,10\nA-2,South,90\n");
    assert_eq!(desk.refreshed(false).await.0, "100");
    let before = desk.service.history(&desk.id).unwrap().iter().position(|revision| revision.changes_rows).unwrap();
    let desk = desk.restarted();
    desk.service
        .restore(&desk.id, before as u64, serde_json::from_value(json!({"data": true})).unwrap())
        .await
        .unwrap();
    assert_eq!(desk.total().await.0, "14");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_is_stacked_and_no_row_counts_twice_unasked() {
    let desk = Desk::following(at("in/sales-*")).await;
    assert_eq!(desk.state().datasets[0].name, "sales");
    put(&desk.scratch, "sales-02.csv", "A-3,North,100\n");
    put(&desk.scratch, "sales-02 (copy).csv", "A-3,North,100\n");
    put(&desk.scratch, "sales-03.csv.part", "A-4,North,1000\n");
    put(&desk.scratch, "sales-00.csv", "");
    put(&desk.scratch, "other.csv", "A-5,North,1000\n");
    assert_eq!(desk.refreshed(false).await, ("130".to_owned(), None));

    put(&desk.scratch, "sales-03.csv", "A-2,South,20\nA-6,South,4\n");
    let (total, failure) = desk.refreshed(false).await;
    assert!(total == "130" && failure.unwrap().contains("Rows in more than one file"));
    let Routine::Follow { dataset, feed } = desk.state().routines.remove(0).routine else { panic!() };
    let skipping = Routine::Follow { dataset, feed: Feed { repeats: Repeats::Skip, ..feed } };
    desk.service.set_routine(&desk.id, None, skipping).await.unwrap();
    assert_eq!(desk.total().await, ("134".to_owned(), None));

    fs::remove_file(desk.scratch.path("in/sales-01.csv")).unwrap();
    assert_eq!(desk.refreshed(false).await, ("124".to_owned(), None));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_url_is_fetched_on_its_schedule_under_the_rules_for_fetching() {
    let hook = Hook::start().await;
    let serve = |rows: Option<&str>| *hook.file.lock().unwrap() = rows.map(|rows| HEADER.to_owned() + rows);
    serve(Some("A-1,North,1\nA-2,South,2\n"));
    let schedule = Some(Schedule { cron: "0 6 1 1 *".to_owned(), zone: "Asia/Tokyo".to_owned() });
    let desk = Desk::following(|_| Feed { place: hook.url.clone(), schedule, ..Feed::default() }).await;
    let after_years = async |years: i64| {
        desk.service.attend(Utc::now() + TimeDelta::days(366 * years)).await;
        desk.total().await
    };
    serve(Some("A-1,North,1\nA-2,South,5\n"));
    assert_eq!([after_years(0).await, after_years(1).await], [("3".to_owned(), None), ("6".to_owned(), None)]);
    serve(None);
    assert!(after_years(2).await.1.unwrap().contains("404"));
    desk.set(|settings| settings.private_addresses = false);
    assert!(after_years(3).await.1.unwrap().contains("private address"));
}

#[test]
fn serve_follows_a_file_and_reads_none_that_is_still_being_written() {
    let scratch = Scratch::empty();
    put(&scratch, "sales.csv", "A-1,North,10\nA-2,South,20\n");
    let served = Served::start(&scratch, &["in/sales.csv", "--follow"]);
    let (client, id) = (&served.client, crate::served::text(&served.client.ok("GET /dashboards", Json::Null)[0]["id"]));
    client.ask(&id, "total sales");
    client.approve(&id);

    let mut file = File::create(scratch.path("in/sales.csv")).unwrap();
    file.write_all(format!("{HEADER}A-1,North,11\n").as_bytes()).unwrap();
    if cfg!(target_os = "linux") {
        client
            .call(&format!("POST /dashboards/{id}/routines/r1/refresh"), Json::Null)
            .assert_refused(422, "still writing");
    }
    file.write_all(b"A-2,South,22\n").unwrap();
    drop(file);
    assert_eq!(eventually(|| Some(client.figure(&id, json!({}))).filter(|total| *total != 30.0)), 33.0);

    drop(served);
    put(&scratch, "sales.csv", "A-1,North,40\nA-2,South,4\n");
    let Served { client, .. } = &Served::start(&scratch, &["in/../in/sales.csv", "--follow"]);
    assert_eq!(eventually(|| Some(client.figure(&id, json!({}))).filter(|total| *total != 33.0)), 44.0);
    assert_eq!(client.ok("GET /dashboards", Json::Null).as_array().unwrap().len(), 1);
}

#[cfg(unix)]
#[test]
fn an_editor_reaches_only_the_folders_that_an_admin_has_allowed() {
    let scratch = Scratch::with("salaries.csv", "Name,Pay\nAda,1\n");
    put(&scratch, "sales.csv", "A-1,North,10\n");
    std::os::unix::fs::symlink(scratch.path("salaries.csv"), scratch.path("in/link.csv")).unwrap();
    let (_served, ada) = Served::for_a_team(&scratch);
    let (eve, id) = (ada.hire("Eve", "editor"), ada.new_dashboard());
    let follow =
        |name: &str| eve.call(&format!("POST /dashboards/{id}/feeds"), json!({"place": place(&scratch, name)}));
    let allow = |folders: &[String]| ada.ok("PUT /server-settings", json!({"settings": {"folders": folders}}));
    follow("in/sales.csv").assert_refused(403, "Ask an admin");
    allow(&[place(&scratch, "in")]);
    for outside in ["salaries.csv", "missing.csv", "*.csv", "in/link.csv", "in", "inside/a.csv"] {
        follow(outside).assert_refused(403, "not in a folder that is open");
    }
    assert_eq!(follow("in/../salaries.csv").status, 400);
    assert_eq!(follow("in/sales.csv").parsed::<Json>()[0]["rows"], 1);

    allow(&[]);
    ada.call(&format!("POST /dashboards/{id}/routines/r1/refresh"), Json::Null).assert_refused(403, "No folder");
    allow(&[place(&scratch, "")]);
    follow("data/originals/*").assert_refused(403, "own data folder");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_workbooks_sheets_are_refreshed_together_or_not_at_all() {
    let write = |scratch: &Scratch, sheets: &[(&str, f64)]| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        for (name, figure) in sheets {
            let sheet = workbook.add_worksheet().set_name(*name).unwrap();
            sheet.write_row(0, 0, ["Region", name]).unwrap().write_column(1, 0, ["North", "South"]).unwrap();
            sheet.write_column(1, 1, [*figure, 0.5]).unwrap();
        }
        scratch.write("book.xlsx", workbook.save_to_buffer().unwrap());
        at("book.xlsx")(scratch)
    };
    let desk = Desk::following(|scratch| write(scratch, &[("Costs", 1.0), ("Sales", 2.0)])).await;
    write(&desk.scratch, &[("Costs", 1.0), ("Sales", 3.0)]);
    assert_eq!(desk.refreshed(false).await, ("3.50".to_owned(), None));
    write(&desk.scratch, &[("Costs", 9.0)]);
    assert!(desk.refreshed(false).await.1.unwrap().contains("no readable sheet for “Sales”"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_that_ran_twice_or_broke_off_is_held() {
    let rows = |count: u32| (1..=count).map(|n| format!("A-{n},North,{}\n", n % 2)).collect::<String>();
    let desk = Desk::following(|scratch| {
        put(scratch, "sales-01.csv", &rows(40));
        at("in/sales-01.csv")(scratch)
    })
    .await;
    for (next, cause) in
        [(rows(40).repeat(2), "“Order ID” was different in every row"), (rows(19), "from 40 rows to 19")]
    {
        put(&desk.scratch, "sales-01.csv", &next);
        let (total, failure) = desk.refreshed(false).await;
        assert!(total == "20" && failure.as_ref().unwrap().contains(cause), "{failure:?}");
    }
}
