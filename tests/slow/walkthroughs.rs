//! Runs the commands of the walk-throughs in `docs/`.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines below it are part
//! of what it prints. It must exit with 0, unless it ends in `# exits with N`. A block whose first
//! line is a comment with a path under `course/` is that file.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{JUDGE, Ran};

fn follow(page: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut here = folder.path().to_owned();
    for block in page.split("```").skip(1).step_by(2) {
        let mut parts = block.splitn(3, '\n').skip(1);
        let name = parts.next().unwrap().trim_start_matches(['#', '/', ' ']);
        if name.starts_with("course/") {
            std::fs::create_dir_all(here.join(name).parent().unwrap()).unwrap();
            std::fs::write(here.join(name), parts.next().unwrap()).unwrap();
        }
    }
    let programs = Path::new(JUDGE).parent().unwrap().display();
    let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
    let blocks = page.split("```console").skip(1);
    let steps = blocks.flat_map(|block| block.split_once("```").unwrap().0.split("\n$ ").skip(1));
    let steps: Vec<&str> = steps.collect();
    assert_eq!(steps.len(), page.matches("\n$ ").count());
    assert!(steps.iter().any(|step| step.starts_with("judge ")));
    for step in steps {
        let lines: Vec<&str> = step.lines().collect();
        if let Some(folder) = lines[0].strip_prefix("cd ") {
            here.push(folder);
            continue;
        }
        let code = lines[0].split_once("# exits with ");
        let printed: Vec<&str> = lines[1..]
            .iter()
            .map(|line| line.trim_end_matches("..."))
            .collect();
        let mut shell = Command::new("sh");
        shell.args(["-c", lines[0]]).current_dir(&here);
        shell.env("PATH", &path).env_remove("COLUMNS");
        println!("$ {}", lines[0]);
        Ran::of(shell.stdin(Stdio::null()))
            .expect(code.map_or(0, |(_, code)| code.parse().unwrap()))
            .says(&printed);
    }
}

#[test]
fn the_organisers_walkthrough_works() {
    follow(include_str!("../../docs/organiser.md"));
}

#[test]
fn the_contestants_walkthrough_works() {
    follow(include_str!("../../docs/contestant.md"));
}

#[test]
fn the_problem_setters_walkthrough_works() {
    follow(include_str!("../../docs/problem-setter.md"));
}

#[test]
fn the_example_of_a_linked_grader_works() {
    follow(include_str!("../../docs/task-types.md"));
}

#[test]
fn the_course_guide_works() {
    follow(include_str!("../../docs/courses.md"));
}

#[test]
fn the_course_guides_first_recipe_takes_prompts_in_java() {
    if !crate::common::have("javac") {
        return;
    }
    let guide = include_str!("../../docs/courses.md");
    let recipe = guide
        .split("# course/problems/double/problem.toml")
        .nth(1)
        .unwrap();
    let contest = crate::common::Contest::new();
    contest.problem(
        "double",
        recipe.split("```").next().unwrap(),
        &[("1", "21\n", "42\n")],
    );
    for (who, factor) in [("right", 2), ("wrong", 3)] {
        let body = format!(
            r#"System.out.println("Enter a number from 1 to 100");
            System.out.println("Doubled, that is " + {factor} * new java.util.Scanner(System.in).nextInt());"#
        );
        contest.submit(
            who,
            "Main.java",
            format!("public class Main {{ public static void main(String[] a) {{ {body} }} }}"),
        );
    }
    contest
        .grade()
        .has("right", "AC", &[])
        .has("wrong", "WA", &["63"]);
}
