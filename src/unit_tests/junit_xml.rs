//! Reads a report in JUnit's XML format.

use roxmltree::{Document, Node};

use super::{Outcome, Report};

pub struct TestCase {
    pub class: String,
    pub title: String,
    pub file: Option<String>,
    pub report: Report,
}

impl TestCase {
    pub fn name(&self) -> String {
        match self.class.is_empty() || self.class == self.title {
            true => self.title.clone(),
            false => format!("{}.{}", self.class, self.title),
        }
    }
}

/// `None` for any other text.
pub fn read(text: &str) -> Option<Vec<TestCase>> {
    let document = Document::parse(text.trim_start_matches('\u{feff}').trim_start()).ok()?;
    let root = document.root_element().tag_name().name();
    let cases = document
        .descendants()
        .filter(|it| it.has_tag_name("testcase"));
    ["testsuite", "testsuites"]
        .contains(&root)
        .then(|| cases.map(test_case).collect())
}

fn test_case(case: Node) -> TestCase {
    let kinds = [
        ("error", Outcome::Error),
        ("failure", Outcome::Failed),
        ("skipped", Outcome::Skipped),
    ];
    let problem = kinds.iter().find_map(|&(name, outcome)| {
        let node = case.children().find(|it| it.has_tag_name(name))?;
        let message = node
            .attribute("message")
            .filter(|it| !it.is_empty())
            .or(node.text());
        Some(Report::new(outcome, message.unwrap_or_default().trim()))
    });
    // GoogleTest and CTest mark a test that was not run with an attribute alone.
    let was_run = !matches!(
        case.attribute("status"),
        Some("notrun" | "disabled" | "skipped")
    );
    let outcome = if was_run {
        Outcome::Passed
    } else {
        Outcome::Skipped
    };
    let class = case
        .attribute("classname")
        .or_else(|| case.parent()?.attribute("name"));
    TestCase {
        class: class.unwrap_or_default().trim().into(),
        title: case.attribute("name").unwrap_or_default().trim().into(),
        file: case.attribute("file").map(str::to_owned),
        report: problem.unwrap_or(Report::new(outcome, "")),
    }
}
