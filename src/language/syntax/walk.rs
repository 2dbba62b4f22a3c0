//! Turns a syntax tree into an outline. The grammars name their nodes alike, so one walk serves all.

use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::{Definition, DefinitionKind, Grammar, Outline, Token, TokenKind, Visit};

const LOOPS: [&str; 5] = ["for_", "enhanced_for_", "while_", "do_", "loop_"];
const BRANCHES: [&str; 3] = ["if_statement", "if_expression", "preproc_if"];
const OPERATIONS: [&str; 8] = [
    "binary_",
    "assignment",
    "update_",
    "comparison_",
    "boolean_operator",
    "range_expression",
    "inc_statement",
    "dec_statement",
];
const STATEMENTS: [&str; 8] = [
    "expression_statement",
    "assignment_statement",
    "inc_statement",
    "dec_statement",
    "print_statement",
    "break_statement",
    "continue_statement",
    "return_statement",
];
/// The endings of the kinds of node that stand by themselves, and of those whose children do.
const STANDING_ALONE: [&str; 4] = ["_statement", "_declaration", "_definition", "_def"];
const BLOCKS: [&str; 4] = ["block", "_body", "source_file", "declaration_list"];

/// What holds for a node and all beneath it.
#[derive(Clone, Copy, Default)]
struct Scope {
    in_loop: bool,
    in_branch: bool,
    definition: Option<usize>,
}

/// It leaves `source` empty. The walk has no recursion, since a stranger chooses the tree's depth.
pub(super) fn outline(grammar: &Grammar, source: &[u8]) -> Option<Outline> {
    let mut parser = Parser::new();
    parser.set_language(&(grammar.language)()).ok()?;
    let tree = parser.parse(source, None)?;
    let mut outline = Outline {
        has_errors: tree.root_node().has_error(),
        ..Outline::default()
    };
    let (mut cursor, mut ancestors, mut scopes) = (tree.walk(), Vec::new(), Vec::<Scope>::new());
    loop {
        let node = cursor.node();
        let visit = Visit {
            node,
            ancestors: &ancestors,
            source,
        };
        let mut scope = scopes.last().copied().unwrap_or_default();
        if enter(grammar, visit, &mut scope, &mut outline) && cursor.goto_first_child() {
            ancestors.push(node);
            scopes.push(scope);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                if grammar.starts_from_main && outline.main().is_none() {
                    outline
                        .definitions
                        .extend(untyped_main(&outline.tokens, source));
                }
                outline.is_program |= grammar.starts_from_main && outline.main().is_some();
                return Some(outline);
            }
            ancestors.pop();
            scopes.pop();
        }
    }
}

/// Says whether the node's children are to be read.
fn enter(grammar: &Grammar, visit: Visit, scope: &mut Scope, outline: &mut Outline) -> bool {
    let (node, kind) = (visit.node, visit.node.kind());
    let is_comment = kind.ends_with("comment") || (node.is_extra() && !node.is_error());
    if is_comment || visit.text(node).starts_with("#!/") && node.child_count() == 0 {
        return false;
    } else if kind == "preproc_arg" && visit.source.len() > node.byte_range().len() {
        add_macro_body(grammar, visit, *scope, outline);
        return false;
    } else if let Some(kind) = token_kind(visit) {
        let is_blank = visit.source[node.byte_range()].trim_ascii().is_empty();
        outline.tokens.extend((!is_blank).then(|| Token {
            kind,
            range: node.byte_range(),
            line: node.start_position().row + 1,
            in_loop: scope.in_loop,
            in_branch: scope.in_branch,
        }));
        return false;
    }
    (grammar.visit)(visit, outline);
    scope.in_loop |= LOOPS.iter().any(|it| kind.starts_with(it));
    scope.in_branch |= BRANCHES.iter().any(|it| kind.starts_with(it));
    if STATEMENTS.contains(&kind) {
        outline.statements.push(node.byte_range());
    }
    if stands_alone(visit) {
        (outline.boundaries).extend([node.start_byte(), node.end_byte()]);
    }
    outline.unreachable.extend(unreachable_part(visit));
    if let Some((_, kind)) = grammar.definitions.iter().find(|it| it.0 == kind)
        && let Some(name) = name_of(node)
    {
        let body = node.child_by_field_name("body");
        let body = body.or_else(|| node.child(node.child_count().checked_sub(1)? as u32));
        outline.definitions.push(Definition {
            kind: *kind,
            // A method of Go stands at the top level, and is called after its receiver.
            name: [
                visit.field("receiver").unwrap_or_default(),
                visit.text(name),
            ]
            .concat(),
            range: start_of(visit)..node.end_byte(),
            body_start: body.map_or(node.end_byte(), |it| it.start_byte()),
            parent: scope.definition.replace(outline.definitions.len()),
            in_branch: scope.in_branch,
        });
    }
    true
}

