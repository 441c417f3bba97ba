//! Links a word to a negation where it says the opposite of a flag's name: "missed the target" of Met target.

use super::{Lattice, Link, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Evidence;
use crate::builtin::schema::columns;

pub(super) fn link(lattice: &mut Lattice) {
    for index in 0..lattice.tokens.len() {
        let opposite = match &lattice.stems[index] {
            root if Trait::Kept.has(root) => Trait::Broken,
            root if Trait::Broken.has(root) => Trait::Kept,
            _ => continue,
        };
        let is_denied = |link: &&Link| match link.sense {
            Sense::Column(flag) => columns::yes(&flag).is_some() && columns::is(&flag.name, opposite),
            _ => false,
        };
        let cue = lattice.links.iter().filter(is_denied).find_map(|flag| match () {
            () if (index + 1..index + 3).contains(&flag.span.start) => Some(Cue::Not),
            () if (flag.span.end..flag.span.end + 2).contains(&index) => Some(Cue::LeftOut),
            () => None,
        });
        if let Some(cue) = cue {
            lattice.add(index..index + 1, Sense::Cue(cue), Evidence::default());
        }
    }
}
