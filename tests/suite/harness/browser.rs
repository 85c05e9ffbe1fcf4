//! Headless Chromium, the size of a small phone, driven as a TD would: by what is on the screen.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Body;
use ureq::http::Response;

use super::{DEADLINE, Daemon, eventually};

/// The visible control with these words, exactly if there is one. Null while it cannot be used.
const FIND_CONTROL: &str = r#"
    const [words, kinds] = arguments;
    const said = (it) => (it.ariaLabel ?? it.innerText).replace(/\s+/g, " ").trim();
    const all = [...document.querySelectorAll(kinds)].filter((it) => it.checkVisibility());
    const found = all.find((it) => said(it) === words) ?? all.find((it) => said(it).includes(words));
    if (!found || found.disabled || found.ariaBusy === "true") return null;
    found.scrollIntoView({block: "center"});
    return found;"#;

pub struct Browser {
    session: String,
    agent: ureq::Agent,
    _driver: Daemon,
    _profile: TempDir,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let profile = TempDir::new().unwrap();
        let mut command = Command::new("chromedriver");
        let driver = Daemon::spawn(command.arg("--port=0").env("TMPDIR", profile.path()));
        let port = eventually("chromedriver", || {
            let printed = driver.printed();
            let rest = printed.split_once("successfully on port ")?.1;
            Some(rest.split_once('.')?.0.to_owned())
        });
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(2 * DEADLINE));
        let mut browser = Self {
            session: format!("http://127.0.0.1:{port}/session"),
            agent: config.build().into(),
            _driver: driver,
            _profile: profile,
        };
        let session = browser.send("", &capabilities()).unwrap();
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.visit(url);
        browser
    }

    fn send(&self, path: &str, body: &Value) -> Result<Value, Value> {
        let request = self.agent.post(format!("{}{path}", self.session));
        value_of(request.send(body.to_string()))
    }

    pub fn visit(&self, url: &str) {
        self.send("/url", &json!({"url": url})).unwrap();
    }

    /// Names the tab that is being driven.
    pub fn tab(&self) -> Value {
        value_of(self.agent.get(format!("{}/window", self.session)).call()).unwrap()
    }

    pub fn switch_to(&self, tab: &Value) {
        self.send("/window", &json!({"handle": tab})).unwrap();
    }

    /// Opens a screen of the same console beside the others, so that all are in view, and drives it.
    pub fn open_window(&self, screen: &str) {
        let origin = self.run("return location.origin");
        let window = self
            .send("/window/new", &json!({"type": "window"}))
            .unwrap();
        self.switch_to(&window["handle"]);
        self.visit(&format!("{}/{screen}", origin.as_str().unwrap()));
    }

    /// Closes the tab that is being driven, and drives another.
    pub fn close_tab(&self) {
        let left = value_of(self.agent.delete(format!("{}/window", self.session)).call());
        self.switch_to(&left.unwrap()[0]);
    }

    /// Goes to a screen by its address.
    pub fn go_to(&self, path: &str) {
        self.run(&format!("location.hash = '#{path}'"));
    }

    /// What a function with this body returns.
    pub fn run(&self, script: &str) -> Value {
        let call = json!({"script": script, "args": []});
        self.send("/execute/sync", &call).unwrap()
    }

    /// All that the page says, with single spaces.
    pub fn text(&self) -> String {
        let text = self.run("return document.body.innerText");
        let words: Vec<_> = text.as_str().unwrap().split_whitespace().collect();
        words.join(" ")
    }

    #[track_caller]
    pub fn wait_for(&self, words: &str) {
        eventually(words, || self.text().contains(words).then_some(()));
    }

    #[track_caller]
    pub fn wait_until_gone(&self, words: &str) {
        let what = format!("{words:?} to go");
        eventually(&what, || (!self.text().contains(words)).then_some(()));
    }

    #[track_caller]
    pub fn assert_fits_a_phone(&self) {
        let width = self.run("return document.documentElement.scrollWidth");
        assert_eq!(width, 360, "{}", self.text());
    }

    /// A link, a button or a choice.
    #[track_caller]
    pub fn tap(&self, words: &str) {
        self.click(words, "a, button, label");
    }

    /// Types into the first field with this label.
    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) {
        self.click(label, "label");
        let field = self.run("return document.activeElement");
        let path = format!("/element/{}/value", id_of(&field).unwrap());
        self.send(&path, &json!({"text": text})).unwrap();
    }

    /// Picks the option with these words, in whichever list has it.
    #[track_caller]
    pub fn choose(&self, words: &str) {
        eventually(words, || {
            let find = json!({"using": "xpath", "value": format!("//option[.='{words}']")});
            let option = self.send("/element", &find).ok()?;
            let path = format!("/element/{}/click", id_of(&option)?);
            self.send(&path, &json!({})).ok()
        });
    }

    /// Gives a file to the page's field for one.
    #[track_caller]
    pub fn choose_file(&self, file: &Path) {
        eventually("a field for a file", || {
            let field = self.run("return document.querySelector('input[type=file]')");
            let path = format!("/element/{}/value", id_of(&field)?);
            self.send(&path, &json!({"text": file})).ok()
        });
    }

    /// A key by its WebDriver code.
    pub fn press(&self, key: char) {
        let strokes = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let keys = json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]});
        self.send("/actions", &keys).unwrap();
    }

    #[track_caller]
    fn click(&self, words: &str, kinds: &str) {
        eventually(words, || {
            let find = json!({"script": FIND_CONTROL, "args": [words, kinds]});
            let control = self.send("/execute/sync", &find).unwrap();
            let path = format!("/element/{}/click", id_of(&control)?);
            self.send(&path, &json!({})).ok()
        });
    }

    /// From now on, the page looks as it does on paper.
    pub fn show_as_printed(&self) {
        let print = json!({"cmd": "Emulation.setEmulatedMedia", "params": {"media": "print"}});
        self.send("/goog/cdp/execute", &print).unwrap();
    }

    /// Script errors, and breaches of the content security policy, since the last call.
    pub fn errors(&self) -> Vec<Value> {
        let log = self.send("/se/log", &json!({"type": "browser"})).unwrap();
        let entries = log.as_array().unwrap().iter();
        let errors = entries.filter(|it| it["level"] == "SEVERE" && it["source"] != "network");
        errors.map(|entry| entry["message"].clone()).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // A second panic would abort the tests, and leave Chromium running.
            let page = || eprintln!("the page says: {}\n{:?}", self.text(), self.errors());
            let _ = std::thread::scope(|scope| scope.spawn(page).join());
        }
        let _ = self.agent.delete(&self.session).call();
    }
}

fn value_of(answer: Result<Response<Body>, ureq::Error>) -> Result<Value, Value> {
    let mut response = answer.unwrap();
    let text = response.body_mut().read_to_string().unwrap();
    let value = serde_json::from_str::<Value>(&text).unwrap()["value"].take();
    match response.status().is_success() {
        true => Ok(value),
        false => Err(value),
    }
}

fn id_of(element: &Value) -> Option<&str> {
    element.as_object()?.values().next()?.as_str()
}

fn capabilities() -> Value {
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
        "--no-proxy-server",
        // A name for this machine that gets what a page on a hall's network does: no secure context.
        "--host-resolver-rules=MAP hall.test 127.0.0.1",
    ];
    // Chromium will not start as root with its sandbox on.
    args.extend(
        rustix::process::geteuid()
            .is_root()
            .then_some("--no-sandbox"),
    );
    let phone = json!({"deviceMetrics": {"width": 360, "height": 740, "touch": false}});
    json!({"capabilities": {"alwaysMatch": {
        "acceptInsecureCerts": true,
        "unhandledPromptBehavior": "ignore",
        "goog:loggingPrefs": {"browser": "ALL"},
        "goog:chromeOptions": {"args": args, "mobileEmulation": phone},
    }}})
}
