//! Headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1400,900",
    "--remote-debugging-pipe",
];

/// Resolves when the page has shown what it was last asked for.
const SETTLED: &str = "new Promise((done, fail) => {
    const poll = () => document.querySelector('main')?.ariaBusy === 'false' ? done() : setTimeout(poll);
    poll();
    setTimeout(() => fail('the page stays busy'), 120_000);
})";

pub struct Browser {
    chromium: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    /// What Chromium has reported unasked.
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let mut browser = Self::start();
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        while browser.events("Page.loadEventFired").is_empty() {
            let event = browser.receive();
            browser.events.push(event);
        }
        browser.settle();
        browser
    }

    fn start() -> Self {
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let program = names.iter().find_map(|name| which::which(name).ok());
        let profile = TempDir::new().unwrap();
        // Chromium reads descriptor 3 and writes descriptor 4.
        let mut chromium = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program.expect("there is no chromium on PATH: install the package chromium"))
            .args(FLAGS)
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(chromium.stdout.take().unwrap());
        Self { chromium, replies, session: None, events: Vec::new(), _profile: profile }
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.chromium.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium has gone");
        serde_json::from_slice(&message).unwrap()
    }

    pub fn events(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).collect()
    }

    /// Fails if the expression throws, or if the page ever has.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let request =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        assert_eq!(self.events("Runtime.exceptionThrown").first(), None);
        answer["result"]["value"].take()
    }

    /// The text of each element that the selector matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = format!("{}.map(it => it.textContent.trim())", all(selector));
        serde_json::from_value(self.evaluate(&texts)).unwrap()
    }

    /// Clicks on the first match of the selector whose text holds `words`.
    pub fn click(&mut self, selector: &str, words: &str) {
        let element =
            format!("{}.find(it => it.textContent.includes({}))", all(selector), json!(words));
        self.evaluate(&format!(
            "{element}.dispatchEvent(new MouseEvent('click', {{ bubbles: true, cancelable: true }}))"
        ));
        self.settle();
    }

    pub fn settle(&mut self) {
        self.evaluate(SETTLED);
    }

    pub fn press(&mut self, key: &str) {
        // The browser itself goes by these numbers.
        let codes =
            [("Tab", 9), ("Enter", 13), ("PageDown", 34), ("ArrowUp", 38), ("ArrowDown", 40)];
        let code = codes.iter().find(|it| it.0 == key).map_or(0, |it| it.1);
        for kind in ["rawKeyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code }),
            );
        }
        self.settle();
    }

    /// Lets two frames be painted, in which any scrolling has happened.
    pub fn wait_for_scrolling(&mut self) {
        self.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))",
        );
    }

    pub fn is_in_sight(&mut self, selector: &str) -> bool {
        let test = "it => { const { top } = it.getBoundingClientRect(); return top > 100 && top < innerHeight }";
        self.evaluate(&format!("{}.some({test})", all(selector))) == true
    }

    fn mouse(&mut self, kind: &str, [x, y]: [i32; 2], mut more: Value) {
        (more["type"], more["x"], more["y"]) = (kind.into(), x.into(), y.into());
        self.call("Input.dispatchMouseEvent", more);
        self.wait_for_scrolling();
    }

    pub fn turn_wheel(&mut self, at: [i32; 2], down: i32) {
        self.mouse("mouseWheel", at, json!({ "deltaX": 0, "deltaY": down }));
    }

    pub fn drag(&mut self, from: [i32; 2], to: [i32; 2]) {
        for (kind, at) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            self.mouse(kind, at, json!({ "button": "left", "clickCount": 1 }));
        }
    }

    /// Runs a script that changes the address from outside the page.
    pub fn navigate(&mut self, script: &str) {
        let listen = "addEventListener('hashchange', () => done(), { once: true })";
        self.evaluate(&format!("new Promise(done => {{ {listen}; {script} }})"));
        self.settle();
    }

    pub fn go_back(&mut self) {
        self.navigate("history.back()");
    }

    /// Opens the function that answers best to these words.
    pub fn find(&mut self, words: &str) {
        self.filter(words);
        self.press("Enter");
    }

    /// Goes to the filter by its key, and types over what is there.
    pub fn filter(&mut self, words: &str) {
        self.evaluate("document.activeElement.blur()");
        self.press("/");
        self.call("Input.insertText", json!({ "text": words }));
        self.settle();
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe closes, which waiting for it does first.
    fn drop(&mut self) {
        let _ = self.chromium.wait();
    }
}

fn all(selector: &str) -> String {
    format!("[...document.querySelectorAll({})]", json!(selector))
}
