//! Which key gets which colour.

use chalkline_spec::{PALETTE_SIZE, Value, Widget};

use crate::Colour;

/// A colour for each of `keys`. Other, and those past the palette's end, are grey.
///
/// A key takes the colour of its place in the widget's `colour_keys`. Where a column has more keys than there are
/// colours, two in one chart may want the same: the earlier place keeps it, and the other takes a free one.
pub(crate) fn colours(widget: &Widget, keys: &[&Value]) -> Vec<Colour> {
    let known = &widget.style.colour_keys;
    let named = keys.iter().enumerate().filter(|(_, key)| !matches!(key, Value::Other(_))).take(PALETTE_SIZE);
    let mut claims: Vec<_> = named.map(|(index, key)| (known.iter().position(|one| one == *key), index)).collect();
    claims.sort_unstable();
    let mut colours = vec![Colour::Other; keys.len()];
    for (place, index) in &claims {
        if let Some(own) = place.map(|place| Colour::nth(place % PALETTE_SIZE)).filter(|own| !colours.contains(own)) {
            colours[*index] = own;
        }
    }
    for (_, index) in claims {
        let mut turns = (known.len()..known.len() + PALETTE_SIZE).map(|place| Colour::nth(place % PALETTE_SIZE));
        if let Some(free) = turns.find(|one| !colours.contains(one)).filter(|_| colours[index] == Colour::Other) {
            colours[index] = free;
        }
    }
    colours
}
