//! A hard `ulimit` is the host's fault, however a runtime words it, and if it says nothing.

use crate::common::{Contest, Ran, c, have};

/// Each program writes 6 MiB, and then its answer.
fn assert_judge_error_under(kibibytes: u32, extension: &str, programs: &[(&str, &str)]) {
    let settings = "time_limit = 10\ncompare.mode = \"tokens\"";
    let contest = Contest::expecting_ok(settings);
    let to_file = format!("{settings}\n[io]\noutput = \"q.out\"");
    contest.problem("q", &to_file, &[("1", "\n", "ok\n")]);
    for (name, source) in programs {
        let problem = if source.contains("q.out") { "q" } else { "p" };
        contest.submit(name, &format!("{problem}.{extension}"), source);
    }
    let mut shell = contest.shell(&format!("ulimit -f {kibibytes} && judge grade --json"));
    let (limited, free) = (Ran::of(&mut shell).report(), contest.grade());
    for (name, _) in programs {
        limited.has(name, "JE", &[]);
        free.has(name, "AC", &[]);
    }
}

#[test]
fn in_go() {
    if !have("go") {
        return;
    }
    let program = |body| {
        let start = r#"package main; import ("fmt"; "os"); func main() { _ = os.Args;"#;
        format!(r#"{start} gap := fmt.Sprintf("%*s", 1<<19, ""); {body} }}"#)
    };
    let says = program(
        r#"f, _ := os.Create("big"); for i := 0; i < 12; i++ { if _, e := f.WriteString(gap); e != nil { panic(e) } }; fmt.Println("ok")"#,
    );
    let silent = program(r#"for i := 0; i < 12; i++ { fmt.Print(gap) }; fmt.Println("ok")"#);
    assert_judge_error_under(1000, "go", &[("builds", &silent)]);
    assert_judge_error_under(5000, "go", &[("says", &says), ("silent", &silent)]);
}

#[test]
fn in_javascript() {
    if have("node") {
        let says = "require('fs').writeFileSync('big', Buffer.alloc(6 << 20)); console.log('ok')";
        let silent = "console.log(' '.repeat(6 << 20) + 'ok')";
        assert_judge_error_under(5000, "js", &[("says", says), ("silent", silent)]);
    }
}

#[test]
fn in_java() {
    if have("javac") {
        let printing_to = |stream| {
            format!(
                r#"class A {{ public static void main(String[] a) throws Exception {{ {stream}.println(" ".repeat(6 << 20) + "ok"); }} }}"#
            )
        };
        let stdout = printing_to("System.out");
        let file = printing_to(r#"new java.io.PrintStream("q.out")"#);
        assert_judge_error_under(5000, "java", &[("stdout", &stdout), ("file", &file)]);
    }
}

#[test]
fn what_a_limit_on_memory_may_have_caused_is_pending_and_nothing_else() {
    if !have("python3") || !have("javac") {
        return;
    }
    let contest = Contest::expecting_ok("time_limit = 10");
    let reserves =
        r#"for (int i = 0; i < 20; i++) *(volatile char *)malloc(200 << 20) = 1; puts("ok");"#;
    let java = r#"class A { public static void main(String[] a) { System.out.println("ok"); } }"#;
    contest
        .submit("c", "p.c", c(reserves))
        .submit(
            "python",
            "p.py",
            "x = [bytes(200 << 20) for _ in range(20)]; print('ok')",
        )
        .submit("java", "p.java", java)
        .submit("typo", "p.c", "int main() { return x; }")
        .submit("divides", "p.py", "1 / 0")
        .submit("wrong", "p.c", c(r#"puts("no");"#));
    for (flag, pending) in [("v", &["c", "python", "java"][..]), ("d", &["c", "python"])] {
        let command = format!("ulimit -{flag} 1500000 && judge grade --json --jobs 1");
        let report = Ran::of(&mut contest.shell(&command)).expect(3).report();
        for name in pending {
            report.has(name, "JE", &[&format!("ulimit -H{flag}")]);
        }
        report
            .has("typo", "CE", &[])
            .has("divides", "RTE", &[])
            .has("wrong", "WA", &[]);
    }
    contest
        .grade()
        .has("c", "AC", &[])
        .has("python", "AC", &[])
        .has("java", "AC", &[]);
    contest.submit("aborts", "p.c", c("assert(0);"));
    let ample = "ulimit -v 900000000 && judge grade --json --contestant aborts";
    Ran::of(&mut contest.shell(ample))
        .expect(0)
        .report()
        .has("aborts", "RTE", &[]);
}

#[test]
fn what_a_limit_on_the_stack_or_on_files_may_have_caused_is_pending() {
    if !have("python3") || !have("javac") {
        return;
    }
    let contest = Contest::expecting_ok("time_limit = 10");
    let c_deep = r#"#include <stdio.h>
        int f(int n) { volatile char pad[1000]; pad[0] = n; return n ? f(n - 1) + pad[0] : 0; }
        int main() { f(100000); puts("ok"); }"#;
    let java_deep = r#"class A { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }
        public static void main(String[] a) { f(5000000); System.out.println("ok"); } }"#;
    let opens = "x = [open(__file__) for _ in range(500)]; print('ok')";
    contest
        .submit("c", "p.c", c_deep)
        .submit("java", "p.java", java_deep)
        .submit("opens", "p.py", opens)
        .submit("null", "p.c", c("*(volatile int *)0 = 1;"));
    let limited = "ulimit -s 65536 && ulimit -n 300 && judge grade --json --jobs 1";
    (Ran::of(&mut contest.shell(limited)).expect(3).report())
        .has("c", "JE", &["ulimit -Hs"])
        .has("java", "JE", &["ulimit -Hs"])
        .has("opens", "JE", &["ulimit -Hn"])
        .has("null", "RTE", &[]);
    let report = contest.grade();
    for name in ["c", "java", "opens"] {
        report.has(name, "AC", &[]);
    }
}

#[test]
fn a_sanitizer_that_gets_no_address_space_is_pending() {
    for settings in [
        "[build]\nsanitize = true",
        "[languages.c]\ncompile = 'cc -fsanitize=address {sources} -o {output}'",
    ] {
        let contest = Contest::expecting_ok(settings);
        contest.submit("ada", "p.c", c(r#"puts("ok");"#));
        let limited = "ulimit -v 67108864 && judge grade --json";
        let report = Ran::of(&mut contest.shell(limited)).expect(3).report();
        report.has("ada", "JE", &["ulimit -Hv"]);
        contest.grade().has("ada", "AC", &[]);
    }
}
