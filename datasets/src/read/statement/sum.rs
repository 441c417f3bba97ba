//! The arithmetic that bears out a statement's layout.

/// Of some items, in each column of figures.
#[derive(Clone, Default)]
pub struct Sum {
    pub items: usize,
    columns: Vec<f64>,
}

impl Sum {
    /// More could give nearly any figure, with a free choice of signs.
    pub const MAX_TERMS: usize = 7;

    pub fn of(figures: &[Option<f64>]) -> Self {
        Self { items: 1, columns: figures.iter().map(|figure| figure.unwrap_or_default()).collect() }
    }

    /// The file's higher sums build on the figures that it prints.
    pub fn stated_as(&self, figures: &[Option<f64>]) -> Self {
        Self { items: self.items, ..Self::of(figures) }
    }

    /// Ratios are not sums, so half of the figures must agree, to within what rounding each to `unit` can add up to.
    pub fn matches(&self, figures: &[Option<f64>], unit: f64) -> bool {
        let pairs = figures.iter().zip(&self.columns).filter_map(|(figure, sum)| Some(((*figure)?, *sum)));
        let pairs: Vec<(f64, f64)> = pairs.filter(|pair| *pair != (0.0, 0.0)).collect();
        let slack = |sum: f64| (unit * self.items as f64 / 2.0).min(sum.abs() / 200.0) + 1e-6 + sum.abs() * 1e-12;
        let agreed = pairs.iter().filter(|(figure, sum)| (figure - sum).abs() <= slack(*sum)).count();
        self.items > 0 && agreed * 2 >= pairs.len()
    }

    /// Whether adding some of the terms and subtracting the rest gives the figures.
    pub fn can_give(terms: &[&Self], figures: &[Option<f64>], unit: f64) -> bool {
        let largest = figures.iter().flatten().fold(0.0, |largest: f64, figure| largest.max(figure.abs()));
        // A copy of one round figure proves nothing.
        if largest == 0.0 || (terms.len() == 1 && largest % (100.0 * unit) == 0.0) {
            return false;
        }
        // The first is added, or else one of two is taken from the other.
        let choices =
            (0..1_usize << terms.len()).filter(|minuses| minuses & 1 == 0 || (terms.len(), *minuses) == (2, 1));
        choices.into_iter().any(|minuses| {
            let mut result = Self { items: terms.len(), columns: Vec::new() };
            for (place, term) in terms.iter().enumerate() {
                result.add(term, if minuses >> place & 1 == 1 { -1.0 } else { 1.0 });
            }
            result.matches(figures, unit)
        })
    }

    fn add(&mut self, other: &Self, sign: f64) {
        self.columns.resize(self.columns.len().max(other.columns.len()), 0.0);
        self.columns.iter_mut().zip(&other.columns).for_each(|(own, other)| *own += sign * other);
    }
}

impl<'a> std::iter::Sum<&'a Self> for Sum {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.fold(Self::default(), |mut all, term| {
            all.add(term, 1.0);
            Self { items: all.items + term.items, ..all }
        })
    }
}
