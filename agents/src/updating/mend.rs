//! Proposes repairs when a new file renames or retypes a column.

mod likeness;

use chalkline_spec::api::{Mend, Rereading};
use chalkline_spec::{Column, DataType, Dataset, Reading, WidgetId};
use serde::{Deserialize, Serialize};

use self::likeness::{Likeness, Values};

const MOST_CHOICES: usize = 8;
/// A pairing must lead the next by this much to be recommended.
const CLEAR_LEAD: f64 = 0.05;

/// A column, as it is in one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heading {
    pub name: String,
    pub data_type: DataType,
    /// Format 1 kept none.
    #[serde(default)]
    values: Option<Values>,
}

/// A dataset whose newest file may not be shaped like the one that its widgets were built on.
pub struct Drift<'a> {
    pub dataset: &'a Dataset,
    pub file: &'a str,
    /// Whether the newest file's rows went beneath earlier ones.
    pub is_appended: bool,
    pub expected: &'a [Heading],
    pub arrived: &'a [Heading],
    pub reading: &'a Reading,
}

impl Heading {
    pub fn all_of(dataset: &Dataset) -> Vec<Self> {
        let heading = |column: &Column| Self {
            name: column.name.clone(),
            data_type: column.data_type,
            values: Some(Values::of(column, dataset.rows)),
        };
        dataset.columns.iter().map(heading).collect()
    }

    pub fn has_values(&self) -> bool {
        self.values.is_some()
    }

    /// "“Sales” (10 to 20)".
    fn described(&self) -> String {
        let values = self.values.as_ref().and_then(Values::describe);
        format!("“{}”{}", self.name, values.map(|values| format!(" ({values})")).unwrap_or_default())
    }
}

