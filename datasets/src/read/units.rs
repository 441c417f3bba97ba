//! The words that people put in a row beneath a table's names.

use super::number;

const WORDS: &str = "% # ° °c °f k m mn bn mio mrd tsd teur keur thousand thousands million millions billion billions \
    000 000s '000 '000s percent pct pp index unit units each ea pcs pieces stück count number no qty quantity amount \
    total net gross value sales revenue cost price rate share average mean persons people dollars euro euros pounds \
    mg g kg t tonnes tons lb lbs oz mm cm km ft mi miles m2 m² m3 m³ ha l ml litres liters gal ms s sec seconds min \
    minutes h hr hrs hours day days week weeks month months year years w kw mw kwh mwh gwh v hz pa kpa hpa bar psi \
    mph ppm kb mb gb celsius degrees deg c f in of per yyyy yy dd date datetime int integer float double decimal \
    numeric currency response";

/// "kg", "EUR m", "in thousands", "yyyy-mm-dd", "integer".
pub fn is_unit(cell: &str) -> bool {
    let is_known = |word: &str| {
        let bare = word.trim_start_matches(['$', '€', '£']).to_lowercase();
        number::currency(word).is_some() || WORDS.split_whitespace().any(|known| known == bare)
    };
    let mut words = cell.split([' ', '/', '-', '.', ',', '(', ')']).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(is_known)
}
