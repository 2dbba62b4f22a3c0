//! The groups of submissions that are alike.

use std::io::{self, Write};

use super::layout::{Style, Tone};
use crate::model::{Similarities, Similarity};
use crate::report::similar::{CAUTION, heading, not_compared, summary};
use crate::text::{count, visible};

/// For each group, unless every pair is asked for.
const MOST_PAIRS: usize = 10;

pub fn write(found: &Similarities, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let most = match found.least {
        Similarity::ZERO => usize::MAX,
        _ => MOST_PAIRS,
    };
    for (group, pairs) in found.groups.iter().zip(found.pairs_by_group(most)) {
        let names: Vec<_> = group.contestants.iter().map(visible).collect();
        write!(
            out,
            "{}",
            style.wrap(0, Tone::Strong, &heading(group, &names))
        )?;
        for pair in &pairs {
            let [left, right] = found.submissions(pair).map(|it| visible(&it.path));
            writeln!(out, "  {:>4}  {left}  {right}", pair.similarity)?;
        }
        if group.pairs > pairs.len() {
            let more = count(group.pairs - pairs.len(), "more pair");
            let line = format!("and {more}: see --json");
            write!(out, "{}", style.wrap(2, Tone::Faint, &line))?;
        }
        writeln!(out)?;
    }
    let reasons = not_compared(found);
    let mut end = String::new();
    if !reasons.is_empty() {
        end += &style.wrap(0, Tone::Strong, "Not compared");
        end.extend(reasons.iter().map(|it| style.wrap(2, Tone::Plain, it)));
        end += "\n";
    }
    end += &style.wrap(0, Tone::Plain, &summary(found));
    if !found.pairs.is_empty() {
        end += &style.wrap(0, Tone::Faint, CAUTION);
    }
    out.write_all(end.as_bytes())
}
