//! The texts that a source may print, in any language, and which of them come before a read.
//!
//! It is read while a run is checked, so without a parser. What is no text is simply never printed.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::messages::pattern;

#[derive(Debug, PartialEq, Eq)]
pub struct PrintedText {
    /// A value may be printed between each two.
    pub parts: Vec<Vec<u8>>,
    pub kind: TextKind,
}

/// A text that stands in several places has the last kind that fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextKind {
    /// It comes after a read, and is a lone word or depends on a condition.
    Answer,
    Unknown,
    /// The program reads after it, with no condition that only the text depends on.
    Prompt,
}

#[derive(Default)]
struct Statement<'a> {
    /// Its depth in braces, or outside all braces its indentation.
    depth: (usize, usize),
    /// Without its literals.
    code: Vec<u8>,
    literals: Vec<&'a [u8]>,
    /// The part of the code from the first literal to the last.
    span: Range<usize>,
    /// It is the body of an `if` that has no braces.
    follows_condition: bool,
    /// It stands anywhere within an `if` or the like.
    is_conditional: bool,
    /// The name of the function that it stands in, if any.
    function: Vec<u8>,
}

/// Each once.
pub fn printed_texts(source: &[u8]) -> Vec<PrintedText> {
    let all = statements(source);
    let readers = all
        .iter()
        .filter(|it| it.reads() && !it.function.is_empty());
    let readers = HashSet::<_>::from_iter(readers.map(|it| &*it.function));
    let reads = |it: &Statement| it.reads() || it.calls().any(|name| readers.contains(name));
    let first_read = all.iter().position(reads).unwrap_or(all.len());

    let (mut asks, mut read_depth) = (vec![false; all.len()], None);
    for (statement, asks) in all.iter().zip(&mut asks).rev() {
        // What a block prints before its own read is a prompt, wherever the block stands.
        let is_on_path = read_depth.is_some_and(|it| statement.depth <= it);
        let reads = reads(statement);
        if is_on_path || reads {
            read_depth = Some((
                statement.depth.0.saturating_sub(statement.is_case().into()),
                statement.depth.1,
            ));
        }
        *asks = match reads {
            // As `ask("Age")` does, and `scanf("%d,%d")` does not.
            true => (statement.parts().concat().iter()).any(u8::is_ascii_alphabetic),
            false => is_on_path && !statement.is_if() && !statement.follows_condition,
        };
    }
    let menus = all.iter().zip(&asks).filter(|it| *it.1 && !reads(it.0));
    let mut menus = HashSet::<_>::from_iter(menus.flat_map(|it| it.0.calls()));
    // A function that decides something may print a result.
    for statement in all.iter().filter(|it| it.is_conditional) {
        menus.remove(&*statement.function);
    }

    let mut texts = BTreeMap::new();
    for (index, statement) in all.iter().enumerate() {
        if asks[index] || menus.contains(&*statement.function) {
            texts.insert(statement.parts(), TextKind::Prompt);
        }
        for literal in &statement.literals {
            let parts = parts_of(literal);
            let is_word = (parts.concat().trim_ascii().iter()).all(u8::is_ascii_alphanumeric);
            let kind = match index > first_read && (is_word || statement.is_conditional) {
                true => TextKind::Answer,
                false => TextKind::Unknown,
            };
            let known = texts.entry(parts).or_insert(kind);
            *known = kind.max(*known);
        }
    }
    texts.retain(|parts, _| parts.iter().any(|it| !it.trim_ascii().is_empty()));
    Vec::from_iter((texts.into_iter()).map(|(parts, kind)| PrintedText { parts, kind }))
}

