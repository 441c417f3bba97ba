use chalkline_spec::api::{Edited, SourceSummary};
use chalkline_spec::{DateOrder, DecimalMark, Reading};
use leptos::prelude::*;

use crate::controls::{Checks, Choices, Dialog, Select, TextField, choices};
use crate::parts::Form;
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
const DECIMAL_MARKS: [(Option<DecimalMark>, &str); 3] = [
    (None, "Automatic"),
    (Some(DecimalMark::Point), "Point, as in 1,250.75"),
    (Some(DecimalMark::Comma), "Comma, as in 1.250,75"),
];
const DATE_ORDERS: [(Option<DateOrder>, &str); 4] = [
    (None, "Automatic"),
    (Some(DateOrder::DayMonthYear), "Day, month, year"),
    (Some(DateOrder::MonthDayYear), "Month, day, year"),
    (Some(DateOrder::YearMonthDay), "Year, month, day"),
];

/// An answer to one of the reader's questions, which can be taken back.
#[derive(Clone, PartialEq)]
enum Answer {
    StandIn(String),
    Total(String),
    Retired(String),
}

fn answers(reading: &Reading) -> Choices<Answer> {
    let stand_ins = reading.stand_ins.iter().map(|(column, is_blank)| {
        let meaning = if *is_blank { "is blank" } else { "is a number" };
        (Answer::StandIn(column.clone()), format!("-999 or the like {meaning} in “{column}”"))
    });
    let totals = reading.totals.iter().map(|(label, is_total)| {
        (
            Answer::Total(label.clone()),
            format!("A row labelled “{label}” is {}", if *is_total { "a total" } else { "data" }),
        )
    });
    let retired = reading.retired.iter().map(|column| (Answer::Retired(column.clone()), format!("“{column}” is gone")));
    stand_ins.chain(totals).chain(retired).collect()
}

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
    let decimal_mark = RwSignal::new(reading.decimal_mark);
    let answers = answers(&reading);
    let kept = RwSignal::new(answers.iter().map(|(answer, _)| answer.clone()).collect::<Vec<_>>());
    let save = move || {
        let row = Some(header_row.read().trim().to_owned()).filter(|row| !row.is_empty());
        let unreadable =
            |_| "The header row must be a whole number, such as 3. Leave it empty to have it found.".to_owned();
        let mut wanted = Reading {
            header_row: row.map(|row| row.parse()).transpose().map_err(unreadable)?,
            separator: separator.get(),
            encoding: encoding.get(),
            date_order: date_order.get(),
            renames: renames.get().into_iter().collect(),
            decimal_mark: decimal_mark.get(),
            ..reading.clone()
        };
        let kept = kept.get();
        wanted.stand_ins.retain(|column, _| kept.contains(&Answer::StandIn(column.clone())));
        wanted.totals.retain(|label, _| kept.contains(&Answer::Total(label.clone())));
        wanted.retired.retain(|column| kept.contains(&Answer::Retired(column.clone())));
        Ok(vec![Command::ReadAgain(dataset.clone(), Box::new(Edited { seen: reading.clone(), wanted }))])
    };
    view! {
        <Form open save action="Read again">
            <TextField label="Header row" value=header_row hint="Automatic. 1 is the file's first row, and 0 means none" />
            <div class="split">
                <Select label="Separator, in a text file" value=separator options=choices(SEPARATORS) />
                <Select label="Encoding, of a text file" value=encoding options=encodings />
            </div>
            <div class="split">
                <Select label="Date order" value=date_order options=choices(DATE_ORDERS) />
                <Select label="Decimal mark" value=decimal_mark options=choices(DECIMAL_MARKS) />
            </div>
            {(!answers.is_empty()).then(|| view! { <Checks label="Your answers" values=kept options=answers /> })}
            {(!made.is_empty()).then(|| view! { <Checks label="Renamed columns" values=renames options=made /> })}
            <p class="muted">"These are remembered, and apply to later files too."</p>
        </Form>
    }
}
