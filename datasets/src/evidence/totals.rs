//! Members of a category whose numbers are the sums of other members', such as a region among its countries.

use std::collections::HashMap;

use chalkline_spec::meaning::{Certainty, Hint, Known, Totals};
use chalkline_spec::wording::{counted, name_parts, singular};
use chalkline_spec::{DataType, Value};

use super::gazetteer;
use super::sample::Sample;

const MOST_MEMBERS: usize = 1000;
const MOST_MEASURES: usize = 4;
const MOST_CHECKS: usize = 40;
/// A published total may include a little that is not listed.
const UNLISTED: f64 = 0.01;
/// Subsets are tried among no more members than this, and only for so many steps.
const MOST_SEARCHED: usize = 24;
const SEARCH_STEPS: usize = 20_000;
/// Only the largest members are tried as subtotals.
const MOST_TRIED: usize = 60;
const MANY_GROUPS: usize = 20;

/// Each member's number in each check: one measure, at one combination of the other key columns.
struct Matrix<'a> {
    labels: Vec<&'a str>,
    /// A row of the sample for each member.
    first_rows: Vec<usize>,
    numbers: Vec<Vec<f64>>,
    /// For each check, how far rounding may have moved a number.
    rounding: Vec<f64>,
}

pub fn of(sample: &Sample, key: Option<&[usize]>) -> Vec<(usize, Known<Totals>)> {
    let Some(key) = key else { return Vec::new() };
    let is_category = |position: &usize| {
        sample.column(*position).data_type == DataType::Text && (3..=MOST_MEMBERS).contains(&sample.distinct(*position))
    };
    // A code may be the key, and a name the column that a reader knows its members by.
    let twins = |position: usize| {
        let is_twin = |other: &usize| {
            sample.decides(position, *other) && sample.distinct(*other) * 10 >= sample.distinct(position) * 8
        };
        Vec::from_iter(sample.labels().into_iter().filter(is_twin))
    };
    let found = key.iter().copied().filter(is_category).filter_map(|position| {
        let others: Vec<usize> = key.iter().copied().filter(|other| *other != position).collect();
        let length =
            |twin: &usize| sample.cells[*twin].texts().filter(|(text, _)| text.contains(char::is_lowercase)).count();
        let twins = twins(position);
        let named = twins
            .iter()
            .copied()
            .filter(|twin| sample.distinct(*twin) == sample.distinct(position) && length(twin) > length(&position) * 2)
            .min();
        let position = named.unwrap_or(position);
        let mut found = Matrix::of(sample, position, &others).totals(sample, position, &twins)?;
        found.fact.twins =
            twins.into_iter().filter(|twin| *twin != position).map(|twin| sample.name(twin).to_owned()).collect();
        Some((position, found))
    });
    found.collect()
}

/// "Total", "All", "All regions" in a column of regions.
fn is_named_total(label: &str, heading: &str) -> bool {
    let words = |text: &str| Vec::from_iter(name_parts(text).iter().map(|word| singular(&word.to_lowercase())));
    match &words(label).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["total" | "all" | "overall" | "world" | "both" | "subtotal"] | ["grand", "total"] | ["both", "sex"] => true,
        ["all" | "total", noun] => words(heading).iter().any(|word| word == noun),
        _ => false,
    }
}

/// The largest of 10, 100 and so on that divides a number, or 0.
fn roundness(number: f64) -> f64 {
    (1..10).map(|power| 10_f64.powi(power)).take_while(|step| number % step == 0.0).last().unwrap_or_default()
}

