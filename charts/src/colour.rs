use chalkline_spec::{PALETTE_SIZE, Rgb};

/// How colours are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    /// CSS variables, so that the page's theme decides.
    Variables,
    /// The light theme's values, for files.
    Literal,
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
    Other,
    Grid,
    Axis,
    Text,
    Muted,
    /// Text on a pale series, which is dark in every theme.
    Ink,
    Surface,
    Page,
}

/// Each stays apart from the others, and from the grey of Other, under all three kinds of colour blindness.
const PALETTE: [&str; PALETTE_SIZE] =
    ["#2f5fd0", "#e69f00", "#0f9488", "#7a2e6e", "#6cc0ee", "#b84a0e", "#9080e8", "#26382a"];

impl Colour {
    /// Past the palette's end the colour is grey, because one that came round again would name the wrong series.
    pub(crate) fn nth(index: usize) -> Self {
        if index < PALETTE_SIZE { Self::Series(index as u8) } else { Self::Other }
    }

    /// The colour of text on this one.
    pub(crate) fn ink(self) -> Self {
        if matches!(self, Self::Series(1 | 4 | 6)) {
            Self::Ink
        } else if self == Self::Other {
            Self::Text
        } else {
            Self::Surface
        }
    }

    pub fn css(self, colours: Colours) -> String {
        let number;
        let (name, literal) = match self {
            Self::Series(index) => {
                let index = usize::from(index) % PALETTE_SIZE;
                number = (index + 1).to_string();
                (number.as_str(), PALETTE[index])
            }
            Self::Own(own) => return own.into(),
            Self::Negative => ("negative", "#cc4840"),
            Self::Positive => ("positive", "#177a4c"),
            Self::Other => ("other", "#b3bbc9"),
            Self::Grid => ("grid", "#e6e9ef"),
            Self::Axis => ("axis", "#b9c0cc"),
            Self::Text => ("text", "#1f2735"),
            Self::Ink => ("ink", "#1f2735"),
            Self::Muted => ("muted", "#626c7f"),
            Self::Surface => ("surface", "#ffffff"),
            Self::Page => ("page", "#f5f6f8"),
        };
        match colours {
            Colours::Variables => format!("var(--chart-{name}, {literal})"),
            Colours::Literal => literal.to_owned(),
        }
    }
}
