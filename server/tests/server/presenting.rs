//! Maps, targets, lists of rows, sections and pages.

use serde_json::json;

use crate::built::Built;
use crate::command::Scratch;

const TICKETS: &str =
    "Ticket ID,Team,Status,Hours\nT1,Red,Open,4\nT2,Red,Closed,6\nT3,Blue,Open,19\nT4,Teal,Closed,30\n";

#[test]
fn a_map_finds_places_by_name_or_code_and_lists_the_rest() {
    let countries = "Country,Sales\nFrance,5\nDE,7\nUSA,11\nunited kingdom,3\nSingapore,2\nAtlantis,13\n";
    let built = Built::of("sales.csv", countries, &["map of sales by country"]);
    let note = built.last()["note"].as_str().unwrap();
    assert!(built.last()["kind"] == "map" && note.contains("Atlantis") && !note.contains("Singapore"), "{note}");

    let scratch = Scratch::with("sales.csv", "State,Sales\nTX,5\nGeorgia,7\nAlaska,1\nCA,9\n");
    for (file, tip) in [("map.svg", "Georgia: 7"), ("map.html", "Texas (TX): 5")] {
        assert_eq!(scratch.run(&["build", "sales.csv", "--ask", "map sales by state", "--out", file]).status, 0);
        let picture = std::fs::read_to_string(scratch.path(file)).unwrap();
        assert!(picture.contains(tip) && !picture.contains("Not on the map"), "{file}");
    }
}

#[test]
fn coordinates_are_drawn_as_points_and_other_columns_are_refused() {
    let sites = "Site,Latitude,Longitude,Visits\nA,53.74,-0.33,5\nB,53.96,-1.08,7\nA,53.74,-0.33,4\nC,51.38,-2.36,1\n";
    let built = Built::of("sites.csv", sites, &["map of visits"]);
    assert!(built.last()["rows"].as_array().unwrap().contains(&json!(["A", 53.74, -0.33, 9])), "{}", built.last());
    let refused = Built::of("tickets.csv", TICKETS, &["map of hours by team"]);
    assert!(refused.widgets().is_empty() && refused.said().contains("countries"), "{}", refused.said());
}

#[test]
fn a_target_is_met_near_or_missed_in_words() {
    for (words, status) in [
        ("set the hours target to 59", "On target"),
        ("set the hours target to 65", "Near target"),
        ("set the hours target to 66", "Off target"),
        ("set the hours target to 50, lower is better", "Off target"),
        ("green above 100, red below 50", "Near target"),
    ] {
        assert_eq!(Built::of("tickets.csv", TICKETS, &["total hours", words]).last()["status"], status, "{words}");
    }
}

#[test]
fn each_row_of_a_table_is_marked_against_its_target_by_more_than_colour() {
    let scratch = Scratch::with("tickets.csv", TICKETS);
    let asks = ["--ask", "a table of total hours by team", "--ask", "set the hours target to 20"];
    assert_eq!(scratch.run(&[&["build", "tickets.csv", "--out", "out.svg"], &asks[..]].concat()).status, 0);
    let picture = std::fs::read_to_string(scratch.path("out.svg")).unwrap();
    for marked in ["✗ 10", "! 19", "✓ 30"] {
        assert!(
            picture.contains(marked) || picture.contains(&marked.rsplit(' ').collect::<Vec<_>>().join(" ")),
            "{marked}"
        );
    }
}

#[test]
fn a_list_shows_the_rows_themselves() {
    let built = Built::of("tickets.csv", TICKETS, &["list the open tickets"]);
    let rows = built.last()["rows"].as_array().unwrap();
    assert_eq!(rows.iter().map(|row| row[0].as_str().unwrap()).collect::<Vec<_>>(), ["T1", "T3"]);
    assert!(rows[1].as_array().unwrap().contains(&json!(19)), "{rows:?}");
    let whole = Built::of("tickets.csv", TICKETS, &["list the open tickets with all columns"]);
    assert_eq!(whole.last()["rows"][1], json!(["T3", "Blue", "Open", 19]));
    let named = Built::of("tickets.csv", TICKETS, &["list ticket ID, hours and team"]);
    assert_eq!(named.last()["rows"][3], json!(["T4", 30, "Teal"]));
}

#[test]
fn a_page_of_the_dashboard_starts_a_page_of_the_pdf_on_the_paper_asked_for() {
    let scratch = Scratch::with("tickets.csv", TICKETS);
    let pdf = |more: &[&str]| {
        let build = ["build", "tickets.csv", "--out", "out.pdf", "--ask", "total hours; hours by team"];
        assert_eq!(scratch.run(&[&build, more].concat()).status, 0);
        let text = String::from_utf8_lossy(&std::fs::read(scratch.path("out.pdf")).unwrap()).into_owned();
        let width =
            |after: &str| after.split(['[', ' ']).filter_map(|it| it.parse::<f64>().ok()).nth(2).unwrap().round();
        text.split("/MediaBox").skip(1).map(width).collect::<Vec<_>>()
    };
    assert_eq!(pdf(&[]), [842.0]);
    assert_eq!(pdf(&["--paper", "letter", "--ask", "move hours by team to a new page called Teams"]), [792.0; 2]);
}