impl<'a> Matrix<'a> {
    fn of(sample: &'a Sample, position: usize, others: &[usize]) -> Self {
        let cells = &sample.cells[position];
        let mut measures = sample.measures();
        measures.retain(|measure| {
            !matches!(sample.hint(*measure), Hint::Rate | Hint::Price) && sample.distinct(*measure) > 2
        });
        measures.sort_by_key(|measure| (sample.column(*measure).profile.nulls, sample.hint(*measure).is_averaged()));
        measures.truncate(MOST_MEASURES);
        let mut contexts = sample.groups(others);
        // The fullest, and of those the last, which are most often the latest.
        contexts.reverse();
        contexts.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
        contexts.truncate(MOST_CHECKS / measures.len().max(1));
        let (mut numbers, mut rounding) = (vec![Vec::new(); cells.values.len()], Vec::new());
        for measure in measures.iter().map(|measure| &sample.cells[*measure]) {
            let half = measure.rounding();
            for rows in
                contexts.iter().filter(|rows| rows.iter().filter(|row| measure.numbers[**row].is_normal()).count() > 2)
            {
                numbers.iter_mut().for_each(|own| own.push(0.0));
                for row in rows.iter().filter(|row| !measure.numbers[**row].is_nan()) {
                    numbers[cells.codes[*row] as usize][rounding.len()] += measure.numbers[*row];
                }
                rounding.push(half);
            }
        }
        let mut first_rows = vec![0; cells.values.len()];
        cells.codes.iter().enumerate().rev().for_each(|(row, code)| first_rows[*code as usize] = row);
        let labels =
            cells.values.iter().map(|value| if let Value::Text(text) = value { text.as_str() } else { "" }).collect();
        let mut matrix = Self { labels, first_rows, numbers, rounding };
        matrix.keep_checks_that_add_up();
        matrix
    }

    /// A price beside the amounts would spoil every sum. Where some checks have a member with a third or more of
    /// everything, as a whole has, only those are kept.
    fn keep_checks_that_add_up(&mut self) {
        let share = |check: usize| {
            let sizes = self.numbers.iter().map(|own| own[check].abs());
            sizes.clone().fold(0.0, f64::max) / sizes.sum::<f64>()
        };
        let shares: Vec<f64> = (0..self.rounding.len()).map(share).collect();
        let is_half = |share: &f64| (share - 0.5).abs() < UNLISTED / 2.0;
        if shares.iter().filter(|share| is_half(share)).count() * 4 < shares.len().max(8) {
            return;
        }
        for own in self.numbers.iter_mut().chain([&mut self.rounding]) {
            *own = own.iter().zip(&shares).filter(|(_, share)| is_half(share)).map(|(number, _)| *number).collect();
        }
    }

    fn size(&self, member: usize) -> f64 {
        self.numbers[member].iter().map(|number| number.abs()).sum()
    }

    /// Whether a member is the sum of others, more surely than chance would give in `tries` tries.
    fn is_sum(&self, member: usize, parts: &[usize], allowance: f64, tries: f64) -> bool {
        let (mut checks, mut misses, mut chance) = (0, 0, tries);
        let is_new = |check: usize| !self.numbers[member][..check].contains(&self.numbers[member][check]);
        for (check, own) in self.numbers[member].iter().enumerate().filter(|(_, own)| **own != 0.0) {
            let sum: f64 = parts.iter().map(|part| self.numbers[*part][check]).sum();
            let (gap, rounding) = ((sum - own).abs(), self.rounding[check]);
            checks += 1;
            if gap > rounding * (parts.len() as f64 + 1.0).sqrt() * 2.0 + allowance * own.abs() {
                misses += 1;
            } else if is_new(check) {
                // A figure that stands unchanged proves nothing more, and round figures meet more often.
                let coarseness =
                    parts.iter().map(|part| roundness(self.numbers[*part][check])).fold(roundness(*own), f64::min);
                chance *= (gap.max(rounding).max(coarseness / 2.0) * 6.0 / own.abs()).min(1.0);
            }
        }
        parts.iter().filter(|part| self.size(**part) > 0.0).count() > 1
            && checks > 0
            && misses * 10 <= checks
            && chance < 1e-3
    }

