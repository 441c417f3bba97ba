//! One of each fault that the reviewers claim to catch.

use chalkline_spec::{
    Aggregate, Calculation, Clause, Comparison, Dashboard, Definition, Derived, Dimension, Fault, Filter, Fold, Kind,
    Layout, Measure, Operator, Polarity, Reshape, Rgb, RowValue, Sort, Transform, Value, Widget,
};

use super::world::{EngineFault, GROUPS, Rows, Theme};

/// The places of the good dashboard's widgets.
pub const FIGURE: usize = 0;
pub const TREND: usize = 1;
pub const BARS: usize = 2;

pub enum Injection {
    /// A hand edit to the widget at this place.
    Edit(usize, fn(&mut Widget, &Theme)),
    Rework(fn(&mut Dashboard, &Theme)),
    Data(fn(&mut Rows)),
    Engine(EngineFault),
    Shared(EngineFault),
    DroppedFilters,
    /// Between running a plan and reviewing it.
    Mishap(fn(&mut Dashboard)),
}

pub struct Trial {
    pub name: &'static str,
    pub injection: Injection,
    pub is_it: fn(&Fault) -> bool,
    pub is_repairable: bool,
}

fn show(widget: &mut Widget, function: Aggregate, column: &str) {
    widget.query.measures = vec![Measure::new("Figure", Calculation::of(function, column), Default::default())];
    widget.title = "Figure".into();
}

fn regroup(widget: &mut Widget, kind: Kind, columns: &[&str]) {
    widget.query.dimensions = columns.iter().map(|column| Dimension::of(*column)).collect();
    (widget.kind, widget.title) = (kind, "Chart".into());
}

fn on_balances(widget: &mut Widget, function: Aggregate, column: &str, by: &str) {
    widget.query.dataset = "balances-1".into();
    show(widget, function, column);
    regroup(widget, Kind::Bar, &[by]);
}

fn scale_first(table: &mut chalkline_spec::Table, factor: f64) {
    let cell = table.rows[0].last_mut().unwrap();
    *cell = cell.as_f64().map_or(Value::Null, |number| Value::Float(number * factor));
}

fn add_column(rows: &mut Rows, name: &str, cell: fn(usize) -> &'static str) {
    rows.iter_mut().enumerate().for_each(|(n, row)| row.push(if n == 0 { name } else { cell(n) }.to_owned()));
}

/// After each row, the same amounts again under the label "All".
fn add_totals(rows: &mut Rows) {
    let totals = rows.split_off(1).into_iter().flat_map(|row| {
        let mut total = row.clone();
        (total[0], total[2]) = (format!("9{}", row[0]), "All".into());
        [row, total]
    });
    rows.extend(totals);
}

fn on_a_copy(dashboard: &mut Dashboard, theme: &Theme) {
    let steps = vec![Reshape::Filter { formula: format!("[{}] > 0", theme.cost), whole_days: false }];
    let copy = Derived { id: "copy".into(), name: "copy".into(), input: "dealings-1".into(), steps };
    dashboard.model.define(Definition::Derived(copy));
    dashboard.widgets[TREND].query.dataset = "copy".into();
}

fn add_twin(dashboard: &mut Dashboard) -> &mut Widget {
    let layout = Layout { x: 0, y: dashboard.bottom(), w: 12, h: 5 };
    dashboard.widgets.push(Widget { id: "w9".into(), layout, ..dashboard.widgets[BARS].clone() });
    dashboard.widgets.last_mut().unwrap()
}

