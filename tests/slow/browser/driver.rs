//! Drives a headless Chromium or Firefox through WebDriver, with blocking calls.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::key::Key;
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use url::Url;

use crate::common::{have, wait_until};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Brand {
    Chromium,
    Firefox,
}

/// One tab. A dialog fails the test. In Chromium, so does an error in a page's script or a request
/// that fails or that the page's policy forbids.
pub struct Browser {
    brand: Brand,
    client: Client,
    runtime: Runtime,
    _driver: Driver,
}

/// A running `chromedriver` or `geckodriver`.
struct Driver(Child);

impl Browser {
    /// Returns `None` if the browser is missing and the test may be skipped.
    pub fn start(brand: Brand) -> Option<Self> {
        let (program, capabilities) = match brand {
            Brand::Chromium => ("chromedriver", chromium_capabilities()),
            Brand::Firefox => (
                "geckodriver",
                json!({"moz:firefoxOptions": {"args": ["-headless"]}}),
            ),
        };
        if !have(program) {
            return None;
        }
        let (driver, address) = Driver::start(program);
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().build().unwrap();
        let mut session = ClientBuilder::new(HttpConnector::new());
        session.capabilities(serde_json::from_value(capabilities).unwrap());
        let browser = Self {
            brand,
            client: runtime.block_on(session.connect(&address)).unwrap(),
            runtime,
            _driver: driver,
        };
        browser.resize(1280, 800);
        Some(browser)
    }

    /// Waits for a command, and then until its effect has been painted.
    #[track_caller]
    fn act<T, E: std::fmt::Debug>(&self, command: impl Future<Output = Result<T, E>>) {
        self.runtime.block_on(command).unwrap();
        self.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
        if self.brand == Brand::Chromium {
            let log = self.post("se/log", json!({"type": "browser"}));
            assert_eq!(log, json!([]), "the page logged errors");
        }
    }

    fn post(&self, path: &'static str, body: Value) -> Value {
        let reply = self.client.issue_cmd(Extension { path, body });
        self.runtime.block_on(reply).unwrap()
    }

    /// Sets Chromium's media type or features, which WebDriver has no command for.
    pub fn emulate(&self, media: Value) {
        let command = json!({"cmd": "Emulation.setEmulatedMedia", "params": media});
        self.post("goog/cdp/execute", command);
    }

    pub fn resize(&self, width: u32, height: u32) {
        if self.brand == Brand::Firefox {
            return self.act(self.client.set_window_size(width, height));
        }
        // Chromium's window cannot be as narrow as a phone.
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.post("goog/cdp/execute", command);
    }

    pub fn open(&self, page: &Path) {
        self.visit(Url::from_file_path(page).unwrap().as_str());
    }

    pub fn visit(&self, url: &str) {
        self.act(self.client.goto(url));
    }

    /// Lets pass the errors so far, such as the requests that a test made fail.
    pub fn forget_errors(&self) {
        if self.brand == Brand::Chromium {
            self.post("se/log", json!({"type": "browser"}));
        }
    }

    /// Goes to another address within the open page.
    pub fn follow(&self, fragment: &str) {
        self.act(
            self.client
                .execute("location.hash = arguments[0]", vec![json!(fragment)]),
        );
    }

    pub fn back(&self) {
        self.act(self.client.back());
    }

    pub fn reload(&self) {
        self.act(self.client.refresh());
    }

    #[track_caller]
    pub fn eval(&self, script: &str) -> Value {
        let value = (self.client).execute("return (0, eval)(arguments[0])", vec![json!(script)]);
        self.runtime.block_on(value).unwrap()
    }

    /// Waits for what a page does in its own time, such as going back.
    #[track_caller]
    pub fn wait_for_title(&self, start: &str) {
        let title = || self.eval("document.title");
        wait_until(start, || title().as_str().unwrap().starts_with(start));
    }

    /// The text of each visible element that matches.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let script = format!("{all}.filter(it => it.checkVisibility()).map(it => it.textContent)");
        serde_json::from_value(self.eval(&script)).unwrap()
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let script = "document.querySelector(arguments[0]).click()";
        self.act(self.client.execute(script, vec![json!(selector)]));
    }

    pub fn press(&self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.tap(key.into()));
    }

    pub fn type_text(&self, text: &str) {
        text.chars().for_each(|character| self.tap(character));
    }

    fn tap(&self, value: char) {
        let keyboard = KeyActions::new("keyboard".into());
        let actions = (keyboard.then(KeyAction::Down { value })).then(KeyAction::Up { value });
        self.act(self.client.perform_actions(actions));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.runtime.block_on(self.client.clone().close());
    }
}

fn chromium_capabilities() -> Value {
    let mut args = vec!["--headless", "--disable-gpu", "--disable-component-update"];
    // As root, Chromium cannot use its own sandbox.
    args.extend(
        rustix::process::geteuid()
            .is_root()
            .then_some("--no-sandbox"),
    );
    json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "SEVERE"}})
}

impl Driver {
    /// Also returns its address. It picks a free port on the loopback interface and prints it.
    fn start(program: &str) -> (Self, String) {
        let mut command = Command::new(program);
        command.arg("--port=0").stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut driver = Self(command.spawn().unwrap());
        let mut lines = BufReader::new(driver.0.stdout.take().unwrap()).lines();
        let announcement = r"(?:successfully on port |Listening on \S+:)(\d+)";
        let announcement = regex::Regex::new(announcement).unwrap();
        let port = lines.find_map(|line| Some(announcement.captures(&line.ok()?)?[1].to_owned()));
        // The driver would block if nobody read the rest.
        std::thread::spawn(move || lines.count());
        (driver, format!("http://127.0.0.1:{}", port.unwrap()))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A command that only `chromedriver` has.
#[derive(Debug)]
struct Extension {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.body.to_string()))
    }
}