    fn totals(&self, sample: &Sample, position: usize, twins: &[usize]) -> Option<Known<Totals>> {
        let mut order: Vec<usize> = (0..self.labels.len()).collect();
        order.sort_by(|a, b| self.size(*a).total_cmp(&self.size(*b)));
        let largest = *order.last()?;
        let mut found = self.beyond_the_countries(sample, position, twins, largest);
        let by_gazetteer = found.len();
        // Smaller totals are found first, so that a larger one is the sum of what is left.
        let mut whole = None;
        for &member in order.iter().skip(order.len().saturating_sub(MOST_TRIED)) {
            let leaves: Vec<usize> =
                (0..order.len()).filter(|other| *other != member && !found.contains(other)).collect();
            if self.is_sum(member, &leaves, if by_gazetteer > 0 { UNLISTED * 2.0 } else { UNLISTED }, 1.0) {
                whole = Some(member);
            } else if by_gazetteer > 0 || !self.is_subtotal(sample, member, &leaves) {
                continue;
            }
            found.push(member);
        }
        let mut certainty =
            if whole.is_some() || found.len() > by_gazetteer { Certainty::Shown } else { Certainty::Named };
        let checks = counted(self.rounding.len(), "check");
        let mut evidence = match (certainty, by_gazetteer) {
            (Certainty::Shown, 0) => format!("Their numbers equal the sums of other values' numbers, in {checks}."),
            (Certainty::Shown, _) => {
                format!("They are not countries, and the countries add up to the largest of them, in {checks}.")
            }
            _ => "They are groups of countries, in a column of countries.".to_owned(),
        };
        if whole.is_none() {
            // Rates do not add up, and a list may leave some members out.
            let is_it = |member: &usize| {
                (is_named_total(self.labels[*member], sample.name(position)) || self.is_the_country(*member))
                    && (*member == largest || self.rounding.is_empty())
            };
            whole = order.iter().copied().find(is_it);
            if whole.is_some() && found.is_empty() {
                (certainty, evidence) = (
                    Certainty::Named,
                    "It is labelled as a whole, and no other value's numbers are larger.".to_owned(),
                );
            }
            found.extend(whole);
        }
        let mut members: Vec<String> =
            found.iter().map(|member| self.labels[*member].to_owned()).filter(|label| !label.is_empty()).collect();
        members.sort();
        members.dedup();
        let totals = Totals { members, whole: whole.map(|whole| self.labels[whole].to_owned()), twins: Vec::new() };
        (!totals.members.is_empty()).then(|| Known::new(totals, certainty, evidence))
    }

    /// The one country among places that are none, with more than all of them together.
    fn is_the_country(&self, member: usize) -> bool {
        let is_alone =
            (0..self.labels.len()).all(|other| gazetteer::is_country(self.labels[other]) == (other == member));
        let all: f64 = (0..self.labels.len()).map(|other| self.size(other)).sum();
        is_alone && self.size(member) * 2.0 > all && self.labels.len() > 3
    }

    /// In a column of countries, the members that are groups of them.
    fn beyond_the_countries(&self, sample: &Sample, position: usize, twins: &[usize], largest: usize) -> Vec<usize> {
        let is_country = |member: &usize| {
            let names = twins.iter().chain([&position]).map(|twin| sample.cells[*twin].value(self.first_rows[*member]));
            names.into_iter().any(|name| gazetteer::is_country(&name.to_string()))
        };
        let (countries, others): (Vec<usize>, Vec<usize>) = (0..self.labels.len()).partition(is_country);
        if countries.len() < others.len().max(3) {
            return Vec::new();
        }
        // What the countries leave of the whole is all that an unlisted territory could hold.
        let left = self.size(largest) - countries.iter().map(|country| self.size(*country)).sum::<f64>();
        let has_whole = others.contains(&largest) && left.abs() <= self.size(largest) * 0.05;
        // Among a few groups "Other countries" is what is left. Among very many it is one more group.
        let may_be_rest = others.len() < MANY_GROUPS;
        let is_group = |other: &usize| {
            let label = self.labels[*other];
            let is_rest =
                name_parts(label).iter().any(|word| matches!(&*word.to_lowercase(), "other" | "others" | "rest"));
            !(is_rest && may_be_rest) && gazetteer::is_group(label)
                || has_whole && self.size(*other) > left.max(0.0) + self.size(largest) * 0.002
        };
        others.iter().copied().filter(is_group).collect()
    }