impl Drift<'_> {
    /// The expected columns that may have come under another name.
    pub fn renamed(&self) -> Vec<String> {
        self.missing().filter(|old| !self.successors(old).is_empty()).map(|old| old.name.clone()).collect()
    }

    pub fn mends(&self, stopped: &[WidgetId]) -> Vec<Mend> {
        // The usual case is answered without comparing every column with every other.
        let is_unchanged = |(old, new): (&Heading, &Heading)| old.name == new.name && old.data_type == new.data_type;
        if self.expected.len() == self.arrived.len() && self.expected.iter().zip(self.arrived).all(is_unchanged) {
            return Vec::new();
        }
        let pairs = self.pairs();
        let mend = |old: &Heading| {
            let (message, is_likely, mut choices) = match self.arrived.iter().find(|new| self.is_same(old, new)) {
                Some(new) => self.retyped(old, new)?,
                None => self.renaming(old, &pairs)?,
            };
            let Rereading { action, reading } = choices.remove(0);
            let (dataset, widgets) = (self.dataset.id.clone(), stopped.to_vec());
            Some(Mend { dataset, message, action, reading, is_likely, others: choices, widgets })
        };
        self.expected.iter().filter_map(mend).collect()
    }

    /// Widgets find a column in any case, and an append also whatever its spacing.
    fn is_same(&self, old: &Heading, new: &Heading) -> bool {
        let ignored: &[char] = if self.is_appended { &[' ', '_'] } else { &[] };
        let [old, new] = [old, new].map(|heading| {
            heading.name.chars().filter(|letter| !ignored.contains(letter)).flat_map(char::to_lowercase)
        });
        old.eq(new)
    }

    fn missing(&self) -> impl Iterator<Item = &Heading> {
        let is_gone = |old: &&Heading| self.arrived.iter().all(|new| !self.is_same(old, new));
        self.expected.iter().filter(is_gone).filter(|old| !self.reading.retired.contains(&old.name))
    }

    /// The new columns that hold the same kind of value, likeliest first.
    fn successors(&self, old: &Heading) -> Vec<(&Heading, Likeness)> {
        let is_new = |new: &&Heading| self.expected.iter().all(|known| !self.is_same(known, new));
        let fitting = self.arrived.iter().filter(is_new).filter(|new| is_alike(old.data_type, new.data_type));
        let mut found: Vec<_> = fitting.map(|new| (new, Likeness::between(old, new))).collect();
        found.sort_by(|(_, a), (_, b)| b.score().total_cmp(&a.score()));
        found
    }

    /// Each missing column with one new one at most, the surest pairs first.
    fn pairs(&self) -> Vec<[&str; 2]> {
        let mut all = Vec::new();
        for old in self.missing() {
            all.extend(self.successors(old).into_iter().map(|(new, likeness)| ([&*old.name, &*new.name], likeness)));
        }
        all.sort_by(|(_, a), (_, b)| b.score().total_cmp(&a.score()));
        all.into_iter().fold(Vec::new(), |mut pairs, ([old, new], _)| {
            if pairs.iter().all(|[taken, by]| *taken != old && *by != new) {
                pairs.push([old, new]);
            }
            pairs
        })
    }

    fn renaming(&self, old: &Heading, pairs: &[[&str; 2]]) -> Option<(String, bool, Vec<Rereading>)> {
        let mut successors = Some(self.successors(old)).filter(|all| !all.is_empty())?;
        self.missing().find(|missing| missing.name == old.name)?;
        let (file, name) = (self.file, &old.name);
        let rename = |new: &Heading| {
            let mut reading = self.reading.clone();
            // The file's own name, where an earlier repair has already changed it.
            let own = reading.renames.iter().find(|(_, to)| **to == new.name).map(|(from, _)| from.clone());
            reading.renames.insert(own.unwrap_or_else(|| new.name.clone()), name.clone());
            Rereading { action: format!("Read “{}” as “{name}”", new.name), reading }
        };
        let mut retired = Rereading { action: format!("“{name}” is gone"), reading: self.reading.clone() };
        retired.reading.retired.insert(name.clone());
        let own =
            successors.iter().position(|(new, _)| pairs.contains(&[name, &new.name])).map(|at| successors.remove(at));
        let mut choices: Vec<Rereading> = successors.iter().take(MOST_CHOICES).map(|(new, _)| rename(new)).collect();
        let Some((new, likeness)) = own else {
            choices.insert(0, retired);
            return Some((
                format!("{file} has no {}, and its new columns fit others better.", old.described()),
                false,
                choices,
            ));
        };
        let mut rivals = successors.iter().filter(|(rival, _)| pairs.iter().all(|[_, by]| *by != rival.name));
        let is_likely = likeness.is_strong() && rivals.all(|(_, rival)| rival.score() + CLEAR_LEAD < likeness.score());
        let check = if is_likely { "" } else { " Is it the same thing?" };
        let message =
            format!("{file} has no {}, but it has a new column, {}.{check}", old.described(), new.described());
        choices.insert(0, rename(new));
        choices.push(retired);
        Some((message, is_likely, choices))
    }

    /// A database decides its own types.
    fn retyped(&self, old: &Heading, new: &Heading) -> Option<(String, bool, Vec<Rereading>)> {
        let (file, name) = (self.file, &new.name);
        let is_blank = |heading: &Heading| heading.values.as_ref().is_some_and(Values::is_empty);
        let is_settled = self.dataset.live || self.reading.types.contains_key(name) || is_blank(old) || is_blank(new);
        // An append has found a type for both, and says so in a note.
        if is_alike(old.data_type, new.data_type) || is_settled || self.is_appended {
            return None;
        }
        let (was, now) = (contents(old.data_type), contents(new.data_type));
        let choice = |action: String, data_type| {
            let mut reading = self.reading.clone();
            reading.types.insert(name.clone(), widest(data_type));
            Rereading { action, reading }
        };
        let loss = if old.data_type == DataType::Text {
            String::new()
        } else {
            format!(" Cells that are not {was} would become blank.")
        };
        let message = format!("“{name}” held {was}, but in {file} it holds {now}.{loss}");
        let choices =
            [(format!("Read “{name}” as {was}"), old.data_type), (format!("Keep it as {now}"), new.data_type)];
        Some((message, true, choices.map(|(action, data_type)| choice(action, data_type)).to_vec()))
    }
}

fn is_alike(a: DataType, b: DataType) -> bool {
    contents(a) == contents(b)
}

/// A column of whole numbers may have gained fractions too, which must not be lost.
fn widest(data_type: DataType) -> DataType {
    if data_type.is_number() { DataType::Float } else { data_type }
}

fn contents(data_type: DataType) -> &'static str {
    match data_type {
        DataType::Integer | DataType::Float => "numbers",
        DataType::Text => "text",
        DataType::Boolean => "true or false",
        DataType::Date | DataType::DateTime => "dates",
    }
}
