//! The golfer's and the organiser's jobs, in a real browser.

use std::fs;

use serde_json::{Value, json};

use super::support::{PASSWORD, Server, doubling, filed, js};
use crate::browser::Browser;
use crate::support::eventually;

const EDITOR: &str = ".cm-content, #source";

impl Browser {
    /// Waits until the page has loaded and its editor, if it has one, is ready.
    fn visit(&mut self, url: &str) {
        self.eval("window.isOld = true");
        self.call("Page.navigate", json!({ "url": url }));
        self.until("!window.isOld && document.readyState == 'complete'");
        self.until(
            "!document.getElementById('entry') || !!document.getElementById('judge').onclick",
        );
    }

    #[track_caller]
    fn until(&mut self, condition: &str) {
        eventually(condition, || self.eval(condition) == true);
    }

    #[track_caller]
    fn shows(&mut self, selector: &str, text: &str) {
        eventually(&format!("{selector} shows {text}"), || {
            self.texts(selector).to_string().contains(text)
        });
    }

    fn fill(&mut self, selector: &str, text: &str) {
        self.eval(&format!("document.querySelector({selector:?}).focus()"));
        self.select_all();
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Presses the first button or link within `selector` that has this text.
    #[track_caller]
    fn click(&mut self, selector: &str, text: &str) {
        self.until(&format!(
            "document.readyState == 'complete' && [...document.querySelectorAll('{selector} :is(a, button, summary)')]
                .some(it => it.checkVisibility() && it.textContent.includes({text:?}) && !it.click())"
        ));
    }

    fn choose(&mut self, language: &str) {
        self.eval(&format!("language.value = '{language}'; language.onchange()"));
    }

    fn judge(&mut self, source: &str) {
        self.fill(EDITOR, source);
        let key =
            json!({"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "modifiers": 2});
        self.call("Input.dispatchKeyEvent", key);
    }

    fn enter(&mut self, name: &str) {
        self.until("!!document.querySelector('[name=password]')");
        self.eval(&format!(
            "document.querySelectorAll('[name=name]').forEach(it => it.value = {name:?})"
        ));
        self.fill("[name=password]", PASSWORD);
        self.press("Enter", 13);
        self.shows("nav.top", name);
    }

    fn source(&mut self) -> Value {
        self.eval("document.getElementById('source')?.value ?? document.querySelector('.cm-content').innerText.trimEnd()")
    }

    fn secret(&mut self) -> String {
        self.shows("#secret", "http");
        self.texts("#secret")[0].as_str().unwrap().to_owned()
    }
}

#[test]
fn the_page_offers_what_is_installed_and_counts_in_a_code_page() {
    let league = doubling();
    let paged = "like = 'javascript'\nextensions = ['pg']\ncode_page = 'n=>*2/é'";
    league.write("languages/paged/language.toml", paged);
    let absent = "programs = ['no-such-program']\nrun = ['{program}', '{source}']";
    league.write("languages/absent/language.toml", absent);
    let (server, mut browser) = (Server::start(&league, &[]), Browser::start(&league));
    browser.visit(league.json(&["account", "add", "Ann"])["link"].as_str().unwrap());
    browser.enter("Ann");
    browser.visit(&format!("{}/challenges/double.html", server.url));
    let offered = browser.eval("[...language.options].map(it => it.text)").to_string();
    assert!(offered.contains("Lua") && !offered.contains("absent"), "{offered}");
    browser.choose("paged");
    browser.judge("n=>n*2//é");
    browser.shows("#size", "9 bytes");
    browser.shows("#result", "accepted paged, 9 bytes");
    browser.fill(EDITOR, "n=>n*2//éx");
    browser.shows("#size", "11 bytes");
}

fn golf(has_codemirror: bool) {
    let league = doubling();
    league.write("solutions/double/Leader.js", "n=>n*2");
    let (server, mut browser) = (Server::start(&league, &[]), Browser::start(&league));
    let (url, link) = (server.url.clone(), league.json(&["account", "add", "Ann"])["link"].take());
    let page = format!("{url}/challenges/double.html");
    if !has_codemirror {
        browser.call("Network.setBlockedURLs", json!({"urls": ["*/codemirror.js"]}));
    }
    browser.call("Page.enable", json!({}));
    // Chromium's own editing tries to set a style attribute when it replaces coloured text.
    let watch = "addEventListener('securitypolicyviolation', it => it.violatedDirective == 'style-src-attr' || (localStorage.fault = it.violatedDirective));
        addEventListener('error', it => localStorage.fault = it.message)";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": watch }));
    browser.visit(link.as_str().unwrap());
    browser.enter("Ann");
    browser.visit(&page);
    assert_eq!(
        browser.eval("!!document.querySelector('.cm-editor')"),
        has_codemirror,
        "was the judge built without npm?"
    );
    browser.tab_to(EDITOR);
    browser.tab_to("#judge");

