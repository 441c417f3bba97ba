//! Holds whole-column formulas equal to a plain evaluation of one row at a time.

use std::sync::Arc;

use chalkline_spec::{CalculatedColumn, Catalog, Definition, Model};
use fastrand::Rng;

use crate::shaping::{Desk, calculated, desk};

/// Each column's name and the cells that it draws from.
pub const COLUMNS: [(&str, &[&str]); 6] = [
    ("n", &["3", "0", "-7", "12", "1", ""]),
    ("x", &["0.5", "-2.25", "0", "100.75", "-0.5", ""]),
    ("*", &["ab", "B", "é ß  x", "a.b", "12", ""]),
    ("flag", &["true", "false", ""]),
    ("day", &["2024-02-29", "1969-12-31", "2024-03-01", ""]),
    ("at", &["2024-02-29 23:59:59", "1969-12-31 00:30:00", ""]),
];

/// For a number (#), text ($), a truth (?) and a date (@): forms with no part, then forms with parts.
const GRAMMAR: [(char, &str, &str); 4] = [
    (
        '#',
        "n|x|n|x|2|0|0.25|(-1)",
        "(# + #)|(# - #)|(# * #)|(# / #)|(-#)|ABS(#)|ROUND(#)|ROUND(#, 1)|INT(#)|MOD(#, 4)|MOD(n, n - 2)|POWER(x, n)|\
         MIN(#, #)|MAX(#, #)|LEN($)|VALUE($)|YEAR(@)|QUARTER(@)|MONTH(@)|DAY(@)|WEEKDAY(@)|(@ - @)|DAYS(@, @)|IF(?, #, #)|IF(?, #)|\
         HOUR(@)|DATEDIFF(@, @, 'hour')|DATEDIFF(@, @, 'months')|DATEDIFF(@, @, 'year')|COALESCE(#, BLANK(), #)|(# + BLANK())",
    ),
    (
        '$',
        "[*]|[*]|'b'|' '",
        "($ & $)|(n & x & $)|(? & @)|UPPER($)|LOWER($)|TRIM($)|LEFT($, #)|RIGHT($, #)|MID($, #, 2)|SUBSTITUTE($, $, $)|\
         IF(?, $, $)|IF(?, '', $)|COALESCE($, $)|MAX($, $)",
    ),
    (
        '?',
        "flag|flag|TRUE|FALSE",
        "(# = #)|(# < #)|(# >= #)|($ = $)|($ <> $)|($ <= $)|(@ = @)|(@ > @)|(? = ?)|(? < ?)|AND(?, ?, ?)|OR(?, ?)|NOT(?)|\
         AND(?, BLANK())|ISBLANK(#)|($ = '')|CONTAINS($, $)|STARTSWITH($, $)|ENDSWITH($, $)|IF(?, ?, ?)|COALESCE(?, ?)",
    ),
    ('@', "day|at|DATE(2024, 2, 29)", "(@ + #)|(# + @)|(@ - #)|DATE(2024, #, #)|IF(?, @, @)|COALESCE(@, @)|MIN(@, @)"),
];

pub fn formula(rng: &mut Rng, kind: char, depth: u32) -> String {
    let Some((_, simple, compound)) = GRAMMAR.iter().find(|(sign, ..)| *sign == kind) else { return kind.into() };
    let forms: Vec<&str> = if depth == 0 { simple } else { compound }.split('|').collect();
    let form = rng.choice(forms).unwrap();
    let mut part = |sign| {
        let depth = rng.u32(0..depth.max(1));
        formula(rng, sign, depth)
    };
    form.chars().map(&mut part).collect()
}

#[test]
fn whole_columns_agree_with_one_row_at_a_time() {
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let line = |cells: [&str; 6]| cells.join(",") + "\n";
        // The first row settles the types, and some tables have no other.
        let mut table = line(COLUMNS.map(|(name, _)| name)) + &line(COLUMNS.map(|(_, cells)| cells[0]));
        (0..seed * 7).for_each(|_| table += &line(COLUMNS.map(|(_, cells)| *rng.choice(cells).unwrap())));
        let desk = desk(&[("t", &table)]);
        let formulas: Vec<String> = "#$?@#?".chars().cycle().take(60).map(|kind| formula(&mut rng, kind, 3)).collect();
        let define = |(index, formula): (u32, &String)| {
            let (dataset, name, whole_days) = ("t".into(), format!("f{index}"), seed == 5);
            Definition::Column(CalculatedColumn { dataset, name, formula: formula.clone(), whole_days })
        };
        let model: Vec<_> = (0..).zip(&formulas).map(define).collect();
        let catalog = Arc::new(desk.catalog(&model));
        assert_eq!(catalog.problems, []);
        for column in Model(model).columns() {
            assert_eq!(difference(&desk, &catalog, column), None, "{}", column.formula);
        }
    }
}

fn difference(desk: &Desk, catalog: &Arc<Catalog>, column: &CalculatedColumn) -> Option<String> {
    desk.folder.runtime.block_on(desk.folder.engine.recalculate(catalog, column, 1.0)).unwrap()
}

#[test]
fn they_agree_where_a_float_is_a_hair_from_what_was_written() {
    let desk = desk(&[("t", "a,b,c,words\n0.1,0.2,0.3,x\ty\n1.005,0.7,0.1,z\n4.35,100,2.675,z\n")]);
    let formulas = [
        "1 / (a + b - c)",
        "a + b = c",
        "ROUND(a, 2)",
        "ROUND(c, 2)",
        "ROUND(a * 1000, -1.5)",
        "INT(a * b)",
        "MOD(b, c)",
        "MOD(c, a)",
        "(a + b) & ''",
        "TRIM(words)",
        "MAX(a + b, c) - c",
    ];
    let model: Vec<_> = (0..).zip(formulas).map(|(index, text)| calculated("t", &format!("f{index}"), text)).collect();
    let catalog = Arc::new(desk.catalog(&model));
    for column in Model(model).columns() {
        assert_eq!(difference(&desk, &catalog, column), None, "{}", column.formula);
    }
}

#[test]
fn cells_that_are_not_the_formulas_are_named() {
    let desk = desk(&[("t", "a,b\n2,2\n3,4\n")]);
    let catalog = Arc::new(desk.catalog(&[calculated("t", "c", "a + b")]));
    let other = Model(vec![calculated("t", "c", "a * b")]);
    let found = difference(&desk, &catalog, other.columns().next().unwrap());
    assert_eq!(found.as_deref(), Some("“c” is 7 in row 2, but its formula gives 12"));
}
