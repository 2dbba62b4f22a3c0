//! Reads the Test Anything Protocol, up to version 14.

use super::{Outcome, Report};

/// Each test's name and result. A test with subtests is only a part of their names.
pub fn read(text: &str) -> Vec<(String, Report)> {
    // Each with its indentation. Subtests come before the line of the test that holds them.
    let mut tests: Vec<(usize, String, Report)> = Vec::new();
    // The indentation of the last test's block of YAML, while that is open.
    let (mut block, mut explains) = (None, false);
    for line in text.lines() {
        let words = line.trim();
        let depth = line.len() - line.trim_start().len();
        if block == Some(depth) && words == "..." {
            block = None;
        } else if block.is_some_and(|it| depth >= it || words.is_empty()) {
            if let Some(last) = tests.last_mut().filter(|_| explains) {
                last.2.message += &format!("{words}\n");
            }
        } else if words == "---" && depth > 0 {
            block = Some(depth);
        } else if let Some((name, report)) = test_line(words, tests.len()) {
            let inner = tests.iter().rev().take_while(|it| it.0 > depth).count();
            let start = tests.len() - inner;
            let is_unexplained = report.outcome == Outcome::Failed
                && tests[start..]
                    .iter()
                    .all(|it| it.2.outcome != Outcome::Failed);
            for test in &mut tests[start..] {
                (test.0, test.1) = (depth, format!("{name}.{}", test.1));
                if is_unexplained && test.2.outcome == Outcome::Passed {
                    test.2 = Report::new(Outcome::Failed, format!("{name} failed"));
                }
            }
            (block, explains) = (None, inner == 0 && report.outcome == Outcome::Failed);
            tests.extend((inner == 0).then_some((depth, name, report)));
        } else if let (Some(comment), Some(last)) = (
            words.strip_prefix('#'),
            tests.last_mut().filter(|_| explains),
        ) {
            last.2.message += &format!("{comment}\n");
        } else {
            explains = false;
        }
    }
    tests.into_iter().map(|it| (it.1, it.2)).collect()
}

fn test_line(line: &str, earlier: usize) -> Option<(String, Report)> {
    let (rest, outcome) = match line.strip_prefix("not ok") {
        Some(rest) => (rest, Outcome::Failed),
        None => (line.strip_prefix("ok")?, Outcome::Passed),
    };
    if !rest.is_empty() && !rest.starts_with(' ') {
        return None;
    }
    let (rest, comment) = rest.split_once(" # ").unwrap_or((rest, ""));
    let is_directive = ["skip", "todo"]
        .iter()
        .any(|it| comment.to_lowercase().starts_with(it));
    let (first, after) = rest.trim().split_once(' ').unwrap_or((rest.trim(), ""));
    let (number, name) = match first.parse::<usize>() {
        Ok(number) => (number, after),
        Err(_) => (earlier + 1, rest),
    };
    let name = name
        .trim()
        .trim_start_matches('-')
        .trim()
        .replace("\\#", "#");
    let name = if name.is_empty() {
        format!("test {number}")
    } else {
        name
    };
    Some(match is_directive {
        true => (name, Report::new(Outcome::Skipped, comment)),
        false => (name, Report::new(outcome, "")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_outcomes() {
        let text = "TAP version 14\n1..5\nokay\nok\nnot ok 2 - a \\# b\n  ---\n  got: |\n    ok 9\n  ...\n\
            ok 3 c # SKIP later\n# Subtest: d\n    ok 1 - e\n    not ok 2 - f\n    # why\nnot ok 4 - d\n\
            \x20   ok 1 - h\nnot ok 5 - g\n";
        let found = read(&text.replace('\n', "\r\n")).into_iter();
        let found =
            found.map(|(name, it)| format!("{name}: {:?} {}", it.outcome, it.message.trim()));
        let expected = [
            "test 1: Passed ",
            "a # b: Failed got: |\nok 9",
            "c: Skipped SKIP later",
            "d.e: Passed ",
            "d.f: Failed why",
            "g.h: Failed g failed",
        ];
        assert_eq!(Vec::from_iter(found), expected);
    }
}
