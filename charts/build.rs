//! Reads the width of every character from the bundled font, so that text measures the same on every target.

use std::error::Error;
use std::{env, fs, path::Path};

use ttf_parser::Face;

const FONTS: [&str; 2] = ["../style/fonts/Inter-Regular.otf", "../style/fonts/Inter-SemiBold.otf"];

fn main() -> Result<(), Box<dyn Error>> {
    for font in FONTS {
        println!("cargo::rerun-if-changed={font}");
    }
    let [regular, strong] = [fs::read(FONTS[0])?, fs::read(FONTS[1])?];
    let [regular, strong] = [Face::parse(&regular, 0)?, Face::parse(&strong, 0)?];
    let rows: String = (0..=u16::MAX)
        .filter_map(|code| Some(format!("({code}, {}, {}),", width(&regular, code)?, width(&strong, code)?)))
        .collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("widths.rs"), format!("&[{rows}]"))?)
}

/// In hundredths of the font's size, rounded up.
fn width(face: &Face, code: u16) -> Option<u32> {
    let advance = face.glyph_hor_advance(face.glyph_index(char::from_u32(code.into())?)?)?;
    Some((u32::from(advance) * 100).div_ceil(face.units_per_em().into()))
}
