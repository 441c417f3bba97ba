//! Small widgets and tables, and a reader for what was drawn.

use std::collections::BTreeMap;

use chalkline_charts::{Colours, Scene, Sheet, Size, draw, plot_size};
use chalkline_spec::{
    Aggregate, Calculation, Dimension, Grain, Kind, Layout, Measure, NumberFormat, Orientation, Query, Sort, Style,
    Table, Value, Widget,
};

pub const BLUE: &str = "#2f5fd0";
pub const RED: &str = "#cc4840";
pub const GREY: &str = "#b3bbc9";
pub const SIZE: Size = Size { width: 400.0, height: 228.0 };

pub fn sum(column: &str) -> Measure {
    Measure::new(column, Calculation::of(Aggregate::Sum, column), NumberFormat::Plain)
}

pub fn widget(kind: Kind, dimensions: Vec<Dimension>) -> Widget {
    Widget {
        id: "w1".into(),
        title: "Takings".to_owned(),
        kind,
        query: Query::new("d1".into(), dimensions, vec![sum("Takings")]),
        comparison: None,
        style: Style::default(),
        layout: Layout { x: 0, y: 0, w: 4, h: 5 },
    }
}

/// Takings by shop, largest first.
pub fn by_shop(kind: Kind) -> Widget {
    let mut widget = widget(kind, vec![Dimension::of("Shop")]);
    widget.query.sort = Sort::Largest;
    if kind == Kind::Pie {
        widget.query.measures.push(sum("Takings").share());
    }
    widget
}

pub fn by_period(kind: Kind, grain: Grain) -> Widget {
    widget(kind, vec![Dimension::period("Day", grain)])
}

pub fn split(mut widget: Widget, stacked: bool) -> Widget {
    widget.query.dimensions.push(Dimension::of("Till"));
    widget.style.stacked = stacked;
    widget
}

pub fn upright(mut widget: Widget) -> Widget {
    widget.style.orientation = Orientation::Vertical;
    widget
}

pub fn table(rows: impl IntoIterator<Item = Vec<Value>>) -> Table {
    let rows: Vec<_> = rows.into_iter().collect();
    Table { groups: rows.len() as u64, rows, ..Table::default() }
}

/// NaN stands for a blank.
pub fn cell(number: f64) -> Value {
    if number.is_nan() { Value::Null } else { Value::Float(number) }
}

pub fn named(rows: &[(&str, f64)]) -> Table {
    table(rows.iter().map(|(name, number)| vec![(*name).into(), cell(*number)]))
}

pub fn crossed(rows: &[(&str, &str, f64)]) -> Table {
    table(rows.iter().map(|(name, till, number)| vec![(*name).into(), (*till).into(), cell(*number)]))
}

pub fn numbered(count: usize) -> Table {
    table((0..count).map(|index| vec![Value::Text(format!("Corner shop {index}")), cell((count - index) as f64)]))
}

pub fn with_shares(mut table: Table) -> Table {
    let total: f64 = table.rows.iter().filter_map(|row| row[1].as_f64()).sum();
    for row in &mut table.rows {
        row.push(cell(row[1].as_f64().unwrap_or(f64::NAN) / total));
    }
    table
}

pub fn date(text: &str) -> Value {
    Value::Date(text.parse().unwrap())
}

pub fn periods(grain: Grain, first: &str, numbers: impl IntoIterator<Item = f64>) -> Table {
    let starts = std::iter::successors(first.parse().ok(), |start| grain.next(*start));
    table(starts.zip(numbers).map(|(start, number)| vec![Value::Date(start), cell(number)]))
}

pub fn in_card(widget: &Widget, table: &Table) -> Scene {
    draw(widget, table, plot_size(widget, table), &[])
}

pub fn sheet_svg(title: &str, stamp: &str, widgets: &[(Widget, Table)]) -> String {
    Sheet { title: Some(title.to_owned()), stamp: vec![stamp.to_owned()], ..Sheet::default() }.svg(widgets)
}

pub struct Element {
    pub tag: String,
    pub text: String,
    pub attributes: BTreeMap<String, String>,
    pub is_guide: bool,
}

impl Element {
    pub fn get(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub fn number(&self, name: &str) -> f32 {
        self.get(name).parse().unwrap()
    }

    pub fn points(&self) -> Vec<(f32, f32)> {
        let pairs = self.get("points").split(' ').map(|pair| pair.split_once(',').unwrap());
        pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
    }
}

/// An SVG's elements, read back by an independent parser.
pub struct Drawing(pub Vec<Element>);

impl Drawing {
    pub fn read(svg: &str) -> Self {
        let document = roxmltree::Document::parse(svg).unwrap();
        let elements = document.descendants().filter(roxmltree::Node::is_element).map(|node| Element {
            tag: node.tag_name().name().to_owned(),
            text: node.text().unwrap_or_default().to_owned(),
            attributes: node.attributes().map(|one| (one.name().to_owned(), one.value().to_owned())).collect(),
            is_guide: node.ancestors().any(|node| node.attribute("class") == Some("guide")),
        });
        Self(elements.collect())
    }

    pub fn of(scene: &Scene) -> Self {
        Self::read(&scene.to_svg(Colours::Literal(Default::default())))
    }

    pub fn new(widget: &Widget, table: &Table) -> Self {
        Self::of(&draw(widget, table, SIZE, &[]))
    }

    /// Those that show without the pointer.
    pub fn all(&self, tag: &str) -> Vec<&Element> {
        self.0.iter().filter(|element| element.tag == tag && !element.is_guide).collect()
    }

    /// Painted rectangles, other than grid lines.
    pub fn bars(&self) -> Vec<&Element> {
        self.all("rect").into_iter().filter(|rect| !["", "#e6e9ef", "#b9c0cc"].contains(&rect.get("fill"))).collect()
    }

    pub fn texts(&self) -> Vec<&str> {
        self.all("text").into_iter().map(|text| text.text.as_str()).collect()
    }

    /// The labels of a vertical value axis, or the names of horizontal bars.
    pub fn left_labels(&self) -> Vec<&str> {
        let labels = self.all("text").into_iter().filter(|text| text.get("text-anchor") == "end");
        labels.map(|text| text.text.as_str()).collect()
    }

    /// The lowest row of labels.
    pub fn foot_labels(&self) -> Vec<&str> {
        let foot = self.all("text").iter().map(|text| text.number("y")).fold(0.0, f32::max);
        self.all("text").into_iter().filter(|text| text.number("y") == foot).map(|text| text.text.as_str()).collect()
    }
}

/// Plotters places a point to an eighth of a pixel.
#[track_caller]
pub fn assert_near(drawn: f32, expected: f32) {
    assert!((drawn - expected).abs() <= 0.4, "{drawn} is not {expected}");
}
