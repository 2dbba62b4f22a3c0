//! `judge similar` on 5,000 submissions to one problem.

use std::process::Stdio;

use bytesize::ByteSize;

use crate::common::Contest;
use crate::common::made_up::{Disguise, Syntax, program};
use crate::scale::measure;

const SUBMISSIONS: u64 = 5000;
/// About 100 lines before a disguise.
const FUNCTIONS: usize = 8;

pub fn run() {
    // A submission is a copy of the one whose number is the remainder.
    for (name, originals) in [("100 copies", SUBMISSIONS - 100), ("all copies of one", 1)] {
        let contest = Contest::expecting_ok("");
        for number in 0..SUBMISSIONS {
            let disguise = match number < originals {
                true => Disguise::default(),
                false => Disguise::ALL,
            };
            let source = program(Syntax::C, number % originals, FUNCTIONS, disguise, number);
            contest.submit(&format!("c{number}"), "p.c", source);
        }
        let mut command = contest.command(&["similar", "--output", "page.html"]);
        let listing = std::fs::File::create(contest.path("listing.txt")).unwrap();
        let measured = measure(command.stdout(listing).stderr(Stdio::null()));
        let listing = contest.read("listing.txt");
        println!(
            "{name}: {:.1} s, {} resident, a page of {}. {}",
            measured.seconds,
            measured.memory,
            ByteSize(contest.read("page.html").len() as u64),
            listing
                .lines()
                .find(|it| it.starts_with("Compared"))
                .unwrap(),
        );
    }
}
