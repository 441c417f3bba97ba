//! The steps that change the dashboard as a whole: its filters, period, title, colours and arrangement.

use chalkline_spec::{
    Against, Colouring, Dashboard, FilterKind, Layout, Operation, Palette, Placement, Rgb, Theme, apply,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::DraftBuilder;
use super::dates::Dates;
use super::numbers::{column, given, holder, listed};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Control {
    dataset: Option<String>,
    column: String,
    /// Leave it out for the usual one.
    kind: Option<FilterKind>,
    /// Makes a column of dates the dashboard's period, which all its widgets then cover.
    period: Option<Dates>,
    /// What headline figures compare the period with.
    against: Option<Against>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    title: Option<String>,
    theme: Option<Theme>,
    palette: Option<Palette>,
    /// Leads the palette. Like #2f5fd0.
    brand_colour: Option<String>,
    /// Moves and resizes widgets together, on a grid 12 wide. Others that are in the way move down.
    places: Option<Vec<Move>>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Place {
    x: u32,
    y: u32,
    w: u32,
    /// Usually 2 for a kpi, and 5 for a chart.
    h: u32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Move {
    widget: String,
    place: Place,
}

impl Control {
    pub(super) fn on(column: &str) -> Self {
        Self { column: column.to_owned(), ..Self::default() }
    }
}

impl Place {
    pub fn layout(self) -> Layout {
        Layout { x: self.x, y: self.y, w: self.w, h: self.h }
    }
}

pub(super) fn arranged(dashboard: &Dashboard, placements: Vec<Placement>) -> Result<Dashboard, String> {
    for (at, Placement { id, layout }) in placements.iter().enumerate() {
        let (w, h) = dashboard.widget(id).map_or((1, 1), |widget| widget.least_size());
        if layout.w < w || layout.h < h {
            return Err(format!("{id} needs to be at least {w} wide and {h} high. Give it more room."));
        }
        if let Some(other) = placements[..at].iter().find(|other| other.layout.overlaps(*layout)) {
            return Err(format!("The places of {} and {id} overlap. Move one.", other.id));
        }
    }
    apply(dashboard, &Operation::Arrange { placements }).map_err(|error| error.to_string())
}

impl DraftBuilder<'_> {
    /// Changes the filter on that column, if there is one.
    pub async fn add_filter(&mut self, control: &Control) -> Result<(), String> {
        let data = holder(self.inspector.catalog(), given(&control.dataset), &control.column)?;
        let (filtered, mut drafter) = (column(data, &control.column)?, self.drafter());
        drafter.add_filter(data, filtered);
        match (&control.period, control.against) {
            (Some(_), _)
                if !filtered.data_type.is_date() || control.kind.is_some_and(|it| it != FilterKind::DateRange) =>
            {
                return Err("A `period` needs a date range, on a column of dates. Name one.".to_owned());
            }
            (Some(dates), against) => {
                let period = dates.period(against)?;
                drafter.drop_targets_unless(period.span);
                drafter.set_period(data, filtered, period);
            }
            (None, Some(_)) => return Err("`against` is for a `period`. Give that too.".to_owned()),
            (None, None) => {}
        }
        let own = data.origin(&filtered.name);
        let mut filters = drafter.draft.dashboard.filters.iter_mut();
        if let Some((filter, kind)) = filters.find(|it| Some((&it.dataset, &*it.column)) == own).zip(control.kind) {
            (filter.kind, filter.period) = (kind, filter.period.filter(|_| kind == FilterKind::DateRange));
        }
        let later = drafter.finish();
        self.keep(later).await
    }

    pub async fn set_page(&mut self, page: &Page) -> Result<(), String> {
        let placement = |it: &Move| Ok(Placement { id: self.widget_id(&it.widget)?, layout: it.place.layout() });
        let placements = listed(&page.places).iter().map(placement).collect::<Result<_, String>>()?;
        let mut dashboard = arranged(&self.draft.dashboard, placements)?;
        if let Some(title) = given(&page.title).map(str::trim).filter(|title| !title.is_empty()) {
            self.check_words(title)?;
            title.clone_into(&mut dashboard.title);
        }
        let Colouring { palette, brand } = dashboard.colouring;
        let chosen = given(&page.brand_colour).map(|colour| Rgb::try_from(colour.to_owned())).transpose()?;
        let brand = if page.brand_colour.is_some() { chosen } else { brand };
        dashboard.colouring = Colouring { palette: page.palette.unwrap_or(palette), brand };
        dashboard.theme = page.theme.unwrap_or(dashboard.theme);
        self.keep_dashboard(dashboard).await
    }
}
