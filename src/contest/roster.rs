//! `contestants.csv`: display names, platform ids, and those who handed in nothing.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::input::LoadError;
use crate::input::names::{folded, some_of};
use crate::input::table::{Names, Row, Table};
use crate::model::Contestant;

pub(super) const ROSTER_FILE: &str = "contestants.csv";

#[rustfmt::skip]
const ID: Names = &[
    "id", "contestant id", "contestant", "folder", "username", "login", "handle", "user", "user id",
    "student id", "team id",
];
#[rustfmt::skip]
const NAME: Names = &[
    "name", "display name", "full name", "contestant name", "student name", "team name", "student",
    "team",
];
const FIRST_NAME: Names = &["first name", "given name", "forename"];
const LAST_NAME: Names = &["last name", "surname", "family name"];
const LMS_ID: Names = &["lms id", "moodle id", "canvas id", "platform id"];

pub struct Roster {
    pub table: Table,
    /// One for each row of the table, with the id as it is written there.
    pub listed: Vec<Contestant>,
}

impl Roster {
    /// Empty where the contest has no such file.
    pub fn read(root: &Path) -> Result<Self, LoadError> {
        let columns = [ID, NAME, FIRST_NAME, LAST_NAME, LMS_ID];
        let Some(table) = Table::find(root, ROSTER_FILE, &columns)? else {
            return Ok(Self {
                table: Table::new(root.join(ROSTER_FILE)),
                listed: Vec::new(),
            });
        };
        let id_column = table.required_column(ID)?;
        let (name, first_name) = (table.column(NAME)?, table.column(FIRST_NAME)?);
        let (last_name, lms_id) = (table.column(LAST_NAME)?, table.column(LMS_ID)?);
        let mut listed = Vec::new();
        let (mut id_lines, mut lms_id_lines) = (HashMap::new(), HashMap::new());
        for row in &table.rows {
            let id = row.cell(id_column);
            let lms_id = whole_id(row.cell(lms_id)).map_err(|cause| table.error(row, cause))?;
            if id.is_empty() || id.contains(char::is_control) || id.starts_with("```") {
                let cause = format!("`{id}` is no id: give the name of the contestant's folder");
                return Err(table.error(row, cause));
            }
            for (what, value, lines) in [
                ("id", id, &mut id_lines),
                ("lms_id", lms_id, &mut lms_id_lines),
            ] {
                if let Some(line) = lines.insert(value, row.line).filter(|_| !value.is_empty()) {
                    let cause = format!("the {what} `{value}` is on line {line} too");
                    return Err(table.error(row, cause));
                }
            }
            let in_parts = format!("{} {}", row.cell(first_name), row.cell(last_name));
            let names = [row.cell(name), &in_parts].map(normalised);
            let name = names.into_iter().find(|name| !name.is_empty());
            listed.push(Contestant {
                name: name.unwrap_or(id.to_owned()),
                lms_id: (!lms_id.is_empty()).then(|| lms_id.to_owned()),
                ..Contestant::with_id(id)
            });
        }
        Ok(Self { table, listed })
    }

    /// Everyone who is listed or has a folder, sorted by id. A folder's spelling of an id wins.
    pub fn contestants(
        &self,
        folders: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Contestant>, LoadError> {
        let ids = Ids::new(folders.iter().map(String::as_str));
        let mut contestants = Vec::new();
        let mut lines = HashMap::new();
        let mut without_folder = Vec::new();
        for (listed, row) in self.listed.iter().zip(&self.table.rows) {
            let id = ids.find(&listed.id).unwrap_or_else(|| {
                without_folder.push(listed.id.clone());
                &listed.id
            });
            if let Some(line) = lines.insert(id, row.line) {
                let cause = format!("the id `{id}` is on line {line} too");
                return Err(self.table.error(row, cause));
            }
            let named = listed.name != listed.id;
            contestants.push(Contestant {
                name: if named { &listed.name } else { id }.to_owned(),
                lms_id: listed.lms_id.clone(),
                ..Contestant::with_id(id)
            });
        }
        let mut unlisted = folders.to_vec();
        unlisted.retain(|folder| !lines.contains_key(&**folder));
        // Either alone is ordinary; together they may be one contestant under two spellings.
        if !unlisted.is_empty() && !without_folder.is_empty() {
            warnings.push(format!(
                "{ROSTER_FILE} lacks {}, and lists {} without a folder: is an id misspelt?",
                some_of(&unlisted),
                some_of(&without_folder)
            ));
        }
        contestants.extend(unlisted.iter().map(|id| Contestant::with_id(id)));
        contestants.sort_by(|left, right| left.id.cmp(&right.id));
        Ok(contestants)
    }

    /// Adds a contestant, or fills the blanks of the row at `index`. Nothing is ever replaced.
    pub fn record(&mut self, index: Option<usize>, new: &Contestant) -> Result<(), LoadError> {
        let index = index.unwrap_or(self.listed.len());
        if index == self.listed.len() {
            let mut row = Row::default();
            row.set(self.table.ensure_column(ID)?, &new.id);
            self.table.rows.push(row);
            self.listed.push(Contestant::with_id(&new.id));
        }
        let old = &mut self.listed[index];
        if old.name == old.id {
            let column = self.table.ensure_column(NAME)?;
            if self.table.rows[index].cell(column).is_empty() {
                self.table.rows[index].set(column, &new.name);
                old.name = new.name.clone();
            }
        }
        if let (None, Some(lms_id)) = (&old.lms_id, &new.lms_id) {
            let column = self.table.ensure_column(LMS_ID)?;
            self.table.rows[index].set(column, lms_id);
            old.lms_id = new.lms_id.clone();
        }
        Ok(())
    }
}

/// With single plain spaces, and accents in one form.
fn normalised(name: &str) -> String {
    let words: Vec<_> = name.split_whitespace().collect();
    words.join(" ").nfc().collect()
}

/// Undoes or refuses what a spreadsheet does to an id that it takes for a number.
fn whole_id(cell: &str) -> Result<&str, String> {
    let number = cell.replace(',', ".").parse::<f64>();
    if number.is_ok() && cell.contains("E+") {
        return Err(format!(
            "a spreadsheet has rounded the lms_id to `{cell}`: format the column as text"
        ));
    }
    Ok(match cell.split_once(['.', ',']) {
        Some((whole, zeros)) if number.is_ok() && ["0", "00"].contains(&zeros) => whole,
        _ => cell,
    })
}

/// Finds a name as it was typed or else, if only one fits, in another letter case or encoding.
pub struct Ids<'a> {
    exact: HashSet<&'a str>,
    alike: HashMap<String, Vec<&'a str>>,
}

impl<'a> Ids<'a> {
    pub fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        let exact: HashSet<_> = ids.collect();
        let mut alike = HashMap::<_, Vec<_>>::new();
        for &id in &exact {
            alike.entry(folded(id.trim())).or_default().push(id);
        }
        Self { exact, alike }
    }

    pub fn find(&self, typed: &str) -> Option<&'a str> {
        let alike = || match self.alike.get(&folded(typed))?[..] {
            [only] => Some(only),
            _ => None,
        };
        self.exact.get(typed).copied().or_else(alike)
    }
}
