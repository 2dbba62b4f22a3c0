//! Joins pairs into groups.

use std::collections::HashMap;

use crate::model::{SimilarGroup, SimilarPair, Submission};

/// The groups, and the group of each submission. `pairs` come most alike first, and those that
/// join a group are marked.
pub fn find(
    compared: &[&Submission],
    pairs: &mut [SimilarPair],
) -> (Vec<SimilarGroup>, Vec<Option<usize>>) {
    // A contestant's attempts at a problem start in one set, so that nobody is in two of its groups.
    let mut firsts = HashMap::new();
    let sets = (compared.iter().enumerate())
        .map(|(index, it)| *firsts.entry((&it.problem, &it.contestant)).or_insert(index));
    let mut parents: Vec<usize> = sets.collect();
    for pair in pairs.iter_mut() {
        let [left, right] = pair.indices.map(|it| root(&mut parents, it as usize));
        parents[right] = left;
        pair.joins_group = left != right;
    }
    let (mut groups, mut group_of) = (Vec::new(), vec![None; compared.len()]);
    let mut group_of_root = vec![None; compared.len()];
    for pair in pairs.iter() {
        let indices = pair.indices.map(|it| it as usize);
        let group = *group_of_root[root(&mut parents, indices[0])].get_or_insert_with(|| {
            groups.push(SimilarGroup {
                problem: compared[indices[0]].problem.clone(),
                contestants: Vec::new(),
                paths: Vec::new(),
                similarity: pair.similarity,
                pairs: 0,
            });
            groups.len() - 1
        });
        groups[group].pairs += 1;
        indices.iter().for_each(|&it| group_of[it] = Some(group));
    }
    for (submission, group) in compared.iter().zip(&group_of) {
        if let Some(group) = group.map(|it| &mut groups[it]) {
            group.paths.push(submission.path.clone());
            if group.contestants.last() != Some(&submission.contestant) {
                group.contestants.push(submission.contestant.clone());
            }
        }
    }
    (groups, group_of)
}

fn root(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}
