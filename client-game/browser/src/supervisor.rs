//! The thread that starts Chromium, opens the tabs in it, and restarts it when it dies or hangs.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::page_state::{Frame, PageState, SharedPageState};
use crate::process::Process;
use crate::program::is_snap;
use crate::site::Site;

/// The supervisor gives up after this many starts in a row that have led to no picture.
const MAX_FAILURES: u32 = 3;
const PING_EVERY: Duration = Duration::from_secs(2);
/// A Chromium that answers no ping for this long has hung.
const HANG_TIMEOUT: Duration = Duration::from_secs(40);
const SNAP_ADVICE: &str =
    "it is a snap, which cannot run in a service or under root; install Google Chrome, or a Chromium that is no snap";

pub(crate) enum Message {
    Open {
        tab: u64,
        size: [u32; 2],
        state: SharedPageState,
    },
    Visit {
        tab: u64,
        url: String,
    },
    Call {
        tab: u64,
        method: &'static str,
        params: Value,
    },
    Close {
        tab: u64,
    },
    /// A message from the Chromium of that generation, or `None` when its output has closed.
    FromChromium {
        generation: u32,
        message: Option<Value>,
    },
    Quit,
}

struct Page {
    size: [u32; 2],
    state: SharedPageState,
    url: Option<String>,
    target: Option<String>,
    session: Option<String>,
    /// Whether set-up is complete. A page that loaded sooner could miss some of it.
    is_ready: bool,
}

pub(crate) struct Supervisor {
    program: PathBuf,
    sites: Vec<Site>,
    sender: Sender<Message>,
    has_given_up: Arc<AtomicBool>,
    process: Option<Process>,
    pages: HashMap<u64, Page>,
    /// For the id of each call that awaits a reply, the tab that is being opened.
    waiting: HashMap<u64, u64>,
    /// Grows whenever Chromium is stopped, so that late messages from an old process are ignored.
    generation: u32,
    failures: u32,
    /// The error output from when Chromium last ended or could not be started.
    last_errors: Vec<String>,
    last_message_at: Instant,
}

impl Supervisor {
    pub fn new(program: PathBuf, sites: Vec<Site>, sender: Sender<Message>, has_given_up: Arc<AtomicBool>) -> Self {
        Self {
            program,
            sites,
            sender,
            has_given_up,
            process: None,
            pages: HashMap::new(),
            waiting: HashMap::new(),
            generation: 0,
            failures: 0,
            last_errors: Vec::new(),
            last_message_at: Instant::now(),
        }
    }

