//! One request to the service, under one deadline.

use std::io::{self, ErrorKind, Read};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, Response};
use reqwest::header::{ACCEPT, ETAG, IF_NONE_MATCH};
use reqwest::redirect::Policy;
use reqwest::{StatusCode, Url};
use workdir_core::{Request, files};

use crate::loaded::MAX_REGISTRY;
use crate::{Registry, parse, reflog};

const MAX_TIMEOUT: Duration = Duration::from_hours(1);
const NO_ADDRESS: &str = "that is not an address such as http://127.0.0.1:7777";

pub(crate) enum Fetched {
    Unchanged,
    Registry { registry: Registry, etag: Option<String>, is_scanning: bool },
}

/// The error is a clause that quotes nothing from the reply, because it is cached.
///
/// reqwest's blocking client panics inside an async runtime, and its own timeout starts again at
/// each read. So it gets a thread, and the caller waits for that thread only until the deadline.
pub(crate) fn fetch(
    url: &str,
    etag: Option<&str>,
    timeout: Duration,
    request: &Request,
) -> Result<Fetched, String> {
    if url.get(..8).is_some_and(|scheme| scheme.eq_ignore_ascii_case("https://")) {
        return Err("https is not supported, as the service is local, so use its http:// address"
            .to_owned());
    }
    let timeout = timeout.min(MAX_TIMEOUT);
    let deadline = Instant::now() + timeout;
    let (url, etag) = (url.to_owned(), etag.map(str::to_owned));
    let for_thread = request.clone();
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        let outcome = get(&url, etag, deadline, &for_thread);
        // Past the deadline, whatever went wrong was the deadline.
        if Instant::now() < deadline {
            let _ = sender.send(outcome);
        }
    };
    std::thread::Builder::new().spawn(work).map_err(|error| error.to_string())?;
    let late = |_| Err(too_late(timeout));
    let fetched = receiver.recv_timeout(timeout).unwrap_or_else(late)?;
    Ok(match fetched {
        Fetched::Registry { registry, etag, is_scanning } => {
            let registry = reflog::with_local_commits(&registry.resolved(request), request);
            Fetched::Registry { registry, etag, is_scanning }
        }
        unchanged => unchanged,
    })
}

pub(crate) fn too_late(timeout: Duration) -> String {
    format!("it did not answer within the {timeout:?} of recall.timeout")
}

fn get(
    url: &str,
    etag: Option<String>,
    deadline: Instant,
    request: &Request,
) -> Result<Fetched, String> {
    let left = deadline.saturating_duration_since(Instant::now());
    let client = Client::builder()
        .no_proxy()
        .redirect(Policy::none())
        .timeout(left)
        .build()
        .map_err(describe)?;
    let mut url = Url::parse(url).map_err(|_| NO_ADDRESS)?;
    // Without this, a fetched commit of anyone's counts as activity.
    if !url.query_pairs().any(|(name, _)| name == "author") {
        url.query_pairs_mut().append_pair("author", "me");
    }
    let mut message = client.get(url).header(ACCEPT, "application/json");
    if let Some(etag) = &etag {
        message = message.header(IF_NONE_MATCH, etag);
    }
    let response = message.send().map_err(describe)?;
    match response.status() {
        StatusCode::NOT_MODIFIED if etag.is_some() => return Ok(Fetched::Unchanged),
        StatusCode::OK => {}
        status => return Err(format!("it answered with status {}", status.as_u16())),
    }
    let unusable = |why: &dyn std::fmt::Display| format!("its reply is unusable: {why}");
    if response.content_length() > Some(MAX_REGISTRY) {
        return Err(unusable(&files::too_large(MAX_REGISTRY)));
    }
    let etag = response.headers().get(ETAG).and_then(|etag| etag.to_str().ok()).map(str::to_owned);
    let mut body = Vec::new();
    files::read_into(Until { response, deadline }, MAX_REGISTRY, &mut body)
        .map_err(|error| unusable(&error))?;
    let (registry, is_scanning) =
        parse::parse_reply(&body, request).map_err(|error| unusable(&error))?;
    Ok(Fetched::Registry { registry, etag, is_scanning })
}

fn describe(error: reqwest::Error) -> String {
    if error.is_builder() {
        return NO_ADDRESS.to_owned();
    }
    let error = error.without_url();
    let causes =
        std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

/// Stops a reply that drips, so that the thread ends too.
struct Until {
    response: Response,
    deadline: Instant,
}

impl Read for Until {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() >= self.deadline {
            return Err(ErrorKind::TimedOut.into());
        }
        self.response.read(buffer)
    }
}
