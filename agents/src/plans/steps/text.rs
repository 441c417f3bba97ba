//! The words of a step. They are made from its operation alone, so they cannot differ from what runs.

use chalkline_spec::wording::{capitalised, counted, listed};
use chalkline_spec::{
    Calculation, Catalog, Dashboard, DatasetId, Definition, Dimension, Filter, Kind, Layout, Operation, Orientation,
    Widget, WidgetId,
};

use super::Section;

const NAMED_IN_A_GROUP: usize = 4;

/// What some operations did to a dashboard, in one line. An arrangement is named for its first widget.
pub fn summarise(operations: &[Operation], before: &Dashboard, after: &Dashboard, catalog: &Catalog) -> String {
    let narrator = Narrator { before, after, catalog };
    let told = |operation: &Operation| match operation {
        // Others only close up after a widget that goes.
        Operation::Arrange { .. } if matches!(operations, [Operation::RemoveWidget { .. }, _]) => None,
        Operation::Arrange { placements } if let [first, rest @ ..] = &placements[..] => {
            let corner = |layout: Layout| (layout.x, layout.y);
            let is_in_place = before.widget(&first.id).is_some_and(|old| corner(old.layout) == corner(first.layout));
            let verb = if is_in_place { "Resize" } else { "Move" };
            let others = if rest.is_empty() { "" } else { ", and fit the others around it" };
            Some(format!("{verb} {}{others}", narrator.name(&first.id)))
        }
        _ => Some(narrator.leaf(operation, true).0),
    };
    operations.iter().filter_map(told).collect::<Vec<_>>().join("; ")
}

pub(super) struct Narrator<'a> {
    pub before: &'a Dashboard,
    pub after: &'a Dashboard,
    pub catalog: &'a Catalog,
}

impl Narrator<'_> {
    /// The title and the detail. Inside a group, the group's own title supplies the verb.
    pub fn leaf(&self, operation: &Operation, is_top: bool) -> (String, String) {
        let subject = self.subject(operation);
        match operation {
            Operation::SetTitle { title } => {
                (format!("Name the dashboard “{title}”"), format!("Until then it is called “{}”.", self.before.title))
            }
            Operation::SetTheme { theme } => {
                (format!("Use the {} theme", theme.name()), "Only the page's colours change.".to_owned())
            }
            Operation::SetColouring { colouring } => {
                let brand =
                    colouring.brand.map(|brand| format!(", led by {}", String::from(brand))).unwrap_or_default();
                (
                    format!("Use the {} palette{brand}", colouring.palette.name()),
                    "Only the charts' colours change.".to_owned(),
                )
            }
            Operation::AddWidget { widget } => {
                let form = if is_top { format!("add {}", with_article(&form(widget))) } else { form(widget) };
                (format!("{}: {}", capitalised(&form), content(widget)), presentation(widget))
            }
            Operation::UpdateWidget { id, .. } => match (self.before.widget(id), self.after.widget(id)) {
                (Some(old), Some(new)) => update(old, new),
                _ => (format!("Change {subject}"), String::new()),
            },
            Operation::RemoveWidget { id } => {
                let shown = self.before.widget(id).map(|widget| format!("It shows the {}.", content(widget)));
                (format!("Remove {subject}"), shown.unwrap_or_default())
            }
            Operation::Arrange { placements } => {
                let names = listed(placements.iter().map(|placement| self.name(&placement.id)), "and");
                (format!("Move or resize {subject}"), format!("Only the place changes for {names}."))
            }
            Operation::AddFilter { filter: Filter { period: Some(period), .. } } => (
                format!("Set the period to {}", period.describe()),
                format!("Every widget covers it, by {subject}. Viewers can choose another."),
            ),
            Operation::AddFilter { filter } => {
                let control = filter.kind.noun();
                let title =
                    if is_top { format!("Filter by {subject}") } else { capitalised(&format!("{control}: {subject}")) };
                (
                    title,
                    format!(
                        "A {control} that narrows every widget on the same or related data. It starts with nothing selected."
                    ),
                )
            }
            Operation::RemoveFilter { .. } => (format!("Remove {subject}"), "The widgets stay as they are.".to_owned()),
            Operation::Define { definition } => self.definition(definition),
            Operation::Undefine { .. } => (format!("Remove {subject}"), "No file is changed.".to_owned()),
        }
    }

    pub fn group_title(&self, operations: &[&Operation]) -> String {
        let mut subjects: Vec<String> = operations.iter().map(|operation| self.subject(operation)).collect();
        if subjects.len() > NAMED_IN_A_GROUP + 1 {
            let rest = subjects.split_off(NAMED_IN_A_GROUP).len();
            subjects.push(format!("{rest} more"));
        }
        let subjects = listed(subjects, "and");
        let add = |noun: &str| format!("Add {}: {subjects}", counted(operations.len(), noun));
        let mut sections: Vec<Section> = operations.iter().map(|operation| Section::of(operation)).collect();
        sections.dedup();
        match sections.as_slice() {
            [Section::Reshaping] => format!("Reshape the data into {subjects}"),
            [Section::Definitions] => format!("Define {subjects}"),
            [Section::Removals | Section::Clearing] => format!("Remove {subjects}"),
            [Section::Title | Section::Changes | Section::Arrangement] => format!("Change {subjects}"),
            [Section::Filters] => format!("Filter by {subjects}"),
            [Section::Figures] => add("headline figure"),
            [Section::Trends] => add("trend"),
            [Section::Breakdowns] => add("breakdown"),
            [Section::Distributions] => add("distribution"),
            [Section::Relationships] => add("scatter plot"),
            [Section::Tables] => add("table"),
            [Section::Texts] => add("note"),
            [] | [_, _, ..] => add("widget"),
        }
    }

    fn subject(&self, operation: &Operation) -> String {
        match operation {
            Operation::SetTitle { .. } => "the title".to_owned(),
            Operation::SetTheme { .. } => "the theme".to_owned(),
            Operation::SetColouring { .. } => "the palette".to_owned(),
            Operation::AddWidget { widget } => mid_sentence(&widget.title),
            Operation::UpdateWidget { id, .. } | Operation::RemoveWidget { id } => self.name(id),
            Operation::Arrange { placements } => match placements.as_slice() {
                [only] => self.name(&only.id),
                several => counted(several.len(), "widget"),
            },
            Operation::AddFilter { filter } => filter.column.clone(),
            Operation::Define { definition } => definition.noun(),
            Operation::Undefine { key } => self.before.model.get(key).map_or_else(|| key.to_string(), Definition::noun),
            Operation::RemoveFilter { id } => self
                .before
                .filter(id)
                .map_or_else(|| "a filter".to_owned(), |filter| format!("the {} filter", filter.column)),
        }
    }

    fn definition(&self, definition: &Definition) -> (String, String) {
        let name_of =
            |id: &DatasetId| self.catalog.dataset(id).map_or_else(|| id.to_string(), |dataset| dataset.name.clone());
        let made = if let Definition::Derived(derived) = definition { self.catalog.dataset(&derived.id) } else { None };
        let size = made.map(|made| {
            format!("It gives {} and {}. ", counted(made.rows, "row"), counted(made.columns.len(), "column"))
        });
        let title = match definition {
            Definition::Column(column) if self.before.model.get(&definition.key()).is_some() => {
                format!("Change the column “{}” to {}", column.name, column.formula)
            }
            _ => definition.describe(&name_of),
        };
        (title, format!("{}No file is changed, and this holds for later files too.", size.unwrap_or_default()))
    }

    fn name(&self, id: &WidgetId) -> String {
        self.before.widget(id).map_or_else(|| id.to_string(), |widget| format!("“{}”", widget.title))
    }
}

