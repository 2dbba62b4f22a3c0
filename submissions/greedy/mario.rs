// Improves a guess a few thousand times. If it is still growing by then, it must be infinite.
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

    let start = find(b'$');
    let mut coins = vec![[0.0_f64; 4]; n];
    let mut growth = 0.0;
    for _ in 0..3000 {
        let before = coins[start][3];
        for c in (0..n).filter(|&c| !moves[c].is_empty()) {
            for lives in 1..=3 {
                let worth = |&t: &usize| match maze[t] {
                    b'!' => coins[t][lives - 1],
                    digit @ b'0'..=b'9' => coins[t][lives] + f64::from(digit - b'0'),
                    _ => coins[t][lives],
                };
                coins[c][lives] = moves[c].iter().map(worth).sum::<f64>() / moves[c].len() as f64;
            }
        }
        growth = coins[start][3] - before;
    }
    println!("{:.9}", if growth > 1e-3 { -1.0 } else { coins[start][3] });
}