fn statements(source: &[u8]) -> Vec<Statement<'_>> {
    let token = pattern!(bytes concat!(
        r#"(?s-u)"""(.*?)"""|'''(.*?)'''|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`([^`]*)`"#,
        r"|#define|/\*.*?\*/|(?://|#)[^\n]*|\n[ \t]*|.",
    ));
    let (mut all, mut current) = (Vec::<Statement>::new(), Statement::default());
    let (mut braces, mut indent, mut follows_condition) = (0usize, 0, false);
    for found in token.captures_iter(source) {
        if let Some(literal) = found.iter().skip(1).flatten().next() {
            if current.literals.is_empty() {
                current.span.start = current.code.len();
            }
            current.span.end = current.code.len();
            current.literals.push(literal.as_bytes());
            continue;
        }
        match found[0] {
            [b'{'] => braces += 1,
            [b'}'] => braces = braces.saturating_sub(1),
            [b';'] => {}
            [b'\n', ..] => indent = found[0].len() - 1,
            [byte] if byte != b'#' => {
                current.code.push(byte);
                continue;
            }
            _ => continue,
        }
        let is_blank = current.code.trim_ascii().is_empty() && current.literals.is_empty();
        follows_condition = found[0].starts_with(b"\n")
            && match is_blank {
                true => follows_condition,
                false => braces > 0 && current.is_if(),
            };
        let next = Statement {
            depth: (braces, if braces == 0 { indent } else { 0 }),
            follows_condition,
            ..Statement::default()
        };
        all.extend(Some(std::mem::replace(&mut current, next)).filter(|_| !is_blank));
    }
    all.push(current);
    let (mut condition_depth, mut function) = (None, None::<(Vec<u8>, _)>);
    for it in &mut all {
        condition_depth = (condition_depth.filter(|&depth| it.depth > depth))
            .or((it.is_if() || it.is_switch()).then_some(it.depth));
        it.is_conditional = condition_depth.is_some() || it.follows_condition;
        function = function.filter(|(_, depth)| it.depth > *depth);
        match (&function, it.defined()) {
            (Some((name, _)), _) => it.function = name.clone(),
            (None, Some(name)) => {
                function = Some((name.to_vec(), it.depth));
                // It is no call of that function.
                it.code.clear();
                it.span = 0..0;
            }
            (None, None) => {}
        }
    }
    all
}

impl Statement<'_> {
    fn reads(&self) -> bool {
        let call = pattern!(bytes concat!(
            r"(?-u)\b(?:scanf(?:_s)?|f?gets|getline|getchar|cin|(?:raw_)?input\s*\(|(?i:read_?l(?:ine|n))",
            r"|next(?:Int|Long|Double|Float|Line|Boolean|\s*\(\))|stdin|F?[sS]can(?:ln|f)?\(|question\()",
            // The author's own function.
            r"|=\s*(?i:ask|prompt|read|get_?(?:int|num|float|double|str))\w*\s*\(",
        ));
        // A line that only waits for Enter, to keep a window open, comes after the results.
        let pause = pattern!(
            bytes r"(?-u)^\s*(?:[\w:]+\.)?(?:fflush\b|ignore\b|(?:getchar|get|input|nextLine|(?i:readln|readline))\s*(?:\(\s*\))?\s*$)"
        );
        call.is_match(&self.code) && !pause.is_match(&self.code)
    }

    fn is_if(&self) -> bool {
        let is_guard = memchr::memmem::find(&self.code, b"__name__").is_some();
        !is_guard && pattern!(bytes r"(?-u)^\s*(?:if|elif|else)\b").is_match(&self.code)
    }

    fn is_switch(&self) -> bool {
        pattern!(bytes r"(?-u)^\s*switch\b").is_match(&self.code)
    }

    fn is_case(&self) -> bool {
        pattern!(bytes r"(?-u)^\s*(?:case|default)\b").is_match(&self.code)
    }

    /// The function whose head it is.
    fn defined(&self) -> Option<&[u8]> {
        let head = pattern!(bytes r"(?-u)^\s*(?:[\w:<>\[\]]+[\s*&]+)+(\w+)\s*\([^()]*\)[^=()]*$");
        let is_other = pattern!(bytes r"(?-u)^\s*(?:else|return|class|if|while|for|with)\b");
        let name = head.captures(&self.code)?.get(1)?;
        (!is_other.is_match(&self.code)).then(|| name.as_bytes())
    }

    fn calls(&self) -> impl Iterator<Item = &[u8]> {
        let calls = pattern!(bytes r"(?-u)(\w+)\s*\(").captures_iter(&self.code);
        calls.filter_map(|it| Some(it.get(1)?.as_bytes()))
    }

    /// Its literals as one text, as in `"Give " + n + " numbers"`.
    fn parts(&self) -> Vec<Vec<u8>> {
        let mut parts = Vec::from_iter(self.literals.iter().flat_map(|it| parts_of(it)));
        let next = pattern!(bytes r"(?-u)^\s*(?:\+|<<|,)\s*\(*(?:std::)?(\w+)");
        let is_value = |name: &[u8]| !matches!(name, b"endl" | b"flush" | b"end" | b"sep");
        let rest = &self.code[self.span.end..];
        let ends_in_value = next.captures(rest).is_some_and(|it| is_value(&it[1]));
        let is_format = parts.len() > self.literals.len();
        // As in `question("Age", callback)`.
        let is_argument = self.reads() && rest.trim_ascii_start().starts_with(b",");
        parts.extend((ends_in_value && !is_format && !is_argument).then(Vec::new));
        let before = pattern!(bytes r"(?-u)(?:<<[^<]+<<|\+)\s*$");
        if before.is_match(&self.code[..self.span.start]) {
            parts.insert(0, Vec::new());
        }
        parts
    }
}