fn update(old: &Widget, new: &Widget) -> (String, String) {
    let was = format!("It was {}: {}.", with_article(&form(old)), content(old));
    let title = if (Widget { title: old.title.clone(), layout: old.layout, ..new.clone() }) == *old {
        format!("Rename “{}” to “{}”", old.title, new.title)
    } else if (Widget { comparison: old.comparison.clone(), ..new.clone() }) == *old {
        match &new.comparison {
            Some(comparison) => format!("Compare “{}”: {}", old.title, comparison.label),
            None => format!("Remove the comparison from “{}”", old.title),
        }
    } else {
        format!("Change “{}” to {}: {}", old.title, with_article(&form(new)), content(new))
    };
    (title, format!("{} {was}", presentation(new)))
}

/// "stacked bar chart".
fn form(widget: &Widget) -> String {
    let stacked = if widget.style.stacked { "stacked " } else { "" };
    let is_upright = widget.kind == Kind::Bar && widget.style.orientation == Orientation::Vertical;
    format!("{stacked}{}", if is_upright { "column chart" } else { widget.kind.noun() })
}

/// The calculation. A formula also gets its name, which says more than its arithmetic.
fn content(widget: &Widget) -> String {
    match widget.query.measures.as_slice() {
        [measure] if matches!(measure.calculation, Calculation::Formula { .. }) => {
            format!("{}, as {}", mid_sentence(&measure.name), widget.query.describe())
        }
        // Several formulas in a row cannot be read. The detail has them.
        several if has_many_formulas(widget) => {
            let by = listed(widget.query.dimensions.iter().map(Dimension::describe), "and");
            format!("{} by {by}", listed(several.iter().map(|measure| mid_sentence(&measure.name)), "and"))
        }
        _ => widget.describe(),
    }
}

fn has_many_formulas(Widget { kind, query, .. }: &Widget) -> bool {
    let is_whole = query.filters.is_empty() && query.limit.is_none() && !query.keeps_some() && query.among.is_empty();
    let has_formula = query.measures.iter().any(|measure| matches!(measure.calculation, Calculation::Formula { .. }));
    *kind == Kind::Table && query.measures.len() > 2 && !query.dimensions.is_empty() && is_whole && has_formula
}

fn presentation(widget: &Widget) -> String {
    let mut detail = format!("Titled “{}”.", widget.title);
    if has_many_formulas(widget) {
        detail += &format!(" It shows the {}.", widget.describe());
    }
    for fold in &widget.style.folds {
        if let Some(dimension) = widget.query.dimensions.get(fold.dimension) {
            detail += &format!(" Shows the leading {} by {}, and the rest as Other.", fold.keep, dimension.column());
        }
    }
    if let Some(colour) = widget.own_colour() {
        detail += &format!(" Drawn in {}.", String::from(colour));
    }
    if let Some(comparison) = &widget.comparison {
        detail += &format!(" Beneath it, the change for {}, by {}.", comparison.label, comparison.column);
    }
    detail
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// Lowers the first letter, unless it begins an acronym.
fn mid_sentence(title: &str) -> String {
    let mut letters = title.chars();
    match letters.next() {
        Some(first) if letters.as_str().starts_with(char::is_lowercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        Some(_) | None => title.to_owned(),
    }
}
