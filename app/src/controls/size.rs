use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlDivElement, ResizeObserver};

struct Watch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Calls `resized` when the element is first laid out and whenever its size changes, while the caller is on the page.
pub fn on_resize(element: NodeRef<html::Div>, resized: impl Fn(&HtmlDivElement) + Copy + 'static) {
    let watch = StoredValue::new_local(None);
    Effect::new(move || {
        let Some(element) = element.get() else { return };
        let target = element.clone();
        let callback = Closure::<dyn Fn()>::new(move || resized(&target));
        if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
            observer.observe(&element);
            watch.set_value(Some(Watch { observer, _callback: callback }));
        }
    });
}