    /// Whether it is the sum of its neighbours in the file, of a class that another column marks, or of any few members.
    fn is_subtotal(&self, sample: &Sample, member: usize, leaves: &[usize]) -> bool {
        let smaller: Vec<usize> = leaves.iter().copied().filter(|leaf| self.size(*leaf) < self.size(member)).collect();
        let tries = (self.labels.len() * self.labels.len().min(MOST_TRIED)) as f64;
        let (before, after) = leaves.split_at(leaves.partition_point(|leaf| *leaf < member));
        let run = |neighbours: &mut dyn Iterator<Item = &usize>| {
            let mut room = self.size(member) * 1.001;
            Vec::from_iter(neighbours.copied().take_while(|leaf| {
                room -= self.size(*leaf);
                room >= 0.0
            }))
        };
        let mut sets = vec![run(&mut before.iter().rev()), run(&mut after.iter())];
        for cells in sample
            .labels()
            .into_iter()
            .filter(|label| sample.distinct(*label) * 2 <= self.labels.len())
            .map(|label| &sample.cells[label])
        {
            let mut classes: HashMap<u32, Vec<usize>> = HashMap::new();
            smaller.iter().for_each(|leaf| classes.entry(cells.codes[self.first_rows[*leaf]]).or_default().push(*leaf));
            sets.extend(classes.into_values());
        }
        if sets.iter().any(|set| self.is_sum(member, set, 1e-4, tries)) {
            return true;
        }
        let is_searchable = smaller.len() <= MOST_SEARCHED
            && self.rounding.len() > 2
            && self.numbers.iter().flatten().all(|number| *number >= 0.0);
        let mut smaller = smaller;
        smaller.sort_by(|a, b| self.size(*b).total_cmp(&self.size(*a)));
        let mut search = Search {
            matrix: self,
            member,
            tries: tries * 2_f64.powi(smaller.len() as i32),
            chosen: Vec::new(),
            steps: 0,
        };
        is_searchable && search.finds(&smaller, self.size(member))
    }
}

struct Search<'a> {
    matrix: &'a Matrix<'a>,
    member: usize,
    tries: f64,
    chosen: Vec<usize>,
    steps: usize,
}

impl Search<'_> {
    /// Whether some of `rest`, the largest first, make up the size that is `left`.
    fn finds(&mut self, rest: &[usize], left: f64) -> bool {
        let matrix = self.matrix;
        let slack = matrix.rounding.iter().sum::<f64>() * 4.0;
        if left.abs() <= slack && matrix.is_sum(self.member, &self.chosen, 0.0, self.tries) {
            return true;
        }
        self.steps += 1;
        let is_hopeless = left < -slack
            || self.steps > SEARCH_STEPS
            || rest.iter().map(|leaf| matrix.size(*leaf)).sum::<f64>() < left - slack;
        let Some((next, rest)) = rest.split_first().filter(|_| !is_hopeless) else { return false };
        self.chosen.push(*next);
        let fits = |check: usize| {
            self.chosen.iter().map(|leaf| matrix.numbers[*leaf][check]).sum::<f64>()
                <= matrix.numbers[self.member][check] + slack
        };
        if (0..matrix.rounding.len()).all(fits) && self.finds(rest, left - matrix.size(*next)) {
            return true;
        }
        self.chosen.pop();
        self.finds(rest, left)
    }
}
