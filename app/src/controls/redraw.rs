//! Brings a drawing up to date by changing only what differs, since new elements cost far more to style and lay out.
//!
//! It reads only markup as the charts write it: every tag closed, attributes in double quotes, `<`, `>` and `"`
//! escaped elsewhere, and no element with both text and elements in it.

use web_sys::Element;

struct Tag<'a> {
    whole: &'a str,
    name: &'a str,
    attributes: &'a str,
    inner: &'a str,
}

/// `parent` must hold what `old` says. If this gives `None` it is left half done, and needs `new` as a whole.
pub fn redraw(parent: &Element, old: &str, new: &str) -> Option<()> {
    match (old.starts_with('<'), new.starts_with('<')) {
        _ if old == new => {}
        (true, true) => redraw_children(parent, old, new)?,
        (_, true) => parent.set_inner_html(new),
        (_, false) => parent.set_text_content(Some(&unescaped(new))),
    }
    Some(())
}

fn redraw_children(parent: &Element, mut old: &str, mut new: &str) -> Option<()> {
    let (mut next, mut last_kind) = (parent.first_element_child(), None);
    while let (Some(element), Some(was), Some(now)) = (next.clone(), Tag::first(old), Tag::first(new)) {
        let is_alike = was.kind() == now.kind();
        // Unless the old one is left over from a run that has grown shorter, it may yet find its like.
        if !is_alike && last_kind != Some(was.kind()) {
            element.insert_adjacent_html("beforebegin", now.whole).ok()?;
            new = &new[now.whole.len()..];
            continue;
        }
        (next, old) = (element.next_element_sibling(), &old[was.whole.len()..]);
        if is_alike {
            redraw_attributes(&element, &was, &now)?;
            redraw(&element, was.inner, now.inner)?;
            (last_kind, new) = (Some(now.kind()), &new[now.whole.len()..]);
        } else {
            element.remove();
        }
    }
    while let Some(element) = next {
        next = element.next_element_sibling();
        element.remove();
    }
    if new.is_empty() { Some(()) } else { parent.insert_adjacent_html("beforeend", new).ok() }
}

fn redraw_attributes(element: &Element, was: &Tag, now: &Tag) -> Option<()> {
    if was.attributes == now.attributes {
        return Some(());
    }
    let (was, now): (Vec<_>, Vec<_>) = (was.pairs().collect(), now.pairs().collect());
    for (name, _) in was.iter().filter(|(name, _)| now.iter().all(|(kept, _)| kept != name)) {
        element.remove_attribute(name).ok()?;
    }
    for (name, value) in now.iter().filter(|pair| !was.contains(pair)) {
        element.set_attribute(name, &unescaped(value)).ok()?;
    }
    Some(())
}

impl<'a> Tag<'a> {
    fn first(markup: &'a str) -> Option<Self> {
        let (opening, rest) = markup.strip_prefix('<')?.split_once('>')?;
        let (start, head) = (markup.len() - rest.len(), opening.trim_end_matches('/'));
        let (name, attributes) = head.split_once(' ').unwrap_or((head, ""));
        let (mut depth, mut inner_end, mut end) = (usize::from(head == opening), start, start);
        while depth > 0 {
            inner_end = end + markup[end..].find('<')?;
            end = inner_end + markup[inner_end..].find('>')? + 1;
            let tag = &markup[inner_end..end];
            depth = depth + usize::from(!tag.ends_with("/>")) - 2 * usize::from(tag.starts_with("</"));
        }
        Some(Self { whole: &markup[..end], name, attributes, inner: &markup[start..inner_end] })
    }

    /// Only an element of the same kind is worth changing into this one.
    fn kind(&self) -> (&'a str, bool) {
        (self.name, self.attributes.starts_with("class="))
    }

    fn pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut pieces = self.attributes.split('"');
        std::iter::from_fn(move || Some((pieces.next()?.trim_matches([' ', '=']), pieces.next()?)))
    }
}

fn unescaped(text: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    let replace = |text: String, (entity, letter)| if text.contains('&') { text.replace(entity, letter) } else { text };
    entities.into_iter().fold(text.to_owned(), replace)
}
