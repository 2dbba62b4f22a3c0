//! Every verdict, from real programs run by the real binary.

use crate::common::{Contest, SUM, c};

#[test]
fn each_kind_of_failure_has_its_verdict_and_stops_no_other() {
    let contest = Contest::expecting_ok("time_limit = 0.2\nmemory_limit = 64\noutput_limit = 1");
    let programs = [
        ("right", r#"puts("ok");"#, "AC", ""),
        ("wrong", r#"puts("no");"#, "WA", "line 1, word 1"),
        ("spins", "for (;;);", "TLE", "still computing"),
        ("sleeps", "pause();", "TLE", "idle"),
        ("stops-itself", "raise(SIGSTOP);", "TLE", "idle"),
        (
            "hog",
            "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) p[i] = 1; puts(\"ok\");",
            "MLE",
            "64.0 MiB",
        ),
        (
            "floods",
            "static char b[1 << 16]; for (int i = 0; i < 4000; i++) write(1, b, sizeof b);",
            "OLE",
            "1.0 MiB",
        ),
        (
            "floods-deaf",
            "static char b[1 << 16]; signal(SIGXFSZ, SIG_IGN); for (;;) write(1, b, sizeof b);",
            "OLE",
            "",
        ),
        ("segfaults", "*(volatile int *)0 = 1;", "RTE", "SIGSEGV"),
        (
            "divides",
            "volatile int zero = 0; if (argc / zero) puts(\"\"); raise(SIGFPE);",
            "RTE",
            "division",
        ),
        ("asserts", "assert(argc == 0);", "RTE", "Assertion"),
        ("exits", r#"puts("ok"); return 3;"#, "RTE", "exit code 3"),
        ("typo", "int x = ;", "CE", "p.c:"),
    ];
    for (name, body, ..) in programs {
        contest.submit(name, "p.c", c(body));
    }
    // CPU time is measured in a virtual machine too, where touching memory can be slow.
    contest.problem(
        "roomy",
        "time_limit = 10\nmemory_limit = 64",
        &[("1", "", "ok\n")],
    );
    std::fs::rename(
        contest.path("submissions/hog/p.c"),
        contest.path("submissions/hog/roomy.c"),
    )
    .unwrap();
    let report = contest.grade();
    for (name, _, verdict, text) in programs {
        report.has(name, verdict, &[text]);
    }
    let screen = contest.judge(&["report"]).expect(0).stdout;
    for (name, _, verdict, _) in programs {
        let row = screen
            .lines()
            .find(|line| line.split_whitespace().next() == Some(name))
            .unwrap();
        assert!(row.contains(verdict), "{row}");
    }
}

#[test]
fn a_missing_toolchain_is_a_judge_error_for_its_entries_alone() {
    let contest = Contest::sum();
    contest.write("judge.toml", "[languages.zig]\nextensions = ['zig']\nrun = ['no-such-zig', '{main}']\ninstall = 'install Zig'");
    contest
        .submit("ada", "sum.zig", "")
        .submit("bob", "sum.c", SUM);
    let report = contest.judge(&["grade", "--json"]).expect(3).report();
    report
        .has("ada", "JE", &["no-such-zig", "install Zig"])
        .has("bob", "AC", &[]);
    assert!(report.of("ada")["score"].is_null());
}

#[test]
fn a_broken_toolchain_is_no_compile_error() {
    let contest = Contest::sum();
    contest
        .write(
            "judge.toml",
            "[languages.c]\ncompile = 'cc --no-such-flag -o {output} {sources}'",
        )
        .submit("ada", "sum.c", SUM);
    contest.judge(&["grade", "--json"]).expect(3).report().has(
        "ada",
        "JE",
        &["even an empty program", "no-such-flag"],
    );
}

#[test]
fn unread_input_and_full_pipes_stall_nothing() {
    let contest = Contest::new();
    let megabyte = "x".repeat(1 << 20) + "\n";
    contest.problem("p", "", &[("1", &"1 ".repeat(5 << 20), &megabyte)]);
    contest.submit("ada", "p.c", c("static char b[1 << 20]; memset(b, 'x', sizeof b); fwrite(b, 1, sizeof b, stderr); fwrite(b, 1, sizeof b, stdout);"));
    contest.grade().has("ada", "AC", &[]);
}

#[test]
fn the_output_limit_grows_with_the_answer() {
    let contest = Contest::new();
    let print = |mebibytes| {
        c(&format!(
            "for (int i = 0; i < {mebibytes} << 10; i++) printf(\"%01023d\\n\", 0);"
        ))
    };
    contest
        .write("problems/p/tests/1.in", "")
        .write("problems/p/problem.toml", "time_limit = 10")
        .write("problems/p/reference.c", print(10));
    contest
        .submit("same", "p.c", print(10))
        .submit("more", "p.c", print(19))
        .submit("endless", "p.c", print(21));
    contest
        .grade()
        .has("same", "AC", &[])
        .has("more", "WA", &[])
        .has("endless", "OLE", &["20.0 MiB"]);
}

#[test]
fn a_program_starts_with_default_signals_whatever_the_judge_inherited() {
    let contest = Contest::expecting_ok("");
    let body = r#"sigset_t blocked; struct sigaction action; sigprocmask(SIG_BLOCK, 0, &blocked);
        for (int s = 1; s < 32; s++) if (sigismember(&blocked, s) || (!sigaction(s, 0, &action) && action.sa_handler != SIG_DFL)) return s;
        for (int fd = 3; fd < 1024; fd++) if (fcntl(fd, F_GETFD) != -1) return 100;
        puts("ok");"#;
    contest.submit("ada", "p.c", c(body));
    let mut shell = contest.shell("trap '' HUP QUIT USR1; exec judge grade --json 7<judge.toml");
    crate::common::Ran::of(&mut shell)
        .expect(0)
        .report()
        .has("ada", "AC", &[]);
}

#[test]
fn cpu_time_covers_every_thread() {
    let contest = Contest::expecting_ok("time_limit = 0.5");
    let work = "#include <time.h>\nvoid *work(void *_) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_nsec < NANOS); return 0; }\n";
    let main = c(
        r#"pthread_t t[4]; for (int i = 0; i < 4; i++) if (pthread_create(t + i, 0, work, 0)) return 1;
        for (int i = 0; i < 4; i++) pthread_join(t[i], 0); puts("ok");"#,
    );
    contest
        .submit(
            "light",
            "p.c",
            format!("#define NANOS 25000000\n{work}{main}"),
        )
        .submit(
            "heavy",
            "p.c",
            format!("#define NANOS 250000000\n{work}{main}"),
        );
    let report = contest.grade();
    report.has("light", "AC", &[]).has("heavy", "TLE", &[]);
    assert!(report.of("light")["cases"][0]["cpu_ms"].as_f64().unwrap() >= 100.0);
}

fn computing_for(seconds: f64) -> String {
    c(&format!(
        "while (clock() < {seconds} * CLOCKS_PER_SEC); puts(\"ok\");"
    ))
}

#[test]
fn a_run_just_over_the_limit_is_run_again_alone() {
    let contest = Contest::expecting_ok("time_limit = 0.4");
    contest
        .submit("close", "p.c", computing_for(0.44))
        .submit("far", "p.c", computing_for(2.0))
        .submit("under", "p.c", computing_for(0.28));
    let report = contest.grade();
    report
        .has("close", "TLE", &["run again alone"])
        .equals("close", "/cases/0/rerun", true)
        .has("far", "TLE", &[])
        .has("under", "AC", &[]);
}

#[test]
fn waiting_for_a_core_does_not_cause_a_timeout() {
    let contest = Contest::new();
    // Sixteen runs on one core need 2.2 s together, and the wall-clock limit is 1.4 s.
    for case in 0..16 {
        contest.problem(
            "p",
            "time_limit = 0.2\nmemory_limit = 32",
            &[(&case.to_string(), &format!("{case}\n"), "ok\n")],
        );
    }
    contest.submit_prebuilt("ada", "p", &computing_for(0.14));
    let mut one_core = rustix::thread::CpuSet::new();
    one_core.set(rustix::thread::sched_getcpu());
    rustix::thread::sched_setaffinity(None, &one_core).unwrap();
    let report = contest.grade_with(&["--jobs", "16"]);
    // The first to start may end before the others get going.
    let cases = report
        .has("ada", "AC", &[])
        .field("ada", "/cases")
        .as_array()
        .unwrap();
    let waited = |it: &serde_json::Value| it["message"].as_str().unwrap().contains("for a core");
    assert!(cases.iter().any(|it| it["rerun"] == true && waited(it)));
}

#[test]
fn memory_counts_when_it_is_touched() {
    let contest = Contest::expecting_ok("memory_limit = 128\ntime_limit = 10");
    let global = |touch: &str| {
        format!(
            "volatile char big[800 << 20];\n{}",
            c(&format!("{touch} puts(\"ok\");"))
        )
    };
    let recursion = |depth: u32| {
        format!(
            "int dive(int n) {{ volatile char pad[40]; pad[0] = 1; return n ? dive(n - 1) + pad[0] : 0; }}\n{}",
            c(&format!("if (dive({depth})) puts(\"ok\");"))
        )
    };
    contest
        .submit("untouched", "p.c", global("big[5] = 1;"))
        .submit("touched", "p.c", global("for (int i = 0; i < 800 << 20; i += 4096) big[i] = 1;"))
        .submit("reserved", "p.c", c(r#"if (mmap(0, 64L << 30, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED) puts("ok");"#))
        .submit("deep", "p.c", recursion(1_000_000))
        .submit("endless", "p.c", recursion(10_000_000));
    let report = contest.grade();
    report
        .has("untouched", "AC", &[])
        .has("touched", "MLE", &[])
        .has("reserved", "AC", &[])
        .has("deep", "AC", &[])
        .has("endless", "MLE", &["stack"]);
}

#[test]
fn neither_the_input_nor_the_judge_counts_as_a_programs_memory() {
    let contest = Contest::new();
    contest.problem(
        "p",
        "memory_limit = 32\ntime_limit = 10",
        &[("1", &"123456789\n".repeat(10_000_000), "ok\n")],
    );
    contest.submit("ada", "p.c", c(r#"static char b[1 << 16]; long all = 0, n; while ((n = read(0, b, sizeof b)) > 0) all += n; if (all == 100000000) puts("ok");"#));
    for _cold_then_warm in 0..2 {
        contest.grade_with(&["--fresh"]).has("ada", "AC", &[]);
    }
}

#[test]
fn a_compiler_has_limits_of_its_own_and_they_are_named() {
    let contest = Contest::expecting_ok("");
    contest
        .write("judge.toml", "[compiler]\noutput_limit = 4")
        .submit(
            "ada",
            "p.c",
            format!("char big[50 << 20] = {{1}};\n{}", c("return big[argc];")),
        );
    contest.grade().has("ada", "CE", &["size limit of 4.0 MiB"]);

    // A language whose compiler is the submission itself, run by the shell.
    contest.write("judge.toml", "[compiler]\ntime_limit = 1\nmemory_limit = 32\n[languages.sh]\nextensions = ['sh']\ncompile = 'sh {main}'\nrun = 'echo ok'");
    std::fs::remove_dir_all(contest.path("submissions")).unwrap();
    contest
        .submit("slow", "p.sh", "sleep 15 & sleep 15")
        .submit(
            "large",
            "p.sh",
            "(dd if=/dev/zero bs=100M count=1 | sleep 15); true",
        )
        .submit("fine", "p.sh", "true");
    contest
        .grade()
        .has("slow", "CE", &["time limit of 1 s"])
        .has("large", "CE", &["memory limit of 32.0 MiB"])
        .has("fine", "AC", &[]);
}

#[test]
fn a_compile_error_is_ce_whatever_it_quotes_and_quotes_the_source_unchanged() {
    let contest = Contest::sum();
    contest
        .submit("disk", "sum.c", "#error No space left on device\n")
        .submit(
            "quoted",
            "sum.c",
            "int main() { return domain.count + remain.c; }\n",
        );
    contest.grade().has("disk", "CE", &[]).has(
        "quoted",
        "CE",
        &["sum.c:1", "domain.count + remain.c"],
    );
}

#[test]
fn global_arrays_too_large_to_load_are_over_the_memory_limit() {
    let contest = Contest::expecting_ok("");
    let source = format!(
        "volatile char table[1L << 42];\n{}",
        c("return table[argc] + 1;")
    );
    contest.submit("a", "p.c", source);
    // Where the kernel always overcommits, the program loads and ends with its own code.
    let overcommits = std::fs::read("/proc/sys/vm/overcommit_memory").unwrap() == b"1\n";
    let (verdict, cause) = if overcommits {
        ("RTE", "exit code 1")
    } else {
        ("MLE", "global arrays")
    };
    contest.grade().has("a", verdict, &[cause]);
}

#[test]
fn a_tiny_or_huge_memory_limit_fails_no_small_program() {
    let threaded = format!(
        "void *work(void *it) {{ return it; }}\n{}",
        c(r#"pthread_t it; assert(!pthread_create(&it, 0, work, 0)); puts("ok");"#)
    );
    for limit in [4, 1 << 20] {
        let contest = Contest::expecting_ok(&format!("memory_limit = {limit}"));
        let report = contest.submit("a", "p.c", &threaded).grade();
        report.has("a", "AC", &[]);
        assert_eq!(report.warns("of memory free"), limit > 4);
    }
}

#[test]
fn the_shells_soft_limits_are_lifted_and_its_hard_ones_warned_of() {
    let contest = Contest::expecting_ok("");
    let check = r#"struct rlimit cpu; getrlimit(RLIMIT_CPU, &cpu); if (cpu.rlim_cur == cpu.rlim_max) puts("ok");"#;
    contest.submit_prebuilt("a", "p", &c(check));
    let mut shell = contest.shell("ulimit -S -t 100 && ulimit -f 25000 && judge grade --json");
    let ran = crate::common::Ran::of(&mut shell).expect(0);
    ran.says(&["hard limits", "-Hf"])
        .report()
        .has("a", "AC", &[]);
}

#[test]
fn waiting_for_standard_error_to_be_read_does_not_cause_a_timeout() {
    let contest = Contest::new();
    contest.write("problems/p/problem.toml", "time_limit = 0.3");
    for case in 0..12 {
        contest
            .write(format!("problems/p/tests/{case}.in"), format!("{case}\n"))
            .write(format!("problems/p/tests/{case}.ans"), "ok\n");
    }
    let chatter = r#"static char much[1 << 20]; while (clock() < CLOCKS_PER_SEC / 8) write(2, much, sizeof much); puts("ok");"#;
    contest.submit_prebuilt("a", "p", &c(chatter));
    contest.grade_with(&["--jobs", "12"]).has("a", "AC", &[]);
}
