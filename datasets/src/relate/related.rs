//! Lists the columns that a dataset's rows can look up.

use std::collections::HashSet;

use chalkline_spec::{Column, Dataset, Related, Relationship};

/// Equally short chains multiply at each hop, so no more than this many lead to one dataset.
const MAX_CHAINS: usize = 8;

struct Chain<'a> {
    end: &'a Dataset,
    path: Vec<Relationship>,
}

pub fn columns(dataset: &Dataset, datasets: &[Dataset], relationships: &[&Relationship]) -> Vec<Related> {
    let chains = shortest_chains(dataset, datasets, relationships);
    let mut taken: HashSet<String> = dataset.columns.iter().map(|column| column.name.clone()).collect();
    let mut related = Vec::new();
    for chain in &chains {
        let prefix = prefix(chain, &chains);
        let named = |name: &String| format!("{prefix}.{name}");
        for source in chain.end.columns.iter().filter(|source| taken.insert(named(&source.name))) {
            let aliases = source.aliases.iter().map(named).collect();
            related.push(Related {
                column: Column {
                    name: named(&source.name),
                    aliases,
                    meaning: source.meaning.looked_up(named),
                    ..source.clone()
                },
                dataset: chain.end.id.clone(),
                source: source.name.clone(),
                path: chain.path.clone(),
            });
        }
    }
    related
}

/// Nearest first. The walk never comes back to a dataset, so a cycle ends it.
fn shortest_chains<'a>(start: &'a Dataset, datasets: &'a [Dataset], relationships: &[&Relationship]) -> Vec<Chain<'a>> {
    let mut chains = vec![Chain { end: start, path: Vec::new() }];
    let mut next = 0;
    while let Some(Chain { end, path }) = chains.get(next) {
        let (from, path) = (*end, path.clone());
        for &hop in relationships.iter().filter(|hop| hop.from == from.id) {
            let known: Vec<usize> =
                chains.iter().filter(|chain| chain.end.id == hop.to).map(|chain| chain.path.len()).collect();
            if known.len() < MAX_CHAINS
                && known.iter().all(|length| *length > path.len())
                && let Some(end) = datasets.iter().find(|dataset| dataset.id == hop.to)
            {
                chains.push(Chain { end, path: path.iter().chain([hop]).cloned().collect() });
            }
        }
        next += 1;
    }
    chains.split_off(1)
}

/// "airports" or, where several chains lead to a dataset of that name, the keys that tell them apart: "airports (origin)".
fn prefix(chain: &Chain, chains: &[Chain]) -> String {
    let name = &chain.end.name;
    let rivals: Vec<&Chain> = chains.iter().filter(|other| other.end.name == *name).collect();
    let own_hops = chain.path.iter().filter(|hop| !rivals.iter().all(|rival| rival.path.contains(hop)));
    let keys: Vec<String> = own_hops.map(|hop| hop.key_names()[0].clone()).collect();
    if keys.is_empty() { name.clone() } else { format!("{name} ({})", keys.join(", ")) }
}
