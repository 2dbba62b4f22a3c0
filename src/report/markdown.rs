//! The scoreboard in GitHub's Markdown, for a wiki, a forum or a CI summary.

use super::cell::{self, Cell};
use super::index::Index;
use super::{causes, changes, findings, freeze, phrases, steps};
use crate::model::{SandboxKind, Standing};
use crate::text::visible;

pub fn page(index: &Index) -> String {
    let grading = index.grading;
    let mut parts = vec![format!("# {}\n", escape(&grading.title))];
    parts.extend(freeze::notice(index).map(|it| format!("**{}**\n", escape(&it))));
    parts.push(table(index));
    parts.extend(phrases::legend(grading).map(|note| escape(&note) + "\n"));

    let failures = index.failures().map(|result| {
        let (name, reason) = (index.name(&result.contestant), phrases::reason(result));
        format!("{name}, {}: {}, {reason}", result.problem, result.verdict)
    });
    parts.extend(section(steps::TITLE, steps::lines(index)));
    if !grading.public {
        parts.extend(section("Failures by cause", causes::lines(index)));
    }
    parts.extend(section("Failures", failures));
    for list in changes::lists(index) {
        parts.extend(section(&list.title, list.lines));
    }
    let findings = findings::find(index);
    parts.extend(section("Findings", findings.iter().map(|it| it.line())));
    let warnings = findings::other_warnings(grading, &findings);
    parts.extend(section("Warnings", warnings.cloned()));

    let sandbox = match grading.sandbox {
        SandboxKind::None => format!("**{}**", phrases::sandbox(grading.sandbox)),
        kind => phrases::sandbox(kind),
    };
    let graded_at = phrases::time(grading.graded_at, &grading.rules);
    parts.push(format!("Graded {graded_at}. {sandbox}\n"));
    parts.join("\n")
}

fn section(title: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let list: String = items
        .into_iter()
        .map(|item| format!("- {}\n", escape(&item)))
        .collect();
    (!list.is_empty()).then(|| format!("## {title}\n\n{list}"))
}

fn table(index: &Index) -> String {
    let (grading, ranking) = (index.grading, index.grading.rules.ranking);
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let totals = phrases::total_headings(ranking).iter();
    let rank = |text: String| (!grading.rules.unranked).then_some(text);
    let mut headings = Vec::from_iter(rank("Rank".into()));
    headings.push(phrases::name_heading(&grading.rules).into());
    headings.extend(totals.clone().map(|it| it.to_string()));
    headings.extend(grading.problems.iter().map(|it| escape(&it.id)));
    let (right, left) = (
        " --: |".repeat(totals.len()),
        " :-- |".repeat(grading.problems.len()),
    );
    let row = |row: &Standing| {
        let mut cells = Vec::from_iter(rank(row.rank.to_string()));
        cells.push(escape(&index.name(&row.contestant)));
        cells.extend(phrases::totals(row, ranking));
        let text = |cell: Option<Cell>| cell.map_or("-".into(), |it| it.to_string());
        let texts = cell::cells(row, index).into_iter().map(text);
        cells.extend(texts.map(|it| it.replace('*', "\\*")));
        line(cells)
    };
    let rows: String = index.rows().map(row).collect();
    let first = rank(" --: |".into()).unwrap_or_default();
    format!("{}|{first} :-- |{right}{left}\n{rows}", line(headings))
}

/// One line that renders as itself. Other punctuation is left, so that the source stays readable.
fn escape(text: &str) -> String {
    let text = visible(text);
    let text = text.trim();
    let list_marker = text.find(|character: char| !character.is_ascii_digit());
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_markup = match character {
            _ if r"\`*_[]<>|~&$#@".contains(character) => true,
            '-' | '+' | '.' | ')' if list_marker == Some(at) => true,
            // These two would make bare links and emoji.
            ':' => !text[at + 1..].starts_with(' '),
            '.' => text[..at].ends_with(['w', 'W']),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TextMergeStream};

    use crate::report::Format;
    use crate::report::fixture::*;
    use crate::text::visible;

    #[test]
    fn shows_the_table_and_the_reasons() {
        snapshot!(rendered(&small(), Format::Markdown));
    }

    #[test]
    fn text_from_outside_renders_as_itself() {
        let mut grading = hostile();
        let blocks = [
            "1. one",
            "- two",
            "> three",
            "    # four",
            "www.a.b :x: $y$",
        ];
        grading.warnings.extend(blocks.map(String::from));
        let page = rendered(&grading, Format::Markdown);
        let options = Options::ENABLE_TABLES | Options::ENABLE_MATH;
        let mut texts = Vec::new();
        for event in TextMergeStream::new(Parser::new_ext(&page, options)) {
            match event {
                Event::Text(text) => texts.push(text.to_string()),
                Event::Start(
                    Tag::Heading { .. } | Tag::Paragraph | Tag::List(None) | Tag::Item,
                )
                | Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell)
                | Event::End(_) => {}
                markup => panic!("{markup:?}"),
            }
        }
        let times = |text: &str| texts.iter().filter(|it| **it == visible(text)).count();
        assert_eq!(blocks.map(str::trim).map(times), [1; 5]);
        for name in HOSTILE_NAMES {
            assert_eq!(times(name), 2, "in the table and as a warning: {name}");
        }
    }
}
