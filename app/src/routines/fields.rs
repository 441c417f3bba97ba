//! The parts that the routines' forms share: to whom, and under which selection.

use chalkline_spec::Channel;
use chalkline_spec::api::Viewpoint;
use leptos::prelude::*;

use crate::controls::{Select, TextField, choices, items};
use crate::state::Picks;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    InApp,
    Email,
    Slack,
    Teams,
}

#[derive(Clone, Copy)]
pub struct ChannelChoice {
    way: RwSignal<Way>,
    addresses: RwSignal<String>,
    url: RwSignal<String>,
    may_be_none: bool,
}

impl ChannelChoice {
    pub fn new(old: Option<&Channel>, may_be_none: bool) -> Self {
        let (way, addresses) = match old {
            None => (if may_be_none { Way::InApp } else { Way::Email }, String::new()),
            Some(Channel::Email { to }) => (Way::Email, to.join(", ")),
            Some(Channel::Slack { .. }) => (Way::Slack, String::new()),
            Some(Channel::Teams { .. }) => (Way::Teams, String::new()),
        };
        let url = old.and_then(Channel::url).unwrap_or_default().to_owned();
        Self { way: RwSignal::new(way), addresses: RwSignal::new(addresses), url: RwSignal::new(url), may_be_none }
    }

    pub fn is_email(self) -> bool {
        self.way.get() == Way::Email
    }

    pub fn channel(self) -> Option<Channel> {
        let url = self.url.read().trim().to_owned();
        match self.way.get() {
            Way::InApp => None,
            Way::Email => Some(Channel::Email { to: addresses(&self.addresses.read()) }),
            Way::Slack => Some(Channel::Slack { url }),
            Way::Teams => Some(Channel::Teams { url }),
        }
    }

    pub fn fields(self) -> impl IntoView {
        let ways =
            [(Way::InApp, "Only in the app"), (Way::Email, "Email"), (Way::Slack, "Slack"), (Way::Teams, "Teams")];
        view! {
            <div class="split narrow-first">
                <Select label="Send by" value=self.way options=choices(ways.into_iter().skip(usize::from(!self.may_be_none))) />
                {move || match self.way.get() {
                    Way::InApp => None,
                    Way::Email => Some(view! { <TextField label="To" value=self.addresses hint="ops@example.com, ann@example.com" /> }),
                    Way::Slack | Way::Teams => Some(view! { <TextField label="Webhook address" value=self.url hint="https://…" /> }),
                }}
            </div>
        }
    }
}

/// It starts as what is picked now, unless one was saved.
pub fn viewpoint_choice(saved: Option<&Viewpoint>) -> (RwSignal<Viewpoint>, impl IntoView + use<>) {
    let present = Viewpoint { plan: None, ..Picks::current().viewpoint.get_untracked() };
    let (chosen, mut offered) = (RwSignal::new(saved.unwrap_or(&present).clone()), Vec::new());
    for viewpoint in saved.cloned().into_iter().chain([present, Viewpoint::default()]) {
        offered.extend((!offered.contains(&viewpoint)).then_some(viewpoint));
    }
    let words = |viewpoint: &Viewpoint| {
        let picks = viewpoint.selection.0.iter().map(|picked| picked.clause.describe());
        let drills = (!viewpoint.drills.is_empty()).then(|| "drilled in".to_owned());
        let parts: Vec<String> = picks.chain(viewpoint.period.map(|period| period.describe())).chain(drills).collect();
        if parts.is_empty() { "Nothing picked, as the dashboard opens".to_owned() } else { parts.join("; ") }
    };
    let options = choices(offered.iter().map(|viewpoint| (viewpoint.clone(), words(viewpoint))));
    let advice = (offered.len() == 1)
        .then(|| view! { <p class="muted">"For only some of the data, pick it in the dashboard's filters first."</p> });
    (chosen, view! { <Select label="Selection" value=chosen options />{advice} })
}

/// As a mail program copies them: "Ann <ann@example.com>; bo@example.com".
fn addresses(text: &str) -> Vec<String> {
    let bare = |item: &String| item.rsplit('<').next().unwrap_or_default().trim_end_matches('>').to_owned();
    items(&text.replace(';', ",")).iter().flat_map(|item| items(&bare(item).replace(' ', ","))).collect()
}
