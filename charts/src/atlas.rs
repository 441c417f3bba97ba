//! The outlines of countries and US states, and the names that they answer to.
//!
//! They are built into the binary. The page fetches them when it first shows a map, and calls [`provide`].

use std::collections::HashMap;
use std::sync::OnceLock;

use chalkline_spec::meaning::places;
use chalkline_spec::{Atlas, Value};

const STEPS_IN_A_DEGREE: f64 = 20.0;

/// Degrees east, then north.
pub(crate) type Position = (f64, f64);

pub(crate) struct Area {
    pub atlas: Atlas,
    pub name: String,
    pub centre: Position,
    /// One too small to draw has none.
    pub rings: Vec<Vec<Position>>,
}

pub(crate) struct Outlines {
    pub areas: Vec<Area>,
    /// From a name's letters, for countries and for states.
    places: [HashMap<String, usize>; 2],
}

static OUTLINES: OnceLock<Outlines> = OnceLock::new();

pub fn provide(text: &str) {
    OUTLINES.get_or_init(|| Outlines::read(text));
}

pub(crate) fn outlines() -> Option<&'static Outlines> {
    #[cfg(not(target_arch = "wasm32"))]
    provide(include_str!("../outlines/outlines.txt"));
    OUTLINES.get()
}

/// The atlas that has more of these places, and how many. Where both have them all, states are the rarer find.
pub fn best_for<'a>(keys: impl Iterator<Item = &'a Value> + Clone) -> (Atlas, usize) {
    let count = |atlas| outlines().map_or(0, |all| keys.clone().filter(|key| all.find(atlas, key).is_some()).count());
    let (countries, states) = (count(Atlas::Countries), count(Atlas::States));
    if countries > states { (Atlas::Countries, countries) } else { (Atlas::States, states) }
}

impl Outlines {
    fn read(text: &str) -> Self {
        let mut all = Self { areas: Vec::new(), places: Default::default() };
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let [kind, names, centre, rings @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else { continue };
            let atlas = if *kind == "S" { Atlas::States } else { Atlas::Countries };
            for name in names.split('/') {
                all.places[atlas as usize].entry(letters(name)).or_insert(all.areas.len());
            }
            let (name, centre) = (names.split('/').next().unwrap_or_default().to_owned(), ring(centre).pop());
            let rings = rings.iter().map(|steps| ring(steps)).collect();
            all.areas.push(Area { atlas, name, centre: centre.unwrap_or_default(), rings });
        }
        let countries = &mut all.places[Atlas::Countries as usize];
        for (code, names) in places::countries() {
            let names: Vec<String> = [code].into_iter().chain(names).map(letters).collect();
            let Some(place) = names.iter().find_map(|name| countries.get(name).copied()) else { continue };
            names.into_iter().for_each(|name| _ = countries.entry(name).or_insert(place));
        }
        all
    }

    /// By a code or a name. "Egypt, Arab Rep." is Egypt, but "Korea, Dem. Rep." is not whichever Korea comes first.
    pub(crate) fn find(&self, atlas: Atlas, key: &Value) -> Option<usize> {
        let Value::Text(name) = key else { return None };
        let known = |name: &str| self.places[atlas as usize].get(&letters(name)).copied();
        let (start, rest) = name.split_once([',', '(']).unwrap_or((name, ""));
        let is_shared = ["korea", "congo", "virginislands"].contains(&&*letters(start));
        known(name).or_else(|| known(&format!("{rest} {start}"))).or_else(|| known(start).filter(|_| !is_shared))
    }
}

fn letters(name: &str) -> String {
    let name = name.to_lowercase().replace('&', "and");
    name.trim().trim_start_matches("the ").chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn ring(steps: &str) -> Vec<Position> {
    let steps: Vec<f64> = steps.split(' ').filter_map(|step| step.parse().ok()).collect();
    let walk = steps.chunks_exact(2).scan((0.0, 0.0), |at, step| {
        *at = (at.0 + step[0] / STEPS_IN_A_DEGREE, at.1 + step[1] / STEPS_IN_A_DEGREE);
        Some(*at)
    });
    walk.collect()
}
