use chalkline_spec::{Attainment, Colouring, PALETTE_SIZE, Palette, Rgb};

/// How colours are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    /// CSS variables, so that the page's theme decides.
    Variables,
    /// The light theme's values, for files.
    Literal(Colouring),
}

/// A colour, named for its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// A place in the palette, from 0.
    Series(u8),
    /// One that a person chose. It is the same in every theme.
    Own(Rgb),
    Negative,
    Positive,
    Caution,
    Other,
    Grid,
    Axis,
    Text,
    Muted,
    /// Text on the series of this place.
    On(u8),
    Surface,
    Page,
}

/// For the light theme and for the dark. Each stays apart from the others, and from the grey of Other, under all three
/// kinds of colour blindness.
const HUES: [[u32; 2]; PALETTE_SIZE] = [
    [0x2f5fd0, 0x5f8cf2],
    [0xe69f00, 0xe69f00],
    [0x0f9488, 0x1db3a5],
    [0x7a2e6e, 0xc467b4],
    [0x6cc0ee, 0xa5dbf7],
    [0xb84a0e, 0xe8712e],
    [0x9080e8, 0xa99cf2],
    [0x26382a, 0xc9d8b6],
];
const WHITE: Rgb = Rgb([0xff; 3]);
const INK: Rgb = Rgb([0x1b, 0x21, 0x2b]);
/// WCAG's least contrast for a graphic against its ground.
const VISIBLE: f64 = 3.0;

/// The series' colours in order, each for the light theme and for the dark.
pub fn series_colours(Colouring { palette, brand }: Colouring) -> [[Rgb; 2]; PALETTE_SIZE] {
    let order: [usize; PALETTE_SIZE] = match palette {
        Palette::Chalk => [0, 1, 2, 3, 4, 5, 6, 7],
        Palette::Lagoon => [2, 7, 4, 1, 0, 6, 5, 3],
        Palette::Plum => [3, 6, 1, 4, 2, 5, 0, 7],
        Palette::Ember => [5, 1, 7, 4, 3, 2, 6, 0],
    };
    let mut colours = order.map(|hue| HUES[hue].map(|code| Rgb([16, 8, 0].map(|shift| (code >> shift) as u8))));
    if let Some(brand) = brand {
        let distance = |place: &usize| {
            (0..3).map(|at| u32::from(colours[*place][0].0[at].abs_diff(brand.0[at])).pow(2)).sum::<u32>()
        };
        let nearest = (0..PALETTE_SIZE).min_by_key(distance).unwrap_or(0);
        colours[..=nearest].rotate_right(1);
        colours[0] = [(WHITE, INK), (INK, WHITE)].map(|(ground, away)| {
            let mut shades = (0..20).map(|step| brand.towards(away, f64::from(step) / 20.0));
            shades.find(|shade| shade.contrast(ground) >= VISIBLE).unwrap_or(away)
        });
    }
    colours
}

fn ink_on(colour: Rgb) -> Rgb {
    if colour.contrast(WHITE) >= 3.5 { WHITE } else { INK }
}

/// The CSS declarations that give the series their colours in a page.
pub fn series_variables(colouring: Colouring) -> String {
    let declare = |name: String, [light, dark]: [Rgb; 2]| {
        format!("--chart-{name}:light-dark({},{});", String::from(light), String::from(dark))
    };
    let both = |(number, pair): (usize, [Rgb; 2])| {
        declare(number.to_string(), pair) + &declare(format!("on-{number}"), pair.map(ink_on))
    };
    (1..).zip(series_colours(colouring)).map(both).collect()
}

impl Colour {
    /// Past the palette's end the colour is grey, because one that came round again would name the wrong series.
    pub(crate) fn nth(index: usize) -> Self {
        if index < PALETTE_SIZE { Self::Series(index as u8) } else { Self::Other }
    }

    pub fn of(attainment: Attainment) -> Self {
        match attainment {
            Attainment::Met => Self::Positive,
            Attainment::Near => Self::Caution,
            Attainment::Missed => Self::Negative,
        }
    }

    /// The colour of text on this one.
    pub(crate) fn ink(self) -> Self {
        if let Self::Series(index) = self {
            Self::On(index)
        } else if self == Self::Other {
            Self::Text
        } else {
            Self::Surface
        }
    }

    pub fn css(self, colours: Colours) -> String {
        let (name, literal) = match self {
            Self::Series(index) | Self::On(index) => {
                let (index, is_ink) = (usize::from(index) % PALETTE_SIZE, matches!(self, Self::On(_)));
                let Colours::Literal(colouring) = colours else {
                    return format!("var(--chart-{}{})", if is_ink { "on-" } else { "" }, index + 1);
                };
                let [light, _] = series_colours(colouring)[index];
                return if is_ink { ink_on(light) } else { light }.into();
            }
            Self::Own(own) => return own.into(),
            Self::Negative => ("negative", "#cc4840"),
            Self::Positive => ("positive", "#177a4c"),
            Self::Caution => ("caution", "#9a6400"),
            Self::Other => ("other", "#b3bbc9"),
            Self::Grid => ("grid", "#e6e9ef"),
            Self::Axis => ("axis", "#b9c0cc"),
            Self::Text => ("text", "#1f2735"),
            Self::Muted => ("muted", "#626c7f"),
            Self::Surface => ("surface", "#ffffff"),
            Self::Page => ("page", "#f5f6f8"),
        };
        match colours {
            Colours::Variables => format!("var(--chart-{name}, {literal})"),
            Colours::Literal(_) => literal.to_owned(),
        }
    }
}
