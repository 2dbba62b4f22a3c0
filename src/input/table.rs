//! Reads a table as spreadsheets save it, and writes it back in the same style.

use std::cmp::Reverse;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::input::LoadError;
use crate::input::files::{line_at, paths_in, read_start};
use crate::input::names::{folder_name, shown};
use crate::text::{formula_safe, name_key, without_formula_guard};

const LARGEST_TABLE: ByteSize = ByteSize::mib(64);
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// How far down the header may stand, below titles and the like.
const ROWS_SEARCHED: usize = 20;
/// Added as a last row, which a quotation mark that is never closed swallows.
const END_MARK: &str = "\u{4}";

/// What a column may be called, the most specific first, in lower case with spaces between words.
pub type Names = &'static [&'static str];

#[derive(Debug, Default)]
pub struct Table {
    path: PathBuf,
    separator: u8,
    crlf: bool,
    /// Whatever stands above the header, as it was written.
    preamble: String,
    header: Row,
    /// Without the empty ones.
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub line: usize,
    cells: Vec<String>,
}

impl Row {
    /// Trimmed; empty where there is no such column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|column| self.cells.get(column));
        cell.map_or("", |cell| without_formula_guard(cell.trim()))
    }

    pub fn set(&mut self, column: usize, text: &str) {
        let width = self.cells.len().max(column + 1);
        self.cells.resize(width, String::new());
        self.cells[column] = formula_safe(text);
    }

    fn filled(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty())
    }

    fn columns_called(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = name_key(name);
        self.filled().filter(move |&column| {
            // A unit may follow, as in `time (minutes)`.
            let cell = self.cell(column);
            name_key(cell.split_once('(').map_or(cell, |(name, _)| name)) == name
        })
    }
}

