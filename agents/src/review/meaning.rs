//! The semantic model may accuse a calculation. Only a test on the widget's own rows convicts it, and some of those
//! tests need no accusation.

mod calculation;
mod data;
mod grains;
mod repeats;
mod totals;

use async_trait::async_trait;
use chalkline_spec::wording::{capitalised, counted};
use chalkline_spec::{
    Aggregate, Calculation, Column, Dataset, Dimension, Fault, Kind, Layout, Measure, Operator, Query, Reviewer, Sort,
    Widget,
};

use self::grains::Concern;
use super::{Case, Check, Doubts};
use crate::{Inspector, PortError, cautions_on, doubts_on};

/// A test that nothing has asked for is not worth a pass over more rows than this.
const MOST_ROWS_ON_SUSPICION: u64 = 1_000_000;

/// Looks for numbers that are worked out correctly and still mislead.
pub(super) struct Meaning;

/// One widget, with the data that it reads.
struct Subject<'a> {
    widget: &'a Widget,
    /// The one that its summaries are worked out on, with the query's own columns.
    dataset: &'a Dataset,
    /// Whether that is not the query's dataset, so that nothing but the query's own groupings can be asked of it.
    is_apart: bool,
    concern: Concern,
    inspector: &'a Inspector,
}

/// A fault with its evidence.
type Flaw = (Fault, String);

#[async_trait]
impl Check for Meaning {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Meaning
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        let mut seen_datasets = Vec::new();
        for widget in &case.built.widgets {
            let is_first_on_its_data = !seen_datasets.contains(&&widget.query.dataset);
            seen_datasets.push(&widget.query.dataset);
            if let Err(error) = check(widget, is_first_on_its_data, case, doubts).await {
                doubts.not_checked(Some(&widget.id), format!("{}: could not be looked into. {error}", widget.title));
            }
        }
        format!("No misleading calculation found in {}", counted(case.built.widgets.len(), "widget"))
    }
}

/// Each way in which a widget's numbers would mislead.
pub(crate) async fn misleading(widget: &Widget, inspector: &Inspector) -> Result<Vec<(Fault, String)>, PortError> {
    let (catalog, own) =
        (inspector.catalog(), inspector.dataset(&widget.query.dataset)?.extended(&widget.query.columns));
    let mut flaws: Vec<Flaw> = Vec::new();
    for grains::View { widget, apart, concern } in &grains::views(widget, &own, catalog) {
        let other = apart.as_deref().and_then(|name| catalog.dataset_named(name));
        let dataset = match other {
            None if widget.query.dataset == own.id => &own,
            _ => other.map_or_else(|| inspector.dataset(&widget.query.dataset), Ok)?,
        };
        let subject = Subject { widget, dataset, is_apart: other.is_some(), concern: *concern, inspector };
        for flaw in calculation::flaws(&subject).await? {
            flaws.extend(flaws.iter().all(|(known, _)| *known != flaw.0).then_some(flaw));
        }
    }
    Ok(flaws)
}

/// The same in words, for a query that is in no widget.
pub async fn objections(query: &Query, inspector: &Inspector) -> Result<Vec<String>, PortError> {
    let (id, title, style, layout) = ("".into(), String::new(), Default::default(), Layout { x: 0, y: 0, w: 0, h: 0 });
    let table = Widget { id, title, kind: Kind::Table, query: query.clone(), comparison: None, style, layout };
    Ok(misleading(&table, inspector).await?.into_iter().map(|(_, why)| capitalised(&why) + ".").collect())
}

async fn check(widget: &Widget, looks_at_rows: bool, case: &Case<'_>, doubts: &mut Doubts) -> Result<(), PortError> {
    let (catalog, model) = (case.inspector.catalog(), &case.built.model);
    let dataset = &case.inspector.dataset(&widget.query.dataset)?.extended(&widget.query.columns);
    let subject = Subject { widget, dataset, is_apart: false, concern: Concern::Everything, inspector: case.inspector };
    let flaws = misleading(widget, case.inspector).await?;
    let unsettled = doubts_on(widget, catalog, model).into_iter().map(|(_, doubt)| doubt.message.clone());
    let cautions = cautions_on(widget, catalog, model).into_iter().filter(|caution| !caution.fixes.is_empty());
    let mut messages: Vec<String> = unsettled.chain(cautions.map(|caution| caution.message)).collect();
    for measure in &widget.query.measures {
        messages.extend(data::empty_periods(&subject, measure).await?);
    }
    for message in messages {
        doubts.not_checked(Some(&widget.id), format!("{}: {message}", widget.title));
    }
    let mut facts = data::facts(&subject).await?;
    facts.retain(|fact| flaws.iter().all(|(fault, _)| *fault != fact.fault));
    for (fault, why) in flaws {
        doubts.fail(Some(&widget.id), fault, format!("{}: {why}", widget.title));
    }
    if looks_at_rows {
        facts.extend(data::repeated_rows(&subject).await?);
    }
    for fact in facts {
        // A run states such a fact in its report. A review on demand fails one that nothing has stated or shows.
        let is_on_show = matches!(fact.fault, Fault::UnmatchedRows(_) | Fault::OverlappingGroups);
        if !case.is_audit() || is_on_show || case.stated.holds(&fact) {
            doubts.state(&widget.id, fact);
        } else {
            doubts.fail(Some(&widget.id), fact.fault, format!("{}: {}", widget.title, fact.sentence));
        }
    }
    Ok(())
}

