use web_sys::KeyboardEvent;

/// Safari ends a composition before the Enter that confirms it, and marks that key press only by this code.
const COMPOSING_KEY_CODE: u32 = 229;

/// A key handler that runs `action` on Enter. Shift+Enter, and the Enter that picks a character in an input method,
/// are left to the text box.
pub fn on_enter(action: impl Fn()) -> impl Fn(KeyboardEvent) {
    move |event| {
        let composing = event.is_composing() || event.key_code() == COMPOSING_KEY_CODE;
        if event.key() == "Enter" && !event.shift_key() && !composing {
            event.prevent_default();
            action();
        }
    }
}

/// Where a key moves the focus among `count` items that share one tab stop.
pub fn arrow_target(event: &KeyboardEvent, from: usize, count: usize) -> Option<usize> {
    let last = count.checked_sub(1)?;
    let target = match event.key().as_str() {
        "ArrowRight" | "ArrowDown" => last.min(from + 1),
        "ArrowLeft" | "ArrowUp" => from.saturating_sub(1),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    event.prevent_default();
    Some(target)
}
