//! How a number moves from one date to the next: as a running total, as a level, or freely.

use chalkline_spec::Pick;
use chalkline_spec::meaning::{Certainty, Hint, Known, Nature};
use chalkline_spec::wording::{listed, number};
use chrono::Datelike;

use super::grain::Panel;
use super::sample::{Sample, median};

/// An identity must hold in this share of the steps. A sample's stretches have gaps between them.
const NEARLY_ALL: f64 = 0.9;
const LEAST_STEPS: usize = 5;
/// Fewer steps than this may all rise, or all be small, by chance.
const ENOUGH_STEPS: usize = 10;
const UNEVEN: f64 = 0.2;
const MOST_TERMS: usize = 12;
/// Steps that are tried before all of them are.
const TRIAL_STEPS: usize = 12;

/// An earlier row and the next.
type Step = (usize, usize);

struct Course<'a> {
    sample: &'a Sample<'a>,
    position: usize,
    numbers: &'a [f64],
    /// Each member's rows that have a value, in order.
    series: Vec<Vec<usize>>,
    steps: Vec<Step>,
}

/// What is added at each step, and what is taken away.
struct Identity {
    added: usize,
    taken: Option<usize>,
}

pub fn clues(sample: &Sample, panel: Option<&Panel>, position: usize) -> Vec<Known<Nature>> {
    if sample.distinct(position) < LEAST_STEPS {
        return Vec::new();
    }
    let in_panel =
        panel.filter(|panel| !panel.members.contains(&position)).map(|panel| of_panel(sample, panel, position));
    match in_panel {
        Some(clues) if !clues.is_empty() || panel.is_some_and(|panel| !panel.members.is_empty()) => clues,
        _ => Vec::from_iter(of_ledger(sample, position)),
    }
}

fn of_panel(sample: &Sample, panel: &Panel, position: usize) -> Vec<Known<Nature>> {
    let mut course = Course::new(sample, position, panel.series.clone());
    let series = panel.told(sample);
    let (time, members) = (&series.time, &series.members);
    let within = if members.is_empty() { String::new() } else { format!(" within any {}", listed(members, "and")) };
    let restarts = course.forget_new_years(panel.time);
    if let Some(identity) = course.identity() {
        let is_running = identity.taken.is_none() && course.never_falls();
        return vec![Known::shown(
            if is_running { series.running_total(restarts) } else { series.level() },
            course.told(&identity),
        )];
    }
    let mut clues = Vec::new();
    let steps = format!("{} steps from one {time} to the next", number(course.steps.len() as u64));
    if course.never_falls() && course.rises() >= ENOUGH_STEPS {
        // A flow that grows never falls either, but it starts from far more than it gains in a step.
        let is_uneven = panel.series.len() > 1 && course.unevenness() > UNEVEN;
        let has_no_start = course.head_start() <= if is_uneven { 8.0 } else { 2.5 } && course.unevenness() > 0.02;
        let is_proven = (restarts || has_no_start) && sample.hint(position) != Hint::Level;
        let certainty = if is_proven { Certainty::Shown } else { Certainty::Mixed };
        clues.push(Known::new(
            series.running_total(restarts),
            certainty,
            format!("It never falls{within}, in {steps}."),
        ));
    }
    if let Some(certainty) = course.persistence() {
        let evidence = format!("Each value is close to the one before{within}, in {steps}.");
        // What creeps up from a large start is a level, such as a population, and not a tally.
        let place = if clues.iter().any(|clue| clue.certainty == Certainty::Shown) { clues.len() } else { 0 };
        clues.insert(place, Known::new(series.level(), certainty, evidence));
    }
    clues
}

/// With no dates to go by, the order of the file must do, and a tally's highest value is its last.
fn of_undated(sample: &Sample, position: usize) -> Option<Known<Nature>> {
    let is_named = sample.hint(position) == Hint::Cumulative;
    let labels = sample.labels().into_iter().filter(|label| sample.distinct(*label) * 3 <= sample.rows).take(4);
    let (members, evidence) = labels.map(Some).chain([None]).find_map(|by| {
        let series = by.map_or_else(|| vec![Vec::from_iter(0..sample.rows)], |by| by_code(sample, by));
        let course = Course::new(sample, position, series);
        let is_plain = is_named && course.head_start() <= 2.0 && (by.is_some() || sample.rows <= 12);
        let told = || course.identity().map(|identity| course.told(&identity));
        let evidence = course
            .never_falls()
            .then(|| told().or(is_plain.then(|| "It never falls, down the file.".to_owned())))??;
        Some((Vec::from_iter(by.map(|by| sample.name(by).to_owned())), evidence))
    })?;
    let time = sample.name(position).to_owned();
    Some(Known::shown(Nature::RunningTotal { time, members, pick: Pick::Lowest, restarts: false }, evidence))
}