#[rustfmt::skip]
pub fn trials() -> Vec<Trial> {
    use Injection::*;
    macro_rules! trial {
        ($name:literal, $fault:pat, $is_repairable:literal, $injection:expr) => {
            Trial { name: $name, injection: $injection, is_it: |fault| matches!(fault, $fault), is_repairable: $is_repairable }
        };
    }
    vec![
        trial!("a millionth too much", Fault::WrongNumbers, false, Engine(|query, table| if query.dimensions.len() == 1 { scale_first(table, 1.000001) })),
        trial!("a lost group", Fault::WrongNumbers, false, Engine(|query, table| if query.dimensions.len() == 1 { table.rows.pop(); })),
        trial!("a wrong order", Fault::WrongNumbers, false, Engine(|_, table| table.rows.reverse())),
        trial!("parts that miss their total", Fault::WrongNumbers, false, Shared(|query, table| if query.dimensions.len() == 1 { scale_first(table, 2.0) })),
        trial!("a join that gains rows", Fault::WrongNumbers, false, Shared(|query, table| if query.fields().contains(&"owners.Owner") { scale_first(table, 2.0) })),
        trial!("an empty result", Fault::NoNumbers, false, Edit(BARS, |it, theme| it.query.filters.push(Clause::one_of(Dimension::of(theme.place), vec!["Nowhere".into()]).into()))),
        trial!("a total titled as an average", Fault::WrongTitle, true, Edit(FIGURE, |it, theme| it.title = format!("Average {}", theme.amount))),
        trial!("a title with another grain", Fault::WrongTitle, true, Edit(TREND, |it, _| it.title = "Takings by week".into())),
        trial!("a title with another count", Fault::WrongTitle, true, Edit(BARS, |it, _| it.title = "Top 10".into())),
        trial!("a title with another figure", Fault::WrongTitle, true, Edit(FIGURE, |it, _| it.title = "Takings reached 2.5M".into())),
        trial!("a folded running total", Fault::FoldedSequence, true, Edit(BARS, |it, _| {
            (it.query.measures[0].transform, it.query.sort) = (Some(Transform::RunningTotal), Sort::KeysAscending);
            it.style.folds = vec![Fold { dimension: 0, keep: 2 }];
        })),
        trial!("a summed identifier", Fault::Meaningless(_), true, Edit(BARS, |it, theme| show(it, Aggregate::Sum, theme.key))),
        trial!("a summed level", Fault::Meaningless(_), true, Edit(FIGURE, |it, theme| show(it, Aggregate::Sum, theme.level))),
        trial!("a summed year", Fault::Meaningless(_), true, Edit(BARS, |it, _| on_balances(it, Aggregate::Sum, "Year", "Site"))),
        trial!("a summed balance", Fault::SummedBalance { .. }, true, Edit(BARS, |it, theme| on_balances(it, Aggregate::Sum, theme.balance, "Site"))),
        trial!("an average of ratios", Fault::UnweightedRatio { .. }, true, Edit(BARS, |it, theme| {
            show(it, Aggregate::Mean, theme.cost);
            let [left, right] = [theme.cost, theme.amount].map(|name| Box::new(RowValue::Column(name.into())));
            let of = RowValue::Formula { operator: Operator::Divide, left, right };
            it.query.measures[0].calculation = Calculation::Aggregate { function: Aggregate::Mean, of, only: Vec::new() };
        })),
        trial!("half a year against a whole", Fault::UnevenPeriods, true, Edit(FIGURE, |it, _| {
            let [recent, earlier] = [["2023-01-01", "2023-06-30"], ["2022-01-01", "2022-12-31"]].map(|ends| ends.map(|day| day.parse().unwrap()));
            it.comparison = Some(Comparison { period: None, absolute: false, column: "Date".into(), recent, earlier, label: "vs 2022".into(), polarity: Polarity::Neutral });
        })),
        trial!("total rows", Fault::TotalRow { .. }, true, Data(add_totals)),
        trial!("mixed currencies", Fault::MixedCurrencies(_), true, Data(|rows| add_column(rows, "Currency", |n| ["EUR", "GBP"][n % 2]))),
        trial!("repeated rows", Fault::RepeatedRows, false, Data(|rows| rows.extend_from_within(10..15))),
        trial!("many blanks", Fault::ManyBlanks, false, Data(|rows| rows.iter_mut().skip(1).step_by(3).for_each(|row| row[4].clear()))),
        trial!("two spellings", Fault::RivalSpellings, false, Data(|rows| rows[1][2] = GROUPS[2].replace('e', "é"))),
        trial!("a lost widget", Fault::NotAsApproved, true, Mishap(|all| drop(all.widgets.remove(BARS)))),
        trial!("a changed widget", Fault::NotAsApproved, true, Mishap(|all| all.widgets[BARS].query.limit = Some(2))),
        trial!("a stray widget", Fault::NotAsApproved, true, Mishap(|all| add_twin(all).kind = Kind::Table)),
        trial!("a lost filter", Fault::FilterMissing(_), true, Mishap(|all| all.filters.clear())),
        trial!("a stray filter", Fault::FilterUnapproved(_), true, Mishap(|all| {
            all.filters.push(Filter { id: "f9".into(), column: all.widgets[BARS].query.fields()[0].into(), ..all.filters[0].clone() });
        })),
        trial!("an engine that ignores filters", Fault::FilterBroken(_), false, DroppedFilters),
        trial!("a filter that misses a copy", Fault::FilterUnconnected(_), true, Rework(on_a_copy)),
        trial!("too many bars", Fault::Crowded, true, Edit(BARS, |it, theme| regroup(it, Kind::Bar, &[theme.place]))),
        trial!("too many slices", Fault::Crowded, true, Edit(BARS, |it, theme| regroup(it, Kind::Pie, &[theme.place]))),
        trial!("too many series", Fault::TooManySeries, true, Edit(TREND, |it, theme| it.query.dimensions.push(Dimension::of(theme.place)))),
        trial!("a pie of negatives", Fault::NotPartsOfAWhole, true, Edit(BARS, |it, theme| {
            let [left, right] = [theme.cost, theme.amount].map(|name| Box::new(Calculation::of(Aggregate::Sum, name)));
            (it.kind, it.query.measures[0].calculation) = (Kind::Pie, Calculation::Formula { operator: Operator::Subtract, left, right });
        })),
        trial!("a line across categories", Fault::UnorderedLine, true, Edit(BARS, |it, _| it.kind = Kind::Line)),
        trial!("months by the alphabet", Fault::OutOfOrder, true, Edit(BARS, |it, theme| {
            on_balances(it, Aggregate::Mean, theme.balance, "Season");
            it.query.sort = Sort::KeysAscending;
        })),
        trial!("bars cut short", Fault::NotFromZero, true, Edit(BARS, |it, theme| {
            show(it, Aggregate::Max, theme.amount);
            it.style.axis_from = Some(700.0);
        })),
        trial!("a colour too pale", Fault::PoorContrast, true, Edit(BARS, |it, _| it.style.colour = Some(Rgb([0xff, 0xe0, 0x66])))),
        trial!("a colour too dark", Fault::PoorContrast, true, Edit(TREND, |it, _| it.style.colour = Some(Rgb([0x10, 0x20, 0x50])))),
        trial!("an overlap", Fault::Misplaced, true, Edit(BARS, |it, _| it.layout.x -= 3)),
        trial!("off the grid", Fault::Misplaced, true, Edit(BARS, |it, _| it.layout.x += 2)),
        trial!("empty rows", Fault::Hole, true, Edit(3, |it, _| it.layout.y += 4)),
        trial!("a gap in a row", Fault::Hole, true, Edit(TREND, |it, _| it.layout.w -= 3)),
        trial!("a squeezed chart", Fault::TooSmall, true, Edit(TREND, |it, _| it.layout.h = 2)),
        trial!("a repeated widget", Fault::Duplicate, true, Rework(|all, _| { add_twin(all); })),
    ]
}