fn stands_alone(visit: Visit) -> bool {
    let (kind, parent) = (visit.node.kind(), visit.ancestors.last());
    let is_in_block = parent.is_some_and(|it| BLOCKS.iter().any(|end| it.kind().ends_with(end)));
    is_in_block || (STANDING_ALONE.iter().any(|it| kind.ends_with(it)) && !kind.contains("param"))
}

fn unreachable_part(visit: Visit) -> Option<Range<usize>> {
    let (node, kind) = (visit.node, visit.node.kind());
    let is_guarded = kind.starts_with("while_") || BRANCHES.iter().any(|it| kind.starts_with(it));
    let condition = is_guarded.then(|| visit.field("condition"))??;
    let condition = condition.trim_matches(|it: char| it.is_whitespace() || "()".contains(it));
    let otherwise = node.child_by_field_name("alternative");
    let end = otherwise.map_or(node.end_byte(), |it| it.start_byte());
    (condition == "0" || condition.eq_ignore_ascii_case("false")).then(|| node.start_byte()..end)
}

/// Compilers take a `main` with no type or with a macro for one, and C's grammar does not.
fn untyped_main(tokens: &[Token], source: &[u8]) -> Option<Definition> {
    let text = |index: usize| tokens.get(index).map(|it| &source[it.range.clone()]);
    let (mut depth, mut name, mut body) = (0, None::<usize>, None);
    for index in 0..tokens.len() {
        match (text(index)?, depth, name.zip(body)) {
            (b"main", 0, _) if text(index + 1) == Some(b"(") => {
                let is_member = index > 0 && matches!(text(index - 1)?, b")" | b"::");
                name = (!is_member).then_some(index);
            }
            (b";", 0, _) => name = None,
            (b"{", ..) => (depth, body) = (depth + 1, body.or(name.map(|_| index))),
            (b"}", 1, Some((name, body))) => {
                return Some(Definition {
                    kind: DefinitionKind::Function,
                    name: "main".into(),
                    range: tokens[name].range.start..tokens[index].range.end,
                    body_start: tokens[body].range.start,
                    parent: None,
                    in_branch: tokens[name].in_branch,
                });
            }
            (b"}", ..) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// C's grammar leaves a macro's body as one piece of text.
fn add_macro_body(grammar: &Grammar, visit: Visit, scope: Scope, outer: &mut Outline) {
    let (start, row) = (visit.node.start_byte(), visit.node.start_position().row);
    let body = &visit.source[visit.node.byte_range()];
    // A directive in a directive is no code, and would nest without end.
    let inner = (!body.contains(&b'#')).then(|| outline(grammar, body));
    let tokens = inner.flatten().into_iter().flat_map(|it| it.tokens);
    outer.tokens.extend(tokens.map(|token| Token {
        range: start + token.range.start..start + token.range.end,
        line: row + token.line,
        in_branch: token.in_branch || scope.in_branch,
        ..token
    }));
}

/// `None` for a node that is made of tokens.
fn token_kind(visit: Visit) -> Option<TokenKind> {
    let (node, kind) = (visit.node, visit.node.kind());
    let characters = ["char_literal", "character_literal", "rune_literal", "regex"];
    let is_string = kind.contains("string") && kind != "concatenated_string";
    if node.is_named() && (is_string || characters.contains(&kind)) {
        return Some(TokenKind::String);
    } else if node.child_count() > 0 {
        return None;
    }
    let parent = visit.ancestors.last().map_or("", Node::kind);
    Some(match &visit.source[node.byte_range()] {
        [b'0'..=b'9', ..] | [b'.' | b'-' | b'+', b'0'..=b'9', ..] => TokenKind::Number,
        _ if kind.contains("identifier") => TokenKind::Identifier,
        [b'(' | b')' | b',' | b':' | b';'] => TokenKind::Punctuation,
        _ if !node.is_named() && OPERATIONS.iter().any(|it| parent.contains(it)) => {
            TokenKind::Operator
        }
        _ if !node.is_named() && (parent.starts_with("unary_") || parent == "not_operator") => {
            TokenKind::UnaryOperator
        }
        [b'a'..=b'z' | b'A'..=b'Z', ..] | [b'#', _, ..] => TokenKind::Keyword,
        _ => TokenKind::Punctuation,
    })
}

/// In C, the name is at the end of a chain of declarators.
fn name_of(node: Node) -> Option<Node> {
    let inner = |it: &Node<'_>| it.kind().ends_with("_declarator");
    let fields = ["name", "declarator", "type"];
    let mut name = fields.iter().find_map(|it| node.child_by_field_name(it))?;
    while inner(&name) {
        name = (name.child_by_field_name("declarator")).or(name.named_child(0))?;
    }
    Some(name)
}

/// Python's decorators and Rust's attributes stand before the node that they belong to.
fn start_of(visit: Visit) -> usize {
    let is_mark = |it: &Node| it.is_extra() || ["decorator", "attribute_item"].contains(&it.kind());
    let before = std::iter::successors(visit.node.prev_sibling(), Node::prev_sibling);
    let marks = before.take_while(is_mark).filter(|it| !it.is_extra());
    marks.last().unwrap_or(visit.node).start_byte()
}
