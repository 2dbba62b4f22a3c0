//! The last complete grading. It is a file of its own, so it outlives a damaged database.

use std::fs;
use std::io;
use std::path::Path;

use serde::Deserialize;

use super::{StoreError, files};
use crate::model::{GRADING_FORMAT, Grading};

pub fn save_grading(folder: &Path, grading: &Grading) -> Result<(), StoreError> {
    let path = folder.join(files::LAST_GRADING);
    // The inner buffer spares a dynamic call for every token.
    let write = |file: &mut dyn io::Write| {
        let mut file = io::BufWriter::new(file);
        serde_json::to_writer(&mut file, grading)?;
        io::Write::flush(&mut file)
    };
    files::write_atomically(&path, write).map_err(|cause| StoreError::from_io(&path, cause))
}

/// `None` before the first grading.
pub fn last_grading(folder: &Path) -> Result<Option<Grading>, StoreError> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let path = folder.join(files::LAST_GRADING);
    let json = match fs::read(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|cause| StoreError::from_io(&path, cause))?,
    };
    let grading = serde_json::from_slice::<Grading>(&json);
    let format = match &grading {
        Ok(grading) => grading.format,
        Err(_) => {
            serde_json::from_slice(&json).map_or(GRADING_FORMAT, |version: Version| version.format)
        }
    };
    if format > GRADING_FORMAT {
        return Err(StoreError::Newer {
            path,
            found: format,
            known: GRADING_FORMAT,
        });
    }
    grading
        .map(Some)
        .map_err(|cause| StoreError::DamagedGrading {
            path,
            cause: cause.to_string(),
        })
}
