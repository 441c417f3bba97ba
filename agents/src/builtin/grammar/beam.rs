//! Finds the best ways to cover a text with phrases, from left to right. Any word may be left out, at its cost.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use super::Grammar;
use super::tree::Item;
use crate::builtin::english::cue::Cue;
use crate::builtin::evidence::{Evidence, Feature};

const WIDTH: usize = 160;
/// A cover that is this far behind the best cannot catch up.
const REACH: f32 = 14.0;
const STRAIN: f32 = 2.0;

#[derive(Debug)]
pub struct Placed<'a> {
    pub item: Item<'a>,
    /// In tokens.
    pub span: Range<usize>,
    pub links: Vec<usize>,
    pub evidence: Evidence,
}

/// Phrases that do not overlap, in the order of the text.
#[derive(Clone, Default)]
pub struct Cover<'a> {
    pub phrases: Vec<Rc<Placed<'a>>>,
    /// The same for covers that mean the same.
    kinds: Vec<(usize, usize)>,
    pub score: f32,
}

impl<'a> Grammar<'a> {
    pub fn covers(&self) -> Vec<Cover<'a>> {
        let count = self.stakes.len();
        let (mut ending, mut known): (Vec<Vec<Cover>>, Vec<Item>) = (vec![Vec::new(); count + 1], Vec::new());
        ending[0].push(Cover::default());
        for start in 0..count {
            let covers = best(std::mem::take(&mut ending[start]));
            // A word may yet turn out to echo a column that is used, which costs less.
            let cost = self.stakes[start].cost.score * if self.lattice.touches[start].is_empty() { 1.0 } else { 0.5 };
            ending[start + 1].extend(covers.iter().map(|cover| Cover { score: cover.score + cost, ..cover.clone() }));
            for (items, at) in self.phrases(start) {
                let (worth, mut evidence) = (self.worth(start, &at), Some(at.evidence.clone()));
                let mut kind = |item: &Item<'a>| {
                    let place = known.iter().position(|other| other == item).unwrap_or(known.len());
                    known.extend((place == known.len()).then(|| item.clone()));
                    (place, if matches!(item, Item::Cue(_)) { 0 } else { start })
                };
                let kinds: Vec<_> = items.iter().map(&mut kind).collect();
                let place = |item| {
                    Rc::new(Placed {
                        item,
                        span: start..at.end,
                        links: at.links.clone(),
                        evidence: evidence.take().unwrap_or_default(),
                    })
                };
                let placed: Vec<_> = items.into_iter().map(place).collect();
                let is_wild = |phrase: &Rc<Placed>| phrase.evidence.has(Feature::Wildcard);
                let room = covers
                    .iter()
                    .take_while(|cover| cover.score + worth > covers[0].score - REACH - 3.0 * (at.end - start) as f32);
                for cover in room.filter(|cover| {
                    !(placed.iter().any(is_wild) && cover.phrases.iter().filter(|phrase| is_wild(phrase)).count() > 1)
                }) {
                    let (phrases, kinds) =
                        ([&cover.phrases[..], &placed].concat(), [&cover.kinds[..], &kinds].concat());
                    let score = cover.score + worth - self.strain(cover, &placed[0]);
                    ending[at.end].push(Cover { phrases, kinds, score });
                }
            }
        }
        best(ending.pop().unwrap_or_default())
    }

    /// Roughly what a reading will charge for one more noun that nothing joins to the rest. Without it, covers that
    /// take every noun for a measure would crowd out those that leave one out.
    fn strain(&self, cover: &Cover, next: &Placed) -> f32 {
        let is_alike = |other: &Rc<Placed>| std::mem::discriminant(&other.item) == std::mem::discriminant(&next.item);
        let mut joints =
            self.stakes[next.span.start.saturating_sub(3)..next.span.start].iter().flat_map(|it| &it.joints);
        let is_joined = joints.any(|cue| cue.groups() || matches!(cue, Cue::And | Cue::Comma | Cue::Versus));
        let is_noun = matches!(next.item, Item::Measure(_) | Item::Group(_));
        if is_noun && !is_joined && cover.phrases.iter().any(is_alike) { STRAIN } else { 0.0 }
    }
}

fn best(mut covers: Vec<Cover>) -> Vec<Cover> {
    covers.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (floor, mut seen) = (covers.first().map_or(0.0, |best| best.score) - REACH, HashSet::new());
    covers
        .into_iter()
        .take_while(|cover| cover.score > floor)
        .filter(|cover| seen.insert(cover.kinds.clone()))
        .take(WIDTH)
        .collect()
}
