use chalkline_spec::api::SourceSummary;
use chalkline_spec::{DateOrder, Reading};
use leptos::prelude::*;

use super::form::Form;
use crate::controls::{Checks, Dialog, Select, TextField, choices};
use crate::server::Command;

const SEPARATORS: [(Option<char>, &str); 6] = [
    (None, "Automatic"),
    (Some(','), "Comma"),
    (Some(';'), "Semicolon"),
    (Some('\t'), "Tab"),
    (Some('|'), "Bar"),
    (Some(' '), "Space"),
];
const ENCODINGS: [(&str, &str); 11] = [
    ("utf-8", "Unicode (UTF-8)"),
    ("windows-1252", "Western European"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1257", "Baltic"),
    ("macintosh", "Mac Roman"),
    ("shift_jis", "Japanese"),
    ("gbk", "Simplified Chinese"),
    ("euc-kr", "Korean"),
];
const DATE_ORDERS: [(Option<DateOrder>, &str); 4] = [
    (None, "Automatic"),
    (Some(DateOrder::DayMonthYear), "Day, month, year"),
    (Some(DateOrder::MonthDayYear), "Month, day, year"),
    (Some(DateOrder::YearMonthDay), "Year, month, day"),
];

#[component]
pub fn ReadingButton(source: Memo<Option<SourceSummary>>) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button class="button" on:click=move |_| open.set(true)>"Reading options"</button>
        <Dialog open title="Reading options">{source.get().map(|source| view! { <ReadingForm open source /> })}</Dialog>
    }
}

#[component]
fn ReadingForm(open: RwSignal<bool>, source: SourceSummary) -> impl IntoView {
    let SourceSummary { dataset, reading, .. } = source;
    let header_row = RwSignal::new(reading.header_row.map(|row| row.to_string()).unwrap_or_default());
    let (separator, date_order) = (RwSignal::new(reading.separator), RwSignal::new(reading.date_order));
    let encoding = RwSignal::new(reading.encoding.clone());
    let encodings = choices(
        [(None, "Automatic")].into_iter().chain(ENCODINGS.map(|(label, words)| (Some(label.to_owned()), words))),
    );
    let renames = RwSignal::new(reading.renames.clone().into_iter().collect::<Vec<_>>());
    let made = choices(
        renames.get().into_iter().map(|(from, to)| ((from.clone(), to.clone()), format!("Read “{from}” as “{to}”"))),
    );
    let save = move || {
        let row = Some(header_row.read().trim().to_owned()).filter(|row| !row.is_empty());
        let unreadable =
            |_| "The header row must be a whole number, such as 3. Leave it empty to have it found.".to_owned();
        let new = Reading {
            header_row: row.map(|row| row.parse()).transpose().map_err(unreadable)?,
            separator: separator.get(),
            encoding: encoding.get(),
            date_order: date_order.get(),
            renames: renames.get().into_iter().collect(),
            types: reading.types.clone(),
        };
        Ok((new != reading).then(|| Command::ReadAgain(dataset.clone(), new)).into_iter().collect())
    };
    view! {
        <Form open save action="Read again">
            <TextField label="Header row" value=header_row hint="Automatic. 1 is the file's first row, and 0 means none" />
            <div class="split">
                <Select label="Separator, in a text file" value=separator options=choices(SEPARATORS) />
                <Select label="Encoding, of a text file" value=encoding options=encodings />
            </div>
            <Select label="Date order" value=date_order options=choices(DATE_ORDERS) />
            {(!made.is_empty()).then(|| view! { <Checks label="Renamed columns" values=renames options=made /> })}
            <p class="muted">"These are remembered, and apply to later files too."</p>
        </Form>
    }
}
