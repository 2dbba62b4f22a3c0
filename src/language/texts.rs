//! The texts that a source may print, in any language, and which of them come before a read.
//!
//! It is read while a run is checked, so without a parser. What is no text is simply never printed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

macro_rules! byte_pattern {
    ($pattern:expr) => {{
        static COMPILED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
        &*COMPILED
    }};
}

#[derive(Debug, PartialEq, Eq)]
pub struct PrintedText {
    /// A value may be printed between each two.
    pub parts: Vec<Vec<u8>>,
    /// Whether the program reads input after it, with no condition that only the text depends on.
    pub precedes_read: bool,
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
}

/// Each once.
pub fn printed_texts(source: &[u8]) -> Vec<PrintedText> {
    let (mut texts, mut read_depth) = (BTreeMap::<_, bool>::new(), None);
    for statement in statements(source).iter().rev() {
        // What a block prints before its own read is a prompt, wherever the block stands.
        let is_on_path = read_depth.is_some_and(|it| statement.depth <= it);
        if is_on_path || statement.reads() {
            read_depth = Some(statement.depth);
        }
        let asks = match statement.reads() {
            // As `ask("Age")` does, and `scanf("%d,%d")` does not.
            true => (statement.parts().concat().iter()).any(u8::is_ascii_alphabetic),
            false => {
                is_on_path && !statement.starts_with_condition() && !statement.follows_condition
            }
        };
        if asks {
            texts.insert(statement.parts(), true);
        }
        // What only some inputs print, with no read to follow, is an answer.
        for literal in (statement.literals.iter()).filter(|_| asks || !statement.is_conditional) {
            texts.entry(parts_of(literal)).or_default();
        }
    }
    let has_text = |parts: &[Vec<u8>]| parts.iter().any(|it| !it.trim_ascii().is_empty());
    let texts = texts.into_iter().filter(|it| has_text(&it.0));
    Vec::from_iter(texts.map(|(parts, precedes_read)| PrintedText {
        parts,
        precedes_read,
    }))
}

fn statements(source: &[u8]) -> Vec<Statement<'_>> {
    let token = byte_pattern!(concat!(
        r#"(?s-u)"""(.*?)"""|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`([^`]*)`"#,
        r"|/\*.*?\*/|(?://|#)[^\n]*|\n[ \t]*|.",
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
                false => braces > 0 && current.starts_with_condition(),
            };
        let next = Statement {
            depth: (braces, if braces == 0 { indent } else { 0 }),
            follows_condition,
            ..Statement::default()
        };
        all.extend(Some(std::mem::replace(&mut current, next)).filter(|_| !is_blank));
    }
    all.push(current);
    let mut condition_depth = None;
    for it in &mut all {
        condition_depth = (condition_depth.filter(|&depth| it.depth > depth))
            .or(it.starts_with_condition().then_some(it.depth));
        it.is_conditional = condition_depth.is_some() || it.follows_condition;
    }
    all
}

impl Statement<'_> {
    fn reads(&self) -> bool {
        let call = byte_pattern!(concat!(
            r"(?-u)\b(?:scanf(?:_s)?|f?gets|getline|getchar|cin|(?:raw_)?input\s*\(|(?i:read_?l(?:ine|n))",
            r"|next(?:Int|Long|Double|Float|Line|Boolean|\s*\(\))|stdin|fmt\.F?[sS]can\w*)",
            // The author's own function.
            r"|=\s*(?i:ask|prompt|read|get_?(?:int|num|float|double|str))\w*\s*\(",
        ));
        // A line that only waits for Enter, to keep a window open, comes after the results.
        let pause = byte_pattern!(
            r"(?-u)^\s*(?:[\w:]+\.)?(?:getchar|get|ignore|input|nextLine|(?i:readln|readline))\s*(?:\(\s*\))?\s*$"
        );
        call.is_match(&self.code) && !pause.is_match(&self.code)
    }

    fn starts_with_condition(&self) -> bool {
        let is_guard = memchr::memmem::find(&self.code, b"__name__").is_some();
        !is_guard
            && byte_pattern!(r"(?-u)^\s*(?:if|elif|else|switch|case|default)\b")
                .is_match(&self.code)
    }

    /// Its literals as one text, as in `"Give " + n + " numbers"`.
    fn parts(&self) -> Vec<Vec<u8>> {
        let mut parts = Vec::from_iter(self.literals.iter().flat_map(|it| parts_of(it)));
        let next = byte_pattern!(r"(?-u)^\s*(?:\+|<<|,)\s*\(*(?:std::)?(\w+)");
        let is_value = |name: &[u8]| !matches!(name, b"endl" | b"flush" | b"end" | b"sep");
        let ends_in_value =
            (next.captures(&self.code[self.span.end..])).is_some_and(|it| is_value(&it[1]));
        let is_format = parts.len() > self.literals.len();
        parts.extend((ends_in_value && !is_format).then(Vec::new));
        let before = byte_pattern!(r"(?-u)(?:<<[^<]+<<|\+)\s*$");
        if before.is_match(&self.code[..self.span.start]) {
            parts.insert(0, Vec::new());
        }
        parts
    }
}

/// What a literal prints between its placeholders.
fn parts_of(literal: &[u8]) -> Vec<Vec<u8>> {
    let placeholder = byte_pattern!(r"(?-u)%[-+#0-9.]*l*[a-mo-zA-Z]|\$?\{[^}]*\}");
    let unescaped = |escape: &regex::bytes::Captures| match escape[0] {
        [_, b'n'] | [b'\r', b'\n'] => *b"\n",
        [_, b't'] => *b"\t",
        [.., last] => [last],
        [] => unreachable!("an escape has two bytes"),
    };
    let escape = byte_pattern!(r"(?s-u)\\.|%[n%]|\r\n");
    let parts = placeholder.split(literal);
    Vec::from_iter(parts.map(|it| escape.replace_all(it, unescaped).into_owned()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_precedes_a_read_if_nothing_but_the_read_decides() {
        // A `*` stands for a value.
        #[rustfmt::skip]
        let table: [(&str, &[&str]); 11] = [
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
            ("n = input()\nprint('A')\ninput('Press Enter')", &[]),
        ];
        for (source, expected) in table {
            let texts = super::printed_texts(source.as_bytes()).into_iter();
            let prompts = texts.filter(|it| it.precedes_read);
            let prompts = prompts.map(|it| String::from_utf8(it.parts.join(&b'*')).unwrap());
            assert_eq!(Vec::from_iter(prompts), expected, "{source}");
        }
    }
}
