//! Holds the person's own words against the finished queries. It parses nothing, and shares no reading with a planner:
//! each number, date, value, negation, ranking word and named measure only has to have left some trace.

use std::ops::Bound;

use chalkline_spec::meaning::{Certainty, Nature};
use chalkline_spec::wording::{name_parts, singular};
use chalkline_spec::{
    Aggregate, Aim, Calculation, Catalog, Clause, Column, Condition, Dataset, Definition, Dependency, Dimension, Fault,
    Grain, Having, Kind, Operation, Query, Relation, Role, RowValue, Sort, Sorted, Test, Threshold, TimeUnit, Value,
    Widget,
};
use chrono::{Datelike, Month};

use crate::builtin::{Scale, is_structural};
use crate::queries::contents::Contents;
use crate::queries::positions::needs_every_group;
use crate::review::Case;

const NEGATIONS: &str = "not except excluding exclude excludes without non";
const RANKINGS: &str = "top bottom highest lowest biggest largest smallest fewest";
const AVERAGES: &str = "average averages averaged avg mean typical per rate trend distribution";
const SUMMARIES: &str = "total sum average avg mean median";
/// "Total customer ids" does ask for a count.
const KEYS: &str = "id no number code key ref";
const PERIODS: &str = "day week month quarter year";
/// These are about what is there already, so that their objects may rightly be gone.
const EDITS: &str = "remove delete drop replace instead swap step move rename call called named title titled note undo \
    filter filters dashboard overview rather";
const MULTIPLES: [(&str, f64); 8] =
    [("", 1.0), ("k", 1e3), ("m", 1e6), ("b", 1e9), ("bn", 1e9), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];

fn words(text: &str) -> Vec<String> {
    name_parts(text).iter().map(|word| word.to_lowercase()).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn holds(text: &[String], phrase: &[String]) -> bool {
    !phrase.is_empty() && text.windows(phrase.len()).any(|run| run == phrase)
}

/// The last words of a plan, against the widgets that it adds or changes.
pub(super) fn of_plan<'a>(case: &Case<'a>) -> Vec<(&'a Widget, Fault, String)> {
    let plan = case.plan;
    let text = plan.feedback.last().unwrap_or(&plan.request);
    let has_formula = plan.operations().any(|operation| {
        matches!(operation, Operation::Define { definition } if matches!(**definition, Definition::Column(_) | Definition::Measure(_)))
    });
    let is_planned = |widget: &&Widget| plan.position_of(&widget.id).is_some();
    let planned: Vec<&Widget> = case.approved.widgets.iter().filter(is_planned).collect();
    let is_typed = !plan.amendment && plan.recipe.is_none() && plan.ticks.is_empty() && plan.offer.is_none();
    let Some(first) = planned
        .iter()
        .find_map(|widget| case.built.widget(&widget.id))
        .filter(|_| is_typed && !has_formula && plan.slots.is_empty())
    else {
        return Vec::new();
    };
    let earlier = plan
        .depends_on
        .iter()
        .filter_map(|one| if let Dependency::Widget { widget } = one { Some(&**widget) } else { None });
    let is_new = plan.feedback.is_empty() && planned.iter().all(|widget| case.adds(&widget.id));
    let pool: Vec<&Widget> = planned.into_iter().chain(earlier).collect();
    let mut found = untraced(text, &pool, &plan.unmet, case.inspector.catalog());
    // "By region, not segment" takes a part away, and a change may keep an average that was asked for before.
    found.retain(|(fault, _)| is_new || matches!(fault, Fault::Untraced(words) if words.contains(char::is_numeric)));
    found.into_iter().map(|(fault, why)| (first, fault, why)).collect()
}

