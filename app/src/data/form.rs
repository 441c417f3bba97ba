use chalkline_spec::api::EditRequest;
use chalkline_spec::{Column, Definition, NumberFormat, Operation, TimeUnit};
use leptos::prelude::*;

use crate::controls::{Choices, Select, TextField, choices};
use crate::server::{Attempt, Command, Refusal};
use crate::session::Session;

/// The inside of a dialog that saves by sending commands in turn. It closes only once all are taken.
/// Its edits are held against the definitions as they were when it opened.
#[component]
pub fn Form(
    open: RwSignal<bool>,
    /// The commands, or what is still missing.
    save: impl Fn() -> Result<Vec<Command>, String> + 'static,
    #[prop(default = "Save")] action: &'static str,
    children: Children,
) -> impl IntoView {
    let (session, attempt) = (use_context::<Session>(), Attempt::default());
    let seen = session.map(|session| session.state.read_untracked().dashboard.model.clone());
    let guarded = move |command| match command {
        Command::Edit(operation) => Command::Edits(EditRequest {
            operations: vec![operation],
            seen_model: seen.clone(),
            ..EditRequest::default()
        }),
        other => other,
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        match untrack(&save) {
            Ok(commands) => {
                let commands = commands.into_iter().map(&guarded).collect();
                attempt.start(session.map(Session::client).unwrap_or_default().commands(commands), move |()| {
                    open.try_set(false).map_or((), drop)
                })
            }
            Err(missing) => attempt.refusal.set(Some(missing)),
        }
    };
    view! {
        <form class="form" on:submit=submit>
            <div class="form-fields">{children()}</div>
            <div class="form-foot">
                <Refusal of=attempt />
                <div class="actions">
                    <button type="button" class="button quiet" on:click=move |_| open.set(false)>"Cancel"</button>
                    <button class="button primary" disabled=attempt.running>{action}</button>
                </div>
            </div>
        </form>
    }
}

pub fn define(definition: Definition) -> Command {
    Command::Edit(Operation::Define { definition: Box::new(definition) })
}

/// For a formula from before times of day counted.
#[component]
pub fn WholeDays(value: RwSignal<bool>) -> impl IntoView {
    view! { <label class="setting"><input type="checkbox" bind:checked=value />"Ignore times of day, and count whole days"</label> }
}

pub fn column_choices(columns: &[Column]) -> Choices<String> {
    choices(columns.iter().map(|column| (column.name.clone(), &column.name)))
}

#[derive(Clone, Copy, PartialEq)]
enum FormatKind {
    AsRead,
    Plain,
    Percent,
    Currency,
    Unit,
    Duration,
}

/// A number format being chosen.
#[derive(Clone, Copy)]
pub struct FormatChoice {
    kind: RwSignal<FormatKind>,
    symbol: RwSignal<String>,
    time_unit: RwSignal<TimeUnit>,
}

impl FormatChoice {
    pub fn new(format: Option<NumberFormat>) -> Self {
        let time_unit = if let Some(NumberFormat::Duration(unit)) = format { unit } else { TimeUnit::Hour };
        let (kind, symbol) = match format {
            None => (FormatKind::AsRead, String::new()),
            Some(NumberFormat::Plain) => (FormatKind::Plain, String::new()),
            Some(NumberFormat::Percent) => (FormatKind::Percent, String::new()),
            Some(NumberFormat::Currency(symbol)) => (FormatKind::Currency, symbol),
            Some(NumberFormat::Unit(unit)) => (FormatKind::Unit, unit),
            Some(NumberFormat::Duration(_)) => (FormatKind::Duration, String::new()),
        };
        Self { kind: RwSignal::new(kind), symbol: RwSignal::new(symbol), time_unit: RwSignal::new(time_unit) }
    }

    pub fn format(self) -> Result<Option<NumberFormat>, String> {
        let symbol = Some(self.symbol.read().trim().to_owned()).filter(|symbol| !symbol.is_empty());
        Ok(Some(match self.kind.get() {
            FormatKind::AsRead => return Ok(None),
            FormatKind::Plain => NumberFormat::Plain,
            FormatKind::Percent => NumberFormat::Percent,
            FormatKind::Currency => NumberFormat::Currency(symbol.ok_or("Type the currency's symbol, such as €.")?),
            FormatKind::Unit => NumberFormat::Unit(symbol.ok_or("Type the unit, such as kg.")?),
            FormatKind::Duration => NumberFormat::Duration(self.time_unit.get()),
        }))
    }

    /// A column has a format of its own to fall back on. A measure has none.
    pub fn fields(self, has_own: bool) -> impl IntoView {
        let kinds = [
            (FormatKind::AsRead, "As in the file"),
            (FormatKind::Plain, "Plain number"),
            (FormatKind::Percent, "Percentage"),
            (FormatKind::Currency, "Money"),
            (FormatKind::Unit, "With a unit"),
            (FormatKind::Duration, "A length of time"),
        ];
        let units = || choices(TimeUnit::ALL.map(|unit| (unit, format!("{}s", unit.noun()))));
        view! {
            <div class="split">
                <Select label="Format" value=self.kind options=choices(kinds.into_iter().skip(usize::from(!has_own))) />
                {move || match self.kind.get() {
                    FormatKind::Currency => Some(view! { <TextField label="Symbol" value=self.symbol hint="€" /> }.into_any()),
                    FormatKind::Unit => Some(view! { <TextField label="Unit" value=self.symbol hint="kg" /> }.into_any()),
                    FormatKind::Duration => Some(view! { <Select label="Counted in" value=self.time_unit options=units() /> }.into_any()),
                    FormatKind::AsRead | FormatKind::Plain | FormatKind::Percent => None,
                }}
            </div>
        }
    }
}
