//! What Java asks of file names, and where a compiled program starts.

use crate::sandbox::File;

/// The top-level public type of a source, after which its file must be named.
pub fn public_type(source: &[u8]) -> Option<String> {
    let (mut rest, mut depth) = (source, 0i32);
    let (mut public, mut declaring) = (false, false);
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    while let [first, ..] = rest {
        let length = match rest {
            [b'/', b'/', ..] => end_of(rest, 2, b"\n", false),
            [b'/', b'*', ..] => end_of(rest, 2, b"*/", false),
            [b'"', b'"', b'"', ..] => end_of(rest, 3, b"\"\"\"", true),
            [b'"' | b'\'', ..] => end_of(rest, 1, &[*first], true),
            _ => rest.iter().take_while(|byte| is_word(byte)).count().max(1),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match token {
            b"{" | b"(" => depth += 1,
            b"}" | b")" => depth -= 1,
            _ if depth != 0 || !is_word(first) => {}
            name if declaring && public => return String::from_utf8(name.to_vec()).ok(),
            _ if declaring => declaring = false,
            b"public" => public = true,
            b"class" | b"interface" | b"enum" | b"record" => declaring = true,
            _ => {}
        }
        // What follows a package or import statement starts afresh.
        declaring &= token != b";";
    }
    None
}

fn end_of(text: &[u8], mut position: usize, closer: &[u8], escapes: bool) -> usize {
    while position < text.len() && !text[position..].starts_with(closer) {
        position += if escapes && text[position] == b'\\' {
            2
        } else {
            1
        };
    }
    (position + closer.len()).min(text.len())
}

/// The class to start from, read from the bytecode; `wanted` is one that was asked for by name.
pub fn main_class(files: &[File], wanted: Option<&str>) -> Result<String, String> {
    let classes = files.iter().filter(|file| {
        file.name
            .extension()
            .is_some_and(|extension| extension == "class")
    });
    let starters: Vec<Starter> = classes.filter_map(|file| starter(&file.bytes)).collect();
    let merit = |class: &Starter| {
        let simple_name = class.name.rsplit('.').next();
        (
            wanted.is_some() && (wanted == Some(&class.name) || wanted == simple_name),
            class.classic_main,
            simple_name == Some("Main"),
            class.public,
        )
    };
    let best = starters
        .iter()
        .map(merit)
        .max()
        .ok_or("no class has a method `public static void main(String[] args)`")?;
    let names: Vec<&str> = starters
        .iter()
        .filter(|class| merit(class) == best)
        .map(|class| class.name.as_str())
        .collect();
    match names[..] {
        [name] => Ok(name.to_owned()),
        _ => Err(format!(
            "several classes have a main method ({}): name the one to start from Main",
            names.join(", ")
        )),
    }
}

/// A class with a `main` method.
struct Starter {
    name: String,
    public: bool,
    /// Static and taking arguments, which every Java version can start.
    classic_main: bool,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(
            self.take(bytes)?
                .iter()
                .fold(0, |number, &byte| number << 8 | usize::from(byte)),
        )
    }

    /// Fields or methods, each as its flags and the constants with its name and descriptor.
    fn members(&mut self) -> Option<Vec<[usize; 3]>> {
        let member = |reader: &mut Self| {
            let head = [reader.number(2)?, reader.number(2)?, reader.number(2)?];
            for _ in 0..reader.number(2)? {
                reader.take(2)?;
                let length = reader.number(4)?;
                reader.take(length)?;
            }
            Some(head)
        };
        (0..self.number(2)?).map(|_| member(self)).collect()
    }
}

/// Follows chapter 4 of the Java Virtual Machine Specification.
fn starter(class_file: &[u8]) -> Option<Starter> {
    const PUBLIC: usize = 1;
    const STATIC: usize = 8;
    let mut reader = Reader(class_file.get(8..)?);
    let count = reader.number(2)?;
    let mut constants: Vec<&[u8]> = vec![&[]];
    while constants.len() < count {
        let tag = reader.number(1)?;
        let length = match tag {
            1 => reader.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        constants.push(reader.take(length)?);
        // Longs and doubles take two places.
        if matches!(tag, 5 | 6) {
            constants.push(&[]);
        }
    }
    let (flags, this_class) = (reader.number(2)?, reader.number(2)?);
    reader.take(2)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    reader.members()?;
    let classic = |[flags, name, descriptor]: [usize; 3]| match (
        *constants.get(name)?,
        *constants.get(descriptor)?,
    ) {
        (b"main", b"([Ljava/lang/String;)V") => Some(flags & STATIC != 0),
        (b"main", b"()V") => Some(false),
        _ => None,
    };
    let classic_main = reader.members()?.into_iter().filter_map(classic).max()?;
    let name = constants.get(Reader(constants.get(this_class)?).number(2)?)?;
    Some(Starter {
        name: String::from_utf8_lossy(name).replace('/', "."),
        public: flags & PUBLIC != 0,
        classic_main,
    })
}

#[cfg(test)]
mod tests {
    use super::public_type;

    #[test]
    fn finds_the_public_type_and_nothing_that_looks_like_it() {
        let cases = [
            ("public class Foo {}", Some("Foo")),
            (
                "package a.record; import b.C;\nfinal public\n/* class X */ class Größe<T> {}",
                Some("Größe"),
            ),
            (
                "// public class No\nclass A { public class Inner {} char c = '}'; }",
                None,
            ),
            (
                "class A { String s = \"} public class No \\\" \"; } public enum B {}",
                Some("B"),
            ),
            (
                "@Note(value = A.class) public record R(int x) {}",
                Some("R"),
            ),
            (
                "class A { String s = \"\"\"\n } \" public class No\"\"\"; }",
                None,
            ),
            ("public class /* never closed", None),
        ];
        for (source, expected) in cases {
            assert_eq!(
                public_type(source.as_bytes()).as_deref(),
                expected,
                "{source}"
            );
        }
    }
}
