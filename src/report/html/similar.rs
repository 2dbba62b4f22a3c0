//! The page of `judge similar`: each pair side by side. It has no script.

use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;

use super::assets::BASE_STYLE;
use crate::model::{Contest, MarkedFile, SimilarPair, Similarities, Similarity};
use crate::report::similar::{CAUTION, heading, not_compared, summary};
use crate::text::{head, visible, visible_lines};

const STYLE: &str = include_str!("style/similar.css");
const MOST_LISTED: usize = 3000;
const MOST_SIDE_BY_SIDE: usize = 500;
/// No further pair is set side by side once their HTML takes this much.
const SOURCES_BYTES: usize = 8_000_000;
/// Of one submission's sources. Lines count too, since each takes markup.
const SIDE_BYTES: usize = 100_000;
const SIDE_LINES: usize = 3000;
const MOST_REASONS: usize = 200;
/// As many as the style has.
const COLOURS: usize = 4;

#[derive(Template)]
#[template(path = "similar.html")]
struct Page {
    title: String,
    summary: String,
    groups: Vec<Group>,
    unlisted: usize,
    not_compared: Vec<String>,
    other_reasons: usize,
}

struct Group {
    heading: String,
    pairs: Vec<Pair>,
}

struct Pair {
    similarity: Similarity,
    names: [String; 2],
    paths: [String; 2],
    /// As HTML.
    sources: Option<String>,
}

#[derive(Template)]
#[template(path = "similar_sources.html")]
struct SideBySide {
    sides: [Side; 2],
}

struct Side {
    path: String,
    files: Vec<Listing>,
    is_cut: bool,
}

struct Listing {
    name: String,
    lines: Vec<Vec<Piece>>,
}

struct Piece {
    text: String,
    mark: Mark,
}

#[derive(Clone, Copy)]
enum Mark {
    None,
    Common,
    Passage { number: usize, starts: bool },
}

/// `read` gives a pair's sources. It is asked only for those that the page has room for.
pub fn write(
    contest: &Contest,
    found: &Similarities,
    read: impl Fn(&SimilarPair) -> Option<[Vec<MarkedFile>; 2]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let names: HashMap<_, _> = (contest.contestants.iter().map(|it| (&it.id, &it.name))).collect();
    let name = |id: &String| visible(names.get(id).unwrap_or(&id));
    // Room goes first to the pairs that bring someone into a group, so one large group hides no other.
    let of_kind =
        |joins| (found.pairs.iter().enumerate()).filter(move |it| it.1.joins_group == joins);
    let (mut listed, mut taken) = (Vec::new(), 0);
    for (position, pair) in of_kind(true).chain(of_kind(false)).take(MOST_LISTED) {
        let both = found.submissions(pair);
        let paths = both.map(|it| visible(&it.path));
        let has_room = taken < SOURCES_BYTES && listed.len() < MOST_SIDE_BY_SIDE;
        let files = has_room.then(|| read(pair)).flatten();
        let sides = files.map(|files| [0, 1].map(|it| side(&paths[it], &files[it])));
        let sources = sides.map(|sides| SideBySide { sides }.render());
        let sources = sources.transpose().map_err(io::Error::other)?;
        taken += sources.as_ref().map_or(0, String::len);
        let shown = Pair {
            similarity: pair.similarity,
            names: both.map(|it| name(&it.contestant)),
            paths,
            sources,
        };
        listed.push((found.group_of[pair.indices[0] as usize], position, shown));
    }
    listed.sort_by_key(|it| (it.0, it.1));
    let unlisted = found.pairs.len() - listed.len();
    let (mut listed, mut groups) = (listed.into_iter().peekable(), Vec::new());
    for (index, group) in found.groups.iter().enumerate() {
        let own = std::iter::from_fn(|| listed.next_if(|it| it.0 == Some(index)));
        groups.push(Group {
            heading: heading(group, &Vec::from_iter(group.contestants.iter().map(name))),
            pairs: own.map(|it| it.2).collect(),
        });
    }
    groups.retain(|it| !it.pairs.is_empty());
    let mut not_compared = not_compared(found);
    let other_reasons = not_compared.len().saturating_sub(MOST_REASONS);
    not_compared.truncate(MOST_REASONS);
    let page = Page {
        title: visible(&contest.title),
        summary: summary(found),
        groups,
        unlisted,
        not_compared,
        other_reasons,
    };
    page.write_into(out)
}

fn side(path: &str, files: &[MarkedFile]) -> Side {
    let (mut bytes, mut lines) = (SIDE_BYTES, SIDE_LINES);
    let mut side = Side {
        path: path.into(),
        files: Vec::new(),
        is_cut: false,
    };
    for file in files {
        let first_lines = file.text.split_inclusive(|&it| it == b'\n').take(lines);
        let text = head(&file.text, bytes.min(first_lines.map(<[u8]>::len).sum()));
        let listing = listing(file, text);
        (bytes, lines) = (bytes - text.len(), lines - listing.lines.len());
        side.files.push(listing);
        if text.len() < file.text.len() {
            side.is_cut = true;
            break;
        }
    }
    side
}

/// `text` is the start of the file's.
fn listing(file: &MarkedFile, text: &[u8]) -> Listing {
    let mut lines = vec![Vec::new()];
    let mut add = |bytes: &[u8], mut mark: Mark| {
        for (index, part) in bytes.split(|&it| it == b'\n').enumerate() {
            lines.extend((index > 0).then(Vec::new));
            if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
                let text = visible_lines(part);
                line.push(Piece { text, mark });
            }
            if let Mark::Passage { starts, .. } = &mut mark {
                *starts = false;
            }
        }
    };
    let (mut end, mut last_passage) = (0, None);
    for matched in (file.marks.iter()).take_while(|it| it.bytes.end <= text.len()) {
        let mark = matched
            .passage
            .map_or(Mark::Common, |number| Mark::Passage {
                number,
                starts: last_passage.replace(number) != Some(number),
            });
        add(&text[end..matched.bytes.start], Mark::None);
        add(&text[matched.bytes.clone()], mark);
        end = matched.bytes.end;
    }
    add(&text[end..], Mark::None);
    lines.pop_if(|it| it.is_empty());
    Listing {
        name: file.name.clone(),
        lines,
    }
}
