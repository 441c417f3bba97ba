//! Gives documents of format 1 the meaning that they had. They are read through this, so stored plans keep their hashes.

use chalkline_spec::formula::can_tell_times;
use chalkline_spec::{DataType, Dataset, DateOrder, DecimalMark, Doubt, Grounds, Notation, NotationUsed};
use serde_json::{Map, Value as Json, json};

pub(crate) fn upgrade(document: &mut Json) {
    match document {
        Json::Array(items) => items.iter_mut().for_each(upgrade),
        Json::Object(members) => {
            if is_row_formula(members) && members["formula"].as_str().is_some_and(can_tell_times) {
                members.insert("whole_days".to_owned(), true.into());
            } else if members.contains_key("notes")
                && let Ok(dataset) = serde_json::from_value(Json::Object(members.clone()))
            {
                *document = json!(with_noted_guesses(dataset));
            } else {
                members.values_mut().for_each(upgrade);
            }
        }
        Json::Null | Json::Bool(_) | Json::Number(_) | Json::String(_) => {}
    }
}

/// A calculated column, or a reshaping's step.
fn is_row_formula(members: &Map<String, Json>) -> bool {
    let kind = members.get("type").or(members.get("step")).and_then(Json::as_str);
    members.contains_key("formula") && matches!(kind, Some("column" | "filter" | "calculate"))
}

/// Format 1 kept the reader's choices only in its notes: "“A” and “B”: read dates as day, month, year."
fn with_noted_guesses(mut dataset: Dataset) -> Dataset {
    for column in &dataset.columns {
        let is_about_it =
            |names: &str| names.contains(&format!("“{}”", column.name)) || names.ends_with("more columns");
        let remark = |start: &str| {
            let about = |note: &'_ String| {
                let (names, remark) = note.split_once(&format!(": {start}"))?;
                is_about_it(names)
                    .then(|| remark.split(". If so").next().unwrap_or(remark).trim_end_matches('.').to_owned())
            };
            dataset.notes.iter().find_map(about)
        };
        let (notation, doubt) = if column.data_type.is_date() {
            let orders = [DateOrder::DayMonthYear, DateOrder::MonthDayYear].map(Notation::Dates);
            let order = orders.into_iter().find(|order| remark("read dates as ").as_deref() == Some(order.name()));
            (order, remark("ambiguous: “").map(|rest| format!("“{rest}")))
        } else if column.data_type.is_number() {
            let doubt = remark("ambiguous: the mark").map(|rest| format!("the mark{rest}"));
            let has_point = column.data_type == DataType::Float || doubt.is_some();
            let comma = remark("read a comma as the decimal mark").map(|_| DecimalMark::Comma);
            (comma.or(has_point.then_some(DecimalMark::Point)).map(Notation::Numbers), doubt)
        } else {
            continue;
        };
        let lowest =
            column.profile.min.as_f64().filter(|lowest| remark(&format!("kept {lowest} as a number")).is_some());
        dataset.doubts.extend(lowest.map(|lowest| Doubt::of_stand_in(&column.name, lowest)));
        let Some(notation) = notation else { continue };
        let grounds = if doubt.is_some() { Grounds::Guessed } else { Grounds::Known };
        dataset.notations.insert(column.name.clone(), NotationUsed { notation, grounds });
        dataset.doubts.extend(doubt.map(|doubt| Doubt::of_notation(&column.name, notation, &doubt)));
    }
    dataset
}
