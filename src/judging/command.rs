//! Fills in a language's command. Words stay words: no shell is involved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::source::OUTPUT;
use super::{Recipe, Toolchain};
use crate::sandbox::{self, Command, Limits};

/// The most that the JVM takes for `-Xss`.
const LARGEST_MANAGED_STACK: ByteSize = ByteSize::gib(1);

pub(super) struct Blanks<'a> {
    pub recipe: &'a Recipe,
    /// Where the program's files lie.
    pub dir: &'a Path,
    pub scratch: &'a Path,
    pub sources: &'a [PathBuf],
    pub main: Option<&'a Path>,
    pub class: Option<&'a str>,
    /// The problem's limit, without the language's allowance.
    pub memory: ByteSize,
}

impl Blanks<'_> {
    pub fn command(
        &self,
        template: &[impl AsRef<str>],
        args: &[String],
        limits: Limits,
    ) -> Command {
        let mut words = Vec::new();
        for (position, word) in template.iter().map(AsRef::as_ref).enumerate() {
            match self
                .toolchain()
                .and_then(|toolchain| toolchain.programs.get(word))
            {
                Some(program) if position == 0 => words.push(program.into()),
                _ if word == "{sources}" => words.extend(
                    self.sources
                        .iter()
                        .map(|source| self.dir.join(source).into()),
                ),
                _ => words.push(self.fill(word)),
            }
        }
        words.extend(args.iter().map(OsString::from));
        Command {
            args: words,
            environment: self.environment(),
            limits,
        }
    }

    fn toolchain(&self) -> Option<&Toolchain> {
        match self.recipe {
            Recipe::Language(toolchain) => Some(toolchain),
            Recipe::Prebuilt | Recipe::Scripted => None,
        }
    }

    /// The same on every host, whatever the judge's own is.
    fn environment(&self) -> Vec<OsString> {
        let mut path = OsString::from("PATH=");
        for folder in self
            .toolchain()
            .iter()
            .flat_map(|toolchain| toolchain.programs.values())
            .filter_map(|program| program.parent())
        {
            path.extend([folder.as_os_str(), ":".as_ref()]);
        }
        path.push("/usr/local/bin:/usr/bin:/bin");
        let own = self
            .recipe
            .language()
            .into_iter()
            .flat_map(|language| &language.environment);
        let mut environment: Vec<OsString> = own
            .map(|(name, value)| self.fill(&format!("{name}={value}")))
            .collect();
        let fixed = [
            "LANG=C.UTF-8",
            "LC_ALL=C.UTF-8",
            "TZ=UTC",
            // The leak check needs a second process, and would fail a correct program.
            "ASAN_OPTIONS=detect_leaks=0",
            "HOME={scratch}",
            "TMPDIR={scratch}",
        ]
        .map(|setting| self.fill(setting));
        let name = |setting: &OsString| {
            setting
                .as_encoded_bytes()
                .split(|&byte| byte == b'=')
                .next()
                .map(<[u8]>::to_vec)
        };
        let overridden: Vec<_> = environment.iter().map(name).collect();
        environment.extend(
            fixed
                .into_iter()
                .chain([path])
                .filter(|setting| overridden.is_empty() || !overridden.contains(&name(setting))),
        );
        environment
    }

    /// One pass, so that braces in a file's name are never filled in again.
    fn fill(&self, mut word: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some((before, rest)) = word.split_once('{') {
            filled.push(before);
            match rest
                .split_once('}')
                .and_then(|(name, after)| Some((self.value(name)?, after)))
            {
                Some((value, after)) => {
                    filled.push(value);
                    word = after;
                }
                None => {
                    filled.push("{");
                    word = rest;
                }
            }
        }
        filled.push(word);
        filled
    }

    fn value(&self, name: &str) -> Option<OsString> {
        let allowance = self
            .recipe
            .language()
            .map_or(0, |language| language.memory_allowance.as_u64());
        let memory = self.memory.min(sandbox::largest_reservation());
        Some(match name {
            "dir" => self.dir.into(),
            "scratch" => self.scratch.into(),
            "output" => self.dir.join(OUTPUT).into(),
            "main" => self.dir.join(self.main?).into(),
            "sources" => self.dir.join(self.sources.first()?).into(),
            "class" => self.class?.into(),
            "toolchain" => self.toolchain()?.home.clone().into(),
            "heap_mib" => ((memory.as_u64() + allowance / 3) >> 20).to_string().into(),
            "stack_kib" => {
                // A runtime must see its stack end before the kernel does.
                let hosts = sandbox::largest_stack().map_or(LARGEST_MANAGED_STACK, |stack| {
                    ByteSize(stack.as_u64() / 8 * 7)
                });
                (memory.min(LARGEST_MANAGED_STACK).min(hosts).as_u64() >> 10)
                    .to_string()
                    .into()
            }
            _ => return None,
        })
    }
}