    browser.judge("n=>(console.error('<i>é'),n+1)");
    browser.shows("#result", "wrong-answer");
    browser.shows("#result", "n 5 answer 6 expected 10");
    browser.shows("#result", "<i>é");
    browser.shows("#size", "31 bytes, 30 chars");
    browser.select_all();
    browser.shows("#size", "(31 bytes, 30 chars selected)");
    browser.fill(EDITOR, "n=>n+n+0");
    browser.click("#result", "Run this input again");
    browser.shows("#tried", "accepted JavaScript, 8 bytes, 1 of 1 case");
    browser.fill("#own textarea", "40");
    browser.click("#own", "Run this input");
    browser.shows("#tried", "answer 80");
    browser.shows("#result", "wrong-answer");
    browser.click("#entry", "Check only");
    browser.shows("#result", "accepted");
    assert_eq!(filed(&league, "double/Ann"), []);

    browser.judge("n=>n+n+0");
    browser.shows(
        "#result",
        "You have rank 2, and rank 2 in JavaScript. It is 2 bytes behind the leader.",
    );
    browser.shows(".ranking", "Ann");
    browser.judge("n=>n+n+0+0");
    browser.shows("#result", "does not beat your best");
    server.add(&["Bob"]).judge("double/submit", &js("n=>2*n;"));
    browser.shows(".ranking", "2 Bob");

