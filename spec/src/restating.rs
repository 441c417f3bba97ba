//! Widgets whose result is drawn in another shape than their query's.

use crate::{Calculation, Dimension, Kind, Measure, NumberFormat, Query, Sort, Table, Value, Widget};

/// The step of a ratio's waterfall that comes from its groups' changing weights.
pub const MIX: &str = "Change of mix";
const MOST_RATES: usize = 6;

impl Widget {
    /// The plain widget that it is drawn as, with its result.
    pub fn restated(&self, table: &Table) -> Option<(Self, Table)> {
        match (self.kind, &self.query.dimensions[..], &self.query.measures[..]) {
            (Kind::Funnel, [], [first, _, ..]) => {
                let stages = self.query.measures.iter().zip(table.rows.first()?);
                let rows = stages.map(|(stage, value)| vec![stage.name.as_str().into(), value.clone()]).collect();
                Some(self.as_listed(Dimension::of("Stage"), "Count", first.format.clone(), rows, None))
            }
            (Kind::Waterfall, [by], [_, _, _, _]) => {
                let split = RatioSplit::of(table)?;
                let (mut rates, total) = (split.rates.clone(), split.later - split.earlier);
                rates.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
                let rest = rates.split_off(if rates.len() > MOST_RATES + 1 { MOST_RATES } else { rates.len() });
                let rest =
                    (!rest.is_empty()).then(|| (Value::Other(rest.len() as u64), rest.iter().map(|it| it.1).sum()));
                let steps = rates.into_iter().chain(rest).chain([(MIX.into(), split.mix)]);
                // A change in a percentage is in points.
                let (format, scale) = match self.style.ratio.clone().unwrap_or_default() {
                    NumberFormat::Percent => (NumberFormat::Unit("pt".to_owned()), 100.0),
                    format => (format, 1.0),
                };
                let rows = steps.map(|(key, effect)| vec![key, Value::Float(effect * scale)]).collect();
                Some(self.as_listed(by.clone(), "Effect", format, rows, Some(total * scale)))
            }
            _ => None,
        }
    }

    fn as_listed(
        &self,
        by: Dimension,
        name: &str,
        format: NumberFormat,
        rows: Vec<Vec<Value>>,
        total: Option<f64>,
    ) -> (Self, Table) {
        let measures = vec![Measure::new(name, Calculation::rows(), format)];
        let query = Query { sort: Sort::KeysDescending, ..self.query.asking(vec![by], measures) };
        let listed = |rows: Vec<Vec<Value>>| Table { groups: rows.len() as u64, rows, ..Table::default() };
        let also = total.map(|total| listed(vec![vec![Value::Float(total)]])).into_iter().collect();
        (Self { query, ..self.clone() }, Table { also, ..listed(rows) })
    }
}

/// The change in a ratio, as what each group's own ratio did to it, and what the groups' weights did.
#[derive(Clone, Debug, PartialEq)]
pub struct RatioSplit {
    pub earlier: f64,
    pub later: f64,
    pub rates: Vec<(Value, f64)>,
    pub mix: f64,
}

impl RatioSplit {
    /// Each row is a key, the earlier numerator and denominator, then the later ones. Each effect is taken at the
    /// average of the two periods, so that the parts add up with nothing left over.
    pub fn of(table: &Table) -> Option<Self> {
        let number = |row: &[Value], at: usize| row.get(at).and_then(Value::as_f64).unwrap_or_default();
        let [n0, d0, n1, d1] = [1, 2, 3, 4].map(|at| table.rows.iter().map(|row| number(row, at)).sum::<f64>());
        if d0 == 0.0 || d1 == 0.0 || table.is_cut_short() {
            return None;
        }
        let (mut rates, mut mix) = (Vec::new(), 0.0);
        for row in &table.rows {
            let [above, below, later_above, later_below] = [1, 2, 3, 4].map(|at| number(row, at));
            if below == 0.0 || later_below == 0.0 {
                // A group that comes or goes has no change of its own.
                mix += later_above / d1 - above / d0;
                continue;
            }
            let ([w0, w1], [r0, r1]) = ([below / d0, later_below / d1], [above / below, later_above / later_below]);
            rates.push((row.first()?.clone(), w0.midpoint(w1) * (r1 - r0)));
            mix += r0.midpoint(r1) * (w1 - w0);
        }
        Some(Self { earlier: n0 / d0, later: n1 / d1, rates, mix })
    }
}
