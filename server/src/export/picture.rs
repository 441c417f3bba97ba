//! The sheet as pixels, and as a vector PDF whose text can be selected.

use anyhow::{Context, anyhow};
use krilla::Document;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{ImageHrefResolver, Options, Tree};

use super::{REGULAR_FONT, STRONG_FONT};

/// Sharp on a dense screen.
const PIXELS_PER_UNIT: f32 = 2.0;
/// A very long dashboard is drawn smaller, so that memory stays bounded.
const MOST_PIXELS: f32 = 50e6;

fn options() -> Options<'static> {
    // The default resolver would read local files.
    let no_images = ImageHrefResolver { resolve_data: Box::new(|_, _, _| None), resolve_string: Box::new(|_, _| None) };
    let mut options = Options { image_href_resolver: no_images, ..Options::default() };
    let fonts = options.fontdb_mut();
    fonts.load_font_data(REGULAR_FONT.to_vec());
    fonts.load_font_data(STRONG_FONT.to_vec());
    // These come second, so they draw only the scripts that the bundled font lacks.
    fonts.load_system_fonts();
    options
}

fn parse(sheet: &str, options: &Options) -> anyhow::Result<Tree> {
    Tree::from_str(sheet, options).context("Cannot read the drawn dashboard")
}

pub fn png(sheet: &str) -> anyhow::Result<Vec<u8>> {
    let tree = parse(sheet, &options())?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = PIXELS_PER_UNIT.min((MOST_PIXELS / (width * height)).sqrt());
    let mut pixmap = Pixmap::new((width * scale) as u32, (height * scale) as u32).context("Cannot size the picture")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().context("Cannot write the PNG")
}

pub fn pdf(pages: &[String], [width, height]: [f32; 2]) -> anyhow::Result<Vec<u8>> {
    let size = krilla::geom::Size::from_wh(width, height).context("Cannot size the page")?;
    let (mut document, options) = (Document::new(), options());
    for sheet in pages {
        let tree = parse(sheet, &options)?;
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        let drawn = surface.draw_svg(&tree, size, SvgSettings::default());
        surface.finish();
        page.finish();
        drawn.context("Cannot draw the PDF")?;
    }
    document.finish().map_err(|error| anyhow!("Cannot write the PDF: {error:?}"))
}
