//! What every planner's draft goes through: it is fitted to the data's meaning, and what cannot run is taken out.

pub(crate) mod adapting;
pub(crate) mod gate;

pub(crate) fn joined<T: PartialEq>(mut first: Vec<T>, second: Vec<T>) -> Vec<T> {
    for item in second {
        if !first.contains(&item) {
            first.push(item);
        }
    }
    first
}
