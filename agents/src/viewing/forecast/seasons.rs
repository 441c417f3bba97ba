//! What each place in a cycle, such as each month of the year, usually does to a value.

/// One-sided, at 95%.
const SURE: f64 = 1.645;

/// Of the variance between places to that within them. Chance gives this about once in 200 times on two years of months.
const LEAST_RATIO: f64 = 5.0;

pub(super) struct Seasons {
    /// One for each place in the cycle. Without seasons there is just one, which changes nothing.
    effects: Vec<f64>,
    /// Factors need values above zero. Otherwise they are amounts.
    are_factors: bool,
}

impl Seasons {
    /// The classical decomposition: each value against the average of the cycle around it.
    pub fn of(values: &[f64], cycle: usize) -> Self {
        if cycle < 2 || values.len() < 2 * cycle || !(is_seasonal(values, cycle) || repeats_closely(values, cycle)) {
            return Self { effects: vec![0.0], are_factors: false };
        }
        let (are_factors, half) = (values.iter().all(|value| *value > 0.0), cycle / 2);
        let against = |value: f64, level: f64| if are_factors { value / level } else { value - level };
        let mut seen = vec![Vec::new(); cycle];
        for at in half..values.len() - half {
            let around = &values[at - half..=at + half];
            // An even cycle has no middle, so its two ends count half each.
            let spare = if cycle.is_multiple_of(2) { around[0].midpoint(around[cycle]) } else { 0.0 };
            seen[at % cycle].push(against(values[at], (around.iter().sum::<f64>() - spare) / cycle as f64));
        }
        let effects: Vec<f64> = seen.iter().map(|effects| mean(effects)).collect();
        Self { effects: effects.iter().map(|effect| against(*effect, mean(&effects))).collect(), are_factors }
    }

    pub fn remove(&self, at: usize, value: f64) -> f64 {
        let effect = self.effects[at % self.effects.len()];
        if self.are_factors { value / effect } else { value - effect }
    }

    pub fn restore(&self, at: usize, value: f64) -> f64 {
        let effect = self.effects[at % self.effects.len()];
        if self.are_factors { value * effect } else { value + effect }
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Whether values a cycle apart are more alike than chance would have them, in themselves or in their steps. A trend
/// can hide in the values what shows in the steps.
fn is_seasonal(values: &[f64], cycle: usize) -> bool {
    let steps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    [values, &steps].into_iter().any(|series| {
        let middle = mean(series);
        let product =
            |lag: usize| series.iter().zip(&series[lag..]).map(|(a, b)| (a - middle) * (b - middle)).sum::<f64>();
        let correlation = |lag: usize| product(lag) / product(0);
        let nearer: f64 = (1..cycle).map(|lag| correlation(lag).powi(2)).sum();
        correlation(cycle) > SURE * ((1.0 + 2.0 * nearer) / series.len() as f64).sqrt()
    })
}

/// Whether the places in the cycle differ far more than each does from cycle to cycle. A smooth season in few cycles
/// fails the test above, since near values are then alike too.
fn repeats_closely(values: &[f64], cycle: usize) -> bool {
    let slope = mean(&values.iter().zip(&values[cycle..]).map(|(a, b)| b - a).collect::<Vec<_>>()) / cycle as f64;
    let level: Vec<f64> = values.iter().enumerate().map(|(at, value)| value - slope * at as f64).collect();
    let squares = |some: &[f64]| some.iter().map(|value| (value - mean(some)).powi(2)).sum::<f64>();
    let place = |at: usize| squares(&level[at..].iter().step_by(cycle).copied().collect::<Vec<_>>());
    let within: f64 = (0..cycle).map(place).sum();
    (squares(&level) - within) / (cycle - 1) as f64 > LEAST_RATIO * within / (values.len() - cycle) as f64
}