/// What the plan has listed as `unmet` is not looked for.
pub(crate) fn untraced(text: &str, widgets: &[&Widget], unmet: &[String], catalog: &Catalog) -> Vec<(Fault, String)> {
    let extended =
        |widget: &&Widget| Some(catalog.dataset(&widget.query.dataset)?.extended(&widget.query.columns).into_owned());
    let datasets: Vec<Dataset> = widgets.iter().filter_map(extended).collect();
    let all_columns = catalog.datasets.iter().flat_map(Dataset::all_columns);
    let names = all_columns.flat_map(|column| column.aliases.iter().chain(&column.synonyms).chain([&column.name]));
    let measures = catalog.datasets.iter().flat_map(|dataset| dataset.measures.iter().map(|measure| &measure.name));
    let names = names.chain(measures).chain(catalog.datasets.iter().flat_map(|dataset| [&dataset.name, &dataset.file]));
    let mut trail = Trail {
        said: words(text),
        widgets,
        contents: widgets.iter().map(|widget| Contents::of(&widget.query)).collect(),
        catalog,
        datasets,
        given: names.flat_map(|name| words(name)).map(|word| singular(&word)).collect(),
    };
    let is_edit = trail.said.iter().any(|word| is_among(word, EDITS) && !trail.given.contains(word));
    // The days of a change that is split up are named by the answer itself, which may cut them to equal lengths.
    let is_edit = is_edit || crate::builtin::asks_why(text);
    if widgets.is_empty() || is_edit || !unmet.is_empty() || widgets.iter().any(|widget| widget.kind == Kind::Text) {
        return Vec::new();
    }
    let labels = trail.values().filter_map(RowValue::text);
    // A figure in a label is no proof that its condition has it.
    let labels = labels.flat_map(words).filter(|word| !word.contains(char::is_numeric));
    let picked: Vec<String> = trail.clauses().flat_map(|clause| words(&clause.describe_test())).chain(labels).collect();
    trail.given.extend(picked.iter().map(|word| singular(word)));
    let lost = [trail.number(text), trail.month(), trail.value(), trail.negation(), trail.ranking(), trail.measure()];
    let lost = lost.into_iter().flatten().map(|words| {
        (Fault::Untraced(words.clone()), format!("“{words}” was asked for, and left no trace in the query"))
    });
    lost.chain(trail.unasked_average()).collect()
}

struct Trail<'a> {
    said: Vec<String>,
    widgets: &'a [&'a Widget],
    contents: Vec<Contents<'a>>,
    catalog: &'a Catalog,
    /// Each widget's own, with the columns that it works out.
    datasets: Vec<Dataset>,
    /// The words of the data's names, and of the values that the widgets pick. They ask for nothing more.
    given: Vec<String>,
}

