//! Saves what a form changed, and keeps what someone else has changed since it was opened.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

/// `now`, with each field that differs between `seen` and `wanted`. Nothing, if `now` has changed one of those too.
pub(crate) fn merged<T: Serialize + DeserializeOwned>(seen: &T, wanted: &T, now: &T) -> Option<T> {
    let [seen, wanted, now] = [seen, wanted, now].map(|side| serde_json::to_value(side).ok());
    serde_json::from_value(fields(seen.as_ref(), wanted.as_ref(), now.as_ref()).ok()??).ok()
}

struct Conflict;

/// A field that is absent is `None`. An empty map is often left out.
fn fields(seen: Option<&Json>, wanted: Option<&Json>, now: Option<&Json>) -> Result<Option<Json>, Conflict> {
    if wanted == seen || wanted == now {
        return Ok(now.cloned());
    } else if now == seen {
        return Ok(wanted.cloned());
    }
    let (Some(Json::Object(ours)), Some(Json::Object(theirs)), None | Some(Json::Object(_))) = (wanted, now, seen)
    else {
        return Err(Conflict);
    };
    let mut all = serde_json::Map::new();
    for name in ours.keys().chain(theirs.keys()) {
        let field = fields(seen.and_then(|seen| seen.get(name)), ours.get(name), theirs.get(name))?;
        all.extend(field.map(|field| (name.clone(), field)));
    }
    Ok(Some(Json::Object(all)))
}
