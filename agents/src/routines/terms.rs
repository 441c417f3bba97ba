//! What an order says of when, to whom and in what form.

use chalkline_spec::api::{FileFormat, Viewpoint};
use chalkline_spec::{
    Against, Catalog, Channel, Clause, Dashboard, Dimension, FilterKind, Grain, Period, Schedule, Selected, Source,
    Span, Timing,
};

use super::orders::SENDING;
use super::{Sender, zones};

const TEAMS_HOSTS: [&str; 3] = [".webhook.office.com/", ".logic.azure.com", ".powerplatform.com"];
/// These say nothing that the other terms do not.
const IDLE: &str = "please can could would will you also then now just ok i i'd we want like need to with as an this it \
    me us my myself our dashboard report copy summary figures numbers headline kpis results update out over by via \
    attached attachment attaching file format slack teams microsoft channel webhook cc for only time thanks pls \
    get gets receive receives go goes have should set up put inbox everyone team boss digest snapshot recap";

pub fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

pub fn is_url(word: &str) -> bool {
    word.starts_with("https://") || word.starts_with("http://")
}

/// One that takes messages, and so is nothing to fetch.
pub fn is_webhook(word: &str) -> bool {
    is_url(word) && TEAMS_HOSTS.iter().chain(&["//hooks.slack.com/"]).any(|host| word.contains(host))
}

pub fn is_address(word: &str) -> bool {
    !is_url(word) && word.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'))
}

pub struct Terms {
    pub timing: Timing,
    pub zone: Option<String>,
    pub addresses: Vec<String>,
    pub webhook: Option<Channel>,
    pub is_for_the_sender: bool,
    pub attachment: Option<FileFormat>,
    /// "Last month's figures".
    pub last: Option<Grain>,
    /// The words that are none of these.
    pub left: Vec<String>,
}

impl Terms {
    /// Gives the remedy for terms that cannot be kept.
    pub fn read(text: &str) -> Result<Self, String> {
        let mut words = Timing::words(&text.replace(['<', '>'], " "));
        let bare = text.split_whitespace().map(|word| word.trim_matches(|mark| ".,;()<>\"“”".contains(mark)));
        let webhooks: Vec<&str> = bare.filter(|word| is_url(word)).collect();
        let is_teams =
            |url: &str| words.iter().any(|word| word == "teams") || TEAMS_HOSTS.iter().any(|host| url.contains(host));
        let webhook = webhooks.first().map(|url| match is_teams(url) {
            true => Channel::Teams { url: (*url).to_owned() },
            false => Channel::Slack { url: (*url).to_owned() },
        });
        let is_their_name =
            |pair: &[String]| is_address(&pair[1]) && pair[1].starts_with(&pair[0]) && !is_address(&pair[0]);
        while let Some(at) = words.windows(2).position(is_their_name) {
            words.remove(at);
        }
        let listed: Vec<String> = words.extract_if(.., |word| is_address(word)).collect();
        let listed: Vec<&str> = listed.iter().map(|address| address.trim_end_matches("'s")).collect();
        if let Some(picture) = words.iter().find(|word| is_in("png jpg svg csv html image picture screenshot", word)) {
            return Err(format!("An email has a PDF or a workbook attached, and no {picture}. Ask for one of those."));
        }
        let addresses: Vec<String> = listed.iter().flat_map(|list| list.split(',')).map(str::to_owned).collect();
        if webhooks.len() + usize::from(!addresses.is_empty()) > 1 {
            return Err("One routine goes to one webhook, or by email. Ask for each by itself.".to_owned());
        }
        words.retain(|word| !is_url(word));
        let mut format = |names: &str, format| words.extract_if(.., |word| is_in(names, word)).last().map(|_| format);
        let formats = [format("pdf", FileFormat::Pdf), format("excel xlsx workbook spreadsheet", FileFormat::Xlsx)];
        if formats.iter().all(Option::is_some) {
            return Err("An email has a PDF or a workbook attached. Ask for each by itself.".to_owned());
        }
        let (zone, last) = (zones::take(&mut words), take_last_period(&mut words));
        let (timing, is_for_the_sender) =
            (Timing::take(&mut words)?, words.iter().any(|word| is_in("me myself us", word)));
        words.retain(|word| !Timing::is_filler(word) && !is_in(IDLE, word) && !is_in(SENDING, word));
        let attachment = formats.into_iter().flatten().next();
        Ok(Self { timing, zone, addresses, webhook, is_for_the_sender, attachment, last, left: words })
    }

