use chalkline_datasets::{SAMPLE_FILE_NAME, sample_csv};
use chalkline_spec::Aggregate::{DistinctCount, Sum};
use chalkline_spec::{Dimension, Grain, NumberFormat, Role};

use crate::folder::{day, file, of, period};

#[test]
fn the_sample_is_the_same_every_time() {
    assert_eq!(sample_csv(), sample_csv());
    assert!(
        sample_csv()
            .starts_with("Order ID,Order Date,Segment,Region,City,Category,Product,Quantity,Discount,Sales,Profit\n")
    );
}

#[test]
fn the_sample_reads_cleanly_and_has_a_story() {
    let data = file(SAMPLE_FILE_NAME, sample_csv());
    assert!(data.dataset.notes.is_empty() && (5_500..6_500).contains(&data.dataset.rows));
    assert_eq!(data.column("Order ID").role, Role::Identifier);
    assert_eq!(data.column("Discount").format, NumberFormat::Percent);
    assert_eq!(data.column("Profit").format, NumberFormat::Currency("$".to_owned()));

    let figures = |by: Dimension, measure| -> Vec<f64> {
        data.answer(&data.query([by], [measure])).rows.iter().filter_map(|row| row[1].as_f64()).collect()
    };
    assert_eq!(figures(Dimension::of("Category"), of(Sum, "Profit")).iter().filter(|profit| **profit < 0.0).count(), 1);
    let regions = figures(Dimension::of("City"), of(DistinctCount, "Region"));
    assert!(regions.len() > 230 && regions.iter().all(|count| *count == 1.0));
    let years = figures(period("Order Date", Grain::Year), of(Sum, "Sales"));
    assert!(years[1] > years[0]);
    let months = data.answer(&data.query([period("Order Date", Grain::Month)], [of(Sum, "Sales")]));
    assert_eq!((months.groups, months.partial), (24, vec![day("2025-12-01")]));
}
