//! The static site, in a real browser.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::league::dated_league;
use crate::support::{League, Ran};

/// Headless Chromium, driven over its DevTools pipe.
struct Browser {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// Every address that a page has asked for.
    fetched: Vec<String>,
}

impl Browser {
    fn start(league: &League) -> Self {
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

    fn call(&mut self, method: &str, params: Value) -> Value {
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

    fn eval(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}))["result"]["value"].take()
    }

    fn await_page(&mut self, end: &str) {
        let loaded =
            format!("location.href.endsWith('{end}') && document.readyState == 'complete'");
        crate::support::eventually(end, || self.eval(&loaded) == true);
    }

    fn press(&mut self, key: &str, code: u8) {
        for kind in ["keyDown", "keyUp"] {
            let text = if key == "Enter" { "\r" } else { "" };
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    fn tab_to(&mut self, selector: &str) {
        let reached = (0..40).any(|_| {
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

#[test]
fn the_site_works_by_keyboard_on_a_phone_with_no_requests() {
    let league = dated_league();
    let markup = "<img src=x onerror=alert(1)></pre><script>alert(1)</script>";
    league.write(
        "cases/odd/README.md",
        format!(
            "Is it **odd**?\n\n{markup}\n\n![picture](picture.png) [link](javascript:alert(1))"
        ),
    );
    league.write(
        "solutions/odd/late.js.toml",
        format!("author = '{markup}'\nlink = 'javascript:alert(1)'"),
    );
    league.write("solutions/odd/wrong.js", format!("n=>{{throw'{markup}{}'}}", "x".repeat(300)));
    league.run(&["board", "--html", "site"]).says(0, &[]);

    let mut browser = Browser::start(&league);
    browser.call(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false}),
    );
    let site = format!("file://{}/site", league.root.display());
    browser.call("Page.navigate", json!({"url": format!("{site}/index.html")}));
    browser.await_page("index.html");
    let fits = "document.documentElement.scrollWidth <= innerWidth";
    assert_eq!(browser.eval(fits), true);
    browser.tab_to("a[href$='odd.html']");
    browser.press("Enter", 13);
    browser.await_page("odd.html");

    let rows = "[...document.querySelectorAll('.board summary')].filter(s => s.checkVisibility()).map(s => s.innerText.split(/\\s+/).join(' '))";
    assert_eq!(browser.eval(rows).as_array().unwrap().len(), 5);
    browser.tab_to("#language-all");
    browser.press("ArrowLeft", 37);
    assert_eq!(browser.eval(rows), json!(["1 early Ruby 9 bytes"]));
    browser.tab_to("summary");
    browser.press("Enter", 13);
    assert_eq!(browser.eval("document.querySelector('[open] .source').innerText"), "->n{n[0]}");
    assert_eq!(
        browser.eval(
            "[...document.querySelectorAll('.plot circle')].map(dot => parseInt(dot.textContent))"
        ),
        json!([10, 9, 6])
    );

    browser.eval("document.querySelectorAll('details').forEach(one => one.open = true)");
    assert_eq!(browser.eval(fits), true);
    assert_eq!(
        browser.eval("document.querySelectorAll('img, script, [href^=javascript]').length"),
        0
    );
    assert!(
        browser.eval("document.body.textContent").as_str().unwrap().matches(markup).count() >= 4
    );

    let backgrounds = ["light", "dark"].map(|scheme| {
        browser.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        browser
            .eval("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
            .as_u64()
            .unwrap()
    });
    assert!(backgrounds[0] > 200 && backgrounds[1] < 50);
    assert_eq!(
        browser.fetched,
        [format!("{site}/index.html"), format!("{site}/challenges/odd.html")]
    );
}

#[test]
fn a_secret_seed_keeps_generated_inputs_out_of_every_format() {
    let league = League::new();
    league
        .typed("t", "(n: int) -> int", &[])
        .write("solutions/t/a.js", "n=>{console.error(n);throw n}");
    let rules = "export const solve = ({ n }) => n, generate = () => ({ n: 987654321 }), requires = { big: ({ n }) => n > 987654320 };";
    league.write("cases/t/rules.js", rules);
    for format in ["table", "json", "markdown", "csv"] {
        for (seed, shown) in [("", true), ("hush-hush", false)] {
            let ran = Ran::of(
                league
                    .command(&["board", "--html", "site", "--format", format])
                    .env("JUDGE_SEED", seed),
            );
            let page = fs::read_to_string(league.root.join("site/challenges/t.html")).unwrap();
            for text in [ran.stdout, page] {
                assert_eq!(
                    (text.contains("987654321"), text.contains("hush")),
                    (shown, false),
                    "{text}"
                );
            }
        }
    }
}
