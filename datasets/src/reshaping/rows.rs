//! The steps that leave rows out.

use chalkline_spec::formula::{Type, row_formula};
use chalkline_spec::wording::number;
use polars::prelude::{DataFrame, IdxCa, IdxSize, IntoLazy, col};

use super::{named, rows_of};
use crate::draft::{Draft, Fault, unfit};
use crate::formula::{self, Formula};
use crate::remote;

pub fn filter(draft: &mut Draft, Formula { text, whole_days }: Formula) -> Result<(), Fault> {
    let (expression, result) = row_formula(text, &draft.dataset.columns)?;
    if result != Type::Boolean {
        return unfit("A filter must be true or false in each row. Compare something, as in [Amount] > 0.");
    }
    let before = draft.height();
    let blanks = if let Some(remote) = draft.remote.clone() {
        let test = formula::sql(draft, &remote, &expression, whole_days)?.text;
        let width = draft.cells.len();
        let keeping = |test: &str| remote.by_row((0..width).map(remote::name), &format!("WHERE {test}"));
        draft.move_to(keeping(&test))?;
        keeping(&format!("{test} IS NULL")).count()?
    } else {
        let passes = formula::truths(&formula::cells(draft, &expression, whole_days)?)?;
        let kept = (0..).zip(passes.iter()).filter_map(|(row, passes): (IdxSize, _)| passes?.then_some(row));
        draft.take_rows(&IdxCa::from_vec("".into(), kept.collect()))?;
        passes.null_count() as u64
    };
    let blanks = match blanks {
        0 => String::new(),
        blanks => format!(", {} of them because a value is blank", number(blanks)),
    };
    let (kept, left_out) = (draft.dataset.rows, (before as u64).saturating_sub(draft.dataset.rows));
    draft.note(format!(
        "Kept the {} of {} where {text}, and left out {}{blanks}.",
        number(kept),
        rows_of(before),
        number(left_out)
    ));
    Ok(())
}

pub fn remove_duplicates(draft: &mut Draft, columns: &[String]) -> Result<(), Fault> {
    let mut positions: Vec<usize> = columns.iter().map(|name| draft.position(name)).collect::<Result<_, _>>()?;
    if columns.is_empty() {
        positions.extend(0..draft.cells.len());
    }
    // By number, because polars reads some names as patterns.
    let name = |index: usize| format!("key{index}");
    let keys = positions.iter().enumerate().map(|(index, &at)| draft.cells[at].clone().with_name(name(index).into()));
    let before = draft.height();
    let numbered = DataFrame::new(before, keys.collect())?.with_row_index("row".into(), None)?;
    let by: Vec<_> = (0..positions.len()).map(|index| col(name(index))).collect();
    let firsts = numbered.lazy().group_by(by).agg([col("row").min()]).select([col("row")]);
    draft.take_rows(firsts.sort(["row"], Default::default()).collect()?.column("row")?.idx()?)?;
    let alike = if columns.is_empty() { "every column".to_owned() } else { named(columns) };
    draft.note(format!(
        "Removed {} that repeated an earlier row in {alike}, leaving {}.",
        rows_of(before - draft.height()),
        rows_of(draft.height())
    ));
    Ok(())
}
