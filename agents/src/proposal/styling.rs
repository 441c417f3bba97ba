//! A widget's style, in an outside agent's words. A part that its kind would not draw is refused.

use chalkline_spec::{
    Aim, Calculation, Dataset, Dimension, Fold, Goal, Heading, Kind, Orientation, Polarity, Reference, Rgb, Style,
    Widget,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::numbers::{given, listed, number, text};
use crate::builtin;
use crate::queries::positions;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Styling {
    orientation: Option<Orientation>,
    /// Stretches each stack to 100%.
    full_stacks: Option<bool>,
    /// A panel for each key of the second grouping.
    multiples: Option<bool>,
    trend_line: Option<bool>,
    /// A pie with no hole.
    solid: Option<bool>,
    totals: Option<bool>,
    cell_bars: Option<bool>,
    rounded: Option<bool>,
    /// A table of source rows, whose columns are `group_by`.
    lists_rows: Option<bool>,
    sparkline: Option<bool>,
    /// Like #2f5fd0.
    colour: Option<String>,
    axis_from: Option<f64>,
    /// Draws so many groups, and the rest as Other. 0 draws all.
    most_groups: Option<u32>,
    /// How many periods ahead, on a line.
    forecast: Option<u16>,
    /// Lines across the value axis. 10% is 0.1.
    references: Option<Vec<Line>>,
    /// Mark a kpi or a table red, amber or green.
    goals: Option<Vec<Target>>,
    /// Ignores the dashboard's period.
    all_dates: Option<bool>,
    /// Markdown for a text box, where {a measure's `heading`} stands for its value.
    text: Option<String>,
    /// Makes a text box's `title` start a section or a page.
    heading: Option<Heading>,
    /// A text box that Chalkline writes from the other widgets' figures. Add it last.
    summary: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Line {
    label: String,
    value: f64,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Target {
    /// A measure's heading. The first, if left out.
    measure: Option<String>,
    /// A number, or another measure's heading.
    #[schemars(with = "String")]
    target: Json,
    lower_is_better: Option<bool>,
    /// The share of the target by which a miss is amber.
    margin: Option<f64>,
}

fn is_on(flag: Option<bool>) -> bool {
    flag == Some(true)
}

impl Styling {
    pub fn lists_rows(&self) -> bool {
        is_on(self.lists_rows)
    }

    pub fn is_summary(&self) -> bool {
        is_on(self.summary)
    }

    pub fn forecasts(&self) -> bool {
        self.forecast.is_some_and(|ahead| ahead > 0)
    }

    pub fn implied_kind(&self) -> Option<Kind> {
        match () {
            () if given(&self.text).is_some() || self.heading.is_some() => Some(Kind::Text),
            () if self.lists_rows() || is_on(self.cell_bars) => Some(Kind::Table),
            () => None,
        }
    }

    /// What a person will read of it.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        listed(&self.references).iter().map(|line| line.label.as_str()).chain(given(&self.text))
    }

    pub fn targets(&self) -> impl Iterator<Item = f64> {
        let goals = listed(&self.goals).iter().filter_map(|goal| number(&text(&goal.target)));
        listed(&self.references).iter().map(|line| line.value).chain(goals)
    }

    /// What still holds of a widget's style once it has other numbers. Lines and goals were for the old ones.
    pub fn carry_over(old: &Widget, new: &mut Widget) {
        let was = &old.style;
        let each = [
            Self { full_stacks: Some(was.full_stacks && new.style.stacked), ..Self::default() },
            Self { multiples: Some(was.multiples), ..Self::default() },
            Self { trend_line: Some(was.trend_line), ..Self::default() },
            Self { totals: Some(was.totals), cell_bars: Some(was.cell_bars), ..Self::default() },
            Self { lists_rows: Some(was.lists_rows), ..Self::default() },
        ];
        for part in each.iter().filter(|part| part.misfit(new).is_none()).collect::<Vec<_>>() {
            part.set_flags(&mut new.style);
        }
        (new.style.sparkline, new.style.heading) = (was.sparkline.clone(), was.heading);
        new.style.text.clone_from(&was.text);
    }

    fn misfit(&self, widget @ Widget { kind, query, .. }: &Widget) -> Option<String> {
        let is = |kinds: &[Kind]| kinds.contains(kind);
        let is_series = is(&[Kind::Bar, Kind::Line, Kind::Area, Kind::Histogram]);
        let is_single = query.dimensions.len() == 1 && query.measures.len() == 1;
        let adds_up = query.measures.iter().all(|measure| measure.calculation.is_additive());
        let only_counts = matches!(&query.measures[..], [only] if only.calculation == Calculation::rows());
        let is_trend = matches!(query.dimensions[..], [Dimension::Period { .. }]);
        let rules = [
            ("orientation", self.orientation.is_some(), is(&[Kind::Bar]), "bars"),
            (
                "full_stacks",
                is_on(self.full_stacks),
                is(&[Kind::Bar, Kind::Area]) && query.dimensions.len() == 2 && adds_up,
                "bars or areas of a total, with two groupings",
            ),
            (
                "multiples",
                is_on(self.multiples),
                widget.series_dimension().is_some(),
                "bars, lines, areas or a scatter plot, with a second grouping",
            ),
            ("trend_line", is_on(self.trend_line), is(&[Kind::Scatter]), "a scatter plot"),
            ("solid", is_on(self.solid), is(&[Kind::Pie]), "a pie"),
            ("totals", is_on(self.totals), is(&[Kind::Table, Kind::Pivot, Kind::Waterfall]), "a table"),
            ("cell_bars", is_on(self.cell_bars), is(&[Kind::Table]), "a table"),
            ("rounded", is_on(self.rounded), !kind.is_chart(), "a kpi or a table"),
            (
                "lists_rows",
                self.lists_rows(),
                is(&[Kind::Table]) && only_counts && !query.dimensions.is_empty(),
                "a table with `group_by`, and no measures",
            ),
            ("sparkline", is_on(self.sparkline), is(&[Kind::Kpi]), "a kpi"),
            ("colour", given(&self.colour).is_some(), is_series && is_single, "bars, a line or an area of one series"),
            ("axis_from", self.axis_from.is_some_and(|from| from != 0.0), is(&[Kind::Bar]), "bars"),
            (
                "most_groups",
                self.most_groups.is_some_and(|most| most > 0),
                kind.is_chart() && positions::can_fold(query) && folded(widget).is_some(),
                "a chart of plain categories that keeps all its groups",
            ),
            (
                "forecast",
                self.forecasts(),
                is(&[Kind::Line]) && is_single && is_trend,
                "a line of one measure by a period",
            ),
            (
                "references",
                !listed(&self.references).is_empty(),
                is(&[Kind::Kpi]) || kind.has_value_axis(),
                "a kpi, bars, a line or an area",
            ),
            ("goals", !listed(&self.goals).is_empty(), is(&[Kind::Kpi, Kind::Table]), "a kpi or a table"),
            ("text", given(&self.text).is_some(), is(&[Kind::Text]), "the kind text"),
            ("heading", self.heading.is_some(), is(&[Kind::Text]), "the kind text"),
        ];
        let (name, .., needs) = rules.into_iter().find(|(_, is_asked, fits, _)| *is_asked && !fits)?;
        Some(format!("`{name}` needs {needs}, and this is a {}. Change the widget, or leave it out.", kind.noun()))
    }

    fn set_flags(&self, style: &mut Style) {
        for (given, own) in [
            (self.full_stacks, &mut style.full_stacks),
            (self.multiples, &mut style.multiples),
            (self.trend_line, &mut style.trend_line),
            (self.solid, &mut style.solid),
            (self.totals, &mut style.totals),
            (self.cell_bars, &mut style.cell_bars),
            (self.rounded, &mut style.rounded),
            (self.lists_rows, &mut style.lists_rows),
        ] {
            *own = given.unwrap_or(*own);
        }
        style.full_stacks &= !style.multiples;
        style.stacked = (style.stacked || style.full_stacks) && !style.multiples;
    }

    pub fn apply(&self, widget: &mut Widget, dataset: &Dataset) -> Result<(), String> {
        self.misfit(widget).map_or(Ok(()), Err)?;
        let folded = folded(widget);
        let Widget { query, style, .. } = widget;
        self.set_flags(style);
        query.all_dates = self.all_dates.unwrap_or(query.all_dates);
        style.orientation = self.orientation.unwrap_or(style.orientation);
        style.heading = self.heading.or(style.heading);
        style.axis_from = self.axis_from.or(style.axis_from).filter(|from| *from != 0.0);
        style.forecast = self.forecast.or(style.forecast).filter(|ahead| *ahead > 0);
        if self.colour.is_some() {
            style.colour = given(&self.colour).map(|colour| Rgb::try_from(colour.to_owned())).transpose()?;
        }
        if let Some(keep) = self.most_groups {
            style.folds = Vec::from_iter(folded.filter(|_| keep > 0).map(|dimension| Fold { dimension, keep }));
        }
        if let Some(is_wanted) = self.sparkline {
            let periods = || builtin::sparkline(dataset, query).ok_or("A sparkline needs a column of dates.");
            style.sparkline = is_wanted.then(periods).transpose()?;
        }
        if let Some(lines) = &self.references {
            style.references =
                lines.iter().map(|line| Reference { label: line.label.clone(), value: line.value }).collect();
        }
        if let Some(words) = &self.text {
            let mut quoted = words.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
            quoted.try_for_each(|name| heading(name, widget).map(drop))?;
            widget.style.text.clone_from(words);
        }
        if let Some(goals) = &self.goals {
            widget.style.goals = goals.iter().map(|goal| goal.of(widget)).collect::<Result<_, _>>()?;
        }
        Ok(())
    }
}

/// The last grouping whose smaller keys could be drawn as Other.
fn folded(widget: &Widget) -> Option<usize> {
    widget.query.dimensions.iter().rposition(|by| matches!(by, Dimension::Column { .. }))
}

fn heading(name: &str, widget: &Widget) -> Result<usize, String> {
    let headings: Vec<&String> = widget.query.measures.iter().map(|measure| &measure.name).collect();
    let refusal = || format!("No measure is headed {name:?}. Give one that `heading`, or use one of {headings:?}.");
    headings.iter().position(|own| *own == name).ok_or_else(refusal)
}

impl Target {
    fn of(&self, widget: &Widget) -> Result<Goal, String> {
        let measures = &widget.query.measures;
        let measure = &measures[given(&self.measure).map_or(Ok(0), |name| heading(name, widget))?];
        let target = text(&self.target);
        let aim = match number(&target) {
            Some(number) => Aim::Number(number),
            None => Aim::Measure(measures[heading(&target, widget)?].name.clone()),
        };
        let lower_is_better = self.lower_is_better.unwrap_or(builtin::polarity(measure) == Polarity::RiseIsBad);
        let goal = Goal::new(&measure.name, aim, lower_is_better);
        Ok(Goal { margin: self.margin.map_or(goal.margin, f64::abs), ..goal })
    }
}
