// Longest path with fruit that grows back, as an upper bound. Lagrange multipliers and pruning
// shrink the graph, and fruit is made to stay eaten, one by one, until no better walk is left.
use std::collections::HashMap;

/// From, to, and the cell whose fruit it eats (or a spare cell worth nothing).
type Edge = [u32; 3];

fn unpack(edge: &Edge) -> [usize; 3] {
    edge.map(|field| field as usize)
}

fn longest(edges: &[Edge], nodes: usize, gain: &[f32]) -> Vec<f32> {
    let mut ahead = vec![0.0; nodes];
    for [from, to, cell] in edges.iter().rev().map(unpack) {
        let through = gain[cell] + ahead[to];
        ahead[from] = if through > ahead[from] {
            through
        } else {
            ahead[from]
        };
    }
    ahead
}

/// A lower bound: keeps one walk into each node, and counts its fruit once.
fn real_walk(edges: &[Edge], nodes: usize, gain: &[f32], value: &[f32]) -> f32 {
    let mut kept = vec![(-1.0, 0.0, 0, 0); nodes];
    kept[0].0 = 0.0;
    for [from, to, cell] in edges.iter().map(unpack) {
        let (rank, score, ..) = kept[from];
        if rank + gain[cell] > kept[to].0 {
            let mut at = from;
            while at != 0 && kept[at].3 != cell {
                at = kept[at].2;
            }
            let new = f32::from(at == 0);
            if rank + new * gain[cell] > kept[to].0 {
                kept[to] = (
                    rank + new * gain[cell],
                    score + new * value[cell],
                    from,
                    cell,
                );
            }
        }
    }
    kept.iter().fold(0.0, |best, walk| walk.1.max(best))
}

