//! Inclusion and consistency proofs (RFC 6962, sections 2.1.1 and 2.1.2).
//!
//! Both are the hashes of the subtrees beside one walk down from the root, so proving and checking share that
//! walk. Each costs O(log size) hashes.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Frontier, Hash, Node};

/// Walks down towards `leaf` until `arrived`. Gives the subtree reached and the siblings passed, lowest first.
fn descend(leaf: u64, size: u64, arrived: impl Fn(&Range<u64>) -> bool) -> (Range<u64>, Vec<Range<u64>>) {
    let (mut subtree, mut siblings) = (0..size, Vec::with_capacity(size.ilog2() as usize + 1));
    while !arrived(&subtree) {
        let middle = subtree.start + (1 << (subtree.end - subtree.start - 1).ilog2());
        let (left, right) = (subtree.start..middle, middle..subtree.end);
        let (inside, beside) = if leaf < middle { (left, right) } else { (right, left) };
        subtree = inside;
        siblings.push(beside);
    }
    siblings.reverse();
    (subtree, siblings)
}

fn inclusion_path(index: u64, size: u64) -> Vec<Range<u64>> {
    assert!(index < size, "leaf {index} is outside a tree of {size}");
    descend(index, size, |subtree| subtree.end - subtree.start == 1).1
}

/// The old tree's last subtree, and its siblings in the new tree.
fn consistency_path(old: u64, new: u64) -> (Range<u64>, Vec<Range<u64>>) {
    assert!(0 < old && old <= new, "a tree of {old} is no prefix of one of {new}");
    descend(old - 1, new, |subtree| subtree.end == old)
}

fn hash_of<E>(leaves: Range<u64>, read: &mut impl FnMut(Node) -> Result<Hash, E>) -> Result<Hash, E> {
    Ok(Hash::of_peaks(&Node::covering(leaves).map(read).collect::<Result<SmallVec<[_; 8]>, E>>()?))
}

/// The root that the tree had at `size`.
pub fn root_at<E>(size: u64, mut read: impl FnMut(Node) -> Result<Hash, E>) -> Result<Hash, E> {
    hash_of(0..size, &mut read)
}

/// The siblings of leaf `index`, which must be below `size`, from the leaf up.
pub fn prove_inclusion<E>(
    index: u64,
    size: u64,
    mut read: impl FnMut(Node) -> Result<Hash, E>,
) -> Result<Vec<Hash>, E> {
    let path = inclusion_path(index, size);
    let mut proof = Vec::with_capacity(path.len());
    for sibling in path {
        proof.push(hash_of(sibling, &mut read)?);
    }
    Ok(proof)
}

#[must_use]
pub fn check_inclusion(proof: &[Hash], leaf: Hash, index: u64, size: u64, root: Hash) -> bool {
    if index >= size {
        return false;
    }
    let path = inclusion_path(index, size);
    let climb = |hash, (sibling, beside): (&Range<u64>, &Hash)| {
        if sibling.start > index { Hash::of_pair(hash, *beside) } else { Hash::of_pair(*beside, hash) }
    };
    path.len() == proof.len() && path.iter().zip(proof).fold(leaf, climb) == root
}

/// Shows that the tree of `old` leaves is a prefix of the tree of `new`, which must be no smaller.
pub fn prove_consistency<E>(
    old: u64,
    new: u64,
    mut read: impl FnMut(Node) -> Result<Hash, E>,
) -> Result<Vec<Hash>, E> {
    if old == 0 {
        return Ok(Vec::new());
    }
    let (last, siblings) = consistency_path(old, new);
    // If the last subtree is the whole old tree, the verifier has its hash already.
    let last = (last.start > 0).then_some(last);
    last.into_iter().chain(siblings).map(|subtree| hash_of(subtree, &mut read)).collect()
}

/// Each tree is a size and a root.
#[must_use]
pub fn check_consistency(proof: &[Hash], (old, old_root): (u64, Hash), (new, new_root): (u64, Hash)) -> bool {
    if old == 0 || old > new {
        return old == 0 && proof.is_empty() && old_root == Hash::of_peaks(&[]);
    }
    let (last, siblings) = consistency_path(old, new);
    let (start, proof) = match proof {
        _ if last.start == 0 => (old_root, proof),
        [first, rest @ ..] => (*first, rest),
        [] => return false,
    };
    let climb = |(in_old, in_new), (sibling, beside): (&Range<u64>, &Hash)| {
        if sibling.start >= old {
            (in_old, Hash::of_pair(in_new, *beside))
        } else {
            (Hash::of_pair(*beside, in_old), Hash::of_pair(*beside, in_new))
        }
    };
    siblings.len() == proof.len()
        && siblings.iter().zip(proof).fold((start, start), climb) == (old_root, new_root)
}

/// A tree that is small enough to hold every node of.
pub struct WholeTree {
    edge: Frontier,
    nodes: BTreeMap<Node, Hash>,
}

impl WholeTree {
    pub fn new(leaves: impl IntoIterator<Item = Hash>) -> Self {
        let (mut edge, mut nodes) = (Frontier::default(), BTreeMap::new());
        for leaf in leaves {
            edge.push(leaf, |node, hash| _ = nodes.insert(node, hash));
        }
        Self { edge, nodes }
    }

    pub fn root(&self) -> Hash {
        self.edge.root()
    }

    /// The inclusion proof of one of its leaves.
    pub fn path(&self, index: u64) -> Vec<Hash> {
        let Ok(path) =
            prove_inclusion(index, self.edge.size(), |node| Ok::<_, Infallible>(self.nodes[&node]));
        path
    }

    /// The consistency proof from an earlier size.
    #[cfg(test)]
    pub fn path_from(&self, size: u64) -> Vec<Hash> {
        let Ok(path) =
            prove_consistency(size, self.edge.size(), |node| Ok::<_, Infallible>(self.nodes[&node]));
        path
    }
}
