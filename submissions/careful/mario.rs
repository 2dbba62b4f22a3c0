// Removes the cells one by one, with sparse rows of positive weights, so nothing ever cancels.
use std::collections::BTreeMap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&str> = input.split_whitespace().skip(2).collect();
    let (width, maze) = (rows[0].len(), rows.concat().into_bytes());
    let n = maze.len();
    let find = |symbol: u8| maze.iter().position(|&cell| cell == symbol).unwrap();
    let moves: Vec<Vec<usize>> = (0..n)
        .map(|c| {
            (0..n)
                .filter(|&t| (c / width).abs_diff(t / width) + (c % width).abs_diff(t % width) == 1)
                .filter(|&t| maze[t] != b'#')
                .map(|t| match maze[t] {
                    pipe @ b'a'..=b'z' => find(pipe.to_ascii_uppercase()),
                    _ => t,
                })
                .collect()
        })
        .collect();

    let dead = n;
    let mut value = vec![0.0; n + 1];
    for _life in 0..3 {
        let mut weights = vec![BTreeMap::<usize, f64>::new(); n];
        let mut reward = vec![0.0; n];
        for c in 0..n {
            for &t in &moves[c] {
                let (target, gain) = match maze[t] {
                    b'!' => (dead, value[t]),
                    digit @ b'0'..=b'9' => (t, f64::from(digit - b'0')),
                    _ => (t, 0.0),
                };
                *weights[c].entry(target).or_default() += 1.0;
                reward[c] += gain;
            }
        }
        for c in 0..n {
            weights[c].remove(&c);
            if weights[c].is_empty() {
                weights[c].insert(dead, 1.0);
                reward[c] = if reward[c] > 0.0 { f64::INFINITY } else { 0.0 };
            }
            let row = weights[c].clone();
            let total: f64 = row.values().sum();
            for later in c + 1..n {
                if let Some(weight) = weights[later].remove(&c) {
                    reward[later] += weight / total * reward[c];
                    for (&t, w) in &row {
                        *weights[later].entry(t).or_default() += weight / total * w;
                    }
                }
            }
        }
        for c in (0..n).rev() {
            let onward: f64 = weights[c].iter().map(|(&t, w)| w * value[t]).sum();
            value[c] = (reward[c] + onward) / weights[c].values().sum::<f64>();
        }
    }
    let answer = value[find(b'$')];
    println!("{:.9}", if answer.is_finite() { answer } else { -1.0 });
}
