use chalkline_charts::{Colour, legend, series_colours};
use chalkline_spec::{Colouring, Kind, Palette, Rgb, Value, Widget};

use crate::fixtures::*;

fn knowing(mut widget: Widget, keys: &str) -> Widget {
    widget.style.colour_keys = keys.split(' ').map(Value::from).collect();
    widget
}

#[test]
fn a_key_keeps_its_colour_whatever_its_rank_or_company() {
    let (teal, pie) = ("#0f9488", knowing(by_shop(Kind::Pie), "A B C"));
    for (rows, place) in [(&[("C", 5.0), ("A", 1.0)][..], 0), (&[("A", 9.0), ("B", 7.0), ("C", 5.0)], 2)] {
        assert_eq!(Drawing::new(&pie, &with_shares(named(rows))).all("polygon")[place].get("fill"), teal);
    }
    let (bars, alone) = (knowing(split(by_shop(Kind::Bar), true), "A B C"), crossed(&[("Hull", "C", 1.0)]));
    assert_eq!(Drawing::new(&bars, &alone).bars()[0].get("fill"), teal);
    assert_eq!(legend(&bars, &alone)[0].colour, Colour::Series(2));
}

#[test]
fn keys_that_want_one_colour_never_share_it() {
    let bars = knowing(split(by_shop(Kind::Bar), true), "Z B C D E F G H A J");
    let table = crossed(&["A", "J", "New", "Z"].map(|till| ("Hull", till, 1.0)));
    let colours: Vec<Colour> = legend(&bars, &table).iter().map(|item| item.colour).collect();
    assert_eq!(colours, [3, 1, 2, 0].map(Colour::Series));
}

#[test]
fn a_brand_colour_leads_ousts_its_lookalike_and_shows_on_both_grounds() {
    let led_by = |brand| series_colours(Colouring { palette: Palette::Chalk, brand: Some(Rgb(brand)) });
    let teal = led_by([0x00, 0x80, 0x80]).map(|[light, _]| String::from(light));
    assert_eq!(teal[..4], ["#008080", BLUE, "#e69f00", "#7a2e6e"]);
    assert!(led_by([0xff, 0xff, 0x99])[0][0].contrast(Rgb([0xff; 3])) >= 3.0);
    assert!(led_by([0x00, 0x00, 0x33])[0][1].contrast(Rgb([0x1b, 0x21, 0x2b])) >= 3.0);
}
