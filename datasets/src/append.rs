//! Puts a later file's rows beneath a dataset's.

mod clash;

use std::collections::HashSet;

use chalkline_spec::wording::{counted, listed};
use chalkline_spec::{Column, Dataset, Repeats};
use polars::prelude::{self as pl, BooleanChunked, DataFrame, GroupsIndicator, NewChunkedArray, PolarsResult};

use crate::read::{ReadColumn, quoted};
use crate::store::Store;
use crate::{AppendError, Engine, import};

impl Engine {
    /// Stores the rows of `old` and then of `later` as the version `{key}-1`, under the id, name and roles of `old`.
    /// Columns are matched by name, and one that either lacks is blank in its rows. Neither input is changed.
    pub async fn append(
        &self,
        old: &Dataset,
        later: &Dataset,
        key: &str,
        repeats: Repeats,
    ) -> Result<Dataset, AppendError> {
        let (old, later, version) = (old.clone(), later.clone(), format!("{key}-1"));
        self.run(AppendError::Failed, move |shared| append(&shared.store, &old, &later, version, repeats)).await
    }
}

fn append(
    store: &Store,
    old: &Dataset,
    later: &Dataset,
    version: String,
    repeats: Repeats,
) -> Result<Dataset, AppendError> {
    let partners = partners(old, later)?;
    clash::date_orders(old, later)?;
    let mut notes = old.notes.clone();
    notes.extend(later.notes.iter().map(|note| format!("In {}: {note}", later.file)));
    let (mut stacked, shared) = stack(store, old, later, &partners, &mut notes)?;

    let is_new = new_rows(shared.iter().map(|&position| stacked[position].values.clone()).collect(), old.rows)?;
    let repeated = is_new.iter().filter(|is_new| !**is_new).count() as u64;
    let (added, outcome) = match repeats {
        _ if repeated == 0 => (later.rows, String::new()),
        Repeats::Refuse => {
            let (file, dataset) = (later.file.clone(), old.name.clone());
            return Err(AppendError::Repeats { file, dataset, repeated, rows: later.rows });
        }
        Repeats::Keep => (later.rows, format!(" They include {} already there.", counted(repeated, "row"))),
        Repeats::Skip => {
            let mask = BooleanChunked::from_slice("".into(), &is_new);
            for column in &mut stacked {
                column.values = column.values.filter(&mask)?;
            }
            (later.rows - repeated, format!(" Left out {} already there.", counted(repeated, "row")))
        }
    };
    let (new_rows, old_rows) = (counted(added, "row"), counted(old.rows, "earlier row"));
    notes.push(format!("Appended {new_rows} from {} to {old_rows}.{outcome}", later.file));

    let mut columns = import::describe_all(&stacked)?;
    for (column, before) in columns.iter_mut().zip(&old.columns).filter(|(_, before)| before.profile.distinct > 0) {
        *column = Column { data_type: column.data_type, profile: column.profile.clone(), ..before.clone() };
    }
    let rivals = columns.iter().filter_map(import::rival_spellings).filter(|note| !old.notes.contains(note));
    notes.extend(rivals);
    let frame = DataFrame::new_infer_height(stacked.into_iter().map(|column| column.values).collect())?;
    store.write(vec![(version.clone(), frame)]).map_err(|error| AppendError::Failed(error.to_string()))?;
    Ok(Dataset { version, rows: old.rows + added, columns, notes, ..old.clone() })
}

/// For each old column, the position of the later one with its name, or else its name but for case and spacing.
fn partners(old: &Dataset, later: &Dataset) -> Result<Vec<Option<usize>>, AppendError> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "");
    let exact = |column: &Column| later.columns.iter().position(|other| other.name == column.name);
    let mut taken: HashSet<usize> = old.columns.iter().filter_map(exact).collect();
    let mut alike = |column: &Column| {
        (0..later.columns.len()).find(|&at| plain(&later.columns[at].name) == plain(&column.name) && taken.insert(at))
    };
    let partners: Vec<_> = old.columns.iter().map(|column| exact(column).or_else(|| alike(column))).collect();
    if partners.iter().flatten().count() * 2 >= old.columns.len().min(later.columns.len()) {
        return Ok(partners);
    }
    let lacking = old.columns.iter().zip(&partners).filter(|(_, partner)| partner.is_none());
    let lacking = listed(lacking.take(5).map(|(column, _)| quoted(&column.name)), "or");
    Err(AppendError::OtherTable { file: later.file.clone(), dataset: old.name.clone(), lacking })
}

/// The old columns and then the new ones, each with every row, and the positions of those that both have.
fn stack(
    store: &Store,
    old: &Dataset,
    later: &Dataset,
    partners: &[Option<usize>],
    notes: &mut Vec<String>,
) -> Result<(Vec<ReadColumn>, Vec<usize>), AppendError> {
    let load =
        |dataset, position| store.column(dataset, position).map_err(|lost| AppendError::Failed(lost.to_string()));
    let blanks = |like: &pl::Column, rows: u64| pl::Column::full_null(like.name().clone(), rows as usize, like.dtype());
    let (mut stacked, mut shared) = (Vec::new(), Vec::new());
    for (position, (column, partner)) in old.columns.iter().zip(partners).enumerate() {
        let mut values = load(old, position)?;
        let mut format = column.format.clone();
        if let Some(partner) = *partner {
            let other = &later.columns[partner];
            let kind = clash::common_type(column, other, &later.file, notes)?;
            values = clash::widened(&values, column, kind)?;
            values.append(&clash::widened(&load(later, partner)?, other, kind)?)?;
            if column.profile.distinct == 0 {
                format = other.format.clone();
            }
            shared.push(position);
        } else {
            notes.push(format!("{} has no {}, so it is blank in those rows.", later.file, quoted(&column.name)));
            values.append(&blanks(&values, later.rows))?;
        }
        stacked.push(ReadColumn { values, format });
    }
    for (position, column) in later.columns.iter().enumerate().filter(|(at, _)| !partners.contains(&Some(*at))) {
        notes.push(format!("{} is new in {}, so it is blank in the earlier rows.", quoted(&column.name), later.file));
        let below = load(later, position)?;
        let mut values = blanks(&below, old.rows);
        values.append(&below)?;
        stacked.push(ReadColumn { values, format: column.format.clone() });
    }
    Ok((stacked, shared))
}

/// False for each later row that repeats an old one. An old row answers for one later row only, so a second sale
/// just like the first is still new.
fn new_rows(shared: Vec<pl::Column>, old_rows: u64) -> PolarsResult<Vec<bool>> {
    let frame = DataFrame::new_infer_height(shared)?;
    let mut is_new = vec![true; frame.height()];
    let alike = frame.group_by(frame.get_column_names_owned())?;
    for group in alike.get_groups().iter().filter(|group| group.len() > 1) {
        let mut rows: Vec<usize> = match group {
            GroupsIndicator::Idx((_, rows)) => rows.iter().map(|&row| row as usize).collect(),
            GroupsIndicator::Slice([first, count]) => (first as usize..(first + count) as usize).collect(),
        };
        rows.sort_unstable();
        let earlier = rows.partition_point(|&row| (row as u64) < old_rows);
        rows[earlier..].iter().take(earlier).for_each(|&row| is_new[row] = false);
    }
    Ok(is_new)
}