    pub fn run(mut self, inbox: &Receiver<Message>) {
        let mut pinged_at = Instant::now();
        loop {
            match inbox.recv_timeout(PING_EVERY) {
                Ok(Message::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(message) => self.handle(message),
                Err(_) if self.pages.is_empty() => self.stop(),
                Err(_) => {}
            }
            if self.process.is_some() && self.last_message_at.elapsed() > HANG_TIMEOUT {
                self.stop();
            } else if self.last_message_at.max(pinged_at).elapsed() >= PING_EVERY {
                pinged_at = Instant::now();
                self.call(None, "Browser.getVersion", json!({}));
            }
            if self.process.is_none() && !self.pages.is_empty() {
                self.start();
            }
        }
    }

    fn handle(&mut self, message: Message) {
        match message {
            Message::Open { tab, size, state } => {
                self.pages.insert(tab, Page { size, state, url: None, target: None, session: None, is_ready: false });
                self.create(tab);
            }
            Message::Visit { tab, url } => {
                self.pages.entry(tab).and_modify(|page| page.url = Some(url));
                self.navigate(tab);
            }
            Message::Call { tab, method, params } => self.call_page(tab, method, params),
            Message::Close { tab } => {
                if let Some(target) = self.pages.remove(&tab).and_then(|page| page.target) {
                    self.call(None, "Target.closeTarget", json!({ "targetId": target }));
                }
            }
            Message::FromChromium { generation, message: Some(message) } if generation == self.generation => {
                self.handle_devtools(&message);
            }
            Message::FromChromium { generation, message: None } if generation == self.generation => self.stop(),
            Message::FromChromium { .. } | Message::Quit => {}
        }
    }

    fn start(&mut self) {
        if self.failures == MAX_FAILURES {
            return self.give_up();
        }
        self.failures += 1;
        self.last_message_at = Instant::now();
        let sender = self.sender.clone();
        let generation = self.generation;
        let forward = move |message| _ = sender.send(Message::FromChromium { generation, message });
        match Process::start(&self.program, &self.sites, forward) {
            Ok(process) => self.process = Some(process),
            Err(error) => self.last_errors = vec![format!("{error:#}")],
        }
        self.call(None, "Browser.setDownloadBehavior", json!({ "behavior": "deny" }));
        for tab in Vec::from_iter(self.pages.keys().copied()) {
            self.create(tab);
        }
    }

    fn give_up(&mut self) {
        if self.has_given_up.load(Ordering::Relaxed) {
            return;
        }
        let advice = is_snap(&self.program).then_some(SNAP_ADVICE);
        let lines = self.last_errors.iter().map(String::as_str).chain(advice);
        let details: String = lines.flat_map(|line| ["\n  ", line]).collect();
        tabletide_log::log!("warning: {} does not start{details}", self.program.display());
        self.has_given_up.store(true, Ordering::Relaxed);
    }

    fn stop(&mut self) {
        if let Some(process) = self.process.take() {
            self.last_errors = process.end();
        }
        self.generation += 1;
        self.waiting.clear();
        for page in self.pages.values_mut() {
            page.target = None;
            page.session = None;
            page.is_ready = false;
            *page.state.lock() = PageState::default();
        }
    }

    fn create(&mut self, tab: u64) {
        // Each tab gets a window of its own, because only a window's front tab is drawn.
        let reply = self.call(None, "Target.createTarget", json!({ "url": "about:blank", "newWindow": true }));
        if let Some(reply) = reply {
            self.waiting.insert(reply, tab);
        }
    }

    fn handle_devtools(&mut self, message: &Value) -> Option<()> {
        self.last_message_at = Instant::now();
        if let Some(reply) = message["id"].as_u64() {
            let tab = self.waiting.remove(&reply)?;
            return self.continue_opening(tab, &message["result"]);
        }
        let session = message["sessionId"].as_str()?;
        let params = &message["params"];
        let (&tab, page) = self.pages.iter().find(|(_, page)| page.session.as_deref() == Some(session))?;
        match message["method"].as_str()? {
            "Page.screencastFrame" => {
                let frame = params["data"].as_str().and_then(decode);
                page.state.lock().frame = frame.map(Arc::new);
                self.failures = 0;
                self.call_page(tab, "Page.screencastFrameAck", json!({ "sessionId": params["sessionId"] }));
            }
            // A still page sends one picture, which can be lost during navigation. Restarting the screencast sends it
            // again.
            "Page.loadEventFired" => {
                self.call_page(tab, "Page.stopScreencast", json!({}));
                self.call_page(tab, "Page.startScreencast", screencast());
            }
            "Runtime.bindingCalled" => page.state.lock().wants_keys = params["payload"] == "true",
            "Runtime.executionContextsCleared" => page.state.lock().wants_keys = false,
            "Page.javascriptDialogOpening" => {
                self.call_page(tab, "Page.handleJavaScriptDialog", json!({ "accept": false }))
            }
            "Inspector.targetCrashed" => self.stop(),
            _ => {}
        }
        Some(())
    }

    /// Opening a tab takes three calls: create a target, attach to it, and set it up. This handles each one's reply.
    fn continue_opening(&mut self, tab: u64, result: &Value) -> Option<()> {
        let Some(page) = self.pages.get_mut(&tab) else {
            return self.call(None, "Target.closeTarget", json!({ "targetId": result.get("targetId")? })).map(drop);
        };
        if let Some(target) = result["targetId"].as_str() {
            page.target = Some(target.into());
            let reply = self.call(None, "Target.attachToTarget", json!({ "targetId": target, "flatten": true }))?;
            self.waiting.insert(reply, tab);
            return Some(());
        }
        let Some(session) = result["sessionId"].as_str() else {
            page.is_ready = true;
            self.navigate(tab);
            return Some(());
        };
        page.session = Some(session.into());
        let [width, height] = page.size;
        for (method, params) in [
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Inspector.enable", json!({})),
            ("Runtime.addBinding", json!({ "name": "tabletideWantsKeys" })),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": include_str!("focus.js") })),
            (
                "Emulation.setDeviceMetricsOverride",
                json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
            ),
            ("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 16 })),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            ("Page.startScreencast", screencast()),
        ] {
            self.call_page(tab, method, params);
        }
        let reply = self.call(Some(session), "Runtime.evaluate", json!({ "expression": "0" }))?;
        self.waiting.insert(reply, tab);
        Some(())
    }

    fn navigate(&mut self, tab: u64) {
        let Some(url) = self.pages.get(&tab).filter(|page| page.is_ready).and_then(|page| page.url.clone()) else {
            return;
        };
        let is_allowed = url.starts_with("data:text/html") || url.parse().is_ok_and(|site| self.sites.contains(&site));
        let refusal = "data:text/html,<h2 style='font-family: sans-serif'>This page is not among the allowed sites";
        self.call_page(tab, "Page.navigate", json!({ "url": if is_allowed { &url } else { refusal } }));
    }

    fn call_page(&mut self, tab: u64, method: &str, params: Value) {
        if let Some(session) = self.pages.get(&tab).and_then(|page| page.session.clone()) {
            self.call(Some(&session), method, params);
        }
    }

    fn call(&mut self, session: Option<&str>, method: &str, params: Value) -> Option<u64> {
        Some(self.process.as_mut()?.call(session, method, params))
    }
}

fn screencast() -> Value {
    json!({ "format": "jpeg", "quality": 92 })
}

fn decode(base64: &str) -> Option<Frame> {
    let jpeg = BASE64_STANDARD.decode(base64).ok()?;
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&jpeg), options);
    let rgba = decoder.decode().ok()?;
    let info = decoder.info()?;
    Some(Frame { size: [info.width, info.height], rgba })
}
