//! Seeded programs that mean nothing, and the disguises of a copy, for comparing sources.

use fastrand::Rng;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Syntax {
    C,
    Java,
    Python,
    Rust,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Disguise {
    pub names: bool,
    /// With comments.
    pub layout: bool,
    pub order: bool,
    pub dead_code: bool,
}

impl Disguise {
    pub const ALL: Self = Self {
        names: true,
        layout: true,
        order: true,
        dead_code: true,
    };
}

const VARIABLES: usize = 4;

/// The seed alone decides what the program does. `salt` varies the disguise.
pub fn program(
    syntax: Syntax,
    seed: u64,
    functions: usize,
    disguise: Disguise,
    salt: u64,
) -> String {
    let mut writer = Writer {
        syntax,
        disguise,
        salt,
        logic: Rng::with_seed(seed),
        noise: Rng::with_seed(salt),
    };
    let mut parts: Vec<_> = (0..functions).map(|it| writer.function(it)).collect();
    if disguise.dead_code {
        writer.logic = Rng::with_seed(!salt);
        parts.extend((functions..functions + 2).map(|it| writer.function(it)));
    }
    if disguise.order {
        writer.noise.shuffle(&mut parts);
    }
    let calls = (0..functions).map(|it| format!("{}(1, 2, 3, 4)", writer.name('f', it)));
    let (parts, sum) = (parts.concat(), calls.collect::<Vec<_>>().join(" + "));
    match syntax {
        Syntax::C => format!(
            "#include <stdio.h>\n{parts}int main(void) {{\n  printf(\"%d\\n\", {sum});\n}}\n"
        ),
        Syntax::Java => format!(
            "public class Main {{\n{parts}public static void main(String[] args) {{\n  System.out.println({sum});\n}}\n}}\n"
        ),
        Syntax::Python => format!("{parts}print({sum})\n"),
        Syntax::Rust => format!("{parts}fn main() {{\n  println!(\"{{}}\", {sum});\n}}\n"),
    }
}

struct Writer {
    syntax: Syntax,
    disguise: Disguise,
    salt: u64,
    logic: Rng,
    noise: Rng,
}

impl Writer {
    fn name(&self, kind: char, number: usize) -> String {
        match self.disguise.names {
            true => format!("my_{}_{kind}{}", self.salt % 1000, 99 - number),
            false => format!("{kind}{number}"),
        }
    }

    fn variable(&mut self) -> String {
        let number = self.logic.usize(..VARIABLES);
        self.name('v', number)
    }

    fn expression(&mut self, operators: usize) -> String {
        let mut text = self.variable();
        for _ in 0..operators {
            let operator = ["+", "-", "*", "%", "&", "^"][self.logic.usize(..6)];
            let operand = match self.logic.bool() {
                true => self.variable(),
                false => self.logic.u32(1..20).to_string(),
            };
            let gap = if self.disguise.layout { "" } else { " " };
            text += &format!("{gap}{operator}{gap}{operand}");
        }
        text
    }

    fn statement(&mut self, depth: usize, text: &str) -> String {
        let (end, comment, declare) = match self.syntax {
            Syntax::Python => ("", "#", ""),
            Syntax::Rust => (";", "//", "let "),
            Syntax::C | Syntax::Java => (";", "//", "int "),
        };
        let (indent, mut lines) = (self.indent(depth), String::new());
        if self.disguise.layout && self.noise.bool() {
            lines += &format!("\n{indent}{comment} step {}\n", self.noise.u32(..));
        }
        if self.disguise.dead_code && self.noise.bool() {
            let (unused, value) = (self.noise.u32(..), self.noise.u8(..));
            lines += &format!(
                "{indent}{declare}unused{unused} = {} + {value}{end}\n",
                self.name('v', 0)
            );
        }
        lines + &format!("{indent}{text}{end}\n")
    }

    fn indent(&self, depth: usize) -> String {
        if self.disguise.layout { "\t" } else { "  " }.repeat(depth)
    }

    fn block(&self, depth: usize, head: &str, body: &str) -> String {
        let indent = self.indent(depth);
        match self.syntax {
            Syntax::Python => format!("{indent}{head}:\n{body}"),
            _ if self.disguise.layout => format!("{indent}{head}\n{indent}{{\n{body}{indent}}}\n"),
            _ => format!("{indent}{head} {{\n{body}{indent}}}\n"),
        }
    }

    fn assignment(&mut self, depth: usize) -> String {
        let operators = self.logic.usize(1..4);
        let text = format!("{} = {}", self.variable(), self.expression(operators));
        self.statement(depth, &text)
    }

    fn function(&mut self, number: usize) -> String {
        let mut body = String::new();
        for _ in 0..6 {
            body += &match ["if", "while"].get(self.logic.usize(..5)) {
                Some(keyword) => {
                    let head =
                        format!("{keyword} (({}) < {})", self.expression(1), self.variable());
                    let inner = self.assignment(2);
                    self.block(1, &head, &inner)
                }
                None => self.assignment(1),
            };
        }
        if self.disguise.dead_code {
            let never = match self.syntax {
                Syntax::C => "if (0)",
                Syntax::Python => "if False",
                Syntax::Java | Syntax::Rust => "if (false)",
            };
            let inner = self.statement(2, &format!("return {}", self.name('v', 1)));
            body += &self.block(1, never, &inner);
        }
        let result = self.expression(1);
        body += &self.statement(1, &format!("return {result}"));
        let parameters = (0..VARIABLES).map(|it| match self.syntax {
            Syntax::Python => self.name('v', it),
            Syntax::Rust => format!("mut {}: i32", self.name('v', it)),
            Syntax::C | Syntax::Java => format!("int {}", self.name('v', it)),
        });
        let call = format!(
            "{}({})",
            self.name('f', number),
            Vec::from_iter(parameters).join(", ")
        );
        let head = match self.syntax {
            Syntax::C => format!("int {call}"),
            Syntax::Java => format!("static int {call}"),
            Syntax::Python => format!("def {call}"),
            Syntax::Rust => format!("fn {call} -> i32"),
        };
        self.block(0, &head, &body)
    }
}
