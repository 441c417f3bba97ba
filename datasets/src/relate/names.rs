//! What the names of two columns, and of their datasets, say about one looking up the other.

use chalkline_spec::wording;

use crate::look_up::Stored;

/// Words that say only that a column is a key.
const KEY_WORDS: [&str; 12] = ["id", "key", "code", "no", "nr", "num", "number", "ref", "pk", "fk", "uuid", "cd"];
/// Names that any table may give a column of its own.
const COMMON_NAMES: [&str; 12] =
    ["", "name", "title", "label", "description", "index", "row", "column", "unnamed", "rank", "value", "line"];
const LINE_WORDS: [&str; 8] = ["line", "lineno", "linenum", "linenumber", "pos", "position", "seq", "sequence"];
/// Words in a dataset's name that do not say what its rows are.
const TABLE_WORDS: [&str; 11] =
    ["dim", "fact", "tbl", "table", "ref", "lookup", "list", "master", "data", "export", "info"];

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    None,
    /// `home_team_id` and `team_id`, in a dataset of any name, or `shop_id` and the `id` of `shop_addresses`.
    SharedWords,
    /// `sku` and `SKU`, in a dataset of any name.
    SameName,
    /// `ship_customer_id` and the key of `customers`, or `customer_id` and that of `trade_customers`.
    EndsWithDataset,
    /// `customer_id`, `cust_no` or `customer`, and the key of `customers`.
    NamesDataset,
}

/// How much of a dataset's name a column's name gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    None,
    LastWords,
    Whole,
}

/// A name in lower case and in the singular, without the words that only mark a key.
struct Subject {
    words: Vec<String>,
    is_marked_as_key: bool,
}

impl Subject {
    fn of(name: &str, ignored: &[&str]) -> Self {
        let all = wording::name_parts(name).into_iter().map(|word| singular(&word.to_lowercase()));
        let (marks, words): (Vec<_>, Vec<_>) = all.partition(|word| ignored.contains(&word.as_str()));
        // Numbers tell apart copies of one thing: `team1`, `customers 2024`.
        let words = words.iter().map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned());
        Self { words: words.filter(|word| !word.is_empty()).collect(), is_marked_as_key: !marks.is_empty() }
    }

    fn of_column(column: Stored) -> Self {
        Self::of(column.described().original_name(), &KEY_WORDS)
    }

    fn of_dataset(column: Stored) -> Self {
        Self::of(&column.dataset.name, &TABLE_WORDS)
    }

    fn joined(&self) -> String {
        self.words.concat()
    }

    fn is_common(&self) -> bool {
        COMMON_NAMES.contains(&self.joined().as_str())
    }

    fn ends_with(&self, other: &Self) -> bool {
        !other.is_common() && self.words.ends_with(&other.words)
    }

    /// In full, run together with a key word (`customerid`), or cut short before one (`cust_id`).
    fn spells(&self, words: &[String]) -> bool {
        let (own, whole) = (self.joined(), words.concat());
        let run_together = KEY_WORDS.iter().filter_map(|word| own.strip_suffix(word));
        let mut stems = run_together.chain(self.is_marked_as_key.then_some(own.as_str()));
        let shortens = |stem: &str| matches!(words, [word] if stem.len() >= 3 && word.starts_with(stem));
        !whole.is_empty() && (own == whole || stems.any(|stem| stem == whole || shortens(stem)))
    }

    /// The last word of a dataset's name says what its rows are: `order_lines` holds lines, and not orders.
    fn naming(&self, dataset: &Self) -> Naming {
        if self.spells(&dataset.words) {
            Naming::Whole
        } else if (1..dataset.words.len()).any(|start| self.spells(&dataset.words[start..])) {
            Naming::LastWords
        } else {
            Naming::None
        }
    }
}

fn singular(word: &str) -> String {
    let cut = |ending: &str| word.strip_suffix(ending).filter(|stem| stem.len() > 1);
    if word == "people" {
        "person".to_owned()
    } else if let Some(stem) = cut("ies").or_else(|| cut("ie")) {
        format!("{stem}y")
    } else if ["sses", "tuses", "xes", "ches", "shes"].iter().any(|ending| word.ends_with(ending)) {
        cut("es").unwrap_or(word).to_owned()
    } else {
        cut("s").filter(|stem| !stem.ends_with(['s', 'u'])).unwrap_or(word).to_owned()
    }
}

/// How plainly a column is named as what identifies its own dataset's rows: `id`, or `customer_id` in `customers`.
pub fn ownership(column: Stored) -> Naming {
    let (name, dataset) = (Subject::of_column(column), Subject::of_dataset(column));
    if name.words.is_empty() && name.is_marked_as_key { Naming::Whole } else { name.naming(&dataset) }
}

pub fn is_own_key(column: Stored) -> bool {
    ownership(column) != Naming::None
}

/// Whether a name such as `id`, `sku_code` or `stuid` says that its column is a key.
pub fn is_key(column: Stored) -> bool {
    Subject::of_column(column).is_marked_as_key || is_own_key(column)
}

/// Whether two columns have one name, apart from case, punctuation and the word that marks a key.
pub fn are_named_alike(one: Stored, other: Stored) -> bool {
    let [one, other] = [one, other].map(|column| {
        let words = wording::name_parts(column.described().original_name()).into_iter().map(|word| word.to_lowercase());
        words.filter(|word| !KEY_WORDS.contains(&word.as_str())).collect::<String>()
    });
    // The `id` of one table is not that of another.
    !one.is_empty() && one == other
}

/// Whether it is named as what numbers the lines of a document: `line`, `order_line_no`, `linenumber`.
pub fn numbers_lines(column: Stored) -> bool {
    let words = Subject::of_column(column).words;
    words.last().is_some_and(|word| LINE_WORDS.contains(&word.as_str()))
}

pub fn likeness(from: Stored, to: Stored) -> Likeness {
    let (source, target, dataset) = (Subject::of_column(from), Subject::of_column(to), Subject::of_dataset(to));
    let is_same = source.joined() == target.joined() && !source.is_common();
    let is_label = target.words.last().is_some_and(|word| word == "name" || word == "title");
    let identifies = is_own_key(to) || is_same || (!source.is_marked_as_key && is_label);
    // "Number of rooms" counts them.
    let is_count = from.described().data_type.is_number()
        && wording::name_parts(from.described().original_name()).split_last().is_some_and(|(last, before)| {
            let last = last.to_lowercase();
            let is_plural = singular(&last) != last && !KEY_WORDS.contains(&singular(&last).as_str());
            is_plural || before.iter().any(|word| word.eq_ignore_ascii_case("of"))
        });
    let starts_dataset = target.words.is_empty()
        && source.is_marked_as_key
        && !source.is_common()
        && dataset.words.starts_with(&source.words);
    if is_count {
        Likeness::None
    } else if identifies && source.naming(&dataset) == Naming::Whole {
        Likeness::NamesDataset
    } else if identifies && (source.ends_with(&dataset) || source.naming(&dataset) == Naming::LastWords) {
        Likeness::EndsWithDataset
    } else if is_same {
        Likeness::SameName
    } else if (source.ends_with(&target) && source.is_marked_as_key == target.is_marked_as_key) || starts_dataset {
        Likeness::SharedWords
    } else {
        Likeness::None
    }
}
