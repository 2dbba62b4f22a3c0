//! Checks a Mario input. Exits with 0 if it is valid, or else with 1, giving the line and the reason.

use std::io::{self, Read};
use std::process::ExitCode;

const LARGEST_SIDE: usize = 15;
const FIRST_ROW_LINE: usize = 2;

/// A line number, from 1, and what is wrong there.
pub type Fault = (usize, String);

fn main() -> io::Result<ExitCode> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let Err((line, reason)) = validate(&String::from_utf8_lossy(&input)) else {
        return Ok(ExitCode::SUCCESS);
    };
    eprintln!("line {line}: {reason}");
    Ok(ExitCode::FAILURE)
}

pub fn validate(input: &str) -> Result<(), Fault> {
    let lines: Vec<&str> = input.split_terminator('\n').collect();
    let side = |word: &str| (1..=LARGEST_SIDE).find(|side| side.to_string() == word);
    let size = lines.first().and_then(|line| line.split_once(' '));
    let Some((Some(height), Some(width))) = size.map(|(n, m)| (side(n), side(m))) else {
        let reason = format!("expected rows, a space and columns, each 1 to {LARGEST_SIDE}");
        return Err((1, reason));
    };

    let rows = &lines[1..];
    let mut cells = Vec::new();
    for (line, row) in (FIRST_ROW_LINE..).zip(rows.iter().take(height)) {
        let is_cell = |symbol: &char| symbol.is_ascii_alphanumeric() || "$.#!".contains(*symbol);
        if let Some(symbol) = row.chars().find(|symbol| !is_cell(symbol)) {
            return Err((line, format!("{symbol:?} is not a cell")));
        }
        if row.len() != width {
            return Err((line, format!("expected {width} cells, found {}", row.len())));
        }
        cells.extend(row.chars().map(|symbol| (line, symbol)));
    }
    if rows.len() != height {
        let reason = format!("expected {height} rows, found {}", rows.len());
        return Err((FIRST_ROW_LINE + height.min(rows.len()), reason));
    }
    if !input.ends_with('\n') {
        return Err((lines.len(), "no newline at the end".into()));
    }
    check_start_and_pipes(&cells)
}

/// Takes each cell with its line.
fn check_start_and_pipes(cells: &[(usize, char)]) -> Result<(), Fault> {
    let holds = |cells: &[(usize, char)], wanted| cells.iter().any(|&(_, symbol)| symbol == wanted);
    for (index, &(line, symbol)) in cells.iter().enumerate() {
        let (entrance, exit) = (symbol.to_ascii_lowercase(), symbol.to_ascii_uppercase());
        let reason = match symbol {
            '$' if holds(&cells[..index], '$') => "a second start '$'".into(),
            'A'..='Z' if holds(&cells[..index], exit) => format!("a second exit {exit:?}"),
            'A'..='Z' if !holds(cells, entrance) => format!("exit {exit:?} has no entrance"),
            'a'..='z' if !holds(cells, exit) => format!("entrance {entrance:?} has no exit"),
            _ => continue,
        };
        return Err((line, reason));
    }
    if !holds(cells, '$') {
        return Err((FIRST_ROW_LINE, "the maze has no start '$'".into()));
    }
    Ok(())
}