/// A balance that is carried from each entry to the next, down the file or up it, for everything or for each account.
fn of_ledger(sample: &Sample, position: usize) -> Option<Known<Nature>> {
    let Some(&time) = sample.times().first() else { return of_undated(sample, position) };
    let accounts = sample.labels().into_iter().filter(|label| sample.distinct(*label) * 4 <= sample.rows).take(4);
    let groupings = [Vec::new()].into_iter().chain(accounts.map(|account| vec![account]));
    let is_named = sample.hint(position) == Hint::Cumulative;
    let days = &sample.cells[time].numbers;
    let found = groupings.flat_map(|by| [(by.clone(), Pick::Last), (by, Pick::First)]).find_map(|(by, pick)| {
        let mut series = if by.is_empty() { vec![Vec::from_iter(0..sample.rows)] } else { by_code(sample, by[0]) };
        series.iter_mut().filter(|_| pick == Pick::First).for_each(|rows| rows.reverse());
        if !series
            .iter()
            .all(|rows| rows.windows(2).all(|pair| days[pair[0]] <= days[pair[1]] || days[pair[1]].is_nan()))
        {
            return None;
        }
        let course = Course::new(sample, position, series);
        let never_falls =
            course.never_falls() && (is_named || course.rises() >= ENOUGH_STEPS * 2 && course.unevenness() > UNEVEN);
        let evidence = match course.identity() {
            Some(identity) => course.told(&identity),
            None => never_falls.then(|| format!("It never falls, in {} steps.", number(course.steps.len() as u64)))?,
        };
        Some((by, pick, evidence))
    });
    let (by, pick, evidence) = found?;
    let members = by.iter().map(|account| sample.name(*account).to_owned()).collect();
    let pick = if sample.dataset.live { Pick::Lowest } else { pick };
    Some(Known::shown(
        Nature::RunningTotal { time: sample.name(time).to_owned(), members, pick, restarts: false },
        evidence,
    ))
}

fn by_code(sample: &Sample, position: usize) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); sample.distinct(position)];
    sample.cells[position].codes.iter().enumerate().for_each(|(row, code)| groups[*code as usize].push(row));
    groups
}

impl<'a> Course<'a> {
    fn new(sample: &'a Sample<'a>, position: usize, mut series: Vec<Vec<usize>>) -> Self {
        let numbers = &sample.cells[position].numbers;
        series.iter_mut().for_each(|rows| rows.retain(|row| !numbers[*row].is_nan()));
        let steps = series.iter().flat_map(|rows| rows.windows(2)).map(|pair| (pair[0], pair[1])).collect();
        Self { sample, position, numbers, series, steps }
    }

    fn change(&self, (before, after): Step) -> f64 {
        self.numbers[after] - self.numbers[before]
    }

    fn rises(&self) -> usize {
        self.steps.iter().filter(|step| self.change(**step) > 0.0).count()
    }

    /// A tally may be corrected now and then, by a little.
    fn never_falls(&self) -> bool {
        let falls: Vec<&Step> = self.steps.iter().filter(|step| self.change(**step) < 0.0).collect();
        let size = |sign: f64| self.steps.iter().map(|step| (sign * self.change(*step)).max(0.0)).sum::<f64>();
        falls.len() * 20 <= self.rises() && size(-1.0) * 30.0 <= size(1.0) && self.rises() > 0
    }

    /// Drops the steps into a new year, if the number falls steeply in each of them and in no other.
    fn forget_new_years(&mut self, time: usize) -> bool {
        let date = |row: usize| self.sample.cells[time].value(row).as_date();
        let (falls, rest): (Vec<Step>, Vec<Step>) =
            self.steps.iter().partition(|(before, after)| self.numbers[*after] < self.numbers[*before] / 2.0);
        let months: Vec<Option<u32>> = falls.iter().map(|(_, after)| Some(date(*after)?.month())).collect();
        let restarts = !falls.is_empty()
            && months.iter().all(|month| month.is_some() && *month == months[0])
            && falls.len() * 3 <= rest.len();
        let all = std::mem::replace(&mut self.steps, rest);
        let restarts = restarts && self.never_falls();
        if !restarts {
            self.steps = all;
        }
        restarts
    }

    /// How many steps' worth a member usually begins with.
    fn head_start(&self) -> f64 {
        let starts = self.series.iter().filter(|rows| rows.len() > 3).map(|rows| {
            let (first, last) = (self.numbers[rows[0]], self.numbers[rows[rows.len() - 1]]);
            first / ((last - first) / (rows.len() - 1) as f64)
        });
        median(starts.filter(|steps| steps.is_finite()).collect()).unwrap_or(f64::INFINITY)
    }

