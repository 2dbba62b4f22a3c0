//! Checks a Pac-Man input. Exits with 0 if it is valid, or else with 1, giving the line and the reason.

use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;

const SIDES: RangeInclusive<usize> = 2..=60;
const ENERGIES: RangeInclusive<usize> = 0..=25;
const MOST_FRUIT: usize = 900;
const FIRST_ROW_LINE: usize = 3;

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
    let size = lines.first().and_then(|line| line.split_once(' '));
    let size = size.and_then(|(width, height)| number(width, SIDES).zip(number(height, SIDES)));
    let Some((width, height)) = size else {
        let (least, most) = SIDES.into_inner();
        let reason = format!("expected width, a space and height, each {least} to {most}");
        return Err((1, reason));
    };
    if lines
        .get(1)
        .and_then(|line| number(line, ENERGIES))
        .is_none()
    {
        let (least, most) = ENERGIES.into_inner();
        return Err((2, format!("expected the energy, {least} to {most}")));
    }

    let rows = &lines[2..];
    for (line, row) in (FIRST_ROW_LINE..).zip(rows.iter().take(height)) {
        if let Some(symbol) = row.chars().find(|&symbol| !"P #G*).".contains(symbol)) {
            return Err((line, format!("{symbol:?} is not a cell")));
        }
        if row.len() != width {
            return Err((line, format!("expected {width} cells, found {}", row.len())));
        }
    }
    if rows.len() != height {
        let reason = format!("expected {height} rows, found {}", rows.len());
        return Err((FIRST_ROW_LINE + height.min(rows.len()), reason));
    }
    if !input.ends_with('\n') {
        return Err((lines.len(), "no newline at the end".into()));
    }
    check_cells(rows, width, height)
}

/// Takes only the plain spelling: no sign, leading zero or blank.
fn number(word: &str, mut allowed: RangeInclusive<usize>) -> Option<usize> {
    allowed.find(|number| number.to_string() == word)
}

fn check_cells(rows: &[&str], width: usize, height: usize) -> Result<(), Fault> {
    let places_of = |symbols: &str| -> Vec<(usize, usize)> {
        (0..height)
            .flat_map(|row| (0..width).map(move |column| (row, column)))
            .filter(|&(row, column)| symbols.contains(&rows[row][column..=column]))
            .collect()
    };
    let fault = |row, reason: &str| Err((FIRST_ROW_LINE + row, reason.to_owned()));

    if let Some(&(row, _)) = places_of("*).").get(MOST_FRUIT) {
        return fault(row, &format!("more than {MOST_FRUIT} fruits"));
    }
    let (row, column) = match places_of("P")[..] {
        [] => return fault(0, "the grid has no start 'P'"),
        [start] => start,
        [_, (row, _), ..] => return fault(row, "a second start 'P'"),
    };
    let neighbours = [
        ((row + height - 1) % height, column),
        ((row + 1) % height, column),
        (row, (column + width - 1) % width),
        (row, (column + 1) % width),
    ];
    if places_of("G")
        .iter()
        .any(|ghost| neighbours.contains(ghost))
    {
        return fault(row, "the start is beside a ghost");
    }
    Ok(())
}