/// What a literal prints between its placeholders.
fn parts_of(literal: &[u8]) -> Vec<Vec<u8>> {
    let placeholder = pattern!(bytes r"(?-u)%[-+#0-9.]*l*[a-mo-zA-Z]|\$?\{[^}]*\}");
    let code = |digits: &[u8], radix| {
        let code = u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
        Some(char::from_u32(code)?.to_string().into_bytes())
    };
    let unescaped = |escape: &regex::bytes::Captures| {
        let known = match &escape[0] {
            [_, b'n'] | b"\r\n" => Some(b"\n".to_vec()),
            [_, b'r'] => Some(b"\r".to_vec()),
            [_, b't'] => Some(b"\t".to_vec()),
            [_, b'x' | b'u', digits @ ..] => code(digits, 16),
            [_, digits @ ..] => code(digits, 8),
            [] => None,
        };
        known.unwrap_or_else(|| escape[0][1..].to_vec())
    };
    let escape =
        pattern!(bytes r"(?s-u)\\(?:[0-7]{3}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|.)|%[n%]|\r\n");
    let parts = placeholder.split(literal);
    Vec::from_iter(parts.map(|it| escape.replace_all(it, unescaped).into_owned()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_precedes_a_read_if_nothing_but_the_read_decides() {
        // A `*` stands for a value.
        #[rustfmt::skip]
        let table: [(&str, &[&str]); 18] = [
            (r#"{ puts("A"); printf("B %d\n", i); scanf("%d", &n); puts("C"); }"#, &["A", "B *\n"]),
            (r#"{ puts("A"); for (;;) { scanf("%d", &n); puts("B"); } }"#, &["A"]),
            (r#"{ if (x) { puts("A"); } else puts("B"); cin >> n; }"#, &[]),
            ("{ if (x)\n puts(\"A\");\n if (y)\n {\n puts(\"B\"); cin >> n; } }", &["B"]),
            (r#"void f() { puts("A"); } int main() { cin >> n; puts("B"); getchar(); }"#, &[]),
            (r#"{ cout << "A " << i << endl; cout << "B" << endl; cin >> n; }"#, &["A *", "B"]),
            (r#"{ out.println("A " + n + " B"); n = in.nextInt(); } // it's "C""#, &["A * B"]),
            ("def f():\n  print('A')\nprint('B')\nif x:\n  print('C')\nn = input('D')", &["B", "D"]),
            (r#"{ cout << i << ". A"; cin >> n; }"#, &["*. A"]),
            (r#"{ int n = ask("A"); scanf("%d,%d", &a, &b); }"#, &["A"]),
            ("{ switch (c) { case 1: puts(\"A\"); break; case 2:\n puts(\"B\");\n cin >> n; } }", &["B"]),
            (r#"void menu() { puts("A"); } void end() { puts("B"); } int main() { menu(); cin >> n; end(); }"#, &["A"]),
            ("def take():\n  return input()\nprint('A')\nn = take()\nprint('B')", &["A"]),
            (r#"{ puts("\033[1m\u00fa\r"); cin >> n; }"#, &["\x1b[1mú\r"]),
            (r#"{ cin >> n; puts("A"); fflush(stdin); cin.ignore(9, '\n'); }"#, &[]),
            ("def f(n):\n  if n:\n    return\n  print('A')\nf(1)\nn = input('B')", &["B"]),
            ("rl.question('A', n => { console.log('B', n); });", &["A"]),
            ("n = input()\nprint('A')\ninput('Press Enter')", &[]),
        ];
        for (source, expected) in table {
            let texts = super::printed_texts(source.as_bytes()).into_iter();
            let prompts = texts.filter(|it| it.kind == super::TextKind::Prompt);
            let prompts = prompts.map(|it| String::from_utf8(it.parts.join(&b'*')).unwrap());
            assert_eq!(Vec::from_iter(prompts), expected, "{source}");
        }
    }
}