    /// By what share a step usually differs from the next. A tally grows by whatever each period brings, and a trend
    /// by much the same each time.
    fn unevenness(&self) -> f64 {
        let pairs = self.steps.windows(2).filter(|pair| pair[0].1 == pair[1].0);
        let ratios =
            pairs.map(|pair| (self.change(pair[0]), self.change(pair[1]))).map(|(a, b)| (a - b).abs() / a.max(b));
        median(ratios.filter(|ratio| ratio.is_finite()).collect()).unwrap_or_default()
    }

    /// Whether a value is much nearer to the one before than to the others of its member. Values drawn afresh each
    /// period give a von Neumann ratio of 2.
    fn persistence(&self) -> Option<Certainty> {
        let ratio = |rows: &Vec<usize>| {
            let mean = rows.iter().map(|row| self.numbers[*row]).sum::<f64>() / rows.len() as f64;
            let scatter: f64 = rows.iter().map(|row| (self.numbers[*row] - mean).powi(2)).sum();
            rows.windows(2).map(|pair| self.change((pair[0], pair[1])).powi(2)).sum::<f64>() / scatter
        };
        let ratios: Vec<f64> =
            self.series.iter().filter(|rows| rows.len() > 3).map(ratio).filter(|ratio| ratio.is_finite()).collect();
        let sizes = self.steps.iter().map(|step| (self.change(*step) / self.numbers[step.0]).abs());
        let size = median(sizes.filter(|size| size.is_finite()).collect());
        let is_gentle = size.is_some_and(|size| size <= 0.025 || size <= 0.08 && !self.bounces());
        // How far below 2 chance alone takes the ratio, over so many steps.
        let by_chance = 2.0 - 6.5 / (self.steps.len() as f64).sqrt();
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        // A short series cannot show that, but few flows keep within a few per cent, period after period.
        let is_steady = |most: f64| size.is_some_and(|size| size > 0.0 && size <= most);
        let persists = is_gentle && mean <= by_chance.clamp(0.45, 1.1) || is_steady(0.025) && self.series.len() > 1;
        if self.steps.len() >= ENOUGH_STEPS && persists {
            Some(Certainty::Mixed)
        } else {
            (self.steps.len() > 3 && is_steady(0.045)).then_some(Certainty::Guessed)
        }
    }

    /// Whether a rise tends to be undone at the next step. Noise about a trend is, with a correlation of −½, while
    /// what is added to a level stays.
    fn bounces(&self) -> bool {
        let (mut together, mut apart) = (0.0, 0.0);
        for rows in self.series.iter().filter(|rows| rows.len() > 3) {
            let growth = rows.windows(2).map(|pair| self.change((pair[0], pair[1])) / self.numbers[pair[0]]);
            let growth: Vec<f64> = growth.filter(|growth| growth.is_finite()).collect();
            let mean = growth.iter().sum::<f64>() / growth.len() as f64;
            together += growth.windows(2).map(|pair| (pair[0] - mean) * (pair[1] - mean)).sum::<f64>();
            apart += growth.iter().map(|growth| (growth - mean).powi(2)).sum::<f64>();
        }
        together / apart < -0.3
    }

    /// Other columns that account for each change exactly.
    fn identity(&self) -> Option<Identity> {
        let moves: Vec<Step> = self.steps.iter().copied().filter(|step| self.change(*step) != 0.0).collect();
        if moves.len() < LEAST_STEPS {
            return None;
        }
        let others: Vec<usize> =
            self.sample.quantities().into_iter().filter(|other| *other != self.position).take(MOST_TERMS).collect();
        let slack = self.sample.cells[self.position].rounding().min(0.005) * 4.0;
        let term = |position: usize, row: usize| {
            Some(self.sample.cells[position].numbers[row]).filter(|it| !it.is_nan()).unwrap_or_default()
        };
        let holds = |Identity { added, taken }: &Identity, steps: &[Step], share: f64| {
            let fits = |step: &&Step| {
                (term(*added, step.1) - taken.map_or(0.0, |taken| term(taken, step.1)) - self.change(**step)).abs()
                    <= slack
            };
            steps.iter().filter(fits).count() as f64 >= share * steps.len() as f64
        };
        let singles = others.iter().map(|added| Identity { added: *added, taken: None });
        let pairs =
            others.iter().flat_map(|added| others.iter().map(|taken| Identity { added: *added, taken: Some(*taken) }));
        let trial = &moves[..moves.len().min(TRIAL_STEPS)];
        singles.chain(pairs).find(|identity| holds(identity, trial, 0.7) && holds(identity, &moves, NEARLY_ALL))
    }

    fn told(&self, Identity { added, taken }: &Identity) -> String {
        let less = taken.map(|taken| format!(", less {}", self.sample.name(taken))).unwrap_or_default();
        format!("Each value is the one before, plus {}{less}.", self.sample.name(*added))
    }
}
