//! How a query's numbers are worked out, as whole sentences.

use crate::transform::period_noun;
use crate::wording::{capitalised, counted, listed};
use crate::{
    Aggregate, Calculation, Condition, Dataset, Dimension, Having, Lag, Measure, Query, QueryColumn, RowValue,
    Transform,
};

impl Query {
    /// One paragraph for each of its own columns, then one for each measure. `dataset` is its own.
    pub fn explain_figures(&self, dataset: Option<&Dataset>) -> Vec<String> {
        let dataset = dataset.map(|dataset| dataset.extended(&self.columns));
        let measures = self.measures.iter().map(|measure| self.explain_measure(measure, dataset.as_deref()));
        self.columns.iter().map(|column| explain_column(column, dataset.as_deref())).chain(measures).collect()
    }

    /// Which of the groups are shown, and in what order, where that goes beyond a sort and a limit.
    pub fn explain_groups(&self) -> Vec<String> {
        let (dimensions, measures) = (&self.dimensions, &self.measures);
        let among = self
            .among
            .iter()
            .map(|among| format!("It takes only the rows of {}, judged on the filtered rows.", among.describe()));
        let test = |test: &Having| match self.averaged_within(test).zip(test.of.measure(measures)) {
            Some((within, of)) => {
                let same = listed(within.iter().filter_map(|at| dimensions.get(at)).map(Dimension::describe), "and");
                let groups = if same.is_empty() {
                    "all the groups".to_owned()
                } else {
                    format!("the groups of the same {same}")
                };
                format!("the {} is {} its average over {groups}", of.describe_in(dimensions), test.is.words())
            }
            None => test.describe(dimensions, measures),
        };
        // A triangle's test only leaves out the periods that have yet to come.
        let tests = listed(self.having.iter().filter(|_| self.cohorts().is_none()).map(test), "and");
        let having =
            (!tests.is_empty()).then(|| format!("Once the rows are summarised, a group stays only if {tests}."));
        let top = self.top.zip(measures.first()).map(|(top, first)| {
            let (leading, by) = (top.describe(dimensions), first.describe_in(dimensions));
            format!("It shows the {leading}, by the {by}, with any that tie for the last place.")
        });
        let order = self.order.iter().map(|order| order.describe(dimensions, measures)).collect::<Vec<_>>();
        let order = (!order.is_empty()).then(|| format!("It is sorted by {}.", order.join(", then by ")));
        among.chain(having).chain(top).chain(order).collect()
    }

    fn explain_measure(&self, measure: &Measure, dataset: Option<&Dataset>) -> String {
        let (name, calculation) = (&measure.name, &measure.calculation);
        if let Some(cohorts) = self.cohorts().filter(|cohorts| cohorts.is_share) {
            let (member, date, period) = (cohorts.member, cohorts.date, cohorts.grain.noun());
            return format!(
                "{name} is the count of different {member} with a row in that {period}, divided by the count in their \
                 whole cohort. A filter on {date} hides cells, and leaves each cohort its size."
            );
        }
        let mut sentences = vec![format!("{name} is the {}.", measure.describe_in(&self.dimensions))];
        sentences.extend(measure.transform.map(|transform| self.explain_transform(transform, calculation)));
        for part in calculation.all() {
            sentences.extend(self.explain_part(part, dataset).filter(|sentence| !sentences.contains(sentence)));
        }
        sentences.join(" ")
    }

    fn explain_transform(&self, transform: Transform, of: &Calculation) -> String {
        let period = period_noun(&self.dimensions);
        let dates = self.dimensions.first().map(Dimension::column).unwrap_or_default();
        let reach = format!("Earlier {period}s count even where a filter on {dates} hides them.");
        match transform {
            Transform::ShareOfTotal | Transform::ShareWithin { .. } if self.keeps_some() || !self.among.is_empty() => {
                "The total is that of all the filtered rows, in groups that are not shown too.".to_owned()
            }
            Transform::ShareOfTotal | Transform::ShareWithin { .. } => {
                "The total is that of the filtered rows.".to_owned()
            }
            Transform::RunningTotal => "It starts with the first rows that pass the filters.".to_owned(),
            Transform::Change { against, .. } => {
                let earlier = if against == Lag::PreviousYear { "year" } else { period };
                let absent = match self.dimensions.get(1).filter(|_| of.is_additive()) {
                    Some(by) => format!(" A {} with no rows in one of the two counts as zero there.", by.describe()),
                    None => String::new(),
                };
                format!("A partial {period} is set against the same days of the {earlier} before.{absent}")
            }
            Transform::Moving { periods, from_start, .. } => {
                let before = counted(periods.saturating_sub(1), period);
                let empty = if of.is_additive() { "counts as zero" } else { "is passed over" };
                let start = if from_start {
                    format!("Where the data starts, it takes the {period}s that there are.")
                } else {
                    format!("It is blank until the data has {}.", counted(periods, period))
                };
                format!(
                    "Each figure covers its own {period} and the {before} before, and one with no rows {empty}. {reach} {start}"
                )
            }
            Transform::ToDate { grain } => format!("It starts again with each {}. {reach}", grain.noun()),
            Transform::Rank { .. } => "It is worked out on the filtered rows, and ties share a place.".to_owned(),
            Transform::CumulativeShare { in_key_order, .. } => {
                let others = if in_key_order { "all before it" } else { "all that are larger" };
                format!("Each group is added to {others}, and divided by the total of the filtered rows.")
            }
        }
    }

