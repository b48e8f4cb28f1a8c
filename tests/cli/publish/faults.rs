//! Forges that are slow, broken, or redirect elsewhere.

use crate::support::*;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::time::UNIX_EPOCH;

const COMMENT: &str = "publish comment ../result.json";

/// A CI build on this forge, with a failing result in `../result.json`.
fn failing_build(forge: &FakeForge) -> Project {
    let project = Project::package();
    project.save_result("KS", "");
    forge.ci(&project)
}

/// GitHub's reply when the rate limit is used up until `seconds` from now.
fn exhausted_limit(seconds: u64) -> Fault {
    let reset = UNIX_EPOCH.elapsed().unwrap().as_secs() + seconds;
    Fault::new("POST", 403).header("x-ratelimit-remaining", 0).header("x-ratelimit-reset", reset)
}

#[test]
fn a_short_rate_limit_is_waited_out() {
    let forge = FakeForge::github();
    forge.fail(1, Fault::new("POST", 403).header("retry-after", 0));
    forge.fail(1, exhausted_limit(0));
    failing_build(&forge).run(COMMENT).exits(0);
    assert_eq!((forge.comments().len(), forge.count_requests("POST")), (1, 3));
}

#[test]
fn a_long_rate_limit_is_not_waited_out() {
    let forge = FakeForge::github();
    let project = failing_build(&forge);
    let until_2100 = Fault::new("GET", 429).header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT");
    for limit in [exhausted_limit(3000), until_2100] {
        forge.fail(1, limit);
        assert!(project.run(COMMENT).exits(3).stderr.contains("too long to wait"));
    }
}

#[test]
fn a_rate_limit_that_keeps_returning_is_given_up() {
    let forge = FakeForge::github();
    forge.fail(9, Fault::new("GET", 429).header("retry-after", 0));
    assert!(failing_build(&forge).run(COMMENT).exits(3).stderr.contains("rate limit"));
}

/// Publishes a comment to a forge that gives this fault once. Exactly one comment must result.
#[track_caller]
fn assert_posts_once(fault: Fault, arguments: &str, expected_requests: usize) {
    let forge = FakeForge::gitlab();
    forge.fail(1, fault);
    failing_build(&forge).run(&format!("{COMMENT} {arguments}")).exits(0);
    assert_eq!((forge.comments().len(), forge.count_requests("POST")), (1, expected_requests));
}

#[test]
fn a_post_that_took_effect_despite_a_server_error_is_not_repeated() {
    assert_posts_once(Fault { takes_effect: true, ..Fault::new("POST", 502) }, "", 1);
}

#[test]
fn a_post_that_was_lost_to_a_server_error_is_repeated() {
    assert_posts_once(Fault::new("POST", 500), "", 2);
}

#[test]
fn a_post_that_took_effect_despite_a_timeout_is_not_repeated() {
    let late = Fault { delay: DEADLINE, takes_effect: true, ..Fault::new("POST", 201) };
    assert_posts_once(late, "--timeout 1s", 1);
}

#[test]
fn a_read_that_meets_a_server_error_is_repeated() {
    let forge = FakeForge::github();
    forge.fail(1, Fault::new("GET", 503));
    failing_build(&forge).run(COMMENT).exits(0);
    assert_eq!(forge.comments().len(), 1);
}

#[test]
fn a_list_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    let forge = FakeForge::github();
    forge.fail(1, Fault::new("GET /api/v3/repos", 200).message("Please sign in"));
    assert!(
        failing_build(&forge)
            .run(COMMENT)
            .exits(3)
            .stderr
            .contains("is not what this forge's API should give")
    );
    assert_eq!(forge.count_writes(), 0);
}

#[test]
fn a_redirect_to_another_host_is_not_followed() {
    let (forge, other) = (FakeForge::github(), FakeForge::github());
    let location = format!("{}/api/v3/user", other.origin);
    forge.fail(1, Fault::new("GET", 307).header("location", location));
    let stderr = failing_build(&forge).run(COMMENT).exits(3).stderr;
    assert!(stderr.contains(&other.origin) && stderr.contains("token"));
    assert_eq!(other.count_requests(""), 0);
}

#[test]
fn a_link_to_a_next_page_on_another_host_is_asked_of_the_forge_itself() {
    let (forge, other) = (FakeForge::github(), FakeForge::github());
    for author in ["someone", "someone", "bot"] {
        forge.add_comment(author, "<!-- mutjury:default -->");
    }
    forge.state().links_to = other.origin.clone();
    assert!(failing_build(&forge).run(COMMENT).exits(0).stdout.starts_with("updated"));
    assert_eq!(other.count_requests(""), 0);
}

#[test]
fn a_renamed_repository_is_followed() {
    let forge = FakeForge::github();
    for (request, status) in
        [("GET /api/v3/repos/acme/old", 301), ("POST /api/v3/repos/acme/old", 307)]
    {
        forge.fail(
            1,
            Fault::new(request, status)
                .header("location", "/api/v3/repos/acme/shop/issues/7/comments"),
        );
    }
    failing_build(&forge).run(&format!("{COMMENT} --repo acme/old")).exits(0);
    assert_eq!(forge.comments().len(), 1);
}

#[test]
fn a_servers_error_is_shown_without_the_token() {
    let forge = FakeForge::gitlab();
    let refused = failing_build(&forge)
        .with_env(&[("MUTJURY_TOKEN", "wrong-token")])
        .run(COMMENT)
        .exits(3)
        .stderr;
    assert!(refused.contains("401") && refused.contains("***") && !refused.contains("wrong-token"));
}

#[test]
fn a_servers_error_cannot_command_ci_or_a_terminal() {
    let forge = FakeForge::gitlab();
    forge.fail(1, Fault::new("GET", 400).message("\u{1b}[2J\n::error::x ##[error]y"));
    let refused = failing_build(&forge).run(COMMENT).exits(3).stderr;
    assert!(!refused.contains('\u{1b}') && !refused.contains("\n::") && !refused.contains("##["));
}

#[test]
fn http_proxy_is_used_unless_no_proxy_names_the_forge() {
    let (forge, proxy) = (FakeForge::github(), TcpListener::bind("127.0.0.1:0").unwrap());
    let proxy_url = format!("http://{}", proxy.local_addr().unwrap());
    let project = failing_build(&forge).with_env(&[("HTTP_PROXY", &proxy_url)]);

    let mut publishing = project.mutjury().args(COMMENT.split(' ')).spawn().unwrap();
    let request = first_line_received(&proxy);
    publishing.kill().unwrap();
    publishing.wait().unwrap();
    let request = request.expect("no request reached the proxy");
    assert!(request.contains(forge.origin.trim_start_matches("http://")));
    assert_eq!(forge.count_requests(""), 0);

    project.with_env(&[("NO_PROXY", "127.0.0.1")]).run(COMMENT).exits(0);
}

/// Returns the first line that a client sends, or `None` if there is none by the deadline.
fn first_line_received(listener: &TcpListener) -> Option<String> {
    listener.set_nonblocking(true).unwrap();
    let mut connection = None;
    let has_client = wait_until(|| {
        connection = listener.accept().ok();
        connection.is_some()
    });
    if !has_client {
        return None;
    }
    let (stream, _) = connection?;
    stream.set_nonblocking(false).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    BufReader::new(stream).lines().next()?.ok()
}