    /// What it leaves open is as in `earlier`.
    pub fn schedule(&self, earlier: Option<&Schedule>, sender: &Sender) -> Result<Schedule, String> {
        let cron =
            self.timing.cron(earlier).ok_or_else(|| format!("It does not say how often. {}", Timing::EXAMPLES))?;
        let zone = self.zone.as_ref().or(earlier.map(|it| &it.zone)).unwrap_or(&sender.zone);
        Ok(Schedule { cron, zone: zone.clone() })
    }

    /// There is none if it names nobody, or only a sender whose address is not known.
    pub fn channel(&self, sender: &Sender) -> Option<Channel> {
        let own = sender.address.iter().filter(|own| self.is_for_the_sender && !self.addresses.contains(own));
        let to: Vec<String> = self.addresses.iter().chain(own).cloned().collect();
        self.webhook.clone().or((!to.is_empty()).then_some(Channel::Email { to }))
    }

    /// What the sender has picked, with the period and any values of the dashboard's filters that the words name.
    pub fn viewpoint(
        &mut self,
        sender: &Sender,
        dashboard: &Dashboard,
        catalog: &Catalog,
    ) -> Result<Viewpoint, String> {
        let mut viewpoint = Viewpoint { plan: None, ..sender.viewpoint.clone() };
        if let Some(grain) = self.last {
            dashboard.period_filter().ok_or("The dashboard has no period to set. Add a date filter first.")?;
            viewpoint.period = Some(Period { span: Span::Whole { count: 1, grain }, against: Against::Previous });
        }
        for filter in dashboard.filters.iter().filter(|filter| filter.kind == FilterKind::Dropdown) {
            let Some(column) = catalog.dataset(&filter.dataset).and_then(|it| it.column(&filter.column)) else {
                continue;
            };
            let mut values: Vec<_> = column.profile.common.iter().map(|common| common.value.clone()).collect();
            // "North East" comes before "East".
            values.sort_by_key(|value| std::cmp::Reverse(value.to_string().len()));
            values.retain(|value| take_run(&mut self.left, &Timing::words(&value.to_string())));
            if !values.is_empty() {
                take_run(&mut self.left, &Timing::words(&column.name));
                self.left.retain(|word| !is_in("where is or filtered", word));
                let (source, clause) =
                    (Source::Filter(filter.id.clone()), Clause::one_of(Dimension::of(&filter.column), values));
                viewpoint.selection.0.retain(|picked| picked.source != source);
                viewpoint.selection.0.push(Selected { source, dataset: filter.dataset.clone(), clause });
            }
        }
        Ok(viewpoint)
    }
}

pub fn take_run(words: &mut Vec<String>, run: &[String]) -> bool {
    let at = words.windows(run.len().max(1)).position(|own| own == run);
    at.map(|at| words.drain(at..at + run.len())).is_some()
}

pub fn grain_named(word: &str) -> Option<Grain> {
    Grain::ALL.into_iter().find(|grain| grain.noun() == word.trim_end_matches("'s"))
}

fn take_last_period(words: &mut Vec<String>) -> Option<Grain> {
    // "The last day of the month" is a schedule.
    let named = |pair: &[String]| {
        grain_named(&pair[1]).filter(|grain| *grain != Grain::Day && is_in("last previous", &pair[0]))
    };
    let (at, grain) = words.windows(2).enumerate().find_map(|(at, pair)| Some((at, named(pair)?)))?;
    words.drain(at..at + 2);
    Some(grain)
}