/// Whether the operands of some arithmetic are still on show in its result.
fn keeps_operands(operator: Operator, right: &Calculation) -> bool {
    matches!(operator, Operator::Add | Operator::Subtract)
        || matches!(right, Calculation::Number { .. }) && operator == Operator::Multiply
}

impl<'a> Subject<'a> {
    /// Every summary of the widget that is worked out on its own dataset, from inside formulas too, each once.
    fn parts(&self) -> Vec<&'a Calculation> {
        crate::drafts::joined(
            Vec::new(),
            self.widget.query.measures.iter().flat_map(|one| one.calculation.parts()).collect(),
        )
    }

    /// Whether a summary is on show as it is. A total divided by something is an average of the person's own making.
    fn shows(&self, part: &Calculation) -> bool {
        fn within(whole: &Calculation, part: &Calculation) -> bool {
            let Calculation::Formula { operator, left, right } = whole else { return whole == part };
            keeps_operands(*operator, right) && (within(left, part) || within(right, part))
        }
        self.widget.query.measures.iter().any(|measure| within(&measure.calculation, part))
    }

    /// The one column that a summary is of.
    fn column(&self, part: &Calculation) -> Option<&'a Column> {
        self.dataset.column(part.row_value()?.column()?)
    }

    /// Whether to run the tests that the semantic model has not asked for.
    fn may_suspect(&self) -> bool {
        !self.is_apart && !self.dataset.live && self.dataset.rows <= MOST_ROWS_ON_SUSPICION
    }

    /// Asks something else of the rows that one of the widget's summaries takes.
    fn query(
        &self,
        part: &Calculation,
        dimensions: Vec<Dimension>,
        calculations: impl IntoIterator<Item = Calculation>,
    ) -> Query {
        let conditions = part.conditions();
        // As filters, they would be on the wrong dataset, or would change which groups the query is `among`.
        let are_filters = !self.is_apart && self.widget.query.among.is_empty();
        let measure = |one: Calculation| {
            let one = conditions.iter().copied().filter(|_| !are_filters).fold(one, Calculation::only_where);
            let dataset = self.dataset.name.clone();
            let one = if self.is_apart { Calculation::Elsewhere { dataset, calculation: one.into() } } else { one };
            Measure::new("", one, Default::default())
        };
        let mut query = self.widget.query.asking(dimensions, calculations.into_iter().map(measure).collect());
        query.filters.extend(conditions.iter().copied().filter(|_| are_filters).cloned());
        query
    }

    /// Whether a grouping or a filter of the query is on this column of the summaries' dataset.
    fn is_on(&self, by: &Dimension, column: &str) -> bool {
        let chosen = self.widget.query.counterparts.get(&self.dataset.name).and_then(|pairs| pairs.get(by.column()));
        let own = self.dataset.column(chosen.map_or(by.column(), String::as_str));
        let are_dates = matches!(by, Dimension::Period { .. })
            && self.dataset.column(column).is_some_and(|it| it.data_type.is_date());
        own.map_or(self.is_apart && are_dates, |own| own.name == column)
    }

    /// Each calculation over all those rows.
    async fn figures<const N: usize>(
        &self,
        part: &Calculation,
        calculations: [Calculation; N],
    ) -> Result<[f64; N], PortError> {
        let row = self.inspector.query(&self.query(part, Vec::new(), calculations)).await?.rows.concat();
        Ok(std::array::from_fn(|at| row.get(at).and_then(|cell| cell.as_f64()).unwrap_or_default()))
    }

    /// The highest value of a calculation in any of the widget's groups.
    async fn most_in_a_group(&self, part: &Calculation, calculation: Calculation) -> Result<f64, PortError> {
        let query = self.query(part, self.widget.query.dimensions.clone(), [calculation]);
        let table = self.inspector.query(&Query { sort: Sort::Largest, limit: Some(1), ..query }).await?;
        Ok(table.rows.first().and_then(|row| row.last()?.as_f64()).unwrap_or_default())
    }

    async fn most_different(&self, part: &Calculation, column: &str) -> Result<u64, PortError> {
        Ok(self.most_in_a_group(part, Calculation::of(Aggregate::DistinctCount, column)).await? as u64)
    }

    /// Where another calculation would differ most from a summary, if it would by more than `share`: what the summary
    /// gives there, then the other.
    async fn would_differ(
        &self,
        part: &Calculation,
        other: Calculation,
        share: f64,
    ) -> Result<Option<[f64; 2]>, PortError> {
        let query = self.query(part, self.widget.query.dimensions.clone(), [part.clone(), other]);
        let table = self.inspector.query(&Query { limit: Some(chalkline_spec::MAX_DRAWN_ROWS), ..query }).await?;
        let pairs = table.rows.iter().filter_map(|row| {
            if let [.., own, other] = &row[..] { Some([own.as_f64()?, other.as_f64()?]) } else { None }
        });
        let gap = |[own, other]: &[f64; 2]| (own - other).abs() / own.abs().max(other.abs());
        Ok(pairs.filter(|pair| gap(pair) > share).max_by(|a, b| gap(a).total_cmp(&gap(b))))
    }
}
