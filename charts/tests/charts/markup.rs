use chalkline_charts::{Colours, draw};
use chalkline_spec::{Grain, Kind};

use crate::fixtures::*;

#[test]
fn a_name_stays_text_whatever_it_holds() {
    let drawing = Drawing::new(&by_shop(Kind::Bar), &named(&[("<b a=\"'\">&amp;\u{0}\u{ffff}東", 725_457.82)]));
    let hit = drawing.all("g").into_iter().find(|group| group.get("class") == "hit").unwrap();
    assert_eq!(drawing.left_labels(), ["<b a=\"'\">&amp;東"]);
    assert_eq!(hit.get("aria-label"), "<b a=\"'\">&amp;東: 725,457.82");
    assert_eq!([hit.get("data-hit"), hit.get("role"), hit.get("tabindex")], ["0", "button", "0"]);
}

#[test]
fn a_hit_with_several_series_names_each() {
    let drawing = Drawing::new(&split(by_shop(Kind::Bar), false), &crossed(&[("A", "y", 2.0), ("A", "x", 1.0)]));
    assert_eq!(drawing.all("g")[0].get("aria-label"), "A: x 1, y 2");
}

#[test]
fn a_long_line_has_hidden_guides_and_one_tab_stop() {
    let drawing = Drawing::new(&by_period(Kind::Line, Grain::Day), &periods(Grain::Day, "2024-01-01", vec![1.0; 100]));
    let hidden = drawing.0.iter().filter(|element| element.get("class") == "guide" && element.get("opacity") == "0");
    assert_eq!(hidden.count(), 100);
    assert!(drawing.0.iter().all(|element| element.get("style").is_empty()));
    let stops = |order| drawing.0.iter().filter(|element| element.get("tabindex") == order).count();
    assert_eq!([stops("0"), stops("-1")], [1, 99]);
}

#[test]
fn colours_are_variables_on_the_page_and_literal_in_files() {
    let scene = draw(&by_shop(Kind::Bar), &numbered(1), SIZE, &[]);
    assert!(scene.to_svg(Colours::Variables).contains(r#"fill="var(--chart-1)""#));
    assert!(!scene.to_svg(Colours::Literal(Default::default())).contains("var("));
}

#[test]
fn a_table_that_does_not_fit_draws_nothing_and_an_empty_one_says_why() {
    let misfit = Drawing::new(&by_shop(Kind::Bar), &table([vec![cell(1.0)]]));
    assert_eq!((misfit.bars().len(), misfit.texts().len()), (0, 0));
    assert_eq!(Drawing::new(&by_shop(Kind::Pie), &named(&[])).texts(), ["No rows to show"]);
    assert_eq!(Drawing::new(&by_shop(Kind::Line), &named(&[("A", f64::NAN)])).texts(), ["Every value is blank"]);
}
