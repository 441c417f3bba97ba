//! Restates a Parquet file's schema in types that polars decodes faithfully, and picks the columns to decode.

use polars::io::parquet::metadata::FileMetadata;
use polars::io::parquet::read::infer_schema;
use polars::prelude::{ArrowDataType, ArrowField, ArrowSchema, ArrowTimeUnit, PolarsResult};
use polars_parquet::parquet::schema::types::{ParquetType, PhysicalType, PrimitiveLogicalType};
use polars_parquet::write::schema_to_metadata_key;

use crate::read::quoted;

const UUID_BYTES: usize = 16;

pub struct Restated {
    pub metadata: FileMetadata,
    pub positions: Vec<usize>,
    /// One for each column that is left out.
    pub notes: Vec<String>,
}

pub fn restated(metadata: &FileMetadata) -> PolarsResult<Restated> {
    let (mut schema, mut positions, mut notes) = (ArrowSchema::default(), Vec::new(), Vec::new());
    let declared = infer_schema(metadata)?;
    for (position, field) in declared.iter_values().enumerate() {
        let stored = metadata.schema().fields().iter().find(|stored| stored.name() == field.name.as_str());
        let field = match decodable(&field.dtype, stored) {
            Ok(dtype) => {
                positions.push(position);
                ArrowField { dtype, ..field.clone() }
            }
            Err(contents) => {
                notes.push(format!("Left out {}, because {contents} cannot be charted.", quoted(&field.name)));
                ArrowField::new(field.name.clone(), ArrowDataType::Null, true)
            }
        };
        schema.insert(field.name.clone(), field);
    }
    let metadata = FileMetadata { key_value_metadata: Some(vec![schema_to_metadata_key(&schema)]), ..metadata.clone() };
    Ok(Restated { metadata, positions, notes })
}

/// The type to decode a column as, or what it holds that has none.
fn decodable(declared: &ArrowDataType, stored: Option<&ParquetType>) -> Result<ArrowDataType, &'static str> {
    use ArrowDataType as Arrow;
    let primitive = stored.and_then(|stored| match stored {
        ParquetType::PrimitiveType(primitive) => Some((primitive.physical_type, primitive.logical_type)),
        ParquetType::GroupType { .. } => None,
    });
    match (declared, primitive) {
        (_, Some((_, Some(PrimitiveLogicalType::Uuid)))) => Ok(Arrow::FixedSizeBinary(UUID_BYTES)),
        (_, Some((_, Some(PrimitiveLogicalType::Float16)))) => Ok(Arrow::FixedSizeBinary(size_of::<half::f16>())),
        (Arrow::Extension(extension), _) => decodable(&extension.inner, stored),
        // The stored instants are in UTC, whatever the zone. Nanoseconds reach only from 1677 to 2262.
        (Arrow::Timestamp(unit, zone), _) => {
            let is_int96 = matches!(primitive, Some((PhysicalType::Int96, _)));
            let unit = if is_int96 { ArrowTimeUnit::Microsecond } else { *unit };
            Ok(Arrow::Timestamp(unit, zone.as_ref().map(|_| "UTC".into())))
        }
        (Arrow::Dictionary(_, values, _), _) => decodable(values, stored),
        (Arrow::Duration(_) | Arrow::Interval(_), _) => Err("lengths of time"),
        (Arrow::Binary | Arrow::LargeBinary | Arrow::BinaryView | Arrow::FixedSizeBinary(_), _) => Err("binary values"),
        (Arrow::Decimal256(..), _) => Err("decimals of over 38 digits"),
        (Arrow::Decimal(digits, _), _) if *digits > 38 => Err("decimals of over 38 digits"),
        (nested, _) if nested.is_nested() => Err("lists and structures"),
        (plain, _) => Ok(plain.clone()),
    }
}
