//! Times as the viewer's own clock has them. Each is in milliseconds since 1970.

use chalkline_spec::wording::counted;
use chrono::{DateTime, TimeDelta};
use js_sys::{Array, Date, Intl, Object, Reflect};
use wasm_bindgen::JsValue;

pub fn now() -> i64 {
    Date::now() as i64
}

/// By its IANA name.
pub fn zone() -> String {
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    Reflect::get(&options, &"timeZone".into()).ok().and_then(|zone| zone.as_string()).unwrap_or("UTC".to_owned())
}

/// "4 Jan 2027, 08:00".
pub fn moment(at: i64) -> String {
    let behind = TimeDelta::minutes(Date::new(&JsValue::from_f64(at as f64)).get_timezone_offset() as i64);
    let local = DateTime::from_timestamp_millis(at).and_then(|at| at.checked_sub_signed(behind));
    local.map(|at| at.format("%-d %b %Y, %H:%M").to_string()).unwrap_or_default()
}

/// "3 hours ago".
pub fn age(at: i64, now: i64) -> String {
    match (now - at) / 60_000 {
        ..1 => "just now".to_owned(),
        minutes @ ..60 => counted(minutes, "minute") + " ago",
        minutes @ ..2880 => counted(minutes / 60, "hour") + " ago",
        minutes => counted(minutes / 1440, "day") + " ago",
    }
}