    // Any bytes, by an upload and by a paste.
    let bytes = b"#coding:binary\r\np $_.to_i*2#\xff\x01\r\xf0\x9f\x90\x8d\xed\xa0\x80\n";
    fs::write(league.outside("any.rb"), bytes).unwrap();
    let input =
        browser.call("Runtime.evaluate", json!({"expression": "upload"}))["result"]["objectId"]
            .take();
    browser.call(
        "DOM.setFileInputFiles",
        json!({"objectId": input, "files": [league.outside("any.rb")]}),
    );
    browser.shows("#size", &format!("{} bytes", bytes.len()));
    if has_codemirror {
        assert_eq!(
            browser.eval(
                "[...document.querySelectorAll('#editor .byte')].map(it => it.dataset.label) + ''"
            ),
            "0D,FF,01,0D,ED,A0,80"
        );
    }
    browser.click("#options", "Flags");
    browser.fill("#flags", "-n");
    browser.click("#entry", "Judge");
    browser.shows("#result", "rank 1 in Ruby");
    assert!(filed(&league, "double/Ann").iter().any(|it| it.0 == bytes));
    browser.choose("python");
    browser.fill(EDITOR, "");
    browser.select_all();
    browser.eval(&format!(
        "const clipboardData = new DataTransfer; clipboardData.setData('text/plain', 'a\\r\\nb\\nc\\r\\x01\\xa0');
         document.querySelector({EDITOR:?}).dispatchEvent(new ClipboardEvent('paste', {{clipboardData, bubbles: true, cancelable: true}}))"
    ));
    browser.shows("#size", "10 bytes, 9 chars");
    browser.choose("ruby");
    browser.fill(EDITOR, "draft");
    browser.click("#history", "Your entries (3)");
    browser.click("#history", "Restore");
    // What is cut and pasted stays as it was.
    browser.select_all();
    for (command, size) in [("cut", 0), ("paste", bytes.len())] {
        browser.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "commands": [command]}));
        browser.shows("#size", &format!("{size} bytes, {size} chars"));
    }
    browser.click("#entry", "Judge");
    browser.shows("#result", &format!("accepted Ruby -n, {} bytes", bytes.len()));
    browser.shows("#result", "Filed already");

    browser.click("#aside", "Drafts");
    browser.click("#aside", "Bring back");
    assert_eq!(browser.source(), "draft");

    // A draft outlasts a change of language, a reload, a sign-in and the server.
    browser.choose("javascript");
    assert_eq!(browser.source(), "n=>n+n+0+0");
    browser.call("Network.clearBrowserCookies", json!({}));
    browser.judge("n=>n+n;");
    browser.click("#status", "Sign in");
    browser.enter("Ann");
    browser.shows("#size", "7 bytes");
    let address = server.kill();
    browser.judge("n=>n+n");
    browser.shows("#status", "does not answer");
    let _server = Server::at(&league, &address, &[]);
    browser.shows("#result", "You saved 2 bytes");
    let phone = json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    browser.visit(&page);
    assert_eq!(browser.source(), "n=>n+n");
    browser.shows("#result", "You saved 2 bytes. No entry is shorter.");
    assert_eq!(browser.eval("document.documentElement.scrollWidth <= innerWidth"), true);

    if has_codemirror {
        assert_eq!(browser.texts("#editor .operator"), json!(["+"]));
        browser.fill(EDITOR, "(");
        assert_eq!(browser.source(), "(");
        browser.eval("vim.click(); document.querySelector('.cm-content').focus()");
        browser.press("0", 48);
        browser.press("x", 88);
        browser.shows("#size", "0 bytes");
        browser.press("i", 73);
    }
    // It is not for the next person at this browser.
    browser.fill(EDITOR, "mine");
    browser.click("nav", "Ann");
    browser.click("main", "Sign out");
    browser.shows("nav", "Sign in");
    browser.visit(&page);
    assert!(browser.source().as_str().unwrap().contains("n is an int"));
    assert_eq!(browser.eval("localStorage.fault"), json!(null));
    assert_eq!(
        browser.fetched.iter().find(|it| !it.starts_with(&url) && !it.starts_with("data:")),
        None
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_golfer_plays_with_codemirror() {
    golf(true);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_golfer_plays_with_a_plain_text_area() {
    golf(false);
}

#[test]
fn a_newcomer_waits_for_the_opening_and_gets_a_first_pass() {
    let league = doubling();
    let (server, mut browser) = (Server::start(&league, &[]), Browser::start(&league));
    let page = format!("{}/challenges/shout.html", server.url);
    let links = ["Ann", "Bob"].map(|name| league.json(&["account", "add", name])["link"].take());
    let phone = json!({"width": 360, "height": 500, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    browser.call("Emulation.setTimezoneOverride", json!({"timezoneId": "Asia/Tokyo"}));
    browser.visit(links[0].as_str().unwrap());
    browser.enter("Ann");
    let opens = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(6);
    league.write("cases/shout/a.cases", "ab -> AB\nc d -> C D").write(
        "cases/shout/challenge.toml",
        format!("signature = '(s: string) -> string'\nopens = {opens}\ncloses = 2999-01-01"),
    );
    eventually("it is awaited", || server.stranger().get("/").text.contains("countdown"));
    browser.visit(&page);
    browser.shows("#size", "bytes");
    browser.until("!!document.getElementById('judge').onclick");
    browser.shows("#about", "09:00");

    browser.click("#entry", "Judge");
    browser.shows("#result", "wrong-answer");
    browser.until("result.getBoundingClientRect().top < innerHeight - 50");
    browser.fill(EDITOR, "lambda s:s.upper()");
    browser.click("#entry", "Check only");
    browser.click("#result", "Judge it as Python");
    browser.shows("#result", "accepted Python");
    assert_eq!(filed(&league, ""), []);
    browser.click("#entry", "Judge");
    browser.shows("#result", "You have rank 1");
    browser.shows(".ranking .own", "Ann");
    browser.until("language.selectedOptions[0].text == 'Python ✓ 18'");
    browser.click("#own", "Your own input");
    browser.fill("#own textarea", "\"c d\"");
    browser.click("#own", "Run this input");
    browser.shows("#tried", "accepted");

    browser.fill(EDITOR, "zzdraft");
    browser.press("x", 88);
    browser.press("Tab", 9);
    browser.shows("#size", "8 bytes");
    browser.press("Escape", 27);
    browser.tab_to("#judge");
    browser.visit(&page);
    browser.shows("#result", "You have rank 1");
    league.write("cases/shout/b.cases", "x -> Y");
    browser.shows("#result", "no longer passes");
    browser.click("nav", "My results");
    browser.shows("h1", "Ann");

    // Ann leaves without signing out, and her sign-in ends.
    browser.call("Network.clearBrowserCookies", json!({}));
    for link in [None, links[1].as_str()] {
        if let Some(link) = link {
            browser.visit(link);
            browser.enter("Bob");
        }
        browser.visit(&page);
        browser.choose("python");
        assert!(browser.source().as_str().unwrap().contains("def f(s)"));
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn an_organiser_runs_a_contest() {
    let league = doubling();
    league
        .write("judge.toml", "opens = 2998-01-01")
        .write("solutions/double/Bob.js", "n=>n*2//zzsource");
    let (server, mut browser) = (Server::start(&league, &[]), Browser::start(&league));
    browser.visit(&server.setup_link());
    browser.enter("Chief");
    browser.click("#conditions", "ouble");
    browser.shows("#brief", "Double the number.");
    browser.shows(".countdown", "Opens in");
    browser.click("nav", "Desk");
    browser.shows("#conditions", "Not open yet");
    league.write("cases/torn/challenge.toml", "signature = 1");
    browser.shows("#conditions", "challenge.toml:1");

    browser.click("#conditions", "1 entry");
    browser.shows("main", "zzsource");
    browser.click("main", "Withdraw");
    browser.shows(".who", "withdrawn");
    assert_eq!(filed(&league, "")[0].1.trim(), "withdrawn = true");
    browser.click("main", "Put back");
    browser.shows("main button", "Withdraw");
    browser.click("main", "Back to the desk");
    let [revoked, invitation] = [(); 2].map(|()| {
        browser.click("main", "Make a link");
        let link = browser.secret();
        browser.click("main", "Back");
        link
    });
    browser.click("#invited", "Revoke");
    eventually("the link is revoked", || server.stranger().get(&revoked).status == 404);
    let cy = server.add(&["Cy"]);
    browser.shows("#members", "Cy");
    browser.eval("confirm = () => true");
    browser.click("#members li:nth-child(2)", "Disable");
    browser.shows("#members", "Cy disabled");
    cy.get("/api/board").is(401, "disabled");
    browser.click("#members li:nth-child(2)", "Reset and enable");
    server.stranger().get(&browser.secret()).is(200, "Choose a password");
    browser.click("nav", "Chief");
    browser.click("main", "Sign out");
    browser.shows("nav", "Sign in");

    league.write("judge.toml", "closes = 2999-01-01");
    browser.visit(&invitation);
    browser.enter("Ann");
    browser.click(".cards", "ouble");
    browser.shows(".countdown", "Closes in");
    browser.shows(".ranking", "Bob");
    assert_eq!(browser.eval("document.body.innerHTML.includes('zzsource')"), false);
    league.write("judge.toml", "closes = 2020-01-01");
    let deputy = server.add(&["Di", "--organiser"]);
    eventually("it asks", || deputy.get("/desk").text.contains("Unseal"));
    deputy.form("/desk/unseal", &[("id", "double")]).is(303, "");
    browser.click(".ranking details", "Bob");
    browser.shows(".ranking", "zzsource");
}
