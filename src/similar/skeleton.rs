//! The code that the jury gave to everyone, and that so says nothing about who worked with whom.

use std::collections::{BTreeMap, HashSet};

use super::fingerprints::{self, Fingerprint};
use super::sources;
use crate::input::files::paths_in;
use crate::input::names::folder_name;
use crate::language::{mentioned_names, normal_form};
use crate::model::{Language, Languages, Problem, ProgramFile};
use crate::program::{LinkPolicy, list_files, unpack};

/// The stems of what is handed out, in a problem's folder. The last two are the ICPC's and CMS's.
const HANDED_OUT: [&str; 5] = ["starter", "skeleton", "template", "attachments", "att"];

#[derive(Default)]
pub struct Skeleton {
    pub fingerprints: HashSet<Fingerprint>,
    /// A submission's function is in use if the jury's code mentions it.
    pub names: HashSet<String>,
}

impl Skeleton {
    pub fn of(problem: &Problem, languages: &[&Language], known: &Languages) -> Self {
        let (handed_out, mut skeleton) = (handed_out(problem, known), Self::default());
        // A starter in C serves those who write C++ too.
        let starters = handed_out.iter().filter_map(|it| known.of_file(&it.name));
        let all = languages.iter().copied().chain(starters.map(|it| &**it));
        for language in BTreeMap::from_iter(all.map(|it| (&it.id, it))).into_values() {
            let family = crate::language::family(language);
            let included = problem.language_policy.included_for(language);
            let files = (included.iter().chain(&handed_out))
                .filter(|it| language.is_source(&it.name) || family.is_header(&it.name));
            // Each is read alone, since a jury may hand out several versions of one program.
            for sources in files.filter_map(|it| sources::of_file(language, it).ok()) {
                let names = sources.outlines.iter().flat_map(mentioned_names);
                skeleton.names.extend(names.map(str::to_owned));
                let statements = normal_form(&sources.outlines, &skeleton.names);
                let found = fingerprints::of(sources.syntax, &statements);
                (skeleton.fingerprints).extend(found.iter().map(|it| it.fingerprint));
            }
        }
        skeleton
    }
}

fn handed_out(problem: &Problem, known: &Languages) -> Vec<ProgramFile> {
    let paths = paths_in(&problem.dir).unwrap_or_default().into_iter();
    let paths = paths.filter(|it| {
        let name = folder_name(it).to_lowercase();
        HANDED_OUT.contains(&name.split('.').next().unwrap_or_default())
    });
    let files = paths.flat_map(|it| list_files(&it, LinkPolicy::Anywhere).unwrap_or_default());
    let opened = |file| {
        let mut files = vec![file];
        unpack(&mut files, &problem.id, known).map_or(Vec::new(), |()| files)
    };
    files.flat_map(opened).collect()
}
