//! Measures text, and shortens it to fit.

/// Each character of the bundled font, in order, with its regular and its strong width in hundredths of an em.
const WIDTHS: &[(u16, u8, u8)] = include!(concat!(env!("OUT_DIR"), "/widths.rs"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Font {
    pub size: f32,
    pub is_strong: bool,
}

/// The font of every label in a chart.
pub(crate) const LABEL: Font = Font::regular(11.5);
/// The least distance between two lines of labels.
pub(crate) const LINE: f32 = 13.0;

impl Font {
    pub const fn regular(size: f32) -> Self {
        Self { size, is_strong: false }
    }

    pub const fn strong(size: f32) -> Self {
        Self { size, is_strong: true }
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f32 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f32::max)
    }

    fn advance(self, letter: char) -> f32 {
        let found = WIDTHS.binary_search_by_key(&u32::from(letter), |(code, ..)| u32::from(*code));
        let hundredths = match (found.map(|index| WIDTHS[index]), letter) {
            (Ok((_, _, strong)), _) if self.is_strong => strong,
            (Ok((_, regular, _)), _) => regular,
            // The viewer's own fonts draw the rest, so these are generous guesses: accents, alphabets, emoji, CJK.
            (Err(_), '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}') => 0,
            (Err(_), ..'\u{1100}') => 70,
            (Err(_), '\u{2600}'..='\u{27bf}' | '\u{1f000}'..) => 130,
            (Err(_), _) => 102,
        };
        f32::from(hundredths) * self.size / 100.0
    }

    /// How many of the letters fit in `room`, in bytes.
    fn fitting(self, letters: impl Iterator<Item = char>, mut room: f32) -> usize {
        let fitting = letters.take_while(|letter| {
            room -= self.advance(*letter);
            room >= 0.0
        });
        fitting.map(char::len_utf8).sum()
    }

    /// The text on one line, with an ellipsis in place of an end that does not fit.
    pub fn shorten(self, text: &str, room: f32) -> String {
        self.elide(text, room, 0.0)
    }

    /// The same, keeping the text's end in the given fraction of the room.
    pub fn elide(self, text: &str, room: f32, tail: f32) -> String {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if self.width(&text) <= room + 0.01 {
            return text;
        }
        let room = room - self.advance('…');
        if room < 0.0 {
            return String::new();
        }
        let start = &text[..self.fitting(text.chars(), room * (1.0 - tail))];
        let end = &text[text.len() - self.fitting(text.chars().rev(), room * tail)..];
        format!("{}…{}", start.trim_end(), end.trim_start())
    }

    /// The text on one line or, broken at a space, on two.
    pub fn wrap(self, text: &str, room: f32, tail: f32) -> Vec<String> {
        let fitting = self.fitting(text.chars(), room + 0.01);
        let space = text.match_indices(' ').map(|(index, _)| index).take_while(|index| *index <= fitting).last();
        match space.filter(|index| *index > 0 && fitting < text.len()) {
            Some(index) => vec![self.shorten(&text[..index], room), self.elide(&text[index..], room, tail)],
            None => vec![self.elide(text, room, tail)],
        }
    }

    /// The words that fit in `room`, and the rest. A word is cut only if it has the line to itself.
    pub fn first_line(self, text: &str, room: f32, is_alone: bool) -> (&str, &str) {
        let fitting = self.fitting(text.chars(), room);
        let space = text.match_indices(' ').map(|(index, _)| index).take_while(|index| *index <= fitting).last();
        text.split_at(match space.filter(|index| *index > 0) {
            _ if fitting == text.len() => fitting,
            Some(index) => index,
            None if is_alone => text.ceil_char_boundary(fitting.max(1)),
            None => 0,
        })
    }

    /// All of the text, on as many lines as it takes.
    pub fn lines(self, mut text: &str, room: f32) -> Vec<&str> {
        let mut lines = Vec::new();
        while !text.is_empty() {
            let (line, rest) = self.first_line(text, room, true);
            lines.push(line);
            text = rest.trim_start();
        }
        lines
    }
}

/// Fits each name in `room`, on one line or two. Where that would make two names alike, their ends are kept.
pub(crate) fn fit_names(names: &[&str], room: f32, may_wrap: bool) -> Vec<Vec<String>> {
    let fit = |name: &str, tail: f32| {
        if may_wrap { LABEL.wrap(name, room, tail) } else { vec![LABEL.elide(name, room, tail)] }
    };
    let cut: Vec<_> = names.iter().map(|name| fit(name, 0.0)).collect();
    let is_ambiguous = |lines: &Vec<String>| cut.iter().filter(|other| *other == lines).count() > 1;
    names
        .iter()
        .zip(&cut)
        .map(|(name, lines)| if is_ambiguous(lines) { fit(name, 0.55) } else { lines.clone() })
        .collect()
}
