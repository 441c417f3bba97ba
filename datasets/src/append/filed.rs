//! What two files showed besides their rows, once the rows are joined.

use chalkline_spec::{AsFiled, Dataset, StatedTotal};

/// `partners` gives, for each old column, its position in `later`. A total holds only while all its rows are there.
pub fn of_both(old: &Dataset, later: &Dataset, partners: &[Option<usize>], has_every_row: bool) -> AsFiled {
    let mut both = old.as_filed.clone();
    for (position, column) in later.columns.iter().enumerate() {
        let partner = old.columns.iter().zip(partners).find(|(_, partner)| **partner == Some(position));
        let name = partner.map_or(&column.name, |(before, _)| &before.name);
        let totals = both.totals.remove(name).zip(later.as_filed.totals.get(&column.name));
        both.totals.extend(totals.map(|(first, second)| {
            (
                name.clone(),
                StatedTotal { total: first.total + second.total, rounding: first.rounding + second.rounding },
            )
        }));
        if let Some(unread) = later.as_filed.unread.get(&column.name) {
            both.unread.entry(name.clone()).or_default().add(unread.count, unread.examples.iter().cloned());
        }
        both.figures_as_text.extend(later.as_filed.figures_as_text.contains(&column.name).then(|| name.clone()));
    }
    both.totals.retain(|_, _| has_every_row);
    both
}
