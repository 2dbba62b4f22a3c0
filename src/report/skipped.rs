//! Why a case was not run. Of other cases, the reason gives only a name.

use crate::model::{CaseResult, SubmissionResult, Verdict};
use crate::text::visible;

/// Completes "not run, ...", and is safe to show. `None` for a case that was run.
pub fn reason(result: &SubmissionResult, case: &CaseResult) -> Option<String> {
    if case.verdict != Verdict::Skipped {
        return None;
    }
    let is_within = |group: &str| {
        let rest = case.name.strip_prefix(group);
        rest.is_some_and(|it| it.starts_with('/'))
    };
    let groups = result.groups.iter().filter(|it| is_within(&it.name));
    let failed = match groups.rev().find_map(|it| it.skipped_for.as_ref()) {
        Some(failed) => failed,
        None if result.cut_short => return Some("because grading stopped at a failure".into()),
        // Its own group has stopped, so nothing was run between that failure and this case.
        None => {
            let earlier = result.cases.iter().take_while(|it| it.name != case.name);
            &earlier.filter(|it| it.verdict.is_failure()).last()?.name
        }
    };
    Some(format!("because {} failed", visible(&**failed)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixture::*;

    #[test]
    fn the_reason_is_the_failure_that_stopped_its_group_or_one_that_it_needs() {
        let skipped = || CaseResult::new(Verdict::Skipped, "");
        let failed = || wrong("1", "2");
        let cases = vec![failed(), skipped(), failed(), skipped(), skipped()];
        let mut result = judged("a", "p", cases);
        for (case, name) in (result.cases.iter_mut()).zip(["a/1", "a/2", "bb/1", "bb/2", "b/1"]) {
            case.name = name.into();
        }
        result.groups = vec![group("b", Verdict::Skipped, 0.0, 10.0)];
        result.groups[0].skipped_for = Some("a/1".into());
        let reasons = |result: &SubmissionResult| {
            Vec::from_iter(result.cases.iter().filter_map(|it| reason(result, it)))
        };
        let names = ["a/1", "bb/1", "a/1"];
        assert_eq!(
            reasons(&result),
            names.map(|it| format!("because {it} failed"))
        );
        result.cut_short = true;
        assert_eq!(reasons(&result)[0], "because grading stopped at a failure");
    }
}
