//! A static web server on the loopback interface, for one file.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

/// It serves the file at `/board/`, as a server does that maps an address to a file.
pub struct Server {
    address: SocketAddr,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    /// Until this is set, every version of the file seems to be written in the present second.
    is_later: AtomicBool,
    is_stopped: AtomicBool,
    not_modified: AtomicUsize,
    hasher: RandomState,
}

impl Server {
    pub fn start(file: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, state) = (listener.local_addr().unwrap(), Arc::<State>::default());
        let shared = state.clone();
        std::thread::spawn(move || {
            let streams = listener.incoming().flatten();
            for stream in streams.take_while(|_| !shared.is_stopped.load(SeqCst)) {
                let (file, state) = (file.clone(), shared.clone());
                // A browser opens connections that it does not use.
                std::thread::spawn(move || answer(stream, &file, &state));
            }
        });
        Self { address, state }
    }

    pub fn url(&self) -> String {
        format!("http://{}/board/", self.address)
    }

    /// From now on the file is old, and each version of it has its own tag.
    pub fn let_time_pass(&self) {
        self.state.is_later.store(true, SeqCst);
    }

    pub fn not_modified(&self) -> usize {
        self.state.not_modified.load(SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.is_stopped.store(true, SeqCst);
        _ = TcpStream::connect(self.address);
    }
}

fn answer(mut stream: TcpStream, file: &Path, state: &State) -> io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let is_page = (request.first()).is_some_and(|it| it.starts_with("GET /board/ "));
    let content = std::fs::read_to_string(file);
    let (minute, tag) = match state.is_later.load(SeqCst) {
        true => (1, state.hasher.hash_one(content.as_ref().ok())),
        false => (0, 0),
    };
    let condition = format!("If-None-Match: \"{tag}\"");
    let (status, body) = match content {
        _ if !is_page => ("204 No Content", String::new()),
        Err(_) => ("404 Not Found", "<html>Not found</html>".into()),
        Ok(_) if request.iter().any(|it| it.eq_ignore_ascii_case(&condition)) => {
            state.not_modified.fetch_add(1, SeqCst);
            ("304 Not Modified", String::new())
        }
        Ok(page) => ("200 OK", page),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Type: text/html\r\n\
         Content-Length: {}\r\nETag: \"{tag}\"\r\nDate: Sun, 01 Mar 2026 10:0{minute}:00 GMT\r\n\
         Last-Modified: Sun, 01 Mar 2026 10:00:00 GMT\r\n\r\n",
        body.len()
    );
    stream.write_all((head + &body).as_bytes())
}
