//! Holds a title against what its widget shows. Words that it does not understand are no fault.

use chalkline_spec::wording::name_parts;
use chalkline_spec::{Aggregate, Calculation, Dataset, Dimension, Query, Table, Transform, Value, Widget};

const GRAINS: [&str; 5] = ["day", "week", "month", "quarter", "year"];
const MEANS: [&str; 3] = ["average", "avg", "mean"];
const SUMS: [&str; 2] = ["total", "sum"];

fn words(text: &str) -> Vec<String> {
    name_parts(text).iter().map(|word| word.to_lowercase()).collect()
}

struct Title<'a> {
    widget: &'a Widget,
    table: &'a Table,
    words: Vec<String>,
    /// The words of the widget's own columns and filters, which claim nothing: "Average price" may be a column.
    given: Vec<String>,
}

/// What the title says that is not so. `table` is the drawn result.
pub(super) fn contradiction(widget: &Widget, dataset: &Dataset, table: &Table) -> Option<String> {
    let query = &widget.query;
    let columns = query.fields().into_iter().filter_map(|name| dataset.column(name));
    let names = columns.flat_map(|column| column.aliases.iter().chain(&column.synonyms).chain([&column.name])).cloned();
    let given = names.chain(query.filters.iter().map(|clause| clause.describe())).chain([dataset.name.clone()]);
    let given = given.chain(query.columns.iter().map(|column| column.name.clone())).chain(workings(query));
    let title =
        Title { widget, table, words: words(&widget.title), given: given.flat_map(|text| words(&text)).collect() };
    let is_usual = widget.title.starts_with(&crate::builtin::usual_title(dataset, widget));
    let others =
        || title.top().or_else(|| title.grouping(dataset)).or_else(|| title.leader()).or_else(|| title.trend());
    title.aggregate().or_else(|| if is_usual { None } else { others().or_else(|| title.figure()) })
}

/// The words for its windows and its tests: a moving average may be of totals, and a total may be above the average.
fn workings(query: &Query) -> Vec<String> {
    let first = query.measures.first();
    let others = query
        .every_measure()
        .skip(query.measures.len())
        .chain(query.figures().filter_map(|it| it.measure(&query.measures)));
    let others = others.filter(|other| first.is_none_or(|first| first.calculation != other.calculation));
    let window = query.measures.iter().filter_map(|measure| measure.transform).map(|transform| match transform {
        Transform::Moving { summed: false, .. } => MEANS.join(" "),
        Transform::Moving { summed: true, .. } | Transform::ShareWithin { .. } => SUMS.join(" "),
        _ => String::new(),
    });
    let functions = others.flat_map(|other| other.calculation.all()).filter_map(|part| match part {
        Calculation::Aggregate { function, .. } | Calculation::Across { function, .. } => Some(*function),
        _ => None,
    });
    let said = |function| match function {
        Aggregate::Sum => SUMS.join(" "),
        Aggregate::Mean | Aggregate::WeightedMean => MEANS.join(" "),
        _ => String::new(),
    };
    functions.map(said).chain(window).collect()
}

/// Whether a title names the aggregate, as "Average price" does the mean.
pub(crate) fn names(title: &str, function: Aggregate) -> bool {
    let said = |list: &[&str]| words(title).iter().any(|word| list.contains(&word.as_str()));
    (function == Aggregate::Mean && said(&MEANS)) || (function == Aggregate::Sum && said(&SUMS))
}

