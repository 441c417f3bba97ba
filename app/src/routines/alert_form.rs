use chalkline_spec::{Alert, DatasetId, Grain, NumberFormat, Routine, RoutineId, Side, Trigger, WidgetId};
use leptos::prelude::*;

use super::fields::{ChannelChoice, viewpoint_choice};
use crate::controls::{Select, TextField, choices};
use crate::parts::Form;
use crate::server::Command;
use crate::state::Session;

#[derive(Clone, Copy, PartialEq)]
enum Test {
    /// With whether the number itself counts.
    Level(Side, bool),
    Change(Option<Side>),
    Stale,
}

const TESTS: [(Test, &str); 8] = [
    (Test::Level(Side::Above, false), "A figure is above"),
    (Test::Level(Side::Above, true), "A figure is at least"),
    (Test::Level(Side::Below, false), "A figure is below"),
    (Test::Level(Side::Below, true), "A figure is at most"),
    (Test::Change(Some(Side::Above)), "A figure rises by more than"),
    (Test::Change(Some(Side::Below)), "A figure falls by more than"),
    (Test::Change(None), "A figure moves by more than"),
    (Test::Stale, "The data has gone stale"),
];

#[component]
pub fn AlertForm(open: RwSignal<bool>, old: Option<(RoutineId, Alert)>) -> impl IntoView {
    let (session, (id, old)) = (Session::current(), old.unzip());
    let state = session.state.get_untracked();
    let figures = StoredValue::new(Vec::from_iter(state.dashboard.widgets.into_iter().filter(|it| it.is_headline())));
    let sources =
        choices(state.sources.iter().map(|it| (Some(it.dataset.clone()), untrack(|| session.name_of(&it.dataset)))));
    let trigger = old.as_ref().map(|old| &old.trigger);
    let widget: RwSignal<Option<WidgetId>> = RwSignal::new(
        trigger.and_then(Trigger::widget).cloned().or(figures.read_value().first().map(|it| it.id.clone())),
    );
    let dataset: RwSignal<Option<DatasetId>> = RwSignal::new(sources.first().and_then(|(id, _)| id.clone()));
    let is_percentage =
        move || figures.read_value().iter().any(|it| Some(&it.id) == widget.read().as_ref() && it.is_percentage());
    let written = |number: f64, is_percentage: bool| {
        if is_percentage { NumberFormat::Percent } else { NumberFormat::Plain }
            .exact(number)
            .replace(['%', ','], "")
            .replace('−', "-")
    };
    let (test, number, grain) = match trigger {
        None => (TESTS[0].0, String::new(), None),
        Some(Trigger::Threshold { side, value, or_equal, .. }) => {
            (Test::Level(*side, *or_equal), written(*value, untrack(is_percentage)), None)
        }
        Some(Trigger::Change { side, by, grain, .. }) => (Test::Change(*side), written(*by, true), *grain),
        Some(Trigger::Stale { dataset: own, hours }) => {
            dataset.set(Some(own.clone()));
            (Test::Stale, hours.to_string(), None)
        }
    };
    let (test, number, grain) = (RwSignal::new(test), RwSignal::new(number), RwSignal::new(grain));
    let whom = ChannelChoice::new(old.as_ref().and_then(|old| old.channel.as_ref()), true);
    let (viewpoint, selection) = viewpoint_choice(old.as_ref().map(|old| &old.viewpoint));
    let save = move || {
        let typed = number.read().trim().trim_end_matches('%').parse::<f64>().ok().filter(|it| it.is_finite());
        let typed = typed.ok_or("Type the number in plain digits, such as 1500 or 2.5.")?;
        let widget = || widget.get().ok_or("An alert watches a headline figure. Add one to the dashboard first.");
        let trigger = match test.get() {
            Test::Level(side, or_equal) => Trigger::Threshold {
                widget: widget()?,
                side,
                value: typed / if is_percentage() { 100.0 } else { 1.0 },
                or_equal,
            },
            Test::Change(side) => {
                Trigger::Change { widget: widget()?, side, by: typed.abs() / 100.0, grain: grain.get() }
            }
            Test::Stale => {
                Trigger::Stale { dataset: dataset.get().ok_or("Choose the data.")?, hours: typed.ceil() as u32 }
            }
        };
        let viewpoint = Some(viewpoint.get()).filter(|_| test.get() != Test::Stale).unwrap_or_default();
        Ok(vec![Command::set_routine(
            id.clone(),
            Routine::Alert(Alert { trigger, channel: whom.channel(), viewpoint }),
        )])
    };
    let subject = move || {
        match test.get() == Test::Stale {
        true => view! { <Select label="Data" value=dataset options=sources.clone() /> }.into_any(),
        false => view! { <Select label="Figure" value=widget options=choices(figures.read_value().iter().map(|it| (Some(it.id.clone()), &it.title))) /> }.into_any(),
    }
    };
    let label = move || match (test.get(), is_percentage()) {
        (Test::Stale, _) => "Hours with no new data",
        (Test::Change(_), true) => "Percentage points",
        (Test::Change(_), false) | (Test::Level(..), true) => "Per cent",
        (Test::Level(..), false) => "Number",
    };
    let periods = || {
        let whole =
            Grain::ALL.map(|grain| (Some(grain), format!("The last whole {0}, against the {0} before", grain.noun())));
        choices([(None, "As its card compares them".to_owned())].into_iter().chain(whole))
    };
    view! {
        <Form open save>
            <Select label="Alert when" value=test options=choices(TESTS) />
            <div class="split">{subject}{move || view! { <TextField label=label() value=number /> }}</div>
            <Show when=move || matches!(test.get(), Test::Change(_))><Select label="Periods" value=grain options=periods() /></Show>
            {whom.fields()}
            <div class="stack" hidden=move || test.get() == Test::Stale>{selection}</div>
            <p class="muted">"It fires once when that becomes true, and once when it no longer is."</p>
        </Form>
    }
}