fn stay_eaten(edges: &[Edge], nodes: usize, fruit: usize, nothing: usize) -> (Vec<Edge>, usize) {
    let mut matters = vec![false; nodes];
    for [from, to, cell] in edges.iter().rev().map(unpack) {
        matters[from] |= cell == fruit || matters[to];
    }
    let (mut copies, mut count, mut result) = (vec![[None; 2]; nodes], 0, Vec::new());
    copies[0][0] = Some(0);
    for [from, to, cell] in edges.iter().map(unpack) {
        for eaten in [false, true] {
            let Some(from) = copies[from][usize::from(eaten)] else {
                continue;
            };
            let copy = &mut copies[to][usize::from(matters[to] && (eaten || cell == fruit))];
            count += u32::from(copy.is_none());
            let cell = if eaten && cell == fruit {
                nothing
            } else {
                cell
            };
            result.push([from, *copy.get_or_insert(count), cell as u32]);
        }
    }
    (result, count as usize + 1)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let header: Vec<usize> = input
        .split_whitespace()
        .take(3)
        .flat_map(str::parse)
        .collect();
    let (w, h, energy) = (header[0], header[1], header[2]);
    let grid: Vec<u8> = input
        .lines()
        .skip(2)
        .flat_map(str::bytes)
        .chain([b' '])
        .collect();
    let nothing = w * h;
    let worth = |&symbol: &u8| {
        b".)*"
            .iter()
            .position(|&s| s == symbol)
            .map_or(0.0, |i| (2 * i + 1) as f32)
    };
    let value: Vec<f32> = grid.iter().map(worth).collect();
    let moves = |c: usize| {
        [
            if c % w > 0 {
                (c - 1, 1)
            } else {
                (c + w - 1, 3)
            },
            if c % w + 1 < w {
                (c + 1, 1)
            } else {
                (c + 1 - w, 3)
            },
            if c >= w {
                (c - w, 1)
            } else {
                (c + w * (h - 1), 3)
            },
            if c + w < w * h {
                (c + w, 1)
            } else {
                (c % w, 3)
            },
        ]
    };
    let open = |c: usize| !b"#G".contains(&grid[c]) && moves(c).iter().all(|m| grid[m.0] != b'G');

    let start = grid.iter().position(|&symbol| symbol == b'P').unwrap();
    let (mut ids, mut edges, mut layers) =
        (HashMap::new(), Vec::new(), vec![Vec::new(); energy + 1]);
    layers[0].push((0, start, [nothing as u16; 3]));
    for spent in 0..energy {
        for (id, cell, before) in layers[spent].clone() {
            for (next, cost) in moves(cell)
                .into_iter()
                .filter(|m| open(m.0) && spent + m.1 <= energy)
            {
                // The last three fruits, as far as they could close a loop of four steps.
                let near = |c: u16, reach| {
                    (c as usize / w).abs_diff(next / w) + (c as usize % w).abs_diff(next % w)
                        <= reach
                };
                let last = if value[cell] > 0.0 { cell } else { nothing } as u16;
                let left = [(last, 3), (before[0], 2), (before[1], 1)].map(|(c, reach)| {
                    if near(c, reach) && (reach == 3 || value[c as usize] > 1.0) {
                        c
                    } else {
                        nothing as u16
                    }
                });
                let fresh = ids.len() as u32 + 1;
                let to = *ids.entry((next, left, spent + cost)).or_insert(fresh);
                if to == fresh {
                    layers[spent + cost].push((to, next, left));
                }
                edges.push([
                    id,
                    to,
                    if before.contains(&(next as u16)) || value[next] == 0.0 {
                        nothing
                    } else {
                        next
                    } as u32,
                ]);
            }
        }
    }

    let (mut nodes, mut best) = (ids.len() + 1, 0.0_f32);
    let mut price = vec![0.0_f32; grid.len()];
    while !edges.is_empty() {
        let gains =
            |price: &[f32]| -> Vec<f32> { value.iter().zip(price).map(|(v, p)| v - p).collect() };
        let (mut lowest, mut trial) = (f32::MAX, price.clone());
        let (mut drift, mut repeats) = (vec![0.0_f32; grid.len()], vec![0.0_f32; grid.len()]);
        for round in 0..20 {
            let gain = gains(&trial);
            let ahead = longest(&edges, nodes, &gain);
            let (mut at, mut visits) = (0, vec![0.0_f32; grid.len()]);
            for [from, to, cell] in edges.iter().map(unpack) {
                if from == at && ahead[at] == gain[cell] + ahead[to] {
                    (at, visits[cell]) = (to, visits[cell] + 1.0);
                }
            }
            best = best.max(visits.iter().zip(&value).map(|(n, v)| n.min(1.0) * v).sum());
            let bound = ahead[0] + trial.iter().sum::<f32>();
            if bound < lowest {
                (lowest, price) = (bound, trial.clone());
            }
            for c in 0..nothing {
                repeats[c] += (visits[c] - 1.0).max(0.0) * value[c];
                drift[c] += (visits[c] - 1.0 - drift[c]) * if round == 0 { 1.0 } else { 0.2 };
                drift[c] = if price[c] == 0.0 {
                    drift[c].max(0.0)
                } else {
                    drift[c]
                };
            }
            let norm = drift.iter().map(|d| d * d).sum::<f32>().max(0.01);
            let pace = 0.4 * 0.9_f32.powi(round) * (bound - best) / norm;
            trial = (0..=nothing)
                .map(|c| (price[c] + pace * drift[c]).clamp(0.0, value[c]))
                .collect();
        }

        best = best.max(real_walk(&edges, nodes, &gains(&price), &value));
        if best == value.iter().sum() {
            break;
        }
        let limit = edges.len() * 3 / 2;
        for _ in 0..12 {
            let gain = gains(&price);
            let ahead = longest(&edges, nodes, &gain);
            let mut behind = vec![f32::MIN; nodes];
            behind[0] = price.iter().sum();
            edges.retain(|edge| {
                let [from, to, cell] = unpack(edge);
                let keep = behind[from] + gain[cell] + ahead[to] > best + 0.95;
                if keep {
                    behind[to] = behind[to].max(behind[from] + gain[cell]);
                }
                keep
            });
            let blame = |c: usize| repeats[c] + 10.0 * price[c];
            let fruit = (0..nothing)
                .max_by(|&a, &b| blame(a).total_cmp(&blame(b)))
                .unwrap();
            if blame(fruit) == 0.0 || edges.len() > limit {
                break;
            }
            (edges, nodes) = stay_eaten(&edges, nodes, fruit, nothing);
            (repeats[fruit], price[fruit]) = (0.0, 0.0);
        }
    }
    println!("{best}");
}