impl Title<'_> {
    fn claims(&self, list: &[&str]) -> bool {
        self.words.iter().any(|word| list.contains(&word.as_str()) && !self.given.contains(word))
    }

    fn aggregate(&self) -> Option<String> {
        let measure = self.widget.query.measures.first().filter(|measure| measure.named.is_none())?;
        let Calculation::Aggregate { function, .. } = measure.calculation else { return None };
        let is_only = self.widget.query.measures.iter().all(|other| other.calculation == measure.calculation);
        let said = match (self.claims(&SUMS), self.claims(&MEANS)) {
            (true, false) if matches!(function, Aggregate::Mean | Aggregate::WeightedMean) => "a total",
            (false, true) if function == Aggregate::Sum => "an average",
            _ => return None,
        };
        is_only.then(|| format!("its title says {said}, but it shows the {}", measure.describe()))
    }

    fn top(&self) -> Option<String> {
        let count =
            self.words.windows(2).find(|pair| pair[0] == "top" || pair[0] == "bottom")?[1].parse::<usize>().ok()?;
        let named = self.table.rows.iter().filter(|row| !matches!(row.first(), Some(Value::Other(_)))).count();
        let query = &self.widget.query;
        let kept: Vec<u32> =
            query.top.iter().chain(query.among.iter().flat_map(|it| &it.top)).map(|top| top.keep).collect();
        let is_kept =
            kept.iter().chain(&query.limit).any(|keep| *keep as usize == count) || kept.is_empty() && named == count;
        let is_ranking = (query.dimensions.len() == 1 || !kept.is_empty()) && self.claims(&["top", "bottom"]);
        let shown = kept.first().map_or_else(|| format!("shows {named}"), |keep| format!("keeps {keep}"));
        (is_ranking && !is_kept).then(|| format!("its title promises {count}, but it {shown}"))
    }

    fn grouping(&self, dataset: &Dataset) -> Option<String> {
        let clause = words(self.widget.title.split(',').next()?);
        let said = &clause[clause.iter().rposition(|word| word == "by")? + 1..];
        let [by] = self.widget.query.dimensions.as_slice() else { return None };
        let is_grain = matches!((said, by), ([word], Dimension::Period { .. }) if GRAINS.contains(&word.as_str()));
        let is_column = matches!(by, Dimension::Column { .. })
            && dataset.columns.iter().any(|column| words(&column.name) == said && !column.data_type.is_number());
        let is_told = words(&by.noun()).iter().any(|word| self.words.contains(word))
            || (!is_grain && said.iter().any(|word| self.given.contains(word)));
        ((is_grain || is_column) && !is_told)
            .then(|| format!("its title says by {}, but it is by {}", said.join(" "), by.describe()))
    }

    /// Each key with the first measure, leaving out Other and periods that are not whole.
    fn amounts(&self) -> Vec<(&Value, f64)> {
        let rows = self.table.rows.iter().filter(|_| self.widget.query.dimensions.len() == 1);
        let amounts = rows.filter_map(|row| Some((row.first()?, row.get(1)?.as_f64()?)));
        amounts.filter(|(key, _)| !matches!(key, Value::Other(_)) && !self.table.partial.contains(key)).collect()
    }

    fn leader(&self) -> Option<String> {
        let sign = match (self.claims(&["leads", "highest", "largest"]), self.claims(&["trails", "lowest", "smallest"]))
        {
            (true, false) => 1.0,
            (false, true) => -1.0,
            _ => return None,
        };
        let first = self.widget.query.measures.first()?;
        let sign = match first.transform {
            Some(Transform::Rank { lowest: false, .. }) => -sign,
            Some(Transform::CumulativeShare { .. }) => return None,
            _ => sign,
        };
        let amounts = self.amounts();
        let opens = |(key, _): &&(&Value, f64)| {
            let name = words(&key.to_string());
            let verb = self.words.get(name.len()).map_or("", String::as_str);
            !name.is_empty() && self.words.starts_with(&name) && ["leads", "trails", "is", "has"].contains(&verb)
        };
        let (named, own) =
            amounts.iter().find(opens).filter(|_| !self.claims(&["growth", "second", "third", "not"]))?;
        let (best, most) = amounts.iter().max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)))?;
        let format = &first.format;
        (own != most).then(|| {
            format!("its title singles out {named}, at {}, but {best} is at {}", format.full(*own), format.full(*most))
        })
    }

    /// Only a series that never once moves the claimed way contradicts it.
    fn trend(&self) -> Option<String> {
        let (sign, way) = match (self.claims(&["rose", "grew", "rising", "growing"]), self.claims(&["fell", "falling"]))
        {
            (true, false) => (1.0, "rises"),
            (false, true) => (-1.0, "falls"),
            _ => return None,
        };
        let query = &self.widget.query;
        let mut amounts = self.amounts();
        amounts.sort_by_key(|(key, _)| *key);
        let is_plain = matches!(query.dimensions[..], [Dimension::Period { .. }])
            && matches!(&query.measures[..], [only] if only.transform.is_none());
        let never_does = amounts.len() > 1 && amounts.windows(2).all(|pair| sign * (pair[1].1 - pair[0].1) <= 0.0);
        (is_plain && never_does).then(|| format!("its title says that it {way}, which it does in no period"))
    }

    /// "Sales reached 1.2M", over a headline figure.
    fn figure(&self) -> Option<String> {
        let shown = self.table.figure().filter(|_| self.widget.query.dimensions.is_empty())?;
        let typed: Vec<&str> = self.widget.title.split_whitespace().collect();
        let [.., "is" | "are" | "was" | "were" | "hit" | "reached" | "totalled", last] = typed[..] else { return None };
        let digits = last.trim_start_matches(['$', '€', '£']).replace(',', "");
        let units = [("%", 0.01), ("K", 1e3), ("k", 1e3), ("M", 1e6), ("B", 1e9), ("", 1.0)];
        let (digits, unit) = units.into_iter().find_map(|(end, unit)| Some((digits.strip_suffix(end)?, unit)))?;
        let said = digits.parse::<f64>().ok().filter(|_| self.widget.query.filters.is_empty())? * unit;
        let figure = self.widget.query.measures.first()?.format.full(shown);
        ((said - shown).abs() > 0.1 * shown.abs()).then(|| format!("its title says {last}, but it shows {figure}"))
    }
}
