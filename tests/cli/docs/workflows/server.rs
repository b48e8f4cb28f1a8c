//! A web server on loopback with the private repository `acme/shop`, and a release of mutjury.

use crate::support::TOKEN;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{fs, thread};
use tiny_http::{Header, Request, Response, ResponseBox, Server};

/// The path of the release that the example workflows name.
pub const RELEASE_PATH: &str =
    concat!("/OWNER.invalid/mutjury/releases/download/v", env!("CARGO_PKG_VERSION"));
/// A token that may fetch, and may not push.
pub const READ_ONLY_TOKEN: &str = "read-only-token";

pub struct WebServer {
    /// The server's address, without a path.
    pub url: String,
    server: Arc<Server>,
}

impl WebServer {
    pub fn start(git_folder: PathBuf, release_folder: PathBuf) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let listener = server.clone();
        thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let response = match request.url().strip_prefix(RELEASE_PATH) {
                    Some(name) => serve_file(&release_folder.join(name.trim_start_matches('/'))),
                    None => serve_git(&mut request, &git_folder),
                };
                request.respond(response).unwrap();
            }
        });
        Self { url: format!("http://{}", server.server_addr()), server }
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve_file(path: &Path) -> ResponseBox {
    match fs::read(path) {
        Ok(content) => Response::from_data(content).boxed(),
        Err(_) => Response::empty(404).boxed(),
    }
}

fn serve_git(request: &mut Request, git_folder: &Path) -> ResponseBox {
    let Some(address) = request.url().strip_prefix("/acme/shop").map(String::from) else {
        return Response::empty(404).boxed();
    };
    let is_push = address.ends_with("git-receive-pack");
    match token_of(request).as_deref() {
        Some(TOKEN) => {}
        Some(READ_ONLY_TOKEN) if !is_push => {}
        Some(_) => return Response::empty(403).boxed(),
        None => {
            let challenge = Header::from_bytes("WWW-Authenticate", "Basic").unwrap();
            return Response::empty(401).with_header(challenge).boxed();
        }
    }

    let mut body = tempfile::tempfile().unwrap();
    std::io::copy(request.as_reader(), &mut body).unwrap();
    body.rewind().unwrap();
    let (path, query) = address.split_once('?').unwrap_or((&address, ""));
    let output = Command::new("git")
        .arg("http-backend")
        .env("GIT_PROJECT_ROOT", git_folder)
        .env("GIT_HTTP_EXPORT_ALL", "1")
        .env("REMOTE_USER", "ci")
        .env("REQUEST_METHOD", request.method().as_str())
        .env("PATH_INFO", path)
        .env("QUERY_STRING", query)
        .env("CONTENT_TYPE", values_of(request, "Content-Type").concat())
        .env("HTTP_CONTENT_ENCODING", values_of(request, "Content-Encoding").concat())
        .env("GIT_PROTOCOL", values_of(request, "Git-Protocol").concat())
        .stdin(body)
        .output()
        .unwrap()
        .stdout;

    let end_of_headers = output.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
    let mut response = Response::from_data(&output[end_of_headers + 4..]);
    for line in String::from_utf8_lossy(&output[..end_of_headers]).lines() {
        response.add_header(line.parse::<Header>().unwrap());
    }
    response.boxed()
}

/// Like GitHub, the server takes no request with two `Authorization` headers.
fn token_of(request: &Request) -> Option<String> {
    let [header] = values_of(request, "Authorization")[..] else { return None };
    let login = BASE64_STANDARD.decode(header.strip_prefix("Basic ")?).ok()?;
    Some(String::from_utf8(login).ok()?.split_once(':')?.1.into())
}

fn values_of<'a>(request: &'a Request, name: &'static str) -> Vec<&'a str> {
    let headers = request.headers().iter().filter(|header| header.field.equiv(name));
    headers.map(|header| header.value.as_str()).collect()
}
