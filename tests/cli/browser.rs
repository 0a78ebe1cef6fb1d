//! A real browser.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::League;

/// Headless Chromium, driven over its DevTools pipe.
pub struct Browser {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// Every address that a page has asked for.
    pub fetched: Vec<String>,
}

impl Browser {
    pub fn start(league: &League) -> Self {
        let program = ["chromium", "chromium-browser", "google-chrome"]
            .iter()
            .find_map(|name| which::which(name).ok());
        let mut command = Command::new("sh");
        command
            .args(["-c", "exec \"$0\" \"$@\" 3<&0 4>&1 >/dev/null 2>&1"])
            .arg(program.expect("Chromium is missing; run scripts/test"));
        command.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--remote-debugging-pipe",
        ]);
        command.args(["--disable-background-networking", "--disable-component-update"]);
        command.arg(format!("--user-data-dir={}", league.outside("browser").display()));
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (requests, replies) =
            (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()));
        let mut browser =
            Browser { process, requests, replies, session: Value::Null, fetched: Vec::new() };
        let target =
            browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        browser.call("Network.enable", json!({}));
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.requests, "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let mut message: Value =
                serde_json::from_slice(bytes.strip_suffix(b"\0").expect("Chromium has stopped"))
                    .unwrap();
            self.fetched.extend(message["params"]["request"]["url"].as_str().map(str::to_owned));
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}))["result"]["value"].take()
    }

    pub fn await_page(&mut self, end: &str) {
        let loaded =
            format!("location.href.endsWith('{end}') && document.readyState == 'complete'");
        crate::support::eventually(end, || self.eval(&loaded) == true);
    }

    /// Opens a page of the league's site, at the width of a phone.
    pub fn open(&mut self, league: &League, page: &str) {
        let phone = json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", phone);
        self.call(
            "Page.navigate",
            json!({"url": format!("file://{}/site/{page}", league.root.display())}),
        );
        self.await_page(page);
    }

    /// The text of each element that `selector` finds and that is in sight, with single blanks.
    pub fn texts(&mut self, selector: &str) -> Value {
        self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].filter(it => it.checkVisibility())
                .map(it => it.innerText.trim().split(/\\s+/).join(' '))"
        ))
    }

    pub fn follow(&mut self, selector: &str, end: &str) {
        self.tab_to(selector);
        self.press("Enter", 13);
        self.await_page(end);
    }

    pub fn select_all(&mut self) {
        let key =
            json!({"type": "keyDown", "key": "a", "windowsVirtualKeyCode": 65, "modifiers": 2});
        self.call("Input.dispatchKeyEvent", key);
    }

    pub fn press(&mut self, key: &str, code: u8) {
        for kind in ["keyDown", "keyUp"] {
            let text = if key == "Enter" { "\r" } else { "" };
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    pub fn tab_to(&mut self, selector: &str) {
        let reached = (0..80).any(|_| {
            self.press("Tab", 9);
            self.eval(&format!("document.activeElement.matches({selector:?})")) == true
        });
        assert!(reached, "the keyboard cannot reach {selector}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = write!(self.requests, "{}\0", json!({"id": 2, "method": "Browser.close"}));
        let _ = self.process.wait();
    }
}