impl Table {
    /// A new table, not yet saved.
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            separator: b',',
            ..Self::default()
        }
    }

    /// The file called `name` in any letter case, if `dir` has one. Its header is the row that
    /// names the most of `columns`.
    pub fn find(dir: &Path, name: &str, columns: &[Names]) -> Result<Option<Self>, LoadError> {
        let mut paths = paths_in(dir)?;
        paths.retain(|path| folder_name(path).eq_ignore_ascii_case(name));
        let named = |row: &Row| {
            let is_named = |name: &&str| row.columns_called(name).next().is_some();
            let found = columns.iter().filter(|names| names.iter().any(is_named));
            found.count()
        };
        match &paths[..] {
            [] => Ok(None),
            [path] => Self::read(path, named).map(Some),
            [first, second, ..] => {
                let cause = format!("{} is there too: keep one", folder_name(second));
                Err(LoadError::new(first, cause))
            }
        }
    }

    /// A table whose header is the first of its fullest rows, whatever its language.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        Self::read(path, |row| row.filled().count())
    }

    fn read(path: &Path, header_likeness: impl Fn(&Row) -> usize) -> Result<Self, LoadError> {
        let (text, crlf) = read_text(path)?;
        let text = format!("{text}\n{END_MARK}");
        let stated = stated_separator(&text);
        let separators = stated.map_or(SEPARATORS.to_vec(), |stated| vec![stated]);
        let skipped = usize::from(stated.is_some());
        let candidates = separators.iter().flat_map(|&separator| {
            let top = rows(&text, separator).take(ROWS_SEARCHED);
            let top = top.filter(|row| row.line > skipped && row.cell(0) != END_MARK);
            top.map(move |row| (separator, row))
        });
        let (separator, header) = candidates
            .min_by_key(|(_, row)| Reverse((header_likeness(row), row.filled().count())))
            .ok_or_else(|| LoadError::new(path, "the file is empty: it needs a header row"))?;

        let below = rows(&text, separator).filter(|row| row.line > header.line);
        let mut table = Self {
            path: path.to_owned(),
            separator,
            crlf,
            preamble: text.split_inclusive('\n').take(header.line - 1).collect(),
            rows: below.collect(),
            header,
        };
        let last = table.rows.pop();
        let last = last.as_ref().unwrap_or(&table.header);
        if last.cells != [END_MARK] {
            return Err(table.error(last, "a quotation mark here is never closed"));
        }
        let is_too_wide = |row: &&Row| row.filled().last() >= Some(table.header.cells.len());
        if let Some(row) = table.rows.iter().find(is_too_wide) {
            let cause = format!(
                "this row has more cells than the header on line {}: put \"quotes\" around a \
                 cell that contains `{}`, with no space before them",
                table.header.line, separator as char
            );
            return Err(table.error(row, cause));
        }
        Ok(table)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn column(&self, names: Names) -> Result<Option<usize>, LoadError> {
        for name in names {
            match self.header.columns_called(name).collect::<Vec<_>>()[..] {
                [] => {}
                [column] => return Ok(Some(column)),
                _ => {
                    let cause = format!("two columns are called `{name}`: rename one");
                    return Err(self.error(&self.header, cause));
                }
            }
        }
        Ok(None)
    }

    pub fn required_column(&self, names: Names) -> Result<usize, LoadError> {
        self.column(names)?.ok_or_else(|| {
            let cause = format!(
                "the header needs a column called `{}`, but reads `{}`",
                names[0],
                shown(self.header.cells.join(", "))
            );
            self.error(&self.header, cause)
        })
    }

    /// The column, which is added on the right if it is missing.
    pub fn ensure_column(&mut self, names: Names) -> Result<usize, LoadError> {
        Ok(self.column(names)?.unwrap_or_else(|| {
            self.header.cells.push(names[0].replace(' ', "_"));
            self.header.cells.len() - 1
        }))
    }

    /// Keeps a spreadsheet from running any cell outside the columns of `numbers`. The cells are
    /// still read as before.
    pub fn guard_formulas(&mut self, numbers: &[Option<usize>]) {
        for row in &mut self.rows {
            let cells = row.cells.iter_mut().enumerate();
            for (_, cell) in cells.filter(|it| !numbers.contains(&Some(it.0))) {
                *cell = formula_safe(cell);
            }
        }
    }

    pub fn error(&self, row: &Row, cause: impl Display) -> LoadError {
        LoadError::at_line(&self.path, row.line, cause)
    }

    /// The header and then the rows, as they were written, all of the header's width.
    pub fn grid(&self) -> Vec<Vec<String>> {
        let rows = std::iter::once(&self.header).chain(&self.rows);
        let mut grid: Vec<_> = rows.map(|row| row.cells.clone()).collect();
        for cells in &mut grid {
            cells.resize(self.header.cells.len(), String::new());
        }
        grid
    }

    /// In UTF-8, with the byte order mark that Excel needs to see accents.
    pub fn to_text(&self) -> String {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator)
            .from_writer(self.preamble.clone().into_bytes());
        for cells in self.grid() {
            writer.write_record(cells).expect("rows are of one width");
        }
        let bytes = writer.into_inner().expect("memory takes every write");
        let text = String::from_utf8_lossy(&bytes);
        let mark = if text.is_ascii() { "" } else { "\u{feff}" };
        mark.to_owned() + &text.replace('\n', if self.crlf { "\r\n" } else { "\n" })
    }
}

/// With plain newlines, and whether the file had CRLF.
fn read_text(path: &Path) -> Result<(String, bool), LoadError> {
    let fail = |cause: &dyn Display| LoadError::new(path, cause);
    let bytes = read_start(path, LARGEST_TABLE.as_u64() + 1).map_err(|error| fail(&error))?;
    if bytes.len() as u64 > LARGEST_TABLE.as_u64() {
        return Err(fail(&format!("a table may be at most {LARGEST_TABLE}")));
    }
    let (raw, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = raw.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let line = line_at(text.as_bytes(), text.find('\u{fffd}').unwrap_or(0));
        let cause = "this is not UTF-8 text: save the file as \"CSV UTF-8\"";
        return Err(LoadError::at_line(path, line, cause));
    }
    Ok((text, raw.contains("\r\n")))
}

/// Excel obeys a first line such as `sep=;`.
fn stated_separator(text: &str) -> Option<u8> {
    let first = text.lines().next()?.trim_matches('"').to_ascii_lowercase();
    first.strip_prefix("sep=")?.bytes().next()
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.into_byte_records().flatten().filter_map(|record| {
        // The position is that of the blank lines before the record.
        let position = record.position()?;
        let rest = &text.as_bytes()[position.byte() as usize..];
        let blank_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let cells = record.iter().map(String::from_utf8_lossy);
        Some(Row {
            line: position.line() as usize + blank_lines,
            cells: cells.map(Into::into).collect(),
        })
    });
    rows.filter(|row| row.filled().next().is_some())
}

#[cfg(test)]
mod tests;
