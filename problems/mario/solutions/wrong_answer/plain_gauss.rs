// Wrong: finds infinity properly, and then trusts Gaussian elimination. Where the chance of ever
// getting past the pipes is below 1e-16, a pivot is 1 minus almost 1, and no digit of it is right.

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

    // The cells that he can stand on, having lost fewer than `lives` lives on the way.
    let reach = |from: usize, lives: usize| {
        let mut lost = vec![lives; n];
        lost[from] = 0;
        let mut queue = std::collections::VecDeque::from([from]);
        while let Some(c) = queue.pop_front() {
            for &t in &moves[c] {
                let total = lost[c] + usize::from(maze[t] == b'!');
                if total < lost[t] {
                    lost[t] = total;
                    queue.push_back(t);
                }
            }
        }
        (0..n).filter(|&c| lost[c] < lives).collect::<Vec<_>>()
    };
    let can_enter = |wanted: fn(u8) -> bool| -> Vec<bool> {
        let beside = |&c: &usize| moves[c].iter().any(|&t| wanted(maze[t]));
        (0..n).map(|c| reach(c, n).iter().any(beside)).collect()
    };
    let earns = can_enter(|cell| (b'1'..=b'9').contains(&cell));
    let dies = can_enter(|cell| cell == b'!');
    let endless = |c: usize| !dies[c] && reach(c, n).iter().all(|&t| earns[t]);
    if reach(find(b'$'), 3).into_iter().any(endless) {
        return println!("-1");
    }
    let mut matters = vec![false; n];
    for c in reach(find(b'$'), 3) {
        matters[c] = earns[c];
    }

    let mut coins = vec![0.0; n];
    for _life in 0..3 {
        let mut system = vec![vec![0.0; n + 1]; n];
        for (c, row) in system.iter_mut().enumerate() {
            row[c] = 1.0;
            for &t in moves[c].iter().filter(|_| matters[c]) {
                let chance = 1.0 / moves[c].len() as f64;
                match maze[t] {
                    b'!' => row[n] += chance * coins[t],
                    _ => row[t] -= chance,
                }
                row[n] += chance * f64::from(char::from(maze[t]).to_digit(10).unwrap_or(0));
            }
        }
        for p in 0..n {
            let pivot = system[p].clone();
            for (r, row) in system.iter_mut().enumerate() {
                if r != p && row[p] != 0.0 {
                    let factor = row[p] / pivot[p];
                    row.iter_mut()
                        .zip(&pivot)
                        .for_each(|(x, y)| *x -= factor * y);
                }
            }
        }
        coins = (0..n).map(|c| system[c][n] / system[c][c]).collect();
    }
    println!("{:.9}", coins[find(b'$')]);
}
