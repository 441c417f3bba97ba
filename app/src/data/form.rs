//! What the forms about data share.

use chalkline_spec::{Column, Definition, NumberFormat, Operation, TimeUnit};
use leptos::prelude::*;

use crate::controls::{Choices, Select, TextField, choices};
use crate::server::Command;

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
