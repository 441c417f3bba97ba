use chalkline_spec::Schedule;
use leptos::prelude::*;

use crate::clock;
use crate::controls::TextField;

#[derive(Clone, Copy)]
pub struct ScheduleChoice {
    words: RwSignal<String>,
    zone: RwSignal<String>,
}

impl ScheduleChoice {
    pub fn new(old: Option<&Schedule>, usual: &str) -> Self {
        let (words, zone) = old.map_or_else(|| (usual.to_owned(), clock::zone()), |old| (old.text(), old.zone.clone()));
        Self { words: RwSignal::new(words), zone: RwSignal::new(zone) }
    }

    pub fn schedule(self) -> Result<Schedule, String> {
        Schedule::read(&self.words.read(), self.zone.read().trim())
    }

    pub fn fields(self) -> impl IntoView {
        view! {
            <div class="split">
                <TextField label="When" value=self.words hint="every Monday at 8" />
                <TextField label="Time zone" value=self.zone hint="Europe/London" />
            </div>
            <p class="muted" role="status">{move || self.schedule().map_or_else(|why| why, |it| format!("That is {}.", it.describe()))}</p>
        }
    }
}
