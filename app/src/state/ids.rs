/// Random, so that it is neither another tab's nor one that a waiting plan means to use.
pub fn fresh_id() -> String {
    format!("hand-{:08x}", (js_sys::Math::random() * f64::from(u32::MAX)) as u32)
}
