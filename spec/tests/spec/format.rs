use chalkline_spec::NumberFormat::{Currency, Percent, Plain};

#[test]
fn full_numbers_keep_their_cents_and_small_ones_their_digits() {
    let written = [1234567.894, 979.0, -0.5, 0.004567, 0.0, -0.0, 999.999].map(|number| Plain.full(number));
    assert_eq!(written, ["1,234,567.89", "979", "−0.50", "0.00457", "0", "0", "1,000.00"]);
}

#[test]
fn halves_round_up_as_in_a_spreadsheet() {
    assert_eq!([0.125, 1.005, 2.675].map(|number| Plain.full(number)), ["0.13", "1.01", "2.68"]);
    assert_eq!(Percent.full(0.0625), "6.3%");
}

#[test]
fn compact_numbers_round_before_choosing_a_suffix() {
    let written = [999_600.0, 1_594_000.0, 12.345, -2_500.0, 3e16, 0.0].map(|number| Plain.compact(number));
    assert_eq!(written, ["1M", "1.59M", "12.3", "−2.5K", "3e16", "0"]);
}

#[test]
fn a_small_share_is_never_written_as_zero() {
    assert_eq!([0.00002, 0.0, -0.064].map(|share| Percent.full(share)), ["0.002%", "0.0%", "−6.4%"]);
}

#[test]
fn the_sign_comes_before_the_currency() {
    assert_eq!(Currency("$".into()).full(-1200.5), "−$1,200.50");
    assert_eq!(Currency("CHF".into()).compact(1200.0), "CHF 1.2K");
    assert_eq!([Plain.compact(1.575), Plain.full(1.575)], ["1.58", "1.58"]);
}
