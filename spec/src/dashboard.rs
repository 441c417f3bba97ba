use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Colouring, Column, DatasetId, FilterId, Model, Period, Role, Widget, WidgetId};

pub const MAX_WIDGETS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dashboard {
    pub title: String,
    /// In order of creation.
    pub widgets: Vec<Widget>,
    pub filters: Vec<Filter>,
    #[serde(default)]
    pub model: Model,
    #[serde(default)]
    pub theme: Theme,
    #[serde(default, skip_serializing_if = "Colouring::is_usual")]
    pub colouring: Colouring,
}

/// The page's colours. Exported files are always light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    /// Whichever the viewer's system is set to.
    #[default]
    System,
    Light,
    Dark,
}

impl Theme {
    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}

/// A control above the widgets. It narrows every widget on its own or a related dataset. It starts
/// with nothing selected, unless it has a period.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Filter {
    pub id: FilterId,
    pub dataset: DatasetId,
    pub column: String,
    pub kind: FilterKind,
    /// Makes a date range the dashboard's period: what its widgets cover until a viewer chooses otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<Period>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FilterKind {
    Dropdown,
    DateRange,
    NumberRange,
}

impl FilterKind {
    /// The control that suits a column.
    pub fn of(column: &Column) -> Self {
        match column.role {
            _ if column.data_type.is_date() => Self::DateRange,
            Role::Measure if column.data_type.is_number() => Self::NumberRange,
            Role::Measure | Role::Dimension | Role::Time | Role::Identifier => Self::Dropdown,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Dropdown => "dropdown",
            Self::DateRange => "date range",
            Self::NumberRange => "number range",
        }
    }
}

impl Default for Dashboard {
    fn default() -> Self {
        Self {
            title: "Untitled dashboard".to_owned(),
            widgets: Vec::new(),
            filters: Vec::new(),
            model: Model::default(),
            theme: Theme::default(),
            colouring: Colouring::default(),
        }
    }
}

impl Dashboard {
    pub fn widget(&self, id: &WidgetId) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.id == *id)
    }

    pub fn widget_mut(&mut self, id: &WidgetId) -> Option<&mut Widget> {
        self.widgets.iter_mut().find(|widget| widget.id == *id)
    }

    pub fn filter(&self, id: &FilterId) -> Option<&Filter> {
        self.filters.iter().find(|filter| filter.id == *id)
    }

    /// The filter that holds its period.
    pub fn period_filter(&self) -> Option<&Filter> {
        self.filters.iter().find(|filter| filter.period.is_some() && filter.kind == FilterKind::DateRange)
    }

    /// The widgets of each page in reading order, with the page's name. A page runs from its heading to the next.
    pub fn pages(&self) -> Vec<(&str, Vec<&Widget>)> {
        let mut widgets: Vec<&Widget> = self.widgets.iter().collect();
        widgets.sort_by_key(|widget| (widget.layout.y, widget.layout.x));
        let pages = widgets.chunk_by(|_, next| !next.starts_page());
        pages
            .map(|page| (if page[0].starts_page() { page[0].title.as_str() } else { "Overview" }, page.to_vec()))
            .collect()
    }

    /// The first grid row beneath every widget.
    pub fn bottom(&self) -> u32 {
        self.widgets.iter().map(|widget| widget.layout.bottom()).max().unwrap_or(0)
    }
}
