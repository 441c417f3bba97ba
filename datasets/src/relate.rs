//! Relationships between datasets.

use chalkline_spec::{Dataset, Link, Relationship};

use crate::Engine;
use crate::engine::Shared;

pub(crate) fn link(_shared: &Shared, _datasets: &mut [Dataset], _relationships: &[Relationship]) -> Vec<Link> {
    Vec::new()
}

impl Engine {
    pub async fn propose(&self, _datasets: &[Dataset]) -> Vec<Relationship> {
        Vec::new()
    }
}