    fn explain_part(&self, part: &Calculation, dataset: Option<&Dataset>) -> Option<String> {
        Some(match part {
            Calculation::Across { each, .. } => {
                let each = listed(each.iter().map(Dimension::describe), "and");
                format!("A figure is first worked out for each {each} that has rows. One with no rows is not counted.")
            }
            Calculation::Overall { of, within, ignoring } => {
                let grouping = |column: &String| {
                    self.dimensions.iter().find(|by| by.column() == column).map_or(column.clone(), Dimension::describe)
                };
                let rows = if within.is_empty() {
                    "all the filtered rows".to_owned()
                } else {
                    format!("all the filtered rows with the same {}", listed(within.iter().map(grouping), "and"))
                };
                let lifted = if ignoring.is_empty() {
                    String::new()
                } else {
                    format!(", whatever the filters on {}", listed(ignoring, "and"))
                };
                format!("The overall {} is that of {rows}{lifted}.", of.describe())
            }
            Calculation::Elsewhere { dataset, .. } => {
                let pairs = self.counterparts.get(dataset).into_iter().flatten();
                let pairs = pairs.map(|(own, other)| format!(" Its {other} stands for {own}."));
                format!(
                    "The rows of {dataset} are summarised apart, under the same filters, and matched group by group."
                ) + &pairs.collect::<String>()
            }
            Calculation::Aggregate { function, of: RowValue::Pair(..), .. } => {
                let range = if *function == Aggregate::Correlation {
                    " It runs from −1 to 1, by Pearson's method."
                } else {
                    ""
                };
                format!("A row that lacks either value is left out.{range}")
            }
            Calculation::Aggregate { function: Aggregate::StandardDeviation, .. } => {
                "It treats the rows as a sample, as STDEV.S does.".to_owned()
            }
            Calculation::Aggregate { function, of, .. } if function.minds_repeats() => {
                let Some(RowValue::Once { keys, .. }) = dataset?.once_for_its_keys(of) else { return None };
                format!("Each {} counts once.", if keys.is_empty() { "figure".to_owned() } else { listed(keys, "and") })
            }
            Calculation::Formula { .. } if part.is_change_between_sums() && !self.dimensions.is_empty() => {
                "A group with no rows on one side counts as zero there.".to_owned()
            }
            _ => return None,
        })
    }
}

fn explain_column(QueryColumn { name, value }: &QueryColumn, dataset: Option<&Dataset>) -> String {
    let meaning = match value {
        RowValue::Cases { cases, otherwise } => {
            let told =
                cases.iter().map(|case| format!("{} where {}", case.then.describe(), case.when.explain(dataset)));
            let rest = otherwise.as_ref().map_or_else(|| "blank".to_owned(), |rest| rest.describe());
            format!("{}; otherwise it is {rest}", told.collect::<Vec<_>>().join("; "))
        }
        RowValue::Between { from, to, unit } if matches!(**from, RowValue::Start { .. }) => {
            format!("the number of {}s from the {} to the {}", unit.noun(), from.describe(), to.describe())
        }
        RowValue::Per { each, of } if !each.is_empty() => {
            let mut figure = of.describe();
            if dataset.is_some_and(|dataset| dataset.type_of_figure(of).is_date()) {
                for (amount, time) in [("lowest", "earliest"), ("highest", "latest")] {
                    figure = figure.strip_prefix(amount).map(|rest| format!("{time}{rest}")).unwrap_or(figure);
                }
            }
            format!("the {figure} among the rows with the same {}", listed(each, "and"))
        }
        RowValue::Between { .. } => format!("the number of {}", value.describe()),
        RowValue::Start { .. } | RowValue::Per { .. } => format!("the {}", value.describe()),
        _ => value.describe(),
    };
    let is_fixed = matches!(value, RowValue::Per { .. });
    let scope = if is_fixed { " It is taken from all the data, whatever the filters." } else { "" };
    format!("{} is {meaning}.{scope}", capitalised(name))
}

impl Condition {
    /// Like [`Self::describe`], with words in place of signs where the dataset tells dates from numbers.
    pub fn explain(&self, dataset: Option<&Dataset>) -> String {
        let (Self::Compare { left, is, right }, Some(dataset)) = (self, dataset) else { return self.describe() };
        let words = if dataset.type_of(left).is_date() { is.words_for_dates() } else { is.words() };
        let named = |side: &RowValue| {
            let is_phrase = matches!(side, RowValue::Between { .. } | RowValue::Start { .. } | RowValue::Per { .. });
            format!("{}{}", if is_phrase { "the " } else { "" }, side.describe())
        };
        format!("{} is {words} {}", named(left), named(right))
    }
}