impl Trail<'_> {
    fn calculations(&self) -> impl Iterator<Item = &Calculation> {
        self.contents.iter().flat_map(|contents| &contents.calculations).map(|(_, part)| *part)
    }

    fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.contents.iter().flat_map(Contents::clauses).map(|(_, clause)| clause)
    }

    fn values(&self) -> impl Iterator<Item = &RowValue> {
        self.contents.iter().flat_map(|contents| &contents.values).map(|(_, value)| *value)
    }

    /// Whether it groups or picks rows.
    fn is_a_key(&self, column: &Column) -> bool {
        self.contents.iter().flat_map(|contents| &contents.keys).any(|(_, name)| *name == column.name)
    }

    fn dimensions(&self) -> impl Iterator<Item = &Dimension> {
        self.widgets.iter().flat_map(|widget| &widget.query.dimensions)
    }

    fn columns(&self) -> impl Iterator<Item = (&Dataset, &Column)> {
        self.datasets.iter().flat_map(|dataset| dataset.all_columns().map(move |column| (dataset, column)))
    }

    fn says(&self, list: &str) -> Option<String> {
        self.said.iter().find(|word| is_among(word, list) && !self.given.contains(&singular(word))).cloned()
    }

    fn is_narrowed_in_time(&self) -> bool {
        let is_time = |(at, clause): (Option<&str>, &Clause)| {
            let holders = at.and_then(|name| self.catalog.dataset_named(name)).into_iter().chain(&self.datasets);
            holders.filter_map(|it| it.column(clause.field.column())).any(|column| column.role == Role::Time)
        };
        let mut tests = self.widgets.iter().flat_map(|widget| tests(&widget.query));
        self.contents.iter().flat_map(Contents::clauses).any(is_time)
            || self.values().any(|value| matches!(value, RowValue::Date(_)))
            || tests.any(|test| matches!(test.than, Threshold::Date(_)))
            || self.widgets.iter().any(|widget| widget.comparison.is_some())
    }

    /// Every number that a query or a style holds, as its description writes them.
    fn numbers(&self) -> Vec<f64> {
        let queries = self.widgets.iter().map(|widget| &widget.query);
        // The names of worked-out columns prove nothing, so only their definitions count.
        let written = queries.map(|query| {
            let text = [query.explain_groups(), vec![query.describe()]].concat().join(" ");
            query.columns.iter().fold(text, |text, column| text.replace(&column.name, " "))
        });
        let constants = self.values().filter(|value| matches!(value, RowValue::Number(_) | RowValue::Date(_)));
        let written = written.chain(self.clauses().map(Clause::describe_test)).chain(constants.map(RowValue::describe));
        let mut numbers: Vec<f64> = written.flat_map(|text| figures(&text)).map(|(number, ..)| number).collect();
        for widget in self.widgets {
            numbers.extend(widget.style.references.iter().map(|line| line.value));
            for goal in &widget.style.goals {
                let Aim::Number(target) = goal.target else { continue };
                numbers.extend([target, goal.margin, target * (1.0 - goal.margin), target * (1.0 + goal.margin)]);
            }
            if let Some((ahead, Dimension::Period { grain, .. })) =
                widget.style.forecast.zip(widget.query.dimensions.first())
            {
                // It may have been asked for in years or quarters, or up to some year.
                let lengths = if *grain == Grain::Day { [1.0, 7.0, 30.0] } else { [1.0, 3.0, 4.0] };
                numbers.extend(lengths.into_iter().chain([12.0]).map(|length| f64::from(ahead) / length));
                let last = self
                    .datasets
                    .iter()
                    .filter_map(|it| it.column(widget.query.dimensions[0].column())?.profile.max.as_date());
                numbers.extend(
                    last.flat_map(|last| (0..=i32::from(ahead)).map(move |years| f64::from(last.year() + years))),
                );
            }
            numbers.extend(
                widget
                    .style
                    .folds
                    .iter()
                    .map(|fold| f64::from(fold.keep))
                    .chain(widget.style.full_stacks.then_some(100.0)),
            );
        }
        // "After 2022" ends up as "from 1 Jan 2023".
        for clause in self.clauses() {
            let Test::Range { from, to } = &clause.test else { continue };
            for (bound, step) in [(from, -1), (to, 1)] {
                let (Bound::Included(end) | Bound::Excluded(end)) = bound else { continue };
                numbers.extend(end.as_f64().map(|end| end + step as f64).filter(|_| matches!(end, Value::Int(_))));
                let beside = end.as_date().and_then(|day| day.checked_add_signed(chrono::TimeDelta::days(step)));
                numbers.extend(beside.into_iter().flat_map(|day| figures(&day.to_string())).map(|(number, ..)| number));
            }
        }
        numbers
    }

    fn number(&self, text: &str) -> Option<String> {
        let held = self.numbers();
        let is_held = |number: f64| {
            held.iter().any(|own| [1.0, 100.0].iter().any(|scale| (own * scale - number).abs() <= number * 1e-9))
        };
        let has_bins = self.dimensions().any(|by| matches!(by, Dimension::Bins { .. }));
        let is_traced = |(number, typed, next): &(f64, String, String)| {
            let is_part = *number <= 31.0
                || is_among(&singular(next), PERIODS)
                || ["w", "week ", "fy"].iter().any(|label| text.to_lowercase().contains(&format!("{label}{typed}")));
            let is_of_a_date = is_part && self.is_narrowed_in_time();
            let counts_members = self.columns().any(|(_, column)| column.profile.distinct as f64 == *number)
                && self.said.iter().any(|word| word == "all");
            let is_scaled =
                MULTIPLES.iter().any(|(word, size)| (word.is_empty() || word == next) && is_held(number * size));
            // "30 minutes" is 1,800 in a column of seconds.
            let is_converted = [TimeUnit::Second, TimeUnit::Minute, TimeUnit::Hour, TimeUnit::Day]
                .into_iter()
                .filter_map(|unit| Scale::named(next)?.in_terms_of(Scale::Time(unit)))
                .any(|size| is_held(number * size));
            let is_named = self.given.iter().any(|word| word.trim_matches(char::is_alphabetic) == typed);
            is_scaled
                || is_converted
                || is_of_a_date
                || counts_members
                || is_named
                || has_bins && *number <= 200.0
                || *number == 1.0
                || *number == 0.0
        };
        figures(text).into_iter().find(|figure| !is_traced(figure)).map(|(_, typed, _)| typed)
    }

    fn month(&self) -> Option<String> {
        let is_month = |word: &&String| word.len() > 3 && word.parse::<Month>().is_ok() && !self.given.contains(word);
        self.said.iter().find(is_month).filter(|_| !self.is_narrowed_in_time()).cloned()
    }

    fn value(&self) -> Option<String> {
        let categories = self
            .columns()
            .map(|(_, column)| column)
            .filter(|column| column.role == Role::Dimension && column.profile.distinct > 1);
        let values =
            categories.flat_map(|column| column.profile.common.iter().map(move |common| (column, &common.value)));
        let said: Vec<(&Column, &Value)> = values
            .filter(|(_, value)| {
                let Value::Text(text) = value else { return false };
                let own = words(text);
                let is_telling = |word: &String| {
                    word.len() > 2
                        && !self.given.contains(&singular(word))
                        && !is_structural(word)
                        && !word.contains(char::is_numeric)
                };
                holds(&self.said, &own) && own.iter().any(is_telling) && !is_structural(&own.join(" "))
            })
            .collect();
        let is_lost = |value: &&Value| said.iter().all(|(column, other)| other != value || !self.is_a_key(column));
        said.iter().map(|(_, value)| *value).find(is_lost).map(Value::to_string)
    }

    fn negation(&self) -> Option<String> {
        let has_two_values = |clause: &Clause| {
            self.columns().any(|(_, column)| column.name == clause.field.column() && column.profile.distinct == 2)
        };
        let negates = |clause: &Clause| match &clause.test {
            Test::OneOf(keys) => {
                has_two_values(clause) || keys.iter().any(|key| key.is_null() || key.as_f64() == Some(0.0))
            }
            Test::NoneOf(_) => {
                !self.datasets.iter().any(|dataset| dataset.only_leaves_out_totals(clause))
                    || self.clauses().count() == 1
            }
            Test::Range { .. } => true,
            Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_) => false,
        };
        // "Bars, not a pie" is about no rows.
        let is_about_rows = |at: &usize| {
            let object = self.said[at + 1..].iter().find(|word| !is_among(word, "a an the as in"));
            object
                .is_some_and(|word| !is_among(word, "pie bar bars line lines chart table stacked stacking legend axis"))
        };
        let word = self.says(NEGATIONS)?;
        self.said.iter().position(|said| *said == word).filter(is_about_rows)?;
        let is_opposite = |condition: &Condition| match condition {
            Condition::Not(_) => true,
            Condition::Compare { is, .. } => *is != Relation::Equal,
            Condition::Any(_) | Condition::All(_) | Condition::HasRows { .. } | Condition::Clause(_) => false,
        };
        // Like a range, a threshold can be put either way round: "not over 100".
        let has_threshold = self.widgets.iter().any(|widget| tests(&widget.query).next().is_some())
            || self.calculations().any(|part| matches!(part, Calculation::Across { keep, .. } if !keep.is_empty()));
        let has_rest = self.values().any(|value| matches!(value, RowValue::Cases { otherwise: Some(_), .. }));
        let mut conditions = self.contents.iter().flat_map(|contents| &contents.conditions);
        let is_negated = conditions.any(|(_, condition)| is_opposite(condition)) || self.clauses().any(negates);
        (!is_negated && !has_threshold && !has_rest).then_some(word)
    }

    fn ranking(&self) -> Option<String> {
        let is_ranked = self.widgets.iter().map(|widget| &widget.query).any(|query| {
            matches!(query.sort, Sort::Largest | Sort::Smallest)
                || query.limit.is_some()
                || query.top.is_some()
                || query.among.iter().any(|among| among.top.is_some())
                || query.order.iter().any(|order| matches!(order.by, Sorted::Measure(_)))
                || needs_every_group(query)
        });
        let is_extreme = self.calculations().any(|part| {
            let (Calculation::Aggregate { function, .. } | Calculation::Across { function, .. }) = part else {
                return false;
            };
            matches!(function, Aggregate::Min | Aggregate::Max)
        });
        let is_order = self.said.iter().any(|word| is_among(word, "to at first"));
        self.says(RANKINGS).filter(|_| !is_ranked && !is_extreme && !is_order)
    }

    /// A measure that is named in full, where only rows are counted.
    fn measure(&self) -> Option<String> {
        let only_counts = self.calculations().all(|part| part.row_value().is_none());
        let asks_for_count = self.said.iter().any(|word| is_among(word, "count counts many number frequency"));
        let is_lost = |(dataset, column): &(&Dataset, &Column)| {
            let name = words(column.name.split('(').next().unwrap_or_default());
            let is_grouping = holds(&self.said, &[&["by".to_owned()], &name[..]].concat());
            // The words make it a quantity, though it was taken for a key or a year.
            let is_summarised = column.data_type.is_number()
                && !name.iter().any(|word| is_among(&singular(word), KEYS))
                && SUMMARIES.split(' ').any(|word| holds(&self.said, &[&[word.to_owned()], &name[..]].concat()));
            let is_quantity = (column.role == Role::Measure || is_summarised) && !self.is_a_key(column)
                || dataset.has_figures_as_text(column) && !is_grouping;
            is_quantity && holds(&self.said, &name) && !is_structural(&name.join(" "))
        };
        self.columns().find(is_lost).filter(|_| only_counts && !asks_for_count).map(|(_, column)| column.name.clone())
    }

    fn unasked_average(&self) -> Option<(Fault, String)> {
        let asks = self.said.iter().any(|word| is_among(word, AVERAGES))
            || self.widgets.iter().any(|widget| widget.kind == Kind::Scatter);
        let unconditional = self.widgets.iter().filter(|widget| {
            widget.query.filters.is_empty()
                || self.datasets.iter().all(|it| it.all_columns().all(|it| it.meaning.units.is_none()))
        });
        let mut averaged = unconditional
            .flat_map(|widget| &widget.query.measures)
            .filter(|measure| measure.named.is_none())
            .filter_map(|measure| {
                let Calculation::Aggregate { function: Aggregate::Mean, of, only } = &measure.calculation else {
                    return None;
                };
                self.columns()
                    .map(|(_, column)| column)
                    .find(|column| Some(&*column.name) == of.column() && only.is_empty())
            });
        let adds_up = |column: &&Column| {
            column.meaning.nature.as_ref().is_some_and(|it| it.fact == Nature::Flow && it.certainty > Certainty::Mixed)
        };
        let column =
            averaged.find(|column| adds_up(column) && holds(&self.said, &words(&column.name))).filter(|_| !asks)?;
        Some((
            Fault::UnaskedAverage(column.name.clone()),
            format!("{} adds up, and is averaged though no average was asked for", column.name),
        ))
    }
}

/// Those on its own groups, and on the groups that it is among.
fn tests(query: &Query) -> impl Iterator<Item = &Having> {
    query.having.iter().chain(query.among.iter().flat_map(|among| &among.having))
}

/// Each number in a text, as it was typed, and the letters that follow it. "1,200" is one number.
fn figures(text: &str) -> Vec<(f64, String, String)> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let tail = &rest[start..];
        let goes_on = |(at, letter): &(usize, char)| {
            let digits_after = tail[at + letter.len_utf8()..].chars().take_while(char::is_ascii_digit).count();
            letter.is_ascii_digit() || *letter == '.' && digits_after > 0 || *letter == ',' && digits_after == 3
        };
        let (typed, after) = tail.split_at(tail.char_indices().take_while(goes_on).count());
        let next =
            after.trim_start().chars().take_while(|letter| letter.is_alphabetic()).collect::<String>().to_lowercase();
        found.extend(typed.replace(',', "").parse().ok().map(|number| (number, typed.to_owned(), next)));
        rest = after;
    }
    found
}
