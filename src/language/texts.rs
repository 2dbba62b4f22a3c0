//! The fixed texts that a source may print.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// The pieces of its string literals between escapes and placeholders, each once. It is read while
/// a run is checked, so without a parser: a piece that is no literal is simply never printed.
pub fn fixed_texts(source: &[u8]) -> Vec<&[u8]> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s-u)"""(.*?)"""|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'"#)
            .expect("the pattern is valid")
    });
    static GAP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\r?\n|\\.|%[-+#0-9.]*l*[a-zA-Z%]|\$?\{[^}]*\}")
            .expect("the pattern is valid")
    });
    let literals = LITERAL
        .captures_iter(source)
        .filter_map(|it| it.iter().skip(1).flatten().next());
    let mut texts = Vec::from_iter(literals.flat_map(|it| GAP.split(it.as_bytes())));
    texts.retain(|it| !it.is_empty());
    texts.sort_unstable();
    texts.dedup();
    texts
}

#[cfg(test)]
mod tests {
    #[test]
    fn placeholders_and_escapes_end_a_text() {
        let source = br#"printf("Give %3d of 1-9\nNow"); print(f'x{x}y', """Now
x""")"#;
        let texts = super::fixed_texts(source)
            .into_iter()
            .map(|it| str::from_utf8(it).unwrap());
        assert_eq!(Vec::from_iter(texts), [" of 1-9", "Give ", "Now", "x", "y"]);
    }
}
