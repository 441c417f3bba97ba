//! What sets the rows of a result against each other: ranks, cumulative shares, and which rows are kept.
//!
//! Each row holds its keys, then one figure for each of [`Query::all_measures`].

use chalkline_spec::{Figure, Having, Operator, Positions, Query, Sorted, Threshold, Top, Value};
use polars::prelude::PlHashMap;

use super::arrange::{compare_figures, is_other};
use super::figure::{RunningSum, combine};

pub type Rows = Vec<Vec<Value>>;

/// One column of figures, among the rows that share their keys in `within`.
#[derive(Clone, Copy)]
pub struct Contest {
    pub keys: usize,
    pub column: usize,
    pub within: Positions,
}

impl Contest {
    /// The positions of the rows that have a figure.
    fn fields(self, rows: &Rows) -> Vec<Vec<usize>> {
        let (mut places, mut fields) = (PlHashMap::<Vec<&Value>, usize>::default(), Vec::<Vec<usize>>::new());
        let mut keys = Vec::new();
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| !row[self.column].is_null()) {
            keys.clear();
            keys.extend(self.within.iter().map(|key| &row[key]));
            let place = places.get(&keys).copied().unwrap_or_else(|| {
                places.insert(keys.clone(), fields.len());
                fields.push(Vec::new());
                fields.len() - 1
            });
            fields[place].push(at);
        }
        fields
    }

    fn is_folded(self, row: &[Value]) -> bool {
        row[..self.keys].iter().enumerate().any(|(at, key)| is_other(key) && !self.within.contains(at))
    }

    /// A field's figures side by side, each with its row's position. They are compared far quicker there.
    fn gathered(self, rows: &Rows, field: impl IntoIterator<Item = usize>) -> Vec<(Value, usize)> {
        field.into_iter().map(|at| (rows[at][self.column].clone(), at)).collect()
    }

    pub fn ranks(self, rows: &Rows, lowest: bool) -> Vec<Value> {
        let mut ranks = vec![Value::Null; rows.len()];
        for field in self.fields(rows) {
            let mut field = self.gathered(rows, field.into_iter().filter(|at| !self.is_folded(&rows[*at])));
            field.sort_unstable_by(|a, b| leading(&a.0, &b.0, lowest));
            let mut place = 1;
            for tied in field.chunk_by(|a, b| compare_figures(&a.0, &b.0).is_eq()) {
                tied.iter().for_each(|(_, at)| ranks[*at] = Value::Int(place));
                place += tied.len() as i64;
            }
        }
        ranks
    }

    /// `total` gives what the row with some keys is a share of.
    pub fn cumulative_shares(self, rows: &Rows, in_key_order: bool, total: impl Fn(&[Value]) -> Value) -> Vec<Value> {
        let mut shares = vec![Value::Null; rows.len()];
        let leading = |a: &usize, b: &usize| leading(&rows[*a][self.column], &rows[*b][self.column], false);
        for mut field in self.fields(rows) {
            field.sort_unstable_by(|a, b| rows[*a][..self.keys].cmp(&rows[*b][..self.keys]));
            if !in_key_order {
                field.sort_by(|a, b| {
                    self.is_folded(&rows[*a]).cmp(&self.is_folded(&rows[*b])).then_with(|| leading(a, b))
                });
            }
            let mut sum = RunningSum::default();
            for at in field {
                shares[at] =
                    combine(Operator::Divide, &sum.add(&rows[at][self.column]), &total(&rows[at][..self.keys]));
            }
        }
        shares
    }

    /// Whether each row is among the first `keep`, or ties with the last of them.
    fn leaders(self, rows: &Rows, Top { keep, lowest, .. }: Top) -> Vec<bool> {
        let mut leads = vec![false; rows.len()];
        for field in self.fields(rows) {
            let mut field = self.gathered(rows, field);
            let last_place = field.len().min(keep as usize) - 1;
            let last = field.select_nth_unstable_by(last_place, |a, b| leading(&a.0, &b.0, lowest)).1.0.clone();
            field.into_iter().for_each(|(figure, at)| leads[at] = leading(&figure, &last, lowest).is_le());
        }
        leads
    }
}

fn leading(a: &Value, b: &Value, lowest: bool) -> std::cmp::Ordering {
    if lowest { compare_figures(a, b) } else { compare_figures(b, a) }
}

fn column(query: &Query, figure: &Figure) -> usize {
    query.dimensions.len()
        + match figure {
            Figure::Shown(position) => *position,
            Figure::Hidden(measure) => query.all_measures().position(|it| it == &**measure).unwrap_or_default(),
        }
}

/// Whether a row passes the query's `having`.
pub fn passes(row: &[Value], query: &Query) -> bool {
    query.having.iter().all(|Having { of, is, than }| {
        let own = &row[column(query, of)];
        let bar = match than {
            Threshold::Number(number) => &Value::Float(*number),
            Threshold::Date(date) => &Value::Date(*date),
            Threshold::Measure(figure) => &row[column(query, figure)],
        };
        is.holds(match (own, bar) {
            (Value::Null, _) | (_, Value::Null) => return false,
            (Value::Date(_), _) | (_, Value::Date(_)) => own.as_date().cmp(&bar.as_date()),
            (Value::Int(whole), Value::Float(_)) => compare_figures(&Value::Float(*whole as f64), bar),
            (figure, bar) => compare_figures(figure, bar),
        })
    })
}

pub fn keep(rows: &mut Rows, query: &Query) {
    rows.retain(|row| passes(row, query));
    if let Some(top) = query.top {
        let keys = query.dimensions.len();
        let mut leads = Contest { keys, column: keys, within: top.within }.leaders(rows, top).into_iter();
        rows.retain(|_| leads.next() == Some(true));
    }
}

/// The columns that go before the query's `sort`, each with whether it is descending.
pub fn order(query: &Query) -> Vec<(usize, bool)> {
    if let Some(top) = query.top.filter(|_| query.order.is_empty()) {
        return top.within.iter().map(|key| (key, false)).chain([(query.dimensions.len(), !top.lowest)]).collect();
    }
    let place = |by: &Sorted| match by {
        Sorted::Key(position) => *position,
        Sorted::Measure(figure) => column(query, figure),
    };
    query.order.iter().map(|order| (place(&order.by), order.descending)).collect()
}
