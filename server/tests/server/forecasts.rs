use crate::built::{Built, csv, month};

/// A level of 1,000, which is 1,500 each December, with a small wobble.
fn seasonal(months: usize) -> String {
    csv("Month,Sales", 0..months, |n| format!("{},{}", month(n), if n % 12 == 11 { 1500 } else { 1000 } + n * 7 % 11))
}

#[test]
fn a_forecast_repeats_the_seasons_and_stays_apart_from_the_facts() {
    let built = Built::of("sales.csv", &seasonal(57), &["forecast sales for the next 4 months"]);
    let (widget, forecast) = (built.last(), &built.last()["forecast"]);
    assert_eq!(widget["rows"].as_array().unwrap().len(), 57);
    let points = forecast["points"].as_array().unwrap();
    assert_eq!((points.len(), &points[0]["start"]), (4, &"2024-10-01".into()));
    for (point, truth) in points.iter().zip([1005.0, 1005.0, 1505.0, 1005.0]) {
        let [low, value, high] = ["low", "value", "high"].map(|key| point[key].as_f64().unwrap());
        assert!((value - truth).abs() < 15.0 && low < value && value < high, "{point}");
    }
    assert!(forecast["error"].as_f64().unwrap() < 0.02 && forecast["tested"] == 12, "{forecast}");
}

#[test]
fn a_short_history_or_a_far_reach_is_refused_with_the_reason() {
    for (months, request, reason) in [
        (14, "forecast monthly sales", "at least 24 whole months of history, and there are 14"),
        (30, "forecast sales for the next 24 months", "reach at most 15 ahead"),
    ] {
        let built = Built::of("sales.csv", &seasonal(months), &[request]);
        assert!(built.said().contains(reason), "{}", built.said());
        assert!(built.widgets().iter().all(|widget| widget["forecast"].is_null()));
    }
}

#[test]
fn a_smooth_season_is_found_in_two_years() {
    let warmth = |n: usize| 15.0 - 10.0 * (n as f64 * std::f64::consts::TAU / 12.0).cos();
    let rows = csv("Month,Sales", 0..36, |n| format!("{},{:.2}", month(n), warmth(n) + (n * 7 % 5) as f64 / 10.0));
    let built = Built::of("sales.csv", &rows, &["forecast sales for the next 12 months"]);
    assert!(built.last()["forecast"]["error"].as_f64().unwrap() < 0.05, "{}", built.last()["forecast"]);
}
