//! The manual's recipe for serving each page to its owner alone, with the real nginx on loopback.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::common::{Contest, Ran, have, printing, wait_until};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn each_page_is_served_to_its_owner_alone() {
    if !["nginx", "curl", "openssl"].into_iter().all(have) {
        return;
    }
    let (manual, contest) = (
        include_str!("../../../docs/live.md"),
        Contest::expecting_ok(""),
    );
    let root = contest.root().display().to_string();
    let recipe = manual
        .split("```nginx\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let recipe = recipe
        .replace("/srv/contest", &root)
        .replace("8080", &address.to_string());
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {root}/www;"));
    let main = format!("daemon off; master_process off; pid {root}/pid; events {{}}");
    contest.write(
        "nginx.conf",
        format!(
            "{main} http {{ access_log off; {} {recipe} }}",
            folders.concat()
        ),
    );
    let add_user = manual
        .lines()
        .find(|it| it.contains("openssl passwd"))
        .unwrap();
    for who in ["ada", "bo", "cy"] {
        let line = add_user
            .replace("/srv/contest", &root)
            .replace("ada", who)
            .replace("PASSWORD", &format!("{who}-word"));
        Ran::of(Command::new("sh").args(["-c", &line])).expect(0);
    }
    contest
        .write("www/.keep", "")
        .submit("ada", "p", printing("secret of ada"))
        .submit("bo", "p", printing("ok"));
    let _watch = contest.watch_with(&[
        "--public",
        "--output",
        "www/index.html",
        "--feedback",
        "pages",
    ]);
    wait_until("both verdicts", || contest.read("out").lines().count() == 2);
    let mut nginx = Command::new("nginx");
    nginx
        .args(["-e", "stderr", "-p", &root, "-c", "nginx.conf"])
        .stderr(Stdio::null());
    let _server = Server(nginx.spawn().unwrap());
    wait_until("nginx listens", || TcpStream::connect(address).is_ok());

    let get = |user: &str, path: &str| {
        let mut curl = Command::new("curl");
        curl.args([
            "--silent",
            "--noproxy",
            "*",
            "--path-as-is",
            "--write-out",
            "%{http_code}",
        ]);
        curl.args(["--user", user].iter().filter(|_| !user.is_empty()));
        Ran::of(curl.arg(format!("http://{address}{path}")))
            .expect(0)
            .stdout
    };
    let own = get("ada:ada-word", "/team");
    assert!(
        own.contains("secret of ada") && own.ends_with("200"),
        "{own}"
    );
    let board = get("", "/");
    assert!(
        board.contains("Scoreboard") && board.ends_with("200") && !board.contains("secret of ada")
    );
    for (user, path, status) in [
        ("", "/team", "401"),
        ("ada:bo-word", "/team", "401"),
        ("bo/../ada:bo-word", "/team", "401"),
        ("cy:cy-word", "/team", "404"),
        ("bo:bo-word", "/team?ada", "200"),
        ("bo:bo-word", "/team/ada.html", "404"),
        ("bo:bo-word", "/ada.html", "404"),
        ("bo:bo-word", "/pages/ada.html", "404"),
        ("bo:bo-word", "/../pages/ada.html", "400"),
    ] {
        let reply = get(user, path);
        assert!(
            reply.ends_with(status) && !reply.contains("secret of ada"),
            "{user} {path}: {reply}"
        );
    }
}
