//! What a dashboard does by itself: follow its sources, send itself, and watch its figures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{FileFormat, Viewpoint};
use crate::wording::{counted, listed};
use crate::{Dashboard, Dataset, DatasetId, Grain, NumberFormat, Repeats, RoutineId, Schedule, Widget, WidgetId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Routine {
    /// Keeps a dataset's rows those of its source.
    Follow {
        dataset: DatasetId,
        #[serde(flatten)]
        feed: Feed,
    },
    Delivery(Delivery),
    Alert(Alert),
}

/// Where a dataset's rows come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Feed {
    /// A file, a folder or a pattern such as `/data/sales-*.csv` on the server, or a URL. Empty for a table in a database.
    pub place: String,
    /// Without one, files are read when they change, and a URL or a table every hour.
    pub schedule: Option<Schedule>,
    /// What becomes of rows that an earlier file of the same folder has too.
    pub repeats: Repeats,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Delivery {
    pub schedule: Schedule,
    pub channel: Channel,
    /// What is picked, and the period.
    #[serde(default)]
    pub viewpoint: Viewpoint,
    /// What an email has attached: `pdf` or `xlsx`.
    #[serde(default)]
    pub attachment: Option<FileFormat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Channel {
    Email { to: Vec<String> },
    Slack { url: String },
    Teams { url: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    pub trigger: Trigger,
    /// Without one, it shows only in the app.
    #[serde(default)]
    pub channel: Option<Channel>,
    #[serde(default)]
    pub viewpoint: Viewpoint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "when", rename_all = "snake_case")]
pub enum Trigger {
    /// A headline figure is beyond a number. A percentage is a fraction.
    Threshold {
        widget: WidgetId,
        side: Side,
        value: f64,
        #[serde(default)]
        or_equal: bool,
    },
    /// A headline figure has moved by more than `by`: a fraction of the earlier figure or, for a percentage, points as a
    /// fraction.
    Change {
        widget: WidgetId,
        /// Without it, either way.
        #[serde(default)]
        side: Option<Side>,
        by: f64,
        /// Sets the last whole such period against the one before. Without it, the change that the card shows.
        #[serde(default)]
        grain: Option<Grain>,
    },
    /// A dataset has had no new rows for so long.
    Stale { dataset: DatasetId, hours: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Above,
    Below,
}

/// What a step of a plan does to a dashboard's routines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoutineStep {
    Start(Routine),
    End(RoutineId),
}

impl Routine {
    pub fn channel(&self) -> Option<&Channel> {
        match self {
            Self::Follow { .. } => None,
            Self::Delivery(delivery) => Some(&delivery.channel),
            Self::Alert(alert) => alert.channel.as_ref(),
        }
    }

    pub fn channel_mut(&mut self) -> Option<&mut Channel> {
        match self {
            Self::Follow { .. } => None,
            Self::Delivery(delivery) => Some(&mut delivery.channel),
            Self::Alert(alert) => alert.channel.as_mut(),
        }
    }

    /// The one that it follows or watches.
    pub fn dataset(&self) -> Option<&DatasetId> {
        match self {
            Self::Follow { dataset, .. } | Self::Alert(Alert { trigger: Trigger::Stale { dataset, .. }, .. }) => {
                Some(dataset)
            }
            Self::Delivery(_) | Self::Alert(_) => None,
        }
    }

    /// "Email the dashboard as a PDF to ops@example.com every Monday at 08:00 (UTC)".
    pub fn describe(&self, dashboard: &Dashboard, datasets: &[Dataset]) -> String {
        let picked = |viewpoint: &Viewpoint| {
            let picks = viewpoint.selection.picks().map(|selected| selected.clause.describe());
            let picks = Some(listed(picks, "and")).filter(|picks| !picks.is_empty()).map(|it| format!(", where {it}"));
            picks
                .into_iter()
                .chain(viewpoint.period.map(|it| format!(", for {}", it.span.describe())))
                .collect::<String>()
        };
        match self {
            Self::Follow { dataset, feed } => format!("Refresh {} {}", name_of(dataset, datasets), feed.describe()),
            Self::Delivery(Delivery { schedule, channel, viewpoint, attachment }) => {
                let what = match (channel, attachment) {
                    (Channel::Email { .. }, Some(FileFormat::Xlsx)) => "Email the dashboard as a workbook",
                    (Channel::Email { .. }, Some(_)) => "Email the dashboard as a PDF",
                    (Channel::Email { .. }, None) => "Email the headline figures",
                    (Channel::Slack { .. } | Channel::Teams { .. }, _) => "Post the headline figures",
                };
                format!(
                    "{what} to {} {}{}",
                    listed(channel.recipients(), "and"),
                    schedule.describe(),
                    picked(viewpoint)
                )
            }
            Self::Alert(Alert { trigger, channel, viewpoint }) => {
                let whom = channel.as_ref().map_or("in the app".to_owned(), |it| listed(it.recipients(), "and"));
                format!("Alert {whom} when {}{}", trigger.describe(dashboard, datasets), picked(viewpoint))
            }
        }
    }
}

fn name_of(id: &DatasetId, datasets: &[Dataset]) -> String {
    let found = datasets.iter().find(|dataset| dataset.id == *id);
    found.map_or("a dataset that is gone".to_owned(), |dataset| format!("“{}”", dataset.name))
}

impl Feed {
    pub fn is_url(&self) -> bool {
        ["http://", "https://"].iter().any(|start| self.place.to_lowercase().starts_with(start))
    }

    pub fn is_on_disk(&self) -> bool {
        !self.place.is_empty() && !self.is_url()
    }

    /// Its own schedule, or the usual one for a source that cannot be watched.
    pub fn timetable(&self) -> Option<Schedule> {
        let hourly = || Schedule { cron: "0 * * * *".to_owned(), zone: "UTC".to_owned() };
        self.schedule.clone().or_else(|| (!self.is_on_disk()).then(hourly))
    }

    /// "from /data/sales.csv whenever it changes".
    pub fn describe(&self) -> String {
        let when = self.timetable().map_or("whenever it changes".to_owned(), |schedule| schedule.describe());
        format!("from {} {when}", if self.place.is_empty() { "its database" } else { &self.place })
    }
}

impl Channel {
    pub fn url(&self) -> Option<&str> {
        match self {
            Self::Email { .. } => None,
            Self::Slack { url } | Self::Teams { url } => Some(url),
        }
    }

    /// A webhook goes by its host, since the rest of its address is a secret.
    pub fn recipients(&self) -> Vec<String> {
        let host = self.url().and_then(|url| url.split(['/', '?']).nth(2)?.rsplit('@').next()).unwrap_or_default();
        match self {
            Self::Email { to } => to.clone(),
            Self::Slack { .. } => vec![format!("Slack ({host})")],
            Self::Teams { .. } => vec![format!("Teams ({host})")],
        }
    }
}

impl Trigger {
    pub fn widget(&self) -> Option<&WidgetId> {
        match self {
            Self::Threshold { widget, .. } | Self::Change { widget, .. } => Some(widget),
            Self::Stale { .. } => None,
        }
    }

    /// "“Refund rate” is above 5%".
    pub fn describe(&self, dashboard: &Dashboard, datasets: &[Dataset]) -> String {
        let widget = self.widget().and_then(|id| dashboard.widget(id));
        let figure = widget.map_or("a figure that is gone".to_owned(), |widget| format!("“{}”", widget.title));
        match self {
            Self::Threshold { side, value, or_equal, .. } => {
                let side = match (side, or_equal) {
                    (Side::Above, false) => "above",
                    (Side::Above, true) => "at least",
                    (Side::Below, false) => "below",
                    (Side::Below, true) => "at most",
                };
                let format = widget.and_then(|widget| widget.query.measures.first()).map(|measure| &measure.format);
                format!("{figure} is {side} {}", format.unwrap_or(&NumberFormat::Plain).exact(*value))
            }
            Self::Change { side, by, grain, .. } => {
                let verb = side.map_or("moves", |side| if side == Side::Above { "rises" } else { "falls" });
                let unit = if widget.is_some_and(Widget::is_percentage) { " points" } else { "%" };
                let span = grain.map_or("on the period before".to_owned(), |it| {
                    format!("from one whole {} to the next", it.noun())
                });
                format!("{figure} {verb} by more than {} {span}", NumberFormat::Percent.exact(*by).replace('%', unit))
            }
            Self::Stale { dataset, hours } => {
                let long = if hours % 24 == 0 { counted(hours / 24, "day") } else { counted(*hours, "hour") };
                format!("{} has had no new data for {long}", name_of(dataset, datasets))
            }
        }
    }
}

impl Widget {
    /// Whether its first figure is one.
    pub fn is_percentage(&self) -> bool {
        self.query.measures.first().is_some_and(|measure| measure.format == NumberFormat::Percent)
    }

    /// Whether it shows one figure, which an alert can watch.
    pub fn is_headline(&self) -> bool {
        self.kind == crate::Kind::Kpi && self.query.dimensions.is_empty() && !self.query.measures.is_empty()
    }
}
