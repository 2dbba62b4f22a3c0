//! An input or an expected output, known by its content. Small ones stay in memory.

use std::borrow::Cow;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;

use crate::error::{Error, Result};
use crate::model::Digest;
use crate::sandbox::Contents;
use crate::text;

const PREVIEW: usize = 400;

#[derive(Debug, Clone)]
pub struct Data {
    pub digest: Digest,
    pub size: ByteSize,
    /// It is meant as text, but programs in some languages cannot read or print it.
    pub is_not_utf8: bool,
    place: Place,
}

#[derive(Debug, Clone)]
enum Place {
    Memory(Arc<[u8]>),
    File {
        path: PathBuf,
        stamp: Stamp,
        needs_cleaning: bool,
        preview: String,
    },
}

/// Changes when a file is written.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Stamp(u64, i64, i64);

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self(file.len(), file.mtime(), file.mtime_nsec())
    }
}

impl Data {
    /// The most that is held in memory for each file of a contest.
    pub const SMALL: usize = 4 << 10;

    pub fn in_memory(bytes: &[u8]) -> Self {
        Self {
            digest: Digest::of_bytes(bytes),
            size: ByteSize(bytes.len() as u64),
            is_not_utf8: false,
            place: Place::Memory(bytes.into()),
        }
    }

    /// Unless `binary`, line endings and byte order marks are normalised.
    pub fn read(path: &Path, binary: bool) -> Result<Self> {
        Self::from_file(path, binary)
            .map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
    }

    fn from_file(path: &Path, binary: bool) -> io::Result<Self> {
        super::files::require_regular(path)?;
        let file = File::open(path)?;
        let stamp = Stamp::of(&file.metadata()?);
        let raw = Contents::of(&file)?;
        let binary = binary || text::is_binary(&raw);
        let bytes = if binary {
            Cow::Borrowed(&*raw)
        } else {
            text::clean_text(&raw)
        };
        let is_not_utf8 = !binary && str::from_utf8(&bytes).is_err();
        if bytes.len() <= Self::SMALL {
            return Ok(Self {
                is_not_utf8,
                ..Self::in_memory(&bytes)
            });
        }
        let needs_cleaning = !std::ptr::eq(&*bytes, &*raw);
        let place = Place::File {
            path: path.to_owned(),
            stamp,
            needs_cleaning,
            preview: text::clipped(&bytes, PREVIEW),
        };
        Ok(Self {
            digest: Digest::of_bytes(&bytes),
            size: ByteSize(bytes.len() as u64),
            is_not_utf8,
            place,
        })
    }

    /// Made visible; only the start of a large one.
    pub fn preview(&self) -> String {
        match &self.place {
            Place::Memory(bytes) => text::clipped(bytes, Self::SMALL),
            Place::File { preview, .. } => preview.clone(),
        }
    }

    /// Fails if the file is no longer the one that was hashed, or a result would be cached under the wrong key.
    pub fn with_bytes<T>(&self, work: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let (path, stamp, needs_cleaning) = match &self.place {
            Place::Memory(bytes) => return Ok(work(bytes)),
            Place::File {
                path,
                stamp,
                needs_cleaning,
                ..
            } => (path, stamp, *needs_cleaning),
        };
        let unreadable = |cause| Error::Host(format!("cannot read {}: {cause}", path.display()));
        let raw = File::open(path)
            .and_then(|file| Contents::of(&file))
            .map_err(unreadable)?;
        let result = if needs_cleaning {
            work(&text::clean_text(&raw))
        } else {
            work(&raw)
        };
        if Stamp::of(&fs::metadata(path).map_err(unreadable)?) != *stamp {
            return Err(Error::Host(format!(
                "{} changed during the grading: grade again",
                path.display()
            )));
        }
        Ok(result)
    }
}
