//! A Jupyter notebook as the script that its code cells make.

use std::path::Path;

use serde::Deserialize;

use crate::input::names::extension_of;
use crate::language::messages::pattern;
use crate::language::syntax;

pub const SCRIPT_EXTENSION: &str = "py";
/// The cell magics whose body is still Python that runs once.
const TRANSPARENT: [&str; 2] = ["%%time", "%%capture"];

/// IPython has it built in.
const DISPLAY: &str = "def display(*values, **options): print(*map(repr, values), sep='\\n', end='\\n' if values else '')\n";

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Text,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

pub fn is_notebook(path: &Path) -> bool {
    extension_of(path) == "ipynb"
}

/// The script's extension and text. IPython's own lines, such as `%matplotlib` and `!pip`, do nothing.
/// `is_alone` says that no other source could print for it.
pub fn notebook_script(json: &[u8], is_alone: bool) -> Result<(&'static str, String), String> {
    let notebook: Notebook = serde_json::from_slice(&crate::text::clean_text(json))
        .map_err(|cause| format!("it is no Jupyter notebook: {cause}"))?;
    let language = notebook.metadata["kernelspec"]["language"].as_str();
    if let Some(other) = language.filter(|it| !it.to_lowercase().starts_with("python")) {
        return Err(format!("it is a notebook in {other}, not in Python"));
    }
    let (mut script, mut has_display) = (String::new(), false);
    for cell in notebook
        .cells
        .into_iter()
        .filter(|it| it.cell_type == "code")
    {
        let text = match cell.source {
            Text::Whole(text) => text,
            Text::Lines(lines) => lines.concat(),
        };
        let first = text.split_whitespace().next().unwrap_or_default();
        if let Some(code) = writing_file(&text) {
            script += &code;
            continue;
        }
        if !has_display && pattern!(r"\bdisplay\b").is_match(&text) {
            script += DISPLAY;
            has_display = true;
        }
        if first.starts_with("%%") && !TRANSPARENT.contains(&first) {
            continue;
        }
        script += &without_magics(&text);
        script.push('\n');
    }
    let printing = is_alone.then(|| printing_last_value(&script)).flatten();
    Ok((SCRIPT_EXTENSION, printing.unwrap_or(script)))
}

/// A notebook that prints nothing has only its last value for an answer. In any other, a value is
/// shown just for a look at it.
fn printing_last_value(script: &str) -> Option<String> {
    const STATEMENTS: [&str; 6] = ["pass", "del", "assert", "raise", "import", "from"];
    let parsed = |text: &str| syntax::parse(&super::GRAMMAR, text.as_bytes()).ok();
    let outline = parsed(script)?;
    let prints = |it| ["print", "pprint", "stdout"].contains(&outline.text(it));
    let last = outline.statements.last()?.clone();
    let (before, value) = (&script[..last.start], &script[last.clone()]);
    let is_shown = !outline.tokens.iter().any(prints)
        && (before.is_empty() || before.ends_with('\n'))
        && outline.tokens.last()?.range.end == last.end
        && !STATEMENTS.contains(&outline.text(outline.tokens_in(last).first()?))
        && !parsed(&format!("({value})\n"))?.has_errors;
    is_shown.then(|| {
        format!("{before}_ = ({value})\nif _ is not None and __name__ == '__main__': print(_)\n")
    })
}

/// The code for a `%%writefile` cell. As in a notebook, later cells can import what it writes.
fn writing_file(cell: &str) -> Option<String> {
    let magic =
        pattern!(r#"(?s)^\s*%%(?:write)?file +(-a +|--append +)?["']?([^\n]*?)["']?[ \r]*\n(.*)"#);
    let found = magic.captures(cell)?;
    let mode = found.get(1).map_or("w", |_| "a");
    let text = format!("{}\n", found[3].strip_suffix('\n').unwrap_or(&found[3]));
    // A JSON string is a Python string too.
    let [name, text] = [&found[2], &text].map(serde_json::Value::from);
    Some(format!(
        "with open({name}, '{mode}', encoding='utf-8') as _file: _file.write({text})\n\
         __import__('sys').path.insert(0, ''); __import__('importlib').invalidate_caches()\n"
    ))
}

/// A line that goes on with a string or a bracket may start with `%` or `!` too.
fn without_magics(cell: &str) -> String {
    let part = pattern!(
        r#"(?m)^(?<indent>[ \t]*)(?<magic>[%!].*)|#.*|\\\r?\n.|"""(?s:\\.|.)*?"""|'''(?s:\\.|.)*?'''|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|[(\[{}\])]"#
    );
    let (mut depth, mut at, mut plain) = (0usize, 0, String::new());
    while let Some(found) = part.captures_at(cell, at) {
        let whole = found.get_match();
        let end = match found.name("magic") {
            Some(magic) if depth > 0 => magic.start() + 1,
            _ => whole.end(),
        };
        match (found.name("magic"), whole.as_str()) {
            (Some(magic), _) if depth == 0 => {
                let statement = magic.as_str().strip_prefix("%time ");
                plain.extend([&cell[at..magic.start()], statement.unwrap_or("pass")]);
                at = end;
            }
            (_, "(" | "[" | "{") => depth += 1,
            (_, ")" | "]" | "}") => depth = depth.saturating_sub(1),
            _ => {}
        }
        plain += &cell[at..end];
        at = end;
    }
    plain + &cell[at..] + "\n"
}
